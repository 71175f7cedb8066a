"""The columns of a table or a list of items: what their cells mean, and what looks like a slip."""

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
        meant = meanings(name, [record.cells[name] for record in records])
        answers = set()
        for _, _, cells in records:
            if type(cells[name]) is str:
                cells[name] = meant.get(cells[name], cells[name])
            if isinstance(cells[name], Truth):
                answers.add(bool(cells[name]))
        # The first column holds titles, which may be Yes, No and Maybe.
        for where, _, cells in records if len(answers) == 2 and place else ():
            if type(cell := cells[name]) is str and cell and not is_template(cell):
                message = (
                    f'"{name}" holds yes and no, but "{shorten(cell, 30)}" is neither, and counts as yes. '
                    "Write yes or no."
                )
                yield Finding("warning", where, message, "neither-yes-nor-no", key=key)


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
