"""`simulate`: lets bots play whole games, and gathers the results."""

import math
import os
import time
from concurrent.futures import Executor
from typing import Literal, NotRequired, TypedDict, cast

from printkit.core import limits
from printkit.core.errors import InputError, PrintkitError
from printkit.core.units import Words
from printkit.faces.loading import DesignSource, as_design
from printkit.faces.tableau import tableau_page
from printkit.games.analysis.differences import Provenance, provenance
from printkit.games.picture import Photographer
from printkit.games.scripted.trained import hint_weights
from printkit.games.simulation.balance import Fairness, NeverTaken, judge_seats, never_taken
from printkit.games.simulation.cards import CardFigures, Impact, Unused, grouping_fields
from printkit.games.simulation.effort import GAMES, affordable_games
from printkit.games.simulation.estimates import Estimate, Share, with_interval
from printkit.games.simulation.ladder import (
    RUNG_GAMES,
    Ladder,
    Rung,
    Skill,
    measure_skill,
    prepared,
    trained_rungs,
)
from printkit.games.simulation.lineup import Lineup, MetricLabels, line_up, verdict
from printkit.games.simulation.runner import GameRunner, Progress, check_count
from printkit.games.simulation.suggestions import Suggestion, suggestions
from printkit.games.simulation.tally import GameTally
from printkit.graphics.formats.page_file import write_page

# With no number of games given, the seats are judged after each of these, until there is a verdict.
_LOOKS = (GAMES, 2000, 4000, 8000, 16_000)
_LINES_BEFORE_A_FAULT = 200
# Past this share of its choices made blind, `search` is too weak to judge a game by.
_LOST = 0.05


class Training(TypedDict):
    """A `trained` bot's games of practice, whether it had figures in `about`, and the weights of `hints`."""

    games: int
    has_about: bool
    hints: dict[str, float]


class Simulation(Provenance, MetricLabels):
    """What `simulate --json` prints. `ladder` holds what is known of the seated bots' strength."""

    variant: str
    players: int
    bots: list[str]
    seed: int
    games: int
    play_for: Literal["wins", "points"]
    wins: list[Share]
    fairness: Fairness | None
    metrics: dict[str, Estimate]
    spreads: dict[str, dict[str, int]]
    impact: dict[str, dict[str, Impact]]
    effects_on: Literal["wins", "points"]
    unused: list[Unused]
    suggestions: list[Suggestion]
    warnings: list[str]
    groups: NotRequired[dict[str, dict[str, dict[str, Impact]]]]
    ladder: NotRequired[list[Rung]]
    training: NotRequired[dict[str, Training]]
    skill: NotRequired[Skill]
    never_taken: NotRequired[list[NeverTaken]]
    trace: NotRequired[list[str]]
    records: NotRequired[list[str]]


def simulate(
    design: DesignSource,
    *,
    variant: str | int | None = None,
    players: int | None = None,
    bots: Words | None = None,
    games: int | None = None,
    seed: int = 1,
    jobs: int = 1,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    trace: bool = False,
    picture: str | os.PathLike[str] | None = None,
    at: int | None = None,
    lang: str | None = None,
    skill: bool = False,
    seconds: float | None = None,
    by: Words | None = None,
    trust: bool = False,
) -> Simulation:
    """Play `games` games, or all that fit in `seconds`, or one for a `trace` or a `picture`.

    With none of these it plays 1,000, and then on until it can tell whether the seats are fair, up to 16,000.
    A game that is much work gets fewer.

    `bots` names one bot for all seats, or one for each. The games run in `executor`, on the Dask cluster
    of `scheduler`, or else in `jobs` processes; 0 uses every core for a long run. The figures depend on
    none of these. `progress` is told the games done and the games in all. `by` names fields to pool the
    cards' figures by. `trust` lets the design's own `game.py` run. An unplayable design raises `CheckFailed`.
    """
    started = time.monotonic()
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError("--seconds", f"{seconds:g} is no time to play for. Give a number above 0.")
    if games is not None:
        check_count("--games", games, 1, limits.GAMES)
    if at is not None and (picture is None or at < 1):
        raise InputError(
            f"--at {at}", "this is the choice, from 1, that --picture draws the table before. Give both."
        )
    lineup = line_up(as_design(design), variant, players, bots, seed, trust)
    lang = lineup.design.pick_languages(lang)[0]
    fields = grouping_fields(lineup.design, by)
    if skill:
        lineup.strong_bot()
    shows_first_game = trace or picture is not None

    with GameRunner(jobs, executor, scheduler, _timed(progress, started, seconds)) as runner:
        lineup, ranking = prepared(runner, lineup)
        rungs = ranking["ladder"] if ranking else []
        if lineup.policies and not (ranking or skill or seconds or shows_first_game):
            rungs = trained_rungs(runner, lineup)
        if runner.done:
            # The time is for the games that count, and not for training.
            started = time.monotonic()
        looks = _looks(lineup, games, seconds, shows_first_game)
        runner.expected = runner.done + looks[0]
        tally = GameTally()
        story: list[str] = []
        if shows_first_game:
            story = _first_game(lineup, tally, trace, picture, at, lang)
            runner.count(1)
        # The games of skill are far slower, and get most of the time.
        time_given = seconds or math.inf
        until = started + time_given * (0.25 if skill else 1)
        tally.merge(*runner.play([(lineup, range(tally.games, looks[0]))], until))
        _play_until_judged(runner, lineup, tally, looks)
        result = summary(lineup, tally, len(looks), fields)
        if skill:
            most = limits.GAMES if seconds else RUNG_GAMES
            ladder = Ladder(runner, lineup, min(games or most, most), started + time_given)
            result["skill"] = measure_skill(ladder, is_timed=seconds is not None)
            tally.searched.update(ladder.searched)
            lineup = ladder.lineup
    if rungs:
        result["ladder"] = rungs
    _add_training(result, lineup)
    _add_search(result, tally)
    if trace:
        result["trace"] = story
    return result


