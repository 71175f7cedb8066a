"""`--set cards:bear.points=9`: one cell of a table is changed as it is read, and its file is not."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from printkit.core import units
from printkit.core.errors import InputError, faults_at, shorten, suggest
from printkit.core.fields import BLANK
from printkit.design import schema
from printkit.design.items import COUNT_FIELDS
from printkit.design.sources import SOURCES, Record
from printkit.design.tables.cells import typed_cell
from printkit.design.tables.grid import TableOptions
from printkit.design.tables.header import field_name

# A colon before any dot tells a cell from a key of the design.
_CELL_KEY = re.compile(r"[^.:]*:")
_LISTED_IDS = 12


class CellChange(NamedTuple):
    """A new value for one field of one row. `row` counts the rows of the component's source from 0."""

    key: str
    component: str
    row: int
    field: str
    value: Any


class RowLabel(NamedTuple):
    """What a row can be called: its item's id and its name. Either may be empty."""

    id: str
    name: str


def is_cell_key(key: str) -> bool:
    """Whether the key of a `--set` names a cell, as `cards:bear.points` does."""
    return _CELL_KEY.match(key) is not None


def locate_cell(
    key: str, value: Any, document: schema.DesignFile, labels: Mapping[str, Sequence[RowLabel]]
) -> list[CellChange]:
    """The change, once for each component that reads the row. `labels` are the rows of each component."""
    where = f"--set {shorten(key)}"
    component, _, rest = key.partition(":")
    row, _, field = rest.rpartition(".")
    component, row, field = component.strip(), row.strip(), field.strip()
    if not (component and row and field):
        raise InputError(where, "write COMPONENT:ID.FIELD=VALUE, such as cards:bear.points=9.")
    if component not in labels:
        raise InputError(where, f'there is no component "{shorten(component)}". {suggest(component, labels)}')
    index = _find_row(row, component, labels[component], where)
    changes = []
    for name in document.components:
        if _reads_rows_of(name, component, document):
            changes.append(CellChange(key, name, index, field, value))
    return changes


def _find_row(asked: str, component: str, labels: Sequence[RowLabel], where: str) -> int:
    """By its id, or else by its name, which is all that a person knows of a table with no ids."""
    for index, label in enumerate(labels):
        if label.id == asked:
            return index
    named = [index for index, label in enumerate(labels) if label.name == asked]
    if len(named) == 1:
        return named[0]
    if named:
        ids = ", ".join(labels[index].id for index in named[:_LISTED_IDS])
        raise InputError(where, f'several items are called "{shorten(asked)}". Give one of their ids: {ids}.')
    raise InputError(where, f'{component} has no item "{shorten(asked)}". {_nearest_row(asked, labels)}')


def _nearest_row(asked: str, labels: Sequence[RowLabel]) -> str:
    ids = [label.id for label in labels if label.id]
    by_spelling = {label.name.lower(): label.name for label in labels if label.name}
    by_spelling |= {each.lower(): each for each in ids}
    close = get_close_matches(asked.lower()[:100], by_spelling, n=1)
    if close:
        return f'Did you mean "{by_spelling[close[0]]}"?'
    if len(ids) > _LISTED_IDS:
        return f"Its ids run from {ids[0]} to {ids[-1]}."
    return suggest(asked, ids, listed=_LISTED_IDS)


def _reads_rows_of(name: str, other: str, document: schema.DesignFile) -> bool:
    """Whether the component `name` reads the same table as `other`, or takes its items by `extends`."""
    own, others = document.components[name], document.components[other]
    for key in (*SOURCES, *TableOptions.__struct_fields__):
        if getattr(own, key) != getattr(others, key):
            return False
    if name == other or own.table is not None:
        return True
    return own.extends is not None and _reads_rows_of(own.extends, other, document)


def change_cells(records: list[Record], changes: Sequence[CellChange], computed: Mapping[str, Any]) -> None:
    """Put one component's changes into its records. `computed` are its computed fields."""
    for change in changes:
        if change.row >= len(records):
            continue  # A range may be shorter for another number of players.
        record = records[change.row]
        known = [*record.cells, *computed]
        field = _find_field(change.field, known)
        if field is None:
            if change.component != change.key.partition(":")[0].strip():
                continue  # It is a computed field of another component that reads this table.
            remedy = suggest(change.field, [*known, "count"])
            message = f'{change.component} has no field "{shorten(change.field)}". {remedy}'
            raise InputError(f"--set {shorten(change.key)}", message)
        value = _cell_value(change, field)
        if field in record.cells:
            record.cells[field] = value
        else:
            records[change.row] = record._replace(fixed={**record.fixed, field: value})


def _find_field(asked: str, known: Sequence[str]) -> str | None:
    """A column may be given by its header, and `count` is whichever field holds the copies."""
    for field in (asked, field_name(asked)):
        if field in known:
            return field
    if asked in COUNT_FIELDS:
        return next((field for field in COUNT_FIELDS if field in known), "count")
    return None


def _cell_value(change: CellChange, field: str) -> Any:
    value = change.value
    if value is None:
        return BLANK
    if isinstance(value, str):
        value = typed_cell(value, field)
    if field in COUNT_FIELDS and value != "":
        with faults_at(f"--set {shorten(change.key)}"):
            units.whole(value)
    return value
