"""Writes pages as a vector PDF, with searchable text and bookmarks."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from printkit.graphics.formats.numbers import numbers
from printkit.graphics.formats.pdf.images import capped
from printkit.graphics.formats.pdf.objects import PAGE_TREE, PdfObjects, PdfPart, text_string
from printkit.graphics.formats.pdf.painter import DEFAULT_STATE, Painter
from printkit.graphics.geometry import Box
from printkit.graphics.scene import Page

_POINTS_PER_MM = 72 / 25.4
_DUPLEX = {
    "long": "/Duplex/DuplexFlipLongEdge",
    "short": "/Duplex/DuplexFlipShortEdge",
    "manual": "/Duplex/Simplex",
}


def write_pdf(
    pages: Iterable[Page],
    file: BinaryIO,
    *,
    title: str,
    lang: str = "en",
    rtl: bool = False,
    bookmarks: Sequence[tuple[str, int, int]] = (),
    links: Sequence[tuple[int, Box, int]] = (),
    duplex: str = "none",
    image_dpi: float | None = None,
    on_bitmap: Callable[[int], None] = lambda size: None,
) -> int:
    """Write the pages, taking one at a time, and return how many there were.

    A bookmark is a title, a page's index and a depth. `image_dpi` caps the resolution of bitmaps, and
    `on_bitmap` is told the bytes of each one that is stored. `duplex` is the edge that a printer is to
    flip on, `long` or `short`. With `manual`, the pages come as front and back in turn, and the file has
    all the fronts and then all the backs.
    A link is a page's index, an area of that page, and the index of the page to which it leads.
    """
    document = PdfObjects(file)
    tree = document.reserve()
    written = _add_pages(document, tree, pages, image_dpi, on_bitmap, links)
    _finish(document, tree, written, title=title, lang=lang, rtl=rtl, bookmarks=bookmarks, duplex=duplex)
    return len(written)


def write_part(
    pages: Iterable[Page], file: BinaryIO, *, image_dpi: float | None, on_bitmap: Callable[[int], None]
) -> None:
    """Write some pages of a long PDF for `join_parts`, so that several processes can share the work."""
    part = PdfPart(file)
    _add_pages(part, PAGE_TREE, pages, image_dpi, on_bitmap)


def join_parts(parts: Iterable[Path], file: BinaryIO, *, title: str, lang: str, duplex: str) -> None:
    """Write one PDF from what `write_part` wrote. A picture that several parts hold is stored once."""
    document = PdfObjects(file)
    tree = document.reserve()
    written = []
    for path in parts:
        with path.open("rb") as part:
            written += document.add_part(part, tree)
        # A deck of photographs should not take twice its room on the disk.
        path.unlink()
    _finish(document, tree, written, title=title, lang=lang, rtl=False, bookmarks=(), duplex=duplex)


def _add_pages(
    document: PdfObjects,
    tree: str,
    pages: Iterable[Page],
    image_dpi: float | None,
    on_bitmap: Callable[[int], None],
    links: Sequence[tuple[int, Box, int]] = (),
) -> list[str]:
    """Add the pages with their fonts and pictures, and give the references to the pages."""
    painter = Painter(document, on_bitmap)
    resources = document.reserve()
    written: list[str] = []
    # A link may lead to a later page, so each is only reserved until all pages are there.
    reserved: list[tuple[str, str, int]] = []
    for page in pages:
        nodes = capped(page.nodes, image_dpi) if image_dpi else page.nodes
        height = round(page.height * _POINTS_PER_MM, 3)
        # Our coordinates are millimetres from the top left, and a PDF's are points from the bottom left.
        flip = f"{_POINTS_PER_MM:.8f} 0 0 {-_POINTS_PER_MM:.8f} 0 {height} cm {DEFAULT_STATE}"
        entries = {
            "Type": "/Page",
            "Parent": tree,
            "MediaBox": _rectangle((0, 0, page.width, page.height), page),
            "Resources": resources,
            "Contents": document.add_stream({}, (flip + painter.draw(nodes)).encode("latin-1")),
        }
        for name, box in ("TrimBox", page.trim), ("BleedBox", page.bleed):
            if box:
                entries[name] = _rectangle(box, page)
        if painter.resources.translucent:
            # Without this, some viewers blend in CMYK and shift the colours of the whole page.
            entries["Group"] = "<</S/Transparency/CS/DeviceRGB>>"
        own_links = []
        for index, area, target in links:
            if index == len(written):
                own_links.append(document.reserve())
                reserved.append((own_links[-1], _rectangle(area, page), target))
        if own_links:
            entries["Annots"] = f"[{' '.join(own_links)}]"
        written.append(document.add(entries))
    for reference, rectangle, target in reserved:
        link = {"Type": "/Annot", "Subtype": "/Link", "Rect": rectangle, "Border": "[0 0 0]"}
        document.fill(reference, {**link, "Dest": f"[{written[target]}/Fit]"})
    if not written:
        raise ValueError("a PDF needs at least one page.")
    painter.lettering.embed_fonts()
    document.fill(resources, painter.resources.entries())
    return written


def _finish(
    document: PdfObjects,
    tree: str,
    written: Sequence[str],
    *,
    title: str,
    lang: str,
    rtl: bool,
    bookmarks: Sequence[tuple[str, int, int]],
    duplex: str,
) -> None:
    if duplex == "manual":
        written = [*written[::2], *written[1::2]]
    document.fill(tree, {"Type": "/Pages", "Count": len(written), "Kids": f"[{' '.join(written)}]"})
    preferences = f"/PrintScaling/None/DisplayDocTitle true/Direction/{'R2L' if rtl else 'L2R'}"
    catalog = {
        "Type": "/Catalog",
        "Pages": tree,
        "Lang": text_string(lang.replace("_", "-")),
        "ViewerPreferences": f"<<{preferences}{_DUPLEX.get(duplex, '')}>>",
    }
    if bookmarks:
        catalog["Outlines"] = add_outline(document, bookmarks, written)
    document.finish(catalog, {"Title": text_string(title), "Producer": "(printkit)"})


def _rectangle(box: Box, page: Page) -> str:
    left, top, width, height = box
    sides = left, page.height - top - height, left + width, page.height - top
    return f"[{numbers(side * _POINTS_PER_MM for side in sides)}]"


class _Bookmark(NamedTuple):
    reference: str
    entries: dict[str, str | int]
    children: "list[_Bookmark]"


def add_outline(document: PdfObjects, bookmarks: Sequence[tuple[str, int, int]], pages: Sequence[str]) -> str:
    """Add the bookmarks as a tree, each under the nearest earlier one of a smaller depth."""
    root = _Bookmark(document.reserve(), {"Type": "/Outlines"}, [])
    parents: list[tuple[int, _Bookmark]] = []
    for title, page, depth in bookmarks:
        while parents and parents[-1][0] >= depth:
            parents.pop()
        item = _Bookmark(
            document.reserve(), {"Title": text_string(title), "Dest": f"[{pages[page]}/Fit]"}, []
        )
        parent = parents[-1][1] if parents else root
        parent.children.append(item)
        parents.append((depth, item))
    _link(document, root)
    return root.reference


def _link(document: PdfObjects, item: _Bookmark) -> int:
    """Write an item and all under it, and return how many those are."""
    children = item.children
    count = len(children)
    for index, child in enumerate(children):
        child.entries["Parent"] = item.reference
        if index:
            child.entries["Prev"] = children[index - 1].reference
        if index + 1 < len(children):
            child.entries["Next"] = children[index + 1].reference
        count += _link(document, child)
    if children:
        item.entries.update(First=children[0].reference, Last=children[-1].reference, Count=count)
    document.fill(item.reference, item.entries)
    return count
