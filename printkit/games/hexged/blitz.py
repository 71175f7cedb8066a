"""The rules of Blitz: no board, and a stone for every colour that a move completes."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Protocol

from printkit.games.engine import Log
from printkit.games.hexged import story
from printkit.games.hexged.pieces import Deck, Hands, Layout
from printkit.games.hexged.settings import RuleValues
from printkit.games.hexged.territory import Move, Option


class Stone(NamedTuple):
    """On an edge of a cell, or in its centre if `edge` is None."""

    seat: int
    cell: int
    edge: int | None


class BlitzBot(Protocol):
    """The choices of one seat in Blitz."""

    def move(self, state: "Blitz", options: list[Option], rng: Random) -> Move: ...

    def discard(self, hand: list[int], rng: Random) -> int: ...


class Blitz:
    """One game of Blitz, as it stands."""

    def __init__(self, deck: Deck, pile: list[int], players: int, settings: RuleValues) -> None:
        self.settings = settings
        self.hands = Hands(deck, pile, players, 1)
        self.layout = Layout(deck)
        self.layout.lay(0, 6 * pile.pop())
        self.scores = [0] * players
        self.stones: list[Stone] = []
        self.turns = 0

    def spots(self, cell: int) -> list[int | None]:
        """Where a card on this cell earns stones. Its neighbours settle that, whichever card it is."""
        edges = self.layout.shared_edges(cell)
        bonus = any(self.layout.shown_to(cell, edge) == self.settings.bonus_colour for edge in edges)
        return [*edges, None] if bonus else [*edges]

    def place(self, seat: int, cell: int, pose: int) -> None:
        self.layout.lay(cell, pose)
        self.hands.release(seat, pose // 6)
        spots = self.spots(cell)[: self.settings.target - self.scores[seat]]
        self.stones += (Stone(seat, cell, spot) for spot in spots)
        self.scores[seat] += len(spots)

    def over(self) -> bool:
        round_owed = self.settings.equal_turns and self.turns % len(self.scores)
        return (max(self.scores) >= self.settings.target and not round_owed) or not any(self.hands.held)

    def play_turn(self, bots: Sequence[BlitzBot], rng: Random, log: Log | None = None) -> None:
        hands = self.hands
        deck = self.layout.deck
        seat = self.turns % len(bots)
        self.turns += 1
        hands.draw(seat)
        hand = hands.poses[seat]
        before = self.scores[seat]
        options = [(cell, hole & hand) for cell, hole in self.layout.holes.items() if hole & hand]
        if options:
            move = bots[seat].move(self, options, rng)
            self.place(seat, *move)
            if log:
                stones = f"stones +{self.scores[seat] - before}, now {self.scores[seat]}"
                log(f"Turn {self.turns}: seat {seat + 1} {story.card_move(deck, *move)}: {stones}")
        else:
            card = bots[seat].discard(hands.held[seat], rng)
            hands.discard(seat, card)
            if log:
                log(f"Turn {self.turns}: seat {seat + 1} {story.forced_discard(deck, card)}")
