"""Tells a table's rows apart: the header, the pieces, and totals or notes that are no pieces."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import Any, Literal

from printkit.core.errors import shorten
from printkit.design.tables.cells import folded, words
from printkit.design.tables.grid import CellGrid, Line, Row, Source, column_letters

# Which row of a grid is the header, and what its columns are called in templates.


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


# Rows that are unlike the others, such as a row of units, a key below the table or one commented out.


CellKind = Literal["empty", "number", "label", "words"]

# A column has a usual kind of cell if this share of the rows agree.
_USUAL_SHARE = 0.8
_SAMPLE_ROWS = 200
# What stands for a number on a card: X, *, ?, n/a, 1-2, 2d6.
_LIKE_A_NUMBER = re.compile(r"\W*|\w|(?i:n/a)|(?=.*\d)\S{1,8}")
_LABEL = re.compile(r"\(.*\)|\[.*\]|<[^<>]*>|.*:")
_COMMENT_MARK = re.compile(r"#(?![0-9A-Fa-f]{6}\b)|//|/\*|--|==|~~|;|%(?!n)")


def odd_rows(rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """The number of each such row, and what sets it apart."""
    yield from _commented_out(rows)
    if len(rows) < 2:
        return
    # Amid the others a row may differ as it likes. What is no piece stands first, or below an empty row.
    gaps = (at for at, (above, row) in enumerate(pairwise(rows), 1) if row.number > above.number + 1)
    first_gap = next(gaps, len(rows))
    top = rows[:first_gap] if first_gap > 1 else rows
    if _is_unlike(rows[0], _usual_kinds(top[1:]), may_be_sparse=True):
        yield rows[0].number, "this row is unlike those below it, like a row of units or descriptions"
        top = top[1:]
    usual = _usual_kinds(top)
    for row in rows[first_gap:]:
        if _is_unlike(row, usual, may_be_sparse=False):
            yield row.number, "this row stands below an empty row and is unlike the table, like a key to it"


def _commented_out(rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """A mark that most rows start with, as in #1, #2 and #3, belongs to their names."""
    marked = []
    for row in rows:
        first = next((cell for cell in row.cells.values() if cell != ""), "")
        if isinstance(first, str) and first.strip("-") and (mark := _COMMENT_MARK.match(first)):
            marked.append((row.number, first, mark[0]))
    uses = Counter(mark for _, _, mark in marked)
    for number, text, sign in marked:
        if 2 * uses[sign] <= len(rows):
            yield number, f'"{shorten(text, 40)}" starts with {sign}, like a comment'


def _kind(cell: Any) -> CellKind:
    if not isinstance(cell, str):
        return "number"
    if cell == "":
        return "empty"
    if _LABEL.fullmatch(cell):
        return "label"
    return "number" if _LIKE_A_NUMBER.fullmatch(cell) else "words"


def _usual_kinds(rows: Sequence[Row]) -> dict[str, CellKind]:
    """By column, for those that nearly all the rows fill in the same way."""
    sample = rows[:_SAMPLE_ROWS]
    usual: dict[str, CellKind] = {}
    for name in sample[0].cells:
        ((kind, times),) = Counter(_kind(row.cells[name]) for row in sample).most_common(1)
        if kind != "empty" and times >= _USUAL_SHARE * len(sample):
            usual[name] = kind
    return usual


def _is_unlike(row: Row, usual: dict[str, CellKind], may_be_sparse: bool) -> bool:
    """Unless it `may_be_sparse`, a row is also unlike the others if it lacks most of their cells."""
    differing = []
    for name, usual_kind in usual.items():
        cell = row.cells[name]
        kind = _kind(cell)
        if usual_kind == "number" and not isinstance(cell, str):
            return False  # It has a cost or a count, as the pieces do.
        if kind != usual_kind:
            differing.append(kind)
    if len(differing) < 2:
        return False
    has_only_signs = not any(re.search(r"\w", str(cell)) for cell in row.cells.values())
    if has_only_signs or set(differing) != {"empty"}:
        return True
    return not may_be_sparse and 2 * len(differing) > len(usual)


# Rows that are no pieces: totals, notes, unused rows and repeated headers. Each is named.


_LONGEST_LABEL = 40
# How many rows the figures below a table may take.
_FOOT = 5
# Real cards add up by chance while the numbers are small: 1, 1, 2, 4.
_LEAST_TOTAL = 6
_WORD = re.compile(r"\w+")

# The cells that are not empty, by row.
Filled = dict[int, list[Any]]
# Rows to leave out, and why.
Reasons = Iterator[tuple[int, str]]


