"""The lines that a machine cuts and scores on one sheet."""

from typing import NamedTuple

from printkit import geometry
from printkit.geometry import Box, Polygon


class Polyline(NamedTuple):
    points: Polygon
    closed: bool


class CutPlan(NamedTuple):
    """Scores are made first, and holes before the outline round them, while the piece is still held."""

    width: float
    height: float
    scores: list[Polyline]
    cuts: list[Polyline]

    @property
    def extent(self) -> Box:
        return geometry.bounds(point for line in (*self.scores, *self.cuts) for point in line.points)
