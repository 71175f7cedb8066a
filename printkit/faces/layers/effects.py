"""Effects on what a layer draws: tints, shadows, masks, and the box for a missing picture."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import astuple, replace
from PIL import Image as Pillow
from PIL import ImageFilter

from printkit.core import units
from printkit.core.colors import Color
from printkit.core.errors import nearest, shorten
from printkit.core.fields import plain
from printkit.core.files import MissingFile
from printkit.core.keys import Keys, Length, Lengths, Number, about
from printkit.core.units import POINT
from printkit.faces.layers import positions
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry, hexgrid
from printkit.graphics.extents import box_around
from printkit.graphics.formats.color_glyphs import picture
from printkit.graphics.formats.png import render
from printkit.graphics.geometry import Box, Path, Point, grown_box, path_bounds, translation
from printkit.graphics.path_data import parse_path
from printkit.graphics.scene import Bitmap, Gradient, Group, Image, Node, Page, Paint, Shape, Stroke, Text
from printkit.graphics.text.font import Ink
from printkit.graphics.text.typesetter import TextStyle, Typesetter

# Part of a drawing as pixels, for the few effects that vectors cannot give.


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


# Nodes in one colour, as transparent as they were.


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


# The shadow under a layer: vectors if it is sharp, and a bitmap if it is soft.


# A blur is twice the bell curve's deviation, as in CSS, and shows this many times as far.
_REACH = 1.5
_PIXELS_IN_A_BLUR = 6
_LEAST_BLUR = 0.01
_DPI = (75, 300)


class ShadowTable(Keys, frozen=True, kw_only=True):
    offset: Annotated[
        Lengths | float | None, about("[right, down], or one length for both. Default: [1, 1].")
    ] = None
    blur: Annotated[
        Length | None, about("How far its edge fades to each side. Default: 0, for a sharp one.")
    ] = None
    color: Annotated[str | None, about("Its colour. Default: black.")] = None
    opacity: Annotated[Number | None, about("From 0 (clear) to 1 (solid).")] = None


class _Shadow(NamedTuple):
    offset: Point
    blur: float
    color: Color
    opacity: float


def cast_shadow(layer: LayerReader, nodes: Sequence[Node]) -> list[Node]:
    if (shadow := layer.get("shadow", lambda table: _parse_shadow(layer, table))) is None:
        return []
    cast = tuple(tinted(node, shadow.color) for node in nodes)
    if shadow.blur >= _LEAST_BLUR:
        cast = _blurred(_Form(cast), shadow.blur, shadow.color)
    else:
        cast = tuple(map(_wordless, cast))
    return [Group(cast, translation(*shadow.offset), opacity=shadow.opacity)] if cast else []


def _wordless(node: Node) -> Node:
    """Letters as shapes, since a shadow's words are not to be read twice, and an emoji keeps its colours."""
    if isinstance(node, Group) and not node.shared:
        return replace(node, children=tuple(map(_wordless, node.children)))
    if not isinstance(node, Text):
        return node
    return Group(
        tuple(
            Group((tinted(picture(run.font, glyph, run.color), run.color),), matrix)
            for run in node.runs
            for glyph, matrix in run.placed()
            if run.font.ink(glyph) != Ink()
        )
    )


class _Form:
    """Nodes that compare by what they draw, since many panels and photos cast the same shadow."""

    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.nodes = nodes
        self._key = tuple(map(_described, nodes))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Form) and self._key == other._key


def _described(node: Node) -> object:
    if isinstance(node, Shape):
        return astuple(node)
    if isinstance(node, Group) and not node.shared:
        return tuple(map(_described, node.children)), astuple(node)[1:]
    return node


