"""A guide's diagrams, drawn from the build's own grids and nets."""

import math
from collections.abc import Sequence
from itertools import count

from printkit import geometry
from printkit.booklet.blocks import Picture
from printkit.booklet.column import Column
from printkit.geometry import Point, polygons
from printkit.geometry.polygons import Edge
from printkit.outputs.guide.handwork import by_direction, row_middles
from printkit.scene import Group, Node, Shape, Stroke, Text
from printkit.sheets.box.net import TAB, Half
from printkit.sheets.box.parts import join_number
from printkit.sheets.box.plan import BoxPlan
from printkit.sheets.form import Form
from printkit.text.typesetter import TextStyle
from printkit.values.colors import BLACK, WHITE, Color

_SHEET = 60.0
_NET = 42.0
_DISC = 1.75
# One for each direction of cut, apart in grey too.
_CUT_COLORS = (Color(190, 50, 35), Color(25, 60, 150), Color(0, 125, 90))
_TAPE, _TAPE_COLOR = 12.0, Color(250, 205, 90)
_PIECE = Color(226, 226, 230)
_EDGE = Stroke(Color(90, 90, 95), 0.2, join="round")


class Diagrams:
    def __init__(self, column: Column) -> None:
        self._edition, self._theme = column.edition, column.theme

    def cuts(self, form: Form, method: str) -> Picture:
        """The used part of a sheet, with each cut numbered at one end unless the numbers would collide.

        A guillotine makes only the first direction's cuts right across.
        """
        _, top, _, down = geometry.bounds(point for slot in form.fronts for point in slot.outline)
        height = min(form.height, 2 * top + down)
        scale = _SHEET / max(form.width, height)
        to_picture, size = geometry.scaling(scale), (form.width * scale, height * scale)
        pieces = geometry.polygon_path(*(geometry.moved(slot.outline, to_picture) for slot in form.fronts))
        nodes: list[Node] = [Shape(geometry.rect_path((0, 0, *size)), None, _EDGE), Shape(pieces, _PIECE)]
        if method == "taped":
            tape = Stroke(_TAPE_COLOR, scale * min(_TAPE, form.grid.outline.height / 2))
            strips = ([(x, min(y, height)) for x, y in row] for row in row_middles(form))
            nodes += [
                Shape(geometry.line_path(geometry.moved(each, to_picture)), None, tape) for each in strips
            ]
        cuts = [_lengthened(geometry.moved(cut, to_picture), 1.2) for cut in form.cuts]
        wanted, order = [], count(1)
        for color, alike in zip(
            _CUT_COLORS, by_direction(cuts)[: 1 if method == "guillotine" else None], strict=False
        ):
            numbered = [(next(order), cut) for cut in alike]
            path = tuple(segment for _, cut in numbered for segment in geometry.line_path(cut))
            nodes.append(Shape(path, None, Stroke(color, 0.22)))
            # Each direction's first and last cut get the first choice of places.
            wanted += [(0 < at < len(numbered) - 1, *entry, color) for at, entry in enumerate(numbered)]
        taken: list[Point] = []
        numbers: list[Node] = []
        for _, number, cut, color in sorted(wanted):
            ends = (end for reach in (1, 3.2, 4.4) for end in _lengthened(cut, reach * _DISC))
            free = (end for end in ends if all(math.dist(end, at) > 2 * _DISC for at in taken))
            if (end := next(free, None)) is not None:
                taken.append(end)
                leader = geometry.line_path([min(cut, key=lambda point: math.dist(point, end)), end])
                nodes.append(Shape(leader, None, Stroke(color, 0.22, dash=(0.4, 0.4))))
                numbers += self._numbered(number, end, color)
        discs = [(x + side, y + side) for x, y in taken for side in (-_DISC, _DISC)]
        return self._cropped([*nodes, *numbers], [(0, 0), size, *discs])

    def box(self, plan: BoxPlan) -> list[Picture]:
        """The lid and the tray laid flat, and the lid over the tray."""
        scale = _NET / max(
            half.width + 2 * half.height + 4 * TAB * bool(half.apart) for half in (plan.lid, plan.tray)
        )
        return [self._flat(plan, plan.lid, scale), self._flat(plan, plan.tray, scale), self._folded(plan)]

    def _flat(self, plan: BoxPlan, half: Half, scale: float) -> Picture:
        """Each wall that is cut apart lies beside the tab that takes it."""
        main, *walls = (net for net in plan.nets if net.half is half)
        places, numbers = [(main, geometry.scaling(scale))], list[Node]()
        for net, tab in zip(walls, (panel for panel in main.panels if panel.kind == "join"), strict=True):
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
            folds = (geometry.line_path(geometry.moved(fold, matrix)) for fold in net.outline.scores)
            nodes.append(Shape(sum(folds, ()), None, Stroke(_EDGE.paint, 0.15, dash=(0.7, 0.7))))
            nodes.append(Shape(geometry.moved_path(net.outline.path, matrix), None, _EDGE))
            reach += geometry.moved(net.outline.loops[0], matrix)
        return self._cropped([*nodes, *numbers], reach)

    def _folded(self, plan: BoxPlan) -> Picture:
        tray, lid = plan.tray, plan.lid
        lift = tray.height + 0.45 * tray.depth
        scale = _NET / max(0.87 * (lid.width + lid.depth), 0.4 * (lid.width + lid.depth) + lift + lid.height)
        faces: list[tuple[list[Point], float]] = []
        for half, level in ((tray, 0.0), (lid, lift)):
            corners = geometry.box_corners((-half.width / 2, -half.depth / 2, half.width, half.depth))
            low, high = (
                geometry.moved(
                    corners, (0.87 * scale, 0.4 * scale, -0.87 * scale, 0.4 * scale, 0, -z * scale)
                )
                for z in (level, level + half.height)
            )
            walls = [
                [*top, *foot[::-1]]
                for top, foot in zip(polygons.edges(high), polygons.edges(low), strict=True)
            ]
            hidden = [(high, 0.3)] if half is lid else [(low, 0.0), (walls[0], 0.0), (walls[3], 0.0)]
            faces += [*hidden, (walls[1], 0.6), (walls[2], 0.45)]
        nodes = [
            Shape(geometry.polygon_path(face), self._theme.tint(self._theme.accent, shade) or WHITE, _EDGE)
            for face, shade in faces
        ]
        return self._cropped(nodes, [point for face, _ in faces for point in face])

    def _cropped(self, nodes: Sequence[Node], reach: Sequence[Point]) -> Picture:
        left, top, width, height = geometry.bounds(reach)
        node = Group(tuple(nodes), geometry.translation(0.2 - left, 0.2 - top))
        return Picture(node, width + 0.4, height + 0.4, 1 / self._theme.zoom)

    def _numbered(self, number: int, at: Point, color: Color) -> list[Node]:
        style = TextStyle(2.3 if number < 100 else 1.7, WHITE, bold=True, font=self._theme.type.font)
        block = self._edition.typesetter.block(self._edition.language.show(number), style, None)
        text = Text(block.runs(at[0] - block.width / 2, at[1] - block.height / 2))
        return [Shape(geometry.circle_path(*at, _DISC), color), text]


def _lengthened(line: Sequence[Point], by: float) -> Edge:
    (x0, y0), (x1, y1) = line
    share = by / math.dist(*line)
    run, rise = (x1 - x0) * share, (y1 - y0) * share
    return (x0 - run, y0 - rise), (x1 + run, y1 + rise)
