"""`search+BOT`: starts from another bot's choice, and departs from it only on evidence.

It takes that bot's few best options, and plays each out with that bot in every seat. The options meet the
same deals and the same dice, so that what differs between their results is mostly the option.
"""

import math
import statistics
from collections.abc import Callable, Hashable
from random import Random
from typing import Any, TypeVar

from printkit.games.engine import leaders
from printkit.games.scripted.referee import Referee, ViewingBot
from printkit.games.scripted.replay import Replay
from printkit.games.scripted.script import Program
from printkit.games.scripted.search import Belief, Search
from printkit.games.scripted.table import Supply, points_of, seeded_draws

T = TypeVar("T")
# Makes the bot for a seat in an imagined game.
MakeBot = Callable[[int, Random], ViewingBot]

_FEWEST_CANDIDATES = 4
_PLAYOUTS_A_CANDIDATE = 25
# Each candidate meets this many deals before it can be dropped, and this many before it can be chosen.
_DEALS_TO_DROP = 2
_DEALS_TO_CHOOSE = 6
# The standard errors by which an option must be better.
_EVIDENCE = 2.0
# A win counts for as much as this many standard deviations of the margin of score.
_WIN = 1.0


class _Candidate:
    """One option, with the seat's win share and margin in each deal that it has met."""

    def __init__(self, name: Hashable) -> None:
        self.name = name
        self.wins: list[float] = []
        self.margins: list[float] = []


class RolloutSearch(Search):
    """For one seat in one game. `bot` is the one that it starts from, which has that seat."""

    def __init__(
        self, program: Program, supply: Supply, playouts: int, bot: ViewingBot, make_bot: MakeBot
    ) -> None:
        super().__init__(program, supply, bot.view.seat, playouts, bot.view.random, deals=1)
        self._bot = bot
        self._make_bot = make_bot
        self._has_rivals = False

    def _preference(self, options: list[Any], about: Any) -> list[int]:
        return self._bot.ranked(
            options, about, max(_FEWEST_CANDIDATES, self._playouts // _PLAYOUTS_A_CANDIDATE)
        )

    def _search(self, beliefs: list[Belief], preferred: list[Hashable]) -> Hashable:
        usual, *others = [_Candidate(name) for name in preferred]
        playouts = 0
        while others and playouts + 1 + len(others) <= self._playouts and not self._is_out_of_time():
            replay = self._fitting_replay(beliefs[0])
            seed = self._rng.getrandbits(64)
            for candidate in (usual, *others):
                self._play_out(replay, candidate, seed)
                playouts += 1
            deals = len(usual.wins)
            if deals < _DEALS_TO_DROP:
                continue
            leads = {other: self._lead(other, usual) for other in others}
            others.sort(key=leads.__getitem__, reverse=True)
            if deals >= _DEALS_TO_CHOOSE and leads[others[0]] > _needed(deals):
                return others[0].name
            # The longer it has been tried, the more promise an option must show.
            others = [other for other in others if leads[other] > _promising(deals)]
        return usual.name

    def _play_out(self, replay: Replay, candidate: _Candidate, seed: int) -> None:
        bots = [self._make_bot(seat, Random(seed + seat)) for seat in range(self._supply.players)]
        pickers = {bot.seats: bot.pick for bot in bots}
        referee = Referee(seeded_draws(seed), pickers, list(bots))
        scores = self._play_on(replay, referee, observers=bots, first=replay.names.index(candidate.name))

        seat = self._bot.view.seat
        winners = leaders(scores)
        points = [points_of(score) for score in scores]
        self._has_rivals = self._has_rivals or len(winners) < len(scores)
        if self._program.plays_for_points or not self._has_rivals:
            candidate.wins.append(0.0)
            candidate.margins.append(points[seat])
        else:
            candidate.wins.append((seat in winners) / len(winners))
            candidate.margins.append(points.pop(seat) - max(points))

    def _lead(self, candidate: _Candidate, usual: _Candidate) -> float:
        """By how many standard errors it did better in the same deals."""
        spread = statistics.pstdev(candidate.margins + usual.margins) or 1.0
        gains = []
        for deal, margin in enumerate(candidate.margins):
            gain = (margin - usual.margins[deal]) / spread
            gains.append(gain + _WIN * (candidate.wins[deal] - usual.wins[deal]))
        error = statistics.stdev(gains) / math.sqrt(len(gains))
        return statistics.fmean(gains) / max(error, 1e-9)


def _needed(deals: int) -> float:
    """With Fisher's first term towards Student's t, as the deals are few."""
    return _EVIDENCE * (1 + (_EVIDENCE**2 + 1) / (4 * (deals - 1)))


def _promising(deals: int) -> float:
    return min(0.1 * (deals - _DEALS_TO_DROP), 1.0)
