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

CACHED_WORDS = 20_000
# Controls and Unicode's default ignorables, but for the two joiners, which the shaper needs.
INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_NO_LIGATURES = {"liga": False, "clig": False}
# Scripts whose letters touch, by how their characters' Unicode names begin.
_JOINED_SCRIPTS = (
    *("ARABIC", "SYRIAC", "NKO", "MANDAIC", "MONGOLIAN", "ADLAM", "HANIFI", "PHAGS"),
    *("DEVANAGARI", "BENGALI", "GURMUKHI"),
)


class CharacterStyle(Struct, frozen=True, cache_hash=True):
    """All that decides how a character is drawn. An `icon` is `aspect` times as wide as it is tall.

    `spacing` follows each letter, in thousandths of the block's size.
    """

    font: str | None = None
    bold: bool = False
    italic: bool = False
    color: Color | None = None
    scale: float = 1.0
    underline: bool = False
    icon: str | None = None
    aspect: float = 1.0
    link: int = 0
    spacing: int = 0


class _ThreadBuffer(threading.local):
    """A HarfBuzz buffer for each thread, since making one for each word is slow."""

    def __init__(self) -> None:
        self.buffer = hb.Buffer()
        self.buffer.cluster_level = hb.BufferClusterLevel.MONOTONE_CHARACTERS


_THREAD = _ThreadBuffer()


@cache
def _script(character: str) -> str:
    """The first word of a letter's Unicode name, such as ARABIC. It is empty for what is no letter."""
    if unicodedata.category(character) not in ("Lu", "Ll", "Lo"):
        return ""
    return unicodedata.name(character, "").partition(" ")[0]


def split_by_font(text: str, fonts: FontLibrary, style: CharacterStyle) -> list[tuple[Font, str]]:
    """Stretches of one font and one script, without what is invisible. A mark stays with its letter."""
    parts: list[tuple[Font, str]] = []
    # Splitting gives other text and emoji sequences in turn.
    for index, part in enumerate(SEQUENCE.split(text)):
        visible = INVISIBLE.sub("", part)
        emoji_font = None
        if index % 2:
            emoji_font = fonts.for_emoji(visible, style.font, style.bold, style.italic)
        if emoji_font and emoji_font.has_color:
            parts.append((emoji_font, qualified(part)))
        elif emoji_font:
            parts.append((emoji_font, visible))
        elif visible:
            parts += _split_letters(visible, fonts, style)
    # A control of direction draws nothing, but its level still keeps its neighbours apart.
    return parts or [(fonts.font(style.font, style.bold, style.italic), "")]


def missing_characters(text: str, fonts: FontLibrary, style: CharacterStyle) -> str:
    """The characters of a text that no font has."""
    missing = ""
    for cluster in dict.fromkeys(_clusters(INVISIBLE.sub("", text))):
        try:
            fonts.covering(cluster, style.font, style.bold, style.italic)
        except MissingGlyph as error:
            missing += error.characters
    return missing


def _clusters(text: str) -> list[str]:
    """Each character together with the marks and joiners that follow it."""
    clusters: list[str] = []
    for character in text:
        if clusters and (character in JOINERS or unicodedata.category(character)[0] == "M"):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _split_letters(text: str, fonts: FontLibrary, style: CharacterStyle) -> list[tuple[Font, str]]:
    first = fonts.font(style.font, style.bold, style.italic)
    if all(map(first.covers, text)) and (text.isascii() or len({*map(_script, text), ""}) <= 2):
        return [(first, text)]
    parts: list[tuple[Font, str]] = []
    script = ""
    for cluster in _clusters(text):
        font = fonts.covering(cluster, style.font, style.bold, style.italic)
        own = _script(cluster[0])
        if parts and parts[-1][0] is font and (own == script or not own or not script):
            cluster = parts.pop()[1] + cluster
        parts.append((font, cluster))
        script = own or script
    return parts


def shape(
    font: Font, text: str, lang: str, rtl: bool, before: str = "", after: str = "", *, ligatures: bool = True
) -> tuple[str, int]:
    """The glyphs' codes from left to right, and their advance. Letters join with `before` and `after`."""
    if not text:
        return "", 0
    buffer = _THREAD.buffer
    whole = before + text + after
    buffer.clear_contents()
    buffer.add_str(whole, len(before), len(text))
    buffer.direction = "rtl" if rtl else "ltr"
    buffer.language = lang
    buffer.guess_segment_properties()
    hb.shape(font.shaper, buffer, None if ligatures else _NO_LIGATURES)
    # By the character at which each cluster starts, from left to right.
    clusters: dict[int, tuple[Any, ...]] = {}
    advance = 0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        glyph = info.codepoint, position.x_advance, position.x_offset, position.y_offset
        clusters[info.cluster] = (*clusters.get(info.cluster, ()), glyph)
        advance += position.x_advance
    # From the last letter to the first, so that each cluster ends where the one before it began.
    codes = []
    end = len(before) + len(text)
    for start in clusters if rtl else reversed(clusters):
        cluster = whole[start:end], rtl, clusters[start]
        if cluster not in font.clusters:
            font.clusters[cluster] = _new_codes(font, *cluster)
        codes.append(font.clusters[cluster])
        end = start
    if not rtl:
        codes.reverse()
    return "".join(codes), advance


