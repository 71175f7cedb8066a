"""The search tree. Each seat has its own branches, which fork only on what that seat sees."""

import math
from collections.abc import Hashable, Sequence
from random import Random
from typing import Any, TypeVar

from printkit.games.engine import leaders
from printkit.games.scripted.draws import shuffled
from printkit.games.scripted.sight import face, glimpse, own_names
from printkit.games.scripted.table import PlayTable

T = TypeVar("T")

_EXPLORATION = 0.7
# What a seat's own score counts for beside winning, where seats can beat each other.
_POINTS_WEIGHT = 0.1
_TIE_BREAK_WEIGHT = 0.01
_NUMBERS = (int, bool, float)


class Branch:
    """One option at one point of the game, and how the playouts that took it ended."""

    __slots__ = ("offered", "points", "taken", "wins")

    def __init__(self) -> None:
        self.offered = self.taken = 0
        self.wins = self.points = 0.0


class SearchTree:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._forks: dict[Hashable, dict[Hashable, Branch]] = {}
        self._least, self._most = math.inf, -math.inf
        self._rivalry = False

    def take(self, path: Hashable, names: Sequence[Hashable]) -> tuple[Hashable, Branch]:
        """An option that was never tried here, or else the best by its upper confidence bound."""
        fork = self._forks.setdefault(path, {})
        if untried := [name for name in names if name not in fork]:
            name = self._rng.choice(untried)
            return name, fork.setdefault(name, Branch())
        best, highest = names[0], -math.inf
        for name in names:
            branch = fork[name]
            branch.offered += 1
            bound = self._worth(branch) + _EXPLORATION * math.sqrt(
                math.log(branch.offered + 1) / branch.taken
            )
            if bound > highest:
                best, highest = name, bound
        return best, fork[best]

    def _worth(self, branch: Branch) -> float:
        points = (branch.points / branch.taken - self._least) / (self._most - self._least or 1)
        return branch.wins / branch.taken + points * (_POINTS_WEIGHT if self._rivalry else 1)

    def learn(self, taken: list[tuple[int, Branch]], scores: Sequence[Any]) -> None:
        winners = leaders(scores)
        points = [_points(score) if type(score) is tuple else score for score in scores]
        self._least, self._most = min(self._least, *points), max(self._most, *points)
        self._rivalry = self._rivalry or len(winners) < len(scores)
        for seat, branch in taken:
            branch.taken += 1
            branch.points += points[seat]
            if seat in winners:
                branch.wins += 1 / len(winners)

    def best(self) -> Hashable:
        """The first choice that was taken most. Its options were tried in random order, which breaks ties."""
        fork = self._forks[None]
        return max(fork, key=lambda name: (fork[name].taken, self._worth(fork[name])))


def _points(score: tuple[Any, ...]) -> float:
    """Each tie-break counts for far less than the one before it."""
    return math.fsum(
        part * _TIE_BREAK_WEIGHT**place for place, part in enumerate(score) if type(part) in _NUMBERS
    )


class Descent:
    """The host of a playout while it is within the tree. At a new branch it leaves the rest to chance."""

    def __init__(self, tree: SearchTree, table: PlayTable) -> None:
        self.taken: list[tuple[int, Branch]] = []
        self._tree = tree
        self._table = table
        # By seat: the hash of all that it has seen since the first choice.
        self._paths = list(range(table.players))

    def begin(self, chooser: int, options: list[Any], names: list[Hashable], secret: bool) -> int:
        self._table._host = self
        return self._take(None, chooser, options, names, secret)

    def chosen(self, chooser: int, options: list[Any], secret: bool, about: Any) -> int:
        if about is not None:
            self.shown(about, chooser)
        names = own_names(options, imagined_by=chooser)
        # Marked as asked, so that no two of a seat's choices share a path.
        self._tell(chooser, "asked")
        return self._take(self._paths[chooser.bit_length() - 1], chooser, options, names, secret)

    def _take(
        self, path: Hashable, chooser: int, options: list[Any], names: list[Hashable], secret: bool
    ) -> int:
        name, branch = self._tree.take(path, names)
        self.taken.append((chooser.bit_length() - 1, branch))
        index = names.index(name)
        if not branch.taken:
            self._table._host = None
            return index
        self._tell(chooser, name)
        if not secret:
            for seat, seen in enumerate(self._paths):
                self._paths[seat] = hash((seen, glimpse(options[index], 1 << seat, chooser)))
        return index

    def _tell(self, audience: int, news: Hashable) -> None:
        self._paths = [
            hash((seen, news)) if audience >> seat & 1 else seen for seat, seen in enumerate(self._paths)
        ]

    def shuffled(self, things: list[T]) -> list[T]:
        return shuffled(things, self._table._draws)

    def shown(self, thing: Any, audience: int) -> None:
        self._tell(audience, face(thing))

    def rolled(self, values: Sequence[Any]) -> int:
        index = next(self._table._draws) % len(values)
        self._tell(-1, face(values[index]))
        return index

    def stood(self, scores: Sequence[Any]) -> None:
        pass
