"""Follows docs/tutorials/first-game.md from top to bottom, as its reader does."""

import contextlib
import re
import shlex
from pathlib import Path

import pytest

from tests.docs.pages import DOCS, examples, text_of
from tests.preview.serving import previewing
from tests.reading import page_texts


def test_the_tutorial_ends_in_a_printed_deck(run, monkeypatch):
    with contextlib.ExitStack() as running:
        for example in examples("tutorials/first-game.md"):
            if example.kind != "console":
                name, _, continued = example.file.partition(", ")
                with Path(name).open("a" if continued else "w", encoding="utf-8") as file:
                    file.write(example.text)
                continue
            for command, *shown in map(str.splitlines, example.text.split("$ ")[1:]):
                program, *arguments = shlex.split(command)
                if program == "cd":
                    monkeypatch.chdir(*arguments)
                elif arguments[0] == "preview":
                    preview = running.enter_context(previewing(*arguments[1:]))
                else:
                    code, out, err = run(*arguments)
                    assert (program, code, re.sub("Wrote .*\n", "", err)) == ("printkit", 0, "")
                    printed = [line.replace("\\", "/").split() for line in out.splitlines()]
                    assert [line for line in shown if line.split() not in [*printed, ["…"]]] == []
        assert preview.until(lambda state: state["title"] == "Potions")["errors"] == []
    cards = " ".join(page_texts("output/potions/cards.pdf"))
    assert [cards.count(name) for name in ("Spark", "Second Wind", "Moon Milk", "Thunder")] == [4, 3, 3, 2]
    assert "the 12 cards and deal 3" in " ".join(page_texts("output/potions/rules-en.pdf"))


@pytest.mark.parametrize(
    "page", ["../README.md", *sorted(str(path.relative_to(DOCS)) for path in DOCS.rglob("*.md"))]
)
def test_links_lead_somewhere(page):
    prose = re.sub("(?s)```.*?```|`.*?`", "", text_of(page))
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = (DOCS / page).parent / file if file else DOCS / page
        assert target.exists()
        headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else []
        slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        assert not anchor or anchor in slugs


def test_the_manual_opens_with_commands_that_make_a_copy_of_hexged(run):
    (example,) = examples("README.md")
    assert run(*shlex.split(example.text)[2:]).code == 0
    guide = " ".join(page_texts("output/hexged/guide-en.pdf"))
    packed = list(Path("output/hexged/pack").glob("*.pdf"))
    assert packed and all(file.name in guide for file in packed)
    assert run("build", "hexged", "--only", "cards:17").code == 0
    assert len(page_texts("output/hexged/reprint/cards.pdf")) == 2
