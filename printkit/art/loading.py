"""A design's SVG and bitmap files → scene nodes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from printkit import limits, scene
from printkit.art.model import Art
from printkit.art.raster import read_bitmap, weight_of
from printkit.art.svg.tree import is_svg
from printkit.errors import InputError, shorten
from printkit.files.reading import find_file, read_bytes
from printkit.geometry import scaling
from printkit.values.colors import Color


def load_art(
    folder: Path, name: str, color: Color | None = None, lang: str = "en", *, ahead: bool = False
) -> Art:
    """Read `name` from a design's folder. Raises `ValueError`.

    `color` is SVG's `currentColor`, and `lang` its `systemLanguage`. Nobody waits yet for art read `ahead`.
    """
    path = find_file(folder, name)
    with faults_named(name):
        data = read_bytes(path, name, limits.IMAGE_BYTES)
        if is_svg(data):
            from printkit.art.svg.reading import load_svg  # The SVG reader is slow to load.

            art = load_svg(data, color, lang, (folder, path.parent), ahead=ahead)
        else:
            bitmap, warnings = read_bitmap(data)
            size = bitmap.width, bitmap.height
            art = Art(scene.Image(bitmap, scaling(*size)), *size, size, warnings, weight=weight_of(bitmap))
    return art._replace(
        file=name, warnings=tuple(f'"{shorten(name)}": {warning}' for warning in art.warnings)
    )


@contextmanager
def faults_named(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ValueError(f'"{shorten(name)}": {error.message}') from None
    except RecursionError:
        raise ValueError(f'"{shorten(name)}": it nests past the limit on depth. Ungroup its parts.') from None
    except ValueError as error:
        raise ValueError(f'"{shorten(name)}": {error}') from None
