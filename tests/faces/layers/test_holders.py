"""Stacks, tables, grids and tracks, measured in the finished PDF."""

import math
from itertools import pairwise

import pytest
from pytest import approx

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
PERSIAN = '[game]\nlanguages = ["fa"]'
# The height of a line of 10 pt type.
LINE = 12 * 25.4 / 72
LONG = " ".join(["some words"] * 18)
NUMBERED = 'layers = [{ type = "text", text = "{{ index }}", size = 6 }]'


def stack(*layers, keys=""):
    inner = ", ".join(f"{{ {layer} }}" for layer in layers)
    return f'type = "stack", box = [10, 10, 40, 40], layers = [{inner}]' + (f", {keys}" if keys else "")


def text(words, keys=""):
    return f'type = "text", text = "{words}"' + (f", {keys}" if keys else "")


def test_a_stacks_panel_hugs_its_content_and_an_empty_text_takes_no_room(printed):
    page = printed(
        stack(
            text("One"),
            text("{{ more }}"),
            text("Two"),
            keys='valign = "bottom", padding = 2, gap = 3, fill = "red"',
        ),
        keys='items = [{ more = "" }, { more = "And" }]',
    )
    for piece, lines in enumerate((2, 3)):
        top = 50 - 4 - lines * LINE - (lines - 1) * 3
        assert [page(49, top - 0.3, piece), page(49, top + 0.3, piece), page(49, 49.7, piece)] == [
            WHITE,
            RED,
            RED,
        ]
        words = page.words(piece)
        assert words["Two"].top - words["One"].top == approx((lines - 1) * (LINE + 3), abs=0.02)
        assert words["One"].left == approx(12, abs=0.02)


def test_a_stack_with_no_content_has_no_panel(printed):
    assert printed(stack(text(""), keys='fill = "red", padding = 5'))(12, 12) == WHITE


def test_texts_shrink_together_and_no_further_than_they_must(printed):
    page = printed(
        stack(text("Title", "size = 20"), text(f"{LONG} end", "size = 12"), text("pin", "min_size = 10"))
    )
    assert 6 < page.points("end") < 12
    assert page.points("Title") / page.points("end") == approx(20 / 12, abs=0.02)
    assert page.points("pin") == approx(10, abs=0.1)
    assert 44 < page.words()["pin"].bottom <= 50


@pytest.mark.parametrize("words", [LONG, "W" * 30], ids=["tall", "wide"])
def test_a_stack_that_cannot_fit_is_one_finding_for_all_its_pieces(found, words):
    keys = f'items = [{{ a = "{words}" }}, {{ a = "b" }}, {{ a = "{words}" }}]'
    (finding,) = found(stack(text("{{ a }}", "size = 14, min_size = 13")), keys=keys)
    assert (finding["code"], len(finding["pieces"])) == ("text-overflow", 2)
    assert "this stack does not fit its 40 × 40 mm box" in finding["message"]


@pytest.mark.parametrize(("head", "mirror"), [("", lambda x: x), (PERSIAN, lambda x: 60 - x)])
def test_a_row_runs_in_the_languages_direction_with_a_place_for_each_repeat(printed, head, mirror):
    squares = 'type = "rect", size = 8, each = ["red", "blue"], fill = "{{ value }}"'
    page = printed(stack(squares, keys='direction = "row", gap = 2'), head=head)
    assert [page(mirror(x), 14) for x in (10.5, 19, 20.5, 27.5, 28.5)] == [RED, WHITE, BLUE, BLUE, WHITE]


def test_a_row_wraps_its_text_beside_a_picture(printed):
    page = printed(
        stack(
            'type = "image", file = "art/dot.svg", size = 15',
            text("aaaa bbbb cccc dddd eeee"),
            keys='direction = "row"',
        )
    )
    words = page.words().values()
    assert min(word.left for word in words) == approx(25, abs=0.05)
    assert max(word.right for word in words) <= 50
    assert page.points("aaaa") == approx(10, abs=0.1)


@pytest.mark.parametrize(
    ("layer", "height"),
    [
        ('type = "image", file = "art/halves.svg"', 20),
        ('type = "circle", radius = 4, fill = "red"', 8),
        ('type = "line", stroke_width = 2', 2),
        ('type = "rect", box = [0, 3, 5, 5]', 8),
        ('type = "rect", size = 9, when = "false"', 0),
        ('type = "grid", columns = 4, layers = [{ type = "outline" }]', 10),
        ('type = "table", rows = [["a"], ["b"]], padding = 1', 2 * LINE + 4),
        ('type = "stack", padding = 2, layers = [{ type = "text", text = "a" }]', LINE + 4),
        (
            'type = "group", layers = [{ type = "outline" }, { type = "text", text = "a", inset = 3 }]',
            LINE + 6,
        ),
    ],
)
def test_each_kind_of_layer_takes_its_own_height(printed, layer, height):
    page = printed(stack(text("One"), layer, text("Two")))
    assert page.words()["Two"].top - page.words()["One"].top == approx(LINE + height, abs=0.02)


def test_text_that_a_holder_moves_off_the_piece_fails_the_check(found):
    (finding,) = found(f'type = "group", box = [50, 0, 40, 20], layers = [{{ {text("Off the edge")} }}]')[:1]
    assert finding["code"] == "text-overflow"
    assert finding["where"].endswith("front[0].layers[0]")


