"""Sets a table as a slice for each row, and the contents and the index as a slice for each entry."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from printkit.booklet.blocks import Cell, Entry, Figures, Lookup, Paragraph, Table
from printkit.booklet.column import Column, TooWide
from printkit.booklet.figures import figure_gap, figure_slices, natural_widths, sized_for
from printkit.booklet.pagination import KEEP, RELUCTANT, WITHIN, Slice, anchors_in, joined, placed
from printkit.graphics.columns import shared_by_need
from printkit.graphics.geometry import rect_path
from printkit.graphics.scene import Node, Shape, Stroke
from printkit.graphics.text.typesetter import TextStyle

# In millimetres: a picture whose size the author left open, and the narrowest column.
PICTURE_HEIGHT = 16.0
_NARROWEST = 4.0
# Type is made smaller in these steps before a wide table is split.
_ZOOMS = (0.92, 0.85)
# Fewer entries of the contents or the index do not like to stand in a column by themselves.
_FEWEST_ENTRIES = 5


class _Row(NamedTuple):
    cells: Sequence[Cell]
    styles: Sequence[TextStyle]
    is_header: bool


def table_slices(column: Column, table: Table) -> list[Slice]:
    """A table that is too wide is made smaller, or else split into tables that repeat its first column."""
    try:
        return _whole_table(column, table)
    except TooWide:
        if not column.fits_tables:
            raise
    for zoom in _ZOOMS:
        with suppress(TooWide):
            return _whole_table(column.zoomed(column.theme.zoom * zoom), table)
    slices: list[Slice] = []
    for part in _split(column, table):
        first, *rest = _whole_table(column, part)
        slices += [replace(first, space=column.theme.em, cost=WITHIN), *rest]
    return slices


def _split(column: Column, table: Table) -> list[Table]:
    """As few tables as fit, with about as many columns in each."""
    rows = _styled_rows(column, table)
    count = len(table.aligns)
    needs = [_least_width(column, rows, position) + 1.1 * column.theme.em for position in range(count)]
    # The first column names the rows, but is repeated only if that leaves room for any other.
    repeated = [0] if count > 1 and needs[0] + max(needs[1:]) <= column.width else []
    others = range(len(repeated), count)
    room = column.width - needs[0] * len(repeated)

    def grouped(most: int) -> list[list[int]]:
        groups: list[list[int]] = []
        left = 0.0
        for position in others:
            if not groups or needs[position] > left or len(groups[-1]) == most:
                groups.append([])
                left = room
            groups[-1].append(position)
            left -= needs[position]
        return groups

    fewest = grouped(count)
    even = grouped(math.ceil(len(others) / len(fewest)))
    return [_with_columns(table, repeated + group) for group in min(even, fewest, key=len)]


def _with_columns(table: Table, positions: list[int]) -> Table:
    def picked(row: Sequence[Cell]) -> tuple[Cell, ...]:
        return tuple(row[position] for position in positions)

    aligns = tuple(table.aligns[position] for position in positions)
    return Table(table.line, table.header and picked(table.header), tuple(map(picked, table.rows)), aligns)


def _styled_rows(column: Column, table: Table) -> list[_Row]:
    def sized(cells: Sequence[Cell]) -> list[Cell]:
        return [sized_for(column, cell) if isinstance(cell, Figures) else cell for cell in cells]

    rows = []
    if table.header:
        accent = column.theme.accent
        strong = [column.style(0.9, align=align, bold=True, color=accent) for align in table.aligns]
        rows.append(_Row(sized(table.header), strong, is_header=True))
    plain = [column.style(0.95, align=align) for align in table.aligns]
    for cells in table.rows:
        rows.append(_Row(sized(cells), plain, is_header=False))
    return rows


def _whole_table(column: Column, table: Table) -> list[Slice]:
    count = len(table.aligns)
    pad = min(0.55 * column.theme.em, column.width / count / 8)
    rows = _styled_rows(column, table)
    if not rows:
        return []
    widths = _widths(column, rows, column.width - 2 * pad * count, table.is_key)
    parts = []
    for position, width in enumerate(widths):
        parts.append(column.part(sum(widths[:position]) + pad * (2 * position + 1), width))
    slices: list[Slice] = []
    for position, row in enumerate(rows):
        made = _row(column, parts, row, is_ruled=bool(table.header) or position < len(rows) - 1)
        if table.header and position == 1:
            made = replace(made, cost=KEEP)
        elif table.header and position > 1:
            made = replace(made, lead=slices[0])
        elif table.is_key and 1 < position < len(rows) - 1:
            made = replace(made, cost=WITHIN)
        slices.append(made)
    return slices


def _row(column: Column, parts: Sequence[Column], row: _Row, *, is_ruled: bool) -> Slice:
    theme = column.theme
    cells = [_cell(*each) for each in zip(parts, row.cells, row.styles, strict=True)]
    has_picture = any(isinstance(cell, Figures) for cell in row.cells)
    height = max(cell.height for cell in cells) + (1.1 if has_picture else 0.6) * theme.em
    nodes: list[Node] = []
    if row.is_header:
        tint = theme.tint(theme.accent, 0.12)
        if tint:
            nodes.append(Shape(rect_path((column.left, 0, column.width, height)), tint))
        nodes.append(column.rule(height, Stroke(theme.accent, 0.3)))
    elif is_ruled:
        nodes.append(column.rule(height, Stroke(theme.colors["rule"], 0.15)))
    for cell in cells:
        nodes.append(placed(cell.nodes, 0, (height - cell.height) / 2))
    return Slice(row.cells[0].line, height, tuple(nodes), cost=RELUCTANT, anchors=anchors_in(cells))


def _cell(column: Column, cell: Cell, style: TextStyle) -> Slice:
    if isinstance(cell, Paragraph):
        return column.whole(cell, style)
    spare = max(0.0, column.width - _natural(column, cell, style))
    if style.align == "end":
        column = column.inset(spare, 0)
    elif style.align != "center":
        column = column.inset(0, spare)
    return joined(figure_slices(column, cell, PICTURE_HEIGHT))


def _natural(column: Column, cell: Cell, style: TextStyle) -> float:
    """The width at which nothing in the cell wraps or shrinks."""
    if isinstance(cell, Paragraph):
        return column.natural_width(cell, style)
    widths = []
    for width, caption in zip(natural_widths(column, cell, PICTURE_HEIGHT), cell.captions, strict=True):
        widths.append(max(width, min(column.natural_width(caption, style), column.width / 3)))
    return sum(widths) + figure_gap(cell, column.theme.em) * (len(widths) - 1)


def _least_width(column: Column, rows: Sequence[_Row], position: int) -> float:
    """Of one of the table's columns: its longest word, or its pictures up to nearly half the page."""
    least = _NARROWEST
    for row in rows:
        cell, style = row.cells[position], row.styles[position]
        if isinstance(cell, Figures):
            least = max(least, min(_natural(column, cell, style), 0.45 * column.width))
        else:
            least = max(least, column.longest_word(cell, style))
    return least


