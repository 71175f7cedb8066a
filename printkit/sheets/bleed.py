"""How far each piece's art reaches: its bleed, stopped halfway to a neighbour."""

import math
from collections.abc import Sequence

from printkit.geometry import Path, Point, Polygon, polygon_path, polygons
from printkit.shapes.outline import Outline

# Areas that only just meet get a white seam in viewers and on paper, so they overlap a little.
_OVERLAP = 0.25
_OVERLAP_ON_TRIM = 0.04


def bleed_clips(outline: Outline, corners: Sequence[Point], bleed: float) -> list[Path]:
    """A clip for the piece at each corner, in the piece's own coordinates."""
    if not bleed:
        return [outline.path] * len(corners)
    reach = 2 * bleed * outline.mitre + 1e-3
    across, down = outline.width + reach, outline.height + reach
    buckets: dict[tuple[int, int], list[Point]] = {}
    for x, y in corners:
        buckets.setdefault((int(x // across), int(y // down)), []).append((x, y))
    clips: dict[tuple[Point, ...], Path] = {}
    found = []
    for x, y in corners:
        column, row = int(x // across), int(y // down)
        near = (
            other for i in (-1, 0, 1) for j in (-1, 0, 1) for other in buckets.get((column + i, row + j), ())
        )
        steps = ((round(other_x - x, 6), round(other_y - y, 6)) for other_x, other_y in near)
        neighbours = tuple(
            sorted(step for step in steps if any(step) and abs(step[0]) < across and abs(step[1]) < down)
        )
        if neighbours not in clips:
            clips[neighbours] = polygon_path(
                *(_reach(part, neighbours, outline, bleed) for part in outline.parts)
            )
        found.append(clips[neighbours])
    return found


def _reach(part: Polygon, neighbours: tuple[Point, ...], outline: Outline, bleed: float) -> list[Point]:
    towards = [
        (right / math.hypot(right, down), down / math.hypot(right, down)) for right, down in neighbours
    ]
    region = polygons.grown(part, bleed + _OVERLAP)
    for edge in polygons.edges(part):
        normal = polygons.outward(edge)
        if not outline.convex or not any(math.dist(normal, way) < 1e-3 for way in towards):
            region = polygons.clipped(region, normal, _along(edge[0], normal) + bleed)
    for step, normal in zip(neighbours, towards, strict=True):
        halfway = (_along((outline.width, outline.height), normal) + math.hypot(*step)) / 2
        waste = halfway - max(_along(corner, normal) for corner in outline.loops[0])
        region = polygons.clipped(region, normal, halfway + min(_OVERLAP, max(waste / 4, _OVERLAP_ON_TRIM)))
    return region


def _along(point: Point, direction: Point) -> float:
    return point[0] * direction[0] + point[1] * direction[1]
