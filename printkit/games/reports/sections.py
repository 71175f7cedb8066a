"""What every report is made of: titled tables, and figures put into words."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from printkit.core.errors import shorten
from printkit.games.simulation.estimates import Estimate, Share, critical_value
from printkit.games.simulation.lineup import MetricLabels

# The most rows that a table shows, and the most columns in a chart.
ROWS = 30
BINS = 40


class Pictured(NamedTuple):
    """What a page adds to a row about a card: whose face to show, where to plot it, and its flag."""

    component: str
    id: str
    taken: float
    effect: float | None
    flag: str


class Section(NamedTuple):
    """With no columns it is a heading, over any sentences in `lines`. The first cell of a row names it.

    `values` go with the rows: a bar's length, the height of each series' column, the shade of each cell,
    or a share with the ends of its interval. Intervals are drawn on an axis, with a line at `mark`.
    A section of `cards` has one for each row. A `command` goes with each of the first `lines`.
    """

    title: str
    note: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    chart: Literal["", "bars", "columns", "shades", "intervals"] = ""
    values: Sequence[Sequence[float]] = ()
    lines: Sequence[str] = ()
    mark: float = 0.0
    cards: Sequence[Pictured] = ()
    commands: Sequence[str] = ()


def percent(share: float) -> str:
    """A chance that is not quite nil or certain never shows as either."""
    if 0 < share < 0.00005:
        return f"{share * 100:.1g}%" if share >= 1e-6 else "<0.0001%"
    return ">99.99%" if 0.99995 <= share < 1 else f"{share:.2%}"


def rounded(number: float) -> str:
    """To four digits, but with no exponent for a large number, and with all its units."""
    return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def label(value: str) -> str:
    """A value, short enough for a table's cell."""
    return shorten(value, 40) or "(empty)"


# Simulated figures in words that a designer would use.


INTERVAL = "95% interval"


def metric_title(name: str, labels: MetricLabels) -> str:
    """The engine's title for a metric, or else its name in words."""
    words = shorten(name.replace("_", " "))
    return labels["titles"].get(name, words[:1].upper() + words[1:])


def points(gap: float) -> str:
    """A difference between two shares."""
    return f"{amount(gap * 100, gap * 10)} percentage points"


def amount(number: float, error: float | None, share: bool = False, sign: str = "") -> str:
    """To the first digit of its error, or one further if that is a 1, but to no idle decimals."""
    scale = 100 if share else 1
    unit = "%" if share else ""
    if not error or error < 1e-9:
        plus = sign if number > 0 else ""
        return f"{plus}{rounded(number * scale)}{unit}"
    digits = max(0, -math.floor(math.log10(error * scale / 1.5)))
    if abs(number * scale) >= 1:
        digits = min(digits, 1 if share or abs(number) >= 10 else 2)
    return f"{number * scale:{sign}z,.{digits}f}{unit}"


def mean(figure: Estimate, share: bool = False) -> str:
    """A figure's mean, to the digits that its error allows."""
    return amount(figure["mean"], figure["se"], share)


def span(low: float, high: float, figure: Estimate, share: bool = False) -> str:
    """An interval, to the digits that the figure's error allows."""
    error = figure["se"] or (high - low) / 4
    return f"{amount(low, error, share)} to {amount(high, error, share)}"


def ends(figure: Estimate, games: int) -> tuple[float, float]:
    """Of its 95% interval."""
    margin = critical_value(games=games) * (figure["se"] or 0)
    return figure["mean"] - margin, figure["mean"] + margin


def wins_section(title: str, note: str, shares: Sequence[tuple[str, Share]], players: int) -> Section:
    """Named shares of the wins, each with its interval, drawn about the even share."""
    rows = []
    values = []
    for name, each in shares:
        rows.append((name, mean(each, True), span(each["low"], each["high"], each, True)))
        values.append((each["mean"], each["low"], each["high"]))
    return Section(title, note, ("", "wins", INTERVAL), rows, "intervals", values, mark=1 / players)


def listed(words: Sequence[str], most: int = 5) -> str:
    """As in "a, b and c". A long list is cut short."""
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def lineup_note(variant: str, bots: Sequence[str]) -> str:
    """Who played what, in a few words."""
    names = ", ".join(bots if len(set(bots)) > 1 else bots[:1])
    note = f"Players: {len(bots)}. Bots: {names}."
    return note if variant == "standard" else f"Variant: {variant}. {note}"
