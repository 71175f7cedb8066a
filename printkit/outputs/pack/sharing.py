"""Puts the part-filled sheets of several stacks on one.

Each gets a panel, which is a small sheet in its own right, with its own frame, marks and footer.
Straight cuts part the panels, and each is then cut as it would have been alone.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from printkit import geometry
from printkit.geometry import Box, Matrix
from printkit.job.stacks import Stack
from printkit.scene import Group, Node, Page, Shape, Stroke
from printkit.sheets.machines import MACHINES
from printkit.sheets.options import SheetOptions
from printkit.sheets.packing import pack
from printkit.sheets.paper import Paper
from printkit.sheets.sheet import Sheet, plan_sheets
from printkit.values.colors import Color

# A narrower panel is hard to hold under a ruler.
_LEAST_SIDE = 30
_PARTING = Stroke(Color(90, 90, 90), 0.3)


class SheetPanel(NamedTuple):
    """A stack's `sheet`, planned anew to fill `box` on an upright page."""

    stack: Stack
    sheet: Sheet
    box: Box


class Remnant:
    """A sheet that may have room to spare."""

    def __init__(self, stack: Stack, sheet: Sheet) -> None:
        self.stack, self.sheet = stack, sheet
        self.flip = stack.duplex if sheet.page_count == 2 else None
        self.least = cache(self._least)

    def _least(self, side: float, most: float) -> int | None:
        """The shortest panel of this `side` that holds its pieces, if that is within `most`."""
        lengths = range(_LEAST_SIDE, int(most) + 1)
        if not lengths or not self._fits(side, lengths[-1]):
            return None
        return lengths[bisect_left(lengths, True, key=lambda length: self._fits(side, length))]

    def _fits(self, width: float, height: float) -> bool:
        """Saving a sheet must cost no piece its bleed."""
        form, pieces = self.sheet.form, self.sheet.pieces
        grid = pack(pieces[0].outline, self._options(width, height), bool(form.backs), len(pieces))
        return grid is not None and len(grid.corners) >= len(pieces) and grid.touching <= form.grid.touching

    def _options(self, width: float, height: float) -> SheetOptions:
        """The printer's faults are made good once, for the whole sheet."""
        paper = Paper("", min(width, height), max(width, height))
        return replace(self.stack.options, paper=paper, back_offset=(0.0, 0.0), correction=None, turned=False)

    def panel(self, box: Box) -> SheetPanel:
        (planned,) = plan_sheets(self.sheet.pieces, self._options(*box[2:]))
        return SheetPanel(self.stack, self.sheet._replace(form=planned.form), box)


def remnants(stack: Stack) -> list[Remnant]:
    """Cut files and a part-used sheet fix where pieces lie; and nets are printed only by some."""
    options = stack.options
    if options.marks in MACHINES or options.skip or stack.is_single or stack.kind == "nets":
        return []
    last_of_form = {sheet.form: sheet for sheet in stack.sheets}
    return [
        Remnant(stack, sheet)
        for sheet in last_of_form.values()
        if len({piece.outline for piece in sheet.pieces}) == 1
    ]


def share(waiting: Sequence[Remnant], paper: Paper) -> Iterator[list[SheetPanel]]:
    """The sheets that hold more than one of these. A two-sided panel comes first."""
    if len(waiting) < 2:
        return
    waiting = sorted(waiting, key=lambda each: -(each.least(paper.width, paper.height) or paper.height))
    while len(waiting) > 1:
        across = _shelve(waiting, paper.width, paper.height)
        down = _shelve(waiting, paper.height, paper.width)
        boxes = max(across, {each: (y, x, h, w) for each, (x, y, w, h) in down.items()}, key=len)
        if len(boxes) > 1:
            yield [each.panel(boxes[each]) for each in sorted(boxes, key=lambda each: not each.flip)]
        waiting = [each for each in waiting[1:] if each not in boxes]


def _shelve(waiting: Sequence[Remnant], width: float, height: float) -> dict[Remnant, Box]:
    """The first, and as many others as fit, in rows across the page. Spare room is shared out evenly."""
    depths: list[float] = []
    shelves: list[dict[Remnant, float]] = []
    flip = None
    for each in waiting:
        if flip and each.flip not in (flip, None):
            continue
        for depth, shelf in zip(depths, shelves, strict=True):
            if (length := each.least(depth, width)) and length + sum(shelf.values()) <= width:
                shelf[each] = length
                break
        else:
            needed = each.least(width, height)
            if needed is None or needed + sum(depths) > height:
                if shelves:
                    continue
                return {}
            depths.append(needed)
            shelves.append({each: each.least(needed, width) or width})
        flip = flip or each.flip
    return {
        each: (left, top, length, depth)
        for shelf, (top, depth) in zip(shelves, _spread(depths, height), strict=True)
        for each, (left, length) in zip(shelf, _spread(list(shelf.values()), width), strict=True)
    }


def _spread(lengths: Sequence[float], room: float) -> Iterator[tuple[float, float]]:
    """Where each starts and how long it is, once they fill the room."""
    grown = [length + (room - sum(lengths)) / len(lengths) for length in lengths]
    return zip(accumulate(grown, initial=0.0), grown, strict=False)


def shared_pages(panels: Sequence[SheetPanel], drawn: Sequence[Sequence[Page]]) -> list[Page]:
    """The front, and the back if any panel has one. `drawn` are each panel's own pages."""
    options = panels[0].stack.options
    _, width, height = options.paper
    flip: Matrix = (1, 0, 0, -1, 0, height) if options.duplex == "short" else (-1, 0, 0, 1, width, 0)
    fronts: list[Node] = [_partings([panel.box for panel in panels])]
    backs: list[Node] = []
    for (_, sheet, box), (front, *behind) in zip(panels, drawn, strict=True):
        place = geometry.translation(*box[:2])
        if abs(front.width - box[2]) > 1e-6:
            # A quarter turn, since its pieces fit better that way.
            place = geometry.chain((0, 1, -1, 0, front.height, 0), place)
        fronts.append(Group(front.nodes, place))
        # Through the panel to its front, onto the sheet, and through the sheet to its back.
        backs += [Group(back.nodes, geometry.chain(sheet.form.grid.flip, place, flip)) for back in behind]
    correction = options.correction
    pages = [Page(width, height, (Group(tuple(fronts), correction.front if correction else None),))]
    if backs:
        moved = Group(tuple(backs), geometry.translation(*options.back_offset))
        pages.append(Page(width, height, (Group((moved,), correction.back if correction else None),)))
    return pages


def _partings(boxes: Sequence[Box]) -> Node:
    lines = [[(x, y), (x + width, y)] for x, y, width, _ in boxes if y]
    lines += [[(x, y), (x, y + height)] for x, y, _, height in boxes if x]
    return Shape(tuple(segment for line in lines for segment in geometry.line_path(line)), None, _PARTING)
