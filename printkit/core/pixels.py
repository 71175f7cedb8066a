"""Compresses pixels into rows as PNG and PDF both store them, and makes PNG files and thumbnails."""

import struct
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal

import deflate
from PIL import Image, ImageChops

if TYPE_CHECKING:
    from numpy.typing import NDArray

Mode = Literal["L", "LA", "RGB", "RGBA"]
THUMBNAIL = 128
_COLOR_TYPES = {"L": 0, "RGB": 2, "LA": 4, "RGBA": 6}
# Rows to filter at once.
_BAND = 64
_UP_FILTER = b"\x02"
_LAST_FILTER = 4


def _rows_of(image: Image.Image) -> bytes:
    """An image's packed rows, each stored as its difference from the one above.

    That packs nearly as well as Pillow's writer, which tries every filter and takes ten times as long.
    """

    def band(top: int) -> tuple[bytes, bytes]:
        count = min(_BAND, image.height - top)
        rows = image.crop((0, top, image.width, top + count))
        above = image.crop((0, top - 1, image.width, top - 1 + count))
        return ImageChops.subtract_modulo(rows, above).tobytes(), _UP_FILTER * count

    return _packed(map(band, range(0, image.height, _BAND)))


def _chunks(png: bytes) -> Iterator[tuple[bytes, memoryview]]:
    position = 8
    while position < len(png):
        length = int.from_bytes(png[position : position + 4])
        yield png[position + 4 : position + 8], memoryview(png)[position + 8 : position + 8 + length]
        position += length + 12


def stored_rows(png: bytes) -> bytes:
    """A PNG file's packed rows."""
    return b"".join([data for name, data in _chunks(png) if name == b"IDAT"])


def png_with_only_pixels(png: bytes) -> bytes:
    """Without its notes, or whatever follows its end. It must need no palette and no transparent colour."""
    kept = []
    for name, data in _chunks(png):
        if name == b"IEND":
            break
        if name in (b"IHDR", b"IDAT"):
            kept.append(name + data)
    return _file_of([*kept, b"IEND"])


def ends_with_rows(png: bytes) -> bool:
    """Are a PNG's pixels its last chunk, with no notes after them?"""
    return [name for name, _ in _chunks(png)][-2:] == [b"IDAT", b"IEND"]


def planes_of(png: bytes, mode: str, size: tuple[int, int]) -> tuple[bytes, ...]:
    """The packed rows of a PNG's colour and of its alpha; none if it has no alpha.

    Filters work on each channel alone, so the rows are parted without being decoded, which would take
    twice as long. Raises `ValueError` if they are not exactly as many as the size calls for.
    """
    stride = 1 + size[0] * len(mode)
    try:
        rows = deflate.zlib_decompress(stored_rows(png), stride * size[1])
    except deflate.DeflateError as error:
        raise ValueError(error) from None
    filters = rows[::stride]
    if len(rows) != stride * size[1] or max(filters) > _LAST_FILTER:
        raise ValueError("the rows are damaged")
    if not mode.endswith("A"):
        return ()
    image = Image.frombytes(mode, size, memoryview(rows)[1:], "raw", mode, stride)
    del rows
    color = image.tobytes("raw", "RGB") if mode == "RGBA" else image.getchannel("L").tobytes()
    return _packed([(color, filters)]), _packed([(image.getchannel("A").tobytes(), filters)])


def _packed(bands: Iterable[tuple[bytes | bytearray, bytes | bytearray]]) -> bytes:
    """Each band is some filtered rows, and their filters."""
    lines = bytearray()
    for data, filters in bands:
        view, stride = memoryview(data), len(data) // len(filters)
        for row, kind in enumerate(filters):
            lines.append(kind)
            lines += view[row * stride : (row + 1) * stride]
    return bytes(deflate.zlib_compress(lines, 1))


def png_file(image: Image.Image, dpi: float | None = None) -> bytes:
    """An L, LA, RGB or RGBA image as a PNG file, which states its resolution if `dpi` is given."""
    return _png_of_rows(_rows_of(image), image.size, image.mode, dpi)


def quick_png_file(pixels: "NDArray[Any]", dpi: float) -> bytes:
    """The same for an array of RGB or RGBA pixels, several times as fast and about a third larger."""
    import numpy  # Slow to load, and most builds need neither.
    from isal import isal_zlib

    height, width, channels = pixels.shape
    packer = isal_zlib.compressobj(1)
    packed = []
    above = numpy.zeros(width * channels, numpy.uint8)
    for top in range(0, height, _BAND):
        rows = pixels[top : top + _BAND].reshape(-1, width * channels)
        lines = numpy.empty((len(rows), 1 + width * channels), numpy.uint8)
        lines[:, 0] = ord(_UP_FILTER)
        lines[0, 1:] = rows[0] - above
        numpy.subtract(rows[1:], rows[:-1], out=lines[1:, 1:])
        packed.append(packer.compress(lines.data))
        above = rows[-1]
    packed.append(packer.flush())
    return _png_of_rows(b"".join(packed), (width, height), "RGB" if channels == 3 else "RGBA", dpi)


def _png_of_rows(rows: bytes, size: tuple[int, int], mode: str, dpi: float | None) -> bytes:
    chunks = [b"IHDR" + struct.pack(">IIBB3x", *size, 8, _COLOR_TYPES[mode])]
    if dpi:
        per_metre = round(dpi / 0.0254)
        chunks.append(b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1))
    return _file_of([*chunks, b"IDAT" + rows, b"IEND"])


def _file_of(chunks: Iterable[bytes]) -> bytes:
    """Each chunk is its name and its data."""
    parts = [b"\x89PNG\r\n\x1a\n"]
    for chunk in chunks:
        parts += [(len(chunk) - 4).to_bytes(4), chunk, deflate.crc32(chunk).to_bytes(4)]
    return b"".join(parts)


def thumbnail_of(image: Image.Image) -> tuple[tuple[int, int], bytes]:
    """Its size and RGBA pixels. Each averages a grid of samples, which is quicker than reading all."""
    size = min(image.width, THUMBNAIL), min(image.height, THUMBNAIL)
    samples = min(image.width, 3 * THUMBNAIL), min(image.height, 3 * THUMBNAIL)
    small = image.resize(samples, Image.Resampling.NEAREST).resize(size, Image.Resampling.BOX)
    return size, small.convert("RGBA").tobytes()
