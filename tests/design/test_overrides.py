"""`--set` replaces sources, removes keys, and is never idle in silence."""

import pytest

import printkit

HEAD = 'rules = { hand = 3, spare = 1 }\nvalues.mark = "!"\n'
KEYS = """range = [1, 4]
count = "{{ rules.hand }}"
fields.shout = "{{ number }}{{ values.mark }}"
front = [{ type = "fill", fill = "red" }, { type = "text", text = "{{ shout }}" }]
back = "front"
[components.minis]
extends = "cards"
"""


def test_a_source_replaces_the_other(load):
    design = load(KEYS, HEAD, {"t.csv": "number\n9"}, overrides=["components.cards.table=t.csv"])
    assert [part.pieces for part in design.components.values()] == [3, 3]
    design = load(KEYS, HEAD, overrides=["components.minis.items=[{ number = 1 }]"])
    assert [part.pieces for part in design.components.values()] == [12, 3]


def test_removing(load):
    changes = [
        "components.minis.back=",
        "components.minis.front[0]=",
        "components.minis.count=",
        "values.mark=",
    ]
    cards, minis = load(KEYS, HEAD, overrides=changes).components.values()
    assert [(len(part.front), len(part.back), part.pieces) for part in (cards, minis)] == [
        (2, 2, 12),
        (1, 0, 4),
    ]
    assert cards.items[0].fields["shout"] == "1"
    assert list(load(KEYS, HEAD, overrides=["components.minis="]).components) == ["cards"]
    assert load(KEYS, HEAD, overrides={"rules.spare": None}).rules == {"hand": 3}


def test_a_key_that_comes_by_extends_changes_for_that_component_alone(load):
    design = load(KEYS, HEAD, overrides=["components.minis.front.0.fill=blue"])
    assert [part.front[0]["fill"] for part in design.components.values()] == ["red", "blue"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("rules.hnad=5", 'Did you mean "hand"?'),
        ("rules.spare=5", 'nothing in the design reads "spare"'),
        ("values.mrak=x", 'Did you mean "mark"?'),
        ("palette.sea=blue", 'reads "sea"'),
        ("components.cards.fields.shuot=x", 'Did you mean "shout"?'),
        ("components.cards.bakc=", 'no such key to remove. Did you mean "back"?'),
        ("rules.hand=5", None),
        ("palette.red=pink", None),
        ("components.cards.fields.qty=2", None),
        ("rules.goal=2", None),
    ],
)
def test_a_setting_with_no_effect_is_named(load, change, words):
    design = load(KEYS, HEAD, {"rules/en.md": "Score {{ rules.goal }}."}, overrides=[change])
    found = design.findings.get("en", ())
    assert [(each.code, words in each.message) for each in found] == ([("no-effect", True)] if words else [])


def test_a_design_file_in_a_code_page_is_read_by_its_own_languages(write_design):
    toml = '[game]\nname = "Kılıç"\nlanguages = ["tr"]\n[components.a]\nshape = "hex"\nsize = 9'
    design = printkit.load(write_design("", {"design.toml": toml.encode("cp1254")}))
    assert (design.title("tr"), design.findings["tr"][0].code) == ("Kılıç", "code-page")
