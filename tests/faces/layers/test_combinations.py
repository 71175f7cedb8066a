"""Holders, paint and text where they meet each other, other shapes and low ink."""

import pytest
from pytest import approx

from tests import reading
from tests.faces.layers.conftest import DOT

RED, BLUE, WHITE, BLACK = (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
HEX, CIRCLE = 'shape = "hex"\nsize = 50', 'shape = "circle"\nsize = 50'
SHIELD = 'shape = "path"\noutline = "M0 0H20V12Q20 21 10 24Q0 21 0 12Z"\nsize = [50, 60]'
BLOCK = 'type = "text", text = "■■■", size = 50'


def text(words, keys=""):
    return f'{{ type = "text", text = "{words}"{keys} }}'


def stack(*layers, keys="box = [10, 10, 40, 40]"):
    return f'type = "stack", {keys}, layers = [{", ".join(layers)}]'


def bar(keys):
    return f'{{ type = "rect", {keys} }}'


def inked(page, y, color):
    """The first and the last x at which a row has that colour."""
    found = [x / 5 for x in range(300) if page(x / 5, y) == color]
    return found[0], found[-1]


def test_a_turned_layer_takes_the_room_that_it_covers(printed):
    page = printed(stack(bar('size = [20, 4], rotate = 90, fill = "red"'), bar('size = 4, fill = "blue"')))
    assert [page(30, y) for y in (9.7, 10.3, 29.7, 30.3, 33.7, 34.3)] == [WHITE, RED, RED, BLUE, BLUE, WHITE]


def test_a_sideways_text_is_as_wide_in_a_row_as_its_line_is_tall(printed):
    layers = text("Along the spine", ", rotate = -90"), bar('size = [4, 40], fill = "blue"')
    page = printed(stack(*layers, keys='box = [10, 10, 40, 40], direction = "row"'))
    assert page.codes == []
    assert inked(page, 30, BLUE)[0] == approx(10 + 12 * reading.MM, abs=0.3)


@pytest.mark.parametrize("shape", [HEX, CIRCLE, SHIELD], ids=["hex", "circle", "path"])
def test_a_stack_or_a_table_with_no_box_stays_on_a_piece_of_any_shape(found, shape):
    words = "Draw two cards, and then give one of them away."
    assert found(stack(text(words), keys="gap = 1"), shape=shape) == []
    assert found(f'type = "table", inset = 3, rows = [["Roll", "{words}"]]', shape=shape) == []


def test_a_grid_gives_way_in_a_stack_and_a_track_runs_across_it(printed):
    cells = 'layers = [{ type = "fill", fill = "%s" }]'
    grid = f'{{ type = "grid", columns = 2, rows = 2, {cells % "red"} }}'
    page = printed(stack(grid, f'{{ type = "track", steps = 3, size = 8, {cells % "blue"} }}'))
    assert inked(page, 20, RED) == approx((14, 46), abs=0.4)
    assert [page(x, 46) for x in (10.5, 22, 30, 38, 49.5)] == [BLUE, WHITE, BLUE, WHITE, BLUE]


def test_a_rounded_group_is_the_piece_for_its_fill(printed):
    page = printed('type = "group", inset = 10, radius = 10, layers = [{ type = "fill", fill = "red" }]')
    assert [page(11, 11), page(11, 30), page(14, 14)] == [WHITE, RED, RED]


def test_a_picture_that_covers_a_hex_cell_ends_at_its_edge(printed):
    image = '{ type = "image", file = "art/halves.svg", fit = "cover" }'
    page = printed(f'type = "grid", inset = 10, columns = 1, cell = "hex", layers = [{image}]')
    assert [page(12, 15), page(12, 30), page(25, 15), page(48, 45)] == [WHITE, RED, RED, WHITE]


@pytest.mark.parametrize("figure", ['type = "circle"', 'type = "polygon", sides = 6'])
def test_a_figure_with_no_size_fills_its_cell(printed, figure):
    page = printed(f'type = "grid", columns = 2, layers = [{{ {figure}, inset = 5, fill = "red" }}]')
    assert inked(page, 30, RED) == approx((5, 55), abs=0.4)
    assert (page(30, 30), page.codes) == (WHITE, [])


def test_rows_typed_blank_are_to_write_in_and_empty_cells_take_no_room(printed):
    rows = '[["One"], ["Two"], [""], ["Three"], ["{{ note }}"], ["Four"]]'
    page = printed(f'type = "table", inset = 5, rows = {rows}', keys='items = [{ note = "" }]')
    one, two, three, four = (page.centre(word)[1] for word in ("One", "Two", "Three", "Four"))
    assert (three - two, four - three) == approx((2 * (two - one), two - one), abs=0.01)


def test_widths_that_are_too_wide_are_blamed(found):
    (finding,) = found('type = "table", inset = 5, widths = [25, 75], rows = [["a", "b"]]')
    assert 'it is 50.0 mm too wide. Change "widths"' in finding["message"]


def test_a_list_with_no_box_still_hangs(printed):
    words = printed('type = "text", text = "- One\\n- Two and three", inset = 5, lists = true').words()
    assert words["One"].left == approx(words["Two"].left, abs=0.01)


def test_letters_may_fade_out_and_are_still_searched_for(printed):
    page = printed('type = "fill", fill = "blue"', f'{BLOCK}, fill = {{ gradient = ["red", "none"] }}')
    reds = [page(x / 2, 30)[0] for x in range(120)]
    assert reds.index(max(reds)) < 40
    assert max(reds) > 240
    assert 0 < max(reds[80:]) < 90
    assert (list(page.words()), page.codes) == (["■■■"], [])


def test_a_gradient_runs_across_a_level_line(printed):
    stroke = 'stroke = { gradient = ["red 45%", "blue 55%"], angle = 90 }, stroke_width = 10'
    page = printed(f'type = "line", from = [10, 30], to = [50, 30], {stroke}')
    assert [page(30, 26), page(30, 34), page(30, 30)] == [RED, BLUE, approx((128, 0, 128), abs=40)]


def test_a_sharp_shadow_is_vectors_whose_words_are_not_read_twice(printed):
    page = printed('type = "text", text = "■🔥", size = 40, shadow = { offset = [0, 20], color = "blue" }')
    assert (list(page.words()), page.bitmaps) == (["■🔥"], 0)
    assert inked(page, 50, BLUE)[0] == approx(inked(page, 30, BLACK)[0], abs=0.3)
    assert inked(page, 50, BLUE)[1] > 35


def test_all_of_a_group_with_no_panel_casts_its_shadow(printed):
    layers = bar('box = [5, 5, 5, 5], fill = "red"') + ', { type = "image", file = "art/dot.svg", size = 20 }'
    page = printed(f'type = "group", shadow = {{ offset = 15, color = "blue" }}, layers = [{layers}]')
    assert [page(22, 22), page(45, 45)] == [BLUE, BLUE]


def test_low_ink_darkens_what_goes_with_light_text(printed):
    page = printed(
        'type = "text", text = ":gem:", at = [30, 12], size = 30, color = "white", markup = true',
        f'{BLOCK}, fill = {{ gradient = ["gold", "white"] }}',
        'type = "image", file = "art/dot.svg", at = [10, 50], size = 8, tint = "white"',
        'type = "image", file = "art/dot.svg", at = [30, 50], size = 18, tint = "black"',
        files={"art/gem.svg": DOT.replace("red", "currentColor")},
        options={"ink": "low"},
    )
    assert (page(30, 12), page(30, 30), page(10, 50), page.codes) == (BLACK, BLACK, BLACK, [])
    assert min(page(30, 50)) > 150


def test_a_rows_alignment_stops_at_a_group_with_a_size(printed):
    group = f'{{ type = "group", size = 10, layers = [{text("2")}] }}'
    page = printed(stack(group, keys='box = [10, 10, 40, 10], direction = "row", align = "end"'))
    assert page.centre("2")[0] == approx(45, abs=0.05)


@pytest.mark.parametrize(("other", "is_colored"), [("🌳", True), ("♠", False)])
def test_symbols_are_emoji_in_a_design_that_has_other_emoji(printed, other, is_colored):
    files = {"cards.csv": f"sign\n🐟\n{other}\n"}
    page = printed('type = "text", text = "{{ sign }}", size = 90', keys='table = "cards.csv"', files=files)
    assert any(max(page(x, 30)) - min(page(x, 30)) > 50 for x in range(15, 45)) == is_colored


def test_a_fault_in_a_layer_that_never_varies_names_every_row_that_shows_it(found):
    inner = text("Far too many words", ", box = [5, 5, 10, 5]")
    files = {"cards.csv": "name,rank\na,1\nb,0\nc,2\nd,2\n"}
    (finding,) = found(
        f'type = "group", when = "rank", layers = [{inner}]', keys='table = "cards.csv"', files=files
    )
    assert {piece.rpartition(" ")[2] for piece in finding["pieces"]} == {"2", "4", "5"}


def test_a_file_that_an_empty_cell_leaves_nameless_blames_the_cell(refused):
    message = refused('type = "image", file = "art/{{ icon }}.svg"', keys='items = [{ icon = "" }]')
    assert 'the cell "icon" is empty. Fill it, or add when = "icon"' in message


@pytest.mark.parametrize(
    ("keys", "head", "code"),
    [
        ('text = "[Burn]{hot}"', "[styles.hot]\nbold = true", "markup-off"),
        ('text = "Burn"', '[markup]\nBurn = "**Burn**"', "unused"),
        ('text = "an **empty column", markup = true', "", "unclosed-markup"),
        ('text = "[Burn]{hot it", markup = true', "", "unclosed-markup"),
        ('text = "Burn]{hot}", markup = true', "[styles.hot]\nbold = true", "unclosed-markup"),
        ('text = "Burn", markup = true', '[markup]\nBurn = "[Burn]{hot}"', "unknown-style"),
        ('text = "Burn", fill = { gradient = ["red", "blue"], radial = true, angle = 9 }', "", "no-effect"),
    ],
)
def test_markup_and_paint_that_would_do_nothing_are_named(found, keys, head, code):
    assert [each["code"] for each in found(f'type = "text", {keys}', head=head)] == [code]


def test_asterisks_and_brackets_that_open_nothing_are_no_slip(found):
    assert found('type = "text", text = "2**3, cost**, ** and [a]{b} **ok**", markup = true') == []


def test_a_picture_whose_layers_are_all_hidden_is_named(found):
    hidden = DOT.replace("<circle", '<g display="none"><circle').replace("</svg>", "</g></svg>")
    keys = 'items = [{ file = "art/dot.svg" }, { file = "art/hid.svg" }]'
    (finding,) = found('type = "image", file = "{{ file }}"', keys=keys, files={"art/hid.svg": hidden})
    assert (finding["code"], "hid.svg" in finding["message"]) == ("art-left-out", True)
