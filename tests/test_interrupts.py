"""Ctrl-C stops a command wherever it lands, and costs the user no file."""

import signal
import sys
import weakref
from pathlib import Path

import pytest

from printkit.building import starter
from printkit.graphics.formats import color_glyphs
from printkit.graphics.text import font
from tests.graphics.text.color_fonts import layered
from tests.importing.sheets import picture, saved

CARD = """
[components.cards]
shape = "rect"
size = "poker"
front = [{ type = "text", text = "Fox 🔥" }]
"""


def press():
    signal.raise_signal(signal.SIGINT)


@pytest.fixture(autouse=True)
def _usual_handler():
    """Tests that are started in the background inherit an order to ignore Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("module", [font, color_glyphs])
def test_ctrl_c_while_harfbuzz_calls_back_stops_the_build(run, write_design, tmp_path, module):
    def press_in_a_callback(frame, event, _):
        code = frame.f_code
        if event == "call" and code.co_name == "<lambda>" and code.co_filename == module.__file__:
            sys.setprofile(None)
            press()

    design = write_design(CARD, {"fonts/own.ttf": layered()})
    sys.setprofile(press_in_a_callback)
    try:
        outcome = run("build", design, "--format", "svg", "--no-box")
    finally:
        sys.setprofile(None)
    assert (outcome.code, outcome.err.strip()) == (130, "Interrupted.")
    assert not list(tmp_path.rglob("*.svg"))


def test_ctrl_c_in_a_finalizer_stops_the_command(run, tmp_path, monkeypatch):
    def schema_text():
        weakref.finalize(set(), press)
        return "{}"

    monkeypatch.setattr(starter, "schema_text", schema_text)
    outcome = run("new", "game")
    assert (outcome.code, outcome.err.strip()) == (130, "Interrupted.")
    assert not (tmp_path / "game").exists()


@pytest.fixture(params=["new", "import"])
def command(request, tmp_path):
    """It fills `game`, which holds a hidden file of the user's."""
    for name, data in {"cards/fox.png": saved(picture(0)), "game/.notes": b"mine"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(data)
    return ["new", "game"] if request.param == "new" else ["import", "cards", "game"]


def after_each_call(monkeypatch, method, action):
    original = getattr(Path, method)

    def call(*arguments):
        result = original(*arguments)
        action()
        return result

    monkeypatch.setattr(Path, method, call)


def test_ctrl_c_while_a_design_is_written_leaves_nothing_of_it(run, command, tmp_path, monkeypatch):
    after_each_call(monkeypatch, "write_bytes", press)
    assert run(*command).code == 130
    assert [file.name for file in (tmp_path / "game").iterdir()] == [".notes"]


def test_ctrl_c_while_a_design_is_moved_into_place_leaves_it_whole(run, command, tmp_path, monkeypatch):
    after_each_call(monkeypatch, "rename", press)
    assert run(*command).code == 130
    assert run("check", "game").code == 0
    assert (tmp_path / "game/.notes").read_text() == "mine"


def test_a_file_that_the_user_saves_meanwhile_survives(run, command, tmp_path, monkeypatch):
    after_each_call(monkeypatch, "write_bytes", lambda: (tmp_path / "game/design.toml").write_text("mine"))
    outcome = run(*command)
    assert outcome.code == 2 and "ever replaced" in outcome.err
    left = {file.name: file.read_text() for file in (tmp_path / "game").iterdir()}
    assert left == {".notes": "mine", "design.toml": "mine"}
