"""Follows the guide's cuts as a person would."""

import re
from itertools import pairwise

import pdfplumber
import pytest
from shapely import LineString, Point, Polygon, get_parts
from shapely.ops import split

from tests import reading
from tests.building.outputs.guide.worktable import NEAR, Mat, extended, follow, lies_on, read_plan
from tests.sheets import printed

BOARD = '\nstock = "board"'
SMALL_HEX = 'shape = "hex"\nsize = 20' + BOARD
COUNTERS = 'shape = "rect"\nsize = 20\nprint = { layout = "tight" }' + BOARD


class Built:
    def __init__(self, write_design, shape, count, back=False, **options):
        self.pdf, _ = printed.build(write_design(printed.deck(shape, count, back)), guide=True, **options)
        self.guide = self.pdf.with_name("guide-en.pdf")
        self.text = " ".join(" ".join(reading.page_texts(self.guide)).split())
        self.size = reading.page_sizes(self.pdf)[0]
        self.pieces, self.ticks = printed.traced(self.pdf, 0), printed.ticks(self.pdf, 0)

    @property
    def plan(self):
        return read_plan(self.guide, self.size[0])

    @property
    def stated_cuts(self):
        return int(re.search(r"Rough time cards.pdf \D+ (\d+) ", self.text)[1])


@pytest.mark.parametrize(
    ("shape", "count", "options"),
    [
        ("poker", 9, {}),
        ("poker", 9, {"paper": "letter", "back": True}),
        (COUNTERS, 14, {"skip": 5}),
        ('shape = "rect"\nsize = [24, 48]', 16, {}),
        ("hex", 18, {}),
        ("hex", 18, {"paper": "letter"}),
        ("hex", 7, {"back": True}),
        ("hex", 10, {"skip": 4}),
        (SMALL_HEX, 30, {}),
    ],
)
def test_each_straight_cut_has_something_held_and_two_ticks(write_design, shape, count, options):
    built = Built(write_design, shape, count, **options)
    cuts, tapes = built.plan
    assert len(built.pieces) == count and built.stated_cuts == len(cuts)
    assert follow(Mat(*built.size, tapes), cuts, built.pieces, built.ticks) == []
    assert ("tape behind each row" in built.text) == bool(tapes) == ("hex" in shape)


def test_hexagons_would_come_loose_without_the_tape(write_design):
    built = Built(write_design, "hex", 18)
    troubles = follow(Mat(*built.size), built.plan.cuts, built.pieces, built.ticks)
    assert "cut 16 meets a loose piece" in troubles


@pytest.mark.parametrize(("shape", "count"), [("poker", 4), ("hex", 6)])
def test_a_folded_sheet_is_cut_as_half_a_sheet(write_design, shape, count):
    built = Built(write_design, shape, count, back=True, duplex="fold")
    (width, height), (cuts, tapes) = built.size, built.plan
    fronts = built.pieces[:count]
    is_left = max(piece.bounds[2] for piece in fronts) < width / 2
    mat = Mat(*((width / 2, height) if is_left else (width, height / 2)), tapes)
    assert follow(mat, cuts, fronts, [tick for tick in built.ticks if mat.sheet.intersects(tick)]) == []


@pytest.mark.parametrize(("shape", "count"), [("poker", 7), ("hex", 8)])
def test_a_guillotine_finds_two_ticks_on_whatever_it_cuts(write_design, shape, count):
    built = Built(write_design, shape, count, marks="guillotine")
    parts, made = [Mat(*built.size).sheet], 0
    edges = [LineString(edge) for piece in built.pieces for edge in pairwise(piece.exterior.coords)]
    for edge in [*built.plan.cuts, *sorted(edges, key=_slope)]:
        blade = extended(edge)
        part = max(parts, key=lambda each: each.intersection(edge.buffer(1)).area)
        if part.buffer(-NEAR).intersects(edge):
            seen = [
                tick.centroid for tick in built.ticks if lies_on(tick, blade) and part.distance(tick) < NEAR
            ]
            assert max(one.distance(other) for one in seen for other in seen) > 20
            parts, made = (
                [*(each for each in parts if each is not part), *get_parts(split(part, blade))],
                made + 1,
            )
    assert all(any(part.symmetric_difference(piece).area < 5 for part in parts) for piece in built.pieces)
    assert built.stated_cuts == made


def _slope(edge):
    (x0, y0), (x1, y1) = edge.coords
    return round((x1 - x0) / (y1 - y0), 2) if abs(y1 - y0) > 0.01 else 0


@pytest.mark.parametrize(
    ("shape", "count", "options", "cuts", "said"),
    [
        (printed.SHAPES["flower"] + BOARD, 2, {}, 36, "finish one piece before you start the next"),
        ("hex", 7, {"layout": "tight"}, None, "cut with scissors"),
    ],
)
def test_a_piece_cut_round_stays_on_the_sheet_until_its_last_edge(
    write_design, shape, count, options, cuts, said
):
    built = Built(write_design, shape, count, **options)
    with pdfplumber.open(built.pdf) as pdf:
        grey = [each for each in pdf.pages[0].curves if each["stroke"] and 0 < each["stroking_color"][0] < 1]
    lines = [Polygon([(x * reading.MM, y * reading.MM) for x, y in each["pts"]]).exterior for each in grey]
    mat, made = Mat(*built.size), []
    for piece in built.pieces:
        for edge in map(LineString, pairwise(piece.simplify(0.01).exterior.coords)):
            if not any(edge.centroid.distance(Point(done)) < NEAR for done in made):
                assert mat.holds(piece) and any(lies_on(edge, line) for line in lines)
                mat.cut(edge)
                made += edge.centroid.coords
        assert mat.is_cut_out(piece)
    assert built.stated_cuts == len(made) == (cuts or len(made)) and said in built.text


def test_a_circle_is_one_cut_and_board_takes_longer_than_card(write_design):
    card, board = (Built(write_design, printed.SHAPES["coin"] + stock, 40).text for stock in ("", BOARD))
    assert "scissors 40 10 min" in card and "knife, edge by edge 40 30 min" in board
    assert "Cutting takes about 20 min less" in board