def without_repeated_headers(header: Line, body: Sequence[Line], source: Source) -> list[Line]:
    titles = [folded(str(title)) for title in header[1]]
    filled, first, kept = set(titles) - {""}, {"", *titles}, []
    for number, cells in body:
        said = [folded(str(cell)) for cell in cells] if folded(str(cells[0])) in first else None
        if not said or set(said) - {""} != filled or source.keeps(number):
            kept.append((number, cells))
        elif all(cell == title for cell, title in zip(said, titles, strict=False)):
            _leave_out(number, "this row repeats the header", source)
        else:
            reason = "this row has the header in another order, which the rows below must not follow"
            _leave_out(number, reason, source)
    return kept


def pieces_among(rows: list[Row], source: Source) -> list[Row]:
    """A row is left out only on strong signs. On weaker ones it prints, with a warning."""
    filled = {row.number: [cell for cell in row.cells.values() if cell != ""] for row in rows}
    for reasons in (_unused, _averages, _totals, _notes):
        if rows:
            found = {number: why for number, why in reasons(rows, filled, source) if not source.keeps(number)}
            for number, reason in found.items():
                _leave_out(number, reason, source)
            rows = [row for row in rows if row.number not in found]
    named = {finding.place for finding in source.findings if finding.code == "doubtful-row"}
    for number, reason in odd_rows(rows):
        if source.place(number) not in named:
            named.add(source.place(number))
            _doubt(number, reason, source)
    return rows


def _unused(rows: list[Row], filled: Filled, source: Source) -> Reasons:
    """Checkboxes and formulas that were dragged down past the last piece give FALSE and 0."""
    if not (idle := {row.number for row in rows if all(map(_says_nothing, filled[row.number]))}):
        return
    used = [row for row in rows if row.number not in idle]
    needed = _worded(used, 0.6)
    for row in rows:
        if not filled[row.number]:
            yield row.number, "this row has text only in columns with no header"
        elif row.number in idle and any(row.cells[name] == "" for name in needed):
            # Amid the others, a 0 with no title may be a card.
            is_filler = row.number > used[-1].number or 0 not in filled[row.number]
            if is_filler:
                yield row.number, "this row holds only unticked boxes or zeros"


def _says_nothing(cell: Any) -> bool:
    return not cell or (isinstance(cell, str) and len(cell) < 9 and folded(cell) in words("no", "dash"))


def _averages(rows: list[Row], filled: Filled, source: Source) -> Reasons:
    """Among the last rows. A card may be called "Mean", but then it has what the other cards have."""
    for at in range(max(2, len(rows) - _FOOT), len(rows)):
        row = rows[at]
        label, *rest = filled[row.number] or [0]
        is_labelled = isinstance(label, str) and folded(label).strip(" .:") in words("average")
        if is_labelled and rest and not any(isinstance(cell, str) for cell in rest):
            is_apart = row.number > rows[at - 1].number + 1 or _total_label(filled[rows[at - 1].number])
            if is_apart or len(rest) + 1 < min(len(filled[each.number]) for each in rows[:at]):
                yield row.number, f'"{label}" sums up other rows'


def _totals(rows: list[Row], filled: Filled, source: Source) -> Reasons:
    labels = {at: label for at, row in enumerate(rows) if (label := _total_label(filled[row.number]))}
    pieces = [row for at, row in enumerate(rows) if at not in labels]
    everything, start, ends = _sums(pieces) if labels else {}, 0, len(rows)
    # Lone cells below the last total are notes on the table.
    while ends and _lone_text(filled[rows[ends - 1].number]) and ends - 1 not in labels:
        ends -= 1
    for at, label in labels.items():
        row, section = rows[at], rows[start:at]
        start = at + 1
        is_plain = folded(label).strip(" :") in words("total")
        is_last = at == ends - 1
        is_apart = is_last or not at or len(labels) > 1 or rows[at + 1].number > row.number + 1
        adds_up = (len(section) > 1 or is_plain) and _adds_up(row, _sums(section), is_plain)
        adds_up = adds_up or ((is_last or not at) and len(pieces) > 1 and _adds_up(row, everything, is_plain))
        if adds_up and is_apart:
            yield row.number, f'"{label}" adds up other rows'
            for note in rows[ends:] if is_last else ():
                yield note.number, f'"{shorten(filled[note.number][0], 40)}" stands below the totals'
        elif adds_up or (is_plain and is_last):
            _doubt(row.number, f'"{label}" looks like a total', source)
    if not labels and ends > 2:
        _check_last_row(rows[: ends - 1], rows[ends - 1], source)


