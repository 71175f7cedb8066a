"""Picks the page orientation and the lattice that hold the most pieces, and places them on the page."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from printkit.core import limits
from printkit.design.shapes.base import APRON, Room
from printkit.design.shapes.outline import EXACT, Lattice, Outline, joined_outline, rows
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Box, Matrix, Point, Polygon
from printkit.sheets.machines import work_area
from printkit.sheets.options import Paper, SheetOptions, paper_needed, smallest_paper

# From the fold line to the bleed, in millimetres.
FOLD_CLEARANCE = 5.0
# Makers round the measurements of their label sheets by up to this much.
_LABEL_TOLERANCE = 0.5
Mirror = Literal["x", "y"]


class Grid(Struct, frozen=True, eq=False, kw_only=True):
    """The places for pieces of one outline on a page of `width` by `height`.

    `corners` are the places' top left corners, in reading order. `straight` cuts run right across the
    page, and `touching` pieces share their edges. Backs are mirrored along the `mirror` axis, and lie on
    the same page if it is `folded`.
    """

    outline: Outline
    width: float
    height: float
    corners: tuple[Point, ...]
    straight: bool = False
    touching: bool = False
    mirror: Mirror | None = None
    folded: bool = False

    @property
    def flip(self) -> Matrix:
        """From a place on the front to the same place on the back."""
        if self.mirror == "x":
            return (-1, 0, 0, 1, self.width, 0)
        return (1, 0, 0, -1, 0, self.height)


def to_upright(width: float, height: float) -> Matrix:
    """Turns a landscape page a quarter clockwise."""
    return (0, 1, -1, 0, height, 0) if width > height else geometry.IDENTITY


def pack(outline: Outline, options: SheetOptions, two_sided: bool, count: int) -> Grid | None:
    """The best grid for `count` pieces, or None if not one fits."""
    if options.layout == "single":
        return _single_place(outline, options.bleed, two_sided)
    if options.is_label_sheet and not outline.apron and not (two_sided and options.duplex == "fold"):
        return _label_grid(outline, options, two_sided)
    best, best_score = None, (0, 0)
    for rank, grid in _grids(outline, options, two_sided):
        # Once all the pieces fit, more places are no gain, and the outline's preferred lattice wins.
        score = (min(len(grid.corners), count), -rank)
        if best is None or score > best_score:
            best, best_score = grid, score
    return best


def _single_place(outline: Outline, bleed: float, two_sided: bool) -> Grid:
    """A page that is just one piece and its bleed."""
    return Grid(
        outline=outline,
        width=outline.width + 2 * bleed,
        height=outline.height + 2 * bleed,
        corners=((bleed, bleed),),
        mirror="x" if two_sided else None,
    )


def _pages(outline: Outline, options: SheetOptions, two_sided: bool) -> Iterator[Grid]:
    """An empty grid for each way to lay the page out: upright or on its side, and folded either way."""
    paper = options.paper
    for width, height in ((paper.width, paper.height), (paper.height, paper.width)):
        page = Grid(outline=outline, width=width, height=height, corners=())
        if not two_sided:
            yield page
        elif options.duplex == "fold":
            yield replace(page, mirror="x", folded=True)
            yield replace(page, mirror="y", folded=True)
        else:
            turns_sideways = (width > height) == (options.flip == "short")
            yield replace(page, mirror="x" if turns_sideways else "y")


def _on_page(box: Box, page: Grid) -> Box:
    """A box of the upright paper, as it lies on this page."""
    return geometry.moved_box(box, geometry.inverse(to_upright(page.width, page.height)))


def _grids(outline: Outline, options: SheetOptions, two_sided: bool) -> Iterator[tuple[int, Grid]]:
    """Every grid that holds a piece, with its lattice's place in the outline's order of preference."""
    for page in _pages(outline, options, two_sided):
        left, top, right, bottom = _room_for_fronts(page, options)
        spare = (right - left - outline.width, bottom - top - outline.height)
        if min(spare) < -EXACT:
            continue
        # Folded halves lie against the fold, where an uneven crease shifts them least. Others are centred.
        share_left = 1 if page.folded and page.mirror == "x" else 0.5
        share_above = 1 if page.folded and page.mirror == "y" else 0.5
        for rank, lattice in enumerate(_lattices(outline, spare, options)):
            _, _, across, down = geometry.bounds(lattice.corners)
            x = left + (right - left - across - outline.width) * share_left
            y = top + (bottom - top - down - outline.height) * share_above
            grid = _filled(page, lattice, (x, y), options)
            if grid.corners:
                yield rank, grid


def _room_for_fronts(page: Grid, options: SheetOptions) -> tuple[float, float, float, float]:
    """The left, top, right and bottom limits. The mirrored backs must keep within the margins too."""
    left, top, width, height = _on_page(work_area(options).box, page)
    right, bottom = left + width, top + height
    is_even = options.margin.is_even
    if page.mirror == "x" and page.folded:
        left, right = max(left, page.width - right), page.width / 2 - FOLD_CLEARANCE - options.bleed
    elif page.mirror == "y" and page.folded:
        top, bottom = max(top, page.height - bottom), page.height / 2 - FOLD_CLEARANCE - options.bleed
    elif page.mirror == "x" and not is_even:
        left, right = max(left, page.width - right), min(right, page.width - left)
    elif page.mirror == "y" and not is_even:
        top, bottom = max(top, page.height - bottom), min(bottom, page.height - top)
    return left, top, right, bottom


def _lattices(outline: Outline, spare: Point, options: SheetOptions) -> list[Lattice]:
    """The ways to space the pieces, best first. `spare` is the room beyond one piece."""
    if outline.apron:
        # The parts of a split piece need room between them for the labels of their joins.
        gap = 2 * (options.bleed + outline.apron)
        return outline.lattices(spare, "machine", gap)
    if options.gap is None:
        gap = 0.0 if options.layout == "tight" else 2 * options.bleed
        return outline.lattices(spare, options.layout, gap)
    across, down = options.gap
    if across == down:
        return outline.lattices(spare, "machine", across)
    return [_spaced_rows(outline, spare, options.gap)]


def _spaced_rows(outline: Outline, spare: Point, gap: Point) -> Lattice:
    """Plain rows and columns, with exactly `gap` between the pieces' bounding boxes."""
    # The outline knows whether such rows can be cut straight, and whether its pieces then share edges.
    lone_piece = outline.lattices((0.0, 0.0), "machine", min(gap))[0]
    return lone_piece._replace(corners=rows(spare, outline.width + gap[0], outline.height + gap[1]))


