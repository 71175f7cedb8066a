"""Thin lines on bare paper, which show where to cut."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

# Pixels to a millimetre, at which pages are looked at.
DENSITY = 8
# Of 255: anything paler is paper.
PALEST = 14
SMALLEST_PIECE = 12.0
ALIKE = 0.4

_HALF_WIDTH, _CLEARANCE, _SHORTEST = 3, 9, 9

Darkness = NDArray[numpy.uint8]
Span = tuple[float, float]


class Rule(NamedTuple):
    """An upright line, from `start` down to `end`."""

    at: float
    start: float
    end: float


class Cuts(NamedTuple):
    """The pieces' spans along one axis, and how far the lines that bound them reach along the other."""

    spans: list[Span]
    reach: Span


def upright_cuts(darkness: Darkness) -> Cuts | None:
    """By the outermost row of lines, at the top or at the foot, that bounds pieces of one size."""
    rules = list(_rules(darkness))
    found = []
    for outermost_first in (
        sorted(rules, key=lambda rule: rule.start),
        sorted(rules, key=lambda rule: -rule.end),
    ):
        for leader in outermost_first[:40]:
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


def _rules(darkness: Darkness) -> Iterator[Rule]:
    ink = numpy.pad(darkness > PALEST, ((1, 1), (_CLEARANCE + 1, _CLEARANCE)))
    sums, width = numpy.cumsum(ink, axis=1, dtype=numpy.int16), darkness.shape[1]

    def within(reach: int) -> NDArray[numpy.int16]:
        return sums[:, _CLEARANCE + 1 + reach :][:, :width] - sums[:, _CLEARANCE - reach :][:, :width]

    # The left edge of each line that has bare paper on both sides.
    edge = ink[:, _CLEARANCE + 1 :][:, :width] & ~ink[:, _CLEARANCE:][:, :width]
    lone = (
        edge
        & (within(_CLEARANCE) == within(2 * _HALF_WIDTH - 1))
        & (within(2 * _HALF_WIDTH - 1) < 2 * _HALF_WIDTH)
    )
    columns, rows = numpy.nonzero(numpy.diff(lone.T.view(numpy.int8), axis=1))
    for column, start, end in zip(columns[::2], rows[::2], rows[1::2], strict=True):
        if end - start >= _SHORTEST:
            weights = darkness[start:end, column : column + 2 * _HALF_WIDTH].sum(axis=0)
            middle = column + 0.5 + numpy.average(numpy.arange(len(weights)), weights=weights)
            yield Rule(float(middle) / DENSITY, start / DENSITY, end / DENSITY)


def _equal_spans(places: list[float]) -> list[Span]:
    """Nothing, unless each line bounds a piece or lies in the middle of a gap, as a fold does."""
    places = [at for before, at in pairwise([-9.0, *places]) if at - before > ALIKE]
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
