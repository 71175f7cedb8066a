"""A component's records → its items: picked by `where`, with their fields and their copies."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from printkit import limits
from printkit.design import schema
from printkit.design.columns import (
    COUNT_FIELDS,
    interpret_columns,
    mixed_spellings,
    undecided_rows,
    unused_counts,
)
from printkit.design.sources import Record, UsedNames, compared_in
from printkit.errors import Finding, InputError, shorten
from printkit.language.translations import Translator
from printkit.templating import doubts
from printkit.templating.templates import Scope, expression, holds
from printkit.values import units
from printkit.values.fields import BLANK, plain, split_edges

# These say that a row prints, which `where` or a count of 0 may prevent.
_ONLY_IF_PRINTED = ("hidden-row", "doubtful-row")


class Item(Struct, frozen=True, eq=False, gc=False):
    """One kind of piece. `fields` are in the design's first language; `where` names its row."""

    id: str
    position: int
    copies: int
    fields: Mapping[str, Any]
    where: str
    translations: Mapping[str, Mapping[str, Any]] | None = None
    row: int = 0

    def fields_in(self, lang: str) -> Mapping[str, Any]:
        return self.translations.get(lang, self.fields) if self.translations else self.fields

    def name_in(self, lang: str) -> Any:
        """What a player would call it: its `name`, `title` or `number`. Empty if it has none."""
        fields = self.fields_in(lang)
        named = (fields.get(key) for key in ("name", "title", "number"))
        return next((name for name in named if name not in (None, "")), "")


def read_items(
    raw: schema.ComponentTable,
    names: UsedNames,
    records: list[Record],
    count: int,
    where: str,
    translator: Translator,
    findings: list[Finding],
) -> tuple[Item, ...]:
    key, sample = where.rpartition(", ")[2], records[0].cells if records else {}
    if raw.items is None:
        translator.reserve(len(records) * (len(sample) + len(raw.fields)) * len(translator.scopes), where)
    if raw.table is not None or raw.items is not None:
        findings += interpret_columns(records, key)
        findings += mixed_spellings(records, names, key)
        findings += unused_counts(records, names.read | raw.fields.keys(), where)
    translator.learn(sample, raw.fields, typed=raw.items is not None, where=where)
    for record in records if "edges" in sample and raw.items is None else ():
        record.cells["edges"] = split_edges(record.cells["edges"])
    if raw.where is not None:
        picked = _picked(raw, records, f"{where}.where", translator)
        if records and not picked:
            message = (
                f"{shorten(raw.where)} holds for no item, so nothing prints. Check its spelling and case."
            )
            findings.append(Finding("warning", f"{where}.where", message, "no-items"))
        findings += undecided_rows(records, picked, compared_in(raw.where), key) if raw.table else ()
        records = picked
    items: dict[str, Item] = {}
    pieces = 0
    for record in records:
        place, position = record.where, len(items) + 1
        if record.cells.get("id") is BLANK:
            record.cells["id"] = position
        with doubts.collected() as found:
            fields, translations = _fields(raw, record, position, len(records), translator)
        for code, message in found:
            findings.append(Finding("warning", place, message, code, key=key))
        try:
            copies = count * _own_count(fields, place)
        except InputError as error:
            # A row of units has no count, and that is not what is wrong with it.
            if any(found.code == "doubtful-row" and found.where == place for found in findings):
                hint = "The row is unlike the others: delete it if it is not a piece."
                raise InputError(error.where, f"{error.message} {hint}") from None
            raise
        if not copies:
            continue
        if (pieces := pieces + copies) > limits.PIECES:
            raise InputError(place, f"this goes past the limit of {limits.PIECES:,} pieces. Lower the count.")
        name = plain(fields.get("id", "")) or str(position)
        if name in items:
            raise InputError(
                place, f'the id "{name}" is also that of {items[name].where}. Give each its own.'
            )
        items[name] = Item(name, position, copies, fields, place, translations, record.row)
    printed = {item.where for item in items.values()}
    findings[:] = (
        found for found in findings if found.code not in _ONLY_IF_PRINTED or found.where in printed
    )
    return tuple(items.values())


def _fields(
    raw: schema.ComponentTable, record: Record, position: int, total: int, translator: Translator
) -> tuple[dict[str, Any], dict[str, dict[str, Any]] | None]:
    if not (raw.fields or raw.items):
        return translator.fields(record.cells, position, record.where)
    # Templates read these, but they are no fields: an item that only moves has not changed.
    names = {"row": record.row, "total": total}
    lent = {name: names[name] for name in names if name not in record.cells and name not in raw.fields}
    fields, translations = translator.fields(record.cells | lent, position, record.where)
    for each in (fields, *(translations or {}).values()):
        for name in lent:
            each.pop(name, None)
    return fields, translations


def _picked(
    raw: schema.ComponentTable, records: list[Record], where: str, translator: Translator
) -> list[Record]:
    """The fields of the rows that are left to other components are worked out only if `where` reads them."""
    scope: Scope = next(iter(translator.scopes.values()))
    picked, place = [], where
    try:
        test = expression(raw.where or "true")
        for position, record in enumerate(records, 1):
            place = f"{where} (for {record.where})"
            own = {"id": position, "position": position, "row": record.row, "total": len(records)}
            known = {**scope, **own, **record.cells}
            if (
                raw.items
                or test.names & raw.fields.keys()
                or any(f"{name}_{scope['lang']}" in known for name in test.names)
            ):
                known |= _fields(raw, record, position, len(records), translator)[0]
            if holds(test, known):
                picked.append(record)
    except ValueError as error:
        raise InputError(place, str(error)) from None
    return picked


def _own_count(fields: Mapping[str, Any], where: str) -> int:
    found = None
    for name in COUNT_FIELDS:
        if name in fields and fields[name] != "":
            try:
                copies = units.whole(fields[name])
            except ValueError as error:
                raise InputError(f'{where}, "{name}"', str(error)) from None
            if found and found[1] != copies:
                raise InputError(
                    where, f'"{found[0]}" and "{name}" give different counts. Rename one of them.'
                )
            found = name, copies
    return found[1] if found else 1