def _widths(column: Column, rows: Sequence[_Row], room: float, is_key: bool) -> list[float]:
    """As a browser shares them: the longest word first, then the rest by need."""
    count = len(rows[0].cells)
    naturals = [_NARROWEST] * count
    for row in rows:
        for position, cell in enumerate(row.cells):
            naturals[position] = max(naturals[position], _natural(column, cell, row.styles[position]))
    if sum(naturals) <= room and is_key:
        return [*naturals[:-1], room - sum(naturals[:-1])]
    if sum(naturals) <= room:
        return [width * room / sum(naturals) for width in naturals]
    leasts = list(naturals)
    for position, natural in enumerate(naturals):
        # A column that is narrow anyway never wraps.
        if natural >= room / count / 2:
            leasts[position] = min(natural, _least_width(column, rows, position))
    if sum(leasts) >= room:
        return [width * room / sum(leasts) for width in leasts]
    return shared_by_need(room, leasts, naturals)


def lookup_slices(column: Column, lookup: Lookup) -> list[Slice]:
    """Each entry's title, a dotted line, and its pages at the end of the line."""
    has_sections = any(entry.depth for entry in lookup.entries)
    slices: list[Slice] = []
    for position, entry in enumerate(lookup.entries):
        is_chapter = has_sections and not entry.depth
        opens_chapter = position > 0 and entry.depth > lookup.entries[position - 1].depth
        made = _entry(column.inset(1.1 * column.theme.em * entry.depth), entry, bold=is_chapter)
        space = column.theme.em * (0.45 if is_chapter else 0.1)
        is_near_end = min(position, len(lookup.entries) - position) < _FEWEST_ENTRIES
        slices.append(replace(made, space=space, cost=RELUCTANT if opens_chapter or is_near_end else WITHIN))
    return slices


def _entry(column: Column, entry: Entry, *, bold: bool) -> Slice:
    gap = 0.5 * column.theme.em
    title_style = column.style(bold=bold)
    pages_style = column.style(bold=bold, align="end")
    # Where both cannot stand on one line, the pages wrap first, but keep half the column.
    beside_title = column.width - column.natural_width(entry.title, title_style) - 2 * gap
    pages_width = min(column.natural_width(entry.pages, pages_style), max(beside_title, column.width / 2))
    pages_width = max(pages_width, _NARROWEST)
    title_part = column.inset(0, pages_width + gap)
    pages_part = column.inset(column.width - pages_width)
    title = title_part.set(entry.title, title_style)
    pages = pages_part.set(entry.pages, pages_style)
    # The pages start level with the title's last line.
    last_line = title.slice(max(0, len(title.lines) - 1), len(title.lines))
    baseline = title.height - last_line.height + title.baseline
    nodes = [
        *title_part.draw(entry.title, title),
        *pages_part.draw(entry.pages, pages, baseline - pages.baseline),
    ]
    dotted = column.inset(last_line.width + gap, pages.slice(0, 1).width + gap)
    if dotted.width > gap:
        dots = Stroke(column.theme.colors["rule"], 0.3, "round", dash=(0.01, 1.1))
        nodes.append(dotted.rule(baseline - 0.15, dots))
    height = max(title.height, baseline - pages.baseline + pages.height)
    return Slice(entry.title.line, height, tuple(nodes))
