"""Circles, sized by the diameter."""

import math
from functools import cached_property
from typing import Self

from printkit.geometry import Path, Point, circle_path
from printkit.shapes.base import KeyReader, PieceShape, TabletopForm, Tracer, parse_size
from printkit.shapes.lattices import Lattice, honeycomb, rows
from printkit.shapes.outline import Outline
from printkit.shapes.rect import rounded_loop


class CircleShape(PieceShape, frozen=True):
    kind = "circle"
    counts_edges = True

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> Self:
        size = read("size", parse_size)
        return cls(size, size, size)

    @cached_property
    def outline(self) -> Outline:
        radius = self.size / 2
        loop = rounded_loop(self.size, self.size, radius)
        reach, turns = radius / math.cos(math.pi / 24), [math.pi * (step + 0.5) / 12 for step in range(24)]
        around = [(radius + reach * math.cos(turn), radius + reach * math.sin(turn)) for turn in turns]
        return _CircleOutline(self.size, self.size, circle_path(radius, radius, radius), (loop,), (around,))

    def place(self, name: str, number: int, edges: int = 6) -> Point:
        if name == "cell":
            return super().place(name, number)
        turn, radius = 2 * math.pi * (number - (0.5 if name == "corner" else 0)) / edges, self.size / 2
        return radius + radius * math.sin(turn), radius - radius * math.cos(turn)

    @property
    def tabletop(self) -> TabletopForm:
        return "circle"


class _CircleOutline(Outline, frozen=True, eq=False):
    convex = True

    def _inset(self, by: float) -> Path:
        return circle_path(self.width / 2, self.height / 2, max(self.width / 2 - by, 0))

    def lattices(self, spare: Point, layout: str, gap: float) -> list[Lattice]:
        pitch = self.width + gap
        ways = (rows(spare, pitch, pitch), honeycomb(spare, pitch))
        return [Lattice(corners, False, False) for corners in ways]
