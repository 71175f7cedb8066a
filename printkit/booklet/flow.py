"""Sets a booklet's blocks as slices: headings, paragraphs, lists, call-outs and the space between."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from printkit.booklet import pagination as cost
from printkit.booklet.blocks import (
    Block,
    Callout,
    Definition,
    Divider,
    Figures,
    Heading,
    LineFault,
    Listing,
    Lookup,
    Paragraph,
    plain_paragraph,
)
from printkit.booklet.column import Column, TooWide
from printkit.booklet.figures import (
    MOST_OF_PAGE,
    caption_widths,
    figure_gap,
    figure_slices,
    natural_widths,
    sized_for,
)
from printkit.booklet.pagination import Backdrop, Slice, joined, natural_height, placed
from printkit.booklet.tables import lookup_slices, table_slices
from printkit.core.colors import WHITE
from printkit.graphics.geometry import circle_path, line_path, rect_path
from printkit.graphics.scene import Node, Shape, Stroke


class _Space(NamedTuple):
    above: float
    below: float


# By level, in ems of the body type.
_HEADING_SIZES = {1: 1.42, 2: 1.2, 3: 1.02}
_HEADING_SPACES = {1: _Space(1.7, 0.8), 2: _Space(1.25, 0.3), 3: _Space(0.9, 0.15)}
# Text that would be narrower than this many ems goes under a figure, and not beside it.
_NARROWEST_TEXT = 11


def flow(column: Column, blocks: Sequence[Block], depth: int = 0) -> list[Slice]:
    """The blocks one under another. `depth` counts the lists around them."""
    slices: list[Slice] = []
    before: Block | None = None
    starts_page = False
    position = 0
    while position < len(blocks):
        block = blocks[position]
        position += 1
        if isinstance(block, Divider) and block.kind == "back":
            raise LineFault("a back cover cannot start here. Mark one, outside any list.", block.line)
        if isinstance(block, Divider) and block.kind == "page":
            starts_page = True
            continue
        made: list[Slice] = []
        if isinstance(block, Figures) and block.side:
            made, taken = _figure_beside_text(column, block, blocks[position:], depth)
            position += taken
        made = made or _cached_slices(column, block, depth)
        if made:
            space = column.theme.em * _space_between(before, block, depth)
            penalty = cost.FORCED if starts_page else _cost_between(before, block)
            slices += [replace(made[0], space=space, cost=penalty), *made[1:]]
            before = block
            starts_page = False
    return slices


def _space(block: Block | None, depth: int) -> _Space:
    if isinstance(block, Heading):
        return _HEADING_SPACES[min(block.level, 3)]
    if isinstance(block, Paragraph | Listing | Definition | Lookup | None):
        return _Space(0.25, 0.25) if depth else _Space(0.55, 0.55)
    return _Space(0.9, 0.9)


def _space_between(before: Block | None, block: Block, depth: int) -> float:
    above = _space(block, depth).above
    if isinstance(before, Heading):
        above /= 2
    return max(_space(before, depth).below, above)


def _cost_between(before: Block | None, block: Block) -> float:
    if isinstance(before, Heading):
        return cost.KEEP
    if isinstance(block, Heading):
        return cost.CHAPTER if block.level == 1 else cost.SECTION
    if isinstance(block, Listing) and block.letters:
        return cost.KEEP
    # A picture that opens a page has nothing above it to say what it shows.
    if isinstance(block, Figures) and not block.side:
        return cost.RELUCTANT
    if isinstance(before, Paragraph) and before.text.endswith(":"):
        return cost.RELUCTANT
    if isinstance(block, Callout):
        return cost.SECTION if block.kind == "example" else cost.WITHIN
    return cost.BETWEEN


def _cached_slices(column: Column, block: Block, depth: int) -> list[Slice]:
    """A text with page numbers is set several times over, and few of its blocks change."""
    key = (id(block), depth, column.left, column.width, column.theme.zoom)
    if key not in column.already_set:
        # The block is kept too, so that no other can take its id.
        column.already_set[key] = block, _slices(column, block, depth)
    return column.already_set[key][1]


def _slices(column: Column, block: Block, depth: int) -> list[Slice]:
    match block:
        case Paragraph():
            return column.lines(block, column.style())
        case Heading():
            return [_heading(column, block)]
        case Listing():
            return _listing(column, block, depth)
        case Callout():
            return _callout(column, block)
        case Definition():
            return _definition(column, block, depth)
        case Lookup():
            return lookup_slices(column, block)
        case Figures():
            return figure_slices(column, block)
        case Divider():
            return [Slice(block.line, 0.2, (_rule(column, 0.1, Stroke(column.theme.colors["rule"], 0.2)),))]
    return table_slices(column, block)


def _figure_beside_text(
    column: Column, figures: Figures, following: Sequence[Block], depth: int
) -> tuple[list[Slice], int]:
    """One slice with the figure and the text beside it, and how many of the `following` blocks that took.

    There is no slice if no text can stand there.
    """
    em = column.theme.em
    figures = sized_for(column, figures)
    widths = map(max, natural_widths(column, figures), caption_widths(column, figures))
    width = sum(widths) + figure_gap(figures, em) * (len(figures.pictures) - 1)
    if not figures.is_exact:
        width = min(width, 0.45 * column.width)
    text_width = column.width - width - 1.2 * em
    if text_width < _NARROWEST_TEXT * em:
        return [], 0
    if figures.side == "start":
        figure_part = column.part(0, width)
        text_part = column.part(column.width - text_width, text_width)
    else:
        figure_part = column.part(column.width - width, width)
        text_part = column.part(0, text_width)
    figure = joined(figure_slices(figure_part, figures))
    beside: list[Slice] = []
    taken = 0
    for block in following:
        # A block that would have hardly a line beside the figure goes under it.
        is_full = taken and natural_height(beside) > figure.height - 2 * em
        if is_full or not isinstance(block, Paragraph | Listing | Callout | Definition):
            break
        try:
            longer = flow(text_part, following[: taken + 1], depth)
        except TooWide:
            break
        if natural_height(longer) > MOST_OF_PAGE * column.page_height:
            break
        beside = longer
        taken += 1
        if isinstance(block, Listing) and block.letters:
            # Only its key stands beside a labelled piece.
            break
    if not beside:
        return [], 0
    text = joined(beside)
    height = max(figure.height, text.height)
    both = Slice(figures.line, height, figure.nodes + text.nodes, anchors=figure.anchors + text.anchors)
    return [both], taken


def _rule(column: Column, y: float, stroke: Stroke) -> Shape:
    """From left to right in any language, as stored builds have it."""
    return Shape(line_path([(column.left, y), (column.left + column.width, y)]), stroke=stroke)


def _heading(column: Column, heading: Heading) -> Slice:
    theme = column.theme
    level = min(heading.level, 3)
    is_banded = level == 1 and not theme.low_ink
    color = theme.accent
    pad = 0.0
    if is_banded:
        color = WHITE
        pad = 0.8 * theme.em
    elif level == 3:
        color = theme.colors["text"]
    style = column.style(_HEADING_SIZES[level], bold=True, color=color, line_height=1.35)
    part = column.inset(pad, pad).whole(heading.title, style)
    if level == 1:
        height = part.height + 0.5 * theme.em
        if is_banded:
            ground = Shape(rect_path((column.left, 0, column.width, height), 1.6), theme.accent)
        else:
            ground = _rule(column, height - 0.2, Stroke(theme.accent, 0.4))
        part = replace(part, height=height, nodes=(ground, placed(part.nodes, 0, 0.25 * theme.em)))
    title = " ".join(heading.title.text.split())
    if title and heading.level <= 3:
        part = replace(part, bookmark=(title, heading.level))
    return part


def _listing(column: Column, listing: Listing, depth: int) -> list[Slice]:
    em = column.theme.em
    labels = list(listing.letters)
    if listing.first is not None and not labels:
        numbers = range(listing.first, listing.first + len(listing.items))
        labels = [column.context.language.show(number) for number in numbers]
    indent = em * 1.2
    if labels:
        indent = em * (1.35 + 0.55 * max(map(len, labels)))
    slices: list[Slice] = []
    for position, item in enumerate(listing.items):
        blank = Slice(listing.line, 1.4 * em)
        first, *rest = flow(column.inset(indent), item, depth + 1) or [blank]
        y = 0.7 * em if first.middle is None else first.middle
        if labels:
            label = plain_paragraph(labels[position], listing.line)
            marker = capsule(column.part(0, indent - 0.6 * em), label, y, filled=not depth)
        else:
            marker = _bullet(column, y, depth)
        space = 0.2 if depth else 0.35
        if listing.items[position - 1]:
            space = max(space, _space(listing.items[position - 1][-1], depth + 1).below)
        penalty = cost.RELUCTANT if listing.letters else cost.BETWEEN + 2
        slices.append(replace(first, nodes=(*marker, *first.nodes), space=em * space, cost=penalty))
        slices += [replace(part, cost=max(part.cost, cost.WITHIN)) for part in rest]
    return slices


def _bullet(column: Column, y: float, depth: int) -> tuple[Node, ...]:
    theme = column.theme
    dot = circle_path(column.x(0.4 * theme.em), y, 0.17 * theme.em)
    if depth:
        return (Shape(dot, stroke=Stroke(theme.accent, 0.2)),)
    return (Shape(dot, theme.accent),)


def capsule(column: Column, label: Paragraph, y: float, *, filled: bool) -> tuple[Node, ...]:
    """A list's number or letter, in a capsule as wide as the column whose middle is at `y`."""
    theme = column.theme
    radius = 0.62 * theme.em
    outline = rect_path((column.left, y - radius, column.width, 2 * radius), radius)
    if filled and not theme.low_ink:
        ground = Shape(outline, theme.accent)
        color = WHITE
    else:
        ground = Shape(outline, stroke=Stroke(theme.accent, 0.2))
        color = theme.accent
    block = column.measure(label, column.style(0.85, bold=True, align="center", color=color))
    return (ground, *column.draw(label, block, y - block.height / 2))


