"""The slices between which a column may end, and the choice of where columns and pages do end."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from printkit.booklet.blocks import LineFault
from printkit.core import limits
from printkit.core.colors import Color
from printkit.graphics.geometry import chain, rect_path, scaling, translation
from printkit.graphics.scene import Group, Node, Shape, Stroke

# What it costs to end a page before a slice. A page left one third empty costs 11.
FORCED = -1.0
CHAPTER = 0.0
SECTION = 1.5
BETWEEN = 4.0
WITHIN = 9.0
RELUCTANT = 40.0
KEEP = 1000.0

_BLANK_PAGE = 60.0
_SHRUNK_FIGURES = 6.0
# The share by which the spaces between slices may widen to fill a page.
_MOST_WIDENING = 0.6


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
    """A strip of a column that no page can split. Its `nodes` have y = 0 at its top."""

    line: int
    height: float
    nodes: tuple[Node, ...] = ()
    # Above it. This is dropped at the top of a page.
    space: float = 0.0
    # Of ending a page before it.
    cost: float = BETWEEN
    # The height at which a list's marker stands.
    middle: float | None = None
    panels: tuple[Backdrop, ...] = ()
    stretch: Stretch | None = None
    # Drawn first if a page starts here, as a table's header is.
    lead: "Slice | None" = None
    # A heading's title and level.
    bookmark: tuple[str, int] | None = None
    # The names of the anchors that lie in it.
    anchors: tuple[str, ...] = ()


# The slices of each column of one page.
PageColumns = Sequence[Sequence[Slice]]


def placed(nodes: Sequence[Node], x: float, y: float, scale: float = 1.0) -> Group:
    """The nodes scaled, and then moved to (x, y)."""
    return Group(tuple(nodes), chain(scaling(scale), translation(x, y)))


def natural_height(slices: Sequence[Slice]) -> float:
    """Of the slices one under another, with nothing stretched."""
    if not slices:
        return 0
    return sum(part.space + part.height for part in slices) - slices[0].space


def least_height(slices: Sequence[Slice]) -> float:
    """Of the slices as a column of their own, with their figures as small as they may be."""
    slices = _with_lead(slices)
    return natural_height(slices) - sum(part.stretch.shrink for part in slices if part.stretch)


def anchors_in(slices: Sequence[Slice]) -> tuple[str, ...]:
    """The names of all their anchors."""
    names: list[str] = []
    for part in slices:
        names += part.anchors
    return tuple(names)


def joined(slices: Sequence[Slice]) -> Slice:
    """Several slices as one."""
    height = natural_height(slices)
    return Slice(slices[0].line, height, stack(slices, height), anchors=anchors_in(slices))


def stack(slices: Sequence[Slice], room: float) -> tuple[Node, ...]:
    """Draws slices from the top down. Figures grow or shrink to fill the `room`, and then spaces widen."""
    slices = _with_lead(slices)
    spare = room - natural_height(slices)
    reaches = [_reach(part, spare) for part in slices]
    share = max(-1.0, min(1.0, spare / (sum(reaches) or 1)))
    spare -= share * sum(reaches)
    spaces = sum(part.space for part in slices[1:])
    widening = 1 + max(0.0, min(_MOST_WIDENING, spare / (spaces or 1)))
    nodes: list[Node] = []
    tops: dict[Backdrop, float] = {}
    bottoms: dict[Backdrop, float] = {}
    y = 0.0
    for part, reach in zip(slices, reaches, strict=True):
        if nodes:
            y += part.space * widening
        drawn = part.nodes
        if part.stretch:
            drawn += part.stretch.draw(share * reach)
        nodes.append(placed(drawn, 0, y))
        bottom = y + part.height + share * reach
        for panel in part.panels:
            tops.setdefault(panel, y)
            bottoms[panel] = bottom
        y = bottom
    grounds = [_ground(panel, tops[panel], bottoms[panel]) for panel in tops]
    return (*grounds, *nodes)


def _with_lead(slices: Sequence[Slice]) -> Sequence[Slice]:
    if slices and slices[0].lead:
        return [slices[0].lead, *slices]
    return slices


def _reach(part: Slice, spare: float) -> float:
    """How much of the spare height, or of the lack of it, a slice can take up."""
    if not part.stretch:
        return 0
    return part.stretch.grow if spare > 0 else part.stretch.shrink


def _ground(panel: Backdrop, top: float, bottom: float) -> Shape:
    edge = Stroke(panel.edge, 0.25) if panel.edge else None
    return Shape(rect_path((panel.left, top, panel.width, bottom - top), 2), panel.fill, edge)


class Emptiness(NamedTuple):
    """What a wholly empty column costs, and a wholly empty page at the end of the text or before a break."""

    column: float
    last_page: float


# The text runs on, and its last page ends where it ends.
RUNNING = Emptiness(column=100.0, last_page=0.0)
# All pages are about equally full.
EVEN = Emptiness(column=100.0, last_page=100.0)
# Columns are full, and what is to spare gathers on the last page.
FULL = Emptiness(column=800.0, last_page=80.0)


class Breaks(NamedTuple):
    """The slices of each page and their total cost. With two columns, each entry is half a page."""

    pages: list[Sequence[Slice]]
    cost: float


class _Way(NamedTuple):
    """The cheapest way to reach a break: where its last column starts, and the count of columns there."""

    cost: float
    start: int
    count_before: int


def paginate(
    slices: Sequence[Slice],
    room: float,
    covers: int | None = None,
    columns: int = 1,
    emptiness: Emptiness = RUNNING,
) -> Breaks:
    """Chooses all the breaks together, at the lowest total cost.

    With `covers`, it prefers a number of pages that with those makes a multiple of four.
    """
    cycle = columns if covers is None else 4 * columns
    # ways[end][count] sets slices[:end] in `count` columns. Only the count's remainder by `cycle` matters.
    ways: list[dict[int, _Way]] = [{} for _ in range(len(slices) + 1)]
    ways[0][0] = _Way(0.0, 0, 0)
    for start in range(len(slices)):
        for end, empty, squeeze in _possible_columns(slices, start, room):
            is_last = end == len(slices) or slices[end].cost == FORCED
            known = ways[end]
            for count, way in ways[start].items():
                if is_last:
                    unused = -(count + 1) % columns
                    cost = way.cost + (squeeze + emptiness.last_page * ((empty + unused) / columns) ** 2)
                else:
                    unused = 0
                    cost = way.cost + (squeeze + emptiness.column * empty**2) + slices[end].cost
                after = (count + 1 + unused) % cycle
                if after not in known or cost < known[after].cost:
                    known[after] = _Way(cost, start, count)
    endings = []
    for count, way in ways[-1].items():
        blank_pages = 0 if covers is None else -(count // columns + covers) % 4
        endings.append((way.cost + _BLANK_PAGE * blank_pages, count))
    total, count = min(endings)
    chosen = _traced_back(slices, ways, count, columns)
    if len(chosen) > limits.BOOKLET_PAGES * columns:
        raise LineFault(
            f"the text runs past the limit of {limits.BOOKLET_PAGES} pages. Cut it.", slices[-1].line
        )
    return Breaks(chosen, total)


def _possible_columns(slices: Sequence[Slice], start: int, room: float) -> Iterator[tuple[int, float, float]]:
    """Each end of a column from `start`, the share left empty, and the cost of shrinking its figures."""
    first = slices[start]
    height = (first.lead.height if first.lead else 0) - first.space
    shrink = grow = 0.0
    for position in range(start, len(slices)):
        part = slices[position]
        if position > start and part.cost == FORCED:
            return
        height += part.space + part.height
        if part.stretch:
            shrink += part.stretch.shrink
            grow += part.stretch.grow
        if height - shrink > room:
            if position == start:
                raise LineFault("this is taller than a page. Shorten it, or split it in two.", part.line)
            return
        if height > room:
            yield position + 1, 0.0, _SHRUNK_FIGURES * ((height - room) / shrink) ** 2
        else:
            yield position + 1, max(0.0, room - height - grow / 2) / room, 0.0


def _traced_back(
    slices: Sequence[Slice], ways: list[dict[int, _Way]], count: int, columns: int
) -> list[Sequence[Slice]]:
    """The columns of the way that ends with that count, with an empty one for each that a break skips."""
    chosen: list[Sequence[Slice]] = []
    end = len(slices)
    while end:
        way = ways[end][count]
        chosen += [()] * ((count - way.count_before - 1) % columns)
        chosen.append(slices[way.start : end])
        end = way.start
        count = way.count_before
    return chosen[::-1]


def in_pages(filled: Sequence[Sequence[Slice]], columns: int, room: float) -> list[PageColumns]:
    """Groups columns into pages. On the last page, and before a page break, they end level."""
    pages: list[PageColumns] = []
    for first in range(0, len(filled), columns):
        page: PageColumns = filled[first : first + columns]
        following = filled[first + columns : first + columns + 1]
        if columns > 1 and (not following or following[0][0].cost == FORCED):
            page = balanced([*page[0], *page[1]], room)
        pages.append(page)
    return pages


def balanced(slices: Sequence[Slice], room: float) -> PageColumns:
    """The slices in two columns that are as nearly level as good breaks allow."""

    def badness(cut: int) -> tuple[bool, float]:
        first, second = slices[:cut], slices[cut:]
        overflows = max(least_height(first), least_height(second)) > room
        # It looks better if the first column is the longer.
        height = max(natural_height(first), natural_height(second) + 3)
        return overflows, height + (second[0].cost / 2 if second else 0)

    cut = min(range(1, len(slices) + 1), key=badness, default=0)
    return [slices[:cut], slices[cut:]]
