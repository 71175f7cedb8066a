"""The least box round some paths."""

import math
from collections.abc import Iterable, Iterator

from printkit import geometry
from printkit.geometry import Box, Path, Point


def path_bounds(paths: Iterable[Path]) -> Box | None:
    points = [point for path in paths for point in _extremes(path)]
    return geometry.bounds(points) if points else None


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
