"""Plays perfectly where nothing is hidden and the rest of the game is small enough to try in full."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple, NoReturn

from printkit.games.engine import leaders
from printkit.games.scripted.replay import Halt
from printkit.games.scripted.table import Host, points_of

# Plays the game to the choice at hand, and on from there with the host that is given. Returns the scores.
PlayOn = Callable[[Host], Sequence[Any]]

_CHANCE = -1
_LONGEST_LINE = 80
_PROBES = 4
# A point counts for this much beside a win.
_POINT = 1e-7


class _Unsolvable(Halt):
    """The rest of the game is too large, or holds a secret."""


class _Fork(NamedTuple):
    seat: int
    width: int


class _Line:
    """The host of one way through the rest of the game: along `path`, and then as `pick` says."""

    def __init__(self, path: Sequence[int], pick: Callable[[int], int]) -> None:
        self.forks: list[_Fork] = []
        self.scores: Sequence[Any] = ()
        self.is_given_up = False
        self._path = path
        self._pick = pick

    def _fork(self, seat: int, width: int) -> int:
        depth = len(self.forks)
        if depth > _LONGEST_LINE:
            self._give_up()
        self.forks.append(_Fork(seat, width))
        return self._path[depth] if depth < len(self._path) else self._pick(width)

    def _give_up(self) -> NoReturn:
        self.is_given_up = True
        raise _Unsolvable

    def chosen(self, chooser: int, options: list[Any], secret: bool, about: Any) -> int:
        if secret and len(options) > 1:
            self._give_up()
        return self._fork(chooser.bit_length() - 1, len(options))

    def rolled(self, values: Sequence[Any]) -> int:
        return self._fork(_CHANCE, len(values))

    def shuffled(self, things: list[Any]) -> list[Any]:
        self._give_up()

    def shown(self, thing: Any, audience: int) -> None:
        pass

    def standing(self, scores: Sequence[Any]) -> None:
        pass


class Solver:
    """Tries every line, with alpha-beta pruning between two rivals, and averages over rolls."""

    def __init__(self, play_on: PlayOn, most_lines: int, plays_for_points: bool) -> None:
        self._play_on = play_on
        self._lines_left = most_lines
        self._plays_for_points = plays_for_points
        self._is_duel = False

    def best(self, order: Sequence[int], rng: Random) -> int | None:
        """The index of the best option, which is the earliest in `order` among equals. None if unsolved."""
        try:
            self._probe(rng)
            best = order[0]
            best_value = -math.inf
            for index in order:
                line = self._play([index])
                seat = line.forks[0].seat
                floors = [-math.inf] * len(line.scores)
                floors[seat] = best_value
                value = self._value([index], line, floors)[seat]
                if value > best_value + _POINT**2:
                    best = index
                    best_value = value
        except _Unsolvable:
            return None
        return best

    def _probe(self, rng: Random) -> None:
        """Estimate the size from a few random lines, as Knuth does, so as not to start on a hopeless one."""
        # Pruning can at best take the square root of the size.
        hopeless = float(self._lines_left) ** 1.5
        size = 0
        for _ in range(_PROBES):
            line = self._play([], rng.randrange)
            size = max(size, math.prod(fork.width for fork in line.forks))
            if size > hopeless:
                raise _Unsolvable
            if len(line.scores) == 2 and len(leaders(line.scores)) == 1:
                self._is_duel = not self._plays_for_points
        if size > self._lines_left and not self._is_duel:
            raise _Unsolvable

    def _play(self, path: list[int], pick: Callable[[int], int] = lambda width: 0) -> _Line:
        self._lines_left -= 1
        if self._lines_left < 0:
            raise _Unsolvable
        line = _Line(path, pick)
        try:
            line.scores = self._play_on(line)
        except Exception:
            # A bare `except` in the rules may have carried them past the halt.
            if not line.is_given_up:
                raise
        if line.is_given_up:
            raise _Unsolvable
        return line

    def _value(self, path: list[int], line: _Line, floors: list[float]) -> list[float]:
        """Each seat's value after `path`, which `line` follows. Each is sure of its floor elsewhere."""
        if len(path) == len(line.forks):
            return self._utilities(line.scores)
        seat, width = line.forks[len(path)]
        floors = [-math.inf] * len(floors) if seat == _CHANCE else floors.copy()
        values = []
        for index in range(width):
            if index:
                line = self._play([*path, index])
            values.append(self._value([*path, index], line, floors))
            if seat != _CHANCE and self._is_duel:
                floors[seat] = max(floors[seat], values[-1][seat])
                if values[-1][1 - seat] <= floors[1 - seat]:
                    break
        if seat == _CHANCE:
            return [math.fsum(column) / width for column in zip(*values, strict=True)]
        return max(values, key=lambda value: value[seat])

    def _utilities(self, scores: Sequence[Any]) -> list[float]:
        points = [points_of(score) for score in scores]
        if self._plays_for_points:
            return points
        if self._is_duel:
            # What one gains the other must lose, or pruning would be wrong.
            points = [points[0] - points[1], points[1] - points[0]]
        winners = leaders(scores)
        return [(seat in winners) / len(winners) + _POINT * own for seat, own in enumerate(points)]
