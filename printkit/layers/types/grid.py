"""The `grid` layer."""

import math
from typing import Annotated, ClassVar

from printkit import limits
from printkit.geometry import Point
from printkit.layers import places
from printkit.layers.base import Size
from printkit.layers.holder import Holder, Layers, in_cells, on_panel, rect_shape
from printkit.layers.reader import LayerReader
from printkit.scene import Node
from printkit.shapes.base import PieceShape
from printkit.shapes.hex import HexShape
from printkit.values import units
from printkit.values.keys import Length, about

_CELLS = ("square", "hex", "rect")
# From one column of hexes to the next, for each unit across their flats.
_PITCH = math.sqrt(3) / 2


class GridLayer(Holder, tag="grid", frozen=True, kw_only=True):
    """Its layers in each cell of a grid. A cell knows `index`, `column` and `row`, each from 0."""

    layers: Layers
    columns: Annotated[int | str | None, about("How many cells lie across. Default: 1.")] = None
    rows: Annotated[int | str | None, about("How many cells lie down. Default: 1.")] = None
    cell: Annotated[
        str | None,
        about("square (default) and hex cells are as large as fit; rect cells fill the box.", _CELLS),
    ] = None
    gap: Annotated[Length | None, about("Between two cells. Default: 0.")] = None
    size: Size = None

    binds: ClassVar[frozenset[str]] = frozenset(["index", "column", "row"])

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        x, y, width, height = box = places.sized_box(layer)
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
        if size := places.own_size(layer):
            return size
        lattice, give = _Lattice.of(layer, *layer.frame.room), layer.frame.give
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
        kind = layer.get("cell", lambda value: units.choice(value, _CELLS), "square")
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
