import math

import pytest

import printkit
from printkit.core import limits
from printkit.core.colors import Color
from printkit.core.errors import InputError


def test_a_folder_a_file_or_a_bundled_name(write_design):
    toml = '[components.a]\nshape = "hex"\nsize = 45'
    folder = write_design(toml, {"mini.toml": toml}, name="моя игра")
    assert printkit.load(folder).name == printkit.load(folder / "design.toml").name == "моя игра"
    assert printkit.load(folder / "mini.toml").name == "mini"
    assert printkit.load("hexged").components["cards"].pieces == 120
    with pytest.raises(InputError, match='Did you mean "hexged"'):
        printkit.load("hexgad")
    (folder / "design.toml").rename(folder / "design.toml.txt")
    with pytest.raises(InputError, match=r"Rename design\.toml\.txt"):
        printkit.load(folder)


@pytest.mark.parametrize(
    ("keys", "head", "words"),
    [
        ("cuont = 2", "", 'components.cards: unknown key "cuont". Did you mean "count"?'),
        ("", "[game]\nplayer = 2", 'game: unknown key "player". Did you mean "players"?'),
        ("", "[pallete]", 'Did you mean "palette"?'),
        ("", "[print]\nbleeed = 2", 'Did you mean "bleed"?'),
        ("print.blead = 2", "", 'cards.print: unknown key "blead"'),
        ('front = [{ type = "txet" }]', "", 'front[0].type: unknown layer type "txet". Did you mean "text"?'),
        ('front = [{ tpye = "fill" }]', "", 'Did you mean "type"?'),
        ('back = [{ type = "text", text = "a", colour = "red" }]', "", 'back[0]: unknown key "colour". Did'),
        ('front = [{ type = "text" }]', "", 'the key "text" is missing'),
        ('[components.cards.front]\ntype = "fill"', "", "Write [[components.cards.front]]"),
        ('expect = [{ uniqe = "a" }]', "", 'Did you mean "unique"?'),
        ("count = 1.5", "", "cards.count: found a number. Write a whole number"),
        ("count = -1", "", 'cards.count: "-1" cannot be counted'),
        ("", "format = 2", "Upgrade printkit"),
        ("", 'palette.a = "rde"', 'palette.a: "rde" is not a colour. Did you mean "red"?'),
        ("", "game.players = [5, 2]", "game.players"),
        ("", 'game.languages = ["../en"]', "game.languages"),
        ('table = "card.csv"', "", 'there is no file "card.csv". Did you mean "cards.csv"?'),
        ('table = "cards.csv"\nrange = [1, 2]', "", 'both "table" and "range"'),
        ("range = [3, 1]", "", "Write [1, 3]"),
        ('items = [{ id = 1 }, { id = "1" }]', "", 'the id "1" is also'),
        ("items = [{ count = 1, qty = 2 }]", "", "different counts"),
        ('back = "fornt"', "", '"front" to repeat'),
        ("range = [1, 100001]", "", "limit of 100,000 pieces"),
        ("range = [1, 2]\ncount = 50001", "", "limit of 100,000 pieces"),
        (f"arrangements = {list('abcdefghij')}", "", "362,880 arrangements are past the limit"),
        (f"arrangements = {['a'] * 13}", "", "past the limit of 12"),
        pytest.param("fields" + ".a" * 5000 + " = 1", "", "limit of 32", id="long key"),
        pytest.param("fields.a = " + "[" * 40 + "]" * 40, "", "limit of 32", id="deep list"),
        pytest.param("#" * limits.TEXT_FILE_BYTES, "", "limit of 2 MB", id="large file"),
        pytest.param(
            "items = [" + "".join(f"{{ a{n} = 1 }}," for n in range(2500)) + "]",
            "",
            "limit of 5,000,000",
            id="wide",
        ),
    ],
)
def test_faults_name_the_place_and_a_remedy(refusal, keys, head, words):
    message = refusal(keys, head, {"cards.csv": "a\n1"})
    assert "design.toml" in message
    assert words in message


@pytest.mark.parametrize("name", ["../up", "a/b", "a:b", "", "a ", "box", "rules-en", "CON", "Cards"])
def test_a_component_name_cannot_steer_or_clash(refusal, name):
    assert "name" in refusal(f'[components."{name}"]\nshape = "hex"\nsize = 9').rpartition(": ")[2]


