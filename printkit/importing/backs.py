"""Works out which places are backs, and of which fronts."""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from printkit.graphics.geometry import Box, Point
from printkit.importing.duplicates import PictureIndex
from printkit.importing.messages import ImportRefused
from printkit.importing.outlines import Outline, extent_of, middle_of
from printkit.importing.places import PiecePlace, quarter_turn
from printkit.importing.sizes import WIDEST_CARD, same_either_way
from printkit.importing.sources import Sources

MODES = ("mirrored", "long", "short", "folded", "last", "none")
# A back lies this near to where its front says, in millimetres.
_NEAR = 8.0


class Sheet(NamedTuple):
    """The places of one size on a page. `grid` is the box round them and any blank ones.

    `words` are in its margins. `flip` is the edge that its PDF asks a printer to flip on.
    """

    page: int
    size: Point
    places: list[PiecePlace]
    grid: Box
    words: frozenset[str] = frozenset()
    flip: str | None = None


class Pair(NamedTuple):
    """A back that was mirrored from top to bottom lies upside down on its page."""

    front: PiecePlace
    back: PiecePlace | None = None
    is_upside_down: bool = False


class Pairing(NamedTuple):
    """`how` follows the word "Backs:". It `is_guess` if the backs may as well be cards."""

    pairs: list[Pair]
    how: str
    is_guess: bool = False


def sheets_of(places: Iterable[PiecePlace], sources: Sources) -> list[Sheet]:
    by_page: dict[int, list[PiecePlace]] = {}
    for place in places:
        by_page.setdefault(place.page, []).append(place)
    sheets = []
    for page, own in sorted(by_page.items()):
        file = sources.file_of(page)
        grid = extent_of(Outline(place.box) for place in own)
        sheets.append(Sheet(page, (file.page.width, file.page.height), own, grid, flip=file.flip))
    return sheets


def by_size(places: Iterable[PiecePlace]) -> list[list[PiecePlace]]:
    """Those of one shape and size together, whether they are upright or sideways."""
    groups: list[list[PiecePlace]] = []
    for place in places:
        for group in groups:
            if place.shape == group[0].shape and same_either_way(place.size, group[0].size):
                group.append(place)
                break
        else:
            groups.append([place])
    return groups


def paired(places: Iterable[PiecePlace], pairs: Iterable[Pair]) -> list[PiecePlace]:
    """The places, with each front of a pair naming its back, and each back turned to suit its front."""
    changed: dict[int, PiecePlace] = {}
    for front, back, is_upside_down in pairs:
        changed[front.id] = replace(front, side="front", back=back.id if back else None)
        if back and back.id not in changed:
            # Seen from behind, a card turns the other way.
            turn = quarter_turn(180 * is_upside_down - front.turn)
            changed[back.id] = replace(back, side="back", back=None, turn=turn)
    return [changed.get(place.id, place) for place in places]


# Telling backs from fronts


def pair_sheets(sheets: Sequence[Sheet], mode: str | None, pictures: PictureIndex) -> Pairing:
    """`mode` is one of `MODES`, a page's number, or None to judge. Raises `ImportRefused`."""
    if mode is None:
        return _judged(sheets, pictures)
    if mode == "none":
        return _alone(sheets, "none, as asked")
    if mode == "last" or mode.isdecimal():
        page = sheets[-1].page if mode == "last" else int(mode)
        pairing = _common(sheets, page, pictures)
        refusal = ImportRefused("--backs", "backs-not-common", {"page": page})
    elif mode == "folded":
        pairing = _folded(sheets, pictures)
        refusal = ImportRefused("--backs", "backs-not-folded")
    else:
        flip = sheets[0].flip if mode == "mirrored" else mode
        pairing = _mirrored(sheets, flip, needs_all=True) or _mirrored(sheets, flip, needs_all=False)
        refusal = ImportRefused("--backs", "backs-not-paired")
    if not pairing:
        raise refusal
    return pairing


def _judged(sheets: Sequence[Sheet], pictures: PictureIndex) -> Pairing:
    folded = _folded(sheets, pictures)
    if folded and all("fold" in sheet.words for sheet in sheets):
        return folded
    mirrored = None if len(sheets) % 2 else _mirrored(sheets, sheets[0].flip, needs_all=True)
    if mirrored and _are_two_sided(sheets):
        return mirrored
    # Two cards would have been put on one sheet, if they were not the two sides of one.
    has_room = min(sheets[0].size) >= WIDEST_CARD
    if mirrored and has_room and [len(sheet.places) for sheet in sheets] == [1, 1]:
        return mirrored._replace(how="the second page; if that is another card, add --backs none")
    if folded and _backs_repeat(folded, pictures):
        return folded._replace(is_guess=len(_back_pictures(folded.pairs, pictures)) > 1)
    if mirrored and _backs_repeat(mirrored, pictures):
        # One page of copies may be a pile of coins. A part-filled one, or every second one, is not.
        is_one_full_page = len(sheets) == 2
        return mirrored._replace(
            is_guess=is_one_full_page or len(_back_pictures(mirrored.pairs, pictures)) > 1
        )
    for sheet in (sheets[-1], sheets[0]):
        common = _judged_common(sheets, sheet, pictures)
        if common:
            return common
    how = "none found"
    if mirrored:
        how += "; if every second page has them, add --backs mirrored"
    if folded:
        how += "; if half of each page has them, add --backs folded"
    if _common(sheets, sheets[-1].page, pictures):
        how += "; if the last page has them, add --backs last"
    return _alone(sheets, how)


