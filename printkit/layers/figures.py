"""The geometric layer types."""

import math
from typing import Any

from msgspec.structs import replace

from printkit import geometry, limits
from printkit.errors import Finding
from printkit.geometry import Path, Point, polygons
from printkit.geometry.path_data import parse_path
from printkit.layers import places
from printkit.layers.reader import LayerReader
from printkit.scene import Node, Shape
from printkit.values import units


def _painted(layer: LayerReader, path: Path) -> list[Node]:
    fill, stroke = layer.color("fill"), layer.stroke(implied="fill" not in layer.raw)
    return [Shape(path, fill, stroke)] if fill or stroke else []


def fill(layer: LayerReader) -> list[Node]:
    if "fill" not in layer.raw:
        raise layer.fault("", 'a fill layer needs its colour. Add one, such as fill = "white".')
    if box := places.given_box(layer):
        return _painted(layer, geometry.rect_path(box))
    if places.own_cell(layer) or layer.raw.keys() & {"at", "inset", "offset"}:
        return outline(layer)
    color, reach = layer.color("fill"), 2 * limits.BLEED_MM
    cover = geometry.rect_path(
        (-reach, -reach, layer.shape.width + 2 * reach, layer.shape.height + 2 * reach)
    )
    stroke = layer.stroke()
    ground: list[Node] = [Shape(cover, color)] if color else []
    return [*ground, Shape(layer.outline.path, None, stroke)] if stroke else ground


def outline(layer: LayerReader) -> list[Node]:
    for key in sorted(layer.raw.keys() & {"at", "box"}):
        if layer.raw[key] != "center":
            message = 'this layer follows the piece, so this key does nothing. Use "inset", or a rect layer.'
            layer.assets.note(Finding("warning", f"{layer.where}.{key}", message))
    inset = layer.get("inset", units.length, 0.0)
    if places.own_cell(layer):
        path = geometry.polygon_path(polygons.grown(places.own_corners(layer), -inset))
    else:
        path = layer.outline.inset(inset)
    return _painted(layer, geometry.moved_path(path, geometry.translation(*places.offset(layer))))


def rect(layer: LayerReader) -> list[Node]:
    return _painted(
        layer, geometry.rect_path(places.sized_box(layer), layer.get("radius", units.distance, 0.0))
    )


def circle(layer: LayerReader) -> list[Node]:
    radius = layer.get("radius", units.distance)
    if radius is None and (box := places.given_box(layer)):
        return _painted(layer, geometry.ellipse_path(box))
    if "radius" not in layer.raw:
        raise layer.fault("", 'a circle needs its size. Add "radius" or "box".')
    return _painted(layer, geometry.circle_path(*places.anchor(layer), radius)) if radius else []


def polygon(layer: LayerReader) -> list[Node]:
    if "points" in layer.raw:
        return _painted(layer, geometry.polygon_path(_points(layer, 3)))
    sides, radius = layer.get("sides", _sides), layer.get("radius", units.distance)
    if radius is None and (box := places.given_box(layer)):
        radius = min(box[2:]) / 2
    if sides is None or radius is None:
        raise layer.fault("", 'a polygon needs its corners. Add "points", or "sides" and "radius".')
    inner = layer.get("inner_radius", units.distance)
    radii = [radius] * sides if inner is None else [radius, inner] * sides
    # Stars and odd polygons point up; even ones have a flat top, like a hex piece.
    first = 0.5 if inner is None and sides % 2 == 0 else 0
    x, y = places.anchor(layer)
    turns = [2 * math.pi * (step + first) / len(radii) for step in range(len(radii))]
    corners = [
        (x + far * math.sin(turn), y - far * math.cos(turn)) for far, turn in zip(radii, turns, strict=True)
    ]
    return _painted(layer, geometry.polygon_path(corners))


def _sides(value: Any) -> int:
    if (sides := units.whole(value, 3)) > limits.LAYER_REPEATS:
        raise ValueError(f"{sides:,} sides are past the limit of {limits.LAYER_REPEATS:,}. Use a circle.")
    return sides


def line(layer: LayerReader) -> list[Node]:
    if "points" in layer.raw:
        points = _points(layer, 2)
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


def _origin(layer: LayerReader) -> Point:
    """What a layer's own coordinates count from: its box's corner, `at`, or the piece's corner."""
    if box := places.given_box(layer):
        return box[0], box[1]
    return places.anchor(layer) if "at" in layer.raw else places.offset(layer)


def _points(layer: LayerReader, least: int) -> list[Point]:
    def parse(value: Any) -> list[Point]:
        if not isinstance(value, tuple) or len(value) < least:
            raise ValueError(f"list {least} or more points, such as [[0, 0], [10, 0], [5, 8]].")
        return [places.point(layer, entry) for entry in value]

    return geometry.moved(layer.get("points", parse) or [], geometry.translation(*_origin(layer)))


def path(layer: LayerReader) -> list[Node]:

    data = layer.get("d", lambda value: parse_path(str(value)))
    scale = layer.get("scale", lambda value: units.length(units.number(value)), 1.0)
    matrix = geometry.chain(geometry.scaling(scale), geometry.translation(*_origin(layer)))
    return _painted(layer, geometry.moved_path(data, matrix)) if data else []
