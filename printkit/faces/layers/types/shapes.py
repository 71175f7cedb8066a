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
        for key in ("at", "box"):
            if keys.get(key, "center") != "center":
                yield key, FOLLOWS_PIECE


class FillLayer(Layer, tag="fill", frozen=True, kw_only=True):
    """Paints the whole piece and its bleed."""

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        if "fill" not in layer.raw:
            raise layer.fault("", 'a fill layer needs its colour. Add one, such as fill = "white".')
        box = positions.given_box(layer)
        if box:
            return layer.painted(geometry.rect_path(box))
        if layer.cell or not layer.frame.bleeds or layer.raw.keys() & {"at", "inset", "offset"}:
            return OutlineLayer.draw(layer)
        nodes: list[Node] = []
        paint = layer.paint("fill", layer.room)
        if paint:
            with_bleed = geometry.grown_box(
                (0, 0, layer.shape.width, layer.shape.height), 2 * limits.BLEED_MM
            )
            nodes.append(Shape(geometry.rect_path(with_bleed), paint))
        stroke = layer.stroke()
        if stroke:
            nodes.append(Shape(layer.outline.path, None, stroke))
        return nodes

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
        sides = layer.get("sides", _sides)
        radius = layer.length("radius", units.distance)
        if radius is None and (box := positions.given_box(layer)):
            radius = min(box[2:]) / 2
        if radius is None:
            radius = positions.figure_radius(layer)
        if sides is None or radius is None:
            raise layer.fault("", 'a polygon needs its corners. Add "points", or "sides" and "radius".')
        inner = layer.length("inner_radius", units.distance)
        radii = [radius] * sides if inner is None else [radius, inner] * sides
        # Stars and odd polygons point up; even ones have a flat top, like a hex piece.
        first = 0.5 if inner is None and sides % 2 == 0 else 0
        x, y = positions.anchor(layer)
        corners = []
        for step, distance in enumerate(radii):
            angle = 2 * math.pi * (step + first) / len(radii)
            corners.append((x + distance * math.sin(angle), y - distance * math.cos(angle)))
        return layer.painted(geometry.polygon_path(corners))

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if "inset" in keys and keys.keys() & {"radius", "points"} and not keys.keys() & {"at", "box"}:
            yield "inset", positions.IDLE_INSET
        for key in ("sides", "radius", "inner_radius"):
            if key in keys and "points" in keys:
                yield key, '"points" already gives the corners. Remove one of them.'


def _sides(value: Any) -> int:
    sides = units.whole(value, 3)
    if sides > limits.LAYER_REPEATS:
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
        points = _line_points(layer)
        if points is None:
            return []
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
        one_way = 'a line follows "points", or runs "from" a place "to" another. Give one or the other.'
        if "from" in keys and ("points" in keys or "to" not in keys):
            yield "from", one_way
        if "to" in keys and "points" in keys:
            yield "to", one_way
        for key in ("at", "box"):
            if keys.keys() >= {"from", "to", key} and "rotate" not in keys:
                yield key, '"from" and "to" already place the line. Remove this.'
        if keys.keys() >= {"fill", "stroke"}:
            yield (
                "fill",
                'a line has no inside, and "stroke" already colours it. Remove this, or use a polygon.',
            )


def _line_points(layer: LayerReader) -> list[Point] | None:
    """None if an empty cell gives the line no end."""
    if "points" in layer.raw:
        return positions.points(layer, 2)
    if "to" in layer.raw:
        start = layer.get("from", lambda value: positions.point(layer, value))
        end = layer.get("to", lambda value: positions.point(layer, value))
        if not end:
            return None
        shift = geometry.translation(*positions.offset(layer))
        if start:
            return geometry.moved([start, end], shift)
        return [positions.anchor(layer), *geometry.moved([end], shift)]
    box = positions.given_box(layer)
    if box:
        top_left, _, bottom_right, _ = geometry.box_corners(box)
        return [top_left, bottom_right]
    if layer.frame.flows:
        x, y, width, height = positions.whole_box(layer)
        return [(x, y + height / 2), (x + width, y + height / 2)]
    raise layer.fault("", 'a line needs its ends. Add "from" and "to", or "points".')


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
