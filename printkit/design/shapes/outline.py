"""The line along which a piece is cut, and the ways to pack pieces of that outline."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from msgspec import Struct

from printkit.core import workers
from printkit.graphics import geometry, polygons, regions
from printkit.graphics.geometry import Box, Path, Point, Polygon, polygon_path
from printkit.graphics.polygons import Edge
from printkit.graphics.regions import Region

# Regular ways to place equal pieces. `spare` is the room across and down that is left beside one piece.


EXACT = 1e-6


class Lattice(NamedTuple):
    """Top left corners in reading order. `straight` cuts run across the sheet past every piece."""

    corners: list[Point]
    straight: bool
    touching: bool


def steps(room: float, pitch: float) -> int:
    """How many whole steps of `pitch` fit in `room`."""
    return math.floor((room + EXACT) / pitch)


def rows(spare: Point, across: float, down: float, *, staggered: bool = False) -> list[Point]:
    """The top left corners of pieces in rows, `across` and `down` apart."""
    corners = []
    for row in range(steps(spare[1], down) + 1):
        shift = across / 2 if staggered and row % 2 else 0
        corners += [
            (shift + step * across, row * down) for step in range(steps(spare[0] - shift, across) + 1)
        ]
    return corners


def honeycomb(spare: Point, pitch: float) -> list[Point]:
    """The top left corners of flat-topped cells that interlock."""
    turned = rows((spare[1], spare[0]), pitch, pitch * math.sqrt(3) / 2, staggered=True)
    return sorted(((x, y) for y, x in turned), key=lambda corner: (steps(corner[1], pitch), corner[0]))


def squeezed_corners(spare: Point, piece: Point, gap: float) -> list[Point]:
    """As many as fit, with whatever gap is left."""
    pitches = []
    for room, size in zip(spare, piece, strict=True):
        gaps = steps(room, size)
        pitches.append(min(size + gap, room / gaps) if gaps else size)
    return rows(spare, *pitches)


# Lattices in which a piece of any form reaches into the hollows of its neighbours.


# A piece is seen as so many upright strips, and moves sideways by whole ones.
_STRIPS = 96
# At most this many rows overlap in height.
_ROWS = 4
_SHIFTS_KEPT = 4


class _Pattern(NamedTuple):
    """Each row lies `shift` to the right of the last, and `down` below it."""

    across: float
    shift: float
    down: float


def nested(region: Region, spare: Point, gap: float) -> list[Point]:
    """The most corners, in reading order, that keep `gap` between the pieces. None is turned."""
    transposed = tuple(tuple((y, x) for x, y in reversed(loop)) for loop in region)
    in_rows = _fullest(region, spare, gap)
    in_columns = [(x, y) for y, x in _fullest(transposed, (spare[1], spare[0]), gap)]
    fullest = max(in_rows, in_columns, key=len)
    return sorted(fullest, key=lambda corner: (round(corner[1], 3), corner[0]))


def _fullest(region: Region, spare: Point, gap: float) -> list[Point]:
    def rows(pattern: _Pattern) -> list[tuple[float, int]]:
        starts = (row * pattern.shift % pattern.across for row in range(steps(spare[1], pattern.down) + 1))
        return [(start, steps(spare[0] - start, pattern.across) + 1) for start in starts]

    best = max(_patterns(region, gap), key=lambda pattern: sum(count for _, count in rows(pattern)))
    corners = []
    for row, (start, count) in enumerate(rows(best)):
        for step in range(count):
            corners.append((start + step * best.across, row * best.down))
    return corners


@lru_cache(maxsize=16)
def _patterns(region: Region, gap: float) -> list[_Pattern]:
    strips = regions.strips(regions.offset(region[:1], gap / 2 + 2 * regions.FLATNESS), _STRIPS)
    tops = [box[1] for box in strips]
    bottoms = [box[1] + box[3] for box in strips]
    width, height = strips[0][2], max(bottoms) - min(tops)
    # How far down a second piece must go to lie wholly below the first, as it passes from left to right.
    drops = [
        max(map(float.__sub__, bottoms[max(shift, 0) :], tops[max(-shift, 0) :]))
        for shift in range(1 - _STRIPS, _STRIPS)
    ]
    level = _STRIPS - 1

    def down(across: int, shift: int) -> float:
        least = height / (_ROWS + 1)
        for row in range(1, _ROWS + 1):
            for drop in drops[(row * shift + level) % across :: across]:
                if drop / row > least:
                    least = drop / row
        return least

    def is_clear(across: int) -> bool:
        return all(min(drops[level + at], drops[level - at]) <= 0 for at in range(across, _STRIPS, across))

    closest = next(filter(is_clear, range(_STRIPS // 8, _STRIPS + 1)))
    patterns = []
    for across in filter(is_clear, sorted({closest, *range(_STRIPS * 2, closest, -4)})):
        ranked = sorted((round(down(across, shift), 6), shift) for shift in range(across))
        kept = {shift for _, shift in ranked[:_SHIFTS_KEPT]} | {0, across // 2}
        patterns += [_Pattern(across * width, shift * width, drop) for drop, shift in ranked if shift in kept]
    return patterns


# The line along which a piece is cut.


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
        if not by:
            return self.path
        return polygon_path(*(polygons.grown(part, by) for part in self.parts))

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
        spaced = rows(spare, self.width + gap, self.height + gap)
        if layout == "machine" or not gap:
            return [Lattice(spaced, False, not gap)]
        squeezed = squeezed_corners(spare, (self.width, self.height), gap)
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
        closest = workers.cached(("nested", self.loops, spare, gap), lambda: nested(self.loops, spare, gap))
        ways = rows(spare, self.width + gap, self.height + gap), closest
        return [Lattice(corners, False, not gap) for corners in ways]

    def bleed_clip(self, neighbours: Sequence[Point], bleed: float) -> Path:
        def share(by: float) -> Region:
            own = regions.offset(self.loops, by)
            theirs = regions.offset(self.loops, by - _OVERLAP_ON_TRIM)
            others = []
            for step in neighbours:
                others.append([geometry.moved(loop, geometry.translation(*step)) for loop in theirs])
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
    width = max(x for x, _ in loops[0])
    height = max(y for _, y in loops[0])
    return Outline(width, height, polygon_path(*loops), tuple(loops), tuple(parts), tuple(scores))


def traced_outline(region: Region, scores: Sequence[Edge] = ()) -> Outline:
    """One piece of any form, moved to touch both axes. Its bleed and its packing follow every curve."""
    left, top, width, height = geometry.bounds(region[0])
    # Rounded, so that the last digits of another machine's arithmetic do not make it a changed piece.
    loops = tuple(tuple((round(x - left, 6), round(y - top, 6)) for x, y in loop) for loop in region)
    box = geometry.box_corners((0, 0, round(width, 6), round(height, 6)))
    return _TracedOutline(*box[2], polygon_path(*loops), loops, (box,), tuple(scores))
