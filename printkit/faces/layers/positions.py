"""Where a layer goes: `box`, or `at` with `inset`; `offset` shifts either."""

import math
import re
from bisect import bisect_left
from typing import Any

from printkit.core import units
from printkit.core.errors import shorten
from printkit.design.shapes.base import place_on
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry, hexgrid
from printkit.graphics.geometry import Box, Point, Polygon, bounds
from printkit.graphics.hexgrid import Cell
from printkit.graphics.polygons import clearance

IDLE_INSET = 'this shrinks a "box" or moves an "at", and the layer has neither. Remove it.'
# Between a corner of a box and the edge of a round piece.
_MARGIN = 1.5
_MOST_PERCENT = 80
_NAMED_PLACE = re.compile(r"(edge|corner|cell)\s*(-?\d{1,9})")


def own_corners(layer: LayerReader) -> Polygon:
    """Those of the current cell, or else of the piece."""
    if layer.cell:
        return hexgrid.corners(*layer.shape.cell_centre(layer.cell), layer.shape.size)
    return layer.shape.corners


def middle(layer: LayerReader) -> Point:
    """That of the current cell, or else of the piece."""
    return layer.shape.cell_centre(layer.cell) if layer.cell else layer.shape.centre


def point(layer: LayerReader, value: Any, *, is_step: bool = False) -> Point:
    """Reads [x, y] or a named point. If it `is_step` from another, its shares do not count from a corner."""
    if isinstance(value, Cell):
        return layer.shape.cell_centre(value)
    word = value.strip().lower() if isinstance(value, str) else ""
    if word in ("center", "centre"):
        return middle(layer)
    if found := _NAMED_PLACE.fullmatch(word):
        return _named_point(layer, found[1], int(found[2]))
    if word[:1].isalpha():
        raise ValueError(
            f'"{shorten(value)}" is not a place. Write [x, y], center, edge N, corner N or cell N.'
        )
    x, y = layer.lengths(value, "x, y", placed=not is_step)
    return x, y


def _named_point(layer: LayerReader, kind: str, number: int) -> Point:
    if layer.cell and kind != "cell":
        return place_on(own_corners(layer), kind, number)
    return layer.shape.place(kind, number, layer.frame.edges)


def offset(layer: LayerReader) -> Point:
    """The layer's `offset`, right and down."""
    right, down = layer.get("offset", lambda value: layer.lengths(value, "right, down")) or [0.0, 0.0]
    return right, down


def given_box(layer: LayerReader) -> Box | None:
    """The layer's `box`, with its `inset` and `offset` applied."""
    if "box" in layer.raw and "at" in layer.raw:
        raise layer.fault("", 'a layer is placed by "box" or by "at", not both. Remove one.')
    box = layer.get("box", lambda value: parse_box(layer, value))
    return box and _adjusted(layer, box)


def whole_box(layer: LayerReader) -> Box:
    """The bounding box of the piece, or of the current cell."""
    if layer.cell:
        return _adjusted(layer, bounds(own_corners(layer)))
    return _adjusted(layer, (0, 0, layer.shape.width, layer.shape.height))


def figure_radius(layer: LayerReader) -> float | None:
    """The radius of a circle or polygon that is given none: in a group or a cell, as large as fits."""
    if layer.frame.bleeds or layer.frame.flows or layer.raw.keys() & {"radius", "at"}:
        return None
    return min(whole_box(layer)[2:]) / 2


def text_box(layer: LayerReader) -> Box:
    """The room for a text that is given no place: upright, and about the true centre."""
    return whole_box(layer) if layer.cell else _adjusted(layer, layer.shape.text_box)


def _adjusted(layer: LayerReader, box: Box) -> Box:
    inset = layer.length("inset", units.length, 0.0)
    right, down = offset(layer)
    x, y, width, height = box
    if min(width, height) <= 2 * inset:
        raise layer.fault("inset", "this leaves no room. Make it smaller.")
    return x + inset + right, y + inset + down, width - 2 * inset, height - 2 * inset


def parse_box(layer: LayerReader, value: Any) -> Box:
    x, y, width, height = layer.lengths(value, "x, y, width, height", placed=True)
    if width < 0 or height < 0:
        raise ValueError("a box is [x, y, width, height]. Give a width and a height above zero.")
    return x, y, max(width, 1e-6), max(height, 1e-6)


