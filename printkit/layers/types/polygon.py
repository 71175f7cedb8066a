"""The `polygon` layer."""

import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from printkit import geometry, limits
from printkit.layers import places
from printkit.layers.base import Layer
from printkit.layers.reader import LayerReader
from printkit.scene import Node
from printkit.values import units
from printkit.values.keys import Length, Lengths, about


class PolygonLayer(Layer, tag="polygon", frozen=True, kw_only=True):
    """A polygon or a star."""

    points: Annotated[
        list[Lengths] | str | None, about("Three or more corners, each [x, y] or a named place.")
    ] = None
    sides: Annotated[
        int | str | None, about("How many sides a regular polygon has, or how many points a star has.")
    ] = None
    radius: Annotated[Length | None, about("From the centre to a corner.")] = None
    inner_radius: Annotated[
        Length | None, about("Makes a star, with its inner corners this far from the centre.")
    ] = None

    is_figure: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        if "points" in layer.raw:
            return layer.painted(geometry.polygon_path(places.points(layer, 3)))
        sides, radius = layer.get("sides", _sides), layer.length("radius", units.distance)
        if radius is None and (box := places.given_box(layer)):
            radius = min(box[2:]) / 2
        radius = places.figure_radius(layer) if radius is None else radius
        if sides is None or radius is None:
            raise layer.fault("", 'a polygon needs its corners. Add "points", or "sides" and "radius".')
        inner = layer.length("inner_radius", units.distance)
        radii = [radius] * sides if inner is None else [radius, inner] * sides
        # Stars and odd polygons point up; even ones have a flat top, like a hex piece.
        first = 0.5 if inner is None and sides % 2 == 0 else 0
        x, y = places.anchor(layer)
        turns = [2 * math.pi * (step + first) / len(radii) for step in range(len(radii))]
        corners = [
            (x + far * math.sin(turn), y - far * math.cos(turn))
            for far, turn in zip(radii, turns, strict=True)
        ]
        return layer.painted(geometry.polygon_path(corners))

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if "inset" in keys and keys.keys() & {"radius", "points"} and not keys.keys() & {"at", "box"}:
            yield "inset", places.IDLE_INSET
        for key in ("sides", "radius", "inner_radius") if "points" in keys else ():
            if key in keys:
                yield key, '"points" already gives the corners. Remove one of them.'


def _sides(value: Any) -> int:
    if (sides := units.whole(value, 3)) > limits.LAYER_REPEATS:
        raise ValueError(f"{sides:,} sides are past the limit of {limits.LAYER_REPEATS:,}. Use a circle.")
    return sides
