"""Sets text in a style as a block of lines. Lengths are millimetres."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct, structs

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
# The share of a left-to-right line's spare width that goes on its left.
_LEAN = {"start": 0.0, "justify": 0.0, "center": 0.5, "end": 1.0}

# Where each stretch of a paragraph ends, and that stretch's style.
_Stretches = list[tuple[int, CharacterStyle]]


class TextStyle(Struct, frozen=True, cache_hash=True):
    """`align` is start, center, end or justify. `line_height` is a multiple of `size`.

    With `lists`, a line that starts with "- " hangs from a bullet. `letter_spacing` is added between
    letters that are not joined, in thousandths of `size`.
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
    letter_spacing: int = 0


class _FontSetup(Struct, frozen=True, eq=False):
    """What a style needs, whatever its size and colour. `middle` is half the height of a capital."""

    character_style: CharacterStyle
    middle: float
    hyphenation: str
    lists: bool
    plain: PlainWords | None


class _Shaped(Struct, frozen=True, eq=False):
    """Text that is ready to wrap at any size. Its letters and icons need lines of `least_height`."""

    paragraphs: Sequence[ShapedParagraph | BulletedParagraph | PlainParagraph]
    least_height: float
    setup: _FontSetup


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
        return self._wrap(self._shape(text, style), style, style.size, width)

    def fit(
        self,
        text: str | Sequence[Span],
        style: TextStyle,
        width: float | None,
        height: float,
        min_size: float,
    ) -> Block | None:
        """The text at the largest size, from the style's down to `min_size`, that fits; or else None."""
        shaped = self._shape(text, style)
        block = self._wrap(shaped, style, style.size, width)
        if _fits(block, height):
            return block
        best = None
        # A binary search for how many steps smaller the text must be.
        too_large = 0
        small_enough = math.ceil((style.size - min_size) / _SIZE_STEP - TOLERANCE) + 1
        while small_enough - too_large > 1:
            # The smallest size goes first, since most of the search is wasted if that fails.
            steps = (too_large + small_enough) // 2 if best else small_enough - 1
            block = self._wrap(shaped, style, max(style.size - steps * _SIZE_STEP, min_size), width)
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
        self,
        name: str | None,
        bold: bool,
        italic: bool,
        hyphenate: bool,
        justify: bool,
        lists: bool,
        spacing: int,
    ) -> _FontSetup:
        font = self.fonts.font(name, bold, italic)
        character_style = CharacterStyle(name, bold, italic, spacing=spacing)
        hyphenation = self.language.hyphenation if hyphenate else ""
        samples = "H1"
        if not self.language.digits.isascii():
            samples = self.language.digits[1] + samples
        plain = None
        if not (self._rtl or hyphenation or justify or lists or spacing) and font.covers(" "):
            plain = PlainWords(self._word_caches[character_style, 0], self._lang)
        return _FontSetup(character_style, font.middle(samples), hyphenation, lists, plain)

    def _shape(self, text: str | Sequence[Span], style: TextStyle) -> _Shaped:
        justify = style.align == "justify"
        setup = self._setup(
            style.font, style.bold, style.italic, style.hyphenate, justify, style.lists, style.letter_spacing
        )
        if not isinstance(text, str):
            has_markup = len(text) != 1 or text[0] != Span(text[0].text)
            if has_markup:
                check_length(sum([len(span.text) or 1 for span in text]))
                return self._shaped(tuple(text), setup)
            text = text[0].text
        check_length(len(text))
        if setup.plain is not None:
            try:
                rows = self.clean(text).rstrip(" \n").split("\n")
                return _Shaped([PlainParagraph(row, setup.plain) for row in rows], 0, setup)
            except (NotPlain, MissingGlyph):
                pass
        return self._shaped((Span(text),), setup)

    def _shape_spans(self, spans: tuple[Span, ...], setup: _FontSetup) -> _Shaped:
        parts = []
        least_height = 0.0
        for span in spans:
            style = _character_style(span, setup.character_style)
            if span.icon:
                parts.append((ICON, style))
                least_height = 1
            else:
                parts.append((self.clean(span.text), style))
        try:
            paragraphs = [self._paragraph(text, stretches, setup) for text, stretches in _rows(parts)]
        except MissingGlyph as error:
            # One message names them all, and not just the first.
            missing = ""
            for text, style in parts:
                if not style.icon:
                    missing += missing_characters(text, self.fonts, style)
            raise MissingGlyph(missing or error.characters) from None
        for paragraph in paragraphs:
            reach = paragraph.reach(setup.middle)
            if reach:
                least_height = max(least_height, _TALL_LINE, 2 * reach / EM)
        return _Shaped(paragraphs, least_height, setup)

    def _paragraph(
        self, text: str, stretches: _Stretches, setup: _FontSetup
    ) -> ShapedParagraph | BulletedParagraph:
        marker = setup.lists and MARKER.match(text)
        if not marker:
            return ShapedParagraph(text, stretches, self._word_caches, self._rtl, setup.hyphenation)
        start = marker.end()
        indent = len(marker[1])
        after_marker = [(end - start, style) for end, style in stretches if end > start]
        body = ShapedParagraph(text[start:], after_marker, self._word_caches, self._rtl, setup.hyphenation)
        dash_style = next(style for end, style in stretches if end > indent)
        return BulletedParagraph(body, self._word_caches[dash_style, 0], indent // 2, self._rtl)

    def _wrap(self, shaped: _Shaped, style: TextStyle, size: float, width: float | None) -> Block:
        scale = size / EM
        room = math.inf if width is None else (width + TOLERANCE / 2) / scale
        lines: list[Line] = []
        for paragraph in shaped.paragraphs:
            lines += paragraph.lines(room + style.letter_spacing, style.align == "justify")
        if style.letter_spacing:
            lines = [_without_last_spacing(line, style.letter_spacing) for line in lines]
        widest = rows = 0.0
        pens: dict[Pen, None] = {}
        for line in lines:
            rows += line.scale
            if line.advance > widest:
                widest = line.advance
            for fragment in line.fragments:
                pens[fragment.pen] = None
        widest *= scale
        lean = _LEAN[style.align]
        if self._rtl:
            lean = 1 - lean
        pitch = size * max(style.line_height, shaped.least_height)
        return Block(
            lines=tuple(lines),
            size=size,
            color=style.color,
            width=widest,
            measure=widest if width is None else width,
            lean=lean,
            pitch=pitch,
            baseline=pitch / 2 + shaped.setup.middle * scale,
            height=rows * pitch,
            pens=tuple(pens),
        )


def _without_last_spacing(line: Line, spacing: int) -> Line:
    """Each word has spacing on its right. At the end of a line, that takes no room."""
    if not line.fragments:
        return line
    return structs.replace(line, advance=line.advance - spacing)


def _character_style(span: Span, base: CharacterStyle) -> CharacterStyle:
    """A span's own marks outrank its word style, which outranks the text's style."""
    style = span.style
    bold = base.bold if style.bold is None else style.bold
    italic = base.italic if style.italic is None else style.italic
    return CharacterStyle(
        font=style.font or base.font,
        bold=span.bold or bold,
        italic=span.italic or italic,
        color=span.color or style.color,
        scale=style.scale or 1.0,
        underline=bool(style.underline),
        icon=span.icon,
        aspect=span.aspect,
        link=span.link,
        spacing=base.spacing,
    )


def _rows(parts: list[tuple[str, CharacterStyle]]) -> list[tuple[str, _Stretches]]:
    """The text between newlines, with where each of its styles ends. Blank rows at the end are dropped."""
    rows = []
    row = ""
    stretches: _Stretches = []
    characters_left = len("".join([text for text, _ in parts]).rstrip(" \n"))
    for text, style in parts:
        if characters_left <= 0:
            break
        for index, stretch in enumerate(text[:characters_left].split("\n")):
            if index:
                rows.append((row, stretches))
                row = ""
                stretches = []
            if stretch:
                row += stretch
                # Letters of one style are shaped together, so that they are kerned.
                if stretches and stretches[-1][1] == style:
                    stretches.pop()
                stretches.append((len(row), style))
        characters_left -= len(text)
    if row:
        rows.append((row, stretches))
    return rows


def _fits(block: Block, height: float) -> bool:
    return not block.overflows and block.height <= height + TOLERANCE
