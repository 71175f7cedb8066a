"""Runs of glyphs → PDF text commands."""

import struct
from collections.abc import Iterable
from functools import lru_cache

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
        self.has_color = False

    def draw(self, runs: Iterable[Run]) -> str:
        parts = ["BT\n"]
        font = color = None
        for run in runs:
            if run.font is not font:
                font = run.font
                if font not in self._fonts:
                    self._fonts[font] = EmbeddedFont(font, self._resources)
                    self.has_color |= font.has_color
                embedded = self._fonts[font]
                source = embedded.__getitem__
                # The size goes in the matrix, so that a glyph's source is the same at every size.
                parts.append(f"{embedded.name} 1 Tf ")
            if run.color is not color:
                color = run.color
                parts.append(f"{rgb(color)} rg ")
            shown = f"{_matrix(run.size, run.x, run.y)} Tm[({''.join(map(source, run.glyphs))})]TJ\n"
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


@lru_cache(maxsize=1024)
def _matrix(size: float, x: float, y: float) -> str:
    return f"{number(size)} 0 0 -{number(size)} {number(x)} {number(y)}"
