"""Writes pages as PNG files, one by one or together in a grid.

A page is rendered from the PDF that it makes, so the two cannot differ.
"""

import io
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from PIL.Image import Image, frombytes
from PIL.Image import new as new_image

from printkit.core import limits, workers
from printkit.core.errors import InputError
from printkit.core.pixels import png_file
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.scene import Page

T = TypeVar("T")


Size = tuple[int, int]
# One worker's PDF: large enough to share fonts and art, and small enough to keep every core busy.
_BATCH_PAGES = 12
_BATCH_PIXELS = 10_000_000
# pdfium allows one thread at a time, even on different documents.
PDFIUM = threading.Lock()


def pixel_size(page: Page, dpi: float) -> Size:
    """A page's width and height in pixels. Raises `InputError` past the limit."""
    width = max(1, round(page.width * dpi / 25.4))
    height = max(1, round(page.height * dpi / 25.4))
    if width * height > limits.RENDER_PIXELS:
        message = f"{width:,} × {height:,} pixels are past the limit of {limits.RENDER_PIXELS:,}."
        raise InputError("--dpi", f"{message} Lower the dpi.")
    return width, height


def render(pages: Iterable[Page], dpi: float, *, transparent: bool = False) -> Iterator[Image]:
    """One image a page, of exactly `pixel_size`. Pages are taken a batch at a time."""
    return _rendered(pages, dpi, transparent, _unchanged)


def files(
    pages: Iterable[Page], dpi: float, *, transparent: bool = False, stated_dpi: float | None = None
) -> Iterator[bytes]:
    """One PNG file a page."""
    return _rendered(pages, dpi, transparent, partial(png_file, dpi=stated_dpi or dpi))


def png_bytes(page: Page, dpi: float) -> bytes:
    """One page as a PNG file."""
    (data,) = files([page], dpi)
    return data


def _rendered(
    pages: Iterable[Page], dpi: float, transparent: bool, finish: Callable[[Image], T]
) -> Iterator[T]:
    jobs = ((pdf, sizes, transparent, finish) for pdf, sizes in _batches(iter(pages), dpi))
    for batch in workers.map_in_subprocesses(_render_batch, jobs):
        yield from batch


def _batches(pages: Iterator[Page], dpi: float) -> Iterator[tuple[bytes, list[Size]]]:
    def batch(page: Page | None, sizes: list[Size]) -> Iterator[Page]:
        while page:
            sizes.append(pixel_size(page, dpi))
            yield page
            is_full = len(sizes) == _BATCH_PAGES or sum(w * h for w, h in sizes) >= _BATCH_PIXELS
            page = None if is_full else next(pages, None)

    for first in pages:
        sizes: list[Size] = []
        pdf = io.BytesIO()
        write_pdf(batch(first, sizes), pdf, title="")
        yield pdf.getvalue(), sizes


def _render_batch(pdf: bytes, sizes: list[Size], transparent: bool, finish: Callable[[Image], T]) -> list[T]:
    import pypdfium2
    from pypdfium2 import raw

    finished = []
    with PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        for index, (width, height) in enumerate(sizes):
            # pypdfium2's own `render` rounds sizes up, and print shops want exact ones.
            bitmap = pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRA)
            bitmap.fill_rect((255, 255, 255, 0 if transparent else 255), 0, 0, width, height)
            page = document[index]
            raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0)
            page.close()
            # One copy, where `to_pil` and `convert` would make two of what may be 400 MB.
            mode, order = ("RGBA", "BGRA") if transparent else ("RGB", "BGRX")
            image = frombytes(mode, (width, height), bitmap.buffer, "raw", order, bitmap.stride)
            del bitmap
            finished.append(finish(image))
    return finished


def _unchanged(image: Image) -> Image:
    return image


def mosaic(pages: Iterable[Page], dpi: float, cells: Sequence[Size], grid: Size) -> bytes:
    """`cells` give each page's column and row. Each is drawn alone, so that none tints its neighbour."""
    sheet = None
    for (column, row), image in zip(cells, render(pages, dpi), strict=True):
        sheet = sheet or new_image("RGB", (image.width * grid[0], image.height * grid[1]), "white")
        sheet.paste(image, (column * image.width, row * image.height))
    assert sheet is not None
    return png_file(sheet, 72)