def _new_codes(font: Font, text: str, rtl: bool, placed: tuple[Any, ...]) -> str:
    """One cluster's glyphs, each with the characters that it stands for."""
    blank = font.shaper.get_nominal_glyph(ord(" "))
    if rtl and blank:
        # PDF readers reverse a ligature's letters along with the line, so each letter gets a glyph.
        placed = ((blank, 0, 0, 0),) * (len(text) - len(placed)) + placed
    last = len(placed) - 1
    # Each glyph stands for one character, and the last for all that remain.
    texts = [text[index : index + 1] for index in range(last)]
    texts.append(text[last:])
    if rtl:
        texts.reverse()
    codes = []
    for (glyph, advance, dx, dy), own in zip(placed, texts, strict=True):
        width = advance
        if advance and glyph != blank:
            width = font.shaper.get_glyph_h_advance(glyph)
        codes.append(font.code(Glyph(glyph, own, width, advance, dx, dy)))
    return "".join(codes)


def _is_joined(text: str) -> bool:
    """Whether spacing would tear its letters apart, or a vowel sign from its letter."""
    for character in text:
        if unicodedata.category(character) == "Mc":
            return True
        if character.isalpha() and unicodedata.name(character, "").startswith(_JOINED_SCRIPTS):
            return True
    return False


def _spaced(font: Font, codes: str, spacing: int, *, rtl: bool, only_last: bool) -> tuple[str, int]:
    """The glyphs with room on the right of each letter, or of just the last, and their new advance."""
    glyphs = list(font.decode(codes))
    letters = [index for index, glyph in enumerate(glyphs) if glyph.advance]
    spaced = set(letters[-1:] if only_last else letters)
    shift = 0
    for index, glyph in enumerate(glyphs):
        if index in spaced:
            glyphs[index] = glyph._replace(advance=glyph.advance + spacing)
            shift = spacing
        elif not glyph.advance and not rtl:
            # This mark follows its letter, and is placed from where that letter's advance ends.
            glyphs[index] = glyph._replace(dx=glyph.dx - shift)
    return "".join(map(font.code, glyphs)), sum(glyph.advance for glyph in glyphs)


# Words shaped in one style and direction, and cached.


# As many neighbouring characters as HarfBuzz looks at.
CONTEXT = 5
_CACHED_STYLES = 256


class ShapedWord(Struct, frozen=True, gc=False):
    """`fragments` are in reading order. `bottom` and `top` are those of their ink, whatever their scale."""

    fragments: tuple[Fragment, ...] = ()
    advance: float = 0
    bottom: int = 0
    top: int = 0

    @classmethod
    def of(cls, fragments: list[Fragment]) -> "ShapedWord":
        edges = []
        advance: float = 0
        for fragment in fragments:
            advance += fragment.advance
            font = fragment.pen.font
            for glyph in font.decode(fragment.glyphs):
                bottom, top = font.reach(glyph.id)
                edges += [bottom + glyph.dy, top + glyph.dy]
        return cls(tuple(fragments), advance, min(edges, default=0), max(edges, default=0))


class WordCache(dict[str, ShapedWord]):
    """Shapes any word in one style and at one embedding level, and caches it."""

    def __init__(self, fonts: FontLibrary, lang: str, style: CharacterStyle, level: int) -> None:
        self._fonts, self._lang, self._style, self.level = fonts, lang, style, level
        self.pen = Pen(
            fonts.font(style.font, style.bold, style.italic),
            style.color,
            style.scale,
            style.underline,
            style.icon,
            link=style.link,
            spacing=style.spacing,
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
            advance = (style.aspect * EM + 2 * ICON_MARGIN) * style.scale + style.spacing
            return [Fragment(self.pen, "", advance, self.level)] * len(text)
        parts = split_by_font(text, self._fonts, style)
        text = "".join([part for _, part in parts])
        fragments, done = [], 0
        for font, part in parts:
            preceding = (before + text[:done])[-CONTEXT:]
            following = (text[done + len(part) :] + after)[:CONTEXT]
            if style.spacing:
                glyphs, width = self._shape_spaced(font, part, preceding, following)
            else:
                glyphs, width = shape(font, part, self._lang, self.level % 2 == 1, preceding, following)
            pen = self.pen
            if font is not asked:
                pen = structs.replace(pen, font=font, lacking=asked if asked.file else None)
            fragments.append(Fragment(pen, glyphs, width * style.scale, self.level, part.isspace()))
            done += len(part)
        return fragments

    def _shape_spaced(self, font: Font, text: str, before: str, after: str) -> tuple[str, int]:
        """As `shape`, with letter spacing. Joined letters get it only where their word ends."""
        rtl = self.level % 2 == 1
        is_joined = _is_joined(text)
        # An emoji may be a ligature of several characters.
        ligatures = is_joined or font.has_color
        codes, advance = shape(font, text, self._lang, rtl, before, after, ligatures=ligatures)
        on_the_right = before if rtl else after
        if is_joined and _is_joined(on_the_right):
            return codes, advance
        spacing = round(self._style.spacing / self._style.scale)
        return _spaced(font, codes, spacing, rtl=rtl, only_last=is_joined)


class WordCaches(dict[tuple[CharacterStyle, int], WordCache]):
    """The word caches of one language, by style and embedding level."""

    def __init__(self, fonts: FontLibrary, lang: str) -> None:
        self._fonts, self._lang = fonts, lang

    def __missing__(self, key: tuple[CharacterStyle, int]) -> WordCache:
        if len(self) > _CACHED_STYLES:
            self.clear()
        self[key] = word_cache = WordCache(self._fonts, self._lang, *key)
        return word_cache
