"""A table → a slice for each row."""

from collections.abc import Sequence

from printkit.booklet.blocks import Figures, Paragraph, Table
from printkit.booklet.column import Column
from printkit.booklet.figures import figure_gap, figure_slices, picture_scales
from printkit.booklet.slices import KEEP, RELUCTANT, Slice, natural_height, placed, stack
from printkit.geometry import line_path, rect_path
from printkit.scene import Node, Shape, Stroke
from printkit.text.typesetter import TextStyle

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
