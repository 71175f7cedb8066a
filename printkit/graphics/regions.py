"""Areas of any form, concave and with holes. shapely is slow to load, so each function imports it.

An area is its loops: the outer ones run clockwise and the holes the other way, so either fill rule draws it.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any

from printkit.core import limits
from printkit.graphics import polygons
from printkit.graphics.geometry import Box, Path, Point, Polygon, as_points, rough_extent
from printkit.graphics.polygons import Edge

Region = Sequence[Polygon]

# How far a polygon that stands for a curve may stray from it, in millimetres.
FLATNESS = 0.004


def flattened(path: Path, tolerance: float = 0.01, *, steps: int = 0) -> list[list[Point]]:
    """The points of each subpath. One that is closed ends where it began.

    Each curve becomes `steps` lines, or else as many as keep it within `tolerance`.
    """
    lines: list[list[Point]] = []
    for verb, *numbers in path:
        points = as_points(numbers)
        if verb == "M":
            lines.append(points)
        elif verb == "C":
            lines[-1] += _curve_points([lines[-1][-1], *points], tolerance, steps)
        else:
            lines[-1] += points or lines[-1][:1]
    return lines


def _curve_points(handles: list[Point], tolerance: float, steps: int) -> list[Point]:
    a, b, c, d = (complex(*point) for point in handles)
    bend = max(abs(a - 2 * b + c), abs(b - 2 * c + d))
    count = steps or max(1, math.ceil(math.sqrt(0.75 * bend / tolerance)))
    points = []
    for step in range(1, count + 1):
        t = step / count
        point = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
        points.append((point.real, point.imag))
    return points


def finely_flattened(path: Path) -> list[list[Point]]:
    """For a path in any unit: smooth even if it is then made as large as a sheet."""
    left, top, right, bottom = rough_extent(path)
    size = max(right - left, bottom - top)
    if not size:
        return []
    return flattened(path, size * 1e-5)


def filled(lines: Iterable[Polygon], even_odd: bool = False) -> Region:
    """What a fill of these lines paints, however they cross."""
    import shapely

    lines = [[*line, line[0]] for line in lines if len(line) > 2]
    strokes = [shapely.LineString(line) for line in lines]
    if not shapely.MultiLineString(strokes).is_simple:
        _refuse_tangle(lines)
    crossed = shapely.union_all(strokes)
    kept = []
    for patch in shapely.get_parts(shapely.polygonize(shapely.get_parts(crossed))):
        (point,) = patch.representative_point().coords
        turns = sum(polygons.winding(line, point) for line in lines)
        if even_odd:
            turns %= 2
        if turns:
            kept.append(patch)
    return _loops(shapely.union_all(kept))


def _refuse_tangle(lines: Sequence[Polygon]) -> None:
    """Crossings grow with the square of the points, and the work with them."""
    import shapely

    pairs: list[Edge] = []
    for line in lines:
        pairs += pairwise(line)
    edges: Any = shapely.linestrings(pairs)
    tree = shapely.STRtree(edges)
    crossings = 0
    for start in range(0, len(edges), 64):
        crossings += tree.query(edges[start : start + 64], "crosses").shape[1]
        if crossings > 2 * limits.OUTLINE_CROSSINGS:
            most = limits.OUTLINE_CROSSINGS
            raise ValueError(f"this outline crosses itself past the limit of {most:,} times. Simplify it.")


def enclosed(lines: Iterable[Polygon]) -> Region:
    """What cutting along these lines leaves: one within another is a hole, and ones that cross are joined."""
    whole = _area([])
    areas = [_area(filled([line])) for line in lines]
    for area in sorted(areas, key=lambda area: -area.area):
        is_hole = whole.contains(area) and not whole.equals(area)
        whole = whole.difference(area) if is_hole else whole.union(area)
    return _loops(whole)


def union(regions: Iterable[Region]) -> Region:
    """What lies in any of the areas."""
    import shapely

    return _loops(shapely.union_all([_area(region) for region in regions]))


def common(first: Region, second: Region) -> Region:
    """What lies in both areas."""
    return _loops(_area(first).intersection(_area(second)))


def without(first: Region, second: Region) -> Region:
    """What lies in the first area and not in the second."""
    return _loops(_area(first).difference(_area(second)))


def offset(region: Region, by: float) -> Region:
    """Grown all round, or shrunk if `by` is negative."""
    return _loops(_area(region).buffer(by, quad_segs=12).simplify(FLATNESS))


def simplified(region: Region) -> Region:
    """Without the points that make no visible difference."""
    return _loops(_area(region).simplify(FLATNESS))


def islands(region: Region) -> list[Region]:
    """Each separate piece, with its holes."""
    return [_loops(piece) for piece in _pieces(_area(region))]


def lines_within(region: Region, lines: Iterable[Edge]) -> list[Edge]:
    """The stretches of some straight lines that lie in the area or along its edge."""
    import shapely

    area = _area(region).buffer(1e-6)
    found = shapely.get_parts([area.intersection(shapely.LineString(line)) for line in lines])
    return [(part.coords[0], part.coords[-1]) for part in found if part.length > FLATNESS]


def strips(region: Region, count: int) -> list[Box]:
    """The bounds of what lies in each of so many upright strips of equal width."""
    import shapely

    area = _area(region)
    left, top, right, bottom = area.bounds
    edges = [left + (right - left) * step / count for step in range(count + 1)]
    found = shapely.bounds(shapely.intersection(area, shapely.box(edges[:-1], top, edges[1:], bottom)))
    return [(x0, y0, x1 - x0, y1 - y0) for x0, y0, x1, y1 in found.tolist()]


def _area(region: Region) -> Any:
    """The region as a shapely geometry."""
    import shapely

    area: Any = shapely.Polygon()
    # Largest first, so that an island in a hole comes after that hole.
    ordered = sorted(region, key=lambda loop: -abs(polygons.area(loop)))
    for is_outer, alike in groupby(ordered, key=lambda loop: polygons.area(loop) > 0):
        shapes = [shapely.Polygon(loop) for loop in alike]
        inside = shapely.union_all(shapely.make_valid(shapes, method="structure", keep_collapsed=False))
        area = area.union(inside) if is_outer else area.difference(inside)
    return area


def _pieces(area: Any) -> list[Any]:
    import shapely

    return [piece for piece in shapely.get_parts(area) if piece.area > 1e-9 * area.area]


def _loops(area: Any) -> Region:
    """The largest first, each from its top left, so that the same area always gives the same loops."""
    loops = []
    for piece in _pieces(area):
        for index, ring in enumerate((piece.exterior, *piece.interiors)):
            loop = list(ring.coords)[:-1]
            if (polygons.area(loop) > 0) == bool(index):
                loop.reverse()
            start = loop.index(min(loop, key=lambda point: (round(point[1], 6), point[0])))
            loops.append((*loop[start:], *loop[:start]))
    return tuple(sorted(loops, key=lambda loop: (-round(polygons.area(loop), 6), loop[0])))
