"""The guide's diagrams of cuts and of the box, drawn from the build's own grids and nets."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from printkit.booklet.blocks import Picture
from printkit.booklet.column import Column
from printkit.building.outputs.handwork import by_direction, row_middles
from printkit.core.colors import BLACK, WHITE, Color
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Point
from printkit.graphics.polygons import Edge
from printkit.graphics.scene import Group, Node, Shape, Stroke, Text
from printkit.graphics.text.typesetter import TextStyle
from printkit.sheets.box.net import TAB, Half
from printkit.sheets.box.parts import join_number
from printkit.sheets.box.plan import BoxPlan
from printkit.sheets.marks import lines_path
from printkit.sheets.sheet import Form

# The longer side of a diagram, and the radius of a numbered disc, in millimetres.
_SHEET = 60.0
_NET = 42.0
_DISC = 1.75
# One for each direction of cut, apart in grey too.
_CUT_COLORS = (Color(190, 50, 35), Color(25, 60, 150), Color(0, 125, 90))
_TAPE, _TAPE_COLOR = 12.0, Color(250, 205, 90)
_PIECE = Color(226, 226, 230)
_EDGE = Stroke(Color(90, 90, 95), 0.2, join="round")


class _NumberedCut(NamedTuple):
    number: int
    line: Edge
    color: Color


class Diagrams:
    """Draws pictures in the colours and the font of the column that they go in."""

    def __init__(self, column: Column) -> None:
        self._context = column.context
        self._theme = column.theme

    def cuts(self, form: Form, method: str) -> Picture:
        """The used part of a sheet, with each cut numbered at one end unless the numbers would collide."""
        outlines = [slot.outline for slot in form.fronts]
        _, top, _, down = geometry.bounds(chain.from_iterable(outlines))
        height = min(form.height, 2 * top + down)
        scale = _SHEET / max(form.width, height)
        to_picture = geometry.scaling(scale)
        size = (form.width * scale, height * scale)
        pieces = geometry.polygon_path(*(geometry.moved(outline, to_picture) for outline in outlines))
        nodes: list[Node] = [Shape(geometry.rect_path((0, 0, *size)), None, _EDGE), Shape(pieces, _PIECE)]
        if method == "taped":
            tape = Stroke(_TAPE_COLOR, scale * min(_TAPE, form.grid.outline.height / 2))
            for row in row_middles(form):
                strip = [(x, min(y, height)) for x, y in row]
                nodes.append(Shape(geometry.line_path(geometry.moved(strip, to_picture)), None, tape))
        directions = by_direction([_lengthened(geometry.moved(cut, to_picture), 1.2) for cut in form.cuts])
        if method == "guillotine":
            # It makes only the first direction's cuts right across.
            directions = directions[:1]
        outer: list[_NumberedCut] = []
        inner: list[_NumberedCut] = []
        for color, parallel in zip(_CUT_COLORS, directions, strict=False):
            nodes.append(Shape(lines_path(parallel), None, Stroke(color, 0.22)))
            for index, line in enumerate(parallel):
                cut = _NumberedCut(len(outer) + len(inner) + 1, line, color)
                if index in (0, len(parallel) - 1):
                    outer.append(cut)
                else:
                    inner.append(cut)
        # Each direction's first and last cut get the first choice of places.
        numbers, places = self._cut_numbers([*outer, *inner])
        reach = [(0.0, 0.0), size]
        for x, y in places:
            reach += [(x - _DISC, y - _DISC), (x + _DISC, y + _DISC)]
        return self._cropped([*nodes, *numbers], reach)

    def _cut_numbers(self, cuts: Sequence[_NumberedCut]) -> tuple[list[Node], list[Point]]:
        """The numbers with their leader lines, and where they stand."""
        leaders: list[Node] = []
        numbers: list[Node] = []
        places: list[Point] = []
        for number, line, color in cuts:
            place = _free_place(line, places)
            if place is None:
                continue
            places.append(place)
            nearer_end = min(line, key=partial(math.dist, place))
            leader = geometry.line_path([nearer_end, place])
            leaders.append(Shape(leader, None, Stroke(color, 0.22, dash=(0.4, 0.4))))
            numbers += self._numbered(number, place, color)
        return [*leaders, *numbers], places

    def box(self, plan: BoxPlan) -> list[Picture]:
        """The lid and the tray laid flat, and the lid over the tray."""
        scale = _NET / max(
            half.width + 2 * half.height + 4 * TAB * bool(half.apart) for half in (plan.lid, plan.tray)
        )
        return [self._flat(plan, plan.lid, scale), self._flat(plan, plan.tray, scale), self._folded(plan)]

    def _flat(self, plan: BoxPlan, half: Half, scale: float) -> Picture:
        """Each wall that is cut apart lies beside the tab that takes it."""
        main, *walls = (net for net in plan.nets if net.half is half)
        tabs = [panel for panel in main.panels if panel.kind == "join"]
        places = [(main, geometry.scaling(scale))]
        numbers: list[Node] = []
        for net, tab in zip(walls, tabs, strict=True):
            beside = geometry.chain(geometry.translation(0, 2 * TAB), tab.matrix, geometry.scaling(scale))
            places.append((net, geometry.chain(geometry.inverse(net.panels[0].matrix), beside)))
            spot = geometry.moved([(half.length(tab.side) / 2, -TAB / 2)], beside)[0]
            numbers += self._numbered(join_number(plan, net, tab.side), spot, BLACK)
        nodes: list[Node] = []
        reach: list[Point] = []
        for net, matrix in places:
            for panel in net.panels:
                fill = (
                    self._theme.tint(self._theme.accent, 0.25) if panel.kind in ("floor", "wall") else _PIECE
                )
                nodes.append(Shape(geometry.polygon_path(geometry.moved(panel.placed, matrix)), fill))
            folds = lines_path(geometry.moved(fold, matrix) for fold in net.outline.scores)
            nodes.append(Shape(folds, None, Stroke(_EDGE.paint, 0.15, dash=(0.7, 0.7))))
            nodes.append(Shape(geometry.moved_path(net.outline.path, matrix), None, _EDGE))
            reach += geometry.moved(net.outline.loops[0], matrix)
        return self._cropped([*nodes, *numbers], reach)

    def _folded(self, plan: BoxPlan) -> Picture:
        tray, lid = plan.tray, plan.lid
        lift = tray.height + 0.45 * tray.depth
        scale = _NET / max(0.87 * (lid.width + lid.depth), 0.4 * (lid.width + lid.depth) + lift + lid.height)
        nodes: list[Node] = []
        reach: list[Point] = []
        for half, level in ((tray, 0.0), (lid, lift)):
            low = _seen_from_corner(half, level, scale)
            high = _seen_from_corner(half, level + half.height, scale)
            walls = []
            for top, foot in zip(polygons.edges(high), polygons.edges(low), strict=True):
                walls.append([*top, *foot[::-1]])
            # With their shades, and from the back: the lid's top, or the inside of the tray.
            panels = [(high, 0.3)] if half is lid else [(low, 0.0), (walls[0], 0.0), (walls[3], 0.0)]
            panels += [(walls[1], 0.6), (walls[2], 0.45)]
            for corners, shade in panels:
                fill = self._theme.tint(self._theme.accent, shade) or WHITE
                nodes.append(Shape(geometry.polygon_path(corners), fill, _EDGE))
                reach += corners
        return self._cropped(nodes, reach)

    def _cropped(self, nodes: Sequence[Node], reach: Sequence[Point]) -> Picture:
        left, top, width, height = geometry.bounds(reach)
        node = Group(tuple(nodes), geometry.translation(0.2 - left, 0.2 - top))
        return Picture(node, width + 0.4, height + 0.4, 1 / self._theme.zoom)

    def _numbered(self, number: int, at: Point, color: Color) -> list[Node]:
        style = TextStyle(2.3 if number < 100 else 1.7, WHITE, bold=True, font=self._theme.type.font)
        block = self._context.typesetter.block(self._context.language.show(number), style, None)
        text = Text(block.runs(at[0] - block.width / 2, at[1] - block.height / 2))
        return [Shape(geometry.circle_path(*at, _DISC), color), text]


def _seen_from_corner(half: Half, level: float, scale: float) -> list[Point]:
    """The outline of a tray or a lid at some height, in an isometric view."""
    corners = geometry.box_corners((-half.width / 2, -half.depth / 2, half.width, half.depth))
    return geometry.moved(corners, (0.87 * scale, 0.4 * scale, -0.87 * scale, 0.4 * scale, 0, -level * scale))


def _free_place(line: Edge, taken: Sequence[Point]) -> Point | None:
    """The nearest place beyond either end of a line at which a disc touches no other."""
    for distance in (1, 3.2, 4.4):
        for place in _lengthened(line, distance * _DISC):
            if all(math.dist(place, other) > 2 * _DISC for other in taken):
                return place
    return None


def _lengthened(line: Sequence[Point], by: float) -> Edge:
    (x0, y0), (x1, y1) = line
    share = by / math.dist(*line)
    run, rise = (x1 - x0) * share, (y1 - y0) * share
    return (x0 - run, y0 - rise), (x1 + run, y1 + rise)
