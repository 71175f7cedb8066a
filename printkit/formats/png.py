"""Pages → PNG, by rendering the PDF that they make, so the two cannot differ."""

import io
import os
import struct
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TYPE_CHECKING

from PIL import ImageChops
from PIL.Image import frombytes

from printkit import limits
from printkit.errors import InputError
from printkit.formats.pdf import write_pdf
from printkit.scene import Page

if TYPE_CHECKING:
    from PIL.Image import Image

# Pages to a PDF: enough to share fonts and art, and few enough to bound memory.
_BATCH = 100
# Rows to compress at once.
_BAND = 64
_UP_FILTER = b"\x02"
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
    """An RGB or RGBA image as a PNG file.

    Pillow's writer tries every filter on every row, which takes most of the time of a whole export.
    Each row's difference from the one above packs as well.
    """

    width, height = image.size
    packer, packed = zlib.compressobj(2), []
    for top in range(0, height, _BAND):
        rows = min(_BAND, height - top)
        band, above = (image.crop((0, start, width, start + rows)) for start in (top, top - 1))
        data = ImageChops.subtract_modulo(band, above).tobytes()
        stride = len(data) // rows
        lines = [data[start : start + stride] for start in range(0, len(data), stride)]
        packed.append(packer.compress(_UP_FILTER + _UP_FILTER.join(lines)))
    chunks = (
        b"IHDR" + struct.pack(">IIBB3x", width, height, 8, {"RGB": 2, "RGBA": 6}[image.mode]),
        b"pHYs" + struct.pack(">IIB", round(dpi / 0.0254), round(dpi / 0.0254), 1),
        b"".join([b"IDAT", *packed, packer.flush()]),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )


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
