"""Styles, groups and shares."""

import pytest

from printkit.core import limits

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
PAINTS = '[styles.red]\nfill = "red"\nbold = true\n[styles.blue]\nfill = "blue"\n'
DOT = '[groups.dot]\nlayers = [{ type = "circle", at = [5, 5], radius = 2, fill = "red" }]\n'


def test_the_last_style_wins_and_own_keys_win_over_all(printed):
    page = printed(
        'type = "rect", box = [0, 0, 9, 9], style = ["red", "blue"]',
        'type = "rect", box = [10, 0, 9, 9], style = "blue", fill = "red"',
        head=PAINTS,
    )
    assert (page(5, 5), page(15, 5)) == (BLUE, RED)


def test_a_style_may_give_the_type_and_what_it_needs_and_take_another(printed):
    head = '[styles.big]\nsize = 20\n[styles.title]\nstyle = "big"\ntype = "text"\ntext = "Hi"\nat = [9, 9]\n'
    page = printed('style = "title", box = [30, 30, 20, 20]', head=head)
    assert page.points("Hi") == pytest.approx(20, abs=0.1)
    assert page.words()["Hi"].left == pytest.approx(30, abs=0.1)


@pytest.mark.parametrize(
    "holder",
    [
        'type = "table", rows = [["Hi"]]',
        'type = "stack", layers = [{ type = "group", layers = [{ type = "text", text = "Hi" }] }]',
        'type = "grid", columns = 1, layers = [{ type = "text", text = "Hi" }]',
    ],
)
def test_a_holder_passes_its_styles_type_size_on(printed, holder):
    page = printed(f'{holder}, inset = 5, style = "big"', head="[styles.big]\nsize = 20\n")
    assert page.points("Hi") == pytest.approx(20, abs=0.1)


def test_a_template_chooses_a_style_or_a_group_for_each_piece(printed):
    head = (
        PAINTS + '[groups.red]\nlayers = [{ type = "text", text = "A{{ n }}" }]\n[groups.blue]\nlayers = []\n'
    )
    page = printed(
        'type = "rect", box = [2, 2, 9, 9], style = "{{ kind }}"',
        'type = "group", use = "{{ kind }}"',
        keys='items = [{ kind = "red", n = 1 }, { kind = "blue", n = 1 }, { kind = "red", n = 2 }]',
        head=head,
    )
    assert [page(5, 5, piece) for piece in range(3)] == [RED, BLUE, RED]
    assert [list(page.words(piece)) for piece in range(3)] == [["A1"], [], ["A2"]]
    assert page.codes == []


def test_a_translated_cell_still_chooses_its_style(printed):
    page = printed(
        'type = "rect", box = [0, 0, 9, 9], style = "{{ kind }}"',
        'type = "text", text = "{{ kind }}"',
        keys='table = "cards.csv"',
        head='[game]\nlanguages = ["en", "bg"]\n' + PAINTS,
        files={"cards.csv": "kind,kind (bg)\nred,червен\n"},
        options={"lang": "bg"},
    )
    assert (page(5, 5), list(page.words())) == (RED, ["червен"])


@pytest.mark.parametrize(
    ("group", "inside", "outside"),
    [
        ("box = [20, 30, 10, 10]", (25, 35), (5, 5)),
        ("box = [20, 30, 20, 20], scale = 2", (33.5, 40), (25, 35)),
        ("box = [0, 0, 40, 40], rotate = 90", (35, 5), (5, 5)),
        ('each = 2, offset = ["{{ 20 * index }}", 0]', (25, 5), (15, 5)),
    ],
)
def test_a_groups_layers_count_from_its_corner(printed, group, inside, outside):
    page = printed(f'type = "group", use = "dot", {group}', head=DOT)
    assert (page(*inside), page(*outside)) == (RED, WHITE)


def test_a_fill_bleeds_only_from_a_group_that_is_the_whole_piece(printed):
    page = printed(
        'type = "group", scale = 0.5, layers = [{ type = "fill", fill = "red" }]',
        'type = "group", box = [9, 9, 9, 9], layers = [{ type = "fill", fill = "blue" }]',
    )
    assert [page(61.5, 61.5), page(17.5, 17.5), page(18.5, 17.5)] == [RED, BLUE, RED]


def test_a_scaled_group_keeps_the_pieces_outline(printed):
    wedge = 'shape = "path"\nsize = 60\noutline = "M0 0H60L0 60Z"'
    page = printed(
        'type = "group", scale = 0.5, layers = [{ type = "outline", inset = 4, fill = "red" }]', shape=wedge
    )
    assert [page(2.5, 50), page(1.5, 30), page(29.5, 29.5)] == [RED, WHITE, WHITE]


