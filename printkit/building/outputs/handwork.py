"""How a sheet is cut, in how many cuts, and roughly how long that takes by hand."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from printkit.building.stacks import Stack
from printkit.graphics import geometry
from printkit.graphics.geometry import Point
from printkit.graphics.polygons import Edge
from printkit.sheets.cut_lines import cut_plan
from printkit.sheets.machines import MACHINES
from printkit.sheets.sheet import Form

# With a knife, `ruler` and `taped` cut right across the sheet, and `edges` goes round each piece.
Method = Literal["ruler", "taped", "edges", "guillotine", "scissors", "machine"]

# A guillotine's guard keeps fingers from holding anything smaller, in millimetres.
_LEAST_GUILLOTINED = 20.0
# A line that bends by more degrees than this has a corner, where a new cut starts.
_CORNER = 25.0
# A knife takes several light passes.
_PASSES = {"paper": 1, "sticker": 1, "card": 2, "board": 6}
# Guesses, in seconds.
_LINING_UP = 10.0
_PASS = 1.0
_TURN = 2.0
_TAPING = 20.0
# Guesses, in millimetres a second.
_RULED_SPEED = 80.0
_FREEHAND_SPEED = 20.0
_SCISSORS_SPEED = 10.0


class Effort(NamedTuple):
    """A number of cuts, and an estimate of their time."""

    cuts: int
    seconds: float


def method_for(form: Form, stock: str) -> Method:
    """How to cut a sheet: with the chosen tool where that can do it, and otherwise with the simplest."""
    options, grid = form.options, form.grid
    if options.marks in MACHINES:
        return "machine"
    if options.tool == "scissors":
        return "scissors"
    if not grid.straight:
        return "edges" if stock == "board" else "scissors"
    is_large_enough = min(grid.outline.width, grid.outline.height) >= _LEAST_GUILLOTINED
    if options.marks == "guillotine" and stock != "board" and is_large_enough:
        return "guillotine"
    # Two directions of cut leave strips that the frame holds. A third would meet only loose scraps.
    return "taped" if len(by_direction(form.cuts)) > 2 else "ruler"


def by_direction(cuts: Sequence[Edge]) -> list[list[Edge]]:
    """A sheet's straight cuts, in groups of parallel ones."""
    return [list(alike) for _, alike in groupby(cuts, lambda cut: round(_heading(*cut)) % 180)]


def row_middles(form: Form) -> list[Edge]:
    """Lines right across the finished page, where tape holds every piece and the frame on both sides."""
    grid = form.grid
    width = grid.width / 2 if grid.folded and grid.mirror == "x" else grid.width
    lines = []
    for level in sorted({round(y + grid.outline.height / 2, 3) for _, y in form.corners}):
        start, end = geometry.moved([(0, level), (width, level)], form.turn)
        lines.append((start, end))
    return lines


def effort(stack: Stack, stock: str) -> Effort:
    """Of cutting all its sheets by hand, if they were of that stock."""
    cuts, seconds = 0, 0.0
    for form, sheets in Counter(sheet.form for sheet in stack.sheets).items():
        one = _sheet_effort(form, stock)
        cuts += sheets * one.cuts
        seconds += sheets * one.seconds
    return Effort(cuts, seconds)


def _sheet_effort(form: Form, stock: str) -> Effort:
    method, grid = method_for(form, stock), form.grid
    if method == "guillotine":
        count = _guillotine_cuts(form)
        return Effort(count, count * _LINING_UP)
    runs: list[Sequence[Point]] = []
    repeats = 1
    if grid.straight:
        runs += form.cuts
    elif grid.touching and not grid.folded:
        for points, closed in cut_plan(form).cuts:
            runs += _runs(points, closed)
    else:
        for loop in grid.outline.loops:
            runs += _runs(loop, closed=True)
        repeats = len(form.corners)
    seconds = repeats * sum(_seconds(run, method, stock) for run in runs)
    if method == "taped":
        seconds += _TAPING * len(row_middles(form))
    return Effort(len(runs) * repeats, seconds)


def _guillotine_cuts(form: Form) -> int:
    """The strips; then each strip into pieces; then a hexagon's last two corners, a piece at a time."""
    directions = by_direction(form.cuts)
    pieces, rows = len(form.corners), len(row_middles(form))
    is_hexagons = len(directions) > 2
    across_strips = pieces + rows if is_hexagons or form.grid.touching else 2 * pieces
    corners = 2 * pieces if is_hexagons else 0
    return len(directions[0]) + across_strips + corners


def _seconds(run: Sequence[Point], method: Method, stock: str) -> float:
    length = sum(math.dist(*step) for step in pairwise(run))
    if method == "scissors":
        return _TURN + length / _SCISSORS_SPEED
    is_straight = length < math.dist(run[0], run[-1]) + 0.01
    speed = _RULED_SPEED if is_straight else _FREEHAND_SPEED
    return _LINING_UP + _PASSES[stock] * (_PASS + length / speed)


def _runs(points: Sequence[Point], closed: bool) -> list[Sequence[Point]]:
    """A line in parts that run from corner to corner. A loop with no corner is one run."""
    count = len(points)
    corners = []
    for at in range(count) if closed else range(1, count - 1):
        if _bend(points[at - 1], points[at], points[(at + 1) % count]) > _CORNER:
            corners.append(at)
    if closed:
        stops = corners or [0]
        stops.append(stops[0] + count)
    else:
        stops = [0, *corners, count - 1]
    # Twice round, so that a loop's last run can pass its first point.
    twice = [*points, *points]
    return [twice[start : end + 1] for start, end in pairwise(stops)]


def _bend(before: Point, at: Point, after: Point) -> float:
    return abs((_heading(at, after) - _heading(before, at) + 180) % 360 - 180)


def _heading(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
