"""What references and an index cost a long booklet, and how the time grows with the pages."""

import gc
import tempfile
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

import cards

import printkit
from printkit.building.outputs.booklets import set_booklet
from printkit.sheets.options import PAPERS

DESIGN = '[components.cards]\nshape = "rect"\nsize = "poker"\n'
WORDS = "deal each player a card from the top of it then turn one up and pay what you owe to the bank".split()
# Of a booklet of 48 pages.
SECTIONS = 100
REFERENCES_IN_SECTION = 3
TERMS = 40
RUNS = 3


def rules_text(sections: int, *, with_references: bool) -> str:
    """The same words either way: only the links, the contents and the index differ."""
    random = Random(1)
    text = "{{ contents(1) }}\n\n" if with_references else ""
    for number in range(sections):
        text += f"{'##' if number % 5 else '#'} Section {number}\n\n"
        for _ in range(REFERENCES_IN_SECTION):
            words = random.choices(WORDS, k=random.randrange(50, 90))
            words.insert(20, f"term{random.randrange(TERMS)}")
            target = random.randrange(sections)
            words.insert(30, f"[that](#section-{target})" if with_references else "that")
            text += " ".join(words) + ".\n\n"
    for number in range(TERMS * sections // SECTIONS):
        text += f"term{number}\n: What it means.\n\n"
    return text + ("{{ index() }}\n" if with_references else "")


class Cost(NamedTuple):
    """The least processor time of several runs: for the whole command, and for the booklet within it."""

    pages: int
    command: float
    booklet: float


def measure(text: str) -> Cost:
    """Each run has a folder of its own, so that none finds its booklet in the cache."""
    commands, booklets = [], []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name, "game")
            (folder / "rules").mkdir(parents=True)
            (folder / "design.toml").write_text(DESIGN)
            (folder / "rules" / "en.md").write_text(text)
            commands.append(
                cards.measure(*cards.PRINTKIT, "rules", folder, "-o", Path(name, "output")).processor
            )
            design = printkit.load(folder)
            start = time.process_time()
            booklet, findings = set_booklet(design, "en", PAPERS["a4"])
            assert booklet and not findings, findings
            booklet.files()
            booklets.append(time.process_time() - start)
    return Cost(len(booklet.pages), min(commands), min(booklets))


def main() -> None:
    # The command too runs the collector seldom.
    gc.set_threshold(100_000)
    costs = {
        "Without references": measure(rules_text(SECTIONS, with_references=False)),
        "300 references, contents and index": measure(rules_text(SECTIONS, with_references=True)),
        "A fifth of that": measure(rules_text(SECTIONS // 5, with_references=True)),
        "Twice that": measure(rules_text(SECTIONS * 2, with_references=True)),
    }
    print("| Booklet | Pages | `printkit rules` | The booklet alone |\n|---|---|---|---|")
    for name, cost in costs.items():
        print(f"| {name} | {cost.pages} | {cost.command:.2f} s | {cost.booklet:.2f} s |")
    plain, linked, short, long = costs.values()
    for name, more, less in (("With references", linked, plain), ("Ten times the text", long, short)):
        print(f"| {name} | | {more.command / less.command:.1f} × | {more.booklet / less.booklet:.1f} × |")


if __name__ == "__main__":
    main()
