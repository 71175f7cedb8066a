"""Whatever stops a build, the files of the one before stay whole."""

import errno
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from printkit.building.outputs import sheet_files
from tests import reading
from tests.sheets.printed import deck

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, limits and links")

# Builds, but stops after each PDF until a line arrives on standard input. It waits in short
# steps, as Python misses a signal that comes just before a call that blocks.
PAUSING_BUILD = """
import os, sys, threading
from printkit.cli import main
from printkit.building.outputs import sheet_files
original = sheet_files.write_pdf
def pausing(*args, **options):
    original(*args, **options)
    print("written", flush=True)
    (reader := threading.Thread(target=os.read, args=(0, 1), daemon=True)).start()
    while reader.is_alive():
        reader.join(0.05)
sheet_files.write_pdf = pausing
main(sys.argv[1:])
"""


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def built(write_design, run, tmp_path):
    """A design, its output folder, and that folder's files. The design has since grown."""
    design = write_design(deck("poker", 3))
    assert run("build", design).code == 0
    write_design(deck("poker", 12))
    return design, tmp_path / "output/game", contents(tmp_path / "output/game")


def paused_build(*args):
    command = [sys.executable, "-c", PAUSING_BUILD, "build", *map(str, args)]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_leaves_the_earlier_files_and_the_next_build_tidies_up(built, run, stop):
    design, folder, before = built
    with paused_build(design) as process:
        assert process.stdout.readline() == "written\n"
        process.send_signal(getattr(signal, stop))
        assert process.wait() != 0
        assert "Traceback" not in process.stderr.read()
    assert before.items() <= contents(folder).items()
    assert run("build", design).code == 0
    assert contents(folder).keys() == before.keys()


def test_two_builds_into_one_folder_do_not_mix(built):
    design, folder, _ = built
    with paused_build(design, "--format", "pdf,svg") as first:
        assert first.stdout.readline() == "written\n"
        with paused_build(design, "--paper", "letter") as second:
            first.communicate("\n" * 9)
            second.communicate("\n" * 9)
    assert (first.returncode, second.returncode) == (0, 0)
    assert json.loads((folder / "manifest.json").read_text())["paper"] == "Letter"
    assert reading.page_sizes(folder / "cards.pdf")[0] == pytest.approx((215.9, 279.4), abs=0.01)
    assert 'width="210mm"' in (folder / "svg/cards-01.svg").read_text()


@pytest.mark.parametrize(
    ("code", "remedy"), [(errno.ENOSPC, "Free some space"), (errno.EROFS, "another folder")]
)
def test_a_write_that_fails_changes_nothing(built, run, monkeypatch, code, remedy):
    design, folder, before = built

    def fail(pages, file, **options):
        file.write(b"%PDF half")
        raise OSError(code, "refused")

    monkeypatch.setattr(sheet_files, "write_pdf", fail)
    status, _, err = run("build", design)
    assert (status, contents(folder)) == (2, before)
    assert "cards.pdf" in err
    assert remedy in err


@pytest.mark.parametrize("held", ["box.pdf", "cards.pdf", "guide-en.pdf", "manifest.json"])
@pytest.mark.parametrize(
    ("winerror", "cause"), [(32, "another program has this file open"), (5, "there is no permission")]
)
def test_a_file_that_windows_will_not_move_is_named_and_no_other_changes(
    built, run, monkeypatch, held, winerror, cause
):
    design, folder, before = built
    replace = Path.replace

    def refuse(source, target):
        if held in (source.name, Path(target).name):
            error = PermissionError(errno.EACCES, "refused")
            error.winerror = winerror
            raise error
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refuse)
    status, _, err = run("build", design)
    assert (status, contents(folder)) == (2, before)
    assert f"{held}: {cause}" in err


