"""Finds the lines that a machine cuts and scores on a sheet: on the finished page and with no correction."""

import math
from collections.abc import Iterable

from printkit.graphics import geometry, polygons
from printkit.graphics.formats.cut_lines import CutPlan, Polyline
from printkit.graphics.geometry import Matrix, Point, Polygon
from printkit.graphics.polygons import Edge
from printkit.sheets.marks import fold_line
from printkit.sheets.sheet import Form

# Edges closer than this are one edge.
_SAME = 0.002


def outline_places(form: Form, *, backs: bool = False) -> list[Matrix]:
    """What takes the outline of each front, or of each back, onto the finished page."""
    over = form.grid.flip if backs else geometry.IDENTITY
    return [geometry.chain(geometry.translation(x, y), over, form.turn) for x, y in form.corners]


def cut_plan(form: Form) -> CutPlan:
    """All the scores and cuts of a sheet. Holes come before the outline round them."""
    grid = form.grid
    places = outline_places(form)
    if grid.folded:
        places += outline_places(form, backs=True)
    scores, loops = [], []
    for place in places:
        scores += [geometry.moved(score, place) for score in grid.outline.scores]
        loops += [geometry.moved(loop, place) for loop in reversed(grid.outline.loops)]
    if grid.folded:
        scores.append(geometry.moved(fold_line(grid), form.turn))
    score_lines = [Polyline(score, False) for score in scores]
    return CutPlan(form.width, form.height, score_lines, _cut_once(loops))


def _cut_once(loops: Iterable[Polygon]) -> list[Polyline]:
    """The loops without the edges that an earlier loop shares. One that shares none stays closed."""
    made = _CutsMade()
    lines = []
    for loop in loops:
        edges = list(polygons.edges(loop))
        uncut = []
        for edge in edges:
            uncut += made.add(edge)
        if uncut == edges:
            lines.append(Polyline(loop, True))
        else:
            lines += [Polyline(run, False) for run in _joined(uncut)]
    return lines


def _joined(edges: Iterable[Edge]) -> list[list[Point]]:
    """Some edges of a loop, in order, as the fewest unbroken lines."""
    runs: list[list[Point]] = []
    for start, end in edges:
        if runs and runs[-1][-1] == start:
            runs[-1].append(end)
        else:
            runs.append([start, end])
    if len(runs) > 1 and runs[-1][-1] == runs[0][0]:
        last = runs.pop()
        runs[0] = last + runs[0][1:]
    return runs


class _CutsMade:
    """The cuts so far, by the slope and the offset of the straight line that each lies on."""

    def __init__(self) -> None:
        self._by_line: dict[tuple[int, int], list[Edge]] = {}

    def add(self, edge: Edge) -> list[Edge]:
        """Records a cut, and returns the parts of it that were not cut before."""
        (x0, y0), (x1, y1) = edge
        length = math.dist(*edge)
        if length < _SAME:
            return [edge]
        right, down = (x1 - x0) / length, (y1 - y0) / length
        # The odd shift keeps round angles away from the border between two keys.
        half_turns, slope = divmod(round(math.degrees(math.atan2(down, right)) * 10 + 0.1234), 1800)
        offset = round((y0 * right - x0 * down) / _SAME)
        if half_turns % 2:
            offset = -offset
        taken = []
        for near in (offset - 1, offset, offset + 1):
            for earlier in self._by_line.get((slope, near), ()):
                low, high = sorted((x - x0) * right + (y - y0) * down for x, y in earlier)
                if high > _SAME and low < length - _SAME:
                    taken.append((low, high))
        self._by_line.setdefault((slope, offset), []).append(edge)
        uncut = []
        reached = 0.0
        for low, high in (*sorted(taken), (length, length)):
            if low - reached >= _SAME:
                end = edge[1] if low == length else (x0 + right * low, y0 + down * low)
                uncut.append(((x0 + right * reached, y0 + down * reached), end))
            reached = max(reached, high)
        return uncut
