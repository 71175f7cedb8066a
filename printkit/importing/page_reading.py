"""Reads one page of pieces: their places, which way up they are, and what else the page holds.

This runs in a worker process, and knows nothing of the other pages but the layout of the one before.
"""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import shapely

from printkit.core import limits
from printkit.graphics.formats.pdf_reading import TextRun
from printkit.graphics.geometry import Point
from printkit.importing import cut_marks, grids
from printkit.importing.cutting import fingerprint_of
from printkit.importing.duplicates import DENSITY, Fingerprint
from printkit.importing.messages import ImportRefused
from printkit.importing.outlines import (
    Outline,
    extent_of,
    grown,
    in_reading_order,
    is_within,
    middle_of,
)
from printkit.importing.page_ink import BLEED_REACH, PageInk
from printkit.importing.page_search import Evidence, Layout, PageSearch
from printkit.importing.places import Options, PiecePlace, quarter_turn
from printkit.importing.sizes import usual_size
from printkit.importing.sources import OpenPage, PageFile, open_page

# A narrower bleed is made anew.
_BLEEDS = (3.0, 2.0)
# A header, a credit and a page's number have fewer letters than the first, and a label than the second.
_NOTE_LETTERS = 400
_LABEL_LETTERS = 60
# More strokes than this over one cut are text or art, and not bands that two cards both have.
_MOST_STROKES = 8


class Piece(NamedTuple):
    """A place that is not blank, with the layout that it is part of. `has_text` if that gave its turn."""

    place: PiecePlace
    layout: Layout
    has_text: bool


class PageReading(NamedTuple):
    """What a page holds. `fingerprints` are those of its `pieces`, and `words` are in its margins.

    It `has_prose` or `has_art` if there is much text or other ink that no piece holds.
    It `is_cut_through` if a cut crosses ink, and `is_sparse` if its pieces are mostly bare paper.
    """

    page: int
    pieces: list[Piece]
    fingerprints: list[Fingerprint]
    words: frozenset[str]
    has_prose: bool
    has_art: bool
    is_cut_through: bool
    is_sparse: bool


def read_page(file: PageFile, number: int, options: Options, before: Layout | None = None) -> PageReading:
    """`before` is the layout of the page before, since backs and last pages often lack its marks."""
    with open_page(file) as page:
        ink = ink_of(page, file, number)
        found = PageSearch(ink, options.shape).layouts()
        logos = _logos(page, found)
        found = [layout for layout in found if layout.outlines[0] not in logos]
        layouts = _borrowed(ink, found, before, options) if before else []
        if not layouts and (options.size or options.grid):
            layouts = grids.given_layouts(ink, found, options)
        elif not layouts:
            layouts = found
        pieces, fingerprints = _pieces(ink, layouts, number)
        outlines = [Outline(piece.place.box, piece.place.shape) for piece in pieces]
        # Blank places may lie off the page, as long as the first does not.
        if options.origin and grids.runs_off([layouts[0].outlines[0], *outlines], (page.width, page.height)):
            values = {"page": number, "width": round(page.width), "height": round(page.height)}
            raise ImportRefused(str(file.path), "grid-off-page", {**values})

        stray = _text_outside(page, outlines)
        words = set(re.findall("[a-z]+", _joined(stray).lower()))
        if layouts and _has_fold_line(page, layouts[0].outlines):
            words.add("fold")
        is_imposed = bool(layouts) and layouts[0].evidence.is_imposed
        has_art = ink.has_art_outside([*outlines, *logos, *_row_cut_off(ink, outlines)])
        return PageReading(
            page=number,
            pieces=pieces,
            fingerprints=fingerprints,
            words=frozenset(words),
            has_prose=_letters(stray) > _NOTE_LETTERS,
            has_art=has_art or _has_text_between(stray, pieces),
            is_cut_through=is_imposed and _is_cut_through(ink, outlines, found),
            is_sparse=all(ink.share(outline.box) < 0.4 for outline in outlines),
        )


