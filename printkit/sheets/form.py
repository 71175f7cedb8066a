"""Everything about a sheet that does not depend on which pieces are on it, worked out once."""

from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from printkit import geometry
from printkit.drawing.emoji_credit import shows_openmoji
from printkit.geometry import Matrix, Path, Point
from printkit.geometry.polygons import Edge
from printkit.scene import Group, Node, Page
from printkit.sheets import footer, marks
from printkit.sheets.bleed import bleed_clips
from printkit.sheets.machines import MARK_CORNER, registration_marks
from printkit.sheets.options import SheetOptions
from printkit.sheets.packing import Grid, to_upright

# Between a registration mark and the footer, whose ruler could pass for more of the mark.
_MARK_ROOM = 8.0


class Slot(NamedTuple):
    """Where one face goes. `matrix` takes it to the page as laid out; `loops` are on the finished page."""

    matrix: Matrix
    clip: Path
    loops: list[list[Point]]

    @property
    def outline(self) -> list[Point]:
        return self.loops[0]


class Form:
    """A grid with the places from `first` up to `last` filled.

    `width` and `height` are the finished page's. `turn` takes the grid's coordinates to that page's.
    """

    def __init__(self, grid: Grid, first: int, last: int, options: SheetOptions) -> None:
        self.grid = grid
        self.options = options
        self.corners = grid.corners[first:last]
        self.turn = to_upright(grid.width, grid.height) if options.upright else geometry.IDENTITY
        self.width, self.height = (
            sorted((grid.width, grid.height)) if options.upright else (grid.width, grid.height)
        )
        clips = bleed_clips(grid.outline, self.corners, options.bleed)
        places = [geometry.translation(x, y) for x, y in self.corners]
        self.fronts = [self._slot(place, clip, place) for place, clip in zip(places, clips, strict=True)]
        self.backs: list[Slot] = []
        if grid.mirror:
            # A back's outline is the front's mirror image; its art is not.
            over: Matrix = (-1, 0, 0, 1, grid.outline.width, 0)
            mirrored = {id(clip): geometry.moved_path(clip, over) for clip in clips}
            for place, clip in zip(places, clips, strict=True):
                behind = geometry.chain(place, grid.flip)
                self.backs.append(self._slot(geometry.chain(over, behind), mirrored[id(clip)], behind))
        self._footer = self._place_footer()
        self._marks = self._draw_marks()

    @cached_property
    def cuts(self) -> list[Edge]:
        """The straight cuts on the finished page, in order; none if the pieces need scissors."""
        lines = marks.straight_cuts(self.grid, self.corners) if self.grid.straight else []
        return [(start, end) for start, end in (geometry.moved(line, self.turn) for line in lines)]

    def _slot(self, matrix: Matrix, clip: Path, outline_to_grid: Matrix) -> Slot:
        loops = (
            geometry.moved(loop, geometry.chain(outline_to_grid, self.turn))
            for loop in self.grid.outline.loops
        )
        return Slot(matrix, clip, [[(round(x, 3), round(y, 3)) for x, y in loop] for loop in loops])

    def _place_footer(self) -> footer.Footer | None:
        grid, bleed = self.grid, self.options.bleed + self.grid.outline.apron
        if self.options.marks == "cricut" or self.options.layout == "single":
            return None
        reach = [
            (x + across, y + down)
            for x, y in grid.corners
            for across, down in geometry.box_corners(
                (-bleed, -bleed, grid.outline.width + 2 * bleed, grid.outline.height + 2 * bleed)
            )[::2]
        ]
        if grid.folded:
            reach += geometry.moved(reach, grid.flip)
        strip = footer.place_footer(
            grid.width, grid.height, geometry.bounds(reach), grid.mirror if grid.folded else None
        )
        return _clear_of_corners(strip, grid) if strip and self.options.marks == "silhouette" else strip

    def _draw_marks(self) -> dict[str, list[Node]]:
        grid, kind = self.grid, self.options.marks
        if kind not in ("cut", "guillotine"):
            return {"front": [], "back": []}
        both: list[Node] = []
        if grid.straight:
            avoid = [self._footer.box] if self._footer else []
            if self._footer and grid.folded:
                avoid.append(footer.flipped(self._footer, grid.flip).box)
            both = marks.cut_ticks(grid, self.corners, self.options.bleed, avoid)
            front_only = marks.corner_ticks(grid, self.corners) if kind == "guillotine" else []
        else:
            # The back drifts, so a guide there would land on the piece.
            front_only = marks.guides(grid, self.corners)
        return {
            "front": [Group((*both, *front_only), shared=True)],
            "back": [Group(tuple(both), grid.flip, shared=True)] if both else [],
        }

    def page(self, side: str, pieces: list[Node], name: str, number: int, total: int) -> Page:
        """The finished front or back page, with marks, footer and the printer's corrections."""
        grid, options = self.grid, self.options
        nodes = pieces + self._marks[side]
        if grid.folded:
            nodes += [*self._marks["back"], marks.score_marks([marks.fold_line(grid)])]
        if self._footer:
            strip = footer.flipped(self._footer, grid.flip) if side == "back" else self._footer
            place = footer.SheetPlace("fold" if grid.folded else side, number, total, shows_openmoji(pieces))
            nodes.append(footer.draw_footer(strip, name, place, options.imprint))
        if side == "back" and any(options.back_offset):
            # The offset is as seen on the page that the printer is given.
            nodes = [
                Group(tuple(nodes), geometry.chain(self.turn, geometry.translation(*options.back_offset)))
            ]
        elif self.turn != geometry.IDENTITY:
            nodes = [Group(tuple(nodes), self.turn)]
        if side == "front":
            nodes += registration_marks(options)
        page = Page(self.width, self.height, tuple(nodes))
        if options.layout == "single":
            trim = (*self.corners[0], grid.outline.width, grid.outline.height)
            return replace(page, trim=trim, bleed=(0, 0, self.width, self.height))
        if options.correction:
            return replace(page, nodes=(Group(page.nodes, getattr(options.correction, side)),))
        return page


def _clear_of_corners(strip: footer.Footer, grid: Grid) -> footer.Footer | None:
    """The strip, shortened so that a cutter's sensor cannot take it for a registration mark."""
    ((along, _),) = geometry.moved([(grid.width / 2, grid.height / 2)], geometry.inverse(strip.matrix))
    half = (grid.width if strip.matrix[0] else grid.height) / 2 - MARK_CORNER - _MARK_ROOM
    start, end = max(0, along - half), min(strip.length, along + half)
    if end <= start:
        return None
    matrix = geometry.chain(geometry.translation(start, 0), strip.matrix)
    corners = geometry.box_corners((0, 0, end - start, min(strip.box[2:])))
    return footer.Footer(matrix, end - start, geometry.bounds(geometry.moved(corners, matrix)))
