"""One font at one weight and slant. All its measures are thousandths of the font size, y up."""

import threading
import unicodedata
import zlib
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

import uharfbuzz as hb

from printkit.core import interrupts
from printkit.graphics.geometry import Path, Segment, as_points, coordinates, quadratic_curve

EM = 1000
SEMIBOLD = 600
_FAKE_BOLD = 0.03
_FAKE_SLANT = 0.2
_BLANK_BRAILLE = "\u2800"
# No sound glyph reaches this far from its origin, and TrueType could not hold it.
_FARTHEST = 16 * EM
# An area that no printer shows, in square thousandths.
_SPECK = 10
# In the OS/2 table: where fsType is, its bits on embedding, and their value for "restricted licence".
_FS_TYPE, _EMBEDDING, _RESTRICTED = slice(8, 10), 0x000E, 0x0002
_LOCK = threading.Lock()


class Glyph(NamedTuple):
    """A glyph as shaped. `width` is its own; `advance` adds kerning. `text` is what copying it gives."""

    id: int
    text: str
    width: int
    advance: int
    dx: int = 0
    dy: int = 0


class Ink(NamedTuple):
    """The edges of what a glyph draws."""

    left: int = 0
    bottom: int = 0
    right: int = 0
    top: int = 0


def has_color(typeface: Any) -> bool:
    """Does a HarfBuzz typeface hold colour glyphs?"""
    return bool(typeface.has_color_layers or typeface.has_color_paint or typeface.has_color_png)


