import io
import math
from itertools import pairwise

import pdfplumber
import pytest
from PIL import ImageDraw

from tests import reading
from tests.faces.layers.test_text_layer import found_in
from tests.sheets.printed import build

DOT = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="red"/></svg>'
)


@pytest.fixture
def disc(write_design):
    def disc(keys, lang="en"):
        head = f'[game]\nlanguages = ["{lang}"]\n[components.discs]\nshape = "circle"\nsize = 80\n'
        return write_design(f'{head}front = [{{ type = "text", {keys} }}]', {"art/dot.svg": DOT})

    return disc


def printed(folder):
    pdf, entry = build(folder, marks="none", box=False)
    xs, ys = zip(*entry["pieces"][0]["outline"], strict=True)
    return pdf, ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)


def letters(folder):
    """Each letter, where its baseline starts from the disc's centre, and its clockwise turn."""
    pdf, (x, y) = printed(folder)
    with pdfplumber.open(io.BytesIO(pdf.read_bytes())) as document:
        page = document.pages[0]
        found = [
            (
                char["text"],
                (e * reading.MM - x, (page.height - f) * reading.MM - y),
                -math.degrees(math.atan2(b, a)),
            )
            for char in page.chars
            for a, b, _, _, e, f in [char["matrix"]]
        ]
    return [letter for letter in found if math.hypot(*letter[1]) < 40]


def face(folder, dpi=300):
    pdf, (x, y) = printed(folder)
    return reading.render(pdf, dpi=dpi).crop(
        [round(edge * dpi / 25.4) for edge in (x - 28, y - 28, x + 28, y + 28)]
    )


@pytest.mark.parametrize(("arc", "side"), [("20", 1), ('"25%"', 1), ("-20", -1), ('"-25%"', -1)])
def test_letters_stand_round_the_circle_and_read_from_the_left(disc, arc, side):
    found = letters(disc(f'text = "HHHHHHH", size = 20, arc = {arc}'))
    for _, (x, y), _ in found:
        assert math.hypot(x, y) == pytest.approx(20, abs=0.05)
        assert y * side < 0
    assert all(first[1][0] < second[1][0] for first, second in pairwise(found))
    turns = [turn for _, _, turn in found]
    assert turns[0] * side < -30 and turns == pytest.approx([-turn for turn in reversed(turns)], abs=0.01)


def test_centred_texts_over_and_under_share_a_band(disc):
    capital = 0.689 * 20 * reading.MM
    over, under = (
        letters(disc(f'text = "I", size = 20, valign = "center", arc = {arc}')) for arc in (20, -20)
    )
    assert (over[0][1][1], under[0][1][1]) == pytest.approx((capital / 2 - 20, capital / 2 + 20), abs=0.05)


def test_typed_lines_ring_outwards(disc):
    for arc, radii in ((20, [24.23, 20]), (-20, [20, 24.23])):
        found = letters(disc(f'text = "I\\nI", arc = {arc}'))
        assert [math.hypot(*place) for _, place, _ in found] == pytest.approx(radii, abs=0.05)


def test_pairs_are_kerned(disc):
    def step(text):
        first, second = letters(disc(f'text = "{text}", size = 20, arc = 20'))
        return math.dist(first[1], second[1])

    assert step("To") < step("Th") - 0.3


def test_align_and_rotate_move_the_text_round(disc):
    (first, *_) = letters(disc('text = "HHH", arc = 20, align = "start", valign = "bottom", rotate = 90'))
    assert first[1] == pytest.approx((20 + 0.25 * 1.2 * 3.5, 0), abs=0.2)


@pytest.mark.parametrize("arc", [8, -8, 20])
def test_a_persian_word_stays_in_one_piece(disc, arc):
    ink = (
        face(disc(f'text = "مسلسل", size = 24, arc = {arc}', "fa"))
        .convert("L")
        .point(lambda v: 255 * (v > 127))
    )
    start = divmod(ink.tobytes().index(0), ink.width)[::-1]
    ImageDraw.floodfill(ink, start, 255)
    assert ink.getextrema() == (255, 255)


def test_an_icon_and_a_halo_follow_the_arc(disc):
    keys = 'text = "II:dot:II", markup = true, size = 20, arc = -20, valign = "center"'
    image = face(disc(f'{keys}, stroke = "blue", stroke_width = 0.5'))
    assert reading.pixel(image, 28, 48, 300) == (255, 0, 0)
    halo = [
        divmod(at, image.width) for at, color in enumerate(image.get_flattened_data()) if color == (0, 0, 255)
    ]
    distances = [math.dist(place, (image.width / 2,) * 2) * 25.4 / 300 for place in halo]
    assert (min(distances), max(distances)) == pytest.approx((17.1, 22.9), abs=0.2)


def test_text_longer_than_its_circle_shrinks_or_is_named(disc):
    keys = f'text = "{"H" * 40}", arc = 10, size = 12'
    assert len(letters(disc(f"{keys}, min_size = 4"))) == 40
    for layer, cause in (
        (keys, "round its circle of radius 10 mm"),
        ('text = "H", arc = 40', "runs off the piece"),
    ):
        (error,) = (finding for finding in found_in(disc(layer)) if finding.level == "error")
        assert error.code == "text-overflow" and cause in error.message
