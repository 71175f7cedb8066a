"""Puts the part-filled sheets of several stacks on one sheet of the pack, to save paper.

Each gets a panel, which is a small sheet in its own right, with its own frame, marks and footer. Straight
cuts part the panels, and each is then cut as it would have been alone.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from printkit.building.stacks import Stack
from printkit.core.colors import Color
from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Matrix
from printkit.graphics.scene import Group, Node, Page, Shape, Stroke
from printkit.sheets.machines import MACHINES
from printkit.sheets.marks import lines_path
from printkit.sheets.options import Paper, SheetOptions
from printkit.sheets.packing import pack
from printkit.sheets.sheet import Sheet, plan_sheets

# A narrower panel is hard to hold under a ruler.
_LEAST_SIDE = 30
_DIVIDER = Stroke(Color(90, 90, 90), 0.3)


class SheetPanel(NamedTuple):
    """A stack's `sheet`, planned anew to fill `box` on an upright page."""

    stack: Stack
    sheet: Sheet
    box: Box


class LastSheet:
    """The last sheet of its layout in a stack, which may have room to spare."""

    def __init__(self, stack: Stack, sheet: Sheet) -> None:
        self.stack = stack
        self.sheet = sheet
        self.duplex = stack.duplex if sheet.page_count == 2 else None
        self.least_length = cache(self._least_length)

    def _least_length(self, side: float, most: float) -> int | None:
        """Of a panel with this `side` that holds its pieces. None if that is more than `most`."""
        lengths = range(_LEAST_SIDE, int(most) + 1)
        if not lengths or not self._fits(side, lengths[-1]):
            return None
        return lengths[bisect_left(lengths, True, key=lambda length: self._fits(side, length))]

    def _fits(self, width: float, height: float) -> bool:
        form, pieces = self.sheet.form, self.sheet.pieces
        grid = pack(pieces[0].outline, self._options(width, height), bool(form.backs), len(pieces))
        if grid is None or len(grid.corners) < len(pieces):
            return False
        # Saving a sheet must cost no piece its bleed.
        return form.grid.touching or not grid.touching

    def _options(self, width: float, height: float) -> SheetOptions:
        """The printer's faults are made good once, for the whole sheet."""
        paper = Paper("", min(width, height), max(width, height))
        return replace(self.stack.options, paper=paper, back_offset=(0.0, 0.0), correction=None, turned=False)

    def panel(self, box: Box) -> SheetPanel:
        """Its pieces, laid out anew to fill a box of the page."""
        (planned,) = plan_sheets(self.sheet.pieces, self._options(*box[2:]))
        return SheetPanel(self.stack, self.sheet._replace(form=planned.form), box)


def last_sheets(stack: Stack) -> list[LastSheet]:
    """Those of a stack's sheets that may share their paper."""
    options = stack.options
    # Cut files, a part-used sheet and a pre-cut one all fix where the pieces lie.
    has_fixed_places = options.marks in MACHINES or options.skip or options.gap or not options.margin.is_even
    # Not everybody prints the dice nets.
    if has_fixed_places or stack.is_single or stack.kind == "nets":
        return []
    last_of_form = {sheet.form: sheet for sheet in stack.sheets}
    return [LastSheet(stack, sheet) for sheet in last_of_form.values()]


def share(sheets: Sequence[LastSheet], paper: Paper) -> Iterator[list[SheetPanel]]:
    """The panels of each sheet of paper that holds more than one of these. Two-sided panels come first."""
    if len(sheets) < 2:
        return
    waiting = sorted(sheets, key=lambda each: -(each.least_length(paper.width, paper.height) or paper.height))
    while len(waiting) > 1:
        in_rows = _in_rows(waiting, paper.width, paper.height)
        in_columns = {}
        for each, (x, y, width, height) in _in_rows(waiting, paper.height, paper.width).items():
            in_columns[each] = (y, x, height, width)
        boxes = max(in_rows, in_columns, key=len)
        if len(boxes) > 1:
            two_sided_first = sorted(boxes, key=lambda each: each.duplex is None)
            yield [each.panel(boxes[each]) for each in two_sided_first]
        waiting = [each for each in waiting[1:] if each not in boxes]


class _Row(NamedTuple):
    depth: float
    lengths: dict[LastSheet, float]


def _in_rows(waiting: Sequence[LastSheet], width: float, height: float) -> dict[LastSheet, Box]:
    """The first, and as many others as fit, in rows across the page. Spare room is shared out evenly."""
    rows: list[_Row] = []
    duplex = None
    for each in waiting:
        if duplex and each.duplex not in (duplex, None):
            continue
        if _add_to_rows(each, rows, width, height):
            duplex = duplex or each.duplex
        elif not rows:
            return {}
    boxes = {}
    for row, (top, depth) in zip(rows, _spread([row.depth for row in rows], height), strict=True):
        for each, (left, length) in zip(row.lengths, _spread(list(row.lengths.values()), width), strict=True):
            boxes[each] = (left, top, length, depth)
    return boxes


def _add_to_rows(sheet: LastSheet, rows: list[_Row], width: float, height: float) -> bool:
    """Puts it in the first row with room, or in a new one. False if it fits nowhere."""
    for row in rows:
        length = sheet.least_length(row.depth, width)
        if length and length + sum(row.lengths.values()) <= width:
            row.lengths[sheet] = length
            return True
    depth = sheet.least_length(width, height)
    if depth is None or depth + sum(row.depth for row in rows) > height:
        return False
    rows.append(_Row(depth, {sheet: sheet.least_length(depth, width) or width}))
    return True


def _spread(lengths: Sequence[float], room: float) -> Iterator[tuple[float, float]]:
    """Where each starts and how long it is, once they fill the room."""
    extra = (room - sum(lengths)) / len(lengths)
    start = 0.0
    for length in lengths:
        yield start, length + extra
        start += length + extra


def shared_pages(panels: Sequence[SheetPanel], drawn: Sequence[Sequence[Page]]) -> list[Page]:
    """The front, and the back if any panel has one. `drawn` are each panel's own pages."""
    options = panels[0].stack.options
    _, width, height = options.paper
    flip: Matrix = (1, 0, 0, -1, 0, height) if options.flip == "short" else (-1, 0, 0, 1, width, 0)
    fronts: list[Node] = [_dividers([panel.box for panel in panels])]
    backs: list[Node] = []
    for panel, pages in zip(panels, drawn, strict=True):
        left, top, panel_width, _ = panel.box
        place = geometry.translation(left, top)
        if abs(pages[0].width - panel_width) > 1e-6:
            # A quarter turn, since its pieces fit better that way.
            place = geometry.chain((0, 1, -1, 0, pages[0].height, 0), place)
        fronts.append(Group(pages[0].nodes, place))
        if len(pages) == 2:
            # Through the panel to its front, onto the sheet, and through the sheet to its back.
            backs.append(Group(pages[1].nodes, geometry.chain(panel.sheet.form.grid.flip, place, flip)))
    correction = options.correction
    shared = [Page(width, height, (Group(tuple(fronts), correction.front if correction else None),))]
    if backs:
        moved = Group(tuple(backs), geometry.translation(*options.back_offset))
        shared.append(Page(width, height, (Group((moved,), correction.back if correction else None),)))
    return shared


def _dividers(boxes: Sequence[Box]) -> Node:
    lines = [[(x, y), (x + width, y)] for x, y, width, _ in boxes if y]
    lines += [[(x, y), (x, y + height)] for x, y, _, height in boxes if x]
    return Shape(lines_path(lines), None, _DIVIDER)
