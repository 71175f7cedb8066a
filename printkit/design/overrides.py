"""Applies `--set KEY=VALUE` to a design as it is read, and warns of changes that have no effect."""

import math
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from typing import Any, NamedTuple

import msgspec

from printkit.core import limits
from printkit.core.errors import Finding, InputError, nearest, shorten, suggest
from printkit.core.fields import plain
from printkit.core.files import check_nesting, composed, find_file, read_bytes
from printkit.design.cell_changes import is_cell_key
from printkit.design.extends import resolve_component
from printkit.design.items import COUNT_FIELDS
from printkit.design.model import Design
from printkit.design.sources import SOURCES
from printkit.design.tables.grid import TableOptions
from printkit.language.printed_values import texts_in

Overrides = Mapping[str, Any] | Iterable[str]

# `KEY=` removes a key, but makes these empty if they hold text, since templates still read them.
_TEXT_KEY = re.compile(r"(rules|values|markup|components\.[^.]+\.(fields|items\.\d+))\..+|.*\.text(\.[^.]+)?")
# Deleted, these would come back by `extends`.
_INHERITED_KEY = re.compile(r"components\.[^.]+(\.fields|\.print)?\.[^.]+")


class Change(NamedTuple):
    """What one `--set` did. `beside` are the keys that stood where a new one was put."""

    key: str
    is_removal: bool
    existed: bool
    beside: list[str]


def parse_overrides(overrides: Overrides) -> list[tuple[str, Any]]:
    """Each key with its value, from `KEY=VALUE` texts or from a mapping."""
    if isinstance(overrides, Mapping):
        return [(key, _as_toml(value)) for key, value in overrides.items()]
    if isinstance(overrides, str):
        return [_parse(overrides)]
    return [_parse(text) for text in overrides]


def _as_toml(value: Any) -> Any:
    if type(value) is str:
        return composed(value)
    if isinstance(value, Mapping):
        return {key: _as_toml(element) for key, element in value.items()}
    if isinstance(value, tuple | list):
        return [_as_toml(element) for element in value]
    return value


def _parse(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in composed(text).partition("="))
    if not equals or not key:
        raise InputError(f"--set {shorten(text)}", "write KEY=VALUE, such as rules.target=15.")
    if is_cell_key(key):
        return key, _parse_cell(value)
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        if value.startswith(("[", '"')) or re.match(r"\{(?![{%])", value):
            raise InputError(
                f"--set {key}",
                f'{shorten(value)} is not a TOML value. Close each bracket and quote words: [1, "a"].',
            ) from None
        return key, value


def _parse_cell(text: str) -> Any:
    """A cell takes any text. `+1` and `2.50` stay text here, so that they print as they were typed."""
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text
    if isinstance(value, str | list):
        return value
    is_plain_number = isinstance(value, int | float) and math.isfinite(value) and plain(value) == text
    return value if is_plain_number else text


def apply_overrides(raw: dict[str, Any], settings: list[tuple[str, Any]], file: str) -> list[Change]:
    """Change the parsed TOML in place. Cells are left to `cell_changes.py`."""
    changes = []
    for key, value in settings:
        if is_cell_key(key):
            continue
        steps = re.sub(r"\[(\d+)\]", r".\1", key).split(".")
        if steps[0] == "components" and len(steps) > 2:
            _make_room(raw.get("components"), steps, value, file)
        changes.append(_assign(raw, steps, value, f"--set {key}"))
        check_nesting(raw, f"--set {shorten(key)}")
    return changes


def _make_room(components: Any, steps: list[str], value: Any, file: str) -> None:
    """A new source of items replaces the old. A key that comes by `extends` is changed in a copy."""
    _, name, key, *deeper = steps
    if not isinstance(components, dict) or not isinstance(own := components.get(name), dict):
        return
    if key in SOURCES and not deeper and value not in (None, ""):
        for other in (*SOURCES, *(() if key == "table" else TableOptions.__struct_fields__)):
            own.pop(other, None)
    elif key != "extends" and key in (resolved := resolve_component(components, name, file)):
        own[key] = deepcopy(resolved[key])


def _assign(raw: dict[str, Any], steps: list[str], value: Any, where: str) -> Change:
    holder: Any = raw
    existed, beside = True, list[str]()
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
            if existed:
                existed, beside = False, list(holder)
            if value is None or (value == "" and not _TEXT_KEY.fullmatch(".".join(steps))):
                return Change(".".join(steps), True, False, beside)
            holder[step] = {}
        if not last:
            holder = holder[slot]
    key = ".".join(steps)
    is_text = _TEXT_KEY.fullmatch(key) and (isinstance(holder[slot], str) or not existed)
    is_removal = value is None or (value == "" and not is_text)
    if not is_removal:
        holder[slot] = deepcopy(value)
    elif _INHERITED_KEY.fullmatch(key):
        holder[slot] = None
    else:
        del holder[slot]
    return Change(key, is_removal, existed, beside)


# `--set` values that nothing reads. The schema cannot tell, where a table takes any key.


_FREE_KEY = re.compile(
    r"(?:rules|values|palette|styles|groups)\.([^.]+).*|components\..*\.(?:fields|items\.\d+)\.([^.]+)"
)
_ALWAYS_READ = {"engine", "id", "edges", *COUNT_FIELDS}


def idle_overrides(design: Design, changes: Sequence[Change]) -> Iterator[Finding]:
    """Warnings for changes that remove nothing, or that set a value which nothing reads."""
    if not changes:
        return
    read = _words(design) | _ALWAYS_READ
    engine = str(design.rules.get("engine") or "")
    has_installed_engine = bool(engine) and not engine.endswith(".py")
    for change in changes:
        where = f"--set {change.key}"
        if change.is_removal:
            if not change.existed:
                remedy = suggest(change.key.rpartition(".")[2], change.beside)
                yield Finding("warning", where, f"there is no such key to remove. {remedy}", "no-effect")
            continue
        free_key = _FREE_KEY.fullmatch(change.key)
        if not free_key:
            continue
        name = free_key[1] or free_key[2]
        untranslated = re.sub(f"_({'|'.join(design.languages)})$", "", name)
        if name in read or untranslated in read or not name.isidentifier():
            continue
        hint = "" if change.existed else suggest(name, change.beside, listed=0)
        # An installed engine may read any of them, even one that the design does not give.
        if has_installed_engine and (change.existed or not nearest(name, change.beside)):
            continue
        message = f'nothing in the design reads "{name}", so this has no effect. {hint or "Remove it."}'
        yield Finding("warning", where, message, "no-effect")


def _words(design: Design) -> set[str]:
    """Every word in the design's values, its items, its booklets and its program."""
    texts = list(texts_in(msgspec.to_builtins(design.source, enc_hook=str)))
    for component in design.components.values():
        for item in component.items:
            texts += map(str, item.fields.values())
    for pattern in ("rules/*.md", "languages/**/*.toml", "*.py"):
        for path in design.folder.glob(pattern):
            with suppress(InputError, ValueError):
                inside = find_file(design.folder, path.relative_to(design.folder).as_posix())
                texts.append(read_bytes(inside, path.name, limits.TEXT_FILE_BYTES).decode(errors="ignore"))
    return set(re.findall(r"\w+", " ".join(texts)))
