"""Counts the outcomes of many games."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from printkit.games.played import CardKey, Cause, Played
from printkit.games.simulation.estimates import Estimate, figure


class GameTally:
    """How often each value came up. Counts add exactly, wherever the games were played."""

    def __init__(self) -> None:
        self.games = 0
        self.winners: Counter[tuple[int, ...]] = Counter()
        self.metrics: dict[str, Counter[Any]] = defaultdict(Counter)
        # The names of the designer's own metrics.
        self.recorded: set[str] = set()
        self.searched: Counter[tuple[str, str]] = Counter()
        # The times that each card was offered and taken, and the games in which it was offered.
        self.offered: Counter[CardKey] = Counter()
        self.taken: Counter[CardKey] = Counter()
        self.games_offered: Counter[CardKey] = Counter()
        # By winners: the games in which those seats, as a bit mask, chose that card.
        self.choosers: dict[tuple[int, ...], Counter[tuple[CardKey, int]]] = defaultdict(Counter)
        # Rows of four numbers: the game's number, the seat, and the two of `Played.trials`.
        self.trials: dict[tuple[Cause, CardKey], array[float]] = defaultdict(_no_rows)
        # By number, for the games that have trials: the winners and the points.
        self.endings: dict[int, tuple[tuple[int, ...], Sequence[float]]] = {}

    def add(self, games: Sequence[Played]) -> None:
        """A `Counter` counts a whole column far sooner than it does each value in turn."""
        self.games += len(games)
        self.winners.update([game.winners for game in games])
        rows: dict[tuple[str, ...], list[Iterable[Any]]] = defaultdict(list)
        for game in games:
            rows[tuple(game.metrics)].append(game.metrics.values())
            self.recorded.update(game.recorded)
            if game.searched:
                self.searched.update(game.searched)
            if game.trials:
                self._add_trials(game)
        for names, values in rows.items():
            columns = zip(*values, strict=True)
            _add_counts(self.metrics, zip(names, columns, strict=True))
        self._add_cards(games)

    def _add_cards(self, games: Sequence[Played]) -> None:
        offered: list[CardKey] = []
        taken: list[CardKey] = []
        once_a_game: list[CardKey] = []
        choices: dict[tuple[int, ...], list[tuple[CardKey, int]]] = defaultdict(list)
        for game in games:
            if game.offered:
                offered += game.offered
                taken += game.taken
                once_a_game += set(game.offered)
                choices[game.winners] += game.choosers.items()
        self.offered.update(offered)
        self.taken.update(taken)
        self.games_offered.update(once_a_game)
        _add_counts(self.choosers, choices.items())

    def _add_trials(self, game: Played) -> None:
        self.endings[game.number] = game.winners, game.points
        for (cause, key, seat), (surplus, variance) in (game.trials or {}).items():
            self.trials[cause, key].extend((game.number, seat, surplus, variance))

    def merge(self, other: "GameTally") -> None:
        """Add the tally of the games that come next."""
        self.games += other.games
        self.winners.update(other.winners)
        self.recorded.update(other.recorded)
        self.searched.update(other.searched)
        self.offered.update(other.offered)
        self.taken.update(other.taken)
        self.games_offered.update(other.games_offered)
        self.endings.update(other.endings)
        _add_counts(self.metrics, other.metrics.items())
        _add_counts(self.choosers, other.choosers.items())
        for series, rows in other.trials.items():
            self.trials[series].extend(rows)

    def win_share(self, seat: int) -> Estimate:
        """A tie is split between its winners."""
        shares: Counter[float] = Counter()
        for winners, games in self.winners.items():
            shares[1 / len(winners) if seat in winners else 0.0] += games
        return figure(shares)

    def win_shares(self, players: int) -> list[Estimate]:
        """Empty for a solitaire."""
        if not any(self.winners):
            return []
        return [self.win_share(seat) for seat in range(players)]

    def has_losers(self, players: int) -> bool:
        """Did a seat ever beat another? None does in a solitaire or a cooperative game."""
        return any(0 < len(winners) < players for winners in self.winners)

    def figures(self) -> dict[str, Estimate]:
        """The mean of each metric."""
        return {name: figure(counts) for name, counts in self.metrics.items()}

    def truths(self) -> list[str]:
        """The metrics that are true or false, and whose means are therefore shares of the games."""
        names = []
        for name, counts in self.metrics.items():
            if set(map(type, counts)) <= {bool}:
                names.append(name)
        return names


def _no_rows() -> "array[float]":
    return array("f")


def _add_counts(own: dict[Any, Counter[Any]], more: Iterable[tuple[Any, Iterable[Any]]]) -> None:
    for name, values in more:
        own[name].update(values)
