"""Records of format 1 play again to the same end. Never write these files anew."""

import shutil
from pathlib import Path

import pytest

import printkit

RECORDS = Path(__file__).parent / "records-1"


@pytest.mark.parametrize(
    ("name", "winners", "metrics"),
    [
        ("ford", [1], {"score_1": 9, "score_2": 5}),
        ("heckmeck", [1], {"turns": 21}),
        ("hexged-21", [2], {"rounds": 18, "discards": 11}),
        ("hexged-blitz", [2], {"turns": 20, "stones_per_move": 1.55}),
        ("hexged-pyramid", [], {"rows": 2, "placed": 4}),
    ],
)
def test_a_stored_record_ends_as_it_did(tmp_path, name, winners, metrics):
    folder = shutil.copytree(RECORDS, tmp_path / "records")
    design = folder / name if name == "ford" else name.partition("-")[0]
    ending = printkit.play(
        design, resume=folder / f"{name}.json", ask=pytest.fail, tell=lambda line: None, trust=True
    )
    assert ending["winners"] == winners and ending["metrics"].items() >= metrics.items()
