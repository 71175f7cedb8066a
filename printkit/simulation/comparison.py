"""`compare`: what changed between two designs, and what that does to the game."""

from concurrent.futures import Executor
from typing import NotRequired, TypedDict, cast

from printkit import limits
from printkit.analysis.differences import Differences, differences
from printkit.analysis.provenance import Provenance, provenance, reading_warnings
from printkit.design.model import Design
from printkit.errors import InputError
from printkit.loading.loader import DesignSource, as_design, varied
from printkit.loading.overrides import Overrides
from printkit.simulation.chance import differ
from printkit.simulation.crew import Crew, Progress, check_count
from printkit.simulation.lineup import Lineup, line_up
from printkit.simulation.match import Estimate, GameTally
from printkit.simulation.runner import GAMES
from printkit.values.typed_lists import Words


class Gap(TypedDict):
    """One figure on both sides. `gap` is the new less the old."""

    old: Estimate
    new: Estimate
    gap: float
    beyond_chance: bool


class Contender(Provenance):
    variant: NotRequired[str]
    players: NotRequired[int]
    bots: NotRequired[list[str]]


class Comparison(Differences):
    """`games` are those of each side: 0 if one has no engine."""

    old: Contender
    new: Contender
    seed: int
    games: int
    wins: list[Gap]
    metrics: dict[str, Gap]
    truths: list[str]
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
    noticed = [str(notice) for side in sides for notice in reading_warnings(side)]
    result: Comparison = {
        "old": cast(Contender, provenance(sides[0])),
        "new": cast(Contender, provenance(sides[1])),
        **differences(*sides),
        "seed": seed,
        "games": games if lineups else 0,
        "wins": [],
        "metrics": {},
        "truths": [],
        "warnings": list(dict.fromkeys(noticed + [warning for each in lineups for warning in each.warnings])),
    }
    if lineups:
        with Crew(jobs, executor, scheduler, progress) as crew:
            crew.expected = 2 * games
            _add_figures(result, lineups, crew.play([(lineup, range(games)) for lineup in lineups]))
    return result


def _for_players(design: Design, players: int | None) -> Design:
    least, most = design.player_range
    if players is not None and not least <= players <= most:
        raise InputError("--players", f"{design.name} is for {least} to {most} players, not {players}.")
    return design.for_players(players or design.players)


def _add_figures(result: Comparison, lineups: list[Lineup], tallies: list[GameTally]) -> None:
    for side, lineup in zip((result["old"], result["new"]), lineups, strict=True):
        side.update({"variant": lineup.variant, "players": len(lineup.bots), "bots": list(lineup.bots)})
    before, after = (tally.figures() for tally in tallies)
    shares = [tally.win_shares(len(lineup.bots)) for lineup, tally in zip(lineups, tallies, strict=True)]
    wins = list(zip(*shares, strict=True)) if len(shares[0]) == len(shares[1]) else []
    names = [name for name in before if name in after]

    def gap(old: Estimate, new: Estimate, games: int) -> Gap:
        beyond = differ(old, new, games, claims=len(wins) + len(names))
        return {"old": old, "new": new, "gap": new["mean"] - old["mean"], "beyond_chance": beyond}

    result["wins"] = [gap(old, new, result["games"]) for old, new in wins]
    result["metrics"] = {
        name: gap(before[name], after[name], min(sum(tally.metrics[name].values()) for tally in tallies))
        for name in names
    }
    result["truths"] = tallies[0].truths()
