"""docs/how-to/booklets.md: its examples run, and it names every function."""

import re
from pathlib import Path

from printkit.booklet.pictures import Pictures
from printkit.faces.drawing import RenderContext
from printkit.faces.loading import load
from printkit.language.phrases import Phrases
from tests.booklet.reading import DESIGN, texts

MANUAL = (Path(__file__).parents[2] / "docs" / "how-to/booklets.md").read_text(encoding="utf-8")
BACKED = DESIGN.replace("items =", 'back = "front"\nitems =').replace("id = ", "key = ")


def block(kind):
    return re.search(rf"```{kind}\n(.*?)```", MANUAL, re.S)[1]


def test_the_example_in_the_added_language(booklet):
    design = BACKED.replace('["en", "bg", "fa"]', '["de"]').replace("en = ", "de = ")
    pages = texts(booklet(block("markdown"), "de", design=design, files={"languages/de.toml": block("toml")}))
    assert "Spielregeln 2–4 Personen" in pages[0]
    assert all(words in pages[1] for words in ("Shuffle the 3 cards.", "Tipp", "Turned over"))


def test_every_function_is_shown_and_runs(booklet, write_design):
    calls = re.findall(r"`(\w+\(.*?\))`", "".join(re.findall(r"^\| `\w+\(.*? \|", MANUAL, re.M)))
    context = RenderContext(load(write_design(DESIGN)), "en")
    functions = {*Pictures(context).functions, *Phrases(context.language, "booklet").functions}
    assert functions <= set(re.findall(r"(\w+)\(", " ".join(calls)))
    text = " ".join(texts(booklet("\n\n".join("{{ " + call + " }}" for call in calls), design=BACKED)))
    assert "5 dice dice 89% 89.3% 1, 2 and 3 1 or 2 Tip" in text
