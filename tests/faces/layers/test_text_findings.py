import pytest

import printkit
from printkit.faces.drawing import RenderContext
from printkit.graphics.scene import Page
from tests import reading
from tests.faces.layers.test_text_layer import card, found_in
from tests.graphics.text import color_fonts
from tests.graphics.text.setting import bar_font
from tests.sheets.printed import build


@pytest.fixture
def findings(write_design):
    return lambda layer, files=None, **options: found_in(write_design(card(layer, **options), files))


@pytest.mark.parametrize("font", ["Bars-Bold", "Bars"])
def test_a_stand_in_for_a_bold_file_is_bold_and_is_listed(write_design, font):
    files = {"fonts/Bars-Bold.ttf": bar_font("Bars", weight=700)}
    folder = write_design(card(f'text = "Hñ é! ♥ 🔥", font = "{font}"'), files)
    (finding,) = found_in(folder)
    assert (finding.level, finding.code) == ("warning", "borrowed-letters")
    assert '"fonts/Bars-Bold.ttf" lacks "é" (U+00E9), "ñ" (U+00F1), so' in finding.message
    (stand_in,) = (
        char for row in reading.glyph_rows(build(folder)[0]) for char in row if char["text"] == "ñ"
    )
    assert stand_in["fontname"].endswith("FiraGO-Bold")


def test_the_default_fonts_fallbacks_are_no_news(findings):
    assert not findings('text = "a ♥ ✓ 🔥 龍"', {"fonts/x.ttf": bar_font("Bars", "龍")})


@pytest.mark.parametrize(("bits", "codes"), [(2, ["font-forbids-embedding"]), (0, []), (4, []), (2 | 8, [])])
def test_a_licence_that_forbids_embedding_is_named(findings, bits, codes):
    found = findings('text = "H", font = "Bars"', {"fonts/x.ttf": bar_font("Bars", fsType=bits)})
    assert [finding.code for finding in found] == codes


@pytest.mark.parametrize(
    ("text", "languages", "hint"),
    [
        ("۲ کارت بکشید و 3 امتیاز بگیرید.", '["en"]', 'languages = ["fa"]'),
        ("שלום עולם", '["en"]', 'languages = ["he"]'),
        ("کارت بکشید.", '["fa"]', ""),
        ("کارت", '["en"]', ""),
        ("The card «کارت ۳» wins", '["en"]', ""),
    ],
)
def test_persian_set_as_english_gets_a_hint(findings, text, languages, hint):
    found = findings(f'text = "{text}"', languages=languages)
    assert [(each.code, hint in each.message) for each in found] == [("wrong-language", True)] * bool(hint)


def test_all_missing_characters_are_named_at_once(findings):
    (finding,) = findings('text = "龍 and **猫龍**\\n犬", markup = true')
    assert finding.code == "missing-character"
    assert finding.message.startswith('no font has "龍" (U+9F8D), "猫" (U+732B), "犬" (U+72AC). Add')


def test_the_characters_that_several_pieces_lack_are_listed_together(found):
    (finding,) = found(
        'type = "text", text = "{{ name }}"', keys='items = [{ name = "龍猫" }, { name = "犬龍" }]'
    )
    assert finding["message"].startswith('no font has "龍" (U+9F8D), "猫" (U+732B), "犬" (U+72AC). Add')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("จั่วการ์ดสองใบแล้วทิ้งการ์ดหนึ่งใบ", "zero-width space (U+200B)"),
        ("an incomprehensibility", '"incomprehensibility" is too wide'),
    ],
)
def test_an_overflow_says_why_a_line_did_not_wrap(findings, text, cause):
    (finding,) = findings(f'text = "{text}", box = [20, 5, 20, 70]')
    assert finding.code == "text-overflow" and cause in finding.message


def test_text_that_fails_is_still_drawn_for_the_preview(write_design):
    layer = 'text = "one two 龍 three", box = [5, 5, 15, 2], size = 12, min_size = 8'
    design = printkit.load(write_design(card(layer)))
    cards = design.components["cards"]
    nodes = RenderContext(design, "en").faces("cards").draw(cards.items[0])
    chars = [char for row in reading.glyph_rows(reading.pdf_bytes([Page(63, 88, nodes)])) for char in row]
    assert "".join(char["text"] for char in chars).replace(" ", "") == "onetwo□three"
    assert {round(char["size"], 1) for char in chars} == {8}


def test_check_finds_a_damaged_picture_in_a_font(write_design, run):
    folder = write_design(card('text = "🔥"'), {"fonts/x.ttf": color_fonts.bitmaps(damaged=True)})
    code, _, err = run("check", folder)
    assert code == 2 and "fonts/x.ttf" in err and "damaged" in err
