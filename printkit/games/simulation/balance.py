"""Judges a game's balance: whether the seats are fair, and whether some option is never worth taking."""

from collections import Counter
from typing import Literal, TypedDict

from printkit.games.scripted.match import CERTAIN
from printkit.games.simulation.estimates import FEWEST_GAMES, interval
from printkit.games.simulation.tally import GameTally

# A seat's lead or lag is worth naming from this part of the even share: 55% of two seats, 27.5% of four.
WORTH_NAMING = 0.1
# An option is named as never taken once a random player would have taken it this often.
_EXPECTED_TAKES = 6


class NeverTaken(TypedDict):
    """An option that `search` never took, and how often it could have."""

    option: str
    offered: int


class Fairness(TypedDict):
    """`low` and `high` bound each seat's share of the wins. All hold together, with 95% confidence."""

    verdict: Literal["fair", "unfair", "unknown"]
    low: list[float]
    high: list[float]


def judge_seats(tally: GameTally, bots: tuple[str, ...], looks: int = 1) -> Fairness | None:
    """None where the question does not arise: no seat ever beat another, or the seats' bots differ.

    `looks` is how often the run may be judged. Each look is one more opening for chance to mislead, so the
    risk is divided among them.
    """
    players = len(bots)
    if len(set(bots)) > 1 or not tally.has_losers(players):
        return None
    even = 1 / players
    shares = [share["mean"] for share in tally.win_shares(players)]
    # With two seats, what is said of one is said of the other.
    claims = looks * (players if players > 2 else 1)
    bounds = [interval(share, tally.games, claims) for share in shares]
    fairness: Fairness = {
        "verdict": "unknown",
        "low": [low for low, _ in bounds],
        "high": [high for _, high in bounds],
    }
    if tally.games < FEWEST_GAMES:
        return fairness
    if widest_lead(fairness) < WORTH_NAMING * even:
        fairness["verdict"] = "fair"
    for share, (low, high) in zip(shares, bounds, strict=True):
        beyond_chance = low > even or high < even
        if beyond_chance and abs(share - even) >= WORTH_NAMING * even:
            fairness["verdict"] = "unfair"
    return fairness


def widest_lead(fairness: Fairness) -> float:
    """The furthest from the even share that any seat may be."""
    even = 1 / len(fairness["low"])
    return max(max(fairness["high"]) - even, even - min(fairness["low"]))


def never_taken(searched: Counter[tuple[str, str]]) -> list[NeverTaken]:
    """The pieces and words that `search` never took, though it had every chance."""
    found: list[NeverTaken] = []
    for (kind, option), times in sorted(searched.items()):
        had_its_chance = searched["expected", option] >= _EXPECTED_TAKES * CERTAIN
        if kind == "offered" and had_its_chance and not searched["taken", option]:
            found.append({"option": option, "offered": times})
    return sorted(found, key=lambda entry: -entry["offered"])
