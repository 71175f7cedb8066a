"""A person's seat, for `play`."""

from printkit.errors import counted
from printkit.games.engine import Ask
from printkit.games.heckmeck.pieces import Dice, Roll
from printkit.games.heckmeck.rules import Offer, TilePosition


class DicePlayer:
    def __init__(self, dice: Dice, ask: Ask) -> None:
        self._dice = dice
        self._ask = ask
        self._tops = ""

    def begin(self, table: TilePosition, seat: int) -> None:
        tops = [
            f"{'yours' if owner == seat else f'seat {owner + 1}'} {stack[-1].number}"
            for owner, stack in enumerate(table.stacks)
            if stack
        ]
        self._tops = f" Top tiles: {', '.join(tops)}." if tops else ""

    def keep(self, roll: Roll, kept: int, left: int, total: int) -> int:
        labels = self._dice.labels
        faces = [face for face, count in enumerate(roll.counts) if count and not kept >> face & 1]
        options = [
            f"{roll.counts[face]} x {labels[face]}: total {total + roll.points[face]}" for face in faces
        ]
        shown = " ".join(str(labels[face]) for face in reversed(roll.faces()))
        return faces[self._ask(f"You rolled {shown}.{self._tops} Keep", options)]

    def stops(self, offer: Offer, kept: int, left: int, total: int) -> bool:
        tile, rival = offer
        take = (
            f"take tile {tile.number}" if rival is None else f"steal tile {tile.number} from seat {rival + 1}"
        )
        return self._ask("Stop, or go on", [take, f"roll {counted(left, 'die', 'dice')}"]) == 0
