"""Turns a component's rows into items, with their fields, their copies and their names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from msgspec import Struct

from printkit.core import limits, units
from printkit.core.errors import Finding, InputError, Place, shorten
from printkit.core.fields import BLANK, Truth, Word, plain, split_edges
from printkit.core.templating import filters
from printkit.core.templating.templates import Scope, expression, holds, is_template
from printkit.design import schema
from printkit.design.sources import Record, UsedNames, compared_in
from printkit.design.tables.cells import folded, meanings, words
from printkit.language.catalogues import column_suffix
from printkit.language.translations import Translator

# The columns of a table or a list of items: what their cells mean, and what looks like a slip.


COUNT_FIELDS = ("count", "qty", "quantity", "copies")
# More rows than this would repeat a number of copies.
_FEW_ROWS = 5
# What Excel makes of a typed 1-2, and of letters that a plain CSV file's code page lacks.
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_LOST_LETTERS = re.compile(r"\?{2,} \?{2,}|(?<![\w?])\?{4,}")
_MISTYPED_NUMBER = re.compile(r"[lO]|(?=.*\d)[\dOoОоIl]+")
_TWO_ALPHABETS = re.compile(
    "[а-я][aceopxy]|[aceopxyABCEHKMOPT][а-я]{2}|[АВЕКМНОРСТаеорсух][a-z]{2}|[a-z]{2}[аеорсух][a-z]"
)


def interpret_columns(records: Sequence[Record], key: str) -> Iterator[Finding]:
    """Changes the records' cells. `key` is the component's."""
    for place, name in enumerate(records[0].cells if records else ()):
        if name in ("id", "edges", *COUNT_FIELDS):
            continue
        column = [record.cells[name] for record in records]
        if meant := meanings(name, column):
            column = [meant.get(cell, cell) if type(cell) is str else cell for cell in column]
            for record, cell in zip(records, column, strict=True):
                record.cells[name] = cell
        yield from _look_alikes(records, name, column, key)
        yield from _changed_by_spreadsheet(records, name, column, key)
        answers = {bool(cell) for cell in column if type(cell) is Truth}
        # The first column holds titles, which may be Yes, No and Maybe.
        for where, _, cells, *_ in records if len(answers) == 2 and place else ():
            if type(cell := cells[name]) is str and cell and not is_template(cell):
                message = (
                    f'"{name}" holds yes and no, but "{shorten(cell, 30)}" is neither, and counts as yes. '
                    "Write yes or no."
                )
                yield Finding("warning", where, message, "neither-yes-nor-no", key=key)


def _look_alikes(
    records: Sequence[Record], name: str, column: Sequence[object], key: str
) -> Iterator[Finding]:
    """A letter in place of a digit, or a Latin one in place of a Cyrillic one."""
    for record, cell in zip(records, column, strict=True):
        if type(cell) is Word and _MISTYPED_NUMBER.fullmatch(cell):
            message = (
                f'"{name}" is "{shorten(cell, 30)}", with a letter in place of a digit. Write it in digits.'
            )
            yield Finding("warning", record.place, message, "text-as-number", key=key)
        elif type(cell) is str and not cell.isascii() and (found := _TWO_ALPHABETS.search(cell)):
            message = f'"{name}" mixes Latin and Cyrillic letters in a word, at "{found[0]}". Type it again.'
            yield Finding("warning", record.place, message, "mixed-spelling", key=key)


def _changed_by_spreadsheet(
    records: Sequence[Record], name: str, column: Sequence[object], key: str
) -> Iterator[Finding]:
    """Cells that a spreadsheet changed as they were typed or saved. What they held cannot be told."""
    for record, cell in zip(records, column, strict=True):
        if type(cell) is Word and _DATE.fullmatch(cell):
            message = (
                f'"{name}" is the date {cell} among numbers, as a spreadsheet makes of 1-2 or 1/2. '
                "Format the column as text, and type the cell again."
            )
            yield Finding("warning", record.place, message, "text-as-number", key=key)
        elif isinstance(cell, str) and "??" in cell and record.titles and _LOST_LETTERS.search(cell):
            message = (
                f'"{name}" has question marks for words, as Excel saves letters that a plain CSV file '
                "cannot hold. Save the original as CSV UTF-8 or XLSX."
            )
            yield Finding("warning", record.place, message, "code-page", key=key)


def mixed_spellings(records: Sequence[Record], names: UsedNames, key: str) -> Iterator[Finding]:
    """`Spell` or a lone `spel` among `spell`, in a column that the design compares with a word."""
    for name in records[0].cells if records else ():
        if name not in names.compared:
            continue
        texts = [
            (where, cell) for where, _, cells, *_ in records if type(cell := cells[name]) is str and cell[1:]
        ]
        usual: dict[str, str] = {}
        counts = Counter(text for _, text in texts)
        common = [text for text, count in counts.most_common() if count > 2 and _is_quoted(text, names)]
        for text, count in counts.most_common():
            is_lone = count == 1 and text.isalpha() and not _is_quoted(text, names)
            usual.setdefault(_gist(text), (is_lone and _misspelling_of(text, common)) or text)
        for where, text in texts:
            if (other := usual[_gist(text)]) != text:
                message = (
                    f'"{name}" is "{shorten(text, 30)}" here and "{shorten(other, 30)}" in other rows, '
                    "and the design tells them apart. Spell them alike."
                )
                yield Finding("warning", where, message, "mixed-spelling", key=key)


def undecided_rows(
    records: Sequence[Record], picked: Sequence[Record], compared: Collection[str], key: str
) -> Iterator[Finding]:
    """Rows that `where` drops for an empty cell, in a column that most rows fill with a word."""
    kept = {record.place for record in picked}
    for name in (name for name in (records[0].cells if records else ()) if name in compared):
        if 2 * sum(type(record.cells[name]) is str for record in records) <= len(records):
            continue
        for where, _, cells, *_ in records:
            if cells[name] == "" and where not in kept:
                message = (
                    f'"{name}" is empty, so "where" leaves this row out and nothing prints it. '
                    "Fill the cell in, or delete the row."
                )
                yield Finding("warning", where, message, "row-not-chosen", key=key)


def unused_counts(records: Sequence[Record], read: Collection[str], where: Place) -> Iterator[Finding]:
    """Columns that look like the number of copies, and that are not among those `read`."""
    names = list(records[0].cells) if records else []
    if any(name in COUNT_FIELDS for name in (*names, *read)):
        return
    for name in names:
        is_like = is_named_like_count(name)
        # A header such as # stands over the cards' own numbers as often as over their copies.
        may_be = folded(records[0].titles.get(name, "")).rstrip(".") in words("number")
        if (is_like or may_be) and name not in read:
            counts = [record.cells[name] for record in records if isinstance(record.cells[name], int)]
            if set(counts) - {1} and min(counts) >= 0 and (is_like or not is_numbering(counts)):
                header = shorten(records[0].titles.get(name, name).strip())
                message = (
                    f'"{header}" looks like a number of copies, but each row prints once. '
                    f'Rename it "count", or add: fields.count = "{{{{ {name} }}}}"'
                )
                yield Finding("warning", where, message, "unused-count")


def is_named_like_count(column: str) -> bool:
    """Whether a column's name says "copies" in some way, as `amount` and `брой` do."""
    title = folded(column).replace("_", " ").strip()
    if title in words("count") or not words("count_word").isdisjoint(title.split()):
        return True
    return bool(_misspelling_of(column, COUNT_FIELDS))


