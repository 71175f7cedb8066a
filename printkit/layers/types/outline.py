"""The `outline` layer."""

from printkit import geometry
from printkit.errors import Finding
from printkit.geometry import polygons
from printkit.layers import places
from printkit.layers.base import Layer
from printkit.layers.reader import LayerReader
from printkit.scene import Node
from printkit.values import units


class OutlineLayer(Layer, tag="outline", frozen=True, kw_only=True):
    """The piece's own outline."""

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        for key in sorted(layer.raw.keys() & {"at", "box"}):
            if layer.raw[key] != "center":
                message = (
                    'this layer follows the piece, so this key does nothing. Use "inset", or a rect layer.'
                )
                layer.assets.note(Finding("warning", f"{layer.where}.{key}", message, "no-effect"))
        inset = layer.length("inset", units.length, 0.0)
        if layer.cell:
            path = geometry.polygon_path(polygons.grown(places.own_corners(layer), -inset))
        else:
            path = layer.outline.inset(inset)
        return layer.painted(geometry.moved_path(path, geometry.translation(*places.offset(layer))))
