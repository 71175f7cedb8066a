"""The shadow under a layer: vectors if it is sharp, and a bitmap if it is soft."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from msgspec.structs import astuple, replace
from PIL import ImageFilter

from printkit.core import units
from printkit.core.colors import Color
from printkit.core.keys import Keys, Length, Lengths, Number, about
from printkit.faces.layers import positions
from printkit.faces.layers.effects import image_in, pixels_of, stencil, tinted
from printkit.faces.layers.reader import LayerReader
from printkit.graphics.extents import box_around
from printkit.graphics.formats.color_glyphs import picture
from printkit.graphics.geometry import Point, grown_box, translation
from printkit.graphics.scene import Group, Node, Shape, Text
from printkit.graphics.text.font import Ink

# A blur is twice the bell curve's deviation, as in CSS, and shows this many times as far.
_REACH = 1.5
_PIXELS_IN_A_BLUR = 6
_LEAST_BLUR = 0.01
_DPI = (75, 300)


class ShadowTable(Keys, frozen=True, kw_only=True):
    """The keys of `shadow`."""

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
    """The nodes' shadow, as the layer's `shadow` describes it."""
    shadow = layer.get("shadow", lambda table: _parse_shadow(layer, table))
    if shadow is None:
        return []
    cast = tuple(tinted(node, shadow.color) for node in nodes)
    if shadow.blur >= _LEAST_BLUR:
        cast = _blurred(_ComparableNodes(cast), shadow.blur, shadow.color)
    else:
        cast = tuple(map(_as_shapes, cast))
    return [Group(cast, translation(*shadow.offset), opacity=shadow.opacity)] if cast else []


def _as_shapes(node: Node) -> Node:
    """Letters as shapes, since a shadow's words are not to be read twice, and an emoji keeps its colours."""
    if isinstance(node, Group) and not node.shared:
        return replace(node, children=tuple(map(_as_shapes, node.children)))
    if not isinstance(node, Text):
        return node
    letters = []
    for run in node.runs:
        for glyph, matrix in run.placed():
            if run.font.ink(glyph) != Ink():
                letter = tinted(picture(run.font, glyph, run.color), run.color)
                letters.append(Group((letter,), matrix))
    return Group(tuple(letters))


class _ComparableNodes:
    """Nodes that compare by what they draw, since many panels and photos cast the same shadow."""

    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.nodes = nodes
        self._key = tuple(map(_described, nodes))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ComparableNodes) and self._key == other._key


def _described(node: Node) -> object:
    if isinstance(node, Shape):
        return astuple(node)
    if isinstance(node, Group) and not node.shared:
        return tuple(map(_described, node.children)), astuple(node)[1:]
    return node


@lru_cache(maxsize=128)
def _blurred(cast: _ComparableNodes, blur: float, color: Color) -> tuple[Node, ...]:
    box = box_around(cast.nodes)
    if box is None:
        return ()
    box = grown_box(box, _REACH * blur)
    dpi = min(max(25.4 * _PIXELS_IN_A_BLUR / blur, _DPI[0]), _DPI[1])
    alpha = pixels_of(cast.nodes, box, dpi).getchannel("A")
    deviation = blur / 2 * alpha.width / box[2]
    softened = alpha.filter(ImageFilter.GaussianBlur(deviation))
    return (image_in(stencil(softened, color), box),)


def _parse_shadow(layer: LayerReader, table: Any) -> _Shadow | None:
    keys = {"offset": (1, 1), "blur": 0, "color": "black", "opacity": 1}
    keys |= {key: value for key, value in table.items() if value is not None and str(value)}
    right, down = positions.pair(layer, keys["offset"], "right, down")
    blur = units.distance(units.share_of(keys["blur"], min(layer.room[2:])))
    color = layer.color_or_none(keys["color"])
    return color and _Shadow((right, down), blur, color, units.opacity(keys["opacity"]))
