import errno
import json
from pathlib import Path

import pytest

from printkit.core import resources
from tests.reading import page_texts


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_starter_checks_and_builds_with_no_warning(run, tmp_path, paper):
    assert run("new", "игри/my game").code == 0
    assert json.loads(run("check", "игри/my game", "--json").out)["findings"] == []
    built = run("build", "игри/my game", "--paper", paper)
    assert (built.code, built.err) == (0, "")
    pages = page_texts(tmp_path / "output/my game/cards.pdf")
    assert sum(page.count("Lighthouse") for page in pages) == 2
    assert sum(page.count("POSTCARDS") for page in pages[1::2]) == 18
    assert "deal 4 to each player" in " ".join(page_texts(tmp_path / "output/my game/rules-en.pdf"))


@pytest.mark.parametrize("name", resources.bundled_names())
def test_a_copy_holds_the_whole_design_and_points_at_its_schema(run, tmp_path, name):
    assert run("new", "copy", "--from", name).code == 0
    copy, original = contents(tmp_path / "copy"), contents(resources.DESIGNS / name)
    pointer, copy["design.toml"] = copy["design.toml"].split(b"\n", 1)
    assert pointer == b"#:schema ./design.schema.json"
    assert copy.pop("design.schema.json").decode() == run("schema").out
    assert original.pop("design.toml").endswith(copy.pop("design.toml"))
    del copy[".printkit-trust"]
    assert copy == original


def test_a_folder_with_only_hidden_entries_is_filled_in_place(run, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    monkeypatch.chdir("mine")
    Path(".gitignore").write_text("output")
    assert run("new", ".").code == 0
    names = sorted(path.name for path in Path().iterdir())
    assert names == [
        ".gitignore",
        ".printkit-trust",
        "art",
        "cards.csv",
        "design.schema.json",
        "design.toml",
        "game.py",
        "rules",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine"], "already holds files"),
        (["mine/cards.csv"], "a file has this name"),
        (["mine/cards.csv/game"], "a file stands where a folder is needed"),
        (["other", "--from", "hexgd"], 'Did you mean "hexged"?'),
        (["other", "--from", "../templates/starter"], "no bundled design"),
        (["x" * 300], "cannot be written"),
    ],
)
def test_a_refusal_changes_nothing(run, tmp_path, arguments, message):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/cards.csv").write_text("precious")
    code, _, err = run("new", *arguments)
    assert (code, message in err) == (2, True)
    assert contents(tmp_path) == {"mine/cards.csv": b"precious"}
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(("folder", "step"), [("a/b", "write_bytes"), (".", "write_bytes"), (".", "rename")])
@pytest.mark.parametrize(("fault", "code"), [(OSError(errno.ENOSPC, "full"), 2), (KeyboardInterrupt(), 130)])
def test_a_fault_halfway_leaves_nothing_behind(run, tmp_path, monkeypatch, folder, step, fault, code):
    real, calls = getattr(Path, step), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise fault
        return real(*arguments)

    monkeypatch.setattr(Path, step, failing)
    assert run("new", folder).code == code
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "command",
    [
        ["check"],
        ["stats"],
        ["rules"],
        ["odds", "--draw", "2", "--where", "stars > 1"],
        ["simulate", "--games", "20"],
    ],
)
def test_inside_its_folder_a_design_need_not_be_named(run, monkeypatch, command):
    run("new", "game")
    lost = run(*command)
    assert lost.code == 2 and "this folder has no design.toml" in lost.err
    monkeypatch.chdir("game")
    assert run(*command) == run(*command, ".") != lost
