"""Ways to play. Both break ties between faces in the order of `Dice`: the worm, then falling points."""

from functools import lru_cache
from typing import TYPE_CHECKING

from printkit.games.heckmeck.pieces import WORM, WORM_BIT, Dice, Roll
from printkit.games.heckmeck.rules import Offer, TilePosition

if TYPE_CHECKING:
    from printkit.games.heckmeck.solver import Values

# Values this close are equal but for rounding.
_TIE = 1e-12
_REMEMBERED_STATES = 2_000_000


class Simple:
    """Keeps worms from the third roll on, or else the most points. Stops as soon as it has a tile."""

    def begin(self, table: TilePosition, seat: int) -> None:
        pass

    def keep(self, roll: Roll, kept: int, left: int, total: int) -> int:
        if not kept & WORM_BIT and roll.counts[WORM] and kept.bit_count() >= 2:
            return WORM
        for face in roll.richest:
            if not kept >> face & 1:
                break
        return face

    def stops(self, offer: Offer, kept: int, left: int, total: int) -> bool:
        return True


class Optimal:
    """Makes the most of this turn's expected change in its own worms."""

    _values: "Values"

    def __init__(self, dice: Dice) -> None:
        from printkit.games.heckmeck.solver import solver_for

        self._solver = solver_for(dice)
        self._solved = lru_cache(_REMEMBERED_STATES // len(self._solver.index))(self._solve)

    def _solve(self, gains: tuple[tuple[int, float], ...], bust: float) -> "Values":
        return self._solver.solve(dict(gains), bust)

    def begin(self, table: TilePosition, seat: int) -> None:
        gains, bust = self._solver.stakes(table, seat)
        self._values = self._solved(tuple(gains.items()), bust)

    def keep(self, roll: Roll, kept: int, left: int, total: int) -> int:
        values, index = self._values.best, self._solver.index
        worths = {
            face: values[index[kept | 1 << face, left - count, total + roll.points[face]]]
            for face, count in enumerate(roll.counts)
            if count and not kept >> face & 1
        }
        best = max(worths.values())
        return next(face for face, worth in worths.items() if worth >= best - _TIE)

    def stops(self, offer: Offer, kept: int, left: int, total: int) -> bool:
        return bool(offer[0].worms >= self._values.rolling[self._solver.index[kept, left, total]] - _TIE)
