"""Leaves out the rows that are no pieces: totals, notes, unused rows and repeated headers. Each is named."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from printkit.core.errors import shorten
from printkit.design.tables.cells import folded, words
from printkit.design.tables.grid import Line, Row, Source
from printkit.design.tables.odd_rows import odd_rows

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
    """The lines below the header, less those that repeat it."""
    titles = [folded(str(title)) for title in header[1]]
    named = set(titles) - {""}
    kept = []
    for number, cells in body:
        first = folded(str(cells[0]))
        if (first and first not in named) or source.keeps(number):
            kept.append((number, cells))
            continue
        texts = [folded(str(cell)) for cell in cells]
        if set(texts) - {""} != named:
            kept.append((number, cells))
        elif texts[: len(titles)] == titles[: len(texts)]:
            _leave_out(number, "this row repeats the header", source)
        else:
            reason = "this row has the header in another order, which the rows below must not follow"
            _leave_out(number, reason, source)
    return kept


def pieces_among(rows: list[Row], source: Source) -> list[Row]:
    """The rows that print. One is left out only on strong signs; on weaker ones it gets a warning."""
    filled = {}
    for row in rows:
        filled[row.number] = [cell for cell in row.cells.values() if cell != ""]
    for find_rows in (_unused, _averages, _totals, _notes):
        if not rows:
            break
        reasons = dict(find_rows(rows, filled, source))
        left_out = set()
        for number, reason in reasons.items():
            if not source.keeps(number):
                _leave_out(number, reason, source)
                left_out.add(number)
        if left_out:
            rows = [row for row in rows if row.number not in left_out]
    warned = {finding.place for finding in source.findings if finding.code == "doubtful-row"}
    for number, reason in odd_rows(rows):
        if source.place(number) not in warned:
            warned.add(source.place(number))
            _warn_that_it_prints(number, reason, source)
    return rows


def _unused(rows: list[Row], filled: Filled, source: Source) -> Reasons:
    """Checkboxes and formulas that were dragged down past the last piece give FALSE and 0."""
    idle = {row.number for row in rows if all(map(_says_nothing, filled[row.number]))}
    if not idle:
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
    """Rows labelled as a total that add up all the pieces, or those since the last total."""
    labels = {}
    pieces = []
    for index, row in enumerate(rows):
        label = _total_label(filled[row.number])
        if label:
            labels[index] = label
        else:
            pieces.append(row)
    # Lone cells below the last total are notes on the table.
    end = len(rows)
    while end and _lone_text(filled[rows[end - 1].number]) and end - 1 not in labels:
        end -= 1
    if not labels:
        if end > 2:
            _check_last_row(rows[: end - 1], rows[end - 1], source)
        return

    sums_of_all = _sums(pieces)
    section_start = 0
    for index, label in labels.items():
        row = rows[index]
        section = rows[section_start:index]
        section_start = index + 1
        is_plain = folded(label).strip(" :") in words("total")
        is_last = index == end - 1
        is_at_an_end = is_last or index == 0
        is_apart = is_at_an_end or len(labels) > 1 or rows[index + 1].number > row.number + 1
        sums_section = (len(section) > 1 or is_plain) and _adds_up(row, _sums(section), is_plain)
        sums_all = is_at_an_end and len(pieces) > 1 and _adds_up(row, sums_of_all, is_plain)
        adds_up = sums_section or sums_all
        if adds_up and is_apart:
            yield row.number, f'"{label}" adds up other rows'
            if is_last:
                for note in rows[end:]:
                    yield note.number, f'"{shorten(filled[note.number][0], 40)}" stands below the totals'
        elif adds_up or (is_plain and is_last):
            _warn_that_it_prints(row.number, f'"{label}" looks like a total', source)


def _total_label(cells: Sequence[Any]) -> str:
    """The text of a row that has numbers, and no other text but a unit, if it says "total"."""
    texts: list[str] = []
    for cell in cells:
        if isinstance(cell, str) and not _says_nothing(cell):
            # Nearly every row stops here, at its first text.
            if not texts and not _says_total(cell):
                return ""
            texts.append(cell)
    if not 1 <= len(texts) <= 2 or len(texts) == len(cells):
        return ""
    if len(texts) > 1 and len(_WORD.findall(texts[0])) > 1:
        return ""
    return texts[0]


def _says_total(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and not words("total").isdisjoint(_WORD.findall(folded(text)))


def _sums(rows: Sequence[Row]) -> dict[str, tuple[float, ...]]:
    """For each column: its sum, the same with an empty count as 1, and the number of rows."""
    sums: dict[str, tuple[float, ...]] = {}
    if not rows:
        return sums
    for name in rows[0].cells:
        total = 0
        empty = 0
        for row in rows:
            cell = row.cells[name]
            if not isinstance(cell, str):
                total += cell
            elif cell == "":
                empty += 1
        sums[name] = (total, total + empty, len(rows))
    return sums


def _adds_up(row: Row, sums: dict[str, tuple[float, ...]], is_plain: bool) -> bool:
    """Whether the row's numbers are these sums. Under a plain label one is enough: others may be averages."""
    agrees = []
    for name, cell in row.cells.items():
        if isinstance(cell, str):
            continue
        totals = sums.get(name, ())
        if not is_plain:
            # The number of rows is too easily met by chance.
            totals = totals[:2]
        agrees.append(any(math.isclose(cell, total) for total in totals))
    return any(agrees) and (is_plain or all(agrees))


