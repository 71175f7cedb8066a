"""Text in a PDF: embeds a subset of each font, and writes the commands that show its glyphs."""

import io
import re
import struct
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import uharfbuzz as hb

from printkit.core.errors import InputError
from printkit.graphics.formats.numbers import number
from printkit.graphics.formats.pdf.objects import PdfObjects
from printkit.graphics.formats.pdf.resources import Resources, rgb
from printkit.graphics.text.font_face import EM, Font
from printkit.graphics.text.lines import Run

# A TrueType file that holds just the glyphs in use.


# A glyph, and how far its outline is moved right and up.
Placed = tuple[int, int, int]

# Finer than the font's own thousandths, since TrueType rounds every point.
_SCALE = 2
# Shaping is done. PDF forbids a cmap in a font that is addressed by CID.
_UNUSED_TABLES = b"GSUB GPOS GDEF BASE MATH STAT cmap".split()
_NEEDED_TABLES = {"head", "hhea", "maxp", "hmtx", "loca", "glyf"}


def subset(font: Font, wanted: Sequence[Placed]) -> tuple[bytes, list[int]]:
    """The file, and the number in it of each wanted glyph."""
    glyphs = [glyph for glyph, _, _ in wanted]
    program, renumbered = (font.is_plain_truetype and _trimmed(font, glyphs)) or _redrawn(font, glyphs)
    placed = [(renumbered.get(glyph, 0), dx, dy) for glyph, dx, dy in wanted]
    moved = list(dict.fromkeys(glyph for glyph in placed if glyph[1:] != (0, 0)))
    added = {glyph: number for number, glyph in enumerate(moved, hb.Face(program).glyph_count)}
    return _with_moved(program, moved) if moved else program, [added.get(glyph, glyph[0]) for glyph in placed]


def _trimmed(font: Font, glyphs: Sequence[int]) -> tuple[bytes, dict[int, int]] | None:
    request = hb.SubsetInput()
    request.glyph_set.update(glyphs)
    request.drop_table_tag_set.update([int.from_bytes(tag) for tag in _UNUSED_TABLES])
    request.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NO_LAYOUT_CLOSURE
    try:
        plan = hb.SubsetPlan(font.face, request)
        return plan.execute().blob.data, dict(plan.old_to_new_glyph_mapping.items())
    except (RuntimeError, MemoryError):
        # A flaw in some table that drawing does not need; the outlines can still be copied.
        return None


def _with_moved(program: bytes, moved: Sequence[Placed]) -> bytes:
    """Add shifted copies of glyphs."""
    from fontTools.pens.ttGlyphPen import TTGlyphPen
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(program), recalcBBoxes=False, recalcTimestamp=False)
    # Reading the names of the font and of its glyphs would take longer than all the rest.
    font.setGlyphOrder([f"g{number}" for number in range(font["maxp"].numGlyphs)])
    for tag in set(font.reader.keys()) - _NEEDED_TABLES:
        del font[tag]
    outlines, metrics, scale = font["glyf"], font["hmtx"], font["head"].unitsPerEm / EM
    for index, (glyph, right, up) in enumerate(moved):
        name, original, pen = f"moved{index}", font.getGlyphName(glyph), TTGlyphPen(outlines)
        pen.addComponent(original, (1, 0, 0, 1, right * scale, up * scale))
        outlines[name] = copy = pen.glyph(componentFlags=0)
        copy.recalcBounds(outlines)
        metrics[name] = metrics[original][0], copy.xMin
    # Working these out anew would take every glyph apart.
    most = font["maxp"]
    most.maxCompositePoints = max(most.maxCompositePoints, most.maxPoints)
    most.maxCompositeContours = max(most.maxCompositeContours, most.maxContours)
    most.maxComponentElements = max(most.maxComponentElements, 1)
    most.maxComponentDepth += 1
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


def _redrawn(font: Font, glyphs: Sequence[int]) -> tuple[bytes, dict[int, int]]:
    """For any font whose glyphs cannot be copied as they are stored: a new one, from what it draws."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen
    from fontTools.ttLib.tables._g_l_y_f import flagOverlapSimple

    names = {glyph: f"g{glyph}" if glyph else ".notdef" for glyph in sorted({0, *glyphs})}
    outlines = {}
    for glyph, name in names.items():
        pen = TTGlyphPen(None)
        curves = Cu2QuPen(pen, max_err=1, reverse_direction="glyf" not in font.face.table_tags)
        _draw(font, glyph, TransformPen(curves, (_SCALE, 0, 0, _SCALE, 0, 0)))
        outlines[name] = outline = pen.glyph()
        if outline.numberOfContours:
            # Without it, macOS may leave a hole where two contours overlap.
            outline.flags[0] |= flagOverlapSimple
    builder = FontBuilder(EM * _SCALE)
    builder.updateHead(created=0, modified=0)
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(list(names.values()))
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics(
        {
            name: (max(font.shaper.get_glyph_h_advance(glyph), 0) * _SCALE, outlines[name].xMin)
            for glyph, name in names.items()
        }
    )
    builder.setupHorizontalHeader(ascent=EM * _SCALE, descent=-EM * _SCALE // 4)
    builder.setupNameTable({"familyName": font.name, "styleName": "Regular"}, mac=False)
    builder.setupPost(keepGlyphNames=False)
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue(), {glyph: index for index, glyph in enumerate(names)}


def _draw(font: Font, glyph: int, pen: Any) -> None:
    if not font.in_color(glyph):
        font.shaper.draw_glyph_with_pen(glyph, pen)
        return
    # Its text is invisible, but readers cannot select or search for a glyph that has no outline.
    left, bottom, right, top = font.ink(glyph)
    pen.moveTo((left, bottom))
    for corner in ((left, top), (right, top), (right, bottom)):
        pen.lineTo(corner)
    pen.closePath()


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
        inks = [(self._font.ink(glyph), dx, dy) for (glyph, dx, dy), _, _ in self._cids]
        xs = [edge + dx for ink, dx, _ in inks for edge in (ink.left, ink.right)]
        ys = [edge + dy for ink, _, dy in inks for edge in (ink.bottom, ink.top)]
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
        # A glyph with no text of its own would copy as its number.
        texts = [(text or "\u200b").encode("utf-16-be").hex() for _, text, _ in self._cids]
        rows = [f"<{cid:04x}> <{text}>\n" for cid, text in enumerate(texts, 1)]
        sections = (rows[start : start + _SECTION] for start in range(0, len(rows), _SECTION))
        body = "".join(f"{len(section)} beginbfchar\n{''.join(section)}endbfchar\n" for section in sections)
        return _CMAP.format(body).encode()


# Runs of glyphs → PDF text commands.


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
