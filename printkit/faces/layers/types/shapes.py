"""The `line` layer."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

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

    has_lines: ClassVar[bool] = True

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
        elif layer.frame.flows:
            x, y, width, height = places.whole_box(layer)
            points = [(x, y + height / 2), (x + width, y + height / 2)]
        else:
            raise layer.fault("", 'a line needs its ends. Add "from" and "to", or "points".')
        box = geometry.bounds(points) if points else None
        stroke = layer.stroke(implied=True, box=box)
        if stroke and "stroke" not in layer.raw:
            stroke = replace(stroke, paint=layer.paint("fill", box) or stroke.paint)
        return [Shape(geometry.line_path(points), None, stroke)] if stroke else []

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if "inset" in keys and not keys.keys() & {"at", "box"}:
            yield "inset", places.IDLE_INSET
        for key in ("from", "to") if "points" in keys else () if "to" in keys else ("from",):
            if key in keys:
                yield (
                    key,
                    'a line follows "points", or runs "from" a place "to" another. Give one or the other.',
                )
        if keys.keys() >= {"from", "to"} and "rotate" not in keys:
            yield from (
                (key, '"from" and "to" already place the line. Remove this.')
                for key in ("at", "box")
                if key in keys
            )
        if keys.keys() >= {"fill", "stroke"}:
            yield (
                "fill",
                'a line has no inside, and "stroke" already colours it. Remove this, or use a polygon.',
            )
