"""Arranges a booklet's pages on the sheets that fold into it."""

import math
from collections.abc import Sequence

from printkit.core.colors import BLACK, Color
from printkit.graphics.geometry import Segment, line_path, rect_path, translation
from printkit.graphics.scene import Group, Page, Shape, Stroke
from printkit.sheets.options import Paper

# In millimetres from a corner: where a mark starts and ends.
_MARK_GAP = 1.5
_MARK_END = 8.0
_CUT_LINE = Color(190, 190, 190)


def sheet_count(pages: int) -> int:
    """How many folded sheets hold this many pages."""
    return math.ceil(pages / 4)


def folding_order(pages: int, *, rtl: bool) -> list[tuple[int | None, int | None]]:
    """The left and right page of each side, outermost sheet first. Pages count from 0; None is a blank.

    Blanks go before the back cover, so both covers stay outside.
    """
    total = 4 * sheet_count(pages)
    before_blanks = pages - 1 if pages > 1 else pages
    blanks = [None] * (total - pages)
    padded = [*range(before_blanks), *blanks, *range(before_blanks, pages)]
    sides = []
    for side in range(total // 2):
        early, late = padded[side], padded[total - 1 - side]
        is_back = side % 2 == 1
        if is_back != rtl:
            sides.append((early, late))
        else:
            sides.append((late, early))
    return sides


def impose(pages: Sequence[Page], *, rtl: bool) -> list[Page]:
    """Two pages a side, for printing on both sides with a flip on the short edge."""
    width, height = pages[0].width, pages[0].height
    sides = []
    for side in folding_order(len(pages), rtl=rtl):
        halves = []
        for half, index in enumerate(side):
            if index is not None:
                halves.append(Group(pages[index].nodes, translation(half * width, 0)))
        sides.append(Page(2 * width, height, tuple(halves)))
    return sides


def centred_on(paper: Paper, side: Page) -> Page:
    """An imposed side in the middle of a sheet that lies across, with marks if it must be trimmed."""
    width, height = paper.height, paper.width
    if (width, height) == (side.width, side.height):
        return side
    left = (width - side.width) / 2
    top = (height - side.height) / 2
    ticks: list[Segment] = []
    for x, across in ((left, -1), (left + side.width, 1)):
        for y, down in ((top, -1), (top + side.height, 1)):
            # Where the page's edge is the paper's, there is nothing to cut.
            if left:
                ticks += line_path([(x, y + down * _MARK_GAP), (x, y + down * _MARK_END)])
            if top:
                ticks += line_path([(x + across * _MARK_GAP, y), (x + across * _MARK_END, y)])
    # A printer cannot reach marks that lie near the paper's edge, so the cuts are drawn too.
    outline = Shape(rect_path((left, top, side.width, side.height)), stroke=Stroke(_CUT_LINE, 0.1))
    marks = Shape(tuple(ticks), stroke=Stroke(BLACK, 0.15))
    return Page(width, height, (outline, marks, Group(side.nodes, translation(left, top))))


def for_long_edge(side: Page) -> Page:
    """The back of an imposed sheet, turned upside down so that the sheet can flip on its long edge."""
    half_turn = (-1, 0, 0, -1, side.width, side.height)
    return Page(side.width, side.height, (Group(side.nodes, half_turn),))