def _check_last_row(above: list[Row], last: Row, source: Source) -> None:
    """The last row may be a total whose label is missing, or in other words."""
    texts = [cell for cell in last.cells.values() if isinstance(cell, str) and cell != ""]
    if len(texts) > 1 or source.keeps(last.number):
        return
    sums = _sums(above)
    if not _adds_up(last, sums, is_plain=False):
        return
    lacks_text = any(last.cells[name] == "" for name in _worded(above, 1))
    exact_sums = {name: totals[:1] for name, totals in sums.items()}
    if lacks_text and not texts and _adds_up(last, exact_sums, is_plain=False):
        raise source.fault(
            'this row adds up the rows above. Label it "Total" to leave it out, '
            f"or set {source.key}.keep_rows = [{last.number}] if it is a piece.",
            last.number,
        )
    numbers = {name: cell for name, cell in last.cells.items() if not isinstance(cell, str)}
    has_large_sum = False
    for name, number in numbers.items():
        is_count = name == "count" or name in words("count", "count_word")
        if number >= _LEAST_TOTAL and (len(numbers) > 1 or is_count):
            has_large_sum = True
    follows_gap = last.number > above[-1].number + 1
    if lacks_text or (has_large_sum and len(above) > 2) or follows_gap or "".join(texts).endswith(":"):
        _warn_that_it_prints(last.number, "this row adds up the rows above", source)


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
                _warn_that_it_prints(
                    row.number, f'"{text}" stands alone in its row, like a heading or a note', source
                )


def _lone_text(cells: Sequence[Any]) -> bool:
    return len(cells) == 1 and isinstance(cells[0], str)


def _worded(rows: Sequence[Row], share: float) -> list[str]:
    """The columns, such as the title, that have text in at least this share of the rows."""
    if not rows:
        return []
    names = []
    for name in rows[0].cells:
        with_text = sum(type(row.cells[name]) is str for row in rows)
        if with_text >= share * len(rows):
            names.append(name)
    return names


def _leave_out(row: int, reason: str, source: Source) -> None:
    source.warn(
        "row-left-out",
        f"{reason}, so it is left out. Delete it, or list its number in {source.key}.keep_rows to print it.",
        row,
    )


def _warn_that_it_prints(row: int, reason: str, source: Source) -> None:
    if not source.keeps(row):
        source.warn(
            "doubtful-row",
            f"{reason}, but it prints. Delete it, or list its number in {source.key}.keep_rows "
            "if it is a piece.",
            row,
        )
