"""A booklet's pages: their text column, numbers and bookmarks."""

from collections.abc import Sequence
from typing import NamedTuple

from printkit.booklet.blocks import Paragraph
from printkit.booklet.column import Column
from printkit.booklet.slices import Slice, placed, stack
from printkit.booklet.theme import Theme
from printkit.drawing.edition import Edition
from printkit.geometry import line_path
from printkit.scene import Node, Page, Shape, Stroke
from printkit.text.spans import Span

Size = tuple[float, float]
# A title, the index of its page and its depth from 0.
Bookmark = tuple[str, int, int]
# Keeps the last line of a full page away from the rule below it.
_CLEARANCE = 2.5


class BookletPages(NamedTuple):
    title: str
    pages: tuple[Page, ...]
    bookmarks: tuple[Bookmark, ...]


def text_column(edition: Edition, theme: Theme, size: Size) -> Column:
    margins, grown = theme.margins, max(1.0, theme.zoom)
    side = margins.side * grown
    height = size[1] - (margins.top + margins.bottom) * grown - _CLEARANCE
    return Column(edition, theme, side, size[0] - 2 * side, height)


def numbered_page(column: Column, size: Size, slices: Sequence[Slice], title: str, number: int) -> Page:
    theme = column.theme
    top = theme.margins.top * max(1.0, theme.zoom)
    foot = top + column.page_height + _CLEARANCE + 3.5
    # An odd page lies on the side where lines end, whichever way the language runs.
    outer, inner = ("end", "start") if number % 2 else ("start", "end")
    folio = Paragraph(0, (Span(column.edition.language.show(number)),))
    name = Paragraph(0, (Span(title),))
    running = column.measure(name, column.style(0.8, color=theme.colors["quiet"], align=inner))
    nodes: list[Node] = [
        placed(stack(slices, column.page_height), 0, top),
        Shape(line_path([(column.x(0), foot), (column.x(column.width), foot)]), None, _hairline(theme)),
    ]
    if len(running.lines) == 1 and running.width < column.width - 10:
        nodes += column.draw(name, running, foot + 4 - running.baseline)
    numeral = column.measure(folio, column.style(0.9, bold=True, color=theme.accent, align=outer))
    return Page(*size, (*nodes, *column.draw(folio, numeral, foot + 4 - numeral.baseline)))


def _hairline(theme: Theme) -> Stroke:
    return Stroke(theme.colors["rule"], 0.15)


def bookmarks(pages: Sequence[Sequence[Slice]]) -> tuple[Bookmark, ...]:
    """Depths never skip a step, whichever levels the headings use."""
    found: list[Bookmark] = []
    above: list[int] = []
    for index, slices in enumerate(pages):
        for title, level in (part.bookmark for part in slices if part.bookmark):
            above = [outer for outer in above if outer < level]
            found.append((title, index, len(above)))
            above.append(level)
    return tuple(found)
