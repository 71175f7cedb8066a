"""Finds the pieces on one page, by the surest evidence that it has.

First it looks for one layout that holds nearly all the ink. Then it looks among whatever ink is left.
"""

import math
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property, partial
from itertools import combinations
from statistics import median
from typing import NamedTuple

import shapely

from printkit.graphics import geometry
from printkit.graphics.formats.pdf_reading import DrawnShape, Segment
from printkit.graphics.geometry import Box, Point
from printkit.importing import cut_marks
from printkit.importing.cut_marks import LineGrid
from printkit.importing.outlines import (
    HEX_RATIO,
    Outline,
    box_holds,
    extent_of,
    fitted,
    grouped,
    grown,
    shape_for,
    shape_of_path,
)
from printkit.importing.page_ink import BLEED_REACH, PageInk
from printkit.importing.places import Shape
from printkit.importing.sizes import (
    SMALLEST_PIECE,
    WIDEST_CARD,
    lying_as,
    rounded_size,
    same_size,
    usual_size,
)

_MOST_SHAPES = 1500
_HAIRLINE = 0.36


class Evidence(Enum):
    """What a layout is known by. Each value follows the word "by"."""

    PAGE = "the page's size"
    MARKS = "cut marks"
    OUTLINES = "outlines"
    PLACEMENT = "the placement of the pieces"
    GAPS = "the gaps between them"
    NEIGHBOUR = "the page before"
    GIVEN = "the grid that was given"
    GUESSED = "a guess from the size given"

    @property
    def is_imposed(self) -> bool:
        """Such a layout would fit any page."""
        return self in (Evidence.NEIGHBOUR, Evidence.GIVEN, Evidence.GUESSED)


class Layout(NamedTuple):
    """Pieces of one shape and size, upright or sideways. Some may be blank. They print at `scale`."""

    outlines: list[Outline]
    evidence: Evidence
    scale: float = 1.0

    @property
    def size(self) -> Point:
        """As the first one lies."""
        sizes = [lying_as(outline.size, self.outlines[0].size) for outline in self.outlines]
        return median(size[0] for size in sizes), median(size[1] for size in sizes)

    def resized(self, size: Point) -> "Layout":
        return self._replace(outlines=[each.resized(lying_as(size, each.size)) for each in self.outlines])


