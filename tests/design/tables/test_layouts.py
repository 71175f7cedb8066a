"""Tables with no header, or spread over several sheets."""

import pytest

import printkit
from printkit.core.errors import InputError
from tests.design.tables.workbooks import ods, xlsx
from tests.reading import page_texts

BARE = [["Otter", 50, "Swim"], ["Heron", 100, "Fly"], ["Newt", 20, "Hide"]]
BARE_CSV = "Otter,50,Swim\nHeron,100,Fly\nNewt,20,Hide\n"
BY_LETTER = 'table = "t"\nfront = [{ type = "text", text = "{{ column_a }} {{ column_c }}" }]\n'
SHEETS = {
    "Beasts": [["Title", "Power", "Count"], ["Fox", 3, 2], ["Hen", 1, 1]],
    "Notes": [["Ask Sam"]],
    "Spells": [["All the spells"], [], ["Count", "Title"], [3, "Zap"]],
    "Lands": [["Title"], ["Moor"]],
}
ALL_SHEETS = """
table = "t"
sheet = ["beasts", "Spells", 4]
front = [{ type = "text", text = "{{ title }}{{ power }} {{ sheet }}" }]
"""


def printed_words(design):
    built = printkit.build(design, design.folder / "out", box=False)
    return page_texts(built.folder / "cards.pdf")[0].split()


@pytest.mark.parametrize("table", [BARE_CSV, xlsx(A=BARE), ods(A=BARE)], ids=["CSV", "XLSX", "ODS"])
def test_a_table_with_no_header(load, table):
    design = load(BY_LETTER + "header_row = 0", files={"t": table})
    items = design.components["cards"].items
    assert [list(item.fields.values()) for item in items] == BARE
    assert (items[0].where, list(items[0].fields)) == ("t, row 1", ["column_a", "column_b", "column_c"])
    assert not design.findings.get("en")
    assert {"Otter", "Swim", "Newt"} <= set(printed_words(design))


def test_a_design_that_reads_columns_by_letter_is_told_of_the_key(load):
    with pytest.raises(InputError, match=r"t, row 1: .* components.cards.header_row = 0"):
        load(BY_LETTER, files={"t": BARE_CSV})


@pytest.mark.parametrize("write", [xlsx, ods])
def test_one_component_on_three_sheets(load, write):
    design = load(ALL_SHEETS, files={"t": write(**SHEETS)})
    assert [(item.id, item.where, item.copies) for item in design.components["cards"].items] == [
        ("1", 't, sheet "beasts", row 2', 2),
        ("2", 't, sheet "beasts", row 3', 1),
        ("3", 't, sheet "Spells", row 4', 3),
        ("4", "t, sheet 4, row 2", 1),
    ]
    assert not design.findings.get("en")
    words = printed_words(design)
    assert [words.count(word) for word in ("Fox3", "Hen1", "Zap", "Moor", "Beasts")] == [2, 1, 3, 1, 3]


def test_a_header_that_is_misspelt_on_one_sheet_is_named(load):
    book = xlsx(**SHEETS | {"Lands": [["Title", "Powr"], ["Moor", 1]]})
    (finding,) = load(ALL_SHEETS, files={"t": book}).findings["en"]
    assert 'the sheet "Lands" has "powr" where another has "power"' in finding.message


@pytest.mark.parametrize(
    ("table", "sheets", "words"),
    [
        (xlsx(**SHEETS), [], "the list is empty"),
        (xlsx(**SHEETS), ["Beasts", 1], '"Beasts" is listed twice'),
        (xlsx(**SHEETS), ["Beasts", "Spels"], 'Did you mean "Spells"'),
        (xlsx(**SHEETS), ["Beasts", "Notes"], 'sheet "Notes": there are no rows'),
        ("a\nb\n", ["Beasts"], "a text file has no sheets"),
    ],
    ids=range(5),
)
def test_lists_of_sheets_that_are_refused(refusal, table, sheets, words):
    assert words in refusal(table, sheet=sheets)
