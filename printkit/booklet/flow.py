"""Blocks → slices: headings, paragraphs, lists and call-outs, and the space between them."""

from collections.abc import Sequence

from msgspec.structs import replace

from printkit.booklet import slices as cost
from printkit.booklet.blocks import Block, Callout, Divider, Figures, Heading, LineFault, Listing, Paragraph
from printkit.booklet.column import Column
from printkit.booklet.figures import figure_slices
from printkit.booklet.slices import Backdrop, Slice, placed
from printkit.booklet.tables import table_slices
from printkit.geometry import circle_path, line_path, rect_path
from printkit.scene import Node, Shape, Stroke
from printkit.text.spans import Span
from printkit.values.colors import WHITE

# By level: the type's size and the space above and below, all in ems of the body type.
_HEADINGS = {1: (1.42, 1.7, 0.8), 2: (1.2, 1.25, 0.3), 3: (1.02, 0.9, 0.15)}


def flow(column: Column, blocks: Sequence[Block], depth: int = 0) -> list[Slice]:
    """`depth` counts the lists around these blocks."""
    slices: list[Slice] = []
    before: Block | None = None
    new_page = False
    for block in blocks:
        if isinstance(block, Divider) and block.kind != "rule":
            if block.kind == "back":
                raise LineFault("a back cover cannot start here. Mark one, outside any list.", block.line)
            new_page = True
        elif made := _slices(column, block, depth):
            space = column.theme.em * max(_space(before, depth)[1], _space(block, depth)[0])
            if isinstance(before, Heading):
                space = column.theme.em * max(_space(before, depth)[1], _space(block, depth)[0] / 2)
            penalty = cost.FORCED if new_page else _cost_between(before, block)
            slices += [replace(made[0], space=space, cost=penalty), *made[1:]]
            before, new_page = block, False
    return slices


def _space(block: Block | None, depth: int) -> tuple[float, float]:
    if isinstance(block, Heading):
        return _HEADINGS[min(block.level, 3)][1:]
    if isinstance(block, Paragraph | Listing | None):
        return (0.25, 0.25) if depth else (0.55, 0.55)
    return (0.9, 0.9)


def _cost_between(before: Block | None, block: Block) -> float:
    if isinstance(before, Heading):
        return cost.KEEP
    if isinstance(block, Heading):
        return cost.CHAPTER if block.level == 1 else cost.SECTION
    # A picture that opens a page has nothing above it to say what it shows.
    if isinstance(block, Figures) or (isinstance(before, Paragraph) and before.text.endswith(":")):
        return cost.RELUCTANT
    if isinstance(block, Callout) and block.kind == "example":
        return cost.SECTION
    return cost.WITHIN if isinstance(block, Callout) else cost.BETWEEN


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
        case Figures():
            return figure_slices(column, block)
        case Divider():
            return [Slice(block.line, 0.2, (_rule(column, 0.1, Stroke(column.theme.colors["rule"], 0.2)),))]
    return table_slices(column, block)


def _rule(column: Column, y: float, stroke: Stroke) -> Shape:
    return Shape(line_path([(column.left, y), (column.left + column.width, y)]), stroke=stroke)


def _heading(column: Column, heading: Heading) -> Slice:
    theme, level = column.theme, min(heading.level, 3)
    banded = level == 1 and not theme.low_ink
    color = WHITE if banded else theme.accent if level < 3 else theme.colors["text"]
    style = column.style(_HEADINGS[level][0], bold=True, color=color, line_height=1.35)
    pad = 0.8 * theme.em if banded else 0.0
    part = column.inset(pad, pad).whole(heading.title, style)
    if level == 1:
        height = part.height + 0.5 * theme.em
        ground = (
            Shape(rect_path((column.left, 0, column.width, height), 1.6), theme.accent)
            if banded
            else _rule(column, height - 0.2, Stroke(theme.accent, 0.4))
        )
        part = replace(part, height=height, nodes=(ground, placed(part.nodes, 0, 0.25 * theme.em)))
    title = " ".join(heading.title.text.split())
    return replace(part, bookmark=(title, heading.level) if title and heading.level <= 3 else None)


def _listing(column: Column, listing: Listing, depth: int) -> list[Slice]:
    em = column.theme.em
    digits = 0 if listing.first is None else len(str(listing.first + len(listing.items) - 1))
    indent = em * (1.35 + 0.55 * max(digits, 1) if digits else 1.2)
    slices: list[Slice] = []
    for at, item in enumerate(listing.items):
        blank = Slice(listing.line, 1.4 * em)
        first, *rest = flow(column.inset(indent), item, depth + 1) or [blank]
        y = 0.7 * em if first.middle is None else first.middle
        if listing.first is None:
            marker = _bullet(column, y, depth)
        else:
            number = Paragraph(listing.line, (Span(column.edition.language.show(listing.first + at)),))
            marker = _number(column.part(0, indent - 0.6 * em), number, y, filled=not depth)
        after = _space(listing.items[at - 1][-1], depth + 1)[1] if listing.items[at - 1] else 0
        space = em * max(after, 0.2 if depth else 0.35)
        slices.append(replace(first, nodes=(*marker, *first.nodes), space=space, cost=cost.BETWEEN + 2))
        slices += [replace(part, cost=max(part.cost, cost.WITHIN)) for part in rest]
    return slices


def _bullet(column: Column, y: float, depth: int) -> tuple[Node, ...]:
    em, accent = column.theme.em, column.theme.accent
    dot = circle_path(column.x(0.4 * em), y, 0.17 * em)
    return (Shape(dot, stroke=Stroke(accent, 0.2)) if depth else Shape(dot, accent),)


def _number(column: Column, number: Paragraph, y: float, *, filled: bool) -> tuple[Node, ...]:
    theme, filled = column.theme, filled and not column.theme.low_ink
    style = column.style(0.85, bold=True, align="center", color=WHITE if filled else theme.accent)
    block, radius = column.measure(number, style), 0.62 * theme.em
    disc = rect_path((column.left, y - radius, column.width, 2 * radius), radius)
    ground = Shape(disc, theme.accent) if filled else Shape(disc, stroke=Stroke(theme.accent, 0.2))
    return (ground, *column.draw(number, block, y - block.height / 2))


def _callout(column: Column, callout: Callout) -> list[Slice]:
    theme = column.theme
    color = theme.colors.get(callout.kind, theme.accent)
    inner = column.inset(theme.em, theme.em)
    slices = flow(inner, callout.blocks)
    if callout.title:
        title = inner.whole(callout.title, column.style(bold=True, color=color))
        spaced = [replace(each, space=0.4 * each.space, cost=cost.KEEP) for each in slices[:1]]
        slices = [title, *spaced, *slices[1:]]
    if not slices:
        return []
    pad = Slice(callout.line, 0.7 * theme.em, cost=cost.KEEP)
    slices = [pad, replace(slices[0], space=0.0, cost=cost.KEEP), *slices[1:], pad]
    edged = theme.low_ink or callout.kind in ("warning", "caution")
    panel = Backdrop(column.left, column.width, theme.tint(color), color if edged else None)
    return [
        replace(part, panels=(panel, *part.panels), cost=max(part.cost, cost.RELUCTANT)) for part in slices
    ]
