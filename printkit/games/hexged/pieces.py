"""The design's cards and board parts, and the grid on which they lie edge to edge."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from printkit.core.colors import color_names
from printkit.core.errors import InputError, counted
from printkit.design.items import Item
from printkit.design.model import Design
from printkit.games.engine import IllegalMove, needed_component, needed_field
from printkit.graphics import hexgrid

# Odd, so that neighbouring cells spread over a hash table.
_STRIDE = 100_003


def cell_at(q: int, r: int) -> int:
    """The cell at these axial coordinates. A cell is one integer, which is quick to add and look up."""
    return q * _STRIDE + r


def axial(cell: int) -> tuple[int, int]:
    """A cell's axial coordinates."""
    q, r = divmod(cell + _STRIDE // 2, _STRIDE)
    return q, r - _STRIDE // 2


def turned(cell: int, turns: int) -> int:
    """Clockwise about cell 0, in sixths of a turn."""
    q, r = axial(cell)
    for _ in range(turns):
        q, r = -r, q + r
    return cell_at(q, r)


# The step across each edge, clockwise from the top.
STEPS = tuple(cell_at(q, r) for q, r in hexgrid.STEPS)


# The design's cards, and cards lying edge to edge.
#
# A pose is a card with a rotation: 6 × card + sixths of a turn clockwise. A set of poses is a bit mask, so
# one `&` finds all that a hand can lay on a cell.


class Card(NamedTuple):
    """An item and its colours, clockwise from the top."""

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
                item.place.in_column("edges"),
                f"a card with {counted(len(colors), 'colour')} can never be placed. "
                "Give six, one for each edge.",
            )
        cards.append(Card(item, colors))
    names = color_names(colors_of(cards), design.palette)
    return [Card(item, tuple(map(names.__getitem__, edges))) for item, edges in cards]


def colors_of(cards: Iterable[Card]) -> list[str]:
    """Each once, in the order in which they first appear."""
    colors: dict[str, None] = {}
    for card in cards:
        colors.update(dict.fromkeys(card.edges))
    return list(colors)


def poses_in(mask: int) -> Iterator[int]:
    """Each pose of a set, from the lowest."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Deck:
    """Every copy of every card, numbered from 0."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards = cards
        # By pose: the colours that show, clockwise from the top.
        self.pose_colors = []
        for _, edges in cards:
            for turns in range(6):
                self.pose_colors.append(edges[6 - turns :] + edges[: 6 - turns])
        self.any = (1 << len(self.pose_colors)) - 1
        self.poses_of = [0b111111 << 6 * card for card in range(len(cards))]
        showing: list[dict[str, int]] = [{} for _ in STEPS]
        for pose, edge_colors in enumerate(self.pose_colors):
            for colors, color in zip(showing, edge_colors, strict=True):
                colors[color] = colors.get(color, 0) | 1 << pose
        # By pose: the step to each neighbour, and the poses that match there.
        self.demands = []
        for edge_colors in self.pose_colors:
            matching = [showing[edge - 3][color] for edge, color in enumerate(edge_colors)]
            self.demands.append(tuple(zip(STEPS, matching, strict=True)))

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
        return self.deck.pose_colors[self.cards[cell + STEPS[edge]]][edge - 3]


class Hands:
    """Where each card is that is not on the table. `poses` mirrors `held`, for speed."""

    def __init__(self, deck: Deck, pile: list[int], players: int, size: int) -> None:
        self._poses_of = deck.poses_of
        self.pile = pile
        self.discards: list[int] = []
        self.held = []
        for _ in range(players):
            self.held.append([pile.pop() for _ in range(size)])
        self.poses = [deck.poses(hand) for hand in self.held]
        # By seat: every card that it has had.
        self.drawn = [hand.copy() for hand in self.held]

    def draw(self, seat: int) -> None:
        """One card, while the pile lasts."""
        if self.pile:
            card = self.pile.pop()
            self.held[seat].append(card)
            self.drawn[seat].append(card)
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


# The board, built from parts of any shape. Parts turn, but never flip.


# Where a part lies: 6 × the cell under its first cell + sixths of a turn clockwise.
Place = int


class PartShape:
    """How two parts can lie to each other, worked out once."""

    def __init__(self, cells: Iterable[tuple[int, int]]) -> None:
        first, *_ = own = [cell_at(q, r) for q, r in cells]
        # Only the turns that give a new outline, so that each place is counted once.
        self.cells: list[list[int]] = []
        outlines = []
        for turns in range(6):
            shape = [turned(cell - first, turns) for cell in own]
            outline = {cell - min(shape) for cell in shape}
            if outline in outlines:
                break
            outlines.append(outline)
            self.cells.append(shape)
        # By the turns of a part at cell 0: the places that overlap it, and the edges that others share.
        self.overlaps = [self._covering(shape).keys() for shape in self.cells]
        self.touches = [
            self._touching(shape, taken) for shape, taken in zip(self.cells, self.overlaps, strict=True)
        ]
        self.most_contacts = max(edges for _, edges in self.touches[0])

    def _covering(self, cells: Iterable[int]) -> Counter[Place]:
        places: Counter[Place] = Counter()
        for cell in cells:
            for turns, shape in enumerate(self.cells):
                for own in shape:
                    places[6 * (cell - own) + turns] += 1
        return places

    def _touching(self, shape: list[int], taken: Iterable[Place]) -> list[tuple[Place, int]]:
        beside = self._covering(cell + step for cell, step in product(shape, STEPS))
        for place in taken:
            del beside[place]
        return list(beside.items())

    def cells_at(self, place: Place) -> list[int]:
        origin, turns = divmod(place, 6)
        return [origin + cell for cell in self.cells[turns]]


class Board:
    """`contacts` holds each free place that touches the board, and the cell edges that it shares."""

    def __init__(self, shape: PartShape, least_contacts: int) -> None:
        self.shape = shape
        self.least_contacts = least_contacts
        self.parts: list[Place] = []
        self.cells: list[int] = []
        self.contacts: dict[Place, int] = {}
        self._taken: set[Place] = set()
        self._put(0)

    def allows(self, place: Place) -> bool:
        return self.contacts.get(place, 0) >= self.least_contacts

    def places(self) -> list[Place]:
        least = self.least_contacts
        return [place for place, edges in self.contacts.items() if edges >= least]

    def add(self, place: Place) -> None:
        if not self.allows(place):
            raise IllegalMove("the part overlaps the board, or shares too few edges with it")
        self._put(place)

    def _put(self, place: Place) -> None:
        turns = place % 6
        origin = place - turns
        contacts = self.contacts
        taken = self._taken
        self.parts.append(place)
        self.cells += self.shape.cells_at(place)
        for offset in self.shape.overlaps[turns]:
            taken.add(origin + offset)
            contacts.pop(origin + offset, None)
        for offset, edges in self.shape.touches[turns]:
            near = origin + offset
            if near not in taken:
                contacts[near] = contacts.get(near, 0) + edges
