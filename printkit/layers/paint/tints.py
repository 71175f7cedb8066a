"""Nodes in one colour, as transparent as they were."""

from weakref import WeakKeyDictionary

from msgspec.structs import replace
from PIL import Image as Pillow

from printkit import geometry
from printkit.scene import Bitmap, Gradient, Group, Image, Node, Paint, Shape, Text
from printkit.values.colors import Color

# Art is tinted once for each colour, so that a file still stores it once.
_KNOWN: WeakKeyDictionary[Group | Image, dict[Color, Node]] = WeakKeyDictionary()


def tinted(node: Node, color: Color) -> Node:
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
    pixels = Pillow.new("RGB", alpha.size, color)
    pixels.putalpha(alpha)
    return Bitmap.of(pixels)
