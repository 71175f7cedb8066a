"""The slices between which a page may end, and the choice of where pages do end."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from printkit.booklet.blocks import LineFault
from printkit.core import limits
from printkit.core.colors import Color
from printkit.graphics.geometry import chain, rect_path, scaling, translation
from printkit.graphics.scene import Group, Node, Shape, Stroke

# Text is a column of slices: the pieces between which a page may end.


# What it costs to end a page before a slice. A page left one third empty costs 11.
FORCED = -1.0
CHAPTER = 0.0
SECTION = 1.5
BETWEEN = 4.0
WITHIN = 9.0
RELUCTANT = 40.0
KEEP = 1000.0


class Backdrop(Struct, frozen=True, eq=False):
    """The ground behind a run of slices."""

    left: float
    width: float
    fill: Color | None
    edge: Color | None


class Stretch(Struct, frozen=True):
    """A figure may lose `shrink` or gain `grow` millimetres; `draw` takes the change."""

    shrink: float
    grow: float
    draw: Callable[[float], tuple[Node, ...]]


class Slice(Struct, frozen=True):
    """`nodes` have y = 0 at the slice's top. `space` above it is dropped at the top of a page.

    `lead` is drawn first if a page starts here, as a table's header is. `middle` is the height at
    which a list's marker stands.
    """

    line: int
    height: float
    nodes: tuple[Node, ...] = ()
    space: float = 0.0
    cost: float = BETWEEN
    middle: float | None = None
    panels: tuple[Backdrop, ...] = ()
    stretch: Stretch | None = None
    lead: "Slice | None" = None
    bookmark: tuple[str, int] | None = None


def placed(nodes: Sequence[Node], x: float, y: float, scale: float = 1.0) -> Group:
    return Group(tuple(nodes), chain(scaling(scale), translation(x, y)))


def natural_height(slices: Sequence[Slice]) -> float:
    return sum(part.space + part.height for part in slices) - (slices[0].space if slices else 0)


def stack(slices: Sequence[Slice], room: float) -> tuple[Node, ...]:
    """Slices from the top down. Figures give or take what they can of the difference; then spaces widen."""
    if slices and slices[0].lead:
        slices = [slices[0].lead, *slices]
    spare = room - natural_height(slices)
    ranges = [
        (each.stretch.grow if spare > 0 else each.stretch.shrink) if each.stretch else 0 for each in slices
    ]
    share = max(-1.0, min(1.0, spare / (sum(ranges) or 1)))
    spare -= share * sum(ranges)
    widen = 1 + max(0.0, min(0.6, spare / (sum(part.space for part in slices[1:]) or 1)))
    nodes: list[Node] = []
    spans: dict[Backdrop, tuple[float, float]] = {}
    y = 0.0
    for at, (part, reach) in enumerate(zip(slices, ranges, strict=True)):
        y += part.space * widen if at else 0
        nodes.append(placed(part.nodes + (part.stretch.draw(share * reach) if part.stretch else ()), 0, y))
        top, y = y, y + part.height + share * reach
        for panel in part.panels:
            spans[panel] = (spans.get(panel, (top,))[0], y)
    grounds = [
        Shape(
            rect_path((panel.left, top, panel.width, bottom - top), 2),
            panel.fill,
            Stroke(panel.edge, 0.25) if panel.edge else None,
        )
        for panel, (top, bottom) in spans.items()
    ]
    return (*grounds, *nodes)


# Where pages end. All the breaks are chosen together, so that no page is left much emptier than the rest.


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
