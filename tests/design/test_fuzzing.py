"""Whatever a design holds, it loads or gets a message."""

import contextlib
import datetime
import random
import tomllib

from hypothesis import given, settings
from hypothesis import strategies as st

import printkit
from printkit.core.errors import InputError
from printkit.core.templating.templates import expression
from printkit.design.expectations import check_expectations
from tests.damage import damaged

DESIGN = """format = 1
game = { name = { en = "A {{ players }}", fa = "ب" }, players = [2, 4], languages = ["en", "fa"], age = 8 }
palette = { ink = "#102030" }
rules = { target = 21, deep = { a = [1] } }
values = { word = { en = "a", fa = "ب" } }
[components.a]
shape = "rect"
size = [63, "88mm"]
radius = 3
table = "t.csv"
sheet = 1
encoding = "utf-8"
delimiter = ","
decimal = "."
header_row = 1
fields = { twice = "{{ cost * 2 }}", edges = "a b", id = "x{{ position }}", qty = 1 }
front = [{ type = "text", text = "{{ title }}" }]
expect = [{ count = [1, 9], unique = "edges", every = "cost > 0", where = "cost" }]
[components.b]
shape = "polyhex"
size = 10
cells = [[0, 0], [1, 0]]
items = [{ id = 1, count = 2, edges = ["a"], title_fa = "b" }, { title = "c" }]
expect = [{ unique = "title" }]
[components.c]
shape = "die"
size = 16
faces = [1, 2, 3, 4, 5, "worm"]
range = [1, 3]
stock = "card"
[components.d]
shape = "hex"
size = 45
arrangements = ["a", "b", "a"]
count = 1
"""
FILES = {"t.csv": "title,cost,title_fa\nElf,2,پری\n"}
VALUES = [
    0, -1, 2.5, 10**400, float("nan"), float("inf"), True, "", " ", "x", "\0", "۳", "²", "1e999", "9" * 5000,
    [], [[]], [1, "a"], [[1, 2], [3]], [{}], {}, {"en": 1}, {"en": "{{"}, {"a": {"b": []}},
    datetime.date(2024, 1, 1),
    "{{", "{{ none }}", "{{ [] }}", "{{ {} }}", "{{ {1: 2} }}", "{{ [[], {}] }}", "{{ [x] }}", "{{ rules }}",
    "{{ 1e308 * 10 }}", "{{ (-1) ** 0.5 }}", "{{ range(3) }}", "{{ namespace() }}", "{{ [len] }}",
    "{{ [[[1], 2], [3, 4]] }}", "{{ {'a': y} }}",
]  # fmt: skip


def keys_of(value, path=""):
    entries = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, inner in entries:
        yield f"{path}{key}"
        yield from keys_of(inner, f"{path}{key}.")


def use(folder, overrides=()):
    design = printkit.load(folder, overrides=overrides)
    design.title(design.languages[-1])
    return check_expectations(design)


def test_odd_values_at_every_key(write_design):
    folder, chance = write_design(DESIGN, FILES), random.Random(1)
    assert use(folder) == []
    for key in keys_of(tomllib.loads(DESIGN)):
        for value in chance.sample(VALUES, 5):
            try:
                use(folder, {key: value})
            except InputError as error:
                assert error.where, (key, value)
                assert error.message.endswith((".", "?")), (key, value)


def test_damaged_documents(write_design):
    folder = write_design(DESIGN, FILES)
    for data in damaged(DESIGN.encode(), 200):
        (folder / "design.toml").write_bytes(data)
        with contextlib.suppress(InputError):
            use(folder)


WORDS = "a b 0 9 'x' ( ) [ ] { } : , . | ~ + - * ** / % == in is if else not sort map join round".split()


@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7))
def test_any_expression(words):
    with contextlib.suppress(ValueError):
        assert isinstance(expression(" ".join(words)).text({"a": [1, "b"], "b": 2.5}), str)
