"""Points, transforms and paths, in millimetres with y running down."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

Point = tuple[float, float]
# From and to, along one axis.
Interval = tuple[float, float]
Polygon = Sequence[Point]
# x, y, width, height
Box = tuple[float, float, float, float]
# (a, b, c, d, e, f) maps (x, y) to (a·x + c·y + e, b·x + d·y + f), as in SVG and PDF.
Matrix = tuple[float, float, float, float, float, float]
# ("M", x, y), ("L", x, y), ("C", x1, y1, x2, y2, x, y) or ("Z",)
Segment = tuple[Any, ...]
Path = tuple[Segment, ...]

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
# How far a Bézier's handles reach to draw a quarter circle.
_HANDLE = 0.5522847498


def translation(x: float, y: float) -> Matrix:
    return (1, 0, 0, 1, x, y)


def scaling(x: float, y: float | None = None) -> Matrix:
    return (x, 0, 0, x if y is None else y, 0, 0)


def rotation(degrees: float, x: float = 0, y: float = 0) -> Matrix:
    """Clockwise on the page, about (x, y)."""
    cos, sin = (round(turn(math.radians(degrees % 360)), 15) for turn in (math.cos, math.sin))
    return (cos, sin, -sin, cos, x - cos * x + sin * y, y - sin * x - cos * y)


def chain(*steps: Matrix) -> Matrix:
    """The transform that does each step in turn."""
    a, b, c, d, e, f = IDENTITY
    for g, h, i, j, k, m in steps:
        a, b, c, d, e, f = (
            g * a + i * b,
            h * a + j * b,
            g * c + i * d,
            h * c + j * d,
            g * e + i * f + k,
            h * e + j * f + m,
        )
    return (a, b, c, d, e, f)


def inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, e, f = matrix
    size = a * d - b * c
    return (d / size, -b / size, -c / size, a / size, (c * f - d * e) / size, (b * e - a * f) / size)


def is_flat(matrix: Matrix) -> bool:
    """Does it squash everything to a line? Then nothing is drawn, and PDF viewers report an error."""
    return abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) < 1e-18


def moved(points: Iterable[Point], matrix: Matrix) -> list[Point]:
    a, b, c, d, e, f = matrix
    return [(a * x + c * y + e, b * x + d * y + f) for x, y in points]


def moved_path(path: Path, matrix: Matrix) -> Path:
    a, b, c, d, e, f = matrix
    segments: list[Segment] = []
    for segment in path:
        new = [segment[0]]
        for at in range(1, len(segment), 2):
            x, y = segment[at], segment[at + 1]
            new += a * x + c * y + e, b * x + d * y + f
        segments.append(tuple(new))
    return tuple(segments)


def bounds(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def box_corners(box: Box) -> list[Point]:
    x, y, width, height = box
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def overlap_of(first: Box, second: Box) -> Box:
    x, y = (max(first[axis], second[axis]) for axis in (0, 1))
    right, foot = (min(box[axis] + box[axis + 2] for box in (first, second)) for axis in (0, 1))
    return x, y, max(right - x, 0), max(foot - y, 0)


def moved_box(box: Box, matrix: Matrix) -> Box:
    return bounds(moved(box_corners(box), matrix))


def line_path(points: Polygon) -> Path:
    return tuple(("L" if index else "M", x, y) for index, (x, y) in enumerate(points))


def polygon_path(*loops: Polygon) -> Path:
    return tuple(segment for loop in loops if loop for segment in (*line_path(loop), ("Z",)))


def rect_path(box: Box, radius: float = 0) -> Path:
    radius = min(radius, box[2] / 2, box[3] / 2)
    return _rounded(box, radius, radius) if radius > 0 else polygon_path(box_corners(box))


def ellipse_path(box: Box) -> Path:
    return tuple(segment for segment in _rounded(box, box[2] / 2, box[3] / 2) if segment[0] != "L")


def circle_path(x: float, y: float, radius: float) -> Path:
    return ellipse_path((x - radius, y - radius, 2 * radius, 2 * radius))


def _rounded(box: Box, across: float, down: float) -> Path:
    left, top, width, height = box
    right, bottom = left + width, top + height
    near_x, near_y = across * (1 - _HANDLE), down * (1 - _HANDLE)
    return (
        ("M", left + across, top),
        ("L", right - across, top),
        ("C", right - near_x, top, right, top + near_y, right, top + down),
        ("L", right, bottom - down),
        ("C", right, bottom - near_y, right - near_x, bottom, right - across, bottom),
        ("L", left + across, bottom),
        ("C", left + near_x, bottom, left, bottom - near_y, left, bottom - down),
        ("L", left, top + down),
        ("C", left, top + near_y, left + near_x, top, left + across, top),
        ("Z",),
    )
