"""Designs that `printkit import` wrote in release 0b463a4, and that release's manifests. Never edit them."""

import io
import json
import shutil
from pathlib import Path

import pytest

import printkit
from tests import reading
from tests.importing.sheets import card_in, saved

IMPORTED = Path(__file__).parent / "release-0b463a4/imported"
designs = pytest.mark.parametrize("name", ["from-pdf", "from-pictures"])


@designs
def test_it_prints_every_card_upright_at_its_size_with_its_back(name, tmp_path):
    result = printkit.build(IMPORTED / name, tmp_path, box=False)
    assert result.findings == ()
    (file,) = json.loads((result.folder / "manifest.json").read_text())["files"]
    pages = [reading.render(result.folder / file["path"], page, dpi=101.6) for page in range(file["pages"])]
    seen = {"front": [], "back": []}
    for piece in file["pieces"]:
        xs, ys = zip(*piece["outline"], strict=True)
        assert (max(xs) - min(xs), max(ys) - min(ys)) == pytest.approx((63, 88), abs=0.01)
        card = pages[piece["page"] - 1].crop([4 * side for side in (min(xs), min(ys), max(xs), max(ys))])
        seen[piece["side"]].append(card_in(io.BytesIO(saved(card))))
    assert seen == {"front": [0, 0, 1, 2], "back": [3, 3, 3, 3]}


@designs
def test_no_card_that_the_release_printed_is_reprinted(name, tmp_path):
    (tmp_path / name).mkdir()
    shutil.copy(IMPORTED / f"{name}-manifest.json", tmp_path / name / "manifest.json")
    result = printkit.build(IMPORTED / name, tmp_path, changed=True, box=False)
    assert (result.printouts, result.discard) == ((), ())
