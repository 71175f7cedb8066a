"""What references and an index cost a long booklet, and how the time grows with the pages."""

import tempfile
import time
from pathlib import Path
from random import Random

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
            words = random.choices(WORDS, k=random.randrange(40, 80))
            words.insert(20, f"term{random.randrange(TERMS)}")
            target = random.randrange(sections)
            words.insert(30, f"[that](#section-{target})" if with_references else "that")
            text += " ".join(words) + ".\n\n"
    for number in range(TERMS * sections // SECTIONS):
        text += f"term{number}\n: What it means.\n\n"
    return text + ("{{ index() }}\n" if with_references else "")


def measure(text: str) -> tuple[int, float]:
    """The pages, and the least processor time that both PDFs took. Nothing is kept from run to run."""
    times = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rules").mkdir()
        (folder / "design.toml").write_text(DESIGN)
        (folder / "rules" / "en.md").write_text(text)
        design = printkit.load(folder)
        for _ in range(RUNS):
            start = time.process_time()
            booklet, findings = set_booklet(design, "en", PAPERS["a4"])
            assert booklet and not findings, findings
            booklet.files()
            times.append(time.process_time() - start)
    return len(booklet.pages), min(times)


def main() -> None:
    print("| Booklet | Pages | Time |\n|---|---|---|")
    seconds = {}
    for name, sections, with_references in (
        ("Without references", SECTIONS, False),
        ("300 references, contents and index", SECTIONS, True),
        ("A fifth of that", SECTIONS // 5, True),
        ("Twice that", SECTIONS * 2, True),
    ):
        pages, seconds[sections, with_references] = measure(
            rules_text(sections, with_references=with_references)
        )
        print(f"| {name} | {pages} | {seconds[sections, with_references]:.2f} s |")
    print(f"\nReferences: {seconds[SECTIONS, True] / seconds[SECTIONS, False]:.2f} times as long.")
    print(
        f"Ten times the text: {seconds[SECTIONS * 2, True] / seconds[SECTIONS // 5, True]:.1f} times as long."
    )


if __name__ == "__main__":
    main()
