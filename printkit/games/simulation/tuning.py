"""`tune`: finds the values that bring a game's figures nearest their goals."""

import math
import os
import re
import shlex
import tomllib
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple, NotRequired, TypedDict

from printkit.core import limits
from printkit.core.errors import CheckFailed, Finding, InputError, PrintkitError, shorten, suggest
from printkit.core.units import Words
from printkit.design.model import Design
from printkit.design.overrides import parse_overrides
from printkit.faces.loading import DesignSource, as_design, varied
from printkit.games.analysis.differences import Provenance, provenance, setting, without_paths
from printkit.games.scripted.script import read_rules_file
from printkit.games.simulation.balance import Fairness, judge_seats
from printkit.games.simulation.estimates import Estimate, Share, figure, share_error, with_interval
from printkit.games.simulation.lineup import Lineup, MetricLabels, line_up
from printkit.games.simulation.runner import GameRunner, Progress, check_count
from printkit.games.simulation.simulating import GAMES
from printkit.games.simulation.tally import GameTally

# What `tune` is asked: the values to try, and the goals to come near.


# `KEY=VALUES` texts as `--vary` takes them, or the values by key.
Ranges = str | Iterable[str] | Mapping[str, Any]
# `METRIC=NUMBER` texts or "fair", as `--goal` takes them, or the numbers by metric.
Goals = str | Iterable[str] | Mapping[str, Any]

FAIR = "fair"
_NUMBER = r"\s*([+-]?\d{1,15}(?:\.\d{1,15})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def _pairs(given: Ranges) -> list[tuple[str, Any]]:
    if isinstance(given, Mapping):
        return list(given.items())
    texts = [given] if isinstance(given, str) else given
    return [(key.strip(), value.strip()) for key, _, value in (text.partition("=") for text in texts)]


def candidates(vary: Ranges) -> list[dict[str, Any]]:
    """Every combination of the values."""
    values: dict[str, list[Any]] = {}
    for key, given in _pairs(vary):
        where = f"--vary {shorten(key)}"
        if key in values:
            raise InputError(where, "this key is given twice. List all its values at once.")
        listed = _values(given, where) if isinstance(given, str) else given
        listed = listed if isinstance(listed, Iterable) else [listed]
        values[key] = list({repr(value): value for value in listed}.values())
        if not key or not values[key]:
            raise InputError(where, "write KEY=VALUES, such as rules.hand=3..6 or rules.hand=3,5,8.")
    if not values:
        raise InputError("--vary", "this option is missing. Name a key and its values: rules.hand=3..6.")
    _check_size(math.prod(map(len, values.values())), "--vary")
    return [dict(zip(values, combination, strict=True)) for combination in product(*values.values())]


def _check_size(count: int, where: str) -> None:
    if count > limits.TUNE_CANDIDATES:
        raise InputError(
            where,
            f"{count:,} candidates are past the limit of {limits.TUNE_CANDIDATES:,}. "
            "Give fewer values, or a step, as in 10..50:5.",
        )


def _values(text: str, where: str) -> list[Any]:
    try:
        return list(tomllib.loads(f"values = [{text}]")["values"])
    except (ValueError, RecursionError):
        return [value for word in text.split(",") if word.strip() for value in _spanned(word.strip(), where)]


def _spanned(word: str, where: str) -> list[Any]:
    if ".." not in word:
        return [parse_overrides(f"{where.split()[-1]}={word}")[0][1]]
    if not (found := _RANGE.fullmatch(word)):
        raise InputError(where, f'"{shorten(word)}" is no range. Write 6..10, or 10..50:5 with a step.')
    first, last, step = (Decimal(number) for number in found.groups("1"))
    if first > last or step <= 0:
        raise InputError(where, f'"{word}" holds no values. Put the least first, and step upwards.')
    _check_size(count := int((last - first) / step) + 1, where)
    kind = float if any("." in number for number in found.groups("1")) else int
    return [kind(first + step * index) for index in range(count)]