def is_numbering(numbers: Sequence[int]) -> bool:
    """Whether these look like the cards' own numbers, perhaps with gaps, sorted anew or begun again."""
    steps = [after - before for before, after in pairwise(numbers)]
    if all(step > 0 for step in steps) or 3 * steps.count(1) >= 2 * len(steps):
        return True
    is_distinct = len(set(numbers)) == len(numbers)
    return is_distinct and (len(numbers) > _FEW_ROWS or max(numbers) == len(numbers))


def _gist(text: str) -> str:
    """A word without what a reader overlooks: case, a full stop, no-break spaces and wide letters."""
    return folded(unicodedata.normalize("NFKC", text)).rstrip(".")


def _is_quoted(text: str, names: UsedNames) -> bool:
    return f"'{text}'" in names.source or f'"{text}"' in names.source


def _misspelling_of(text: str, known: Sequence[str]) -> str:
    """A letter is swapped, doubled or dropped. `mount` and `cost` are words of their own."""
    close = get_close_matches(text, [word for word in known if set(text) <= set(word)], 1, 0.8)
    return close[0] if close else ""


# A component's records → its items: picked by `where`, with their fields and their copies.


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
    where: Place,
    translator: Translator,
    findings: list[Finding],
) -> tuple[Item, ...]:
    key, sample = where.dotted_key, records[0].cells if records else {}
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
        picked = _picked(raw, records, where.at("where"), translator)
        if records and not picked:
            message = (
                f"{shorten(raw.where)} holds for no item, so nothing prints. Check its spelling and case."
            )
            findings.append(Finding("warning", where.at("where"), message, "no-items"))
        findings += undecided_rows(records, picked, compared_in(raw.where), key) if raw.table else ()
        records = picked
    items: dict[str, Item] = {}
    pieces = 0
    for record in records:
        place, position = record.place, len(items) + 1
        if record.cells.get("id") is BLANK:
            record.cells["id"] = position
        with filters.collected() as found:
            fields, translations = _fields(raw, record, position, len(records), translator)
        for code, message in found:
            findings.append(Finding("warning", place, message, code, key=key))
        try:
            copies = count * _own_count({**fields, **record.fixed} if record.fixed else fields, place)
        except InputError as error:
            # A row of units has no count, and that is not what is wrong with it.
            if any(found.code == "doubtful-row" and found.place == place for found in findings):
                hint = "The row is unlike the others: delete it if it is not a piece."
                raise InputError(error.place, f"{error.message} {hint}") from None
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
    printed = {item.place for item in items.values()}
    findings[:] = (
        found for found in findings if found.code not in _ONLY_IF_PRINTED or found.place in printed
    )
    return tuple(items.values())


