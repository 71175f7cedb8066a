"""Results as titled tables. The terminal and the HTML report show the same ones."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from printkit.errors import shorten

# The most rows that a table shows, and the most columns in a chart.
ROWS = 30
BINS = 40


class Section(NamedTuple):
    """With no columns it is a heading, over any sentences in `lines`. The first cell of a row names it.

    `values` go with the rows: a bar's length, the height of each series' column, the shade of each cell,
    or a share with the ends of its interval. Intervals are drawn on an axis, with a line at `mark`.
    """

    title: str
    note: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    chart: Literal["", "bars", "columns", "shades", "intervals"] = ""
    values: Sequence[Sequence[float]] = ()
    lines: Sequence[str] = ()
    mark: float = 0.0


def percent(share: float) -> str:
    """A chance that is not quite nil or certain never shows as either."""
    if 0 < share < 0.00005:
        return f"{share * 100:.1g}%" if share >= 1e-6 else "<0.0001%"
    return ">99.99%" if 0.99995 <= share < 1 else f"{share:.2%}"


def rounded(number: float) -> str:
    """To four digits, but with no exponent for a large number, and with all its units."""
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def label(value: str) -> str:
    return shorten(value, 40) or "(empty)"
