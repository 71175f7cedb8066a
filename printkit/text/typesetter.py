"""Text and a style in, a block of lines out. Lengths are millimetres."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from printkit.language.catalogues import Language
from printkit.text.face import EM
from printkit.text.fonts import FontLibrary
from printkit.text.lines import TOLERANCE, Block, Line
from printkit.text.paragraph import ICON, ShapedParagraph, WordShaper
from printkit.text.plain import NotPlain, PlainParagraph, PlainWords
from printkit.text.spans import Span, check_length
from printkit.values.colors import BLACK, Color

# A tenth of a point.
_SIZE_STEP = 25.4 / 720
# Room for every Persian letter, so that line spacing does not change from one card to the next.
_TALL_LINE = 1.4
_NEWLINE = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_LEAN = {"start": 0.0, "justify": 0.0, "center": 0.5, "end": 1.0}

# The paragraphs, and the least line height that their letters allow.
_Shaped = tuple[Sequence[ShapedParagraph | PlainParagraph], float]


class TextStyle(Struct, frozen=True, cache_hash=True):
    """`align` is start, center, end or justify. `line_height` is a multiple of `size`."""

    size: float
    color: Color = BLACK
    bold: bool = False
    italic: bool = False
    font: str | None = None
    align: str = "start"
    line_height: float = 1.2
    hyphenate: bool = False


class _Setting(Struct, frozen=True, eq=False):
    """What a style needs, whatever its size and colour. `middle` is half the height of a capital."""

    shaper: WordShaper
    look: Span
    middle: float
    hyphenation: str
    plain: PlainWords | None


class Typesetter:
    """Sets text in one language. An unknown font or a missing glyph raises `ValueError`."""

    def __init__(self, fonts: FontLibrary, language: Language) -> None:
        self.fonts = fonts
        self.language = language
        self._rtl = language.rtl
        self._replacements = str.maketrans({**language.replace, "\t": " ", ICON: ""})
        self._keeps_ascii = not any(map(str.isascii, language.replace))
        self._shapers: dict[str | None, WordShaper] = {}
        self._setting = lru_cache(maxsize=1024)(self._new_setting)
        self._shaped = lru_cache(maxsize=256)(self._shape_spans)

    def block(self, text: str | Sequence[Span], style: TextStyle, width: float | None) -> Block:
        """Wrap text to `width`. With None, lines end only at newlines and align within the widest."""
        return self._wrap(*self._shape(text, style), style, style.size, width)

    def fit(
        self,
        text: str | Sequence[Span],
        style: TextStyle,
        width: float | None,
        height: float,
        min_size: float,
    ) -> Block | None:
        """The text at the largest size, from the style's down to `min_size`, that fits; or else None."""
        shaped, setting = self._shape(text, style)
        block = self._wrap(shaped, setting, style, style.size, width)
        if _fits(block, height):
            return block
        best = None
        too_large, small_enough = 0, math.ceil((style.size - min_size) / _SIZE_STEP - TOLERANCE) + 1
        while small_enough - too_large > 1:
            # The smallest size goes first, since most of the search is wasted if that fails.
            steps = (too_large + small_enough) // 2 if best else small_enough - 1
            block = self._wrap(shaped, setting, style, max(style.size - steps * _SIZE_STEP, min_size), width)
            if _fits(block, height):
                best, small_enough = block, steps
            else:
                too_large = steps
        return best

    def _new_setting(
        self, name: str | None, bold: bool, italic: bool, hyphenate: bool, justify: bool
    ) -> _Setting:
        font, language = self.fonts.font(name, bold, italic), self.language
        shaper = self._shapers.setdefault(name, WordShaper(self.fonts, name, language.code.replace("_", "-")))
        look = Span("", bold, italic)
        hyphenation = language.hyphenation if hyphenate else ""
        is_plain = not (self._rtl or hyphenation or justify) and font.covers(" ")
        middle = font.middle("H1" if language.digits.isascii() else language.digits[1] + "H1")
        return _Setting(
            shaper, look, middle, hyphenation, PlainWords(shaper, font, look) if is_plain else None
        )

    def _clean(self, text: str) -> str:
        if text.isascii() and self._keeps_ascii and text.isprintable():
            return text
        return unicodedata.normalize("NFC", _NEWLINE.sub("\n", text)).translate(self._replacements)

    def _shape(self, text: str | Sequence[Span], style: TextStyle) -> tuple[_Shaped, _Setting]:
        setting = self._setting(
            style.font, style.bold, style.italic, style.hyphenate, style.align == "justify"
        )
        if not isinstance(text, str):
            if len(text) != 1 or text[0] != Span(text[0].text):
                check_length(sum(len(span.text) or 1 for span in text))
                return self._shaped(tuple(text), setting), setting
            text = text[0].text
        check_length(len(text))
        if (words := setting.plain) is not None:
            try:
                rows = self._clean(text).rstrip(" \n").split("\n")
                return ([PlainParagraph(row, words) for row in rows], 0), setting
            except NotPlain:
                pass
        return self._shaped((Span(text),), setting), setting

    def _shape_spans(self, spans: tuple[Span, ...], setting: _Setting) -> _Shaped:
        parts = [ICON if span.icon else self._clean(span.text) for span in spans]
        looks: list[Span] = []
        for span, part in zip(spans, parts, strict=True):
            bold, italic = span.bold or setting.look.bold, span.italic or setting.look.italic
            looks += [Span("", bold, italic, span.color, span.icon, span.aspect)] * len(part)
        text = "".join(parts).rstrip(" \n")
        paragraphs, start = [], 0
        for row in text.split("\n") if text else ():
            own = looks[start : start + len(row)]
            paragraphs.append(ShapedParagraph(row, own, setting.shaper, self._rtl, setting.hyphenation))
            start += len(row) + 1
        reach = max((paragraph.reach(setting.middle) for paragraph in paragraphs), default=0)
        has_icons = any(span.icon for span in spans)
        return paragraphs, max(2 * reach / EM, _TALL_LINE if reach else 1 if has_icons else 0)

    def _wrap(
        self, shaped: _Shaped, setting: _Setting, style: TextStyle, size: float, width: float | None
    ) -> Block:
        paragraphs, least_height = shaped
        scale = size / EM
        room = math.inf if width is None else (width + TOLERANCE / 2) / scale
        justify = style.align == "justify"
        lines: list[Line] = []
        for paragraph in paragraphs:
            lines += paragraph.lines(room, justify)
        widest = max([line.advance for line in lines]) * scale if lines else 0
        lean = 1 - _LEAN[style.align] if self._rtl else _LEAN[style.align]
        pitch = size * max(style.line_height, least_height)
        measure = widest if width is None else width
        baseline = pitch / 2 + setting.middle * scale
        return Block(tuple(lines), size, style.color, widest, measure, lean, pitch, baseline)


def _fits(block: Block, height: float) -> bool:
    return not block.overflows and block.height <= height + TOLERANCE