def _are_two_sided(sheets: Sequence[Sheet]) -> bool:
    """Does the file show that its pages are printed back to back?"""
    if sheets[0].flip or all(map(_says_back, sheets[1::2])):
        return True
    front, back = sheets[-2:]
    # A part-filled page and its mirror image fill different places.
    return any(_nearest(middle_of(place.box), back.places) is None for place in front.places)


def _judged_common(sheets: Sequence[Sheet], sheet: Sheet, pictures: PictureIndex) -> Pairing | None:
    common = _common(sheets, sheet.page, pictures)
    if not common or pictures[sheet.places[0]].picture in _front_pictures(common.pairs, pictures):
        return None
    if _says_back(sheet) and not all(map(_says_back, sheets)):
        return common
    is_full = len(sheet.places) == max(len(each.places) for each in sheets) > 1
    if is_full and (sheet is sheets[-1] or _backs_repeat(common, pictures)):
        return common._replace(is_guess=True)
    return None


def _says_back(sheet: Sheet) -> bool:
    return bool({"back", "backs"} & sheet.words)


def _front_pictures(pairs: Iterable[Pair], pictures: PictureIndex) -> set[int]:
    return {pictures[pair.front].picture for pair in pairs}


def _back_pictures(pairs: Iterable[Pair], pictures: PictureIndex) -> set[int]:
    return {pictures[pair.back].picture for pair in pairs if pair.back}


def _backs_repeat(pairing: Pairing, pictures: PictureIndex) -> bool:
    """Backs repeat far more than fronts do, and are none of them."""
    fronts = _front_pictures(pairing.pairs, pictures)
    backs = _back_pictures(pairing.pairs, pictures)
    return len(pairing.pairs) > 1 and 2 * len(backs) <= len(fronts) and not fronts & backs


def _alone(sheets: Sequence[Sheet], how: str) -> Pairing:
    return Pairing([Pair(place) for sheet in sheets for place in sheet.places], how)


def _common(sheets: Sequence[Sheet], page: int, pictures: PictureIndex) -> Pairing | None:
    fronts: list[PiecePlace] = []
    backs: list[PiecePlace] = []
    for sheet in sheets:
        (backs if sheet.page == page else fronts).extend(sheet.places)
    if not fronts or len({pictures[back].picture for back in backs}) != 1:
        return None
    return Pairing(_with_one_back(fronts, backs[0], pictures), f"one for all, from page {page}")


def _with_one_back(fronts: Sequence[PiecePlace], back: PiecePlace, pictures: PictureIndex) -> list[Pair]:
    """Such a back lies behind no front in particular, so its own text says which way up it is."""
    is_upside_down = (pictures[back].turn + fronts[0].turn) % 360 == 180
    return [Pair(front, back, is_upside_down) for front in fronts]


def _mirrored(sheets: Sequence[Sheet], flip: str | None, *, needs_all: bool) -> Pairing | None:
    """`needs_all` if each front must have a back. An odd last page has none."""
    if len(sheets) < 2:
        return None
    for axis in _mirror_axes(sheets[0], flip):
        pairs: list[Pair] = []
        for front, back in zip_longest(sheets[::2], sheets[1::2]):
            own = _behind(front, back, axis) if back else [Pair(place) for place in front.places]
            backed = _count_backs(own)
            if back and (not backed or (needs_all and backed < len(own))):
                break
            pairs += own
        else:
            return Pairing(
                pairs, f"every second page, mirrored {'top to bottom' if axis else 'left to right'}"
            )
    return None


def _mirror_axes(sheet: Sheet, flip: str | None) -> list[int]:
    if flip is None:
        return [0, 1]
    is_landscape = sheet.size[0] > sheet.size[1]
    return [int((flip == "long") == is_landscape)]


def _behind(front: Sheet, back: Sheet, axis: int) -> list[Pair]:
    """Mirrored about the middle of the page, or else about that of a grid that is off centre on both."""
    mirrors = (front.size[axis] / 2, middle_of(front.grid)[axis])
    return max((_opposite(front.places, back.places, axis, mirror) for mirror in mirrors), key=_count_backs)


