"""The columns of a table or a list of items: what their cells mean, and what looks like a slip."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

from printkit.design.sources import Record, UsedNames
from printkit.errors import Finding, shorten
from printkit.tables.meanings import meanings
from printkit.tables.vocabulary import folded, words
from printkit.templating.templates import is_template
from printkit.values.fields import Truth, Word

COUNT_FIELDS = ("count", "qty", "quantity", "copies")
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
        answers = {bool(cell) for cell in column if type(cell) is Truth}
        # The first column holds titles, which may be Yes, No and Maybe.
        for where, _, cells in records if len(answers) == 2 and place else ():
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
            yield Finding("warning", record.where, message, "text-as-number", key=key)
        elif type(cell) is str and not cell.isascii() and (found := _TWO_ALPHABETS.search(cell)):
            message = f'"{name}" mixes Latin and Cyrillic letters in a word, at "{found[0]}". Type it again.'
            yield Finding("warning", record.where, message, "mixed-spelling", key=key)


def mixed_spellings(records: Sequence[Record], names: UsedNames, key: str) -> Iterator[Finding]:
    """`Spell` or a lone `spel` among `spell`, in a column that the design compares with a word."""
    for name in records[0].cells if records else ():
        if name not in names.compared:
            continue
        texts = [
            (where, cell) for where, _, cells in records if type(cell := cells[name]) is str and cell[1:]
        ]
        usual: dict[str, str] = {}
        counts = Counter(text for _, text in texts)
        common = [text for text, count in counts.most_common() if count > 2 and _is_quoted(text, names)]
        for text, count in counts.most_common():
            is_lone = count == 1 and text.isalpha() and not _is_quoted(text, names)
            usual.setdefault(folded(text), (is_lone and _misspelling_of(text, common)) or text)
        for where, text in texts:
            if (other := usual[folded(text)]) != text:
                message = (
                    f'"{name}" is "{shorten(text, 30)}" here and "{shorten(other, 30)}" in other rows, '
                    "and the design tells them apart. Spell them alike."
                )
                yield Finding("warning", where, message, "mixed-spelling", key=key)


def undecided_rows(
    records: Sequence[Record], picked: Sequence[Record], compared: Collection[str], key: str
) -> Iterator[Finding]:
    """Rows that `where` drops for an empty cell, in a column that most rows fill with a word."""
    kept = {record.row for record in picked}
    for name in (name for name in (records[0].cells if records else ()) if name in compared):
        if 2 * sum(type(record.cells[name]) is str for record in records) <= len(records):
            continue
        for where, row, cells in records:
            if cells[name] == "" and row not in kept:
                message = (
                    f'"{name}" is empty, so "where" leaves this row out and nothing prints it. '
                    "Fill the cell in, or delete the row."
                )
                yield Finding("warning", where, message, "row-not-chosen", key=key)


def unused_counts(records: Sequence[Record], read: Collection[str], where: str) -> Iterator[Finding]:
    """Columns that look like the number of copies, and that are not among those `read`."""
    names = list(records[0].cells) if records else []
    if any(name in COUNT_FIELDS for name in (*names, *read)):
        return
    for name in names:
        title = folded(name).replace("_", " ").strip()
        is_like = title in words("count") or not words("count_word").isdisjoint(title.split())
        if (is_like or _misspelling_of(name, COUNT_FIELDS)) and name not in read:
            counts = {record.cells[name] for record in records if isinstance(record.cells[name], int)}
            if counts - {1} and min(counts) >= 0:
                message = (
                    f'"{name}" looks like a number of copies, but each row prints once. Rename it "count", '
                    f'or add: fields.count = "{{{{ {name} }}}}"'
                )
                yield Finding("warning", where, message, "unused-count")


def _is_quoted(text: str, names: UsedNames) -> bool:
    return f"'{text}'" in names.source or f'"{text}"' in names.source


def _misspelling_of(text: str, known: Sequence[str]) -> str:
    """A letter is swapped, doubled or dropped. `mount` and `cost` are words of their own."""
    close = get_close_matches(text, [word for word in known if set(text) <= set(word)], 1, 0.8)
    return close[0] if close else ""
