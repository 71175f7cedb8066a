"""A design's SVG and bitmap files → scene nodes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from printkit import limits, scene, workers
from printkit.art.model import Art
from printkit.art.raster import read_bitmap, weight_of
from printkit.art.svg.pictures import has_pictures
from printkit.art.svg.reading import read_svg
from printkit.art.svg.tree import Tree, is_svg
from printkit.errors import InputError, shorten
from printkit.files.reading import find_file, read_bytes
from printkit.geometry import scaling
from printkit.values.colors import Color

# A smaller SVG is read sooner than a process starts.
_WORTH_A_PROCESS = 16_000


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
            apart = ahead and len(data) > _WORTH_A_PROCESS
            art = workers.remembered(
                ("svg", data, color, lang),
                lambda: workers.apart(_vectors, data, color, lang) if apart else _vectors(data, color, lang),
            ) or read_svg(Tree(data), color, lang, (folder, path.parent))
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


def _vectors(data: bytes, color: Color | None, lang: str) -> Art | None:
    """None for an SVG that places pictures, as they may change while it does not."""
    tree = Tree(data)
    return None if has_pictures(tree) else read_svg(tree, color, lang)
