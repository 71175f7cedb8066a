"""Points, transforms, paths and the boxes round them, in millimetres with y running down."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

Point = tuple[float, float]
# From and to, along one axis.
Interval = tuple[float, float]
Polygon = Sequence[Point]
# x, y, width, height
Box = tuple[float, float, float, float]
# left, top, right, bottom
Extent = tuple[float, float, float, float]
# (a, b, c, d, e, f) maps (x, y) to (a·x + c·y + e, b·x + d·y + f), as in SVG and PDF.
Matrix = tuple[float, float, float, float, float, float]
# ("M", x, y), ("L", x, y), ("C", x1, y1, x2, y2, x, y) or ("Z",)
Segment = tuple[Any, ...]
Path = tuple[Segment, ...]

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
# How far a Bézier's handles reach to draw a quarter circle.
_HANDLE = 0.5522847498


def translation(x: float, y: float) -> Matrix:
    """The transform that moves everything by (x, y)."""
    return (1, 0, 0, 1, x, y)


def scaling(x: float, y: float | None = None) -> Matrix:
    """The transform that scales about the origin, evenly if `y` is left out."""
    if y is None:
        y = x
    return (x, 0, 0, y, 0, 0)


def rotation(degrees: float, x: float = 0, y: float = 0) -> Matrix:
    """Clockwise on the page, about (x, y)."""
    angle = math.radians(degrees % 360)
    # Rounded, so that quarter turns are exact.
    cos = round(math.cos(angle), 15)
    sin = round(math.sin(angle), 15)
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
    """The transform that undoes `matrix`, which must not be flat."""
    a, b, c, d, e, f = matrix
    size = a * d - b * c
    return (d / size, -b / size, -c / size, a / size, (c * f - d * e) / size, (b * e - a * f) / size)


def is_flat(matrix: Matrix) -> bool:
    """Does it squash everything to a line? Then nothing is drawn, and PDF viewers report an error."""
    return abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]) < 1e-18


def moved(points: Iterable[Point], matrix: Matrix) -> list[Point]:
    """The points after a transform."""
    a, b, c, d, e, f = matrix
    return [(a * x + c * y + e, b * x + d * y + f) for x, y in points]


def moved_path(path: Path, matrix: Matrix) -> Path:
    """The path after a transform."""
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
    """The least box round one or more points."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def box_corners(box: Box) -> list[Point]:
    """Clockwise from the top left."""
    x, y, width, height = box
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def grown_box(box: Box, by: float) -> Box:
    """Larger on every side, or smaller if `by` is negative."""
    x, y, width, height = box
    return x - by, y - by, width + 2 * by, height + 2 * by


def overlap_of(first: Box, second: Box) -> Box:
    """The part that two boxes share. It has no area if they do not meet."""
    left = max(first[0], second[0])
    top = max(first[1], second[1])
    right = min(first[0] + first[2], second[0] + second[2])
    bottom = min(first[1] + first[3], second[1] + second[3])
    return left, top, max(right - left, 0), max(bottom - top, 0)


def moved_box(box: Box, matrix: Matrix) -> Box:
    """The least upright box round a box after a transform."""
    return bounds(moved(box_corners(box), matrix))


def line_path(points: Polygon) -> Path:
    """An open path through the points."""
    segments: list[Segment] = [("L", x, y) for x, y in points]
    if segments:
        segments[0] = ("M", *segments[0][1:])
    return tuple(segments)


def polygon_path(*loops: Polygon) -> Path:
    """A path with one closed subpath for each loop."""
    segments: list[Segment] = []
    for loop in loops:
        if loop:
            segments += line_path(loop)
            segments.append(("Z",))
    return tuple(segments)


def rect_path(box: Box, radius: float = 0) -> Path:
    """A rectangle, with corners rounded to `radius`."""
    radius = min(radius, box[2] / 2, box[3] / 2)
    if radius > 0:
        return _rounded(box, radius, radius)
    return polygon_path(box_corners(box))


def ellipse_path(box: Box) -> Path:
    """The ellipse that fills a box."""
    return tuple(segment for segment in _rounded(box, box[2] / 2, box[3] / 2) if segment[0] != "L")


def circle_path(x: float, y: float, radius: float) -> Path:
    """A circle round (x, y)."""
    return ellipse_path((x - radius, y - radius, 2 * radius, 2 * radius))


def quadratic_curve(start: Point, handle: Point, end: Point) -> Segment:
    """The cubic segment that draws a quadratic curve."""
    x, y = handle
    first = (start[0] + 2 * x) / 3, (start[1] + 2 * y) / 3
    second = (end[0] + 2 * x) / 3, (end[1] + 2 * y) / 3
    return ("C", *first, *second, *end)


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


# Measuring paths.


def coordinates(path: Iterable[Segment]) -> list[float]:
    """All of a path's numbers, x and y in turn, including those of its curves' handles."""
    numbers: list[float] = []
    for segment in path:
        numbers += segment[1:]
    return numbers


def as_points(numbers: Sequence[float]) -> list[Point]:
    """Pairs up numbers that are x and y in turn. An odd one at the end is dropped."""
    return list(zip(numbers[::2], numbers[1::2], strict=False))


def rough_extent(path: Path) -> Extent:
    """The extent of a path's points and handles. It holds the path, and is quicker than `path_bounds`."""
    numbers = coordinates(path) or [0, 0]
    xs = numbers[::2]
    ys = numbers[1::2]
    return min(xs), min(ys), max(xs), max(ys)


def path_bounds(paths: Iterable[Path]) -> Box | None:
    """The least box round some paths, or None if they have no points."""
    points: list[Point] = []
    for path in paths:
        points += _extremes(path)
    if not points:
        return None
    return bounds(points)


def _extremes(path: Path) -> Iterator[Point]:
    """The ends of each segment, and the points at which a curve turns back."""
    here = (0.0, 0.0)
    for verb, *numbers in path:
        if verb == "C":
            xs = (here[0], *numbers[::2])
            ys = (here[1], *numbers[1::2])
            for t in (*_turns(*xs), *_turns(*ys)):
                yield _curve_at(t, xs), _curve_at(t, ys)
        if numbers:
            here = numbers[-2], numbers[-1]
            yield here


def _curve_at(t: float, controls: Sequence[float]) -> float:
    """One coordinate of a cubic curve, a share `t` of the way along it."""
    weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
    return sum(weight * control for weight, control in zip(weights, controls, strict=True))


def _turns(p0: float, p1: float, p2: float, p3: float) -> list[float]:
    """The shares of the way along a cubic curve at which one of its coordinates turns back."""
    a = p3 - 3 * p2 + 3 * p1 - p0
    b = 2 * (p2 - 2 * p1 + p0)
    c = p1 - p0
    roots = []
    if abs(a) >= 1e-12:
        root = math.sqrt(max(0.0, b * b - 4 * a * c))
        roots = [(-b + root) / (2 * a), (-b - root) / (2 * a)]
    elif b:
        roots = [-c / b]
    return [t for t in roots if 0 < t < 1]
