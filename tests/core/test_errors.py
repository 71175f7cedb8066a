import pickle

import pytest

from printkit.core.cache import unpickled
from printkit.core.errors import Finding, InputError, Place

CARDS = Place("game/design.toml").at("components", "cards")
LAYER = CARDS.at("front", 1, "text")
ROW = Place("cards.csv", row=3)


@pytest.mark.parametrize(
    ("place", "words"),
    [
        (Place("--paper"), "--paper"),
        (LAYER, "game/design.toml, components.cards.front[1].text"),
        (ROW.in_column("cost"), 'cards.csv, row 3, "cost"'),
        (Place("rules/en.md", line=7), "rules/en.md, line 7"),
        (Place(CARDS.file, CARDS.key, number=0), "game/design.toml, components.cards, number 0"),
        (LAYER.for_piece(ROW), f"cards.csv, row 3: {LAYER}"),
        (LAYER.for_piece(CARDS.at("items", 0)), f"components.cards.items[0]: {LAYER}"),
    ],
)
def test_a_place_in_words(place, words):
    assert Finding("warning", place, "this").where == InputError(place, "this").where == words


def test_a_line_is_told_once():
    assert str(Finding("warning", ROW, "this", line=3)) == "cards.csv, row 3: this"
    assert str(Finding("warning", LAYER.for_piece(ROW), "this", line=3)).endswith(": this (line 3)")


def test_the_cache_and_other_processes_keep_a_place_whole():
    finding = Finding("error", LAYER.for_piece(ROW), "this", "missing-character", subjects="ab")
    assert unpickled(pickle.dumps(finding)) == finding
    assert pickle.loads(pickle.dumps(InputError(LAYER, "this"))).place == LAYER
