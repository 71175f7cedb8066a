"""Writes the game in docs/how-to/playtesting.md from that page alone, and runs every example on it."""

import shlex
from pathlib import Path

from printkit.games.scripted.table import PlayTable
from tests.docs.pages import examples, text_of

PAGE = examples("how-to/playtesting.md")


def test_the_examples_run(run, capsys):
    files = {example.file: example.text for example in PAGE if example.file}
    assert len(files["game.py"].splitlines()) < 60
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")
    for line in next(example for example in PAGE if example.kind == "sh").text.splitlines():
        code, out, err = run(*shlex.split(line)[1:])
        assert (code, "warning" in err) == (0, False) and "Verdict" in out
    exec(next(example for example in PAGE if example.kind == "python" and not example.file).text, {})
    assert "--set rules.hand=3 [" in capsys.readouterr().out


def test_every_call_of_the_table_is_described():
    calls = [name for name in vars(PlayTable) if not name.startswith("_")]
    assert [name for name in calls if f"`table.{name}(" not in text_of("how-to/playtesting.md")] == []
