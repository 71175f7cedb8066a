import pytest

from tests.designs.pieces import PERSIAN_DIGITS, Printed, difference, marks, unlikeness


def is_pink(red, green, blue):
    return red > 190 and 50 < blue < 205 and abs(green - blue) < 25 and red - green > 45


def worms_on(tile):
    """Down the middle of the grill, each worm's body is crossed once."""
    return sum(area > 2 for area in marks(tile.patch(2, 28, at=(0, 8.5)), is_pink))


def pips_on(sticker):
    return len(marks(sticker.patch(11), lambda *color: max(color) < 128))


@pytest.mark.parametrize("ink", ["full", "low"])
def test_tiles_show_their_numbers_and_worms(bundled, ink):
    tiles = bundled("heckmeck", ink).pieces("tiles")
    assert [tile.text() for tile in tiles] == [str(number) for number in range(21, 37)]
    assert [worms_on(tile) for tile in tiles] == [1] * 4 + [2] * 4 + [3] * 4 + [4] * 4


def test_persian_tiles_have_persian_digits(tmp_path):
    tiles = Printed("heckmeck", tmp_path, lang="fa", only="tiles").pieces("tiles")
    assert [tile.text() for tile in tiles] == [str(n).translate(PERSIAN_DIGITS) for n in range(21, 37)]


@pytest.mark.parametrize(
    ("first", "last", "runs"),
    [(11, 22, [3, 3, 3, 3]), (26, 45, [5, 5, 5, 5]), (21, 30, [3, 2, 3, 2]), (99, 100, [1, 0, 1, 0])],
)
def test_each_quarter_of_any_range_has_one_more_worm(tmp_path, first, last, runs):
    changes = {"components.tiles.range": [first, last], "components.dice.count": 30}
    tiles = Printed("heckmeck", tmp_path, overrides=changes, only="tiles").pieces("tiles")
    assert [tile.text() for tile in tiles] == [str(number) for number in range(first, last + 1)]
    assert [worms_on(tile) for tile in tiles] == [n for n, run in enumerate(runs, 1) for _ in range(run)]


@pytest.mark.parametrize("scale", [0.75, 1.5])
def test_tiles_and_dice_grow_and_shrink_whole(bundled, tmp_path, scale):
    changes = {"components.tiles.size": [24 * scale, 48 * scale], "components.dice.size": 16 * scale}
    printed, usual = (
        Printed("heckmeck", tmp_path, overrides=changes, only="tiles,dice"),
        bundled("heckmeck", "full"),
    )
    assert printed.build.findings == ()
    for name, side, area in [
        ("tiles", "front", (22, 46)),
        ("tiles", "back", (22, 46)),
        ("dice", "front", (11, 11)),
    ]:
        for piece, model in zip(printed.pieces(name, side)[:6], usual.pieces(name, side)[:6], strict=True):
            assert unlikeness(piece, model, area, scale) < 10


@pytest.mark.parametrize("size", [(48, 48), (24, 64)])
def test_the_grill_fills_a_tile_of_other_proportions(tmp_path, size):
    printed = Printed("heckmeck", tmp_path, overrides={"components.tiles.size": size}, only="tiles:36")
    tile, (width, height) = printed.pieces("tiles")[0], size
    assert (tile.text(), worms_on(tile)) == ("36", 4)
    for side in (-1, 1):
        corner = tile.patch(3, at=(side * (width / 2 - 2), height / 2 - 2))
        assert corner.convert("L").resize((1, 1)).getpixel((0, 0)) < 110


def test_tiles_show_as_many_worms_as_their_field_says(tmp_path):
    changes = {"components.tiles.range": [0, 6], "components.tiles.fields.worms": "{{ number }}"}
    tiles = Printed("heckmeck", tmp_path, overrides=changes, only="tiles").pieces("tiles")
    assert [worms_on(tile) for tile in tiles] == list(range(7))


def test_tiles_share_one_back(bundled):
    game = bundled("heckmeck", "full")
    backs = [back.patch(24, 48) for back in game.pieces("tiles", "back")]
    assert len(backs) == 16
    assert max(difference(backs[0], back) for back in backs) < 4
    assert difference(backs[0], game.pieces("tiles")[0].patch(24, 48)) > 40


@pytest.mark.parametrize("ink", ["full", "low"])
def test_dice_show_pips_and_the_worm(bundled, ink):
    stickers = {sticker.face: sticker for sticker in bundled("heckmeck", ink).pieces("dice")}
    assert [pips_on(stickers[face]) for face in range(1, 6)] == [1, 2, 3, 4, 5]
    assert [face for face, each in stickers.items() if sum(marks(each.patch(9), is_pink)) > 8] == ["worm"]


@pytest.mark.parametrize("ink", ["full", "low"])
def test_a_turned_tile_glows_and_shows_no_worm_to_score(bundled, ink):
    middle = bundled("heckmeck", ink).pieces("tiles", "back")[0].patch(12, 20)
    assert len(marks(middle, lambda red, green, blue: red > 200 and blue < 80)) > 4
    assert sum(marks(middle, is_pink)) < 2


def test_a_die_that_is_no_cube_has_numerals(tmp_path):
    changes = {"components.dice.faces": [1, 2, 3, 4, 5, 6, 7, "Worm"]}
    stickers = Printed("heckmeck", tmp_path, overrides=changes, only="dice").pieces("dice")[:8]
    assert [sticker.text() for sticker in stickers] == [*"1234567", ""]
    assert sum(marks(stickers[7].patch(6), is_pink)) > 2


def test_changed_dice_print_six_pips_and_write_out_the_rest(tmp_path):
    changes = {"components.dice.faces": [6, 0, 9, 12, 100, "worm"]}
    stickers = Printed("heckmeck", tmp_path, overrides=changes, only="dice").pieces("dice")[:6]
    assert pips_on(stickers[0]) == 6
    assert [sticker.text() for sticker in stickers] == ["", "0", "9", "12", "100", ""]
