"""Which places on the sheets are backs, and of which fronts."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from printkit.core.errors import InputError
from printkit.graphics.geometry import Box, Point
from printkit.importing.grids import CardGrid

MODES = ("mirrored", "long", "short", "folded", "last", "none")
_NEAR = 8.0
_Enough = Callable[[Iterable[object]], bool]


class Spot(NamedTuple):
    """A place with a card in it. Those that show the same picture have the same `look`.

    `angle` turns its text upright, against the clock.
    """

    page: int
    cell: Box
    look: int
    angle: int

    @property
    def middle(self) -> Point:
        return self.cell[0] + self.cell[2] / 2, self.cell[1] + self.cell[3] / 2


class CardSheet(NamedTuple):
    """`notes` are the words in its margins. If it `is_ruled`, lines are printed on its cuts.

    If it `is_crowded`, it holds more than cards.
    """

    number: int
    size: Point
    grid: CardGrid
    spots: list[Spot]
    notes: frozenset[str]
    bleed: float
    is_ruled: bool
    is_crowded: bool


class CardPair(NamedTuple):
    """A back that was mirrored from top to bottom lies `turned` on its page."""

    front: Spot
    back: Spot | None = None
    turned: bool = False


class Pairing(NamedTuple):
    """`told` says how, to follow the word "Backs:". It `is_guess` if the backs may as well be cards."""

    pairs: list[CardPair]
    told: str
    is_guess: bool = False


def pair_backs(sheets: Sequence[CardSheet], mode: str | None, flip: str | None) -> Pairing:
    """`mode` is one of `MODES`, a page's number, or None to judge. `flip` is what the PDF asks for."""
    if mode is None:
        return _judged(sheets, flip)
    if mode == "none":
        return _alone(sheets, "none, as asked")
    if mode == "last" or mode.isdecimal():
        found = _common(sheets, sheets[-1].number if mode == "last" else int(mode))
        cause = "that page holds no single back for the other pages' cards"
    elif mode == "folded":
        found, cause = _folded(sheets), "the cards do not lie in pairs about a fold"
    else:
        flip = flip if mode == "mirrored" else mode
        found = _mirrored(sheets, flip, all) or _mirrored(sheets, flip, any)
        cause = "the pages do not come in pairs, with a back behind each front"
    if not found:
        raise InputError(
            "--backs", f"{cause}. Pick the pages with --pages, or choose from: {', '.join(MODES)}."
        )
    return found


def _judged(sheets: Sequence[CardSheet], flip: str | None) -> Pairing:
    folded = _folded(sheets)
    if folded and all("fold" in sheet.notes for sheet in sheets):
        return folded
    mirrored = None if len(sheets) % 2 else _mirrored(sheets, flip, all)
    if mirrored and (flip or all(map(_says_back, sheets[1::2])) or _is_lopsided(sheets[-2], sheets[-1])):
        return mirrored
    for pairing in (folded, mirrored):
        if pairing and _are_backs(pairing):
            return pairing._replace(is_guess=len(_back_looks(pairing.pairs)) > 1)
    most = max(len(sheet.spots) for sheet in sheets)
    for sheet in (sheets[-1], sheets[0]):
        common = _common(sheets, sheet.number)
        if not common or any(pair.front.look == sheet.spots[0].look for pair in common.pairs):
            continue
        if _says_back(sheet) and not all(map(_says_back, sheets)):
            return common
        if len(sheet.spots) == most > 1 and (sheet is sheets[-1] or _are_backs(common)):
            return common._replace(is_guess=sheet is sheets[0] or not _are_backs(common))
    hints = (
        f"; if {where} has them, add --backs {word}"
        for where, word, fits in (
            ("every second page", "mirrored", mirrored),
            ("half of each page", "folded", folded),
            ("the last page", "last", _common(sheets, sheets[-1].number)),
        )
        if fits
    )
    return _alone(sheets, f"none found{''.join(hints)}")


def _says_back(sheet: CardSheet) -> bool:
    return bool({"back", "backs"} & sheet.notes)


def _back_looks(pairs: Iterable[CardPair]) -> set[int]:
    return {pair.back.look for pair in pairs if pair.back}


