"""Pages in reading order → the sides of sheets that fold into a booklet."""

from collections.abc import Sequence

from printkit.graphics.geometry import translation
from printkit.graphics.scene import Group, Page


def sheet_count(pages: int) -> int:
    return -(-pages // 4)


def folding_order(pages: int, *, rtl: bool) -> list[tuple[int | None, int | None]]:
    """The left and right page of each side, outermost sheet first. Pages count from 0; None is a blank.

    Blanks go before the back cover, so both covers stay outside.
    """
    total = 4 * sheet_count(pages)
    kept = pages - 1 if pages > 1 else pages
    padded = [*range(kept), *[None] * (total - pages), *range(kept, pages)]
    sides = []
    for side in range(total // 2):
        early, late = padded[side], padded[total - 1 - side]
        sides.append((early, late) if bool(side % 2) != rtl else (late, early))
    return sides


def impose(pages: Sequence[Page], *, rtl: bool) -> list[Page]:
    """Two pages a side, for printing on both sides with a flip on the short edge."""
    width, height = pages[0].width, pages[0].height
    return [
        Page(
            2 * width,
            height,
            tuple(
                Group(pages[index].nodes, translation(half * width, 0))
                for half, index in enumerate(side)
                if index is not None
            ),
        )
        for side in folding_order(len(pages), rtl=rtl)
    ]
