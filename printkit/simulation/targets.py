"""What `tune` is asked: the values to try, and the goals to come near."""

import math
import re
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from printkit import limits
from printkit.errors import InputError, shorten
from printkit.loading.overrides import parse_overrides
from printkit.simulation.chance import share_error
from printkit.simulation.match import GameTally, figure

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
