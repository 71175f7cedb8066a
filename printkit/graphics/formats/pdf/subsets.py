"""Makes a TrueType file that holds just the glyphs in use."""

import io
from collections.abc import Sequence
from typing import Any

import uharfbuzz as hb

from printkit.graphics.text.font import EM, Font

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
    trimmed = _trimmed(font, glyphs) if font.is_plain_truetype else None
    program, renumbered = trimmed or _redrawn(font, glyphs)
    glyph_count = hb.Face(program).glyph_count
    # A glyph that is moved gets a shifted copy, after those that the file has.
    copies: dict[Placed, int] = {}
    numbers = []
    for glyph, dx, dy in wanted:
        number = renumbered.get(glyph, 0)
        if dx or dy:
            number = copies.setdefault((number, dx, dy), glyph_count + len(copies))
        numbers.append(number)
    if copies:
        program = _with_moved(program, list(copies))
    return program, numbers


def _trimmed(font: Font, glyphs: Sequence[int]) -> tuple[bytes, dict[int, int]] | None:
    request = hb.SubsetInput()
    request.glyph_set.update(glyphs)
    request.drop_table_tag_set.update([int.from_bytes(tag) for tag in _UNUSED_TABLES])
    request.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NO_LAYOUT_CLOSURE
    try:
        plan = hb.SubsetPlan(font.typeface, request)
        return plan.execute().blob.data, dict(plan.old_to_new_glyph_mapping.items())
    except (RuntimeError, MemoryError):
        # A fault in some table that drawing does not need; the outlines can still be copied.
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
        name = f"moved{index}"
        original = font.getGlyphName(glyph)
        pen = TTGlyphPen(outlines)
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
        curves = Cu2QuPen(pen, max_err=1, reverse_direction="glyf" not in font.typeface.table_tags)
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
    metrics = {}
    for glyph, name in names.items():
        advance = max(font.shaper.get_glyph_h_advance(glyph), 0)
        metrics[name] = advance * _SCALE, outlines[name].xMin
    builder.setupHorizontalMetrics(metrics)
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
