"""`search`, for one seat in one game."""

from collections.abc import Hashable
from random import Random
from typing import Any

from printkit import limits
from printkit.games.scripted.draws import Draws, seeded_draws
from printkit.games.scripted.faults import Endless, Misuse
from printkit.games.scripted.script import Program
from printkit.games.scripted.search.deals import Spot, open_spots, redealt, settled
from printkit.games.scripted.search.memory import Memory
from printkit.games.scripted.search.mending import mended
from printkit.games.scripted.search.replay import Deal, Halt, Replay
from printkit.games.scripted.search.tree import Descent, SearchTree
from printkit.games.scripted.supply import Supply
from printkit.games.scripted.table import PlayTable, checked_scores

UNREPEATABLE = (
    "the same deal and choices gave two different games, so no game can be replayed. Take all chance from "
    "table.roll and table.shuffle, not from `random` or the clock, and keep no state outside play()."
)
_PLAYOUTS_A_DEAL = 16
_MOST_DEALS = 12
# Tries in a row that get a deal no further, before it is given up: if another deal fits, and if none does.
_PATIENCE = 30
_LAST_PATIENCE = 400


class Belief:
    """A deal that fits. Playouts stir it: as much as tends to leave it fitting, and all that is untested."""

    def __init__(self, replay: Replay) -> None:
        self.deal = settled(replay)
        spots = open_spots(replay)
        self._tested = [spot for spot in spots if spot[0] < replay.tested]
        self._untested = spots[len(self._tested) :]
        self._reach = float(len(self._tested))

    def stirred(self, rng: Random, draws: Draws) -> Deal:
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


class Search:
    """`lost` counts the choices made at random, as no deal was found to fit."""

    def __init__(self, program: Program, supply: Supply, seat: int, playouts: int, rng: Random) -> None:
        self.memory = Memory(seat)
        self.choices = self.lost = 0
        self._program = program
        self._supply = supply
        self._playouts = playouts
        self._rng = rng
        self._draws = seeded_draws(rng.getrandbits(64))
        self._deals: list[Deal] = [[] for _ in range(min(playouts // _PLAYOUTS_A_DEAL + 1, _MOST_DEALS))]

    def pick(self, options: list[Any], about: Any) -> int:
        names = self.memory.is_asked(options, about)
        return names.index(self._decide(names)) if len(names) > 1 else 0

    def _decide(self, names: list[Hashable]) -> Hashable:
        self.choices += 1
        if self.choices > limits.SEARCHED_CHOICES:
            raise Endless(f"{limits.SEARCHED_CHOICES:,} choices by one `search` bot")
        beliefs = self._beliefs()
        if not beliefs:
            self.lost += 1
            return self._rng.choice(names)
        tree = SearchTree(self._rng)
        for playout in range(self._playouts):
            belief = beliefs[playout % len(beliefs)]
            belief.learn(replay := self._replay(belief.stirred(self._rng, self._draws), tree))
            if not (replay.fits or self._replay(belief.deal, tree).fits):
                raise Misuse(UNREPEATABLE)
        self._deals = [beliefs[index % len(beliefs)].deal for index in range(len(self._deals))]
        return tree.best()

    def _beliefs(self) -> list[Belief]:
        """The deals of the last choice, mended to fit what has been seen since. The rest are dropped."""
        replays = [self._mend(self._replay(deal.copy()), _PATIENCE) for deal in self._deals]
        if not any(replay.fits for replay in replays):
            furthest = max(replays, key=lambda replay: replay.matched)
            replays = [self._mend(furthest, _LAST_PATIENCE)]
            self._deals = [replays[0].deal] * len(self._deals)
        return [Belief(replay) for replay in replays if replay.fits]

    def _mend(self, replay: Replay, patience: int) -> Replay:
        tries = 0
        while not replay.fits and tries < patience:
            other = self._replay(mended(replay, self._rng))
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
