"""Effects on nodes: turning them into pixels, and tinting them."""

import math
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from PIL import Image as Pillow

from printkit.core.colors import Color
from printkit.core.units import POINT
from printkit.graphics import geometry
from printkit.graphics.formats.png import render
from printkit.graphics.geometry import Box
from printkit.graphics.scene import Bitmap, Gradient, Group, Image, Node, Page, Paint, Shape, Text

_MOST_PIXELS = 4_000_000


def pixels_of(nodes: Iterable[Node], box: Box, dpi: float) -> Pillow.Image:
    """Part of a drawing as RGBA pixels. A large box gets fewer dots to the inch."""
    x, y, width, height = box
    dpi = min(dpi, 25.4 * math.sqrt(_MOST_PIXELS / (width * height)), 25.4 * 10_000 / max(width, height))
    # Whole pixels, so that none at the edge is partly clear.
    across = max(round(width * dpi / 25.4), 1) * POINT
    down = max(round(height * dpi / 25.4), 1) * POINT
    matrix = geometry.chain(geometry.translation(-x, -y), geometry.scaling(across / width, down / height))
    (pixels,) = render([Page(across, down, (Group(tuple(nodes), matrix),))], 72, transparent=True)
    return pixels


def image_in(bitmap: Bitmap, box: Box) -> Image:
    """A bitmap stretched over a box."""
    return Image(bitmap, (box[2], 0, 0, box[3], box[0], box[1]))


# Art is tinted once for each colour, so that a file still stores it once.
_KNOWN: WeakKeyDictionary[Group | Image, dict[Color, Node]] = WeakKeyDictionary()


def tinted(node: Node, color: Color) -> Node:
    """A node in one colour, as transparent as it was."""
    if isinstance(node, Text):
        return Text(tuple(replace(run, color=color) for run in node.runs))
    if isinstance(node, Shape):
        stroke = node.stroke and replace(node.stroke, paint=_paint(node.stroke.paint, color))
        return replace(node, fill=node.fill and _paint(node.fill, color), stroke=stroke)
    if isinstance(node, Group) and not node.shared:
        return _group(node, color)
    known = _KNOWN.setdefault(node, {})
    if color not in known:
        known[color] = _group(node, color) if isinstance(node, Group) else _image(node, color)
    return known[color]


def _group(group: Group, color: Color) -> Group:
    return replace(group, children=tuple(tinted(child, color) for child in group.children))


def _paint(paint: Paint, color: Color) -> Paint:
    if isinstance(paint, Gradient) and any(opacity < 1 for _, _, opacity in paint.stops):
        return replace(paint, stops=tuple((at, color, opacity) for at, _, opacity in paint.stops))
    return color


def _image(image: Image, color: Color) -> Node:
    if "A" not in image.bitmap.mode:
        return Shape(geometry.moved_path(geometry.rect_path((0, 0, 1, 1)), image.matrix), color)
    return Image(stencil(image.bitmap.pixels().getchannel("A"), color), image.matrix)


def stencil(alpha: Pillow.Image, color: Color) -> Bitmap:
    """A bitmap of one colour, with that transparency."""
    pixels = Pillow.new("RGB", alpha.size, color)
    pixels.putalpha(alpha)
    return Bitmap.of(pixels)