def ink_of(page: OpenPage, file: PageFile, number: int) -> PageInk:
    if page.width * page.height * DENSITY**2 > limits.IMAGE_PIXELS:
        size = {"width": round(page.width), "height": round(page.height)}
        raise ImportRefused(
            str(file.path), "page-too-large", {"file": file.path.name, "page": number, **size}
        )
    return PageInk(page)


def _pieces(ink: PageInk, layouts: Sequence[Layout], number: int) -> tuple[list[Piece], list[Fingerprint]]:
    pieces = []
    fingerprints = []
    every_outline = [outline for layout in layouts for outline in layout.outlines]
    for layout in layouts:
        outlines = [outline for outline in in_reading_order(layout.outlines) if not ink.is_blank(outline)]
        bleed = _own_bleed(ink, outlines, every_outline)
        for outline in outlines:
            x, y, width, height = (round(side, 3) for side in outline.box)
            box = (x, y, width, height)
            fingerprint, turn = fingerprint_of(ink.page, Outline(box, outline.shape))
            place = PiecePlace(
                id=0,
                page=number,
                box=box,
                shape=outline.shape,
                turn=quarter_turn(turn or 0),
                bleed=bleed,
                scale=round(layout.scale, 6),
            )
            pieces.append(Piece(place, layout, has_text=turn is not None))
            fingerprints.append(fingerprint)
    return pieces, fingerprints


def _own_bleed(ink: PageInk, outlines: Sequence[Outline], every_outline: Sequence[Outline]) -> float:
    """As far as every piece's edge carries on, short of its neighbours'."""
    for bleed in _BLEEDS:
        if outlines and all(ink.has_bleed(outline, bleed) for outline in outlines):
            bled = [outline.polygon(bleed - 0.06) for outline in every_outline]
            if not any(shapely.intersects(first, second) for first, second in combinations(bled, 2)):
                return bleed
    return 0.0


# The layout of the page before


def could_borrow(found: Sequence[Layout], before: Layout, page: Point) -> bool:
    """Is the layout of the page before more likely right than those that were found?"""
    if not found or found[0].evidence.is_imposed:
        return True
    if found[0].evidence is Evidence.MARKS or found[0].outlines[0].is_like(before.outlines[0]):
        return False
    ways = _ways_to_lie(before.outlines, page)
    return any(_are_blocks_of(found[0].outlines, outlines) for outlines in ways)


def _borrowed(ink: PageInk, found: Sequence[Layout], before: Layout, options: Options) -> list[Layout]:
    page = ink.page
    ways = _ways_to_lie(before.outlines, (page.width, page.height))
    # Where they nearly coincide, the right one leaves less of the ink outside.
    for outlines in sorted(ways, key=ink.area_outside):
        if ink.is_held_by(outlines) and (not found or _are_blocks_of(found[0].outlines, outlines)):
            return [Layout(outlines, Evidence.NEIGHBOUR, before.scale)]
    # Backs may be one pattern over the whole page.
    if options.backs in ("mirrored", "long", "short") and ink.share((0, 0, page.width, page.height)) > 0.9:
        is_top_to_bottom = options.backs == ("long" if page.width > page.height else "short")
        return [Layout(ways[2] if is_top_to_bottom else ways[1], Evidence.NEIGHBOUR, before.scale)]
    return []


def _ways_to_lie(outlines: list[Outline], page: Point) -> list[list[Outline]]:
    """As they are, mirrored from left to right, and mirrored from top to bottom."""
    across = []
    down = []
    for (x, y, width, height), shape in outlines:
        across.append(Outline((page[0] - x - width, y, width, height), shape))
        down.append(Outline((x, page[1] - y - height, width, height), shape))
    return [outlines, across, down]


def _are_blocks_of(patches: Sequence[Outline], pieces: Sequence[Outline]) -> bool:
    """Is each patch one or more of those pieces, perhaps with their bleed or without a white border?"""
    for axis in (0, 1):
        edges = [piece.box[axis] for piece in pieces]
        edges += [piece.box[axis] + piece.box[axis + 2] for piece in pieces]
        for patch in patches:
            for end in (patch.box[axis], patch.box[axis] + patch.box[axis + 2]):
                if min(abs(end - edge) for edge in edges) > BLEED_REACH + 0.5:
                    return False
    return True


