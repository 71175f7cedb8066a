"""Reads one component of a design: its shape, its items and its layers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from printkit.core import limits, units
from printkit.core.errors import Finding, InputError, Place, faults_at
from printkit.core.fields import plain
from printkit.core.keys import Text
from printkit.core.templating.templates import evaluate
from printkit.design import schema
from printkit.design.cell_changes import CellChange, RowLabel, change_cells
from printkit.design.columns import interpret_columns, mixed_spellings, unused_counts
from printkit.design.fields import FieldEvaluator
from printkit.design.items import Item, read_items
from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.registry import read_shape
from printkit.design.sources import Record, column_names, names_used, read_records
from printkit.graphics.art.loading import read_silhouette

# A component's name becomes a file's, on any system.
_COMPONENT_NAME = re.compile(r"\w[\w -]{0,79}(?<! )")
DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.I)
_TAKEN_NAMES = re.compile(f"box|(rules|guide)-.*|{DEVICES.pattern}", re.I)


class Component(Struct, frozen=True, eq=False):
    """Pieces with one shape and one layout. `pieces` counts every copy of every item."""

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
    # What was found in reading its items.
    findings: tuple[Finding, ...] = ()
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
    """Refuse a component whose name cannot be that of its PDF."""
    if not _COMPONENT_NAME.fullmatch(name):
        raise InputError(where, "this name cannot be a file's name. Use only letters, digits, - and _.")
    if not is_free_name(name, earlier):
        raise InputError(where, f"{name}.pdf would clash with another file. Rename the component.")


def read_component(
    name: str,
    document: schema.DesignFile,
    folder: Path,
    where: Place,
    evaluator: FieldEvaluator,
    scope: Any,
    changes: Sequence[CellChange],
) -> Component:
    """One component of the design. Its own keys are worked out in `scope`, that of the first language."""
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
    records = read_records(raw, names, read, folder, where, evaluator, findings)
    change_cells(records, [change for change in changes if change.component == name], raw.fields)
    count = read("count", units.whole, total=len(records))
    if raw.items is None:
        evaluator.reserve(len(records) * (len(column_names(records)) + len(raw.fields)), where)
    if raw.table is not None or raw.items is not None:
        findings += interpret_columns(records, where.dotted_key)
        findings += mixed_spellings(records, names, where.dotted_key)
        findings += unused_counts(records, names.read | raw.fields.keys(), where)
    items = read_items(raw, records, count, where, evaluator, findings)
    stock = read("stock", lambda value: units.choice(value, schema.STOCKS)) or shape.stock
    return Component(
        name=name,
        place=where,
        shape=shape,
        items=items,
        count=count,
        pieces=sum(item.copies for item in items),
        front=tuple(raw.front),
        back=tuple(back),
        expect=tuple(raw.expect),
        print=raw.print,
        stock=stock,
        title=raw.name,
        findings=tuple(findings),
        left_out=_left_out(records, items),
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


def origin(components: Mapping[str, schema.ComponentTable], name: str, key: str) -> str:
    """The component under which a key of `name`, such as `front`, is written."""
    value = getattr(components[name], key)
    while (base := components[name].extends) and getattr(components[base], key) == value:
        name = base
    return name
