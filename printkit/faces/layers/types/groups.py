"""The layers that arrange other layers: `group`, `stack`, `grid` and `track`."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Annotated, Any, ClassVar

from msgspec.structs import replace

from printkit.core import limits, units
from printkit.core.errors import InputError
from printkit.core.keys import Length, Lengths, Number, about
from printkit.design.schema import LayerTable
from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.basic import CircleShape, HexShape
from printkit.faces.layers import containers, positions
from printkit.faces.layers.base import Size
from printkit.faces.layers.containers import (
    Content,
    Flow,
    FlowLayout,
    FlowSlot,
    Holder,
    Layers,
    Padding,
    Valign,
    drawn_in,
    frame_in,
    in_cells,
    on_panel,
    rect_shape,
)
from printkit.faces.layers.reader import LayerReader
from printkit.faces.layers.text_fitting import ALIGNS
from printkit.graphics import geometry, polygons, regions
from printkit.graphics.geometry import Box, Path, Point, path_bounds
from printkit.graphics.path_data import parse_path
from printkit.graphics.scene import Node, Shape

_SCALES = (0.01, 100)


class GroupLayer(Holder, tag="group", frozen=True, kw_only=True):
    """Several layers as one."""

    layers: Annotated[list[LayerTable] | None, about("The layers inside it, bottom first.")] = None
    use: Annotated[str | None, about("The name of a group in [groups], whose layers it draws.")] = None
    size: Size = None
    scale: Annotated[Number | None, about("Multiplies every length inside it, type sizes too.")] = None

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        if len(layer.given.keys() & {"layers", "use"}) != 1:
            raise layer.fault("", 'a group needs "layers" or "use", and not both. Give one.')
        box, scale = positions.sized_box(layer), layer.get("scale", _scale, 1.0)
        is_whole = not layer.raw.keys() & {"box", "size", "inset", "radius"}
        if not is_whole:
            shape = rect_shape(*box[2:], layer.length("radius", units.distance, 0.0))
        else:
            shape = HexShape(*box[2:], layer.shape.size) if layer.cell else layer.shape
        corner = geometry.translation(*box[:2])
        matrix = geometry.chain(geometry.scaling(scale), corner)
        # In the units of what is scaled, the shape still covers the group's box.
        frame = frame_in(layer, shape if scale == 1 else shape.scaled(1 / scale), matrix)
        if is_whole and not layer.cell:
            frame = replace(frame, bleeds=layer.frame.bleeds)
        if layer.frame.flows and not positions.own_size(layer):
            room = (box[2] / scale, layer.frame.room[1] / scale)
            frame = replace(frame, room=room, flows=True, shrink=layer.frame.shrink)
        outline = geometry.moved_path(shape.outline.path, corner)
        return on_panel(layer, box, drawn_in(layer, frame, matrix, layer.scope), outline)

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        if size := positions.own_size(layer):
            return size
        scale = layer.get("scale", _scale, 1.0)
        room = (width / scale, layer.frame.room[1] / scale)
        frame = replace(layer.frame, shape=rect_shape(*room), room=room)
        across = down = 0.0
        for inner in layer.inner:
            for scope in layer.include(inner.repeats(layer.scope, frame)):
                size = layer.include(inner.measure(scope, frame))
                if size:
                    across = max(across, size[0])
                    down = max(down, size[1])
        return (scale * across, scale * down) if down else None


def _scale(value: Any) -> float:
    scale = units.ratio(value)
    if not _SCALES[0] <= scale <= _SCALES[1]:
        raise ValueError(
            f"{scale:g} is not a scale. Give one from {_SCALES[0]} to {_SCALES[1]}, such as 0.65."
        )
    return scale


_DIRECTIONS = ("column", "row")


class StackLayer(Holder, tag="stack", frozen=True, kw_only=True):
    """Layers one after the other, each as large as its content."""

    layers: Layers
    size: Size = None
    direction: Annotated[
        str | None, about("Downwards (default), or in a row in the language's direction.", _DIRECTIONS)
    ] = None
    gap: Annotated[Length | None, about("Between one layer and the next. Default: 0.")] = None
    padding: Annotated[Padding, about("Inside the panel's edge: one length, or [across, down].")] = None
    valign: Valign = None
    align: Annotated[
        str | None, about("Where a row lies in its box, or each layer across a column.", ALIGNS)
    ] = None

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        setter, found, (x, y, width, height) = containers.fitted(layer, _arrange, "stack")
        placed = {slot.content.layer for slot in found.slots}
        for inner in layer.inner:
            if inner not in placed:
                layer.leave_out(inner)
        x += (width - found.width) * _across_share(layer, "start")
        y += (height - found.height) * containers.down_share(layer)
        nodes = setter.draw(found.slots, (x, y))
        return on_panel(layer, (x, y, found.width, found.height), nodes) if found.height else []

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return containers.measured(layer, _arrange, width)


def _arrange(layer: LayerReader, size: Point, shrink: float) -> tuple[Flow, FlowLayout]:
    across, down = containers.padding(layer, (0.0, 0.0))
    setter = Flow(layer, (max(size[0] - 2 * across, 0.01), max(size[1] - 2 * down, 0.01)), shrink)
    is_row = layer.get("direction", lambda value: units.choice(value, _DIRECTIONS)) == "row"
    gap = layer.length("gap", units.length, 0.0)
    slots, needs, height = (_row if is_row else _column)(setter, _contents(setter), gap)
    slots = [FlowSlot(content, (box[0] + across, box[1] + down, *box[2:])) for content, box in slots]
    needs += 2 * across
    return setter, FlowLayout(slots, needs if is_row else size[0], height + 2 * down if slots else 0, needs)


def _contents(setter: Flow) -> list[tuple[Content, Point]]:
    """What takes room, with its size if it has the whole width."""
    layer, found = setter.layer, []
    for inner in layer.inner:
        for scope in layer.include(inner.repeats(layer.scope, setter.frame)):
            size = setter.size(content := Content(inner, scope), setter.room[0])
            if size == (0, 0):
                raise InputError(
                    inner.place,
                    'in a stack, this layer needs a size. Give it "size" or "box"; or, for a ground, '
                    'give the stack a "fill".',
                )
            if size:
                found.append((content, size))
    return found


def _column(
    setter: Flow, contents: list[tuple[Content, Point]], gap: float
) -> tuple[list[FlowSlot], float, float]:
    slots, y, room = [], 0.0, setter.room[0]
    for content, (width, height) in contents:
        if "align" in setter.layer.raw and (not content.layer.is_text or setter.turn(content)):
            box = ((room - width) * _across_share(setter.layer, "center"), y, width, height)
        else:
            box = (min(room - width, 0) / 2, y, max(width, room), height)
        slots.append(FlowSlot(content, box))
        y += height + gap
    return slots, max((size[0] for _, size in contents), default=0), y - gap


def _row(
    setter: Flow, contents: list[tuple[Content, Point]], gap: float
) -> tuple[list[FlowSlot], float, float]:
    gaps = gap * (len(contents) - 1)
    widths = setter.share_out([[content] for content, _ in contents], setter.room[0] - gaps)
    sized = [
        (content, width, (setter.size(content, width) or size)[1])
        for (content, size), width in zip(contents, widths, strict=True)
    ]
    tallest, whole = max((height for _, _, height in sized), default=0), sum(widths) + gaps
    slots, x, down = [], 0.0, containers.down_share(setter.layer, 0.5)
    for content, width, height in sized:
        left = whole - x - width if setter.layer.context.language.rtl else x
        slots.append(FlowSlot(content, (left, (tallest - height) * down, width, height)))
        x += width + gap
    return slots, whole, tallest


def _across_share(layer: LayerReader, default: str) -> float:
    """The share of the spare width that lies on the left."""
    start = float(layer.context.language.rtl)
    shares = {"left": 0.0, "right": 1.0, "start": start, "justify": start, "end": 1 - start}
    return shares.get(layer.get("align", lambda value: units.choice(value, ALIGNS), default), 0.5)


_GRID_CELLS = ("square", "hex", "rect")
# From one column of hexes to the next, for each unit across their flats.
_PITCH = math.sqrt(3) / 2


class GridLayer(Holder, tag="grid", frozen=True, kw_only=True):
    """Its layers in each cell of a grid. A cell knows `index`, `column` and `row`, each from 0."""

    layers: Layers
    columns: Annotated[int | str | None, about("How many cells lie across. Default: 1.")] = None
    rows: Annotated[int | str | None, about("How many cells lie down. Default: 1.")] = None
    cell: Annotated[
        str | None,
        about("square (default) and hex cells are as large as fit; rect cells fill the box.", _GRID_CELLS),
    ] = None
    gap: Annotated[Length | None, about("Between two cells. Default: 0.")] = None
    size: Size = None

    binds: ClassVar[frozenset[str]] = frozenset(["index", "column", "row"])

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        x, y, width, height = box = positions.sized_box(layer)
        if not (lattice := _Lattice.of(layer, width, height)):
            return []
        left, top = x + (width - lattice.width) / 2, y + (height - lattice.height) / 2
        cells = (
            (
                lattice.centre(left, top, column, row),
                {"index": row * lattice.columns + column, "column": column, "row": row},
            )
            for row in range(lattice.rows)
            for column in range(lattice.columns)
        )
        return on_panel(layer, box, in_cells(layer, lattice.shape, cells))

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        if size := positions.own_size(layer):
            return size
        lattice, give = _Lattice.of(layer, *layer.frame.room), layer.frame.picture_shrink
        return (lattice.width * give, lattice.height * give) if lattice else None


class _Lattice:
    def __init__(self, kind: str, columns: int, rows: int, gap: float, room: Point) -> None:
        self.columns, self.rows = columns, rows
        across, down = (room[0] - gap * (columns - 1)) / columns, (room[1] - gap * (rows - 1)) / rows
        # Every other column of hexes lies half a cell lower.
        stagger = 0.5 if kind == "hex" and columns > 1 else 0.0
        if kind == "hex":
            steps = (columns - 1) * _PITCH
            across = (room[0] - steps * gap) / (steps + 1 / _PITCH)
            down = (room[1] - (rows - 1 + stagger) * gap) / (rows + stagger)
        if (side := min(across, down)) < 0.1:
            raise ValueError("this leaves no room for the cells. Use fewer, or a smaller gap.")
        self.shape: PieceShape
        if kind == "hex":
            self.shape, self._step = HexShape(side / _PITCH, side, side), ((side + gap) * _PITCH, side + gap)
        else:
            self.shape = rect_shape(across, down) if kind == "rect" else rect_shape(side, side)
            self._step = (self.shape.width + gap, self.shape.height + gap)
        self._stagger = stagger
        self.width = self.shape.width + self._step[0] * (columns - 1)
        self.height = self.shape.height + self._step[1] * (rows - 1 + stagger)

    @classmethod
    def of(cls, layer: LayerReader, width: float, height: float) -> "_Lattice | None":
        """None if it has no cells."""
        if not layer.raw.keys() & {"columns", "rows"}:
            raise layer.fault("", 'a grid needs its cells. Add "columns" and "rows".')
        columns, rows = (_count(layer, key) for key in ("columns", "rows"))
        if columns * rows > limits.GRID_CELLS:
            message = f"{columns:,} × {rows:,} cells are past the limit of {limits.GRID_CELLS:,}. Use fewer."
            raise layer.fault("columns" if columns >= rows else "rows", message)
        kind = layer.get("cell", lambda value: units.choice(value, _GRID_CELLS), "square")
        try:
            gap = layer.length("gap", units.distance, 0.0)
            return cls(kind, columns, rows, gap, (width, height)) if columns * rows else None
        except ValueError as error:
            raise layer.fault("", error) from None

    def centre(self, left: float, top: float, column: int, row: int) -> Point:
        return (
            left + self.shape.width / 2 + self._step[0] * column,
            top + self.shape.height / 2 + self._step[1] * (row + self._stagger * (column % 2)),
        )


def _count(layer: LayerReader, key: str) -> int:
    """An empty cell counts as none."""
    return layer.get(key, units.whole, 0 if key in layer.raw else 1)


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
        steps, shape = layer.get("steps", _steps, 0), _cell_shape(layer)
        if not steps or not shape:
            return []
        if layer.raw.keys() & {"points", "d"}:
            path = _own_path(layer)
            line = [Shape(path, None, stroke)] if (stroke := layer.stroke(box=path_bounds([path]))) else []
            nodes = [*line, *_cells(layer, shape, _along(path, steps))]
            return on_panel(
                layer, positions.given_box(layer) or positions.whole_box(layer), nodes, stroked=False
            )
        if "at" in layer.raw:
            raise layer.fault("at", 'a track\'s "size" is that of a cell. Place it with "box" or "inset".')
        if (box := positions.given_box(layer)) or layer.cell or layer.outline.fills_box(1):
            box = box or positions.whole_box(layer)
            return on_panel(layer, box, _cells(layer, shape, _round_box(layer, box, shape, steps)))
        inset, shift = (
            layer.length("inset", units.length, 0.0),
            geometry.translation(*positions.offset(layer)),
        )
        path, edge = (
            geometry.moved_path(layer.outline.inset(by), shift) for by in (inset + shape.size / 2, inset)
        )
        return on_panel(layer, positions.whole_box(layer), _cells(layer, shape, _along(path, steps)), edge)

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
    if not (size := positions.size(layer)):
        return None
    kind, side = layer.get("cell", lambda value: units.choice(value, _TRACK_CELLS), "square"), min(size)
    if kind == "square":
        return rect_shape(*size)
    return HexShape(side * 2 / math.sqrt(3), side, side) if kind == "hex" else CircleShape(side, side, side)


def _own_path(layer: LayerReader) -> Path:
    if "points" in layer.raw:
        return geometry.line_path(positions.points(layer, 2))
    data = layer.get("d", lambda value: parse_path(str(value))) or ()
    return geometry.moved_path(data, geometry.translation(*positions.origin(layer)))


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
