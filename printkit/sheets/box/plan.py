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
_GAPS_KEPT = 6
_EXACT = 1e-6


class PieceSet(NamedTuple):
    """Pieces of one size. `width` is the longer side; a `cube` keeps its height, as a die does."""

    name: str
    width: float
    depth: float
    thickness: float
    pieces: int
    cube: bool = False
    folds: int = 0

    def folded(self) -> "PieceSet":
        """In half, across its length."""
        depth, width = sorted((self.width / 2, self.depth))
        return self._replace(width=width, depth=depth, thickness=2 * self.thickness, folds=self.folds + 1)

    @property
    def loose(self) -> bool:
        """Are they tipped in, and not piled?"""
        return self.cube or self.width < _LOOSE_UNDER

    @property
    def pitch(self) -> float:
        """The height that each piece adds."""
        return self.thickness * (_LOOSE_BULK if self.loose and not self.cube else AIR)

    @property
    def volume(self) -> float:
        """The room that they all take, in cubic millimetres."""
        return self.width * self.depth * self.pitch * self.pieces


class PileGroup(NamedTuple):
    """`piles` of up to `each` pieces, in rows that fill `area`, standing `level` above the floor."""

    piece_set: PieceSet
    area: Box
    level: float
    piles: int
    each: int


class Arrangement(NamedTuple):
    """A way to fill a box, and the room that it takes. The `blocks` are listed from the floor up."""

    width: float
    depth: float
    height: float
    blocks: tuple[PileGroup, ...]


def arrangements(sets: Sequence[PieceSet], least: tuple[float, float], most: float) -> Iterator[Arrangement]:
    """Ways to fill a floor of at least `least`, and no more than `most` across unless a piece is."""
    ordered = sorted(sets, key=lambda each: -each.width * each.depth)
    narrowest = max(least[0], *(each.depth for each in ordered))
    shallowest = max(least[1], *(each.depth for each in ordered))
    widths = _widths(ordered, narrowest, most)
    all_but_one = len(ordered) - 1
    for layers in sorted({*range(min(_MOST_LAYERS, all_but_one) + 1), all_but_one}):
        under, over = ordered[:layers], ordered[layers:]
        # Piles do not stand well on loose pieces.
        if layers < all_but_one and any(each.loose for each in under):
            continue
        for piles in _pilings(over):
            for width in widths:
                blocks = _side_by_side(piles, width)
                depth = max(shallowest, _depth_needed(under, blocks, width))
                yield _layered(under, blocks, width, depth)


def _depth_needed(under: Sequence[PieceSet], blocks: Sequence[PileGroup], width: float) -> float:
    depths = [block.area[1] + block.area[3] for block in blocks]
    for piece_set in under:
        lies_across = piece_set.width <= width + _EXACT
        depths.append(piece_set.depth if lies_across else piece_set.width)
    return max(depths)


