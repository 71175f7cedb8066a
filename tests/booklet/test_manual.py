"""docs/how-to/booklets.md: its examples run, and it names every function."""

import re
from pathlib import Path

from printkit.booklet.parts import Parts
from printkit.booklet.pictures import Pictures
from printkit.faces.drawing import RenderContext
from printkit.faces.loading import load
from printkit.language.phrases import Phrases
from tests.booklet.reading import DESIGN, texts
from tests.booklet.test_parts import ART

MANUAL = (Path(__file__).parents[2] / "docs" / "how-to/booklets.md").read_text(encoding="utf-8")
BACKED = DESIGN.replace("items =", 'back = "front"\nitems =').replace("id = ", "key = ")


def blocks(kind):
    return re.findall(rf"```{kind}\n(.*?)```", MANUAL, re.S)


def test_the_example_in_the_added_language(booklet):
    design = BACKED.replace('["en", "bg", "fa"]', '["de"]').replace("en = ", "de = ")
    page_size, phrases = blocks("toml")
    files = {"languages/de.toml": phrases}
    pages = texts(booklet(blocks("markdown")[0], "de", design=design + page_size, files=files))
    assert "Spielregeln 2–4 Personen" in pages[0]
    assert all(words in pages[1] for words in ("Shuffle the 3 cards.", "Tipp", "Turned over", "(Seite 2)"))


def test_every_function_is_shown_and_runs(booklet, write_design):
    calls = re.findall(r"`(\w+\(.*?\))`", "".join(re.findall(r"^\| `\w+\(.*? \|", MANUAL, re.M)))
    context = RenderContext(load(write_design(DESIGN)), "en")
    pictures = Pictures(context)
    functions = {*pictures.functions, *Phrases(context.language, "booklet").functions}
    functions |= Parts(context, pictures, "").functions.keys() - {"page_break", "back_cover"}
    assert functions <= set(re.findall(r"(\w+)\(", " ".join(calls)))
    source = "# Title\n\n# Functions\n\nTerm\n: x\n\n" + "\n\n".join("{{ " + call + " }}" for call in calls)
    design = BACKED.replace('fill = "#FFFF00"', 'fill = "#FFFF00"\nname = "cost"')
    pages = texts(booklet(source, design=design, files=ART))
    text = " ".join(re.sub(r"( \d+ Trial| Trial \d+)$", "", page) for page in pages)
    assert "5 dice dice 89% 89.3% 1, 2 and 3 1 or 2 Tip" in text
