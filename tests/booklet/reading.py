"""Booklets made for a test, and read back with an independent PDF library."""

import io
import re
from functools import cache

import pdfplumber
import pypdfium2

from printkit.building.outputs.booklets import set_booklet
from printkit.faces.loading import load
from printkit.sheets.options import PAPERS

MM = 72 / 25.4
DESIGN = """
[game]
name = { en = "Trial", bg = "Проба", fa = "آزمون" }
languages = ["en", "bg", "fa"]

[rules]
hand = 5
motto = "**1. <b>a|b</b>** :coin: {% raw %}{{ 7*7 }}{% endraw %} `x` [a](b)"

[components.cards]
shape = "rect"
size = [30, 40]
items = [{ id = "r", tint = "#FF0000" }, { id = "g", tint = "#00FF00" }, { id = "b", tint = "#0000FF" }]

[[components.cards.front]]
type = "fill"
fill = "{{ tint }}"

[[components.cards.front]]
type = "rect"
box = [2, 2, 6, 6]
fill = "#FFFF00"
"""


@cache
def bundled(name, lang, *overrides, paper="a4", ink="full"):
    """The reading form and the folding form."""
    files, findings = booklet_files(load(name, overrides=overrides), lang, PAPERS[paper], ink)
    assert findings == []
    return files[f"rules-{lang}.pdf"], files[f"rules-{lang}-booklet.pdf"]


def texts(pdf):
    """Each page's text, on one line."""
    with pypdfium2.PdfDocument(pdf) as document:
        return [re.sub(r"\s+", " ", page.get_textpage().get_text_range()) for page in document]


def words(pdf, page):
    """Each word of a page with its box in points. Persian words are put back in reading order."""
    with pdfplumber.open(io.BytesIO(pdf)) as document:
        found = document.pages[page].extract_words(x_tolerance=1)
    return {(w["text"][::-1] if re.search("[آ-ی]", w["text"]) else w["text"]): w for w in reversed(found)}


def image(pdf, page, scale=1):
    with pypdfium2.PdfDocument(pdf) as document:
        return document[page].render(scale=scale).to_pil().convert("RGB")


def centre_of(picture, color):
    """The mean position of the pixels of exactly one colour, or None."""
    data = picture.tobytes()
    hits = [at // 3 for at in range(0, len(data), 3) if data[at : at + 3] == bytes(color)]
    if not hits:
        return None
    return sum(at % picture.width for at in hits) / len(hits), sum(at // picture.width for at in hits) / len(
        hits
    )


def booklet_files(design, lang, paper, ink):
    booklet, findings = set_booklet(design, lang, paper, ink)
    return booklet.files() if booklet else {}, findings
