"""The examples in docs/how-to/analysis.md run, and so does the engine in docs/contributing/engines.md."""

import re
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from tests.games.analysis.decks import answer

DOCS = Path(__file__).parents[3] / "docs"
PAGE = (DOCS / "how-to/analysis.md").read_text("utf-8")
PAGE += (DOCS / "contributing/engines.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.S)


@pytest.mark.parametrize("line", blocks("sh")[0].splitlines())
def test_the_commands(run, line):
    outcome = run(*shlex.split(line)[1:])
    assert outcome.code == 0 and outcome.out


def test_the_python_example(capsys):
    exec(blocks("python")[0], {})
    assert capsys.readouterr().out.startswith("{'1': 4, '2': 4, '3': 4, '4': 4}\n")


@pytest.fixture
def high_card(tmp_path, monkeypatch, write_design):
    """The example engine, laid out as an installer would leave it, and a design for it."""
    ((group, points),) = tomllib.loads(blocks("toml")[0])["project"]["entry-points"].items()
    record = tmp_path / "site" / "highcard-1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: highcard\nVersion: 1\n")
    (record / "entry_points.txt").write_text(
        f"[{group}]\nhighcard = {points['highcard']}\nbroken = highcard:NONE\n"
    )
    (record.parent / "highcard.py").write_text(blocks("python")[1])
    monkeypatch.syspath_prepend(record.parent)
    yield write_design("""
        format = 1
        game.players = 2
        rules.engine = "highcard"
        components.cards = { shape = "rect", size = "poker", range = [1, 4] }
    """)
    sys.modules.pop("highcard", None)


def test_an_engine_from_another_package(run, high_card):
    result = answer(run("simulate", high_card, "--bots", "best,worst", "--games", 600, "--json"))
    # The better of two cards loses to the worse of the other two only when it holds 1 and 2.
    assert result["wins"][0]["mean"] == pytest.approx(5 / 6, abs=4 * result["wins"][0]["se"])
    assert answer(run("check", high_card, "--json"))["findings"] == []
    assert run("simulate", high_card, "--set", "components.cards.range=[1,3]").code == 1


def test_an_engine_that_does_not_load_is_named(run, high_card):
    outcome = run("simulate", high_card, "--set", "rules.engine=broken")
    assert outcome.code == 2 and "highcard:NONE cannot be loaded" in outcome.err
