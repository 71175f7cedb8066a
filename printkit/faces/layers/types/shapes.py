"""The layers that draw a shape: `outline`, `fill`, `rect`, `circle`, `polygon`, `line` and `path`."""

import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from msgspec import field
from msgspec.structs import replace

from printkit.core import limits, units
from printkit.core.keys import Length, Lengths, Number, about
from printkit.faces.layers import positions
from printkit.faces.layers.base import Layer, Radius, Size
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Point
from printkit.graphics.path_data import parse_path
from printkit.graphics.scene import Node, Shape

FOLLOWS_PIECE = 'this layer follows the piece, so this key does nothing. Use "inset", or a rect layer.'


class OutlineLayer(Layer, tag="outline", frozen=True, kw_only=True):
    """The piece's own outline."""

    is_figure: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        inset = layer.length("inset", units.length, 0.0)
        if layer.cell:
            path = geometry.polygon_path(polygons.grown(positions.own_corners(layer), -inset))
        else:
            path = layer.outline.inset(inset)
        return layer.painted(geometry.moved_path(path, geometry.translation(*positions.offset(layer))))

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return 0, 0

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        yield from ((key, FOLLOWS_PIECE) for key in ("at", "box") if keys.get(key, "center") != "center")


class FillLayer(Layer, tag="fill", frozen=True, kw_only=True):
    """Paints the whole piece and its bleed."""

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        if "fill" not in layer.raw:
            raise layer.fault("", 'a fill layer needs its colour. Add one, such as fill = "white".')
        if box := positions.given_box(layer):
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
        return positions.own_size(layer) or (0, 0)

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if keys.get("at", "center") != "center":
            yield "at", FOLLOWS_PIECE


class RectLayer(Layer, tag="rect", frozen=True, kw_only=True):
    """A rectangle."""

    size: Size = None
    radius: Radius = None

    is_figure: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        box = positions.sized_box(layer)
        return layer.painted(geometry.rect_path(box, layer.length("radius", units.distance, 0.0)))

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return positions.own_size(layer) or (0, 0)


class CircleLayer(Layer, tag="circle", frozen=True, kw_only=True):
    """A circle, or an ellipse."""

    radius: Annotated[
        Length | None, about("From the centre to the rim. Without it, the circle fills `box`.")
    ] = None

    is_figure: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        radius = layer.length("radius", units.distance)
        if radius is None and (box := positions.given_box(layer)):
            return layer.painted(geometry.ellipse_path(box))
        radius = positions.figure_radius(layer) or radius
        if radius is None and "radius" not in layer.raw:
            raise layer.fault("", 'a circle needs its size. Add "radius" or "box".')
        return layer.painted(geometry.circle_path(*positions.anchor(layer), radius)) if radius else []

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if keys.keys() >= {"inset", "radius"} and not keys.keys() & {"at", "box"}:
            yield "inset", positions.IDLE_INSET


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
            return layer.painted(geometry.polygon_path(positions.points(layer, 3)))
        sides, radius = layer.get("sides", _sides), layer.length("radius", units.distance)
        if radius is None and (box := positions.given_box(layer)):
            radius = min(box[2:]) / 2
        radius = positions.figure_radius(layer) if radius is None else radius
        if sides is None or radius is None:
            raise layer.fault("", 'a polygon needs its corners. Add "points", or "sides" and "radius".')
        inner = layer.length("inner_radius", units.distance)
        radii = [radius] * sides if inner is None else [radius, inner] * sides
        # Stars and odd polygons point up; even ones have a flat top, like a hex piece.
        first = 0.5 if inner is None and sides % 2 == 0 else 0
        x, y = positions.anchor(layer)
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
            yield "inset", positions.IDLE_INSET
        for key in ("sides", "radius", "inner_radius") if "points" in keys else ():
            if key in keys:
                yield key, '"points" already gives the corners. Remove one of them.'


def _sides(value: Any) -> int:
    if (sides := units.whole(value, 3)) > limits.LAYER_REPEATS:
        raise ValueError(f"{sides:,} sides are past the limit of {limits.LAYER_REPEATS:,}. Use a circle.")
    return sides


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
            points = positions.points(layer, 2)
        elif "to" in layer.raw:
            start, end = (
                layer.get(key, lambda value: positions.point(layer, value)) for key in ("from", "to")
            )
            if not end:
                return []
            shift = geometry.translation(*positions.offset(layer))
            points = (
                geometry.moved([start, end], shift)
                if start
                else [positions.anchor(layer), *geometry.moved([end], shift)]
            )
        elif box := positions.given_box(layer):
            points = geometry.box_corners(box)[::2]
        elif layer.frame.flows:
            x, y, width, height = positions.whole_box(layer)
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
            yield "inset", positions.IDLE_INSET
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


class PathLayer(Layer, tag="path", frozen=True, kw_only=True):
    """Any shape, as SVG path data."""

    d: Annotated[str, about("SVG path data, in millimetres.")]
    scale: Annotated[Number | None, about("Multiplies the path's coordinates.")] = None

    is_figure: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        data = layer.get("d", lambda value: parse_path(str(value)))
        scale = layer.get("scale", lambda value: units.length(units.number(value)), 1.0)
        matrix = geometry.chain(geometry.scaling(scale), geometry.translation(*positions.origin(layer)))
        return layer.painted(geometry.moved_path(data, matrix)) if data else []

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if "inset" in keys and not keys.keys() & {"at", "box"}:
            yield "inset", positions.IDLE_INSET
