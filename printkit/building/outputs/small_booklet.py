"""Sets a booklet's text on small pages: in smaller type and narrower margins, and with no page to spare."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from printkit.booklet.blocks import Block, Divider, LineFault
from printkit.booklet.cover import PICTURED_FROM, Cover
from printkit.booklet.layout import Paginator
from printkit.booklet.manuscript import Manuscript
from printkit.booklet.page_numbers import NumberedText
from printkit.booklet.pages import Size, numbered_page, text_column
from printkit.booklet.theme import NARROW_MARGINS, load_theme
from printkit.faces.drawing import RenderContext
from printkit.graphics.geometry import scaling
from printkit.graphics.scene import Group, Page

# Pages are set larger and then reduced by this, which turns type of 9.5 pt into 8 pt.
_SCALE = 0.85


def small_pages(
    source: str, where: str, context: RenderContext, sizes: Sequence[Size], values: Mapping[str, Any]
) -> list[Page]:
    """In reading order, in the first of the `sizes` that holds every block; none if no size does."""
    # Page breaks were chosen for larger pages, and the back cover's text may need more than one of these.
    written = Manuscript(source, where, context, values).blocks
    blocks = [block for block in written if not isinstance(block, Divider) or block.kind == "rule"]
    # A table is split only if no size holds it whole.
    for fits_tables in (False, True):
        for width, height in sizes:
            with suppress(LineFault):
                pages = _pages(blocks, context, (width / _SCALE, height / _SCALE), values, fits_tables)
                return [Page(width, height, (Group(page.nodes, scaling(_SCALE)),)) for page in pages]
    return []


def _pages(
    blocks: Sequence[Block], context: RenderContext, size: Size, values: Mapping[str, Any], fits_tables: bool
) -> list[Page]:
    theme = replace(load_theme(context), margins=NARROW_MARGINS)
    column = replace(text_column(context, theme, size), fits_tables=fits_tables)
    text = NumberedText(blocks, context, theme.accent)
    paginator = Paginator(text=text, column=column, covers=1, wanted=text.names)
    layout = paginator.settled(paginator.attempt({}))
    title = context.design.title(context.lang)
    inside = []
    for number, columns in enumerate(layout.pages, 2):
        inside.append(numbered_page(column, size, columns, title, number))
    cover = Cover(context, theme, values, size)
    pages = [cover.front(inside) if size[1] >= PICTURED_FROM else cover.back(inside), *inside]
    # Blanks come last, and not before the last page of text.
    return pages + [Page(*size, ())] * (-len(pages) % 4)
