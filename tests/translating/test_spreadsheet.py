import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from printkit.errors import InputError
from printkit.translating.update import translate
from tests.translating.translator import edit, entries, fill


@pytest.fixture
def sheet(starter):
    translate(starter, "de", sheet=starter / "de.xlsx")
    return starter / "de.xlsx"


def type_into(sheet, typed, column=1):
    workbook = openpyxl.load_workbook(sheet)
    for row in workbook.active.iter_rows(max_col=6):
        if row[0].value in typed:
            row[column].value, row[column].data_type = typed[row[0].value], "s"
    workbook.save(sheet)


def taken_in(sheet):
    translate(sheet.parent, "de", sheet=sheet)
    return {entry.id: entry for entry in entries(sheet.parent, "de")}


def test_cells_stay_text_both_ways(starter, sheet):
    edit(starter / "cards.csv", "Lighthouse", "=SUM(A1)")
    typed = {"Old Oak": "=1+1", "Oasis": "007", "Caravan": "1/2\nZeile"}
    type_into(sheet, typed | {"{n} sheet": "{n} Blatt", "{n} sheets": "{n} Blätter", ", ": "; "})
    found = taken_in(sheet)
    assert {text: found[text].string for text in typed} == typed and found[", "].string == "; "
    assert found["{n} sheet", "{n} sheets"].string == ("{n} Blatt", "{n} Blätter")
    rows = {row[0]: row[1] for row in CalamineWorkbook.from_path(sheet).get_sheet_by_index(0).to_python()}
    assert typed.items() <= rows.items() and "=SUM(A1)" in rows


def test_an_older_sheet_does_not_undo_work_in_the_po_file(starter, sheet):
    fill(starter, "de", {"Old Oak": "Alte Eiche", "Oasis": "Die Oase"})
    type_into(sheet, {"Oasis": "Oase"})
    type_into(sheet, {"Oasis": "Is it a place?"}, column=5)
    found = taken_in(sheet)
    assert (found["Old Oak"].string, found["Oasis"].string) == ("Alte Eiche", "Oase")
    assert found["Oasis"].user_comments == ["Is it a place?", "Die Oase"]


@pytest.mark.parametrize("is_updated_meanwhile", [False, True])
def test_work_on_a_text_that_changed_meanwhile_is_stale_until_confirmed(starter, sheet, is_updated_meanwhile):
    type_into(sheet, {"Old Oak": "Alte Eiche"})
    edit(starter / "cards.csv", "Old Oak", "Old Oaks")
    if is_updated_meanwhile:
        translate(starter, "de")
    for _ in range(2):
        entry = taken_in(sheet)["Old Oaks"]
        assert (entry.string, entry.fuzzy) == ("Alte Eiche", True)
    type_into(sheet, {"Old Oaks": "ok"}, column=2)
    assert not taken_in(sheet)["Old Oaks"].fuzzy


def test_the_sheet_alone_restores_a_lost_po_file(starter, sheet):
    type_into(sheet, {"Old Oak": "Alte Eiche"})
    taken_in(sheet)
    (starter / "languages/de.po").unlink()
    assert taken_in(sheet)["Old Oak"].string == "Alte Eiche"


def test_another_workbook_is_never_overwritten(starter, sheet):
    own = openpyxl.Workbook()
    own.active.append(["title", "text"])
    own.save(starter / "cards.xlsx")
    for lang, path, told in (
        ("fr", sheet, 'for "de"'),
        ("de", starter / "cards.xlsx", "not written by translate"),
    ):
        before = path.read_bytes()
        with pytest.raises(InputError, match=told):
            translate(starter, lang, sheet=path)
        assert path.read_bytes() == before
