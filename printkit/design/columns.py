"""The columns of a table or a list of items: what their cells mean, and what looks like a slip."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise

from printkit.design.sources import Record, UsedNames
from printkit.errors import Finding, shorten
from printkit.tables.meanings import meanings
from printkit.tables.vocabulary import folded, words
from printkit.templating.templates import is_template
from printkit.values.fields import Truth, Word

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
        for where, _, cells, _ in records if len(answers) == 2 and place else ():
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
            yield Finding("warning", record.where, message, "text-as-number", key=key)
        elif isinstance(cell, str) and "??" in cell and record.titles and _LOST_LETTERS.search(cell):
            message = (
                f'"{name}" has question marks for words, as Excel saves letters that a plain CSV file '
                "cannot hold. Save the original as CSV UTF-8 or XLSX."
            )
            yield Finding("warning", record.where, message, "code-page", key=key)


def mixed_spellings(records: Sequence[Record], names: UsedNames, key: str) -> Iterator[Finding]:
    """`Spell` or a lone `spel` among `spell`, in a column that the design compares with a word."""
    for name in records[0].cells if records else ():
        if name not in names.compared:
            continue
        texts = [
            (where, cell) for where, _, cells, _ in records if type(cell := cells[name]) is str and cell[1:]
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
    kept = {record.where for record in picked}
    for name in (name for name in (records[0].cells if records else ()) if name in compared):
        if 2 * sum(type(record.cells[name]) is str for record in records) <= len(records):
            continue
        for where, _, cells, _ in records:
            if cells[name] == "" and where not in kept:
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
        is_like = is_like or bool(_misspelling_of(name, COUNT_FIELDS))
        # A header such as # stands over the cards' own numbers as often as over their copies.
        may_be = folded(records[0].titles.get(name, "")).rstrip(".") in words("number")
        if (is_like or may_be) and name not in read:
            counts = [record.cells[name] for record in records if isinstance(record.cells[name], int)]
            if set(counts) - {1} and min(counts) >= 0 and (is_like or not _is_numbering(counts)):
                header = shorten(records[0].titles.get(name, name).strip())
                message = (
                    f'"{header}" looks like a number of copies, but each row prints once. '
                    f'Rename it "count", or add: fields.count = "{{{{ {name} }}}}"'
                )
                yield Finding("warning", where, message, "unused-count")


def _is_numbering(numbers: Sequence[int]) -> bool:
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
