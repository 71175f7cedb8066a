"""Best play for one turn, worked out exactly, backwards from its last roll."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from printkit.games.heckmeck.pieces import WORM_BIT, Dice
from printkit.games.heckmeck.rules import State, TilePosition

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


class Worths(NamedTuple):
    """By state: what best play is worth, and what rolling on is worth."""

    best: Floats
    rolling: Floats


class _Stage(NamedTuple):
    """States that roll the same number of dice for equally likely free values, and so are solved together."""

    states: slice
    # By option and state: the state that it leads to. An option is a free value and a count.
    children: Indices
    # By free value and roll: its option.
    options: Indices
    chances: Floats


class Solver:
    """The turn's graph is laid out once, so each new position costs only a few array operations."""

    def __init__(self, dice: Dice) -> None:
        dice.check_limits()
        self._dice = dice
        groups: dict[tuple[int, int, tuple[int, ...]], list[State]] = {}
        for (kept, left), totals in self._reachable().items():
            sides = tuple(dice.sides[value] for value in self._free(kept))
            groups.setdefault((len(sides), left, sides), []).extend((kept, left, total) for total in totals)
        # Fewest free values first, so that a state comes after all that it leads to.
        ordered = sorted(groups.items())
        states = []
        for _, group in ordered:
            states += group
        self.index = {state: number for number, state in enumerate(states)}
        self._stages = [
            self._stage(group, left, sides) for (_, left, sides), group in ordered if left and sides
        ]
        place = {total: number for number, total in enumerate(dice.totals)}
        self._endings = np.array([place[total] if kept & WORM_BIT else -1 for kept, _, total in states])

    def _free(self, kept: int) -> list[int]:
        free = (value for value in range(len(self._dice.points)) if not kept >> value & 1)
        return sorted(free, key=self._dice.sides.__getitem__)

    def _reachable(self) -> dict[tuple[int, int], list[int]]:
        found = {(0, self._dice.count): [0]}
        for value, points in enumerate(self._dice.points):
            added: dict[tuple[int, int], set[int]] = {}
            for (kept, left), totals in found.items():
                for count in range(1, left + 1):
                    reached = added.setdefault((kept | 1 << value, left - count), set())
                    reached.update(total + count * points for total in totals)
            found |= {key: sorted(totals) for key, totals in added.items()}
        return found

    def _stage(self, states: list[State], left: int, sides: tuple[int, ...]) -> _Stage:
        index = self.index
        points = self._dice.points
        free = {kept: self._free(kept) for kept, _, _ in states}
        # A value that is not rolled leads past the last state, where `solve` puts the least value.
        children = []
        for kept, _, total in states:
            row = []
            for value in free[kept]:
                row.append(len(index))
                for count in range(1, left + 1):
                    row.append(index[kept | 1 << value, left - count, total + count * points[value]])
            children.append(row)
        first = index[states[0]]
        rolls = _rolls(left, sides, sum(self._dice.sides))
        return _Stage(slice(first, first + len(states)), np.array(children).T.copy(), *rolls)

    def solve(self, gains: Mapping[int, float], bust: float = 0.0) -> Worths:
        """`gains` are for stopping on a total with a worm. Any other end is worth `bust`, which is less."""
        endings = np.array([*(gains.get(total, bust) for total in self._dice.totals), bust], dtype=float)
        best = np.append(endings[self._endings], bust)
        rolling = np.full(len(best), -np.inf)
        for states, children, options, chances in self._stages:
            chosen = best.take(children).take(options, axis=0).max(axis=0)
            # Not a matrix product, which would start threads and round differently on each machine.
            rolling[states] = worth = np.einsum("r,rs->s", chances, chosen)
            np.maximum(best[states], worth, out=best[states])
        return Worths(best, rolling)

    def stakes(self, table: TilePosition, seat: int) -> tuple[dict[int, float], float]:
        """The worms that each total wins in a position, and those that a bust loses."""
        offers = ((total, table.offer(seat, total)) for total in self._dice.totals)
        stack = table.stacks[seat]
        return {total: offer[0].worms for total, offer in offers if offer}, -stack[-1].worms if stack else 0


# Seats that play with the same dice share one.
solver_for = lru_cache(maxsize=1)(Solver)


def _rolls(dice: int, sides: tuple[int, ...], all_sides: int) -> tuple[Indices, Floats]:
    """Every roll, told apart only by its free values, and its chance."""
    counts = _counts(dice, len(sides))
    rest = dice - counts.sum(axis=0)
    factorials = np.array([math.factorial(count) for count in range(dice + 1)], dtype=float)
    shares = np.array(sides)[:, None] / all_sides
    chances = factorials[dice] * (shares**counts / factorials[counts]).prod(axis=0)
    chances *= ((all_sides - sum(sides)) / all_sides) ** rest / factorials[rest]
    options = counts + np.arange(len(sides))[:, None] * (dice + 1)
    return options[:, chances > 0].copy(), chances[chances > 0]


def _counts(dice: int, values: int) -> Indices:
    """[value, way]: every way for some values to show on at most this many dice."""
    counts = np.zeros((0, 1), dtype=np.intp)
    for _ in range(values):
        ways, added = np.nonzero(counts.sum(axis=0)[:, None] + np.arange(dice + 1) <= dice)
        counts = np.vstack([counts[:, ways], added])
    return counts
