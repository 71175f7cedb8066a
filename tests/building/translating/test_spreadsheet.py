import zipfile

import openpyxl
import pytest
from openpyxl.chart import BarChart
from openpyxl.comments import Comment
from openpyxl.styles import Font
from python_calamine import CalamineWorkbook

from printkit.building.translating.update import translate
from printkit.core.errors import InputError
from tests.building.translating.translator import edit, entries, fill, give_phrases


@pytest.fixture
def sheet(starter):
    give_phrases(starter, "de")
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


def conflicts(sheet):
    findings = translate(sheet.parent, "de", sheet=sheet).findings
    return [str(finding) for finding in findings if finding.code == "translation-conflict"]


def parts_of(sheet):
    with zipfile.ZipFile(sheet) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_cells_stay_text_both_ways(starter):
    sheet = starter / "de.xlsx"
    translate(starter, "de", sheet=sheet)
    edit(starter / "cards.csv", "Lighthouse", "=SUM(A1)")
    typed = {"Old Oak": "=1+1", "Oasis": "007", "Caravan": "1/2\nZeile"}
    type_into(sheet, typed | {"{n} sheet": "{n} Blatt", "{n} sheets": "{n} Blätter", ", ": "; "})
    found = taken_in(sheet)
    assert {text: found[text].string for text in typed} == typed and found[", "].string == "; "
    assert found["{n} sheet", "{n} sheets"].string == ("{n} Blatt", "{n} Blätter")
    rows = {row[0]: row[1] for row in CalamineWorkbook.from_path(sheet).get_sheet_by_index(0).to_python()}
    assert typed.items() <= rows.items() and "=SUM(A1)" in rows


def test_where_both_have_changed_the_po_file_stays_and_the_conflict_is_named_once(starter, sheet):
    fill(starter, "de", {"Old Oak": "Alte Eiche", "Oasis": "Die Oase"})
    type_into(sheet, {"Oasis": "Oase"})
    type_into(sheet, {"Oasis": "Is it a place?"}, column=5)
    (told,) = conflicts(sheet)
    assert '"Oase"' in told and '"Die Oase", which stays' in told and "de.xlsx, row" in told
    assert not conflicts(sheet)
    found = taken_in(sheet)
    assert (found["Old Oak"].string, found["Oasis"].string) == ("Alte Eiche", "Die Oase")
    assert found["Oasis"].user_comments == ["Oase", "Is it a place?"]
    type_into(sheet, {"Oasis": "Oase"})
    assert taken_in(sheet)["Oasis"].string == "Oase"


@pytest.mark.parametrize("correction", ["Uralte Eiche", "Alte\xa0Eiche", "Eiche", ""])
def test_an_older_copy_does_not_undo_a_correction(starter, sheet, correction):
    """Not even one that goes back to what the copy was written with."""
    type_into(sheet, {"Old Oak": "Eiche"})
    taken_in(sheet)
    type_into(sheet, {"Old Oak": "Alte Eiche"})
    older = sheet.read_bytes()
    taken_in(sheet)
    edit(starter / "languages/de.po", 'msgstr "Alte Eiche"', f'msgstr "{correction}"')
    sheet.write_bytes(older)
    (told,) = conflicts(sheet)
    assert '"Alte Eiche"' in told
    assert taken_in(sheet)["Old Oak"].string == correction


def test_a_translator_can_go_on_in_a_copy_that_was_taken_in(sheet):
    type_into(sheet, {"Old Oak": "Eiche"})
    own_copy = sheet.read_bytes()
    taken_in(sheet)
    sheet.write_bytes(own_copy)
    type_into(sheet, {"Old Oak": "Alte Eiche"})
    entry = taken_in(sheet)["Old Oak"]
    assert (entry.string, entry.user_comments) == ("Alte Eiche", ["Eiche"])


def test_a_change_of_spaces_alone_is_taken_in(sheet):
    for text in ("Alte Eiche", "Alte\nEiche"):
        type_into(sheet, {"Old Oak": text})
        assert taken_in(sheet)["Old Oak"].string == text