def _looks(lineup: Lineup, games: int | None, seconds: float | None, shows_first_game: bool) -> list[int]:
    """The numbers of games after which the seats are judged."""
    if games is not None:
        return [games]
    if seconds:
        return [limits.GAMES]
    if shows_first_game:
        return [1]
    most = affordable_games(lineup)
    return [count for count in _LOOKS if count <= most] or [most]


def _play_until_judged(runner: GameRunner, lineup: Lineup, tally: GameTally, looks: list[int]) -> None:
    for games in looks[1:]:
        fairness = judge_seats(tally, lineup.bots, len(looks))
        if fairness is None or fairness["verdict"] != "unknown":
            return
        runner.expected += games - tally.games
        tally.merge(*runner.play([(lineup, range(tally.games, games))]))


def _add_training(result: Simulation, lineup: Lineup) -> None:
    for name, policy in lineup.policies.items():
        result.setdefault("training", {})[name] = {
            "games": policy["games"],
            "has_about": policy["has_about"],
            "hints": hint_weights(policy["weights"]),
        }


def _add_search(result: Simulation, tally: GameTally) -> None:
    choices = tally.searched["choices", ""]
    if not choices:
        return
    result["never_taken"] = never_taken(tally.searched)
    lost = tally.searched["lost", ""] / choices
    if lost > _LOST:
        result["warnings"].append(
            f"`search` found no deal that fitted what it saw in {lost:.0%} of its choices, and made those "
            "without a search. Show pieces themselves with table.show, rather than facts about them."
        )


def _timed(progress: Progress | None, started: float, seconds: float | None) -> Progress | None:
    """Against the clock, the games in all are those that the pace so far would reach."""
    if progress is None or seconds is None:
        return progress

    def tell(done: int, total: int) -> None:
        pace = done / max(time.monotonic() - started, 1e-3)
        progress(done, min(total, max(done, round(pace * seconds))))

    return tell


def _first_game(
    lineup: Lineup,
    tally: GameTally,
    trace: bool,
    picture: str | os.PathLike[str] | None,
    at: int | None,
    lang: str,
) -> list[str]:
    story: list[str] = []
    log = story.append if trace else None
    photographer = Photographer(at)
    try:
        outcome = lineup.match().play(0, log) if picture is None else lineup.play_hosted(photographer, log)
    except PrintkitError as error:
        for line in story[-_LINES_BEFORE_A_FAULT:]:
            error.add_note(line)
        raise
    if picture is not None:
        design = lineup.design
        tableau = outcome.table() if outcome.table and at is None else photographer.tableau(design, lang)
        page = tableau_page(design, tableau, lang)
        write_page(page, picture, where=f"--picture {picture}", title=design.title(lang), lang=lang)
    tally.add([outcome])
    return story + verdict(outcome.winners)


def summary(lineup: Lineup, tally: GameTally, looks: int, fields: list[str]) -> Simulation:
    """The report on some games, whose seats were judged `looks` times."""
    design = lineup.design
    cards = CardFigures(lineup, tally)
    impact = cards.by_item()
    fairness = judge_seats(tally, lineup.bots, looks)
    plays_for_points = lineup.plays_for_points()
    is_unfair = fairness is not None and fairness["verdict"] == "unfair" and not plays_for_points
    spreads = {}
    for name, counts in tally.metrics.items():
        if set(map(type, counts)) == {int}:
            spreads[name] = {str(value): counts[value] for value in sorted(counts)}
    result: Simulation = {
        **cast(Simulation, provenance(design)),
        "variant": lineup.variant,
        "players": design.players,
        "bots": list(lineup.bots),
        "seed": lineup.seed,
        "games": tally.games,
        "play_for": "points" if plays_for_points else "wins",
        "wins": [with_interval(share, tally.games, looks) for share in tally.win_shares(design.players)],
        "fairness": fairness,
        "metrics": tally.figures(),
        **lineup.metric_labels(tally),
        "spreads": spreads,
        "impact": impact,
        "effects_on": "points" if cards.meter.on_points else "wins",
        "unused": cards.unused(),
        # With different bots, who wins with which cards says more of the bots than of the game.
        "suggestions": suggestions(lineup, impact, is_unfair) if len(set(lineup.bots)) == 1 else [],
        "warnings": list(lineup.warnings),
    }
    if fields:
        result["groups"] = cards.by_field(fields)
    return result
