import io
import json
import random
import re
import unicodedata

import numpy
import pytest
from PIL import Image

import printkit
from printkit.core.pixels import png_file
from tests.sheets.printed import color_of, deck

DIE = 'shape = "die"\nsize = 16\nfaces = [1, 2, 3, 4, 5, 5]'


def export(design, **options):
    """The png folder and its index's pieces."""
    folder = printkit.build(design, design.parent / "out", format="png", box=False, **options).folder / "png"
    return folder, json.loads((folder / "index.json").read_text(encoding="utf-8"))["pieces"]


def spotted(shape, at='"center"'):
    """Black to the edge of any bleed, with a red disc 10 mm across."""
    layers = (
        f'[{{ type = "fill", fill = "black" }}, {{ type = "circle", at = {at}, radius = 5, fill = "red" }}]'
    )
    return f"[components.cards]\n{shape}\nfront = {layers}\n"


def red_box(path):
    return Image.open(path).getchannel("R").point(lambda red: 255 * (red > 127)).getbbox()


@pytest.mark.parametrize(
    ("options", "size"),
    [({}, (791, 1087)), ({"dpi": 254, "bleed": 3}, (690, 940)), ({"bleed": 1}, (768, 1063))],
)
def test_each_face_fills_its_image_with_bleed(write_design, options, size):
    folder, pieces = export(write_design(deck("poker", 2)), **options)
    assert [piece["images"] for piece in pieces] == [
        [f"cards-{n}-front.png", f"cards-{n}-back.png"] for n in (1, 2)
    ]
    for number, piece in enumerate(pieces, 1):
        for side, name in zip(("front", "back"), piece["images"], strict=True):
            with Image.open(folder / name) as image:
                assert (image.size, image.mode) == (size, "RGB")
                assert image.info["dpi"] == pytest.approx([options.get("dpi", 300)] * 2, abs=0.02)
                for corner in ((0, 0), (size[0] - 1, size[1] - 1)):
                    assert image.getpixel(corner) == color_of(number, side)


def test_an_odd_shape_is_clear_outside_its_bleed_and_mirrored_behind(write_design):
    shape = 'shape = "polyhex"\nsize = 20\ncells = [[0,0],[0,1],[1,1]]'
    folder, (piece,) = export(write_design(spotted(shape) + 'back = "front"'), dpi=127)
    front, back = (numpy.asarray(Image.open(folder / name))[..., 3] / 255 for name in piece["images"])
    side = 20 / 3**0.5
    assert front.sum() / 25 == pytest.approx(3 * 3 * side * 10 + 14 * side * 2 + 4 * 12**0.5, rel=0.01)
    assert abs(front - back[:, ::-1]).mean() < 0.002 < 0.1 < abs(front - back).mean()


def test_faces_that_look_alike_share_an_image(write_design):
    design = write_design(
        f"""
        [components.cards]
        shape = "rect"
        size = 20
        items = [{{ ink_color = "red", count = 3 }}, {{ ink_color = "blue" }}, {{ ink_color = "red" }}]
        front = [{{ type = "fill", fill = "{{{{ ink_color }}}}" }}]
        back = [{{ type = "fill", fill = "black" }}]
        [components.tickets]
        shape = "rect"
        size = 20
        count = 2
        front = [{{ type = "text", text = "{{{{ copy }}}}" }}]
        [components.dice]
        {DIE}
        count = 8
        front = [{{ type = "text", text = "{{{{ face }}}}" }}]
        """
    )
    folder, pieces = export(design, dpi=50)
    assert [(piece["copies"], piece["images"]) for piece in pieces] == [
        (3, ["cards-1-front.png", "cards-back.png"]),
        (1, ["cards-2-front.png", "cards-back.png"]),
        (1, ["cards-1-front.png", "cards-back.png"]),
        (1, ["tickets-1-copy-1-front.png"]),
        (1, ["tickets-1-copy-2-front.png"]),
        (8, [f"dice-1-face-{face}.png" for face in (1, 2, 3, 4, 5, 5)]),
    ]
    assert len(list(folder.glob("*.png"))) == 10


def test_any_ids_give_safe_names_that_never_collide(write_design):
    ids = [
        "../../x",
        "a/b",
        "a\\b",
        "a:b",
        "a_b",
        "A_B",
        "a_b~2",
        "CON",
        "é",
        "e\u0301",
        "اژدها",
        "я" * 300,
        "я" * 301,
    ]
    items = ", ".join(f"{{ id = {json.dumps(each)}, number = {n} }}" for n, each in enumerate(ids, 1))
    toml = deck('shape = "rect"\nsize = 10', 1, back=False).replace("range = [1, 1]", f"items = [{items}]")
    folder, pieces = export(write_design(toml), dpi=50)
    names = [piece["images"][0] for piece in pieces]
    assert len({unicodedata.normalize("NFD", name).casefold() for name in names}) == len(ids)
    assert "cards-اژدها-front.png" in names
    for number, name in enumerate(names, 1):
        assert re.fullmatch(r"cards-[\w~-]+\.png", name) and len(name.encode()) < 120
        assert Image.open(folder / name).getpixel((5, 5)) == color_of(number, "front")


