"""The `outline` layer."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from printkit import geometry
from printkit.geometry import Point, polygons
from printkit.layers import places
from printkit.layers.base import Layer
from printkit.layers.reader import LayerReader
from printkit.scene import Node
from printkit.values import units

FOLLOWS_PIECE = 'this layer follows the piece, so this key does nothing. Use "inset", or a rect layer.'


class OutlineLayer(Layer, tag="outline", frozen=True, kw_only=True):
    """The piece's own outline."""

    is_figure: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        inset = layer.length("inset", units.length, 0.0)
        if layer.cell:
            path = geometry.polygon_path(polygons.grown(places.own_corners(layer), -inset))
        else:
            path = layer.outline.inset(inset)
        return layer.painted(geometry.moved_path(path, geometry.translation(*places.offset(layer))))

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return 0, 0

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        yield from ((key, FOLLOWS_PIECE) for key in ("at", "box") if keys.get(key, "center") != "center")
