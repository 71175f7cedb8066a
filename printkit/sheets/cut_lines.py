"""A sheet → the lines that a machine cuts and scores, on the finished page and with no correction."""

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
    grid = form.grid
    places = outline_places(form) + (outline_places(form, backs=True) if grid.folded else [])
    scores = [geometry.moved(score, place) for place in places for score in grid.outline.scores]
    if grid.folded:
        scores.append(geometry.moved(fold_line(grid), form.turn))
    loops = (geometry.moved(loop, place) for place in places for loop in reversed(grid.outline.loops))
    return CutPlan(form.width, form.height, [Polyline(score, False) for score in scores], _cut_once(loops))


def _cut_once(loops: Iterable[Polygon]) -> list[Polyline]:
    """A loop stays whole unless part of it has been cut already."""
    knife, lines = _Knife(), []
    for loop in loops:
        edges = list(polygons.edges(loop))
        fresh = [part for edge in edges for part in knife.cut(edge)]
        if fresh == edges:
            lines.append(Polyline(loop, True))
            continue
        runs: list[list[Point]] = []
        for start, end in fresh:
            if runs and runs[-1][-1] == start:
                runs[-1].append(end)
            else:
                runs.append([start, end])
        if len(runs) > 1 and runs[-1][-1] == runs[0][0]:
            runs[0][:1] = runs.pop()
        lines += [Polyline(run, False) for run in runs]
    return lines


class _Knife:
    """Remembers what it has cut, by the straight line that each cut lies on."""

    def __init__(self) -> None:
        self._made: dict[tuple[int, int], list[Edge]] = {}

    def cut(self, edge: Edge) -> list[Edge]:
        """The parts of the edge that were not cut before."""
        (x0, y0), (x1, y1) = edge
        length = math.dist(*edge)
        if length < _SAME:
            return [edge]
        right, down = (x1 - x0) / length, (y1 - y0) / length
        # The odd shift keeps round angles away from the border between two keys.
        half_turns, slope = divmod(round(math.degrees(math.atan2(down, right)) * 10 + 0.1234), 1800)
        offset = round((y0 * right - x0 * down) * (-1 if half_turns % 2 else 1) / _SAME)
        earlier = (made for near in (-1, 0, 1) for made in self._made.get((slope, offset + near), ()))
        spans = (sorted((x - x0) * right + (y - y0) * down for x, y in made) for made in earlier)
        taken = sorted(span for span in spans if span[1] > _SAME and span[0] < length - _SAME)
        self._made.setdefault((slope, offset), []).append(edge)
        parts, reached = [], 0.0
        for low, high in (*taken, (length, length)):
            if low - reached >= _SAME:
                end = edge[1] if low == length else (x0 + right * low, y0 + down * low)
                parts.append(((x0 + right * reached, y0 + down * reached), end))
            reached = max(reached, high)
        return parts
