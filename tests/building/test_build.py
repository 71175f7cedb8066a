import json
import os
import subprocess
import sys

import pytest

import printkit
from tests import reading
from tests.sheets.printed import deck

TWO_LANGUAGES = """
    [game]
    languages = ["en", "bg"]
    [components.cards]
    shape = "rect"
    size = "poker"
    front = [{ type = "text", text = { en = "Elf", bg = "Елф" } }]
    [components.coins]
    shape = "circle"
    size = 20
    count = "{{ 2 * players }}"
    front = [{ type = "text", text = "{{ 1 + 1 }}" }]
"""


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_text())


def in_process(*args, cwd, **environment):
    command = [sys.executable, "-m", "printkit", *map(str, args)]
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, check=False)


def test_the_same_input_gives_the_same_bytes_in_any_process(tmp_path):
    for seed in ("1", "2"):
        done = in_process(
            "build", "heckmeck", "-o", seed, "--format", "pdf,svg", cwd=tmp_path, PYTHONHASHSEED=seed
        )
        assert (done.returncode, done.stderr) == (0, b"")
    first, second = (
        {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}
        for root in (tmp_path / "1", tmp_path / "2")
    )
    assert len(first) > 8
    assert first == second


def test_only_components_whose_text_differs_get_a_file_for_a_later_language(write_design, tmp_path):
    folder = printkit.build(write_design(TWO_LANGUAGES), tmp_path, lang="bg,en").folder
    assert [file["path"] for file in manifest_of(folder)["files"]] == [
        "cards.pdf",
        "cards-en.pdf",
        "coins.pdf",
    ]
    assert "Елф" in reading.page_texts(folder / "cards.pdf")[0]
    assert "Elf" in reading.page_texts(folder / "cards-en.pdf")[0]


def test_players_and_set_change_the_pieces(write_design, run, tmp_path):
    assert (
        run("build", write_design(TWO_LANGUAGES), "--players", 3, "--set", "components.cards.count=4").code
        == 0
    )
    assert [len(file["pieces"]) for file in manifest_of(tmp_path / "output/game")["files"]] == [4, 6]


def test_a_flag_wins_over_the_component_which_wins_over_the_design(write_design, tmp_path):
    folder = write_design(
        f'[print]\npaper = "letter"\nduplex = "fold"\n{deck("poker", 1)}print = {{ duplex = "short" }}'
    )
    for flags, width, duplex in (
        ({}, 215.9, "short"),
        ({"paper": "200x280mm", "duplex": "none"}, 200, "none"),
    ):
        result = printkit.build(folder, tmp_path / "out", **flags)
        assert min(reading.page_sizes(result.folder / "cards.pdf")[0]) == pytest.approx(width, abs=0.01)
        assert result.printouts[0].duplex == duplex


def test_with_no_argument_the_design_in_this_folder_is_built(write_design, run, monkeypatch):
    folder = write_design(deck("poker", 10))
    monkeypatch.chdir(folder)
    code, out, _ = run("build", "--json")
    (built,) = json.loads(out)["designs"]
    assert (code, built["design"], built["printouts"][0]["sheets"]) == (0, "game", 2)
    assert all((folder / "output/game" / name).is_file() for name in built["files"])


def test_svg_has_a_page_for_each_page_of_the_pdf(write_design, tmp_path):
    result = printkit.build(write_design(deck("poker", 10)), tmp_path, format="pdf,svg")
    assert [name for name in result.files if name.startswith("svg/cards")] == [
        f"svg/cards-0{n}.svg" for n in range(1, 5)
    ]
    assert [name for name in result.files if name.startswith("cut/cards")] == [
        "cut/cards-01.svg",
        "cut/cards-02.svg",
    ]
    assert 'width="210mm"' in (result.folder / "svg/cards-01.svg").read_text()


def test_a_design_that_fails_an_expectation_is_not_printed(write_design, run, tmp_path):
    code, _, err = run("build", write_design(deck("poker", 3) + "expect = [{ count = 4 }]"))
    assert code == 1
    assert "expected 4 pieces, but there are 3" in err
    assert not (tmp_path / "output").exists()


@pytest.mark.parametrize(
    ("flag", "value", "remedy"),
    [
        ("--paper", "leter", 'Did you mean "letter"?'),
        ("--paper", "8x10", "8x10in"),
        ("--margin", "wide", "mm, cm, in or pt"),
        ("--margin", "120", "no room"),
        ("--bleed", "-1", "zero or more"),
        ("--bleed", "3cm", "limit of 15 mm"),
        ("--layout", "tihgt", 'Did you mean "tight"?'),
        ("--back-offset", "3mm", "[right, down]"),
        ("--format", "pdf,jpeg", "Choose from"),
        ("--lang", "de", "game.languages"),
        ("--players", "9", "2 to 4"),
        ("--skip", "9", "9 places"),
        ("--only", "crads", 'Did you mean "cards"?'),
        ("--only", "cards:4", "from 1 to 3"),
        ("--only", "cards:3-1", "Write 1-3"),
    ],
)
def test_a_bad_option_gets_one_message(write_design, run, flag, value, remedy):
    code, out, err = run("build", write_design(deck("poker", 3)), flag, value)
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert flag in err
    assert remedy in err


def test_unique_edges_see_through_the_spelling_of_a_colour(write_design, run):
    items = '[{ edges = "red Blue blue" }, { edges = "#00f #FF0000 blue" }]'
    toml = (
        f'[components.cards]\nshape = "circle"\nsize = 30\nitems = {items}\nexpect = [{{ unique = "edges" }}]'
    )
    assert "up to rotation" in run("build", write_design(toml)).err


def test_a_message_carries_no_control_characters_from_the_design(write_design, run):
    err = run(
        "build", write_design('[components.cards]\nshape = "he\\u001b]0;x\\u0007\\u202e"\nsize = 9')
    ).err
    assert "components.cards.shape" in err
    assert err.rstrip("\n").isprintable()


def test_no_output_folder_is_named_after_a_windows_device(write_design, tmp_path):
    assert printkit.build(write_design(deck("poker", 1), name="Con"), tmp_path).folder.name == "Con-game"


def test_odd_paths_and_a_legacy_console(write_design, tmp_path):
    folder = write_design(deck("poker", 1), name="моята игра بازی")
    done = in_process("build", folder, "-o", "из ход", cwd=tmp_path, PYTHONIOENCODING="cp437")
    assert (done.returncode, done.stderr) == (0, b"")
    assert manifest_of(tmp_path / "из ход" / folder.name)["design"] == folder.name


@pytest.mark.parametrize("args", [["list"], ["stats", "hexged"], ["--help"]])
def test_a_closed_pipe_gives_no_traceback(args):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run(
        [sys.executable, "-m", "printkit", *args], stdout=write_end, stderr=subprocess.PIPE, check=False
    )
    os.close(write_end)
    assert done.stderr == b""


def test_help_loads_no_library_but_click(tmp_path):
    done = in_process("--help", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in done.stderr.decode().splitlines()}
    assert b"simulate" in done.stdout
    assert "click" in loaded
    assert loaded.isdisjoint({"reportlab", "jinja2", "msgspec", "uharfbuzz", "rich", "numpy", "PIL"})


def test_list_names_the_bundled_designs(run):
    designs = json.loads(run("list", "--json").out)["designs"]
    assert {design["name"]: design["players"] for design in designs} == {"heckmeck": [2, 7], "hexged": [2, 6]}
    assert "120 cards" in run("list").out
