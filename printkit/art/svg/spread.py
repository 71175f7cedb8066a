"""Gradients that repeat or reflect → longer ones that do not, as PDF has no others."""

import math

from printkit.geometry import Box, Point
from printkit.scene import Gradient


def periods(gradient: Gradient, box: Box) -> range:
    """The repeats that cover `box`, which is in the shape's coordinates. The gradient itself is 0."""
    a, b, c, d, e, f = gradient.matrix
    x, y, width, height = box
    scale = a * d - b * c
    corners = [(left - e, top - f) for left in (x, x + width) for top in (y, y + height)]
    points = [((d * u - c * v) / scale, (a * v - b * u) / scale) for u, v in corners]
    length = math.dist(gradient.start, gradient.end)
    if gradient.radius is not None:
        reach = max(math.dist(point, gradient.start) for point in points)
        return range(max(1, math.ceil(reach / max(gradient.radius - length, 1e-12))))
    start, end = complex(*gradient.start), complex(*gradient.end)
    along = [((complex(*point) - start) / (end - start)).real for point in points]
    return range(math.floor(min(along)), math.floor(max(along)) + 1)


def unrolled(gradient: Gradient, repeats: range, reflects: bool) -> Gradient:
    mirrored = [(1 - offset, color, alpha) for offset, color, alpha in reversed(gradient.stops)]
    stops = tuple(
        ((index + offset) / len(repeats), color, alpha)
        for index, period in enumerate(repeats)
        for offset, color, alpha in (mirrored if reflects and period % 2 else gradient.stops)
    )
    radius = gradient.radius and gradient.radius * len(repeats)
    start, end = _along(gradient, repeats.start), _along(gradient, repeats.stop)
    return Gradient(stops, start, end, radius, gradient.matrix)


def _along(gradient: Gradient, times: int) -> Point:
    (x1, y1), (x2, y2) = gradient.start, gradient.end
    return x1 + (x2 - x1) * times, y1 + (y2 - y1) * times
