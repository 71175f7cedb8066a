"""Programs written against a release keep working. Nothing that they use here may be taken away."""

import json
from pathlib import Path

import pytest
from PIL import Image

import printkit
from tests.stored import surface

HARBOUR = Path(__file__).parent / "format-1/harbour"
RELEASES = [json.loads(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*/surface.json"))]


@pytest.mark.parametrize("kind", ["arguments", "flags"])
def test_every_released_argument_and_flag_is_still_taken(kind):
    assert {name for release in RELEASES for name in release[kind]} - getattr(surface, kind)() == set()


@pytest.mark.parametrize(
    ("command", "keys"),
    [pytest.param(*entry, id=entry[0][:20]) for release in RELEASES for entry in release["json"].items()],
)
def test_every_released_json_key_is_still_given(command, keys):
    assert set(keys) - surface.json_keys(command) == set()


def test_designs_and_builds_keep_their_attributes(tmp_path):
    design = printkit.load(HARBOUR, players=2, overrides=["rules.fussy=true"])
    assert isinstance(design, printkit.Design) and design.for_players(2).players == 2
    assert (design.name, design.folder, design.player_range) == ("harbour", HARBOUR, (2, 2))
    assert (design.languages, design.rules["engine"]) == (("en", "de"), "highcard")
    cards = design.component("cards")
    assert (cards.name, cards.pieces, cards) == ("cards", 4, design.components["cards"])
    assert (cards.items[1].id, cards.items[1].copies, cards.items[1].fields["title"]) == ("2", 1, "Ferry")

    built = printkit.build(design, tmp_path, only="cards", paper="a5")
    assert (built.folder.name, "cards.pdf" in built.files, built.discard) == ("reprint", True, ())
    (printout,) = built.printouts
    assert (printout.path, printout.kind, printout.lang, printout.stock) == (
        "cards.pdf",
        "pieces",
        "en",
        "card",
    )
    assert (printout.sheets, printout.pieces, printout.duplex, printout.paper) == (1, 4, "long", "A5")
    level, where, message = built.findings[0]
    assert (level, where, message) == ("warning", cards.where, "the deck is small. Add cards.")


def test_a_third_partys_engine_is_still_checked_played_drawn_and_asked(run, tmp_path):
    assert printkit.check(HARBOUR, lang="en")["ok"]
    played = printkit.simulate(HARBOUR, bots="best,worst", games=50, trace=True, picture=tmp_path / "end.png")
    assert played["trace"][0].startswith("Played")
    assert played["metrics"]["highest"]["mean"] == pytest.approx(3.62)
    assert Image.open(tmp_path / "end.png").convert("L").getextrema()[0] < 100
    assert json.loads(run("odds", HARBOUR, "--own", "3", "--json").out)["asked"] == {"own": ["3"]}
