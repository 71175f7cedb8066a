"""Rows that are no pieces: totals, notes, unused rows and repeated headers. Each is named."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from printkit.errors import shorten
from printkit.tables.grid import Line, Row, Source
from printkit.tables.odd_rows import odd_rows
from printkit.tables.vocabulary import folded, words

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
    named = {finding.where for finding in source.findings if finding.code == "doubtful-row"}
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
