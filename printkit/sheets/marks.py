"""The marks that show where to cut and fold a sheet."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from printkit.core.colors import BLACK, WHITE, Color
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Box, Interval, Path, Point, Polygon
from printkit.graphics.polygons import Edge
from printkit.graphics.scene import Node, Shape, Stroke
from printkit.sheets.packing import Grid

# All in millimetres.
HAIRLINE = 0.15
_TICK = 6.0
_SHORTEST_TICK = 0.5
_CLEAR_OF_BLEED = 0.2
_CORNER_TICK = 2.5
_PAGE_EDGE = 0.5
_GREY = Color(90, 90, 90)


def straight_cuts(grid: Grid, corners: Sequence[Point]) -> list[Edge]:
    """Each cut from its first piece to its last, in the order to make them: one direction after another."""
    # By its angle and its distance from the origin: a line's direction, that distance, and how far along
    # it the ends of the pieces' edges lie.
    lines: dict[tuple[int, float], tuple[Point, float, list[float]]] = {}
    for edge in polygons.edges(grid.outline.parts[0]):
        (x0, y0), (x1, y1) = edge
        degrees = round(math.degrees(math.atan2(y1 - y0, x1 - x0))) % 180
        along = (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
        for x, y in corners:
            offset = (y0 + y) * along[0] - (x0 + x) * along[1]
            # The odd shift keeps round distances away from the border between two keys.
            key = (degrees, round(offset + 1.234e-4, 3))
            _, _, ends = lines.setdefault(key, (along, offset, []))
            for end_x, end_y in edge:
                ends.append((end_x + x) * along[0] + (end_y + y) * along[1])
    cuts = []
    for key in sorted(lines):
        along, offset, ends = lines[key]
        cuts.append((_on_line(along, offset, min(ends)), _on_line(along, offset, max(ends))))
    return cuts


def _on_line(along: Point, offset: float, distance: float) -> Point:
    return along[0] * distance - along[1] * offset, along[1] * distance + along[0] * offset


def cut_ticks(grid: Grid, corners: Sequence[Point], bleed: float, avoid: Iterable[Box]) -> list[Node]:
    """Ticks on each straight cut, wherever it leaves the bleed: at both ends, and in wide gutters."""
    inked = polygons.grown(grid.outline.parts[0], bleed + _CLEAR_OF_BLEED)
    page_box = (_PAGE_EDGE, _PAGE_EDGE, grid.width - 2 * _PAGE_EDGE, grid.height - 2 * _PAGE_EDGE)
    page = geometry.box_corners(page_box)
    obstacles = [geometry.box_corners(box) for box in avoid]
    ticks: list[Edge] = []
    for start, end in straight_cuts(grid, corners):
        along = _direction(start, end)
        taken = _inked_spans(grid, inked, corners, start, along)
        page_start, page_end = _crossing(page, start, along) or (0.0, 0.0)
        crossings = [_crossing(obstacle, start, along) for obstacle in obstacles]
        for low, high in _spans_beside(taken):
            for before, after in filter(None, crossings):
                if before >= high or after <= low:
                    continue
                # A tick keeps its end that is nearer the pieces.
                if after <= taken[0][0]:
                    low = after
                else:
                    high = min(high, before)
            low, high = max(low, page_start), min(high, page_end)
            if high - low >= _SHORTEST_TICK:
                ticks.append(_segment(start, along, low, high))
    if not ticks:
        return []
    return [Shape(lines_path(ticks), None, Stroke(BLACK, HAIRLINE))]


def _inked_spans(
    grid: Grid, inked: Polygon, corners: Sequence[Point], start: Point, along: Point
) -> list[Interval]:
    """Where a line runs through the pieces' bleed, as sorted distances from `start`."""
    radius = math.hypot(*geometry.bounds(inked)[2:]) / 2
    middle_x, middle_y = grid.outline.width / 2, grid.outline.height / 2
    spans = []
    for x, y in corners:
        from_piece = (start[0] - x, start[1] - y)
        distance = abs((from_piece[1] - middle_y) * along[0] - (from_piece[0] - middle_x) * along[1])
        if distance >= radius:
            continue
        span = _crossing(inked, from_piece, along)
        if span:
            spans.append(span)
    return sorted(spans)


