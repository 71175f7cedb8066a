"""`--set KEY=VALUE`: changes to a design that are made as it is read."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from printkit.errors import InputError, shorten, suggest
from printkit.files.reading import check_nesting

Overrides = Mapping[str, Any] | Iterable[str]


def parse_overrides(overrides: Overrides) -> list[tuple[str, Any]]:
    if isinstance(overrides, Mapping):
        return [(key, _as_toml(value)) for key, value in overrides.items()]
    return [_parse(text) for text in ([overrides] if isinstance(overrides, str) else overrides)]


def _as_toml(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _as_toml(element) for key, element in value.items()}
    return [_as_toml(element) for element in value] if isinstance(value, tuple | list) else value


def _parse(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not key:
        raise InputError(f"--set {shorten(text)}", "write KEY=VALUE, such as rules.target=15.")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        if value.startswith(("[", '"')) or re.match(r"\{(?![{%])", value):
            raise InputError(
                f"--set {key}",
                f'{shorten(value)} is not a TOML value. Close each bracket and quote words: [1, "a"].',
            ) from None
        return key, value


def apply_overrides(raw: dict[str, Any], changes: list[tuple[str, Any]]) -> dict[str, Any]:
    """Changes `raw` itself, and returns it."""
    for key, value in changes:
        _assign(raw, key, value)
        check_nesting(raw, f"--set {shorten(key)}")
    return raw


def _assign(raw: dict[str, Any], key: str, value: Any) -> None:
    where = f"--set {key}"
    steps = re.sub(r"\[(\d+)\]", r".\1", key).split(".")
    holder: Any = raw
    for depth, step in enumerate(steps):
        parent, last = ".".join(steps[:depth]), depth == len(steps) - 1
        slot: int | str = step
        if isinstance(holder, list):
            if not (step.isdecimal() and len(step) < 9 and int(step) < len(holder)):
                raise InputError(where, f"{parent} is a list. Pick an entry from 0 to {len(holder) - 1}.")
            slot = int(step)
        elif not isinstance(holder, dict):
            raise InputError(where, f"{parent} is a single value, with no keys. Set {parent} itself.")
        elif step not in holder:
            if parent == "components" and not last:
                raise InputError(where, f'there is no component "{step}". {suggest(step, holder)}')
            # These tables take any key, so the schema would not notice a slip.
            if parent in ("rules", "palette", "values") and get_close_matches(step, holder, cutoff=0.8):
                raise InputError(where, f"the design has no {parent}.{step}. {suggest(step, holder)}")
            holder[step] = {}
        if last:
            holder[slot] = value
        holder = holder[slot]
