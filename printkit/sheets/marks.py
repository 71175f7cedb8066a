"""What a sheet shows beside its pieces: marks for cutting and folding, and a footer with a ruler."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from printkit.core.colors import BLACK, WHITE, Color
from printkit.core.errors import shorten
from printkit.faces.emoji_credit import emoji_credit
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Box, Interval, Matrix, Path, Point, Polygon
from printkit.graphics.polygons import Edge
from printkit.graphics.scene import Group, Node, Shape, Stroke, Text
from printkit.graphics.text.fonts import FontLibrary, MissingGlyph
from printkit.graphics.text.typesetter import TextStyle, Typesetter
from printkit.language.catalogues import Language, load_language
from printkit.language.phrases import Phrases
from printkit.sheets.options import Imprint
from printkit.sheets.packing import Grid

# Marks that show where to cut and fold.


HAIRLINE = 0.15
_TICK = 6.0
_SHORTEST_TICK = 0.5
_CLEAR = 0.2
_CORNER_TICK = 2.5
_PAGE_EDGE = 0.5
_GUIDE = Color(90, 90, 90)


def straight_cuts(grid: Grid, corners: Sequence[Point]) -> list[Edge]:
    """Each cut from its first piece to its last, in the order to make them: one direction after another."""
    lines: dict[tuple[int, float], tuple[Point, float, list[float]]] = {}
    for edge in polygons.edges(grid.outline.parts[0]):
        (x0, y0), (x1, y1) = edge
        degrees = round(math.degrees(math.atan2(y1 - y0, x1 - x0))) % 180
        along = (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
        for x, y in corners:
            offset = (y0 + y) * along[0] - (x0 + x) * along[1]
            _, _, ends = lines.setdefault((degrees, round(offset + 1.234e-4, 3)), (along, offset, []))
            ends += [(end_x + x) * along[0] + (end_y + y) * along[1] for end_x, end_y in edge]
    return [
        (_on_line(along, offset, min(ends)), _on_line(along, offset, max(ends)))
        for _, (along, offset, ends) in sorted(lines.items())
    ]


def _on_line(along: Point, offset: float, distance: float) -> Point:
    return along[0] * distance - along[1] * offset, along[1] * distance + along[0] * offset


def cut_ticks(grid: Grid, corners: Sequence[Point], bleed: float, avoid: Iterable[Box]) -> list[Node]:
    """Ticks on each straight cut, wherever it leaves the bleed: at both ends, and in wide gutters."""
    covered = polygons.grown(grid.outline.parts[0], bleed + _CLEAR)
    page = geometry.box_corners(
        (_PAGE_EDGE, _PAGE_EDGE, grid.width - 2 * _PAGE_EDGE, grid.height - 2 * _PAGE_EDGE)
    )
    reach = math.hypot(*geometry.bounds(covered)[2:]) / 2
    middle = (grid.outline.width / 2, grid.outline.height / 2)
    obstacles = [geometry.box_corners(box) for box in avoid]
    ticks: list[Edge] = []
    for start, end in straight_cuts(grid, corners):
        length = math.dist(start, end)
        along = ((end[0] - start[0]) / length, (end[1] - start[1]) / length)
        starts = ((start[0] - x, start[1] - y) for x, y in corners)
        near = (
            at
            for at in starts
            if abs((at[1] - middle[1]) * along[0] - (at[0] - middle[0]) * along[1]) < reach
        )
        taken = sorted(span for at in near if (span := _crossing(covered, at, along)))
        first, last = _crossing(page, start, along) or (0.0, 0.0)
        blocked = [span for obstacle in obstacles if (span := _crossing(obstacle, start, along))]
        for low, high in _beside(taken):
            for before, after in blocked:
                if before < high and after > low:
                    low, high = (after, high) if after <= taken[0][0] else (low, min(high, before))
            low, high = max(low, first), min(high, last)
            if high - low >= _SHORTEST_TICK:
                ticks.append(_part_of(start, along, (low, high)))
    return [Shape(_strokes(ticks), None, Stroke(BLACK, HAIRLINE))] if ticks else []


def _beside(taken: list[Interval]) -> Iterator[Interval]:
    """A tick's length before, between and after some sorted spans."""
    yield taken[0][0] - _TICK, taken[0][0]
    reached = taken[0][1]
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


