import json
from itertools import combinations

import pytest

from printkit import check, load
from printkit.core.colors import parse_color
from printkit.games.analysis.color_blindness import VISIONS, color_findings, distance
from printkit.games.analysis.playability import reasoned_findings
from printkit.games.simulation.trials import playability_findings
from tests.games.analysis.decks import CARDS, MARKET
from tests.games.bundled import cards, design

SMALL = {"rules.hand": 1, "rules.opening_cards": 1, "rules.target": 1}


@pytest.mark.parametrize("name", ["hexged", "heckmeck"])
def test_the_bundled_games_pass_with_no_findings(run, name):
    assert run("check", name, "--lang", "en") == (0, f"{name} passes, with no findings.\n", "")


@pytest.mark.parametrize("players", [2, 3, 4, 6])
def test_hexged_plays_at_every_count(players):
    assert playability_findings(design("hexged", players=players)) == []


@pytest.mark.parametrize(
    ("name", "changes", "level", "key", "words"),
    [
        (
            "heckmeck",
            {"components.dice.count": 4},
            "error",
            "dice.count",
            "21, is out of reach and the game never ends",
        ),
        ("heckmeck", {"components.dice.count": 0}, "error", "dice.count", "Use at least 8 dice"),
        (
            "heckmeck",
            {"components.dice.count": 4},
            "error",
            "dice.count",
            "every tile (5 dice make at most 25)",
        ),
        ("heckmeck", {"components.tiles.range": [21, 200]}, "warning", "dice.count", "reach. Lower the"),
        ("hexged", {"components.parts.cells": [[0, 0]]}, "error", "rules.contacts", "at most 1 edge,"),
        ("heckmeck", {"components.dice.count": 7}, "warning", "dice.count", "tile 36 is out of reach"),
        ("heckmeck", {"components.dice.faces": [1, 2, 3, 4, 5, 6]}, "error", "faces", "no face is a worm"),
        ("heckmeck", {"components.dice.faces.0": "egg"}, "error", "faces", '"egg" cannot be scored'),
        ("heckmeck", {"components.tiles.count": 0}, "error", "tiles.count", "no tiles"),
        ("heckmeck", {"rules.worm_value": "many"}, "error", "rules.worm_value", "whole number"),
        (
            "heckmeck",
            {"rules": {"engine": "heckmeck", "worm_valeu": 6}},
            "warning",
            "worm_valeu",
            '"worm_value"?',
        ),
        ("heckmeck", {"rules.engine": "hekmeck"}, "error", "rules.engine", 'Did you mean "heckmeck"'),
        ("heckmeck", {"rules.engine": "hexged"}, "error", "rules.engine", "Add [components.cards]"),
        ("hexged", {"rules.hand": 61}, "error", "cards.count", "120 cards are too few"),
        ("hexged", {"components.cards.size": 22}, "warning", "stones.size", "12 mm hides the colours"),
        ("hexged", {"components.parts.count": 6}, "error", "parts.count", "2 players need 7"),
        (
            "hexged",
            {"components.stones.count": 20},
            "error",
            "stones.count",
            "20 stones a player are too few",
        ),
        ("hexged", {"components.stones.range": [1, 1]}, "error", "stones", "too few stones"),
        ("hexged", {"rules.target": 61}, "error", "rules.target", "each of 2 players at most 60"),
        ("hexged", {"rules.target": 47}, "error", "rules.target", "49 cells leaves one player at most 46"),
        ("hexged", {"rules.contacts": 4}, "error", "rules.contacts", "at most 3 edges"),
        ("hexged", {"rules.opening_cards": 11}, "error", "rules.opening_cards", "rules.hand"),
        (
            "hexged",
            {"rules.bonus_colour": "whte"},
            "warning",
            "rules.bonus_colour",
            "in blitz, no card shows",
        ),
        ("hexged", {"components.cards.size": 50}, "warning", "parts.size", "do not fit"),
        ("hexged", SMALL | cards("aaaaaa", "aaaaa"), "error", '"edges"', "5 colours can never be placed"),
        ("hexged", SMALL | cards("aaaaaa", "bbbbbb"), "error", "cards", "no two cards share a colour"),
        (
            "hexged",
            SMALL | cards(*["aaaaaa"] * 4, "bbbbbb"),
            "warning",
            "items[4]",
            "card 5 can never be placed",
        ),
    ],
)
def test_reasoning_finds(name, changes, level, key, words):
    found = reasoned_findings(load(name, overrides=changes, players=2))[0]
    assert found.level == level and found.where.endswith(key) and words in found.message