def read_goals(goals: Goals) -> dict[str, float]:
    """By metric. The goal of `fair` is a miss of 0."""
    found: dict[str, float] = {}
    for name, given in _pairs(goals):
        text = str(given).strip()
        try:
            fair = name == FAIR and given in ("", None, True)
            found[name] = 0.0 if fair else float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except ValueError:
            found[name] = math.nan
        if not math.isfinite(found[name]):
            raise InputError(f"--goal {shorten(name)}", "write METRIC=NUMBER, such as turns=30, or fair.")
    if not found:
        raise InputError("--goal", "this option is missing. Give one such as turns=30, or fair.")
    return found


class Miss(NamedTuple):
    """How far figures are from all the goals, and the least and most that chance would allow."""

    size: float
    least: float
    most: float


def miss(tally: GameTally, players: int, goals: Mapping[str, float], errors: float) -> Miss:
    """The root of the summed squares of each goal's miss, as a share of that goal. `errors` is the doubt."""
    terms: list[tuple[float, float]] = []
    truths = tally.truths()
    for name, goal in goals.items():
        if name in tally.metrics:
            found, scale = figure(tally.metrics[name]), abs(goal) or 1
            error = share_error(found, tally.games) if name in truths else found["se"] or 0
            terms.append((abs(found["mean"] - goal) / scale, error / scale))
        elif name == FAIR and (shares := tally.win_shares(players)):
            # Together: the root mean square of the seats' misses, as shares of the even share.
            root = math.sqrt(players)
            for share in shares:
                terms.append(
                    (abs(share["mean"] - 1 / players) * root, share_error(share, tally.games) * root)
                )
        else:
            return Miss(math.inf, math.inf, math.inf)
    return Miss(
        *(math.hypot(*(max(0, size + errors * way * error) for size, error in terms)) for way in (0, -1, 1))
    )


# `tune`: the values that bring a game's figures nearest their goals.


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
    skipped: NotRequired[str]


class Tuning(Provenance, MetricLabels):
    """The figures of `best` come from the games of `fresh_seed`. `tried` has the nearest first."""

    variant: str
    players: int
    bots: list[str]
    seed: int
    fresh_seed: int
    goals: dict[str, float]
    best: Tried
    fairness: Fairness | None
    line: str
    close: int
    missed: bool
    tried: list[Tried]
    warnings: list[str]


