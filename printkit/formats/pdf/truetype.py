"""A TrueType file that holds just the glyphs in use."""

import io
import struct
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import uharfbuzz as hb

from printkit.text.face import EM, Font

# A glyph, and how far its outline is moved right and up.
Placed = tuple[int, int, int]

# Finer than the font's own thousandths, since TrueType rounds every point.
_SCALE = 2
# Shaping is done and colour is not drawn. PDF forbids a cmap in a font that is addressed by CID.
_UNUSED_TABLES = b"GSUB GPOS GDEF BASE MATH STAT COLR CPAL CBDT sbix cmap".split()
# Byte offsets in the head and hhea tables.
_LOCA_FORMAT, _METRICS_COUNT = 51, 34
# The flags of a composite glyph's only part: its arguments are 16-bit, and are an offset.
_OFFSET_PART = 0x0003
# On a glyph's first point. Without it, macOS may leave a hole where two contours overlap.
_OVERLAP_SIMPLE = 0x40


def subset(font: Font, wanted: Sequence[Placed]) -> tuple[bytes, list[int]]:
    """The file, and the number in it of each wanted glyph."""
    glyphs = [glyph for glyph, _, _ in wanted]
    program, renumbered = (font.is_plain_truetype and _trimmed(font, glyphs)) or _redrawn(font, glyphs)
    placed = [(renumbered.get(glyph, 0), dx, dy) for glyph, dx, dy in wanted]
    moved = list(dict.fromkeys(glyph for glyph in placed if glyph[1:] != (0, 0)))
    face = hb.Face(program)
    added = {glyph: number for number, glyph in enumerate(moved, face.glyph_count)}
    return _with_moved(face, moved) if moved else program, [added.get(glyph, glyph[0]) for glyph in placed]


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


def _with_moved(face: Any, moved: Sequence[Placed]) -> bytes:
    """Add shifted copies of glyphs. Patching the tables is far quicker than parsing them all."""
    from fontTools.ttLib.sfnt import SFNTWriter

    tables = {tag: bytearray(face.reference_table(tag).data) for tag in ("head", "hhea", "maxp", "glyf")}
    font, count = hb.Font(face), face.glyph_count
    long_offsets = tables["head"][_LOCA_FORMAT]
    starts = struct.unpack_from(
        f">{count + 1}{'I' if long_offsets else 'H'}", face.reference_table("loca").data
    )
    starts = tuple(start * (1 if long_offsets else 2) for start in starts)
    inks = [font.get_glyph_extents(glyph) for glyph in range(count)]
    metrics = [(font.get_glyph_h_advance(glyph), ink.x_bearing) for glyph, ink in enumerate(inks)]
    copies = []
    for glyph, right, up in moved:
        ink, dx, dy = inks[glyph], round(right * face.upem / EM), round(up * face.upem / EM)
        left, top = ink.x_bearing + dx, ink.y_bearing + dy
        box = left, top + ink.height, left + ink.width, top
        copies.append(struct.pack(">5h2H2h2x", -1, *box, _OFFSET_PART, glyph, dx, dy))
        metrics.append((metrics[glyph][0], left))
    offsets = [*starts[:-1], *accumulate(map(len, copies), initial=starts[-1])]
    tables["glyf"][starts[-1] :] = b"".join(copies)
    tables["loca"] = bytearray(struct.pack(f">{len(offsets)}I", *offsets))
    tables["hmtx"] = bytearray(b"".join(struct.pack(">Hh", *metric) for metric in metrics))
    tables["head"][_LOCA_FORMAT] = 1
    struct.pack_into(">H", tables["hhea"], _METRICS_COUNT, len(metrics))
    # maxp: the glyph count; the most points and contours, plain and composite; most parts, and depth.
    _, points, contours, *composite = struct.unpack_from(">5H", tables["maxp"], 4)
    parts, depth = struct.unpack_from(">2H", tables["maxp"], 28)
    most = points, contours, max(points, composite[0]), max(contours, composite[1])
    struct.pack_into(">5H", tables["maxp"], 4, len(metrics), *most)
    struct.pack_into(">2H", tables["maxp"], 28, max(parts, 1), depth + 1)
    file = io.BytesIO()
    writer = SFNTWriter(file, len(tables), "\0\1\0\0")
    for tag in sorted(tables):
        writer[tag] = bytes(tables[tag])
    writer.close()
    return file.getvalue()


def _redrawn(font: Font, glyphs: Sequence[int]) -> tuple[bytes, dict[int, int]]:
    """For CFF outlines, variable fonts and imitated styles: a new font from the outlines as drawn."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    names = {glyph: f"g{glyph}" if glyph else ".notdef" for glyph in sorted({0, *glyphs})}
    outlines = {}
    for glyph, name in names.items():
        pen = TTGlyphPen(None)
        curves = Cu2QuPen(pen, max_err=1, reverse_direction="glyf" not in font.face.table_tags)
        font.shaper.draw_glyph_with_pen(glyph, TransformPen(curves, (_SCALE, 0, 0, _SCALE, 0, 0)))
        outlines[name] = outline = pen.glyph()
        if outline.numberOfContours:
            outline.flags[0] |= _OVERLAP_SIMPLE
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
