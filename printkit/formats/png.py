"""Pages → PNG, by rendering the PDF that they make, so the two cannot differ."""

import io
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TYPE_CHECKING

from PIL.Image import frombytes

from printkit import limits
from printkit.errors import InputError
from printkit.files.pixels import png_file
from printkit.formats.pdf import write_pdf
from printkit.scene import Page

if TYPE_CHECKING:
    from PIL.Image import Image

# Pages to a PDF: enough to share fonts and art, and few enough to bound memory.
_BATCH = 100
_MOST_THREADS = 4
_PIXELS_WAITING = 16_000_000


def pixel_size(page: Page, dpi: float) -> tuple[int, int]:
    """Raises `InputError` past the limit."""
    width, height = (max(1, round(side * dpi / 25.4)) for side in (page.width, page.height))
    if width * height > limits.RENDER_PIXELS:
        message = f"{width:,} × {height:,} pixels are past the limit of {limits.RENDER_PIXELS:,}."
        raise InputError("--dpi", f"{message} Lower the dpi.")
    return width, height


def render(pages: Iterable[Page], dpi: float, *, transparent: bool = False) -> Iterator["Image"]:
    """One image a page, of exactly `pixel_size`. Pages are taken a batch at a time."""
    waiting = iter(pages)
    while batch := list(islice(waiting, _BATCH)):
        yield from _render_batch(batch, dpi, transparent)


def _render_batch(pages: list[Page], dpi: float, transparent: bool) -> Iterator["Image"]:
    import pypdfium2
    from pypdfium2 import raw

    sizes = [pixel_size(page, dpi) for page in pages]
    pdf = io.BytesIO()
    write_pdf(pages, pdf, title="")
    document = pypdfium2.PdfDocument(pdf.getvalue())
    try:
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
            yield image
    finally:
        document.close()


def encode(image: "Image", dpi: float) -> bytes:
    return png_file(image, dpi)


def encode_each(images: Iterable["Image"], dpi: float) -> Iterator[bytes]:
    """In order. Compressing is most of the work, and threads do it while the next image is rendered."""

    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    started: deque[Future[bytes]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for image in images:
            started.append(pool.submit(encode, image, dpi))
            while len(started) > min(threads, _PIXELS_WAITING // (image.width * image.height)):
                yield started.popleft().result()
        while started:
            yield started.popleft().result()


def png_bytes(page: Page, dpi: float, transparent: bool = False) -> bytes:
    (image,) = render([page], dpi, transparent=transparent)
    return encode(image, dpi)
