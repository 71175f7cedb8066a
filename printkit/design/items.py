"""A component's source (a table, a list, a range or arrangements) → its items."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from printkit import limits
from printkit.design import schema
from printkit.design.arrangements import arrangements, count_arrangements
from printkit.errors import InputError
from printkit.files.reading import find_file
from printkit.language.translations import Translator
from printkit.shapes import KeyReader
from printkit.tables import read_table
from printkit.values import units
from printkit.values.fields import BLANK, plain, split_edges

COUNT_FIELDS = ("count", "qty", "quantity", "copies")
_SOURCES = ("table", "items", "range", "arrangements")

# Where a record is written, and its fields.
Record = tuple[str, dict[str, Any]]


class Item(Struct, frozen=True, eq=False):
    """One kind of piece. `fields` are in the design's first language; `where` names its row."""

    id: str
    position: int
    copies: int
    fields: Mapping[str, Any]
    where: str
    translations: Mapping[str, Mapping[str, Any]] | None = None

    def fields_in(self, lang: str) -> Mapping[str, Any]:
        return self.translations.get(lang, self.fields) if self.translations else self.fields


def read_items(
    raw: schema.ComponentTable, read: KeyReader, count: int, folder: Path, where: str, translator: Translator
) -> tuple[Item, ...]:
    records = _records(raw, read, folder, where, translator)
    if raw.items is None:
        translator.reserve(
            len(records) * (len(records[0][1]) + len(raw.fields)) * len(translator.scopes), where
        )
    translator.learn(records[0][1] if records else {}, raw.fields, typed=raw.items is not None, where=where)
    items: dict[str, Item] = {}
    pieces = 0
    for place, record in records:
        if "edges" in record and raw.items is None:
            record["edges"] = split_edges(record["edges"])
        position = len(items) + 1
        if record.get("id") is BLANK:
            record["id"] = position
        fields, translations = translator.fields(record, position, place)
        copies = count * _own_count(fields, place)
        if not copies:
            continue
        if (pieces := pieces + copies) > limits.PIECES:
            raise InputError(place, f"this goes past the limit of {limits.PIECES:,} pieces. Lower the count.")
        name = plain(fields.get("id", "")) or str(position)
        if name in items:
            raise InputError(
                place, f'the id "{name}" is also that of {items[name].where}. Give each its own.'
            )
        items[name] = Item(name, position, copies, fields, place, translations)
    return tuple(items.values())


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


def _records(
    raw: schema.ComponentTable, read: KeyReader, folder: Path, where: str, translator: Translator
) -> list[Record]:
    sources = [key for key in _SOURCES if getattr(raw, key) is not None]
    if len(sources) > 1:
        raise InputError(where, f'items cannot come from both "{sources[0]}" and "{sources[1]}". Keep one.')
    if raw.table is not None:
        name = read("table", str)
        path = read("table", lambda value: find_file(folder, str(value)))
        rows = read_table(path, name, raw, where.rpartition(", ")[2], tuple(translator.scopes))
        return [(f"{name}, row {row.number}", row.cells) for row in rows]
    if raw.items is not None:
        # As in a table, a field that only some items have is empty in the others.
        blanks = {key: BLANK for item in raw.items for key in item}
        translator.reserve(len(raw.items) * (len(blanks) + len(raw.fields)) * len(translator.scopes), where)
        return [(f"{where}.items[{index}]", blanks | item) for index, item in enumerate(raw.items)]
    if raw.range is not None:
        return [(f"{where}, number {number}", {"number": number}) for number in read("range", _numbers)]
    if raw.arrangements is not None:
        orders = enumerate(arrangements(read("arrangements", _colors)), 1)
        return [(f"{where}, number {number}", {"edges": edges, "number": number}) for number, edges in orders]
    return [(where, {})]


def _numbers(value: Any) -> range:
    if not isinstance(value, tuple) or len(value) != 2:
        raise ValueError("give the first and the last number, such as [21, 36].")
    first, last = (units.whole(end, -(10**15)) for end in value)
    if first > last:
        raise ValueError(f"the range runs backwards. Write [{last}, {first}].")
    if last - first >= limits.PIECES:
        raise ValueError(f"the range goes past the limit of {limits.PIECES:,} pieces. Shorten it.")
    return range(first, last + 1)


def _colors(value: Any) -> tuple[str, ...]:
    colors = split_edges(value)
    if not colors:
        raise ValueError("the list is empty. Give a colour for each edge.")
    if len(colors) > limits.EDGES:
        raise ValueError(
            f"arrangements of {len(colors)} colours are past the limit of {limits.EDGES}. List fewer."
        )
    if (count := count_arrangements(colors)) > limits.PIECES:
        raise ValueError(
            f"{count:,} arrangements are past the limit of {limits.PIECES:,} pieces. List fewer colours."
        )
    return colors
