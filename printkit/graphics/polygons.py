"""Measuring, growing and cutting polygons. Loops run clockwise on the page."""

import math
from collections.abc import Iterable, Iterator

from printkit.graphics.geometry import Point, Polygon

Edge = tuple[Point, Point]


def edges(polygon: Polygon) -> Iterator[Edge]:
    """Each side of a loop, the closing one last."""
    return zip(polygon, [*polygon[1:], *polygon[:1]], strict=True)


def area(polygon: Polygon) -> float:
    """Positive for a clockwise loop."""
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in edges(polygon)) / 2


def outward(edge: Edge) -> Point:
    """The unit vector that points out of a clockwise loop across this edge."""
    (x0, y0), (x1, y1) = edge
    length = math.hypot(x1 - x0, y1 - y0)
    return (y1 - y0) / length, (x0 - x1) / length


def midpoint(edge: Edge) -> Point:
    """Half way along an edge."""
    return (edge[0][0] + edge[1][0]) / 2, (edge[0][1] + edge[1][1]) / 2


def grown(polygon: Polygon, by: float) -> list[Point]:
    """Each edge moved outwards, with mitred corners. Negative shrinks."""
    normals = [outward(edge) for edge in edges(polygon)]
    corners = []
    for (x, y), (ax, ay), (bx, by_) in zip(polygon, [normals[-1], *normals[:-1]], normals, strict=True):
        reach = by / (1 + ax * bx + ay * by_)
        corners.append((x + (ax + bx) * reach, y + (ay + by_) * reach))
    return corners


def clipped(polygon: Polygon, normal: Point, limit: float) -> list[Point]:
    """The part of a convex polygon where `point · normal` is at most `limit`."""
    kept = []
    for start, end in edges(polygon):
        before = start[0] * normal[0] + start[1] * normal[1] - limit
        after = end[0] * normal[0] + end[1] * normal[1] - limit
        if before <= 1e-9:
            kept.append(start)
        if (before < -1e-9 and after > 1e-9) or (before > 1e-9 and after < -1e-9):
            share = before / (before - after)
            kept.append((start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share))
    return kept


def contains(loops: Iterable[Polygon], point: Point) -> bool:
    """Is a point inside the loops, by the even-odd rule?"""
    return sum(winding(loop, point) for loop in loops) % 2 == 1


def winding(loop: Polygon, point: Point) -> int:
    """How many times a loop runs clockwise round a point."""
    return turns_round(edges(loop), point)


def turns_round(sides: Iterable[Edge], point: Point) -> int:
    """As `winding`, for the edges of any closed loops."""
    x, y = point
    turns = 0
    for (x0, y0), (x1, y1) in sides:
        if (y0 > y) != (y1 > y) and x < x0 + (x1 - x0) * (y - y0) / (y1 - y0):
            turns += 1 if y1 > y0 else -1
    return turns


def clearance(loops: Iterable[Polygon], point: Point) -> float:
    """How far a point is inside the loops; negative outside."""
    loops = list(loops)
    nearest = math.inf
    for loop in loops:
        for edge in edges(loop):
            nearest = min(nearest, distance(edge, point))
    return nearest if contains(loops, point) else -nearest


def distance(edge: Edge, point: Point) -> float:
    """From a point to the nearest point of an edge."""
    (x0, y0), (x1, y1) = edge
    run, rise = x1 - x0, y1 - y0
    share = ((point[0] - x0) * run + (point[1] - y0) * rise) / (run * run + rise * rise or 1)
    share = max(0.0, min(share, 1.0))
    return math.hypot(x0 + run * share - point[0], y0 + rise * share - point[1])


def overlap(first: Polygon, second: Polygon) -> bool:
    """Do two convex polygons share any area?"""
    common = list(first)
    for edge in edges(second):
        normal = outward(edge)
        common = clipped(common, normal, edge[0][0] * normal[0] + edge[0][1] * normal[1])
    return area(common) > 1e-6


def merged(polygons: Iterable[Polygon]) -> list[list[Point]]:
    """The loops round polygons that meet along whole edges, the outer one first."""

    def spot(point: Point) -> tuple[int, int]:
        # The odd shift keeps round figures away from the borders between spots.
        return round(point[0] * 100 + 0.1234), round(point[1] * 100 + 0.1234)

    sides = {}
    for polygon in polygons:
        for start, end in edges(polygon):
            sides[spot(start), spot(end)] = start
    # A side that two polygons share runs both ways, and is no part of the outline.
    following = {}
    for (first, second), point in sides.items():
        if (second, first) not in sides:
            following[first] = second, point
    loops = []
    while following:
        loop = []
        at = min(following)
        while at in following:
            at, point = following.pop(at)
            loop.append(point)
        loops.append(loop)
    return sorted(loops, key=area, reverse=True)
