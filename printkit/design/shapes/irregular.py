"""The irregular shapes: several hexagons as one piece, and any outline given as a path."""

import math
import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import combinations
from typing import Any, Self

from msgspec.structs import replace

from printkit.core import limits, units
from printkit.core.errors import shorten
from printkit.design.shapes.base import Join, KeyReader, Part, PieceShape, Room, Tracer, parse_size
from printkit.design.shapes.basic import parse_rect_size
from printkit.design.shapes.outline import Outline, joined_outline, traced_outline
from printkit.graphics import geometry, hexgrid, polygons, regions
from printkit.graphics.geometry import Box, Point, Polygon
from printkit.graphics.hexgrid import Cell
from printkit.graphics.path_data import parse_path
from printkit.graphics.regions import Region

# Several hexagons as one piece. One too large for the paper is split along cell edges.


# From a join to the middle of its label.
_LABEL_INSET = 3.0


class PolyhexShape(PieceShape, frozen=True):
    """Several hexagons as one piece."""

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
        """For each group of cells, its labels: the same number on both sides of one edge of each join."""
        joins: list[list[Join]] = [[] for _ in groups]
        # For each group, the cells that touch it, each with a member that it touches.
        touching: list[dict[Cell, Cell]] = []
        for group in groups:
            touching.append({})
            for cell in group:
                touching[-1] |= dict.fromkeys(hexgrid.neighbours(cell), cell)
        share = 0.5 - _LABEL_INSET / self.size
        number = 0
        for first, second in combinations(range(len(groups)), 2):
            border = [cell for cell in groups[second] if cell in touching[first]]
            if not border:
                continue
            middle = border[len(border) // 2]
            in_first = self._centres[touching[first][middle]]
            in_second = self._centres[middle]
            for index, (x, y), (far_x, far_y) in (
                (first, in_first, in_second),
                (second, in_second, in_first),
            ):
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


# Any outline, from path data or an SVG file: concave, and with holes.


_FILE_NAME = re.compile(r".*\.[a-z]{3,4}", re.I | re.S)
_PATH_DATA = re.compile(r"[Mm][\s,]*[-+.\d]")
_NARROWEST = 1.0
# A bend of less than this many radians is part of a curve, and not a corner.
_CORNER = math.radians(20)


class PathShape(PieceShape, frozen=True):
    """A piece of any outline. `loops` are its polygons, the outer one first."""

    loops: Region = ()

    kind = "path"
    keys = ("outline",)

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> Self:
        outline = read("outline", partial(_outline, read("size", parse_rect_size), trace))
        if outline is None:
            raise ValueError('a path needs "outline". Add path data or a file, as outline = "art/pawn.svg".')
        return cls(outline.width, outline.height, min(outline.width, outline.height), loops=outline.loops)

    @cached_property
    def outline(self) -> Outline:
        return traced_outline(self.loops)

    @cached_property
    def corners(self) -> Polygon:
        loop = self.loops[0]
        normals = [polygons.outward(edge) for edge in polygons.edges(loop)]
        sharp = [at for at, normal in enumerate(normals) if math.dist(normal, normals[at - 1]) > _CORNER]
        if len(sharp) < 3:
            return self.outline.parts[0]
        return [loop[at] for at in sharp]

    def scaled(self, by: float) -> Self:
        loops = tuple(tuple(geometry.moved(loop, geometry.scaling(by))) for loop in self.loops)
        return replace(super().scaled(by), loops=loops)

    def turned_over(self) -> Self:
        return self._mirrored

    @cached_property
    def _mirrored(self) -> Self:
        mirrored = [[(self.width - x, y) for x, y in reversed(loop)] for loop in self.loops]
        return replace(self, loops=traced_outline(regions.union([mirrored])).loops)


def _outline(size: tuple[float, float], trace: Tracer, value: Any) -> Outline:
    """As large as fits `size` with its proportions kept."""
    text = str(value).strip()
    if _FILE_NAME.fullmatch(text):
        lines = regions.flattened(trace(text))
    elif _PATH_DATA.match(text):
        lines = regions.finely_flattened(_within_limit(parse_path(text)))
    else:
        raise ValueError(
            f'"{shorten(text)}" is neither an SVG file nor path data. Write "art/pawn.svg" or "M0 0 H9 V9 Z".'
        )
    region = regions.enclosed(lines)
    if not region:
        raise ValueError("this outline encloses nothing. Give a closed line, such as M0 0 H9 V9 Z.")
    if (count := len(regions.islands(region))) > 1:
        raise ValueError(f"this outline falls into {count} pieces. Make them overlap, or remove the strays.")
    _, _, width, height = geometry.bounds(region[0])
    scale = min(size[0] / width, size[1] / height)
    if (across := min(width, height) * scale) < _NARROWEST:
        raise ValueError(
            f'at this size the outline is {across:.2g} mm across, too thin to cut. Raise "size".'
        )
    fitted = regions.simplified([geometry.moved(loop, geometry.scaling(scale)) for loop in region])
    _within_limit(geometry.polygon_path(*fitted))
    # Simplifying may shave the top off a curve, so the result is fitted once more.
    _, _, shaved_width, shaved_height = geometry.bounds(fitted[0])
    again = geometry.scaling(width * scale / shaved_width, height * scale / shaved_height)
    return traced_outline([geometry.moved(loop, again) for loop in fitted])


def _within_limit(path: geometry.Path) -> geometry.Path:
    if len(path) > limits.OUTLINE_POINTS:
        raise ValueError(f"this outline is past the limit of {limits.OUTLINE_POINTS:,} points. Simplify it.")
    return path
