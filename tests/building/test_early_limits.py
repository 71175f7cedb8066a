"""Limits that only a late step would meet are refused before anything is drawn."""

import pytest

from printkit.building.outputs import sheet_files

BOARD = '[components.board]\nshape = "rect"\nsize = [150, 200]\n'
DICE = '[components.dice]\nshape = "die"\nsize = 16\nfaces = [1, 2, 3, 4, 5, 6]\ncount = 20000\n'


@pytest.mark.parametrize(
    ("design", "flags", "message"),
    [
        (BOARD, "--format pdf,png --dpi 2400", "14,551 × 19,276 pixels are past the limit"),
        (BOARD, "--marks cricut --dpi 2400", "pixels are past the limit of 100,000,000"),
        (DICE, "", "135,000 stickers are past the limit of 100,000 pieces"),
    ],
    ids=["png", "cricut", "stickers"],
)
def test_refused_before_any_sheet_is_written(run, write_design, monkeypatch, design, flags, message):
    monkeypatch.setattr(sheet_files, "write_pdf", lambda *_, **__: pytest.fail("a sheet was written"))
    code, _, err = run("build", write_design(design), *flags.split())
    assert code == 2
    assert message in err
