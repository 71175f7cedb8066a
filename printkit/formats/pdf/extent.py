"""A box sure to hold a drawing. Viewers clip a form to its box, and blend the whole of it."""

import math
from collections.abc import Iterable

from printkit.geometry import Path, Point, box_corners, moved
from printkit.scene import Image, Node, Shape, Text

# Left, top, right, bottom.
Extent = tuple[float, float, float, float]


def extent_of(nodes: Iterable[Node], clip: Path | None = None) -> Extent:
    points = _points(clip) if clip else [point for node in nodes for point in _corners(node)]
    left, top, right, bottom = _around(points)
    # The margin keeps soft edges and hairlines whole.
    return math.floor(left) - 1, math.floor(top) - 1, math.ceil(right) + 1, math.ceil(bottom) + 1


def _points(path: Path) -> list[Point]:
    return [(segment[index], segment[index + 1]) for segment in path for index in range(1, len(segment), 2)]


def _around(points: list[Point]) -> Extent:
    xs, ys = zip(*(points or [(0, 0)]), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _box(extent: Extent, margin: float = 0) -> list[Point]:
    left, top, right, bottom = extent
    return box_corners((left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin))


def _corners(node: Node) -> list[Point]:
    if isinstance(node, Shape):
        margin = node.stroke.width * max(node.stroke.miter_limit, 2) / 2 if node.stroke else 0
        return _box(_around(_points(node.path)), margin)
    if isinstance(node, Image):
        return moved(_box((0, 0, 1, 1)), node.matrix)
    if isinstance(node, Text):
        return [p for run in node.runs for p in _box((run.x, run.y, run.x + run.width, run.y), 3 * run.size)]
    corners = _box(extent_of(node.children, node.clip))
    return moved(corners, node.matrix) if node.matrix else corners
