"""Small colour fonts, in which every picture is a square 800 thousandths wide."""

import io
import struct

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike
from PIL import Image

RED, BLUE, GREEN = (255, 0, 0), (0, 0, 255), (0, 255, 0)
_TEXT_COLOR = 0xFFFF
_BOXES = {"square": (100, 0, 900, 800), "top": (100, 400, 900, 800), "bottom": (100, 0, 900, 400)}


def _builder():
    """🔥 and 🎲 are `flame`; 🔥 joined to 🎲 is `joined`."""
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "flame", "joined", "space", "joiner", *_BOXES])
    builder.setupCharacterMap({0x20: "space", 0x200D: "joiner", ord("🔥"): "flame", ord("🎲"): "flame"})
    builder.setupGlyf({name: _box(name) for name in builder.font.glyphOrder})
    builder.setupHorizontalMetrics(dict.fromkeys(builder.font.glyphOrder, (1000, 100)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Pictures", "styleName": "Regular"})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    builder.addOpenTypeFeatures("feature ccmp { sub flame joiner flame by joined; } ccmp;")
    return builder


def _box(name):
    pen = TTGlyphPen(None)
    if name in _BOXES:
        left, bottom, right, top = _BOXES[name]
        pen.moveTo((left, bottom))
        for corner in ((left, top), (right, top), (right, bottom)):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def _saved(builder):
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()


def _colr(flame, joined):
    builder = _builder()
    builder.setupCOLR({"flame": flame, "joined": joined})
    builder.setupCPAL([[(*(value / 255 for value in color), 1) for color in (RED, BLUE, GREEN)]])
    return _saved(builder)


def layered():
    """COLR version 0: red over blue. The joined one is green over the text's colour."""
    return _colr([("top", 0), ("bottom", 1)], [("top", 2), ("bottom", _TEXT_COLOR)])


def painted(kind):
    """COLR version 1: red at the top, and blue at the bottom."""

    def line(first, last, extend="pad"):
        return {"ColorStop": [(first, 0), (last, 1)], "Extend": extend}

    paint = {
        "linear": (4, line(0.4, 0.6), {"x0": 0, "y0": 800, "x1": 300, "y1": 0, "x2": 500, "y2": 800}),
        "radial": (6, line(0, 1), {"x0": 500, "y0": 700, "r0": 250, "x1": 500, "y1": 700, "r1": 400}),
        "sweep": (8, line(0.45, 0.55), {"centerX": 500, "centerY": 400, "startAngle": 0, "endAngle": 359}),
    }[kind]
    fill = {"Format": paint[0], "ColorLine": paint[1], **paint[2]}
    return _colr({"Format": 10, "Glyph": "square", "Paint": fill}, [("square", 2)])


def _png(width=80):
    """Red over blue, with a palette."""
    picture, file = Image.new("RGB", (width, 80), BLUE), io.BytesIO()
    picture.paste(RED, (0, 0, width, 40))
    picture.quantize().save(file, "PNG")
    return file.getvalue()


def strikes(width=80):
    """Apple's sbix, with empty outlines."""
    builder, strike = _builder(), Strike(ppem=100)
    strike.glyphs["flame"] = Glyph("flame", originOffsetX=10, graphicType="png ", imageData=_png(width))
    builder.font["sbix"] = newTable("sbix")
    builder.font["sbix"].strikes[100] = strike
    return _saved(builder)


def bitmaps(damaged=False):
    """CBDT, with no outlines at all."""
    png = _png()[: 40 if damaged else None]
    glyph = struct.pack(">BBbbBI", 80, 80, 10, 80, 100, len(png)) + png
    index = struct.pack(">HHI", 1, 1, 8) + struct.pack(">HHIII", 1, 17, 4, 0, len(glyph))
    strike = struct.pack(">IIII24xHHBBBb", 56, len(index), 1, 0, 1, 1, 100, 100, 32, 1)
    builder = _builder()
    del builder.font["glyf"], builder.font["loca"]
    builder.font.recalcBBoxes = False
    builder.font["maxp"].tableVersion = 0x5000
    for tag, data in (("CBDT", b"\0\3\0\0" + glyph), ("CBLC", b"\0\3\0\0\0\0\0\1" + strike + index)):
        builder.font[tag] = DefaultTable(tag)
        builder.font[tag].data = data
    return _saved(builder)
