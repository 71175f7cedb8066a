import pytest
from shapely import Polygon

import printkit
from tests import reading
from tests.sheets.printed import build

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
SQUARE = 'shape = "rect"\nsize = [60, 60]'
HEX = 'shape = "hex"\nsize = 60'
PAIR = 'shape = "polyhex"\nsize = 30\ncells = [[0, 0], [0, 1]]'
HALVES = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><path d="M0 0h1v1H0z" fill="red"/><path d="M1 0h1v1H1z" fill="blue"/></svg>'  # noqa: E501


@pytest.fixture
def paint(write_design):
    """Build one component, and give a function from (x, y, piece) to the printed colour there."""

    def paint(component, layer, **options):
        toml = f"[components.cards]\n{component}\nfront = [{{ {layer} }}]"
        pdf, entry = build(write_design(toml, {"art/halves.svg": HALVES}), **options)
        image, corners = reading.render(pdf), [Polygon(piece["outline"]).bounds for piece in entry["pieces"]]
        return lambda x, y, piece=0: reading.pixel(image, corners[piece][0] + x, corners[piece][1] + y)

    return paint


@pytest.mark.parametrize(
    ("component", "layer", "inside", "outside"),
    [
        (SQUARE, 'type = "fill", fill = "red"', (-1.7, 30), (-2.4, 30)),
        (SQUARE, 'type = "fill", fill = "red", inset = 4', (4.5, 30), (3.5, 30)),
        (SQUARE, 'type = "outline", inset = 5, stroke = "red", stroke_width = 1', (5, 30), (6, 30)),
        (SQUARE, 'type = "rect", box = ["1cm", 10, "1in", 20], fill = "red"', (35, 29.5), (36, 29.5)),
        (SQUARE, 'type = "rect", box = [10, 10, 20, 20], radius = 8, fill = "red"', (20, 10.5), (11, 11)),
        (
            SQUARE,
            'type = "rect", at = "center", size = [40, 4], rotate = 45, fill = "red"',
            (42, 42),
            (42, 18),
        ),
        (SQUARE, 'type = "circle", box = [10, 20, 40, 20], fill = "red"', (11, 30), (12, 22)),
        (SQUARE, 'type = "circle", at = "corner 2", radius = 5, fill = "red"', (57, 57), (3, 57)),
        (HEX, 'type = "circle", at = "edge 1", inset = 10, radius = 2, fill = "red"', (52, 20), (59, 16)),
        (
            HEX,
            'type = "circle", at = "edge 3", offset = [5, -5], radius = 2, fill = "red"',
            (39.6, 55),
            (34.6, 59),
        ),
        (SQUARE, 'type = "polygon", points = [[0, 0], [60, 0], "center"], fill = "red"', (30, 28), (10, 28)),
        (
            SQUARE,
            'type = "polygon", sides = 5, radius = 20, inner_radius = 8, fill = "red"',
            (30, 13),
            (38, 18),
        ),
        (
            SQUARE,
            'type = "line", from = "edge 0", to = [30, 40], stroke = "red", stroke_width = 2',
            (30, 39),
            (30, 41),
        ),
        (
            SQUARE,
            'type = "path", d = "M0 0h5v5z", at = [10, 10], scale = 4, fill = "red"',
            (28, 12),
            (12, 28),
        ),
        (SQUARE, 'type = "image", file = "art/halves.svg", box = [10, 10, 40, 40]', (12, 22), (12, 18)),
        (
            SQUARE,
            'type = "image", file = "art/halves.svg", box = [10, 10, 40, 40], fit = "cover"',
            (12, 12),
            (8, 12),
        ),
        (PAIR, 'type = "circle", each = "cells", radius = 3, fill = "red"', (17.3, 45), (17.3, 30)),
        (
            PAIR,
            'type = "circle", each = "cells", at = "edge 0", inset = 5, radius = 2, fill = "red"',
            (17.3, 35),
            (17.3, 25),
        ),
        (
            SQUARE,
            'type = "circle", each = 3, at = ["{{ 10 * value }}", 9], radius = 2, fill = "red"',
            (30, 9),
            (40, 9),
        ),
    ],
)
def test_a_layer_lands_where_it_says(paint, component, layer, inside, outside):
    color_at = paint(component, layer)
    assert (color_at(*inside), color_at(*outside)) == (RED, WHITE)


def test_edges_run_clockwise_from_the_top(paint):
    items = (
        'items = [{ edges = "red blue tan tan white tan" }, { edges = "white, tan, red, tan, tan, blue" }]'
    )
    layer = 'type = "circle", each = "edges", at = "edge {{ index }}", radius = 8, fill = "{{ value }}"'
    color_at = paint(f"{HEX}\n{items}", layer)
    assert [color_at(34.6, 3), color_at(57, 17), color_at(57, 43)] == [RED, BLUE, (210, 180, 140)]
    assert [color_at(34.6, 3, 1), color_at(57, 43, 1), color_at(12, 17, 1)] == [WHITE, RED, BLUE]