def _spans_beside(taken: list[Interval]) -> Iterator[Interval]:
    """A tick's length before, between and after some sorted spans."""
    first, reached = taken[0]
    yield first - _TICK, first
    for low, high in taken:
        if low > reached:
            yield reached, min(low, reached + _TICK)
        reached = max(reached, high)
    yield reached, reached + _TICK


def _crossing(convex: Polygon, start: Point, along: Point) -> Interval | None:
    """Where a line is inside a convex polygon, as distances from `start`."""
    low, high = -math.inf, math.inf
    for edge in polygons.edges(convex):
        normal = polygons.outward(edge)
        room = (edge[0][0] - start[0]) * normal[0] + (edge[0][1] - start[1]) * normal[1]
        speed = along[0] * normal[0] + along[1] * normal[1]
        if abs(speed) < 1e-9:
            if room < 0:
                return None
        elif speed > 0:
            high = min(high, room / speed)
        else:
            low = max(low, room / speed)
    return (low, high) if low < high else None


def _direction(start: Point, end: Point) -> Point:
    length = math.dist(start, end)
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def _segment(start: Point, along: Point, low: float, high: float) -> Edge:
    """The part of a line between two distances from `start`."""
    x, y = start
    return (x + along[0] * low, y + along[1] * low), (x + along[0] * high, y + along[1] * high)


def lines_path(lines: Iterable[Polygon]) -> Path:
    """One path of several open lines."""
    return tuple(chain.from_iterable(map(geometry.line_path, lines)))


def outlines(grid: Grid, corners: Sequence[Point]) -> list[Node]:
    """For cuts without a ruler: a hairline round each piece, on the waste side so that it is cut away."""
    nodes: list[Node] = []
    for color, outside in _pens(grid, _GREY):
        path = _repeated(grid.outline.inset(-outside), corners)
        nodes.append(Shape(path, None, Stroke(color, HAIRLINE, join="round")))
    return nodes


def corner_ticks(grid: Grid, corners: Sequence[Point]) -> list[Node]:
    """Ticks along the edges at each corner, which stay on a strip after the sheet's margins have gone."""
    nodes: list[Node] = []
    for color, outside in _pens(grid, BLACK):
        ticks = []
        for start, end in polygons.edges(polygons.grown(grid.outline.parts[0], outside)):
            length, along = math.dist(start, end), _direction(start, end)
            # Staying clear of the corner itself keeps the tick off a neighbour that touches there.
            ticks.append(_segment(start, along, 0.4, _CORNER_TICK))
            ticks.append(_segment(start, along, length - _CORNER_TICK, length - 0.4))
        nodes.append(Shape(_repeated(lines_path(ticks), corners), None, Stroke(color, HAIRLINE)))
    return nodes


def _pens(grid: Grid, dark: Color) -> list[tuple[Color, float]]:
    """Each line's colour, and how far outside the trim it runs. The white one shows on dark bleed."""
    if grid.touching:
        return [(dark, 0.0)]
    return [(WHITE, 1.5 * HAIRLINE), (dark, HAIRLINE / 2)]


def _repeated(path: Path, corners: Sequence[Point]) -> Path:
    copies = [geometry.moved_path(path, geometry.translation(x, y)) for x, y in corners]
    return tuple(chain.from_iterable(copies))


def fold_line(grid: Grid) -> Edge:
    """The line between the fronts and the backs of a folded sheet."""
    if grid.mirror == "x":
        return (grid.width / 2, 0), (grid.width / 2, grid.height)
    return (0, grid.height / 2), (grid.width, grid.height / 2)


def score_marks(lines: Iterable[Edge]) -> Node:
    """Dashed lines, to score and fold along."""
    return Shape(lines_path(lines), None, Stroke(_GREY, HAIRLINE, dash=(1.5, 1.5)))


def score_ground(lines: Iterable[Edge]) -> Node:
    """White lines to go under the dashes, which show a fold on dark art."""
    return Shape(lines_path(lines), None, Stroke(WHITE, HAIRLINE))
