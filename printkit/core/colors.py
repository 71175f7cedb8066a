"""Colours as people type them: names and hex codes, and when two spellings are one colour."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from PIL import ImageColor

from printkit.core import limits
from printkit.core.errors import did_you_mean, shorten


class Color(NamedTuple):
    """sRGB, each channel from 0 to 255."""

    red: int
    green: int
    blue: int

    @property
    def hex(self) -> str:
        return "#{:02X}{:02X}{:02X}".format(*self)

    @property
    def luminance(self) -> float:
        """Relative luminance, from 0 for black to 1 for white."""
        return 0.2126 * _linear(self.red) + 0.7152 * _linear(self.green) + 0.0722 * _linear(self.blue)

    def contrasting(self) -> "Color":
        """Black or white, whichever reads better on this colour."""
        return BLACK if self.luminance > 0.179 else WHITE

    def mixed(self, other: "Color", share: float) -> "Color":
        """This colour with a `share` of another, from 0 to 1."""
        return Color(*(round(a + (b - a) * share) for a, b in zip(self, other, strict=True)))


def _linear(channel: int) -> float:
    """The light that an sRGB channel stands for, from 0 to 1."""
    if channel <= 10:
        return channel / 255 / 12.92
    return float(((channel / 255 + 0.055) / 1.055) ** 2.4)


BLACK = Color(0, 0, 0)
WHITE = Color(255, 255, 255)
_HEX = re.compile("#([0-9a-f]{3}|[0-9a-f]{6})")


def parse_color(value: object, palette: Mapping[str, Color]) -> Color:
    """A palette name, a CSS name or #rrggbb. Raises `ValueError` with a remedy."""
    text = str(value).strip()
    if text in palette:
        return palette[text]
    word = text.lower()
    if _HEX.fullmatch(word):
        return Color(*ImageColor.getrgb(word)[:3])
    for name, color in palette.items():
        if name.lower() == word:
            return color

    if word in ImageColor.colormap:
        return Color(*ImageColor.getrgb(word)[:3])
    remedy = "Use a name from [palette], a CSS name or #rrggbb."
    remedy = did_you_mean(word, [*palette, *ImageColor.colormap], otherwise=remedy)
    raise ValueError(f'"{shorten(text)}" is not a colour. {remedy}')


def color_names(words: Iterable[str], palette: Mapping[str, Color]) -> dict[str, str]:
    """One name for each colour, however it is spelt: `Red`, `red` and the hex code that prints the same.

    A word's name is its lower case. A hex code takes that of another word, or else of the palette.
    Two names stay apart even if they print alike, since each may have a symbol of its own.
    """
    names = {word: word.lower() for word in words}
    codes = [word for word in names if word.startswith("#")]
    if not codes:
        return names
    # Finding that a word is no colour is slow.
    named = [word for word in names if not word.startswith("#")][: limits.EDGE_COLOURS]
    first_names: dict[Color | str, str] = {}
    for word in (*named, *palette, *codes):
        name = first_names.setdefault(printed(word, palette) or word, word.lower())
        if word.startswith("#"):
            names[word] = name
    return names


def printed(word: str, palette: Mapping[str, Color]) -> Color | None:
    """The colour that a word prints as, or None if it is no colour."""
    try:
        return parse_color(word, palette)
    except ValueError:
        return None
