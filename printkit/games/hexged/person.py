"""A person's seat in any variant, for `play`. A move is asked for in steps: card, cell, and turn."""

from collections.abc import Callable, Iterable
from random import Random
from typing import TypeVar

from printkit.games.engine import Ask
from printkit.games.hexged import story
from printkit.games.hexged.blitz import Blitz
from printkit.games.hexged.board import Board, Place
from printkit.games.hexged.deck import Deck, poses_in
from printkit.games.hexged.grid import axial
from printkit.games.hexged.pyramid import Pyramid
from printkit.games.hexged.territory import Move, Option, Territory

T = TypeVar("T")


class CardPlayer:
    def __init__(self, deck: Deck, ask: Ask) -> None:
        self._deck = deck
        self._ask = ask

    def _one_of(self, question: str, things: Iterable[T], words: Callable[[T], str]) -> T:
        different = list(dict.fromkeys(things))
        return different[self._ask(question, list(map(words, different)))]

    def _colors(self, pose: int) -> str:
        return " ".join(self._deck.faces[pose])

    def _card(self, card: int) -> str:
        return f"{story.card_name(self._deck, card)}: {self._colors(6 * card)}"

    def _lay(self, options: list[Option]) -> Move:
        moves = sorted((cell, pose) for cell, poses in options for pose in poses_in(poses))
        card = self._one_of("Lay", (pose // 6 for _, pose in moves), self._card)
        moves = [(cell, pose) for cell, pose in moves if pose // 6 == card]
        cell = self._one_of("On the cell", (cell for cell, _ in moves), lambda cell: str(axial(cell)))
        poses = (pose for at, pose in moves if at == cell)
        return cell, self._one_of("Showing, clockwise from the top", poses, self._colors)

    def part(self, board: Board, places: list[Place], rng: Random) -> Place:
        return self._one_of("Your seat", sorted(places), lambda place: story.part_move(board, place))

    def claim(self, state: Territory, seat: int, rng: Random) -> Move:
        return self._lay(state.options(seat, state.layout.holes))

    def grow(self, state: Territory, seat: int, options: list[Option], rng: Random) -> Move:
        return self._lay(options)

    def move(self, state: Blitz, options: list[Option], rng: Random) -> Move:
        return self._lay(options)

    def discard(self, hand: list[int], rng: Random) -> int:
        return self._one_of("No card fits. Discard", hand, self._card)

    def pose(self, state: Pyramid, poses: int, rng: Random) -> int | None:
        return self._one_of(
            "Lay this card showing, clockwise from the top",
            [*poses_in(poses), None],
            lambda pose: "discard it" if pose is None else self._colors(pose),
        )
