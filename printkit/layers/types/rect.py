"""The `rect` layer."""

from typing import ClassVar

from printkit import geometry
from printkit.geometry import Point
from printkit.layers import places
from printkit.layers.base import Layer, Radius, Size
from printkit.layers.reader import LayerReader
from printkit.scene import Node
from printkit.values import units


class RectLayer(Layer, tag="rect", frozen=True, kw_only=True):
    """A rectangle."""

    size: Size = None
    radius: Radius = None

    is_figure: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        box = places.sized_box(layer)
        return layer.painted(geometry.rect_path(box, layer.length("radius", units.distance, 0.0)))

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return places.own_size(layer) or (0, 0)
