"""Makes a booklet from a design's `rules/<lang>.md`: cover, numbered pages and back cover."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from printkit.booklet.blocks import Block, LineFault, Paragraph, back_cover_at, walk
from printkit.booklet.cover import PICTURED_FROM, Cover, back_cover, framed_column
from printkit.booklet.layout import Layout, Paginator, one_page
from printkit.booklet.manuscript import Manuscript
from printkit.booklet.page_numbers import NumberedText, PageNumbers
from printkit.booklet.pages import BookletPages, Size, bookmarks, numbered_page, text_column
from printkit.booklet.pagination import EVEN, FULL, PageColumns
from printkit.booklet.theme import NARROW_MARGINS, load_theme
from printkit.core import resources
from printkit.core.errors import InputError, Place
from printkit.core.files import read_text
from printkit.faces.drawing import RenderContext

_BOX = "booklet/box.md"
# Type is made smaller in these steps to save a sheet, or to keep the back cover to one page.
_BODY_ZOOMS = (0.96, 0.92)
_BACK_ZOOMS = (1.0, 0.95, 0.9, 0.85, 0.8, 0.75)
# A text of less than this share of a page is set in type that is so much larger.
_SHORT_TEXT = 0.5
_ROOMY = 1.2
# With more components than this, a page that lists them is left to the author.
_LISTED_COMPONENTS = 8
# In millimetres: a narrower page gets narrow margins, and a narrower one than the second has one column.
_SMALL_PAGE = 120.0
_TWO_COLUMNS_FROM = 135.0


def make_booklet(
    source: str, where: str, context: RenderContext, size: Size, values: Mapping[str, Any]
) -> BookletPages:
    """The pages in reading order, with no blank ones. Raises `InputError`."""
    manuscript = Manuscript(source, where, context, values)
    with manuscript.located():
        return _Booklet(manuscript, context, size, values).pages()


class _Booklet:
    def __init__(
        self, manuscript: Manuscript, context: RenderContext, size: Size, values: Mapping[str, Any]
    ) -> None:
        self._manuscript = manuscript
        self._context = context
        self._size = size
        self._values = values
        self._settings = context.design.written.booklet
        self._theme = load_theme(context)
        if self._settings.size and size[0] < _SMALL_PAGE:
            self._theme = replace(self._theme, margins=NARROW_MARGINS)
        if self._settings.columns > 1 and size[0] < _TWO_COLUMNS_FROM:
            raise InputError(
                Place(context.design.file).at("booklet", "columns"),
                f"a page {size[0]:g} mm wide is too narrow for two columns. "
                f"Use one, or a size of {_TWO_COLUMNS_FROM:g} mm or more.",
            )
        self._column = text_column(context, self._theme, size)
        cut = back_cover_at(manuscript.blocks)
        self._back_blocks = manuscript.blocks[cut + 1 :]
        self._body = NumberedText(manuscript.blocks[:cut], context, self._theme.accent)
        self._back = NumberedText(self._back_blocks, context, self._theme.accent)

    def pages(self) -> BookletPages:
        context, size = self._context, self._size
        layout = self._layout()
        if not layout.pages and not self._back_blocks:
            message = "this file is empty. Write the rules in it, or remove the rules folder."
            raise InputError(self._manuscript.where, message)
        name = context.design.title(context.lang)
        title = f"{name} – {self._manuscript.phrases('rules')}"
        summary: PageColumns = ()
        backs = []
        if self._back_blocks:
            column = framed_column(context, self._theme, size)
            summary = self._summary(layout.found)
            backs = [back_cover(column, size, summary)]
        elif self._has_back_cover(len(layout.pages)):
            backs = [Cover(context, replace(self._theme, low_ink=True), self._values, size).back()]
        texts = [*self._spare_pages(len(layout.pages)), *layout.pages]
        inside = []
        for number, columns in enumerate(texts, 2):
            inside.append(numbered_page(self._column, size, columns, name, number))
        cover = Cover(context, self._theme, self._values, size)
        is_low = self._settings.size and size[1] < PICTURED_FROM
        front = cover.back([*inside, *backs]) if is_low else cover.front([*inside, *backs])
        return BookletPages(title, (front, *inside, *backs), bookmarks([(), *texts, summary]))

    def _layout(self) -> Layout:
        """The text's pages with true page numbers, in larger type if it is very short."""
        columns = self._settings.columns
        paginator = Paginator(
            text=self._body,
            column=self._column,
            columns=columns,
            emptiness=FULL if self._settings.size or columns > 1 else EVEN,
            wanted=self._body.names | self._back.names,
            on_back_cover=_anchor_names(self._back_blocks),
            pages_before=lambda count: 1 + len(self._spare_pages(count)),
        )
        draft = _best_draft(paginator, {})
        best = paginator.settled(draft)
        if len(best.pages) > len(draft.pages):
            # The index grew with its numbers, so another size of type may now be the best.
            best = paginator.settled(_best_draft(paginator, best.found))
        if best.length < _SHORT_TEXT and len(best.pages) == 1:
            # What does not fit in the larger type stays as it is.
            with suppress(LineFault):
                page = one_page(self._column, self._body.with_numbers(best.found), [_ROOMY], columns)
                if page:
                    return best._replace(pages=[page])
        return best

    def _summary(self, numbers: PageNumbers) -> PageColumns:
        """The text of the back cover."""
        column = framed_column(self._context, self._theme, self._size)
        blocks = self._back.with_numbers(numbers)
        page = None
        if self._settings.size:
            # What does not fit in the larger type is set as usual.
            with suppress(LineFault):
                page = one_page(column, blocks, [_ROOMY], self._settings.columns)
        page = page or one_page(column, blocks, _BACK_ZOOMS, self._settings.columns)
        if page is None:
            message = "the back cover's text does not fit on one page. Shorten it."
            raise LineFault(message, self._back_blocks[0].line)
        return page

    def _has_back_cover(self, text_pages: int) -> bool:
        """A plain back cover never costs a sheet of its own."""
        return bool(self._back_blocks) or (text_pages + 1) % 4 != 0

    def _spare_pages(self, text_pages: int) -> list[PageColumns]:
        """What goes before the text, on a page that would otherwise stay blank."""
        is_full = (1 + text_pages + self._has_back_cover(text_pages)) % 4 == 0
        if is_full or self._manuscript.pictures.shows_box or self._box_page is None:
            return []
        return [self._box_page]

    @cached_property
    def _box_page(self) -> PageColumns | None:
        """The pieces with their counts."""
        listed = sum(bool(component.pieces) for component in self._context.design.components.values())
        if not 0 < listed <= _LISTED_COMPONENTS:
            return None
        box = Manuscript(read_text(resources.TEMPLATES / _BOX, _BOX), _BOX, self._context, {})
        with box.located():
            return one_page(self._column, box.blocks, [_ROOMY, *_BACK_ZOOMS])


def _best_draft(paginator: Paginator, numbers: PageNumbers) -> Layout:
    """In smaller type where that saves a sheet."""
    best = paginator.attempt(numbers)
    length = best.length
    # The most pages that one sheet fewer would hold.
    fewer = (len(best.pages) + 1) // 4 * 4 - 2
    for zoom in _BODY_ZOOMS:
        if fewer < len(best.pages) and length * zoom**2 < fewer:
            # With the same numbers, so that only the size of the type differs.
            best = min(best, paginator.attempt(numbers, zoom), key=lambda layout: layout.cost)
    return best


def _anchor_names(blocks: Sequence[Block]) -> set[str]:
    names: set[str] = set()
    for block in walk(blocks):
        if isinstance(block, Paragraph):
            names.update(anchor.name for anchor in block.anchors)
    return names
