"""Reads a component's table: what it extends, its shape, its items and its layers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from printkit.core import limits, units
from printkit.core.errors import Finding, InputError, Place, faults_at, shorten, suggest
from printkit.core.fields import plain
from printkit.core.keys import Text
from printkit.core.templating.templates import evaluate
from printkit.design import schema
from printkit.design.cell_changes import CellChange, RowLabel, change_cells
from printkit.design.items import Item, read_items
from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.registry import read_shape
from printkit.design.sources import SOURCES, Record, names_used, read_records
from printkit.design.tables.grid import TableOptions
from printkit.graphics.art.loading import read_silhouette
from printkit.language.translations import Translator

# `extends`: a component takes the keys that it does not give from another.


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
                Place(file).at("components", name),
                f'there is no component "{shorten(name)}" with a shape. Did you mean "{close[0]}"?',
            )
    return resolved


def resolve_component(components: Mapping[str, Any], name: str, file: str) -> Any:
    """A key whose value is None was removed with `--set`."""
    line = [name]
    while isinstance(table := components[line[-1]], dict) and isinstance(base := table.get("extends"), str):
        where = Place(file).at("components", line[-1], "extends")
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


def origin(components: Mapping[str, schema.ComponentTable], name: str, key: str) -> str:
    """The component under which a key of `name`, such as `front`, is written."""
    value = getattr(components[name], key)
    while (base := components[name].extends) and getattr(components[base], key) == value:
        name = base
    return name


# A component's table → its shape, its items and its layers.


# A component's name becomes a file's, on any system.
_COMPONENT_NAME = re.compile(r"\w[\w -]{0,79}(?<! )")
DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.I)
_TAKEN_NAMES = re.compile(f"box|(rules|guide)-.*|{DEVICES.pattern}", re.I)


class Component(Struct, frozen=True, eq=False):
    """`pieces` counts every copy of every item. `place` is the component's key in its file."""

    name: str
    place: Place
    shape: PieceShape
    items: tuple[Item, ...]
    count: int
    pieces: int
    front: tuple[schema.LayerTable, ...]
    back: tuple[schema.LayerTable, ...]
    expect: tuple[schema.Expectation, ...]
    print: schema.ComponentPrint
    stock: str
    title: Text | None
    # What was noticed in reading its items.
    notices: tuple[Finding, ...] = ()
    # The rows of its source that print nothing, by their index, for `--set` to find them.
    left_out: Mapping[int, RowLabel] = {}
    # The key of its front's layers. A panel of the box is drawn as a component, and has another.
    front_key: str = "front"

    def row_labels(self, lang: str) -> list[RowLabel]:
        """What each row of its source is called, in order, whether it prints or not."""
        labels = [RowLabel(item.id, plain(item.name_in(lang))) for item in self.items]
        for index, label in self.left_out.items():
            labels.insert(index, label)
        return labels

    @property
    def where(self) -> str:
        """Its place in words."""
        return str(self.place)

    def item_scope(self, item: Item, lang: str) -> dict[str, Any]:
        """What a template can read of one item."""
        return {
            "id": item.position,
            "position": item.position,
            "row": item.row,
            "total": len(self.items),
            **item.fields_in(lang),
        }


def is_free_name(name: str, earlier: Iterable[str]) -> bool:
    """Whether a component may have this name, which becomes a file's."""
    is_taken = _TAKEN_NAMES.fullmatch(name) or name.casefold() in map(str.casefold, earlier)
    return bool(_COMPONENT_NAME.fullmatch(name)) and not is_taken


def check_name(name: str, earlier: dict[str, Component], where: Place) -> None:
    if not _COMPONENT_NAME.fullmatch(name):
        raise InputError(where, "this name cannot be a file's name. Use only letters, digits, - and _.")
    if not is_free_name(name, earlier):
        raise InputError(where, f"{name}.pdf would clash with another file. Rename the component.")


def read_component(
    name: str,
    document: schema.DesignFile,
    folder: Path,
    where: Place,
    translator: Translator,
    scope: Any,
    changes: Sequence[CellChange],
) -> Component:
    raw = document.components[name]

    def read(key: str, parse: Callable[[Any], Any], **names: Any) -> Any:
        value = getattr(raw, key)
        with faults_at(where.at(key)):
            return None if value is None else parse(evaluate(value, {**scope, **names}))

    with faults_at(where):
        shape = read_shape(read, partial(read_silhouette, folder))
    if isinstance(raw.back, str) and raw.back != "front":
        raise InputError(where.at("back"), 'give a list of layers, or "front" to repeat the front.')
    back = raw.front if isinstance(raw.back, str) else raw.back
    if back and not shape.takes_back:
        raise InputError(where.at("back"), 'a die has no back: "front" draws each face. Remove it.')
    if max(len(raw.front), len(back)) > limits.LAYERS:
        raise InputError(
            where, f"a side is past the limit of {limits.LAYERS:,} layers. Use `each` or an image."
        )
    findings: list[Finding] = []
    names = names_used(raw, document)
    records = read_records(raw, names, read, folder, where, translator, findings)
    change_cells(records, [change for change in changes if change.component == name], raw.fields)
    count = read("count", units.whole, total=len(records))
    items = read_items(raw, names, records, count, where, translator, findings)
    stock = read("stock", lambda value: units.choice(value, schema.STOCKS)) or shape.stock
    pieces = sum(item.copies for item in items)
    return Component(
        name,
        where,
        shape,
        items,
        count,
        pieces,
        tuple(raw.front),
        tuple(back),
        tuple(raw.expect),
        raw.print,
        stock,
        raw.name,
        tuple(findings),
        _left_out(records, items),
    )


def _left_out(records: Sequence[Record], items: Sequence[Item]) -> dict[int, RowLabel]:
    if len(records) == len(items):
        return {}
    printed = {item.place for item in items}
    labels = {}
    for index, record in enumerate(records):
        if record.place not in printed:
            name = record.cells.get("name") or record.cells.get("title")
            labels[index] = RowLabel(plain(record.cells.get("id")), plain(name))
    return labels
