import io

import pytest
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import flagOverlapSimple

from tests.graphics.text.setting import bar_font, printed
from tests.reading import reader


def only_font(pdf):
    (font,) = reader(pdf).pages[0]["/Resources"]["/Font"].values()
    return font["/DescendantFonts"][0].get_object()


def program(pdf):
    data = only_font(pdf)["/FontDescriptor"]["/FontFile2"].get_data()
    return TTFont(io.BytesIO(data), checkChecksums=2)


@pytest.fixture
def variable(write_design):
    return {"folder": write_design("", {"fonts/x.ttf": bar_font("Bars", kind="variable")}), "font": "Bars"}


def test_trimmed_patched_and_redrawn_fonts_have_the_tables_that_pdf_asks_for(variable):
    for pdf in (printed("Card"), printed("مُهرهٔ", "fa"), printed("H", **variable)):
        font = program(pdf)
        font.ensureDecompiled()
        assert {"head", "hhea", "loca", "maxp", "glyf", "hmtx"} <= set(font.reader.keys())
        assert "cmap" not in font


def test_a_variable_fonts_contours_are_marked_as_overlapping(variable):
    font = program(printed("H", **variable))
    assert font["glyf"][font.getGlyphName(1)].flags[0] & flagOverlapSimple


def test_the_same_glyphs_numbered_differently_get_another_name():
    assert only_font(printed("listen"))["/BaseFont"] != only_font(printed("silent"))["/BaseFont"]


def test_a_font_with_moved_marks_states_room_enough_for_them():
    font = program(printed("مُهرهٔ", "fa"))
    stated = dict(vars(font["maxp"]))
    font["maxp"].recalc(font)
    for name in "maxCompositePoints", "maxCompositeContours", "maxComponentElements", "maxComponentDepth":
        assert 0 < getattr(font["maxp"], name) <= stated[name]
