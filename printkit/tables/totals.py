"""A row of totals below a table, which would otherwise print as a piece and double the deck."""

import math
from collections.abc import Sequence
from typing import Any

from printkit.tables.grid import Source
from printkit.tables.vocabulary import words


def ends_in_totals(columns: Sequence[Sequence[Any]], row: int, source: Source) -> bool:
    """Is the last row labelled as the totals, and true to that? With no label, it may be a blank card."""
    labels = [column[-1].lower().rstrip(" :") for column in columns if isinstance(column[-1], str)]
    labels = [word for word in labels if word]
    numeric = [column for column in columns if not isinstance(column[-1], str)]
    if len(labels) > 1 or not words("total").issuperset(labels) or not numeric or len(numeric[0]) < 3:
        return False
    for *above, last in numeric:
        if not math.isclose(sum(cell for cell in above if not isinstance(cell, str)), last):
            return False
    if not labels and any(
        all(isinstance(cell, str) and cell != "" for cell in column[:-1]) for column in columns
    ):
        raise source.fault(
            'this row adds up the rows above. Label it "Total" to leave it out, '
            "or move it up if it is a piece.",
            row,
        )
    return bool(labels)
