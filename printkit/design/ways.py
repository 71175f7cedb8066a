"""Counts the hands or the throws that give each tally, in whole numbers, so that nothing is rounded."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from printkit import limits

# One number for each thing that is counted. A piece's own tally is what it adds.
Tally = tuple[int, ...]

# A step is one multiplication of numbers up to this wide.
_BITS_A_STEP = 200


class CountRange(NamedTuple):
    """The values that one number of a tally may end with. With no `least` it is only added up."""

    least: int | None = None
    most: int | None = None


class Counting:
    """One question. Its work is counted before it is done, and raises `ValueError` past the limit."""

    def __init__(self, spans: Sequence[CountRange]) -> None:
        self._spans = spans
        self._steps = 0
        self._tally_steps = 10 + 3 * len(spans)

    def hands(self, pieces: Mapping[Tally, int], draws: Collection[int]) -> dict[int, Counter[Tally]]:
        """For each size of hand, from a deck with so many `pieces` of each tally."""
        most, total = max(draws), sum(pieces.values())
        weight = 1 + math.comb(total, min(most, total // 2)).bit_length() // _BITS_A_STEP
        *groups, (last, spare) = sorted(pieces.items(), key=lambda group: group[1])
        # By tally, and then by the number of pieces taken so far.
        ways: dict[Tally, dict[int, int]] = {(0,) * len(self._spans): {0: 1}}
        for own, copies in groups:
            states = sum(map(len, ways.values()))
            self._spend((min(copies, most) + 1) * (states * weight + len(ways) * self._tally_steps))
            grown: defaultdict[Tally, Counter[int]] = defaultdict(Counter)
            for taken, choices in enumerate(_choices(copies, most)):
                for tally, sizes in ways.items():
                    if min(sizes) + taken <= most and (new := self._added(tally, own, taken)) is not None:
                        counts = grown[new]
                        for size, count in sizes.items():
                            if size + taken <= most:
                                counts[size + taken] = counts.get(size + taken, 0) + count * choices
            ways = dict(grown)
        # The largest group only fills each hand up.
        self._spend(sum(map(len, ways.values())) * len(draws) * (weight + self._tally_steps))
        fillings, hands = _choices(spare, most), {draw: Counter[Tally]() for draw in draws}
        for draw in draws:
            for tally, sizes in ways.items():
                for size, count in sizes.items():
                    if 0 <= draw - size <= spare and self._holds(
                        new := self._added(tally, last, draw - size)
                    ):
                        hands[draw][new or ()] += count * fillings[draw - size]
        return hands

    def throws(self, dice: Sequence[Counter[Tally]]) -> Counter[Tally]:
        """Each die has so many faces of each tally."""
        ways = Counter({(0,) * len(self._spans): 1})
        for faces in dice:
            self._spend(len(ways) * len(faces) * self._tally_steps)
            grown = Counter[Tally]()
            for tally, count in ways.items():
                for own, sides in faces.items():
                    if (new := self._added(tally, own, 1)) is not None:
                        grown[new] += count * sides
            ways = grown
        return Counter({tally: count for tally, count in ways.items() if self._holds(tally)})

    def _added(self, tally: Tally, own: Tally, times: int) -> Tally | None:
        """None once a number is too high. One that is high enough, and has no upper end, stops there."""
        numbers = []
        for number, step, (least, most) in zip(tally, own, self._spans, strict=True):
            number += step * times
            if most is not None and number > most:
                return None
            numbers.append(least if most is None and least is not None and number > least else number)
        return tuple(numbers)

    def _holds(self, tally: Tally | None) -> bool:
        return tally is not None and all(
            least is None or number >= least for number, (least, _) in zip(tally, self._spans, strict=True)
        )

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > limits.ODDS_STEPS:
            raise ValueError(
                f"this question is past the limit of {limits.ODDS_STEPS:,} steps. "
                "Ask about fewer pieces, fewer needs or fewer different values."
            )


def _choices(copies: int, most: int) -> list[int]:
    """The ways to take 0, 1, 2… of some copies."""
    choices = [1]
    for taken in range(min(copies, most)):
        choices.append(choices[-1] * (copies - taken) // (taken + 1))
    return choices
