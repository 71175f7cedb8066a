"""The shadow under a layer: vectors if it is sharp, and a bitmap if it is soft."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from msgspec.structs import astuple, replace
from PIL import ImageFilter

from printkit.formats.color_glyphs import picture
from printkit.geometry import Point, translation
from printkit.layers import places
from printkit.layers.extent import extent, grown
from printkit.layers.paint.pixels import pixels_of, placed
from printkit.layers.paint.tints import stencil, tinted
from printkit.layers.reader import LayerReader
from printkit.scene import Group, Node, Shape, Text
from printkit.text.face import Ink
from printkit.values import units
from printkit.values.colors import Color
from printkit.values.keys import Keys, Length, Lengths, Number, about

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
    if (shadow := layer.get("shadow", lambda table: _parse(layer, table))) is None:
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
    if (box := extent(form.nodes)) is None:
        return ()
    box = grown(box, _REACH * blur)
    dpi = min(max(25.4 * _PIXELS_IN_A_BLUR / blur, _DPI[0]), _DPI[1])
    alpha = pixels_of(form.nodes, box, dpi).getchannel("A")
    return (
        placed(stencil(alpha.filter(ImageFilter.GaussianBlur(blur / 2 * alpha.width / box[2])), color), box),
    )


def _parse(layer: LayerReader, table: Any) -> _Shadow | None:
    keys = {"offset": (1, 1), "blur": 0, "color": "black", "opacity": 1}
    keys |= {key: value for key, value in table.items() if value is not None and str(value)}
    right, down = places.pair(layer, keys["offset"], "right, down")
    blur = units.distance(units.share_of(keys["blur"], min(layer.room[2:])))
    color = layer.color_or_none(keys["color"])
    return color and _Shadow((right, down), blur, color, units.opacity(keys["opacity"]))
