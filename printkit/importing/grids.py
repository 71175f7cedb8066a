"""Where the cards lie on a page, and what that is known by."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from printkit import geometry
from printkit.geometry import Box, Interval, Point
from printkit.importing.marks import ALIKE
from printkit.importing.sizes import usual_size

MARKS, OUTLINES, PLACEMENT, GUTTERS = "cut marks", "outlines", "the placement of the cards", "gutters"
PAGE, GIVEN, NEIGHBOUR = "the page's size", "the size and grid given", "the page before"
GUESSED = "a guess from the size given"


class CardGrid(NamedTuple):
    """`cells` are in reading order. `evidence` is what they were found by."""

    cells: list[Box]
    evidence: str

    @property
    def size(self) -> Point:
        return fmean(cell[2] for cell in self.cells), fmean(cell[3] for cell in self.cells)

    @property
    def card(self) -> Point:
        """The size as a person would give it. An outline may lie just within the cut."""
        width, height = self.size
        usual = usual_size(self.size, 0.45 if self.evidence == OUTLINES else 0.25)
        return usual or (round(width, 1), round(height, 1))

    @property
    def extent(self) -> Box:
        return geometry.bounds(corner for cell in self.cells for corner in geometry.box_corners(cell))

    def is_on_cut(self, line: Box) -> bool:
        axis = int(line[2] > line[3])
        ends = (end for cell in self.cells for end in (cell[axis], cell[axis] + cell[axis + 2]))
        return any(abs(line[axis] - end) < ALIKE for end in ends)

    @property
    def pitch(self) -> Point:
        """From one card to the next, or a card's own side where there is no next."""
        across, down = (
            (self.extent[axis + 2] - side) / (count - 1) if count > 1 else side
            for axis, (side, count) in enumerate(zip(self.size, self.shape, strict=True))
        )
        return across, down

    @property
    def shape(self) -> tuple[int, int]:
        columns, rows = (len({round(cell[axis] / 2) for cell in self.cells}) for axis in (0, 1))
        return columns, rows


def is_within(point: Point, box: Box) -> bool:
    return 0 < point[0] - box[0] < box[2] and 0 < point[1] - box[1] < box[3]


def same_size(first: Sequence[float], second: Sequence[float]) -> bool:
    return all(abs(ours - theirs) < 1.5 * ALIKE for ours, theirs in zip(first, second, strict=True))


def cells_of(columns: Sequence[Interval], rows: Sequence[Interval]) -> list[Box]:
    return [(left, top, right - left, bottom - top) for top, bottom in rows for left, right in columns]
