import pytest

from printkit import load, stats
from tests.games.analysis.decks import CARDS, MARKET, answer
from tests.games.bundled import cards, design


@pytest.fixture
def market(write_design):
    return write_design(MARKET, {"cards.csv": CARDS})


def test_fields_are_counted_in_pieces(run, market):
    found = answer(run("stats", market, "--json", "--by", "Card Kind, cost"))["components"]
    assert (found["coins"]["pieces"], found["cards"]["pieces"], found["cards"]["distinct"]) == (7, 20, 4)
    assert found["cards"]["fields"]["card_kind"] == {"food": 9, "craft": 11}
    assert found["cards"]["fields"]["cost"] == {"1": 9, "3": 4, "": 7}
    assert found["cards"]["numbers"]["cost"] == {"least": 1, "most": 3, "mean": 21 / 13}
    assert found["cards"]["by"]["counts"] == {
        "food": {"1": 5, "3": 4, "": 0},
        "craft": {"1": 4, "3": 0, "": 7},
    }


def test_the_table_shows_text_as_typed(run, market):
    lines = [line.split() for line in run("stats", market).out.splitlines()]
    assert ["food", "9", "45.00%"] in lines
    assert ["<b>{{", "7*7", "}}", "&", "[red]", "7", "35.00%"] in lines


@pytest.mark.parametrize(("by", "words"), [("cost", "two fields"), ("cost,tilte", 'Did you mean "title"')])
def test_a_wrong_cross_table_is_refused(run, market, by, words):
    outcome = run("stats", market, "--by", by)
    assert (outcome.code, outcome.out) == (2, "") and words in outcome.err


def test_the_hexged_deck_matches_the_reference():
    deck = stats(design("hexged"))["components"]["cards"]
    edges, colours = deck["edges"], list(deck["edges"]["spots"])
    assert (deck["pieces"], edges["mirror_pairs"], edges["duplicates"]) == (120, 60, [])
    assert list(edges["spots"].values()) == [120] * 6
    assert edges["next"] == edges["opposite"] == {a: {b: 24 * (a != b) for b in colours} for a in colours}
    fits = [(fit["least"], fit["most"], fit["most_if_repeated"]) for fit in edges["fits"].values()]
    assert fits == [(count, count, 0) for count in (120, 24, 6, 2, 1, 1)]


def test_edges_of_an_uneven_deck():
    deck = load("hexged", overrides=cards("abcabd", "bdAbca", "dbacba", "aaaaaa"))
    edges = stats(deck)["components"]["cards"]["edges"]
    assert edges["spots"] == {"a": 12, "b": 6, "c": 3, "d": 3}
    assert (edges["next"]["a"]["b"], edges["next"]["b"]["a"], edges["next"]["a"]["a"]) == (4, 2, 6)
    assert (edges["opposite"]["a"]["a"], edges["opposite"]["c"]["d"], edges["opposite"]["d"]["c"]) == (
        6,
        3,
        3,
    )
    assert (edges["duplicates"], edges["mirror_pairs"], edges["self_mirrored"]) == ([["1", "2"]], 1, 1)
    assert (
        edges["fits"]["1"]["least"],
        edges["fits"]["1"]["most"],
        edges["fits"]["2"]["most_if_repeated"],
    ) == (3, 4, 1)


def test_an_empty_component_has_statistics(run):
    outcome = run("stats", "heckmeck", "--set", "components.tiles.count=0")
    assert outcome.code == 0 and "Pieces: 0. Distinct: 0." in outcome.out


def test_one_value_written_two_ways_is_counted_once(run, write_design):
    table = "id,cost,rare,gold\n1.1,2.50,TRUE,1234567\n1.10,2.5,true,5\n1.2,+1,FALSE,5\n1.3,3.00,false,5\n"
    folder = write_design(MARKET, {"cards.csv": table})
    found = stats(folder, by="cost,rare")["components"]["cards"]
    assert list(found["fields"]["cost"].items()) == [("+1", 1), ("2.5", 2), ("3.00", 1)]
    assert found["fields"]["rare"] == {"TRUE": 2, "FALSE": 2}
    assert found["by"]["counts"]["2.5"] == {"TRUE": 2, "FALSE": 0}
    assert len(found["fields"]["id"]) == 4
    assert "From 5 to 1,234,567, mean 308,646." in run("stats", folder).out


def test_translations_and_counts_are_in_the_json_but_get_no_table(run, write_design):
    toml = (
        'game.languages = ["en", "bg"]\n[components.cards]\nshape = "rect"\nsize = "poker"\ntable = "a.csv"'
    )
    folder = write_design(toml, {"a.csv": "kind,kind_bg,qty\nland,земя,2\nland,земя,2\nsea,море,1\n"})
    out = run("stats", folder).out
    assert "By kind" in out and "kind_bg" not in out and "qty" not in out
    assert stats(folder)["components"]["cards"]["fields"]["qty"] == {"1": 1, "2": 4}
