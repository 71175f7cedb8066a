"""The shape and size of a component's pieces."""

import math
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from printkit import limits
from printkit.errors import shorten, suggest
from printkit.geometry import hexgrid
from printkit.geometry.hexgrid import Cell
from printkit.values import units

KINDS = ("rect", "hex", "circle", "polyhex", "die")
NAMED_SIZES = {
    "poker": (63.0, 88.0),
    "bridge": (57.0, 88.0),
    "tarot": (70.0, 120.0),
    "euro": (59.0, 92.0),
    "mini": (41.0, 63.0),
    "mini-euro": (44.0, 68.0),
    "square": (70.0, 70.0),
}
_SMALLEST = 3.0

# Reads one key of the component with a parser, or gives None if the key is absent.
KeyReader = Callable[[str, Callable[[Any], Any]], Any]


class PieceShape(Struct, frozen=True):
    """`width` and `height` bound the trim. `size` is across the flats, the diameter or the edge."""

    kind: str
    width: float
    height: float
    size: float
    radius: float = 0.0
    cells: tuple[Cell, ...] = ()
    faces: tuple[int | float | str, ...] = ()

    def turned_over(self) -> "PieceShape":
        """As seen from the back."""
        return replace(self, cells=tuple(Cell(-q, r + q) for q, r in self.cells))

    def cell_centre(self, cell: tuple[int, int]) -> tuple[float, float]:
        """From the top left of the bounding box."""
        left, top, _, _ = _cell_bounds(self.cells, self.size)
        x, y = hexgrid.centre(cell, self.size)
        return x - left, y - top


def read_shape(read: KeyReader) -> PieceShape:
    kind = read("shape", lambda value: units.choice(value, KINDS))
    for key, owners in (("radius", ("rect", "die")), ("cells", ("polyhex",)), ("faces", ("die",))):
        if kind not in owners:
            read(key, _refuse(kind))
    if kind == "rect":
        width, height = read("size", _rect_size)
        radius = read("radius", _radius(min(width, height))) or 0.0
        return PieceShape(kind, width, height, min(width, height), radius)
    size = read("size", _size)
    if kind == "hex":
        return PieceShape(kind, size * 2 / math.sqrt(3), size, size)
    if kind == "circle":
        return PieceShape(kind, size, size, size)
    if kind == "die":
        faces = read("faces", _faces) or (1, 2, 3, 4, 5, 6)
        return PieceShape(kind, size, size, size, read("radius", _radius(size)) or 0.0, faces=faces)
    cells = read("cells", _cells)
    if cells is None:
        raise ValueError('a polyhex needs "cells". Add them, such as cells = [[0, 0], [1, 0]].')
    left, top, right, bottom = _cell_bounds(cells, size)
    return PieceShape(kind, right - left, bottom - top, size, cells=cells)


def _cell_bounds(cells: tuple[Cell, ...], flats: float) -> tuple[float, float, float, float]:
    xs, ys = zip(*(hexgrid.centre(cell, flats) for cell in cells), strict=True)
    side = flats / math.sqrt(3)
    return min(xs) - side, min(ys) - flats / 2, max(xs) + side, max(ys) + flats / 2


def _refuse(kind: str) -> Callable[[Any], None]:
    def refuse(_: Any) -> None:
        raise ValueError(f"a {kind} does not take this key. Remove it, or change the shape.")

    return refuse


def _size(value: Any) -> float:
    size = units.length(value)
    if size < _SMALLEST:
        raise ValueError(f"{size:g} mm is too small to cut. Give {_SMALLEST:g} mm or more, or add a unit.")
    return size


def _radius(across: float) -> Callable[[Any], float]:
    def radius(value: Any) -> float:
        result = units.distance(value)
        if result > across / 2:
            raise ValueError(f"the corners would overlap. Give at most {across / 2:g} mm.")
        return result

    return radius


def _rect_size(value: Any) -> tuple[float, float]:
    if isinstance(value, str):
        name = value.strip().lower()
        if name[:1].isalpha() and name not in NAMED_SIZES:
            raise ValueError(f'"{shorten(value)}" is not a size. {suggest(name, NAMED_SIZES)}')
        value = NAMED_SIZES.get(name) or units.dimensions(name) or value
    if not isinstance(value, list | tuple) and "," not in str(value):
        value = [value, value]
    width, height = units.lengths(value, "width, height")
    return _size(width), _size(height)


def _faces(value: Any) -> tuple[int | float | str, ...]:
    if not isinstance(value, list | tuple) or not value:
        raise ValueError('list what each side shows, such as [1, 2, 3, 4, 5, "worm"].')
    if len(value) != 6:
        raise ValueError(f"a die is a cube, and this lists {len(value)} faces. List six; they may repeat.")
    return tuple(value)


def _cells(value: Any) -> tuple[Cell, ...]:
    pairs = value if isinstance(value, list | tuple) else []
    if not pairs or any(not isinstance(pair, list | tuple) or len(pair) != 2 for pair in pairs):
        raise ValueError("list the cells as pairs, such as [[0, 0], [1, 0]].")
    if len(pairs) > limits.CELLS:
        raise ValueError(f"{len(pairs):,} cells are past the limit of {limits.CELLS:,}. Use fewer.")
    cells = tuple(Cell(units.whole(q, -(10**6)), units.whole(r, -(10**6))) for q, r in pairs)
    if len(set(cells)) < len(cells):
        twice = next(cell for cell in cells if cells.count(cell) > 1)
        raise ValueError(f"the cell {list(twice)} is listed twice. Remove one.")
    if not hexgrid.connected(set(cells)):
        raise ValueError("the cells do not form one piece. Make each share an edge with another.")
    return cells
