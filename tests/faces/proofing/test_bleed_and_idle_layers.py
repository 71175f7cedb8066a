import pytest

import printkit

TEAL = 'type = "image", file = "art/teal.png", fit = "cover"'
TITLE = 'type = "text", text = "{{ title }}"'


@pytest.mark.parametrize(
    "layers",
    [
        [TEAL],
        ['type = "fill", fill = "white"', TEAL],
        ['type = "fill", fill = "black"', TEAL],
        ['type = "fill", fill = "gold"', 'type = "image", file = "art/night.svg"'],
        ['type = "fill", fill = "gold"', 'type = "rect", box = [0, 0, 63, 15], fill = "red"'],
        ['type = "rect", fill = "red"'],
        ['type = "outline", fill = "red"'],
        ['type = "rect", box = [0, 0, 63, 15], fill = "red"'],
        ['type = "image", file = "art/night.svg"'],
    ],
)
def test_colour_that_ends_at_the_cut(codes, layers):
    assert codes(*layers) == ["bare-bleed"]


@pytest.mark.parametrize(
    "layers",
    [
        [TEAL + ", inset = -2"],
        [TEAL + ", inset = 2"],
        ['type = "fill", fill = "teal"', TEAL],
        ['type = "fill", fill = "black"', TEAL + ', bleed = "mirror"'],
        ['type = "fill", fill = "black"', TEAL + ", inset = 3"],
        ['type = "fill", fill = "black"', TEAL + ", inset = -4"],
        ['type = "image", file = "art/white.png", fit = "cover"'],
        ['type = "image", file = "art/frame.svg"'],
        ['type = "outline", stroke = "black"'],
        ['type = "rect", box = [-3, -3, 69, 18], fill = "red"'],
    ],
)
def test_a_bleed_that_is_sound(codes, layers):
    assert codes(*layers) == []


def test_a_print_shop_needs_a_bleed_whatever_the_design_says(load, art, tmp_path):
    design = load(f"front = [{{ {TEAL} }}]", "[print]\nbleed = 0\nbox = false", art)
    assert printkit.build(design, tmp_path).findings == ()
    (finding,) = printkit.build(design, tmp_path, preset="tgc-poker").findings
    assert finding.code == "bare-bleed" and "print shop" in finding.message


@pytest.mark.parametrize(
    ("layers", "told"),
    [
        (['type = "image", file = "art/frame.svg", box = [150, 200, 400, 400]'], "outside the piece"),
        (['type = "circle", at = [-20, 5], radius = 4'], "outside the piece"),
        (
            ['type = "circle", radius = 4, fill = "red"', 'type = "rect", inset = 5, fill = "tan"'],
            "cover all",
        ),
        (['type = "circle", radius = 4, fill = "red"', TEAL + ", inset = 5"], "cover all"),
        (['type = "circle", radius = 4, opacity = 0'], "draws nothing"),
        (['type = "circle", radius = 4, fill = "none"'], "draws nothing"),
        (['type = "circle", radius = 4, each = 0'], "draws nothing"),
        (['type = "text", text = ""'], "draws nothing"),
    ],
)
def test_a_layer_that_shows_on_no_piece(found, layers, told):
    (finding,) = found(*layers)
    assert finding["code"] == "layer-unseen" and told in finding["message"]
    assert finding["where"].endswith("front[0]")


@pytest.mark.parametrize(
    ("condition", "told"),
    [
        ("kind == 'beast'", '"Beast" is there'),
        ("kind in ['Brid', 'Fish']", '"Bird" is there'),
        ("position > 5", "holds for no item"),
    ],
)
def test_a_condition_that_never_holds(found, condition, told):
    (finding,) = found(f'{TITLE}, when = "{condition}"')
    assert finding["code"] == "never-true" and told in finding["message"]


@pytest.mark.parametrize(
    "condition", ["kind == 'Bird'", "ink == 'low'", "players > 9", "kind not in 'BeastBird'"]
)
def test_a_layer_for_some_pieces_or_other_builds_is_not_idle(codes, condition):
    assert codes(f'{TITLE}, when = "{condition}"') == []


def test_a_layer_that_shows_on_one_piece_is_not_idle(codes):
    assert codes('type = "circle", at = ["{{ 230 - 100 * position }}", 40], radius = 4') == []


def test_a_reprint_does_not_judge_layers_by_its_few_pieces(load, tmp_path):
    design = load('range = [1, 3]\nfront = [{ type = "text", text = "x", when = "number == 3" }]')
    assert printkit.build(design, tmp_path, only="cards:1").findings == ()


@pytest.mark.parametrize(("ground", "found"), [("black", ["bare-bleed"]), ("teal", [])])
def test_for_a_print_shop_the_ground_must_match_the_picture(load, art, tmp_path, ground, found):
    design = load(f'front = [{{ type = "fill", fill = "{ground}" }}, {{ {TEAL} }}]', files=art)
    assert [
        each.code for each in printkit.build(design, tmp_path, layout="single", box=False).findings
    ] == found


@pytest.mark.parametrize(
    ("place", "named"),
    [("[50, 4, 19, 19]", ["icon-at-cut"]), ("[4, 4, 19, 19]", []), ("[-4, -4, 71, 96]", [])],
)
def test_a_panel_of_icons_that_the_cut_goes_through(codes, place, named):
    icons = '[{ type = "image", file = "art/teal.png", size = 6 }]'
    assert codes(f'type = "grid", box = {place}, columns = 3, rows = 3, layers = {icons}') == named
