"""Pixels → compressed rows as PNG and PDF both store them, a PNG file, or a thumbnail."""

import struct
from typing import Literal

import deflate
from PIL import Image, ImageChops

Mode = Literal["L", "LA", "RGB", "RGBA"]
THUMBNAIL = 128
_COLOR_TYPES = {"L": 0, "RGB": 2, "LA": 4, "RGBA": 6}
# Rows to filter at once.
_BAND = 64
_UP_FILTER = b"\x02"


def packed_rows(image: Image.Image) -> bytes:
    """Pillow's writer tries every filter on every row, which takes over ten times as long.

    Each row's difference from the one above packs nearly as well.
    """
    width, height = image.size
    filtered = bytearray()
    for top in range(0, height, _BAND):
        rows = min(_BAND, height - top)
        band, above = (image.crop((0, start, width, start + rows)) for start in (top, top - 1))
        data = ImageChops.subtract_modulo(band, above).tobytes()
        stride = len(data) // rows
        filtered += _UP_FILTER.join([b"", *(data[at : at + stride] for at in range(0, len(data), stride))])
    return bytes(deflate.zlib_compress(filtered, 1))


def planes_of(image: Image.Image) -> tuple[bytes, bytes]:
    """The packed rows of an LA or RGBA image's colour, and those of its alpha."""
    return packed_rows(image.convert(image.mode[:-1])), packed_rows(image.getchannel("A"))


def png_file(image: Image.Image, dpi: float | None = None) -> bytes:
    chunks = (
        b"IHDR" + struct.pack(">IIBB3x", *image.size, 8, _COLOR_TYPES[image.mode]),
        *([b"pHYs" + struct.pack(">IIB", round(dpi / 0.0254), round(dpi / 0.0254), 1)] if dpi else []),
        b"IDAT" + packed_rows(image),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + deflate.crc32(chunk).to_bytes(4) for chunk in chunks
    )


def thumbnail_of(image: Image.Image) -> Image.Image:
    """Each of its pixels averages a grid of samples, which is quicker than reading every pixel."""
    size = min(image.width, THUMBNAIL), min(image.height, THUMBNAIL)
    samples = min(image.width, 3 * THUMBNAIL), min(image.height, 3 * THUMBNAIL)
    return image.resize(samples, Image.Resampling.NEAREST).resize(size, Image.Resampling.BOX).convert("RGBA")
