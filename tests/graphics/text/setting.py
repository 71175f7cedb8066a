"""Setting text on a page of its own, and making small fonts."""

import io
from functools import cache

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from printkit.graphics.scene import Page, Text
from printkit.graphics.text.fonts import FontLibrary
from printkit.graphics.text.markup import parse_markup
from printkit.graphics.text.typesetter import TextStyle, Typesetter
from printkit.language.catalogues import load_language
from tests.reading import pdf_bytes

MARGIN = 5


@cache
def setter(lang="en", folder=None):
    return Typesetter(FontLibrary(folder), load_language(lang))


def block(text, lang="en", width=None, folder=None, size=4, **style):
    spans = parse_markup(text, {"coin": 1.0, "wide": 2.0}.get)
    return setter(lang, folder).block(spans, TextStyle(size, **style), width)


def page_of(text):
    width = max(text.measure, text.width)
    return Page(width + 2 * MARGIN, text.height + 2 * MARGIN, (Text(text.runs(MARGIN, MARGIN)),))


def printed(*args, **options):
    return pdf_bytes([page_of(block(*args, **options))])


def bar_font(family, characters="H", *, kind="ttf", weight=400, stem=200, **os2):
    """A font that draws each character as a bar, `stem` thousandths wide and 700 tall.

    Its "?" is blank. The bar of a "variable" font is 200 wider at weight 700.
    """
    builder = FontBuilder(2000, isTTF=kind != "otf")
    builder.setupGlyphOrder([".notdef", "space", "bar"])
    builder.setupCharacterMap(
        {ord(" "): "space", ord("?"): "space", **dict.fromkeys(map(ord, characters), "bar")}
    )
    pens = {
        name: T2CharStringPen(1600, None) if kind == "otf" else TTGlyphPen(None)
        for name in builder.font.glyphOrder
    }
    corners = [(200, 0), (200, 1400), (200 + 2 * stem, 1400), (200 + 2 * stem, 0)]
    first, *others = corners[::-1] if kind == "otf" else corners
    pens["bar"].moveTo(first)
    for corner in others:
        pens["bar"].lineTo(corner)
    pens["bar"].closePath()
    if kind == "otf":
        builder.setupCFF("Bars", {}, {name: pen.getCharString() for name, pen in pens.items()}, {})
    else:
        builder.setupGlyf({name: pen.glyph() for name, pen in pens.items()})
    builder.setupHorizontalMetrics(dict.fromkeys(pens, (1600, 200)))
    builder.setupHorizontalHeader(ascent=1600, descent=-400)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": f"Bars-{weight}"})
    builder.setupOS2(**{"usWeightClass": weight, "fsType": 0, **os2})
    builder.setupPost()
    if kind == "variable":
        builder.setupFvar([("wght", 400, 400, 700, "Weight")], [])
        moves = [(0, 0), (0, 0), (400, 0), (400, 0), *[(0, 0)] * 4]
        builder.setupGvar({"bar": [TupleVariation({"wght": (0, 1, 1)}, moves)]})
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
