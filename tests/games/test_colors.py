import pytest

from printkit import load, simulate, stats
from printkit.core.colors import Color, color_names
from printkit.games.analysis.color_blindness import color_findings
from printkit.games.analysis.playability import reasoned_findings
from tests.games.bundled import cards

CLEAN = ["white", "red", "white", "red", "black", "black"]


def deck(*rings, **changes):
    return load("hexged", players=2, overrides=cards(*rings) | {"components.cards.count": 30} | changes)


@pytest.mark.parametrize(
    "changes",
    [{}, {"rules.bonus_colour": "#FFF"}, {"palette": {"paper": "#FFFFFF", "red": "#BE4628"}}],
)
@pytest.mark.parametrize("first", [CLEAN, ["#ffffff", "#be4628", "#fff", "#BE4628", "#000", "#000"]])
def test_edges_that_print_alike_play_alike(first, changes):
    mixed = deck(first, ["#FFF", "Red", "#FFFFFF", "#BE4628", "#000", "BLACK"], **changes)
    assert reasoned_findings(mixed) == color_findings(mixed) == []
    played = [simulate(game, variant="blitz", games=5) for game in (mixed, deck(CLEAN, CLEAN))]
    assert played[0] | {"set": None} == played[1] | {"set": None}
    edges = stats(mixed)["components"]["cards"]["edges"]
    assert (list(edges["spots"].values()), edges["duplicates"]) == ([120] * 3, [["1", "2"]])


def test_two_names_for_one_colour_stay_apart():
    palette = {"fire": Color(255, 0, 0), "lava": Color(255, 0, 0)}
    names = color_names(["Lava", "fire", "#F00", "moss", "#123", "#112233", "#12"], palette)
    assert list(names.values()) == ["lava", "fire", "lava", "moss", "#123", "#123", "#12"]
