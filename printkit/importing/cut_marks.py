"""Finds the even grid that a page's cut marks or cut lines bound, whether they are drawn or scanned."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from printkit.graphics.formats.pdf_reading import Segment
from printkit.graphics.geometry import Interval
from printkit.importing.duplicates import DENSITY
from printkit.importing.outlines import Outline
from printkit.importing.page_ink import PALEST
from printkit.importing.sizes import SMALLEST_PIECE

# Lines that are this many millimetres apart, or fewer, are one line.
SAME_LINE = 0.4
# In pixels: how wide a scanned line may be, the bare paper that it needs, and how long it must be.
_WIDEST = 7
_CLEARANCE = 9
_SHORTEST = 9
# Of 255. In a scan, a line's edge that is as pale as the noise wavers from row to row.
_CLEAR_OF_NOISE = 45
_MOST_TRIES = 80


class Line(NamedTuple):
    """A line that crosses one axis `at` a position, and runs along the other from `start` to `end`."""

    at: float
    start: float
    end: float


class LineGrid(NamedTuple):
    """`has_marks` if the lines stand out beyond the pieces. An outline stops at its corner."""

    outlines: list[Outline]
    has_marks: bool


class _Cuts(NamedTuple):
    """The pieces' spans along one axis, and how far the lines that bound them reach along the other."""

    spans: list[Interval]
    reach: Interval


def grid_of_lines(lines_across: Callable[[int], list[Line]]) -> LineGrid | None:
    """`lines_across` gives the lines that cross an axis: 0 for upright ones, and 1 for level ones."""
    columns = _cuts(lines_across(0))
    if not columns:
        return None
    rows = _cuts(lines_across(1))
    if not rows:
        return None
    outlines = []
    for top, bottom in rows.spans:
        for left, right in columns.spans:
            outlines.append(Outline((left, top, right - left, bottom - top)))
    return LineGrid(outlines, _reach_past(columns, rows) and _reach_past(rows, columns))


def drawn_lines(segments: Iterable[Segment], axis: int) -> list[Line]:
    """Those of a PDF's lines that cross the axis at a right angle."""
    lines = []
    for first, last in segments:
        start, end = sorted((first[1 - axis], last[1 - axis]))
        if abs(first[axis] - last[axis]) < 0.02 and (end - start) * DENSITY >= _SHORTEST:
            lines.append(Line(first[axis], start, end))
    return lines


def scanned_lines(darkness: NDArray[numpy.uint8], axis: int) -> list[Line]:
    """The lines in a page's picture that cross the axis, and have bare paper on both sides."""
    upright = numpy.ascontiguousarray(darkness.T) if axis else darkness
    return _upright_lines(upright, PALEST) + _upright_lines(upright, _CLEAR_OF_NOISE)


def _upright_lines(darkness: NDArray[numpy.uint8], palest: int) -> list[Line]:
    ink = numpy.pad(darkness > palest, ((0, 1), (_CLEARANCE, _CLEARANCE)))
    # Each pixel at which ink begins, with the pixels to its left and right.
    rows, columns = numpy.divmod(numpy.flatnonzero(ink[:, 1:] > ink[:, :-1]), ink.shape[1] - 1)
    around = ink[rows[:, None], columns[:, None] + 1 + numpy.arange(-_CLEARANCE, _CLEARANCE + 1)]
    near = around[:, _CLEARANCE - _WIDEST : _CLEARANCE + _WIDEST + 1].sum(axis=1)
    is_alone = (around.sum(axis=1) == near) & (near <= _WIDEST)
    # Numbered down each column in turn, the left edge of a line is a run of numbers.
    edges = numpy.sort((columns[is_alone] + 1 - _CLEARANCE) * len(ink) + rows[is_alone])
    firsts = numpy.flatnonzero(numpy.diff(edges, prepend=-2) > 1)
    lengths = numpy.diff(firsts, append=len(edges))
    is_long = lengths >= _SHORTEST
    lines = []
    for first, length in zip(firsts[is_long].tolist(), lengths[is_long].tolist(), strict=True):
        column, start = divmod(int(edges[first]), len(ink))
        weights = darkness[start : start + length, column : column + _WIDEST + 1].sum(axis=0)
        middle = column + 0.5 + float(weights @ numpy.arange(len(weights)) / weights.sum())
        lines.append(Line(middle / DENSITY, start / DENSITY, (start + length) / DENSITY))
    return lines


def _reach_past(cuts: _Cuts, crossed: _Cuts) -> bool:
    first = crossed.spans[0][0]
    last = crossed.spans[-1][1]
    return cuts.reach[0] < first - SAME_LINE or cuts.reach[1] > last + SAME_LINE


def _cuts(lines: Sequence[Line]) -> _Cuts | None:
    """By the outermost row of lines, at either end, that bounds pieces of one size."""
    from_top = _first_row(sorted(lines, key=lambda line: line.start))
    from_foot = _first_row(sorted(lines, key=lambda line: -line.end))
    rows = [row for row in (from_top, from_foot) if row]
    if not rows:
        return None
    reach = min(row.reach[0] for row in rows), max(row.reach[1] for row in rows)
    widest = max(rows, key=lambda row: (round(row.spans[-1][1] - row.spans[0][0]), len(row.spans)))
    return _Cuts(widest.spans, reach)


def _first_row(lines: Sequence[Line]) -> _Cuts | None:
    if not lines:
        return None
    positions, starts, ends = numpy.array(lines).T
    for first in lines[:_MOST_TRIES]:
        is_level = (abs(starts - first.start) < SAME_LINE) | (abs(ends - first.end) < SAME_LINE)
        spans = _equal_spans(sorted(positions[is_level].tolist()))
        if spans:
            return _Cuts(spans, (first.start, first.end))
    return None


def _equal_spans(positions: list[float]) -> list[Interval]:
    """Nothing, unless each line bounds a piece or lies in the middle of a gap, as a fold does."""
    bundles = numpy.split(positions, numpy.flatnonzero(numpy.diff(positions) > SAME_LINE) + 1)
    positions = [float(bundle[0] + bundle[-1]) / 2 for bundle in bundles]
    steps = [end - start for start, end in pairwise(positions) if end - start >= SMALLEST_PIECE]
    if not steps:
        return []

    def length_covered(size: float) -> float:
        return sum(step for step in steps if abs(step - size) < SAME_LINE)

    size = max(steps, key=length_covered)
    spans = [(start, end) for start, end in pairwise(positions) if abs(end - start - size) < SAME_LINE]
    expected = [(before[1] + after[0]) / 2 for before, after in pairwise(spans)]
    for span in spans:
        expected += span
    for position in positions:
        if min(abs(position - known) for known in expected) > SAME_LINE:
            return []
    size = fmean(end - start for start, end in spans)
    return [((start + end - size) / 2, (start + end + size) / 2) for start, end in spans]
