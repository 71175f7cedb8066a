"""Where the ink of each letter falls."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from printkit import geometry
from printkit.geometry import Matrix, Point
from printkit.proofing.areas import Area, Bounds, loops_of, moved_bounds
from printkit.text.face import Font
from printkit.text.lines import Run
from printkit.values.colors import Color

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
