"""Is a card too strong or too weak? Are there options that good play never takes?"""

import math
import statistics
from collections import Counter, defaultdict
from typing import TypedDict

from printkit.design.model import Design
from printkit.design.naming import item_name
from printkit.games.engine import Rate
from printkit.games.scripted.match import CERTAIN
from printkit.games.scripted.pieces import item_marks
from printkit.simulation.chance import reach
from printkit.simulation.match import Estimate, GameTally, figure

# An item chosen in fewer games than this is not judged.
JUDGED_GAMES = 30
# Of naming any item in a deck of equal ones.
_RISK = 0.01
# A smaller gap, as a part of the even share, is not worth changing a card for.
_WORTH_NAMING = 0.05
# An option counts as shunned once a random player would have taken it this often.
_EXPECTED_TAKES = 6


class Impact(Estimate):
    """The win share of the seats that chose an item, less the even share."""

    name: str
    games: int
    stands_out: bool


class Shunned(TypedDict):
    option: str
    offered: int


class Unused(TypedDict):
    """An item that no seat ever chose. `offered` counts the games in which one could have."""

    component: str
    id: str
    name: str
    offered: int


def impacts(design: Design, tally: GameTally) -> dict[str, dict[str, Impact]]:
    """By component and id, for each item that was ever chosen. Empty for a solitaire."""
    marks, everyone = item_marks(design), (1 << design.players) - 1
    shares: dict[int, Counter[Rate]] = defaultdict(Counter)
    for winners, choices in tally.choosers.items():
        won = sum(1 << seat for seat in winners)
        for choice, games in choices.items() if winners else ():
            key, seats = choice & ~everyone, choice & everyone
            # Seats in one game are not independent, so each game counts once, as a rate.
            shares[key][Rate((seats & won).bit_count() / len(winners), seats.bit_count())] += games  # type: ignore[arg-type]
    found: dict[str, dict[str, Impact]] = {}
    for name, component in design.components.items():
        for item in component.items:
            if counts := shares.get(marks[name, item.id]):
                share = figure(counts)
                found.setdefault(name, {})[item.id] = {
                    "name": item_name(name, item),
                    "mean": share["mean"] - 1 / design.players,
                    "se": share["se"],
                    "games": counts.total(),
                    "stands_out": False,
                }
    for items in found.values():
        _judge(list(items.values()), len(shares), _WORTH_NAMING / design.players)
    return found


def _judge(items: list[Impact], claims: int, least: float) -> None:
    """An item must differ from the even share, and from the middling item.

    Or all would look strong where winners choose more often, and all weak beside one that is far too strong.
    """
    judged = [item for item in items if item["games"] >= JUDGED_GAMES]
    middling = statistics.median(item["mean"] for item in judged) if len(judged) > 1 else 0.0
    for item in judged:
        margin = max(least, reach(claims, _RISK, item["games"]) * (item["se"] or 0))
        lead = math.copysign(1, item["mean"]) * (item["mean"] - middling)
        item["stands_out"] = min(abs(item["mean"]), lead) > margin


def hidden_impact(items: list[Impact]) -> float:
    """The furthest from the even share that the choosers of any of these may truly be."""
    return max(
        abs(item["mean"]) + reach(len(items), games=item["games"]) * (item["se"] or 0) for item in items
    )


def games_chosen(design: Design, tally: GameTally) -> dict[tuple[str, str], int]:
    """By component and id: the games in which a seat chose that item.

    A component with no item among any options is left out, as its pieces are dealt or are no part of play.
    """
    marks, everyone = item_marks(design), (1 << design.players) - 1
    games_by_mark: Counter[int] = Counter()
    for choices in tally.choosers.values():
        for choice, games in choices.items():
            games_by_mark[choice & ~everyone] += games
    offered_components = {component for (component, _), mark in marks.items() if tally.offered[mark]}
    return {key: games_by_mark[mark] for key, mark in marks.items() if key[0] in offered_components}


def unused(design: Design, tally: GameTally) -> list[Unused]:
    """The items that were never chosen, of the components that seats choose from."""
    marks, chosen = item_marks(design), games_chosen(design, tally)
    found: list[Unused] = []
    for name, component in design.components.items():
        for item in component.items:
            if item.copies and chosen.get((name, item.id)) == 0:
                offered = tally.offered[marks[name, item.id]]
                found.append(
                    {"component": name, "id": item.id, "name": item_name(name, item), "offered": offered}
                )
    return found


def shunned(searched: Counter[tuple[str, str]]) -> list[Shunned]:
    """The pieces and words that `search` never took, though it had every chance."""
    return [
        {"option": option, "offered": times}
        for (kind, option), times in sorted(searched.items(), key=lambda entry: (-entry[1], entry[0]))
        if kind == "offered"
        and not searched["taken", option]
        and searched["expected", option] >= _EXPECTED_TAKES * CERTAIN
    ]
