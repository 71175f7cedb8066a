"""`compare`: what changed between two designs, and what that does to the game."""

from concurrent.futures import Executor
from typing import Literal, NamedTuple, NotRequired, TypedDict, cast

from printkit.core import limits
from printkit.core.errors import InputError
from printkit.core.units import Words
from printkit.design.model import Design
from printkit.design.overrides import Overrides
from printkit.faces.loading import DesignSource, as_design, varied
from printkit.games.analysis.differences import (
    Differences,
    Provenance,
    differences,
    former_items,
    provenance,
    reading_warnings,
)
from printkit.games.simulation.cards import JUDGED_GAMES, CardFigures, Impact, effect_like
from printkit.games.simulation.effort import default_games
from printkit.games.simulation.estimates import Estimate, differ, figure, gap_margin, share_error
from printkit.games.simulation.ladder import prepared
from printkit.games.simulation.lineup import Lineup, MetricLabels, line_up, warning_lines
from printkit.games.simulation.runner import GameRunner, Progress, check_count
from printkit.games.simulation.tally import GameTally
from printkit.games.simulation.training import with_training


class Gap(TypedDict):
    """One figure on both sides. `gap` is the new less the old, and may be out by `margin` either way."""

    old: Estimate
    new: Estimate
    gap: float
    margin: float
    beyond_chance: bool


class ItemGaps(TypedDict):
    """`chosen` is the share of games in which a seat chose the item, and `wins` its choosers' share of wins.

    It has no `wins` unless both sides chose it often enough to judge, and no `effect` unless both measured
    that by one cause. `offered`, `taken` and `stands_out` are as in `simulate`: `[old, new]`.
    """

    name: str
    chosen: Gap
    offered: list[int]
    taken: list[int]
    stands_out: list[bool]
    wins: NotRequired[Gap]
    effect: NotRequired[Gap]


class Contender(Provenance):
    """One side of a comparison."""

    variant: NotRequired[str]
    players: NotRequired[int]
    bots: NotRequired[list[str]]


class Comparison(Differences, MetricLabels):
    """`games` are those of each side: 0 if one has no engine."""

    old: Contender
    new: Contender
    seed: int
    games: int
    wins: list[Gap]
    metrics: dict[str, Gap]
    impact: dict[str, dict[str, ItemGaps]]
    effects_on: Literal["wins", "points"]
    warnings: list[str]


def compare(
    old: DesignSource,
    new: DesignSource | None = None,
    *,
    overrides: Overrides = (),
    variant: str | int | None = None,
    players: int | None = None,
    bots: Words | None = None,
    games: int | None = None,
    seed: int = 1,
    jobs: int = 1,
    executor: Executor | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    trust: bool = False,
) -> Comparison:
    """The new side is `new`, or else `old`, with `overrides` applied. The rest is as for `simulate`."""
    if new is None and not overrides:
        raise InputError("NEW", "there is nothing to compare with. Give a second design, or --set KEY=VALUE.")
    if games is not None:
        check_count("--games", games, 1, limits.GAMES)
    sides = [as_design(old)]
    sides.append(sides[0] if new is None else as_design(new))
    if overrides:
        sides[1] = varied(sides[1], overrides)
    lineups = []
    if all(side.rules.get("engine") for side in sides):
        lineups = [line_up(side, variant, players, bots, seed, trust) for side in sides]
        sides = [lineup.design for lineup in lineups]
    else:
        sides = [_for_players(side, players) for side in sides]
    warnings: list[str] = []
    for side in sides:
        warnings += warning_lines(side, reading_warnings(side))
    for lineup in lineups:
        warnings += lineup.warnings
    result: Comparison = {
        "old": cast(Contender, provenance(sides[0])),
        "new": cast(Contender, provenance(sides[1])),
        **differences(*sides),
        "seed": seed,
        "games": 0,
        "wins": [],
        "metrics": {},
        "impact": {},
        "effects_on": "wins",
        "truths": [],
        "shares": [],
        "titles": {},
        "warnings": list(dict.fromkeys(warnings)),
    }
    if not lineups:
        return result
    with GameRunner(jobs, executor, scheduler, progress) as runner:
        lineups = _prepared_alike(runner, *lineups)
        result["games"] = games or min(map(default_games, lineups))
        runner.expected = runner.done + 2 * result["games"]
        tallies = runner.play([(lineup, range(result["games"])) for lineup in lineups])
    _add_figures(result, lineups, tallies)
    return result


def _prepared_alike(runner: GameRunner, old: Lineup, new: Lineup) -> list[Lineup]:
    """Both sides get the same bots. A `trained` one learns the old side, and then trains on for each."""
    start, _ = prepared(runner, old)
    if new.bots != old.bots or new.own_bots() != old.own_bots() or new.variant != old.variant:
        return [start, prepared(runner, new)[0]]
    return [with_training(runner, side._replace(bots=start.bots), start) for side in (old, new)]


def _for_players(design: Design, players: int | None) -> Design:
    least, most = design.player_range
    if players is not None and not least <= players <= most:
        raise InputError("--players", f"{design.name} is for {least} to {most} players, not {players}.")
    return design.for_players(players or design.players)


