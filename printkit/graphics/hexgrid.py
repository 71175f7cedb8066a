"""Flat-topped hexagons on axial coordinates. Edges 0–5 run clockwise from the top."""

import math
from collections.abc import Iterable
from typing import NamedTuple


class Cell(NamedTuple):
    """A hexagon's column `q`, and its row `r`, which slants down to the right."""

    q: int
    r: int


# The step to the cell across each edge.
STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))


def neighbours(cell: tuple[int, int]) -> list[Cell]:
    """The six cells round one, in the order of its edges."""
    return [Cell(cell[0] + q, cell[1] + r) for q, r in STEPS]


def centre(cell: tuple[int, int], flats: float) -> tuple[float, float]:
    """Millimetres right and down from the centre of cell (0, 0)."""
    return cell[0] * flats * math.sqrt(3) / 2, (cell[1] + cell[0] / 2) * flats


def corners(x: float, y: float, flats: float) -> list[tuple[float, float]]:
    """Clockwise from the top left, so edge N runs from corner N to the next."""
    side, half = flats / math.sqrt(3), flats / 2
    offsets = [
        (-side / 2, -half),
        (side / 2, -half),
        (side, 0),
        (side / 2, half),
        (-side / 2, half),
        (-side, 0),
    ]
    return [(x + right, y + down) for right, down in offsets]


def extent(cells: Iterable[Cell], flats: float) -> tuple[float, float, float, float]:
    """Left, top, right and bottom, from the centre of cell (0, 0)."""
    xs, ys = zip(*(centre(cell, flats) for cell in cells), strict=True)
    side = flats / math.sqrt(3)
    return min(xs) - side, min(ys) - flats / 2, max(xs) + side, max(ys) + flats / 2


def connected(cells: set[Cell]) -> bool:
    """Can each cell be reached from every other, across edges?"""
    reached, waiting = set(), [min(cells)]
    while waiting:
        cell = waiting.pop()
        if cell in cells and cell not in reached:
            reached.add(cell)
            waiting += neighbours(cell)
    return reached == cells
