"""Text that has been set: lines of glyphs, and where they go. Millimetres, y down, unless noted."""

from msgspec import Struct, structs

from printkit.text.face import EM, Font
from printkit.values.colors import Color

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
        """Text that is the same in every process, and changes whenever the run's look does."""
        font, (red, green, blue) = self.font, self.color
        place = f"{round(self.size * 1e4)} {round(self.x * 1e4)} {round(self.y * 1e4)}"
        return f"{font.digest} {place} {red} {green} {blue} {self.glyphs.translate(font.looks)}"


class Fragment(Struct, frozen=True, gc=False):
    """Part of a line: glyphs, or the room for an icon. `advance` is in thousandths of the font size."""

    font: Font
    glyphs: str
    advance: float
    color: Color | None = None
    level: int = 0
    icon: str | None = None
    is_space: bool = False


class Line(Struct, frozen=True, gc=False):
    """`text` is in reading order, `pieces` run from left to right."""

    text: str
    pieces: tuple[Fragment, ...]
    advance: float


class Block(Struct, frozen=True, gc=False):
    """Lines `pitch` apart in a column `measure` wide. `lean` is the share of spare width on their left."""

    lines: tuple[Line, ...]
    size: float
    color: Color
    width: float
    measure: float
    lean: float
    pitch: float
    baseline: float

    @property
    def height(self) -> float:
        return len(self.lines) * self.pitch

    @property
    def overflows(self) -> bool:
        """Is some word wider than the column?"""
        return self.width > self.measure + TOLERANCE

    def slice(self, first: int, last: int) -> "Block":
        """The lines from `first` up to, but not including, `last`."""
        lines = self.lines[first:last]
        widest = max((line.advance for line in lines), default=0)
        return structs.replace(self, lines=lines, width=widest * self.size / EM)

    def runs(self, x: float, y: float) -> tuple[Run, ...]:
        """The glyphs, with the block's top left corner at (x, y)."""
        runs = []
        size, scale, color = self.size, self.size / EM, self.color
        y += self.baseline
        for line in self.lines:
            left = x + (self.measure - line.advance * scale) * self.lean
            for piece in line.pieces:
                width = piece.advance * scale
                if piece.glyphs:
                    runs.append(Run(piece.font, piece.glyphs, size, piece.color or color, left, y, width))
                left += width
            y += self.pitch
        return tuple(runs)

    def icons(self, x: float, y: float) -> list[tuple[str, tuple[float, float, float, float]]]:
        """Each icon's name and box. An icon is as tall as the font size, and centred on its line."""
        icons = []
        scale, margin = self.size / EM, ICON_MARGIN * self.size / EM
        for row, line in enumerate(self.lines):
            left = x + (self.measure - line.advance * scale) * self.lean
            for piece in line.pieces:
                width = piece.advance * scale
                if piece.icon:
                    top = y + (row + 0.5) * self.pitch - self.size / 2
                    icons.append((piece.icon, (left + margin, top, width - 2 * margin, self.size)))
                left += width
        return icons
