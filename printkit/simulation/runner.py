"""Whole games played by bots."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import NotRequired, TypedDict

from printkit import limits
from printkit.analysis.playability import judged
from printkit.design.model import Design
from printkit.errors import InputError, fail_on_errors, shorten, suggest
from printkit.games.engine import Game
from printkit.games.registry import engine_of
from printkit.loading.loader import DesignSource, as_design
from printkit.simulation.match import Estimate, Match, Tally, figure
from printkit.simulation.picture import write_picture
from printkit.simulation.workers import play_in, process_pool
from printkit.values.typed_lists import Words, split_words

_GAMES = 1000
# With `jobs=0`, workers start only once a run has proved long enough to repay them.
_TRY_SECONDS = 0.3
_LONG_SECONDS = 2.0


class Simulation(TypedDict):
    design: str
    variant: str
    players: int
    bots: list[str]
    seed: int
    games: int
    wins: list[Estimate]
    metrics: dict[str, Estimate]
    spreads: dict[str, dict[str, int]]
    warnings: list[str]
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
    executor: "Executor | None" = None,
    progress: Callable[[int, int], None] | None = None,
    trace: bool = False,
    picture: str | os.PathLike[str] | None = None,
    lang: str | None = None,
) -> Simulation:
    """Play `games` games: 1,000, or just one for a `trace` or a `picture`, which show the first.

    `bots` names one bot for all seats, or one for each. The games run in `executor` if there is one, or
    else in `jobs` processes; 0 uses every core for a long run. The figures depend on neither.
    `progress` is told the games done and the games in all. An unplayable design raises `CheckFailed`.
    """
    design = as_design(design)
    variant, rules = _variant(design, variant)
    names = _bot_names(rules, bots)
    design = _seated(design, variant, rules, players, names)
    names = names * design.players if len(names) == 1 else names
    games = (1 if trace or picture else _GAMES) if games is None else games
    for option, value, least, most in (("--games", games, 1, limits.GAMES), ("--jobs", jobs, 0, limits.JOBS)):
        if not least <= value <= most:
            cause = "too few" if value < least else "past the limit"
            raise InputError(option, f"{value:,} is {cause}. Give {least} to {most:,}.")
    lang = design.pick_languages(lang)[0]
    findings = judged(rules, design, lambda game: game.findings())
    fail_on_errors(findings)

    match, story, tally = Match(rules(design), names, seed), list[str](), Tally()
    started = time.perf_counter()
    first = match.play(0, story.append if trace else None)
    pace = time.perf_counter() - started
    if picture is not None:
        write_picture(design, first, lang, picture)
    tally.add(first)
    report = progress or (lambda done, total: None)
    report(1, games)
    if executor is None and jobs <= 1:
        for _ in _play_here(match, tally, games, may_leave=jobs == 0 and _cores() > 1):
            report(tally.games, games)
    if tally.games < games:
        rest = range(tally.games, games)
        place = (
            contextlib.nullcontext(executor) if executor else process_pool(min(jobs or _cores(), len(rest)))
        )
        with (
            place as pool,
            contextlib.closing(play_in(pool, design, variant, names, seed, rest, pace)) as batches,
        ):
            for batch in batches:
                tally.merge(batch)
                report(tally.games, games)

    result: Simulation = {
        "design": design.name,
        "variant": variant,
        "players": design.players,
        "bots": names,
        "seed": seed,
        "games": tally.games,
        "wins": [tally.win_share(seat) for seat in range(design.players)] if any(tally.winners) else [],
        "metrics": {name: figure(counts) for name, counts in tally.metrics.items()},
        "spreads": {
            name: {str(value): counts[value] for value in sorted(counts)}
            for name, counts in tally.metrics.items()
            if all(type(value) is int for value in counts)
        },
        "warnings": [str(finding) for finding in findings],
    }
    if trace:
        result["trace"] = story + _verdict(first.winners)
    return result


def _play_here(match: Match, tally: Tally, games: int, may_leave: bool) -> Iterator[None]:
    """Pauses after each game. If it `may_leave`, it stops as soon as the run looks long."""
    started = time.monotonic()
    while tally.games < games:
        tally.add(match.play(tally.games))
        yield
        if may_leave and (spent := time.monotonic() - started) > _TRY_SECONDS:
            if spent / tally.games * (games - tally.games) > _LONG_SECONDS:
                return
            may_leave = False


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, limits.JOBS)


def _verdict(winners: tuple[int, ...]) -> list[str]:
    seats = " and ".join(str(seat + 1) for seat in winners)
    return (
        [f"Seat {seats} wins." if len(winners) == 1 else f"Seats {seats} share the win."] if winners else []
    )


def _variant(design: Design, asked: str | int | None) -> tuple[str, type[Game]]:
    variants = engine_of(design).variants
    for name, rules in variants.items():
        if asked is None or name.lower() == str(asked).strip().lower():
            return name, rules
    raise InputError(
        "--variant", f'{design.name} has no variant "{shorten(asked)}". {suggest(asked, variants)}'
    )


def _bot_names(rules: type[Game], asked: Words | None) -> list[str]:
    known = {name.lower(): name for name in rules.bots}
    words = split_words(asked or ())
    for word in words:
        if word.lower() not in known:
            raise InputError(
                "--bots", f'this variant has no bot "{shorten(word)}". {suggest(word, rules.bots)}'
            )
    return [known[word.lower()] for word in words] or [next(iter(rules.bots))]


def _seated(design: Design, variant: str, rules: type[Game], players: int | None, bots: list[str]) -> Design:
    if players is None and len(bots) == 1:
        return rules.seated(design)
    count, where = (len(bots), "--bots") if players is None else (players, "--players")
    least, most = rules.seats or design.player_range
    if not least <= count <= most:
        wanted = f"{least} to {most} players" if least < most else f"{most} player{'s' * (most > 1)}"
        game, remedy = (variant, "") if rules.seats else ("this game", ", or game.players")
        raise InputError(where, f"{game} is for {wanted}, not {count}. Change that{remedy}.")
    if len(bots) not in (1, count):
        raise InputError(
            "--bots", f"{len(bots)} bots cannot fill {count} seats. Name one for all, or one for each seat."
        )
    return design.for_players(count)
