"""SVG as drawing programs save it → vectors in a scene."""

import math
from pathlib import Path

from printkit import geometry, limits, scene
from printkit.art.model import Art
from printkit.art.svg import outlines, values
from printkit.art.svg.builder import Builder
from printkit.art.svg.tree import Element, Tree
from printkit.geometry import is_flat
from printkit.values.colors import Color

# What a browser gives a picture that states no size.
_DEFAULT_SIZE = 300.0, 150.0


def read_svg(data: bytes, folder: Path, beside: Path, color: Color | None) -> Art:
    """`beside` is the file's own folder, inside the design's `folder`. Raises `ValueError`."""
    tree = Tree(data)
    builder = Builder(tree, folder, beside, color)
    stated = _stated_size(tree.root)
    content = scene.Group(tuple(builder.picture(stated or _DEFAULT_SIZE)))
    density = _least_density(content)
    x, y, width, height = (0, 0, *stated) if stated else outlines.node_bounds(content) or (0, 0, 0, 0)
    if min(width, height) < 1 / limits.COORDINATE:
        raise ValueError("the SVG has no size. Give its <svg> element a viewBox.")
    children = (scene.Group(content.children, geometry.translation(-x, -y)),) if x or y else content.children
    clip = geometry.rect_path((0, 0, width, height))
    node = scene.Group((scene.Group(children, clip=clip),), shared=True)
    pixels = (math.ceil(width * density - 1e-6), math.ceil(height * density - 1e-6)) if density else None
    return Art(node, width, height, pixels, tuple(builder.warnings))


def _stated_size(root: Element) -> geometry.Point | None:
    box = values.view_box(root.get("viewBox"))
    width, height = (
        None if text in ("", "auto") or text.endswith("%") else values.length(text)
        for text in (root.get("width"), root.get("height"))
    )
    if width is not None and height is not None:
        return width, height
    if not box:
        return None
    scale = width / box[2] if width else height / box[3] if height else 1
    return box[2] * scale, box[3] * scale


def _least_density(content: scene.Group) -> float | None:
    """Pixels to a unit in the coarsest bitmap. Also refuses transforms that multiply out of all range."""
    densities = []
    for leaf, matrix in outlines.leaves(content, geometry.IDENTITY):
        if not all(abs(value) <= limits.COORDINATE for value in matrix):
            raise ValueError(f"its transforms scale past the limit of {limits.COORDINATE:,}. Apply them.")
        if isinstance(leaf, scene.Image) and not is_flat(placed := geometry.chain(leaf.matrix, matrix)):
            densities += [
                leaf.bitmap.width / math.hypot(*placed[:2]),
                leaf.bitmap.height / math.hypot(*placed[2:4]),
            ]
    return min(densities, default=None)
