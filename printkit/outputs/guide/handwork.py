"""How a sheet is cut by hand, in how many cuts, and roughly how long that takes."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from printkit import geometry
from printkit.geometry import Point
from printkit.geometry.polygons import Edge
from printkit.job.stacks import Stack
from printkit.sheets.cut_lines import cut_plan
from printkit.sheets.form import Form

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