def test_a_key_that_does_nothing_gets_a_warning(write_design, tmp_path):
    folder = write_design(
        f'[components.cards]\n{SQUARE}\nfront = [{{ type = "outline", box = [1, 1, 9, 9] }}]'
    )
    (finding,) = printkit.build(folder, tmp_path / "out").findings
    assert (finding.level, finding.where.rpartition(", ")[2]) == ("warning", "components.cards.front[0].box")


def test_when_and_opacity(paint):
    color_at = paint(
        f"{SQUARE}\nrange = [1, 2]", 'type = "fill", fill = "red", opacity = 0.5, when = "number > 1"'
    )
    assert color_at(30, 30) == WHITE
    assert color_at(30, 30, 1) == pytest.approx((255, 127, 127), abs=2)


def test_an_empty_cell_means_no_picture(paint):
    items = 'items = [{ picture = "halves.svg" }, {}]'
    color_at = paint(f"{SQUARE}\n{items}", 'type = "image", file = "art/{{ picture }}"')
    assert (color_at(10, 30), color_at(10, 30, 1)) == (RED, WHITE)


def test_low_ink_pales_the_art_of_any_design_and_darkens_its_text(write_design):
    layers = '[{ type = "fill", fill = "navy" }, { type = "text", text = "I", size = 120, color = "white" }]'
    pdf, entry = build(write_design(f"[components.cards]\n{SQUARE}\nfront = {layers}"), ink="low")
    image, centre = reading.render(pdf), Polygon(entry["pieces"][0]["outline"]).centroid
    assert reading.pixel(image, centre.x, centre.y) == (0, 0, 0)
    assert min(reading.pixel(image, centre.x - 20, centre.y)) > 170


@pytest.mark.parametrize(
    ("layer", "key", "remedy"),
    [
        ('type = "fill", fill = "rde"', ".fill", 'Did you mean "red"?'),
        ('type = "fill"', "", "Add one"),
        ('type = "fill", color = "red"', "", 'Did you mean "fill"?'),
        ('type = "text", text = "a", font_size = 9', "", 'Did you mean "size"?'),
        ('type = "image", file = "halves.svg"', ".file", 'Did you mean "art/halves.svg"?'),
        ('type = "rect", when = "number = 1"', ".when", "Compare with ==."),
        ('type = "rect", when = "number == wood"', ".when", "quote it: 'wood'"),
        ('type = "text", text = "{{ Card Name }}"', ".text", "card_name"),
        ('type = "circle", at = "edge 4", radius = 1', ".at", "Use 0 to 3."),
        ('type = "circle", at = "middle", radius = 1', ".at", "Write [x, y], center"),
        ('type = "circle", at = "center"', "", 'Add "radius"'),
        ('type = "rect", box = [1, 2, 3]', ".box", "[x, y, width, height]"),
        ('type = "rect", box = [1, 2, 3, 4], at = "center"', "", "Remove one."),
        ('type = "rect", dash = [0.01]', ".dash", "below 0.1 mm"),
        ('type = "rect", opacity = 50', ".opacity", "from 0 (clear) to 1"),
        ('type = "rect", each = 5000', ".each", "limit of 1,000"),
        ('type = "rect", when = "nubmer > 1"', ".when", 'Did you mean "number"?'),
        ('type = "text", text = "{{ nubmer }}"', ".text", 'Did you mean "number"?'),
        ('type = "text", text = "{{ number"', ".text", "brackets"),
        ('type = "text", text = ":halvs:", markup = true', ".text", 'Did you mean "halves"?'),
        ('type = "text", text = "a", font = "Nope"', ".font", "Nope"),
        ('type = "text", text = "a", align = "midle"', ".align", "unknown"),
        ('type = "image", file = "../secret.svg"', ".file", "outside the design's folder"),
    ],
)
def test_a_bad_layer_is_named_with_a_remedy(write_design, tmp_path, layer, key, remedy):
    toml = f"[components.cards]\n{SQUARE}\nrange = [1, 2]\nfront = [{{ {layer} }}]"
    with pytest.raises(printkit.InputError) as raised:
        printkit.build(write_design(toml, {"art/halves.svg": HALVES}), tmp_path / "out")
    assert f"design.toml, components.cards.front[0]{key}" in raised.value.where
    assert remedy in raised.value.message
    assert not (tmp_path / "out").exists()
