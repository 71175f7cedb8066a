"""A Mac may write é as an e and an accent, in a cell or in a file's name. It is the same letter."""

import unicodedata

import pymupdf_fonts
import pytest

import printkit
from tests.design.tables.workbooks import ods, xlsx
from tests.reading import page_texts

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9"/></svg>'


def on_a_mac(text):
    return unicodedata.normalize("NFD", text)


ROWS = [["title", "kind"], ["A", "fée"], ["B", on_a_mac("fée")], ["C", "elf"]]
TABLES = {"csv": "\n".join(map(",".join, ROWS)), "xlsx": xlsx(A=ROWS), "ods": ods(A=ROWS)}


@pytest.mark.parametrize("form", TABLES)
@pytest.mark.parametrize("word", ["fée", on_a_mac("fée")])
def test_both_spellings_are_one_value(load, form, word):
    where, files = f"kind == '{word}'", {"t": TABLES[form]}
    for design in (
        load(f'table = "t"\nwhere = "{where}"', files=files),
        load('table = "t"', files=files, overrides=[f"components.cards.where={where}"]),
        load('table = "t"', files=files, overrides={"components.cards.where": where}),
    ):
        assert [item.fields["title"] for item in design.components["cards"].items] == ["A", "B"]


def test_a_design_whose_files_a_mac_named_builds(load):
    files = {
        "данни/герой.xlsx": xlsx(**{"notes": [["a"]], on_a_mac("Змей"): [["title"], ["Fox :змей:"]]}),
        "art/آب/fée.svg": SQUARE,
        "art/змей.svg": SQUARE,
        "fonts/Légère.ttf": pymupdf_fonts.myfont("spacemo"),
        "rules/en.md": "# Rules\n\nTake a card :змей:.\n\n![A fairy](art/آب/fée.svg)\n",
    }
    keys = """
    table = "данни/герой.xlsx"
    sheet = "Змей"
    front = [
      { type = "image", file = "art/آب/fée.svg", box = [5, 5, 20, 20] },
      { type = "text", text = "{{ title }}", font = "Légère", markup = true },
    ]
    """
    design = load(keys, files={on_a_mac(name): content for name, content in files.items()})
    built = printkit.build(design, design.folder / "out", box=False)
    assert "Fox" in page_texts(built.folder / "cards.pdf")[0]
    assert "Take a card" in " ".join(page_texts(built.folder / "rules-en.pdf"))


def test_a_folder_of_pictures_that_a_mac_named(load):
    files = {on_a_mac("art/fées/Змей.svg"): SQUARE, "art/other.svg": SQUARE}
    (item,) = load('images = "art/fées"', files=files).components["cards"].items
    assert (item.fields["name"], item.fields["file"]) == ("Змей", "art/fées/Змей.svg")
