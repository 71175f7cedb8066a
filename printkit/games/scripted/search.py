"""The `search` bot, which plays any `game.py` from what its seat saw and nothing else.

It keeps a few deals that fit what it saw, and replays the rules on them up to the choice at hand. A small
rest of the game goes to `solver.py`. Otherwise it plays on by information-set Monte Carlo tree search
(Cowling, Powley and Whitehouse, 2012), or from another bot's choice as in `rollouts.py`.
"""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import partial
from random import Random
from typing import Any, TypeVar

from printkit.core import limits
from printkit.games.engine import leaders
from printkit.games.scripted.deals import Spot, open_spots, redealt, repaired, settled
from printkit.games.scripted.pieces import appearance, identity, own_names
from printkit.games.scripted.referee import Observer
from printkit.games.scripted.replay import Deal, Halt, Memory, Replay, Rerun
from printkit.games.scripted.script import EndlessGame, Misuse, Program
from printkit.games.scripted.solver import Solver
from printkit.games.scripted.table import (
    Draws,
    Host,
    PlayTable,
    Supply,
    checked_scores,
    points_of,
    seeded_draws,
    shuffled,
)

T = TypeVar("T")


_EXPLORATION = 0.7
# What a seat's own score counts for beside winning, where seats can beat each other.
_POINTS_WEIGHT = 0.1


class Branch:
    """One option at one point of the game, and how the playouts that took it ended."""

    __slots__ = ("offered", "points", "taken", "wins")

    def __init__(self) -> None:
        self.offered = self.taken = 0
        self.wins = self.points = 0.0


class SearchTree:
    """Each seat has its own branches, which fork only on what that seat sees."""

    def __init__(self, rng: Random, plays_for_points: bool) -> None:
        self._rng = rng
        self._plays_for_points = plays_for_points
        self._forks: dict[Hashable, dict[Hashable, Branch]] = {}
        self._least = math.inf
        self._most = -math.inf
        self._rivalry = False

    def take(self, path: Hashable, names: Sequence[Hashable]) -> tuple[Hashable, Branch]:
        """An option that was never tried here, or else the best by its upper confidence bound."""
        fork = self._forks.setdefault(path, {})
        untried = [name for name in names if name not in fork]
        if untried:
            name = self._rng.choice(untried)
            return name, fork.setdefault(name, Branch())
        best = names[0]
        highest = -math.inf
        for name in names:
            branch = fork[name]
            branch.offered += 1
            bound = self._worth(branch) + _EXPLORATION * math.sqrt(
                math.log(branch.offered + 1) / branch.taken
            )
            if bound > highest:
                best = name
                highest = bound
        return best, fork[best]

    def _worth(self, branch: Branch) -> float:
        points = (branch.points / branch.taken - self._least) / (self._most - self._least or 1)
        if self._plays_for_points:
            return points
        return branch.wins / branch.taken + points * (_POINTS_WEIGHT if self._rivalry else 1)

    def learn(self, taken: list[tuple[int, Branch]], scores: Sequence[Any]) -> None:
        winners = leaders(scores)
        points = [points_of(score) for score in scores]
        self._least = min(self._least, *points)
        self._most = max(self._most, *points)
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
                self._paths[seat] = hash((seen, appearance(options[index], 1 << seat, chooser)))
        return index

    def _tell(self, audience: int, news: Hashable) -> None:
        for seat, seen in enumerate(self._paths):
            if audience >> seat & 1:
                self._paths[seat] = hash((seen, news))

    def shuffled(self, things: list[T]) -> list[T]:
        return shuffled(things, self._table._draws)

    def shown(self, thing: Any, audience: int) -> None:
        self._tell(audience, identity(thing))

    def rolled(self, values: Sequence[Any]) -> int:
        index = next(self._table._draws) % len(values)
        self._tell(-1, identity(values[index]))
        return index

    def standing(self, scores: Sequence[Any]) -> None:
        pass


# `search`, for one seat in one game.


UNREPEATABLE = (
    "the same deal and choices gave two different games, so no game can be replayed. Take all chance from "
    "table.roll and table.shuffle, not from `random` or the clock, and keep no state outside play()."
)
_PLAYOUTS_A_DEAL = 16
_MOST_DEALS = 12
# The solver may try this many lines for each playout that the search has, and at least so many in all.
_LINES_A_PLAYOUT = 10
_FEWEST_LINES = 300
# Tries in a row that get a deal no further, before it is given up: if another deal fits, and if none does.
_PATIENCE = 30
_LAST_PATIENCE = 400


class Belief:
    """A deal that fits. A playout changes all that is untested, and as much more as tends to fit."""

    def __init__(self, replay: Replay) -> None:
        self.deal = settled(replay)
        spots = open_spots(replay)
        self._tested = [spot for spot in spots if spot[0] < replay.tested]
        self._untested = spots[len(self._tested) :]
        self._reach = float(len(self._tested))
        self.is_certain = not spots

    def resampled(self, rng: Random, draws: Draws) -> Deal:
        spots: list[Spot] = self._tested
        if self._reach < len(spots):
            spots = rng.sample(spots, int(self._reach))
        return redealt(self.deal, spots + self._untested, draws)

    def learn(self, replay: Replay) -> None:
        if replay.fits:
            self.deal = replay.deal
            self._reach = min(self._reach * 1.2, len(self._tested))
        else:
            self._reach = max(self._reach / 2, 2)


