"""The exact odds of one turn, from any position."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from printkit.core import limits
from printkit.core.errors import InputError, shorten, suggest
from printkit.core.fields import plain
from printkit.design.model import Design
from printkit.games.engine import OddsOption
from printkit.games.heckmeck.game import Heckmeck
from printkit.games.heckmeck.pieces import Dice, Tile
from printkit.games.heckmeck.rules import TilePosition

POSITION = (
    OddsOption("grill", "TILES", "Face-up tiles, such as 21,22,30-36. By default, all the rest."),
    OddsOption("steal", "TILES", "The top tiles of rivals' stacks."),
    OddsOption("own", "TILE", "The top tile of your own stack."),
    OddsOption("kept", "FACES", "Dice put aside so far this turn, such as worm,5,5."),
)


class Odds:
    """For seat 0, with some dice `kept` by value. Each answer assumes best play for that aim alone."""

    def __init__(self, dice: Dice, table: TilePosition, kept: Mapping[int, int] | None = None) -> None:
        # The solver needs numpy, which reasoning about a design does not.
        from printkit.games.heckmeck.solver import Solver

        self._dice = dice
        self._solver = Solver(dice)
        self._stakes = self._solver.stakes(table, 0)
        kept = kept or {}
        total = sum(count * dice.points[value] for value, count in kept.items())
        self._state = self._solver.index[
            sum(1 << value for value in kept), dice.count - sum(kept.values()), total
        ]

    def _worth(self, gains: Mapping[int, float], bust: float = 0.0) -> float:
        return float(self._solver.solve(gains, bust).best[self._state])

    def _chance(self, totals: list[int]) -> float:
        return min(1.0, self._worth(dict.fromkeys(totals, 1.0))) if totals else 0.0

    def exactly(self, total: int) -> float:
        return self._chance([total] if total in self._dice.totals else [])

    def at_least(self, least: int) -> float:
        return self._chance([total for total in self._dice.totals if total >= least])

    def any_tile(self) -> float:
        return self._chance(list(self._stakes[0]))

    def expected_worms(self) -> float:
        return self._worth(*self._stakes)


def turn_odds(design: Design, position: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """What `printkit odds` answers for a position."""
    known = [option.name for option in POSITION]
    for name in position:
        if name not in known:
            raise InputError(name, f"this is no part of a position. {suggest(name, known)}")
    game = Heckmeck(design)
    game.check_limits()
    odds = Odds(game.dice, _table(game.tiles, position), _kept(game.dice, position.get("kept", ())))
    totals = sorted({*game.dice.totals, *(tile.number for tile in game.tiles)})
    return {
        "expected_worms": odds.expected_worms(),
        "tile_chance": odds.any_tile(),
        "at_least": {str(total): odds.at_least(total) for total in totals},
        "exactly": {str(total): odds.exactly(total) for total in totals},
    }


def _table(tiles: Sequence[Tile], position: Mapping[str, Sequence[str]]) -> TilePosition:
    unused = list(tiles)

    def named(option: str) -> list[Tile]:
        found = []
        for word in position.get(option, ()):
            spanned = _spanned(word, tiles, f"--{option}")
            free = [tile for tile in spanned if tile in unused]
            if not free:
                raise InputError(f"--{option}", f"tile {word} cannot lie in two places. Name it once.")
            # A range is all that is not named elsewhere; a number is one tile, even if it has twins.
            for tile in free if "-" in word else free[:1]:
                unused.remove(tile)
                found.append(tile)
        return found

    own = named("own")
    tops = named("steal")
    if len(own) > 1:
        raise InputError("--own", "only the top tile of your stack counts. Name that one.")
    table = TilePosition(named("grill") if "grill" in position else unused, 0)
    if not table.grill:
        raise InputError("--grill", "with no tile on the grill the game is over. Name at least one.")
    table.stacks = [own, *([tile] for tile in tops)]
    return table


def _spanned(word: str, tiles: Sequence[Tile], where: str) -> list[Tile]:
    """The tiles of a word such as `24` or `21-28`."""
    ends = [_number(end) for end in word.split("-", 1)]
    span = [end for end in ends if end is not None]
    if span == ends and (found := [tile for tile in tiles if min(span) <= tile.number <= max(span)]):
        return found
    known = sorted({tile.number for tile in tiles})
    unbroken = known[-1] - known[0] == len(known) - 1 > 1
    choices = f"{known[0]} to {known[-1]}" if unbroken else shorten(", ".join(map(str, known)), 200)
    raise InputError(where, f'there is no tile "{shorten(word)}". Choose from {choices}.')


def _number(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) <= limits.NUMBER_DIGITS else None


def _kept(dice: Dice, words: Sequence[str]) -> Counter[int]:
    values = {plain(label).strip().lower(): value for value, label in enumerate(dice.labels)}
    names = []
    for word in words:
        number = _number(word)
        names.append(word.lower() if number is None else str(number))
    for name in names:
        if name not in values:
            raise InputError("--kept", f'no face shows "{shorten(name)}". {suggest(name, values)}')
    if len(names) > dice.count:
        raise InputError("--kept", f"this names {len(names)} dice, and there are {dice.count}. Name fewer.")
    return Counter(values[name] for name in names)
