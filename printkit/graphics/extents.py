"""Extents, which are boxes given by their four sides, and how far a drawing reaches."""

import math
from collections.abc import Iterable

from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Extent, Matrix, Point, path_bounds
from printkit.graphics.scene import Group, Image, Node, Shape

# The extent of nothing. It meets no other.
NOWHERE: Extent = (math.inf, math.inf, -math.inf, -math.inf)

# How far letters reach from their baseline and their ends, in type sizes: with accents, tails and italics.
_ABOVE = 1.2
_BELOW = 0.6
_BESIDE = 0.3


def around(points: Iterable[Point]) -> Extent:
    """The least extent that holds the points."""
    coordinates = list(zip(*points, strict=True))
    if not coordinates:
        return NOWHERE
    xs, ys = coordinates
    return min(xs), min(ys), max(xs), max(ys)


def union(extents: Iterable[Extent]) -> Extent:
    """The least extent that holds them all."""
    points = []
    for extent in extents:
        points += corners(extent)
    return around(points)


def corners(extent: Extent) -> list[Point]:
    """Clockwise from the top left. An empty extent has none."""
    left, top, right, bottom = extent
    if left > right:
        return []
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def moved_extent(extent: Extent, matrix: Matrix) -> Extent:
    """The least upright extent round one that is transformed."""
    return around(geometry.moved(corners(extent), matrix))


def widened(extent: Extent, by: float) -> Extent:
    """Larger on every side, or smaller if `by` is negative."""
    left, top, right, bottom = extent
    return left - by, top - by, right + by, bottom + by


def holds(extent: Extent, point: Point) -> bool:
    left, top, right, bottom = extent
    return left <= point[0] <= right and top <= point[1] <= bottom


def meet(first: Extent, second: Extent) -> bool:
    """Whether they overlap or touch."""
    return first[0] <= second[2] and second[0] <= first[2] and first[1] <= second[3] and second[1] <= first[3]


def common(first: Extent, second: Extent) -> Extent:
    """The part that both hold."""
    if not meet(first, second):
        return NOWHERE
    left = max(first[0], second[0])
    top = max(first[1], second[1])
    right = min(first[2], second[2])
    bottom = min(first[3], second[3])
    return left, top, right, bottom


def box_around(nodes: Iterable[Node]) -> Box | None:
    """A box round all that the nodes paint, or None if they paint nothing. It may be larger than need be."""
    return _box_around_boxes(map(_box_of, nodes))


def _box_around_boxes(boxes: Iterable[Box | None]) -> Box | None:
    points = []
    for box in boxes:
        if box:
            points += geometry.box_corners(box)
    return geometry.bounds(points) if points else None


def _box_of(node: Node) -> Box | None:
    if isinstance(node, Shape):
        box = path_bounds([node.path])
        if box and node.stroke:
            return geometry.grown_box(box, node.stroke.width / 2)
        return box
    if isinstance(node, Image):
        return geometry.moved_box((0, 0, 1, 1), node.matrix)
    if isinstance(node, Group):
        box = path_bounds([node.clip]) if node.clip else box_around(node.children)
        if box and node.matrix:
            return geometry.moved_box(box, node.matrix)
        return box
    boxes = []
    for run in node.runs:
        left = run.x - _BESIDE * run.size
        top = run.y - _ABOVE * run.size
        boxes.append((left, top, run.width + 2 * _BESIDE * run.size, (_ABOVE + _BELOW) * run.size))
    return _box_around_boxes(boxes)
