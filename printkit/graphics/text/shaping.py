"""Characters → glyphs, a word at a time."""

import re
import threading
import unicodedata
from functools import cache
from typing import Any

import uharfbuzz as hb

from printkit.text import emoji
from printkit.text.face import Font, Glyph
from printkit.text.fonts import JOINERS, FontLibrary, MissingGlyph

CACHED_WORDS = 20_000
# Controls and Unicode's default ignorables, but for the two joiners, which the shaper needs.
INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


class _Workbench(threading.local):
    def __init__(self) -> None:
        self.buffer = hb.Buffer()
        self.buffer.cluster_level = hb.BufferClusterLevel.MONOTONE_CHARACTERS


_WORKBENCH = _Workbench()


@cache
def _script(character: str) -> str:
    is_letter = unicodedata.category(character) in ("Lu", "Ll", "Lo")
    return unicodedata.name(character, "").partition(" ")[0] if is_letter else ""


def split_by_font(
    text: str, fonts: FontLibrary, name: str | None, bold: bool, italic: bool
) -> list[tuple[Font, str]]:
    """Stretches of one font and one script, without what is invisible. A mark stays with its letter."""
    parts: list[tuple[Font, str]] = []
    for index, part in enumerate(emoji.SEQUENCE.split(text)):
        visible = INVISIBLE.sub("", part)
        if index % 2 and (font := fonts.for_emoji(visible, name, bold, italic)):
            parts.append((font, emoji.qualified(part) if font.has_color else visible))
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
    buffer, whole = _WORKBENCH.buffer, before + text + after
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
