"""A rebuild skips steps, and shares them with workers, but gives what a build from nothing gives."""

import io
import random

import pypdf
import pytest
from PIL import Image

import printkit
from printkit.building import runner, sequence
from printkit.core import workers
from tests import reading

DESIGN = """
[game]
name = "Orchard"
players = [2, 3]
languages = ["en", "bg"]
version = "1"
[rules]
target = 10
[palette]
bark = "#553311"
[groups.title]
layers = [{ type = "text", text = "{{ name }}", box = [5, 5, 50, 10], size = "11pt", color = "bark" }]
[components.cards]
shape = "rect"
size = "poker"
table = "cards.csv"
print = { tuckbox = true }
front = [
  { type = "group", use = "title" },
  { type = "text", text = "{{ cost }} :leaf:", box = [5, 20, 50, 8], size = "10pt" },
  { type = "image", file = "{{ picture }}", box = [10, 40, 30, 30] },
]
back = [{ type = "text", text = "Too small to read", size = "3pt" }]
[components.aid]
shape = "rect"
size = [70, 40]
front = [{ type = "text", text = "Up to {{ components.cards.items | map(attribute='cost') | max }}" }]
[components.coins]
shape = "circle"
size = 20
count = "{{ 2 * players }}"
front = [{ type = "fill", fill = "gold" }]
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9z" fill="green"/></svg>'
RULES = """# Goal

Score {{ rules.target }}. A pear costs {{ components.cards.items[1].cost }}.

