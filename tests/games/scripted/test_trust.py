import shutil

import pytest

import printkit
from printkit.games.scripted.script import MARKER


@pytest.fixture
def shared(run, tmp_path):
    """The starter as someone else sent it. Running its game.py leaves a mark."""
    run("new", "theirs")
    folder = shutil.copytree(tmp_path / "theirs", tmp_path / "shared")
    rules = (folder / "game.py").read_text()
    (folder / "game.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()\n{rules}")
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "simulate shared",
        "play shared",
        "compare theirs shared",
        "tune shared --vary rules.hand=3,4 --goal fair",
    ],
)
def test_a_game_is_not_run_without_trust(run, tmp_path, shared, command):
    code, _, err = run(*command.split())
    assert code == 2 and "--trust" in err and not (tmp_path / "ran").exists()


def test_trust_is_remembered_for_that_folder_and_that_user(run, tmp_path, shared, monkeypatch):
    assert printkit.simulate(shared, games=1, trust=True)["games"] == 1 and (tmp_path / "ran").exists()
    assert run("simulate", "theirs/../shared", "--games", 1).code == 0
    assert run("simulate", shutil.copytree(shared, shared / "inner"), "--games", 1).code == 2
    assert run("simulate", "theirs", "--games", 1).code == 0
    monkeypatch.setenv("PRINTKIT_CONFIG_DIR", str(tmp_path / "elsewhere"))
    assert run("simulate", shared, "--games", 1).code == 2


def test_printing_never_runs_it_and_does_without_it(run, tmp_path, shared):
    run("simulate", shared, "--trust", "--games", 1)
    (tmp_path / "ran").unlink()
    commands = [["build"], ["check"], ["stats"], ["odds", "--draw", "2", "--where", "stars > 1"]]
    assert [run(*command, shared)[::2] for command in commands] == [(0, "")] * 4
    assert not (tmp_path / "ran").exists()
    (shared / "game.py").unlink()
    assert run("check", shared)[::2] == (0, "")
    assert 'no file "game.py"' in run("simulate", shared).err


def test_the_file_must_lie_in_the_folder(run, shared):
    outcome = run("simulate", "theirs", "--set", "rules.engine=../shared/game.py")
    assert outcome.code == 2 and "outside the design's folder" in outcome.err


@pytest.mark.parametrize("marker", ["none", "its own", "a copy of the user's", "a folder"])
def test_another_folder_at_a_trusted_path_is_not_trusted(run, tmp_path, shared, marker):
    game = tmp_path / "game"
    run("new", game)
    (shared / MARKER).unlink()
    if marker == "its own":
        (shared / MARKER).write_text("0" * 64)
    elif marker == "a copy of the user's":
        shutil.copy2(game / MARKER, shared)
    elif marker == "a folder":
        (shared / MARKER).mkdir()
    archive = shutil.make_archive(tmp_path / "sent", "zip", shared)
    shutil.rmtree(game)
    shutil.unpack_archive(archive, game)

    code, _, err = run("simulate", game, "--games", 1)
    assert code == 2 and "--trust" in err and not (tmp_path / "ran").exists()
    assert run("simulate", game, "--games", 1, "--trust").code == 0


def test_editing_or_renaming_ones_own_game_asks_nothing(run, tmp_path):
    game = tmp_path / "game"
    run("new", game)
    # Many editors save a new file, and then move it over the old one.
    (game / "saved").write_text((game / "game.py").read_text() + "# Edited.\n")
    (game / "saved").replace(game / "game.py")
    assert run("simulate", game, "--games", 1).code == 0
    assert run("simulate", game.rename(tmp_path / "better name"), "--games", 1).code == 0