def _are_backs(pairing: Pairing) -> bool:
    """Backs repeat far more than fronts do, and are none of them."""
    fronts, backs = {pair.front.look for pair in pairing.pairs}, _back_looks(pairing.pairs)
    return len(pairing.pairs) > 1 and 2 * len(backs) <= len(fronts) and not fronts & backs


def _is_lopsided(front: CardSheet, back: CardSheet) -> bool:
    """A part-filled page and its mirror image fill different places."""
    return any(_nearest(spot.middle, back.spots) is None for spot in front.spots)


def _alone(sheets: Sequence[CardSheet], told: str) -> Pairing:
    return Pairing([CardPair(spot) for sheet in sheets for spot in sheet.spots], told)


def _common(sheets: Sequence[CardSheet], number: int) -> Pairing | None:
    backs = [spot for sheet in sheets if sheet.number == number for spot in sheet.spots]
    fronts = [spot for sheet in sheets if sheet.number != number for spot in sheet.spots]
    if not fronts or len({spot.look for spot in backs}) != 1:
        return None
    return Pairing([CardPair(spot, backs[0]) for spot in fronts], f"one for all, from page {number}")


def _mirrored(sheets: Sequence[CardSheet], flip: str | None, enough: _Enough) -> Pairing | None:
    """`enough` is `all` or `any`: which of a page's fronts must have a back. An odd last page has none."""
    width, height = sheets[0].size
    for axis in (0, 1) if flip is None else (int((flip == "long") == (width > height)),):
        leaves = [
            _behind(front, back, axis, enough) if back else _alone([front], "").pairs
            for front, back in zip_longest(sheets[::2], sheets[1::2])
        ]
        if all(leaves) and sheets[1:]:
            way = "top to bottom" if axis else "left to right"
            return Pairing([pair for leaf in leaves for pair in leaf], f"every second page, mirrored {way}")
    return None


def _behind(front: CardSheet, back: CardSheet, axis: int, enough: _Enough) -> list[CardPair]:
    """Mirrored about the middle of the page, or else of a grid that is off centre on both."""
    extent = front.grid.extent
    for double in (front.size[axis], 2 * extent[axis] + extent[axis + 2]):
        if pairs := _opposite(front.spots, back.spots, axis, double, enough):
            return pairs
    return []


def _opposite(
    fronts: Sequence[Spot], backs: Sequence[Spot], axis: int, double: float, enough: _Enough = all
) -> list[CardPair]:
    """Nothing, unless enough fronts have a back. `double` is twice the place of the mirror."""
    pairs = []
    for spot in fronts:
        x, y = spot.middle
        pairs.append(
            CardPair(spot, _nearest((x, double - y) if axis else (double - x, y), backs), bool(axis))
        )
    return pairs if enough(pair.back for pair in pairs) else []


def _nearest(point: Point, spots: Sequence[Spot]) -> Spot | None:
    return next((spot for spot in spots if math.dist(spot.middle, point) < _NEAR), None)


def _folded(sheets: Sequence[CardSheet]) -> Pairing | None:
    """Of the two ways to fold and the two halves, the one whose backs repeat most, or else the widest gap."""
    ways = []
    for axis in (0, 1):
        leaves = [_halves(sheet, axis) for sheet in sheets]
        if all(leaves):
            pairs = [pair for leaf in leaves for pair in leaf]
            swapped = [CardPair(pair.back, pair.front, pair.turned) for pair in pairs if pair.back]
            gap = min(
                abs(pair.front.middle[axis] - pair.back.middle[axis]) - pair.front.cell[axis + 2]
                for pair in pairs
                if pair.back
            )
            ways += [(len(_back_looks(each)), -round(gap), axis, each) for each in (pairs, swapped)]
    if not ways:
        return None
    _, _, axis, pairs = min(ways, key=lambda way: way[:2])
    return Pairing(pairs, f"on the same page, folded {'across' if axis else 'down'} the middle")


def _halves(sheet: CardSheet, axis: int) -> list[CardPair]:
    places = [spot.middle[axis] for spot in sheet.spots]
    double = min(places) + max(places)
    near = [spot for spot in sheet.spots if spot.middle[axis] < double / 2 - _NEAR / 2]
    return _opposite(near, sheet.spots, axis, double) if 2 * len(near) == len(sheet.spots) else []
