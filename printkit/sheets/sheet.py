"""Puts pieces on sheets of paper: their places, their bleed, and the front and back pages.

`plan_sheets` is cheap, since it draws nothing. Faces are drawn only when a sheet's pages are asked for.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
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
from printkit.sheets.footer import PageLabel, draw_footer, flipped, place_footer
from printkit.sheets.machines import registration_marks
from printkit.sheets.options import SheetOptions
from printkit.sheets.packing import Grid, pack, to_upright, too_large
from printkit.sheets.pieces import Piece, draw_pieces


class Slot(NamedTuple):
    """Where one face goes. `matrix` takes it to the grid; `loops` are its trim on the finished page."""

    matrix: Matrix
    loops: list[list[Point]]

    @property
    def outline(self) -> list[Point]:
        """The outer loop. Any others are holes."""
        return self.loops[0]


class Form:
    """The layout of a sheet: a grid with the places from `first` up to `last` filled, and its marks.

    It does not depend on which pieces are on the sheet, so all the full sheets of a stack share one.
    `width` and `height` are the finished page's. `turn` takes the grid's coordinates to that page's.
    """

    def __init__(self, grid: Grid, first: int, last: int, options: SheetOptions) -> None:
        self.grid = grid
        self.options = options
        self.corners = grid.corners[first:last]
        self.turn = geometry.IDENTITY
        self.width, self.height = grid.width, grid.height
        if options.upright:
            self.turn = to_upright(grid.width, grid.height)
            self.width, self.height = sorted((grid.width, grid.height))
        self.fronts: list[Slot] = []
        self.backs: list[Slot] = []
        self._add_slots()
        self._footer = place_footer(grid, options)

    @property
    def page_count(self) -> int:
        """Two if the backs have a page of their own."""
        return 2 if self.backs and not self.grid.folded else 1

    @cached_property
    def cuts(self) -> list[Edge]:
        """The straight cuts on the finished page, in order; none if no ruler can follow them."""
        if not self.grid.straight:
            return []
        cuts = []
        for line in marks.straight_cuts(self.grid, self.corners):
            start, end = geometry.moved(line, self.turn)
            cuts.append((start, end))
        return cuts

    @cached_property
    def clips(self) -> tuple[list[Path], list[Path]]:
        """The trim and bleed of each front, and of each back. They are slow, and planning needs none."""
        fronts = list(bleed_clips(self.grid.outline, self.corners, self.options.bleed))
        if not self.backs:
            return fronts, []
        mirrored: dict[int, Path] = {}
        for clip in fronts:
            if id(clip) not in mirrored:
                mirrored[id(clip)] = geometry.moved_path(clip, self._mirror)
        return fronts, [mirrored[id(clip)] for clip in fronts]

    @property
    def _mirror(self) -> Matrix:
        """A back's outline is the front's mirror image; its art is not."""
        return -1, 0, 0, 1, self.grid.outline.width, 0

    def _add_slots(self) -> None:
        for corner in self.corners:
            place = geometry.translation(*corner)
            self.fronts.append(Slot(place, self._trim(place)))
            if self.grid.mirror:
                behind = geometry.chain(place, self.grid.flip)
                self.backs.append(Slot(geometry.chain(self._mirror, behind), self._trim(behind)))

    def _trim(self, outline_to_grid: Matrix) -> list[list[Point]]:
        to_page = geometry.chain(outline_to_grid, self.turn)
        loops = []
        for loop in self.grid.outline.loops:
            loops.append([(round(x, 3), round(y, 3)) for x, y in geometry.moved(loop, to_page)])
        return loops

    @cached_property
    def _marks(self) -> tuple[list[Node], list[Node]]:
        """The cut marks of the front, and of the back. The back drifts, so no line there nears a piece."""
        grid, options = self.grid, self.options
        if options.marks not in ("cut", "guillotine"):
            return [], []
        ticks: list[Node] = []
        if grid.straight:
            avoid = []
            if self._footer:
                avoid.append(self._footer.box)
            if self._footer and grid.folded:
                avoid.append(flipped(self._footer, grid.flip).box)
            ticks = marks.cut_ticks(grid, self.corners, options.bleed, avoid)
        front = list(ticks)
        if not grid.straight or options.tool == "scissors":
            front += marks.outlines(grid, self.corners)
        elif options.marks == "guillotine":
            front += marks.corner_ticks(grid, self.corners)
        back: list[Node] = [Group(tuple(ticks), grid.flip, shared=True)] if ticks else []
        return [Group(tuple(front), shared=True)], back

    def front_page(self, pieces: list[Node], label: PageLabel) -> Page:
        """The finished front, with its marks and footer, and the printer's correction."""
        grid, options = self.grid, self.options
        front_marks, back_marks = self._marks
        nodes = pieces + front_marks
        if grid.folded:
            nodes += [*back_marks, marks.score_marks([marks.fold_line(grid)])]
        if self._footer:
            nodes.append(draw_footer(self._footer, label, options.imprint))
        if self.turn != geometry.IDENTITY:
            nodes = [Group(tuple(nodes), self.turn)]
        nodes += registration_marks(options)
        return self._page(nodes, options.correction.front if options.correction else None)

    def back_page(self, pieces: list[Node], label: PageLabel) -> Page:
        """The finished back, with its marks and footer, the back offset and the printer's correction."""
        options = self.options
        _, back_marks = self._marks
        nodes = pieces + back_marks
        if self._footer:
            nodes.append(draw_footer(flipped(self._footer, self.grid.flip), label, options.imprint))
        # The offset is as seen on the page that the printer is given, so it comes after the turn.
        move = geometry.chain(self.turn, geometry.translation(*options.back_offset))
        if move != geometry.IDENTITY:
            nodes = [Group(tuple(nodes), move)]
        return self._page(nodes, options.correction.back if options.correction else None)

    def _page(self, nodes: list[Node], correction: Matrix | None) -> Page:
        if correction:
            nodes = [Group(tuple(nodes), correction)]
        page = Page(self.width, self.height, tuple(nodes))
        if self.options.layout == "single":
            trim = (*self.corners[0], self.grid.outline.width, self.grid.outline.height)
            return replace(page, trim=trim, bleed=(0, 0, self.width, self.height))
        return page


