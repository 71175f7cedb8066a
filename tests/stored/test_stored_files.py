"""Files as users stored them with each format version. They must keep opening, so never edit them."""

import shutil
from pathlib import Path

import pytest

import printkit
from tests import reading

versions = pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name
)


@versions
def test_a_stored_design_still_prints_the_pieces_of_its_stored_manifest(stored, tmp_path):
    (tmp_path / "lanterns").mkdir()
    shutil.copy(stored / "manifest.json", tmp_path / "lanterns")
    same = printkit.build(stored / "lanterns", tmp_path, changed=True)
    fewer = printkit.build(printkit.load(stored / "lanterns", players=2), tmp_path, changed=True)
    assert (same.printouts, same.discard, same.findings) == ((), (), ())
    assert [(piece.component, piece.copy) for piece in fewer.discard] == [("tiles", 3)]


@versions
def test_a_stored_printer_profile_still_moves_the_backs(stored, tmp_path, monkeypatch):
    monkeypatch.setenv("PRINTKIT_CONFIG_DIR", str(stored))
    tops = []
    for printer in (None, "attic"):
        result = printkit.build(stored / "lanterns", tmp_path, only="cards", printer=printer)
        tops.append(reading.ink_box(reading.render(result.folder / "cards.pdf", 1))[1])
    assert tops[1] - tops[0] == pytest.approx(2, abs=0.2)


@versions
def test_stored_art_still_prints_the_pieces_of_its_stored_manifest(stored, tmp_path):
    (tmp_path / "harbour").mkdir()
    shutil.copy(stored / "harbour-manifest.json", tmp_path / "harbour/manifest.json")
    same = printkit.build(stored / "harbour", tmp_path, lang="en,de", changed=True)
    assert (same.printouts, same.discard) == ((), ())
    edited = printkit.load(stored / "harbour", overrides={"components.cards.front.1.color": "red"})
    changed = printkit.build(edited, tmp_path, changed=True)
    assert [(piece.path, piece.id) for piece in changed.discard] == [
        ("cards.pdf", "1"),
        ("cards-de.pdf", "1"),
    ]


@versions
def test_stored_catalogues_still_word_the_booklet_the_box_and_the_guide(stored, tmp_path):
    folder = printkit.build(stored / "harbour", tmp_path, lang="de").folder
    for file, phrase in [
        ("rules-de.pdf", "Willkommen im Hafen."),
        ("box.pdf", "2 Personen"),
        ("guide-de.pdf", "Hafen: selbst gebaut"),
    ]:
        assert phrase in " ".join(" ".join(reading.page_texts(folder / file)).split())


@versions
def test_tables_in_each_released_encoding_keep_their_letters(stored):
    pages = {
        "windows-1252": ["Fähre", "Café au lait"],
        "windows-1251": ["Гора край морето", "Пустиня"],
        "windows-1256": ["جنگل بزرگ", "کارت بازی"],
    }
    components = printkit.load(stored / "encodings").components
    titles = {name: [item.fields["title"] for item in each.items] for name, each in components.items()}
    everything = [title for page in pages.values() for title in page]
    assert len(titles) == 9
    assert titles == {name: pages.get(name, everything) for name in titles}


def test_a_table_in_a_released_code_page_opens_whatever_the_designs_languages(load):
    table = ("title\n" + "جنگل بزرگ و کارت امتياز\n" * 3).encode("cp1256")
    design = load('table = "cards.csv"', 'game.languages = ["en", "bg"]', {"cards.csv": table})
    assert design.components["cards"].items[0].fields["title"] == "جنگل بزرگ و کارت امتیاز"