class _Pair(NamedTuple):
    """One figure on both sides, and the fewer of the games that they rest on."""

    old: Estimate
    new: Estimate
    games: int
    is_share: bool

    def gap(self, claims: int) -> Gap:
        """`claims` is the number of figures that are compared, among which the risk is divided."""
        old = self._with_error(self.old)
        new = self._with_error(self.new)
        return {
            "old": self.old,
            "new": self.new,
            "gap": new["mean"] - old["mean"],
            "margin": gap_margin(old, new, self.games, claims),
            "beyond_chance": differ(old, new, self.games, claims),
        }

    def _with_error(self, side: Estimate) -> Estimate:
        return {"mean": side["mean"], "se": share_error(side, self.games)} if self.is_share else side


class _ItemPairs(NamedTuple):
    component: str
    id: str
    old: Impact
    new: Impact
    # By their keys in `ItemGaps`.
    pairs: dict[str, _Pair]

    def gaps(self, claims: int) -> ItemGaps:
        gaps: ItemGaps = {
            "name": self.new["name"],
            "chosen": self.pairs["chosen"].gap(claims),
            "offered": [self.old["offered"], self.new["offered"]],
            "taken": [self.old["taken"], self.new["taken"]],
            "stands_out": [self.old["stands_out"], self.new["stands_out"]],
        }
        if "wins" in self.pairs:
            gaps["wins"] = self.pairs["wins"].gap(claims)
        if "effect" in self.pairs:
            gaps["effect"] = self.pairs["effect"].gap(claims)
        return gaps


def _add_figures(result: Comparison, lineups: list[Lineup], tallies: list[GameTally]) -> None:
    for side, lineup in zip((result["old"], result["new"]), lineups, strict=True):
        side.update({"variant": lineup.variant, "players": len(lineup.bots), "bots": list(lineup.bots)})
    _add_labels(result, lineups[0].metric_labels(tallies[0]), lineups[1].metric_labels(tallies[1]))
    seats = _seat_pairs(lineups, tallies)
    metrics = _metric_pairs(tallies, result["truths"])
    cards = [CardFigures(lineup, tally) for lineup, tally in zip(lineups, tallies, strict=True)]
    items = _item_pairs(lineups, cards, result["games"])
    claims = len(seats) + len(metrics) + sum(len(item.pairs) for item in items)

    result["effects_on"] = "points" if cards[1].meter.on_points else "wins"
    result["wins"] = [pair.gap(claims) for pair in seats]
    result["metrics"] = {name: pair.gap(claims) for name, pair in metrics.items()}
    for item in items:
        result["impact"].setdefault(item.component, {})[item.id] = item.gaps(claims)


def _add_labels(result: Comparison, old: MetricLabels, new: MetricLabels) -> None:
    """Only those that the sides agree on."""
    result["truths"] = [name for name in old["truths"] if name in new["truths"]]
    result["shares"] = [name for name in old["shares"] if name in new["shares"]]
    result["titles"] = {
        name: title for name, title in old["titles"].items() if new["titles"].get(name) == title
    }


def _seat_pairs(lineups: list[Lineup], tallies: list[GameTally]) -> list[_Pair]:
    before = tallies[0].win_shares(len(lineups[0].bots))
    after = tallies[1].win_shares(len(lineups[1].bots))
    if len(before) != len(after):
        return []
    return [_Pair(old, new, tallies[0].games, is_share=True) for old, new in zip(before, after, strict=True)]


def _metric_pairs(tallies: list[GameTally], truths: list[str]) -> dict[str, _Pair]:
    before = tallies[0].figures()
    after = tallies[1].figures()
    pairs = {}
    for name in before:
        if name in after:
            games = min(tally.metrics[name].total() for tally in tallies)
            pairs[name] = _Pair(before[name], after[name], games, is_share=name in truths)
    return pairs


def _item_pairs(lineups: list[Lineup], cards: list[CardFigures], games: int) -> list[_ItemPairs]:
    """For each item that both designs have, of the components whose pieces are chosen or dealt."""
    old = lineups[0].design
    new = lineups[1].design
    before = cards[0].by_item()
    after = cards[1].by_item()
    is_comparable = old.players == new.players and cards[0].meter.on_points == cards[1].meter.on_points
    found = []
    for name, component in new.components.items():
        if name not in before or name not in after:
            continue
        formers = former_items(old.components[name].items, component.items)
        for item in component.items:
            if item not in formers:
                continue
            was = before[name][formers[item].id]
            now = after[name][item.id]
            pairs = {"chosen": _Pair(_chosen(was, games), _chosen(now, games), games, is_share=True)}
            if is_comparable:
                pairs |= _result_pairs(was, now, games, new.players)
            found.append(_ItemPairs(name, item.id, was, now, pairs))
    return found


def _chosen(impact: Impact, games: int) -> Estimate:
    return figure({True: impact["games"], False: games - impact["games"]})


def _result_pairs(old: Impact, new: Impact, games: int, players: int) -> dict[str, _Pair]:
    pairs = {}
    games_chosen = min(old["games"], new["games"])
    if games_chosen >= JUDGED_GAMES and old["se"] is not None and new["se"] is not None:
        before: Estimate = {"mean": old["mean"] + 1 / players, "se": old["se"]}
        after: Estimate = {"mean": new["mean"] + 1 / players, "se": new["se"]}
        pairs["wins"] = _Pair(before, after, games_chosen, is_share=True)
    # What made it stand out on either side is what a change is meant to move.
    leading = old["effect"] if old["stands_out"] else new["effect"]
    if leading:
        was = effect_like(old, leading)
        now = effect_like(new, leading)
        if was and now:
            pairs["effect"] = _Pair(was, now, games, is_share=False)
    return pairs
