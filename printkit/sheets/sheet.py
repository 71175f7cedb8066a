"""Puts pieces on sheets of paper: their places, their bleed, and the front and back pages."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from printkit.core.errors import counted
from printkit.design.shapes.outline import Outline
from printkit.faces.drawing import Face
from printkit.faces.emoji_credit import shows_openmoji
from printkit.graphics import geometry
from printkit.graphics.geometry import Matrix, Path, Point
from printkit.graphics.polygons import Edge
from printkit.graphics.scene import Group, Node, Page
from printkit.sheets import marks
from printkit.sheets.machines import MARK_CORNER, registration_marks
from printkit.sheets.options import SheetOptions
from printkit.sheets.packing import Grid, pack, to_upright, too_large
from printkit.sheets.pieces import Piece, draw_pieces

# How far each piece's art reaches: its bleed, stopped halfway to a neighbour.


def bleed_clips(outline: Outline, corners: Sequence[Point], bleed: float) -> list[Path]:
    """A clip for the piece at each corner, in the piece's own coordinates."""
    if not bleed:
        return [outline.path] * len(corners)
    reach = 2 * bleed * outline.mitre + 1e-3
    across, down = outline.width + reach, outline.height + reach
    buckets: dict[tuple[int, int], list[Point]] = {}
    for x, y in corners:
        buckets.setdefault((int(x // across), int(y // down)), []).append((x, y))
    clips: dict[tuple[Point, ...], Path] = {}
    found = []
    for x, y in corners:
        column, row = int(x // across), int(y // down)
        near = (
            other for i in (-1, 0, 1) for j in (-1, 0, 1) for other in buckets.get((column + i, row + j), ())
        )
        steps = ((round(other_x - x, 6), round(other_y - y, 6)) for other_x, other_y in near)
        neighbours = tuple(
            sorted(step for step in steps if any(step) and abs(step[0]) < across and abs(step[1]) < down)
        )
        if neighbours not in clips:
            clips[neighbours] = outline.bleed_clip(neighbours, bleed)
        found.append(clips[neighbours])
    return found


# Everything about a sheet that does not depend on which pieces are on it, worked out once.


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

    def _place_footer(self) -> marks.Footer | None:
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
        strip = marks.place_footer(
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
                avoid.append(marks.flipped(self._footer, grid.flip).box)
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
            strip = marks.flipped(self._footer, grid.flip) if side == "back" else self._footer
            place = marks.SheetPlace("fold" if grid.folded else side, number, total, shows_openmoji(pieces))
            nodes.append(marks.draw_footer(strip, name, place, options.imprint))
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


def _clear_of_corners(strip: marks.Footer, grid: Grid) -> marks.Footer | None:
    """The strip, shortened so that a cutter's sensor cannot take it for a registration mark."""
    ((along, _),) = geometry.moved([(grid.width / 2, grid.height / 2)], geometry.inverse(strip.matrix))
    half = (grid.width if strip.matrix[0] else grid.height) / 2 - MARK_CORNER - _MARK_ROOM
    start, end = max(0, along - half), min(strip.length, along + half)
    if end <= start:
        return None
    matrix = geometry.chain(geometry.translation(start, 0), strip.matrix)
    corners = geometry.box_corners((0, 0, end - start, min(strip.box[2:])))
    return marks.Footer(matrix, end - start, geometry.bounds(geometry.moved(corners, matrix)))


# Pieces → sheets of paper. Planning is cheap; faces are drawn only when a sheet's pages are asked for.


class Sheet(NamedTuple):
    """Sheet `number` of `total`, whose front is page `first_page` of its file."""

    form: Form
    pieces: Sequence[Piece]
    number: int
    total: int
    first_page: int

    @property
    def page_count(self) -> int:
        return _pages_of(self.form)

    def pages(self, name: str, faces: Sequence[Sequence[Face]] | None = None) -> Iterator[Page]:
        """`name` goes in the footer. `faces` are the pieces' own, if they have been drawn already."""
        form = self.form
        faces = faces or draw_pieces(self.pieces)
        fronts, backs = _placed(faces, 0, form.fronts), _placed(faces, 1, form.backs)
        labelled = zip(self.pieces, form.fronts, strict=True)
        fronts += [Group(piece.labels, slot.matrix) for piece, slot in labelled if piece.labels]
        yield form.page(
            "front", fronts + backs if form.grid.folded else fronts, name, self.number, self.total
        )
        if self.page_count == 2:
            yield form.page("back", backs, name, self.number, self.total)


def _placed(faces: Sequence[Sequence[Face]], side: int, slots: list[Slot]) -> list[Node]:
    return [Group(drawn[side], slot.matrix, slot.clip) for drawn, slot in zip(faces, slots, strict=False)]


def _pages_of(form: Form) -> int:
    return 2 if form.backs and not form.grid.folded else 1


def plan_sheets(
    pieces: Sequence[Piece], options: SheetOptions, full_set: Sequence[Piece] | None = None
) -> list[Sheet]:
    """Raises `ValueError` if a piece is too large.

    A reprint names the `full_set` that it is taken from, and gets the same grid: a part-used sheet lines up.
    """
    if options.layout == "single":
        # A print shop makes its own marks, and needs no correction for a printer at home.
        options = replace(options, marks="none", skip=0, back_offset=(0.0, 0.0), correction=None)
    everything = _by_outline(full_set or pieces)
    filled: list[tuple[Form, Sequence[Piece]]] = []
    skip = options.skip
    for outline, alike in _by_outline(pieces).items():
        two_sided = alike[0].two_sided and options.duplex != "none"
        grid = pack(outline, options, two_sided, len(everything[outline]))
        if grid and skip >= len(grid.corners):
            # A small set is spread out, but this part-used sheet must have come from a fuller grid.
            grid = pack(outline, options, two_sided, skip + len(alike))
        if grid is None:
            raise ValueError(too_large(outline, options, two_sided))
        places, forms, done = len(grid.corners), dict[tuple[int, int], Form](), 0
        if skip >= places:
            raise ValueError(
                f"a sheet has {counted(places, 'place')}, so --skip {skip} leaves none. Give less."
            )
        while done < len(alike):
            batch = alike[done : done + places - skip]
            span = (skip, skip + len(batch))
            if span not in forms:
                forms[span] = Form(grid, *span, options)
            filled.append((forms[span], batch))
            done, skip = done + len(batch), 0
    mixed = options.layout != "single" and len({form.width for form, _ in filled}) > 1
    if mixed and any(_pages_of(form) == 2 for form, _ in filled):
        # A driver that turns only some pages of a two-sided job may turn a back the wrong way.
        return plan_sheets(pieces, replace(options, turned=True), full_set)
    sheets, page = [], 1
    for number, (form, on_sheet) in enumerate(filled, 1):
        sheets.append(Sheet(form, on_sheet, number, len(filled), page))
        page += _pages_of(form)
    return sheets


def _by_outline(pieces: Sequence[Piece]) -> Mapping[Outline, list[Piece]]:
    groups: dict[Outline, list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(piece.outline, []).append(piece)
    return groups