def _part_of(start: Point, along: Point, span: Interval) -> Edge:
    first, last = ((start[0] + along[0] * distance, start[1] + along[1] * distance) for distance in span)
    return first, last


def _strokes(lines: Iterable[Polygon]) -> Path:
    return tuple(segment for line in lines for segment in geometry.line_path(line))


def guides(grid: Grid, corners: Sequence[Point]) -> list[Node]:
    """For cuts that no ruler can follow: a hairline on the waste side, so that cutting takes it away."""
    return [
        Shape(_repeated(grid.outline.inset(-out), corners), None, Stroke(color, HAIRLINE, join="round"))
        for color, out in _pens(grid, _GUIDE)
    ]


def _pens(grid: Grid, dark: Color) -> list[tuple[Color, float]]:
    """Each line's colour, and how far outside the trim it runs. The white one shows on dark bleed."""
    return [(dark, 0.0)] if grid.touching else [(WHITE, 1.5 * HAIRLINE), (dark, HAIRLINE / 2)]


def corner_ticks(grid: Grid, corners: Sequence[Point]) -> list[Node]:
    """Ticks along the edges at each corner, which stay on a strip after the sheet's margins have gone."""
    nodes: list[Node] = []
    for color, out in _pens(grid, BLACK):
        ticks = []
        for start, end in polygons.edges(polygons.grown(grid.outline.parts[0], out)):
            length = math.dist(start, end)
            along = ((end[0] - start[0]) / length, (end[1] - start[1]) / length)
            # Staying clear of the corner itself keeps the tick off a neighbour that touches there.
            spans = ((0.4, _CORNER_TICK), (length - _CORNER_TICK, length - 0.4))
            ticks += [_part_of(start, along, span) for span in spans]
        nodes.append(Shape(_repeated(_strokes(ticks), corners), None, Stroke(color, HAIRLINE)))
    return nodes


def _repeated(path: Path, corners: Sequence[Point]) -> Path:
    return tuple(
        segment for x, y in corners for segment in geometry.moved_path(path, geometry.translation(x, y))
    )


def fold_line(grid: Grid) -> Edge:
    if grid.mirror == "x":
        return (grid.width / 2, 0), (grid.width / 2, grid.height)
    return (0, grid.height / 2), (grid.width, grid.height / 2)


def score_marks(lines: Iterable[Edge]) -> Node:
    return Shape(_strokes(lines), None, Stroke(_GUIDE, HAIRLINE, dash=(1.5, 1.5)))


def score_ground(lines: Iterable[Edge]) -> Node:
    return Shape(_strokes(lines), None, Stroke(WHITE, HAIRLINE))


# The line in a sheet's margin that names it, with a ruler that shows whether it was scaled.


_INK = Color(60, 60, 60)
_STYLE = TextStyle(size=2.2, color=_INK)
_HEIGHT = 2.6
_SIDE = 12.0
_RULER_LABEL = 11.0
_GAP = 4.0


class Footer(NamedTuple):
    """`matrix` takes the footer's strip, `length` long, onto the page, where it covers `box`."""

    matrix: Matrix
    length: float
    box: Box


class SheetPlace(NamedTuple):
    """`side` is `front`, `back` or `fold`. The page may `show_emoji` that need a credit."""

    side: str
    number: int
    total: int
    show_emoji: bool = False


def place_footer(width: float, height: float, used: Box, folded_in: str | None) -> Footer | None:
    """In the widest band of the page round `used`; None if no band has room."""
    below, beside = height - used[1] - used[3], width - used[0] - used[2]
    at_foot = below >= min(beside, 10.0)
    band, length = (below, width) if at_foot else (beside, height)
    if band < _HEIGHT + 0.5:
        return None
    from_edge = min(max(band - 3.5, min(band - 0.3, 7.0)), 9.5)
    # On a folded sheet the footer stays in one half, clear of the fold line.
    length = length / 2 - _SIDE - 2 if folded_in == ("x" if at_foot else "y") else length - 2 * _SIDE
    if at_foot:
        return Footer(
            geometry.translation(_SIDE, height - from_edge),
            length,
            (_SIDE, height - from_edge, length, _HEIGHT),
        )
    top = height - _SIDE - length
    return Footer(
        (0, -1, 1, 0, width - from_edge, top + length), length, (width - from_edge, top, _HEIGHT, length)
    )


