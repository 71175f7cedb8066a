import json
import re
from collections import Counter
from functools import cache

import numpy
import pytest
from PIL import Image

import printkit
from tests.sheets.printed import color_of, deck

NUMBERED = """
[components.{name}]
{shape}
range = [1, {count}]
front = [{{ type = "fill", fill = "#{{{{ '%02X' | format(number) }}}}00{blue}" }}]
"""
# The images of every export so far, by their names in the game's cache.
CACHED = {}


def export(design, output, name="game", **options):
    folder = printkit.build(design, output, **{"format": "tts", "box": False, "dpi": 50, **options}).folder
    CACHED.update({file.stem: file for file in (folder / "tts/Mods/Images").iterdir()})
    return json.loads((folder / f"tts/{name}.json").read_text())["ObjectStates"]


def everything(states):
    for state in states:
        yield state
        yield from everything(state.get("ContainedObjects", ()))


@cache
def picture(url):
    with Image.open(CACHED[re.sub("[^A-Za-z0-9]", "", url)]) as image:
        assert max(image.size) <= 4096
        return image.copy()


def cell(url, index, columns, rows):
    image = picture(url)
    width, height = image.width // columns, image.height // rows
    assert (width * columns, height * rows) == image.size
    left, top = index % columns * width, index // columns * height
    return image.crop((left, top, left + width, top + height))


def only_color(image):
    """Not one row of pixels may belong to a neighbour."""
    ((_, color),) = image.getcolors()
    return color


def card_sides(card, sheets):
    key, index = divmod(card["CardID"], 100)
    sheet = sheets[str(key)]
    grid = sheet["NumWidth"], sheet["NumHeight"]
    assert card["CustomDeck"] == {str(key): sheet}
    assert 2 <= grid[0] <= 10 and 2 <= grid[1] <= 7 and index < grid[0] * grid[1] and sheet["BackIsHidden"]
    back = cell(sheet["BackURL"], index, *grid) if sheet["UniqueBack"] else picture(sheet["BackURL"])
    return cell(sheet["FaceURL"], index, *grid), back


def test_each_card_points_at_its_own_picture(write_design, tmp_path):
    toml = NUMBERED.format(
        name="full", shape='shape = "rect"\nsize = "poker"\ncount = 2', count=70, blue="10"
    )
    toml += NUMBERED.format(name="long", shape='shape = "hex"\nsize = 45', count=71, blue="20")
    toml += 'back = [{ type = "fill", fill = "navy" }]'
    full, long = export(write_design(toml), tmp_path / "моя игра #1")
    assert (len(full["CustomDeck"]), len(long["CustomDeck"])) == (1, 2)
    assert not full["CustomDeck"].keys() & long["CustomDeck"].keys()
    for state, count, copies, blue, aspect in ((full, 70, 2, 0x10, 63 / 88), (long, 71, 1, 0x20, 2 / 3**0.5)):
        cards = state["ContainedObjects"]
        assert state["DeckIDs"] == [card["CardID"] for card in cards]
        assert Counter(card["Nickname"] for card in cards) == {str(n): copies for n in range(1, count + 1)}
        for card in cards:
            face, back = card_sides(card, state["CustomDeck"])
            assert only_color(face) == (int(card["Nickname"]), 0, blue)
            assert face.width / face.height == pytest.approx(aspect, abs=0.005)
    assert only_color(back) == (0, 0, 128)


def test_cards_keep_their_own_backs_at_any_resolution(write_design, tmp_path):
    (state,) = export(write_design(deck("poker", 3)), tmp_path, dpi=600)
    for card in state["ContainedObjects"]:
        colors = [side.getpixel((20, 20)) for side in card_sides(card, state["CustomDeck"])]
        assert colors == [color_of(int(card["Nickname"]), side) for side in ("front", "back")]


def test_a_reprint_of_one_card_is_a_card(write_design, tmp_path):
    (card,) = export(write_design(deck("poker", 3)), tmp_path, only="cards:2")
    assert card["Name"] == "CardCustom"
    assert card_sides(card, card["CustomDeck"])[0].getpixel((20, 20)) == color_of(2, "front")


