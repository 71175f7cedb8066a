"""The columns of a table or a list of items: what their cells mean, and what looks like a slip."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

from printkit.design.sources import Record
from printkit.errors import Finding, shorten
from printkit.tables.meanings import meanings
from printkit.tables.vocabulary import folded, words
from printkit.templating.templates import is_template
from printkit.values.fields import Truth

COUNT_FIELDS = ("count", "qty", "quantity", "copies")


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
        answers = {bool(cell) for cell in column if type(cell) is Truth}
        # The first column holds titles, which may be Yes, No and Maybe.
        for where, _, cells in records if len(answers) == 2 and place else ():
            if type(cell := cells[name]) is str and cell and not is_template(cell):
                message = (
                    f'"{name}" holds yes and no, but "{shorten(cell, 30)}" is neither, and counts as yes. '
                    "Write yes or no."
                )
                yield Finding("warning", where, message, "neither-yes-nor-no", key=key)


def mixed_spellings(records: Sequence[Record], compared: Collection[str], key: str) -> Iterator[Finding]:
    """`Spell` among `spell`, in a column that the design compares with a word."""
    for name in records[0].cells if records else ():
        if name not in compared:
            continue
        texts = [
            (where, cell) for where, _, cells in records if type(cell := cells[name]) is str and cell[1:]
        ]
        usual: dict[str, str] = {}
        for text, _ in Counter(text for _, text in texts).most_common():
            usual.setdefault(folded(text), text)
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
        if (is_like or _is_misspelt(name)) and name not in read:
            counts = {record.cells[name] for record in records if isinstance(record.cells[name], int)}
            if counts - {1} and min(counts) >= 0:
                message = (
                    f'"{name}" looks like a number of copies, but each row prints once. Rename it "count", '
                    f'or add: fields.count = "{{{{ {name} }}}}"'
                )
                yield Finding("warning", where, message, "unused-count")


def _is_misspelt(name: str) -> bool:
    """A letter is swapped, doubled or dropped. `mount` and `cost` are words of their own."""
    close = get_close_matches(name, COUNT_FIELDS, 1, 0.8)
    return bool(close) and set(name) <= set(close[0])