def _label_grid(outline: Outline, options: SheetOptions, two_sided: bool) -> Grid | None:
    """Rows from the top left margin of the upright paper, as on a pre-cut sheet.

    The pieces stand upright, unless they fill the margins exactly only when they lie on their side.
    """
    assert options.gap is not None
    fitting = []
    for page in _pages(outline, options, two_sided):
        is_sideways = page.width > page.height
        left, top, width, height = _on_page(work_area(options).box, page)
        spare = (width - outline.width, height - outline.height)
        if min(spare) < -_LABEL_TOLERANCE:
            continue
        gap = options.gap[::-1] if is_sideways else options.gap
        lattice = _spaced_rows(outline, (spare[0] + _LABEL_TOLERANCE, spare[1] + _LABEL_TOLERANCE), gap)
        _, _, across, down = geometry.bounds(lattice.corners)
        if is_sideways:
            # The upright paper's top left corner is this page's bottom left.
            top += spare[1] - down
        grid = _filled(page, lattice, (left, top), options)
        if not grid.corners:
            continue
        if max(spare[0] - across, spare[1] - down) <= _LABEL_TOLERANCE:
            return grid
        fitting.append(grid)
    return fitting[0] if fitting else None


def _filled(page: Grid, lattice: Lattice, origin: Point, options: SheetOptions) -> Grid:
    """The page with the lattice's places, but for those that would cover a cutting machine's marks."""
    corners = tuple(geometry.moved(lattice.corners, geometry.translation(*origin)))
    boxes = [_on_page(box, page) for box in work_area(options).keep_clear]
    if page.folded:
        boxes += [geometry.moved_box(box, page.flip) for box in boxes]
    if boxes:
        inked: list[Polygon] = [polygons.grown(part, options.bleed) for part in page.outline.parts]
        corners = tuple(corner for corner in corners if not _overlaps(inked, corner, boxes))
    return replace(page, corners=corners, straight=lattice.straight, touching=lattice.touching)


def _overlaps(parts: list[Polygon], corner: Point, boxes: list[Box]) -> bool:
    """Does a piece of these convex parts, placed at `corner`, reach into any of the boxes?"""
    to_piece = geometry.translation(-corner[0], -corner[1])
    for box in boxes:
        obstacle = geometry.moved(geometry.box_corners(box), to_piece)
        if any(polygons.overlap(part, obstacle) for part in parts):
            return True
    return False


# Pieces that are too large for the paper.


def room_for_parts(options: SheetOptions, two_sided: bool) -> Room:
    """A function that says how many parts of a given width and height fit on one sheet."""

    @cache
    def places(width: float, height: float) -> int:
        rectangle = joined_outline([geometry.box_corners((0, 0, width, height))])
        grid = pack(replace(rectangle, apron=APRON), options, two_sided, limits.SPLIT_PARTS)
        return len(grid.corners) if grid else 0

    return lambda width, height: places(round(width, 6), round(height, 6))


def paper_to_hold(outline: Outline, options: SheetOptions, two_sided: bool) -> Paper:
    """The smallest paper on which one piece fits."""
    border = options.paper.width - work_area(options).box[2]
    short, long = sorted((outline.width, outline.height))
    if two_sided and options.duplex == "fold":
        short = 2 * (short + options.bleed + FOLD_CLEARANCE)
    while True:
        paper = smallest_paper(short + border, long + border)
        if pack(outline, replace(options, paper=paper), two_sided, 1):
            return paper
        # A cutter's corner marks, or a wider margin, take room that the border does not count.
        border += 5


def too_large(outline: Outline, options: SheetOptions, two_sided: bool) -> str:
    """Says why a piece does not fit, and which paper it needs."""
    folded = ", folded," if two_sided and options.duplex == "fold" else ""
    needed = paper_to_hold(outline, options, two_sided)
    return (
        f"a piece of {outline.width:.4g} × {outline.height:.4g} mm{folded} does not fit within the margins "
        f"of {options.paper.name} paper, whole or in {limits.SPLIT_PARTS} parts. "
        f"{paper_needed(needed.width, needed.height)}."
    )