def test_a_die_has_its_faces_where_the_game_looks_for_them(write_design, tmp_path):
    faces = ["red", "lime", "blue", "yellow", "cyan", "black"]
    toml = f'[components.dice]\nshape = "die"\nsize = 16\nfaces = {faces}\n'
    (die,) = export(write_design(toml + 'front = [{ type = "fill", fill = "{{ face }}" }]'), tmp_path)
    assert die["CustomImage"]["CustomDice"] == {"Type": 1}
    assert [value["Value"] for value in die["RotationValues"]] == faces
    for index, number in enumerate((2, 4, 5, 1, 3, 6), 3):
        wanted = only_color(Image.new("RGB", (1, 1), faces[number - 1]))
        assert only_color(cell(die["CustomImage"]["ImageURL"], index, 3, 3)) == wanted


def test_tiles_and_tokens_have_both_sides(write_design, tmp_path):
    (bag,) = export(write_design(deck("coin", 2) + 'stock = "board"'), tmp_path / "coins")
    for tile in bag["ContainedObjects"]:
        image = tile["CustomImage"]
        assert image["CustomTile"]["Type"] == 2
        colors = [picture(image[key]).getpixel((99, 99)) for key in ("ImageURL", "ImageSecondaryURL")]
        assert colors == [color_of(int(tile["Nickname"]), side) for side in ("front", "back")]
    (token,) = export(write_design(deck("hook", 1)), tmp_path / "hook")
    front, back = (picture(state["CustomImage"]["ImageURL"]) for state in (token, token["States"]["2"]))
    alpha = numpy.asarray(front)[..., 3] / 255
    assert not alpha[[0, -1]].any() and not alpha[:, [0, -1]].any()
    rows = alpha.any(axis=1).sum()
    assert alpha.sum() * (77 / rows) ** 2 == pytest.approx(4 * 22 * 22 * 3**0.5 / 2, rel=0.02)
    assert abs(alpha[:, ::-1] - numpy.asarray(back)[..., 3] / 255).mean() < 0.002


def test_each_language_gets_the_whole_game(write_design, tmp_path):
    toml = '[game]\nlanguages = ["en", "bg"]\n' + deck("poker", 2, back=False)
    toml += (
        '[components.signs]\nshape = "rect"\nsize = 20\nitems = [{ name = "[b]Stop", name_bg = "Стоп" }]\n'
    )
    design = write_design(toml + 'front = [{ type = "text", text = "{{ name }}" }]')
    (cards, sign), (same, other) = (
        export(design, tmp_path, name, lang="en,bg") for name in ("game", "game-bg")
    )
    assert cards == same
    assert (sign["Nickname"], other["Nickname"]) == ("[\u200bb]Stop", "Стоп")
    assert picture(sign["CustomImage"]["ImageURL"]) != picture(other["CustomImage"]["ImageURL"])


def millimetres_wide(state):
    """By the game's sizes at scale 1, where a card of 88.9 mm is 3.06 units high."""
    if state["Name"] == "Card":
        width, height = card_sides(state, state["CustomDeck"])[0].size
        units = 3.06 * width / height
    else:
        width, height = picture(state["CustomImage"]["ImageURL"]).size
        sides = {"Custom_Tile": 2 / min(width, height), "Custom_Token": 3.7 / max(width, height)}
        units = width * sides.get(state["Name"], 1 / width)
    return units * state["Transform"]["scaleX"] * 88.9 / 3.06


@pytest.mark.parametrize(
    ("game", "kinds"),
    [
        ("hexged", {"Card": "cards", "Custom_Token": "parts", "Custom_Tile": "stones"}),
        ("heckmeck", {"Custom_Tile": "tiles", "Custom_Dice": "dice"}),
    ],
)
def test_a_bundled_game_is_whole_and_at_one_scale(tmp_path, game, kinds):
    design, states = printkit.load(game), list(everything(export(game, tmp_path, game)))
    assert len({state["GUID"] for state in states}) == len(states)
    for kind, name in kinds.items():
        component, pieces = design.components[name], [state for state in states if state["Name"] == kind]
        assert len(pieces) == component.pieces
        assert millimetres_wide(pieces[0]) == pytest.approx(component.shape.width, rel=0.005)
        if kind != "Card":
            assert f"ratio = {component.shape.width * 3.06 / 88.9:.4f} /" in pieces[0]["LuaScript"]