def test_low_ink_darkens_text_inside_a_holder_and_pales_its_panel(printed):
    page = printed(
        stack(text("I", 'size = 80, color = "white"'), keys='fill = "blue"'), options={"ink": "low"}
    )
    assert page(*page.centre("I")) == (0, 0, 0)
    assert page(45, 20) == approx((184, 184, 255), abs=2)


def test_a_tables_rows_are_as_tall_as_their_text_and_ruled(printed):
    rows = '[["Roll", "Effect"], [6, "long words that wrap round"], ["{{ players }}", "end"]]'
    page = printed(
        f'type = "table", inset = 10, widths = ["25%"], padding = 1, header = true, '
        f'stroke = "red", stroke_width = 0.5, rows = {rows}'
    )
    words = page.words()
    assert [words[word].left for word in ("6", "end")] == approx([11, 21], abs=0.02)
    assert words["4"].top - words["6"].top == approx(2 * LINE + 2, abs=0.02)
    assert [page(30, 10 + lines * LINE + gaps) for lines, gaps in ((1, 2), (3, 4))] == [RED, RED]


def test_a_persian_table_starts_at_the_right_and_has_its_own_digits(printed):
    page = printed(
        'type = "table", inset = 10, widths = [10, 30], padding = 1, rows = { fa = [[7, "اثر"]] }',
        head=PERSIAN,
    )
    assert [page.words()[word].right for word in ("۷", "اثر")] == approx([49, 39], abs=0.1)


def test_a_tables_rows_may_come_from_values(printed):
    page = printed(
        'type = "table", inset = 5, rows = "{{ values.aid }}"', head='[values]\naid = [["a", "b"], ["c"]]'
    )
    assert list(page.words()) == ["a", "b", "c"]


def test_square_cells_know_their_place_and_stand_for_the_piece(printed):
    layers = (
        '{ type = "fill", fill = "red", when = "index == 4" }, '
        '{ type = "text", text = "{{ column }}{{ row }}" }'
    )
    page = printed(
        f'type = "grid", box = [4, 0, 52, 60], columns = 3, rows = 2, gap = 2, layers = [{layers}]'
    )
    assert [page.centre(word)[0] for word in ("00", "10", "21")] == approx([12, 30, 48], abs=0.05)
    assert page.centre("01")[1] - page.centre("00")[1] == approx(18, abs=0.02)
    assert [page(22.3, 31.3), page(37.7, 46.7), page(21.7, 31.3), page(22.3, 30.7)] == [
        RED,
        RED,
        WHITE,
        WHITE,
    ]


def test_hex_cells_are_equally_far_from_their_neighbours_and_fill_the_box(printed):
    page = printed(f'type = "grid", inset = 5, cell = "hex", columns = 3, rows = 3, gap = 1, {NUMBERED}')
    # Three and a half cells, and their gaps, are 50 mm tall.
    pitch = 47.5 / 3.5 + 1
    assert [math.dist(page.centre("4"), page.centre(each)) for each in "135678"] == approx(
        [pitch] * 6, abs=0.05
    )


@pytest.mark.parametrize(
    ("height", "steps", "corners"), [(50, 16, (0, 4, 8, 12)), (30, 12, (0, 4, 6, 10)), (30, 11, (0, 3, 5, 9))]
)
def test_a_track_runs_clockwise_with_a_cell_in_each_corner(printed, height, steps, corners):
    page = printed(f'type = "track", box = [5, 5, 50, {height}], steps = {steps}, size = 10, {NUMBERED}')
    assert len(page.words()) == steps
    places = [(10, 10), (50, 10), (50, height), (10, height)]
    assert [page.centre(str(index)) for index in corners] == [approx(place, abs=0.6) for place in places]
    assert page.codes == []


@pytest.mark.parametrize(
    ("line", "xs"),
    [
        ("points = [[10, 10], [40, 10], [40, 40]]", [10, 30, 40, 40]),
        ('d = "M10 10H50V50H10Z"', [10, 50, 50, 10]),
        ("box = [5, 5, 38, 8]", [9, 19, 29, 39]),
    ],
)
def test_a_track_is_evenly_spaced_along_a_line(printed, line, xs):
    page = printed(f'type = "track", {line}, steps = 4, size = 8, {NUMBERED}')
    assert [page.centre(index)[0] for index in "0123"] == approx(xs, abs=0.05)


def test_a_track_follows_a_round_piece(printed):
    page = printed(
        f'type = "track", inset = 5, steps = 6, size = 10, {NUMBERED}', shape='shape = "circle"\nsize = 60'
    )
    assert [math.dist(*pair) for pair in pairwise(map(page.centre, "012345"))] == approx([20] * 5, abs=0.05)


def test_cells_that_overlap_are_named(found):
    findings = found('type = "track", steps = 24, size = 10, layers = [{ type = "outline" }]')
    assert [each["code"] for each in findings] == ["cells-overlap"]


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (f'type = "grid", columns = 1000, rows = 1000, {NUMBERED}', "past the limit of 10,000"),
        (f'type = "grid", columns = 9, gap = 9, {NUMBERED}', "no room for the cells"),
        (f'type = "track", steps = 10001, size = 1, {NUMBERED}', "steps: 10,001 steps are past the limit"),
        (f'type = "track", steps = 3, size = 9, {NUMBERED}', "steps: a border has a cell in each corner"),
        ('type = "table", rows = [["a"]], widths = [5, 5]', "widths: this gives 2 widths for 1 column"),
        ('type = "table", rows = "{{ 3 }}"', "rows: list each row's texts"),
    ],
)
def test_a_mistake_has_a_remedy(refused, layer, message):
    assert message in refused(layer)
