"""Turns a component's rows into items, with their fields, their copies and their names."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from printkit.core import limits, units
from printkit.core.errors import Finding, InputError, Place, faults_at, shorten
from printkit.core.fields import BLANK, plain, split_edges
from printkit.core.templating import filters
from printkit.core.templating.templates import Scope, expression, holds
from printkit.design import schema
from printkit.design.fields import FieldEvaluator
from printkit.design.sources import Record, column_names, compared_in
from printkit.language.catalogues import column_suffix

COUNT_FIELDS = ("count", "qty", "quantity", "copies")
NAME_FIELDS = ("name", "title")
# These say that a row prints, which `where` or a count of 0 may prevent.
_ONLY_IF_PRINTED = ("hidden-row", "doubtful-row")


class Item(Struct, frozen=True, eq=False, gc=False):
    """One kind of piece. `fields` are in the design's first language; `place` is its row."""

    id: str
    position: int
    copies: int
    fields: Mapping[str, Any]
    place: Place
    translations: Mapping[str, Mapping[str, Any]] | None = None
    row: int = 0

    @property
    def where(self) -> str:
        """Its place in words."""
        return str(self.place)

    def fields_in(self, lang: str) -> Mapping[str, Any]:
        """Its fields as they are printed in one language."""
        return self.translations.get(lang, self.fields) if self.translations else self.fields

    def name_in(self, lang: str) -> Any:
        """What a player would call it: its `name`, `title` or `number`. Empty if it has none."""
        fields = self.fields_in(lang)
        for key in (*NAME_FIELDS, "number"):
            if fields.get(key) not in (None, ""):
                return fields[key]
        return ""


def read_items(
    raw: schema.ComponentTable,
    records: list[Record],
    count: int,
    where: Place,
    evaluator: FieldEvaluator,
    findings: list[Finding],
) -> tuple[Item, ...]:
    """An item for each record that `raw.where` keeps and that has copies. Adds to `findings`."""
    columns = column_names(records)
    evaluator.start_component(columns, raw.fields, has_templates=raw.items is not None, where=where)
    if "edges" in columns and raw.items is None:
        for record in records:
            record.cells["edges"] = split_edges(record.cells["edges"])
    if raw.where is not None:
        picked = _picked(raw, records, where.at("where"), evaluator)
        if records and not picked:
            message = (
                f"{shorten(raw.where)} holds for no item, so nothing prints. Check its spelling and case."
            )
            findings.append(Finding("warning", where.at("where"), message, "no-items"))
        if raw.table:
            findings += _undecided_rows(records, picked, compared_in(raw.where), where.dotted_key)
        records = picked

    items: dict[str, Item] = {}
    pieces = 0
    for record in records:
        position = len(items) + 1
        if record.cells.get("id") is BLANK:
            record.cells["id"] = position
        with filters.collected() as warnings:
            fields, translations = _fields(raw, record, position, len(records), evaluator)
        for code, message in warnings:
            findings.append(Finding("warning", record.place, message, code, key=where.dotted_key))
        copies = count * _copies_of(record, fields, findings)
        if not copies:
            continue
        pieces += copies
        if pieces > limits.PIECES:
            message = f"this goes past the limit of {limits.PIECES:,} pieces. Lower the count."
            raise InputError(record.place, message)
        item_id = plain(fields.get("id", "")) or str(position)
        if item_id in items:
            message = f'the id "{item_id}" is also that of {items[item_id].where}. Give each its own.'
            raise InputError(record.place, message)
        items[item_id] = Item(item_id, position, copies, fields, record.place, translations, record.row)

    if findings:
        printed = {item.place for item in items.values()}
        findings[:] = [
            found for found in findings if found.code not in _ONLY_IF_PRINTED or found.place in printed
        ]
    return tuple(items.values())


def _fields(
    raw: schema.ComponentTable, record: Record, position: int, total: int, evaluator: FieldEvaluator
) -> tuple[dict[str, Any], dict[str, dict[str, Any]] | None]:
    """A record's fields in the first language, and in the others."""
    if not (raw.fields or raw.items):
        return evaluator.fields(record.cells, position, record.place)
    # Templates read these, but they are no fields: an item that only moves has not changed.
    temporary = {}
    for name, value in (("row", record.row), ("total", total)):
        if name not in record.cells and name not in raw.fields:
            temporary[name] = value
    fields, translations = evaluator.fields(record.cells | temporary, position, record.place, record.fixed)
    for in_language in (fields, *(translations or {}).values()):
        for name in temporary:
            in_language.pop(name, None)
    return fields, translations


