"""Worked examples for the booklet. Only the rolls are chosen: the rules play them and give the results."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby
from random import Random
from typing import Any

from printkit.design.model import Design
from printkit.games.heckmeck import display
from printkit.games.heckmeck.game import Heckmeck
from printkit.games.heckmeck.odds import Odds
from printkit.games.heckmeck.pieces import WORM, Dice, Roll, Tile
from printkit.games.heckmeck.rules import NOTHING_LOST, Bust, Offer, State, TilePosition, play_turn

Example = dict[str, Any]
# The value and the number of dice that are kept from each roll.
Plan = list[tuple[int, int]]


def examples(design: Design) -> Example:
    """The values that a booklet sees as `engine`."""
    game = Heckmeck(design)
    game.check_limits()
    tiles = game.tiles
    dice = game.dice
    odds = Odds(dice, TilePosition(tiles, 1))
    scenes = _Scenes(game)
    runs = [list(run) for _, run in groupby(tiles, lambda tile: tile.worms)]
    groups = []
    for run in runs:
        groups.append(
            {
                "worms": run[0].worms,
                "first": run[0].number,
                "last": run[-1].number,
                "count": len(run),
                "chance": odds.at_least(run[0].number),
                "picture": display.tile_row(design, run),
                "tiles": [display.tile_row(design, [tile]) for tile in run],
            }
        )
    return {
        "lowest": tiles[0].number,
        "highest": tiles[-1].number,
        "best_total": dice.best_total,
        "worm_value": dice.points[WORM],
        "numbers": sorted(dice.points[1:]),
        "faces": [display.dice_row(design, dice, [value]) for value in reversed(range(len(dice.points)))],
        "grill": display.tile_row(design, tiles),
        "groups": groups,
        "expected_worms": odds.expected_worms(),
        "turn": scenes.turn(),
        "lower": scenes.lower(),
        "steal": scenes.steal(),
        "bust": scenes.bust(),
    }


class _Script:
    """Both the dice and the player of a planned turn. A roll after the plan shows only kept values."""

    def __init__(self, dice: Dice, plan: Plan, greedy: bool) -> None:
        self._dice = dice
        self._plan = plan
        self._greedy = greedy
        self._random = Random(1).random

    def begin(self, table: TilePosition, seat: int) -> None:
        self._step = 0

    def roll(self, count: int) -> Roll:
        counts = [0] * len(self._dice.points)
        if self._step == len(self._plan):
            for die in range(count):
                counts[self._plan[die % len(self._plan)][0]] += 1
            return Roll(self._dice, counts)
        value, counts[value] = self._plan[self._step]
        # The other dice show the poorest values, so that the choice made looks sensible.
        others = [other for other in reversed(range(len(counts))) if other != value] or [value]
        for die in range(count - counts[value]):
            counts[others[(die + (self._random() < 0.3)) % min(len(others), 4)]] += 1
        return Roll(self._dice, counts)

    def keep(self, roll: Roll, kept: int, left: int, total: int) -> int:
        self._step += 1
        return self._plan[self._step - 1][0]

    def stops(self, offer: Offer, kept: int, left: int, total: int) -> bool:
        return self._step == len(self._plan) and not self._greedy


class _Scenes:
    """Each is None if the design's dice and tiles cannot bring it about."""

    def __init__(self, game: Heckmeck) -> None:
        self._design = game.design
        self._dice = game.dice
        self._tiles = game.tiles
        # Dice that are all worms make one total only.
        self._totals = game.dice.totals if len(game.dice.points) > 1 else game.dice.totals[-1:]
        self._exact = [tile for tile in game.tiles if tile.number in self._totals]

    def turn(self) -> Example:
        total = self._exact[len(self._exact) // 3].number if self._exact else self._totals[-1]
        return self._play(TilePosition(self._tiles, 1), _plan(self._dice, total))

    def lower(self) -> Example | None:
        totals = [total for total in self._totals if total > self._tiles[0].number]
        if not totals:
            return None
        total = totals[len(totals) // 3]
        table = TilePosition([tile for tile in self._tiles if tile.number != total], 1)
        before = TilePosition(table.grill, 1)
        example = self._play(table, _plan(self._dice, total))
        tile = table.stacks[0][-1]
        near = self._tiles[max(0, tile.slot - 1) : tile.slot + 4]
        return example | {"grill": display.tile_row(self._design, near, before, tile)}

    def steal(self) -> Example | None:
        if not self._exact or len(self._tiles) < 2:
            return None
        top = self._exact[len(self._exact) // 5]
        spare = [tile for tile in self._tiles if tile != top]
        table = TilePosition(spare, 2)
        table.stacks[1] = [*([table.grill.pop(len(spare) // 2)] if len(spare) > 1 else []), top]
        before = display.stack(self._design, table.stacks[1])
        example = self._play(table, _plan(self._dice, top.number))
        return example | {"before": before, "after": display.stack(self._design, table.stacks[1])}

    def bust(self) -> Example | None:
        dice = self._dice
        tiles = self._tiles
        if dice.count < 2 or len(dice.points) < 2 or tiles[0].number == tiles[-1].number:
            return None
        lower = [tile for tile in tiles if tile.number < tiles[-1].number]
        own = lower[len(lower) // 6]
        table = TilePosition([tile for tile in tiles if tile != own], 1)
        table.stacks[0].append(own)
        before = display.tile_row(self._design, tiles, table)
        values = [WORM, min(2, len(dice.points) - 1)] if dice.count > 2 and len(dice.points) > 2 else [WORM]
        plan = [(value, max(1, (dice.count - 2 - step) // 2)) for step, value in enumerate(reversed(values))]
        example = self._play(table, plan, greedy=True)
        return example | {
            "before": before,
            "after": display.tile_row(self._design, tiles, table, own, "bad"),
        }

    def _play(self, table: TilePosition, plan: Plan, greedy: bool = False) -> Example:
        design = self._design
        dice = self._dice
        steps: list[Example] = []
        kept: list[int] = []

        def watch(roll: Roll, value: int | None, state: State) -> None:
            rolled = roll.values()[::-1]
            count = 0 if value is None else roll.counts[value]
            kept.extend(shown for shown in rolled if shown == value)
            framed = rolled if value is None else [value]
            steps.append(
                {
                    "rolled": [dice.labels[shown] for shown in rolled],
                    "face": None if value is None else dice.labels[value],
                    "worm": value == WORM,
                    "count": count,
                    "points": 0 if value is None else roll.points[value],
                    "total": state[2],
                    "left": state[1],
                    "roll": display.dice_row(
                        design, dice, rolled, framed, "bad" if value is None else "good"
                    ),
                    "kept": display.dice_row(design, dice, kept),
                }
            )

        script = _Script(dice, plan, greedy)
        result = play_turn(dice, table, 0, script, script.roll, watch)
        won, (returned, turned) = (None, result) if isinstance(result, Bust) else (result[0], NOTHING_LOST)
        return {
            "steps": steps,
            "total": steps[-1]["total"],
            "kept": steps[-1]["kept"],
            "tile": self._tile(won),
            "returned": self._tile(returned),
            "turned": self._tile(turned, table),
        }

    def _tile(self, tile: Tile | None, table: TilePosition | None = None) -> Example | None:
        if tile is None:
            return None
        picture = display.tile_row(self._design, [tile], table)
        return {"number": tile.number, "worms": tile.worms, "picture": picture}


def _plan(dice: Dice, total: int) -> Plan:
    """A likely way to one of the dice's totals: three rolls if it can be, even counts, the worms last."""
    for rolls in (3, 4, 2, 5, 6, 1):
        plans: list[Plan] = []
        for values in combinations(range(1, len(dice.points)), rolls - 1):
            plans += _ways(dice, (*values, WORM), dice.count, total)
        if plans:
            return min(plans, key=lambda plan: sum((count - 2.5) ** 2 + value for value, count in plan))
    raise ValueError(f"the dice cannot make {total}")


def _ways(dice: Dice, values: Sequence[int], left: int, total: int) -> Iterator[Plan]:
    if not values:
        if total == 0:
            yield []
        return
    for count in range(left, 0, -1):
        rest = total - count * dice.points[values[0]]
        if rest >= 0:
            for plan in _ways(dice, values[1:], left - count, rest):
                yield [(values[0], count), *plan]