class PageSearch:
    """`shape` is that of the pieces, if the user gave it."""

    def __init__(self, ink: PageInk, shape: Shape | None = None) -> None:
        self._ink = ink
        self._page = ink.page
        self._shape = shape

    def layouts(self) -> list[Layout]:
        """The one that covers most of the page comes first."""
        page = self._page
        trim = page.trim or (0.0, 0.0, page.width, page.height)
        if min(trim[2:]) < WIDEST_CARD:
            layouts = [self._layout_of_small_page(trim)]
        else:
            main = self._main_layout()
            layouts = [main] if main else []
            layouts += self._other_layouts(main.outlines if main else [])
        layouts = [_rounded(self._with_given_shape(layout)) for layout in layouts]
        layouts.sort(key=lambda layout: -len(layout.outlines) * layout.size[0] * layout.size[1])
        return layouts[:1] + [layout for layout in layouts[1:] if not self._is_cut_off(layout)]

    def _is_cut_off(self, layout: Layout) -> bool:
        """Pieces of another size that all end at the foot of the page are a row that did not fit."""
        return all(each.box[1] + each.box[3] > self._page.height - 0.5 for each in layout.outlines)

    def _with_given_shape(self, layout: Layout) -> Layout:
        """Pieces that are found to be far from that shape stay as they are, such as cards beside tokens."""
        is_squarish = max(layout.size) / min(layout.size) < 1.2
        if not self._shape or (self._shape != "rect" and not is_squarish):
            return layout
        return layout._replace(outlines=[fitted(outline, self._shape) for outline in layout.outlines])

    # One layout for the whole page

    def _layout_of_small_page(self, trim: Box) -> Layout:
        """Such a page is one piece, with pictures and frames on it, unless it clearly holds cards."""
        if trim[2] > self._page.width - 1:
            for layout in self._candidates():
                are_cards = len(layout.outlines) > 1 and usual_size(layout.size)
                if (layout.evidence is Evidence.MARKS or are_cards) and self._ink.is_held_by(layout.outlines):
                    return layout
        return Layout([Outline(trim, self._ink.shape_in(trim))], Evidence.PAGE)

    def _main_layout(self) -> Layout | None:
        marked = None
        for layout in self._candidates():
            if self._ink.is_held_by(layout.outlines):
                return layout
            is_likely = len(layout.outlines) > 2 or usual_size(layout.size)
            if layout.evidence is Evidence.MARKS and is_likely and not marked:
                marked = layout
        return marked

    def _candidates(self) -> Iterator[Layout]:
        """From the surest evidence to the least sure."""
        if self._shape in ("circle", "hex"):
            yield from self._placements([each for each in self._drawn if each.shape == self._shape])
        hexagons = self._hexagons_between_marks()
        if hexagons:
            yield Layout(hexagons, Evidence.MARKS)
        outlined = []
        for grid in self._line_grids():
            if grid.has_marks:
                yield self._marked_layout(grid.outlines)
            elif self._has_square_corners(grid.outlines):
                outlined.append(Layout(grid.outlines, Evidence.OUTLINES))
        # An outline may be the cut within a picture's bleed, or only a frame on the card.
        yield from (layout for layout in outlined if usual_size(layout.size, 0.6))
        yield from self._placements(self._drawn)
        yield from outlined
        yield from self._placements(self._enclosed_by_lines())

    def _line_grids(self) -> Iterator[LineGrid]:
        page = self._page
        drawn = cut_marks.grid_of_lines(partial(cut_marks.drawn_lines, page.lines))
        if drawn:
            yield drawn
        has_large_bitmap = any(max(bitmap.window.box[2:]) > WIDEST_CARD for bitmap in page.bitmaps)
        if has_large_bitmap or not (page.bitmaps or page.shapes):
            scanned = cut_marks.grid_of_lines(partial(cut_marks.scanned_lines, self._ink.darkness))
            if scanned:
                yield scanned

    def _has_square_corners(self, outlines: Sequence[Outline]) -> bool:
        """The sides of a row of circles look like short lines too."""
        return all(self._ink.shape_in(outline.box) == "rect" for outline in outlines[:3])

    def _marked_layout(self, cells: list[Outline]) -> Layout:
        """Marks may go round a whole block of pieces, or along the sides of round ones."""
        size = cells[0].size
        for layout in self._placements(self._drawn):
            pieces = layout.outlines
            fills_cells = same_size(extent_of(pieces), extent_of(cells), within=1.0)
            is_block = min(size) >= WIDEST_CARD or (usual_size(layout.size) and not usual_size(size))
            is_round = pieces[0].shape != "rect"
            if (fills_cells and is_round) or (is_block and len(pieces) > len(cells) and fills_cells):
                return layout
        return Layout(cells, Evidence.MARKS)

    def _placements(self, outlines: Sequence[Outline]) -> Iterator[Layout]:
        """The largest shapes of one size that lie apart and hold all the ink, if there are such."""
        for group in grouped(outlines):
            pieces = _as_hexagons_if_nested(_without_repeats(group))
            if self._ink.is_held_by(pieces) and not _any_overlap(pieces):
                yield Layout([self._cut_within(piece) for piece in pieces], Evidence.PLACEMENT)
                return

    # The shapes that the PDF draws

    @cached_property
    def _drawn(self) -> list[Outline]:
        """Those that could be pieces, the largest first."""
        shapes = [bitmap.window for bitmap in self._page.bitmaps] + list(self._page.shapes)
        shapes = [shape for shape in shapes if SMALLEST_PIECE <= min(shape.box[2:]) < WIDEST_CARD]
        shapes.sort(key=lambda shape: -shape.box[2] * shape.box[3])
        outlines = []
        for shape in shapes[:_MOST_SHAPES]:
            if self._ink.share(grown(shape.box, 0.5)):
                outlines.append(Outline(shape.box, self._shape_of(shape)))
        return outlines

    def _shape_of(self, drawn: DrawnShape) -> Shape:
        if shape_for(drawn.box[2:]) == "rect":
            return "rect"
        shape = shape_of_path(drawn.points)
        if shape and shape != "rect":
            return shape
        # A square picture may show a round piece.
        return self._ink.shape_in(drawn.box)

    def _cut_within(self, piece: Outline) -> Outline:
        """A hairline circle or hexagon just inside a piece is its cut, and what lies outside is bleed."""
        if shape_for(piece.size) == "rect":
            return piece
        cut = piece
        for drawn in self._page.shapes:
            if not drawn.pen or not same_size(Outline(drawn.box).middle, piece.middle, within=0.3):
                continue
            bleed = (min(piece.size) - min(drawn.box[2:])) / 2
            if abs(bleed) < 0.3:
                return piece
            shape = shape_of_path(drawn.points)
            is_hairline = drawn.pen < _HAIRLINE and not drawn.is_filled
            if is_hairline and 1.4 < bleed < BLEED_REACH and shape in ("circle", "hex"):
                cut = Outline(drawn.box, shape)
        return cut

    def _enclosed_by_lines(self) -> list[Outline]:
        """Pieces that touch often share their edges, each drawn as a line of its own."""
        return _enclosed_by([line for line in self._page.lines if math.dist(*line) > 5])

    def _hexagons_between_marks(self) -> list[Outline]:
        """Hexagons that are cut with a ruler have marks in three directions, at the ends of the cuts."""
        lines = [line for line in self._page.lines if math.dist(*line) > 2]
        slanted = (line for line in lines if min(geometry.bounds(line)[2:]) > 0.5)
        if not any(map(self._ink.is_in_margin, slanted)):
            return []
        reach = self._page.width + self._page.height
        cuts: dict[tuple[int, int], Segment] = {}
        for (x, y), (x1, y1) in filter(self._ink.is_in_margin, lines):
            degrees = math.degrees(math.atan2(y1 - y, x1 - x))
            if abs(degrees - round(degrees / 30) * 30) < 0.5:
                angle = math.radians(round(degrees / 30) * 30 % 180)
                right = reach * math.cos(angle)
                down = reach * math.sin(angle)
                # The marks at both ends of a cut give it twice.
                offset = y * math.cos(angle) - x * math.sin(angle)
                cuts[round(math.degrees(angle)), round(offset * 5)] = (
                    (x - right, y - down),
                    (x + right, y + down),
                )
        # The hexagons have a flat top or a corner there. Lines in the other directions are no marks.
        for first in (0, 30):
            own = [cut for (degrees, _), cut in cuts.items() if degrees % 60 == first]
            hexagons = [
                each for each in _enclosed_by(own) if each.shape == "hex" and not self._ink.is_blank(each)
            ]
            if hexagons:
                return grouped(hexagons)[0]
        return []

    # The pieces that no one layout holds

    def _other_layouts(self, taken: Sequence[Outline]) -> list[Layout]:
        drawn = self._drawn_apart(taken)
        patches = []
        for patch in self._ink.patches(self._ink.outside(taken) if taken else self._ink.mask):
            parts = [outline for outline in drawn if outline.overlaps(patch)]
            if sum(part.polygon().area for part in parts) > 0.85 * patch.polygon().area:
                continue
            # What is left of a piece that is taken already has that piece's bleed for an edge.
            if not any(patch.overlaps(Outline(grown(each.box, BLEED_REACH + 1))) for each in taken):
                drawn = [outline for outline in drawn if outline not in parts]
                patches.append(self._moved_onto_lines(patch))
        layouts = []
        for group in grouped([*map(self._cut_within, drawn), *patches]):
            layouts.append(Layout(group, Evidence.GAPS if group[0] in patches else Evidence.PLACEMENT))
        return layouts

    def _drawn_apart(self, taken: Sequence[Outline]) -> list[Outline]:
        """The drawn shapes that have only bare paper or other pieces round them."""
        outermost: list[Outline] = []
        for outline in self._drawn:
            is_part = any(box_holds(grown(each.box, 0.5), outline.box) for each in outermost)
            if not is_part and not any(map(outline.overlaps, taken)):
                outermost.append(outline)
        cards = [outline for outline in outermost if usual_size(outline.size)]
        pieces: list[Outline] = []
        for group in grouped(outermost):
            group = _as_hexagons_if_nested(group)
            neighbours = shapely.union_all([each.polygon(0.6) for each in (*group, *cards, *taken)])
            apart = []
            for outline in group:
                around = outline.points(0.9)
                exposed = around[~shapely.contains_xy(neighbours, *around.T)]
                if outline in cards or self._ink.at(exposed).sum() < 0.12 * len(around):
                    apart.append(outline)
            if len(apart) >= 0.8 * len(group) and not _any_overlap([*pieces, *apart]):
                pieces += apart
        return pieces

    def _moved_onto_lines(self, patch: Outline) -> Outline:
        """A patch ends at the far side of a line that is drawn round it. The cut is in the line's middle."""
        corners = [list(patch.box[:2]), [patch.box[0] + patch.box[2], patch.box[1] + patch.box[3]]]
        for axis in (0, 1):
            positions = [line.at for line in cut_marks.drawn_lines(self._page.lines, axis)]
            for corner in corners:
                near = [at for at in positions if abs(at - corner[axis]) < 0.45]
                corner[axis] = median(near) if near else corner[axis]
        (left, top), (right, bottom) = corners
        return Outline((left, top, right - left, bottom - top), patch.shape)


