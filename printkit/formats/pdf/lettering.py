"""Runs of glyphs → PDF text commands."""

import struct
from collections.abc import Iterable

from printkit.errors import InputError
from printkit.formats.numbers import number
from printkit.formats.pdf.colors import rgb
from printkit.formats.pdf.fonts import EmbeddedFont
from printkit.formats.pdf.resources import Resources
from printkit.text.face import Font
from printkit.text.lines import Run


class TextWriter:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._fonts: dict[Font, EmbeddedFont] = {}

    def draw(self, runs: Iterable[Run]) -> str:
        parts = ["BT\n"]
        font = color = None
        for run in runs:
            if run.font is not font:
                font = run.font
                if font not in self._fonts:
                    self._fonts[font] = EmbeddedFont(font, self._resources)
                embedded = self._fonts[font]
                # The size goes in the matrix, so that a glyph's source is the same at every size.
                parts.append(f"{embedded.name} 1 Tf ")
            if run.color is not color:
                color = run.color
                parts.append(f"{rgb(color)} rg ")
            size, glyphs = number(run.size), "".join(map(embedded.__getitem__, run.glyphs))
            shown = f"{size} 0 0 -{size} {number(run.x)} {number(run.y)} Tm[({glyphs})]TJ\n"
            # A colour font's glyphs are drawn as pictures. Invisible text keeps them searchable.
            parts.append(f"3 Tr {shown}0 Tr " if font.has_color else shown)
        parts.append("ET\n")
        return "".join(parts)

    def embed_fonts(self) -> None:
        for font, embedded in self._fonts.items():
            try:
                embedded.embed(self._resources.document)
            except (struct.error, ValueError):
                message = f'the font "{font.name}" is damaged. Replace its file, or use another font.'
                raise InputError("fonts", message) from None
