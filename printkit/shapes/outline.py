"""The line along which a piece is cut."""

from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec import Struct

from printkit.geometry import Path, Point, Polygon, polygon_path, polygons
from printkit.geometry.polygons import Edge
from printkit.shapes import lattices
from printkit.shapes.lattices import Lattice


class Outline(Struct, frozen=True, eq=False):
    """Within (0, 0, width, height). A shape's own subclass may know better ways to pack and inset it.

    `path` is exact; `loops` are the same as polygons, the outer one first. `parts` are convex polygons
    that cover the piece, from which bleed is grown. `scores` are lines to fold along.
    """

    width: float
    height: float
    path: Path
    loops: tuple[Polygon, ...]
    parts: tuple[Polygon, ...]
    scores: tuple[Edge, ...] = ()

    kind: ClassVar[str] = "free"
    convex: ClassVar[bool] = False
    # How far the bleed reaches out of the bounding box, as a multiple of its width.
    mitre: ClassVar[float] = 1.0

    def grown(self, by: float) -> Path:
        """The trim plus bleed, as overlapping loops to be filled or clipped by the non-zero rule."""
        return polygon_path(*(polygons.grown(part, by) for part in self.parts)) if by else self.path

    def inset(self, by: float) -> Path:
        """The same line, `by` millimetres further in."""
        return self._inset(by) if by else self.path

    def _inset(self, by: float) -> Path:
        return polygon_path(*(polygons.grown(loop, -by) for loop in self.loops))

    def fills_box(self, bleed: float) -> bool:
        """With this much bleed, does it leave no corner of its bounding box empty?"""
        return False

    def lattices(self, spare: Point, layout: str, gap: float) -> list[Lattice]:
        """The ways to place it with `gap` between, where `spare` is the room beyond one. Best first."""
        spaced = lattices.rows(spare, self.width + gap, self.height + gap)
        if layout == "machine" or not gap:
            return [Lattice(spaced, False, not gap)]
        squeezed = lattices.squeezed(spare, (self.width, self.height), gap)
        return [Lattice(corners, False, False) for corners in (spaced, squeezed)]


def joined_outline(parts: Sequence[Polygon], scores: Sequence[Edge] = ()) -> Outline:
    """Clockwise convex polygons that meet along whole edges and touch both axes, as one piece."""
    loops = polygons.merged(parts)
    width, height = (max(point[axis] for point in loops[0]) for axis in (0, 1))
    return Outline(width, height, polygon_path(*loops), tuple(loops), tuple(parts), tuple(scores))


def outline_of(shape: Any) -> Outline:
    outline: Outline = shape.outline
    return outline