def _widths(sets: Sequence[PieceSet], narrowest: float, most: float) -> list[float]:
    """Some widths to try: those that waste nothing beside a row of the largest pieces."""
    candidates = {narrowest, sets[0].width}
    for each in sets[:2]:
        for pitch in (each.width + _GAP, each.depth + _GAP):
            most_in_row = int((most + _GAP) / pitch)
            candidates.update(pitch * count - _GAP for count in range(1, most_in_row + 1))
    widths = sorted(width for width in candidates if width >= narrowest)
    wanted = max(3, _WIDTHS - len(sets) // 6)
    return widths[:: math.ceil(len(widths) / wanted)]


def _pilings(sets: Sequence[PieceSet]) -> list[list[tuple[PieceSet, int]]]:
    """How many piles each kind makes, under one height after another."""
    pilings = []
    for height in _PILE_HEIGHTS:
        piling = []
        for each in sets:
            in_a_pile = max(1, int(height / each.pitch))
            piling.append((each, math.ceil(each.pieces / in_a_pile)))
        if piling not in pilings:
            pilings.append(piling)
    return pilings


def _places(room: float, size: float) -> int:
    return int((room + _GAP + _EXACT) / (size + _GAP))


def _most_piles(piece_set: PieceSet, across: float, down: float) -> tuple[int, tuple[float, float]]:
    """How many piles fit in an area, and a pile's width and depth when it is turned the better way."""
    ways = []
    for width, depth in ((piece_set.width, piece_set.depth), (piece_set.depth, piece_set.width)):
        ways.append((_places(across, width) * _places(down, depth), (width, depth)))
    return max(ways)


def _shallowest_rows(piece_set: PieceSet, piles: int, across: float) -> tuple[float, tuple[float, float]]:
    """The depth that rows of these piles take, and a pile's width and depth when turned the better way."""
    ways = []
    for width, depth in ((piece_set.width, piece_set.depth), (piece_set.depth, piece_set.width)):
        columns = _places(across, width)
        if columns:
            ways.append((math.ceil(piles / columns) * (depth + _GAP) - _GAP, (width, depth)))
    return min(ways)


def _side_by_side(piles: Sequence[tuple[PieceSet, int]], width: float) -> list[PileGroup]:
    """Each kind first fills the gaps that larger ones left, and then starts new rows."""
    blocks: list[PileGroup] = []
    gaps: list[Box] = []
    front = 0.0
    for piece_set, unplaced in piles:
        in_a_pile = math.ceil(piece_set.pieces / unplaced)
        untried, gaps = gaps, []
        while unplaced:
            if untried:
                x, y, across, down = untried.pop()
                room, (pile_width, pile_depth) = _most_piles(piece_set, across, down)
                if not room:
                    gaps.append((x, y, across, down))
                    continue
            else:
                down, (pile_width, pile_depth) = _shallowest_rows(piece_set, unplaced, width)
                x, y, across = 0.0, front, width
                room = unplaced
                front += down + _GAP
            count = min(unplaced, room)
            used = math.ceil(count / _places(down, pile_depth)) * (pile_width + _GAP)
            blocks.append(
                PileGroup(piece_set, (x, y, used - _GAP, down), level=0.0, piles=count, each=in_a_pile)
            )
            if across > used:
                gaps.append((x + used, y, across - used, down))
            unplaced -= count
        gaps = sorted(gaps + untried, key=lambda gap: gap[2] * gap[3])[-_GAPS_KEPT:]
    return blocks


def _layered(under: Sequence[PieceSet], over: Sequence[PileGroup], width: float, depth: float) -> Arrangement:
    """Each kind of `under` covers the floor in turn, and the piles of `over` stand on top."""
    blocks = []
    level = 0.0
    for piece_set in under:
        room, _ = _most_piles(piece_set, width, depth)
        piles = min(piece_set.pieces, room)
        in_a_pile = math.ceil(piece_set.pieces / piles)
        blocks.append(PileGroup(piece_set, (0.0, 0.0, width, depth), level, piles, in_a_pile))
        level += in_a_pile * piece_set.pitch
    height = level + max(block.each * block.piece_set.pitch for block in over)
    blocks += [block._replace(level=level) for block in over]
    return Arrangement(width, depth, height, tuple(blocks))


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
    """No box can be made. The text is the cause and a remedy, and `reason` is `bulk` or `paper`."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class BoxPlan(NamedTuple):
    """A box: how it is filled, its two halves, and the parts to cut out, the lid's first."""

    contents: Arrangement
    tray: Half
    lid: Half
    nets: tuple[Net, ...]


def plan_box(sets: Sequence[PieceSet], options: SheetOptions, with_rules: bool = False) -> BoxPlan:
    """The box that takes the least card, and few joins, on this paper. Raises `NoBox`."""
    litres = sum(each.volume for each in sets) / 1e6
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
    for contents in arrangements(sets, _LEAST_FLOOR, _WIDEST):
        trays.setdefault(_tray(contents, _RULES * with_rules), contents)
    ranked = sorted(trays, key=_cost)
    for tray in _cheapest(ranked, within)[:_TRIES]:
        # A cutting machine's marks take the sheet's corners, which only packing knows.
        halves = _halves(tray, packs)
        if halves:
            split_tray, lid = halves
            return BoxPlan(trays[tray], split_tray, lid, (*nets(lid), *nets(split_tray)))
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
        halves = _halves(tray, fits)
        if halves:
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
    """The tray with as few walls apart as will fit, and the best lid that fits."""
    trays = (tray._replace(apart=apart) for apart, _ in _SPLITS)
    split_tray = next(filter(fits, trays), None)
    if split_tray is None:
        return None
    lid = next(filter(fits, _lids(tray)), None)
    if lid is None:
        return None
    return split_tray, lid


def _sheet_needed(tray: Half) -> tuple[float, float]:
    """With every wall cut apart."""
    *_, lid = _lids(tray)
    sizes = lid.extents() + tray._replace(apart=lid.apart).extents()
    return max(map(min, sizes)), max(map(max, sizes))
