import random
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from printkit.core import limits
from printkit.core.colors import BLACK, Color
from printkit.graphics.text.fonts import FontLibrary, MissingGlyph
from printkit.graphics.text.markup import Span
from printkit.graphics.text.typesetter import TextStyle, Typesetter
from printkit.language.catalogues import Language
from tests.graphics.text.setting import MARGIN, block, page_of, printed, setter
from tests.reading import ink_box, pdf_bytes, render, seen_lines, words

POINT = 25.4 / 72
ENGLISH = "Each player successively places one hexagonal card so that neighbouring colours match exactly."
BULGARIAN = "Всеки играч последователно поставя по една шестоъгълна карта върху масата до съседните страни."
PERSIAN = "هر بازیکن در نوبت خود یک کارت می‌کشد و آن را کنار کارت‌های دیگر روی میز می‌گذارد."


def texts(lines):
    return [line.text for line in lines.lines]


@pytest.mark.parametrize(
    ("lang", "align", "lean"),
    [("en", "start", 0), ("en", "center", 0.5), ("en", "end", 1), ("fa", "start", 1), ("fa", "end", 0)],
)
def test_alignment(lang, align, lean):
    (word,) = words(printed("Hand", lang, width=40, align=align))
    assert word.left == pytest.approx(MARGIN + (40 - (word.right - word.left)) * lean, abs=0.05)


def test_without_a_width_lines_align_within_the_widest():
    short, long = words(printed("on\r\nnineteen\n", align="end"))
    assert (long.left, short.right) == pytest.approx((MARGIN, long.right), abs=0.01)


def test_blank_lines_count_but_empty_text_has_no_height():
    assert texts(block("a\n\nb")) == ["a", "", "b"]
    assert (block("").height, block(" \n").runs(0, 0)) == (0, ())


@pytest.mark.parametrize(("lang", "text"), [("en", ENGLISH), ("bg", BULGARIAN), ("fa", PERSIAN)])
def test_justified_lines_reach_both_edges(lang, text):
    rows = {}
    for word in words(printed(text, lang, width=55, align="justify", hyphenate=True)):
        rows.setdefault(round(word.top), []).append(word)
    *full, last = rows.values()
    assert full
    for row in full:
        assert (row[0].left, row[-1].right) == pytest.approx((MARGIN, MARGIN + 55), abs=0.1)
    start = MARGIN + 55 - last[-1].right if lang == "fa" else last[0].left - MARGIN
    assert start == pytest.approx(0, abs=0.1)


def test_justifying_evens_out_the_gaps_that_filling_each_line_leaves():
    text, width = "nnn nn nn nnnn nnnnnnnn nnnnnnnn", 20
    assert texts(block(text, width=width))[:2] == ["nnn nn nn", "nnnn"]
    assert texts(block(text, width=width, align="justify"))[:2] == ["nnn nn", "nn nnnn"]


@pytest.mark.parametrize(("lang", "text"), [("en", ENGLISH), ("bg", BULGARIAN)])
def test_hyphenation_fits_a_narrow_column_and_loses_nothing(lang, text):
    assert block(text, lang, width=20).overflows
    assert not block(text, lang, width=20, hyphenate=True).overflows
    lines = seen_lines(printed(text, lang, width=20, hyphenate=True))
    assert "\n".join(lines).replace("-\n", "").replace("\n", " ") == text


def test_persian_is_never_hyphenated():
    assert texts(block(PERSIAN, "fa", width=5, hyphenate=True)) == PERSIAN.split()


def test_breaks_inside_words():
    assert (
        seen_lines(printed("well-known e-mail card\xadboard", width=12))
        == "well- known e-mail card- board".split()
    )


def test_unknown_hyphenation_dictionary_is_named():
    typesetter = Typesetter(FontLibrary(None), Language("en", hyphenation="xx"))
    with pytest.raises(ValueError, match='no hyphenation dictionary "xx"'):
        typesetter.block(ENGLISH, TextStyle(4, hyphenate=True), 20)


@pytest.mark.parametrize(
    ("text", "width", "height"),
    [("word " * 80, 50, 25), ("\n".join("abcdef"), 50, 15), ("incomprehensibilities", 25, 50)],
    ids=["many words", "typed lines", "one long word"],
)
def test_fit_finds_the_largest_size(text, width, height):
    fitted = setter().fit(text, TextStyle(12 * POINT), width, height, 4 * POINT)
    assert fitted.size < 12 * POINT and fitted.height <= height and fitted.width <= width
    assert [word.text for word in words(pdf_bytes([page_of(fitted)]))] == text.split()
    larger = setter().block(text, TextStyle(fitted.size + 0.11 * POINT), width)
    assert larger.overflows or larger.height > height
    assert setter().fit(text, TextStyle(12 * POINT), width, height, 11 * POINT) is None


def test_text_that_fits_exactly_keeps_its_size():
    loose = block(ENGLISH)
    assert setter().fit(ENGLISH, TextStyle(4), loose.width, loose.height, 2).size == 4


