"""A font with a changed byte is refused by name: it would print blanks or wrong letters."""

import io

import pytest
from fontTools.ttLib import TTFont

from printkit.graphics.text.fonts import FontLibrary
from tests.graphics.text.setting import bar_font, block


def font_from(write_design, data):
    return FontLibrary(write_design("", {"fonts/x.ttf": bytes(data)})).font("x")


@pytest.mark.parametrize(
    ("kind", "tag"),
    [*(("ttf", tag) for tag in ("glyf", "loca", "hhea", "hmtx")), ("otf", "CFF "), ("variable", "gvar")],
)
def test_any_changed_byte_of_what_draws_is_named(write_design, kind, tag):
    sound = bar_font("Bars", kind=kind)
    table = TTFont(io.BytesIO(sound)).reader.tables[tag]
    for place in range(table.offset, table.offset + table.length):
        data = bytearray(sound)
        data[place] ^= 0x80
        with pytest.raises(ValueError, match=r'"fonts/x\.ttf" is damaged'):
            font_from(write_design, data)


def test_outlines_without_their_index_are_named(write_design):
    with pytest.raises(ValueError, match="is damaged"):
        font_from(write_design, bar_font("Bars").replace(b"loca", b"locb"))


@pytest.mark.parametrize(("tag", "checksum"), [(b"glyf", bytes(4)), (b"name", b"\1\2\3\4")])
def test_a_checksum_that_is_absent_or_does_not_matter_is_let_pass(write_design, tag, checksum):
    data = bytearray(bar_font("Bars"))
    place = data.index(tag) + 4
    data[place : place + 4] = checksum
    assert font_from(write_design, data).covers("H")


def spoilt(write_design, tag, offset):
    """A design whose font has two wrong bytes, and no checksum to show it."""
    data = bytearray(bar_font("Bars"))
    start = TTFont(io.BytesIO(data)).reader.tables[tag].offset + offset
    checksum = data.index(tag.encode()) + 4
    data[checksum : checksum + 4], data[start : start + 2] = bytes(4), b"\xff\xff"
    return write_design("", {"fonts/x.ttf": bytes(data)})


@pytest.mark.parametrize(("tag", "offset"), [("head", 0), ("head", 18), ("hhea", 0)])
def test_a_header_that_would_make_readers_print_blanks_is_named(write_design, tag, offset):
    with pytest.raises(ValueError, match=r'"fonts/x\.ttf" is damaged'):
        block("H", folder=spoilt(write_design, tag, offset), font="x")


def test_a_letter_whose_outline_is_lost_is_borrowed(write_design):
    (run,) = block("H", folder=spoilt(write_design, "glyf", 10), font="x").runs(0, 0)
    assert run.font.name == "FiraGO-Regular"
