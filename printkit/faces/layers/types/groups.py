"""The `track` layer."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Annotated, Any, ClassVar

from printkit import geometry, limits
from printkit.geometry import Box, Path, Point, polygons, regions
from printkit.geometry.extents import path_bounds
from printkit.geometry.path_data import parse_path
from printkit.layers import places
from printkit.layers.holder import Holder, Layers, in_cells, on_panel, rect_shape
from printkit.layers.reader import LayerReader
from printkit.scene import Node, Shape
from printkit.shapes.base import PieceShape
from printkit.shapes.circle import CircleShape
from printkit.shapes.hex import HexShape
from printkit.values import units
from printkit.values.keys import Lengths, about

_CELLS = ("square", "hex", "circle")


class TrackLayer(Holder, tag="track", frozen=True, kw_only=True):
    """Its layers in evenly spaced cells, along a path or round the border. A cell knows `index`, from 0."""

    layers: Layers
    steps: Annotated[int | str, about("How many cells there are.")]
    size: Annotated[Lengths | float, about("Of each cell: one length, or [width, height].")]
    points: Annotated[list[Lengths] | str | None, about("The line to follow, as two or more places.")] = None
    d: Annotated[str | None, about("The line to follow, as SVG path data in millimetres.")] = None
    cell: Annotated[str | None, about("The cells' shape. Default: square.", _CELLS)] = None

    binds: ClassVar[frozenset[str]] = frozenset(["index"])

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        steps, shape = layer.get("steps", _steps, 0), _cell_shape(layer)
        if not steps or not shape:
            return []
        if layer.raw.keys() & {"points", "d"}:
            path = _own_path(layer)
            line = [Shape(path, None, stroke)] if (stroke := layer.stroke(box=path_bounds([path]))) else []
            nodes = [*line, *_cells(layer, shape, _along(path, steps))]
            return on_panel(layer, places.given_box(layer) or places.whole_box(layer), nodes, stroked=False)
        if "at" in layer.raw:
            raise layer.fault("at", 'a track\'s "size" is that of a cell. Place it with "box" or "inset".')
        if (box := places.given_box(layer)) or layer.cell or layer.outline.fills_box(1):
            box = box or places.whole_box(layer)
            return on_panel(layer, box, _cells(layer, shape, _round_box(layer, box, shape, steps)))
        inset, shift = layer.length("inset", units.length, 0.0), geometry.translation(*places.offset(layer))
        path, edge = (
            geometry.moved_path(layer.outline.inset(by), shift) for by in (inset + shape.size / 2, inset)
        )
        return on_panel(layer, places.whole_box(layer), _cells(layer, shape, _along(path, steps)), edge)

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        steps, shape = layer.get("steps", _steps, 0), _cell_shape(layer)
        if not steps or not shape:
            return None
        if not (box := path_bounds([_own_path(layer)]) if layer.raw.keys() & {"points", "d"} else None):
            return steps * shape.width, shape.height
        return box[0] + box[2] + shape.width / 2, box[1] + box[3] + shape.height / 2

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if "points" in keys and "d" in keys:
            yield "d", '"points" already gives the line. Remove one of them.'


def _steps(value: Any) -> int:
    if (steps := units.whole(value)) > limits.GRID_CELLS:
        raise ValueError(f"{steps:,} steps are past the limit of {limits.GRID_CELLS:,}. Use fewer.")
    return steps


def _cell_shape(layer: LayerReader) -> PieceShape | None:
    if not (size := places.size(layer)):
        return None
    kind, side = layer.get("cell", lambda value: units.choice(value, _CELLS), "square"), min(size)
    if kind == "square":
        return rect_shape(*size)
    return HexShape(side * 2 / math.sqrt(3), side, side) if kind == "hex" else CircleShape(side, side, side)


def _own_path(layer: LayerReader) -> Path:
    if "points" in layer.raw:
        return geometry.line_path(places.points(layer, 2))
    data = layer.get("d", lambda value: parse_path(str(value))) or ()
    return geometry.moved_path(data, geometry.translation(*places.origin(layer)))


def _cells(layer: LayerReader, shape: PieceShape, centres: Sequence[Point]) -> list[Node]:
    nearest = min((math.dist(*pair) for pair in pairwise(centres)), default=math.inf)
    # Cells touch at the least distance, and a bend may bring two a little nearer.
    if nearest < 0.7 * shape.size or (nearest < shape.size - 0.05 and _is_crowded(centres, shape.size)):
        message = f"its {shape.size:.3g} mm cells overlap. Give fewer steps, a smaller size or more room."
        layer.warn(message, "cells-overlap")
    return in_cells(layer, shape, ((centre, {"index": index}) for index, centre in enumerate(centres)))


def _is_crowded(centres: Sequence[Point], size: float) -> bool:
    return sum(math.dist(*pair) < size - 0.05 for pair in pairwise(centres)) * 3 > len(centres)


def _along(path: Path, steps: int) -> list[Point]:
    """An open line has a cell at each end."""
    edges = [edge for line in regions.flattened(path) for edge in pairwise(line) if edge[0] != edge[1]]
    if not edges:
        return [(path[0][1], path[0][2])] * steps if path else []
    starts = [0.0, *accumulate(math.dist(*edge) for edge in edges)]
    is_closed = math.dist(edges[0][0], edges[-1][1]) < 1e-6
    centres = []
    for step in range(steps):
        far = starts[-1] * step / (steps if is_closed else max(steps - 1, 1))
        number = min(bisect_right(starts, far), len(edges)) - 1
        centres.append(_between(edges[number], (far - starts[number]) / math.dist(*edges[number])))
    return centres


def _round_box(layer: LayerReader, box: Box, shape: PieceShape, steps: int) -> list[Point]:
    """Clockwise from the top left, with a cell in each corner."""
    x, y, width, height = (
        box[0] + shape.width / 2,
        box[1] + shape.height / 2,
        box[2] - shape.width,
        box[3] - shape.height,
    )
    if min(width, height) < -1e-6:
        raise layer.fault("size", "a cell is larger than the track's box. Make it smaller.")
    # A box one cell high or wide has no border to go round.
    if width < shape.width / 2 or height < shape.height / 2:
        ends = ((x, y + height / 2), (x + width, y + height / 2))
        ends = ends if width >= height else ((x + width / 2, y), (x + width / 2, y + height))
        return _along(geometry.line_path(ends), steps)
    if steps < 4:
        raise layer.fault(
            "steps", 'a border has a cell in each corner. Give 4 or more, or "points" to follow.'
        )
    # Opposite sides have as many cells as each other, but for one that an odd number leaves over.
    half, lengths = steps // 2, (width / shape.width, height / shape.height)
    across = max(range(1, half), key=lambda count: min(lengths[0] / count, lengths[1] / (half - count)))
    counts = [across, half - across] * 2
    if steps % 2:
        counts[2 if lengths[0] / (across + 1) >= lengths[1] / (half - across + 1) else 3] += 1
    sides = polygons.edges(geometry.box_corners((x, y, width, height)))
    return [
        _between(side, step / count)
        for side, count in zip(sides, counts, strict=True)
        for step in range(count)
    ]


def _between(edge: polygons.Edge, share: float) -> Point:
    (x0, y0), (x1, y1) = edge
    return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