def test_all_that_a_person_typed_stays_in_the_workbook(starter, sheet):
    workbook = openpyxl.load_workbook(sheet)
    tab = workbook.active
    tab.title = "Deutsch"
    tab.insert_cols(1)
    rows = {row[1].value: row for row in tab.iter_rows()}
    tab["A1"], rows["Old Oak"][0].value = "Checked by", "Mara"
    rows["Old Oak"][2].value = "Alte Eiche"
    rows["Old Oak"][2].comment = Comment("Or Steineiche?", "Mara")
    rows["Old Oak"][2].font = Font(color="FFFF0000")
    rows["Oasis"][1].value = "Die Oase"
    rows["Caravan"][3].value = "ask Jo"
    rows["Caravan"][4].value += "\nCamels, or a trailer?"
    tab.append([None, "Box lid", "Deckel"])
    glossary = workbook.create_sheet("Glossary", 0)
    glossary.append(["oak", "Eiche", "=LEN(B1)"])
    glossary.add_chart(BarChart(), "E2")
    workbook.save(sheet)
    before = parts_of(sheet)
    edit(starter / "cards.csv", "Pine Trail,", "Swamp,forest,1,,1\nPine Trail,")

    typed_over, added = conflicts(sheet)
    assert '"Die Oase" is typed over the Source "Oasis"' in typed_over and '"Deckel"' in added
    found = taken_in(sheet)
    assert (found["Old Oak"].string, found["Oasis"].string) == ("Alte Eiche", "")
    after = parts_of(sheet)
    assert [name for name in before if before[name] != after[name]] == ["xl/worksheets/sheet2.xml"]
    rows = {row[1].value: row for row in openpyxl.load_workbook(sheet)["Deutsch"].iter_rows()}
    checker, _, translation, status, *_ = rows["Old Oak"]
    assert (checker.value, status.value) == ("Mara", "translated")
    assert (translation.comment.text, translation.font.color.rgb) == ("Or Steineiche?", "FFFF0000")
    assert "Source: Oasis" in rows["Die Oase"][4].value and rows["Box lid"][2].value == "Deckel"
    assert rows["Caravan"][4].value.splitlines()[1:] == ["ask Jo", "Camels, or a trailer?"]
    assert (rows["Swamp"][3].value, rows["Swamp"][2].number_format) == ("missing", "@")


def test_the_filter_and_the_highlight_reach_the_rows_that_are_added(starter, sheet):
    edit(starter / "cards.csv", "Pine Trail,", "Swamp,forest,1,,1\nPine Trail,")
    taken_in(sheet)
    tab = openpyxl.load_workbook(sheet).active
    (highlight,) = tab.conditional_formatting
    assert tab.cell(tab.max_row, 1).value == "Swamp"
    assert (tab.auto_filter.ref, str(highlight.sqref)) == (f"A1:E{tab.max_row}", f"B2:B{tab.max_row}")


def test_a_second_run_changes_nothing_and_a_removed_text_keeps_its_row(starter, sheet):
    edit(starter / "cards.csv", "Lighthouse", '"Old  Oak"')
    type_into(sheet, {"Oasis": "Oase"})
    table = (starter / "cards.csv").read_text().splitlines(True)
    (starter / "cards.csv").write_text("".join(line for line in table if "Oasis" not in line))
    taken_in(sheet)
    files = [sheet, starter / "languages/de.po"]
    before = [file.read_bytes() for file in files]
    assert not conflicts(sheet) and [file.read_bytes() for file in files] == before
    rows = CalamineWorkbook.from_path(sheet).get_sheet_by_index(0).to_python()
    assert ["Oasis", "Oase", "unused"] in [row[:3] for row in rows]


def test_rows_that_were_sorted_without_their_keys_are_not_taken_in(starter, sheet):
    type_into(sheet, {"Old Oak": "Alte Eiche"})
    type_into(sheet, {"Old Oak": "Oasis", "Oasis": "Old Oak"}, column=0)
    assert len(conflicts(sheet)) == 2
    assert not any(entry.string == "Alte Eiche" for entry in entries(starter, "de"))


def test_deleting_the_status_column_confirms_nothing(starter, sheet):
    type_into(sheet, {"Old Oak": "Alte Eiche"})
    edit(starter / "cards.csv", "Old Oak", "Old Oaks")
    taken_in(sheet)
    workbook = openpyxl.load_workbook(sheet)
    workbook.active.delete_cols(3)
    workbook.save(sheet)
    assert taken_in(sheet)["Old Oaks"].fuzzy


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
    own.active.append(["Key", "Translation"])
    own.active.append(["oak", "Eiche"])
    own.save(starter / "glossary.xlsx")
    (starter / "notes.xlsx").write_text("My notes")
    for lang, path, told in (
        ("de", starter / "glossary.xlsx", "not written by translate"),
        ("de", starter / "notes.xlsx", "left as it is"),
        ("fr", sheet, 'for "de"'),
        ("de", starter / "cards.xlsx", "not written by translate"),
    ):
        before = path.read_bytes()
        with pytest.raises(InputError, match=told):
            translate(starter, lang, sheet=path)
        assert path.read_bytes() == before
