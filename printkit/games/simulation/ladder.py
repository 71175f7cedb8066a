"""Measures the bots against each other: for `--skill`, for `--bots best`, and for every `trained` bot."""

import math
import time
from collections import Counter
from typing import NotRequired, TypedDict

from printkit.core.cache import open_cache
from printkit.games.registry import engine_of
from printkit.games.scripted.bots import RANDOM, SEARCH, TRAINED, read_bot
from printkit.games.simulation.effort import BUDGET, GAMES, affordable_games
from printkit.games.simulation.estimates import FEWEST_GAMES, Estimate, Share, differ, figure, with_interval
from printkit.games.simulation.lineup import BEST, Lineup
from printkit.games.simulation.runner import GameRunner
from printkit.games.simulation.training import fingerprint, with_training

RUNG_GAMES = 200
# The work that one match of the ladder may take. A bot that would get fewer games is left out.
_RUNG_BUDGET = BUDGET / 3
_FEWEST_RUNG_GAMES = 20
# `best` is found on games of its own, so that it is the same bot for every `--seed`.
_BEST_SEED = -11


class Rung(TypedDict):
    """One `bot` in each seat in turn, with `against` in the others.

    It is judged by its `wins`. Where the game is not about wins, it is judged by its `score` in `metric`,
    beside the `baseline` that `against` gets in its place.
    """

    bot: str
    against: str
    games: int
    wins: Share | None
    clearly_better: bool
    metric: NotRequired[str]
    score: NotRequired[Estimate]
    baseline: NotRequired[Estimate]


class Ranking(TypedDict):
    """`strongest` is the weak bot itself if none is clearly better. `left_out` are too slow to measure."""

    ladder: list[Rung]
    strongest: str
    left_out: list[str]


class Skill(Ranking):
    """One rung in full: the win share of `bot`, or its mean of `metric` beside the weak bot's `baseline`."""

    bot: str
    among: str
    games: int
    mean: float
    se: float | None
    low: NotRequired[float]
    high: NotRequired[float]
    metric: NotRequired[str]
    baseline: NotRequired[Estimate]


class Ladder:
    """Plays the matches of one game's bots. `searched` gathers what `search` did in them."""

    def __init__(self, runner: GameRunner, lineup: Lineup, games: int = RUNG_GAMES, until: float = math.inf):
        self.lineup = lineup
        self.weak = lineup.weak_bot()
        self.searched: Counter[tuple[str, str]] = Counter()
        self._runner = runner
        self._games = games
        self._until = until

    def seated(self, bot: str, against: str) -> Lineup:
        """With that bot in the first seat, and trained if it needs to be."""
        bots = (bot, *[against] * (self.lineup.design.players - 1))
        lineup = with_training(self._runner, self.lineup._replace(bots=(bot, against)))
        self.lineup = self.lineup._replace(policies=lineup.policies)
        return self.lineup._replace(bots=bots, rotated=True)

    def rank(self, bots: list[str], left_out: list[str]) -> Ranking:
        """Each bot meets the weak one. Those that beat it then challenge the strongest so far."""
        matches = 2 * len(bots) - 1
        rungs = [self.play(bot, self.weak, matches - place) for place, bot in enumerate(bots)]
        contenders = [rung["bot"] for rung in rungs if rung["clearly_better"]]
        strongest = contenders.pop(0) if contenders else self.weak
        for place, bot in enumerate(contenders):
            rung = self.play(bot, strongest, len(contenders) - place)
            rungs.append(rung)
            if _is_ahead(rung, self.lineup.design.players):
                strongest = bot
        return {"ladder": rungs, "strongest": strongest, "left_out": left_out}

    def play(self, bot: str, against: str, matches_left: int = 1) -> Rung:
        """Against the clock, it takes its share of the time that is left for so many matches."""
        lineup = self.seated(bot, against)
        players = lineup.design.players
        games = self._games
        until = self._until
        if math.isfinite(until):
            now = time.monotonic()
            until = now + (until - now) / matches_left
        else:
            games = min(games, max(affordable_games(lineup, _RUNG_BUDGET), _FEWEST_RUNG_GAMES))
        games = math.ceil(games / players) * players
        self._runner.expected = max(self._runner.expected, self._runner.done + games)
        (tally,) = self._runner.play([(lineup, range(games))], until)
        self.searched.update(tally.searched)

        games = tally.games
        wins = with_interval(tally.win_share(0), games) if players > 1 else None
        rung: Rung = {"bot": bot, "against": against, "games": games, "wins": wins, "clearly_better": False}
        has_score = "score_1" in tally.metrics
        is_team = has_score and games >= FEWEST_GAMES and not tally.has_losers(players)
        if wins and not is_team and not (has_score and lineup.plays_for_points()):
            rung["clearly_better"] = games >= FEWEST_GAMES and wins["low"] > 1 / players
            return rung
        self._runner.expected = max(self._runner.expected, self._runner.done + games)
        (plain,) = self._runner.play([(self.seated(against, against), range(games))])
        metric = "score_1" if has_score else next(iter(tally.metrics))
        score = figure(tally.metrics[metric])
        baseline = figure(plain.metrics[metric])
        rung.update({"metric": metric, "score": score, "baseline": baseline})
        rung["clearly_better"] = score["mean"] > baseline["mean"] and differ(score, baseline, games)
        return rung


