"""Shows a game to people at the screen, and passes each seat's choices through the host."""

from collections.abc import Callable, Sequence

from printkit.design.model import Design
from printkit.games.engine import Log
from printkit.games.heckmeck import display
from printkit.games.heckmeck.pieces import WORM_BIT, Dice, Roll, Tile
from printkit.games.heckmeck.rules import Bust, HeckmeckBot, Offer, State, TilePosition
from printkit.games.view import (
    Choice,
    Host,
    Option,
    Phrase,
    Piece,
    Player,
    Question,
    Row,
    Thing,
    View,
    Viewer,
    Zone,
    phrase,
)

# A bust ends a turn with no choice, so it stays on the screen for longer than a move.
_BUST_BEATS = 2.5


class Screen:
    """One game. It sits in every seat, and asks that seat's player, which is None for a person at a page."""

    _table: TilePosition

    def __init__(
        self, design: Design, dice: Dice, players: Sequence[HeckmeckBot | None], host: Host, log: Log | None
    ) -> None:
        self._die = design.components["dice"].items[0].id
        self._dice = dice
        self._players = players
        self._host = host
        self._log = log
        self._seat = 0
        # The values of the dice that were just rolled, and of those put aside.
        self._rolled: list[int] = []
        self._kept: list[int] = []
        self._total = 0

    def begin(self, table: TilePosition, seat: int) -> None:
        self._table = table
        self._seat = seat
        player = self._players[seat]
        if player:
            player.begin(table, seat)

    def keep(self, roll: Roll, kept: int, left: int, total: int) -> int:
        self._note_roll(roll)
        values = [value for value, count in enumerate(roll.counts) if count and not kept >> value & 1]
        options = []
        for value in values:
            dice = self._shown([value] * roll.counts[value])
            words = [phrase("heckmeck_keep", dice=dice, n=total + roll.points[value])]
            options.append(Option([f"die{value}"], words=words, button=True))
        player = self._players[self._seat]
        decide = (lambda: values.index(player.keep(roll, kept, left, total))) if player else None
        return values[self._choose(Question(phrase("heckmeck_which"), options), decide)]

    def stops(self, offer: Offer, kept: int, left: int, total: int) -> bool:
        tile, rival = offer
        take = phrase("heckmeck_take", tile=_numbered(tile))
        if rival is not None:
            take = phrase("heckmeck_steal", tile=_numbered(tile), rival=Player(rival))
        options = [
            Option([_tile(tile).key], words=[take], button=True),
            Option(words=[phrase("heckmeck_roll", n=left)]),
        ]
        player = self._players[self._seat]
        decide = (lambda: int(not player.stops(offer, kept, left, total))) if player else None
        return self._choose(Question(phrase("heckmeck_stop"), options), decide) == 0

    def _choose(self, question: Question, decide: Callable[[], int] | None) -> int:
        def describe(viewer: Viewer) -> View:
            return self.view(viewer, question if viewer == self._seat else None)

        return self._host.choose(Choice(self._seat, len(question.options), describe, decide))

    def _note_roll(self, roll: Roll) -> None:
        self._rolled = roll.values()[::-1]
        self._tell("heckmeck_rolled", reveals=True, dice=self._shown(self._rolled))

    def _tell(self, key: str, reveals: bool = False, **values: Thing) -> None:
        self._host.tell(lambda _: phrase(key, player=Player(self._seat), **values), reveals=reveals)

    def watch(self, roll: Roll, value: int | None, state: State) -> None:
        """Told of each roll once a value is kept from it, or none can be."""
        if self._log:
            display.tell_roll(self._log, self._dice, roll, value, state)
        if value is None:
            self._note_roll(roll)
            return
        self._rolled = []
        self._kept += [value] * roll.counts[value]
        self._total = state[2]
        self._tell("heckmeck_kept", dice=self._shown([value] * roll.counts[value]), n=self._total)

    def end_turn(self, result: Offer | Bust) -> None:
        """The tiles have moved, and the dice still lie there."""
        if isinstance(result, Bust):
            cause = phrase(self._cause_of_bust())
            self._tell("heckmeck_bust", cause=cause)
            if result.returned:
                self._tell("heckmeck_returned", tile=_numbered(result.returned))
            if result.turned:
                self._tell("heckmeck_turned", tile=_numbered(result.turned))
            note = phrase("heckmeck_bust", player=Player(self._seat), cause=cause)
            self._host.pause(lambda viewer: self.view(viewer, note=note), self._seat, _BUST_BEATS)
        else:
            tile, rival = result
            if rival is None:
                self._tell("heckmeck_took", tile=_numbered(tile))
            else:
                self._tell("heckmeck_stole", tile=_numbered(tile), rival=Player(rival))
            self._host.pause(self.view, self._seat)
        self._rolled = []
        self._kept = []
        self._total = 0

    def _cause_of_bust(self) -> str:
        if self._rolled:
            return "heckmeck_all_kept"
        return "heckmeck_too_low" if self._has_worm() else "heckmeck_no_worm"

    def _has_worm(self) -> bool:
        return any(1 << value == WORM_BIT for value in self._kept)

    def _shown(self, values: Sequence[int], *, keyed: bool = False) -> list[Thing]:
        labels = self._dice.labels
        return [Piece("dice", self._die, labels[value], key=f"die{value}" * keyed) for value in values]

    def view(self, viewer: Viewer, question: Question | None = None, note: Phrase | None = None) -> View:
        """There are no secrets, but for the tiles below the top of each stack."""
        table = self._table
        grill: list[Thing] = []
        for tile in sorted(table.grill + table.turned):
            grill.append(Piece("tiles") if tile in table.turned else _tile(tile))
        total = phrase("heckmeck_total" if self._has_worm() else "heckmeck_wormless", n=self._total)
        zones = [
            Zone(phrase("heckmeck_grill"), [Row(grill)]),
            Zone(phrase("dice"), [Row(self._shown(self._rolled, keyed=True))]),
            Zone(total if self._kept else phrase("heckmeck_aside"), [Row(self._shown(self._kept))]),
        ]
        for seat, stack in enumerate(table.stacks):
            top: list[Thing] = _numbered(stack[-1], len(stack)) if stack else []
            zones.append(Zone(phrase("heckmeck_stack"), [Row(top)], seat))
        scores = [table.worms(seat) for seat in range(len(table.stacks))]
        return View(zones, scores, note=note or phrase("heckmeck_aim"), question=question)


def _tile(tile: Tile, count: int = 0) -> Piece:
    return Piece("tiles", tile.item, count=count, key=f"tile{tile.slot}")


def _numbered(tile: Tile, count: int = 0) -> list[Thing]:
    """Where a tile is shown too small for its number to be read."""
    return [tile.number, _tile(tile, count)]
