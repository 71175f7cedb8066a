"""Which row of a grid is the header, and what its columns are called in templates."""

import re
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches

from printkit.errors import shorten
from printkit.tables.grid import CellGrid, Line, Source, column_letters

# How many rows a title and its notes may take.
_REACH = 20


def field_name(title: str) -> str:
    """`Card Name` is `card_name`. Whatever a template could not spell becomes `_`."""
    letters = unicodedata.normalize("NFKC", title[:200].replace("№", "no")).lower()
    spelt = "".join(
        letter if f"a{letter}".isidentifier() and letter != "\u200c" else " " for letter in letters
    )
    name = "_".join(spelt.split())
    return name if not name or name.isidentifier() else f"_{name}"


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
    """Its index among the grid's lines."""
    if not grid.lines:
        raise source.fault("the table is empty. Add a header row, and a row for each piece.")
    if (asked := source.options.header_row) is not None:
        for index, (number, _) in enumerate(grid.lines):
            if number == asked:
                return index
        raise source.wrong_option(
            "header_row", f"row {asked} is empty. Give the header's row, counting from 1."
        )
    top = grid.lines[:_REACH]
    for number, cells in top:
        source.check_width(len(cells), number)
    filled = [{index for index, cell in enumerate(cells) if str(cell).strip()} for _, cells in top]
    words = [all(_is_word(cell) for cell in cells) for _, cells in top]
    at = 0
    # A row of words is the header if it is at least twice as full as all above it, and has rows below.
    for index in range(1, len(top) - 1):
        widest = max(map(len, filled[:index]))
        is_apart = top[index][0] > top[index - 1][0] + 1 or widest == 1 or all(words[1:index])
        if words[index] and is_apart and len(filled[index]) >= 2 * widest and len(filled[index + 1]) > 1:
            at = index
            break
    # Notes beside a narrow table make it look like a title, but only the header has the design's fields.
    named = [
        index
        for index, (_, cells) in enumerate(top[: at + 2])
        if words[index] and not source.wanted.isdisjoint(map(field_name, cells))
    ]
    if len(named) == 1:
        # Below a row of headings for groups of columns, one word could still be a card's.
        fields = source.wanted.intersection(map(field_name, top[named[0]][1]))
        if named[0] <= at or len(fields) > 1:
            return named[0]
    if at + 2 < len(top) and words[at + 1]:
        has_gap = top[at + 1][0] > top[at][0] + 1 and top[at + 2][0] == top[at + 1][0] + 1
        is_wider = len(filled[at + 1]) > len(filled[at])
        if has_gap and is_wider:
            return at + 1
        if (is_wider and not words[at + 2]) or (has_gap and max(map(len, filled)) == 1):
            raise source.fault(
                f"the header could be row {top[at][0]} or row {top[at + 1][0]}. "
                f"Set {source.key}.header_row to one."
            )
    if not any(_is_word(top[at][1][index]) for index in filled[at]):
        raise source.fault(
            f"this row holds numbers, not headers. Add a header row, or set {source.key}.header_row "
            "to the header's row, or to 0 if there is none.",
            top[at][0],
        )
    return at


def column_names(header: Line, source: Source) -> dict[int, str]:
    """By column. One without a header is left out."""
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
    """`columns` are by sheet. A header that is misspelt on one would leave its cells empty."""
    for sheet, names in columns.items():
        elsewhere = {name for others in columns.values() for name in others}.difference(names)
        unread = [name for name in names if name not in source.wanted]
        for missing in sorted(elsewhere & (source.wanted | {"count"})):
            for alike in get_close_matches(missing, unread, n=1, cutoff=0.8):
                source.warn(
                    "mixed-spelling",
                    f'the sheet "{shorten(sheet)}" has "{shorten(alike)}" where another has '
                    f'"{shorten(missing)}", which is empty in its rows. Spell the headers alike.',
                )


def _is_word(cell: object) -> bool:
    """True of an empty cell too."""
    return isinstance(cell, str) and not re.fullmatch(r"\s*+[-+]?\d[\d.,٫]*+%?\s*+", cell)
