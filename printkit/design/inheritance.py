"""`extends`: a component takes the keys that it does not give from another."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from printkit.design import schema
from printkit.design.sources import SOURCES
from printkit.errors import InputError, shorten, suggest
from printkit.tables.options import TableOptions

_SHAPE_KEYS = ("radius", "cells", "faces", "outline")
_PLACES_IN_A_FILE = ("sheet", "header_row", "keep_rows")


def resolve_components(components: Any, file: str) -> Any:
    """Each component's table with all its keys. What is no table is left for the schema to refuse."""
    if not isinstance(components, dict):
        return components
    resolved = {name: resolve_component(components, name, file) for name in components}
    whole = [name for name, table in resolved.items() if isinstance(table, dict) and "shape" in table]
    for name, table in resolved.items():
        is_stub = isinstance(table, dict) and not {"shape", "size"} & table.keys()
        if is_stub and (close := get_close_matches(name, whole, 1)):
            raise InputError(
                f"{file}, components.{name}",
                f'there is no component "{shorten(name)}" with a shape. Did you mean "{close[0]}"?',
            )
    return resolved


def resolve_component(components: Mapping[str, Any], name: str, file: str) -> Any:
    """A key whose value is None was removed with `--set`."""
    line = [name]
    while isinstance(table := components[line[-1]], dict) and isinstance(base := table.get("extends"), str):
        where = f"{file}, components.{line[-1]}.extends"
        if base not in components:
            others = components.keys() - {line[-1]}
            raise InputError(where, f'there is no component "{shorten(base)}". {suggest(base, others)}')
        if base in line:
            circle = shorten(" → ".join([*line[line.index(base) :], base]), 200)
            raise InputError(where, f'components extend in a circle: {circle}. Remove one "extends".')
        line.append(base)
    if not isinstance(components[name], dict):
        return components[name]
    resolved: dict[str, Any] = {}
    for own in (components[each] for each in reversed(line)):
        resolved = _extended(resolved, own if isinstance(own, dict) else {})
    return resolved


def _extended(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    dropped: list[str] = []
    if any(own.get(key) is not None for key in SOURCES):
        dropped += SOURCES
        if own.get("table") != base.get("table"):
            dropped += _PLACES_IN_A_FILE if own.get("table") else TableOptions.__struct_fields__
    if own.get("shape", base.get("shape")) != base.get("shape"):
        dropped += _SHAPE_KEYS
    merged = {key: value for key, value in base.items() if key not in dropped} | own
    for key in ("fields", "print"):
        if isinstance(base.get(key), dict) and isinstance(own.get(key), dict):
            merged[key] = base[key] | own[key]
        if isinstance(merged.get(key), dict):
            merged[key] = _present(merged[key])
    return _present(merged)


def _present(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}


def origin(components: Mapping[str, schema.ComponentTable], name: str, key: str) -> str:
    """The component under which a key of `name`, such as `front`, is written."""
    value = getattr(components[name], key)
    while (base := components[name].extends) and getattr(components[base], key) == value:
        name = base
    return name
