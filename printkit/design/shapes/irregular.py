"""Several hexagons as one piece. One too large for the paper is split along cell edges."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, Self

from msgspec.structs import replace

from printkit import geometry, limits
from printkit.geometry import Box, Point, Polygon, hexgrid
from printkit.geometry.hexgrid import Cell
from printkit.shapes.base import KeyReader, PieceShape, Tracer, parse_size
from printkit.shapes.outline import Outline, joined_outline
from printkit.shapes.parts import Join, Part, Room
from printkit.values import units

# From a join to the middle of its label.
_LABEL_INSET = 3.0


class PolyhexShape(PieceShape, frozen=True):
    kind = "polyhex"
    keys = ("cells",)

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> Self:
        size, cells = read("size", parse_size), read("cells", _cells)
        if cells is None:
            raise ValueError('a polyhex needs "cells". Add them, such as cells = [[0, 0], [1, 0]].')
        left, top, right, bottom = hexgrid.extent(cells, size)
        return cls(right - left, bottom - top, size, cells=cells)

    @cached_property
    def outline(self) -> Outline:
        return joined_outline(list(self._hexagons.values()))

    @property
    def corners(self) -> Polygon:
        return self.outline.loops[0]

    def turned_over(self) -> Self:
        return replace(self, cells=tuple(Cell(-q, r + q) for q, r in self.cells))

    @cached_property
    def _centres(self) -> dict[Cell, Point]:
        left, top = self.cell_centre((0, 0))
        offsets = {cell: hexgrid.centre(cell, self.size) for cell in self.cells}
        return {cell: (left + x, top + y) for cell, (x, y) in offsets.items()}

    @cached_property
    def _hexagons(self) -> dict[Cell, list[Point]]:
        return {cell: hexgrid.corners(x, y, self.size) for cell, (x, y) in self._centres.items()}

    def split(self, room: Room) -> list[Part]:
        if not room(2 * self.size / math.sqrt(3), self.size):
            return super().split(room)
        centres, hexagons = self._centres, self._hexagons

        def box_of(cells: Sequence[Cell]) -> Box:
            return geometry.bounds(corner for cell in cells for corner in hexagons[cell])

        orders = (sorted(centres), sorted(centres, key=lambda cell: centres[cell][::-1]))
        groups = min(
            (_groups(order, lambda cells: room(*box_of(cells)[2:]) > 0) for order in orders), key=len
        )
        parts = []
        for cells, joins in zip(groups, self._joins(groups), strict=True):
            box = box_of(cells)
            shift = geometry.translation(-box[0], -box[1])
            outline = joined_outline([geometry.moved(hexagons[cell], shift) for cell in cells])
            parts.append(Part(box, outline, joins))
        return parts

    def _joins(self, groups: list[list[Cell]]) -> list[list[Join]]:
        """The same number on both sides of one edge of each join."""
        joins: list[list[Join]] = [[] for _ in groups]
        beside = [{near: cell for cell in group for near in hexgrid.neighbours(cell)} for group in groups]
        number, share = 0, 0.5 - _LABEL_INSET / self.size
        for first, second in combinations(range(len(groups)), 2):
            if pairs := [(beside[first][cell], cell) for cell in groups[second] if cell in beside[first]]:
                ends = [self._centres[cell] for cell in pairs[len(pairs) // 2]]
                for index, ((x, y), (far_x, far_y)) in ((first, ends), (second, ends[::-1])):
                    joins[index].append(Join(number, (x + (far_x - x) * share, y + (far_y - y) * share)))
                number += 1
        return joins


def _groups(order: list[Cell], fits: Callable[[Sequence[Cell]], bool]) -> list[list[Cell]]:
    left, groups = dict.fromkeys(order), []
    while left:
        group = [next(iter(left))]
        del left[group[0]]
        for member in group:
            for cell in hexgrid.neighbours(member):
                if cell in left and fits([*group, cell]):
                    del left[cell]
                    group.append(cell)
        groups.append(group)
    return groups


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
