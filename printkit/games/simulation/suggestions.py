"""What a designer should try next after a simulation, as commands."""

import math
import os
import re
import shlex
import statistics
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from printkit.design.components import Component
from printkit.design.items import Item, is_clerical
from printkit.games.analysis.differences import setting
from printkit.games.simulation.cards import Impact
from printkit.games.simulation.lineup import Lineup

_MOST_CARDS = 3
_MOST_VALUES = 6
_COST = re.compile("cost|price", re.IGNORECASE)
_HEAD_START = re.compile("start|first|last|seat|handicap|komi|compensat", re.IGNORECASE)


class Suggestion(TypedDict):
    """The `command` is to be run in the design's folder."""

    why: str
    command: str


def quoted(text: str) -> str:
    """As one word of a command."""
    if os.name == "nt" and shlex.quote(text) != text:
        return '"{}"'.format(text.replace('"', '\\"'))
    return shlex.quote(text)


def suggestions(
    lineup: Lineup, impact: Mapping[str, Mapping[str, Impact]], is_unfair: bool
) -> list[Suggestion]:
    """For the cards that stand out most, for an unfair seat, and for the cards that are hardly taken."""
    standing_out = []
    seldom_taken = []
    for name, by_id in impact.items():
        component = lineup.design.components[name]
        for item in component.items:
            found = by_id[item.id]
            effect = found["effect"]
            if effect and effect["stands_out"]:
                way = "win" if effect["mean"] > 0 else "lose"
                why = f"{found['name']} makes its seat {way}."
                standing_out.append((-abs(effect["mean"]), _tune_card(lineup, component, item, why)))
            elif found["seldom_taken"]:
                why = f"{found['name']} is hardly ever taken."
                seldom_taken.append((found["taken"], _tune_card(lineup, component, item, why)))
    seats = [_tune_seats(lineup)] if is_unfair else []
    return [*_first(standing_out), *filter(None, seats), *_first(seldom_taken)]


def _first(ranked: Sequence[tuple[float, Suggestion | None]]) -> list[Suggestion]:
    ordered = sorted(ranked, key=lambda entry: entry[0])
    return [suggestion for _, suggestion in ordered if suggestion][:_MOST_CARDS]


def _tune_card(lineup: Lineup, component: Component, item: Item, why: str) -> Suggestion | None:
    field = _field_to_vary(lineup, component, item) if lineup.rules else None
    if field is None:
        return None
    column = _numbers(component.items, field)
    card = f"{component.name}:{item.id}"
    # Its right value may lie beyond all the others', if it is unusual in other ways too.
    others = _numbers([other for other in component.items if other is not item], field) or column
    values = _range(min(0, *column), max(math.ceil(1.5 * max(others)), 1))
    return {
        "why": f"{why} Find the value of {field} that brings it among the others:",
        "command": _command(lineup, f"{card}.{field}={values}", card),
    }


def _numbers(items: Sequence[Item], field: str) -> list[float]:
    return [item.fields[field] for item in items if _is_number(item.fields.get(field))]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _field_to_vary(lineup: Lineup, component: Component, item: Item) -> str | None:
    """Its cost, or else the number in which it is least like the others."""
    computed = lineup.design.written.components[component.name].fields
    others = [other for other in component.items if other is not item]
    oddness = {}
    for field in lineup.fields_read(component):
        is_cell = field != "id" and field not in computed and not is_clerical(field, lineup.design.languages)
        if not is_cell or not _is_number(item.fields.get(field)):
            continue
        if _COST.search(field):
            return field
        # An empty cell or a 0 often means that the field does not apply.
        filled = [number for number in _numbers(others, field) if number] or [0]
        gap = abs(item.fields[field] - statistics.fmean(filled)) / (statistics.pstdev(filled) or 0.5)
        oddness[field] = (bool(item.fields[field]), gap)
    return max(oddness, key=oddness.__getitem__, default=None)


def _tune_seats(lineup: Lineup) -> Suggestion | None:
    if lineup.rules is None:
        return None
    for key, value in lineup.design.rules.items():
        if _HEAD_START.search(key) and _is_number(value):
            values = _range(min(0, value), max(value, 3))
            return {
                "why": f"The seats are not fair. Find the value of rules.{key} that evens them:",
                "command": _command(lineup, f"rules.{key}={values}", "fair"),
            }
    return {
        "why": 'The seats are not fair. Let game.py give the weaker ones table.rules["head_start"] points or '
        "cards, add that key under [rules], and find its value:",
        "command": _command(lineup, "rules.head_start=0..5", "fair"),
    }


def _range(least: float, most: float) -> str:
    first = math.floor(least)
    last = math.ceil(most)
    step = math.ceil((last - first) / _MOST_VALUES)
    return f"{first}..{last}:{step}" if step > 1 else f"{first}..{last}"


def _command(lineup: Lineup, vary: str, goal: str) -> str:
    design = lineup.design
    words = ["printkit", "tune", ".", "--vary", vary, "--goal", goal]
    words += ["--bots", lineup.bots[0], "--players", str(design.players)]
    for key, value in design.overrides:
        words += ["--set", setting(key, value)]
    return " ".join(map(quoted, words))
