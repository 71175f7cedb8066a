"""Counts the outcomes of many games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from printkit.games.engine import Outcome
from printkit.games.scripted.match import (
    Played,
)
from printkit.games.simulation.estimates import Estimate, figure


class GameTally:
    """How often each value came up. Counts add exactly, so figures do not depend on the order of games."""

    def __init__(self) -> None:
        self.games = 0
        self.winners: Counter[tuple[int, ...]] = Counter()
        self.metrics: dict[str, Counter[Any]] = defaultdict(Counter)
        # By winners: the games that had each of `Played.choosers`.
        self.choosers: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        self.searched: Counter[tuple[str, str]] = Counter()
        # By an item's mark: the games in which it was among a seat's options.
        self.offered: Counter[int] = Counter()
        # The names of the designer's own metrics.
        self.recorded: set[str] = set()

    def add(self, outcomes: Sequence[Outcome | Played]) -> None:
        """A `Counter` counts a whole column far sooner than it does each value in turn."""
        self.games += len(outcomes)
        self.winners.update([outcome.winners for outcome in outcomes])
        rows: dict[tuple[str, ...], list[Iterable[Any]]] = defaultdict(list)
        choices: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for outcome in outcomes:
            rows[tuple(outcome.metrics)].append(outcome.metrics.values())
            if isinstance(outcome, Played):
                choices[outcome.winners] += outcome.choosers.values()
                self.offered.update(outcome.offered)
                self.recorded.update(outcome.recorded)
                if outcome.searched:
                    self.searched.update(outcome.searched)
        for names, values in rows.items():
            _add_counts(self.metrics, zip(names, zip(*values, strict=True), strict=True))
        _add_counts(self.choosers, choices.items())

    def merge(self, other: "GameTally") -> None:
        self.games += other.games
        self.winners.update(other.winners)
        self.searched.update(other.searched)
        self.offered.update(other.offered)
        self.recorded.update(other.recorded)
        _add_counts(self.metrics, other.metrics.items())
        _add_counts(self.choosers, other.choosers.items())

    def win_share(self, seat: int) -> Estimate:
        shares: Counter[float] = Counter()
        for winners, games in self.winners.items():
            shares[1 / len(winners) if seat in winners else 0.0] += games
        return figure(shares)

    def win_shares(self, players: int) -> list[Estimate]:
        """Empty for a solitaire."""
        return [self.win_share(seat) for seat in range(players)] if any(self.winners) else []

    def figures(self) -> dict[str, Estimate]:
        return {name: figure(counts) for name, counts in self.metrics.items()}

    def truths(self) -> list[str]:
        """The metrics that are true or false, and whose means are therefore shares of the games."""
        return [name for name, counts in self.metrics.items() if all(type(value) is bool for value in counts)]


def _add_counts(own: dict[Any, Counter[Any]], more: Iterable[tuple[Any, Iterable[Any]]]) -> None:
    for name, values in more:
        own[name].update(values)