def _rounded(layout: Layout) -> Layout:
    """With the size that a person would give. An outline may lie just within the cut, and a scan is soft."""
    within = 0.3 if layout.evidence in (Evidence.OUTLINES, Evidence.GAPS) else 0.12
    shape = layout.outlines[0].shape
    if shape == "rect":
        return layout.resized(rounded_size(layout.size, within))
    across = min(layout.size) if shape == "hex" else sum(layout.size) / 2
    across, _ = rounded_size((across, across), 0.2)
    return layout.resized((across * HEX_RATIO if shape == "hex" else across, across))


def _without_repeats(outlines: Sequence[Outline]) -> list[Outline]:
    """A piece's ground, picture and outline may all have the same box."""
    kept: list[Outline] = []
    for outline in outlines:
        if not any(same_size(outline.box, other.box) for other in kept):
            kept.append(outline)
    return kept


def _any_overlap(outlines: Sequence[Outline]) -> bool:
    return any(first.overlaps(second) for first, second in combinations(outlines, 2))


def _as_hexagons_if_nested(outlines: list[Outline]) -> list[Outline]:
    """In a honeycomb of pictures with clear corners, the pictures overlap although the hexagons do not."""
    if outlines[0].shape == "rect" and shape_for(outlines[0].size) == "hex" and _any_overlap(outlines):
        return [Outline(outline.box, "hex") for outline in outlines]
    return outlines


def _enclosed_by(lines: Sequence[Segment]) -> list[Outline]:
    """The areas between these lines that could be pieces, the largest first."""
    if not 4 <= len(lines) <= _MOST_SHAPES:
        return []
    network = shapely.union_all(shapely.linestrings(lines), grid_size=0.02)
    outlines = []
    for area in shapely.get_parts(shapely.polygonize(shapely.get_parts(network))):
        points = list(area.exterior.coords)
        box = geometry.bounds(points)
        shape = shape_of_path(points) if SMALLEST_PIECE <= min(box[2:]) < WIDEST_CARD else None
        if shape:
            outlines.append(Outline(box, shape))
    return sorted(outlines, key=lambda outline: -outline.box[2] * outline.box[3])
