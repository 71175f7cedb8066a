"""Sets a booklet's text on small pages: in smaller type and narrower margins, and with no page to spare."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from printkit.booklet.blocks import Block, Divider, LineFault
from printkit.booklet.column import Margins, load_theme
from printkit.booklet.flow import flow
from printkit.booklet.manuscript import Manuscript
from printkit.booklet.pages import Cover, Size, numbered_page, text_column
from printkit.booklet.pagination import paginate
from printkit.faces.drawing import RenderContext
from printkit.graphics.geometry import scaling
from printkit.graphics.scene import Group, Page

# Pages are set larger and then reduced by this, which turns type of 9.5 pt into 8 pt.
_SCALE = 0.85
# These still allow for backs that print 4 mm astray.
_MARGINS = Margins(top=7, bottom=13, side=7.5, cover=5)
# A lower cover has no room for its picture.
_PICTURED_FROM = 125.0


def small_pages(
    source: str, where: str, context: RenderContext, sizes: Sequence[Size], values: Mapping[str, Any]
) -> list[Page]:
    """In reading order, in the first of the `sizes` that holds every block; none if no size does."""
    # Page breaks were chosen for larger pages, and the back cover's text may need more than one of these.
    written = Manuscript(source, where, context, values).blocks
    blocks = [block for block in written if not isinstance(block, Divider) or block.kind == "rule"]
    for width, height in sizes:
        with suppress(LineFault):
            pages = _pages(blocks, context, (width / _SCALE, height / _SCALE), values)
            return [Page(width, height, (Group(page.nodes, scaling(_SCALE)),)) for page in pages]
    return []


def _pages(
    blocks: Sequence[Block], context: RenderContext, size: Size, values: Mapping[str, Any]
) -> list[Page]:
    theme, title = replace(load_theme(context), margins=_MARGINS), context.design.title(context.lang)
    cover, column = Cover(context, theme, values, size), text_column(context, theme, size)
    filled = paginate(flow(column, blocks), column.page_height, covers=1).pages
    inside = [numbered_page(column, size, slices, title, number) for number, slices in enumerate(filled, 2)]
    pages = [cover.front(inside) if size[1] >= _PICTURED_FROM else cover.back(inside), *inside]
    # Blanks come last, and not before the last page of text.
    return pages + [Page(*size, ())] * (-len(pages) % 4)