class Search(ABC):
    """What every search shares: its memory, the deals that fit it, and the solver.

    `lost` counts the choices for which no deal was found to fit.
    """

    def __init__(
        self, program: Program, supply: Supply, seat: int, playouts: int, rng: Random, deals: int
    ) -> None:
        self.memory = Memory(seat)
        self.choices = 0
        self.lost = 0
        # While people wait for it, it stops after this long. Its choices then depend on the machine.
        self.seconds: float | None = None
        self._asked_at = 0.0
        self._program = program
        self._supply = supply
        self._playouts = playouts
        self._rng = rng
        self._draws = seeded_draws(rng.getrandbits(64))
        self._deals: list[Deal] = [[] for _ in range(deals)]

    def pick(self, options: list[Any], about: Any) -> int:
        """The index of its choice."""
        names = self.memory.is_asked(options, about)
        if len(names) == 1:
            return 0
        self.choices += 1
        self._asked_at = time.monotonic()
        if self.choices > limits.SEARCHED_CHOICES:
            raise EndlessGame(f"{limits.SEARCHED_CHOICES:,} choices by one `search` bot")
        preferred = [names[index] for index in self._preference(options, about)]
        beliefs = self._beliefs()
        if not beliefs:
            self.lost += 1
            return names.index(preferred[0])
        solved = self._solve(beliefs[0], preferred)
        name = solved[0] if solved else self._search(beliefs, preferred)
        self._deals = [beliefs[index % len(beliefs)].deal for index in range(len(self._deals))]
        return names.index(name)

    def _is_out_of_time(self) -> bool:
        return self.seconds is not None and time.monotonic() - self._asked_at > self.seconds

    @abstractmethod
    def _preference(self, options: list[Any], about: Any) -> list[int]:
        """The indices of some or all options, in the order that it would take them without a search."""

    @abstractmethod
    def _search(self, beliefs: list[Belief], preferred: list[Hashable]) -> Hashable:
        """The name of the best option."""

    def _solve(self, belief: Belief, preferred: list[Hashable]) -> list[Hashable]:
        """A list of the best option's name, or an empty one if the game cannot be solved from here."""
        if not belief.is_certain:
            return []
        replay = self._replay(belief.deal)
        if not replay.fits:
            raise Misuse(UNREPEATABLE)
        order = [replay.names.index(name) for name in dict.fromkeys(preferred + replay.names)]
        lines = max(_LINES_A_PLAYOUT * self._playouts, _FEWEST_LINES)
        solver = Solver(partial(self._play_on, replay), lines, self._program.plays_for_points)
        best = solver.best(order, self._rng)
        return [] if best is None else [replay.names[best]]

    def _fitting_replay(self, belief: Belief, tree: SearchTree | None = None) -> Replay:
        """On a new guess at what is hidden if that fits, and otherwise on the last that did."""
        replay = self._replay(belief.resampled(self._rng, self._draws), tree)
        belief.learn(replay)
        if not replay.fits:
            replay = self._replay(belief.deal, tree)
        if not replay.fits:
            raise Misuse(UNREPEATABLE)
        return replay

    def _play_on(
        self, replay: Replay, host: Host, observers: Sequence[Observer] = (), first: int | None = None
    ) -> Sequence[Any]:
        """The scores of a game that goes as the replay did, and then as the host says."""
        table = PlayTable(self._supply, self._draws)
        table._host = Rerun(replay, table, host, observers, first)
        self._program.rewind()
        return checked_scores(self._program.play(table), table.players, "play() must return")

    def _beliefs(self) -> list[Belief]:
        """The deals of the last choice, mended to fit what has been seen since. The rest are dropped."""
        replays = [self._repair(self._replay(deal.copy()), _PATIENCE) for deal in self._deals]
        if not any(replay.fits for replay in replays):
            furthest = max(replays, key=lambda replay: replay.matched)
            replays = [self._repair(furthest, _LAST_PATIENCE)]
            self._deals = [replays[0].deal] * len(self._deals)
        return [Belief(replay) for replay in replays if replay.fits]

    def _repair(self, replay: Replay, patience: int) -> Replay:
        tries = 0
        while not replay.fits and tries < patience:
            other = self._replay(repaired(replay, self._rng))
            tries = 0 if other.matched > replay.matched else tries + 1
            if other.fits or other.matched >= replay.matched:
                replay = other
        return replay

    def _replay(self, deal: Deal, tree: SearchTree | None = None) -> Replay:
        """Up to the choice at hand. With a tree, a deal that fits is played out, and the tree learns."""
        table = PlayTable(self._supply, self._draws)
        descent = Descent(tree, table) if tree else None
        table._host = replay = Replay(self.memory, deal, self._draws, descent.begin if descent else None)
        self._program.rewind()
        try:
            scores = self._program.play(table)
        except Halt:
            return replay
        except Exception:
            # A bare `except` in the rules may have carried them past the halt.
            if replay.halted:
                return replay
            raise
        if tree and descent and replay.fits:
            tree.learn(descent.taken, checked_scores(scores, table.players, "play() must return"))
        return replay


class TreeSearch(Search):
    """Plain `search`, whose playouts leave the tree at random."""

    def __init__(self, program: Program, supply: Supply, seat: int, playouts: int, rng: Random) -> None:
        deals = min(playouts // _PLAYOUTS_A_DEAL + 1, _MOST_DEALS)
        super().__init__(program, supply, seat, playouts, rng, deals)

    def _preference(self, options: list[Any], about: Any) -> list[int]:
        return self._rng.sample(range(len(options)), len(options))

    def _search(self, beliefs: list[Belief], preferred: list[Hashable]) -> Hashable:
        tree = SearchTree(self._rng, self._program.plays_for_points)
        for playout in range(self._playouts):
            self._fitting_replay(beliefs[playout % len(beliefs)], tree)
            if self._is_out_of_time():
                break
        return tree.best()
