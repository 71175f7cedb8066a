"""Sets a booklet's blocks as slices: headings, paragraphs, lists, figures and tables."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from printkit.booklet import pagination as cost
from printkit.booklet.blocks import (
    Block,
    Callout,
    Divider,
    Figures,
    Heading,
    LineFault,
    Listing,
    Paragraph,
    Table,
)
from printkit.booklet.column import Column
from printkit.booklet.pagination import (
    KEEP,
    RELUCTANT,
    Backdrop,
    Slice,
    Stretch,
    natural_height,
    placed,
    stack,
)
from printkit.core.colors import WHITE
from printkit.graphics.geometry import circle_path, line_path, rect_path
from printkit.graphics.scene import Node, Shape, Stroke
from printkit.graphics.text.markup import Span
from printkit.graphics.text.typesetter import TextStyle

# Pictures with their captions → a slice for each row, which no page can split.


# In millimetres: a picture whose size the author left open, and the least room that any picture gets.
_USUAL_HEIGHT = 42.0
_NARROWEST = 6.0
_SHRINK, _GROW = 0.25, 0.25


def picture_scales(figures: Figures, zoom: float, usual_height: float) -> list[float]:
    """Pictures without a size share one scale, so that a piece is as large in each."""
    tallest = max((picture.height for picture in figures.pictures if picture.scale is None), default=1.0)
    return [zoom * (picture.scale or min(1.0, usual_height / tallest)) for picture in figures.pictures]


def figure_gap(figures: Figures, em: float) -> float:
    return em * (2.2 if figures.steps else 1.2)


def figure_slices(column: Column, figures: Figures, usual_height: float = _USUAL_HEIGHT) -> list[Slice]:
    """One row, unless the captions' words need more."""
    style = column.style(0.88, align="center", color=column.theme.colors["quiet"])
    leasts = [max(_NARROWEST, column.longest_word(caption, style)) for caption in figures.captions]
    count, gap = len(leasts), figure_gap(figures, column.theme.em)
    across = count
    if sum(leasts) + gap * (count - 1) > column.width:
        most = max(1, int((column.width + gap) // (max(leasts) + gap)))
        across = -(-count // -(-count // most))
    slices = []
    for part in (slice(start, start + across) for start in range(0, count, across)):
        row = replace(figures, pictures=figures.pictures[part], captions=figures.captions[part])
        slices.append(_row(column, row, leasts[part], style, usual_height))
    return [slices[0], *(replace(part, space=gap / 2, cost=RELUCTANT) for part in slices[1:])]


def _row(column: Column, figures: Figures, leasts: list[float], style: TextStyle, usual: float) -> Slice:
    theme, pictures = column.theme, figures.pictures
    gap, drop = figure_gap(figures, theme.em), 0.45 * theme.em
    scales = picture_scales(figures, theme.zoom, usual)
    widths = [picture.width * scale for picture, scale in zip(pictures, scales, strict=True)]
    tallest = max(picture.height * scale for picture, scale in zip(pictures, scales, strict=True))
    slots = _slots(widths, leasts, column.width - gap * (len(pictures) - 1))
    most = min(0.8 * column.page_height / tallest, *(s / w for s, w in zip(slots, widths, strict=True)))
    height = tallest * min(1.0, most)
    parts = [column.part(sum(slots[:at]) + gap * at, slot) for at, slot in enumerate(slots)]
    captions = [
        part.whole(caption, style)
        for part, caption in zip(parts, figures.captions, strict=True)
        if caption.spans
    ]

    def draw(change: float) -> tuple[Node, ...]:
        high = height + change
        nodes: list[Node] = []
        edges = []
        for part, picture, wanted in zip(parts, pictures, scales, strict=True):
            scale = wanted * high / tallest
            beside = (part.width - picture.width * scale) / 2
            nodes.append(
                column.place(picture, part.left + beside, (high - picture.height * scale) / 2, scale)
            )
            edges.append((part.x(beside), part.x(part.width - beside)))
        if figures.steps:
            nodes += [_arrow(column, (a[1] + b[0]) / 2, high / 2, gap / 4) for a, b in pairwise(edges)]
        return (*nodes, *(placed(caption.nodes, 0, high + drop) for caption in captions))

    below = max((drop + caption.height for caption in captions), default=0.0)
    grow = min(height * _GROW, tallest * most - height)
    return Slice(figures.line, height + below, stretch=Stretch(height * _SHRINK, grow, draw))


def _slots(widths: list[float], leasts: list[float], room: float) -> list[float]:
    """Equal where the pictures allow it, since captions need room too."""
    if max(*widths, *leasts) * len(widths) <= room or len(widths) == 1:
        return [room / len(widths)] * len(widths)
    wanted = [max(pair) for pair in zip(widths, leasts, strict=True)]
    if sum(wanted) <= room:
        return [width + (room - sum(wanted)) / len(wanted) for width in wanted]
    share = (room - sum(leasts)) / (sum(wanted) - sum(leasts))
    return [least + (width - least) * share for least, width in zip(leasts, wanted, strict=True)]


def _arrow(column: Column, x: float, y: float, size: float) -> Shape:
    forward = -size / 2 if column.rtl else size / 2
    stroke = Stroke(column.theme.accent, 0.4 * size, "round", "round")
    return Shape(
        line_path([(x - forward, y - size), (x + forward, y), (x - forward, y + size)]), None, stroke
    )


# A table → a slice for each row.


Cell = Paragraph | Figures
_PICTURE_HEIGHT = 16.0
_UNBOUNDED = 10_000.0


def table_slices(column: Column, table: Table) -> list[Slice]:
    theme = column.theme
    pad = min(0.55 * theme.em, column.width / len(table.aligns) / 8)
    plain = [column.style(0.95, align=align) for align in table.aligns]
    strong = [column.style(0.9, align=align, bold=True, color=theme.accent) for align in table.aligns]
    styled = ([(table.header, strong)] if table.header else []) + [(row, plain) for row in table.rows]
    widths = _widths(column, styled, column.width - 2 * pad * len(plain), len(plain))
    parts = [column.part(sum(widths[:at]) + pad * (2 * at + 1), width) for at, width in enumerate(widths)]
    slices: list[Slice] = []
    for at, (row, styles) in enumerate(styled):
        cells = [_cell(*each) for each in zip(parts, row, styles, strict=True)]
        pictured = any(isinstance(cell, Figures) for cell in row)
        height = max(cell.height for cell in cells) + (1.1 if pictured else 0.6) * theme.em
        nodes: list[Node] = []
        is_header = styles is strong
        if is_header and (tint := theme.tint(theme.accent, 0.12)):
            nodes.append(Shape(rect_path((column.left, 0, column.width, height)), tint))
        if table.header or at < len(styled) - 1:
            rule = Stroke(theme.accent, 0.3) if is_header else Stroke(theme.colors["rule"], 0.15)
            nodes.append(
                Shape(line_path([(column.x(0), height), (column.x(column.width), height)]), None, rule)
            )
        nodes += [placed(cell.nodes, 0, (height - cell.height) / 2) for cell in cells]
        header = slices[0] if table.header and slices else None
        cost = KEEP if header and at == 1 else RELUCTANT
        slices.append(Slice(row[0].line, height, tuple(nodes), cost=cost, lead=header if at > 1 else None))
    return slices


def _cell(column: Column, cell: Cell, style: TextStyle) -> Slice:
    if isinstance(cell, Paragraph):
        return column.whole(cell, style)
    spare = max(0.0, column.width - _natural(column, cell, style))
    if style.align != "center":
        column = column.inset(spare, 0) if style.align == "end" else column.inset(0, spare)
    rows = figure_slices(column, cell, _PICTURE_HEIGHT)
    return Slice(cell.line, natural_height(rows), stack(rows, natural_height(rows)))


def _natural(column: Column, cell: Cell, style: TextStyle) -> float:
    if isinstance(cell, Paragraph):
        return column.measure(cell, style, _UNBOUNDED).width + 0.05
    scales = picture_scales(cell, column.theme.zoom, _PICTURE_HEIGHT)
    widths = [
        max(picture.width * scale, min(_natural(column, caption, style), column.width / 3))
        for picture, scale, caption in zip(cell.pictures, scales, cell.captions, strict=True)
    ]
    return sum(widths) + figure_gap(cell, column.theme.em) * (len(widths) - 1)


def _least(column: Column, cell: Cell, style: TextStyle) -> float:
    """Pictures give way only where the words leave them no room."""
    if isinstance(cell, Figures):
        return min(_natural(column, cell, style), 0.45 * column.width)
    return column.longest_word(cell, style)


def _widths(
    column: Column, rows: Sequence[tuple[Sequence[Cell], list[TextStyle]]], room: float, count: int
) -> list[float]:
    """As a browser shares them: the longest word first, then the rest by need."""
    columns = [[(row[at], styles[at]) for row, styles in rows] for at in range(count)]
    naturals = [max([4.0, *(_natural(column, *cell) for cell in cells)]) for cells in columns]
    if sum(naturals) <= room:
        return [width * room / sum(naturals) for width in naturals]
    leasts = [
        natural
        if natural < room / count / 2
        else min(natural, max(4.0, *(_least(column, *c) for c in cells)))
        for natural, cells in zip(naturals, columns, strict=True)
    ]
    if sum(leasts) >= room:
        return [width * room / sum(leasts) for width in leasts]
    share = (room - sum(leasts)) / (sum(naturals) - sum(leasts))
    return [least + (natural - least) * share for least, natural in zip(leasts, naturals, strict=True)]


# Blocks → slices: headings, paragraphs, lists and call-outs, and the space between them.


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
            number = Paragraph(listing.line, (Span(column.context.language.show(listing.first + at)),))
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
