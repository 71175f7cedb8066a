"""Settles what the cells of each column mean, and warns of those that look like slips."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise

from printkit.core.errors import Finding, Place, shorten
from printkit.core.fields import Truth, Word
from printkit.core.templating.templates import is_template
from printkit.design.items import COUNT_FIELDS
from printkit.design.sources import Record, UsedNames, column_names
from printkit.design.tables.cells import folded, meanings, words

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
    """Turn words such as `yes` and `007` into what they stand for in their column, in the records themselves.

    `key` is the component's, such as `components.cards`.
    """
    for index, name in enumerate(column_names(records)):
        if name in ("id", "edges", *COUNT_FIELDS):
            continue
        meant = meanings(name, [record.cells[name] for record in records])
        if meant:
            for record in records:
                cell = record.cells[name]
                if type(cell) is str:
                    record.cells[name] = meant.get(cell, cell)
        yield from _look_alikes(records, name, key)
        yield from _changed_by_spreadsheet(records, name, key)
        # The first column holds titles, which may be Yes, No and Maybe.
        if index > 0:
            yield from _neither_yes_nor_no(records, name, key)


def _neither_yes_nor_no(records: Sequence[Record], name: str, key: str) -> Iterator[Finding]:
    answers = {bool(record.cells[name]) for record in records if type(record.cells[name]) is Truth}
    if len(answers) < 2:
        return
    for record in records:
        cell = record.cells[name]
        if type(cell) is str and cell and not is_template(cell):
            message = (
                f'"{name}" holds yes and no, but "{shorten(cell, 30)}" is neither, and counts as yes. '
                "Write yes or no."
            )
            yield Finding("warning", record.place, message, "neither-yes-nor-no", key=key)


def _look_alikes(records: Sequence[Record], name: str, key: str) -> Iterator[Finding]:
    """A letter in place of a digit, or a Latin one in place of a Cyrillic one."""
    for record in records:
        cell = record.cells[name]
        if type(cell) is Word and _MISTYPED_NUMBER.fullmatch(cell):
            message = (
                f'"{name}" is "{shorten(cell, 30)}", with a letter in place of a digit. Write it in digits.'
            )
            yield Finding("warning", record.place, message, "text-as-number", key=key)
        elif type(cell) is str and not cell.isascii() and (found := _TWO_ALPHABETS.search(cell)):
            message = f'"{name}" mixes Latin and Cyrillic letters in a word, at "{found[0]}". Type it again.'
            yield Finding("warning", record.place, message, "mixed-spelling", key=key)


def _changed_by_spreadsheet(records: Sequence[Record], name: str, key: str) -> Iterator[Finding]:
    """Cells that a spreadsheet changed as they were typed or saved. What they held cannot be told."""
    for record in records:
        cell = record.cells[name]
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
    for name in column_names(records):
        if name not in names.compared:
            continue
        worded = [record for record in records if type(record.cells[name]) is str and record.cells[name][1:]]
        usual = _usual_spellings(Counter(record.cells[name] for record in worded), names)
        for record in worded:
            text = record.cells[name]
            other = usual[_normalized(text)]
            if other != text:
                message = (
                    f'"{name}" is "{shorten(text, 30)}" here and "{shorten(other, 30)}" in other rows, '
                    "and the design tells them apart. Spell them alike."
                )
                yield Finding("warning", record.place, message, "mixed-spelling", key=key)


def _usual_spellings(counts: Counter[str], names: UsedNames) -> dict[str, str]:
    """For each normalized word, the spelling that was probably meant."""
    common = [text for text, count in counts.most_common() if count > 2 and _is_quoted(text, names)]
    usual: dict[str, str] = {}
    for text, count in counts.most_common():
        meant = text
        if count == 1 and text.isalpha() and not _is_quoted(text, names):
            meant = _misspelling_of(text, common) or text
        usual.setdefault(_normalized(text), meant)
    return usual


def unused_counts(records: Sequence[Record], read: Collection[str], where: Place) -> Iterator[Finding]:
    """Columns that look like the number of copies, and that are not among those `read`."""
    names = column_names(records)
    if not {*names, *read}.isdisjoint(COUNT_FIELDS):
        return
    for name in names:
        if name not in read and _looks_like_copies(records, name):
            header = shorten(records[0].titles.get(name, name).strip())
            message = (
                f'"{header}" looks like a number of copies, but each row prints once. '
                f'Rename it "count", or add: fields.count = "{{{{ {name} }}}}"'
            )
            yield Finding("warning", where, message, "unused-count")


def _looks_like_copies(records: Sequence[Record], name: str) -> bool:
    says_copies = is_named_like_count(name)
    # A header such as # stands over the cards' own numbers as often as over their copies.
    says_number = folded(records[0].titles.get(name, "")).rstrip(".") in words("number")
    if not (says_copies or says_number):
        return False
    counts = [record.cells[name] for record in records if isinstance(record.cells[name], int)]
    if set(counts) <= {1} or min(counts) < 0:
        return False
    return says_copies or not is_numbering(counts)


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


def _normalized(text: str) -> str:
    """A word without what a reader overlooks: case, a full stop, no-break spaces and wide letters."""
    return folded(unicodedata.normalize("NFKC", text)).rstrip(".")


def _is_quoted(text: str, names: UsedNames) -> bool:
    return f"'{text}'" in names.source or f'"{text}"' in names.source


def _misspelling_of(text: str, known: Sequence[str]) -> str:
    """The known word from which `text` differs by a swapped, doubled or dropped letter, if there is one."""
    close = get_close_matches(text, [word for word in known if set(text) <= set(word)], 1, 0.8)
    return close[0] if close else ""
