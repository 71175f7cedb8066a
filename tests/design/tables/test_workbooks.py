import datetime
import re

import pytest
from openpyxl.cell.rich_text import CellRichText, InlineFont, TextBlock
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from python_calamine import CalamineWorkbook

from tests.design.tables.workbooks import ods, ods_cell, ods_row, raw_ods, unzipped, xlsx, zipped

ONE, TWO = [["a", "b"], ["one", 1]], [["a", "b"], ["two", 2]]
SAVED = 'office:value-type="float" calcext:value-type="float"'
SHEET = "xl/worksheets/sheet1.xml"
DAY = datetime.datetime(2024, 3, 1, 14, 5)


def formatted_book(value, code):
    def change(book):
        book["A"]["A2"].number_format = code

    return xlsx(change, A=[["v"], [value]])


def edited(book, old, new, part=SHEET):
    parts = unzipped(book)
    text, count = re.subn(old, new, parts[part].decode())
    assert count
    return zipped(parts | {part: text})


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"), (1e-7, "General", "0.0000001"), (-3, "General", "-3"),
        (1234567890123456000, "0", "1234567890123460000"),
        (0.5, "0%", "50%"), (0.125, "0.0%", "12.5%"), (2.5, "0.00", "2.50"), (2.675, "0.00", "2.68"),
        (2.5, "0", "3"), (7, "000", "007"), (1000, "#,##0", "1,000"), (0.5, "#.##", ".5"), (7, "@", "7"),
        (1, "+0;-0;0", "+1"), (-1, "+0;-0;0", "-1"), (0, '0;-0;"none"', "none"), (-2, "0.00", "-2.00"),
        (2.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "$2.50"), (2.5, "0.00\\ [$лв.-402]", "2.50 лв."),
        (3, '0" days"', "3 days"), (1.5, "# ?/?", "1 1/2"), (12345, "000-000", "012-345"),
        (12000, '0,"k"', "12k"), (1500, "0.00E+00", "1500"), (DAY, "mm-dd-yy", "2024-03-01"),
        (DAY, "dd.mm.yyyy", "01.03.2024"), (DAY, "ddd d mmmm yy", "Fri 1 March 24"), (DAY, "d-mmm", "1-Mar"),
        (DAY, "h:mm AM/PM", "2:05 PM"), (datetime.time(0, 1, 30), "mm:ss", "01:30"), (1.5, "[h]:mm", "36:00"),
        (True, "General", "TRUE"), (CellRichText("a ", TextBlock(InlineFont(b=True), "b")), "General", "a b"),
        ("a_x000D_\nb", "General", "a\nb"), ("_x0041_", "General", "_x0041_"),
        ("Imp", '"The "@', "The Imp"), ("Imp", '0;-0;0;@"!"', "Imp!"), ("Imp", '0" kg"', "Imp"),
        (-0.001, "0.00", "0.00"), (-2, "0.0;@", "-2"), (2.25, "# ?/8", "2 2/8"), (1, "?/?", "1/1"),
        (1234.5, "0 000", "1 235"), (1234.5, "[$-3000429]#\\٬##0\\٫00", "1,234.50"),
        (1, '[=1]0" card";0" cards"', "1 card"), (3, '[=1]0" card";0" cards"', "3 cards"),
        (-2, "[>0]+0;[<0]-0;0", "-2"), (-2, '[>=1000]0,"k";0', "-2"), (DAY, "mmmmm h:mm A/P", "M 2:05 P"),
        (64.7 / 86400, "mm:ss.0", "01:04.7"),
    ],
)  # fmt: skip
def test_a_cell_prints_as_excel_shows_it(printed, value, code, shown):
    assert printed(formatted_book(value, code)) == [{"v": shown}]


def test_a_formatted_cell_computes_with_its_stored_value(rows):
    assert rows(formatted_book(0.126, "0%"))[0].cells["v"] * 1000 == 126


@pytest.mark.parametrize(
    ("number", "value", "shown"), [(31, 45352, "2024-03-01"), (57, 45352, "2024-03-01"), (32, 0.5, "12:00")]
)
def test_east_asian_built_in_formats(printed, number, value, shown):
    book = edited(formatted_book(value, "0.00"), 'numFmtId="2"', f'numFmtId="{number}"', "xl/styles.xml")
    assert printed(book) == [{"v": shown}]


def test_shared_strings_as_excel_writes_them(load):
    texts = ["<t>_x005F_x0041_ _x005F_x000D_</t>", "<r><t>a </t></r><r><rPr><strike/></rPr><t>b</t></r>"]
    strings = "".join(f"<si>{text}</si>" for text in texts)
    part = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/>'
    book = edited(xlsx(A=[["v"], [0], [1]]), 't="n"', 't="s"')
    book = edited(book, "<Default", part + "<Default", "[Content_Types].xml")
    book = zipped(unzipped(book) | {"xl/strings.xml": f'<sst xmlns="{SHEET_MAIN_NS}">{strings}</sst>'})
    design = load('table = "t"', files={"t": book})
    assert [item.fields["v"] for item in design.components["cards"].items] == ["_x0041_ _x000D_", "a b"]
    assert [(found.code, found.where) for found in design.findings["en"]] == [("hidden-row", "t, row 3")]