def _total_label(cells: Sequence[Any]) -> str:
    """The text of a row that has numbers, and no other text but a unit, if it says "total"."""
    texts = [cell for cell in cells if isinstance(cell, str) and not _says_nothing(cell)]
    if not 1 <= len(texts) <= 2 or len(texts) == len(cells) or len(texts[0]) > _LONGEST_LABEL:
        return ""
    said = _WORD.findall(folded(texts[0]))
    return texts[0] if words("total").intersection(said) and (len(texts) == 1 or len(said) == 1) else ""


def _sums(rows: Sequence[Row]) -> dict[str, tuple[float, ...]]:
    """For each column: its sum, the same with an empty count as 1, and the number of rows."""
    sums: dict[str, tuple[float, ...]] = {}
    for name in rows[0].cells if rows else ():
        cells = [row.cells[name] for row in rows]
        total = sum(cell for cell in cells if not isinstance(cell, str))
        sums[name] = total, total + sum(cell == "" for cell in cells), len(rows)
    return sums


def _adds_up(row: Row, sums: dict[str, tuple[float, ...]], is_plain: bool) -> bool:
    """Under a plain label one sum is enough, as the other cells may be averages."""
    agrees = [
        any(math.isclose(cell, total) for total in sums.get(name, ())[: 3 if is_plain else 2])
        for name, cell in row.cells.items()
        if not isinstance(cell, str)
    ]
    return any(agrees) and (is_plain or all(agrees))


def _check_last_row(above: list[Row], last: Row, source: Source) -> None:
    """Its label may be missing, or in other words."""
    texts = [cell for cell in last.cells.values() if isinstance(cell, str) and cell != ""]
    if len(texts) > 1 or source.keeps(last.number) or not _adds_up(last, _sums(above), False):
        return
    lacks_text = any(last.cells[name] == "" for name in _worded(above, 1))
    if lacks_text and not texts and _adds_up(last, {n: s[:1] for n, s in _sums(above).items()}, False):
        raise source.fault(
            'this row adds up the rows above. Label it "Total" to leave it out, '
            f"or set {source.key}.keep_rows = [{last.number}] if it is a piece.",
            last.number,
        )
    numbers = {name: cell for name, cell in last.cells.items() if not isinstance(cell, str)}
    is_telling = len(above) > 2 and any(
        cell >= _LEAST_TOTAL and (len(numbers) > 1 or name in words("count", "count_word") | {"count"})
        for name, cell in numbers.items()
    )
    if lacks_text or is_telling or last.number > above[-1].number + 1 or "".join(texts).endswith(":"):
        _doubt(last.number, "this row adds up the rows above", source)


def _notes(rows: list[Row], filled: Filled, source: Source) -> Reasons:
    """A row with one cell among fuller ones is a note, a heading or a piece that is not finished."""
    lone = {row.number for row in rows if len(filled[row.number]) == 1}
    if not 0 < len(lone) <= len(rows) / 2:
        return
    fullest = min(len(filled[row.number]) for row in rows if row.number not in lone)
    for before, row in zip([None, *rows], rows, strict=False):
        if row.number in lone:
            text = shorten(filled[row.number][0], 40)
            is_apart = before is not None and row.number > before.number + 1
            is_note = folded(text).partition(":")[0].strip() in words("note") and ":" in text
            if is_note and (is_apart or fullest > 2 or row is rows[-1]):
                yield row.number, f'"{text}" is a note'
            elif is_note or is_apart or fullest > 2:
                _doubt(row.number, f'"{text}" stands alone in its row, like a heading or a note', source)


def _lone_text(cells: Sequence[Any]) -> bool:
    return len(cells) == 1 and isinstance(cells[0], str)


def _worded(rows: Sequence[Row], share: float) -> list[str]:
    """The columns, such as the title, that have text in at least this share of the rows."""
    return [
        name
        for name in (rows[0].cells if rows else ())
        if sum(type(row.cells[name]) is str for row in rows) >= share * len(rows)
    ]


def _leave_out(row: int, reason: str, source: Source) -> None:
    source.warn(
        "row-left-out",
        f"{reason}, so it is left out. Delete it, or list its number in {source.key}.keep_rows to print it.",
        row,
    )


def _doubt(row: int, reason: str, source: Source) -> None:
    if not source.keeps(row):
        source.warn(
            "doubtful-row",
            f"{reason}, but it prints. Delete it, or list its number in {source.key}.keep_rows "
            "if it is a piece.",
            row,
        )