def test_a_reader_that_allows_renaming_but_not_replacing_stops_nothing(built, run, monkeypatch):
    design, folder, _ = built
    replace = Path.replace

    def refuse(source, target):
        if Path(target).suffix == ".pdf" and Path(target).exists():
            raise PermissionError(errno.EACCES, "in use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refuse)
    assert run("build", design).code == 0
    assert len(reading.page_sizes(folder / "cards.pdf")) == 4


def test_ctrl_c_while_files_are_moved_puts_the_old_ones_back(built, run, monkeypatch):
    design, folder, before = built
    replace = Path.replace

    def interrupt(source, target):
        replace(source, target)
        if source.parts[-2:] == ("new", "guide-en.pdf"):
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupt)
    assert run("build", design).code != 0
    assert contents(folder) == before


def test_an_error_in_the_last_card_changes_nothing(built, run):
    design, folder, before = built
    status, _, err = run(
        "build", design, "--set", "components.cards.front.0.fill={{ 'red' if number < 12 else 'rde' }}"
    )
    assert (status, contents(folder)) == (2, before)
    assert "number 12" in err


def test_a_build_removes_its_own_outdated_files_and_no_others(built, run):
    design, folder, _ = built
    assert run("build", design, "--format", "pdf,svg").code == 0
    mine = [folder / "notes.pdf", folder / "svg/cards-99.svg", folder / "svg/cards-02.svg"]
    for path in mine:
        path.write_text("mine")
    (design / "design.toml").write_text(deck("poker", 3).replace("cards", "tokens"))
    status, out, _ = run("build", design, "--format", "pdf,svg")
    assert (status, (folder / "cards.pdf").exists()) == (0, False)
    assert sorted((folder / "svg").glob("cards*")) == sorted(mine[1:])
    removed, left = (line for line in out.splitlines() if "Removed" in line or "Left" in line)
    assert "cards.pdf" in removed and "svg/cards-01.svg, svg/cards-03.svg" in removed
    assert "svg/cards-02.svg" in left
    assert all(path.read_text() == "mine" for path in mine)


def test_a_changed_ledger_cannot_remove_a_file_outside_the_folder(built, run, tmp_path):
    design, folder, _ = built
    ledger = json.loads((folder / ".printkit-files.json").read_text())
    outside = tmp_path / "precious.pdf"
    outside.write_bytes((folder / "cards.pdf").read_bytes())
    ledger["files"] |= dict.fromkeys(["../../precious.pdf", str(outside)], ledger["files"]["cards.pdf"])
    (folder / ".printkit-files.json").write_text(json.dumps(ledger))
    assert run("build", design).code == 0
    assert outside.exists()


def test_an_output_folder_that_is_a_file_gets_a_message(built, run, tmp_path):
    (tmp_path / "taken").write_text("mine")
    status, _, err = run("build", built[0], "-o", "taken")
    assert (status, len(err.splitlines()), (tmp_path / "taken").read_text()) == (2, 1, "mine")


@posix
def test_a_link_to_nowhere_changes_nothing(built, run):
    design, folder, before = built
    (folder / "svg").symlink_to("nowhere")
    status, _, err = run("build", design, "--format", "pdf,svg")
    assert (status, contents(folder)) == (2, before)
    assert "svg" in err


@pytest.mark.parametrize("pack", ["--pack", "--no-pack"], ids=["replacing", "removing"])
def test_a_read_only_subfolder_changes_nothing(built, run, monkeypatch, pack):
    design, folder, _ = built
    assert run("build", design, "--pack").code == 0
    before = contents(folder)
    # Root may write anywhere, whatever a folder's mode.
    monkeypatch.setattr("os.access", lambda path, mode: Path(path).name != "pack")
    status, _, err = run("build", design, pack, "--paper", "letter")
    assert (status, contents(folder)) == (2, before)
    assert "no permission" in err


@posix
def test_a_link_in_place_of_the_staging_folder_is_not_followed(built, run, tmp_path):
    design, folder, _ = built
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("mine")
    (folder / ".printkit-staging").symlink_to(tmp_path / "mine")
    assert run("build", design).code == 0
    assert contents(tmp_path / "mine") == {Path("notes.txt"): b"mine"}
