"""`where`, `row`, `extends` and folders of pictures."""

import pytest

from printkit.design.picture_names import named_pictures

TABLE = {"t.csv": "Deck\n\ntitle,set,cost\nImp,base,1\nOmen,extra,X\n\nOrc,base,4\n"}
BASE = 'table = "t.csv"\nwhere = "set == \'base\'"\n'


def fields(design, field, component="cards"):
    part = design.components[component]
    return [part.item_scope(item, "en")[field] for item in part.items]


def test_where_keeps_rows_and_row_is_the_spreadsheet_s(load):
    design = load(BASE + 'fields.mark = "{{ row }}:{{ cost + 1 }}"', files=TABLE)
    assert [fields(design, name) for name in ("mark", "row", "position", "total")] == [
        ["4:2", "7:5"],
        [4, 7],
        [1, 2],
        [2, 2],
    ]
    assert "row" not in design.components["cards"].items[0].fields
    assert fields(load('items = [{ row = "back" }]\nfields.a = "{{ row }}"'), "a") == ["back"]


@pytest.mark.parametrize("condition", ["big", "number > players", "position > 4", "row in [5, 6]"])
def test_where_reads_what_fields_read(load, condition):
    design = load(f'range = [1, 6]\nfields.big = "{{{{ number > 4 }}}}"\nwhere = "{condition}"')
    assert fields(design, "number") == [5, 6]


def test_a_wrong_where(load, refusal):
    (finding,) = load(BASE.replace("base", "Base"), files=TABLE).findings["en"]
    assert finding.code == "no-items"
    message = refusal(BASE.replace("set ==", "sett =="), files=TABLE)
    assert 'cards.where (for t.csv, row 4): "sett" is not defined. Did you mean "set"?' in message


def test_extends(load):
    design = load(
        BASE
        + """radius = 3
        print.bleed = 2
        fields = { a = 1, b = 2 }
        front = [{ type = "fill", fill = "red" }]
        [components.tokens]
        extends = "minis"
        shape = "circle"
        size = 20
        range = [1, 3]
        where = "number > 1"
        [components.minis]
        extends = "cards"
        size = [40, 60]
        where = "set == 'extra'"
        fields.b = 3
        print.layout = "grid"
        """,
        files=TABLE,
    )
    cards, tokens, minis = design.components.values()
    assert (minis.shape.width, minis.shape.radius, fields(design, "title", "minis")) == (40, 3, ["Omen"])
    assert (minis.print.bleed, minis.print.layout, cards.print.layout) == (2, "grid", None)
    assert [fields(design, name, "tokens") for name in ("number", "a", "b")] == [[2, 3], [1, 1], [3, 3]]
    assert tokens.front == cards.front != ()


def test_a_table_s_warning_is_not_repeated_for_a_component_that_extends(load):
    files = {"t.csv": "title,amount\nA,1\nB,2\nTotal,3"}
    assert len(load('table = "t.csv"\n[components.b]\nextends = "cards"', files=files).findings["en"]) == 2


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            '[components.b]\nextends = "crads"',
            'b.extends: there is no component "crads". Did you mean "cards"?',
        ),
        ('extends = "cards"', "circle: cards → cards"),
        ('extends = "b"\n[components.b]\nextends = "cards"', "circle: cards → b → cards"),
        ("extends = 3", "Write text in quotes"),
        (
            '[[components.card.back]]\ntype = "fill"',
            'components.card: there is no component "card" with a shape. Did you mean "cards"?',
        ),
        ('images = "art/*.png"', "no picture matches"),
        ('images = "../*.png"', "not inside the design's folder"),
        ('images = "a**b/*.png"', "no picture matches"),
    ],
)
def test_faults(refusal, keys, words):
    assert words in refusal(keys)


@pytest.mark.parametrize("pattern", ["art [1]/*.png", "art [1]", "Art [1]\\*.png", "**/*"])
def test_images(load, pattern):
    names = ["c10.png", "c2 x3.PNG", "back.png", "._c2.png", "notes.txt"]
    design = load(f"images = '{pattern}'", files={f"art [1]/{name}": "" for name in names})
    assert [
        (item.copies, *map(item.fields.get, ("name", "file", "back")))
        for item in design.components["cards"].items
    ] == [
        (3, "c2", "art [1]/c2 x3.PNG", "art [1]/back.png"),
        (1, "c10", "art [1]/c10.png", "art [1]/back.png"),
    ]


@pytest.mark.parametrize(
    ("stem", "name", "count"),
    [
        ("imp x3", "imp", 3), ("imp_X12", "imp", 12), ("3x imp", "imp", 3), ("imp (×2)", "imp", 2),
        ("imp-2x", "imp", 2), ("imp[face,4]", "imp", 4), ("imp_x2_front", "imp", 2), ("вълк х۳", "вълк", 3),
        ("fox3", "fox3", 1), ("imp (2)", "imp (2)", 1), ("room 2x3", "room 2x3", 1), ("x2", "x2", 1),
        ("Strike Back", "Strike Back", 1), ("Back Stab", "Back Stab", 1), ("Feedback", "Feedback", 1),
        ("Cold Front", "Cold Front", 1), ("Face Off", "Face Off", 1),
    ],
)  # fmt: skip
def test_a_name_s_count(stem, name, count):
    assert named_pictures([f"{stem}.png"]) == [(f"{stem}.png", name, count, "")]


def test_backs_go_with_their_fronts():
    stems = "front_01 back_01 imp imp-back spell_1 spell_2 spell_back card_7 orc CardBack more/elf".split()
    assert {one.file[:-4]: one.back[:-4] for one in named_pictures(f"{stem}.png" for stem in stems)} == {
        "front_01": "back_01",
        "imp": "imp-back",
        "spell_1": "spell_back",
        "spell_2": "spell_back",
        "card_7": "CardBack",
        "orc": "CardBack",
        "more/elf": "CardBack",
    }
