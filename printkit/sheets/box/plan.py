"""Picks the box for a game's pieces: well proportioned, with few joins, on the paper in use."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from printkit import limits
from printkit.sheets.box.contents import Arrangement, Goods, arrangements
from printkit.sheets.box.net import BACK, FRONT, LEFT, RIGHT, Half, Net, nets
from printkit.sheets.machines import work_area
from printkit.sheets.options import SheetOptions
from printkit.sheets.packing import pack
from printkit.sheets.paper import paper_needed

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
