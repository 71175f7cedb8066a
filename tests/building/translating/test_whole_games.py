import re
import shutil
import subprocess

import pytest

import printkit
from printkit.building.starter import new_design
from printkit.building.translating.report import language_report
from printkit.building.translating.update import translate
from tests.building.translating.translator import CYRILLIC, HEBREW, edit, entries, fill, report
from tests.reading import page_texts, reader

# The names of files, commands and papers are the same in every language.
# Among right-to-left words, pdfium copies their parts backwards.
NAMES = re.compile(
    r"pdf\.[a-z-]+|[a-z-]+\.pdf|rules-qaa|qab-rules|printkit|calibrate|tool|guillotine|A4"
    r"|ink|low|duplex|fold|manual|thickness|0\.7mm"
)


@pytest.mark.parametrize("bundled", [None, "heckmeck"])
@pytest.mark.parametrize(("lang", "letters"), [("qaa", CYRILLIC), ("qab", HEBREW)], ids=["ltr", "rtl"])
def test_a_po_file_alone_leaves_no_english_on_any_page(tmp_path, bundled, lang, letters):
    folder = tmp_path / "game"
    new_design(folder, bundled)
    translate(folder, lang)
    assert not re.search(r"\{\{|\{%", str([entry.id for entry in entries(folder, lang)]))
    fill(folder, lang, letters=letters)
    built = printkit.build(folder, tmp_path / "out", lang=lang)
    pdfs = [file for file in built.files if file.endswith(".pdf")]
    assert {f"rules-{lang}.pdf", f"guide-{lang}.pdf", "box.pdf"} < set(pdfs) and built.findings == ()
    for file in pdfs:
        text = " ".join(page_texts(built.folder / file))
        assert (file, re.findall("[A-Za-z]{2,}", NAMES.sub("", text))) == (file, [])
    root = reader(built.folder / f"rules-{lang}.pdf").trailer["/Root"]
    assert (root.get("/ViewerPreferences", {}).get("/Direction") == "/R2L") == (letters is HEBREW)
    findings, figures = report(folder, lang)
    assert (findings, figures["done"]) == ([], 1)


def test_a_translation_that_repeats_its_source_prints_the_same_booklet(tmp_path):
    folder = tmp_path / "game"
    new_design(folder, "hexged")
    (folder / "languages").mkdir(exist_ok=True)
    (folder / "languages/qaa.toml").write_text('hyphenation = "en_GB"')
    translate(folder, "qaa")
    fill(folder, "qaa", {entry.id: entry.id for entry in entries(folder, "qaa")})
    built = printkit.rules(folder, tmp_path / "out", lang="en,qaa")
    english, copy = (" ".join(page_texts(built.folder / f"rules-{lang}.pdf")) for lang in ("en", "qaa"))
    assert copy.split() == english.split()


def test_editing_one_english_cell_makes_exactly_one_message_stale(starter):
    translate(starter, "de")
    fill(starter, "de")
    before = {entry.id: entry.string for entry in entries(starter, "de")}
    old, new = (
        "Score 3 :star: if you keep no **desert** card.",
        "Score 5 :star: if you keep no **desert** card.",
    )
    edit(starter / "cards.csv", old, new)
    (finding,), figures = report(starter, "de")
    assert (finding.code, figures["stale"], figures["missing"]) == ("translation-stale", 1, 0)
    assert "cards.csv, row 4" in finding.message
    translate(starter, "de")
    assert [entry.id for entry in entries(starter, "de") if entry.fuzzy] == [new]
    before[new] = before.pop(old)
    assert {entry.id: entry.string for entry in entries(starter, "de")} == before
    assert f'#| msgid "{old}"' in (starter / "languages/de.po").read_text("utf-8")


@pytest.mark.parametrize("name", ["heckmeck", "hexged"])
def test_the_bundled_games_are_in_step(name):
    design = printkit.load(name)
    findings, figures = language_report(design, design.languages)
    assert findings == [] and {code: each["done"] for code, each in figures.items()} == {"bg": 1, "fa": 1}


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
@pytest.mark.parametrize("lang", ["pl", "ar", "ja", "qaa"])
def test_gettext_accepts_the_file_and_what_it_saves_is_read_back(starter, lang):
    path = starter / f"languages/{lang}.po"
    translate(starter, lang)
    fill(starter, lang)
    edit(starter / "rules/en.md", "You need a pencil", 'You need a "pen"')
    edit(starter / "rules/en.md", "2. Everyone picks one card to keep. Turn them face up together.\n", "")
    progress = translate(starter, lang).progress
    subprocess.run(["msgfmt", "--check", "-o", starter / "out.mo", path], check=True)
    subprocess.run(["msgcat", "--width=50", "-o", path, path], check=True)
    assert translate(starter, lang).progress == progress and progress["stale"] == 1
    assert '#| msgid "Bring home' in path.read_text("utf-8")
