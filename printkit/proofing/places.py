"""From where a finding says it is, to the design's key and what is written there."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import msgspec

from printkit.design.model import Design
from printkit.files.toml_lines import naming_lines, steps_of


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


def tables_along(design: Design, key: str) -> Iterator[dict[str, Any]]:
    """Each table on the way to a key, with the keys of its styles."""
    holder: Any = design.written
    for step in steps_of(key):
        try:
            holder = getattr(holder, str(step)) if isinstance(holder, msgspec.Struct) else holder[step]
        except (AttributeError, LookupError, TypeError):
            return
        if holder == "front" and step == "back":
            yield from tables_along(design, key.replace(".back", ".front", 1))
        elif isinstance(holder, msgspec.Struct):
            yield msgspec.structs.asdict(holder)
        elif isinstance(holder, dict):
            named = holder.get("style") if "type" in holder else None
            styles = [named] if isinstance(named, str) else named if isinstance(named, list) else []
            taken = (design.written.styles.get(str(name), {}) for name in styles)
            yield {name: value for table in (*taken, holder) for name, value in table.items()}


def table_at(design: Design, where: str) -> dict[str, Any]:
    return [{}, *tables_along(design, key_of(design, where))][-1]


def design_path(design: Design) -> Path:
    return design.folder / Path(design.file).name


def lines_named(design: Design) -> AbstractContextManager[None]:
    return naming_lines(design_path(design), design.file)