def _is_ahead(rung: Rung, players: int) -> bool:
    if "score" in rung:
        return rung["score"]["mean"] > rung["baseline"]["mean"]
    return rung["wins"] is not None and rung["wins"]["mean"] > 1 / players


def _candidates(lineup: Lineup) -> list[str]:
    """The game's bots but the weak one, from the quickest to the slowest. Seated ones replace the usual."""
    if lineup.rules is None:
        bots = list(engine_of(lineup.design).variants[lineup.variant].bots)
    else:
        own_bots = lineup.own_bots()
        seated = {bot: read_bot(bot, own_bots) for bot in lineup.bots if bot != BEST}
        learners = [name.base for name in seated.values() if name.learns]
        searches = [bot for bot, name in seated.items() if name.playouts]
        bots = [*own_bots, *(learners or [TRAINED]), *(searches or [SEARCH])]
    return [bot for bot in dict.fromkeys(bots) if bot != lineup.weak_bot()]


def measure_skill(ladder: Ladder, is_timed: bool) -> Skill:
    """Does skill pay? Training cannot be cut short, so a timed run trains only a bot that has a seat."""
    lineup = ladder.lineup
    bots: list[str] = []
    left_out: list[str] = []
    for bot in _candidates(lineup):
        if bot in lineup.bots or bot in lineup.policies:
            is_measured = True
        elif is_timed:
            is_measured = bot != TRAINED or bot in lineup.own_bots()
        else:
            is_measured = (
                affordable_games(ladder.seated(bot, ladder.weak), _RUNG_BUDGET) >= _FEWEST_RUNG_GAMES
            )
        (bots if is_measured or not (bots or is_timed) else left_out).append(bot)
    ranking = ladder.rank(bots, left_out)

    first_rungs = {rung["bot"]: rung for rung in ranking["ladder"][: len(bots)]}
    rung = (
        first_rungs.get(lineup.strong_bot()) or first_rungs.get(ranking["strongest"]) or first_rungs[bots[-1]]
    )
    found = rung.get("score") or rung["wins"]
    assert found
    skill: Skill = {
        "bot": rung["bot"],
        "among": rung["against"],
        "games": rung["games"],
        "mean": found["mean"],
        "se": found["se"],
        "ladder": ranking["ladder"],
        "strongest": ranking["strongest"],
        "left_out": left_out,
    }
    if "score" in rung:
        skill.update({"metric": rung["metric"], "baseline": rung["baseline"]})
    elif rung["wins"]:
        skill.update({"low": rung["wins"]["low"], "high": rung["wins"]["high"]})
    return skill


def prepared(runner: GameRunner, lineup: Lineup) -> tuple[Lineup, Ranking | None]:
    """The lineup ready to play: with `best` found, and each `trained` bot trained.

    With `best` it also gives the ladder that found it.
    """
    ranking = None
    if BEST in lineup.bots and BEST not in lineup.own_bots():
        with open_cache(lasting=True) as cache:
            ranking = cache.get(("best", fingerprint(lineup)), lambda: _find_best(runner, lineup))
        bots = tuple(ranking["strongest"] if bot == BEST else bot for bot in lineup.bots)
        lineup = lineup._replace(bots=bots)
    return with_training(runner, lineup), ranking


def _find_best(runner: GameRunner, lineup: Lineup) -> Ranking:
    planned_after = max(0, runner.expected - runner.done)
    weak_bots = (lineup.weak_bot(),) * lineup.design.players
    ladder = Ladder(runner, lineup._replace(bots=weak_bots, seed=_BEST_SEED))
    bots: list[str] = []
    left_out: list[str] = []
    # Where even the weak bot is slow, the others need only be nearly as quick.
    needed = min(GAMES, affordable_games(ladder.lineup) // 10)
    for bot in _candidates(ladder.lineup):
        is_quick = affordable_games(ladder.seated(bot, bot)) >= needed
        (bots if is_quick else left_out).append(bot)
    ranking = ladder.rank(bots, left_out)
    runner.expected = runner.done + planned_after
    return ranking


def trained_rungs(runner: GameRunner, lineup: Lineup) -> list[Rung]:
    """Each `trained` bot against random play, since nothing else tells whether it has learnt anything."""
    ladder = Ladder(runner, lineup._replace(seed=_BEST_SEED), RUNG_GAMES // 2)
    with open_cache(lasting=True) as cache:
        key = ("measured", fingerprint(lineup), list(lineup.policies))
        return cache.get(key, lambda: [ladder.play(bot, RANDOM) for bot in lineup.policies])
