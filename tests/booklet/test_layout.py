import io
from random import Random

import pdfplumber
import pypdf
import pytest
from PIL import ImageStat

from printkit.sheets.options import PAPERS, Paper
from tests.booklet.reading import MM, centre_of, image, texts, words

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
SIDES = pytest.mark.parametrize(("lang", "forward"), [("en", 1), ("fa", -1)])


def test_persian_words_run_from_the_right(booklet):
    found = words(booklet("یک دو سه چهار", "fa"), 1)
    lefts = [found[word]["x0"] for word in ("یک", "دو", "سه", "چهار")]
    assert lefts == sorted(lefts, reverse=True)
    assert found["یک"]["x1"] / MM == pytest.approx(148.5 - 12, abs=0.3)


@SIDES
def test_lists_and_tables_follow_the_reading_direction(booklet, lang, forward):
    found = words(booklet("7. aa\n   - bb\n\n| cc | dd |\n|---|---|\n| ee | ff |", lang), 1)
    start = {word: forward * box["x0" if forward > 0 else "x1"] for word, box in found.items()}
    assert start["۷" if lang == "fa" else "7"] < start["aa"] < start["bb"]
    assert start["cc"] < start["dd"]
    assert start["ee"] == pytest.approx(start["cc"], abs=0.1)


@SIDES
@pytest.mark.parametrize(
    "text", ['![a]({{ piece("cards", "r") }}) -> ![b]({{ piece("cards", "b") }})', '{{ pieces("cards") }}']
)
def test_steps_follow_the_reading_direction(booklet, text, lang, forward):
    page = image(booklet(text, lang), 1)
    assert forward * (centre_of(page, BLUE)[0] - centre_of(page, RED)[0]) > 50


@SIDES
def test_a_sample_follows_the_reading_direction(booklet, lang, forward):
    page = image(booklet('{{ sample("cards") }}', lang), 1)
    assert forward * (centre_of(page, BLUE)[0] - centre_of(page, RED)[0]) > 50


@SIDES
def test_reading_order_moves_pieces_with_their_marks_and_flips_none(booklet, lang, forward):
    placed = 'piece("cards", "r"), piece("cards", "b", x=40), mark("label", [40, 26], text="zz")'
    pdf = booklet("{{ reading_order(arrange(" + placed + ")) }}", lang)
    page, label = image(pdf, 1), words(pdf, 1)["zz"]
    red, blue = centre_of(page, RED)[0], centre_of(page, BLUE)[0]
    assert forward * (blue - red) > 50
    assert (label["x0"] + label["x1"]) / 2 == pytest.approx(blue, abs=3)
    assert centre_of(page, YELLOW)[0] < (red + blue) / 2 - 15


def test_pieces_and_arrangements_are_never_mirrored(booklet):
    page = image(booklet('{{ arrange(piece("cards", "r"), piece("cards", "b", x=40)) }}', "fa"), 1)
    red, blue = centre_of(page, RED)[0], centre_of(page, BLUE)[0]
    assert red < blue
    assert centre_of(page, YELLOW)[0] < (red + blue) / 2 - 20


def test_an_icon_stands_between_its_words(booklet):
    coin = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0H9V9H0z" fill="#0f0"/></svg>'
    )
    pdf = booklet("Pay :coin: now", files={"art/coin.svg": coin})
    found, (x, y) = words(pdf, 1), centre_of(image(pdf, 1), GREEN)
    assert found["Pay"]["x1"] < x < found["now"]["x0"]
    assert found["Pay"]["top"] < y < found["Pay"]["bottom"]


