"""Odd values in layer keys and print options give a sound PDF or a message, and never a traceback."""

import random
import re

import pytest
import tomlkit

from printkit.design import schema
from printkit.faces.layers.registry import LAYER_TYPES
from tests import reading

SEEDS = range(6)
ROUNDS = 25
ODD = [
    *(0, -1, 1, 2.5, 1e-9, 1e-300, 1e308, -1e308, 4999, 2**63 - 1, float("nan"), float("inf"), True),
    *("", " ", "0", "-0", "۱۲", "1,5", "50%", "3 mm", "1e999", "nan", "²", "none", "\0", "a/", "../x"),
    *("center", "edge 1", "edge -1", "corner 9", "cell 0", "edges", "cells", "red", "1,1", "0,0,0,0"),
    *("{{", "{{ none }}", "{{ [] }}", "{{ {} }}", "{{ {'a': 1} }}", "{{ [[1, 2], 3] }}", "{{ rules }}"),
    *("{{ 1 / 0 }}", "{{ 10 ** 90 }}", "{{ edges }}", "{{ value }}", "{{ blank }}", "{{ range(3) }}"),
    *("{{ true }}", "{{ [none, none] }}", "M0 0", "M0 0A0 0 0 0 0 1e9 1z", "{{ 1e308 * 10 }}"),
    *([], [0], [0, 0], [-1, -1], [4999, 4999], ["", ""], [0, 0, 0, 0], [0, 0, 4999, 0.001], [[0, 0]] * 3),
    *("-5%", "0%", "1e9%", "circle", "hex", "mirror", "extend", "row", ["100%", "0%"], [[""]], [["a"], []]),
    *({"gradient": ["red", "none 0%"]}, {"gradient": ["", ""]}, {"gradient": "{{ edges }}", "radial": True}),
    *({"blur": 4999}, {"blur": 0.02, "offset": "1,1"}, [{"type": "fill", "fill": "red"}]),
    *({}, {"en": ""}, {"fa": "x"}),
]
SHAPES = [
    {"shape": "rect", "size": "poker", "radius": 3},
    {"shape": "hex", "size": 45},
    {"shape": "circle", "size": 20},
    {"shape": "polyhex", "size": 20, "cells": [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]]},
    {"shape": "die", "size": 16, "faces": [1, 2, 3, 4, 5, "x"]},
]
INNER = [{"type": "text", "text": "a", "min_size": 2}, {"type": "circle", "radius": "10%"}]
LAYERS = {
    "fill": {"fill": "red"},
    "outline": {"stroke": "red"},
    "rect": {"size": 5, "at": "edge 1"},
    "circle": {"radius": 4, "each": "edges", "at": "corner {{ index }}"},
    "polygon": {"sides": 5, "radius": 4},
    "line": {"from": "edge 0", "to": [9, 9]},
    "path": {"d": "M0 0L9 9H0z"},
    "text": {"text": "Ab", "min_size": 2},
    "image": {"file": "art/a.svg"},
    "group": {"layers": INNER, "inset": 1},
    "stack": {"layers": INNER, "fill": "red"},
    "grid": {"layers": INNER, "columns": 2},
    "track": {"layers": INNER, "steps": 4, "size": 5},
    "table": {"rows": [["a", 1], ["b"]]},
}
ART = {"art/a.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0h1v1z"/></svg>'}


def design(chance, layer, options):
    items = [{"edges": chance.choice(["red blue", "", 3]), "blank": ""}]
    piece = chance.choice(SHAPES) | {"items": items, "front": [layer]}
    if piece["shape"] != "die":
        piece["back"] = [{"type": "fill", "fill": "navy"}]
    return tomlkit.dumps({"print": {"box": False} | options, "components": {"pieces": piece}})


def assert_sound(run, folder, *flags):
    source = f"{(folder / 'design.toml').read_text('utf-8')}\n{flags}"
    try:
        code, _, err = run("build", folder, *flags)
    except Exception as error:
        error.add_note(source)
        raise
    if code:
        assert code in (1, 2), source
        assert re.search(r"design\.toml|--[a-z]", err), source
        return
    for path in (folder.parent / "output").rglob("pieces.pdf"):
        drawn = reading.reader(path).pages[0].get_contents().get_data()
        # PDF has no spelling for these, and readers refuse numbers past 32 bits.
        assert not re.search(rb"(?:^|\s)-?(?:nan|inf|\d{11,})\s", drawn), source


@pytest.mark.parametrize("seed", SEEDS)
def test_odd_layer_keys(run, write_design, seed):
    chance = random.Random(seed)
    for _ in range(ROUNDS):
        kind, sound = chance.choice(list(LAYERS.items()))
        odd = chance.sample(LAYER_TYPES[kind].__struct_encode_fields__, chance.choice((1, 1, 2)))
        layer = {"type": kind} | sound | {key: chance.choice(ODD) for key in odd}
        assert_sound(run, write_design(design(chance, layer, {}), ART))


@pytest.mark.parametrize("seed", SEEDS)
def test_odd_print_options(run, write_design, monkeypatch, tmp_path, seed):
    monkeypatch.setenv("PRINTKIT_CONFIG_DIR", str(tmp_path / "config"))
    chance, layer = random.Random(seed), {"type": "fill", "fill": "red"}
    values = [*ODD, "0x0", "1x1mm", "5000x5000", "40x4999", "pieces:", "pieces:1-", ":", "pieces:٢", "fold"]
    for _ in range(ROUNDS):
        key, value = chance.choice(schema.Print.__struct_fields__), chance.choice(values)
        if key in ("box", "changed") or chance.random() < 0.5:
            assert_sound(run, write_design(design(chance, layer, {key: value})))
        else:
            assert_sound(run, write_design(design(chance, layer, {})), f"--{key.replace('_', '-')}={value}")
