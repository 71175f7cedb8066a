"""Text in a PDF: embeds a subset of each font, and writes the commands that show its glyphs."""

import re
import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache

import uharfbuzz as hb

from printkit.core.errors import InputError
from printkit.graphics.formats.numbers import number
from printkit.graphics.formats.pdf.objects import PdfObjects
from printkit.graphics.formats.pdf.resources import Resources
from printkit.graphics.formats.pdf.shadings import rgb
from printkit.graphics.formats.pdf.subsets import Placed, subset
from printkit.graphics.text.font import Font
from printkit.graphics.text.lines import Run

# A font as a PDF holds it: a Type0 subset, with widths and the text of each glyph.


_ESCAPES = str.maketrans({"(": r"\(", ")": r"\)", "\\": r"\\", "\r": r"\r", "\n": r"\n"})
_CMAP = """/CIDInit /ProcSet findresource begin
12 dict begin
begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def
/CMapType 2 def
1 begincodespacerange
<0000> <FFFF>
endcodespacerange
{}endcmap
CMapName currentdict /CMap defineresource pop
end
end
"""
# The most entries that one section of a CMap may hold.
_SECTION = 100


class EmbeddedFont(dict[str, str]):
    """Maps the font's glyph codes to their source inside `[(…)]TJ`.

    There is one CID for each pair of glyph and text, so that every glyph copies as what was typed.
    """

    def __init__(self, font: Font, resources: Resources) -> None:
        self._font = font
        self._reference = resources.document.reserve()
        self._cids: dict[tuple[Placed, str, int], int] = {}
        self.name = resources.name("Font", self._reference)

    def __missing__(self, code: str) -> str:
        glyph = self._font.glyphs[ord(code)]
        # Readers take a mark that is set off the line for a new line, so the font holds it ready moved.
        dx = 0 if glyph.width else glyph.dx
        key = ((glyph.id, dx, glyph.dy), glyph.text, glyph.width)
        cid = self._cids.setdefault(key, len(self._cids) + 1)
        source = cid.to_bytes(2).decode("latin-1").translate(_ESCAPES)
        if ahead := glyph.dx - dx:
            source = f"){-ahead}({source}"
        if back := glyph.width + ahead - glyph.advance:
            source = f"{source}){back}("
        self[code] = source
        return source

    def embed(self, document: PdfObjects) -> None:
        program, glyphs = subset(self._font, [placed for placed, _, _ in self._cids])
        glyph_map = struct.pack(f">{len(glyphs) + 1}H", 0, *glyphs)
        # Tools that join PDFs may take two subsets of one name for the same, so the numbering counts too.
        digest = zlib.crc32(glyph_map, zlib.crc32(program))
        tag = "".join(chr(ord("A") + digest // 26**place % 26) for place in range(6))
        name = f"/{tag}+{re.sub('[^A-Za-z0-9-]', '', self._font.name)[:63] or 'Font'}"
        descendant = {
            "Type": "/Font",
            "Subtype": "/CIDFontType2",
            "BaseFont": name,
            "CIDSystemInfo": "<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>",
            "FontDescriptor": self._describe(document, name, program),
            "W": f"[1[{' '.join(str(width) for _, _, width in self._cids)}]]",
            "CIDToGIDMap": document.add_stream({}, glyph_map),
        }
        font = {
            "Type": "/Font",
            "Subtype": "/Type0",
            "BaseFont": name,
            "Encoding": "/Identity-H",
            "DescendantFonts": f"[{document.add(descendant)}]",
            "ToUnicode": document.add_stream({}, self._to_unicode()),
        }
        document.fill(self._reference, font)

    def _describe(self, document: PdfObjects, name: str, program: bytes) -> str:
        shaper = self._font.shaper
        extents = shaper.get_font_extents("ltr")
        xs = []
        ys = []
        for (glyph, dx, dy), _, _ in self._cids:
            ink = self._font.ink(glyph)
            xs += [ink.left + dx, ink.right + dx]
            ys += [ink.bottom + dy, ink.top + dy]
        descriptor: dict[str, str | int] = {
            "Type": "/FontDescriptor",
            "FontName": name,
            "Flags": 4,
            "FontBBox": f"[{min(xs)} {min(ys)} {max(xs)} {max(ys)}]",
            "ItalicAngle": number(shaper.get_style_value(hb.StyleTag.SLANT_ANGLE)),
            "Ascent": extents.ascender,
            "Descent": extents.descender,
            "CapHeight": round(2 * self._font.middle("H")),
            "StemV": 80,
            "FontFile2": document.add_stream({"Length1": len(program)}, program),
        }
        return document.add(descriptor)

    def _to_unicode(self) -> bytes:
        """The table that tells a reader the text of each glyph."""
        rows = []
        for (_, text, _), cid in self._cids.items():
            # A glyph with no text of its own would copy as its number.
            encoded = (text or "\u200b").encode("utf-16-be")
            rows.append(f"<{cid:04x}> <{encoded.hex()}>\n")
        body = ""
        for start in range(0, len(rows), _SECTION):
            section = rows[start : start + _SECTION]
            body += f"{len(section)} beginbfchar\n{''.join(section)}endbfchar\n"
        return _CMAP.format(body).encode()


class TextWriter:
    """Writes runs of glyphs as text commands, and embeds their fonts when the file is finished."""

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
