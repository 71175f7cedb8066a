"""Picks the page orientation and the lattice that hold the most pieces, and centres them."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from printkit.core import limits
from printkit.design.shapes.base import APRON, Room
from printkit.design.shapes.outline import EXACT, Outline, joined_outline
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Box, Matrix, Point
from printkit.sheets.machines import work_area
from printkit.sheets.options import Paper, SheetOptions, paper_needed, smallest_paper

# From the fold line to the bleed.
FOLD_CLEARANCE = 5.0
Mirror = Literal["x", "y"]


class Grid(Struct, frozen=True, eq=False):
    """The places for one outline on a page. Backs lie mirrored in `mirror`, on the same page if `folded`."""

    outline: Outline
    width: float
    height: float
    corners: tuple[Point, ...]
    straight: bool
    touching: bool
    mirror: Mirror | None
    folded: bool

    @property
    def flip(self) -> Matrix:
        """From a place on the front to the same place on the back."""
        return (-1, 0, 0, 1, self.width, 0) if self.mirror == "x" else (1, 0, 0, -1, 0, self.height)


def to_upright(width: float, height: float) -> Matrix:
    """Turns a landscape page a quarter clockwise."""
    return (0, 1, -1, 0, height, 0) if width > height else geometry.IDENTITY


def pack(outline: Outline, options: SheetOptions, two_sided: bool, count: int) -> Grid | None:
    """None if not one piece fits. Once all `count` pieces fit, more room is no gain."""
    if options.layout == "single":
        bleed = options.bleed
        page = outline.width + 2 * bleed, outline.height + 2 * bleed
        return Grid(outline, *page, ((bleed, bleed),), False, False, "x" if two_sided else None, False)
    ranked = [
        ((min(len(grid.corners), count), -rank), grid) for rank, grid in _grids(outline, options, two_sided)
    ]
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None


def room_for_parts(options: SheetOptions, two_sided: bool) -> Room:
    @cache
    def places(width: float, height: float) -> int:
        box = replace(joined_outline([geometry.box_corners((0, 0, width, height))]), apron=APRON)
        grid = pack(box, options, two_sided, limits.SPLIT_PARTS)
        return len(grid.corners) if grid else 0

    return lambda width, height: places(round(width, 6), round(height, 6))


def paper_to_hold(outline: Outline, options: SheetOptions, two_sided: bool) -> Paper:
    border = options.paper.width - work_area(options).box[2]
    short, long = sorted((outline.width, outline.height))
    if two_sided and options.duplex == "fold":
        short = 2 * (short + options.bleed + FOLD_CLEARANCE)
    # A cutter's corner marks take room that the border does not count.
    while not pack(
        outline,
        replace(options, paper=(paper := smallest_paper(short + border, long + border))),
        two_sided,
        1,
    ):
        border += 5
    return paper


def too_large(outline: Outline, options: SheetOptions, two_sided: bool) -> str:
    """Why a piece does not fit, and the paper that it needs."""
    folded = ", folded," if two_sided and options.duplex == "fold" else ""
    _, *needed = paper_to_hold(outline, options, two_sided)
    return (
        f"a piece of {outline.width:.4g} × {outline.height:.4g} mm{folded} does not fit within the margins "
        f"of {options.paper.name} paper, whole or in {limits.SPLIT_PARTS} parts. {paper_needed(*needed)}."
    )


def _grids(outline: Outline, options: SheetOptions, two_sided: bool) -> Iterator[tuple[int, Grid]]:
    paper, area = options.paper, work_area(options)
    folded = two_sided and options.duplex == "fold"
    layout = "machine" if outline.apron else options.layout
    gap = 0.0 if layout == "tight" else 2 * (options.bleed + outline.apron)
    for landscape in (False, True):
        width, height = (paper.height, paper.width) if landscape else (paper.width, paper.height)
        turn = geometry.inverse(to_upright(width, height))
        box, *keep_clear = (geometry.moved_box(each, turn) for each in (area.box, *area.keep_clear))
        mirrors: tuple[Mirror | None, ...] = (None,)
        if folded:
            mirrors = ("x", "y")
        elif two_sided:
            mirrors = ("x" if landscape == (options.duplex == "short") else "y",)
        for mirror in mirrors:
            left, top, right, bottom = box[0], box[1], box[0] + box[2], box[1] + box[3]
            if folded and mirror == "x":
                left, right = max(left, width - right), width / 2 - FOLD_CLEARANCE - options.bleed
            elif folded:
                top, bottom = max(top, height - bottom), height / 2 - FOLD_CLEARANCE - options.bleed
            spare = (right - left - outline.width, bottom - top - outline.height)
            ways = outline.lattices(spare, layout, gap) if min(spare) >= -EXACT else []
            for rank, (corners, straight, touching) in enumerate(ways):
                _, _, across, down = geometry.bounds(corners)
                # Folded halves hug the fold, where an uneven crease shifts them least.
                x = left + (right - left - across - outline.width) * (1 if folded and mirror == "x" else 0.5)
                y = top + (bottom - top - down - outline.height) * (1 if folded and mirror == "y" else 0.5)
                placed = tuple(geometry.moved(corners, geometry.translation(x, y)))
                grid = Grid(outline, width, height, placed, straight, touching, mirror, folded)
                if keep_clear:
                    grid = _cleared(grid, keep_clear, options.bleed)
                if grid.corners:
                    yield rank, grid


def _cleared(grid: Grid, boxes: list[Box], bleed: float) -> Grid:
    if grid.folded:
        boxes = boxes + [geometry.moved_box(box, grid.flip) for box in boxes]
    parts = [polygons.grown(part, bleed) for part in grid.outline.parts]

    def is_clear(corner: Point) -> bool:
        shift = geometry.translation(-corner[0], -corner[1])
        walls = [geometry.moved(geometry.box_corners(box), shift) for box in boxes]
        return not any(polygons.overlap(part, wall) for part in parts for wall in walls)

    return replace(grid, corners=tuple(filter(is_clear, grid.corners)))
