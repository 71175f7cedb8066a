"""Gradients, masks, shadows, tints, and bleed from a picture's edge."""

import io

import pytest
import resvg_py
from PIL import Image, ImageChops, ImageDraw, ImageStat
from pytest import approx

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 128, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
PURPLE = (128, 0, 128)


def png(ground, radius=0):
    """Blue, with a red rim 1 mm wide at 60 mm."""
    image = Image.new("RGBA", (600, 600), ground)
    ImageDraw.Draw(image).rounded_rectangle((0, 0, 599, 599), radius, fill="blue", outline="red", width=10)
    file = io.BytesIO()
    image.convert("RGB" if ground == "white" else "RGBA").save(file, "png")
    return {"art/face.png": file.getvalue()}


@pytest.mark.parametrize(
    ("gradient", "colors"),
    [
        ('["red", "blue"]', {(-1, 9): RED, (30, 9): PURPLE, (61, 9): BLUE}),
        ('["red", "blue"], angle = 90', {(9, -1): RED, (9, 30): PURPLE, (9, 61): BLUE}),
        ('["red", "blue"], angle = 45', {(0, 0): RED, (60, 0): PURPLE, (60, 60): BLUE}),
        ('["red", "blue"], radial = true', {(30, 30): RED, (30, 15): PURPLE, (45, 30): PURPLE, (2, 2): BLUE}),
        ('["red 50%", "blue 50%"]', {(29.5, 9): RED, (30.5, 9): BLUE}),
        ('["red", { color = "green", at = 0.25 }, "red", "blue"]', {(15, 9): GREEN, (37.5, 9): RED}),
        ('["red", "none"]', {(30, 9): (255, 128, 128), (61, 9): WHITE}),
        ('[{ color = "blue", opacity = 0.5 }, "blue"]', {(-1, 9): (128, 128, 255)}),
    ],
)
def test_a_gradient_runs_over_the_piece_and_stays_vectors(printed, gradient, colors):
    page = printed(f'type = "fill", fill = {{ gradient = {gradient} }}')
    assert [page(*place) for place in colors] == [approx(color, abs=4) for color in colors.values()]
    assert page.bitmaps == 0


def test_a_gradient_runs_over_its_own_shape(printed):
    page = printed('type = "rect", box = [40, 0, 20, 9], fill = { gradient = ["red", "blue"] }')
    assert page(50, 5) == approx(PURPLE, abs=4)


@pytest.mark.parametrize(
    ("mask", "inside", "outside"),
    [
        ("circle", (30, 10.5), (14, 14)),
        ("hex", (10.5, 30), (30, 11)),
        ("M0 0H1L0 1Z", (45, 12), (45, 20)),
        ("art/dot.svg", (30, 20.5), (30, 19.5)),
    ],
)
@pytest.mark.parametrize(
    "layer",
    [
        'type = "image", file = "art/halves.svg", tint = "red"',
        'type = "group", layers = [{ type = "fill", fill = "red" }]',
    ],
)
def test_a_mask_is_fitted_into_the_box(printed, layer, mask, inside, outside):
    page = printed(f'{layer}, inset = 10, mask = "{mask}"')
    assert (page(*inside), page(*outside), page.bitmaps) == (RED, WHITE, 0)


def test_a_sharp_shadow_is_vectors_and_does_not_turn(printed):
    page = printed(
        'type = "rect", size = 20, rotate = 180, fill = "red", shadow = { offset = [3, 2], color = "blue" }'
    )
    assert [page(39, 39), page(42.7, 41.7), page(43.3, 41), page(19, 19), page.bitmaps] == [
        RED,
        BLUE,
        WHITE,
        WHITE,
        0,
    ]


def test_a_soft_shadow_fades_across_its_edge(printed):
    page = printed('type = "image", file = "art/dot.svg", size = 40, shadow = { offset = [10, 0], blur = 2 }')
    assert [page(x, 30)[0] for x in (46, 50, 54)] == [
        approx(0, abs=3),
        approx(128, abs=15),
        approx(255, abs=3),
    ]
    assert (page(35, 30), page(50, 15)) == (RED, WHITE)


def test_a_texts_shadow_is_not_proofed_as_text(found):
    assert (
        found('type = "text", text = "Title", size = 20, color = "red", shadow = { offset = [0.3, 0.3] }')
        == []
    )


def test_an_emojis_shadow_has_one_colour(printed):
    page = printed(
        'type = "text", text = "🔥", at = [15, 30], size = 50, shadow = { offset = [30, 0], color = "blue" }'
    )
    assert page(45, 32) == BLUE


