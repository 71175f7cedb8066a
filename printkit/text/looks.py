"""Words shaped in one look and direction, and remembered."""

from functools import lru_cache

from msgspec import Struct, structs

from printkit.text.face import EM
from printkit.text.fonts import FontLibrary
from printkit.text.lines import ICON_MARGIN, Fragment, Pen
from printkit.text.shaping import CACHED_WORDS, shape, split_by_font
from printkit.values.colors import Color

# As many neighbouring characters as HarfBuzz looks at.
CONTEXT = 5
_CACHED_LOOKS = 256


class Look(Struct, frozen=True, cache_hash=True):
    """All that decides how a character is drawn. An `icon` is `aspect` times as wide as it is tall."""

    font: str | None = None
    bold: bool = False
    italic: bool = False
    color: Color | None = None
    scale: float = 1.0
    underline: bool = False
    icon: str | None = None
    aspect: float = 1.0


class ShapedWord(Struct, frozen=True, gc=False):
    """`pieces` are in reading order. `bottom` and `top` are those of their ink, whatever their scale."""

    pieces: tuple[Fragment, ...] = ()
    advance: float = 0
    bottom: int = 0
    top: int = 0

    @classmethod
    def of(cls, pieces: list[Fragment]) -> "ShapedWord":
        edges = [
            edge + glyph.dy
            for piece in pieces
            for glyph in piece.pen.font.decode(piece.glyphs)
            for edge in piece.pen.font.reach(glyph.id)
        ]
        advance = sum(piece.advance for piece in pieces)
        return cls(tuple(pieces), advance, min(edges, default=0), max(edges, default=0))


class Vocabulary(dict[str, ShapedWord]):
    """Any word, in one look and at one embedding level."""

    def __init__(self, fonts: FontLibrary, lang: str, look: Look, level: int) -> None:
        self._fonts, self._lang, self._look, self.level = fonts, lang, look, level
        self.pen = Pen(
            fonts.font(look.font, look.bold, look.italic), look.color, look.scale, look.underline, look.icon
        )
        self.pieces = lru_cache(maxsize=CACHED_WORDS)(self._pieces)

    def __missing__(self, word: str) -> ShapedWord:
        if len(self) > CACHED_WORDS:
            self.clear()
        self[word] = shaped = ShapedWord.of(self._pieces(word, "", "") if word else [])
        return shaped

    def _pieces(self, text: str, before: str, after: str) -> list[Fragment]:
        """Part of a word. Its letters join with those `before` and `after` it."""
        look, asked = self._look, self.pen.font
        if look.icon:
            advance = (look.aspect * EM + 2 * ICON_MARGIN) * look.scale
            return [Fragment(self.pen, "", advance, self.level)] * len(text)
        parts = split_by_font(text, self._fonts, look.font, look.bold, look.italic)
        text = "".join([part for _, part in parts])
        pieces, done = [], 0
        for font, part in parts:
            context = (before + text[:done])[-CONTEXT:], (text[done + len(part) :] + after)[:CONTEXT]
            glyphs, width = shape(font, part, self._lang, self.level % 2 == 1, *context)
            pen = (
                self.pen
                if font is asked
                else structs.replace(self.pen, font=font, lacking=asked if asked.file else None)
            )
            pieces.append(Fragment(pen, glyphs, width * look.scale, self.level, part.isspace()))
            done += len(part)
        return pieces


class Vocabularies(dict[tuple[Look, int], Vocabulary]):
    """Those of one language, by look and embedding level."""

    def __init__(self, fonts: FontLibrary, lang: str) -> None:
        self._fonts, self._lang = fonts, lang

    def __missing__(self, key: tuple[Look, int]) -> Vocabulary:
        if len(self) > _CACHED_LOOKS:
            self.clear()
        self[key] = vocabulary = Vocabulary(self._fonts, self._lang, *key)
        return vocabulary
