"""Puts bitmaps into a PDF, at no finer a resolution than it needs."""

import io
import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from msgspec.structs import replace
from PIL.Image import Resampling

from printkit.core import workers
from printkit.core.pixels import stored_rows
from printkit.graphics.formats.pdf.objects import PdfObjects
from printkit.graphics.geometry import IDENTITY, Matrix, chain
from printkit.graphics.scene import Bitmap, Group, Image, Node, Packed

# Bitmaps that are finer than a file needs → smaller ones.


_JPEG_QUALITY = 90
_Size = tuple[int, int]


def capped(nodes: Sequence[Node], dpi: float) -> Sequence[Node]:
    """With no bitmap above `dpi` at the size at which it lies on the page."""
    started: dict[tuple[str, _Size], Future[Bitmap]] = {}

    def start(bitmap: Bitmap, size: _Size) -> Bitmap:
        if (key := (bitmap.digest, size)) not in started:
            started[key] = workers.start(workers.cached, ("reduced", *key), lambda: _reduced(bitmap, size))
        return bitmap

    _replaced(nodes, IDENTITY, dpi, start)
    return _replaced(nodes, IDENTITY, dpi, lambda bitmap, size: started[bitmap.digest, size].result())


def _replaced(
    nodes: Sequence[Node], matrix: Matrix, dpi: float, reduce: Callable[[Bitmap, _Size], Bitmap]
) -> Sequence[Node]:
    if isinstance(nodes, Packed):
        return nodes
    new = list(nodes)
    for index, node in enumerate(nodes):
        if isinstance(node, Group):
            children = _replaced(node.children, chain(node.matrix or IDENTITY, matrix), dpi, reduce)
            if children is not node.children:
                new[index] = replace(node, children=children)
        elif isinstance(node, Image):
            a, b, c, d, _, _ = chain(node.matrix, matrix)
            bitmap = node.bitmap
            across, down = (max(1, int(math.hypot(*side) * dpi / 25.4 + 1e-6)) for side in ((a, b), (c, d)))
            if across < bitmap.width or down < bitmap.height:
                size = min(across, bitmap.width), min(down, bitmap.height)
                new[index] = replace(node, bitmap=reduce(bitmap, size))
    return nodes if new == list(nodes) else tuple(new)


def _reduced(bitmap: Bitmap, size: _Size) -> Bitmap:
    pixels = bitmap.pixels(size).resize(size, Resampling.LANCZOS)
    if bitmap.kind == "png":
        return Bitmap.of(pixels)
    pixels.save(file := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return Bitmap("jpeg", file.getvalue(), *size, bitmap.mode)


# Bitmaps. JPEG data, and PNG data without alpha, go into the file as they are.


def add_bitmap(document: PdfObjects, bitmap: Bitmap) -> str:
    if bitmap.kind == "jpeg":
        return document.add_stream({**_entries(bitmap, bitmap.mode), "Filter": "/DCTDecode"}, bitmap.data)
    if not bitmap.mode.endswith("A"):
        return _add_rows(document, bitmap, bitmap.mode, stored_rows(bitmap.data), {})
    color, alpha = bitmap.planes
    mask = _add_rows(document, bitmap, "L", alpha, {})
    return _add_rows(document, bitmap, bitmap.mode[:-1], color, {"SMask": mask})


def _entries(bitmap: Bitmap, mode: str) -> dict[str, str | int]:
    return {
        "Type": "/XObject",
        "Subtype": "/Image",
        "Width": bitmap.width,
        "Height": bitmap.height,
        "BitsPerComponent": 8,
        "ColorSpace": "/DeviceGray" if mode == "L" else "/DeviceRGB",
    }


def _add_rows(document: PdfObjects, bitmap: Bitmap, mode: str, rows: bytes, extra: dict[str, str]) -> str:
    predictor = f"<</Predictor 15/Colors {len(mode)}/Columns {bitmap.width}>>"
    entries = {**_entries(bitmap, mode), **extra, "Filter": "/FlateDecode", "DecodeParms": predictor}
    return document.add_stream(entries, rows)
