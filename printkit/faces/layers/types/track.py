"""The `track` layer."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Annotated, Any, ClassVar

from printkit.core import limits, units
from printkit.core.keys import Lengths, about
from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.basic import CircleShape, HexShape
from printkit.faces.layers import positions
from printkit.faces.layers.containers import (
    Holder,
    Layers,
    in_cells,
    on_panel,
    rect_shape,
)
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry, polygons, regions
from printkit.graphics.geometry import Box, Path, Point, path_bounds
from printkit.graphics.path_data import parse_path
from printkit.graphics.scene import Node, Shape

_TRACK_CELLS = ("square", "hex", "circle")


class TrackLayer(Holder, tag="track", frozen=True, kw_only=True):
    """Its layers in evenly spaced cells, along a path or round the border. A cell knows `index`, from 0."""

    layers: Layers
    steps: Annotated[int | str, about("How many cells there are.")]
    size: Annotated[Lengths | float, about("Of each cell: one length, or [width, height].")]
    points: Annotated[list[Lengths] | str | None, about("The line to follow, as two or more places.")] = None
    d: Annotated[str | None, about("The line to follow, as SVG path data in millimetres.")] = None
    cell: Annotated[str | None, about("The cells' shape. Default: square.", _TRACK_CELLS)] = None

    binds: ClassVar[frozenset[str]] = frozenset(["index"])

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        steps = layer.get("steps", _steps, 0)
        shape = _cell_shape(layer)
        if not steps or not shape:
            return []
        if layer.raw.keys() & {"points", "d"}:
            return _track_on_line(layer, shape, steps)
        if "at" in layer.raw:
            raise layer.fault("at", 'a track\'s "size" is that of a cell. Place it with "box" or "inset".')
        box = positions.given_box(layer)
        if box or layer.cell or layer.outline.fills_box(1):
            box = box or positions.whole_box(layer)
            return on_panel(layer, box, _cells(layer, shape, _round_box(layer, box, shape, steps)))
        return _track_on_outline(layer, shape, steps)

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        steps = layer.get("steps", _steps, 0)
        shape = _cell_shape(layer)
        if not steps or not shape:
            return None
        if layer.raw.keys() & {"points", "d"}:
            box = path_bounds([_own_path(layer)])
            if box:
                return box[0] + box[2] + shape.width / 2, box[1] + box[3] + shape.height / 2
        return steps * shape.width, shape.height

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if "points" in keys and "d" in keys:
            yield "d", '"points" already gives the line. Remove one of them.'


def _track_on_line(layer: LayerReader, shape: PieceShape, steps: int) -> list[Node]:
    path = _own_path(layer)
    nodes: list[Node] = []
    stroke = layer.stroke(box=path_bounds([path]))
    if stroke:
        nodes.append(Shape(path, None, stroke))
    nodes += _cells(layer, shape, _along(path, steps))
    box = positions.given_box(layer) or positions.whole_box(layer)
    return on_panel(layer, box, nodes, stroked=False)


def _track_on_outline(layer: LayerReader, shape: PieceShape, steps: int) -> list[Node]:
    inset = layer.length("inset", units.length, 0.0)
    shift = geometry.translation(*positions.offset(layer))
    through_centres = geometry.moved_path(layer.outline.inset(inset + shape.size / 2), shift)
    edge = geometry.moved_path(layer.outline.inset(inset), shift)
    box = positions.whole_box(layer)
    return on_panel(layer, box, _cells(layer, shape, _along(through_centres, steps)), edge)


def _steps(value: Any) -> int:
    steps = units.whole(value)
    if steps > limits.GRID_CELLS:
        raise ValueError(f"{steps:,} steps are past the limit of {limits.GRID_CELLS:,}. Use fewer.")
    return steps


def _cell_shape(layer: LayerReader) -> PieceShape | None:
    size = positions.size(layer)
    if not size:
        return None
    kind = layer.get("cell", lambda value: units.choice(value, _TRACK_CELLS), "square")
    side = min(size)
    if kind == "hex":
        return HexShape(side * 2 / math.sqrt(3), side, side)
    if kind == "circle":
        return CircleShape(side, side, side)
    return rect_shape(*size)


def _own_path(layer: LayerReader) -> Path:
    if "points" in layer.raw:
        return geometry.line_path(positions.points(layer, 2))
    data = layer.get("d", lambda value: parse_path(str(value))) or ()
    return geometry.moved_path(data, geometry.translation(*positions.origin(layer)))


def _cells(layer: LayerReader, shape: PieceShape, centres: Sequence[Point]) -> list[Node]:
    distances = [math.dist(*pair) for pair in pairwise(centres)]
    too_near = [distance for distance in distances if distance < shape.size - 0.05]
    # Cells touch at the least distance, and a bend may bring a few a little nearer.
    if min(distances, default=math.inf) < 0.7 * shape.size or 3 * len(too_near) > len(centres):
        message = f"its {shape.size:.3g} mm cells overlap. Give fewer steps, a smaller size or more room."
        layer.warn(message, "cells-overlap")
    cells = [(centre, {"index": index}) for index, centre in enumerate(centres)]
    return in_cells(layer, shape, cells)


def _along(path: Path, steps: int) -> list[Point]:
    """Evenly spaced points on a path. An open one has a point at each end."""
    edges = []
    for line in regions.flattened(path):
        edges += [(start, end) for start, end in pairwise(line) if start != end]
    if not edges:
        return [(path[0][1], path[0][2])] * steps if path else []
    starts = [0.0, *accumulate(math.dist(*edge) for edge in edges)]
    is_closed = math.dist(edges[0][0], edges[-1][1]) < 1e-6
    intervals = steps if is_closed else max(steps - 1, 1)
    centres = []
    for step in range(steps):
        far = starts[-1] * step / intervals
        number = min(bisect_right(starts, far), len(edges)) - 1
        centres.append(_between(edges[number], (far - starts[number]) / math.dist(*edges[number])))
    return centres


def _round_box(layer: LayerReader, box: Box, shape: PieceShape, steps: int) -> list[Point]:
    """The cells' centres, clockwise from the top left, with one in each corner."""
    x = box[0] + shape.width / 2
    y = box[1] + shape.height / 2
    width = box[2] - shape.width
    height = box[3] - shape.height
    if min(width, height) < -1e-6:
        raise layer.fault("size", "a cell is larger than the track's box. Make it smaller.")
    # A box one cell high or wide has no border to go round.
    if width < shape.width / 2 or height < shape.height / 2:
        if width >= height:
            ends = ((x, y + height / 2), (x + width, y + height / 2))
        else:
            ends = ((x + width / 2, y), (x + width / 2, y + height))
        return _along(geometry.line_path(ends), steps)
    if steps < 4:
        message = 'a border has a cell in each corner. Give 4 or more, or "points" to follow.'
        raise layer.fault("steps", message)

    counts = _cells_on_each_side(steps, width / shape.width, height / shape.height)
    sides = polygons.edges(geometry.box_corners((x, y, width, height)))
    centres = []
    for side, count in zip(sides, counts, strict=True):
        centres += [_between(side, step / count) for step in range(count)]
    return centres


def _cells_on_each_side(steps: int, width: float, height: float) -> list[int]:
    """For the top, right, bottom and left of a box that is measured in cells, so that none is crowded."""
    half = steps // 2
    across = max(range(1, half), key=lambda count: min(width / count, height / (half - count)))
    down = half - across
    if steps % 2 == 0:
        return [across, down, across, down]
    if width / (across + 1) >= height / (down + 1):
        return [across, down, across + 1, down]
    return [across, down, across, down + 1]


def _between(edge: polygons.Edge, share: float) -> Point:
    (x0, y0), (x1, y1) = edge
    return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