def test_a_tint_keeps_a_bitmaps_transparency(printed):
    page = printed('type = "image", file = "art/face.png", tint = "green"', files=png((0, 0, 0, 0), 200))
    assert (page(30, 30), page(2, 2)) == (GREEN, WHITE)


@pytest.mark.parametrize(("focus", "join"), [("[0.6, 0]", 18), ('["40%", 1]', 42)])
def test_cover_keeps_the_focus_in_the_middle(printed, focus, join):
    page = printed(f'type = "image", file = "art/halves.svg", fit = "cover", focus = {focus}')
    assert (page(join - 0.5, 30), page(join + 0.5, 30)) == (RED, BLUE)


def test_a_focus_at_the_edge_leaves_no_gap(printed):
    page = printed('type = "image", file = "art/halves.svg", fit = "cover", focus = [1, 0]')
    assert (page(0.5, 30), page(59.5, 30)) == (BLUE, BLUE)


@pytest.mark.parametrize(("mode", "far"), [("mirror", BLUE), ("extend", RED)])
def test_bleed_comes_from_the_edge_of_a_picture_that_keeps_its_size(printed, mode, far):
    page = printed(f'type = "image", file = "art/face.png", bleed = "{mode}"', files=png("white"))
    for place in (lambda far: (far, 30), lambda far: (30, 60 - far), lambda far: (60 - far, far)):
        assert [page(*place(x)) for x in (1.4, 0.5, 0, -0.4, -1.5)] == [BLUE, RED, RED, RED, far]
    assert page.codes == []


@pytest.mark.parametrize("mode", ["mirror", "extend"])
@pytest.mark.parametrize(("ground", "keys"), [((0, 0, 0, 0), ""), ("white", "radius = 5")])
def test_rounded_corners_are_filled(printed, mode, ground, keys):
    page = printed(
        f'type = "image", file = "art/face.png", bleed = "{mode}"', keys=keys, files=png(ground, 50)
    )
    near = [step / 4 for step in range(-4, 24)]
    assert max(page(x, 60 - y)[1] for x in near for y in near if min(x, y) < 0 or x + y < 2) < 40


def test_a_mirrored_svg_stays_vectors(printed):
    page = printed('type = "image", file = "art/halves.svg", fit = "stretch", bleed = "mirror"')
    assert (page(-1.5, -1.5), page(61.5, 30), page.bitmaps) == (RED, BLUE, 0)


def test_a_tint_that_makes_a_plain_block_is_named(found):
    findings = found('type = "image", file = "art/face.png", size = 30, tint = "red"', files=png("white"))
    assert [each["code"] for each in findings] == ["solid-tint"]


def test_a_placeholder_is_labelled_and_builds(printed):
    page = printed('type = "image", file = "art/dragon.png", inset = 9, placeholder = true')
    assert (list(page.words()), page.codes) == (["art/dragon.png"], ["placeholder"])


def test_svg_shows_what_pdf_does(printed):
    page = printed(
        'type = "image", file = "art/face.png", bleed = "extend"',
        'type = "rect", inset = 5, fill = { gradient = ["gold", "none", "teal"], angle = 30 }',
        'type = "image", file = "art/halves.svg", size = 30, mask = "hex", shadow = { blur = 3 }',
        'type = "stack", inset = 9, fill = "white", layers = [{ type = "text", text = "Hi", shadow = {} }]',
        files=png("white"),
        options={"format": "pdf,svg"},
    )
    (svg,) = page.folder.glob("svg/*.svg")
    seen = page.image
    drawn = resvg_py.svg_to_bytes(svg_path=str(svg), width=seen.width, background="white", dpi=96)
    other = Image.open(io.BytesIO(bytes(drawn))).convert("RGB").resize(seen.size)
    area = ImageChops.invert(seen).getbbox()
    assert max(ImageStat.Stat(ImageChops.difference(seen, other).crop(area)).mean) < 3


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('fill = { gradient = ["red"] }', "fill: a gradient needs two colours"),
        ('fill = { gradient = ["red 60%", "blue 40%"] }', "lies before an earlier one"),
        (
            'fill = { gradient = ["red", "blue"], angel = 9 }',
            'fill: unknown key "angel". Did you mean "angle"?',
        ),
        ("shadow = { blurr = 1 }", 'shadow: unknown key "blurr". Did you mean "blur"?'),
        ("shadow = { blur = -1 }", "shadow: -1 is negative"),
        ('mask = "cirle"', 'mask: "cirle" is not a mask. Did you mean "circle"?'),
        ('mask = "../a.svg"', "outside the design's folder"),
        ('fit = "cover", focus = [50, 20]', "focus: 50 is out of range"),
    ],
)
def test_a_mistake_has_a_remedy(refused, keys, message):
    assert message in refused(f'type = "image", file = "art/dot.svg", {keys}')