# What else is on the page


def _logos(page: OpenPage, layouts: Sequence[Layout]) -> list[Outline]:
    """Lone pictures, smaller than the pieces and above or below them all, that have a title beside them."""
    if len(layouts) < 2:
        return []
    pieces = layouts[0].outlines
    _, top, _, height = extent_of(pieces)
    stray = _text_outside(page, [outline for layout in layouts for outline in layout.outlines])
    logos = []
    for layout in layouts[1:]:
        _, y, wide, high = layout.outlines[0].box
        is_lone = len(layout.outlines) == 1 and not usual_size(layout.size)
        is_smaller = wide * high < pieces[0].box[2] * pieces[0].box[3]
        is_apart = y + high < top or y > top + height
        has_title = any(y < middle_of(run.box)[1] < y + high and run.box[3] > 4 for run in stray)
        if is_lone and is_smaller and is_apart and has_title:
            logos.append(layout.outlines[0])
    return logos


def _row_cut_off(ink: PageInk, outlines: Sequence[Outline]) -> list[Outline]:
    """The foot of the page, if a further row of pieces begins there and runs off it."""
    if not outlines:
        return []
    left, top, width, height = extent_of(outlines)
    room = ink.page.height - top - height
    if room < outlines[0].box[3] and ink.share((left, ink.page.height - 0.5, width, 0.4)) > 0.02:
        return [Outline((left, top + height, width, room))]
    return []


def _text_outside(page: OpenPage, outlines: Sequence[Outline]) -> list[TextRun]:
    stray = []
    for run in page.texts:
        middle = middle_of(run.box)
        if not any(is_within(middle, outline.box) for outline in outlines):
            stray.append(run)
    return stray


def _joined(runs: Sequence[TextRun]) -> str:
    """Some programs set each letter by itself."""
    return "".join(run.text if len(run.text.strip()) == 1 else f" {run.text} " for run in runs)


def _letters(runs: Sequence[TextRun]) -> int:
    return sum(len("".join(run.text.split())) for run in runs)


def _has_text_between(stray: Sequence[TextRun], pieces: Sequence[Piece]) -> bool:
    """If it has, what was found may be only the pictures of cards that have no border."""
    if not pieces or pieces[0].layout.evidence not in (Evidence.PLACEMENT, Evidence.GAPS):
        return False
    layout = pieces[0].layout
    if usual_size(layout.size):
        return False
    extent = extent_of(layout.outlines)
    return _letters([run for run in stray if is_within(middle_of(run.box), extent)]) > _LABEL_LETTERS


def _has_fold_line(page: OpenPage, outlines: Sequence[Outline]) -> bool:
    """Does a long line run between two rows or columns that lie well apart?"""
    extent = extent_of(outlines)
    pitch = grids.pitch_of(outlines)
    gaps: Point = pitch[0] - outlines[0].size[0], pitch[1] - outlines[0].size[1]
    for axis, count in enumerate(grids.columns_and_rows(outlines)):
        if count != 2 or gaps[axis] <= gaps[1 - axis] + BLEED_REACH:
            continue
        for line in cut_marks.drawn_lines(page.lines, axis):
            if abs(line.at - middle_of(extent)[axis]) < 1 and line.end - line.start > extent[3 - axis] / 2:
                return True
    return False


def _is_cut_through(ink: PageInk, outlines: Sequence[Outline], found: Sequence[Layout]) -> bool:
    """Does a cut cross text or art, or one of the pieces that the page itself shows?"""
    if any(ink.strokes_across(outline) > _MOST_STROKES for outline in outlines):
        return True
    for seen in found[0].outlines if found else []:
        for outline in outlines:
            is_nested = outline.holds(seen, margin=1) or seen.holds(outline, margin=1)
            if not is_nested and outline.overlaps(Outline(grown(seen.box, -1), seen.shape)):
                return True
    return False
