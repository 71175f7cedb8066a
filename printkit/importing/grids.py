"""Where the cards lie on a page."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy

from printkit import geometry, limits
from printkit.formats.pdf_reading import PdfPage
from printkit.geometry import Box, Point
from printkit.importing.marks import ALIKE, DENSITY, PALEST, SMALLEST_PIECE, Darkness, Span, upright_cuts

MARKS, OUTLINES, PLACEMENT, GUTTERS = "cut marks", "outlines", "the placement of the cards", "gutters"
PAGE, GIVEN, NEIGHBOUR = "the page's size", "the size and grid given", "the page before"

# A page or a patch of ink that is narrower than this may be a single card.
_WIDEST_CARD = 130.0
_EXPLAINED = 0.9
_BLEED = 3.5
_MOST_PANELS = 400


class CardGrid(NamedTuple):
    """`cells` are in reading order. `evidence` is what they were found by."""

    cells: list[Box]
    evidence: str

    @property
    def size(self) -> Point:
        return fmean(cell[2] for cell in self.cells), fmean(cell[3] for cell in self.cells)

    @property
    def extent(self) -> Box:
        return geometry.bounds(corner for cell in self.cells for corner in geometry.box_corners(cell))

    @property
    def shape(self) -> tuple[int, int]:
        columns, rows = (len({round(cell[axis] / 2) for cell in self.cells}) for axis in (0, 1))
        return min(columns, len(self.cells)), min(rows, len(self.cells))


def same_size(first: Sequence[float], second: Sequence[float]) -> bool:
    return all(abs(ours - theirs) < 1.5 * ALIKE for ours, theirs in zip(first, second, strict=True))


class Survey:
    """One page, as ink on paper."""

    def __init__(self, page: PdfPage) -> None:
        self.page = page
        pixels = max(int(page.width * DENSITY), 1), max(int(page.height * DENSITY), 1)
        if pixels[0] * pixels[1] > limits.IMAGE_PIXELS:
            raise ValueError(f"it is {page.width:.0f} × {page.height:.0f} mm, too large for a sheet of cards")
        bands = page.picture((0, 0, pixels[0] / DENSITY, pixels[1] / DENSITY), pixels).split()
        self._darkness: Darkness = 255 - numpy.minimum.reduce([numpy.asarray(band) for band in bands])
        self._ink = self._darkness > PALEST

    def inked(self, box: Box, inset: float = 0) -> float:
        """The share of a box that is not bare paper."""
        part = self._ink[_slices(box, inset)]
        return float(part.mean()) if part.size else 0.0

    def explains(self, cells: Sequence[Box]) -> bool:
        """Is nearly all the ink on these cards or in their bleed?"""
        elsewhere = self._ink.copy()
        for cell in cells:
            elsewhere[_slices(cell, -_BLEED)] = False
        return bool(elsewhere.sum() <= (1 - _EXPLAINED) * self._ink.sum())

    def is_prose(self, cells: Sequence[Box]) -> bool:
        """Sparse ink that runs across the cuts, as a page of rules has."""
        edges = [(x + width - 1, y + 2, 2.0, height - 4) for x, y, width, height in cells]
        crossing = any(0.02 < self.inked(edge) < 0.45 and not self._is_lined(edge) for edge in edges)
        return crossing and max(self.inked(cell) for cell in cells) < 0.4

    def _is_lined(self, strip: Box) -> bool:
        """Does a line run down the whole of it?"""
        part = self._ink[_slices(strip, 0)]
        return bool(part.size and part.mean(axis=0).max() > 0.8)

    def is_outlined(self, cell: Box) -> bool:
        """Is a line printed along its left edge, unlike what lies just within?"""
        x, y, _, height = cell
        edge, within = (
            self._darkness[_slices((at, y + 5, 0.5, height - 10), 0)] for at in (x - 0.25, x + 0.5)
        )
        return bool(edge.size and within.size and edge.mean(axis=0).max() > within.mean() + 30)

    def carries_on(self, cell: Box, bleed: float) -> bool:
        """Is the paper as much inked at the far side of a bleed as just inside the cut, on every side?"""
        x, y, width, height = cell
        strips = [
            [
                (x + out, y, 0.4, height),
                (x + width - out - 0.4, y, 0.4, height),
                (x, y + out, width, 0.4),
                (x, y + height - out - 0.4, width, 0.4),
            ]
            for out in (0.4, 0.2 - bleed)
        ]
        inner, outer = ([self.inked(strip) for strip in each] for each in strips)
        return (
            all(abs(ours - theirs) < 0.25 for ours, theirs in zip(inner, outer, strict=True))
            and max(inner) > 0.5
        )

    def grid(self) -> CardGrid | None:
        """By the surest evidence that the page has."""
        page = self.page
        trim = page.trim or (0.0, 0.0, page.width, page.height)
        is_card = min(trim[2:]) < _WIDEST_CARD
        if is_card and trim[2] < page.width - 1:
            return CardGrid([trim], PAGE)
        ruled = self._by_lines()
        if ruled and ruled.evidence == MARKS:
            return ruled
        return CardGrid([trim], PAGE) if is_card else self._by_placement() or ruled or self._by_gutters()

    def block(self) -> Box | None:
        """Round all the ink but for marks and lines of small print."""
        rows = self._bands(self._ink, 1)
        columns = rows and self._bands(self._ink[_slice((rows[0][0], rows[-1][1]))], 0)
        if not columns:
            return None
        return self._sharpened(
            (columns[0][0], rows[0][0], columns[-1][1] - columns[0][0], rows[-1][1] - rows[0][0])
        )

    def _by_lines(self) -> CardGrid | None:
        across = upright_cuts(self._darkness)
        down = across and upright_cuts(numpy.ascontiguousarray(self._darkness.T))
        if not across or not down:
            return None
        # Marks stand out beyond the cards, where an outline stops at its corner.
        beyond = all(
            ours.reach[0] < theirs.spans[0][0] - ALIKE or ours.reach[1] > theirs.spans[-1][1] + ALIKE
            for ours, theirs in ((across, down), (down, across))
        )
        cells = _cells(across.spans, down.spans)
        return CardGrid(cells, MARKS if beyond else OUTLINES) if beyond or self.explains(cells) else None

    def _by_placement(self) -> CardGrid | None:
        """The largest pictures or panels of one size that lie apart and hold all the ink."""
        boxes = [bitmap.box for bitmap in self.page.bitmaps] + self.page.panels
        boxes = [
            box for box in boxes if SMALLEST_PIECE <= min(box[2:]) < _WIDEST_CARD and self.inked(box, -0.5)
        ]
        boxes = sorted(boxes, key=lambda box: -box[2] * box[3])[:_MOST_PANELS]
        while boxes:
            alike = [box for box in boxes if same_size(box[2:], boxes[0][2:])]
            boxes = [box for box in boxes if box not in alike]
            cells = [
                box for at, box in enumerate(alike) if not any(same_size(box, each) for each in alike[:at])
            ]
            if not any(_overlap(*pair) for pair in combinations(cells, 2)) and self.explains(cells):
                return CardGrid(sorted(cells, key=lambda cell: (round(cell[1] / 2), cell[0])), PLACEMENT)
        return None

    def _by_gutters(self) -> CardGrid | None:
        cells = [
            (left, top, right - left, bottom - top)
            for top, bottom in self._bands(self._ink, 1)
            for left, right in self._bands(self._ink[_slice((top, bottom))], 0)
        ]
        sound = all(
            same_size(cell[2:], cells[0][2:]) and min(cell[2:]) < _WIDEST_CARD and self._has_edges(cell)
            for cell in cells
        )
        return CardGrid([self._sharpened(cell) for cell in cells], GUTTERS) if cells and sound else None

    def _sharpened(self, box: Box) -> Box:
        """A scan's edges are soft, and lie where they are half as dark as they get."""
        x, y, width, height = (round(side * DENSITY) for side in box)
        part, reach = self._darkness[y : y + height, x : x + width], DENSITY // 2
        left, right, top, bottom = (
            (1 - profile[: profile.argmax()] / (profile.max() or 1)).sum() / DENSITY
            for strip in (part.T[:reach], part.T[: -reach - 1 : -1], part[:reach], part[: -reach - 1 : -1])
            for profile in [strip.mean(axis=1)]
        )
        return (
            box[0] + float(left),
            box[1] + float(top),
            box[2] - float(left + right),
            box[3] - float(top + bottom),
        )

    def _has_edges(self, cell: Box) -> bool:
        """A paragraph or a round piece has none."""
        part = self._ink[_slices(cell, 0)]
        sides = (part[:3].any(0), part[-3:].any(0), part[:, :3].any(1), part[:, -3:].any(1))
        return all(side.mean() > 0.7 for side in sides)

    @staticmethod
    def _bands(ink: numpy.ndarray, axis: int) -> list[Span]:
        """Stretches as long as a piece, in which more than a few hairlines are inked."""
        inked = numpy.pad(ink.sum(axis=axis) > (DENSITY * 2 if ink.mean() > 0.2 else 0), 1)
        ends = numpy.flatnonzero(numpy.diff(inked)) / DENSITY
        return [(start, end) for start, end in ends.reshape(-1, 2).tolist() if end - start >= SMALLEST_PIECE]


