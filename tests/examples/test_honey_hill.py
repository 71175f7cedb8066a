"""The example game, copied as a user would copy it."""

import pytest

import printkit
from tests.reading import page_texts


@pytest.fixture
def game(run, tmp_path):
    assert run("new", "game", "--from", "honey-hill").code == 0
    return tmp_path / "game"


def test_it_builds_in_three_languages_with_no_finding(game):
    assert "allow" not in (game / "design.toml").read_text("utf-8")
    assert printkit.check(game)["findings"] == []
    built = printkit.build(game, lang="en,bg,fa")
    assert built.findings == ()
    sheets = {printout.path: printout.sheets for printout in built.printouts}
    assert sheets["board.pdf"] == 2
    assert [sheets[f"rules-{lang}-booklet.pdf"] for lang in ("en", "bg", "fa")] == [1, 1, 1]
    assert {"cards-tuckbox.pdf", "die-nets.pdf", "box.pdf"} <= set(sheets)
    for file, title in [("cards.pdf", "Bear"), ("cards-bg.pdf", "мечка"), ("cards-fa.pdf", "خرس")]:
        assert title in "".join(page_texts(built.folder / file))


@pytest.mark.parametrize(("players", "games"), [(2, 1000), (3, 1500), (4, 2000)])
def test_no_seat_is_far_ahead(game, players, games):
    """To be called fair takes many more games, but these show a seat that wins 30% of four."""
    report = printkit.simulate(game, players=players, games=games)
    assert report["metrics"]["decisions"]["mean"] == players * (1 + printkit.load(game).rules["rounds"])
    assert [seat["mean"] for seat in report["wins"]] == pytest.approx([1 / players] * players, abs=0.03)


def test_an_empty_hive_favours_the_later_seat(game):
    empty = {"rules.first_drops": [0, 0, 0, 0]}
    seats = printkit.compare(game, overrides=empty, players=2, bots="greedy")["wins"]
    assert seats[1]["old"]["mean"] == pytest.approx(0.5, abs=0.04)
    assert seats[1]["gap"] > 0 and seats[1]["beyond_chance"]


def test_a_bare_build_leaves_it_out(run):
    built = run("build", "--no-box", "--lang", "en")
    assert built.code == 0
    assert "hexged" in built.out
    assert "honey-hill" not in built.out


def test_thought_beats_chance(game):
    assert printkit.simulate(game, bots="greedy,random", games=50)["wins"][0]["low"] > 0.8
