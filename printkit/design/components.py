"""A component's table → its shape, its items and its layers."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from printkit import limits
from printkit.art.silhouette import read_silhouette
from printkit.design import schema
from printkit.design.items import Item, read_items
from printkit.design.sources import names_used, read_records
from printkit.errors import Finding, InputError, faults_at
from printkit.language.translations import Translator
from printkit.shapes import PieceShape, read_shape
from printkit.templating.templates import evaluate
from printkit.values import units
from printkit.values.keys import Text

# A component's name becomes a file's, on any system.
_COMPONENT_NAME = re.compile(r"\w[\w -]{0,79}(?<! )")
DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.I)
_TAKEN_NAMES = re.compile(f"box|(rules|guide)-.*|{DEVICES.pattern}", re.I)


class Component(Struct, frozen=True, eq=False):
    """`pieces` counts every copy of every item. `where` names the component's key in its file."""

    name: str
    where: str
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

    def item_scope(self, item: Item, lang: str) -> dict[str, Any]:
        """What a template can read of one item."""
        return {
            "id": item.position,
            "position": item.position,
            "row": item.row,
            "total": len(self.items),
            **item.fields_in(lang),
        }


def check_name(name: str, earlier: dict[str, Component], where: str) -> None:
    if not _COMPONENT_NAME.fullmatch(name):
        raise InputError(where, "this name cannot be a file's name. Use only letters, digits, - and _.")
    if _TAKEN_NAMES.fullmatch(name) or name.casefold() in map(str.casefold, earlier):
        raise InputError(where, f"{name}.pdf would clash with another file. Rename the component.")


def read_component(
    name: str, document: schema.DesignFile, folder: Path, where: str, translator: Translator, scope: Any
) -> Component:
    raw = document.components[name]

    def read(key: str, parse: Callable[[Any], Any], **names: Any) -> Any:
        value = getattr(raw, key)
        with faults_at(f"{where}.{key}"):
            return None if value is None else parse(evaluate(value, {**scope, **names}))

    with faults_at(where):
        shape = read_shape(read, partial(read_silhouette, folder))
    if isinstance(raw.back, str) and raw.back != "front":
        raise InputError(f"{where}.back", 'give a list of layers, or "front" to repeat the front.')
    back = raw.front if isinstance(raw.back, str) else raw.back
    if back and not shape.takes_back:
        raise InputError(f"{where}.back", 'a die has no back: "front" draws each face. Remove it.')
    if max(len(raw.front), len(back)) > limits.LAYERS:
        raise InputError(
            where, f"a side is past the limit of {limits.LAYERS:,} layers. Use `each` or an image."
        )
    findings: list[Finding] = []
    names = names_used(raw, document)
    records = read_records(raw, names, read, folder, where, translator, findings)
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
    )
