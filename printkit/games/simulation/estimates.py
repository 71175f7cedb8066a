"""Means over games, and how far chance may have moved them."""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import Any, TypedDict

from printkit.games.engine import Rate

# Fewer games than this support no claim that two figures differ.
FEWEST_GAMES = 10


class Estimate(TypedDict):
    """A mean over games and its standard error, which one game cannot give."""

    mean: float
    se: float | None


def figure(counts: Mapping[Any, int]) -> Estimate:
    """The ratio estimate. A plain number is a rate with one chance, for which this is the usual mean."""
    rates = []
    for value, count in counts.items():
        rate = value if isinstance(value, Rate) else Rate(value, 1)
        rates.append((rate.events, rate.chances, count))
    games = sum(counts.values())
    all_chances = sum(chances * count for _, chances, count in rates) or 1
    mean = math.fsum(events * count for events, _, count in rates) / all_chances
    squares = math.fsum((events - mean * chances) ** 2 * count for events, chances, count in rates)
    return {"mean": mean, "se": math.sqrt(squares * games / (games - 1)) / all_chances if games > 1 else None}


class Share(Estimate):
    """A share of the wins, with its 95% interval."""

    low: float
    high: float


def critical_value(claims: int = 1, risk: float = 0.05, games: float = math.inf) -> float:
    """The standard errors that chance passes with only this `risk`, in any of so many `claims`.

    It is Bonferroni's bound, with Fisher's first term towards Student's t where the games are few.
    """
    normal = NormalDist().inv_cdf(1 - risk / 2 / max(claims, 1))
    return normal * (1 + (normal**2 + 1) / (4 * max(games - 1, 1)))


def interval(share: float, games: int, claims: int = 1) -> tuple[float, float]:
    """Wilson's, which does not shrink to nothing at 0 of 5. Split ties only make it too wide."""
    spread = critical_value(claims) ** 2 / games
    middle = (share + spread / 2) / (1 + spread)
    half = math.sqrt(max(0.0, spread * share * (1 - share)) + spread**2 / 4) / (1 + spread)
    return max(0.0, min(share, middle - half)), min(1.0, max(share, middle + half))


def with_interval(share: Estimate, games: int, looks: int = 1) -> Share:
    """`looks` is how often a run that stops on what it sees may have been judged."""
    low, high = interval(share["mean"], games, looks)
    return {"mean": share["mean"], "se": share["se"], "low": low, "high": high}


def share_error(share: Estimate, games: int) -> float:
    """A share's standard error. One that is 0% or 100% so far has not varied, and yet is not certain."""
    if 0 < share["mean"] < 1:
        return share["se"] or 0
    low, high = interval(share["mean"], games)
    return (high - low) / critical_value()


def differ(one: Estimate, other: Estimate, games: int, claims: int = 1) -> bool:
    """Is the gap more than chance?"""
    if games < FEWEST_GAMES or one["se"] is None or other["se"] is None:
        return False
    gap = abs(one["mean"] - other["mean"])
    return gap > gap_margin(one, other, games, claims) + 1e-9


def gap_margin(one: Estimate, other: Estimate, games: int, claims: int = 1) -> float:
    """How far the gap between two figures may be out by chance."""
    return critical_value(claims, games=games) * math.hypot(one["se"] or 0, other["se"] or 0)