@pytest.mark.parametrize(("lang", "text"), [("en", "Pay 2 :coin: now"), ("fa", "حالا ۲ :wide: بده")])
@pytest.mark.parametrize("width", range(10, 41, 5))
def test_an_icon_keeps_its_place_and_overlaps_nothing(lang, text, width):
    lines = block(text, lang, width=width, align="center")
    ((name, (x, y, icon_width, height)),) = lines.icons(MARGIN, MARGIN)
    assert (icon_width, height) == pytest.approx((4 if name == "coin" else 8, 4))
    boxes = [(w.text, w.left, w.right, (w.top + w.bottom) / 2) for w in words(pdf_bytes([page_of(lines)]))]
    boxes.append((f":{name}:", x, x + icon_width, y + height / 2))
    placed = sorted(
        ((middle - MARGIN) // lines.pitch, left, right, word) for word, left, right, middle in boxes
    )
    for first, second in pairwise(placed):
        assert first[0] < second[0] or first[2] < second[1]
    reading = sorted(placed, key=lambda box: (box[0], -box[1] if lang == "fa" else box[1]))
    assert [box[3] for box in reading] == text.split()


@pytest.mark.parametrize(("lang", "text"), [("en", "H"), ("en", "28"), ("fa", "۲۸")])
def test_capitals_and_digits_sit_in_the_middle(lang, text):
    lines = block(text, lang, size=20)
    _, top, _, bottom = ink_box(render(pdf_bytes([page_of(lines)])))
    assert (top + bottom) / 2 == pytest.approx(MARGIN + lines.height / 2, abs=0.3)


@pytest.mark.parametrize("text", ["گنج آغ أم", "**پِیچ اَوَّل عٍ**"])
def test_persian_ink_stays_in_its_line(text):
    lines = block(text, "fa", size=20, line_height=1)
    _, top, _, bottom = ink_box(render(pdf_bytes([page_of(lines)])))
    assert top > MARGIN - 0.35 and bottom < MARGIN + lines.height + 0.35


def test_a_slice_starts_at_its_own_top():
    whole = block("one\ntwo :coin:\nthree", width=30, align="end")
    part = whole.slice(1, 3)
    assert texts(part) == texts(whole)[1:]
    assert part.height == pytest.approx(whole.height * 2 / 3)
    assert [(run.x, run.y) for run in part.runs(0, whole.pitch)] == [
        (run.x, run.y) for run in whole.runs(0, 0)[1:]
    ]
    assert part.icons(0, 0)[0][1][1] == pytest.approx(0.4)


def test_the_quick_path_sets_text_as_the_full_one_does():
    rng = random.Random(2)
    stock = [
        *ENGLISH.split(),
        *BULGARIAN.split(),
        "well-known",
        "2–4",
        "№",
        "5",
        "★",
        "",
        "\n",
        "a\xa0b",
        "AV/To",
    ]
    for _ in range(300):
        text, width = " ".join(rng.choices(stock, k=rng.randint(1, 8))), rng.uniform(5, 60)
        quick, full = (setter("bg").block(t, TextStyle(4), width) for t in (text, [Span(text, color=BLACK)]))
        assert (quick.runs(1, 2), texts(quick)) == (full.runs(1, 2), texts(full))


@given(
    st.text(
        st.sampled_from(" \n\t\xad\u200b\u200c\u200d\u202e\u2067\u0301\u064e-(«1۲aflяلاب★№") | st.characters()
    ),
    st.sampled_from(["en", "fa"]),
    st.sampled_from(["start", "justify"]),
)
def test_any_text_is_set_whole_or_refused(text, lang, align):
    try:
        lines = setter(lang).block(text, TextStyle(4, align=align), 10)
    except MissingGlyph as error:
        assert f"U+{ord(error.characters[0]):04X}" in str(error)
    else:
        glyphs = [glyph for run in lines.runs(0, 0) for glyph in run.font.decode(run.glyphs)]
        assert all(glyph.id for glyph in glyphs)
        assert "".join(glyph.text for glyph in glyphs).count("1") == text.count("1")


def test_text_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="limit of 20,000 characters"):
        setter().block("a" * (limits.TEXT_CHARACTERS + 1), TextStyle(4), 50)


def test_a_fingerprint_follows_the_look():
    (run,) = block("card").runs(1, 2)
    changes = [{"x": 1.01}, {"y": 2.01}, {"size": 4.01}, {"color": Color(0, 0, 1)}]
    runs = [run, *(replace(run, **change) for change in changes)]
    runs += [block(text).runs(1, 2)[0] for text in ("cart", "**card**")]
    assert len({run.fingerprint() for run in runs}) == len(runs)


def test_a_fingerprint_is_the_same_in_another_process():
    script = """
from printkit.language.catalogues import Language
from printkit.graphics.text.fonts import FontLibrary
from printkit.graphics.text.typesetter import TextStyle, Typesetter
typesetter = Typesetter(FontLibrary(None), Language("en"))
print(typesetter.block("card", TextStyle(4), None).runs(1, 2)[0].fingerprint())
"""
    block("other words first")
    theirs = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert theirs.strip() == block("card").runs(1, 2)[0].fingerprint()
