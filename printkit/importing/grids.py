"""The grid in which cards lie on a page, and the cut marks that show it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Interval, Point
from printkit.importing.decks import usual_size

# Thin lines, drawn or scanned, which show where to cut.


# Pixels to a millimetre, at which pages are looked at.
DENSITY = 8
# Of 255: anything paler is paper.
PALEST = 14
SMALLEST_PIECE = 12.0
ALIKE = 0.4

_WIDEST, _CLEARANCE, _SHORTEST = 7, 9, 9

Darkness = NDArray[numpy.uint8]


class Rule(NamedTuple):
    """An upright line, from `start` down to `end`."""

    at: float
    start: float
    end: float


class Cuts(NamedTuple):
    """The pieces' spans along one axis, and how far the lines that bound them reach along the other."""

    spans: list[Interval]
    reach: Interval


def upright_cuts(rules: Sequence[Rule]) -> Cuts | None:
    """By the outermost row of lines, at the top or at the foot, that bounds pieces of one size."""
    found = []
    for outermost_first in (
        sorted(rules, key=lambda rule: rule.start),
        sorted(rules, key=lambda rule: -rule.end),
    ):
        for leader in outermost_first[:80]:
            level = (
                rule
                for rule in rules
                if min(abs(rule.start - leader.start), abs(rule.end - leader.end)) < ALIKE
            )
            if spans := _equal_spans(sorted(rule.at for rule in level)):
                found.append(Cuts(spans, (leader.start, leader.end)))
                break
    if not found:
        return None
    reach = min(cuts.reach[0] for cuts in found), max(cuts.reach[1] for cuts in found)
    widest = max(found, key=lambda cuts: (round(cuts.spans[-1][1] - cuts.spans[0][0]), len(cuts.spans)))
    return Cuts(widest.spans, reach)


def drawn_rules(lines: Iterable[Box], axis: int) -> list[Rule]:
    """Those that cross the axis."""
    return [
        Rule(line[axis], line[1 - axis], line[1 - axis] + line[3 - axis])
        for line in lines
        if line[3 - axis] * DENSITY >= _SHORTEST
    ]


def seen_rules(darkness: Darkness, palest: int) -> list[Rule]:
    """Those that have bare paper on both sides."""
    ink = numpy.pad(darkness > palest, ((0, 1), (_CLEARANCE, _CLEARANCE)))
    rows, columns = numpy.divmod(numpy.flatnonzero(ink[:, 1:] > ink[:, :-1]), ink.shape[1] - 1)
    around = ink[rows[:, None], columns[:, None] + 1 + numpy.arange(-_CLEARANCE, _CLEARANCE + 1)]
    near = around[:, _CLEARANCE - _WIDEST : _CLEARANCE + _WIDEST + 1].sum(axis=1)
    lone = (around.sum(axis=1) == near) & (near <= _WIDEST)
    # Numbered down each column in turn, the left edge of a line is a run of numbers.
    edges = numpy.sort((columns[lone] + 1 - _CLEARANCE) * len(ink) + rows[lone])
    firsts = numpy.flatnonzero(numpy.diff(edges, prepend=-2) > 1)
    lengths = numpy.diff(firsts, append=len(edges))
    rules = []
    for first, length in zip(firsts[lengths >= _SHORTEST], lengths[lengths >= _SHORTEST], strict=True):
        column, start = divmod(int(edges[first]), len(ink))
        weights = darkness[start : start + length, column : column + _WIDEST + 1].sum(axis=0)
        middle = column + 0.5 + numpy.average(numpy.arange(len(weights)), weights=weights)
        rules.append(Rule(float(middle) / DENSITY, start / DENSITY, int(start + length) / DENSITY))
    return rules


def _equal_spans(places: list[float]) -> list[Interval]:
    """Nothing, unless each line bounds a piece or lies in the middle of a gap, as a fold does."""
    bundles = numpy.split(places, numpy.flatnonzero(numpy.diff(places) > ALIKE) + 1)
    places = [float(bundle[0] + bundle[-1]) / 2 for bundle in bundles]
    gaps = [end - start for start, end in pairwise(places) if end - start >= SMALLEST_PIECE]
    if not gaps:
        return []
    size = max(gaps, key=lambda gap: sum(other for other in gaps if abs(other - gap) < ALIKE))
    spans = [(start, end) for start, end in pairwise(places) if abs(end - start - size) < ALIKE]
    explained = [*(end for span in spans for end in span), *((a[1] + b[0]) / 2 for a, b in pairwise(spans))]
    if any(min(abs(at - known) for known in explained) > ALIKE for at in places):
        return []
    size = fmean(end - start for start, end in spans)
    return [((start + end - size) / 2, (start + end + size) / 2) for start, end in spans]


# Where the cards lie on a page, and what that is known by.


MARKS, OUTLINES, PLACEMENT, GUTTERS = "cut marks", "outlines", "the placement of the cards", "gutters"
PAGE, GIVEN, NEIGHBOUR = "the page's size", "the size and grid given", "the page before"
GUESSED = "a guess from the size given"


class CardGrid(NamedTuple):
    """`cells` are in reading order. `evidence` is what they were found by."""

    cells: list[Box]
    evidence: str

    @property
    def size(self) -> Point:
        return fmean(cell[2] for cell in self.cells), fmean(cell[3] for cell in self.cells)

    @property
    def card(self) -> Point:
        """The size as a person would give it. An outline may lie just within the cut."""
        width, height = self.size
        usual = usual_size(self.size, 0.45 if self.evidence == OUTLINES else 0.25)
        return usual or (round(width, 1), round(height, 1))

    @property
    def extent(self) -> Box:
        return geometry.bounds(corner for cell in self.cells for corner in geometry.box_corners(cell))

    def is_on_cut(self, line: Box) -> bool:
        axis = int(line[2] > line[3])
        ends = (end for cell in self.cells for end in (cell[axis], cell[axis] + cell[axis + 2]))
        return any(abs(line[axis] - end) < ALIKE for end in ends)

    @property
    def pitch(self) -> Point:
        """From one card to the next, or a card's own side where there is no next."""
        across, down = (
            (self.extent[axis + 2] - side) / (count - 1) if count > 1 else side
            for axis, (side, count) in enumerate(zip(self.size, self.shape, strict=True))
        )
        return across, down

    @property
    def shape(self) -> tuple[int, int]:
        columns, rows = (len({round(cell[axis] / 2) for cell in self.cells}) for axis in (0, 1))
        return columns, rows


def is_within(point: Point, box: Box) -> bool:
    return 0 < point[0] - box[0] < box[2] and 0 < point[1] - box[1] < box[3]


def same_size(first: Sequence[float], second: Sequence[float]) -> bool:
    return all(abs(ours - theirs) < 1.5 * ALIKE for ours, theirs in zip(first, second, strict=True))


def cells_of(columns: Sequence[Interval], rows: Sequence[Interval]) -> list[Box]:
    return [(left, top, right - left, bottom - top) for top, bottom in rows for left, right in columns]
