"""Measures a game's balance: whether seats are fair, how strong each card is, and whether skill pays."""

import math
import statistics
from collections import Counter, defaultdict
from typing import Literal, NotRequired, TypedDict

from printkit.design.items import item_name
from printkit.design.model import Design
from printkit.games.engine import Rate
from printkit.games.scripted.match import CERTAIN
from printkit.games.scripted.pieces import item_codes
from printkit.games.simulation.estimates import FEWEST_GAMES, Estimate, critical_value, figure, interval
from printkit.games.simulation.lineup import Lineup
from printkit.games.simulation.runner import GameRunner
from printkit.games.simulation.tally import GameTally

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


# Is a card too strong or too weak? Are there options that good play never takes?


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
    codes, everyone = item_codes(design), (1 << design.players) - 1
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
            if counts := shares.get(codes[name, item.id]):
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
        margin = max(least, critical_value(claims, _RISK, item["games"]) * (item["se"] or 0))
        lead = math.copysign(1, item["mean"]) * (item["mean"] - middling)
        item["stands_out"] = min(abs(item["mean"]), lead) > margin


def hidden_impact(items: list[Impact]) -> float:
    """The furthest from the even share that the choosers of any of these may truly be."""
    return max(
        abs(item["mean"]) + critical_value(len(items), games=item["games"]) * (item["se"] or 0)
        for item in items
    )


def games_chosen(design: Design, tally: GameTally) -> dict[tuple[str, str], int]:
    """By component and id: the games in which a seat chose that item.

    A component with no item among any options is left out, as its pieces are dealt or are no part of play.
    """
    codes, everyone = item_codes(design), (1 << design.players) - 1
    games_by_mark: Counter[int] = Counter()
    for choices in tally.choosers.values():
        for choice, games in choices.items():
            games_by_mark[choice & ~everyone] += games
    offered_components = {component for (component, _), mark in codes.items() if tally.offered[mark]}
    return {key: games_by_mark[mark] for key, mark in codes.items() if key[0] in offered_components}


def unused(design: Design, tally: GameTally) -> list[Unused]:
    """The items that were never chosen, of the components that seats choose from."""
    codes, chosen = item_codes(design), games_chosen(design, tally)
    found: list[Unused] = []
    for name, component in design.components.items():
        for item in component.items:
            if item.copies and chosen.get((name, item.id)) == 0:
                offered = tally.offered[codes[name, item.id]]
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


# Does skill pay? One strong bot among weak ones, in each seat in turn.


GAMES = 200


class Skill(TypedDict):
    """The win share of `bot`. Where no seat beats another, its mean of `metric` beside the weak bot's."""

    bot: str
    among: str
    games: int
    mean: float
    se: float | None
    low: NotRequired[float]
    high: NotRequired[float]
    metric: NotRequired[str]
    baseline: NotRequired[Estimate]


def measure_skill(
    runner: GameRunner, lineup: Lineup, games: int, until: float
) -> tuple[Skill, Counter[tuple[str, str]]]:
    """Also what `search` did with its options."""
    (strong, weak), players = lineup.skill_bots(), lineup.design.players
    mixed = lineup._replace(bots=(strong, *[weak] * (players - 1)), rotated=True)

    def measured(found: Estimate, games: int) -> Skill:
        return {"bot": strong, "among": weak, "games": games, "mean": found["mean"], "se": found["se"]}

    (tally,) = runner.play([(mixed, range(games))], until)
    together = "score_1" in tally.metrics and set(tally.winners) == {tuple(range(players))}
    if players > 1 and not (together and tally.games >= FEWEST_GAMES):
        skill = measured(tally.win_share(0), tally.games)
        skill["low"], skill["high"] = interval(skill["mean"], tally.games)
        return skill, tally.searched
    # The weak bot's games take next to no time, beside the strong one's.
    runner.expected = runner.done + tally.games
    (plain,) = runner.play([(lineup._replace(bots=(weak,) * players), range(tally.games))])
    metric = "score_1" if "score_1" in tally.metrics else next(iter(tally.metrics))
    skill = measured(figure(tally.metrics[metric]), tally.games)
    skill["metric"], skill["baseline"] = metric, figure(plain.metrics[metric])
    return skill, tally.searched
