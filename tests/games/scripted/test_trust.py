import shutil

import pytest

import printkit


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


def test_trust_is_remembered_for_that_folder_and_outside_it(run, tmp_path, shared, monkeypatch):
    before = sorted(shared.rglob("*"))
    assert printkit.simulate(shared, games=1, trust=True)["games"] == 1 and (tmp_path / "ran").exists()
    assert run("simulate", "theirs/../shared", "--games", 1).code == 0 and sorted(shared.rglob("*")) == before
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
