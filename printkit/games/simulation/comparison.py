"""`compare`: what changed between two designs, and what that does to the game."""

from concurrent.futures import Executor
from typing import NamedTuple, NotRequired, TypedDict, cast

from printkit.core import limits
from printkit.core.errors import InputError
from printkit.core.units import Words
from printkit.design.items import item_name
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
from printkit.games.simulation.balance import JUDGED_GAMES, games_chosen, impacts
from printkit.games.simulation.estimates import Estimate, differ, figure, gap_margin, share_error
from printkit.games.simulation.lineup import Lineup, MetricLabels, line_up, warning_lines
from printkit.games.simulation.runner import GameRunner, Progress, check_count
from printkit.games.simulation.simulating import GAMES
from printkit.games.simulation.tally import GameTally


class Gap(TypedDict):
    """One figure on both sides. `gap` is the new less the old, and may be out by `margin` either way."""

    old: Estimate
    new: Estimate
    gap: float
    margin: float
    beyond_chance: bool


class ItemGaps(TypedDict):
    """`chosen` is the share of games in which a seat chose the item, and `wins` its choosers' share of wins.

    It has no `wins` unless both sides chose it often enough to judge.
    """

    name: str
    chosen: Gap
    wins: NotRequired[Gap]


class Contender(Provenance):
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
    check_count("--games", games := GAMES if games is None else games, 1, limits.GAMES)
    sides = [as_design(old)]
    sides.append(sides[0] if new is None else as_design(new))
    if overrides:
        sides[1] = varied(sides[1], overrides)
    playable = all(side.rules.get("engine") for side in sides)
    lineups = [line_up(side, variant, players, bots, seed, trust) for side in sides if playable]
    sides = [lineup.design for lineup in lineups] or [_for_players(side, players) for side in sides]
    warnings = [line for side in sides for line in warning_lines(side, reading_warnings(side))]
    result: Comparison = {
        "old": cast(Contender, provenance(sides[0])),
        "new": cast(Contender, provenance(sides[1])),
        **differences(*sides),
        "seed": seed,
        "games": games if lineups else 0,
        "wins": [],
        "metrics": {},
        "impact": {},
        "truths": [],
        "shares": [],
        "titles": {},
        "warnings": list(
            dict.fromkeys(warnings + [warning for each in lineups for warning in each.warnings])
        ),
    }
    if lineups:
        with GameRunner(jobs, executor, scheduler, progress) as runner:
            runner.expected = 2 * games
            _add_figures(result, lineups, runner.play([(lineup, range(games)) for lineup in lineups]))
    return result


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
        old, new = self._with_error(self.old), self._with_error(self.new)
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
    name: str
    chosen: _Pair
    wins: _Pair | None


def _add_figures(result: Comparison, lineups: list[Lineup], tallies: list[GameTally]) -> None:
    for side, lineup in zip((result["old"], result["new"]), lineups, strict=True):
        side.update({"variant": lineup.variant, "players": len(lineup.bots), "bots": list(lineup.bots)})
    _add_labels(result, lineups[0].metric_labels(tallies[0]), lineups[1].metric_labels(tallies[1]))
    seats = _seat_pairs(lineups, tallies)
    metrics = _metric_pairs(tallies, result["truths"])
    items = _item_pairs(lineups, tallies)
    claims = len(seats) + len(metrics) + len(items) + sum(item.wins is not None for item in items)

    result["wins"] = [pair.gap(claims) for pair in seats]
    result["metrics"] = {name: pair.gap(claims) for name, pair in metrics.items()}
    for item in items:
        gaps: ItemGaps = {"name": item.name, "chosen": item.chosen.gap(claims)}
        if item.wins is not None:
            gaps["wins"] = item.wins.gap(claims)
        result["impact"].setdefault(item.component, {})[item.id] = gaps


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
    before, after = tallies[0].figures(), tallies[1].figures()
    pairs = {}
    for name in before:
        if name in after:
            games = min(tally.metrics[name].total() for tally in tallies)
            pairs[name] = _Pair(before[name], after[name], games, is_share=name in truths)
    return pairs


def _item_pairs(lineups: list[Lineup], tallies: list[GameTally]) -> list[_ItemPairs]:
    """For each item that both designs have, of the components that seats choose from."""
    old, new = lineups[0].design, lineups[1].design
    old_chosen, new_chosen = games_chosen(old, tallies[0]), games_chosen(new, tallies[1])
    old_wins, new_wins = _choosers_wins(old, tallies[0]), _choosers_wins(new, tallies[1])
    games = tallies[0].games
    pairs = []
    for name, component in new.components.items():
        if name not in old.components:
            continue
        formers = former_items(old.components[name].items, component.items)
        for item in component.items:
            if item not in formers:
                continue
            old_key, new_key = (name, formers[item].id), (name, item.id)
            if old_key not in old_chosen and new_key not in new_chosen:
                continue
            before, after = old_chosen.get(old_key, 0), new_chosen.get(new_key, 0)
            chosen = _Pair(_share(before, games), _share(after, games), games, is_share=True)
            wins = None
            if old.players == new.players and old_key in old_wins and new_key in new_wins:
                wins = _Pair(old_wins[old_key], new_wins[new_key], min(before, after), is_share=True)
            pairs.append(_ItemPairs(name, item.id, item_name(name, item), chosen, wins))
    return pairs


def _share(count: int, games: int) -> Estimate:
    return figure({True: count, False: games - count})


def _choosers_wins(design: Design, tally: GameTally) -> dict[tuple[str, str], Estimate]:
    """By component and id, for the items that were chosen often enough to judge."""
    wins: dict[tuple[str, str], Estimate] = {}
    for component, items in impacts(design, tally).items():
        for key, item in items.items():
            if item["games"] >= JUDGED_GAMES:
                wins[component, key] = {"mean": item["mean"] + 1 / design.players, "se": item["se"]}
    return wins