@dataclass(eq=False)
class _Candidate:
    values: dict[str, Any]
    lineup: Lineup
    tally: GameTally = field(default_factory=GameTally)

    def miss(self, goals: Mapping[str, float]) -> Miss:
        return miss(self.tally, len(self.lineup.bots), goals, _ERRORS)

    def summary(self, goals: Mapping[str, float]) -> Tried:
        tally, size = self.tally, self.miss(goals).size
        return {
            "values": self.values,
            "games": tally.games,
            "metrics": tally.figures(),
            "wins": [with_interval(share, tally.games) for share in tally.win_shares(len(self.lineup.bots))],
            "miss": size if math.isfinite(size) else None,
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
    design, goals, combinations = as_design(design), read_goals(goal), candidates(vary)
    check_count("--games", games := GAMES if games is None else games, 1, limits.GAMES)
    read_rules_file(design, trust)
    entered: list[_Candidate] = []
    skipped: _Skipped = []
    with GameRunner(jobs, executor, scheduler, progress) as runner:
        runner.expected = len(combinations) * min(_FIRST_GAMES, games) + games
        for values in combinations:
            runner.count(0)
            try:
                lineup = line_up(varied(design, values), variant, players, bots, seed, trust)
                entered.append(_Candidate(values, lineup))
            except PrintkitError as error:
                skipped.append((values, error))
        close = _race(runner, entered, skipped, goals, games)
        # The winner's own figures flatter it, as it was picked for them.
        ranked = close + sorted(
            (other for other in entered if other not in close), key=lambda other: other.miss(goals).size
        )
        while ranked:
            best = _Candidate(ranked[0].values, ranked[0].lineup._replace(seed=seed + 1))
            runner.expected = runner.done + games
            if _play(runner, [best], games, skipped):
                break
            del ranked[0]
        else:
            raise _nothing_playable(skipped)
    # Those that left a crowded race early are counted too, if no games showed them to be worse.
    winners_worst = ranked[0].miss(goals).most
    rivals = [other for other in ranked[1:] if other.miss(goals).least <= winners_worst]
    unplayed = [_unplayed(design, values, error) for values, error in skipped]
    return {
        **provenance(design),
        "variant": best.lineup.variant,
        "players": len(best.lineup.bots),
        "bots": list(best.lineup.bots),
        "seed": seed,
        "fresh_seed": seed + 1,
        "goals": goals,
        "best": best.summary(goals),
        "fairness": judge_seats(best.tally, best.lineup.bots),
        "line": " ".join(f"--set {_quoted(setting(*pair))}" for pair in best.values.items()),
        "close": len(rivals),
        "missed": best.miss(goals).least > _FAR,
        "tried": [candidate.summary(goals) for candidate in ranked] + unplayed,
        **best.lineup.metric_labels(best.tally),
        "warnings": list(best.lineup.warnings),
    }


def _race(
    runner: GameRunner, entered: list[_Candidate], skipped: _Skipped, goals: Mapping[str, float], most: int
) -> list[_Candidate]:
    """Doubles the games of those that could still be the best, and gives the last of these, best first.

    Those that fail leave `entered`.
    """
    running, games = list(entered), min(_FIRST_GAMES, most)
    while running:
        runner.expected = runner.done + sum(games - candidate.tally.games for candidate in running) + most
        played = _play(runner, running, games, skipped)
        entered[:] = [candidate for candidate in entered if candidate in played or candidate not in running]
        if not played:
            break
        _check_goals(played, goals)
        misses = {candidate: candidate.miss(goals) for candidate in played}
        played.sort(key=misses.__getitem__)
        running = [candidate for candidate in played if misses[candidate].least <= misses[played[0]].most]
        if len(running) == 1 or games == most:
            return running
        running, games = running[: max(_MANY_CANDIDATES, len(running) // 2)], min(2 * games, most)
    return []


def _play(runner: GameRunner, running: list[_Candidate], games: int, skipped: _Skipped) -> list[_Candidate]:
    """Brings each up to that many games, and gives those that could play them."""
    results = runner.attempt([(each.lineup, range(each.tally.games, games)) for each in running])
    played = []
    for candidate, result in zip(running, results, strict=True):
        if isinstance(result, GameTally):
            candidate.tally.merge(result)
            played.append(candidate)
        else:
            skipped.append((candidate.values, result))
    return played


def _check_goals(played: list[_Candidate], goals: Mapping[str, float]) -> None:
    known = {name for candidate in played for name in candidate.tally.metrics}
    known |= {FAIR for candidate in played if any(candidate.tally.winners)}
    for name in goals:
        if name not in known:
            remedy = suggest(name, known, listed=40)
            raise InputError(f"--goal {shorten(name)}", f"this game has no such figure. {remedy}")


def _unplayed(design: Design, values: dict[str, Any], error: PrintkitError) -> Tried:
    reason = without_paths(design, str(error))
    return {"values": values, "games": 0, "metrics": {}, "wins": [], "miss": None, "skipped": reason}


def _nothing_playable(skipped: _Skipped) -> PrintkitError:
    values, error = skipped[0]
    if isinstance(error, InputError) and all(str(other) == str(error) for _, other in skipped):
        return error
    first = ", ".join(setting(*pair) for pair in values.items())
    message = f"no candidate can be played. With {first}: {error}"
    if isinstance(error, CheckFailed):
        return CheckFailed([Finding("error", "--vary", message, "nothing-playable")])
    return InputError("--vary", message)


def _quoted(text: str) -> str:
    if os.name == "nt" and shlex.quote(text) != text:
        return '"{}"'.format(text.replace('"', '\\"'))
    return shlex.quote(text)
