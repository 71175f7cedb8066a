"""The rules that go in the box."""

import re
from itertools import pairwise

import pdfplumber
import pytest

import printkit
from tests import reading
from tests.sheets import printed
from tests.sheets.box.designs import component, game

SENTENCES = {"en": "Draw a card, and then play one. ", "fa": "یک کارت بردارید و بعد یکی بازی کنید. "}
DIGITS = str.maketrans("۰۱۲۳۴۵۶۷۸۹", "0123456789")


@pytest.fixture
def build(write_design, tmp_path):
    def build(rules, pieces=None, lang="en", **options):
        design = write_design(game(pieces or component(), languages=[lang]), {f"rules/{lang}.md": rules})
        result = printkit.build(design, tmp_path / "out", **options)
        assert result.findings == ()
        return result.folder, " ".join(
            " ".join(reading.page_texts(result.folder / f"guide-{lang}.pdf")).split()
        )

    return build


def spreads(pdf, page):
    """The left, top, right and bottom of each folded sheet, by the ticks round them."""
    ticks = [tick.bounds for tick in printed.ticks(pdf, page)]
    left, right = sorted({round(x0, 1) for x0, _, x1, _ in ticks if x1 - x0 < 0.01})
    levels = sorted({round(y0, 1) for _, y0, _, y1 in ticks if y1 - y0 < 0.01})
    return [(left, top, right, bottom) for top, bottom in pairwise(levels)]


def folios(pdf, page):
    """The left and right page number of each."""
    found = []
    for left, _, right, bottom in spreads(pdf, page):
        feet = [word for word in reading.words(pdf, page) if bottom - 8 < word.bottom < bottom]
        numbers = {
            word.left > (left + right) / 2: word.text.translate(DIGITS)
            for word in feet
            if word.text.isdigit()
        }
        found.append((numbers.get(False), numbers.get(True)))
    return found


@pytest.mark.parametrize("lang", ["en", "fa"])
def test_the_sheets_nest_into_a_booklet_that_opens_the_languages_way(build, lang):
    folder, _ = build("\n\n".join(f"# A\n\n{SENTENCES[lang] * 12}" for _ in range(7)), lang=lang)
    pdf, way = folder / f"rules-{lang}-box.pdf", -1 if lang == "fa" else 1
    assert [pair[::way] for pair in folios(pdf, 0)] == [("8", None), ("6", "3")]
    assert [pair[::way] for pair in folios(pdf, 1)] == [("2", "7"), ("4", "5")]
    assert spreads(pdf, 0) == spreads(pdf, 1)


def test_it_fits_the_box_is_legible_and_loses_no_word(build):
    words = [f"w{number}x" for number in range(400)]
    folder, guide = build(
        f"# A\n\n{' '.join(words[:380])}\n\n{{{{ back_cover() }}}}\n\n{' '.join(words[380:])}"
    )
    pdf = folder / "rules-en-box.pdf"
    width, depth = map(int, re.search(r"measures (\d+) × (\d+)", guide).groups())
    left, top, right, bottom = spreads(pdf, 0)[0]
    assert depth - 6 < (right - left) / 2 < depth and width - 6 < bottom - top < width
    with pdfplumber.open(pdf) as document:
        found = [word for page in document.pages for word in page.extract_words() if word["text"] in words]
    assert sorted(word["text"] for word in found) == sorted(words)
    assert min(word["height"] for word in found) >= 8
    assert "rules-en-box.pdf: on top of everything" in guide and "beside it" not in guide


def test_a_large_box_takes_the_booklet_itself(build):
    folder, guide = build("# A\n\nB\n", component(size=[160, 220], count=3))
    assert not (folder / "rules-en-box.pdf").exists()
    assert "rules-en-booklet.pdf: on top of everything" in guide


def test_rules_that_cannot_be_set_so_small_stay_beside_the_box(build):
    folder, guide = build(f"# A\n\n{'m' * 38}\n")
    assert not (folder / "rules-en-box.pdf").exists()
    assert "keep them beside it" in guide
