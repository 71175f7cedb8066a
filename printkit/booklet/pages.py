"""Draws a booklet's numbered pages, and lists their bookmarks and links."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from printkit.booklet.blocks import plain_paragraph
from printkit.booklet.column import GUTTER, Column, LinkArea
from printkit.booklet.pagination import PageColumns, placed, stack
from printkit.booklet.phrases import BACK_COVER
from printkit.booklet.theme import Theme
from printkit.faces.drawing import RenderContext
from printkit.graphics.geometry import IDENTITY, Box, Matrix, chain, moved_box
from printkit.graphics.scene import Group, Node, Packed, Page, Stroke

Size = tuple[float, float]
# A title, the index of its page and its depth from 0.
Bookmark = tuple[str, int, int]
# The index of a page, an area of it, and the index of the page that it leads to.
PageLink = tuple[int, Box, int]
# Keeps the last line of a full page away from the rule below it.
_CLEARANCE = 2.5


class BookletPages(NamedTuple):
    """A booklet in reading order, covers included."""

    title: str
    pages: tuple[Page, ...]
    bookmarks: tuple[Bookmark, ...]


def text_column(context: RenderContext, theme: Theme, size: Size) -> Column:
    """All of a page that lies within its margins."""
    margins = theme.margins
    height = size[1] - (margins.top + margins.bottom) - _CLEARANCE
    return Column(context, theme, margins.side, size[0] - 2 * margins.side, height)


def draw_columns(whole: Column, columns: PageColumns, top: float) -> list[Node]:
    """Each was set as the first column of the page, and is moved along to its own place."""
    pitch = whole.first_of(len(columns)).width + GUTTER
    forward = -1 if whole.rtl else 1
    nodes: list[Node] = []
    for position, slices in enumerate(columns):
        across = forward * position * pitch if position else 0
        nodes.append(placed(stack(slices, whole.page_height), across, top))
    return nodes


def numbered_page(column: Column, size: Size, columns: PageColumns, title: str, number: int) -> Page:
    """The text over a rule, under which stand the game's title and the page's number."""
    theme = column.theme
    foot = theme.margins.top + column.page_height + _CLEARANCE + 3.5
    # An odd page lies on the side where lines end, whichever way the language runs.
    outer, inner = ("end", "start") if number % 2 else ("start", "end")
    nodes = draw_columns(column, columns, theme.margins.top)
    nodes.append(column.rule(foot, Stroke(theme.colors["rule"], 0.15)))
    name = plain_paragraph(title)
    running = column.measure(name, column.style(0.8, color=theme.colors["quiet"], align=inner))
    if len(running.lines) == 1 and running.width < column.width - 10:
        nodes += column.draw(name, running, foot + 4 - running.baseline)
    folio = plain_paragraph(column.context.language.show(number))
    numeral = column.measure(folio, column.style(0.9, bold=True, color=theme.accent, align=outer))
    nodes += column.draw(folio, numeral, foot + 4 - numeral.baseline)
    return Page(*size, tuple(nodes))


def bookmarks(pages: Sequence[PageColumns]) -> tuple[Bookmark, ...]:
    """Depths never skip a step, whichever levels the headings use."""
    found: list[Bookmark] = []
    above: list[int] = []
    for index, columns in enumerate(pages):
        for slices in columns:
            for title, level in (part.bookmark for part in slices if part.bookmark):
                above = [outer for outer in above if outer < level]
                found.append((title, index, len(above)))
                above.append(level)
    return tuple(found)


def page_links(pages: Sequence[Page]) -> list[PageLink]:
    """Where a reader of the PDF can click."""
    links = []
    for index, page in enumerate(pages):
        for box, number in _link_areas(page.nodes, IDENTITY):
            target = len(pages) - 1 if number == BACK_COVER else number - 1
            links.append((index, box, target))
    return links


def _link_areas(nodes: Sequence[Node], matrix: Matrix) -> Iterator[tuple[Box, int]]:
    for node in nodes:
        if isinstance(node, LinkArea):
            yield moved_box(node.box, matrix), node.page
        # Shared and packed groups are pieces and art, which hold no links.
        elif isinstance(node, Group) and not node.shared and not isinstance(node.children, Packed):
            yield from _link_areas(node.children, chain(node.matrix or IDENTITY, matrix))
