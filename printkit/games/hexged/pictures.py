"""Cards, parts and stones, laid out on a table."""

import math
from collections.abc import Collection, Mapping

from printkit.design.model import Design
from printkit.design.tableau import Mark, Placed, Point, Tableau, Tone
from printkit.games.hexged.blitz import Blitz, Stone
from printkit.games.hexged.pieces import STEPS, Deck, Place, axial
from printkit.games.hexged.pyramid import TILT, Pyramid
from printkit.games.hexged.territory import Territory
from printkit.graphics import hexgrid

# Cards on a bare table lie this far apart, so that each one's outline shows.
_GAP = 0.4


def _rotated(point: Point, degrees: float) -> Point:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos


class Surface:
    """Where cells lie: on the board's parts or on a bare table, turned clockwise by `tilt` degrees."""

    def __init__(self, design: Design, board: bool = False, tilt: float = 0.0) -> None:
        self._components = design.components
        self.pitch = (
            design.components["parts"].shape.size if board else design.components["cards"].shape.size + _GAP
        )
        self._tilt = tilt

    def centre(self, cell: int) -> Point:
        return _rotated(hexgrid.centre(axial(cell), self.pitch), self._tilt)

    def corners(self, cell: int, scale: float = 1.0) -> tuple[Point, ...]:
        x, y = hexgrid.centre(axial(cell), self.pitch)
        return tuple(_rotated(corner, self._tilt) for corner in hexgrid.corners(x, y, self.pitch * scale))

    def edge_middle(self, cell: int, edge: int) -> Point:
        (x, y), (right, down) = self.centre(cell), _rotated((0, -self.pitch / 2), self._tilt + 60 * edge)
        return x + right, y + down

    def edge_line(self, cell: int, edge: int, tone: Tone) -> Mark:
        corners = self.corners(cell)
        return Mark("line", (corners[edge], corners[(edge + 1) % 6]), tone)

    def edge_ring(self, cell: int, edge: int, tone: Tone) -> Mark:
        return Mark("ring", (self.edge_middle(cell, edge),), tone, self.pitch * 0.23)

    def frame(self, cell: int, tone: Tone = "plain", scale: float = 1.0) -> Mark:
        return Mark("frame", self.corners(cell, scale), tone)

    def outline(self, cells: Collection[int]) -> Mark:
        """A frame round cells that are joined, traced clockwise from the top of the highest."""
        start = cell, edge = min(cells, key=lambda cell: hexgrid.centre(axial(cell), 1)[1]), 0
        points: list[Point] = []
        while not points or (cell, edge) != start:
            points.append(self.corners(cell)[edge])
            across = cell + STEPS[(edge + 1) % 6]
            cell, edge = (across, (edge - 1) % 6) if across in cells else (cell, (edge + 1) % 6)
        return Mark("frame", tuple(points))

    def rim(self, cell: int, covered: Collection[int]) -> Mark:
        """A frame that leaves out some edges, which lie side by side, so as not to cross their stones."""
        start = next(edge for edge in range(6) if edge not in covered and (edge - 1) % 6 in covered)
        return Mark("line", (self.corners(cell) * 2)[start : start + 7 - len(covered)], "good")

    def cards(self, deck: Deck, poses: Mapping[int, int]) -> list[Placed]:
        return [
            Placed("cards", deck.cards[pose // 6].item.id, *self.centre(cell), 60 * (pose % 6) + self._tilt)
            for cell, pose in poses.items()
        ]

    def parts(self, places: list[Place]) -> list[Placed]:
        component = self._components["parts"]
        shape = component.shape
        items = []
        for each in component.items:
            items += [each.id] * each.copies
        first = shape.cell_centre(shape.cells[0])
        placed = []
        for item, place in zip(items, places, strict=False):
            turn = 60 * (place % 6) + self._tilt
            x, y = self.centre(place // 6)
            right, down = _rotated((shape.width / 2 - first[0], shape.height / 2 - first[1]), turn)
            placed.append(Placed("parts", item, x + right, y + down, turn))
        return placed

    def stone(self, stone: Stone) -> Placed:
        at = self.centre(stone.cell) if stone.edge is None else self.edge_middle(stone.cell, stone.edge)
        return Placed("stones", self._components["stones"].items[stone.seat].id, *at)


def territory_table(design: Design, state: Territory) -> Tableau:
    """The board of Hexged 21, with its cards and stones."""
    surface = Surface(design, board=True)
    stones = [surface.stone(Stone(seat, cell, None)) for cell, seat in state.owners.items()]
    cards = surface.cards(state.layout.deck, state.layout.cards)
    return Tableau((*surface.parts(state.board.parts), *cards, *stones))


def blitz_table(design: Design, state: Blitz) -> Tableau:
    """The cards and stones of a game of Blitz."""
    surface = Surface(design)
    return Tableau((*surface.cards(state.layout.deck, state.layout.cards), *map(surface.stone, state.stones)))


def pyramid_table(design: Design, state: Pyramid) -> Tableau:
    """A pyramid, with its next cell framed."""
    surface = Surface(design, tilt=TILT)
    cards = surface.cards(state.layout.deck, state.layout.cards)
    return Tableau(tuple(cards), (surface.frame(state.next_cell, scale=0.9),))
