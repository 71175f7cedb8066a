import pytest

import printkit
from printkit.core import limits
from tests import reading

RED, BLUE, GREEN, WHITE = (255, 0, 0), (0, 0, 255), (0, 128, 0), (255, 255, 255)
SHOWN = """
[components.tiles]
shape = "circle"
size = 20
items = [{ id = "ant", color = "red" }, { id = "bee", color = "blue" }]
front = [{ type = "fill", fill = "{{ color }}" }, { type = "text", text = "{{ id }}", color = "white" }]
back = [{ type = "fill", fill = "green" }]

[components.dice]
shape = "die"
size = 16
faces = [1, 2, 3, 4, 5, "worm"]
front = [{ type = "text", text = "{{ face }}" }]
"""
PIECE = 'type = "piece", component = "tiles"'


@pytest.fixture
def aid(printed):
    """The first component is the one that is measured, so those that it shows go after it."""

    def aid(*layers, **options):
        front = ", ".join(f"{{ {layer} }}" for layer in layers)
        head = f'[components.aid]\nshape = "rect"\nsize = 80\nfront = [{front}]\n{SHOWN}'
        return printed('type = "outline"', head=head, **options)

    return aid


def test_a_piece_is_cut_to_its_outline_at_its_real_size_or_in_its_box(aid):
    page = aid(
        'type = "fill", fill = "white"',
        f"{PIECE}, at = [15, 15]",
        f'{PIECE}, id = "bee", box = [30, 5, 44, 40]',
        f'{PIECE}, side = "back", at = [15, 60], size = 10',
        'type = "piece", component = "dice", face = "worm", at = [60, 62]',
    )
    assert page.codes == []
    assert [page(15, 5.6), page(15, 4.4), page(7, 7)] == [RED, WHITE, WHITE]
    assert [page(52, 5.8), page(32.8, 25), page(31, 25)] == [BLUE, BLUE, WHITE]
    assert [page(15, 55.6), page(15, 54.4)] == [GREEN, WHITE]
    assert page.points("bee") == pytest.approx(2 * page.points("ant"), rel=0.02)
    assert page.centre("worm") == pytest.approx((60, 62), abs=0.7)


def test_a_stack_lays_out_a_piece_for_each_item(aid):
    each = f'{PIECE}, each = "components.tiles.items", id = "{{{{ value.id }}}}"'
    page = aid(f'type = "stack", direction = "row", gap = 4, box = [5, 5, 70, 30], layers = [{{ {each} }}]')
    assert page.centre("ant")[0] == pytest.approx(15, abs=0.3)
    assert page.centre("bee")[0] == pytest.approx(39, abs=0.3)


def test_a_small_picture_of_a_piece_is_not_proofread_and_its_shadow_has_no_words(aid):
    page = aid(f"{PIECE}, at = [20, 20], size = 5, shadow = {{ offset = [10, 0] }}")
    assert page.codes == [] and page(30, 20) == (0, 0, 0)
    assert [word.text for word in reading.words(page.pdf)].count("ant") == 1


def test_low_ink_pales_a_shown_piece_only_once(aid):
    page = aid('type = "fill", fill = "red"', f"{PIECE}, at = [20, 20]", options={"ink": "low"})
    assert page(20, 13) == page(60, 60) != WHITE


def test_a_piece_may_show_another_of_its_component_and_a_back_its_own_front(printed):
    page = printed(
        'type = "fill", fill = "{{ color }}"',
        'type = "piece", component = "cards", id = "{{ next }}", box = [30, 30, 20, 20]',
        keys='items = [{ color = "red", next = 2 }, { color = "blue", next = 3 }, { color = "green" }]\n'
        'back = [{ type = "piece", component = "cards", id = "{{ id }}", inset = 5, when = "id == 3" }]',
    )
    assert [page(10, 10), page(33, 33), page(43, 43)] == [RED, BLUE, GREEN]
    assert [page(10, 10, piece=1), page(33, 33, piece=1)] == [BLUE, GREEN]


def test_a_cached_build_follows_the_piece_that_is_shown(square):
    folder = square(f"{PIECE}, size = 40", head=SHOWN)
    file = folder / "design.toml"
    for word in ("ant", "wasp"):
        file.write_text(file.read_text().replace('"ant"', f'"{word}"'))
        built = printkit.build(folder, folder.parent / "out", box=False)
        assert word in [each.text for each in reading.words(built.folder / "cards.pdf")]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('component = "cards"', "front[0].component: a piece cannot show itself (cards 1 → cards 1)"),
        ('component = "tile"', 'front[0].component: there is no component "tile". Did you mean "tiles"?'),
        ('component = "tiles", id = "bea"', 'has no item with the id "bea". Did you mean "bee"?'),
        ('component = "dice", side = "back"', 'front[0].side: "dice" has no back'),
        ('component = "dice", face = 6', 'front[0].face: "dice" has no face "6"'),
        ('component = "tiles", face = 6', '"tiles" is not a die'),
    ],
)
def test_a_piece_that_cannot_be_shown_is_refused(refused, keys, message):
    assert message in refused(f'type = "piece", {keys}', head=SHOWN)


def test_circles_and_long_chains_of_pieces_are_refused(refused):
    show = 'type = "piece", component = "cards", id = "{{ %s }}"'
    assert "cards 2 → cards 1 → cards 2" in refused(show % "3 - id", keys="range = [1, 2]")
    assert f"limit of {limits.PIECE_DEPTH} deep" in refused(show % "id + 1", keys="range = [1, 9]")
