"""Seeded games between bots, and the tally of their outcomes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from random import Random
from typing import Any, TypedDict

from printkit.errors import InputError, shorten
from printkit.games.engine import Ask, Game, Log, Outcome, Rate
from printkit.games.scripted.match import Played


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
        self._checked = False

    def play(self, number: int, log: Log | None = None, person: tuple[int, Ask] | None = None) -> Outcome:
        bots = self._bots
        if person:
            bots = [*bots[: person[0]], self._game.person_bot(person[1]), *bots[person[0] + 1 :]]
        # `Random` drops the sign of an integer, and takes a text whole.
        outcome = self._game.play(bots, Random(f"{self._seed}/{number}"), log)
        if not self._checked:
            self._check(outcome)
        # Outcomes are tallied some games later, by when an engine may have refilled what it gave.
        return Outcome(tuple(outcome.winners), dict(outcome.metrics), getattr(outcome, "table", None))

    def _check(self, outcome: Any) -> None:
        """An engine that is being written gets its first outcome wrong, if any."""
        seats = range(len(self._bots))
        try:
            self._checked = all(seat in seats for seat in outcome.winners) and all(
                isinstance(value, Real | Rate) or hasattr(value, "dtype")
                for value in outcome.metrics.values()
            )
        except (AttributeError, TypeError):
            self._checked = False
        if not self._checked:
            raise InputError(
                f"{self._game.design.file}, rules.engine",
                f"a game ended in {shorten(repr(outcome), 120)}. The engine must return an Outcome: "
                "the winners' seats from 0, and metrics that are numbers.",
            )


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


def figure(counts: Mapping[Any, int]) -> Estimate:
    """The ratio estimate. A plain number is a rate with one chance, for which this is the usual mean."""
    rates = [(*(value if isinstance(value, Rate) else (value, 1)), count) for value, count in counts.items()]
    games, all_chances = sum(counts.values()), sum(chances * count for _, chances, count in rates) or 1
    mean = math.fsum(events * count for events, _, count in rates) / all_chances
    squares = math.fsum((events - mean * chances) ** 2 * count for events, chances, count in rates)
    return {"mean": mean, "se": math.sqrt(squares * games / (games - 1)) / all_chances if games > 1 else None}
