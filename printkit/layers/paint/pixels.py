"""Part of a drawing as pixels, for the few effects that vectors cannot give."""

import math
from collections.abc import Iterable

from PIL import Image as Pillow

from printkit import geometry
from printkit.formats.png import render
from printkit.geometry import Box
from printkit.scene import Bitmap, Group, Image, Node, Page
from printkit.values.units import POINT

_MOST_PIXELS = 4_000_000


def pixels_of(nodes: Iterable[Node], box: Box, dpi: float) -> Pillow.Image:
    """RGBA. A large box gets fewer dots to the inch."""
    x, y, width, height = box
    dpi = min(dpi, 25.4 * math.sqrt(_MOST_PIXELS / (width * height)), 25.4 * 10_000 / max(width, height))
    # Whole pixels, so that none at the edge is partly clear.
    across, down = (max(round(side * dpi / 25.4), 1) * POINT for side in (width, height))
    matrix = geometry.chain(geometry.translation(-x, -y), geometry.scaling(across / width, down / height))
    (pixels,) = render([Page(across, down, (Group(tuple(nodes), matrix),))], 72, transparent=True)
    return pixels


def placed(bitmap: Bitmap, box: Box) -> Image:
    return Image(bitmap, (box[2], 0, 0, box[3], box[0], box[1]))
