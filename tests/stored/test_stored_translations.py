"""A translator's files as release 0b463a4 wrote them. They must keep opening, so never edit them.

`fr.po` was filled in as text, and merged after the design had changed. `de.xlsx` holds work that has
not been taken in yet, and was last saved by LibreOffice.
"""

import shutil
from pathlib import Path

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

import printkit
from tests.building.translating.translator import catalog, entries, printed


@pytest.fixture
def ferry(tmp_path):
    return shutil.copytree(Path(__file__).parent / "release-0b463a4/translations/ferry", tmp_path / "ferry")


def test_a_stored_po_file_prints_and_is_merged_whole(ferry):
    def contents():
        found = catalog(ferry, "fr")
        work = [entry for entry in (*found, *found.obsolete.values()) if entry.id and any(entry.string)]
        return found.last_translator, [
            (each.id, each.string, each.fuzzy, each.user_comments) for each in work
        ]

    cards = printed(ferry, "fr")
    assert all(words in cards for words in ("Pilote", "Cuisinière", "Payez 1 sou.", "Payez 5 sous."))
    assert "Old Owl" in cards and "Chouette" not in cards
    before = contents()
    progress = printkit.translate(ferry, "fr").progress
    assert (progress["translated"], progress["stale"]) == (7, 1)
    assert contents() == before and ("Lamp", "Lampe", False, []) in before[1]


def test_a_stored_sheet_is_taken_in_whole(ferry):
    sheet = ferry / "de.xlsx"
    findings = printkit.translate(ferry, "de", sheet=sheet).findings
    assert [finding.code for finding in findings] == ["translation-stale"]
    cards = printed(ferry, "de")
    assert all(words in cards for words in ("Lotse", "Heizer", "Köchin", "Zahle 1 Münze.", "Zahle 5 Münzen."))
    comments = {entry.id: entry.user_comments for entry in entries(ferry, "de") if entry.user_comments}
    # Babel gives a fuzzy entry's earlier text as a comment.
    assert comments == {"Cook": ["A woman in the picture"], "Old Owl": ['| msgid "Owl"']}

    workbook = CalamineWorkbook.from_path(sheet)
    assert workbook.get_sheet_by_name("Glossary").to_python() == [["ferry", "Fähre", 5]]
    rows = {row[0].value: row for row in openpyxl.load_workbook(sheet)["de"].iter_rows()}
    assert (rows["Cook"][1].comment.text, rows["Cook"][2].value) == ("Or Smutje?", "translated")
    assert (rows["Old Owl"][1].value, rows["Old Owl"][2].value) == ("Eule", "stale")
