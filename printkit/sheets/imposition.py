"""Arranges a booklet's pages on the sheets that fold into it."""

import math
from collections.abc import Sequence

from printkit.graphics.geometry import translation
from printkit.graphics.scene import Group, Page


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


def for_long_edge(side: Page) -> Page:
    """The back of an imposed sheet, turned upside down so that the sheet can flip on its long edge."""
    half_turn = (-1, 0, 0, -1, side.width, side.height)
    return Page(side.width, side.height, (Group(side.nodes, half_turn),))
