"""`simulate`: lets bots play whole games, and gathers the results."""

import math
import os
import time
from concurrent.futures import Executor
from typing import NotRequired, cast

from printkit.core import limits
from printkit.core.errors import InputError, PrintkitError
from printkit.core.units import Words
from printkit.design.model import Design
from printkit.faces.loading import DesignSource, as_design
from printkit.faces.tableau import tableau_page
from printkit.games.analysis.differences import Provenance, provenance
from printkit.games.engine import Outcome
from printkit.games.simulation import balance
from printkit.games.simulation.balance import (
    Fairness,
    Impact,
    Shunned,
    Unused,
    impacts,
    judge_seats,
    shunned,
    unused,
)
from printkit.games.simulation.estimates import Estimate, Share, with_interval
from printkit.games.simulation.lineup import Lineup, MetricLabels, line_up, verdict
from printkit.games.simulation.runner import GameRunner, Progress, check_count
from printkit.games.simulation.tally import GameTally
from printkit.graphics.formats.page_file import write_page


def write_picture(design: Design, outcome: object, lang: str, path: str | os.PathLike[str]) -> None:
    if not isinstance(outcome, Outcome) or outcome.table is None:
        raise InputError("--picture", "this game's engine does not lay out its table. Leave the option out.")
    page = tableau_page(design, outcome.table(), lang)
    write_page(page, path, where=f"--picture {path}", title=design.title(lang), lang=lang)


# Whole games played by bots.


GAMES = 1000
# With no number of games given, the seats are judged after each of these, until there is a verdict.
_LOOKS = (GAMES, 2000, 4000, 8000, 16_000)
_LINES_BEFORE_A_FAULT = 200
# Past this share of its choices made blind, `search` is too weak to judge a game by.
_LOST = 0.05


class Simulation(Provenance, MetricLabels):
    variant: str
    players: int
    bots: list[str]
    seed: int
    games: int
    wins: list[Share]
    fairness: Fairness | None
    metrics: dict[str, Estimate]
    spreads: dict[str, dict[str, int]]
    impact: dict[str, dict[str, Impact]]
    unused: list[Unused]
    warnings: list[str]
    skill: NotRequired[balance.Skill]
    never_taken: NotRequired[list[Shunned]]
    trace: NotRequired[list[str]]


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
    lang: str | None = None,
    skill: bool = False,
    seconds: float | None = None,
    trust: bool = False,
) -> Simulation:
    """Play `games` games, or all that fit in `seconds`, or one for a `trace` or a `picture`.

    With none of these it plays 1,000, and then on until it can tell whether the seats are fair, up to 16,000.

    `bots` names one bot for all seats, or one for each. The games run in `executor`, on the Dask cluster
    of `scheduler`, or else in `jobs` processes; 0 uses every core for a long run. The figures depend on
    none of these. `progress` is told the games done and the games in all. `trust` lets the design's own
    `game.py` run. An unplayable design raises `CheckFailed`.
    """
    started = time.monotonic()
    if seconds is not None and not 0 < seconds < math.inf:
        raise InputError("--seconds", f"{seconds:g} is no time to play for. Give a number above 0.")
    lineup = line_up(as_design(design), variant, players, bots, seed, trust)
    design, most = lineup.design, limits.GAMES if seconds else None
    lang = design.pick_languages(lang)[0]
    count = (most or (1 if trace or picture else GAMES)) if games is None else games
    check_count("--games", count, 1, limits.GAMES)
    skill_games = 0
    if skill:
        lineup.skill_bots()
        skill_games = -(-min(games or limits.GAMES, most or balance.GAMES) // design.players) * design.players
    time_given = seconds or math.inf

    with GameRunner(jobs, executor, scheduler, _timed(progress, started, seconds)) as runner:
        runner.expected = count + skill_games * (1 + (design.players == 1))
        tally, story = GameTally(), list[str]()
        if trace or picture is not None:
            story = _first_game(lineup, tally, trace, picture, lang)
            runner.count(1)
        # The games of skill are far slower, and get most of the time.
        until = started + time_given * (0.25 if skill else 1)
        tally.merge(*runner.play([(lineup, range(tally.games, count))], until))
        looks = 1
        if games is None and not (seconds or trace or picture):
            looks = len(_LOOKS)
            _play_until_judged(runner, lineup, tally)
        result = _summary(lineup, tally, looks)
        if skill:
            result["skill"], searched = balance.measure_skill(
                runner, lineup, skill_games, started + time_given
            )
            tally.searched.update(searched)
    if choices := tally.searched["choices", ""]:
        result["never_taken"] = shunned(tally.searched)
        if (lost := tally.searched["lost", ""] / choices) > _LOST:
            result["warnings"].append(
                f"`search` found no deal that fitted what it saw in {lost:.0%} of its choices, and made "
                "those at random. Show pieces themselves with table.show, rather than facts about them."
            )
    if trace:
        result["trace"] = story
    return result


def _play_until_judged(runner: GameRunner, lineup: Lineup, tally: GameTally) -> None:
    for games in _LOOKS[1:]:
        fairness = judge_seats(tally, lineup.bots, len(_LOOKS))
        if fairness is None or fairness["verdict"] != "unknown":
            return
        runner.expected += games - tally.games
        tally.merge(*runner.play([(lineup, range(tally.games, games))]))


def _timed(progress: Progress | None, started: float, seconds: float | None) -> Progress | None:
    """Against the clock, the games in all are those that the pace so far would reach."""
    if progress is None or seconds is None:
        return progress
    return lambda done, total: progress(
        done, min(total, max(done, round(done * seconds / max(time.monotonic() - started, 1e-3))))
    )


def _first_game(
    lineup: Lineup, tally: GameTally, trace: bool, picture: str | os.PathLike[str] | None, lang: str
) -> list[str]:
    story: list[str] = []
    try:
        outcome = lineup.match().play(0, story.append if trace else None)
    except PrintkitError as error:
        for line in story[-_LINES_BEFORE_A_FAULT:]:
            error.add_note(line)
        raise
    if picture is not None:
        write_picture(lineup.design, outcome, lang, picture)
    tally.add([outcome])
    return story + verdict(outcome.winners)


def _summary(lineup: Lineup, tally: GameTally, looks: int) -> Simulation:
    design = lineup.design
    return {
        **cast(Simulation, provenance(design)),
        "variant": lineup.variant,
        "players": design.players,
        "bots": list(lineup.bots),
        "seed": lineup.seed,
        "games": tally.games,
        "wins": [with_interval(share, tally.games, looks) for share in tally.win_shares(design.players)],
        "fairness": judge_seats(tally, lineup.bots, looks),
        "metrics": tally.figures(),
        **lineup.metric_labels(tally),
        "spreads": {
            name: {str(value): counts[value] for value in sorted(counts)}
            for name, counts in tally.metrics.items()
            if all(type(value) is int for value in counts)
        },
        "impact": impacts(design, tally),
        "unused": unused(design, tally),
        "warnings": list(lineup.warnings),
    }
