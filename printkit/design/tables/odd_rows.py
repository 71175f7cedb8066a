"""Finds rows that are unlike the others: a row of units, a key below the table, or one commented out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Literal

from printkit.core.errors import shorten
from printkit.design.tables.grid import Row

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
