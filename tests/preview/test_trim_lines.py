import json

import pytest

import printkit
from printkit.preview.snapshot import Snapshot, View
from printkit.preview.subject import Subject
from tests.reading import pdf_bytes, pixel, render

DPI = 300


def drawn(folder, tab, lines, *overrides):
    subject = Subject(str(folder), overrides=overrides)
    gallery = Snapshot(subject, subject.load()).galleries(View(tab, "en"))[0]
    return [render(pdf_bytes([page]), dpi=DPI) for page in gallery.draw(0, lines).pages]


def test_the_bleed_shows_with_the_trim_line_and_the_safe_line_is_3_mm_inside(orchard):
    # The picture has 2 mm of bleed and 0.5 mm of room round the card.
    plain, lined = drawn(orchard, "pieces", ())[0], drawn(orchard, "pieces", ("trim", "safe"))[0]
    assert [pixel(plain, x, 40, DPI) for x in (1.5, 4)] == [(255, 255, 255), (255, 0, 0)]
    assert [pixel(lined, x, 40, DPI) for x in (1.5, 2.5, 4)] == [(255, 0, 0), (230, 0, 126), (255, 0, 0)]
    assert (0, 140, 230) in [pixel(lined, 5.5, y, DPI) for y in range(30, 40)]


@pytest.mark.parametrize("duplex", ["long", "short", "fold"])
def test_trim_lines_on_sheets_follow_the_manifest_on_both_sides(write_design, tmp_path, duplex):
    folder = write_design(f"""
        print.duplex = "{duplex}"
        [components.parts]
        shape = "polyhex"
        size = 20
        count = 2
        cells = [[0, 0], [0, 1], [0, 2], [1, 2]]
        front = [{{ type = "fill", fill = "gold" }}]
        back = "front"
    """)
    manifest = json.loads((printkit.build(folder, tmp_path / "out").folder / "manifest.json").read_text())
    pages, pieces = drawn(folder, "sheets", ("trim",)), manifest["files"][0]["pieces"]
    assert len(pieces) == 4
    for piece in pieces:
        assert {pixel(pages[piece["page"] - 1], x, y, DPI) for x, y in piece["outline"]} == {(230, 0, 126)}
