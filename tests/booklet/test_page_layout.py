"""Page sizes, columns, figures with text beside them, and wide tables."""

import io

import pdfplumber
import pypdf
import pytest
from PIL import Image

from printkit.core.errors import InputError
from printkit.sheets.options import PAPERS
from tests.booklet.reading import DESIGN, MM, texts, words

SIDES = pytest.mark.parametrize(("lang", "forward"), [("en", 1), ("fa", -1)])


def with_pages(keys):
    return f"{DESIGN}\n[booklet]\n{keys}\n"


def map_file():
    file = io.BytesIO()
    Image.new("RGB", (1000, 500), "red").save(file, "png")
    return {"art/map.png": file.getvalue()}


def read(pdf, page, what):
    with pdfplumber.open(io.BytesIO(pdf)) as document:
        return document.pages[page].images if what == "images" else document.pages[page].extract_words()


@pytest.mark.parametrize(
    ("size", "paper", "page", "sheet"),
    [
        ("[200, 200]", "a4", (200, 200), (420, 297)),
        ('"200x200mm"', "letter", (200, 200), (431.8, 279.4)),
        ('"A4"', "a4", (210, 297), (420, 297)),
        ('"a5"', "a4", (148.5, 210), (297, 210)),
        ("[90, 100]", "a4", (90, 100), (297, 210)),
    ],
)
def test_a_page_has_its_size_and_folds_from_paper_that_holds_it(attempt, size, paper, page, sheet):
    files, findings = attempt("# Play\n\nDeal.", design=with_pages(f"size = {size}"), paper=PAPERS[paper])
    assert findings == []
    for name, wanted in (("rules-en.pdf", page), ("rules-en-booklet.pdf", sheet)):
        box = pypdf.PdfReader(io.BytesIO(files[name])).pages[0].mediabox
        assert (box.width / MM, box.height / MM) == pytest.approx(wanted, abs=0.01)
    read_at = words(files["rules-en.pdf"], 0)["Trial"]
    front = [word for word in read(files["rules-en-booklet.pdf"], 0, "words") if word["text"] == "Trial"]
    assert max(word["x0"] for word in front) == pytest.approx(read_at["x0"] + sheet[0] / 2 * MM, abs=0.1)


def test_a_size_that_cannot_be_is_named(attempt):
    with pytest.raises(InputError, match=r"booklet\.size: a page cannot be 20 × 20 mm"):
        attempt("Deal.", design=with_pages("size = [20, 20]"))
    (finding,) = attempt("Deal.", design=with_pages("size = 100\ncolumns = 2"))[1]
    assert finding.where.endswith("booklet.columns") and "too narrow" in finding.message


@SIDES
def test_columns_are_full_and_the_last_two_end_level(booklet, lang, forward):
    text = "".join(f"## head{n}\n\nfirst{n} " + "some words " * (11 + n * 7 % 30) + "\n\n" for n in range(36))
    pdf = booklet(text, lang, design=with_pages("size = 200\ncolumns = 2"))
    count = len(texts(pdf))
    for page in range(1, count - 1):
        body = [word for word in read(pdf, page, "words") if word["bottom"] < 184 * MM]
        first = [word for word in body if forward * (word["x0"] - 100 * MM) < 0]
        second = [word for word in body if word not in first]
        numbers = [
            [int(word["text"][4:]) for word in side if "head" in word["text"]] for side in (first, second)
        ]
        assert max(numbers[0]) < min(numbers[1])
        for side, headings in zip((first, second), numbers, strict=True):
            assert {f"first{n}" for n in headings} <= {word["text"] for word in side}
        bottoms = [max(word["bottom"] for word in side) / MM for side in (first, second)]
        assert abs(bottoms[0] - bottoms[1]) < 20
        assert page == count - 2 or min(bottoms) > 160


def test_a_page_break_skips_the_second_column(booklet):
    pages = texts(booklet("one\n\n{{ page_break() }}\n\ntwo", design=with_pages("columns = 2")))
    assert "one" in pages[1] and "two" in pages[2]


@pytest.mark.parametrize(
    ("marks", "width"),
    [
        ("{width=40%}", 49.8),
        ("{width=3cm}", 30),
        ('{width="2in"\nheight="1in"}', 50.8),
        ("{height=96px}", 50.8),
    ],
)
def test_a_figure_has_the_width_that_it_is_given(booklet, marks, width):
    pdf = booklet(f"![Map](art/map.png){marks}\n\n{{{{ page_break() }}}}\n\nx", files=map_file())
    (picture,) = read(pdf, 1, "images")
    assert picture["width"] / MM == pytest.approx(width, abs=0.1)
    assert "{" not in texts(pdf)[1]


@SIDES
@pytest.mark.parametrize(("side", "after"), [("start", 1), ("end", -1)])
def test_text_stands_beside_a_figure_and_then_runs_under_it(booklet, lang, forward, side, after):
    text = f"![](art/map.png){{width=40% .{side}}} beside " + "word " * 70 + "\n\n" + "under " * 40
    pdf = booklet(text, lang, files=map_file())
    (picture,), found = read(pdf, 1, "images"), read(pdf, 1, "words")
    beside = [word for word in found if word["text"] in ("beside", "word")]
    under = [word for word in found if word["text"] == "under"]
    assert beside[0]["top"] == pytest.approx(picture["top"], abs=8)
    if forward * after > 0:
        assert min(word["x0"] for word in beside) > picture["x1"]
    else:
        assert max(word["x1"] for word in beside) < picture["x0"]
    assert under[0]["top"] > picture["bottom"]
    assert max(word["x1"] for word in under) - min(word["x0"] for word in under) > 110 * MM


def test_what_a_converter_leaves_round_pictures_and_links(booklet):
    address = "https://example.org/river"
    pdf = booklet(f"![Map](art/map.png)\\\n\nAt [{address}]({address}).", files=map_file())
    assert read(pdf, 1, "images")[0]["width"] > 60 * MM
    assert texts(pdf)[1].count(address) == 1 and "\\" not in texts(pdf)[1]


def test_an_unknown_mark_after_a_picture_is_named(attempt):
    (finding,) = attempt("![Map](art/map.png){.left}", files=map_file())[1]
    assert finding.code == "booklet-markup" and ".start" in finding.message


@pytest.mark.parametrize(("count", "parts"), [(8, 1), (24, 4)])
def test_a_wide_table_shrinks_or_is_split_with_its_first_column_repeated(booklet, count, parts):
    head = "".join(f" h{n} |" for n in range(count))
    cells = "".join(f" cell{n:03} |" for n in range(count))
    pdf = booklet(f"| Roll |{head}\n|-|{'-|' * count}\n| Catch |{cells}")
    found = words(pdf, 1)
    assert texts(pdf)[1].count("Catch") == parts
    for n in range(count):
        assert found[f"h{n}"]["x0"] == pytest.approx(found[f"cell{n:03}"]["x0"], abs=0.1)
        assert 0 < found[f"cell{n:03}"]["top"] - found[f"h{n}"]["top"] < 30
        assert found[f"cell{n:03}"]["x1"] < (148.5 - 12) * MM