def bleed_clips(outline: Outline, corners: Sequence[Point], bleed: float) -> list[Path]:
    """How far the art of the piece at each corner may reach: its bleed, stopped halfway to a neighbour.

    Each clip is in the piece's own coordinates.
    """
    if not bleed:
        return [outline.path] * len(corners)
    reach = 2 * bleed * outline.mitre + 1e-3
    across, down = outline.width + reach, outline.height + reach
    # Only pieces in the same or the next cell of this size can be near enough to matter.
    cells: dict[tuple[int, int], list[Point]] = {}
    for x, y in corners:
        cells.setdefault((int(x // across), int(y // down)), []).append((x, y))
    known: dict[tuple[Point, ...], Path] = {}
    clips = []
    for x, y in corners:
        column, row = int(x // across), int(y // down)
        steps = []
        for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
            for other_x, other_y in cells.get(cell, ()):
                step = (round(other_x - x, 6), round(other_y - y, 6))
                if any(step) and abs(step[0]) < across and abs(step[1]) < down:
                    steps.append(step)
        neighbours = tuple(sorted(steps))
        if neighbours not in known:
            known[neighbours] = outline.bleed_clip(neighbours, bleed)
        clips.append(known[neighbours])
    return clips


class Sheet(NamedTuple):
    """Sheet `number` of `total`. Its fronts are on `first_page` of its file, and any backs on `last_page`."""

    form: Form
    pieces: Sequence[Piece]
    number: int
    total: int
    first_page: int
    last_page: int

    @property
    def page_count(self) -> int:
        """Two if the backs have a page of their own."""
        return self.form.page_count

    def pages(self, name: str, faces: Sequence[Sequence[Face]] | None = None) -> Iterator[Page]:
        """Its front, and then any back. `name` goes in the footer; `faces` are the pieces', if drawn."""
        form = self.form
        faces = faces or draw_pieces(self.pieces)
        fronts, backs = _placed(faces, 0, form), _placed(faces, 1, form)
        for piece, slot in zip(self.pieces, form.fronts, strict=True):
            if piece.labels:
                fronts.append(Group(piece.labels, slot.matrix))
        if form.grid.folded:
            yield form.front_page(fronts + backs, self._label(name, "fold", fronts + backs))
            return
        yield form.front_page(fronts, self._label(name, "front", fronts))
        if form.backs:
            yield form.back_page(backs, self._label(name, "back", backs))

    def _label(self, name: str, side: str, pieces: list[Node]) -> PageLabel:
        return PageLabel(name, side, self.number, self.total, shows_emoji=shows_openmoji(pieces))


def _placed(faces: Sequence[Sequence[Face]], side: int, form: Form) -> list[Node]:
    """Each piece's face, moved to its slot and clipped. `side` is 0 for the fronts and 1 for the backs."""
    slots = form.backs if side else form.fronts
    nodes: list[Node] = []
    for piece_faces, slot, clip in zip(faces, slots, form.clips[side], strict=False):
        nodes.append(Group(piece_faces[side], slot.matrix, clip))
    return nodes


def plan_sheets(
    pieces: Sequence[Piece], options: SheetOptions, full_set: Sequence[Piece] | None = None
) -> list[Sheet]:
    """Shares the pieces out over sheets. Raises `ValueError` if a piece is too large.

    A reprint names the `full_set` that it is taken from, and gets the same grid: a part-used sheet lines up.
    """
    if options.layout == "single":
        # A print shop makes its own marks, and needs no correction for a printer at home.
        options = replace(options, marks="none", skip=0, back_offset=(0.0, 0.0), correction=None)
    full_sets = _by_outline(full_set or pieces)
    filled: list[tuple[Form, Sequence[Piece]]] = []
    for outline, alike in _by_outline(pieces).items():
        skip = 0 if filled else options.skip
        grid = _grid_for(alike, len(full_sets[outline]), skip, options)
        filled += _fill(grid, alike, skip, options)
    has_back_pages = any(form.page_count == 2 for form, _ in filled)
    lies_both_ways = options.layout != "single" and len({form.width for form, _ in filled}) > 1
    if has_back_pages and lies_both_ways:
        # A driver that turns only some pages of a two-sided job may turn a back the wrong way.
        return plan_sheets(pieces, replace(options, turned=True), full_set)
    backs_come_last = has_back_pages and options.duplex == "manual" and options.layout != "single"
    sheets: list[Sheet] = []
    next_page = 1
    for number, (form, on_sheet) in enumerate(filled, 1):
        if backs_come_last:
            first_page, last_page = number, len(filled) + number
        else:
            first_page, last_page = next_page, next_page + form.page_count - 1
        sheets.append(Sheet(form, on_sheet, number, len(filled), first_page, last_page))
        next_page += form.page_count
    return sheets


def _by_outline(pieces: Sequence[Piece]) -> dict[Outline, list[Piece]]:
    groups: dict[Outline, list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(piece.outline, []).append(piece)
    return groups


def _grid_for(pieces: Sequence[Piece], full_count: int, skip: int, options: SheetOptions) -> Grid:
    """The grid for pieces of one outline, of which the full set has `full_count`."""
    outline = pieces[0].outline
    two_sided = pieces[0].two_sided and options.duplex != "none"
    grid = pack(outline, options, two_sided, full_count)
    if grid and skip >= len(grid.corners):
        # A small set is spread out, but this part-used sheet must have come from a fuller grid.
        grid = pack(outline, options, two_sided, skip + len(pieces))
    if grid is None:
        raise ValueError(too_large(outline, options, two_sided))
    if skip >= len(grid.corners):
        places = counted(len(grid.corners), "place")
        raise ValueError(f"a sheet has {places}, so --skip {skip} leaves none. Give less.")
    return grid


def _fill(
    grid: Grid, pieces: Sequence[Piece], skip: int, options: SheetOptions
) -> Iterator[tuple[Form, Sequence[Piece]]]:
    """Each sheet's form and pieces. The first sheet leaves `skip` places empty."""
    forms: dict[tuple[int, int], Form] = {}
    done = 0
    while done < len(pieces):
        batch = pieces[done : done + len(grid.corners) - skip]
        first, last = skip, skip + len(batch)
        if (first, last) not in forms:
            forms[first, last] = Form(grid, first, last, options)
        yield forms[first, last], batch
        done += len(batch)
        skip = 0
