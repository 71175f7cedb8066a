"""The `circle` layer."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from printkit import geometry
from printkit.layers import places
from printkit.layers.base import Layer
from printkit.layers.reader import LayerReader
from printkit.scene import Node
from printkit.values import units
from printkit.values.keys import Length, about


class CircleLayer(Layer, tag="circle", frozen=True, kw_only=True):
    """A circle, or an ellipse."""

    radius: Annotated[
        Length | None, about("From the centre to the rim. Without it, the circle fills `box`.")
    ] = None

    is_figure: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        radius = layer.length("radius", units.distance)
        if radius is None and (box := places.given_box(layer)):
            return layer.painted(geometry.ellipse_path(box))
        radius = places.figure_radius(layer) or radius
        if radius is None and "radius" not in layer.raw:
            raise layer.fault("", 'a circle needs its size. Add "radius" or "box".')
        return layer.painted(geometry.circle_path(*places.anchor(layer), radius)) if radius else []

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if keys.keys() >= {"inset", "radius"} and not keys.keys() & {"at", "box"}:
            yield "inset", places.IDLE_INSET
