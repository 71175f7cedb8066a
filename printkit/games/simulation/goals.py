"""What `tune` is asked: the values to try, and the goals to come near."""

import math
import re
import statistics
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from printkit.core import limits
from printkit.core.errors import InputError, shorten, suggest
from printkit.design.items import item_name
from printkit.design.model import Design
from printkit.design.overrides import parse_overrides
from printkit.games.simulation.cards import CardFigures, Impact, takes_a_copy
from printkit.games.simulation.estimates import figure, share_error
from printkit.games.simulation.lineup import Lineup
from printkit.games.simulation.tally import GameTally

# `KEY=VALUES` texts as `--vary` takes them, or the values by key.
Ranges = str | Iterable[str] | Mapping[str, Any]
# `METRIC=NUMBER` texts, "fair" or `COMPONENT:ID`, as `--goal` takes them, or the numbers by metric.
Goals = str | Iterable[str] | Mapping[str, Any]

FAIR = "fair"
# To be taken more often than the others counts for this much, beside being taken less often.
_POPULARITY = 0.1
_NUMBER = r"\s*([+-]?\d{1,15}(?:\.\d{1,15})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


def _pairs(given: Ranges) -> list[tuple[str, Any]]:
    if isinstance(given, Mapping):
        return list(given.items())
    pairs = []
    for text in [given] if isinstance(given, str) else given:
        key, _, value = text.partition("=")
        pairs.append((key.strip(), value.strip()))
    return pairs


def candidates(vary: Ranges) -> list[dict[str, Any]]:
    """Every combination of the values."""
    values: dict[str, list[Any]] = {}
    for key, given in _pairs(vary):
        where = f"--vary {shorten(key)}"
        if key in values:
            raise InputError(where, "this key is given twice. List all its values at once.")
        listed = _values(given, key, where) if isinstance(given, str) else given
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


def _values(text: str, key: str, where: str) -> list[Any]:
    try:
        return list(tomllib.loads(f"values = [{text}]")["values"])
    except (ValueError, RecursionError):
        values = []
        for word in text.split(","):
            if word.strip():
                values += _spanned(word.strip(), key, where)
        return values


def _spanned(word: str, key: str, where: str) -> list[Any]:
    if ".." not in word:
        return [parse_overrides(f"{key}={word}")[0][1]]
    found = _RANGE.fullmatch(word)
    if not found:
        raise InputError(where, f'"{shorten(word)}" is no range. Write 6..10, or 10..50:5 with a step.')
    first, last, step = (Decimal(number) for number in found.groups("1"))
    if first > last or step <= 0:
        raise InputError(where, f'"{word}" holds no values. Put the least first, and step upwards.')
    count = int((last - first) / step) + 1
    _check_size(count, where)
    kind = float if any("." in number for number in found.groups("1")) else int
    return [kind(first + step * index) for index in range(count)]


def read_goals(goals: Goals) -> dict[str, float]:
    """By metric. The goal of `fair` or of a card is a miss of 0."""
    found: dict[str, float] = {}
    for name, given in _pairs(goals):
        is_bare = (name == FAIR or is_card_goal(name)) and given in ("", None, True)
        found[name] = 0.0 if is_bare else _number(str(given).strip())
        if not math.isfinite(found[name]):
            raise InputError(
                f"--goal {shorten(name)}",
                "write METRIC=NUMBER, such as turns=30, or fair, or a card: cards:bear.",
            )
    if not found:
        raise InputError("--goal", "this option is missing. Give one such as turns=30, or fair.")
    return found


def _number(text: str) -> float:
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return math.nan


class Miss(NamedTuple):
    """How far figures are from all the goals, and the least and most that chance would allow."""

    size: float
    least: float
    most: float


class Shortfall(NamedTuple):
    """How far one figure is from its goal, as a share of that goal, and the standard error of that."""

    size: float
    error: float


def is_card_goal(name: str) -> bool:
    """Does it ask, as `cards:bear` does, that a card be among the others?"""
    return ":" in name


def card_of(design: Design, goal: str) -> tuple[str, str]:
    """The component and the id that a goal names. An item may also go by its name."""
    name, _, asked = goal.partition(":")
    where = f"--goal {shorten(goal)}"
    component = design.component(name.strip(), where)
    ids = {item_name(component.name, item): item.id for item in component.items}
    ids |= {item.id: item.id for item in component.items}
    if asked.strip() not in ids:
        raise InputError(where, f'{component.name} has no item "{shorten(asked)}". {suggest(asked, ids)}')
    return component.name, ids[asked.strip()]


def miss(shortfalls: Sequence[Shortfall] | None, errors: float) -> Miss:
    """The root of the summed squares. Its bounds allow so many standard `errors` in each part."""
    if shortfalls is None:
        return Miss(math.inf, math.inf, math.inf)
    sizes = [part.size for part in shortfalls]
    least = [max(0, part.size - errors * part.error) for part in shortfalls]
    most = [part.size + errors * part.error for part in shortfalls]
    return Miss(math.hypot(*sizes), math.hypot(*least), math.hypot(*most))


def shortfalls(lineup: Lineup, tally: GameTally, goals: Mapping[str, float]) -> list[Shortfall] | None:
    """None if these games have no figure for some goal."""
    players = len(lineup.bots)
    found = []
    for name, goal in goals.items():
        if name in tally.metrics:
            reached = figure(tally.metrics[name])
            error = share_error(reached, tally.games) if name in tally.truths() else reached["se"] or 0
            scale = abs(goal) or 1
            found.append(Shortfall(abs(reached["mean"] - goal) / scale, error / scale))
        elif name == FAIR and any(tally.winners):
            # Together: the root mean square of the seats' misses, as shares of the even share.
            root = math.sqrt(players)
            for share in tally.win_shares(players):
                error = share_error(share, tally.games)
                found.append(Shortfall(abs(share["mean"] - 1 / players) * root, error * root))
        elif is_card_goal(name):
            component, item_id = card_of(lineup.design, name)
            cards = CardFigures(lineup, tally)
            impacts = cards.by_item().get(component)
            if impacts is None:
                return None
            found += _card_shortfalls(impacts[item_id], list(impacts.values()), cards.meter.unit)
        else:
            return None
    return found


def _card_shortfalls(card: Impact, all_cards: list[Impact], unit: float) -> list[Shortfall]:
    """A card is among the others if it has the middling effect, and is taken as often as their middle half.

    Without the second, a card that nobody wants would do.
    """
    found = []
    if card["effects"]:
        effect = min(card["effects"], key=lambda effect: effect["se"] or 0)
        found.append(Shortfall(abs(effect["mean"] - effect["middle"]) / unit, (effect["se"] or 0) / unit))
    else:
        found.append(Shortfall(0, 1))
    takes = [takes_a_copy(other) for other in all_cards if other is not card]
    if len(takes) > 1 and statistics.median(takes):
        low, _, high = statistics.quantiles(takes, method="inclusive")
        # As ratios, so that a card which nobody takes is far off. One more take keeps them finite.
        own = takes_a_copy(card) + 1
        too_seldom = math.log((low + 1) / own)
        too_often = math.log(own / (high + 1))
        error = 1 / math.sqrt(card["taken"] + 1)
        if too_often > 0:
            found.append(Shortfall(too_often * _POPULARITY, error * _POPULARITY))
        else:
            found.append(Shortfall(max(too_seldom, 0), error))
    return found
