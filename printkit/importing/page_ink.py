"""A page as ink on paper: which parts are printed, and what that says of a piece's edges."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from printkit.graphics.formats.pdf_reading import Pixels, Segment
from printkit.graphics.geometry import Box, Interval
from printkit.importing.duplicates import DENSITY
from printkit.importing.outlines import Outline, box_holds, grown, shape_for
from printkit.importing.places import Shape
from printkit.importing.sizes import SMALLEST_PIECE, WIDEST_CARD
from printkit.importing.sources import OpenPage

# Of 255: anything paler is paper.
PALEST = 14
# How far a piece's ink may run past its cut.
BLEED_REACH = 3.5
# A header and a page's number take no more ink than this, in square millimetres.
_NOTE_AREA = 120
_WHITE = (255, 255, 255)

Mask = NDArray[numpy.bool_]


class PageInk:
    """`darkness` is how unlike the paper each pixel is, and `mask` says which pixels are ink."""

    def __init__(self, page: OpenPage) -> None:
        self.page = page
        columns = max(int(page.width * DENSITY), 1)
        rows = max(int(page.height * DENSITY), 1)
        picture = page.render((0, 0, columns / DENSITY, rows / DENSITY), (columns, rows))
        is_one_card = min(page.width, page.height) < WIDEST_CARD
        paper = _WHITE if is_one_card else _paper_color(picture)
        self.darkness = _unlike(picture, paper)
        self.mask: Mask = self.darkness > PALEST

    def share(self, box: Box) -> float:
        """How much of a box is not bare paper, from 0 to 1."""
        return _share(self.mask[_slices(box)])

    def at(self, points: NDArray[numpy.float64]) -> Mask:
        """Whether each point is inked. None is, off the page."""
        columns, rows = numpy.floor(points * DENSITY).astype(int).T
        height, width = self.mask.shape
        is_on_page = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        return numpy.asarray(is_on_page & self.mask[rows.clip(0, height - 1), columns.clip(0, width - 1)])

    def is_in_margin(self, line: Segment) -> bool:
        """Has the line bare paper on both sides, and for some way beyond one of its ends?"""
        start, end = numpy.array(line)
        right, down = (end - start) / numpy.hypot(*(end - start))
        beside = (start + end) / 2 + 0.6 * numpy.array([(-down, right), (down, -right)])
        if self.at(beside).any():
            return False
        steps = numpy.outer(numpy.arange(0.5, 10, 0.5), (right, down))
        return bool(min(self.at(end + steps).mean(), self.at(start - steps).mean()) < 0.2)

    def is_blank(self, outline: Outline) -> bool:
        """Is nothing printed within it, other than its own edge?"""
        # Only the middle of a round piece's box is its own.
        inset = 1.5 if outline.shape == "rect" else 0.2 * min(outline.size)
        return self.share(grown(outline.box, -inset)) <= 0.0005

    # Does a list of pieces account for the page?

    @cached_property
    def _area(self) -> int:
        return int(numpy.count_nonzero(self.mask))

    def outside(self, outlines: Iterable[Outline], margin: float = BLEED_REACH) -> Mask:
        """The ink that is neither on these pieces nor within `margin` of them."""
        left_over = self.mask.copy()
        for outline in outlines:
            window = _slices(grown(outline.box, margin))
            part = left_over[window]
            if outline.shape == "rect":
                part[:] = False
            elif part.size:
                corners = shapely.get_coordinates(outline.polygon(margin)) * DENSITY
                corners -= (window[1].start, window[0].start)
                stencil = Image.new("1", part.shape[::-1], 1)
                ImageDraw.Draw(stencil).polygon(corners.ravel().tolist(), fill=0)
                part &= numpy.asarray(stencil)
        return left_over

    def area_outside(self, outlines: Iterable[Outline]) -> int:
        """How much ink lies beyond the cuts, in tens of square millimetres."""
        return int(numpy.count_nonzero(self.outside(outlines, margin=0.3))) // (10 * DENSITY**2)

    def is_held_by(self, outlines: Iterable[Outline]) -> bool:
        """Is nearly all the ink on these pieces or in their bleed?"""
        left_over = numpy.count_nonzero(self.outside(outlines))
        return bool(left_over <= max(0.1 * self._area, min(_NOTE_AREA * DENSITY**2, self._area / 2)))

    def has_art_outside(self, outlines: Iterable[Outline]) -> bool:
        """Is there ink elsewhere, beside text and a few thin lines?"""
        # A round piece may have a square bleed.
        left_over = self.outside(Outline(outline.box) for outline in outlines)
        for run in self.page.texts:
            left_over[_slices(grown(run.box, 0.3))] = False
        if numpy.count_nonzero(left_over) > max(0.1 * self._area, 3 * _NOTE_AREA * DENSITY**2):
            return True
        millimetres = numpy.asarray(Image.fromarray(left_over.view(numpy.uint8) * 255).reduce(DENSITY))
        return bool(numpy.count_nonzero(millimetres > 230) > _NOTE_AREA)

    # What happens at a piece's edges?

    def has_edges(self, box: Box) -> bool:
        """Does ink run along all four sides? It does not round a paragraph or a round piece."""
        part = self.mask[_slices(box)]
        if not part.size:
            return False
        sides = (part[:3].any(0), part[-3:].any(0), part[:, :3].any(1), part[:, -3:].any(1))
        return all(side.mean() > 0.7 for side in sides)

    def shape_in(self, box: Box) -> Shape:
        """A circle or a hexagon if the ink in the box has that outline, and else a rectangle."""
        outline = Outline(box, shape_for(box[2:]))
        if outline.shape == "rect":
            return "rect"
        points = outline.points()
        inwards = (outline.middle - points) / (min(outline.size) / 2)
        rings = [self.at(points + depth * inwards) for depth in (-0.05, 0.1, 0.25, 0.4)]
        is_edged = numpy.any(rings, axis=0).mean() > 0.85
        is_clear = self.at(outline.points(0.8)).mean() < 0.25
        return outline.shape if is_edged and is_clear else "rect"

    def has_bleed(self, outline: Outline, bleed: float) -> bool:
        """Is the paper as much inked at the far side of a bleed as just inside the cut, all round?"""
        inner = self._sides(outline, -0.6)
        outer = self._sides(outline, bleed - 0.4)
        is_alike = all(abs(ours - theirs) < 0.25 for ours, theirs in zip(inner, outer, strict=True))
        return is_alike and max(inner) > 0.5

    def _sides(self, outline: Outline, margin: float) -> list[float]:
        """The share of ink along each side, `margin` outside the cut. A round piece has just one side."""
        if outline.shape != "rect":
            return [float(self.at(outline.points(margin)).mean())]
        x, y, width, height = outline.box
        strips = [
            (x - margin - 0.2, y, 0.4, height),
            (x + width + margin - 0.2, y, 0.4, height),
            (x, y - margin - 0.2, width, 0.4),
            (x, y + height + margin - 0.2, width, 0.4),
        ]
        return [self.share(strip) for strip in strips]

    def strokes_across(self, outline: Outline) -> int:
        """How many edges of letters or of art run straight over its cut, on the side that has most."""
        if outline.shape != "rect":
            return 0
        x, y, width, height = outline.box
        strips = [self.darkness[_slices((at - 0.4, y + 1, 0.8, height - 2))] for at in (x, x + width)]
        strips += [self.darkness[_slices((x + 1, at - 0.4, width - 2, 0.8))].T for at in (y, y + height)]
        most = 0
        for strip in strips:
            if strip.shape[1] < 4:
                continue
            levels = strip.astype(numpy.int16)
            is_edge = (abs(levels[2:] - levels[:-2]) > 60).mean(axis=1) > 0.8
            most = max(most, int(numpy.count_nonzero(is_edge[1:] > is_edge[:-1])))
        return most

    # Where are the patches of ink?

    def patches(self, mask: Mask) -> list[Outline]:
        """The outline of each connected patch of `mask` that has a piece's size and shape, outermost only."""
        if numpy.count_nonzero(mask) < 4 * SMALLEST_PIECE * DENSITY:
            return []
        from scipy import ndimage  # Slow to load, and most pages say where their pieces are.

        labels, _ = ndimage.label(mask, numpy.ones((3, 3)))
        found = []
        for label, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
            if min(rows.stop - rows.start, columns.stop - columns.start) >= SMALLEST_PIECE * DENSITY:
                outline = self._outline_of(labels[rows, columns] == label, columns.start, rows.start)
                if outline and SMALLEST_PIECE <= min(outline.size) < WIDEST_CARD:
                    found.append(outline)
        outermost: list[Outline] = []
        for outline in sorted(found, key=lambda outline: -outline.box[2] * outline.box[3]):
            if not any(box_holds(other.box, outline.box) for other in outermost):
                outermost.append(outline)
        return outermost

    def _outline_of(self, patch: Mask, left: int, top: int) -> Outline | None:
        height, width = patch.shape
        box = (left / DENSITY, top / DENSITY, width / DENSITY, height / DENSITY)
        shape = self.shape_in(box)
        if shape != "rect":
            return Outline(grown(box, -0.5 / DENSITY), shape)
        # A mark or a speck that touches the piece is no part of it.
        columns = numpy.flatnonzero(patch.mean(axis=0) > 0.3)
        rows = numpy.flatnonzero(patch.mean(axis=1) > 0.3)
        if not columns.size or not rows.size:
            return None
        # Frames that run off the foot of the page are what is left of a row that did not fit.
        if top + height >= len(self.mask) - 1 and rows[-1] < height - DENSITY:
            return None
        sides = (left + columns[0], top + rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0])
        x, y, wide, high = (int(side) / DENSITY for side in sides)
        box = (x, y, wide, high)
        if min(wide, high) < SMALLEST_PIECE or not self.has_edges(box):
            return None
        return Outline(self._sharpened(box))

    def block(self) -> Box | None:
        """The box round all the ink but for marks and small print, if it begins with an edge."""
        rows = _bands(self.mask, 1)
        if not rows:
            return None
        top = rows[0][0]
        bottom = rows[-1][1]
        columns = _bands(self.mask[_slice(top, bottom)], 0)
        if not columns:
            return None
        box = (columns[0][0], top, columns[-1][1] - columns[0][0], bottom - top)
        first_millimetre = self.mask[_slices(box)][:DENSITY]
        return self._sharpened(box) if first_millimetre.any(0).mean() > 0.7 else None

    def _sharpened(self, box: Box) -> Box:
        """A scan's edges are soft, and lie where they are half as dark as they get."""
        part = self.darkness[_slices(box)]
        left, right, top, bottom = map(_softness, (part.T, part.T[::-1], part, part[::-1]))
        x, y, width, height = box
        return x + left, y + top, width - left - right, height - top - bottom