def anchor(layer: LayerReader) -> Point:
    """The point that a layer is centred on and turns about."""
    box = given_box(layer)
    if box:
        return box[0] + box[2] / 2, box[1] + box[3] / 2
    centre = middle(layer)
    x, y = layer.get("at", lambda value: point(layer, value)) or centre
    right, down = offset(layer)
    # `inset` moves it this share of the way to the centre.
    share = 0.0
    distance = math.dist((x, y), centre)
    if distance > 1e-9:
        share = layer.length("inset", units.length, 0.0) / distance
    return x + (centre[0] - x) * share + right, y + (centre[1] - y) * share + down


def sized_box(layer: LayerReader) -> Box:
    """`box`; or `size`, centred on the anchor; or else the whole piece."""
    box, given = given_box(layer), size(layer)
    if box and given:
        raise layer.fault("size", '"box" already gives the size. Remove one of them.')
    if given:
        x, y = anchor(layer)
        return x - given[0] / 2, y - given[1] / 2, *given
    if not box and "at" in layer.raw:
        raise layer.fault("", '"at" gives only the centre. Add size = [width, height], or use "box".')
    return box or whole_box(layer)


def inscribed_box(layer: LayerReader) -> Box:
    """As `sized_box`; but of a round or pointed piece, only as much as keeps its corners inside."""
    box = sized_box(layer)
    _, _, width, height = box
    if given_box(layer) or size(layer) or (not layer.cell and layer.outline.fills_box(1)):
        return box
    loops = [own_corners(layer)] if layer.cell else layer.outline.loops
    x, y = middle(layer)
    margin = min(_MARGIN, min(width, height) / 10)

    def smaller(percent: int) -> Box:
        across, down = (side * (1 - percent / 100) for side in (width, height))
        return x - across / 2, y - down / 2, across, down

    def is_inside(percent: int) -> bool:
        return all(clearance(loops, corner) >= margin for corner in geometry.box_corners(smaller(percent)))

    percent = bisect_left(range(_MOST_PERCENT), True, key=is_inside)
    # A ring has no room in its middle.
    if percent == _MOST_PERCENT:
        return box
    return geometry.moved_box(smaller(percent), geometry.translation(*offset(layer)))


def origin(layer: LayerReader) -> Point:
    """What a layer's own coordinates count from: its box's corner, `at`, or the piece's corner."""
    box = given_box(layer)
    if box:
        return box[0], box[1]
    return anchor(layer) if "at" in layer.raw else offset(layer)


def points(layer: LayerReader, least: int) -> list[Point]:
    """The layer's `points`, of which there must be `least` or more."""

    def parse(value: Any) -> list[Point]:
        if not isinstance(value, tuple) or len(value) < least:
            raise ValueError(f"list {least} or more points, such as [[0, 0], [10, 0], [5, 8]].")
        return [point(layer, entry, is_step=bool(layer.raw.keys() & {"at", "box"})) for entry in value]

    return geometry.moved(layer.get("points", parse) or [], geometry.translation(*origin(layer)))


def size(layer: LayerReader) -> Point | None:
    """The layer's `size`, as a width and a height."""

    def parse(value: Any) -> Point:
        width, height = map(units.positive_length, pair(layer, value, "width, height"))
        return width, height

    return layer.get("size", parse)


def pair(layer: LayerReader, value: Any, names: str) -> tuple[float, ...]:
    """Two lengths, or one for both."""
    if isinstance(value, tuple) or "," in str(value):
        return layer.lengths(value, names)
    return (units.length(units.share_of(value, min(layer.room[2:]))),) * 2


def own_size(layer: LayerReader) -> Point | None:
    """What a layer with `box` or `size` takes in a stack, where positions count from its slot's corner."""
    box = given_box(layer)
    if box:
        return box[0] + box[2], box[1] + box[3]
    given = size(layer)
    if given and "at" in layer.raw and not is_named(layer, "at"):
        x, y = anchor(layer)
        return x + given[0] / 2, y + given[1] / 2
    return given


def is_named(layer: LayerReader, key: str) -> bool:
    """Is this place a word, such as center?"""
    return isinstance(layer.raw[key], str) and layer.raw[key].strip()[:1].isalpha()