@pytest.mark.parametrize(
    ("name", "changes", "level", "words"),
    [
        ("hexged", {"rules.target": 45}, "warning", "nobody reached the target of 45"),
        (
            "hexged",
            {"components.cards.count": 1},
            "warning",
            "with --players 6, the target of 21 is out of reach",
        ),
        ("hexged", {"components.cards.count": 20}, "warning", "no trial game was played"),
        ("heckmeck", {"components.tiles.range": [35, 35]}, "warning", "a game takes about"),
        (
            "heckmeck",
            {"components.tiles.range": [60, 60], "components.dice.count": 12},
            "error",
            "had not ended",
        ),
    ],
)
def test_trials_find_what_reasoning_cannot(name, changes, level, words):
    changed = load(name, overrides=changes, players=2)
    assert reasoned_findings(changed) == []
    found = playability_findings(changed)[0]
    assert found.level == level and words in found.message


def test_an_unplayable_design_fails_with_one_finding(run):
    outcome = run("check", "heckmeck", "--set", "components.dice.count=4", "--json")
    verdict = json.loads(outcome.out)
    assert (outcome.code, outcome.err, verdict["ok"]) == (1, "", False)
    assert [(found["level"], found["where"]) for found in verdict["findings"]] == [
        ("error", "heckmeck/design.toml, components.dice.count")
    ]


def test_composition_and_text_fit_are_checked(write_design):
    rules = """
    [[components.cards.expect]]
    count = 21
    [[components.cards.front]]
    type = "text"
    text = "{{ title * 30 }}"
    box = [5, 5, 20, 5]
    when = "cost == 3"
    """
    verdict = check(write_design(MARKET + rules, {"cards.csv": CARDS}))
    assert [found["level"] for found in verdict["findings"]] == ["error", "error"]
    assert "expected 21 pieces" in verdict["findings"][0]["message"]
    assert "row 3" in verdict["findings"][1]["where"]


def test_colour_distances_match_the_reference():
    palette = [parse_color(colour, {}) for colour in "#FFF #BE4628 #FABE00 #46AAF0 #1E46AA #000".split()]
    least = [min(distance(*pair, vision) for pair in combinations(palette, 2)) for vision in VISIONS]
    assert least == pytest.approx([31.4, 28.8, 27.6, 26.3], abs=0.06)


def test_confusable_edge_colours_are_warned_of():
    (found,) = color_findings(design("hexged", 'palette.red="#FF0000"', 'palette.sky="#008000"'))
    assert (found.level, found.where) == ("warning", "hexged/design.toml, palette.sky")
    assert all(word in found.message for word in ('"red"', '"sky"', "protanopia"))


@pytest.mark.parametrize(
    ("changes", "warnings"),
    [
        ({"palette.craft": "#BE4629"}, 1),
        ({"palette.trim": "#BE4629", "components.cards.front": [{"type": "fill", "fill": "trim"}]}, 0),
        ({"components.cards.fields": {"tint": "{{ 'red' if cost else 'green' }}"}}, 0),
        (
            {
                "components.cards.fields": {"tint": "{{ 'red' if cost else 'green' }}"},
                "components.cards.front": [{"type": "fill", "fill": "{{ tint }}"}],
            },
            1,
        ),
    ],
)
def test_only_colours_that_carry_meaning_count(write_design, changes, warnings):
    assert (
        len(color_findings(load(write_design(MARKET, {"cards.csv": CARDS}), overrides=changes))) == warnings
    )


def test_one_wrong_value_gets_one_finding():
    (found,) = reasoned_findings(design("hexged", "rules.opening_cards=100"))
    assert "Lower rules.opening_cards to 10" in found.message


def test_missing_files_cut_no_finding_from_the_list(run, write_design):
    layers = ", ".join(f'{{ type = "image", file = "art/{number}.png" }}' for number in range(25))
    code, _, err = run(
        "check", write_design(f'[components.cards]\nshape = "rect"\nsize = 50\nfront = [{layers}]')
    )
    assert (code, err.count("[missing-file]"), "lists them all" in err) == (2, 25, False)