def test_a_cube_has_a_gutter_and_its_first_and_last_face_upside_down(write_design, tmp_path):
    corner = '{ type = "rect", box = [0, 0, 8, 8], fill = "black" }'
    toml = f'[components.dice]\nshape = "die"\nsize = 16\nfront = [{corner}]'
    (die,) = export(write_design(toml), tmp_path)
    for index, number in enumerate((2, 4, 5, 1, 3, 6), 3):
        face = cell(die["CustomImage"]["ImageURL"], index, 3, 3)
        inked = [edge / face.width for edge in face.point(lambda value: 255 * (value < 128)).getbbox()]
        wanted = [0.5, 0.5, 0.96, 0.96] if number in (1, 6) else [0.04, 0.04, 0.5, 0.5]
        assert inked == pytest.approx(wanted, abs=0.006)


@pytest.mark.parametrize("count", [4, 8, 10, 12, 20])
def test_a_model_die_shows_the_face_that_it_reports(write_design, tmp_path, count):
    toml = f'[components.dice]\nshape = "die"\nsize = 29.05\nfaces = {list(range(1, count + 1))}\n'
    toml += """front = [{ type = "fill", fill = "#{{ '%02X' | format(face) }}0000" }]"""
    (die,) = export(write_design(toml), tmp_path)
    assert (die["CustomMesh"]["TypeIndex"], die["Transform"]["scaleY"]) == (2, pytest.approx(1, abs=0.001))
    model = re.sub("[^A-Za-z0-9]", "", die["CustomMesh"]["MeshURL"])
    rows = [
        line.split() for line in (tmp_path / f"game/tts/Mods/Models/{model}.obj").read_text().splitlines()
    ]
    points, pictured = (
        numpy.array([row[1:] for row in rows if row[0] == verb], float) for verb in ("v", "vt")
    )
    image, facing = picture(die["CustomMesh"]["DiffuseURL"]), {}
    for triangle in (
        numpy.array([at.split("/") for at in row[1:]], int) - 1 for row in rows if row[0] == "f"
    ):
        (a, b, c), (u, v, w) = points[triangle[:, 0]], pictured[triangle[:, 1]]
        normal = numpy.cross(b - a, c - a)
        assert normal @ a > 0 and numpy.linalg.det([v - u, w - u]) > 0, "inside out, or mirrored"
        across, up = (u + v + w) / 3
        facing[image.getpixel((across * image.width, (1 - up) * image.height))[0]] = (
            normal / numpy.linalg.norm(normal)
        )
    assert len(facing) == len(die["RotationValues"]) == count
    for value in die["RotationValues"]:
        # The game mirrors x, and turns about z and then x.
        x, y, z = facing[int(value["Value"])] * (-1, 1, 1)
        about_x, about_z = (numpy.radians(value["Rotation"][axis]) for axis in "xz")
        height = (x * numpy.sin(about_z) + y * numpy.cos(about_z)) * numpy.cos(about_x) - z * numpy.sin(
            about_x
        )
        assert height == pytest.approx(-1 if count == 4 else 1, abs=1e-4)


def test_a_standee_is_a_figurine_and_a_path_a_token(write_design, tmp_path):
    (figure,) = export(write_design(deck('shape = "standee"\nsize = [25, 40]', 1)), tmp_path / "figure")
    colors = [
        picture(figure["CustomImage"][key]).getpixel((50, 50)) for key in ("ImageURL", "ImageSecondaryURL")
    ]
    assert (figure["Name"], colors) == ("Figurine_Custom", [color_of(1, "front"), color_of(1, "back")])
    (token,) = export(
        write_design(deck('shape = "path"\nsize = 40\noutline = "M0 0V9H9Z"', 1)), tmp_path / "path"
    )
    front = picture(token["CustomImage"]["ImageURL"])
    assert [front.getpixel(at)[3] for at in ((50, 200), (200, 50))] == [255, 0]
