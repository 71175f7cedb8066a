"""Turns characters into glyphs with HarfBuzz, a word at a time, and caches the words."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from typing import Any

import uharfbuzz as hb
from msgspec import Struct, structs

from printkit.core.colors import Color
from printkit.graphics.text.emoji import SEQUENCE, qualified
from printkit.graphics.text.font import EM, Font, Glyph
from printkit.graphics.text.fonts import JOINERS, FontLibrary, MissingGlyph
from printkit.graphics.text.lines import ICON_MARGIN, Fragment, Pen

# Characters → glyphs, a word at a time.


CACHED_WORDS = 20_000
# Controls and Unicode's default ignorables, but for the two joiners, which the shaper needs.
INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


class _ThreadBuffer(threading.local):
    def __init__(self) -> None:
        self.buffer = hb.Buffer()
        self.buffer.cluster_level = hb.BufferClusterLevel.MONOTONE_CHARACTERS


_THREAD = _ThreadBuffer()


@cache
def _script(character: str) -> str:
    is_letter = unicodedata.category(character) in ("Lu", "Ll", "Lo")
    return unicodedata.name(character, "").partition(" ")[0] if is_letter else ""


def split_by_font(
    text: str, fonts: FontLibrary, name: str | None, bold: bool, italic: bool
) -> list[tuple[Font, str]]:
    """Stretches of one font and one script, without what is invisible. A mark stays with its letter."""
    parts: list[tuple[Font, str]] = []
    for index, part in enumerate(SEQUENCE.split(text)):
        visible = INVISIBLE.sub("", part)
        if index % 2 and (font := fonts.for_emoji(visible, name, bold, italic)):
            parts.append((font, qualified(part) if font.has_color else visible))
        elif visible:
            parts += _split_letters(visible, fonts, name, bold, italic)
    # A control of direction draws nothing, but its level still keeps its neighbours apart.
    return parts or [(fonts.font(name, bold, italic), "")]


def missing_characters(text: str, fonts: FontLibrary, name: str | None, bold: bool, italic: bool) -> str:
    """All of them that no font has."""
    missing = ""
    for cluster in dict.fromkeys(_clusters(INVISIBLE.sub("", text))):
        try:
            fonts.covering(cluster, name, bold, italic)
        except MissingGlyph as error:
            missing += error.characters
    return missing


def _clusters(text: str) -> list[str]:
    clusters: list[str] = []
    for character in text:
        if clusters and (character in JOINERS or unicodedata.category(character)[0] == "M"):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _split_letters(
    text: str, fonts: FontLibrary, name: str | None, bold: bool, italic: bool
) -> list[tuple[Font, str]]:
    first = fonts.font(name, bold, italic)
    if all(map(first.covers, text)) and (text.isascii() or len({*map(_script, text), ""}) <= 2):
        return [(first, text)]
    parts: list[tuple[Font, str]] = []
    script = ""
    for cluster in _clusters(text):
        font, own = fonts.covering(cluster, name, bold, italic), _script(cluster[0])
        if parts and parts[-1][0] is font and (own == script or not own or not script):
            cluster = parts.pop()[1] + cluster
        parts.append((font, cluster))
        script = own or script
    return parts


def shape(font: Font, text: str, lang: str, rtl: bool, before: str = "", after: str = "") -> tuple[str, int]:
    """The glyphs' codes from left to right, and their advance. Letters join with `before` and `after`."""
    if not text:
        return "", 0
    buffer, whole = _THREAD.buffer, before + text + after
    buffer.clear_contents()
    buffer.add_str(whole, len(before), len(text))
    buffer.direction = "rtl" if rtl else "ltr"
    buffer.language = lang
    buffer.guess_segment_properties()
    hb.shape(font.shaper, buffer)
    clusters: dict[int, tuple[Any, ...]] = {}
    advance = 0
    for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        start, glyph = info.cluster, (info.codepoint, at.x_advance, at.x_offset, at.y_offset)
        clusters[start] = (*clusters[start], glyph) if start in clusters else (glyph,)
        advance += glyph[1]
    # From the last letter to the first, so that each cluster ends where the one before it began.
    codes, known, end = "", font.clusters, len(before) + len(text)
    for start in clusters if rtl else reversed(clusters):
        cluster = whole[start:end], rtl, clusters[start]
        if cluster not in known:
            known[cluster] = _new_codes(font, *cluster)
        codes, end = codes + known[cluster] if rtl else known[cluster] + codes, start
    return codes, advance


