"""Seeded games between bots, and the tally of their outcomes."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypedDict

from printkit.games.engine import Game, Log, Outcome, Rate


class Estimate(TypedDict):
    """A mean over games and its standard error, which one game cannot give."""

    mean: float
    se: float | None


class Match:
    """Each game has a seed of its own, so it is the same game wherever and whenever it is played."""

    def __init__(self, game: Game, bots: Sequence[str], seed: int) -> None:
        self._game = game
        self._bots = [game.bots[name](game) for name in bots]
        self._seed = seed

    def play(self, number: int, log: Log | None = None) -> Outcome:
        # `Random` drops the sign of an integer, and takes a text whole.
        return self._game.play(self._bots, Random(f"{self._seed}/{number}"), log)


class Tally:
    """How often each value came up. Counts add exactly, so figures do not depend on the order of games."""

    def __init__(self) -> None:
        self.games = 0
        self.winners: Counter[tuple[int, ...]] = Counter()
        self.metrics: dict[str, Counter[Any]] = {}

    def add(self, outcome: Outcome) -> None:
        self.games += 1
        self.winners[outcome.winners] += 1
        for name, value in outcome.metrics.items():
            if name not in self.metrics:
                self.metrics[name] = Counter()
            self.metrics[name][value] += 1

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        self.winners.update(other.winners)
        for name, counts in other.metrics.items():
            self.metrics.setdefault(name, Counter()).update(counts)

    def win_share(self, seat: int) -> Estimate:
        shares: Counter[float] = Counter()
        for winners, games in self.winners.items():
            shares[1 / len(winners) if seat in winners else 0.0] += games
        return figure(shares)


def figure(counts: Mapping[Any, int]) -> Estimate:
    """The ratio estimate. A plain number is a rate with one chance, for which this is the usual mean."""
    rates = [(*(value if isinstance(value, Rate) else (value, 1)), count) for value, count in counts.items()]
    games, all_chances = sum(counts.values()), sum(chances * count for _, chances, count in rates) or 1
    mean = math.fsum(events * count for events, _, count in rates) / all_chances
    squares = math.fsum((events - mean * chances) ** 2 * count for events, chances, count in rates)
    return {"mean": mean, "se": math.sqrt(squares * games / (games - 1)) / all_chances if games > 1 else None}
