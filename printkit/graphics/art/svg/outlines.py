"""Turns SVG's basic shapes into paths, and measures paths for clips, dashes and gradients."""

import math
from collections.abc import Iterator

from printkit.graphics import geometry, polygons, scene
from printkit.graphics.art.svg.tree import Element
from printkit.graphics.art.svg.values import length, lengths
from printkit.graphics.geometry import (
    IDENTITY,
    Box,
    Matrix,
    Path,
    Point,
    Segment,
    path_bounds,
)
from printkit.graphics.path_data import parse_path

SHAPES = frozenset(("path", "rect", "circle", "ellipse", "line", "polyline", "polygon"))
_ACROSS = frozenset(("x", "cx", "fx", "rx", "x1", "x2", "width"))
_DOWN = frozenset(("y", "cy", "fy", "ry", "y1", "y2", "height"))


def span(name: str, view: Point) -> float:
    """What 100% of the attribute `name` is, in a viewport of this size."""
    if name in _ACROSS:
        return view[0]
    if name in _DOWN:
        return view[1]
    return math.hypot(*view) / math.sqrt(2)


def measure(element: Element, name: str, view: Point, default: float = 0.0) -> float:
    """The length that an attribute gives, in user units."""
    text = element.get(name)
    if text in ("", "auto"):
        return default
    return length(text, span(name, view))


def outline(element: Element, view: Point) -> Path:
    """The path of one of the `SHAPES`. It is empty if the shape has no size."""

    def get(*names: str) -> list[float]:
        return [measure(element, name, view) for name in names]

    if element.tag == "path":
        return parse_path(element.get("d").removeprefix("none"))
    if element.tag == "line":
        x1, y1, x2, y2 = get("x1", "y1", "x2", "y2")
        return geometry.line_path([(x1, y1), (x2, y2)])
    if element.tag in ("polyline", "polygon"):
        points = geometry.as_points(lengths(element.get("points")))
        if element.tag == "polygon":
            return geometry.polygon_path(points)
        return geometry.line_path(points)
    # A radius that is absent or negative is the same as the other.
    across = measure(element, "rx", view, -1)
    down = measure(element, "ry", view, -1)
    if across < 0:
        across = down
    elif down < 0:
        down = across
    if element.tag == "rect":
        x, y, width, height = get("x", "y", "width", "height")
        across, down = min(across, width / 2), min(down, height / 2)
        if min(across, down) < 1e-9:
            return geometry.rect_path((x, y, width, height)) if min(width, height) > 0 else ()
        # Corners that are round in a box of another height become ellipses when it is stretched back.
        rounded = geometry.rect_path((0, 0, width, height * across / down), across)
        return geometry.moved_path(rounded, (1, 0, 0, down / across, x, y))
    if element.tag == "circle":
        across = down = measure(element, "r", view)
    if min(across, down) <= 0:
        return ()
    # Dashes start at three o'clock.
    x, y = get("cx", "cy")
    return geometry.moved_path(geometry.circle_path(0, 0, 1), (0, down, -across, 0, x, y))


def length_of(path: Path) -> float:
    """The distance along a path."""
    from fontTools.misc.bezierTools import calcCubicArcLength

    total = 0.0
    start = here = (0.0, 0.0)
    for verb, *numbers in path:
        *handles, end = geometry.as_points(numbers) or [start]
        if verb == "M":
            start = end
        elif handles:
            total += calcCubicArcLength(here, *handles, end)
        else:
            total += math.dist(here, end)
        here = end
    return total


def has_dot(path: Path) -> bool:
    """Is one of its parts a stroke of no length?"""
    return any(len(part) > 1 and len(set(part)) == 1 for part in _parts(path))


def _parts(path: Path) -> list[list[Point]]:
    """The points of each subpath, handles included. One that is closed ends where it began."""
    parts: list[list[Point]] = []
    for verb, *numbers in path:
        if verb == "M":
            parts.append([])
        parts[-1] += geometry.as_points(numbers) or parts[-1][:1]
    return parts


def leaves(node: scene.Node, matrix: Matrix) -> Iterator[tuple[scene.Node, Matrix]]:
    """Each shape and image under `node`, with the transform that its groups give it."""
    if isinstance(node, scene.Group):
        inner = geometry.chain(node.matrix, matrix) if node.matrix else matrix
        for child in node.children:
            yield from leaves(child, inner)
    else:
        yield node, matrix


def node_bounds(node: scene.Node) -> Box | None:
    """The least box round the shapes and images under `node`, without their strokes and clips."""
    paths = []
    for leaf, matrix in leaves(node, IDENTITY):
        if isinstance(leaf, scene.Shape):
            paths.append(geometry.moved_path(leaf.path, matrix))
        elif isinstance(leaf, scene.Image):
            square = geometry.rect_path((0, 0, 1, 1))
            paths.append(geometry.moved_path(square, geometry.chain(leaf.matrix, matrix)))
    return path_bounds(paths)


def clockwise(path: Path) -> Path:
    """The same area, wound so that joining it to others cuts no holes where they overlap."""
    if sum(map(polygons.area, _parts(path))) >= 0:
        return path
    drawn = [segment for segment in path if segment[0] != "Z"]
    backwards: list[Segment] = [("M", *drawn[-1][-2:])]
    for before, (verb, *numbers) in zip(drawn[-2::-1], drawn[:0:-1], strict=True):
        handles = (*numbers[2:4], *numbers[:2]) if verb == "C" else ()
        backwards.append((verb, *handles, *before[-2:]))
    return tuple(backwards)
