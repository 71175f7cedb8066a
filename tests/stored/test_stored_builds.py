"""An output folder as 0b463a4 left it: a build for three on Letter with no backs, and one reprint.

The reprint changed Rope to Oar, and the design has since gone back to Rope.
"""

import shutil
from pathlib import Path

import pytest

import printkit

STORED = Path(__file__).parent / "release-0b463a4/builds"


@pytest.fixture
def output(tmp_path):
    return shutil.copytree(STORED / "built", tmp_path / "output")


def listed(result):
    return [(each.path, each.pieces, each.paper, each.duplex) for each in result.printouts]


def test_its_pieces_are_todays(output):
    assert listed(printkit.build(STORED / "ferry", output, since=1)) == []


def test_its_build_and_its_reprint_are_both_taken_to_be_on_the_table(output):
    newer = printkit.load(STORED / "ferry", overrides={"game.version": "0.4"})
    result = printkit.build(newer, output, changed=True)
    assert listed(result) == [("cards.pdf", 1, "Letter", "none")]
    assert [(piece.path, piece.id) for piece in result.discard] == [("cards.pdf", "2")]


def test_its_missing_backs_are_offered(output):
    result = printkit.build(STORED / "ferry", output, changed=True, duplex="long", lang="en")
    assert listed(result) == [("cards.pdf", 2, "Letter", "long")]


def test_a_new_build_replaces_its_files_and_remembers_them(output):
    built = printkit.build(STORED / "ferry", output, box=False)
    assert (built.number, "reprint/cards.pdf" in built.removed) == (3, True)
    result = printkit.build(STORED / "ferry", output, since=2)
    assert listed(result) == [("cards.pdf", 1, "Letter", "none")]
