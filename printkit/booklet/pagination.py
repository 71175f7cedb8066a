"""Where pages end. All the breaks are chosen together, so that no page is left much emptier than the rest."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit import limits
from printkit.booklet.blocks import LineFault
from printkit.booklet.slices import FORCED, Slice

_EMPTY_PAGE = 100.0
_BLANK_PAGE = 60.0
_SHRUNK_FIGURES = 6.0


class Breaks(NamedTuple):
    pages: list[Sequence[Slice]]
    cost: float


def paginate(slices: Sequence[Slice], room: float, covers: int | None = None) -> Breaks:
    """With `covers`, prefer a number of pages that with those makes a multiple of four."""
    cycle = 1 if covers is None else 4
    # best[end][pages % cycle] is the lowest cost of setting slices[:end], and where its last page starts.
    best: list[dict[int, tuple[float, int]]] = [{0: (0.0, 0)}, *({} for _ in slices)]
    for start, first in enumerate(slices):
        height = (first.lead.height if first.lead else 0) - first.space
        shrink = grow = 0.0
        for end in range(start + 1, len(slices) + 1):
            part = slices[end - 1]
            height += part.space + part.height
            if part.stretch:
                shrink, grow = shrink + part.stretch.shrink, grow + part.stretch.grow
            if height - shrink > room:
                if end == start + 1:
                    raise LineFault("this is taller than a page. Shorten it, or split it in two.", part.line)
                break
            following = slices[end].cost if end < len(slices) else FORCED
            if height > room:
                cost = _SHRUNK_FIGURES * ((height - room) / shrink) ** 2
            elif following == FORCED and covers is None:
                cost = 0.0
            else:
                cost = _EMPTY_PAGE * (max(0.0, room - height - grow / 2) / room) ** 2
            for pages, (so_far, _) in best[start].items():
                total, after = so_far + cost + max(following, 0), (pages + 1) % cycle
                if after not in best[end] or total < best[end][after][0]:
                    best[end][after] = (total, start)
            if following == FORCED:
                break
    blanks = {pages: -(pages + (covers or 0)) % cycle for pages in best[-1]}
    total, pages = min((cost + _BLANK_PAGE * blanks[pages], pages) for pages, (cost, _) in best[-1].items())
    chosen, end = [], len(slices)
    while end:
        start = best[end][pages][1]
        chosen.append(slices[start:end])
        end, pages = start, (pages - 1) % cycle
    if len(chosen) > limits.BOOKLET_PAGES:
        raise LineFault(
            f"the text runs past the limit of {limits.BOOKLET_PAGES} pages. Cut it.", slices[-1].line
        )
    return Breaks(chosen[::-1], total)