class Font:
    """A typeface at one weight and slant. `typeface` is HarfBuzz's view of the file's tables.

    Shaped text is a string with one code per glyph, so that joining and encoding it run at C speed.
    A code is the glyph's place in `glyphs`. It depends on what was shaped before, so never store one.
    `file` names a design's own font, and is empty for a bundled one.
    """

    def __init__(
        self,
        typeface: Any,
        axes: Mapping[str, float] | None = None,
        *,
        file: str = "",
        verified: bool = True,
        embolden: bool = False,
        slant: bool = False,
    ) -> None:
        self.typeface, self.file = typeface, file
        self.shaper = hb.Font(typeface)
        self.shaper.scale = (EM, EM)
        self.shaper.set_variations(dict(axes or {}))
        if embolden:
            self.shaper.synthetic_bold = (_FAKE_BOLD, _FAKE_BOLD / 2, False)
        if slant:
            self.shaper.synthetic_slant = _FAKE_SLANT
        self.name: str = typeface.get_name(hb.OTNameIdPredefined.POSTSCRIPT_NAME) or "Font"
        self.has_color = has_color(typeface)
        # Readers leave out glyphs that HarfBuzz makes the best of, so only verified ones are copied to a PDF.
        is_altered = typeface.has_var_data or embolden or slant or self.has_color
        self.is_plain_truetype = verified and "glyf" in typeface.table_tags and not is_altered
        style = self.shaper.get_style_value
        self.is_bold: bool = style(hb.StyleTag.WEIGHT) >= SEMIBOLD
        self.is_italic = bool(style(hb.StyleTag.ITALIC) or style(hb.StyleTag.SLANT_ANGLE))
        self.may_embed = (
            int.from_bytes(typeface.reference_table("OS/2").data[_FS_TYPE]) & _EMBEDDING != _RESTRICTED
        )
        self.glyphs: list[Glyph] = []
        # For each code, its glyph and position as text that is the same in every process.
        self.fingerprints: dict[str, str] = {}
        # The codes of each letter or ligature, as the shaper placed it.
        self.clusters: dict[tuple[Any, ...], str] = {}
        self._variant = repr((typeface.index, axes, embolden, slant))
        if self.has_color:
            self._variant += "color"
        self._codes: dict[Glyph, str] = {}
        self.covers = cache(self._can_draw)
        self.ink = cache(self._ink)

    @cached_property
    def digest(self) -> str:
        return f"{zlib.crc32(self._variant.encode(), zlib.crc32(self.typeface.blob.data)):08x}"

    def code(self, glyph: Glyph) -> str:
        """The character that stands for a glyph in shaped text. Raises `ValueError` for a damaged one."""
        if glyph not in self._codes:
            if self.file and self._is_damaged(glyph.id):
                raise ValueError(
                    f'"{self.file}" is damaged: it cannot draw "{glyph.text}". '
                    "Get a fresh copy, or use another font."
                )
            with _LOCK:
                self.glyphs.append(glyph)
                code = chr(len(self.glyphs) - 1)
                self.fingerprints[code] = f"{glyph.id},{glyph.advance},{glyph.dx},{glyph.dy};".replace(
                    ",0,0;", ";"
                )
                self._codes[glyph] = code
        return self._codes[glyph]

    def _is_damaged(self, glyph: int) -> bool:
        """A glyph states its size apart from its outline, which damage leaves empty or scatters."""
        ink = self.ink(glyph)
        if (ink.right - ink.left) * (ink.top - ink.bottom) > _SPECK * EM and self._is_blank(glyph):
            return True
        measures = [self.shaper.get_glyph_h_advance(glyph), *coordinates(self.outline(glyph))]
        return max(map(abs, measures)) > _FARTHEST

    def _is_blank(self, glyph: int) -> bool:
        if self.in_color(glyph):
            return False
        points = as_points(coordinates(self.outline(glyph)))
        # Some three points of any letter span more than a speck.
        for (x0, y0), (x1, y1), (x2, y2) in zip(points, points[1:], points[2:], strict=False):
            if abs((x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)) > _SPECK:
                return False
        return True

    @property
    def is_openmoji(self) -> bool:
        """No other bundled font is in colour."""
        return self.has_color and not self.file

    def decode(self, codes: str) -> list[Glyph]:
        """The glyphs of shaped text."""
        return [self.glyphs[ord(code)] for code in codes]

    def maps(self, character: str) -> bool:
        """Has it a glyph, if only a blank one?"""
        return bool(self.shaper.get_nominal_glyph(ord(character)))

    def in_color(self, glyph: int) -> bool:
        """Is this glyph a colour picture?"""
        typeface = self.typeface
        return self.has_color and bool(
            typeface.glyph_has_color_paint(glyph)
            or typeface.get_glyph_color_layers(glyph)
            or (typeface.has_color_png and self.shaper.get_glyph_color_png(glyph).data)
        )

    def _can_draw(self, character: str) -> bool:
        glyph = self.shaper.get_nominal_glyph(ord(character))
        if unicodedata.category(character) == "Zs":
            # HarfBuzz makes any missing space out of the ordinary one.
            return bool(glyph or (character != "\u1680" and self.maps(" ")))
        if glyph:
            # Many free fonts hold blanks for the letters that they lack.
            return not self._is_blank(glyph) or character == _BLANK_BRAILLE
        parts = unicodedata.normalize("NFD", character)
        return parts != character and all(map(self.covers, parts))

    def _ink(self, glyph: int) -> Ink:
        left, top, width, height = self.shaper.get_glyph_extents(glyph) or (0, 0, 0, 0)
        return Ink(left, top + height, left + width, top)

    def reach(self, glyph: int) -> tuple[int, int]:
        """The bottom and top of a glyph's ink."""
        ink = self.ink(glyph)
        return ink.bottom, ink.top

    def middle(self, samples: str) -> float:
        """Half way up the first of these characters that the font has."""
        for sample in samples:
            if self.covers(sample):
                return sum(self.reach(self.shaper.get_nominal_glyph(ord(sample)))) / 2
        return 0.35 * EM

    def outline(self, glyph: int) -> list[Segment]:
        """Segments ("M", x, y), ("L", x, y), ("Q", x1, y1, x, y), ("C", x1, y1, x2, y2, x, y) and ("Z",)."""
        segments: list[Segment] = []
        pen = hb.DrawFuncs()
        pen.set_move_to_func(lambda *values: segments.append(("M", *values[:2])))
        pen.set_line_to_func(lambda *values: segments.append(("L", *values[:2])))
        pen.set_quadratic_to_func(lambda *values: segments.append(("Q", *values[:4])))
        pen.set_cubic_to_func(lambda *values: segments.append(("C", *values[:6])))
        pen.set_close_path_func(lambda *_: segments.append(("Z",)))
        with interrupts.postponed():
            self.shaper.draw_glyph(glyph, pen, segments)
        return segments

    def path(self, glyph: int) -> Path:
        """The outline without TrueType's quadratic curves, which a scene's paths do not have."""
        path: list[Segment] = []
        for segment in self.outline(glyph):
            if segment[0] == "Q":
                segment = quadratic_curve(start=path[-1][-2:], handle=segment[1:3], end=segment[3:])
            path.append(segment)
        return tuple(path)