def test_bulgarian_is_hyphenated_and_english_is_not(booklet):
    with pdfplumber.open(io.BytesIO(booklet("последователността " * 60, "bg"))) as pdf:
        assert any(line.endswith("-") for line in pdf.pages[1].extract_text().split("\n"))
    assert texts(booklet("responsibilities nevertheless " * 30))[1].count("responsibilities") == 30


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_stranded_split_lost_or_outside_the_margins(booklet, seed):
    random, parts = Random(seed), []
    for n in range(14):
        filler = "some words " * random.randrange(1, 70)
        body = [
            f"first{n} {filler}",
            f"- first{n}\n  1. {filler}",
            f"> [!TIP] first{n}\n> {filler}",
            f"| first{n} | b |\n|---|---|\n" + "| x | y |\n" * random.randrange(1, 12),
            f'![first{n}]({{{{ picture(piece("cards", "r"), height={random.randrange(10, 400)}) }}}})',
        ]
        parts.append(f"{'#' * random.randint(1, 3)} head{n}\n\n{random.choice(body)}\n\n")
    pdf = booklet("".join(parts))
    pages = [text.split() for text in texts(pdf)]
    assert sum(page.count("words") for page in pages) == "".join(parts).count("words")
    for n in range(14):
        (page,) = (page for page in pages if f"head{n}" in page)
        assert f"first{n}" in page
    for at in range(1, len(pages) - 1):
        page = image(pdf, at, 0.5)
        left, top, right, _ = (edge * 2 / MM for edge in page.point(lambda value: 255 - value).getbbox())
        assert min(left, top, 148.5 - right) > 11
        between_text_and_foot = page.crop((0, round(194 * MM / 2), page.width, round(195.5 * MM / 2)))
        assert between_text_and_foot.convert("L").getextrema() == (255, 255)


def test_a_long_table_repeats_its_header(booklet):
    pages = texts(booklet("| Name |\n|---|\n{% for n in range(50) %}\n| row{{ n }} |\n{% endfor %}\n"))[1:-1]
    assert len(pages) == 2
    assert all(page.startswith("Name") for page in pages)
    assert sum(page.count("row") for page in pages) == 50


def test_many_captioned_pictures_wrap(booklet):
    pdf = booklet('{% for n in range(12) %}\n![Caption{{ n }}]({{ piece("cards") }})\n{% endfor %}\n')
    found = words(pdf, 1)
    assert found["Caption0"]["top"] == found["Caption1"]["top"] < found["Caption11"]["top"]


def test_bookmarks_and_page_numbers(booklet):
    pdf = booklet("## One\n\na\n\n{{ page_break() }}\n# Two\n\n### Three\n\nb")
    reader = pypdf.PdfReader(io.BytesIO(pdf))
    one, two, (three,) = reader.outline
    marks = [(mark.title, reader.get_destination_page_number(mark)) for mark in (one, two, three)]
    assert marks == [("One", 1), ("Two", 2), ("Three", 2)]
    assert words(pdf, 1)["2"]["x0"] < 20 * MM < 130 * MM < words(pdf, 2)["3"]["x0"]


def test_a_plain_text_fills_a_sheet(attempt):
    pages = texts(attempt("# Play\n\nDeal {{ rules.hand }}.")[0]["rules-en.pdf"])
    assert len(pages) == 4
    for page, expected in zip(pages, ["Rules of play", "× 3", "Deal 5.", "2–4 players"], strict=True):
        assert expected in page


def test_low_ink_fills_no_large_area(attempt):
    def ink(mode):
        pdf = attempt("# Play\n\n> [!TIP]\n> Deal.", ink=mode)[0]["rules-en.pdf"]
        return [1 - ImageStat.Stat(image(pdf, page, 0.5).convert("L")).mean[0] / 255 for page in (0, 2)]

    assert all(low < full / 2 for low, full in zip(ink("low"), ink("full"), strict=True))


@pytest.mark.parametrize(
    ("paper", "size", "warnings"),
    [
        (PAPERS["a4"], (148.5, 210), 0),
        (PAPERS["letter"], (139.7, 215.9), 0),
        (PAPERS["a3"], (210, 297), 0),
        (Paper("small", 100, 150), (148.5, 210), 1),
    ],
)
def test_pages_are_half_the_paper(attempt, paper, size, warnings):
    files, findings = attempt("Play.", paper=paper)
    assert [finding.level for finding in findings] == ["warning"] * warnings
    for name, across in (("rules-en.pdf", 1), ("rules-en-booklet.pdf", 2)):
        box = pypdf.PdfReader(io.BytesIO(files[name])).pages[0].mediabox
        assert (box.width / MM / across, box.height / MM) == pytest.approx(size, abs=0.01)
