"""Every page number that a booklet prints is read back from the PDF, and its target is looked for there."""

import io
import re
from itertools import groupby
from random import Random

import pdfplumber
import pypdf
import pytest

from printkit.booklet.source import booklet_source
from printkit.building.outputs.small_booklet import small_pages
from printkit.faces.drawing import RenderContext
from printkit.faces.loading import load
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.sheets.options import PAPERS
from tests.booklet.reading import DESIGN, booklet_files, texts, words

FILLER = {"en": "some words ", "bg": "няколко думи ", "fa": "چند واژه "}
HEADINGS, TERMS = 9, 5


def random_rules(random, lang):
    """`headN` is a heading and `toN` leads to it. `termN` is defined under `defN`, and `termN` uses it."""

    def sentence():
        target = random.randrange(HEADINGS)
        filler = FILLER[lang] * random.randrange(1, 22)
        return f"{filler}[to{target}](#h{target}) {FILLER[lang]}term{random.randrange(TERMS)} {filler}"

    text = "{{ contents(3) }}\n\nendcontents\n\n"
    for number in range(HEADINGS):
        text += f"{'#' * random.randint(1, 3)} head{number} {{#h{number}}}\n\n"
        for _ in range(2):
            picture = f'![]({{{{ piece("cards") }}}}){{width={random.randrange(15, 40)}% .end}}'
            shapes = ["@ @", "- @\n- @", "> [!TIP]\n> @", "| a | b |\n|-|-|\n| x | @ |", f"{picture}\n\n@"]
            text += re.sub("@", lambda _: sentence(), random.choice(shapes)) + "\n\n"
        text += "{{ page_break() }}\n\n" * (random.random() < 0.15)
    for number in range(TERMS):
        text += f"term{number}\n: def{number} {FILLER[lang] * 5}\n\n"
    return text + "startindex\n\n{{ index() }}\n"


