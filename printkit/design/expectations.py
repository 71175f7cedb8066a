"""A component's `expect` rules: what the designer says its composition is."""

from collections.abc import Iterator, Mapping
from typing import Any

from printkit.design import schema
from printkit.design.arrangements import least_rotation
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.errors import Finding, InputError, shorten, suggest
from printkit.templating.templates import evaluate, expression, holds
from printkit.values import units
from printkit.values.color_spelling import color_names
from printkit.values.colors import Color
from printkit.values.fields import plain

_NAMED = 3


def check_expectations(design: Design) -> list[Finding]:
    findings = []
    for component in design.components.values():
        for index, rule in enumerate(component.expect):
            where = f"{component.where}.expect[{index}]"
            findings += [Finding("error", where, fault) for fault in _faults(design, component, rule, where)]
    return findings


def select_items(
    design: Design, component: Component, condition: str, where: str, among: list[Item] | None = None
) -> list[Item]:
    """The items for which an expression holds."""
    scope, lang, chosen = design.scope(), design.languages[0], []
    try:
        test = expression(condition)
    except ValueError as error:
        raise InputError(where, str(error)) from None
    for item in component.items if among is None else among:
        try:
            if holds(test, scope | component.item_scope(item, lang)):
                chosen.append(item)
        except ValueError as error:
            raise InputError(f"{where} (for {item.where})", str(error)) from None
    return chosen


def _faults(design: Design, component: Component, rule: schema.Expectation, where: str) -> Iterator[str]:
    if rule.count is None and rule.unique is None and rule.every is None:
        raise InputError(where, 'this expects nothing. Add "count", "unique" or "every".')
    items = list(component.items)
    narrowed = ""
    if rule.where is not None:
        items, narrowed = (
            select_items(design, component, rule.where, f"{where}.where"),
            f" where {rule.where}",
        )
    if rule.count is not None:
        least, most = _bounds(rule.count, design, f"{where}.count")
        pieces = sum(item.copies for item in items)
        if not least <= pieces <= most:
            wanted = least if least == most else f"{least} to {most}"
            yield f"expected {wanted} pieces{narrowed}, but there are {pieces}. Change a count or this rule."
    if rule.unique is not None:
        yield from _repeats(items, rule.unique, design.palette, f"{where}.unique")
    if rule.every is not None:
        passing = set(select_items(design, component, rule.every, f"{where}.every", items))
        if failing := [item for item in items if item not in passing]:
            yield f'"{rule.every}" does not hold for {_named(failing)}. Change them or this rule.'


def _bounds(raw: Any, design: Design, where: str) -> tuple[int, int]:
    try:
        value = evaluate(raw, design.scope())
        ends = [units.whole(end) for end in (value if isinstance(value, tuple) else (value, value))]
    except ValueError as error:
        raise InputError(where, str(error)) from None
    if len(ends) != 2 or ends[0] > ends[1]:
        raise InputError(where, "give a number, or [least, most].")
    return ends[0], ends[1]


def _repeats(items: list[Item], field: str, palette: Mapping[str, Color], where: str) -> Iterator[str]:
    groups: dict[str, list[Item]] = {}
    colors = color_names((word for item in items for word in item.fields.get("edges", ())), palette)
    for item in items:
        fields = {"id": item.id, **item.fields}
        name = field if field in fields else "_".join(field.lower().split())
        if name not in fields:
            raise InputError(where, f'there is no field "{field}". {suggest(field, fields)}')
        value = least_rotation([colors[word] for word in fields[name]]) if name == "edges" else fields[name]
        groups.setdefault(plain(value), []).append(item)
    repeated = [(value, group) for value, group in groups.items() if len(group) > 1]
    turned = ", up to rotation," if field.lower() == "edges" else ""
    for value, group in repeated[:_NAMED]:
        yield f'{field} must be unique, but "{shorten(value)}"{turned} is on {_named(group)}. Change one.'
    if len(repeated) > _NAMED:
        yield f"{len(repeated) - _NAMED} more values of {field} are repeated."


def _named(items: list[Item]) -> str:
    names = [item.where if ", row " in item.where else f"item {item.id}" for item in items[:_NAMED]]
    return " and ".join(names) + (f" and {len(items) - _NAMED} more" if len(items) > _NAMED else "")
