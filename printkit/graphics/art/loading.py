"""Loads one SVG or bitmap file, as scene nodes or as the outline of what it draws."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from printkit.core import limits
from printkit.core.colors import Color
from printkit.core.errors import InputError, shorten
from printkit.core.files import find_file, read_bytes
from printkit.graphics import geometry, polygons, regions, scene
from printkit.graphics.art.model import Art
from printkit.graphics.art.svg.tree import is_svg
from printkit.graphics.geometry import Matrix, scaling
from printkit.graphics.regions import Region
from printkit.graphics.scene import Group, Node, Shape


def load_art(
    folder: Path, name: str, color: Color | None = None, lang: str = "en", *, ahead: bool = False
) -> Art:
    """Read `name` from a design's folder. Raises `ValueError`.

    `color` is SVG's `currentColor`, and `lang` its `systemLanguage`. Nobody waits yet for art read `ahead`.
    """
    path = find_file(folder, name)
    with faults_named(name):
        data = read_bytes(path, name, limits.IMAGE_BYTES)
        # Both readers are slow to load, and many designs need neither.
        if is_svg(data):
            from printkit.graphics.art.svg.reading import load_svg

            art = load_svg(data, color, lang, (folder, path.parent), ahead=ahead)
        else:
            from printkit.graphics.art.bitmaps import read_bitmap

            bitmap, warnings = read_bitmap(data)
            size = bitmap.width, bitmap.height
            art = Art(scene.Image(bitmap, scaling(*size)), *size, size, warnings, weight=bitmap.weight)
    return art._replace(
        file=name, warnings=tuple(f'"{shorten(name)}": {warning}' for warning in art.warnings)
    )


@contextmanager
def faults_named(name: str) -> Iterator[None]:
    """Turns whatever goes wrong in reading a picture into a `ValueError` that names its file."""
    try:
        yield
    except InputError as error:
        raise ValueError(f'"{shorten(name)}": {error.message}') from None
    except RecursionError:
        raise ValueError(f'"{shorten(name)}": it nests past the limit on depth. Ungroup its parts.') from None
    except ValueError as error:
        raise ValueError(f'"{shorten(name)}": {error}') from None


def read_silhouette(folder: Path, name: str) -> geometry.Path:
    """The outline of all that an SVG fills, or else of what its lines enclose. Raises `ValueError`."""
    art = load_art(folder, name)
    shapes = list(_shapes(art.node, geometry.IDENTITY, ()))
    if sum(len(shape.path) for shape, _ in shapes) > limits.OUTLINE_POINTS:
        raise ValueError(
            f'"{shorten(name)}" is past the limit of {limits.OUTLINE_POINTS:,} points for an outline. '
            "Save a file with the outline alone."
        )
    areas = []
    lines = []
    for shape, clips in shapes:
        if shape.fill is None:
            lines += regions.finely_flattened(shape.path)
        else:
            areas.append(_painted(shape, clips))
    # Icons often come on a square of colour, which is no part of their form.
    figures = [area for area in areas if sum(map(polygons.area, area)) < 0.999 * art.width * art.height]
    region = regions.union(figures) or regions.enclosed(lines) or regions.union(areas)
    if not region:
        raise ValueError(f'"{shorten(name)}" has no shape to follow. Give an SVG file with a closed path.')
    return geometry.polygon_path(*region)


def _shapes(
    node: Node, matrix: Matrix, clips: tuple[Shape, ...]
) -> Iterator[tuple[Shape, tuple[Shape, ...]]]:
    if isinstance(node, Shape):
        yield Shape(geometry.moved_path(node.path, matrix), node.fill, even_odd=node.even_odd), clips
    elif isinstance(node, Group):
        matrix = geometry.chain(node.matrix or geometry.IDENTITY, matrix)
        if node.clip:
            clips = (*clips, Shape(geometry.moved_path(node.clip, matrix), even_odd=node.clip_even_odd))
        for child in node.children:
            yield from _shapes(child, matrix, clips)


def _painted(shape: Shape, clips: tuple[Shape, ...]) -> Region:
    region = regions.filled(regions.finely_flattened(shape.path), shape.even_odd)
    if clips:
        return regions.common(region, _painted(clips[0], clips[1:]))
    return region
