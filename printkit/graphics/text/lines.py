"""Text that has been set: lines of glyphs, and where they go. Millimetres, y down, unless noted."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from msgspec import Struct, structs

from printkit.core.colors import Color
from printkit.graphics.geometry import Box, Matrix
from printkit.graphics.text.font import EM, Font

# Rounding must not push out text that fits exactly.
TOLERANCE = 1e-6
# The clear space on each side of an icon, in thousandths of the font size.
ICON_MARGIN = 40


class Run(Struct, frozen=True, gc=False):
    """Glyphs of one font, left to right from (x, y) on the baseline. `font.decode` reads `glyphs`."""

    font: Font
    glyphs: str
    size: float
    color: Color
    x: float
    y: float
    width: float

    def fingerprint(self) -> str:
        """Text that is the same in every process, and changes whenever the run would print differently."""
        font = self.font
        glyphs = "".join(map(font.fingerprints.__getitem__, self.glyphs))
        return _placement_fingerprint(font.digest, self.size, self.x, self.y, self.color) + glyphs

    def placed(self) -> Iterator[tuple[int, Matrix]]:
        """Each glyph's id, and the matrix that takes its outline to its place."""
        scale, x = self.size / EM, 0.0
        for glyph in self.font.decode(self.glyphs):
            yield glyph.id, (scale, 0, 0, -scale, self.x + (x + glyph.dx) * scale, self.y - glyph.dy * scale)
            x += glyph.advance


@lru_cache(maxsize=1024)
def _placement_fingerprint(font: str, size: float, x: float, y: float, color: Color) -> str:
    return "{} {} {} {} {} {} {} ".format(font, round(size * 1e4), round(x * 1e4), round(y * 1e4), *color)


class Pen(Struct, frozen=True, cache_hash=True):
    """How part of a line is drawn. `scale` is its share of the block's size, and no `color` is the block's.

    `lacking` is the design's own font that was asked for, if `font` only stands in for it.
    `spacing` is the letter spacing, in thousandths of the block's size. Advances include it.
    """

    font: Font
    color: Color | None = None
    scale: float = 1.0
    underline: bool = False
    icon: str | None = None
    lacking: Font | None = None
    link: int = 0
    spacing: int = 0


class Fragment(Struct, frozen=True, gc=False):
    """Part of a line: glyphs, or room, as for an icon. `advance` is in thousandths of the block's size."""

    pen: Pen
    glyphs: str
    advance: float
    level: int = 0
    is_space: bool = False


class Line(Struct, frozen=True, gc=False):
    """`text` is in reading order, `fragments` run from left to right. `scale` is that of the largest."""

    text: str
    fragments: tuple[Fragment, ...]
    advance: float
    scale: float = 1.0


class Block(Struct, frozen=True, gc=False):
    """Lines `pitch` apart in a column `measure` wide. `lean` is the share of spare width on their left.

    A line's `scale` multiplies its pitch, and the depth of its baseline. `pens` has all that it uses.
    """

    lines: tuple[Line, ...]
    size: float
    color: Color
    width: float
    measure: float
    lean: float
    pitch: float
    baseline: float
    height: float
    pens: tuple[Pen, ...]

    @property
    def text(self) -> str:
        return " ".join([line.text for line in self.lines])

    @property
    def overflows(self) -> bool:
        """Is some word wider than the column?"""
        return self.width > self.measure + TOLERANCE

    def slice(self, first: int, last: int) -> "Block":
        """The lines from `first` up to, but not including, `last`."""
        return self.holding(self.lines[first:last])

    def holding(self, lines: tuple[Line, ...]) -> "Block":
        """A block like this one, with other lines."""
        widest = max((line.advance for line in lines), default=0)
        height = sum([line.scale for line in lines]) * self.pitch
        return structs.replace(self, lines=lines, width=widest * self.size / EM, height=height)

    def runs(self, x: float, y: float) -> tuple[Run, ...]:
        """The glyphs, with the block's top left corner at (x, y)."""
        runs = []
        size, scale, color = self.size, self.size / EM, self.color
        y += self.baseline
        for line in self.lines:
            left = x + (self.measure - line.advance * scale) * self.lean
            base = y + self.baseline * (line.scale - 1)
            for fragment in line.fragments:
                pen, width = fragment.pen, fragment.advance * scale
                if fragment.glyphs:
                    runs.append(
                        Run(
                            pen.font, fragment.glyphs, size * pen.scale, pen.color or color, left, base, width
                        )
                    )
                left += width
            y += self.pitch * line.scale
        return tuple(runs)

    def icons(self, x: float, y: float) -> list[tuple[str, Box]]:
        """Each icon's name and box."""
        return [(pen.icon, box) for pen, box in self.ornaments(x, y) if pen.icon]

    def links(self, x: float, y: float) -> list[tuple[int, Box]]:
        """The number and the box of each stretch of a line that is part of a link."""
        if not any(pen.link for pen in self.pens):
            return []
        found = []
        scale = self.size / EM
        for line in self.lines:
            left = x + (self.measure - line.advance * scale) * self.lean
            for link, fragments in groupby(line.fragments, lambda fragment: fragment.pen.link):
                width = sum(fragment.advance for fragment in fragments) * scale
                if link:
                    found.append((link, (left, y, width, self.pitch * line.scale)))
                left += width
            y += self.pitch * line.scale
        return found

    def ornaments(self, x: float, y: float) -> list[tuple[Pen, Box]]:
        """The boxes of icons, and of bars under words. An icon is as tall as its type, and level with it."""
        if not any(pen.icon or pen.underline for pen in self.pens):
            return []
        found = []
        scale, row = self.size / EM, 0.0
        for line in self.lines:
            left = x + (self.measure - line.advance * scale) * self.lean
            for fragment in line.fragments:
                pen, width = fragment.pen, fragment.advance * scale
                if pen.icon:
                    size = self.size * pen.scale
                    margin = ICON_MARGIN * size / EM
                    top = y + (row + line.scale / 2) * self.pitch - size / 2
                    top += (line.scale - pen.scale) * (self.baseline - self.pitch / 2)
                    found.append((pen, (left + margin, top, width - 2 * margin - pen.spacing * scale, size)))
                elif pen.underline:
                    base = y + row * self.pitch + self.baseline * line.scale
                    found.append((pen, bar(left, base, width, self.size * pen.scale)))
                left += width
            row += line.scale
        return found


def bar(left: float, baseline: float, width: float, size: float) -> Box:
    """The underline for type of this size."""
    return left, baseline + 0.11 * size, width, 0.08 * size
