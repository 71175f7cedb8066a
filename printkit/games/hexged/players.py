"""Who can take a seat in each variant: the bots, and a person."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import itemgetter
from random import Random
from typing import TypeVar

from printkit.games.engine import Ask
from printkit.games.hexged import story
from printkit.games.hexged.blitz import Blitz
from printkit.games.hexged.pieces import STEPS, Board, Deck, Place, axial, poses_in
from printkit.games.hexged.pyramid import Pyramid
from printkit.games.hexged.territory import Move, Option, Territory

T = TypeVar("T")


_GUESSES = 20
# How many cards a player expects to try on a hole, and how much a rival's loss counts beside their own gain.
_LOOKS = 6
_SPITE = 0.5


def _any_move(options: list[Option], rng: Random) -> Move:
    """Each card, cell and rotation is equally likely."""
    counts = [poses.bit_count() for _, poses in options]
    pick = int(rng.random() * sum(counts))
    index = 0
    while pick >= counts[index]:
        pick -= counts[index]
        index += 1
    cell, poses = options[index]
    for _ in range(pick):
        poses &= poses - 1
    return cell, (poses & -poses).bit_length() - 1


def _best(choices: Iterable[T], worth: Callable[[T], float]) -> list[T]:
    rated = [(worth(choice), choice) for choice in choices]
    top = max(value for value, _ in rated)
    return [choice for value, choice in rated if value == top]


class _Discarder:
    def discard(self, hand: list[int], rng: Random) -> int:
        return hand[int(rng.random() * len(hand))]


class RandomTerritory(_Discarder):
    """Every legal move is equally likely."""

    def part(self, board: Board, places: list[Place], rng: Random) -> Place:
        return rng.choice(places)

    def claim(self, state: Territory, seat: int, rng: Random) -> Move:
        # Nearly every opening move is legal, so guessing is as fair as listing them, and much quicker.
        hand = state.hands.held[seat]
        cells = state.board.cells
        for _ in range(_GUESSES):
            place, pick = divmod(int(rng.random() * len(cells) * len(hand) * 6), len(hand) * 6)
            move = cells[place], 6 * hand[pick // 6] + pick % 6
            if state.layout.fits(*move):
                return move
        return _any_move(state.options(seat, state.layout.holes), rng)

    def grow(self, state: Territory, seat: int, options: list[Option], rng: Random) -> Move:
        return _any_move(options, rng)


class GreedyTerritory(_Discarder):
    """Opens where there is room, fills hard holes while it can, and keeps easy ones for later."""

    def part(self, board: Board, places: list[Place], rng: Random) -> Place:
        return rng.choice(_best(places, lambda place: -board.contacts[place]))

    def claim(self, state: Territory, seat: int, rng: Random) -> Move:
        layout = state.layout
        untouched = {cell for cell, poses in layout.holes.items() if poses == layout.deck.any}
        room = {}
        for cell in untouched:
            room[cell] = sum(cell + step in untouched for step in STEPS)
        options = state.options(seat, sorted(untouched) or layout.holes)
        roomy = _best(options, lambda option: sum(room.get(option[0] + step, 0) for step in STEPS))
        return self.grow(state, seat, [rng.choice(roomy)], rng)

    def grow(self, state: Territory, seat: int, options: list[Option], rng: Random) -> Move:
        rated = []
        for cell, poses in options:
            for pose, worth in _rate(state, seat, cell, poses):
                rated.append((worth, (cell, pose)))
        return rng.choice(_best(rated, itemgetter(0)))[1]


@cache
def _ease(cards: int) -> list[float]:
    """By the number of poses that fit a hole: the chance of drawing a card for it in good time."""
    return [1 - (1 - min(1.0, poses / cards)) ** _LOOKS for poses in range(6 * cards + 1)]


def _rate(state: Territory, seat: int, cell: int, poses: int) -> Iterator[tuple[int, float]]:
    """Each pose's worth: how it changes the player's holes, less how it changes rivals'.

    Half of a hole's worth to its owner is its ease, and half is holding a card for it.
    """
    deck = state.layout.deck
    holes = state.layout.holes
    hand = state.hands.poses[seat]
    ease = _ease(len(deck.cards))
    own = state.reach[seat]
    spite = _SPITE / max(1, len(state.reach) - 1)
    lost = 0.0
    beside = []
    for edge, near in enumerate([*(cell + step for step in STEPS), cell]):
        hole = holes.get(near)
        if hole:
            contested = spite * (sum(near in cells for cells in state.reach) > (near in own))
            before = ease[hole.bit_count()]
            lost += (before + bool(hole & hand)) / 2 * (near in own) - contested * before
            if near != cell:
                beside.append((edge, hole, 0.5 - contested))
    for pose in poses_in(poses):
        held = hand ^ deck.poses_of[pose // 6]
        demands = deck.demands[pose]
        worth = -lost
        for edge, hole, weight in beside:
            after = hole & demands[edge][1]
            worth += weight * ease[after.bit_count()] + (0.5 if after & held else 0)
        # Rounded, so that equal moves tie whatever the order of their sums.
        yield pose, round(worth, 9)


class GreedyBlitz(_Discarder):
    """Any of the moves that score most."""

    def move(self, state: Blitz, options: list[Option], rng: Random) -> Move:
        return _any_move(_best(options, lambda option: len(state.spots(option[0]))), rng)


class PlainPyramid:
    """Places every card that fits."""

    def pose(self, state: Pyramid, poses: int, rng: Random) -> int | None:
        return rng.choice(list(poses_in(poses)))


class CarefulPyramid:
    """Declines a card that would leave a cell which no card of the design can fill."""

    def pose(self, state: Pyramid, poses: int, rng: Random) -> int | None:
        deck = state.layout.deck
        holes = state.layout.holes
        cell = state.next_cell
        later = state.later_cells()
        safe = []
        for pose in poses_in(poses):
            for step, fit in deck.demands[pose]:
                if cell + step in later and not holes.get(cell + step, deck.any) & fit:
                    break
            else:
                safe.append(pose)
        return rng.choice(safe) if safe else None


# A person's seat in any variant, for `play`. A move is asked for in steps: card, cell, and turn.


class CardPlayer:
    """Asks a person for each choice."""

    def __init__(self, deck: Deck, ask: Ask) -> None:
        self._deck = deck
        self._ask = ask

    def _one_of(self, question: str, things: Iterable[T], words: Callable[[T], str]) -> T:
        different = list(dict.fromkeys(things))
        return different[self._ask(question, list(map(words, different)))]

    def _colors(self, pose: int) -> str:
        return " ".join(self._deck.pose_colors[pose])

    def _card(self, card: int) -> str:
        return f"{story.card_name(self._deck, card)}: {self._colors(6 * card)}"

    def _lay(self, options: list[Option]) -> Move:
        moves = []
        for cell, fitting in sorted(options):
            moves += [(cell, pose) for pose in poses_in(fitting)]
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
