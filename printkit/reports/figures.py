"""Simulated figures in words that a designer would use."""

import math
import re
from collections.abc import Collection, Sequence

from printkit.errors import shorten
from printkit.reports.sections import Section, rounded
from printkit.simulation.chance import Share, reach
from printkit.simulation.match import Estimate

INTERVAL = "95% interval"
_TITLES = {
    "decisions": "Decisions in a game",
    "options": "Options at a decision",
    "tie": "Games with a shared win",
    "lead_changes": "Changes of the lead",
    "comeback": "Wins from behind at halfway",
    "turns": "Turns in a game",
    "rounds": "Rounds in a game",
    "bust_rate": "Turns that bust",
    "discards": "Cards discarded",
    "pile_empty": "Games that empty the pile",
    "reached_target": "Games that reach the target",
    "top_score": "Highest score",
    "stones_per_move": "Stones a move",
    "rows": "Complete rows",
    "placed": "Cards placed",
}
# Shares, although not of games.
_RATES = ("bust_rate",)


def metric_title(name: str) -> str:
    if seat := re.fullmatch(r"score_(\d+)", name):
        return f"Score of seat {seat[1]}"
    words = shorten(name.replace("_", " "))
    return _TITLES.get(name, words[:1].upper() + words[1:])


def is_share(name: str, truths: Collection[str]) -> bool:
    return name in truths or name in _RATES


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
