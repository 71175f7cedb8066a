"""The design's cards, and cards lying edge to edge.

A pose is a card with a rotation: 6 × card + sixths of a turn clockwise. A set of poses is a bit mask,
so one `&` finds all that a hand can lay on a cell.
"""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from printkit.design.items import Item
from printkit.design.model import Design
from printkit.errors import InputError, counted
from printkit.games.engine import IllegalMove
from printkit.games.hexged.grid import STEPS
from printkit.games.reading import needed_component, needed_field
from printkit.values.color_spelling import color_names


class Card(NamedTuple):
    item: Item
    edges: tuple[str, ...]


def read_cards(design: Design) -> list[Card]:
    """One for each item, whatever its copies."""
    cards = []
    for item in needed_component(design, "cards", "hex").items:
        edges = needed_field(item, "edges")
        colors = tuple(map(str, edges)) if isinstance(edges, tuple) else ()
        if len(colors) != len(STEPS):
            raise InputError(
                f'{item.where}, "edges"',
                f"a card with {counted(len(colors), 'colour')} can never be placed. "
                "Give six, one for each edge.",
            )
        cards.append(Card(item, colors))
    names = color_names((word for card in cards for word in card.edges), design.palette)
    return [Card(item, tuple(names[word] for word in edges)) for item, edges in cards]


def colors_of(cards: Iterable[Card]) -> list[str]:
    return list(dict.fromkeys(color for card in cards for color in card.edges))


def poses_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Deck:
    """Every copy of every card, numbered from 0."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = cards
        # By pose: the colours that show, clockwise from the top.
        self.faces = [edges[6 - turns :] + edges[: 6 - turns] for _, edges in cards for turns in range(6)]
        self.any = (1 << len(self.faces)) - 1
        self.poses_of = [0b111111 << 6 * card for card in range(len(cards))]
        showing: list[dict[str, int]] = [{} for _ in STEPS]
        for pose, face in enumerate(self.faces):
            for colors, color in zip(showing, face, strict=True):
                colors[color] = colors.get(color, 0) | 1 << pose
        # By pose: the step to each neighbour, and the poses that match there.
        self.demands = [
            tuple((step, showing[edge - 3][face[edge]]) for edge, step in enumerate(STEPS))
            for face in self.faces
        ]

    def shuffled(self, rng: Random) -> list[int]:
        """Cards are drawn from the end."""
        keys = [rng.random() for _ in self.cards]
        return sorted(range(len(keys)), key=keys.__getitem__)

    def poses(self, cards: Iterable[int]) -> int:
        return sum(self.poses_of[card] for card in cards)


class Layout:
    """`cards` holds the pose on each filled cell; `holes` the poses that would match on each empty one.

    Without the cells of a `board`, the table has no edge, and a hole is any cell beside a card.
    """

    def __init__(self, deck: Deck, board: Iterable[int] | None = None) -> None:
        self.deck = deck
        self.cards: dict[int, int] = {}
        self.holes = dict.fromkeys([0] if board is None else board, deck.any)
        self._open = board is None

    def fits(self, cell: int, pose: int) -> bool:
        return bool(self.holes.get(cell, 0) >> pose & 1)

    def lay(self, cell: int, pose: int) -> None:
        holes = self.holes
        if not holes.get(cell, 0) >> pose & 1:
            raise IllegalMove("the cell is not free, or the colours do not match")
        del holes[cell]
        self.cards[cell] = pose
        for step, matching in self.deck.demands[pose]:
            near = cell + step
            if near in holes:
                holes[near] &= matching
            elif self._open and near not in self.cards:
                holes[near] = matching

    def shared_edges(self, cell: int) -> list[int]:
        return [edge for edge, step in enumerate(STEPS) if cell + step in self.cards]

    def shown_to(self, cell: int, edge: int) -> str:
        """The colour that the card across this edge turns towards the cell."""
        return self.deck.faces[self.cards[cell + STEPS[edge]]][edge - 3]


class Hands:
    """Where each card is that is not on the table. `poses` mirrors `held`, for speed."""

    def __init__(self, deck: Deck, pile: list[int], players: int, size: int) -> None:
        self._poses_of = deck.poses_of
        self.pile = pile
        self.discards: list[int] = []
        self.held = [[pile.pop() for _ in range(size)] for _ in range(players)]
        self.poses = [deck.poses(hand) for hand in self.held]

    def draw(self, seat: int) -> None:
        """One card, while the pile lasts."""
        if self.pile:
            card = self.pile.pop()
            self.held[seat].append(card)
            self.poses[seat] |= self._poses_of[card]

    def release(self, seat: int, card: int) -> None:
        try:
            self.held[seat].remove(card)
        except ValueError:
            raise IllegalMove("the card is not in the player's hand") from None
        self.poses[seat] ^= self._poses_of[card]

    def discard(self, seat: int, card: int) -> None:
        self.release(seat, card)
        self.discards.append(card)
