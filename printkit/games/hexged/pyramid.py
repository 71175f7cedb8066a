"""The rules of Pyramid, a solitaire: one pass through the deck, for as many rows as can be made."""

from random import Random
from typing import Protocol

from printkit.games.engine import Log
from printkit.games.hexged import story
from printkit.games.hexged.pieces import Deck, Layout, cell_at

# Rows run along edge 2, so a picture is turned by this many degrees to make them level.
TILT = -30.0


def pyramid_cell(row: int, place: int) -> int:
    """The cell at that place in a row of the pyramid."""
    return cell_at(place - row, row)


class PyramidBot(Protocol):
    """The choices of the one player in Pyramid."""

    def pose(self, state: "Pyramid", poses: int, rng: Random) -> int | None:
        """One of the poses that fit the next cell, or None to discard the card."""


class Pyramid:
    """`rows` are complete, and `place` cards lie in the one below them."""

    def __init__(self, deck: Deck, pile: list[int]) -> None:
        self.layout = Layout(deck)
        self.pile = pile
        self.discards: list[int] = []
        self.rows = self.place = 0
        self.next_cell = pyramid_cell(0, 0)

    def later_cells(self) -> list[int]:
        """The pyramid's empty cells that touch the next one: two below it, and one on in its row."""
        below = [pyramid_cell(self.rows + 1, self.place + step) for step in (0, 1)]
        return [*below, pyramid_cell(self.rows, self.place + 1)] if self.place < self.rows else below

    def lay(self, pose: int) -> None:
        self.layout.lay(self.next_cell, pose)
        self.rows, self.place = (self.rows, self.place + 1) if self.place < self.rows else (self.rows + 1, 0)
        self.next_cell = pyramid_cell(self.rows, self.place)

    def over(self) -> bool:
        """The rest of the pile changes nothing once no card of the design fits the next cell."""
        return not self.pile or not self.layout.holes[self.next_cell]

    def play_card(self, bot: PyramidBot, rng: Random, log: Log | None = None) -> None:
        deck = self.layout.deck
        card = self.pile.pop()
        poses = self.layout.holes[self.next_cell] & deck.poses_of[card]
        pose = bot.pose(self, poses, rng) if poses else None
        if pose is None:
            self.discards.append(card)
            if log:
                log(f"  discards {story.card_name(deck, card)}" + (", although it fits" if poses else ""))
        else:
            if log:
                log(f"Row {self.rows + 1}: {story.card_move(deck, self.next_cell, pose)}")
            self.lay(pose)
