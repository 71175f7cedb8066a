"""Flat-topped hexagons, sized across the flats."""

import math
from functools import cached_property
from typing import Self

from printkit.geometry import Point, hexgrid, polygon_path
from printkit.shapes.base import KeyReader, PieceShape, TabletopForm, Tracer, parse_size
from printkit.shapes.lattices import Lattice, honeycomb, rows
from printkit.shapes.outline import Outline


class HexShape(PieceShape, frozen=True):
    kind = "hex"

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> Self:
        size = read("size", parse_size)
        return cls(size * 2 / math.sqrt(3), size, size)

    @cached_property
    def outline(self) -> Outline:
        loop = hexgrid.corners(*self.centre, self.size)
        return _HexOutline(self.width, self.height, polygon_path(loop), (loop,), (loop,))

    @property
    def tabletop(self) -> TabletopForm:
        return "hex"


class _HexOutline(Outline, frozen=True, eq=False):
    convex = True
    mitre = 1.16

    def lattices(self, spare: Point, layout: str, gap: float) -> list[Lattice]:
        if layout == "straight":
            return [Lattice(rows(spare, self.width, self.height, staggered=True), True, False)]
        return [Lattice(honeycomb(spare, self.height + gap), False, not gap)]