{{ pieces("cards") }}
"""


def png(color):
    Image.new("RGB", (40, 40), color).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


FILES = {
    "cards.csv": "name,name_bg,cost,picture\nApple,Ябълка,1,art/leaf.svg\nPear,Круша,2,art/pear.png\n",
    "art/leaf.svg": SVG,
    "art/pear.png": png("olive"),
    "rules/en.md": RULES,
    "rules/bg.md": RULES.replace("Goal", "Цел"),
}


def swap(name, old, new):

    def edit(folder):
        text = (folder / name).read_text("utf-8")
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1), "utf-8")

    return edit


def put(name, data):
    def edit(folder):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)

    return edit


PO = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgid "Orchard"\nmsgstr "Градина"\n'
EDITS = {
    "a number that others read": swap("cards.csv", "Круша,2", "Круша,7"),
    "a fraction": swap("cards.csv", "Ябълка,1", "Ябълка,1.50"),
    "a cell of the later language": swap("cards.csv", "Круша", "Слива"),
    "a cell of the first language": swap("cards.csv", "Pear", "Plum"),
    "a new row with an emoji": swap("cards.csv", "\n", "\nFig 🍎,Смокиня,1,art/leaf.svg\n"),
    "a layer": swap("design.toml", "gold", "teal"),
    "a group": swap("design.toml", "11pt", "14pt"),
    "the palette": swap("design.toml", "553311", "113355"),
    "a rule": swap("design.toml", "target = 10", "target = 12"),
    "the version": swap("design.toml", 'version = "1"', 'version = "2"'),
    "a size": swap("design.toml", "size = 20", "size = 25"),
    "a line number": swap("design.toml", "[game]", "\n\n[game]"),
    "a print option": swap("design.toml", "[rules]", '[print]\nbleed = "3mm"\n[rules]'),
    "an SVG": swap("art/leaf.svg", "green", "brown"),
    "a bitmap": put("art/pear.png", png("purple")),
    "one language's rules": swap("rules/bg.md", "Score", "Reach"),
    "a catalogue": put("languages/en/box.toml", b'[box]\nplayer_range = "For {least} to {n}"\n'),
    "a PO file": put("languages/bg.po", PO.encode()),
}


def built(design, output, **options):
    result = printkit.build(design, output, **options)
    files = {name: (result.folder / name).read_bytes() for name in result.files}
    return files, [finding.as_json() for finding in result.findings], result.printouts


@pytest.fixture
def design(write_design):
    return write_design(DESIGN, FILES)


@pytest.fixture
def steps_run(monkeypatch):
    """The names of the files that this process has really made."""
    names, run_step = [], runner.run_step

    def spy(*arguments):
        result = run_step(*arguments)
        names.extend(result.files)
        return result

    monkeypatch.setattr(runner, "run_step", spy)
    return names


@pytest.mark.parametrize("seed", [1, 2])
def test_after_any_edit_a_rebuild_is_a_build_from_nothing(design, tmp_path, seed):
    names = sorted(EDITS)
    random.Random(0).shuffle(names)
    before = built(design, tmp_path / "again")
    for name in names[seed - 1 :: 2]:
        EDITS[name](design)
        again = built(design, tmp_path / "again")
        assert again == built(design, tmp_path / "afresh", cache=False), name
        assert again != before, name
        before = again


def test_other_options_and_another_printer_profile_are_other_inputs(design, tmp_path, config):
    printkit.build(design, tmp_path / "again", lang="en")
    profile = config / "printer-attic.json"
    profile.parent.mkdir(parents=True)
    for scale, options in ((1.0, {"ink": "low"}), (1.01, {"printer": "attic"}), (0.99, {"printer": "attic"})):
        profile.write_text(
            f'{{"format": 1, "scale": [{scale}, 1.0], "backs": {{"long": [1, 0, 0, 1, 0, 0]}}}}'
        )
        options |= {"lang": "en", "box": False}
        assert built(design, tmp_path / "again", **options) == built(
            design, tmp_path / "afresh", cache=False, **options
        )


def test_only_the_steps_that_read_a_change_are_run(design, tmp_path, steps_run):
    def rebuilt():
        steps_run.clear()
        printkit.build(design, tmp_path / "out")
        return set(steps_run)

    assert {"coins.pdf", "box-bg.pdf", "guide-en.pdf", "rules-en-box.pdf"} <= rebuilt()
    assert rebuilt() == set()
    printkit.check(design, lang="en,bg")
    EDITS["one language's rules"](design)
    assert rebuilt() == {"rules-bg.pdf", "rules-bg-booklet.pdf", "rules-bg-box.pdf"}
    EDITS["a cell of the later language"](design)
    redone = rebuilt()
    assert "cards-bg.pdf" in redone
    assert redone.isdisjoint({"coins.pdf", "coins-bg.pdf", "guide-en.pdf", "guide-bg.pdf"})


@pytest.mark.parametrize("name", [".hidden/pear.png", "art/pear.picture"])
def test_art_in_an_unusual_place_is_never_stale(design, tmp_path, name):
    swap("cards.csv", "art/pear.png", name)(design)
    cards = []
    for color in ("olive", "purple"):
        put(name, png(color))(design)
        cards.append(built(design, tmp_path, lang="en", box=False)[0]["cards.pdf"])
    assert cards[0] != cards[1]


def test_a_design_that_was_loaded_before_an_edit_spoils_no_later_build(design, tmp_path):
    loaded = printkit.load(design)
    EDITS["a catalogue"](design)
    printkit.build(loaded, tmp_path / "old", lang="en")
    assert built(design, tmp_path / "again", lang="en") == built(
        design, tmp_path / "afresh", lang="en", cache=False
    )


@pytest.fixture
def eager_worker(monkeypatch):
    """One worker, and a main process that leaves it all the steps that it may take."""
    monkeypatch.setattr(runner, "LEAST_STEPS_FOR_WORKERS", 2)
    monkeypatch.setattr(workers, "cores", lambda most: 2)
    take_first = runner.Runner._take_first

    def take_late(self):
        while len(self._waiting) > 1 and self._waiting[-1].step.is_portable and self._threads[0].is_alive():
            self._threads[0].join(0.01)
        return take_first(self)

    monkeypatch.setattr(runner.Runner, "_take_first", take_late)


def test_a_worker_makes_the_same_files_and_findings(design, tmp_path, steps_run, request):
    alone = built(design, tmp_path / "alone", cache=False)
    request.getfixturevalue("eager_worker")
    steps_run.clear()
    assert built(design, tmp_path / "shared", cache=False) == alone
    assert {"rules-bg.pdf", "coins.pdf", "rules-en-box.pdf"}.isdisjoint(steps_run)


def test_a_worker_that_reads_another_design_is_left_out(design, tmp_path, eager_worker):
    loaded = printkit.load(design)
    EDITS["a rule"](design)
    folder = printkit.build(loaded, tmp_path, lang="en", box=False).folder
    assert "Score 10" in " ".join(reading.page_texts(folder / "rules-en.pdf"))


def test_a_large_deck_is_joined_from_runs_and_stores_its_picture_once(load, tmp_path, monkeypatch):
    keys = """range = [1, 40]
    front = [{ type = "text", text = "No. {{ number }}" }]
    back = [{ type = "image", file = "back.png", inset = 25 }]"""
    design = load(keys, files={"back.png": png("olive")})
    whole = printkit.build(design, tmp_path / "whole", box=False)
    monkeypatch.setattr(sequence, "_LARGEST_STACK", 20)
    monkeypatch.setattr(sequence, "_RUN_PIECES", 18)
    for _ in ("made", "cached"):
        joined = printkit.build(design, tmp_path / "joined", box=False)
        ours, theirs = (result.folder / "cards.pdf" for result in (joined, whole))
        assert ours.read_bytes() != theirs.read_bytes()
        assert ours.read_bytes().count(b"/Subtype /Image") == 1
        assert len(pypdf.PdfReader(ours, strict=True).pages) == 10
    assert reading.page_texts(ours) == reading.page_texts(theirs)
    assert reading.render(ours, 9) == reading.render(theirs, 9)
    assert (joined.folder / "manifest.json").read_bytes() == (whole.folder / "manifest.json").read_bytes()
