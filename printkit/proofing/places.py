"""From where a finding says it is, to the design's key and what is written there."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path
from typing import Any

from printkit.design.inheritance import origin
from printkit.design.model import Design
from printkit.files.toml_lines import naming_lines, steps_of
from printkit.layers.checking import outermost
from printkit.layers.written import LayerBook, WrittenLayer


def split_place(design: Design, where: str) -> tuple[str, str]:
    """The `Item.where` of the piece that it names, if any, and the rest."""
    piece, joint, key = where.partition(f": {design.file}, ")
    if joint:
        return f"{design.file}, {piece}" if piece.startswith(
            "components."
        ) else piece, f"{design.file}, {key}"
    if found := re.fullmatch(r"(.*) \(for (.*)\)", where):
        return found[2], found[1]
    return "", where


def key_of(design: Design, where: str) -> str:
    """Such as `components.cards.front[1]`; nothing for a place in another file."""
    place = split_place(design, where)[1]
    key = place.removeprefix(f"{design.file}, ")
    return "" if key == place else re.split(r", | \(", key)[0]


def written_key(design: Design, key: str) -> str:
    """Where a key stands in the file, if its component takes it from another."""
    match steps_of(key):
        case ("components", str(name), str(inner), *_) if name in design.components:
            components = design.written.components
            if hasattr(components[name], inner):
                return key.replace(f"components.{name}", f"components.{origin(components, name, inner)}", 1)
    return key


@lru_cache(maxsize=1)
def _layers(design: Design) -> dict[str, list[WrittenLayer]]:
    """By key. A layer in a group is there once for each use."""
    book, found = LayerBook.of(design.written, design.file), dict[str, list[WrittenLayer]]()
    for layer in book.walk(outermost(design.written, book)):
        found.setdefault(key_of(design, layer.where), []).append(layer)
    return found


def _layers_at(design: Design, key: str) -> list[WrittenLayer]:
    """The innermost layer that holds a key. A back that repeats the front has the front's."""
    known, holder = _layers(design), key[: key.rfind("]") + 1]
    return known.get(holder) or known.get(holder.replace(".back[", ".front[", 1), [])


def table_at(design: Design, where: str) -> dict[str, Any]:
    """A layer's keys, with those of its styles."""
    layers = _layers_at(design, key_of(design, where))
    return {key: given.value for key, given in layers[0].keys.items()} if layers else {}


def allowed_at(design: Design, key: str) -> Iterator[str]:
    """The codes that are accepted by a key's layer, by those that hold it, and by its component."""
    keys = [key]
    for layer in _layers_at(design, key):
        if "clip" in layer.keys and layer.keys["clip"].value:
            yield "text-at-cut"
        holder: WrittenLayer | None = layer
        while holder:
            yield from holder.keys["allow"].value if "allow" in holder.keys else ()
            keys.append(key_of(design, holder.where))
            holder = holder.outer
    for name, component in design.written.components.items():
        if any(f"{each}.".startswith(f"components.{name}.") for each in keys):
            yield from component.allow


def allow_lists(design: Design) -> Iterator[tuple[str, list[str]]]:
    """Each with the place of the table that holds it."""
    for name, component in design.written.components.items():
        yield f"{design.file}, components.{name}", component.allow
    for layer, *_ in _layers(design).values():
        if given := layer.keys.get("allow"):
            yield given.table, given.value


def design_path(design: Design) -> Path:
    return design.folder / Path(design.file).name


def lines_named(design: Design) -> AbstractContextManager[None]:
    return naming_lines(design_path(design), design.file)
