"""The rules: the table, and one turn at it."""

from bisect import bisect_right, insort
from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import NamedTuple, Protocol

from printkit.games.engine import IllegalMove, leaders
from printkit.games.heckmeck.pieces import WORM_BIT, Dice, Roll, Tile

# A tile, and the seat that it is stolen from, if any.
Offer = tuple[Tile, int | None]

_NUMBER = itemgetter(0)


class Bust(NamedTuple):
    """A turn that won nothing: the tile given back and the tile turned face down, if any."""

    returned: Tile | None
    turned: Tile | None


NOTHING_LOST = Bust(None, None)


class TilePosition:
    """`grill` holds the face-up tiles, lowest first. The last tile of a stack is its top."""

    def __init__(self, tiles: Iterable[Tile], players: int) -> None:
        self.grill = sorted(tiles)
        self.stacks: list[list[Tile]] = [[] for _ in range(players)]
        self.turned: list[Tile] = []

    def offer(self, seat: int, total: int) -> Offer | None:
        """What a total wins: a rival's top tile of that number, or the best the grill has up to it."""
        stacks = self.stacks
        grill = self.grill
        for stack in stacks:
            if stack and stack[-1].number == total and stack is not stacks[seat]:
                return stack[-1], stacks.index(stack)
        if grill and grill[0].number <= total:
            return grill[bisect_right(grill, total, key=_NUMBER) - 1], None
        return None

    def take(self, seat: int, offer: Offer) -> None:
        tile, rival = offer
        if rival is None:
            self.grill.remove(tile)
        else:
            self.stacks[rival].pop()
        self.stacks[seat].append(tile)

    def bust(self, seat: int) -> Bust:
        if not self.stacks[seat]:
            return NOTHING_LOST
        returned = self.stacks[seat].pop()
        insort(self.grill, returned)
        if self.grill[-1].number == returned.number:
            return Bust(returned, None)
        self.turned.append(self.grill.pop())
        return Bust(returned, self.turned[-1])

    def worms(self, seat: int) -> int:
        return sum(tile.worms for tile in self.stacks[seat])

    def winners(self) -> tuple[int, ...]:
        highest = [max(stack).number if stack else -1 for stack in self.stacks]
        return leaders([(self.worms(seat), number) for seat, number in enumerate(highest)])


# Where a turn stands: the set of values kept, the dice left to roll and the total. These go about as three
# plain numbers, since an object to hold them would halve the speed of a simulation.
State = tuple[int, int, int]
# Told of each roll, the value kept from it if one could be, and the state after that.
Watcher = Callable[[Roll, int | None, State], None]


class HeckmeckBot(Protocol):
    """The choices of one seat."""

    def begin(self, table: TilePosition, seat: int) -> None: ...

    def keep(self, roll: Roll, kept: int, left: int, total: int) -> int:
        """The value to put aside. The roll has at least one that is not kept yet."""

    def stops(self, offer: Offer, kept: int, left: int, total: int) -> bool:
        """Asked only when stopping would win a tile; to stop without one is to bust."""


def play_turn(
    dice: Dice,
    table: TilePosition,
    seat: int,
    bot: HeckmeckBot,
    roll: Callable[[int], Roll],
    watch: Watcher | None = None,
) -> Offer | Bust:
    """Roll until the turn ends, and move the tiles."""
    bot.begin(table, seat)
    kept = 0
    left = dice.count
    total = 0
    while left and kept != dice.every_value:
        rolled = roll(left)
        free = rolled.shown & ~kept
        if not free:
            if watch:
                watch(rolled, None, (kept, left, total))
            break
        value = bot.keep(rolled, kept, left, total)
        if not free & (bit := 1 << value):
            raise IllegalMove(f"{dice.labels[value]} was not rolled, or is kept already")
        kept += bit
        left -= rolled.counts[value]
        total += rolled.points[value]
        if watch:
            watch(rolled, value, (kept, left, total))
        offer = table.offer(seat, total) if kept & WORM_BIT else None
        if offer and (not left or kept == dice.every_value or bot.stops(offer, kept, left, total)):
            table.take(seat, offer)
            return offer
    return table.bust(seat)
