"""Simulated figures in words that a designer would use."""

import math
from collections.abc import Sequence

from printkit.errors import shorten
from printkit.reports.sections import Section, rounded
from printkit.simulation.chance import Share, reach
from printkit.simulation.lineup import MetricLabels
from printkit.simulation.match import Estimate

INTERVAL = "95% interval"


def metric_title(name: str, labels: MetricLabels) -> str:
    words = shorten(name.replace("_", " "))
    return labels["titles"].get(name, words[:1].upper() + words[1:])


def points(gap: float) -> str:
    """A difference between two shares."""
    return f"{amount(gap * 100, gap * 10)} percentage points"


def amount(number: float, error: float | None, share: bool = False, sign: str = "") -> str:
    """To the first digit of its error, or one further if that is a 1, but to no idle decimals."""
    scale, unit = (100, "%") if share else (1, "")
    if not error or error < 1e-9:
        return f"{'+' if sign and number > 0 else ''}{rounded(number * scale)}{unit}"
    digits = max(0, -math.floor(math.log10(error * scale / 1.5)))
    if abs(number * scale) >= 1:
        digits = min(digits, 1 if share or abs(number) >= 10 else 2)
    return f"{number * scale:{sign}z,.{digits}f}{unit}"


def mean(figure: Estimate, share: bool = False) -> str:
    return amount(figure["mean"], figure["se"], share)


def span(low: float, high: float, figure: Estimate, share: bool = False) -> str:
    error = figure["se"] or (high - low) / 4
    return f"{amount(low, error, share)} to {amount(high, error, share)}"


def ends(figure: Estimate, games: int) -> tuple[float, float]:
    """Of its 95% interval."""
    margin = reach(games=games) * (figure["se"] or 0)
    return figure["mean"] - margin, figure["mean"] + margin


def wins_section(title: str, note: str, shares: Sequence[tuple[str, Share]], players: int) -> Section:
    """Named shares of the wins, each with its interval, drawn about the even share."""
    rows = [(name, mean(each, True), span(each["low"], each["high"], each, True)) for name, each in shares]
    values = [(each["mean"], each["low"], each["high"]) for _, each in shares]
    return Section(title, note, ("", "wins", INTERVAL), rows, "intervals", values, mark=1 / players)


def listed(words: Sequence[str], most: int = 5) -> str:
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def lineup_note(variant: str, bots: Sequence[str]) -> str:
    names = ", ".join(bots if len(set(bots)) > 1 else bots[:1])
    return f"{f'Variant: {variant}. ' if variant != 'standard' else ''}Players: {len(bots)}. Bots: {names}."