def _picked(
    raw: schema.ComponentTable, records: list[Record], where: Place, evaluator: FieldEvaluator
) -> list[Record]:
    """The records for which the component's `where` holds."""
    scope: Scope = next(iter(evaluator.scopes.values()))
    with faults_at(where):
        condition = expression(raw.where or "true")
    # The other rows may belong to other components, so their fields are worked out only if need be.
    translated_names = {f"{name}_{scope['lang']}" for name in condition.names}
    reads_translation = not translated_names.isdisjoint(column_names(records))
    needs_fields = raw.items or reads_translation or not condition.names.isdisjoint(raw.fields)
    picked = []
    for position, record in enumerate(records, 1):
        own = {"id": position, "position": position, "row": record.row, "total": len(records)}
        known = {**scope, **own, **record.cells}
        try:
            if needs_fields:
                known |= _fields(raw, record, position, len(records), evaluator)[0]
            if holds(condition, known):
                picked.append(record)
        except ValueError as error:
            raise InputError(where.with_detail(f" (for {record.place})"), str(error)) from None
    return picked


def _undecided_rows(
    records: Sequence[Record], picked: Sequence[Record], compared: Collection[str], key: str
) -> Iterator[Finding]:
    """Rows that `where` drops for an empty cell, in a column that most rows fill with a word."""
    kept = {record.place for record in picked}
    for name in column_names(records):
        if name not in compared:
            continue
        if 2 * sum(type(record.cells[name]) is str for record in records) <= len(records):
            continue
        for record in records:
            if record.cells[name] == "" and record.place not in kept:
                message = (
                    f'"{name}" is empty, so "where" leaves this row out and nothing prints it. '
                    "Fill the cell in, or delete the row."
                )
                yield Finding("warning", record.place, message, "row-not-chosen", key=key)


def _copies_of(record: Record, fields: Mapping[str, Any], findings: Sequence[Finding]) -> int:
    if record.fixed:
        fields = {**record.fixed, **fields}
    try:
        return _own_count(fields, record.place)
    except InputError as error:
        # A row of units has no count, and that is not what is wrong with it.
        if any(found.code == "doubtful-row" and found.place == record.place for found in findings):
            hint = "The row is unlike the others: delete it if it is not a piece."
            raise InputError(error.place, f"{error.message} {hint}") from None
        raise


def _own_count(fields: Mapping[str, Any], where: Place) -> int:
    """What the item's `count`, or a field that means the same, says. Without one it is 1."""
    copies = 1
    given_by = None
    for name in COUNT_FIELDS:
        if fields.get(name, "") == "":
            continue
        try:
            number = units.whole(fields[name])
        except ValueError as error:
            raise InputError(where.in_column(name), str(error)) from None
        if given_by and number != copies:
            raise InputError(where, f'"{given_by}" and "{name}" give different counts. Rename one of them.')
        copies = number
        given_by = name
    return copies


def is_clerical(field: str, languages: Sequence[str]) -> bool:
    """Does it only translate another field, or count copies?"""
    return field in COUNT_FIELDS or field.endswith(tuple(map(column_suffix, languages)))


def item_name(component: str, item: Item) -> str:
    """What people would call it: its name or title, or else its id, or else its first short fields."""
    for field in NAME_FIELDS:
        name = shorten(plain(item.fields.get(field)))
        if name:
            return name
    if "id" in item.fields:
        return f"{component} {item.id}"
    short_texts = []
    for field, value in item.fields.items():
        if field not in COUNT_FIELDS and 0 < len(plain(value)) <= 12:
            short_texts.append(plain(value))
    return " ".join([component, *short_texts[:3]])


def item_details(item: Item, languages: Sequence[str]) -> str:
    """What a player would read on it, besides its name."""
    details = []
    for field, value in item.fields.items():
        if plain(value) and field not in ("id", *NAME_FIELDS) and not is_clerical(field, languages):
            details.append(f"{field}: {shorten(plain(value), 200)}")
    return "; ".join(details)