def test_more_faces_than_one_batch_keep_their_order(write_design):
    fill = '[{ type = "fill", fill = "#0000{{ \'%02X\' | format(number) }}" }]'
    folder, _ = export(
        write_design(f'[components.c]\nshape = "rect"\nsize = 5\nrange = [1, 230]\nfront = {fill}'), dpi=20
    )
    assert [Image.open(folder / f"c-{n}-front.png").getpixel((3, 3))[2] for n in range(1, 231)] == [
        *range(1, 231)
    ]


@pytest.mark.parametrize(
    ("preset", "shape", "pixels", "scale"),
    [
        ("tgc-poker", 'shape = "rect"\nsize = "poker"', (825, 1125), 88.9 / 88),
        ("mpc-poker", 'shape = "rect"\nsize = ["2.5in", "3.5in"]\nradius = 3', (822, 1122), 1),
        ("tgc-small-hex", 'shape = "hex"\nsize = 45', (675, 600), 44 / 45),
        ("tgc-domino", 'shape = "rect"\nsize = [24, 48]', (375, 675), 25.4 / 24),
        ("tgc-dice-sticker", DIE, (188, 188), 12.7 / 16),
    ],
)
def test_presets_give_exact_pixels_and_keep_circles_round(write_design, preset, shape, pixels, scale):
    folder, (piece,) = export(write_design(spotted(shape)), preset=preset, bleed=0)
    path = folder / piece["images"][0]
    with Image.open(path) as image:
        assert (image.size, image.mode) == (pixels, "RGB")
        assert {image.getpixel((x, y)) for x in (0, -1) for y in (0, -1)} == {(0, 0, 0)}
    (x, y), radius = (side / 2 for side in pixels), 5 * scale * 300 / 25.4
    assert red_box(path) == pytest.approx((x - radius, y - radius, x + radius, y + radius), abs=0.8)


def test_a_landscape_card_is_turned_and_its_back_stays_behind_it(write_design):
    toml = spotted('shape = "rect"\nsize = [88, 63]', "[10, 10]")
    toml += 'back = [{ type = "fill", fill = "black" }, '
    toml += '{ type = "circle", at = [78, 10], radius = 5, fill = "red" }]'
    folder, (piece,) = export(write_design(toml), preset="tgc-poker")
    (left, top, right, bottom), back = (red_box(folder / name) for name in piece["images"])
    assert left > 600 and bottom < 300
    assert back == pytest.approx((825 - right, top, 825 - left, bottom), abs=1)


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        ('shape = "hex"\nsize = 45', [], "Use --preset tgc-small-hex for it"),
        ('shape = "rect"\nsize = "bridge"', [], "cards is a rect of 57 × 88 mm"),
        ('shape = "rect"\nsize = [31.5, 44]', [], "Export it without --preset"),
        ('shape = "circle"\nsize = 63', ["--only", "cards"], "cards is a circle"),
        ("poker", ["--dpi", "600"], "Leave --dpi out"),
        ("poker", ["--format", "pdf"], "Add png to --format"),
        ("poker", ["--preset", "tgc-pocker"], 'Did you mean "tgc-poker"?'),
    ],
)
def test_a_preset_refuses_what_it_would_distort(run, write_design, tmp_path, shape, options, message):
    result = run("build", write_design(deck(shape, 1)), "--preset", "tgc-poker", *options)
    assert result.code == 2
    assert message in result.err
    assert not (tmp_path / "output").exists()


def test_only_picks_the_component_for_a_preset(run, write_design, tmp_path):
    design = write_design(deck("poker", 3, back=False) + f"[components.dice]\n{DIE}")
    assert "dice is a die of 16 × 16 mm, and is left out" in run("build", design, "--preset", "mpc-poker").err
    assert run("build", design, "--preset", "mpc-poker", "--only", "cards:2").code == 0
    assert [path.name for path in tmp_path.glob("output/game/png/*.png")] == ["cards-2-front.png"]


def test_too_many_pixels_are_refused(run, write_design):
    result = run(
        "build", write_design(deck('shape = "rect"\nsize = 150', 1)), "--format", "png", "--dpi", "2400"
    )
    assert (result.code, "past the limit" in result.err) == (2, True)


@pytest.mark.parametrize(("mode", "size"), [("RGB", (1, 1)), ("RGB", (7, 129)), ("RGBA", (33, 64))])
def test_every_pixel_survives_the_png_writer(mode, size):
    noise = Image.frombytes(mode, size, random.Random(1).randbytes(size[0] * size[1] * len(mode)))
    data = png_file(noise, 300)
    Image.open(io.BytesIO(data)).verify()
    assert Image.open(io.BytesIO(data)).tobytes() == noise.tobytes()
