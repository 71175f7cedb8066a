"""A component's `expect` rules: what the designer says its composition is."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import compress
from typing import Any

from printkit.core import units
from printkit.core.colors import Color, color_names
from printkit.core.errors import Finding, InputError, Place, faults_at, shorten, suggest
from printkit.core.fields import plain
from printkit.core.templating.templates import evaluate, holds
from printkit.design import schema
from printkit.design.arrangements import least_rotation
from printkit.design.chances import Drawing, Experiment, Throwing, for_each, read_needs
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design

_NAMED = 3


def check_expectations(design: Design) -> list[Finding]:
    """An error for each way in which a component breaks one of its `expect` rules."""
    findings = []
    for component in design.components.values():
        for index, rule in enumerate(component.expect):
            where = component.place.at("expect", index)
            for message in _faults(design, component, rule, where):
                findings.append(Finding("error", where, message, "unmet-expectation"))
    return findings


def _selected(
    design: Design, component: Component, items: list[Item], condition: str, where: Place
) -> list[Item]:
    """The items for which an expression holds."""
    lang = design.languages[0]
    pieces = ((item.where, component.item_scope(item, lang)) for item in items)
    return list(compress(items, for_each(design, pieces, condition, where, holds)))


def _faults(design: Design, component: Component, rule: schema.Expectation, where: Place) -> Iterator[str]:
    is_chance = any(key is not None for key in (rule.draw, rule.roll, rule.need, rule.chance))
    if rule.count is None and rule.unique is None and rule.every is None and not is_chance:
        raise InputError(where, 'this expects nothing. Add "count", "unique", "every" or "chance".')
    items = list(component.items)
    narrowed = ""
    if rule.where is not None:
        items = _selected(design, component, items, rule.where, where.at("where"))
        narrowed = f" where {rule.where}"
    if rule.count is not None:
        least, most = _read(design, rule, where, "count", _count_bounds)
        pieces = sum(item.copies for item in items)
        if not least <= pieces <= most:
            wanted = least if least == most else f"{least} to {most}"
            yield f"expected {wanted} pieces{narrowed}, but there are {pieces}. Change a count or this rule."
    if rule.unique is not None:
        yield from _repeats(items, rule.unique, design.palette, where.at("unique"))
    if rule.every is not None:
        passing = set(_selected(design, component, items, rule.every, where.at("every")))
        if failing := [item for item in items if item not in passing]:
            yield f'"{rule.every}" does not hold for {_named(failing)}. Change them or this rule.'
    if is_chance:
        yield from _wrong_chances(design, component, items, rule, where)


def _read(
    design: Design, rule: schema.Expectation, where: Place, key: str, parse: Callable[[Any], Any]
) -> Any:
    with faults_at(where.at(key)):
        return parse(evaluate(getattr(rule, key), design.scope()))


def _wrong_chances(
    design: Design, component: Component, items: list[Item], rule: schema.Expectation, where: Place
) -> Iterator[str]:
    read = partial(_read, design, rule, where)
    if not rule.need or rule.chance is None or (rule.draw is None) == (rule.roll is None):
        raise InputError(where, 'a chance takes "need", "chance", and one of "draw" and "roll". Give those.')
    if rule.roll is not None and rule.where is not None:
        raise InputError(where.at("where"), 'a throw takes the dice that "roll" names. Remove this key.')
    least, most = read("chance", _chance_bounds)
    trial: Experiment
    if rule.roll is None:
        trial = Drawing(design, component, items, read("draw", plain), where.at("draw"))
        action = "drawing"
    else:
        trial = Throwing(design, read("roll", plain), where.at("roll"))
        action = "throwing"
    needs = read_needs(read("need", lambda value: value), where.at("need"))
    for size, chance in trial.chances(needs, where.at("need")).items():
        if not least <= chance <= most:
            wanted = " and ".join(f'"{need.text}"' for need in needs)
            yield (
                f"{action} {size} gives {wanted} with a chance of "
                f"{float(chance):.6g}, but {float(least):g} to {float(most):g} is expected. "
                "Change the pieces or this rule."
            )
            return


def _chance_bounds(value: Any) -> tuple[Fraction, Fraction]:
    if not isinstance(value, tuple):
        value = (value, 1)
    ends = []
    for text in map(plain, value):
        end = Fraction(units.number(text.removesuffix("%"))).limit_denominator(10**9)
        if text.endswith("%"):
            end /= 100
        ends.append(end)
    if len(ends) != 2 or not 0 <= ends[0] <= ends[1] <= 1:
        raise ValueError("give the least chance, or [least, most], from 0 to 1: 0.8 is 80 %.")
    return ends[0], ends[1]


def _count_bounds(value: Any) -> tuple[int, int]:
    if not isinstance(value, tuple):
        value = (value, value)
    ends = [units.whole(end) for end in value]
    if len(ends) != 2 or ends[0] > ends[1]:
        raise ValueError("give a number, or [least, most].")
    return ends[0], ends[1]


def _repeats(items: list[Item], field: str, palette: Mapping[str, Color], where: Place) -> Iterator[str]:
    groups: dict[str, list[Item]] = {}
    colors = color_names((word for item in items for word in item.fields.get("edges", ())), palette)
    for item in items:
        fields = {"id": item.id, **item.fields}
        name = field if field in fields else "_".join(field.lower().split())
        if name not in fields:
            raise InputError(where, f'there is no field "{field}". {suggest(field, fields)}')
        value = fields[name]
        if name == "edges":
            value = least_rotation([colors[word] for word in value])
        groups.setdefault(plain(value), []).append(item)
    repeated = [(value, group) for value, group in groups.items() if len(group) > 1]
    turned = ", up to rotation," if field.lower() == "edges" else ""
    for value, group in repeated[:_NAMED]:
        yield f'{field} must be unique, but "{shorten(value)}"{turned} is on {_named(group)}. Change one.'
    if len(repeated) > _NAMED:
        yield f"{len(repeated) - _NAMED} more values of {field} are repeated."


def _named(items: list[Item]) -> str:
    names = []
    for item in items[:_NAMED]:
        names.append(item.where if item.place.row else f"item {item.id}")
    if len(items) > _NAMED:
        names.append(f"{len(items) - _NAMED} more")
    return " and ".join(names)
