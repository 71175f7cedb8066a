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

_JPEG_QUALITY = 90
_Size = tuple[int, int]


def capped(nodes: Sequence[Node], dpi: float) -> Sequence[Node]:
    """With no bitmap above `dpi` at the size at which it lies on the page."""
    started: dict[tuple[str, _Size], Future[Bitmap]] = {}

    def start(bitmap: Bitmap, size: _Size) -> Bitmap:
        key = bitmap.digest, size
        if key not in started:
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
            across = max(1, int(math.hypot(a, b) * dpi / 25.4 + 1e-6))
            down = max(1, int(math.hypot(c, d) * dpi / 25.4 + 1e-6))
            if across < bitmap.width or down < bitmap.height:
                size = min(across, bitmap.width), min(down, bitmap.height)
                new[index] = replace(node, bitmap=reduce(bitmap, size))
    return nodes if new == list(nodes) else tuple(new)


def _reduced(bitmap: Bitmap, size: _Size) -> Bitmap:
    pixels = bitmap.pixels(size).resize(size, Resampling.LANCZOS)
    if bitmap.kind == "png":
        return Bitmap.of(pixels)
    file = io.BytesIO()
    pixels.save(file, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return Bitmap("jpeg", file.getvalue(), *size, bitmap.mode)


def add_bitmap(document: PdfObjects, bitmap: Bitmap) -> str:
    """Store a bitmap, and give the reference to it. JPEG, and PNG without alpha, go in as they are."""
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