@pytest.mark.parametrize(
    ("layer", "inside", "outside"),
    [
        ('type = "rect", box = ["50%", "50%", "25%", "25%"]', (59.5, 29.5), (60.5, 29.5)),
        ('type = "rect", at = ["25%", "25%"], size = "50%"', (29.5, 19.5), (30.5, 10)),
        ('type = "circle", radius = "25%"', (49.5, 20), (50.5, 20)),
        ('type = "outline", inset = "10%"', (4.5, 20), (3.5, 20)),
        ('type = "polygon", points = [[0, 0], ["100%", 0], [0, "100%"]]', (38, 19), (42, 21)),
    ],
)
def test_a_share_is_of_the_width_the_height_or_the_shorter_side(printed, layer, inside, outside):
    page = printed(f'{layer}, fill = "red"', shape='shape = "rect"\nsize = [80, 40]')
    assert (page(*inside), page(*outside)) == (RED, WHITE)


def test_one_group_measures_shares_by_each_box_that_uses_it(printed):
    head = '[groups.half]\nlayers = [{ type = "rect", box = [0, 0, "50%", 5], fill = "red" }]'
    page = printed(*(f'type = "group", use = "half", box = [0, {y}, {y}, 9]' for y in (20, 40)), head=head)
    assert [page(9.5, 22), page(10.5, 22), page(19.5, 42)] == [RED, WHITE, RED]


@pytest.mark.parametrize(
    ("head", "layer", "message"),
    [
        (
            PAINTS,
            'type = "rect", style = "rad"',
            'front[0].style: there is no style "rad". Did you mean "red"?',
        ),
        ("[styles.a]\nsiez = 9", 'type = "rect"', 'styles.a: unknown key "siez". Did you mean "size"?'),
        ("[styles.a]\nbold = [1]", 'type = "rect"', "styles.a.bold: found a list"),
        ('[styles.a]\nfill = "rde"', 'type = "rect", style = "a"', 'styles.a.fill: "rde" is not a colour'),
        ('[styles.a]\nstyle = "b"\n[styles.b]\nstyle = "a"', 'type = "rect"', "takes itself (a → b → a)"),
        ("[styles]\na = 9", 'type = "rect"', "styles.a: this is a table"),
        (PAINTS, 'type = "text", style = "red"', 'front[0]: the key "text" is missing'),
        (DOT, 'type = "group", use = "dit"', 'front[0].use: there is no group "dit". Did you mean "dot"?'),
        (DOT.replace("radius", "radios"), 'type = "rect"', 'groups.dot.layers[0]: unknown key "radios"'),
        (DOT.replace("[5, 5]", '"top"'), 'type = "group", use = "dot"', "groups.dot.layers[0].at: "),
        ("[groups.a]\nlayer = []", 'type = "rect"', 'groups.a: unknown key "layer". Did you mean "layers"?'),
        ('[groups.a]\nlayers = [{ type = "group", use = "a" }]', 'type = "rect"', "uses itself (a → a)"),
        (
            '[groups.a]\nlayers = [{ type = "group", use = "{{ \'a\' }}" }]',
            'type = "group", use = "a"',
            "uses itself (a → a)",
        ),
        ("", 'type = "group"', 'needs "layers" or "use"'),
        (
            "",
            'type = "stack", layers = [{ type = "txet" }]',
            'front[0].layers[0].type: unknown layer type "txet"',
        ),
        (
            "",
            'type = "stack", layers = [{ type = "rect" }]',
            "layers[0]: in a stack, this layer needs a size",
        ),
    ],
)
def test_a_mistake_is_named_where_it_is_written(refused, head, layer, message):
    assert message in refused(layer, head=head)


def chain(length, uses):
    def layers(number):
        return ", ".join([f'{{ type = "group", use = "g{number + 1}" }}'] * uses)

    groups = [f"[groups.g{number}]\nlayers = [{layers(number)}]\n" for number in range(length)]
    return "".join(groups) + f'[groups.g{length}]\nlayers = [{{ type = "rect" }}]\n'


def test_nesting_has_a_limit(refused, found):
    assert found('type = "group", use = "g0"', head=chain(limits.LAYER_DEPTH - 2, 1)) == []
    assert f"limit of {limits.LAYER_DEPTH} deep" in refused(
        'type = "group", use = "g0"', head=chain(limits.LAYER_DEPTH - 1, 1)
    )


def test_groups_and_repeats_that_multiply_are_refused(refused, monkeypatch):
    monkeypatch.setattr(limits, "NESTED_LAYERS", 500)
    assert "limit of 500 nested layers" in refused('type = "group", use = "g0"', head=chain(9, 10))
    nested = 'type = "group", each = 1000, layers = [{ type = "rect", each = 100 }]'
    assert "front[0]: with all its repeats, this is past the limit of 500" in refused(nested)


def test_a_style_or_a_group_that_nothing_uses_is_named(found):
    head = PAINTS + DOT + "[styles.word]\nbold = true\n"
    findings = found(
        'type = "rect", style = "red"',
        'type = "text", text = "{{ words }}", markup = true',
        keys='items = [{ words = "[a]{word}" }]',
        head=head,
    )
    unused = {each["where"].rpartition(", ")[2] for each in findings if each["code"] == "unused"}
    assert unused == {"styles.blue", "groups.dot"}
