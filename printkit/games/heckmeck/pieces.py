"""The design's dice and tiles."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import product
from math import floor
from operator import mul
from typing import NamedTuple

from printkit.core import limits, units
from printkit.core.errors import InputError, shorten
from printkit.design.model import Design
from printkit.games.engine import check_limit, needed_component, rule_place, whole_field, whole_rule

# Values are numbered from the worm, then by falling points. A set of values is a bit mask.
WORM = 0
WORM_BIT = 1 << WORM
_WORM_WORD = "worm"
# This many dice are thrown by one look-up.
_HANDFUL = 5

Label = int | float | str


class Tile(NamedTuple):
    """Tiles sort by number. `slot` is the tile's place in the full grill."""

    number: int
    worms: int
    slot: int
    item: str


class Roll:
    """By value: the `counts` of dice and their `points`. `shown` is the set of values that are there."""

    __slots__ = ("counts", "points", "richest", "shown")

    def __init__(self, dice: "Dice", counts: Sequence[int]) -> None:
        self.counts = tuple(counts)
        self.points = tuple(map(mul, counts, dice.points))
        values = [value for value, count in enumerate(counts) if count]
        self.shown = sum(1 << value for value in values)
        # The values shown, from the most points to the fewest.
        self.richest = sorted(values, key=self.points.__getitem__, reverse=True)

    def values(self) -> list[int]:
        """One for each die."""
        values = []
        for value, count in enumerate(self.counts):
            values += [value] * count
        return values


class Dice:
    """For each different value: its `labels` as the design writes them, `points`, and `sides` of the die."""

    def __init__(self, design: Design) -> None:
        component = needed_component(design, "dice", "die")
        self.place = component.place
        self._worm_place = rule_place(design, "worm_value")
        self.count = component.pieces
        worths = [self._worth(value) for value in component.shape.faces]
        if None not in worths:
            raise InputError(
                self.place.at("faces"),
                f'no face is a worm, so no tile can be taken and the game never ends. Add "{_WORM_WORD}".',
            )
        sides = Counter(worths)
        numbers = sorted((worth for worth in sides if worth is not None), reverse=True)
        self.points = (whole_rule(design, "worm_value", 5, least=0), *numbers)
        self.labels = tuple(component.shape.faces[worths.index(worth)] for worth in (None, *numbers))
        self.sides = tuple(sides[worth] for worth in (None, *numbers))
        self.every_value = (1 << len(self.points)) - 1
        self.best_total = self.points[WORM] + (self.count - 1) * max(self.points) if self.count else 0

    def _worth(self, value: Label) -> int | None:
        if str(value).strip().lower() == _WORM_WORD:
            return None
        try:
            return units.whole(value)
        except ValueError:
            raise InputError(
                self.place.at("faces"),
                f'"{shorten(value)}" cannot be scored. Write a whole number, 0 or more, or "{_WORM_WORD}".',
            ) from None

    def check_limits(self) -> None:
        check_limit(self.count, limits.DICE, "dice", self.place.at("count"))
        if self.points[WORM] > limits.FACE_POINTS:
            raise InputError(
                self._worm_place, f"this is past the limit of {limits.FACE_POINTS} points a face. Lower it."
            )
        if max(self.points) > limits.FACE_POINTS or len(self.totals) > limits.DICE_TOTALS:
            raise InputError(
                self.place.at("faces"),
                f"these are past the limit of {limits.FACE_POINTS} points a face and "
                f"{limits.DICE_TOTALS} different totals. Use smaller numbers.",
            )

    @cached_property
    def totals(self) -> list[int]:
        """Every total that a turn can end on with a worm, in order."""
        found = {self.points[WORM]} if self.count else set()
        for _ in range(self.count - 1):
            for total in list(found):
                found.update(total + points for points in self.points)
        return sorted(found)

    @cached_property
    def _tables(self) -> tuple[list[list[int]], list[list[Roll]], Callable[[int], Roll]]:
        """By number of dice up to a handful: all their equally likely throws, packed and as rolls.

        A packed throw holds each value's count in one byte, so throws add up.
        """
        unpack = cache(lambda packed: Roll(self, packed.to_bytes(len(self.points), "little")))
        die = []
        for value, sides in enumerate(self.sides):
            die += [1 << 8 * value] * sides
        throws = [[0]]
        for _ in range(_HANDFUL):
            throws.append([others + side for others, side in product(throws[-1], die)])
        return throws, [list(map(unpack, handful)) for handful in throws], unpack

    def roller(self, random: Callable[[], float]) -> Callable[[int], Roll]:
        """Rolls a number of dice."""
        throws, rolls, unpack = self._tables
        full = throws[_HANDFUL]
        sizes = [float(len(handful)) for handful in throws]

        def roll(count: int) -> Roll:
            if count <= _HANDFUL:
                return rolls[count][floor(random() * sizes[count])]
            packed = 0
            while count > _HANDFUL:
                packed += full[floor(random() * sizes[_HANDFUL])]
                count -= _HANDFUL
            return unpack(packed + throws[count][floor(random() * sizes[count])])

        return roll


def read_tiles(design: Design) -> tuple[Tile, ...]:
    """The full grill, from the lowest tile up."""
    component = needed_component(design, "tiles")
    if not component.pieces:
        raise InputError(component.place.at("count"), "there are no tiles to play for. Make it 1.")
    kinds = [(whole_field(item, "number"), whole_field(item, "worms"), item) for item in component.items]
    kinds.sort(key=lambda kind: kind[:2])
    tiles: list[Tile] = []
    for number, worms, item in kinds:
        for _ in range(item.copies):
            tiles.append(Tile(number, worms, slot=len(tiles), item=item.id))
    return tuple(tiles)
