"""The `rect` layer."""

from printkit import geometry
from printkit.layers import places
from printkit.layers.base import Layer, Radius, Size
from printkit.layers.reader import LayerReader
from printkit.scene import Node
from printkit.values import units


class RectLayer(Layer, tag="rect", frozen=True, kw_only=True):
    """A rectangle."""

    size: Size = None
    radius: Radius = None

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        box = places.sized_box(layer)
        return layer.painted(geometry.rect_path(box, layer.length("radius", units.distance, 0.0)))
