import json
from collections import Counter

import numpy as np
import pytest
from shapely import Point, Polygon, affinity, union_all

import printkit
from tests import reading
from tests.sheets.printed import build, deck, outlines

# Two pixels to a millimetre, so that parts can be laid together without rounding.
DPI = 50.7999
BOARD = """
[components.board]
shape = "rect"
size = {size}
front = [
  {{ type = "fill", fill = "teal" }},
  {{ type = "circle", at = [170, 120], radius = 100, fill = "red" }},
  {{ type = "polygon", points = [[0, 0], [390, 60], [30, 280]], fill = "gold", opacity = 0.5 }},
]
back = [
  {{ type = "fill", fill = "navy" }},
  {{ type = "polygon", points = [[9, 0], [390, 200], [99, 280]], fill = "lime" }},
]
"""


def cut_out(pdf, piece):
    """With a millimetre of its bleed, which must carry on into the next part."""
    box = [round(edge * 2) for edge in Polygon(piece["outline"]).buffer(1).bounds]
    return reading.render(pdf, piece["page"] - 1, DPI).crop(box)


@pytest.mark.parametrize(
    ("size", "columns", "rows", "sheets"), [([420, 420], 2, 5, 5), ([390, 280], 2, 1, 2)]
)
def test_parts_make_the_whole_board_again_on_both_sides(write_design, size, columns, rows, sheets):
    design = write_design(BOARD.format(size=size))
    pdf, entry = build(design, box=False, layout="single")
    wholes = [np.asarray(cut_out(pdf, piece), int) for piece in entry["pieces"]]
    pdf, entry = build(design, box=False)
    assert entry["sheets"] == sheets
    width, height, turned = size[0] // columns, size[1] // rows, np.greater(*reading.page_sizes(pdf)[0])
    for piece in entry["pieces"]:
        row, column = divmod(piece["part"] - 1, columns)
        is_back = piece["side"] == "back"
        assert Polygon(piece["outline"]).area == pytest.approx(width * height)
        part = np.asarray(cut_out(pdf, piece).rotate(180 * (is_back and turned)), int)
        left, top = 2 * width * (columns - 1 - column if is_back else column), 2 * height * row
        wanted = wholes[is_back][top : top + 2 * height + 4, left : left + 2 * width + 4]
        assert abs(part - wanted).max() < 30


@pytest.mark.parametrize(
    ("shape", "parts", "sheets"),
    [('shape = "rect"\nsize = [300, 300]', 6, 3), ('shape = "circle"\nsize = 420', 6, 6)],
)
def test_more_parts_are_made_only_to_save_a_sheet(write_design, shape, parts, sheets):
    _, entry = build(write_design(deck(shape, 1, back=False)), box=False)
    assert (len(entry["pieces"]), entry["sheets"]) == (parts, sheets)


def test_each_join_has_its_letter_beside_both_of_its_edges(write_design):
    pdf, entry = build(write_design(deck('shape = "rect"\nsize = [420, 420]', 1, back=False)), box=False)
    places = {}
    for piece in entry["pieces"]:
        trim, (row, column) = Polygon(piece["outline"]), divmod(piece["part"] - 1, 2)
        for word in reading.words(pdf, piece["page"] - 1):
            at = Point((word.left + word.right) / 2, (word.top + word.bottom) / 2)
            if len(word.text) == 1 and word.text.isupper() and trim.distance(at) < 5:
                assert trim.distance(at) > 2
                whole = affinity.translate(at, 210 * column - trim.bounds[0], 84 * row - trim.bounds[1])
                places.setdefault(word.text, []).append(whole)
    assert sorted(places) == list("ABCDEFGHIJKLM")
    assert all(first.distance(second) == pytest.approx(7.5, abs=1) for first, second in places.values())


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ('shape = "circle"\nsize = 400', {}),
        ('shape = "hex"\nsize = 300', {"duplex": "fold", "marks": "silhouette"}),
        ('shape = "rect"\nsize = [500, 300]\nradius = 20', {"duplex": "fold"}),
        ('shape = "rect"\nsize = [500, 100]\nradius = 50', {"layout": "tight"}),
        ('shape = "polyhex"\nsize = 250\ncells = [[0, 0], [1, 0]]', {}),
        ('shape = "path"\nsize = 450\noutline = "M0 0H2V7H7V0H9V9H0Z M.5 7.5h1v1h-1Z"', {}),
    ],
)
def test_any_shape_is_split_with_nothing_lost(write_design, shape, options):
    design = write_design(deck(shape, 1))
    outer, *holes = printkit.load(design).components["cards"].shape.outline.loops
    whole = Polygon(outer, holes)
    pdf, entry = build(design, box=False, **options)
    fronts = [
        Polygon(each["outline"], each.get("holes")) for each in entry["pieces"] if each["side"] == "front"
    ]
    assert sum(part.area for part in fronts) == pytest.approx(whole.area, rel=1e-5)
    for page, (width, height) in enumerate(reading.page_sizes(pdf), 1):
        parts = outlines(entry, page)
        assert Polygon.from_bounds(5.99, 5.99, width - 5.99, height - 5.99).contains(union_all(parts))
        assert union_all(parts).area == pytest.approx(sum(part.area for part in parts))


def test_a_split_board_is_still_one_piece(write_design, tmp_path):
    design = write_design(BOARD.format(size=[396, 560]) + 'stock = "board"')
    result = printkit.build(design, tmp_path / "out", format="pdf,png,tts", dpi=20)
    assert result.findings == ()
    assert (result.printouts[0].pieces, result.printouts[0].sheets) == (1, 8)
    assert Counter(name.split("/")[0] for name in result.files if name.endswith(".png")) == {
        "png": 2,
        "tts": 2,
    }
    (tile,) = json.loads((result.folder / "tts/game.json").read_text())["ObjectStates"]
    assert tile["Name"] == "Custom_Tile"
    guide = " ".join(" ".join(reading.page_texts(result.folder / "guide-en.pdf")).split())
    assert "matching letters" in guide and "Board does not fold, so first cut each" in guide
    write_design(BOARD.format(size=[396, 560]).replace("teal", "plum") + 'stock = "board"')
    reprint = printkit.build(design, tmp_path / "out", changed=True)
    assert (len(reprint.discard), reprint.printouts[0].pieces, reprint.printouts[0].sheets) == (1, 1, 8)
