"""The line along which a piece is cut."""

import math
from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct

from printkit import geometry
from printkit.geometry import Box, Path, Point, Polygon, polygon_path, polygons, regions
from printkit.geometry.polygons import Edge
from printkit.geometry.regions import Region
from printkit.shapes import lattices
from printkit.shapes.lattices import Lattice
from printkit.shapes.nesting import nested

# Areas that only just meet get a white seam in viewers and on paper, so they overlap a little.
_OVERLAP = 0.25
_OVERLAP_ON_TRIM = 0.04
# Where the bleeds of two traced pieces meet, they share the gap out in this many steps.
_BLEED_STEPS = 6


class Outline(Struct, frozen=True, eq=False):
    """Within (0, 0, width, height). A shape's own subclass may know better ways to pack and inset it.

    `path` is exact; `loops` are the same as polygons, the outer one first. `parts` are convex polygons
    that cover the piece, from which bleed is grown. `scores` are lines to fold along. `apron` is room
    that a sheet must leave beyond the bleed.
    """

    width: float
    height: float
    path: Path
    loops: tuple[Polygon, ...]
    parts: tuple[Polygon, ...]
    scores: tuple[Edge, ...] = ()
    apron: float = 0.0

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

    def bleed_clip(self, neighbours: Sequence[Point], bleed: float) -> Path:
        """The trim plus bleed, stopped halfway to the like pieces that lie at these steps from it."""
        towards = [(x / math.hypot(x, y), y / math.hypot(x, y)) for x, y in neighbours]
        limits = []
        for step, normal in zip(neighbours, towards, strict=True):
            halfway = (_along((self.width, self.height), normal) + math.hypot(*step)) / 2
            waste = halfway - max(_along(corner, normal) for corner in self.loops[0])
            limits.append((normal, halfway + min(_OVERLAP, max(waste / 4, _OVERLAP_ON_TRIM))))
        reaches = []
        for part in self.parts:
            reach = polygons.grown(part, bleed + _OVERLAP)
            for edge in polygons.edges(part):
                normal = polygons.outward(edge)
                if not self.convex or not any(math.dist(normal, way) < 1e-3 for way in towards):
                    reach = polygons.clipped(reach, normal, _along(edge[0], normal) + bleed)
            for normal, limit in limits:
                reach = polygons.clipped(reach, normal, limit)
            reaches.append(reach)
        return polygon_path(*reaches)

    def sections(self, box: Box) -> list[tuple[Point, "Outline"]]:
        """Each separate piece of it that lies within a box, with that piece's top left corner."""
        pieces = regions.islands(regions.common(self.loops, [geometry.box_corners(box)]))
        return [(geometry.bounds(piece[0])[:2], traced_outline(piece)) for piece in pieces]


class _TracedOutline(Outline, frozen=True, eq=False):
    def grown(self, by: float) -> Path:
        return self.inset(-by)

    def _inset(self, by: float) -> Path:
        return polygon_path(*regions.offset(self.loops, -by))

    def lattices(self, spare: Point, layout: str, gap: float) -> list[Lattice]:
        ways = lattices.rows(spare, self.width + gap, self.height + gap), nested(self.loops, spare, gap)
        return [Lattice(corners, False, not gap) for corners in ways]

    def bleed_clip(self, neighbours: Sequence[Point], bleed: float) -> Path:
        def share(by: float) -> Region:
            own, theirs = (regions.offset(self.loops, reach) for reach in (by, by - _OVERLAP_ON_TRIM))
            others = (
                [geometry.moved(loop, geometry.translation(*to)) for loop in theirs] for to in neighbours
            )
            return regions.without(own, regions.union(others))

        whole = share(bleed)
        if whole != regions.offset(self.loops, bleed):
            nearer = (share(bleed * step / _BLEED_STEPS) for step in range(1, _BLEED_STEPS))
            whole = regions.union([self.loops, whole, *nearer])
        return polygon_path(*whole)


def _along(point: Point, direction: Point) -> float:
    return point[0] * direction[0] + point[1] * direction[1]


def joined_outline(parts: Sequence[Polygon], scores: Sequence[Edge] = ()) -> Outline:
    """Clockwise convex polygons that meet along whole edges and touch both axes, as one piece."""
    loops = polygons.merged(parts)
    width, height = (max(point[axis] for point in loops[0]) for axis in (0, 1))
    return Outline(width, height, polygon_path(*loops), tuple(loops), tuple(parts), tuple(scores))


def traced_outline(region: Region, scores: Sequence[Edge] = ()) -> Outline:
    """One piece of any form, moved to touch both axes. Its bleed and its packing follow every curve."""
    left, top, width, height = geometry.bounds(region[0])
    # Rounded, so that the last digits of another machine's arithmetic do not make it a changed piece.
    loops = tuple(tuple((round(x - left, 6), round(y - top, 6)) for x, y in loop) for loop in region)
    box = geometry.box_corners((0, 0, round(width, 6), round(height, 6)))
    return _TracedOutline(*box[2], polygon_path(*loops), loops, (box,), tuple(scores))
