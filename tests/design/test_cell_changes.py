"""`--set cards:bear.points=9` gives the design that editing the cell would give."""

import json

import pytest

from printkit.faces.loading import varied

TABLE = "id,Card Name,kind,points,qty\nbear,Bear,beast,3,2\nv1.2,Owl,bird,1,1\nelk,Elk,beast,2,0\n"
KEYS = """table = "t.csv"
where = "kind == 'beast'"
fields.twice = "{{ 2 * points }}"
fields.shout = "{{ twice }}!"
[components.birds]
shape = "rect"
size = "mini"
table = "t.csv"
where = "kind == 'bird'"
"""
NO_IDS = "title,points\nAsh,1\nBeech,2\nCedar,3\nCedar,4\n"


def printed(design):
    return [
        (name, item.id, item.copies, {field: (value, str(value)) for field, value in item.fields.items()})
        for name, component in design.components.items()
        for item in component.items
    ]


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ("cards:bear.points=9", "beast,3", "beast,9"),
        ("cards:bear.points=+4", "beast,3", "beast,+4"),
        ("cards:bear.points=۷", "beast,3", "beast,۷"),
        ("cards:bear.points=", "beast,3", "beast,"),
        ("cards:bear.Card Name=[Tap] {{ 1 }}", "Bear", "[Tap] {{ 1 }}"),
        ("cards:bear.count=5", "3,2", "3,5"),
        ("cards:elk.count=1", "2,0", "2,1"),
        ("cards:bear.kind=bird", "Bear,beast", "Bear,bird"),
        ("birds:v1.2.points=2.50", "bird,1", "bird,2.50"),
    ],
)
def test_it_is_the_same_as_editing_the_file(load, change, old, new):
    edited = load(KEYS, files={"t.csv": TABLE.replace(old, new)})
    changed = load(KEYS, files={"t.csv": TABLE}, overrides=[change])
    assert printed(changed) == printed(edited) == printed(changed.for_players(2))
    assert (changed.folder / "t.csv").read_text() == TABLE


def test_a_computed_field_feeds_those_after_it(load):
    design = load(KEYS, files={"t.csv": TABLE}, overrides={"cards:bear.twice": 7})
    assert design.components["cards"].items[0].fields["shout"] == "7!"


def test_positions_and_names_are_those_before_any_change(load):
    design = load('table = "t.csv"', files={"t.csv": NO_IDS}, overrides=["cards:1.count=0"])
    items = varied(design, {"cards:3.points": 9, "cards:Beech.count": 4}).components["cards"].items
    assert [(item.fields["points"], item.copies) for item in items] == [(2, 4), (9, 1), (4, 1)]


def test_listed_items_pass_the_change_to_components_that_extend_them(load):
    keys = 'items = [{ id = "fox", speed = 1 }]\n[components.minis]\nextends = "cards"'
    design = load(keys, overrides=["cards:fox.speed={{ players }}"])
    assert [part.items[0].fields["speed"] for part in design.components.values()] == [4, 4]


@pytest.mark.parametrize(
    ("table", "change", "words"),
    [
        (TABLE, "crads:bear.points=1", 'Did you mean "cards"?'),
        (TABLE, "cards:baer.points=1", 'no item "baer". Did you mean "bear"?'),
        (TABLE, "cards:bear.pionts=1", 'no field "pionts". Did you mean "points"?'),
        (TABLE, "cards:bear=1", "COMPONENT:ID.FIELD=VALUE"),
        (TABLE, "cards:bear.count=-1", "-1"),
        (NO_IDS, "cards:beach.points=1", 'Did you mean "Beech"?'),
        (NO_IDS, "cards:Cedar.points=1", "Give one of their ids: 3, 4."),
        (NO_IDS, "cards:9.points=1", "Choose from: 1, 2, 3, 4."),
    ],
)
def test_a_slip_gets_the_nearest_right_name(refusal, table, change, words):
    message = refusal('table = "t.csv"', files={"t.csv": table}, overrides=[change])
    assert message.startswith(f"--set {change.partition('=')[0]}: ") and words in message


def test_a_command_takes_it(run):
    run("new", "game")
    before, after = (
        json.loads(run("check", "game", "--json", *change).out)
        for change in ([], ["--set", "cards:1.count=200"])
    )
    assert before["findings"] == [] and "200" in after["findings"][0]["message"]
