"""Finds which row of a table is its header, and what its columns are called in templates."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from itertools import chain
from typing import Any, NamedTuple

from printkit.core.errors import shorten
from printkit.design.tables.grid import CellGrid, Line, Source, column_letters

# How many rows a title and its notes may take.
_REACH = 20


def field_name(title: str) -> str:
    """`Card Name` is `card_name`. Whatever a template could not spell becomes `_`."""
    letters = unicodedata.normalize("NFKC", title[:200].replace("№", "no")).lower()
    spelt = ""
    for letter in letters:
        is_allowed = f"a{letter}".isidentifier() and letter != "\u200c"
        spelt += letter if is_allowed else " "
    name = "_".join(spelt.split())
    if name and not name.isidentifier():
        return f"_{name}"
    return name


class _TopRow(NamedTuple):
    """One of a table's first rows. `filled` are its cells that are not empty."""

    number: int
    filled: list[Any]
    has_only_words: bool


def _lettered(index: int) -> str:
    return f"column_{column_letters(index).lower()}"


def with_lettered_header(grid: CellGrid, source: Source) -> CellGrid:
    """For a table that has no header: a row 0 that names its columns `column_a`, `column_b` and so on."""
    if not grid.lines:
        return grid
    number, widest = max(grid.lines, key=lambda line: len(line[1]))
    source.check_width(len(widest), number)
    header = [_lettered(index) for index in range(len(widest))]
    return grid._replace(lines=[(0, header), *grid.lines])


def find_header(grid: CellGrid, source: Source) -> int:
    """The header's index among the grid's lines."""
    if not grid.lines:
        raise source.fault("the table is empty. Add a header row, and a row for each piece.")
    asked = source.options.header_row
    if asked is not None:
        for index, (number, _) in enumerate(grid.lines):
            if number == asked:
                return index
        raise source.wrong_option(
            "header_row", f"row {asked} is empty. Give the header's row, counting from 1."
        )

    top = []
    for number, cells in grid.lines[:_REACH]:
        source.check_width(len(cells), number)
        filled = [cell for cell in cells if str(cell).strip()]
        top.append(_TopRow(number, filled, all(map(_is_word, filled))))
    likeliest = _first_below_title(top)
    with_fields = _row_with_wanted_fields(top, likeliest, source)
    if with_fields is not None:
        return with_fields
    if _is_title_above_header(top, likeliest, source):
        return likeliest + 1
    if not any(map(_is_word, top[likeliest].filled)):
        raise source.fault(
            f"this row holds numbers, not headers. Add a header row, or set {source.key}.header_row "
            "to the header's row, or to 0 if there is none.",
            top[likeliest].number,
        )
    return likeliest


def _first_below_title(top: Sequence[_TopRow]) -> int:
    """The first row of words that is twice as full as all above it and has rows below; or else row 0."""
    for index in range(1, len(top) - 1):
        row = top[index]
        widest = max(len(above.filled) for above in top[:index])
        follows_gap = row.number > top[index - 1].number + 1
        is_apart = follows_gap or widest == 1 or all(above.has_only_words for above in top[1:index])
        if (
            row.has_only_words
            and is_apart
            and len(row.filled) >= 2 * widest
            and len(top[index + 1].filled) > 1
        ):
            return index
    return 0


def _row_with_wanted_fields(top: Sequence[_TopRow], likeliest: int, source: Source) -> int | None:
    """Notes beside a narrow table make it look like a title, but only the header has the design's fields."""
    candidates = []
    for index, row in enumerate(top[: likeliest + 2]):
        if row.has_only_words:
            fields = source.wanted.intersection(map(field_name, row.filled))
            if fields:
                candidates.append((index, fields))
    if len(candidates) != 1:
        return None
    index, fields = candidates[0]
    # Below a row of headings for groups of columns, one word could still be a card's.
    return index if index <= likeliest or len(fields) > 1 else None


def _is_title_above_header(top: Sequence[_TopRow], index: int, source: Source) -> bool:
    """Whether the header is the next row instead. Raises `InputError` if it could be either."""
    if index + 2 >= len(top) or not top[index + 1].has_only_words:
        return False
    first, second, third = top[index : index + 3]
    has_gap = second.number > first.number + 1 and third.number == second.number + 1
    is_wider = len(second.filled) > len(first.filled)
    if has_gap and is_wider:
        return True
    has_one_column = all(len(row.filled) == 1 for row in top)
    if (is_wider and not third.has_only_words) or (has_gap and has_one_column):
        raise source.fault(
            f"the header could be row {first.number} or row {second.number}. "
            f"Set {source.key}.header_row to one."
        )
    return False


def column_names(header: Line, source: Source) -> dict[int, str]:
    """The name of each column that has a header, by its index."""
    number, titles = header
    source.check_width(len(titles), number)
    indexes: dict[str, int] = {}
    for index, title in enumerate(map(str, titles)):
        if title.strip():
            name = field_name(title) or _lettered(index)
            if name in indexes:
                first, second = column_letters(indexes[name]), column_letters(index)
                raise source.fault(
                    f'columns {first} and {second} are both "{shorten(name)}". '
                    f"Rename one, or set {source.key}.header_row if this is not the header.",
                    number,
                )
            indexes[name] = index
    by_letter = source.wanted.intersection(map(_lettered, range(len(titles))))
    if by_letter and source.wanted.isdisjoint(indexes) and source.options.header_row is None:
        raise source.fault(
            f"this row was taken for the header, but the design reads {min(by_letter)}. "
            f"If the table has no header, set {source.key}.header_row = 0.",
            number,
        )
    return {index: name for name, index in indexes.items()}


def check_sheets_agree(columns: Mapping[str, list[str]], source: Source) -> None:
    """Warn of a header that is misspelt on one of several sheets. `columns` are by sheet."""
    for sheet, names in columns.items():
        elsewhere = set(chain(*columns.values())).difference(names)
        unread = [name for name in names if name not in source.wanted]
        for missing in sorted(elsewhere & (source.wanted | {"count"})):
            for alike in get_close_matches(missing, unread, n=1, cutoff=0.8):
                source.warn(
                    "mixed-spelling",
                    f'the sheet "{shorten(sheet)}" has "{shorten(alike)}" where another has '
                    f'"{shorten(missing)}", which is empty in its rows. Spell the headers alike.',
                )


def _is_word(cell: object) -> bool:
    """Whether a cell is text that is no number. An empty one is."""
    return isinstance(cell, str) and not re.fullmatch(r"\s*+[-+]?\d[\d.,٫]*+%?\s*+", cell)
