"""Text and a style in, a block of lines out. Lengths are millimetres."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from printkit.core.colors import BLACK, Color
from printkit.graphics.text.font import EM
from printkit.graphics.text.fonts import FontLibrary, MissingGlyph
from printkit.graphics.text.lines import TOLERANCE, Block, Line, Pen
from printkit.graphics.text.markup import Span, check_length
from printkit.graphics.text.paragraph import (
    ICON,
    MARKER,
    BulletedParagraph,
    NotPlain,
    PlainParagraph,
    PlainWords,
    ShapedParagraph,
)
from printkit.graphics.text.shaping import CharacterStyle, WordCaches, missing_characters
from printkit.language.catalogues import Language

# A tenth of a point.
_SIZE_STEP = 25.4 / 720
# Room for every Persian letter, so that line spacing does not change from one card to the next.
_TALL_LINE = 1.4
_NEWLINES = "\r\v\f\x85\u2028\u2029"
_LEAN = {"start": 0.0, "justify": 0.0, "center": 0.5, "end": 1.0}

# The paragraphs, and the least line height that their letters allow.
_Shaped = tuple[Sequence[ShapedParagraph | BulletedParagraph | PlainParagraph], float]


class TextStyle(Struct, frozen=True, cache_hash=True):
    """`align` is start, center, end or justify. `line_height` is a multiple of `size`.

    With `lists`, a line that starts with "- " hangs from a bullet.
    """

    size: float
    color: Color = BLACK
    bold: bool = False
    italic: bool = False
    font: str | None = None
    align: str = "start"
    line_height: float = 1.2
    hyphenate: bool = False
    lists: bool = False


class _FontSetup(Struct, frozen=True, eq=False):
    """What a style needs, whatever its size and colour. `middle` is half the height of a capital."""

    character_style: CharacterStyle
    middle: float
    hyphenation: str
    lists: bool
    plain: PlainWords | None


class Typesetter:
    """Sets text in one language. An unknown font or a missing glyph raises `ValueError`."""

    def __init__(self, fonts: FontLibrary, language: Language) -> None:
        self.fonts = fonts
        self.language = language
        self._rtl = language.rtl
        self._replacements = {**language.replace, "\t": " ", ICON: "", **dict.fromkeys(_NEWLINES, "\n")}
        self._replaced = re.compile(f"[{re.escape(''.join(self._replacements))}]")
        self._lang = language.code.replace("_", "-")
        self._word_caches = WordCaches(fonts, self._lang)
        self._setup = lru_cache(maxsize=1024)(self._new_setup)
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
        shaped, setup = self._shape(text, style)
        block = self._wrap(shaped, setup, style, style.size, width)
        if _fits(block, height):
            return block
        best = None
        too_large, small_enough = 0, math.ceil((style.size - min_size) / _SIZE_STEP - TOLERANCE) + 1
        while small_enough - too_large > 1:
            # The smallest size goes first, since most of the search is wasted if that fails.
            steps = (too_large + small_enough) // 2 if best else small_enough - 1
            block = self._wrap(shaped, setup, style, max(style.size - steps * _SIZE_STEP, min_size), width)
            if _fits(block, height):
                best, small_enough = block, steps
            else:
                too_large = steps
        return best

    def clean(self, text: str) -> str:
        """Text as it is set: composed, with one kind of newline, and with the language's own letters."""
        return self._replaced.sub(self._replacement, unicodedata.normalize("NFC", text.replace("\r\n", "\n")))

    def _replacement(self, found: re.Match[str]) -> str:
        return self._replacements[found[0]]

    def _new_setup(
        self, name: str | None, bold: bool, italic: bool, hyphenate: bool, justify: bool, lists: bool
    ) -> _FontSetup:
        font, language, character_style = (
            self.fonts.font(name, bold, italic),
            self.language,
            CharacterStyle(name, bold, italic),
        )
        hyphenation = language.hyphenation if hyphenate else ""
        is_plain = not (self._rtl or hyphenation or justify or lists) and font.covers(" ")
        middle = font.middle("H1" if language.digits.isascii() else language.digits[1] + "H1")
        plain = PlainWords(self._word_caches[character_style, 0], self._lang) if is_plain else None
        return _FontSetup(character_style, middle, hyphenation, lists, plain)

    def _shape(self, text: str | Sequence[Span], style: TextStyle) -> tuple[_Shaped, _FontSetup]:
        setup = self._setup(
            style.font, style.bold, style.italic, style.hyphenate, style.align == "justify", style.lists
        )
        if not isinstance(text, str):
            if len(text) != 1 or text[0] != Span(text[0].text):
                check_length(sum(len(span.text) or 1 for span in text))
                return self._shaped(tuple(text), setup), setup
            text = text[0].text
        check_length(len(text))
        if (words := setup.plain) is not None:
            try:
                rows = self.clean(text).rstrip(" \n").split("\n")
                return ([PlainParagraph(row, words) for row in rows], 0), setup
            except (NotPlain, MissingGlyph):
                pass
        return self._shaped((Span(text),), setup), setup

    def _shape_spans(self, spans: tuple[Span, ...], setup: _FontSetup) -> _Shaped:
        parts = [
            (ICON if span.icon else self.clean(span.text), _character_style(span, setup.character_style))
            for span in spans
        ]
        try:
            paragraphs = [self._paragraph(*row, setup) for row in _rows(parts)]
        except MissingGlyph as error:
            missing = [
                missing_characters(
                    text, self.fonts, character_style.font, character_style.bold, character_style.italic
                )
                for text, character_style in parts
                if not character_style.icon
            ]
            raise MissingGlyph("".join(missing) or error.characters) from None
        reach = max([paragraph.reach(setup.middle) for paragraph in paragraphs], default=0)
        has_icons = any(span.icon for span in spans)
        return paragraphs, max(2 * reach / EM, _TALL_LINE if reach else 1 if has_icons else 0)

    def _paragraph(
        self, text: str, character_styles: list[tuple[int, CharacterStyle]], setup: _FontSetup
    ) -> ShapedParagraph | BulletedParagraph:
        if not (setup.lists and (marker := MARKER.match(text))):
            return ShapedParagraph(text, character_styles, self._word_caches, self._rtl, setup.hyphenation)
        start, indent = marker.end(), len(marker[1])
        own = [(end - start, character_style) for end, character_style in character_styles if end > start]
        body = ShapedParagraph(text[start:], own, self._word_caches, self._rtl, setup.hyphenation)
        dash = next(character_style for end, character_style in character_styles if end > indent)
        return BulletedParagraph(body, self._word_caches[dash, 0], indent // 2, self._rtl)

    def _wrap(
        self, shaped: _Shaped, setup: _FontSetup, style: TextStyle, size: float, width: float | None
    ) -> Block:
        paragraphs, least_height = shaped
        scale = size / EM
        room = math.inf if width is None else (width + TOLERANCE / 2) / scale
        justify = style.align == "justify"
        lines: list[Line] = []
        for paragraph in paragraphs:
            lines += paragraph.lines(room, justify)
        widest = rows = 0.0
        pens: dict[Pen, None] = {}
        for line in lines:
            rows += line.scale
            if line.advance > widest:
                widest = line.advance
            for fragment in line.fragments:
                pens[fragment.pen] = None
        widest *= scale
        lean = 1 - _LEAN[style.align] if self._rtl else _LEAN[style.align]
        pitch = size * max(style.line_height, least_height)
        measure = widest if width is None else width
        baseline = pitch / 2 + setup.middle * scale
        return Block(
            tuple(lines), size, style.color, widest, measure, lean, pitch, baseline, rows * pitch, tuple(pens)
        )


def _character_style(span: Span, base: CharacterStyle) -> CharacterStyle:
    style = span.style
    return CharacterStyle(
        style.font or base.font,
        span.bold or (base.bold if style.bold is None else style.bold),
        span.italic or (base.italic if style.italic is None else style.italic),
        span.color or style.color,
        style.scale or 1.0,
        bool(style.underline),
        span.icon,
        span.aspect,
    )


def _rows(parts: list[tuple[str, CharacterStyle]]) -> list[tuple[str, list[tuple[int, CharacterStyle]]]]:
    """The text between newlines, with where each of its styles ends. Blank rows at the end are dropped."""
    rows: list[tuple[str, list[tuple[int, CharacterStyle]]]] = []
    row = ""
    character_styles: list[tuple[int, CharacterStyle]] = []
    left = len("".join([text for text, _ in parts]).rstrip(" \n"))
    for text, character_style in parts:
        for index, stretch in enumerate(text[: max(left, 0)].split("\n")):
            if index:
                rows.append((row, character_styles))
                row, character_styles = "", []
            if stretch:
                row += stretch
                # Letters of one character_style are shaped together, so that they are kerned.
                if character_styles and character_styles[-1][1] == character_style:
                    character_styles.pop()
                character_styles.append((len(row), character_style))
        left -= len(text)
    return [*rows, (row, character_styles)] if row else rows


def _fits(block: Block, height: float) -> bool:
    return not block.overflows and block.height <= height + TOLERANCE
