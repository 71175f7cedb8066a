"""Pixels → a PNG file, or a thumbnail."""

import struct
import zlib
from typing import Literal

from PIL import Image, ImageChops

Mode = Literal["L", "LA", "RGB", "RGBA"]
THUMBNAIL = 128
_COLOR_TYPES = {"L": 0, "RGB": 2, "LA": 4, "RGBA": 6}
# Rows to compress at once.
_BAND = 64
_UP_FILTER = b"\x02"


def png_file(image: Image.Image, dpi: float | None = None) -> bytes:
    """Pillow's writer tries every filter on every row, which takes most of the time of a whole export.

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
        b"IHDR" + struct.pack(">IIBB3x", width, height, 8, _COLOR_TYPES[image.mode]),
        *([b"pHYs" + struct.pack(">IIB", round(dpi / 0.0254), round(dpi / 0.0254), 1)] if dpi else []),
        b"".join([b"IDAT", *packed, packer.flush()]),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )


def thumbnail_of(image: Image.Image) -> Image.Image:
    size = min(image.width, THUMBNAIL), min(image.height, THUMBNAIL)
    return image.resize(size, Image.Resampling.BOX).convert("RGBA")
