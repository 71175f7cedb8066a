"""The `line` layer."""

from typing import Annotated

from msgspec import field
from msgspec.structs import replace

from printkit import geometry
from printkit.layers import places
from printkit.layers.base import Layer
from printkit.layers.reader import LayerReader
from printkit.scene import Node, Shape
from printkit.values.keys import Lengths, about


class LineLayer(Layer, tag="line", frozen=True, kw_only=True):
    """A straight line, or several end to end."""

    points: Annotated[
        list[Lengths] | str | None, about("Two or more points, each [x, y] or a named place.")
    ] = None
    start: Annotated[Lengths | None, about("Where the line starts. Default: `at`, or the centre.")] = field(
        default=None, name="from"
    )
    to: Annotated[Lengths | None, about("Where the line ends.")] = None

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        if "points" in layer.raw:
            points = places.points(layer, 2)
        elif "to" in layer.raw:
            start, end = (layer.get(key, lambda value: places.point(layer, value)) for key in ("from", "to"))
            if not end:
                return []
            shift = geometry.translation(*places.offset(layer))
            points = (
                geometry.moved([start, end], shift)
                if start
                else [places.anchor(layer), *geometry.moved([end], shift)]
            )
        elif box := places.given_box(layer):
            points = geometry.box_corners(box)[::2]
        else:
            raise layer.fault("", 'a line needs its ends. Add "from" and "to", or "points".')
        stroke = layer.stroke(implied=True)
        if stroke and "stroke" not in layer.raw:
            stroke = replace(stroke, paint=layer.color("fill") or stroke.paint)
        return [Shape(geometry.line_path(points), None, stroke)] if stroke else []
