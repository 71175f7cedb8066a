"""`tune`: finds the values that bring a game's figures nearest their goals."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any, Literal, NotRequired, TypedDict

from printkit.core import limits
from printkit.core.errors import CheckFailed, Finding, InputError, PrintkitError, shorten, suggest
from printkit.core.units import Words, split_words
from printkit.design.model import Design
from printkit.faces.loading import DesignSource, as_design, varied
from printkit.games.analysis.differences import Provenance, provenance, setting, without_paths
from printkit.games.scripted.bots import TRAINED
from printkit.games.scripted.script import read_rules_file
from printkit.games.simulation.balance import Fairness, judge_seats
from printkit.games.simulation.cards import CardFigures, Impact
from printkit.games.simulation.effort import default_games
from printkit.games.simulation.estimates import Estimate, Share, with_interval
from printkit.games.simulation.goals import (
    FAIR,
    Goals,
    Ranges,
    candidates,
    card_of,
    is_card_goal,
    miss,
    read_goals,
    shortfalls,
)
from printkit.games.simulation.ladder import prepared
from printkit.games.simulation.lineup import BEST, Lineup, MetricLabels, line_up
from printkit.games.simulation.runner import GameRunner, Progress, check_count
from printkit.games.simulation.suggestions import quoted
from printkit.games.simulation.tally import GameTally
from printkit.games.simulation.training import with_training

_FIRST_GAMES = 32
# A candidate stays while it could be the best, were its figures and the leader's out by this many errors.
_ERRORS = 2.0
# Of more candidates than this, only the better half go on to each next round.
_MANY_CANDIDATES = 16
# The goals were missed if the winner is further from them than this, as a share, and not by chance.
_FAR = 0.15


class Tried(TypedDict):
    """`miss` is how far it was from the goals. One that could not be played says why, in `skipped`."""

    values: dict[str, Any]
    games: int
    metrics: dict[str, Estimate]
    wins: list[Share]
    miss: float | None
    # By goal, for those that are cards: as in the `impact` of `simulate`.
    cards: dict[str, Impact]
    skipped: NotRequired[str]


class Tuning(Provenance, MetricLabels):
    """The figures of `best` come from the games of `fresh_seed`. `tried` has the nearest first."""

    variant: str
    players: int
    bots: list[str]
    seed: int
    fresh_seed: int
    goals: dict[str, float]
    effects_on: Literal["wins", "points"]
    best: Tried
    fairness: Fairness | None
    line: str
    close: int
    missed: bool
    tried: list[Tried]
    warnings: list[str]


class _Candidate:
    def __init__(self, values: dict[str, Any], lineup: Lineup, goals: Mapping[str, float]) -> None:
        self.values = values
        self.lineup = lineup
        self.tally = GameTally()
        self.miss = miss(None, _ERRORS)
        self._goals = goals

    def add(self, tally: GameTally) -> None:
        self.tally.merge(tally)
        self.miss = miss(shortfalls(self.lineup, self.tally, self._goals), _ERRORS)

    def summary(self) -> Tried:
        tally = self.tally
        shares = tally.win_shares(len(self.lineup.bots))
        cards = {}
        for goal in self._goals:
            if goal not in tally.metrics and is_card_goal(goal) and math.isfinite(self.miss.size):
                component, item_id = card_of(self.lineup.design, goal)
                cards[goal] = CardFigures(self.lineup, tally).by_item()[component][item_id]
        return {
            "values": self.values,
            "games": tally.games,
            "metrics": tally.figures(),
            "wins": [with_interval(share, tally.games) for share in shares],
            "miss": self.miss.size if math.isfinite(self.miss.size) else None,
            "cards": cards,
        }


_Skipped = list[tuple[dict[str, Any], PrintkitError]]


def tune(
    design: DesignSource,
    *,
    vary: Ranges,
    goal: Goals,
    variant: str | int | None = None,
    players: int | None = None,
    bots: Words | None = None,
    games: int | None = None,
    seed: int = 1,
    jobs: int = 1,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    trust: bool = False,
) -> Tuning:
    """Try each combination of the values in `vary`. No file is changed.

    The closest candidates get `games` games each, and the winner as many again on a fresh seed. The rest
    is as for `simulate`.
    """
    design = as_design(design)
    goals = read_goals(goal)
    combinations = candidates(vary)
    if games is not None:
        check_count("--games", games, 1, limits.GAMES)
    read_rules_file(design, trust)
    for name in goals:
        if is_card_goal(name) and name.partition(":")[0] in design.components:
            card_of(design, name)
    entered: list[_Candidate] = []
    skipped: _Skipped = []
    with GameRunner(jobs, executor, scheduler, progress) as runner:
        # The best bot is that of the design as it stands, and a trained one starts from its training there.
        start = None
        if _needs_preparing(bots):
            start, _ = prepared(runner, line_up(design, variant, players, bots, seed, trust))
        for values in combinations:
            runner.count(0)
            try:
                lineup = line_up(varied(design, values), variant, players, bots, seed, trust)
                if start and len(start.bots) == len(lineup.bots):
                    lineup = with_training(runner, lineup._replace(bots=start.bots), start)
                entered.append(_Candidate(values, prepared(runner, lineup)[0], goals))
            except PrintkitError as error:
                skipped.append((values, error))
        if not entered:
            raise _nothing_playable(skipped)
        games = games or default_games(entered[0].lineup)
        close = _race(runner, entered, skipped, goals, games)
        others = [other for other in entered if other not in close]
        ranked = close + sorted(others, key=lambda other: other.miss.size)
        while ranked:
            # The winner's own figures flatter it, as it was picked for them.
            best = _Candidate(ranked[0].values, ranked[0].lineup._replace(seed=seed + 1), goals)
            runner.expected = runner.done + games
            if _play(runner, [best], games, skipped):
                break
            del ranked[0]
        else:
            raise _nothing_playable(skipped)
    # Those that left a crowded race early are counted too, if no games showed them to be worse.
    rivals = [other for other in ranked[1:] if other.miss.least <= ranked[0].miss.most]
    meter = CardFigures(best.lineup, best.tally).meter
    unplayed = [_unplayed(design, values, error) for values, error in skipped]
    return {
        **provenance(design),
        "variant": best.lineup.variant,
        "players": len(best.lineup.bots),
        "bots": list(best.lineup.bots),
        "seed": seed,
        "fresh_seed": seed + 1,
        "goals": goals,
        "effects_on": "points" if meter.on_points else "wins",
        "best": best.summary(),
        "fairness": judge_seats(best.tally, best.lineup.bots),
        "line": " ".join(f"--set {quoted(setting(*pair))}" for pair in best.values.items()),
        "close": len(rivals),
        "missed": best.miss.least > _FAR,
        "tried": [candidate.summary() for candidate in ranked] + unplayed,
        **best.lineup.metric_labels(best.tally),
        "warnings": list(best.lineup.warnings),
    }


def _needs_preparing(bots: Words | None) -> bool:
    return any(bot.lower() == BEST or TRAINED in bot.lower() for bot in split_words(bots or ()))


def _race(
    runner: GameRunner, entered: list[_Candidate], skipped: _Skipped, goals: Mapping[str, float], most: int
) -> list[_Candidate]:
    """Doubles the games of those that could still be the best, and gives the last of these, best first.

    Those that fail leave `entered`.
    """
    running = list(entered)
    games = min(_FIRST_GAMES, most)
    while running:
        runner.expected = runner.done + sum(games - candidate.tally.games for candidate in running) + most
        played = _play(runner, running, games, skipped)
        entered[:] = [candidate for candidate in entered if candidate in played or candidate not in running]
        if not played:
            break
        _check_goals(played, goals)
        played.sort(key=lambda candidate: candidate.miss)
        running = [candidate for candidate in played if candidate.miss.least <= played[0].miss.most]
        if len(running) == 1 or games == most:
            return running
        running = running[: max(_MANY_CANDIDATES, len(running) // 2)]
        games = min(2 * games, most)
    return []


def _play(runner: GameRunner, running: list[_Candidate], games: int, skipped: _Skipped) -> list[_Candidate]:
    """Brings each up to that many games, and gives those that could play them."""
    results = runner.attempt([(each.lineup, range(each.tally.games, games)) for each in running])
    played = []
    for candidate, result in zip(running, results, strict=True):
        if isinstance(result, GameTally):
            candidate.add(result)
            played.append(candidate)
        else:
            skipped.append((candidate.values, result))
    return played


def _check_goals(played: list[_Candidate], goals: Mapping[str, float]) -> None:
    known: set[str] = set()
    for candidate in played:
        known.update(candidate.tally.metrics)
        if any(candidate.tally.winners):
            known.add(FAIR)
    for name in goals:
        if name not in known and is_card_goal(name):
            if shortfalls(played[0].lineup, played[0].tally, {name: 0}) is None:
                raise InputError(
                    f"--goal {shorten(name)}", "no seat is dealt or offered these. Name another card."
                )
        elif name not in known:
            remedy = suggest(name, known, listed=40)
            raise InputError(f"--goal {shorten(name)}", f"this game has no such figure. {remedy}")


def _unplayed(design: Design, values: dict[str, Any], error: PrintkitError) -> Tried:
    reason = without_paths(design, str(error))
    return {
        "values": values,
        "games": 0,
        "metrics": {},
        "wins": [],
        "miss": None,
        "cards": {},
        "skipped": reason,
    }


def _nothing_playable(skipped: _Skipped) -> PrintkitError:
    values, error = skipped[0]
    if isinstance(error, InputError) and all(str(other) == str(error) for _, other in skipped):
        return error
    first = ", ".join(setting(*pair) for pair in values.items())
    message = f"no candidate can be played. With {first}: {error}"
    if isinstance(error, CheckFailed):
        return CheckFailed([Finding("error", "--vary", message, "nothing-playable")])
    return InputError("--vary", message)
