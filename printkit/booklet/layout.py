"""Shares a text among pages, again and again until the page numbers that it prints are true."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from msgspec import Struct

from printkit.booklet.blocks import Block, LineFault
from printkit.booklet.column import Column
from printkit.booklet.flow import flow
from printkit.booklet.page_numbers import NumberedText, PageNumbers
from printkit.booklet.pagination import (
    EVEN,
    Emptiness,
    PageColumns,
    anchors_in,
    balanced,
    in_pages,
    least_height,
    natural_height,
    paginate,
)
from printkit.booklet.phrases import BACK_COVER

# A number may push its own target to the next page, and the next number pull it back. Type that is a hair
# smaller ends that, so it is tried once numbers come round again, or after a few passes.
_PASSES_AT_ONE_SIZE = 6
_SMALLER = 0.995
_MOST_PASSES = 100


class Layout(NamedTuple):
    """One attempt at the pages between the covers."""

    pages: list[PageColumns]
    cost: float
    zoom: float
    # How many pages the text would fill with nothing left empty.
    length: float
    # The page numbers that it prints, and those on which the anchors fell.
    printed: PageNumbers
    found: PageNumbers
    # Was it set without its links, only to learn where things fall?
    is_draft: bool


class Paginator(Struct, frozen=True, kw_only=True):
    """Lays out one text. `column` is the whole width of a page, and is divided into `columns`."""

    text: NumberedText
    column: Column
    columns: int = 1
    covers: int = 2
    emptiness: Emptiness = EVEN
    # The anchors whose pages are printed anywhere in the booklet, and those that lie on the back cover.
    wanted: Collection[str]
    on_back_cover: Collection[str] = ()
    # Given the number of the text's pages, how many others stand before the first of them.
    pages_before: Callable[[int], int] = lambda count: 1

    def attempt(self, numbers: PageNumbers, zoom: float = 1.0, *, is_draft: bool = True) -> Layout:
        """The pages with these numbers printed, whether or not they are true."""
        column = self.column.zoomed(zoom).first_of(self.columns)
        slices = flow(column, self.text.with_numbers(numbers, is_draft=is_draft))
        room = column.page_height
        breaks = paginate(slices, room, self.covers, self.columns, self.emptiness)
        pages = in_pages(breaks.pages, self.columns, room)
        length = natural_height(slices) / room / self.columns
        found = self._numbers_in(pages)
        # A text that prints no page number has no links to leave out.
        return Layout(pages, breaks.cost, zoom, length, numbers, found, is_draft and bool(self.text.names))

    def settled(self, layout: Layout) -> Layout:
        """A layout like this one in which every printed number is true."""
        tried: list[PageNumbers] = []
        for _ in range(_MOST_PASSES):
            if layout.printed == layout.found and not layout.is_draft:
                return layout
            zoom = layout.zoom
            if layout.found in tried or len(tried) == _PASSES_AT_ONE_SIZE:
                zoom *= _SMALLER
                tried = []
            tried.append(layout.found)
            layout = self.attempt(layout.found, zoom, is_draft=False)
        raise LineFault("the page numbers keep moving their own targets. Add a page_break() or two.", 0)

    def _numbers_in(self, pages: Sequence[PageColumns]) -> PageNumbers:
        found: dict[str, dict[int, None]] = {name: {} for name in self.wanted}
        for number, page in enumerate(pages, self.pages_before(len(pages)) + 1):
            for slices in page:
                for name in found.keys() & anchors_in(slices):
                    found[name][number] = None
        for name in found.keys() & self.on_back_cover:
            found[name][BACK_COVER] = None
        return {name: tuple(numbers) for name, numbers in found.items()}


def one_page(
    column: Column, blocks: Sequence[Block], zooms: Sequence[float], columns: int = 1
) -> PageColumns | None:
    """The blocks on a single page, at the first of the `zooms` at which they fit; or else None."""
    for zoom in zooms:
        slices = flow(column.zoomed(zoom).first_of(columns), blocks)
        page = balanced(slices, column.page_height) if columns > 1 else [slices]
        if max(map(least_height, page)) <= column.page_height:
            return page
    return None
