"""Findings reach a terminal in colour, and a pipe as they are."""

import subprocess
import sys

import pytest
import rich.console

from printkit.cli.console import report_findings
from printkit.core.errors import Finding

TYPED = "[bold red]Fox[/] :smile: \\[x] [/nothing] " + "and more " * 40 + "1.5"
FINDING = Finding("warning", "cards.csv, row 2", TYPED, "text-tiny")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")


def test_a_pipe_gets_one_plain_line_as_typed(capsys):
    report_findings([FINDING])
    assert capsys.readouterr().err == f"warning: cards.csv, row 2: {TYPED} [text-tiny]\n"


def test_a_terminal_gets_only_the_level_in_colour(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(rich.console, "WINDOWS", False)
    report_findings([FINDING])
    assert capsys.readouterr().err == f"\x1b[33mwarning:\x1b[0m cards.csv, row 2: {TYPED} [text-tiny]\n"
    monkeypatch.setenv("NO_COLOR", "1")
    report_findings([FINDING])
    assert "\x1b" not in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [["--help"], ["check"]])
def test_a_run_with_no_finding_does_not_load_rich(write_design, arguments):
    folder = write_design('[components.cards]\nshape = "rect"\nsize = "poker"\n[print]\nbox = false')
    script = "import atexit, sys, printkit.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    shown = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True, cwd=folder).split()
    assert "click" in shown and "rich" not in shown
