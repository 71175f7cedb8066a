"""Reading finished PDFs back with independent readers. Lengths are millimetres from the top left.

Every `pdf` is a path or the file's bytes, and pages count from 0.
"""

import io
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pdfplumber
import pypdf
import pypdfium2

from printkit.graphics.formats.pdf.writer import write_pdf

MM = 25.4 / 72


class Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


def pdf_bytes(pages, **options):
    file = io.BytesIO()
    write_pdf(pages, file, **{"title": "Test", **options})
    return file.getvalue()


def _data(pdf):
    return pdf if isinstance(pdf, bytes) else Path(pdf).read_bytes()


def reader(pdf):
    return pypdf.PdfReader(io.BytesIO(_data(pdf)), strict=True)


def page_sizes(pdf):
    return [(float(page.mediabox.width) * MM, float(page.mediabox.height) * MM) for page in reader(pdf).pages]


def render(pdf, page=0, dpi=150):
    """One page as a Pillow RGB image."""
    with closing(pypdfium2.PdfDocument(_data(pdf))) as document:
        return document[page].render(scale=dpi / 72).to_pil().convert("RGB")


def pixel(image, x, y, dpi=150):
    return image.getpixel((int(x * dpi / 25.4), int(y * dpi / 25.4)))


def ink_box(image, dpi=150):
    """Left, top, right and bottom of all that is not white, or None."""
    box = image.convert("L").point(lambda grey: 255 * (grey < 200)).getbbox()
    return box and tuple(edge * 25.4 / dpi for edge in box)


def page_texts(pdf):
    """Each page's text as pdfium copies it."""
    with closing(pypdfium2.PdfDocument(_data(pdf))) as document:
        return [page.get_textpage().get_text_range().replace("\r\n", "\n") for page in document]


def glyph_rows(pdf, page=0):
    """The characters of each baseline from left to right, as they are seen, top row first."""
    rows = {}
    with pdfplumber.open(io.BytesIO(_data(pdf))) as document:
        for char in document.pages[page].chars:
            rows.setdefault(round(-char["matrix"][5], 1), []).append(char)
    return [sorted(rows[baseline], key=lambda char: round(char["x0"], 2)) for baseline in sorted(rows)]


def seen_lines(pdf, page=0):
    """Each line from left to right; Persian therefore comes out backwards."""
    return ["".join(char["text"] for char in row) for row in glyph_rows(pdf, page)]


def words(pdf, page=0):
    """Upright words with their boxes, line by line from the left. Persian words are spelt forwards."""
    found = []
    for row in glyph_rows(pdf, page):
        groups = [[]]
        for char in row:
            if char["text"].isspace() or (
                groups[-1] and char["x0"] - groups[-1][-1]["x1"] > char["size"] / 5
            ):
                groups.append([])
            if not char["text"].isspace():
                groups[-1].append(char)
        for group in filter(None, groups):
            text = "".join(char["text"] for char in group)
            backwards = any("\u0600" <= letter <= "\u06ff" and letter.isalpha() for letter in text)
            box = group[0]["x0"], group[0]["top"], group[-1]["x1"], group[0]["bottom"]
            found.append(Word(text[::-1] if backwards else text, *(edge * MM for edge in box)))
    return found
