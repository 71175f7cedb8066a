"""Reports get passed on, so none says where its design lay."""

import json

import pytest

from tests.games.scripted.rulebooks import write_game

RULES = """
def play(table):
    if table.rules["n"] == 3:
        open(__file__ + ".missing")
    return [table.roll(range(6)) for seat in range(2)]
"""


@pytest.mark.parametrize("absolute", [True, False])
@pytest.mark.parametrize(
    "command",
    [
        "simulate --trust --games 12",
        "compare --trust --games 12",
        "tune --trust --games 12 --vary rules.n=2,3 --goal fair",
        "stats",
        "odds --draw 2 --sum number",
    ],
)
def test_a_report_holds_no_path(run, tmp_path, command, absolute):
    folder = write_game(tmp_path / "maryam" / "drafts" / "g", RULES, keys="n = 1")
    given = folder if absolute else folder.relative_to(tmp_path)
    # Nothing reads this key, which earns a warning that names the design's file.
    done = run(*command.split(), given, "--set", "rules.idle=1", "--json", "--report", "a.html")
    assert done.code == 0 and "idle" in done.err
    assert "maryam" not in done.out + (tmp_path / "a.html").read_text("utf-8")
    if command.startswith("tune"):
        assert json.loads(done.out)["tried"][-1]["skipped"].startswith("game.py, line 3")


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_picture_of_the_table_holds_no_path(run, tmp_path, kind):
    folder = tmp_path / "maryam" / "g"
    run("new", folder, "--from", "heckmeck")
    picture = folder / f"end.{kind}"
    assert run("simulate", folder, "--picture", picture).code == 0
    for encoding in ("utf-8", "utf-16-be"):
        assert "maryam".encode(encoding) not in picture.read_bytes()
