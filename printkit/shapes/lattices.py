"""Regular ways to place equal pieces. `spare` is the room across and down that is left beside one piece."""

import math
from typing import NamedTuple

from printkit.geometry import Point

EXACT = 1e-6


class Lattice(NamedTuple):
    """Top left corners in reading order. `straight` cuts run across the sheet past every piece."""

    corners: list[Point]
    straight: bool
    touching: bool


def steps(room: float, pitch: float) -> int:
    return math.floor((room + EXACT) / pitch)


def rows(spare: Point, across: float, down: float, *, staggered: bool = False) -> list[Point]:
    corners = []
    for row in range(steps(spare[1], down) + 1):
        shift = across / 2 if staggered and row % 2 else 0
        corners += [
            (shift + step * across, row * down) for step in range(steps(spare[0] - shift, across) + 1)
        ]
    return corners


def honeycomb(spare: Point, pitch: float) -> list[Point]:
    """Of flat-topped cells."""
    turned = rows((spare[1], spare[0]), pitch, pitch * math.sqrt(3) / 2, staggered=True)
    return sorted(((x, y) for y, x in turned), key=lambda corner: (steps(corner[1], pitch), corner[0]))


def squeezed(spare: Point, piece: Point, gap: float) -> list[Point]:
    """As many as fit, with whatever gap is left."""
    across, down = (
        min(size + gap, room / steps(room, size)) if steps(room, size) else size
        for room, size in zip(spare, piece, strict=True)
    )
    return rows(spare, across, down)
