"""A design's SVG, PNG and JPEG files → scene nodes."""

from pathlib import Path

from printkit import limits, scene
from printkit.art.model import Art
from printkit.art.raster import read_bitmap
from printkit.art.svg import read_svg
from printkit.errors import InputError, shorten
from printkit.files.reading import find_file, read_bytes
from printkit.geometry import scaling
from printkit.values.colors import Color

_GZIP = b"\x1f\x8b"
_UTF16 = (b"\xff\xfe", b"\xfe\xff")


def load_art(folder: Path, name: str, color: Color | None = None) -> Art:
    """Read `name` from a design's folder. `color` is SVG's `currentColor`. Raises `ValueError`."""
    path = find_file(folder, name)
    label = f'"{shorten(name)}"'
    try:
        data = read_bytes(path, name, limits.IMAGE_BYTES)
        # Go by the content: files are often saved under the wrong ending.
        if data.startswith((_GZIP, *_UTF16)) or data[:4096].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            art = read_svg(data, folder, path.parent, color)
        else:
            bitmap, warnings = read_bitmap(data)
            size = bitmap.width, bitmap.height
            art = Art(scene.Image(bitmap, scaling(*size)), *size, size, warnings)
    except InputError as error:
        raise ValueError(f"{label}: {error.message}") from None
    except ValueError as error:
        raise ValueError(f"{label}: {error}") from None
    return art._replace(warnings=tuple(f"{label}: {warning}" for warning in art.warnings))
