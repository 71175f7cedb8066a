"""Finds the grid of a page's cards, from its ink or from the sizes that the user gave."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations

import numpy
from PIL import Image

from printkit.core import limits
from printkit.graphics.formats.pdf_reading import PdfPage
from printkit.graphics.geometry import Box, Interval, Point
from printkit.importing import grids
from printkit.importing.decks import scaled_to, usual_size
from printkit.importing.grids import (
    ALIKE,
    DENSITY,
    GUTTERS,
    MARKS,
    OUTLINES,
    PAGE,
    PALEST,
    PLACEMENT,
    SMALLEST_PIECE,
    CardGrid,
    Darkness,
    Rule,
    cells_of,
    is_within,
    same_size,
)

# A page's ink → the grid of its cards.


# A page or a patch of ink that is narrower than this may be a single card.
_WIDEST_CARD = 130.0
_EXPLAINED = 0.9
# A header and a page's number take no more ink, in square millimetres, or letters than this.
_NOTE_INK, _NOTE_LETTERS = 120, 400
_BLEED = 3.5
_MOST_PANELS = 400
# Of 255. In a scan, a line's edge that is as pale as the noise wavers from row to row.
_CLEAR_OF_NOISE = 45
_WHITE = (255, 255, 255)


class Survey:
    """One page, as ink on paper."""

    def __init__(self, page: PdfPage) -> None:
        self.page = page
        pixels = max(int(page.width * DENSITY), 1), max(int(page.height * DENSITY), 1)
        if pixels[0] * pixels[1] > limits.IMAGE_PIXELS:
            raise ValueError(f"it is {page.width:.0f} × {page.height:.0f} mm, too large for a sheet of cards")
        picture = page.picture((0, 0, pixels[0] / DENSITY, pixels[1] / DENSITY), pixels)
        paper = _WHITE if min(page.width, page.height) < _WIDEST_CARD else _paper_color(picture)
        unlike = picture.point([abs(level - band) for band in paper for level in range(256)])
        red, green, blue = map(numpy.asarray, unlike.split())
        self._darkness: Darkness = numpy.maximum(numpy.maximum(red, green), blue)
        self._ink = self._darkness > PALEST

    def inked(self, box: Box, inset: float = 0) -> float:
        """The share of a box that is not bare paper."""
        part = self._ink[_slices(box, inset)]
        return int(numpy.count_nonzero(part)) / part.size if part.size else 0.0

    def explains(self, cells: Sequence[Box]) -> bool:
        """Is nearly all the ink on these cards or in their bleed?"""
        elsewhere = self._ink.copy()
        for cell in cells:
            elsewhere[_slices(cell, -_BLEED)] = False
        ink, left = numpy.count_nonzero(self._ink), numpy.count_nonzero(elsewhere)
        return bool(left <= max((1 - _EXPLAINED) * ink, min(_NOTE_INK * DENSITY**2, ink / 2)))

    def is_crowded(self, cells: Sequence[Box]) -> bool:
        """Does the page hold more than these cards and a few notes?"""
        stray = sum(not any(is_within(at, cell) for cell in cells) for at in self._letters)
        return stray > _NOTE_LETTERS or not self.explains(cells)

    @cached_property
    def _letters(self) -> list[Point]:
        return [at for letter, at in self.page.letters if letter.strip()]

    def has_fold(self, grid: CardGrid) -> bool:
        """Does a long line run between two rows that lie well apart?"""
        gaps, extent = [step - side for step, side in zip(grid.pitch, grid.size, strict=True)], grid.extent
        return any(
            abs(rule.at - extent[axis] - extent[axis + 2] / 2) < 1
            and rule.end - rule.start > extent[3 - axis] / 2
            for axis in (0, 1)
            if grid.shape[axis] == 2 and gaps[axis] > gaps[1 - axis] + _BLEED
            for rule in grids.drawn_rules(self.page.lines, axis)
        )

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
        doubtful = None
        for grid in filter(None, self._grids()):
            # On a page that may be one card, pictures and frames are most likely its parts.
            if is_card and grid.evidence != MARKS and not (grid.cells[1:] and usual_size(grid.size)):
                continue
            if self.explains(grid.cells):
                return grid
            if grid.evidence in (MARKS, GUTTERS) and (grid.cells[2:] or usual_size(grid.size)):
                doubtful = doubtful or grid
        return CardGrid([trim], PAGE) if is_card else doubtful

    def _grids(self) -> Iterator[CardGrid | None]:
        outlines = []
        for rules in (partial(grids.drawn_rules, self.page.lines), self._seen):
            if (grid := _by_lines(rules)) and grid.evidence == MARKS:
                yield grid
            else:
                outlines.append(grid)
        # An outline may be the cut within a picture's bleed, or only a frame on the card.
        yield from (grid for grid in outlines if grid and usual_size(grid.size, 0.6))
        yield self._by_placement()
        yield from outlines
        yield self._by_gutters()

    def _seen(self, axis: int) -> list[Rule]:
        darkness = numpy.ascontiguousarray(self._darkness.T if axis else self._darkness)
        return [rule for palest in (PALEST, _CLEAR_OF_NOISE) for rule in grids.seen_rules(darkness, palest)]

    def block(self) -> Box | None:
        """Round all the ink but for marks and lines of small print, if it begins with an edge."""
        rows = self._bands(self._ink, 1)
        columns = rows and self._bands(self._ink[_slice((rows[0][0], rows[-1][1]))], 0)
        if not columns:
            return None
        box = (columns[0][0], rows[0][0], columns[-1][1] - columns[0][0], rows[-1][1] - rows[0][0])
        return self._sharpened(box) if self._ink[_slices(box, 0)][:DENSITY].any(0).mean() > 0.7 else None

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
    def _bands(ink: numpy.ndarray, axis: int) -> list[Interval]:
        """Stretches as long as a piece, in which more than a few hairlines are inked."""
        inked = numpy.pad(ink.sum(axis=axis) > (DENSITY * 2 if ink.mean() > 0.2 else 0), 1)
        ends = numpy.flatnonzero(numpy.diff(inked)) / DENSITY
        return [(start, end) for start, end in ends.reshape(-1, 2).tolist() if end - start >= SMALLEST_PIECE]


def _paper_color(picture: Image.Image) -> tuple[int, ...]:
    """That of the page's rim, if it has one: a scan's is grey, and some pages are dark."""
    small = numpy.asarray(picture.resize((100, 100), Image.Resampling.NEAREST), numpy.int16)
    rim = numpy.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    color = numpy.median(rim, axis=0)
    return tuple(map(int, color)) if (abs(rim - color) <= PALEST).all(axis=1).mean() > 0.9 else _WHITE


def _by_lines(rules: Callable[[int], list[Rule]]) -> CardGrid | None:
    across = grids.upright_cuts(rules(0))
    down = across and grids.upright_cuts(rules(1))
    if not across or not down:
        return None
    # Marks stand out beyond the cards, where an outline stops at its corner.
    beyond = all(
        ours.reach[0] < theirs.spans[0][0] - ALIKE or ours.reach[1] > theirs.spans[-1][1] + ALIKE
        for ours, theirs in ((across, down), (down, across))
    )
    return CardGrid(cells_of(across.spans, down.spans), MARKS if beyond else OUTLINES)


def _overlap(first: Box, second: Box) -> bool:
    return all(abs(first[axis] - second[axis]) < first[axis + 2] - 1 for axis in (0, 1))


def _slice(span: Interval) -> slice:
    return slice(max(round(span[0] * DENSITY), 0), max(round(span[1] * DENSITY), 0))


def _slices(box: Box, inset: float) -> tuple[slice, slice]:
    x, y, width, height = box
    return _slice((y + inset, y + height - inset)), _slice((x + inset, x + width - inset))


# The grid of a page, when the user has given a card's size, the columns and rows, or both.


_LEAST_MARGIN = 3.0


def given_grid(
    survey: Survey, found: CardGrid | None, size: Point | None, shape: tuple[int, int] | None
) -> CardGrid | None:
    page = (survey.page.width, survey.page.height)
    if found and (not shape or _is_part(found, shape, page)) and (kept := _resized(found, size)):
        return kept
    is_ruled = found and found.evidence in (grids.MARKS, grids.OUTLINES, grids.PAGE)
    block = found.extent if found and is_ruled else survey.block()
    if block and shape:
        even = (block[2] / shape[0], block[3] / shape[1])
        size = even if not size or scaled_to(even, size) else size
    if not size:
        return None
    _, columns, rows = min(_spread(block, page, (size, size[::-1]), shape))
    grid = CardGrid(grids.cells_of(columns, rows), grids.GIVEN)
    gaps = [
        step - side for step, side, count in zip(grid.pitch, grid.size, grid.shape, strict=True) if count > 1
    ]
    fits = block and grids.same_size(grid.extent, block) and max(gaps, default=0) - min(gaps, default=0) < 1
    return grid if fits else grid._replace(evidence=grids.GUESSED)


def _is_part(found: CardGrid, shape: tuple[int, int], page: Point) -> bool:
    """A last page has fewer cards than the grid has places."""
    return found.shape == shape or all(
        ours <= count and count * side < room
        for ours, count, side, room in zip(found.shape, shape, found.size, page, strict=True)
    )


def _resized(found: CardGrid, size: Point | None) -> CardGrid | None:
    """Cells that are that card at another scale, or with a bleed, or less a white border."""
    if not size:
        return found
    for width, height in (size, size[::-1]):
        across, down = found.size[0] - width, found.size[1] - height
        has_room = all(
            count == 1 or step > side - 1
            for count, step, side in zip(found.shape, found.pitch, (width, height), strict=True)
        )
        leeway = 0.4 if scaled_to(found.size, size) else 2
        if has_room and max(abs(across), abs(down)) < 13 and abs(across - down) < leeway:
            middles = ((x + wide / 2, y + high / 2) for x, y, wide, high in found.cells)
            return found._replace(cells=[(x - width / 2, y - height / 2, width, height) for x, y in middles])
    return found if found.cells[1:] and scaled_to(found.size, size) else None


def _spread(
    block: Box | None, page: Point, sizes: Sequence[Point], shape: tuple[int, int] | None
) -> Iterator[tuple[float, list[Interval], list[Interval]]]:
    """For each way that a card may lie: how ill it fits, and its columns and rows.

    They fill the block, or without one they touch in the middle of the page.
    """
    for size in sizes:
        misfit, axes = 0.0, []
        for axis, side in enumerate(size):
            start, room = (block[axis], block[axis + 2]) if block else (0, page[axis])
            slack = 0.15 * side if block else -2 * _LEAST_MARGIN
            count = shape[axis] if shape else max(int((room + slack) / side), 1)
            spare = room - count * side
            gap = spare / (count - 1) if block and spare > 1 and count > 1 else 0
            first = start + (spare - gap * (count - 1)) / 2
            axes.append(
                [(first + at * (side + gap), first + at * (side + gap) + side) for at in range(count)]
            )
            misfit += abs(spare)
        yield misfit, axes[0], axes[1]
