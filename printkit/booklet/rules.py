"""A design's `rules/<lang>.md` → a booklet: cover, numbered pages and back cover."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from printkit.booklet.blocks import Block, LineFault, back_cover_at
from printkit.booklet.column import Column, load_theme
from printkit.booklet.flow import flow
from printkit.booklet.manuscript import Manuscript
from printkit.booklet.pages import (
    BookletPages,
    Cover,
    Size,
    back_cover,
    bookmarks,
    framed_column,
    numbered_page,
    text_column,
)
from printkit.booklet.pagination import Slice, natural_height, paginate
from printkit.core import resources
from printkit.core.errors import InputError
from printkit.core.files import read_text
from printkit.faces.drawing import RenderContext

_BOX = "booklet/box.md"
# Type is made smaller in these steps to save a sheet, or to keep the back cover to one page.
_BODY_ZOOMS = (0.96, 0.92)
_BACK_ZOOMS = (1.0, 0.95, 0.9, 0.85, 0.8, 0.75)
# A text of less than this share of a page is set larger.
_SHORT_TEXT, _ROOMY = 0.5, 1.2
# With more components than this, a page that lists them is left to the author.
_LISTED_COMPONENTS = 8


def make_booklet(
    source: str, where: str, context: RenderContext, size: Size, values: Mapping[str, Any]
) -> BookletPages:
    """The pages in reading order, with no blank ones. Raises `InputError`."""
    manuscript, theme = Manuscript(source, where, context, values), load_theme(context)
    blocks, name = manuscript.blocks, context.design.title(context.language.code)
    cut = back_cover_at(blocks)
    cover, column = Cover(context, theme, values, size), text_column(context, theme, size)
    with manuscript.located():
        sheets = _inside(column, blocks[:cut])
        if not sheets and not blocks[cut + 1 :]:
            raise InputError(where, "this file is empty. Write the rules in it, or remove the rules folder.")
        summary: Sequence[Slice] = ()
        if blocks[cut + 1 :]:
            framed, summary = _one_page(framed_column(context, theme, size), blocks[cut + 1 :])
            backs = [back_cover(framed, size, summary)]
        else:
            # A plain back cover never costs a sheet of its own.
            unfilled = Cover(context, replace(theme, low_ink=True), values, size)
            backs = [unfilled.back()] if (len(sheets) + 1) % 4 else []
        if (len(sheets) + 1 + len(backs)) % 4 and not manuscript.pictures.shows_box:
            sheets = [*_box_page(column), *sheets]
        inside = [numbered_page(column, size, slices, name, at + 2) for at, slices in enumerate(sheets)]
    front = cover.front([*inside, *backs])
    title = f"{name} – {manuscript.phrases('rules')}"
    return BookletPages(title, (front, *inside, *backs), bookmarks([(), *sheets, summary]))


def _inside(column: Column, blocks: Sequence[Block]) -> list[Sequence[Slice]]:
    slices = flow(column, blocks)
    best = paginate(slices, column.page_height, covers=2)
    pages = natural_height(slices) / column.page_height
    if pages < _SHORT_TEXT and len(best.pages) == 1 and slices:
        # What does not fit in the larger type stays as it is.
        with suppress(LineFault):
            return [_one_page(column, blocks, [_ROOMY])[1]]
    # The most pages that one sheet fewer would hold.
    fewer = (len(best.pages) + 1) // 4 * 4 - 2
    for zoom in _BODY_ZOOMS:
        if fewer < len(best.pages) and pages * zoom**2 < fewer:
            smaller = flow(replace(column, theme=column.theme.zoomed(zoom)), blocks)
            best = min(best, paginate(smaller, column.page_height, covers=2), key=lambda each: each.cost)
    return best.pages


def _one_page(
    column: Column, blocks: Sequence[Block], zooms: Sequence[float] = _BACK_ZOOMS
) -> tuple[Column, list[Slice]]:
    for zoom in zooms:
        smaller = replace(column, theme=column.theme.zoomed(zoom))
        slices = flow(smaller, blocks)
        shrink = sum(part.stretch.shrink for part in slices if part.stretch)
        if natural_height(slices) - shrink <= column.page_height:
            return smaller, slices
    raise LineFault("the back cover's text does not fit on one page. Shorten it.", blocks[0].line)


def _box_page(column: Column) -> list[Sequence[Slice]]:
    """The pieces with their counts, for a page that would otherwise stay blank."""
    if (
        not 0
        < sum(bool(each.pieces) for each in column.context.design.components.values())
        <= _LISTED_COMPONENTS
    ):
        return []
    box = Manuscript(read_text(resources.TEMPLATES / _BOX, _BOX), _BOX, column.context, {})
    with box.located():
        return [_one_page(column, box.blocks, [_ROOMY, *_BACK_ZOOMS])[1]]