def _definition(column: Column, definition: Definition, depth: int) -> list[Slice]:
    term = column.whole(definition.term, column.style(bold=True, color=column.theme.accent))
    meaning = flow(column.inset(column.theme.em), definition.blocks, depth + 1)
    if meaning:
        meaning[0] = replace(meaning[0], space=0.0, cost=cost.KEEP)
    return [term, *meaning]


def _callout(column: Column, callout: Callout) -> list[Slice]:
    theme = column.theme
    color = theme.colors.get(callout.kind, theme.accent)
    inner = column.inset(theme.em, theme.em)
    slices = flow(inner, callout.blocks)
    if callout.title:
        if slices:
            slices[0] = replace(slices[0], space=0.4 * slices[0].space, cost=cost.KEEP)
        slices.insert(0, inner.whole(callout.title, column.style(bold=True, color=color)))
    if not slices:
        return []
    pad = Slice(callout.line, 0.7 * theme.em, cost=cost.KEEP)
    slices = [pad, replace(slices[0], space=0.0, cost=cost.KEEP), *slices[1:], pad]
    has_edge = theme.low_ink or callout.kind in ("warning", "caution")
    panel = Backdrop(column.left, column.width, theme.tint(color), color if has_edge else None)
    return [
        replace(part, panels=(panel, *part.panels), cost=max(part.cost, cost.RELUCTANT)) for part in slices
    ]