def flipped(footer: Footer, flip: Matrix) -> Footer:
    """The footer that lies behind this one, still reading the right way."""
    box = geometry.moved_box(footer.box, flip)
    shift = geometry.translation(box[0] - footer.box[0], box[1] - footer.box[1])
    return Footer(geometry.chain(footer.matrix, shift), footer.length, box)


def draw_footer(footer: Footer, name: str, place: SheetPlace, imprint: Imprint) -> Node:
    """In English if the bundled fonts lack the letters of the imprint's language."""
    try:
        return _footer(footer, name, place, imprint.language or _english(), imprint.version)
    except MissingGlyph:
        return _footer(footer, name, place, _english(), imprint.version)


def _footer(footer: Footer, name: str, place: SheetPlace, language: Language, version: str) -> Node:
    """`name` and `version` are the user's, and are shortened or left out if they cannot be set."""
    (say, between), typesetter = _phrases(language), _typesetter(language)
    ruler, taken = _ruler(50 if footer.length > 120 else 20, footer.length, language)
    room = footer.length - taken - _GAP
    detail = say(place.side, number=place.number, total=place.total)
    if place.show_emoji:
        credited = between.join([detail, emoji_credit(language)])
        if typesetter.block(credited, _STYLE, None).width <= footer.length:
            detail = credited
    version = shorten(f"v{version}" if version[:1].isdigit() else version, 24)
    names = (name, name[:24] + "…", name[:10] + "…")
    wordings = (*((kept, version) for kept in names), (version,), *((kept,) for kept in names))
    # On a narrow strip the ruler gives way to the name.
    for most, words in product((room, footer.length), filter(any, wordings)):
        # Isolated, so that a Persian name does not pull the sheet number into it.
        isolated = [
            word if word.replace("·", "").isascii() and not language.rtl else f"\u2068{word}\u2069"
            for word in filter(None, words)
        ]
        with suppress(MissingGlyph):
            longer = typesetter.block(between.join([*isolated, detail]), _STYLE, None)
            if longer.width <= most and len(longer.lines) == 1:
                label = longer
                break
    else:
        label = typesetter.block(detail, _STYLE, None)
    nodes: list[Node] = (
        [Text(label.runs(0, (_HEIGHT - label.height) / 2))] if label.width <= footer.length else []
    )
    if label.width <= room:
        nodes.append(ruler)
    return Group(tuple(nodes), footer.matrix)


@cache
def _english() -> Language:
    return load_language("en")


@lru_cache(maxsize=4)
def _phrases(language: Language) -> tuple[Phrases, str]:
    """With what stands between two parts of the line."""
    say = Phrases(language, "sheets")
    return say, say("between")


@lru_cache(maxsize=4)
def _typesetter(language: Language) -> Typesetter:
    return Typesetter(_fonts(), language)


@cache
def _fonts() -> FontLibrary:
    return FontLibrary(None)


@lru_cache(maxsize=8)
def _ruler(length: int, end: float, language: Language) -> tuple[Node, float]:
    """With the room that it takes."""
    start, base = end - length, _HEIGHT - HAIRLINE
    path = geometry.line_path([(start, base), (end, base)])
    for step in range(length + 1):
        rise = 2.3 if step % 10 == 0 else 1.5 if step % 5 == 0 else 0.8
        path += geometry.line_path([(start + step, base), (start + step, base - rise)])
    label = _typesetter(language).block(Phrases(language, "sheets")("ruler", n=length), _STYLE, None)
    text = Text(label.runs(start - label.width - 1.5, (_HEIGHT - label.height) / 2))
    ruler = Group((text, Shape(path, None, Stroke(_INK, HAIRLINE))), shared=True)
    return ruler, length + max(_RULER_LABEL, label.width + 1.5)