def read_pages(pdf, rtl, across=1):
    """By the number in each page's foot, its words in reading order."""
    pages = {}
    with pdfplumber.open(io.BytesIO(pdf)) as document:
        for sheet in document.pages:
            found = sheet.extract_words(use_text_flow=True, x_tolerance=1)
            for _, half in groupby(found, lambda word, width=sheet.width: word["x0"] * across // width):
                text = []
                for _, line in groupby(half, lambda word: round(word["bottom"] / 4)):
                    text += [word["text"] for word in sorted(line, key=lambda word: word["x0"], reverse=rtl)]
                # The foot holds the game's name and the number, in either order.
                folio = [word for word in text[-2:] if word.isdecimal()]
                if folio and not {"Trial", "Проба", "آزمون"[::-1]}.isdisjoint(text[-2:]):
                    pages[int(folio[0])] = " ".join(text[:-2])
    return dict(sorted(pages.items()))


def listed_pages(text):
    """The numbers of an index's entry, with its ranges filled in."""
    pages = set()
    for first, last in re.findall(r"(\d+)(?:(?:–| ات ،?)(\d+))?", text):
        pages.update(range(int(first), int(last or first) + 1))
    return pages


def check_numbers(pages, source, lang):
    def page_of(word, body):
        (number,) = (number for number, text in body.items() if word in text.split())
        return number

    whole = " ".join(f"<{number}> {text}" for number, text in pages.items())
    contents, middle, index = re.split("endcontents|startindex", whole)
    opening_page = re.findall(r"<(\d+)>", contents)[-1]
    body = {int(number): text for number, text in re.findall(r"<(\d+)>([^<]*)", f"<{opening_page}>{middle}")}
    contents, middle, index = (re.sub(r"<\d+>", "", part) for part in (contents, middle, index))
    references = re.findall(r"to(\d)\D+(\d+)", middle)
    entries = re.findall(r"head(\d) +(\d+)", contents)
    assert (len(references), len(entries)) == (source.count("[to"), HEADINGS)
    for target, printed in references + entries:
        assert int(printed) == page_of(f"head{target}", body)
        assert printed.isascii() == (lang != "fa")
    entries = re.findall(r"term(\d)([^t]*)", index)
    assert [int(term) for term, _ in entries] == list(range(TERMS))
    for term, printed in entries:
        used = {number for number, text in body.items() if f"term{term}" in text}
        assert listed_pages(printed) == used and page_of(f"def{term}", body) in used


@pytest.mark.parametrize(
    ("seed", "lang", "pages"),
    [
        (0, "en", ""),
        (1, "bg", "size = [110, 150]"),
        (2, "fa", ""),
        (3, "en", "size = [170, 140]\ncolumns = 2"),
        (4, "bg", "columns = 2"),
        (5, "fa", "size = 160\ncolumns = 2"),
    ],
)
def test_every_number_is_true_in_every_form(write_design, seed, lang, pages):
    source = random_rules(Random(seed), lang)
    design = load(write_design(f"{DESIGN}\n[booklet]\n{pages}", {f"rules/{lang}.md": source}))
    files, findings = booklet_files(design, lang, PAPERS["a4"], "full")
    assert findings == []
    check_numbers(read_pages(files[f"rules-{lang}.pdf"], lang == "fa"), source, lang)
    if seed < 3:
        check_numbers(read_pages(files[f"rules-{lang}-booklet.pdf"], lang == "fa", across=2), source, lang)
        small, boxed = io.BytesIO(), booklet_source(design, lang)
        sheets = small_pages(boxed.text, boxed.where, RenderContext(design, lang), [(95, 130)], {})
        write_pdf(sheets, small, title="")
        check_numbers(read_pages(small.getvalue(), lang == "fa"), source, lang)


def test_a_reference_prints_its_page_and_can_be_clicked(booklet):
    text = "See [Scoring](#scoring) (or [](#end)).\n\n{{ page_break() }}\n# Scoring\n\n## The end {#end}\n\nx"
    pdf = booklet(text)
    assert "See Scoring (page 3) (or The end, page 3)." in texts(pdf)[1]
    reader = pypdf.PdfReader(io.BytesIO(pdf))
    link = reader.pages[1]["/Annots"][0].get_object()
    assert reader.get_page_number(link["/Dest"][0].get_object()) == 2
    word, (left, bottom, _, top) = words(pdf, 1)["Scoring"], link["/Rect"]
    assert left == pytest.approx(word["x0"], abs=0.5)
    assert bottom < reader.pages[1].mediabox.height - word["top"] - 5 < top


def test_a_spare_page_before_the_text_and_the_back_cover_are_counted(attempt):
    files, _ = attempt(
        "# Play\n\n[Here](#play), [there](#sum).\n\n{{ back_cover() }}\n\n# Sum\n\n[Go](#play)"
    )
    pages = texts(files["rules-en.pdf"])
    assert "In the box" in pages[1]
    assert "Here (page 3), there (back cover)." in pages[2] and "Go (page 3)" in pages[3]


def test_a_number_that_moves_its_own_target_settles(booklet):
    """Here "page 2" takes several lines, which push the target to page 3, and "page 3" does not."""
    catalogue = {"languages/en.toml": "[booklet]\npage = \"{{ 'long-words-' * 20 * (page == 2) }}p{page}\""}
    printed = set()
    for lines in range(23, 27):
        text = "[go](#target)\n\n" + "line\n\n" * lines + "Target {#target}"
        pages = texts(booklet(text, files=catalogue))
        (number,) = re.findall(r"p(\d)\)", " ".join(pages))
        assert "Target" in pages[int(number) - 1]
        printed.add(number)
    assert "3" in printed


def test_a_missing_target_is_named_and_prints_no_page(attempt):
    files, (finding,) = attempt("# Scoring\n\nSee\n[Gone](#scorring).")
    assert (finding.level, finding.code, finding.where) == (
        "warning",
        "booklet-reference",
        "rules/en.md, line 4",
    )
    assert 'Did you mean "scoring"?' in finding.message
    assert "See Gone." in " ".join(texts(files["rules-en.pdf"]))


def test_names_follow_other_markdown_tools(booklet):
    links = "[a](#step-1-set-up) [b](#step-1-set-up-1) [c](#%D0%A5%D0%BE%D0%B4)"
    text = f"{links}\n\n# Step 1: *Set up*\n\n{{{{ page_break() }}}}\n# Step 1: Set up\n\n## Ход\n\nx"
    assert "a (page 2) b (page 3) c (page 3)" in texts(booklet(text))[1]


@pytest.mark.parametrize(
    ("lang", "ordered"),
    [
        ("en", ["apple", "Éclair", "egg", "Zone"]),
        ("bg", ["иго", "Йод", "ъгъл", "Ябълка"]),
        ("fa", ["آب", "پل", "تاس", "چرخ", "کارت", "گل", "لب", "وقت", "هدف"]),
    ],
)
def test_the_index_is_in_the_order_of_the_language(booklet, lang, ordered):
    glossary = "".join(f"{term}\n: x\n\n" for term in reversed(ordered))
    found = words(booklet(glossary + "{{ page_break() }}\n\n{{ index() }}", lang), 2)
    assert sorted(ordered, key=lambda term: found[term]["top"]) == ordered


@pytest.mark.parametrize(
    ("lang", "term", "use", "other"),
    [
        ("en", "Gold coin", "gold coins", "gold"),
        ("bg", "Карта", "картите", "картина"),
        ("fa", "کارت", "کارت‌ها", "کارتن"),
    ],
)
def test_the_index_knows_endings_and_links(booklet, lang, term, use, other):
    text = "\n\n{{ page_break() }}\n\n".join([f"{term} {{#t}}\n: x", use, other, "[y](#t)", "{{ index() }}"])
    assert sorted(map(int, re.findall(r"\d+", texts(booklet(text, lang))[5]))) == [2, 3, 5, 6]


def test_a_language_without_the_phrase_still_gets_its_booklet(attempt):
    design = DESIGN.replace('["en", "bg", "fa"]', '["de"]').replace("en = ", "de = ")
    catalogue = {"languages/de.toml": '[booklet]\nrules = "Regeln"\nplayers = "Personen"\nbox = "Inhalt"'}
    files, (finding,) = attempt("# Zug\n\n[Zug](#zug)", "de", design=design, files=catalogue)
    assert (finding.code, finding.where) == ("translation-missing", "languages/de.toml, booklet.page")
    assert "Zug (page 3)" in texts(files["rules-de.pdf"])[2]
