"""Colour names → sRGB."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from PIL import ImageColor

from printkit.errors import shorten, suggest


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
        red, green, blue = (
            value / 255 / 12.92 if value <= 10 else ((value / 255 + 0.055) / 1.055) ** 2.4 for value in self
        )
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    def contrasting(self) -> "Color":
        """Black or white, whichever reads better on this colour."""
        return BLACK if self.luminance > 0.179 else WHITE

    def mixed(self, other: "Color", share: float) -> "Color":
        return Color(*(round(a + (b - a) * share) for a, b in zip(self, other, strict=True)))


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
    hint = suggest(word, [*palette, *ImageColor.colormap], listed=0)
    remedy = hint if hint.startswith("Did") else "Use a name from [palette], a CSS name or #rrggbb."
    raise ValueError(f'"{shorten(text)}" is not a colour. {remedy}')
