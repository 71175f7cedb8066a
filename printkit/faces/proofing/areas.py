"""Where ink falls: the inside of a path, and of each letter."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from printkit.core.colors import Color
from printkit.graphics import geometry
from printkit.graphics.geometry import Matrix, Path, Point, Polygon, moved
from printkit.graphics.text.font import Font
from printkit.graphics.text.lines import Run

# The inside of a path, for asking where points and boxes lie.


# Left, top, right, bottom.
Bounds = tuple[float, float, float, float]
Side = Literal["inside", "outside", "across"]

NOWHERE: Bounds = (math.inf, math.inf, -math.inf, -math.inf)

_STEPS = [step / 6 for step in range(1, 7)]
_WEIGHTS = [((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in _STEPS]


def around(points: Iterable[Point], margin: float = 0) -> Bounds:
    xs, ys = tuple(zip(*points, strict=True)) or ((math.inf,), (math.inf,))
    if xs[0] == math.inf:
        return NOWHERE
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def corners(bounds: Bounds) -> list[Point]:
    left, top, right, bottom = bounds
    return [(left, top), (right, top), (right, bottom), (left, bottom)] if left <= right else []


def moved_bounds(bounds: Bounds, matrix: Matrix) -> Bounds:
    if matrix is geometry.IDENTITY:
        return bounds
    return around(moved(corners(bounds), matrix))


def widened(bounds: Bounds, by: float) -> Bounds:
    return bounds[0] - by, bounds[1] - by, bounds[2] + by, bounds[3] + by


def meet(first: Bounds, second: Bounds) -> bool:
    return first[0] <= second[2] and second[0] <= first[2] and first[1] <= second[3] and second[1] <= first[3]


def common(first: Bounds, second: Bounds) -> Bounds:
    if not meet(first, second):
        return NOWHERE
    return (
        max(first[0], second[0]),
        max(first[1], second[1]),
        min(first[2], second[2]),
        min(first[3], second[3]),
    )


def loops_of(path: Path) -> list[list[Point]]:
    """Each subpath as straight lines. A closed one ends where it began."""
    loops: list[list[Point]] = []
    for verb, *numbers in path:
        if verb == "M" or not loops:
            loops.append([(numbers[-2], numbers[-1])] if numbers else [(0, 0)])
        elif verb == "L":
            loops[-1].append((numbers[0], numbers[1]))
        elif verb == "Z":
            loops[-1].append(loops[-1][0])
        else:
            x0, y0 = loops[-1][-1]
            x1, y1, x2, y2, x3, y3 = numbers
            loops[-1] += [
                (a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
                for a, b, c, d in _WEIGHTS
            ]
    return loops


class Area:
    def __init__(self, loops: Sequence[Polygon], *, even_odd: bool = False, closed: bool = True) -> None:
        """Loops that are not `closed` are only lines, as a stroke follows them."""
        self.bounds = around(point for loop in loops for point in loop)
        self.edges = [
            (*start, *end)
            for loop in loops
            for start, end in zip(loop, [*loop[1:], *loop[:closed]], strict=False)
            if start != end
        ]
        self._even_odd = even_odd

    @classmethod
    def of(cls, path: Path, matrix: Matrix, *, even_odd: bool = False, closed: bool = True) -> "Area":
        return cls([moved(loop, matrix) for loop in loops_of(path)], even_odd=even_odd, closed=closed)

    def contains(self, x: float, y: float) -> bool:
        turns = sum(turn for at, turn in self.crossings(y) if at > x)
        return bool(turns % 2 if self._even_odd else turns)

    def crossings(self, y: float) -> list[tuple[float, int]]:
        """Where the edges cross a level line, and which way."""
        return [
            (x0 + (x1 - x0) * (y - y0) / (y1 - y0), 1 if y1 > y0 else -1)
            for x0, y0, x1, y1 in self.edges
            if (y0 > y) != (y1 > y)
        ]

    def distance(self, x: float, y: float) -> float:
        """To the nearest edge."""
        return min((_distance(edge, x, y) for edge in self.edges), default=math.inf)

    def has_edge_near(self, x: float, y: float, reach: float) -> bool:
        """Does any edge pass within `reach` of the point?"""
        left, top, right, bottom = x - reach, y - reach, x + reach, y + reach
        for edge in self.edges:
            x0, y0, x1, y1 = edge
            if (x0 < left > x1) or (x0 > right < x1) or (y0 < top > y1) or (y0 > bottom < y1):
                continue
            if _distance(edge, x, y) <= reach:
                return True
        return False

    def side_of(self, bounds: Bounds) -> Side:
        if not meet(bounds, self.bounds):
            return "outside"
        left, top, right, bottom = bounds
        x, y, across, down = (left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2
        for x0, y0, x1, y1 in self.edges:
            if (x0 <= left >= x1) or (x0 >= right <= x1) or (y0 <= top >= y1) or (y0 >= bottom <= y1):
                continue
            run, rise = x1 - x0, y1 - y0
            if abs((x - x0) * rise - (y - y0) * run) < across * abs(rise) + down * abs(run):
                return "across"
        return "inside" if self.contains(x, y) else "outside"


def _distance(edge: Sequence[float], x: float, y: float) -> float:
    x0, y0, x1, y1 = edge
    run, rise = x1 - x0, y1 - y0
    share = ((x - x0) * run + (y - y0) * rise) / (run * run + rise * rise or 1)
    share = max(0.0, min(share, 1.0))
    return math.hypot(x0 + run * share - x, y0 + rise * share - y)


# Where the ink of each letter falls.


# Heights at which a glyph is sampled, as shares of its own.
_LEVELS = (0.47, 0.13, 0.87)
# Closer together than a thin stroke is wide, in thousandths of the size.
_RIM_STEP = 45


class GlyphInk(NamedTuple):
    """In the font's units. `spots` lie in the middle of its strokes, and `rim` along its outline."""

    area: Area
    spots: list[Point]
    rim: list[Point]