@lru_cache(maxsize=128)
def _blurred(form: _Form, blur: float, color: Color) -> tuple[Node, ...]:
    if (box := box_around(form.nodes)) is None:
        return ()
    box = grown_box(box, _REACH * blur)
    dpi = min(max(25.4 * _PIXELS_IN_A_BLUR / blur, _DPI[0]), _DPI[1])
    alpha = pixels_of(form.nodes, box, dpi).getchannel("A")
    return (
        placed(stencil(alpha.filter(ImageFilter.GaussianBlur(blur / 2 * alpha.width / box[2])), color), box),
    )


def _parse_shadow(layer: LayerReader, table: Any) -> _Shadow | None:
    keys = {"offset": (1, 1), "blur": 0, "color": "black", "opacity": 1}
    keys |= {key: value for key, value in table.items() if value is not None and str(value)}
    right, down = positions.pair(layer, keys["offset"], "right, down")
    blur = units.distance(units.share_of(keys["blur"], min(layer.room[2:])))
    color = layer.color_or_none(keys["color"])
    return color and _Shadow((right, down), blur, color, units.opacity(keys["opacity"]))


# The outline of a picture or a panel: its box, or a `mask` fitted into it.


_NAMED = {"circle": geometry.circle_path(0, 0, 1), "hex": geometry.polygon_path(hexgrid.corners(0, 0, 1))}
_PATH_DATA = re.compile(r"\s*[Mm][\s\d.+-]")

Mask = Annotated[
    str | None,
    about("Clips it to circle, hex, path data or an SVG file, fitted into its box.", suggestions=_NAMED),
]


def rounded(layer: LayerReader, box: Box) -> Path:
    return geometry.rect_path(box, layer.length("radius", units.distance, 0.0))


def mask_in(layer: LayerReader, box: Box) -> Path | None:
    """As large as fits, in proportion, and centred."""
    found = layer.get("mask", lambda value: _parse_mask(layer, value))
    if not found:
        return None
    path, (left, top, width, height) = found
    scale = min(box[2] / width, box[3] / height)
    x, y = box[0] + box[2] / 2 - (left + width / 2) * scale, box[1] + box[3] / 2 - (top + height / 2) * scale
    return geometry.moved_path(path, (scale, 0, 0, scale, x, y))


def _parse_mask(layer: LayerReader, value: Any) -> tuple[Path, Box] | None:
    text = plain(value).strip()
    if text.lower() == "none":
        return None
    if text.lower().endswith((".svg", ".svgz")):
        try:
            art = layer.context.art(text)
        except MissingFile as error:
            layer.fail_check(str(error), "missing-file", "mask", [f'"{shorten(text)}"'])
            return None
        return layer.context.silhouette(text), (0, 0, art.width, art.height)
    if text.lower() not in _NAMED and not _PATH_DATA.match(text):
        remedy = "Write circle, hex, path data or an SVG file's name."
        if close := nearest(text, _NAMED):
            remedy = f'Did you mean "{close}"?'
        raise ValueError(f'"{shorten(text)}" is not a mask. {remedy}')
    path = _NAMED.get(text.lower()) or parse_path(text)
    box = path_bounds([path])
    if not box or min(box[2:]) < 1e-6:
        raise ValueError("this path encloses nothing. Give one with a width and a height.")
    return path, box


# The labelled box that stands for a missing picture.


_PAPER, _LINE, _INK = Color(238, 238, 238), Color(150, 150, 150), Color(70, 70, 70)


def placeholder(typesetter: Typesetter, file: str, box: Box) -> list[Node]:
    x, y, width, height = box
    nodes: list[Node] = [Shape(geometry.rect_path(box), _PAPER, Stroke(_LINE, 0.4, dash=(1.5, 1)))]
    style = TextStyle(size=8 * POINT, color=_INK, align="center")
    # The name may have letters that no font has.
    with suppress(ValueError):
        for label in (file, file.rpartition("/")[2]):
            if block := typesetter.fit(label, style, 0.9 * width, height, 4 * POINT):
                return [*nodes, Text(block.runs(x + 0.05 * width, y + (height - block.height) / 2))]
    return nodes