def _opposite(
    fronts: Sequence[PiecePlace], backs: Sequence[PiecePlace], axis: int, mirror: float
) -> list[Pair]:
    pairs = []
    for front in fronts:
        x, y = middle_of(front.box)
        image = (x, 2 * mirror - y) if axis else (2 * mirror - x, y)
        pairs.append(Pair(front, _nearest(image, backs), is_upside_down=bool(axis)))
    return pairs


def _count_backs(pairs: Iterable[Pair]) -> int:
    return sum(1 for pair in pairs if pair.back)


def _nearest(point: Point, places: Sequence[PiecePlace]) -> PiecePlace | None:
    for place in places:
        if math.dist(middle_of(place.box), point) < _NEAR:
            return place
    return None


def _folded(sheets: Sequence[Sheet], pictures: PictureIndex) -> Pairing | None:
    """Of the two ways to fold and the two halves, the one whose backs repeat most, or else the widest gap."""
    ways = []
    for axis in (0, 1):
        halves = [_halves(sheet.places, axis) for sheet in sheets]
        if not all(halves):
            continue
        pairs = [pair for half in halves for pair in half]
        swapped = [Pair(pair.back, pair.front, pair.is_upside_down) for pair in pairs if pair.back]
        gap = min(_gap_within(pair, axis) for pair in pairs)
        how = f"on the same page, folded {'across' if axis else 'down'} the middle"
        for each in (pairs, swapped):
            ways.append(((len(_back_pictures(each, pictures)), -round(gap)), Pairing(each, how)))
    return min(ways, key=lambda way: way[0])[1] if ways else None


def _gap_within(pair: Pair, axis: int) -> float:
    assert pair.back
    return abs(pair.front.box[axis] - pair.back.box[axis]) - pair.front.box[axis + 2]


def _halves(places: Sequence[PiecePlace], axis: int) -> list[Pair]:
    """Nothing, unless each place in the first half has one opposite it."""
    fold = _fold_of(places, axis)
    near = [place for place in places if middle_of(place.box)[axis] < fold - _NEAR / 2]
    pairs = _opposite(near, places, axis, fold)
    return pairs if 2 * _count_backs(pairs) == 2 * len(near) == len(places) else []


def _fold_of(places: Sequence[PiecePlace], axis: int) -> float:
    middles = [middle_of(place.box)[axis] for place in places]
    return (min(middles) + max(middles)) / 2


# Finding the fronts of places that are known to be backs


def link_backs(places: Sequence[PiecePlace], sources: Sources) -> list[PiecePlace]:
    """Gives the backs that no front names to the fronts that have none. `sources.pictures` must know them."""
    back_ids = {place.id for place in places if place.side == "back"}
    places = [place if place.back in back_ids else replace(place, back=None) for place in places]
    named = {place.back for place in places if place.side == "front"}
    fronts = [place for place in places if place.side == "front" and place.back is None]
    backs = [place for place in places if place.side == "back" and place.id not in named]
    decks = by_size(fronts)
    pairs: list[Pair] = []
    for deck in decks:
        own = [back for back in backs if same_either_way(back.size, deck[0].size)]
        # The backs' own file may have them at another size.
        if not own and not named - {None} and deck is max(decks, key=len) and len(by_size(backs)) == 1:
            own = backs
        if own:
            pairs += _linked(deck, own, sources)
    return paired(places, [pair for pair in pairs if pair.back])


def _linked(fronts: Sequence[PiecePlace], backs: Sequence[PiecePlace], sources: Sources) -> list[Pair]:
    if len({sources.pictures[back].picture for back in backs}) == 1:
        return _with_one_back(fronts, backs[0], sources.pictures)
    front_sheets = sheets_of(fronts, sources)
    back_sheets = sheets_of(backs, sources)
    pairs = []
    for index, front in enumerate(front_sheets):
        near = [back for back in back_sheets if back.page - front.page in (0, 1)]
        if len(back_sheets) == len(front_sheets):
            pairs += _sheet_pairs(front, back_sheets[index], sources)
        elif len(back_sheets) == 1 and sources.file_of(back_sheets[0].page).holds_backs:
            pairs += _sheet_pairs(front, back_sheets[0], sources)
        elif near:
            pairs += _sheet_pairs(front, near[0], sources)
    return pairs


def _sheet_pairs(front: Sheet, back: Sheet, sources: Sources) -> list[Pair]:
    if front.page == back.page:
        both = [*front.places, *back.places]
        ways = [_opposite(front.places, back.places, axis, _fold_of(both, axis)) for axis in (0, 1)]
    elif sources.file_of(back.page).is_picture:
        # A sheet of backs for the screen is in the same order as its fronts.
        ways = []
    else:
        ways = [_behind(front, back, axis) for axis in _mirror_axes(front, front.flip)]
    if len(front.places) == len(back.places) or not ways:
        ways.append([Pair(*both_sides) for both_sides in zip(front.places, back.places, strict=False)])
    return max(ways, key=_count_backs)