@pytest.mark.parametrize(
    ("code", "is_named"),
    [
        ("[$-160429]yyyy/mm/dd", True), ("[$-fa-IR,16]yyyy/mm/dd", True), ("[$-402]d mmmm", True),
        ("[$-402]dd.mm.yyyy", False), ("[$-409]d mmmm", False), ("[$-F800]dddd", False),
        ("[$-en-GB]d mmmm", False), ("[$-3000429]0", False),
    ],
)  # fmt: skip
def test_a_date_that_prints_unlike_the_sheet_is_named(load, code, is_named):
    files = {"t": formatted_book(DAY, code)}
    findings = load('table = "t"\nfields.day = "{{ v }}"', files=files).findings.get("en", ())
    assert [found.code for found in findings] == ["date-format"] * is_named
    assert not load('table = "t"', files=files).findings.get("en")


def test_dates_from_an_old_mac(printed):
    book = xlsx(lambda book: setattr(book, "epoch", CALENDAR_MAC_1904), A=[["v"], [DAY.date()]])
    assert printed(book) == [{"v": "2024-03-01"}]


@pytest.mark.parametrize(
    ("shown", "attributes", "expected"),
    [
        ("2,50", 'office:value-type="float" office:value="2.5"', "2.50"),
        ("1.250", 'office:value-type="float" office:value="1250"', "1,250"),
        ("1,250", 'office:value-type="float" office:value="1.25"', "1.250"),
        ("۵۰٪", 'office:value-type="percentage" office:value="0.5"', "50%"),
        ("2,50 лв.", 'office:value-type="currency" office:value="2.5"', "2.50 лв."),
        ("$-", f'{SAVED} office:value="0"', "$-"),
        ("۳ x 2", f'{SAVED} office:value="3"', "3 x 2"),
        ("Yes", f'{SAVED} office:value="1"', "Yes"),
        ("1.2E+03", f'{SAVED} office:value="1234"', "1234"),
        ("نادرست", f'{SAVED} office:value="0"', "FALSE"),
        ("007", 'office:value-type="float" office:value="7"', "007"),
        ("1.03.24", 'office:value-type="date" office:date-value="2024-03-01"', "1.03.24"),
        ("ВЯРНО", 'office:value-type="boolean" office:boolean-value="true"', "TRUE"),
        ('a<text:s text:c="2"/><text:span>b</text:span><text:line-break/>c', "", "a  b\nc"),
        ("a</text:p><office:annotation><text:p>note</text:p></office:annotation><text:p>b", "", "a\nb"),
    ],
)
def test_a_cell_prints_as_libreoffice_shows_it(printed, shown, attributes, expected):
    assert printed(raw_ods(ods_row(ods_cell(shown, attributes)))) == [{"v": expected}]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_values_agree_with_an_independent_reader(rows, tmp_path, write):
    sheet = [["a", "b", "c"], *([f"Елф {n}", n / 8 - 2, None if n % 3 else n * 1001] for n in range(40))]
    name = f"cards.{write.__name__}"
    ours = [list(row.cells.values()) for row in rows(write(A=sheet), name)]
    with CalamineWorkbook.from_path(tmp_path / name) as book:
        assert ours == book.get_sheet_by_index(0).to_python()[1:]


@pytest.mark.parametrize("write", [xlsx, ods])
def test_choosing_a_sheet(printed, refusal, write):
    book = write(First=ONE, Втори=TWO)
    assert printed(book, sheet=" втори")[0]["a"] == printed(book, sheet=2)[0]["a"] == "two"
    assert '"First", "Втори". Set components.deck.sheet' in refusal(book)
    assert 'Did you mean "First"?' in refusal(book, sheet="Frist")
    assert 'no sheet "3"' in refusal(book, sheet=3)
    assert printed(write(First=ONE, Deck=TWO))[0]["a"] == "two"
    assert printed(write(Empty=[], Notes=[["Read"], ["me"]], Data=TWO))[0]["a"] == "two"


def test_a_hidden_sheet_is_passed_over(printed):
    book = xlsx(lambda book: setattr(book["B"], "sheet_state", "hidden"), A=ONE, B=TWO)
    assert printed(book)[0]["a"] == "one"


def test_formulas(printed, refusal):
    unsaved = xlsx(A=[["a", "b"], [2, "=A2*2"]])
    assert "row 2: the formula in column B has no saved result" in refusal(unsaved)
    parts = unzipped(unsaved)
    sheet = parts["xl/worksheets/sheet1.xml"].replace(b"<v />", b"<v>4</v>").replace(b"<v></v>", b"<v>4</v>")
    assert printed(zipped(parts | {"xl/worksheets/sheet1.xml": sheet})) == [{"a": "2", "b": "4"}]
    assert 'row 2, "b": the formula gives #DIV/0!' in refusal(xlsx(A=[["a", "b"], [2, "#DIV/0!"]]))
    assert "the formula gives" in refusal(raw_ods(ods_row(ods_cell("#ИМЕ?", 'calcext:value-type="error"'))))


