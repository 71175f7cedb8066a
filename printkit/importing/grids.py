"""The layout of a page when the user gives a piece's size, the columns and rows, the gap or the origin."""

import math
from collections.abc import Sequence
from itertools import product

import numpy

from printkit.graphics.geometry import Box, Point
from printkit.importing.outlines import HEX_RATIO, Outline, extent_of, fitted, grown
from printkit.importing.page_ink import PageInk
from printkit.importing.page_search import Evidence, Layout
from printkit.importing.places import Options, Shape
from printkit.importing.sizes import has_proportions, lying_as, rounded_size, same_either_way, same_size

_LEAST_MARGIN = 3.0
# A bleed or a white border changes a card's width by less than this.
_WIDEST_BORDERS = 13.0


def given_layouts(ink: PageInk, found: Sequence[Layout], options: Options) -> list[Layout]:
    """The layouts that were found, if they agree with the options, or else the grid that those give."""
    size = box_size(options.size, options.shape) if options.size else None
    if options.gap is None and options.origin is None:
        kept = _agreeing(found, size, options.grid, (ink.page.width, ink.page.height))
        if kept:
            return kept
    is_ruled = found and found[0].evidence in (Evidence.MARKS, Evidence.OUTLINES, Evidence.PAGE)
    block = extent_of(found[0].outlines) if is_ruled else ink.block()
    if options.gap is not None or options.origin is not None:
        assert size
        return [_measured_grid(ink, block, size, options)]
    if size and found and not is_ruled and same_either_way(pitch_of(found[0].outlines), size):
        # What was found is a picture on each of the cards, which reach further than the ink does.
        block = None
    return _spread_grid(ink, block, size, options)


def box_size(size: Point, shape: Shape | None) -> Point:
    """A hexagon's size is given across its flats, and it has a flat top unless a higher box is given."""
    if shape == "hex" and size[0] == size[1]:
        return size[0] * HEX_RATIO, size[0]
    return fitted(Outline((0, 0, *size)), shape or "rect").size


def columns_and_rows(outlines: Sequence[Outline]) -> tuple[int, int]:
    return _count_apart([each.box[0] for each in outlines]), _count_apart([each.box[1] for each in outlines])


def pitch_of(outlines: Sequence[Outline]) -> Point:
    """From one piece to the next, or a piece's own side where there is no next."""
    extent = extent_of(outlines)
    steps = []
    for axis, count in enumerate(columns_and_rows(outlines)):
        side = outlines[0].size[axis]
        steps.append((extent[axis + 2] - side) / (count - 1) if count > 1 else side)
    return steps[0], steps[1]


def _count_apart(positions: list[float]) -> int:
    return 1 + int(numpy.count_nonzero(numpy.diff(sorted(positions)) > 2))


# What was found, corrected by a size


def _agreeing(
    found: Sequence[Layout], size: Point | None, grid: tuple[int, int] | None, page: Point
) -> list[Layout]:
    if not found or (grid and not _is_part_of(found[0], grid, page)):
        return []
    if not size:
        return list(found)
    for index, layout in enumerate(found):
        corrected = _with_size(layout, size)
        if corrected:
            return [corrected, *found[:index], *found[index + 1 :]]
    return []


def _is_part_of(layout: Layout, grid: tuple[int, int], page: Point) -> bool:
    """A last page has fewer pieces than the grid has places."""
    counts = columns_and_rows(layout.outlines)
    if counts == grid or layout.outlines[0].shape != "rect":
        return True
    return all(counts[axis] <= grid[axis] and grid[axis] * layout.size[axis] < page[axis] for axis in (0, 1))


def _with_size(layout: Layout, size: Point) -> Layout | None:
    """Pieces that are that card with a bleed, or less a white border, or at another scale."""
    if layout.outlines[0].shape == "hex":
        size = box_size(size, "hex")
    size = lying_as(size, layout.size)
    extra_width = layout.size[0] - size[0]
    extra_height = layout.size[1] - size[1]
    is_in_proportion = has_proportions(layout.size, size)
    leeway = 0.4 if is_in_proportion and layout.outlines[0].shape == "rect" else 2
    if (
        max(abs(extra_width), abs(extra_height)) < _WIDEST_BORDERS
        and abs(extra_width - extra_height) < leeway
    ):
        resized = layout.resized(size)
        first, *others = resized.outlines
        if not any(map(first.overlaps, others)):
            return resized
    is_whole_block = len(layout.outlines) == 1 and layout.size[0] > 1.9 * size[0]
    if not is_in_proportion or (is_whole_block and layout.evidence is not Evidence.PAGE):
        return None
    scale = size[1] / layout.size[1]
    return layout.resized((size[0] / scale, size[1] / scale))._replace(scale=scale)


# A grid from numbers


