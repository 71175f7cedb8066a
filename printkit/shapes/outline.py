"""The line along which a piece is cut."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from printkit.geometry import (
    Path,
    Point,
    Polygon,
    box_corners,
    circle_path,
    hexgrid,
    polygon_path,
    polygons,
    rect_path,
)
from printkit.geometry.polygons import Edge
from printkit.shapes import PieceShape

# How far a polygon that stands for a curve may stray from it.
_FLATNESS = 0.004


class Outline(Struct, frozen=True, eq=False):
    """Within (0, 0, width, height).

    `path` is exact; `loops` are the same as polygons, the outer one first. `parts` are convex polygons
    that cover the piece, from which bleed is grown. `scores` are lines to fold along.
    """

    kind: Literal["rect", "hex", "circle", "free"]
    width: float
    height: float
    path: Path
    loops: tuple[Polygon, ...]
    parts: tuple[Polygon, ...]
    scores: tuple[Edge, ...] = ()

    def grown(self, by: float) -> Path:
        """The trim plus bleed, as overlapping loops to be filled or clipped by the non-zero rule."""
        return polygon_path(*(polygons.grown(part, by) for part in self.parts)) if by else self.path

    def inset(self, by: float) -> Path:
        """The same line, `by` millimetres further in."""
        if not by:
            return self.path
        if self.kind == "circle":
            return circle_path(self.width / 2, self.height / 2, max(self.width / 2 - by, 0))
        if self.kind == "rect":
            radius = self.path[0][1]
            box = (by, by, self.width - 2 * by, self.height - 2 * by)
            return rect_path(box, max(radius - by, 0) if radius else 0)
        return polygon_path(*(polygons.grown(loop, -by) for loop in self.loops))


@lru_cache(maxsize=256)
def outline_of(shape: PieceShape) -> Outline:
    if shape.kind in ("rect", "die"):
        return rect_outline(shape.width, shape.height, shape.radius)
    if shape.kind == "circle":
        radius = shape.size / 2
        loop = _rounded_loop(shape.size, shape.size, radius)
        reach, turns = radius / math.cos(math.pi / 24), [math.pi * (step + 0.5) / 12 for step in range(24)]
        around = [(radius + reach * math.cos(turn), radius + reach * math.sin(turn)) for turn in turns]
        return Outline(
            "circle", shape.size, shape.size, circle_path(radius, radius, radius), (loop,), (around,)
        )
    if shape.kind == "hex":
        loop = hexgrid.corners(shape.width / 2, shape.height / 2, shape.size)
        return Outline("hex", shape.width, shape.height, polygon_path(loop), (loop,), (loop,))
    return joined_outline([hexgrid.corners(x, y, shape.size) for x, y in shape_centres(shape)])


def shape_centres(shape: PieceShape) -> list[Point]:
    """The centre of each cell of a polyhex."""
    left, top = shape.cell_centre((0, 0))
    return [(left + x, top + y) for x, y in (hexgrid.centre(cell, shape.size) for cell in shape.cells)]


def rect_outline(width: float, height: float, radius: float = 0) -> Outline:
    box = (0.0, 0.0, width, height)
    loop = _rounded_loop(width, height, radius) if radius else box_corners(box)
    return Outline("rect", width, height, rect_path(box, radius), (loop,), (box_corners(box),))


def joined_outline(parts: Sequence[Polygon], scores: Sequence[Edge] = ()) -> Outline:
    """Clockwise convex polygons that meet along whole edges and touch both axes, as one piece."""
    loops = polygons.merged(parts)
    width, height = (max(point[axis] for point in loops[0]) for axis in (0, 1))
    return Outline("free", width, height, polygon_path(*loops), tuple(loops), tuple(parts), tuple(scores))


def _rounded_loop(width: float, height: float, radius: float) -> list[Point]:
    steps = math.ceil(math.pi / 4 / math.acos(max(1 - _FLATNESS / radius, 0)))
    loop: dict[Point, None] = {}
    inner = box_corners((radius, radius, width - 2 * radius, height - 2 * radius))
    for quarter, (x, y) in enumerate(inner):
        for step in range(steps + 1):
            turn = math.pi * (1 + (quarter + step / steps) / 2)
            loop[round(x + radius * math.cos(turn), 6), round(y + radius * math.sin(turn), 6)] = None
    return list(loop)
