from itertools import combinations_with_replacement, permutations

import pytest

from printkit.core.errors import InputError
from printkit.design.arrangements import arrangements, count_arrangements
from printkit.design.expectations import check_expectations

LANGUAGES = 'game.languages = ["en", "bg", "fa"]\n'


def items(design):
    return design.components["cards"].items


def test_sources(load):
    assert [(item.id, item.copies, item.fields) for item in items(load("count = 3"))] == [("1", 3, {})]
    assert [item.fields["number"] for item in items(load("range = [-1, 2]"))] == [-1, 0, 1, 2]
    listed = items(load('count = 2\nitems = [{ id = "a", qty = 3 }, { copies = 0 }, { cost = 1 }]'))
    assert [(item.id, item.copies, item.fields["cost"]) for item in listed] == [("a", 6, ""), ("2", 2, 1)]
    assert [item.fields for item in items(load('arrangements = ["b", "a", "c"]'))] == [
        {"edges": ("b", "a", "c"), "number": 1},
        {"edges": ("b", "c", "a"), "number": 2},
    ]


def test_computed_fields_build_on_one_another_and_may_set_the_count(load):
    design = load('range = [1, 3]\nfields = { twice = "{{ number * 2 }}", count = "{{ twice - 2 }}" }')
    assert [(item.fields["twice"], item.copies) for item in items(design)] == [(4, 2), (6, 4)]


@pytest.mark.parametrize(
    "edges", ['"a, b;3"', '["a", "b", 3]', "\"{{ 'a b' }} 3\"", "\"{{ ['a', 'b', 3] }}\""]
)
@pytest.mark.parametrize("keys", ["items = [{{ edges = {} }}]", "fields.edges = {}"])
def test_edges_are_always_a_tuple_of_names(load, keys, edges):
    assert items(load(keys.format(edges)))[0].fields["edges"] == ("a", "b", "3")


def test_a_total_does_not_leak_between_decks(load):
    design = load('range = [1, 3]\n[components.more]\nshape = "hex"\nsize = 9\nrange = [1, 5]')
    scopes = [deck.item_scope(deck.items[-1], "en") for deck in design.components.values()]
    assert [(scope["position"], scope["total"]) for scope in scopes] == [(3, 3), (5, 5)]


@pytest.mark.parametrize("size", range(1, 7))
def test_arrangements_against_brute_force(size):
    for colors in combinations_with_replacement("abcdef"[: min(size, 4)], size):
        rings = {
            min(order[turn:] + order[:turn] for turn in range(size)) for order in set(permutations(colors))
        }
        assert list(arrangements(colors)) == sorted(rings)
        assert count_arrangements(colors) == len(rings)


DECK = """items = [
  { kind = "food", cost = 1, count = 2, edges = "a b c" },
  { kind = "food", cost = 3, edges = "a c b" },
  { kind = "craft", cost = 5, edges = "b c a" },
]
"""


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("count = 4", None),
        ("count = [4, 9]", None),
        ('count = "{{ players }}"', None),
        ("count = 5", "expected 5 pieces, but there are 4"),
        ("count = [1, 2], where = \"kind == 'food'\"", "1 to 2 pieces where kind == 'food', but there are 3"),
        ('unique = "Cost"', None),
        ('unique = "kind"', '"food" is on item 1 and item 2'),
        ('unique = "edges"', "up to rotation, is on item 1 and item 3"),
        ('unique = "Edges"', "up to rotation, is on item 1 and item 3"),
        ('unique = "edges", where = "cost < 5"', None),
        ('every = "cost < 5"', "does not hold for item 3"),
        ('every = "cost < 5", where = "id < 3"', None),
        ('every = "total == 3", where = "id < 3"', None),
    ],
)
def test_expectations(load, rule, words):
    findings = check_expectations(load(f"{DECK}expect = [{{ {rule} }}]"))
    assert [words in finding.message for finding in findings] == ([True] if words else [])


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("", "expects nothing"),
        ('unique = "knid"', '"kind"'),
        ('every = "cots"', '"cost"'),
        ("count = [2, 1]", "least"),
    ],
)
def test_wrong_expectations(load, rule, words):
    with pytest.raises(InputError, match=words):
        check_expectations(load(f"{DECK}expect = [{{ {rule} }}]"))


def test_columns_by_language_fall_back_with_a_warning(load):
    design = load('table = "t.csv"', LANGUAGES, {"t.csv": "Title,Title_fa\nElf,پری\nOrc,\n"})
    assert [[str(item.fields_in(lang)["title"]) for lang in design.languages] for item in items(design)] == [
        ["Elf", "Elf", "پری"],
        ["Orc", "Orc", "Orc"],
    ]
    assert [(found.level, found.where) for found in design.findings["fa"]] == [("warning", "t.csv, row 3")]
    assert 'Add "title_bg"' in design.findings["bg"][0].message
    assert "en" not in design.findings


def test_values_by_language(load):
    keys = 'items = [{ cost = 12, text = { en = "Pay {{ cost }}", fa = "{{ cost }} بده" } }]'
    design = load(keys, LANGUAGES + 'game.name = { en = "A", fa = "ب {{ players }}" }')
    text = items(design)[0].fields_in("fa")["text"]
    assert (text, design.language("fa").show(text)) == ("12 بده", "۱۲ بده")
    assert [found.level for found in design.findings["bg"]] == ["error"]
    assert design.title("fa") == "ب ۴"
    with pytest.raises(InputError, match='no "bg" translation'):
        design.title("bg")


def test_picking_languages(load):
    design = load("", LANGUAGES)
    assert design.pick_languages("FA, en,fa") == ("fa", "en")
    with pytest.raises(InputError, match='no language "de"'):
        design.pick_languages("de")


def test_a_new_language_needs_no_code(load, refusal):
    head = 'game.languages = ["ar", "de"]'
    design = load("", head, {"languages/ar.toml": 'digits = "٠١٢٣٤٥٦٧٨٩"'})
    assert (design.language("ar").rtl, design.language("ar").show(12), design.language("de").show(2.5)) == (
        True,
        "١٢",
        "2,5",
    )
    assert "languages/ar.toml, digits" in refusal("", head, {"languages/ar.toml": 'digits = "12"'})
