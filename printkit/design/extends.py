"""`extends`: a component takes the keys that it does not give from another."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from printkit.core.errors import InputError, Place, shorten, suggest
from printkit.design.sources import SOURCES
from printkit.design.tables.grid import TableOptions

_SHAPE_KEYS = ("radius", "cells", "faces", "outline")
_PLACES_IN_A_FILE = ("sheet", "header_row", "keep_rows")


def resolve_components(components: Any, file: str) -> Any:
    """Each component's table with all its keys. What is no table is left for the schema to refuse."""
    if not isinstance(components, dict):
        return components
    resolved = {name: resolve_component(components, name, file) for name in components}
    with_shape = [name for name, table in resolved.items() if isinstance(table, dict) and "shape" in table]
    # A misspelt name in [[components.crads.front]] makes a new component that has only layers.
    for name, table in resolved.items():
        if not isinstance(table, dict) or "shape" in table or "size" in table:
            continue
        close = get_close_matches(name, with_shape, 1)
        if close:
            raise InputError(
                Place(file).at("components", name),
                f'there is no component "{shorten(name)}" with a shape. Did you mean "{close[0]}"?',
            )
    return resolved


def resolve_component(components: Mapping[str, Any], name: str, file: str) -> Any:
    """One component's table with the keys that it inherits. A key that is None was removed by `--set`."""
    if not isinstance(components[name], dict):
        return components[name]
    resolved: dict[str, Any] = {}
    for ancestor in reversed(_ancestry(components, name, file)):
        if isinstance(components[ancestor], dict):
            resolved = _extended(resolved, components[ancestor])
    return resolved


def _ancestry(components: Mapping[str, Any], name: str, file: str) -> list[str]:
    """The component, the one that it extends, and so on."""
    names = [name]
    while True:
        table = components[names[-1]]
        if not isinstance(table, dict) or not isinstance(table.get("extends"), str):
            return names
        base = table["extends"]
        where = Place(file).at("components", names[-1], "extends")
        if base not in components:
            others = components.keys() - {names[-1]}
            raise InputError(where, f'there is no component "{shorten(base)}". {suggest(base, others)}')
        if base in names:
            circle = shorten(" → ".join([*names[names.index(base) :], base]), 200)
            raise InputError(where, f'components extend in a circle: {circle}. Remove one "extends".')
        names.append(base)


def _extended(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    dropped: list[str] = []
    if any(own.get(key) is not None for key in SOURCES):
        dropped += SOURCES
        if own.get("table") != base.get("table"):
            dropped += _PLACES_IN_A_FILE if own.get("table") else TableOptions.__struct_fields__
    if own.get("shape", base.get("shape")) != base.get("shape"):
        dropped += _SHAPE_KEYS
    if "name" in own:
        dropped.append("counted")
    merged = {key: value for key, value in base.items() if key not in dropped} | own
    for key in ("fields", "print"):
        if isinstance(base.get(key), dict) and isinstance(own.get(key), dict):
            merged[key] = base[key] | own[key]
        if isinstance(merged.get(key), dict):
            merged[key] = _present(merged[key])
    return _present(merged)


def _present(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}