def given_grid(
    survey: Survey, found: CardGrid | None, size: Point | None, shape: tuple[int, int] | None
) -> CardGrid | None:
    """What was found, overruled by a card's size, by the columns and rows, or by both."""
    sizes = [size, size[::-1]] if size else []
    if found and (not shape or found.shape == shape):
        if not size:
            return found
        # A cell that is larger by the same on each side holds a card and its bleed.
        spares = ((found.size[0] - each[0], found.size[1] - each[1], each) for each in sizes)
        for across, down, (width, height) in spares:
            if min(across, down) > -1 and max(across, down) < 13 and abs(across - down) < 2:
                middles = ((x + wide / 2, y + high / 2) for x, y, wide, high in found.cells)
                return found._replace(
                    cells=[(x - width / 2, y - height / 2, width, height) for x, y in middles]
                )
    block = found.extent if found and found.evidence in (MARKS, OUTLINES, PAGE) else survey.block()
    if not block:
        return None
    if not size:
        assert shape
        sizes = [(block[2] / shape[0], block[3] / shape[1])]
    _, columns, rows = min(_spread(block, sizes, shape))
    return CardGrid(_cells(columns, rows), GIVEN)


def _spread(
    block: Box, sizes: Sequence[Point], shape: tuple[int, int] | None
) -> Iterator[tuple[float, list[Span], list[Span]]]:
    """For each way that a card may lie: how ill it fits the block, and its columns and rows."""
    for size in sizes:
        misfit, axes = 0.0, []
        for axis in (0, 1):
            start, room, side = block[axis], block[axis + 2], size[axis]
            count = shape[axis] if shape else max(int((room + 0.15 * side) / side), 1)
            spare = room - count * side
            gap = spare / (count - 1) if spare > 1 and count > 1 else 0
            first = start + (spare - gap * (count - 1)) / 2
            axes.append(
                [(first + at * (side + gap), first + at * (side + gap) + side) for at in range(count)]
            )
            misfit += abs(spare)
        yield misfit, axes[0], axes[1]


def _cells(columns: Sequence[Span], rows: Sequence[Span]) -> list[Box]:
    return [(left, top, right - left, bottom - top) for top, bottom in rows for left, right in columns]


def _overlap(first: Box, second: Box) -> bool:
    return all(abs(first[axis] - second[axis]) < first[axis + 2] - 1 for axis in (0, 1))


def _slice(span: Span) -> slice:
    return slice(max(round(span[0] * DENSITY), 0), max(round(span[1] * DENSITY), 0))


def _slices(box: Box, inset: float) -> tuple[slice, slice]:
    x, y, width, height = box
    return _slice((y + inset, y + height - inset)), _slice((x + inset, x + width - inset))