def test_the_zeros_that_a_library_saves_for_formulas_are_no_results(printed, refusal):
    book = edited(xlsx(A=[["a", "b"], [2, "=A2*2"]]), "<v ?/>|<v></v>", "<v>0</v>")
    assert "row 2: the formula in column B has no saved result" in refusal(book)
    assert printed(edited(book, 'fullCalcOnLoad="1"', "", "xl/workbook.xml")) == [{"a": "2", "b": "0"}]


def test_an_error_of_any_name_stops_the_build(refusal):
    assert "the formula gives" in refusal(edited(xlsx(A=[["v"], ["#REF!"]]), "#REF!", "#FIELD!"))


def test_values_hidden_by_merging_are_not_read(printed):
    merge = '</sheetData><mergeCells><mergeCell ref="A2:B3"/></mergeCells>'
    book = edited(xlsx(A=[list("abc"), list("def"), list("gh"), list("ijk")]), "</sheetData>", merge)
    assert [list(row.values()) for row in printed(book)] == [["d", "", "f"], ["i", "j", "k"]]


def test_a_currency_format_given_by_number_alone(printed):
    book = edited(formatted_book(2.5, "0.00"), 'numFmtId="2"', 'numFmtId="44"', "xl/styles.xml")
    assert printed(book) == [{"v": "$2.50"}]


@pytest.mark.parametrize(
    ("number", "value", "shown"),
    [
        (6, -1200, "($1,200)"), (14, 45352, "2024-03-01"), (22, 45352.5, "2024-03-01 12:00"),
        (42, 0, "$-"), (44, -2.5, "$(2.50)"), (47, 64.7 / 86400, "01:04.7"), (49, 2.5, "2.5"),
    ],
)  # fmt: skip
def test_built_in_formats(printed, number, value, shown):
    book = edited(formatted_book(value, "0.00"), 'numFmtId="2"', f'numFmtId="{number}"', "xl/styles.xml")
    assert printed(book) == [{"v": shown}]


@pytest.mark.parametrize(
    ("moment", "code", "shown"),
    [("2024-03-01T14:05:00Z", "d.mm.yy h:mm", "1.03.24 14:05"), ("14:05:00.000", "h:mm", "14:05")],
)
def test_a_strict_workbooks_dates_follow_their_format(printed, moment, code, shown):
    book = edited(formatted_book(1, code), 't="n"><v>1<', f't="d"><v>{moment}<')
    assert printed(book) == [{"v": shown}]


@pytest.mark.parametrize(("other", "shown"), [(2.5, ["3.0", "2.5"]), (2, ["3", "2"])])
def test_a_format_of_one_decimal_prints_alike_from_every_kind_of_file(printed, other, shown):
    def change(book):
        book["A"]["A2"].number_format = book["A"]["A3"].number_format = "0.0"

    cells = (ods_row(ods_cell(f"{n:.1f}", f'{SAVED} office:value="{n}"')) for n in (3, other))
    for content in (xlsx(change, A=[["v"], [3], [other]]), raw_ods(*cells), f"v\n3.0\n{other:.1f}"):
        assert [row["v"] for row in printed(content)] == shown


def test_workbooks_as_other_programs_write_them(printed):
    book = formatted_book(0.5, "0%")
    parts = unzipped(book)
    moved = {
        name.replace("workbook.xml", "book.xml"): data.replace(b"xl/workbook.xml", b"xl/book.xml")
        for name, data in parts.items()
    }
    usual, strict = b"schemas.openxmlformats.org/%s/2006/", b"purl.oclc.org/ooxml/%s/"
    for kind in (b"spreadsheetml", b"officeDocument"):
        parts = {name: data.replace(usual % kind, strict % kind) for name, data in parts.items()}
    unstyled = edited(book, '<c r="A1"', '<c r="A1" s=""')
    odd_font = edited(book, '<family val="2"', '<family val="34"', "xl/styles.xml")
    for content in (zipped(moved), zipped(parts), unstyled, odd_font):
        assert printed(content) == [{"v": "50%"}]


def test_sparse_sheets_cost_nothing(rows):
    book = xlsx(lambda book: book["A"].cell(1_048_576, 2, 7), A=ONE)
    assert [row.number for row in rows(book)] == [2, 1_048_576]
    padding = '<table:table-cell table:number-columns-repeated="16384"/>'
    book = raw_ods(ods_row(ods_cell("x") + padding, 2), ods_row(padding, 1_048_000), ods_row(ods_cell("y")))
    assert [(row.number, row.cells["v"]) for row in rows(book)] == [(2, "x"), (3, "x"), (1_048_004, "y")]
