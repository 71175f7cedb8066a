"""An SVG file → the outline of what it draws."""

from collections.abc import Iterator
from pathlib import Path

from printkit import geometry, limits
from printkit.art.loading import load_art
from printkit.errors import shorten
from printkit.geometry import Matrix, polygons, regions
from printkit.geometry.regions import Region
from printkit.scene import Group, Node, Shape


def read_silhouette(folder: Path, name: str) -> geometry.Path:
    """Of all that is filled, or else of what its lines enclose. Raises `ValueError`."""
    art = load_art(folder, name)
    shapes = list(_shapes(art.node, geometry.IDENTITY, ()))
    if sum(len(shape.path) for shape, _ in shapes) > limits.OUTLINE_POINTS:
        raise ValueError(
            f'"{shorten(name)}" is past the limit of {limits.OUTLINE_POINTS:,} points for an outline. '
            "Save a file with the outline alone."
        )
    areas = [_painted(shape, clips) for shape, clips in shapes if shape.fill is not None]
    # Icons often come on a square of colour, which is no part of their form.
    figures = [area for area in areas if sum(map(polygons.area, area)) < 0.999 * art.width * art.height]
    lines = (
        line for shape, _ in shapes if shape.fill is None for line in regions.finely_flattened(shape.path)
    )
    if not (region := regions.union(figures) or regions.enclosed(lines) or regions.union(areas)):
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
    return regions.common(region, _painted(clips[0], clips[1:])) if clips else region