@lru_cache(maxsize=4096)
def glyph_ink(font: Font, glyph: int) -> GlyphInk:
    area = Area(loops_of(font.path(glyph)))
    _, low, _, high = area.bounds
    spots = []
    for y in (low + (high - low) * level for level in _LEVELS if area.edges):
        middles = ((start[0] + end[0]) / 2 for start, end in pairwise(sorted(area.crossings(y))))
        spots += [(x, y) for x in middles if area.contains(x, y)]
    rim = [
        (x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps)
        for x0, y0, x1, y1 in area.edges
        for steps in [math.ceil(math.hypot(x1 - x0, y1 - y0) / _RIM_STEP)]
        for step in range(steps)
    ]
    return GlyphInk(area, spots, rim)


class Letter(NamedTuple):
    """One glyph on a face. `matrix` takes its ink there."""

    text: str
    color: Color
    ink: GlyphInk
    matrix: Matrix

    @property
    def bounds(self) -> Bounds:
        return moved_bounds(self.ink.area.bounds, self.matrix)

    @property
    def is_read(self) -> bool:
        """A letter or a digit, where a sign such as ● may be there as art."""
        return any(map(str.isalnum, self.text))

    def spots(self) -> list[Point]:
        return geometry.moved(self.ink.spots, self.matrix)

    def covers(self, points: list[Point]) -> list[bool]:
        area = self.ink.area
        left, top, right, bottom = area.bounds
        return [
            left < x < right and top < y < bottom and area.contains(x, y)
            for x, y in geometry.moved(points, geometry.inverse(self.matrix))
        ]


def letters_of(run: Run, matrix: Matrix) -> Iterator[Letter]:
    """An emoji has colours of its own, and is left out."""
    for glyph, (_, place) in zip(run.font.decode(run.glyphs), run.placed(), strict=True):
        if not run.font.in_color(glyph.id) and (ink := glyph_ink(run.font, glyph.id)).spots:
            yield Letter(glyph.text, run.color, ink, geometry.chain(place, matrix))
