"""The `grid` layer."""

import math
from typing import Annotated, ClassVar

from printkit.core import limits, units
from printkit.core.keys import Length, about
from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.basic import HexShape
from printkit.faces.layers import positions
from printkit.faces.layers.base import Size
from printkit.faces.layers.containers import (
    Holder,
    Layers,
    in_cells,
    on_panel,
    rect_shape,
)
from printkit.faces.layers.reader import LayerReader
from printkit.graphics.geometry import Point
from printkit.graphics.scene import Node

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
        box = positions.sized_box(layer)
        x, y, width, height = box
        grid = _read_grid(layer, (width, height))
        if not grid:
            return []
        left = x + (width - grid.width) / 2
        top = y + (height - grid.height) / 2
        cells = []
        for row in range(grid.rows):
            for column in range(grid.columns):
                names = {"index": row * grid.columns + column, "column": column, "row": row}
                cells.append((grid.centre(left, top, column, row), names))
        return on_panel(layer, box, in_cells(layer, grid.shape, cells))

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        size = positions.own_size(layer)
        if size:
            return size
        grid = _read_grid(layer, layer.frame.room)
        if not grid:
            return None
        return grid.width * layer.frame.picture_shrink, grid.height * layer.frame.picture_shrink


class _Grid:
    """The shape of the cells and where they lie, as large as fits in `room`."""

    def __init__(self, kind: str, columns: int, rows: int, gap: float, room: Point) -> None:
        self.columns = columns
        self.rows = rows
        # Every other column of hexes lies half a cell lower.
        self._stagger = 0.5 if kind == "hex" and columns > 1 else 0.0
        if kind == "hex":
            steps = (columns - 1) * _PITCH
            across = (room[0] - steps * gap) / (steps + 1 / _PITCH)
            down = (room[1] - (rows - 1 + self._stagger) * gap) / (rows + self._stagger)
        else:
            across = (room[0] - gap * (columns - 1)) / columns
            down = (room[1] - gap * (rows - 1)) / rows
        side = min(across, down)
        if side < 0.1:
            raise ValueError("this leaves no room for the cells. Use fewer, or a smaller gap.")

        self.shape: PieceShape
        if kind == "hex":
            self.shape = HexShape(side / _PITCH, side, side)
            self._step = ((side + gap) * _PITCH, side + gap)
        else:
            self.shape = rect_shape(across, down) if kind == "rect" else rect_shape(side, side)
            self._step = (self.shape.width + gap, self.shape.height + gap)
        self.width = self.shape.width + self._step[0] * (columns - 1)
        self.height = self.shape.height + self._step[1] * (rows - 1 + self._stagger)

    def centre(self, left: float, top: float, column: int, row: int) -> Point:
        x = left + self.shape.width / 2 + self._step[0] * column
        y = top + self.shape.height / 2 + self._step[1] * (row + self._stagger * (column % 2))
        return x, y


def _read_grid(layer: LayerReader, room: Point) -> _Grid | None:
    """None if it has no cells."""
    if not layer.raw.keys() & {"columns", "rows"}:
        raise layer.fault("", 'a grid needs its cells. Add "columns" and "rows".')
    columns = _count(layer, "columns")
    rows = _count(layer, "rows")
    if columns * rows > limits.GRID_CELLS:
        message = f"{columns:,} × {rows:,} cells are past the limit of {limits.GRID_CELLS:,}. Use fewer."
        raise layer.fault("columns" if columns >= rows else "rows", message)
    kind = layer.get("cell", lambda value: units.choice(value, _GRID_CELLS), "square")
    gap = layer.length("gap", units.distance, 0.0)
    if not columns or not rows:
        return None
    try:
        return _Grid(kind, columns, rows, gap, room)
    except ValueError as error:
        raise layer.fault("", error) from None


def _count(layer: LayerReader, key: str) -> int:
    """An empty cell counts as none."""
    return layer.get(key, units.whole, 0 if key in layer.raw else 1)