def _fields(
    raw: schema.ComponentTable, record: Record, position: int, total: int, translator: Translator
) -> tuple[dict[str, Any], dict[str, dict[str, Any]] | None]:
    if not (raw.fields or raw.items):
        return translator.fields(record.cells, position, record.place)
    # Templates read these, but they are no fields: an item that only moves has not changed.
    names = {"row": record.row, "total": total}
    lent = {name: names[name] for name in names if name not in record.cells and name not in raw.fields}
    fields, translations = translator.fields(record.cells | lent, position, record.place, record.fixed)
    for each in (fields, *(translations or {}).values()):
        for name in lent:
            each.pop(name, None)
    return fields, translations


def _picked(
    raw: schema.ComponentTable, records: list[Record], where: Place, translator: Translator
) -> list[Record]:
    """The fields of the rows that are left to other components are worked out only if `where` reads them."""
    scope: Scope = next(iter(translator.scopes.values()))
    picked, place = [], where
    try:
        test = expression(raw.where or "true")
        for position, record in enumerate(records, 1):
            place = where.with_detail(f" (for {record.place})")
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


def _own_count(fields: Mapping[str, Any], where: Place) -> int:
    found = None
    for name in COUNT_FIELDS:
        if name in fields and fields[name] != "":
            try:
                copies = units.whole(fields[name])
            except ValueError as error:
                raise InputError(where.in_column(name), str(error)) from None
            if found and found[1] != copies:
                raise InputError(
                    where, f'"{found[0]}" and "{name}" give different counts. Rename one of them.'
                )
            found = name, copies
    return found[1] if found else 1


# Items in words, for reports and the terminal.


NAME_FIELDS = ("name", "title")


def is_clerical(field: str, languages: Sequence[str]) -> bool:
    """Does it only translate another field, or count copies?"""
    return field in COUNT_FIELDS or field.endswith(tuple(map(column_suffix, languages)))


def item_name(component: str, item: Item) -> str:
    """What people would call it: its name or title, or else its id, or else its first short fields."""
    for field in NAME_FIELDS:
        if name := shorten(plain(item.fields.get(field))):
            return name
    if "id" in item.fields:
        return f"{component} {item.id}"
    texts = (plain(value) for field, value in item.fields.items() if field not in COUNT_FIELDS)
    return " ".join([component, *[text for text in texts if 0 < len(text) <= 12][:3]])


def item_details(item: Item, languages: Sequence[str]) -> str:
    """What a player would read on it, besides its name."""
    return "; ".join(
        f"{field}: {shorten(plain(value), 200)}"
        for field, value in item.fields.items()
        if plain(value) and field not in ("id", *NAME_FIELDS) and not is_clerical(field, languages)
    )