def _softness(darkness: NDArray[numpy.uint8]) -> float:
    """How far below its first row a picture's top edge truly lies, in millimetres."""
    profile = darkness[: DENSITY // 2].mean(axis=1)
    rising = profile[: profile.argmax()]
    return float((1 - rising / (profile.max() or 1)).sum()) / DENSITY


def _bands(mask: Mask, axis: int) -> list[Interval]:
    """Stretches as long as a piece, in which more than a few hairlines are inked."""
    hairlines = 2 * DENSITY if _share(mask) > 0.2 else 0
    is_inked = numpy.pad(mask.sum(axis=axis) > hairlines, 1)
    ends = numpy.flatnonzero(numpy.diff(is_inked)) / DENSITY
    return [(start, end) for start, end in ends.reshape(-1, 2).tolist() if end - start >= SMALLEST_PIECE]


def _unlike(picture: Pixels, paper: Sequence[int]) -> NDArray[numpy.uint8]:
    """How far each pixel is from the paper's colour, in the band where that is most."""
    most = numpy.zeros(picture.shape[:2], numpy.uint8)
    for band, level in enumerate(paper):
        levels = picture[..., band]
        distances = ~levels if level == 255 else numpy.maximum(levels, level) - numpy.minimum(levels, level)
        numpy.maximum(most, distances, out=most)
    return most


def _paper_color(picture: Pixels) -> Sequence[int]:
    """That of the page's rim, if it has one: a scan's is grey, and some pages are dark."""
    # A millimetre within the edge, where a scanner leaves no shadow.
    small = picture[DENSITY:-DENSITY:DENSITY, DENSITY:-DENSITY:DENSITY]
    rim = numpy.concatenate([small[0], small[-1], small[:, 0], small[:, -1]]).astype(numpy.int16)
    color = numpy.median(rim, axis=0)
    is_even = (abs(rim - color) <= PALEST).all(axis=1).mean() > 0.9
    return [int(level) for level in color] if is_even else _WHITE


def _share(mask: Mask) -> float:
    return int(numpy.count_nonzero(mask)) / mask.size if mask.size else 0.0


def _slice(start: float, end: float) -> slice:
    return slice(max(round(start * DENSITY), 0), max(round(end * DENSITY), 0))


def _slices(box: Box) -> tuple[slice, slice]:
    x, y, width, height = box
    return _slice(y, y + height), _slice(x, x + width)
