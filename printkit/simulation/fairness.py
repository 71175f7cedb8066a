"""Are the seats fair? A game is called so only once the games rule out a lead worth naming."""

from typing import Literal, TypedDict

from printkit.simulation.chance import FEWEST_GAMES, interval
from printkit.simulation.match import GameTally

# A seat's lead or lag is worth naming from this part of the even share: 55% of two seats, 27.5% of four.
WORTH_NAMING = 0.1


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
    if len(set(bots)) > 1 or not _has_losers(tally, players):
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


def _has_losers(tally: GameTally, players: int) -> bool:
    return any(0 < len(winners) < players for winners in tally.winners)
