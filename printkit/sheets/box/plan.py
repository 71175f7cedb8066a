"""Arranges a game's pieces in a box, and picks the box's size."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from printkit.core import limits
from printkit.graphics.geometry import Box
from printkit.sheets.box.net import BACK, FRONT, LEFT, RIGHT, Half, Net, nets
from printkit.sheets.machines import work_area
from printkit.sheets.options import SheetOptions, paper_needed
from printkit.sheets.packing import pack

# Ways to lay a game's pieces in a box: piles side by side, over layers of the largest pieces.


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


# Picks the box for a game's pieces: well proportioned, with few joins, on the paper in use.


# All in millimetres. Round the pieces, on each side and on top:
_CLEARANCE = 2.0
# The rules, which lie on top.
_RULES = 2.0
# The lid's extra width and depth, for the card of both walls and their tabs.
_LID_PLAY = 2.0
# The tray shows below the lid by this much at least, to take hold of.
_GRIP = 4.0
_LEAST_LID, _USUAL_LID = 16.0, 34.0
# The least floor and wall that hold the title and the warning.
_LEAST_FLOOR, _LEAST_HEIGHT = (90.0, 78.0), 20.0
_WIDEST = 280.0
# Walls to cut apart, best first, and what that costs as a share of the half's card.
_SPLITS = (
    ((), 0.0),
    ((BACK,), 0.3),
    ((LEFT,), 0.3),
    ((FRONT, BACK), 0.4),
    ((LEFT, RIGHT), 0.4),
    ((FRONT, LEFT, BACK, RIGHT), 0.8),
)
_TRIES = 40

Fits = Callable[[Half], bool]


class NoBox(Exception):
    """The text is the cause and a remedy. `reason` is `bulk` or `paper`."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class BoxPlan(NamedTuple):
    contents: Arrangement
    tray: Half
    lid: Half
    nets: tuple[Net, ...]


def plan_box(goods: Sequence[Goods], options: SheetOptions, with_rules: bool = False) -> BoxPlan:
    """Raises `NoBox`."""
    litres = sum(each.volume for each in goods) / 1e6
    if litres > limits.BOX_LITRES:
        raise NoBox(
            "bulk",
            f"the pieces fill {litres:.1f} litres, past the limit of {limits.BOX_LITRES} for a box of card. "
            "Buy a storage box",
        )
    _, _, across, down = work_area(options).box

    def within(half: Half) -> bool:
        return all(
            min(size) <= min(across, down) and max(size) <= max(across, down) for size in half.extents()
        )

    def packs(half: Half) -> bool:
        return within(half) and all(pack(net.outline, options, False, 1) for net in nets(half))

    trays: dict[Half, Arrangement] = {}
    for contents in arrangements(goods, _LEAST_FLOOR, _WIDEST):
        trays.setdefault(_tray(contents, _RULES * with_rules), contents)
    ranked = sorted(trays, key=_cost)
    for tray in _cheapest(ranked, within)[:_TRIES]:
        # A cutting machine's marks take the sheet's corners, which only packing knows.
        if halves := _halves(tray, packs):
            return BoxPlan(trays[tray], *halves, tuple(net for half in halves[::-1] for net in nets(half)))
    tray = min(ranked[:_TRIES], key=lambda each: math.hypot(*_sheet_needed(each)))
    short, long = _sheet_needed(tray)
    paper = options.paper
    corners = max((min(box[2:]) for box in work_area(options).keep_clear), default=0)
    border = max(paper.width - min(across, down), paper.height - max(across, down)) + 2 * corners
    raise NoBox(
        "paper",
        f"a box of {tray.width:g} × {tray.depth:g} × {tray.height:g} mm does not fit the printable area of "
        f"{paper.name} paper. {paper_needed(short + border, long + border)}",
    )


def _tray(contents: Arrangement, on_top: float) -> Half:
    depth, width = sorted(math.ceil(side + 2 * _CLEARANCE) for side in (contents.width, contents.depth))
    return Half("tray", width, depth, max(math.ceil(contents.height + on_top + _CLEARANCE), _LEAST_HEIGHT))


def _cost(tray: Half) -> float:
    """The card that it takes, and more for a box that is long or tall."""
    card = tray.width * tray.depth + 2 * tray.height * (tray.width + tray.depth)
    long, tall = tray.width / tray.depth - 1.3, tray.height / tray.depth - 0.4
    return card * (1 + max(long, 0) + 1.5 * max(tall, 0))


def _cheapest(ranked: Sequence[Half], fits: Fits) -> list[Half]:
    """The trays that fit, by their cost with joins. Those that cannot be the cheapest are left out."""
    joins = dict(_SPLITS)
    costs: dict[Half, float] = {}
    for tray in ranked:
        if len(costs) >= _TRIES:
            break
        if halves := _halves(tray, fits):
            costs[tray] = _cost(tray) * (1 + sum(joins[half.apart] for half in halves))
    return sorted(costs, key=costs.__getitem__)


def _lids(tray: Half) -> Iterator[Half]:
    """Best first: a lid gives up some of its height to stay in one piece."""
    usual = min(tray.height - _GRIP, max(_USUAL_LID, tray.height // 2))
    lowest = max(_LEAST_LID, math.ceil(0.6 * usual))
    lid = Half("lid", tray.width + _LID_PLAY, tray.depth + _LID_PLAY, usual)
    yield from (lid._replace(height=usual - less) for less in range(0, int(usual - lowest) + 1, 2))
    yield from (lid._replace(apart=apart) for apart, _ in _SPLITS[1:])


def _halves(tray: Half, fits: Fits) -> tuple[Half, Half] | None:
    split = next(filter(fits, (tray._replace(apart=apart) for apart, _ in _SPLITS)), None)
    lid = split and next(filter(fits, _lids(tray)), None)
    return (split, lid) if split and lid else None


def _sheet_needed(tray: Half) -> tuple[float, float]:
    """With every wall cut apart."""
    *_, lid = _lids(tray)
    sizes = [sorted(size) for half in (lid, tray._replace(apart=lid.apart)) for size in half.extents()]
    return max(size[0] for size in sizes), max(size[1] for size in sizes)
