"""Where ink falls: the inside of a path, and of each letter."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from printkit.core.colors import Color
from printkit.graphics import geometry, polygons, regions
from printkit.graphics.extents import around, meet, moved_extent
from printkit.graphics.geometry import Extent, Matrix, Path, Point, Polygon
from printkit.graphics.polygons import Edge
from printkit.graphics.text.font import Font
from printkit.graphics.text.lines import Run

Side = Literal["inside", "outside", "across"]

# Art and fonts have units of their own, so a curve becomes this many lines whatever its size.
_CURVE_STEPS = 6
# Heights at which a glyph is sampled, as shares of its own.
_LEVELS = (0.47, 0.13, 0.87)
# Closer together than a thin stroke is wide, in thousandths of the size.
_OUTLINE_STEP = 45


class Area:
    """The inside of some loops, prepared for many questions about where points and boxes lie."""

    def __init__(self, loops: Sequence[Polygon], *, even_odd: bool = False, closed: bool = True) -> None:
        """Loops that are not `closed` are only lines, as a stroke follows them."""
        points: list[Point] = []
        self.edges: list[Edge] = []
        for loop in loops:
            points += loop
            edges = polygons.edges(loop) if closed else pairwise(loop)
            self.edges += [(start, end) for start, end in edges if start != end]
        self.bounds = around(points)
        self._even_odd = even_odd

    @classmethod
    def of(cls, path: Path, matrix: Matrix, *, even_odd: bool = False, closed: bool = True) -> "Area":
        loops = [geometry.moved(loop, matrix) for loop in regions.flattened(path, steps=_CURVE_STEPS)]
        return cls(loops, even_odd=even_odd, closed=closed)

    def contains(self, x: float, y: float) -> bool:
        turns = polygons.turns_round(self.edges, (x, y))
        if self._even_odd:
            return turns % 2 == 1
        return turns != 0

    def crossings(self, y: float) -> list[float]:
        """Where the edges cross a level line, from left to right."""
        xs = []
        for (x0, y0), (x1, y1) in self.edges:
            if (y0 > y) != (y1 > y):
                xs.append(x0 + (x1 - x0) * (y - y0) / (y1 - y0))
        return sorted(xs)

    def depth(self, x: float, y: float) -> float:
        """How far a point is from the nearest edge, or 0 if it is outside."""
        if not self.contains(x, y):
            return 0
        return min(polygons.distance(edge, (x, y)) for edge in self.edges)

    def has_edge_near(self, x: float, y: float, reach: float) -> bool:
        """Whether any edge passes within `reach` of the point."""
        left, top, right, bottom = x - reach, y - reach, x + reach, y + reach
        for edge in self.edges:
            (x0, y0), (x1, y1) = edge
            is_far = (x0 < left > x1) or (x0 > right < x1) or (y0 < top > y1) or (y0 > bottom < y1)
            if not is_far and polygons.distance(edge, (x, y)) <= reach:
                return True
        return False

    def side_of(self, box: Extent) -> Side:
        """Whether a box is wholly inside, wholly outside, or across an edge."""
        if not meet(box, self.bounds):
            return "outside"
        left, top, right, bottom = box
        x, y = (left + right) / 2, (top + bottom) / 2
        half_width, half_height = (right - left) / 2, (bottom - top) / 2
        for (x0, y0), (x1, y1) in self.edges:
            if (x0 <= left >= x1) or (x0 >= right <= x1) or (y0 <= top >= y1) or (y0 >= bottom <= y1):
                continue
            # The edge's line cuts the box if it is nearer to the middle than the furthest corner is.
            run, rise = x1 - x0, y1 - y0
            if abs((x - x0) * rise - (y - y0) * run) < half_width * abs(rise) + half_height * abs(run):
                return "across"
        return "inside" if self.contains(x, y) else "outside"


class GlyphInk(NamedTuple):
    """In the font's units. `spots` lie in the middle of its strokes, and `outline` along their edges."""

    area: Area
    spots: list[Point]
    outline: list[Point]


@lru_cache(maxsize=4096)
def _glyph_ink(font: Font, glyph: int) -> GlyphInk:
    area = Area(regions.flattened(font.path(glyph), steps=_CURVE_STEPS))
    if not area.edges:
        return GlyphInk(area, [], [])
    _, low, _, high = area.bounds
    spots = []
    for level in _LEVELS:
        y = low + (high - low) * level
        for start, end in pairwise(area.crossings(y)):
            x = (start + end) / 2
            if area.contains(x, y):
                spots.append((x, y))
    outline = []
    for (x0, y0), (x1, y1) in area.edges:
        steps = math.ceil(math.hypot(x1 - x0, y1 - y0) / _OUTLINE_STEP)
        for step in range(steps):
            outline.append((x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps))
    return GlyphInk(area, spots, outline)


class Letter(NamedTuple):
    """One glyph on a face. `matrix` takes its ink there."""

    text: str
    color: Color
    ink: GlyphInk
    matrix: Matrix

    @property
    def bounds(self) -> Extent:
        return moved_extent(self.ink.area.bounds, self.matrix)

    @property
    def is_read(self) -> bool:
        """Whether it is a letter or a digit. A sign such as ● may be there as art."""
        return any(map(str.isalnum, self.text))

    def spots(self) -> list[Point]:
        return geometry.moved(self.ink.spots, self.matrix)

    def outline(self) -> list[Point]:
        return geometry.moved(self.ink.outline, self.matrix)

    def covers(self, points: list[Point]) -> list[bool]:
        """For each point, whether the letter's ink is there."""
        area = self.ink.area
        left, top, right, bottom = area.bounds
        own_points = geometry.moved(points, geometry.inverse(self.matrix))
        return [left < x < right and top < y < bottom and area.contains(x, y) for x, y in own_points]


def letters_of(run: Run, matrix: Matrix) -> Iterator[Letter]:
    """A run's glyphs that have ink. An emoji has colours of its own, and is left out."""
    for glyph, (_, position) in zip(run.font.decode(run.glyphs), run.placed(), strict=True):
        if run.font.in_color(glyph.id):
            continue
        ink = _glyph_ink(run.font, glyph.id)
        if ink.spots:
            yield Letter(glyph.text, run.color, ink, geometry.chain(position, matrix))
