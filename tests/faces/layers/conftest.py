import io
import json
from functools import cached_property

import pdfplumber
import pytest
from shapely import Polygon

import printkit
from printkit.core.errors import InputError
from tests import reading

DPI = 200
HALVES = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1">'
    '<path d="M0 0h1v1H0z" fill="red"/><path d="M1 0h1v1H1z" fill="blue"/></svg>'
)
DOT = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><circle cx="2" cy="2" r="1" fill="red"/></svg>'
)


class Printed:
    """A finished PDF, measured in millimetres from a piece's top left."""

    def __init__(self, result):
        entry = json.loads((result.folder / "manifest.json").read_text())["files"][0]
        self.folder, self.pdf = result.folder, result.folder / entry["path"]
        self.codes = [finding.code for finding in result.findings]
        self._boxes = [Polygon(piece["outline"]).bounds for piece in entry["pieces"]]

    @cached_property
    def image(self):
        return reading.render(self.pdf, dpi=DPI)

    @cached_property
    def _words(self):
        return reading.words(self.pdf)

    def __call__(self, x, y, piece=0):
        return reading.pixel(self.image, self._boxes[piece][0] + x, self._boxes[piece][1] + y, DPI)

    def words(self, piece=0):
        left, top, right, bottom = self._boxes[piece]
        return {
            word.text: reading.Word(
                word.text, word.left - left, word.top - top, word.right - left, word.bottom - top
            )
            for word in self._words
            if left < word.left < right and top < word.top < bottom
        }

    def centre(self, word, piece=0):
        found = self.words(piece)[word]
        return (found.left + found.right) / 2, (found.top + found.bottom) / 2

    def points(self, word):
        return (self.words()[word].bottom - self.words()[word].top) / reading.MM

    @property
    def bitmaps(self):
        with pdfplumber.open(io.BytesIO(self.pdf.read_bytes())) as document:
            return len(document.pages[0].images)


@pytest.fixture
def square(write_design):
    """A design of 60 mm squares with those layers. `keys` go under the component, and `head` above it."""

    def square(*layers, keys="", head="", files=None, shape='shape = "rect"\nsize = 60'):
        front = ", ".join(f"{{ {layer} }}" for layer in layers)
        toml = f"{head}\n[components.cards]\n{shape}\n{keys}\nfront = [{front}]"
        return write_design(toml, {"art/halves.svg": HALVES, "art/dot.svg": DOT, **(files or {})})

    return square


@pytest.fixture
def printed(square):
    def printed(*layers, options=None, **design):
        folder = square(*layers, **design)
        return Printed(printkit.build(folder, folder.parent / "out", box=False, **(options or {})))

    return printed


@pytest.fixture
def found(square):
    """The findings of a check."""
    return lambda *layers, **design: printkit.check(square(*layers, **design), box=False)["findings"]


@pytest.fixture
def refused(square):
    def refused(*layers, **design):
        with pytest.raises(InputError) as caught:
            printkit.check(square(*layers, **design), box=False)
        return str(caught.value)

    return refused
