"""A file that printkit did not write, or that has changed since, survives every command and is named."""

import pytest
from PIL import Image

import printkit
from tests.sheets.printed import deck


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_build_into_the_designs_own_folder_spares_its_box(write_design, run):
    design = write_design(deck("poker", 1), {"box.pdf": "my own box"})
    before = contents(design)
    code, _, err = run("build", design, "-o", ".")
    assert (code, contents(design)) == (2, before)
    assert "box.pdf: printkit did not write this file" in err
    assert run("build", design, "-o", ".", "--no-box").code == 0
    assert (design / "box.pdf").read_text() == "my own box"


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("build game --no-box", "output/game/cards.pdf"),
        ("build game --only cards", "output/game/reprint/cards.pdf"),
        ("build game --format png --dpi 20", "output/game/png/index.json"),
        ("rules game", "output/game/rules-en.pdf"),
        ("stats game --report stats.html", "stats.html"),
        ("simulate hexged --picture end.svg", "end.svg"),
        ("calibrate", "output/calibration.pdf"),
    ],
)
def test_our_own_file_is_replaced_until_someone_changes_it(write_design, run, tmp_path, command, file):
    write_design(deck("poker", 1), {"rules/en.md": "Play."})
    assert run(*command.split()).code == run(*command.split()).code == 0
    with (tmp_path / file).open("ab") as annotated:
        annotated.write(b"\n% my note")
    before = contents(tmp_path)
    code, _, err = run(*command.split())
    assert (code, contents(tmp_path)) == (2, before)
    assert f"{(tmp_path / file).name}: printkit did not write this file, or it has changed since" in err
    (tmp_path / file).unlink()
    assert run(*command.split()).code == 0


def test_a_build_leaves_a_report_in_its_folder(write_design, run, tmp_path):
    design = write_design(deck("poker", 1))
    assert run("stats", design, "--report", "output/game/stats.html").code == 0
    assert run("build", design, "--no-box").code == 0
    assert (tmp_path / "output/game/stats.html").exists()


@pytest.mark.parametrize("output", ["game/output", "."])
def test_exported_pictures_do_not_become_pieces(write_design, tmp_path, output):
    folder = write_design('[components.cards]\nshape = "rect"\nsize = "mini"\nimages = "**/*.png"\n')
    Image.new("RGB", (8, 8)).save(folder / "fox.png")
    printkit.build(folder, tmp_path / output, format="png", dpi=20)
    assert len(list(folder.rglob("*.png"))) == 2
    assert printkit.load(folder).component("cards").pieces == 1
