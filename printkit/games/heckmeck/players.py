"""Who can take a seat: the bots, and a person."""

from functools import lru_cache
from typing import TYPE_CHECKING

from printkit.core.errors import counted
from printkit.games.engine import Ask
from printkit.games.heckmeck.pieces import WORM, WORM_BIT, Dice, Roll
from printkit.games.heckmeck.rules import Offer, TilePosition

if TYPE_CHECKING:
    from printkit.games.heckmeck.solver import Worths


# Ways to play. Both break ties between values in the order of `Dice`: the worm, then falling points.


# Values this close are equal but for rounding.
_TIE = 1e-12
_MOST_CACHED_STATES = 2_000_000


class Simple:
    """Keeps worms from the third roll on, or else the most points. Stops as soon as it has a tile."""

    def begin(self, table: TilePosition, seat: int) -> None:
        pass

    def keep(self, roll: Roll, kept: int, left: int, total: int) -> int:
        if not kept & WORM_BIT and roll.counts[WORM] and kept.bit_count() >= 2:
            return WORM
        for value in roll.richest:
            if not kept >> value & 1:
                break
        return value

    def stops(self, offer: Offer, kept: int, left: int, total: int) -> bool:
        return True


class Optimal:
    """Makes the most of this turn's expected change in its own worms."""

    _worths: "Worths"

    def __init__(self, dice: Dice) -> None:
        from printkit.games.heckmeck.solver import solver_for

        self._solver = solver_for(dice)
        self._solved = lru_cache(_MOST_CACHED_STATES // len(self._solver.index))(self._solve)

    def _solve(self, gains: tuple[tuple[int, float], ...], bust: float) -> "Worths":
        return self._solver.solve(dict(gains), bust)

    def begin(self, table: TilePosition, seat: int) -> None:
        gains, bust = self._solver.stakes(table, seat)
        self._worths = self._solved(tuple(gains.items()), bust)

    def keep(self, roll: Roll, kept: int, left: int, total: int) -> int:
        by_state = self._worths.best
        index = self._solver.index
        worths = {
            value: by_state[index[kept | 1 << value, left - count, total + roll.points[value]]]
            for value, count in enumerate(roll.counts)
            if count and not kept >> value & 1
        }
        best = max(worths.values())
        return next(value for value, worth in worths.items() if worth >= best - _TIE)

    def stops(self, offer: Offer, kept: int, left: int, total: int) -> bool:
        return bool(offer[0].worms >= self._worths.rolling[self._solver.index[kept, left, total]] - _TIE)


# A person's seat, for `play`.


class DicePlayer:
    """Asks a person for each choice."""

    def __init__(self, dice: Dice, ask: Ask) -> None:
        self._dice = dice
        self._ask = ask
        self._tops = ""

    def begin(self, table: TilePosition, seat: int) -> None:
        tops = []
        for owner, stack in enumerate(table.stacks):
            if stack:
                whose = "yours" if owner == seat else f"seat {owner + 1}"
                tops.append(f"{whose} {stack[-1].number}")
        self._tops = f" Top tiles: {', '.join(tops)}." if tops else ""

    def keep(self, roll: Roll, kept: int, left: int, total: int) -> int:
        labels = self._dice.labels
        values = [value for value, count in enumerate(roll.counts) if count and not kept >> value & 1]
        options = [
            f"{roll.counts[value]} x {labels[value]}: total {total + roll.points[value]}" for value in values
        ]
        shown = " ".join(str(labels[value]) for value in reversed(roll.values()))
        return values[self._ask(f"You rolled {shown}.{self._tops} Keep", options)]

    def stops(self, offer: Offer, kept: int, left: int, total: int) -> bool:
        tile, rival = offer
        take = (
            f"take tile {tile.number}" if rival is None else f"steal tile {tile.number} from seat {rival + 1}"
        )
        return self._ask("Stop, or go on", [take, f"roll {counted(left, 'die', 'dice')}"]) == 0
