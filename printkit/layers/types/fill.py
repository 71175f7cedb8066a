"""The `fill` layer."""

from collections.abc import Iterator, Mapping
from typing import Any

from printkit import geometry, limits
from printkit.geometry import Point
from printkit.layers import places
from printkit.layers.base import Layer
from printkit.layers.reader import LayerReader
from printkit.layers.types.outline import FOLLOWS_PIECE, OutlineLayer
from printkit.scene import Node, Shape


class FillLayer(Layer, tag="fill", frozen=True, kw_only=True):
    """Paints the whole piece and its bleed."""

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        if "fill" not in layer.raw:
            raise layer.fault("", 'a fill layer needs its colour. Add one, such as fill = "white".')
        if box := places.given_box(layer):
            return layer.painted(geometry.rect_path(box))
        if layer.cell or not layer.frame.bleeds or layer.raw.keys() & {"at", "inset", "offset"}:
            return OutlineLayer.draw(layer)
        color, reach = layer.paint("fill", layer.room), 2 * limits.BLEED_MM
        cover = geometry.rect_path(
            (-reach, -reach, layer.shape.width + 2 * reach, layer.shape.height + 2 * reach)
        )
        stroke = layer.stroke()
        ground: list[Node] = [Shape(cover, color)] if color else []
        return [*ground, Shape(layer.outline.path, None, stroke)] if stroke else ground

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return places.own_size(layer) or (0, 0)

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if keys.get("at", "center") != "center":
            yield "at", FOLLOWS_PIECE
