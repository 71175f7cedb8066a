"""Points, transforms, paths and the boxes round them, in millimetres with y running down."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from printkit.core import limits
from printkit.core.errors import shorten

# Points, transforms and paths, in millimetres with y running down.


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


# The least box round some paths.


def path_bounds(paths: Iterable[Path]) -> Box | None:
    points = [point for path in paths for point in _extremes(path)]
    return bounds(points) if points else None


def _extremes(path: Path) -> Iterator[Point]:
    """The ends of each segment, and the points at which a curve turns back."""
    here = (0.0, 0.0)
    for verb, *numbers in path:
        if verb == "C":
            xs, ys = (here[0], *numbers[::2]), (here[1], *numbers[1::2])
            for t in (*_turns(*xs), *_turns(*ys)):
                weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
                x, y = (sum(w * v for w, v in zip(weights, axis, strict=True)) for axis in (xs, ys))
                yield x, y
        if numbers:
            here = numbers[-2], numbers[-1]
            yield here


def _turns(p0: float, p1: float, p2: float, p3: float) -> list[float]:
    a, b, c = p3 - 3 * p2 + 3 * p1 - p0, 2 * (p2 - 2 * p1 + p0), p1 - p0
    if abs(a) < 1e-12:
        roots = [-c / b] if b else []
    else:
        root = math.sqrt(max(0.0, b * b - 4 * a * c))
        roots = [(-b + root) / (2 * a), (-b - root) / (2 * a)]
    return [t for t in roots if 0 < t < 1]


# SVG path data, such as `M 0 0 h 10 a 5 5 0 0 1 0 10 z` → a path of lines and cubic curves.
#
# fontTools' parser is no quicker, passes over stray characters, and adds a line to close each loop, which
# would make stored manifests ask for a reprint.


NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_NEXT = rf"[\s,]*+({NUMBER})"
# An arc's two flags may be written with nothing after them: `a5 5 0 0110 0`.
_FLAG = r"[\s,]*+([01])"
_COUNTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7}
_AFTER = {"M": "L", "m": "l"}
_VERB = re.compile(r"[\s,]*+([MLHVCSQTAZmlhvcsqtaz]?)")


def parse_path(d: str) -> Path:
    """Raises `ValueError` with a remedy."""
    if len(d) > limits.PATH_CHARACTERS:
        raise ValueError(f"the path is past the limit of {limits.PATH_CHARACTERS:,} characters. Simplify it.")
    path: list[Segment] = []
    x = y = start_x = start_y = handle_x = handle_y = 0.0
    last = ""
    for letter, numbers in _commands(d):
        verb = letter.upper()
        if not path and verb != "M":
            raise ValueError(f'the path starts with "{letter}". Start it with M and a point.')
        if verb == "Z":
            if last != "Z":
                path.append(("Z",))
            x, y, last = start_x, start_y, verb
            continue
        if last == "Z" and verb != "M":
            path.append(("M", x, y))
        dx, dy = (0.0, 0.0) if letter == verb else (x, y)
        if verb == "H":
            end = numbers[0] + dx, y
        elif verb == "V":
            end = x, numbers[0] + dy
        else:
            end = numbers[-2] + dx, numbers[-1] + dy
        if verb == "M":
            start_x, start_y = end
            path.append(("M", *end))
        elif verb in "LHV":
            path.append(("L", *end))
        elif verb == "A":
            path += _arc((x, y), end, *numbers[:5])
        else:
            if verb in "CQ":
                first = numbers[0] + dx, numbers[1] + dy
            elif last in ("CS" if verb == "S" else "QT"):
                first = 2 * x - handle_x, 2 * y - handle_y
            else:
                first = x, y
            if verb in "CS":
                handle_x, handle_y = numbers[-4] + dx, numbers[-3] + dy
                path.append(("C", *first, handle_x, handle_y, *end))
            else:
                handle_x, handle_y = first
                near = (x + 2 * handle_x) / 3, (y + 2 * handle_y) / 3
                path.append(("C", *near, (end[0] + 2 * handle_x) / 3, (end[1] + 2 * handle_y) / 3, *end))
        (x, y), last = end, verb
    return tuple(path)


@cache
def _arguments(verb: str) -> re.Pattern[str]:
    return re.compile(_NEXT * 3 + _FLAG * 2 + _NEXT * 2 if verb == "A" else _NEXT * _COUNTS[verb])


def _commands(d: str) -> Iterator[tuple[str, list[float]]]:
    at = 0
    while (found := _VERB.match(d, at)) and (letter := found[1]):
        at = found.end()
        if letter in "Zz":
            yield letter, []
            continue
        arguments = _arguments(letter.upper())
        if not (given := arguments.match(d, at)):
            raise ValueError(
                f'"{letter}" in the path needs {_COUNTS[letter.upper()]} numbers, '
                f'at "{shorten(d[at - 1 : at + 40], 30)}". Correct the path there.'
            )
        while given:
            numbers = list(map(float, given.groups()))
            if math.hypot(*numbers) > limits.COORDINATE:
                raise ValueError(
                    f"a number in the path is past the limit of {limits.COORDINATE:,}. Lower it."
                )
            yield letter, numbers
            letter = _AFTER.get(letter, letter)
            at = given.end()
            given = arguments.match(d, at)
    if found and found.end() < len(d):
        raise ValueError(f'the path cannot be read at "{shorten(d[at : at + 40], 30)}". Correct it there.')


def _arc(
    start: Point, end: Point, across: float, down: float, turn: float, large: float, sweep: float
) -> list[Segment]:
    if math.dist(start, end) < 1e-9:
        return []
    if min(abs(across), abs(down)) < 1e-9:
        return [("L", *end)]
    # Stored manifests hold digests of these curves, so they must stay the same to the last bit.
    from svgelements import Arc

    try:
        arc = Arc(start, abs(across), abs(down), turn, bool(large), bool(sweep), end)
        # Eighths of a turn stay within a hundred-thousandth of the radius.
        curves = list(arc.as_cubic_curves(max(1, math.ceil(abs(arc.sweep) / (math.pi / 4) - 1e-6))))
    except (ArithmeticError, ValueError):
        return [("L", *end)]
    ends = [*(tuple(curve.end) for curve in curves[:-1]), end]
    return [("C", *curve.control1, *curve.control2, *to) for curve, to in zip(curves, ends, strict=True)]