def _new_codes(font: Font, text: str, rtl: bool, placed: tuple[Any, ...]) -> str:
    """One cluster's glyphs, each with the characters that it stands for."""
    blank = font.shaper.get_nominal_glyph(ord(" "))
    if rtl and blank:
        # PDF readers reverse a ligature's letters along with the line, so each letter gets a glyph.
        placed = ((blank, 0, 0, 0),) * (len(text) - len(placed)) + placed
    last = len(placed) - 1
    texts = [*(text[index : index + 1] for index in range(last)), text[last:]]
    codes = []
    for (glyph, advance, dx, dy), own in zip(placed, texts[::-1] if rtl else texts, strict=True):
        width = advance if glyph == blank or not advance else font.shaper.get_glyph_h_advance(glyph)
        codes.append(font.code(Glyph(glyph, own, width, advance, dx, dy)))
    return "".join(codes)


# Words shaped in one style and direction, and remembered.


# As many neighbouring characters as HarfBuzz looks at.
CONTEXT = 5
_CACHED_STYLES = 256


class CharacterStyle(Struct, frozen=True, cache_hash=True):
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
    """`fragments` are in reading order. `bottom` and `top` are those of their ink, whatever their scale."""

    fragments: tuple[Fragment, ...] = ()
    advance: float = 0
    bottom: int = 0
    top: int = 0

    @classmethod
    def of(cls, fragments: list[Fragment]) -> "ShapedWord":
        edges = [
            edge + glyph.dy
            for fragment in fragments
            for glyph in fragment.pen.font.decode(fragment.glyphs)
            for edge in fragment.pen.font.reach(glyph.id)
        ]
        advance = sum(fragment.advance for fragment in fragments)
        return cls(tuple(fragments), advance, min(edges, default=0), max(edges, default=0))


class WordCache(dict[str, ShapedWord]):
    """Any word, in one style and at one embedding level."""

    def __init__(self, fonts: FontLibrary, lang: str, style: CharacterStyle, level: int) -> None:
        self._fonts, self._lang, self._style, self.level = fonts, lang, style, level
        self.pen = Pen(
            fonts.font(style.font, style.bold, style.italic),
            style.color,
            style.scale,
            style.underline,
            style.icon,
        )
        self.fragments = lru_cache(maxsize=CACHED_WORDS)(self._fragments)

    def __missing__(self, word: str) -> ShapedWord:
        if len(self) > CACHED_WORDS:
            self.clear()
        self[word] = shaped = ShapedWord.of(self._fragments(word, "", "") if word else [])
        return shaped

    def _fragments(self, text: str, before: str, after: str) -> list[Fragment]:
        """Part of a word. Its letters join with those `before` and `after` it."""
        style, asked = self._style, self.pen.font
        if style.icon:
            advance = (style.aspect * EM + 2 * ICON_MARGIN) * style.scale
            return [Fragment(self.pen, "", advance, self.level)] * len(text)
        parts = split_by_font(text, self._fonts, style.font, style.bold, style.italic)
        text = "".join([part for _, part in parts])
        fragments, done = [], 0
        for font, part in parts:
            context = (before + text[:done])[-CONTEXT:], (text[done + len(part) :] + after)[:CONTEXT]
            glyphs, width = shape(font, part, self._lang, self.level % 2 == 1, *context)
            pen = (
                self.pen
                if font is asked
                else structs.replace(self.pen, font=font, lacking=asked if asked.file else None)
            )
            fragments.append(Fragment(pen, glyphs, width * style.scale, self.level, part.isspace()))
            done += len(part)
        return fragments


class WordCaches(dict[tuple[CharacterStyle, int], WordCache]):
    """Those of one language, by style and embedding level."""

    def __init__(self, fonts: FontLibrary, lang: str) -> None:
        self._fonts, self._lang = fonts, lang

    def __missing__(self, key: tuple[CharacterStyle, int]) -> WordCache:
        if len(self) > _CACHED_STYLES:
            self.clear()
        self[key] = word_cache = WordCache(self._fonts, self._lang, *key)
        return word_cache
