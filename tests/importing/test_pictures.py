import pytest
from PIL import Image, ImageDraw

import printkit
from printkit.importing.sources import open_sources
from tests.importing.sheets import card_in, imported, picture, saved


@pytest.fixture
def take(run, tmp_path):
    def take(files, *flags):
        for name, data in files.items():
            (tmp_path / "Old {{ Town" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "Old {{ Town" / name).write_bytes(data)
        take.said = run("import", "Old {{ Town", "deck", *flags)
        return printkit.load("deck").components if take.said.code == 0 else None

    return take


def test_names_give_the_order_the_counts_and_the_backs(take, tmp_path):
    names = ["card 2 x3.png", "card 10.PNG", "more/fox.png", "more/fox back.png", "back.png"]
    files = {name: saved(picture(card)) for card, name in enumerate(names)} | {
        "readme.txt": b"",
        ".DS_Store": b"",
    }
    (cards,) = take(files).values()
    rows = [
        (*(card_in(tmp_path / "deck" / item.fields[key]) for key in ("file", "back")), item.copies)
        for item in cards.items
    ]
    assert rows == [(0, 4, 3), (1, 4, 1), (2, 3, 1)]
    assert (cards.shape.width, cards.shape.height) == (63, 88)
    assert "2 to 4 players" in take.said.out and printkit.load("deck").player_range == (2, 4)
    assert "readme.txt" in take.said.out and take.said.err == ""
    assert printkit.check("deck")["findings"] == []


@pytest.mark.parametrize(
    ("pixels", "dpi", "flags", "size", "said"),
    [
        ((825, 1125), 72, [], (63.5, 88.9), "the pictures' own"),
        ((1050, 750), 72, [], (88.9, 63.5), "mirrored"),
        ((400, 600), 200, [], (50.8, 76.2), "own 200 dpi"),
        ((414, 564), 72, ["--size", "poker"], (63, 88), "Bleed: 3 mm"),
        ((500, 700), 72, [], (63, 88), "is a guess"),
        ((500, 900), 72, ["--size", "poker"], (63, 88), "cropped"),
    ],
)
def test_the_size_is_found_or_said_to_be_a_guess(take, pixels, dpi, flags, size, said):
    shape = take({"a.png": saved(picture(0, pixels), dpi=(dpi, dpi))}, *flags)["cards"].shape
    assert (shape.width, shape.height) == size
    assert said in take.said.out + take.said.err


@pytest.mark.parametrize(
    ("name", "pixels", "told"),
    [("back of it.png", (744, 1039), "not taken as a back"), ("b.png", (372, 520), "smaller")],
)
def test_a_picture_that_may_be_no_card_of_the_deck_is_named(take, name, pixels, told):
    assert take({"a.png": saved(picture(0)), name: saved(picture(1, pixels))})["cards"].pieces == 2
    assert name in take.said.err and told in take.said.err


def test_pictures_of_two_shapes_are_two_components(take):
    decks = take(
        {"a.png": saved(picture(0)), "b.png": saved(picture(1)), "c.png": saved(picture(2, (827, 827)))}
    )
    assert [(each.pieces, each.shape.width) for each in decks.values()] == [(2, 63), (1, 70)]


@pytest.mark.parametrize(
    ("files", "flags", "told"),
    [
        ({"notes.txt": b"x"}, [], "no picture"),
        ({"a.png": saved(picture(0))[:400]}, [], '"a.png"'),
    ],
)
def test_a_folder_that_cannot_be_imported_leaves_nothing(take, tmp_path, files, flags, told):
    assert take(files, *flags) is None
    assert take.said.code == 2 and told in take.said.err and not (tmp_path / "deck").exists()


def test_a_sheet_of_cards_is_cut_by_its_grid(take, tmp_path):
    sheet = Image.new("RGB", (4 * 744, 2 * 1039))
    for place, card in enumerate([0, 1, 1, 2, 3]):
        sheet.paste(picture(card), (744 * (place % 4), 1039 * (place // 4)))
    take({"deck.jpg": saved(sheet, "JPEG")}, "--grid", "4x2")
    assert imported(tmp_path / "deck") == ((63, 88), [(0, 1), (1, 2), (2, 1), (3, 1)])


@pytest.mark.parametrize(
    ("draw", "pixels", "expected"),
    [("rectangle", (750, 1050), ("rect", 63.5, 88.9)), ("ellipse", (354, 354), ("circle", 30, 30))],
)
def test_a_clear_margin_is_no_part_of_the_piece(take, draw, pixels, expected):
    image = Image.new("RGBA", (pixels[0] + 60, pixels[1] + 60))
    getattr(ImageDraw.Draw(image), draw)((30, 30, 29 + pixels[0], 29 + pixels[1]), "teal")
    shape = take({" odd name .png": saved(image, dpi=(300, 300))})["cards"].shape
    assert (shape.kind, shape.width, shape.height) == expected
    assert printkit.check("deck")["findings"] == []


def test_white_corners_are_filled_from_the_card(take, tmp_path):
    image = Image.new("RGB", (744, 1039), "white")
    ImageDraw.Draw(image).rounded_rectangle((0, 0, 743, 1038), 40, "navy")
    take({"a.jpg": saved(image, "JPEG")})
    built = printkit.build("deck", tmp_path, format="png", dpi=150, box=False)
    with Image.open(built.folder / "png/cards-1-front.png") as face:
        assert face.convert("L").getextrema()[1] < 60


def test_a_thin_border_at_the_edge_is_no_bare_bleed(take):
    image = Image.new("RGB", (750, 1050), "white")
    ImageDraw.Draw(image).rectangle((0, 0, 746, 1046), outline="black", width=6)
    take({"a.png": saved(image)})
    assert printkit.check("deck")["findings"] == []


def test_what_is_guessed_from_a_name_is_said(take):
    files = {name: saved(picture(0)) for name in ("Strike.png", "Strike Back.png", "Damage x2.png")}
    take(files)
    assert "Strike Back.png was taken as the back of Strike.png" in take.said.err
    assert "Damage x2.png was taken as 2 copies" in take.said.err
    cards = take(files, "--backs", "none")["cards"]
    assert (len(cards.items), cards.back) == (3, ())


def test_a_drawing_stays_a_drawing(take, tmp_path):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63 88"><path d="M0 0h63v88H0z"/></svg>'
    assert take({"a.svg": svg})["cards"].items[0].fields["file"] == "art/cards/a.svg"
    assert open_sources([tmp_path / "deck/art"]).page_png(1, 88).startswith(b"\x89PNG")
