"""Small designs whose pieces can be told apart on the page, and ways to measure what was printed."""

import io
import json
from contextlib import nullcontext
from unittest import mock

import pdfplumber
from shapely import LineString, Polygon

import printkit
from tests.reading import MM

SHAPES = {
    "poker": 'shape = "rect"\nsize = "poker"',
    "hex": 'shape = "hex"\nsize = 45',
    "coin": 'shape = "circle"\nsize = 30',
    "flower": 'shape = "polyhex"\nsize = 46\ncells = [[0,0],[0,-1],[1,-1],[1,0],[0,1],[-1,1],[-1,0]]',
    "hook": 'shape = "polyhex"\nsize = 22\ncells = [[0,0],[0,1],[0,2],[1,2]]',
}


def color_of(number, side):
    return (10 + number * 5, 40, 200) if side == "front" else (10 + number * 5, 200, 40)


def deck(shape, count, back=True):
    """Each face is filled with `color_of` its number, and its trim is traced by an unseen line."""
    layers = (
        '[{{ type = "fill", fill = "#{{{{ \'%02X\' | format(10 + number * 5) }}}}{}" }}, '
        '{{ type = "outline", stroke = "#FF00FF", stroke_width = 0.001 }}]'
    )
    sides = f"front = {layers.format('28C8')}\n" + (f"back = {layers.format('C828')}\n" if back else "")
    return f"[components.cards]\n{SHAPES.get(shape, shape)}\nrange = [1, {count}]\n{sides}"


def without_guides():
    """Setting a guide takes longer than all the sheets of a small design."""
    return mock.patch("printkit.building.build.make_guides")


def build(folder, guide=False, box=False, **options):
    """The first file's path and its entry in the manifest."""
    with nullcontext() if guide else without_guides():
        result = printkit.build(folder, folder.parent / "out", box=box, **options)
    entry = json.loads((result.folder / "manifest.json").read_text())["files"][0]
    return result.folder / entry["path"], entry


def _paths(pdf, page):
    with pdfplumber.open(io.BytesIO(pdf.read_bytes())) as document:
        drawn = document.pages[page]
        return drawn.lines + drawn.rects + drawn.curves


def _in_mm(path):
    return [(x * MM, y * MM) for x, y in path["pts"]]


def traced(pdf, page):
    """The trims that `deck` traces, as the PDF has them."""
    return [
        Polygon(_in_mm(path))
        for path in _paths(pdf, page)
        if tuple(path["stroking_color"] or ()) == (1, 0, 1) and path["stroke"]
    ]


def ticks(pdf, page):
    black = (path for path in _paths(pdf, page) if path["stroke"] and not any(path["stroking_color"] or ()))
    return [LineString(_in_mm(path)) for path in black]


def outlines(entry, page=None, side=None):
    return [
        Polygon(piece["outline"])
        for piece in entry["pieces"]
        if page in (None, piece["page"]) and side in (None, piece["side"])
    ]
