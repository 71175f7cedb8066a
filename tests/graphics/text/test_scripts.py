"""Persian, Bulgarian and English, as they come out of the PDF."""

import shutil
import subprocess

import pytest

from tests.graphics.text.setting import block, printed
from tests.reading import glyph_rows, page_texts, reader, render, seen_lines, words


def shapes(text, lang):
    return [glyph.id for run in block(text, lang).runs(0, 0) for glyph in run.font.decode(run.glyphs)]


# The parts of a line from left to right. A bracket is given as typed: one that closes is on the left.
@pytest.mark.parametrize(
    ("lang", "text", "parts"),
    [
        ("fa", "كارت بازيكن يك ٤٥٦", ["۴۵۶", " ", "کارت بازیکن یک"]),
        ("fa", "کارت (Action Card) را بکش.", [") را بکش.", "Action Card", "کارت ("]),
        ("fa", "Catan یک بازی است.", [" یک بازی است.", "Catan"]),
        ("fa", "گفت: «سلام!» [۲ تا ۵]", ["]", "۵", " تا ", "۲", "گفت: «سلام!» ["]),
        ("fa", "امتیاز -3 یا +2", ["+2", " یا ", "-3", "امتیاز "]),
        ("fa", "امتیاز −۳٫۵", ["−۳٫۵", "امتیاز "]),
        ("fa", "اندازه 63×88 mm است", [" است", "63×88 mm", "اندازه "]),
        ("fa", "اندازه ۶۳ × ۸۸ است", [" است", "۶۳ × ۸۸", "اندازه "]),
        ("fa", "صفحه ۲۱-۳۶", ["۲۱-۳۶", "صفحه "]),
        ("fa", "۲۱-۳۶ صفحه", [" صفحه", "۲۱-۳۶"]),
        ("fa", "در Level 1-3 است", [" است", "Level 1-3", "در "]),
        ("en", "The card «کارت ۳» wins", ["The card «", "۳", "کارت ", "» wins"]),
        ("bg", "„Ход“ – № 5, 2–4 играчи", ["„Ход“ – № 5, 2–4 играчи"]),
    ],
)
def test_order_on_the_page(lang, text, parts):
    persian = [any("ا" <= letter <= "ی" and letter.isalpha() for letter in part) for part in parts]
    expected = "".join(part[::-1] if turned else part for part, turned in zip(parts, persian, strict=True))
    assert seen_lines(printed(text, lang)) == [expected]


def test_brackets_face_their_text():
    opening, closing = shapes("(", "en") + shapes(")", "en")
    line = shapes("(سلام)", "fa")
    assert (line[0], line[-1]) == (opening, closing)


def test_persian_wraps_in_reading_order_from_the_right():
    found = words(printed("یک دو سه چهار", "fa", width=15))
    assert [word.text for word in found] == ["دو", "یک", "چهار", "سه"]
    assert found[1].top < found[3].top
    assert [found[1].right, found[3].right] == pytest.approx([20, 20], abs=0.1)


def test_half_space_breaks_the_join_and_leaves_no_gap():
    assert block("می‌روم", "fa").width == pytest.approx(
        block("می", "fa").width + block("روم", "fa").width, abs=0.1
    )
    assert shapes("می‌روم", "fa")[-2:] == shapes("می", "fa") != shapes("میروم", "fa")[-2:]
    assert 0 not in shapes("می‌روم، کارت‌ها", "fa")


def test_join_survives_a_change_of_weight():
    plain, bold = shapes("بازیکنان", "fa"), shapes("**بازیکنان**", "fa")
    assert shapes("**بازی**کنان", "fa") == plain[:4] + bold[4:]
    assert bold[4:] != shapes("**بازی**", "fa")


def test_combining_accent_is_the_composed_letter():
    assert printed("и\u0300", "bg") == printed("ѝ", "bg")


@pytest.mark.parametrize("prefix", ["", "X"])
def test_bulgarian_letter_forms(prefix):
    text = prefix + "вгджклптцшщю"
    pairs = list(zip(shapes(text, "bg"), shapes(text, "ru"), strict=True))[len(prefix) :]
    assert all(ours != russian for ours, russian in pairs)


def test_ranges_and_number_signs_are_never_split():
    lines = block("„Ход“ – № 5, 2–4 играчи", "bg", width=1).lines
    assert [line.text for line in lines] == ["„Ход“", "–", "№ 5,", "2–4", "играчи"]


COPIED = [
    ("en", "The office staff (AVATAR) shuffle \\ deal"),
    ("bg", "Всеки играч тегли ѝ карта"),
    ("fa", "سلام بالا لازم است"),
    ("fa", "کارت‌ها را می‌کشم"),
    ("fa", "مهرهٔ اوّل را بِکش"),
]


@pytest.mark.parametrize(("lang", "text"), COPIED)
def test_text_copies_as_typed(lang, text):
    pdf = printed(text, lang)
    assert page_texts(pdf) == [text]
    assert reader(pdf).pages[0].extract_text() == text


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler's pdftotext is not installed")
@pytest.mark.parametrize(("lang", "text"), COPIED)
def test_text_copies_as_typed_in_poppler(lang, text):
    done = subprocess.run(["pdftotext", "-", "-"], input=printed(text, lang), capture_output=True, check=True)
    assert done.stdout.decode().translate({0x202B: None, 0x202C: None}).strip() == text
    assert not done.stderr


@pytest.mark.parametrize(
    "unseen", ["\u200b", "\u200e", "\u2060", "\ufeff", "\ufe0f", "\x00", "\xad", "\u2066"]
)
def test_invisible_characters_print_nothing(unseen):
    assert render(printed(f"{unseen}mo{unseen}on {unseen}", width=20)) == render(printed("moon", width=20))


def test_narrow_space_is_narrow_and_unbreakable():
    (row,) = glyph_rows(printed("1\u202f000", width=2))
    assert 0.2 * block("1 000").size < row[2]["x0"] - row[0]["x1"]
    assert block("1000").width < block("1\u202f000").width < block("1 000").width
