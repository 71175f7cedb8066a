"""How a sheet is cut and folded by hand: the number of cuts, the time, and diagrams that show it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, groupby, pairwise
from typing import Literal, NamedTuple

from printkit.booklet.blocks import Picture
from printkit.booklet.column import Column
from printkit.building.stacks import Stack
from printkit.core.colors import BLACK, WHITE, Color
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Point
from printkit.graphics.polygons import Edge
from printkit.graphics.scene import Group, Node, Shape, Stroke, Text
from printkit.graphics.text.typesetter import TextStyle
from printkit.sheets.box.net import TAB, Half
from printkit.sheets.box.parts import join_number
from printkit.sheets.box.plan import BoxPlan
from printkit.sheets.cut_lines import cut_plan
from printkit.sheets.sheet import Form

# How a sheet is cut by hand, in how many cuts, and roughly how long that takes.


# `ruler` and `taped` cut right across the sheet; `edges` and `scissors` go round each piece.
Method = Literal["ruler", "taped", "guillotine", "edges", "scissors"]

# A guillotine's guard keeps fingers from holding anything smaller, in millimetres.
_LEAST_GUILLOTINED = 20.0
# A line that bends by more degrees than this has a corner, where a new cut starts.
_CORNER = 25.0
# Estimates, in seconds and in millimetres a second. A knife takes several light passes.
_PASSES = {"paper": 1, "sticker": 1, "card": 2, "board": 6}
_LINING_UP, _PASS, _TURN, _TAPING = 10.0, 1.0, 2.0, 20.0
_RULED_SPEED, _FREEHAND_SPEED, _SCISSORS_SPEED = 80.0, 20.0, 10.0


class Effort(NamedTuple):
    cuts: int
    seconds: float


def method_for(form: Form, stock: str) -> Method:
    """Two directions of cut leave strips that the frame holds. A third would meet only loose scraps."""
    if not form.grid.straight:
        return "edges" if stock == "board" else "scissors"
    least = min(form.grid.outline.width, form.grid.outline.height)
    if form.options.marks == "guillotine" and stock != "board" and least >= _LEAST_GUILLOTINED:
        return "guillotine"
    return "taped" if len(by_direction(form.cuts)) > 2 else "ruler"


def by_direction(cuts: Sequence[Edge]) -> list[list[Edge]]:
    return [list(alike) for _, alike in groupby(cuts, lambda cut: round(_heading(*cut)) % 180)]


def row_middles(form: Form) -> list[Edge]:
    """Right across the finished page: where tape holds every piece, and the frame on both sides."""
    grid = form.grid
    levels = sorted({round(y + grid.outline.height / 2, 3) for _, y in form.corners})
    width = grid.width / 2 if grid.folded and grid.mirror == "x" else grid.width
    lines = (geometry.moved([(0, y), (width, y)], form.turn) for y in levels)
    return [(start, end) for start, end in lines]


def effort(stack: Stack, stock: str) -> Effort:
    """Of cutting all its sheets, if they were of that stock."""
    forms = Counter(sheet.form for sheet in stack.sheets)
    each = [(_sheet_effort(form, stock), count) for form, count in forms.items()]
    return Effort(sum(one.cuts * n for one, n in each), sum(one.seconds * n for one, n in each))


def _sheet_effort(form: Form, stock: str) -> Effort:
    method = method_for(form, stock)
    if method == "guillotine":
        count = _guillotine_cuts(form)
        return Effort(count, count * _LINING_UP)
    runs: Sequence[Sequence[Point]] = form.cuts
    repeats = 1
    if not form.grid.straight and form.grid.touching and not form.grid.folded:
        runs = [run for line in cut_plan(form).cuts for run in _runs(*line)]
    elif not form.grid.straight:
        runs = [run for loop in form.grid.outline.loops for run in _runs(loop, True)]
        repeats = len(form.corners)
    taping = _TAPING * len(row_middles(form)) if method == "taped" else 0
    return Effort(len(runs) * repeats, taping + repeats * sum(_seconds(run, method, stock) for run in runs))


def _guillotine_cuts(form: Form) -> int:
    """The strips; then each strip into pieces; then a hexagon's last two corners, a piece at a time."""
    strips, _, *third = by_direction(form.cuts)
    pieces, rows = len(form.corners), len(row_middles(form))
    shares_cuts = bool(third) or form.grid.touching
    return len(strips) + (pieces + rows if shares_cuts else 2 * pieces) + 2 * pieces * len(third)


def _seconds(run: Sequence[Point], method: Method, stock: str) -> float:
    length = sum(math.dist(*step) for step in pairwise(run))
    if method == "scissors":
        return _TURN + length / _SCISSORS_SPEED
    is_ruled = length < math.dist(run[0], run[-1]) + 0.01
    return _LINING_UP + _PASSES[stock] * (_PASS + length / (_RULED_SPEED if is_ruled else _FREEHAND_SPEED))


def _runs(points: Sequence[Point], closed: bool) -> Iterator[Sequence[Point]]:
    """A line from corner to corner. A loop with no corner is one run."""
    count = len(points)
    corners = [
        at
        for at in (range(count) if closed else range(1, count - 1))
        if _bend(points[at - 1], points[at], points[(at + 1) % count]) > _CORNER
    ]
    stops = [*(corners or [0]), (corners or [0])[0] + count] if closed else [0, *corners, count - 1]
    twice = [*points, *points]
    return (twice[start : end + 1] for start, end in pairwise(stops))


def _bend(before: Point, at: Point, after: Point) -> float:
    return abs((_heading(at, after) - _heading(before, at) + 180) % 360 - 180)


def _heading(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


# A guide's diagrams, drawn from the build's own grids and nets.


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
        self._context, self._theme = column.context, column.theme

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
        block = self._context.typesetter.block(self._context.language.show(number), style, None)
        text = Text(block.runs(at[0] - block.width / 2, at[1] - block.height / 2))
        return [Shape(geometry.circle_path(*at, _DISC), color), text]


def _lengthened(line: Sequence[Point], by: float) -> Edge:
    (x0, y0), (x1, y1) = line
    share = by / math.dist(*line)
    run, rise = (x1 - x0) * share, (y1 - y0) * share
    return (x0 - run, y0 - rise), (x1 + run, y1 + rise)
