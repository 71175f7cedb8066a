"""Ways to lay a game's pieces in a box: piles side by side, over layers of the largest pieces."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from printkit.geometry import Box

# Between piles, so that one lifts out without the next.
_GAP = 1.0
# A pile of cut card stands taller than its sheets would.
AIR = 1.05
# Pieces under this size are tipped in loose, and then fill twice the room of a neat pile.
_LOOSE_UNDER = 30.0
_LOOSE_BULK = 2.0
_PILE_HEIGHTS = (5.0, 9.0, 14.0, 20.0, 28.0, 38.0, 52.0, 70.0, 92.0)
_MOST_LAYERS = 3
# These bound the search, so that a design with hundreds of sizes is still quick.
_WIDTHS = 8
_CORNERS = 6
_EXACT = 1e-6


class Goods(NamedTuple):
    """Pieces of one size. `width` is the longer side; a `cube` keeps its height, as a die does."""

    name: str
    width: float
    depth: float
    thickness: float
    pieces: int
    cube: bool = False
    folds: int = 0

    def folded(self) -> "Goods":
        """In half, across its length."""
        depth, width = sorted((self.width / 2, self.depth))
        return self._replace(width=width, depth=depth, thickness=2 * self.thickness, folds=self.folds + 1)

    @property
    def loose(self) -> bool:
        return self.cube or self.width < _LOOSE_UNDER

    @property
    def pitch(self) -> float:
        """The height that each piece adds."""
        return self.thickness * (_LOOSE_BULK if self.loose and not self.cube else AIR)

    @property
    def volume(self) -> float:
        return self.width * self.depth * self.pitch * self.pieces


class PileGroup(NamedTuple):
    """`piles` of up to `each` pieces, in rows that fill `area`, standing `level` above the floor."""

    goods: Goods
    area: Box
    level: float
    piles: int
    each: int


class Arrangement(NamedTuple):
    """The room that the blocks take. They are listed from the floor up."""

    width: float
    depth: float
    height: float
    blocks: tuple[PileGroup, ...]


def arrangements(goods: Sequence[Goods], least: tuple[float, float], most: float) -> Iterator[Arrangement]:
    """On floors of at least `least`, and no more than `most` across unless a piece is."""
    ordered = sorted(goods, key=lambda each: -each.width * each.depth)
    narrowest = max(least[0], *(each.depth for each in ordered))
    shallowest = max(least[1], *(each.depth for each in ordered))
    widths = _widths(ordered, narrowest, most)
    for layers in sorted({*range(min(_MOST_LAYERS, len(ordered) - 1) + 1), len(ordered) - 1}):
        under, over = ordered[:layers], ordered[layers:]
        if any(each.loose for each in under) and layers < len(ordered) - 1:
            continue
        for piles in _pilings(over):
            for width in widths:
                blocks = _side_by_side(piles, width)
                lying = (each.depth if each.width <= width + _EXACT else each.width for each in under)
                depth = max(shallowest, *lying, *(block.area[1] + block.area[3] for block in blocks))
                yield _layered(under, blocks, width, depth)


def _widths(goods: Sequence[Goods], narrowest: float, most: float) -> list[float]:
    """Those that waste nothing beside a row of the largest pieces."""
    sides = {side + _GAP for each in goods[:2] for side in (each.width, each.depth)}
    rows = {side * count - _GAP for side in sides for count in range(1, int((most + _GAP) / side) + 1)}
    widths = sorted({narrowest, *(width for width in (goods[0].width, *rows) if width > narrowest)})
    return widths[:: math.ceil(len(widths) / max(3, _WIDTHS - len(goods) // 6))]


def _pilings(goods: Sequence[Goods]) -> list[tuple[tuple[Goods, int], ...]]:
    """How many piles each kind makes, under one height after another."""
    found = (
        tuple((each, math.ceil(each.pieces / max(1, int(height / each.pitch)))) for each in goods)
        for height in _PILE_HEIGHTS
    )
    return list(dict.fromkeys(found))


def _places(room: float, size: float) -> int:
    return int((room + _GAP + _EXACT) / (size + _GAP))


def _side_by_side(piles: Sequence[tuple[Goods, int]], width: float) -> list[PileGroup]:
    """Each kind first fills the corners that larger ones left, and then starts new rows."""
    blocks: list[PileGroup] = []
    corners: list[Box] = []
    front = 0.0
    for goods, left in piles:
        each = math.ceil(goods.pieces / left)
        turns = ((goods.width, goods.depth), (goods.depth, goods.width))
        waiting, corners = corners, []
        while left:
            if waiting:
                x, y, across, down = waiting.pop()
                room, (w, d) = max((_places(across, w) * _places(down, d), (w, d)) for w, d in turns)
                if not room:
                    corners.append((x, y, across, down))
                    continue
            else:
                down, (w, d) = min(
                    (math.ceil(left / columns) * (d + _GAP) - _GAP, (w, d))
                    for w, d in turns
                    if (columns := _places(width, w))
                )
                x, y, across, room = 0.0, front, width, left
                front += down + _GAP
            count, rows = min(left, room), _places(down, d)
            used = math.ceil(count / rows) * (w + _GAP)
            blocks.append(PileGroup(goods, (x, y, used - _GAP, down), 0.0, count, each))
            if across > used:
                corners.append((x + used, y, across - used, down))
            left -= count
        corners = sorted(corners + waiting, key=lambda corner: corner[2] * corner[3])[-_CORNERS:]
    return blocks


def _layered(under: Sequence[Goods], over: Sequence[PileGroup], width: float, depth: float) -> Arrangement:
    blocks, level = [], 0.0
    for goods in under:
        turns = ((goods.width, goods.depth), (goods.depth, goods.width))
        piles = min(goods.pieces, max(_places(width, w) * _places(depth, d) for w, d in turns))
        each = math.ceil(goods.pieces / piles)
        blocks.append(PileGroup(goods, (0.0, 0.0, width, depth), level, piles, each))
        level += each * goods.pitch
    height = level + max(block.each * block.goods.pitch for block in over)
    raised = (PileGroup(goods, area, level, piles, each) for goods, area, _, piles, each in over)
    return Arrangement(width, depth, height, (*blocks, *raised))