def _measured_grid(ink: PageInk, block: Box | None, size: Point, options: Options) -> Layout:
    """With a gap or an origin. Circles and hexagons may lie in a honeycomb, which the ink tells."""
    shape = options.shape or "rect"
    gap = options.gap or (0.0, 0.0)
    origin = options.origin or (block[:2] if block else None)
    page = ink.page.width, ink.page.height
    arrangements = []
    for pitch, shift in _lattices(size, gap, shape):
        counts = options.grid or _counts_that_fit(page, origin, size, pitch)
        outlines = _lattice_outlines(size, shape, counts, pitch, shift)
        _, _, width, height = extent_of(outlines)
        left, top = origin or ((page[0] - width) / 2, (page[1] - height) / 2)
        moved = [Outline((left + each.box[0], top + each.box[1], *size), shape) for each in outlines]
        arrangements.append(moved)
    best = min(arrangements, key=lambda outlines: _misfit(ink, outlines))
    return Layout(best, Evidence.GIVEN if origin else Evidence.GUESSED)


def _lattices(size: Point, gap: Point, shape: Shape) -> list[tuple[Point, Point]]:
    """The ways to lay pieces out: each as the pitch, and the shift of every second row and column."""
    across = size[0] + gap[0]
    down = size[1] + gap[1]
    ways = [((across, down), (0.0, 0.0))]
    for way in (1, -1):
        if shape == "circle" or (shape == "hex" and size[0] > size[1]):
            ways.append(((down / HEX_RATIO, down), (0.0, way * down / 2)))
        if shape == "circle" or (shape == "hex" and size[0] < size[1]):
            ways.append(((across, across / HEX_RATIO), (way * across / 2, 0.0)))
    return ways


def _counts_that_fit(page: Point, origin: Point | None, size: Point, pitch: Point) -> tuple[int, int]:
    start = origin or (2 * _LEAST_MARGIN, 2 * _LEAST_MARGIN)
    columns, rows = (
        math.floor((page[axis] + 0.5 - start[axis] - size[axis]) / pitch[axis]) + 1 for axis in (0, 1)
    )
    return max(columns, 1), max(rows, 1)


def _lattice_outlines(
    size: Point, shape: Shape, counts: tuple[int, int], pitch: Point, shift: Point
) -> list[Outline]:
    outlines = []
    for row, column in product(range(counts[1]), range(counts[0])):
        x = column * pitch[0] + row % 2 * shift[0]
        y = row * pitch[1] + column % 2 * shift[1]
        outlines.append(Outline((x, y, *size), shape))
    return outlines


def _misfit(ink: PageInk, outlines: Sequence[Outline]) -> float:
    """How often ink begins or ends just inside these pieces, rather than at their edges."""
    changes = 0
    for outline in outlines:
        inked = ink.at(outline.points(-0.6))
        changes += int(numpy.count_nonzero(inked[1:] != inked[:-1]))
    return changes / len(outlines)


def _spread_grid(ink: PageInk, block: Box | None, size: Point | None, options: Options) -> list[Layout]:
    """The pieces fill the block of ink. Without one, they touch in the middle of the page."""
    shape = options.shape or "rect"
    scale = 1.0
    if block and options.grid:
        cell = block[2] / options.grid[0], block[3] / options.grid[1]
        if not size:
            size = rounded_size(cell, 0.12)
        elif has_proportions(cell, size) and not same_size(cell, lying_as(size, cell), within=0.3):
            scale = max(size) / max(cell)
            size = size[0] / scale, size[1] / scale
    if not size:
        return []
    page = ink.page.width, ink.page.height
    ways = []
    for lying in (size, (size[1], size[0])):
        lefts, spare_width = _spread_along(0, lying[0], block, page, options.grid)
        tops, spare_height = _spread_along(1, lying[1], block, page, options.grid)
        outlines = [fitted(Outline((left, top, *lying)), shape) for top, left in product(tops, lefts)]
        ways.append((abs(spare_width) + abs(spare_height), outlines))
    _, outlines = min(ways, key=lambda way: way[0])
    is_confirmed = block and same_size(extent_of(outlines), block) and _has_even_gaps(outlines)
    return [Layout(outlines, Evidence.GIVEN if is_confirmed else Evidence.GUESSED, scale)]


def _spread_along(
    axis: int, side: float, block: Box | None, page: Point, grid: tuple[int, int] | None
) -> tuple[list[float], float]:
    """Where each column or row starts, and the room that they leave over."""
    if block:
        start, room = block[axis], block[axis + 2]
        fitting = int(room / side + 0.15)
    else:
        start, room = 0.0, page[axis]
        fitting = int((room - 2 * _LEAST_MARGIN) / side)
    count = grid[axis] if grid else max(fitting, 1)
    spare = room - count * side
    gap = spare / (count - 1) if block and spare > 1 and count > 1 else 0
    first = start + (spare - gap * (count - 1)) / 2
    return [first + index * (side + gap) for index in range(count)], spare


def _has_even_gaps(outlines: Sequence[Outline]) -> bool:
    if min(columns_and_rows(outlines)) < 2:
        return True
    across, down = pitch_of(outlines)
    width, height = outlines[0].size
    return abs((across - width) - (down - height)) < 1


def runs_off(outlines: Sequence[Outline], page: Point) -> bool:
    """Does any piece lie partly beyond the page's edge?"""
    left, top, width, height = grown(extent_of(outlines), -1)
    return left < 0 or top < 0 or left + width > page[0] or top + height > page[1]
