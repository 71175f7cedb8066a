"""Reading an engine's rule values and pieces from a design."""

from collections.abc import Collection
from difflib import get_close_matches

from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.errors import Finding, InputError, faults_at
from printkit.values import units


def check_limit(count: int, limit: int, things: str, where: str) -> None:
    """More than this can be printed, but not played or solved."""
    if count > limit:
        raise InputError(
            where, f"{count:,} {things} are past the limit of {limit:,} that are played. Use fewer."
        )


def rule_place(design: Design, key: str) -> str:
    return f"{design.file}, rules.{key}"


def whole_rule(design: Design, key: str, default: int, least: int = 1) -> int:
    with faults_at(rule_place(design, key)):
        return units.whole(design.rules.get(key, default), least)


def flag_rule(design: Design, key: str) -> bool:
    with faults_at(rule_place(design, key)):
        return units.flag(design.rules.get(key, False))


def misspelt_rules(design: Design, known: Collection[str]) -> list[Finding]:
    """`[rules]` takes any key, so a slip would leave the engine with its default in silence."""
    unset = [key for key in known if key not in design.rules]
    return [
        Finding(
            "warning",
            rule_place(design, key),
            f'the engine ignores this key. Did you mean "{near[0]}"?',
            "idle-rule",
        )
        for key in design.rules
        if key not in known and (near := get_close_matches(key, unset, n=1, cutoff=0.8))
    ]


def needed_component(design: Design, name: str, shape: str | None = None) -> Component:
    if name not in design.components:
        raise InputError(
            rule_place(design, "engine"),
            f'this engine plays with "{name}", and there is no such component. Add [components.{name}].',
        )
    component = design.components[name]
    if shape and component.shape.kind != shape:
        raise InputError(f"{component.where}.shape", f'the engine cannot play with these. Make it "{shape}".')
    return component


def needed_field(item: Item, name: str) -> object:
    if name not in item.fields:
        raise InputError(item.where, f'the engine needs a field "{name}". Add it, or rename a column.')
    return item.fields[name]


def whole_field(item: Item, name: str) -> int:
    with faults_at(f'{item.where}, "{name}"'):
        return units.whole(needed_field(item, name))