def test_rules_and_counts_follow_the_players(load, refusal):
    head = (
        'game.players = [2, 6]\nrules.hand = "{{ 8 - players }}"\nrules.deck = "{{ rules.hand * players }}"'
    )
    design = load('count = "{{ rules.deck }}"', head)
    assert (design.players, design.components["cards"].pieces) == (6, 12)
    assert design.for_players(3).components["cards"].pieces == 15
    assert load("", head, players=4).rules == {"hand": 4, "deck": 16}
    assert "--players: this game is for 2 to 6 players, not 7" in refusal("", head, players=7)


def test_palette(load):
    palette = load(
        "", '[palette]\nred = "#b42"\nfire = "red"\nsea = "Teal"\nink = "{{ \'fire\'|contrast }}"'
    ).palette
    assert list(palette.values()) == [Color(187, 68, 34), Color(187, 68, 34), (0, 128, 128), (255, 255, 255)]


def test_overrides(load):
    changes = [
        "rules.target=15",
        "game.name=Night Market",
        "palette.ink=#102030",
        "components.cards.size=[40, 60]",
        "components.cards.items[1].count={{ rules.target }}",
    ]
    design = load("items = [{}, {}]", "rules.target = 21", overrides=changes)
    cards = design.components["cards"]
    assert (design.title("en"), design.palette["ink"].hex) == ("Night Market", "#102030")
    assert (cards.shape.height, cards.pieces) == (60, 16)
    assert load(overrides={"components.cards.range": (1, 3)}).components["cards"].pieces == 3


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("rules.target", "write KEY=VALUE"),
        ("rules.targt=1", 'Did you mean "target"?'),
        ("components.crads.count=1", 'Did you mean "cards"?'),
        ("components.cards.cuont=1", 'Did you mean "count"?'),
        ("components.cards.items.5.a=1", "Pick an entry from 0 to 0"),
        ("rules.target.x=1", "single value"),
        ("rules.a=[1,", "not a TOML value"),
        pytest.param("rules" + ".a" * 2000 + "=1", "limit of 32", id="deep"),
    ],
)
def test_wrong_overrides(refusal, change, words):
    assert words in refusal("items = [{}]", "rules.target = 21", overrides=[change])


def shape_of(write_design, keys):
    return printkit.load(write_design(f"components.a = {{ {keys} }}")).components["a"].shape


@pytest.mark.parametrize(
    ("keys", "size"),
    [
        ('shape = "rect", size = "Poker"', (63, 88)),
        ('shape = "rect", size = ["2.5in", "8,8 cm"]', (63.5, 88)),
        ('shape = "rect", size = "2 x 3in"', (50.8, 76.2)),
        ('shape = "rect", size = "72pt"', (25.4, 25.4)),
        ('shape = "circle", size = "۳۰mm"', (30, 30)),
        ('shape = "hex", size = 45', (90 / math.sqrt(3), 45)),
        ('shape = "polyhex", size = 10, cells = [[0, 0], [1, 0]]', (35 / math.sqrt(3), 15)),
        ('shape = "die", size = 16', (16, 16)),
    ],
)
def test_shapes(write_design, keys, size):
    shape = shape_of(write_design, keys)
    assert (shape.width, shape.height) == pytest.approx(size)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('shape = "hxe", size = 9', 'Did you mean "hex"'),
        ('shape = "rect", size = "pokre"', 'Did you mean "poker"'),
        ('shape = "rect", size = [2.5, 3.5]', "add a unit"),
        ('shape = "rect", size = nan', "not a number"),
        ('shape = "rect", size = "9m"', "not a length"),
        ('shape = "rect", size = 9999', "limit of 5000 mm"),
        ('shape = "rect", size = 10, radius = 6', "at most 5 mm"),
        ('shape = "hex", size = 10, radius = 1', "does not take this key"),
        ('shape = "polyhex", size = 10', 'needs "cells"'),
        ('shape = "polyhex", size = 10, cells = [[0, 0], [2, 0]]', "one piece"),
        ('shape = "polyhex", size = 10, cells = [[0, 0], [0, 0]]', "twice"),
        ('shape = "die", size = 16, faces = [1, 2]', "List 4, 6, 8"),
    ],
)
def test_wrong_shapes(write_design, keys, words):
    with pytest.raises(InputError, match=words):
        shape_of(write_design, keys)
