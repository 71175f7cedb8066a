"""Files past a limit are refused by name, and no damage gets a traceback out."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from printkit.core import limits
from printkit.core.errors import InputError
from printkit.design.tables.number_formats import formatted
from tests.damage import damaged
from tests.design.tables.workbooks import (
    ODS_HEAD,
    ODS_TAIL,
    ods,
    ods_cell,
    ods_row,
    raw_ods,
    unzipped,
    xlsx,
    zipped,
)

SHEET = [["Name", "Cost", "Rate"], ["Elf", 3, 2.5], ["Orc", None, True]]
EXCESSES = {
    "30 MB": lambda: b"a" * (limits.TABLE_BYTES + 1),
    "200,000 rows": lambda: "a\n" * (limits.TABLE_ROWS + 1),
    "2,000,000 cells": lambda: "a,b\n" + "," * limits.TABLE_CELLS + "x",
    "2,000,000 cells.": lambda: ",".join(f"c{n}" for n in range(1000)) + "\n" + "x\n" * 3000,
    "1,000 columns": lambda: "a," * 1001 + "\n1",
    "1,000 columns.": lambda: xlsx(lambda book: book["A"].cell(1_048_576, 16_384, 1), A=SHEET),
    "1,000 columns. ": lambda: raw_ods(ods_row(ods_cell("x", 'table:number-columns-repeated="999999999"'))),
    "200,000 rows.": lambda: raw_ods(ods_row(ods_cell("x"), 10**12)),
    "30,000,000 characters": lambda: raw_ods(ods_row(ods_cell("x" * 10_000), 100_000)),
    "30,000,000 characters.": lambda: raw_ods(ods_row(ods_cell('<text:s text:c="9999999999"/>' * 5000))),
    "60 MB": lambda: zipped({"content.xml": b" " * (limits.WORKBOOK_BYTES + 1)}),
}


@pytest.mark.parametrize("limit", EXCESSES)
def test_limits_are_named(refusal, limit):
    assert f"past the limit of {limit}" in refusal(EXCESSES[limit]())


def test_entities_are_never_expanded(refusal):
    assert "declares entities" in refusal(
        zipped({"content.xml": '<!DOCTYPE a [<!ENTITY b "c">]>' + ODS_HEAD})
    )


def test_other_archives_and_cut_files(refusal):
    assert "not an XLSX or ODS" in refusal(zipped({"word/document.xml": "<a/>"}))
    assert "damaged" in refusal(xlsx(A=SHEET)[:-200])
    for content in ("<a>" * 50_000 + "</a>" * 50_000, f'<a b="{"c" * 2_000_000}"/>'):
        assert "damaged" in refusal(zipped({"content.xml": ODS_HEAD + content + ODS_TAIL}))


def survives(rows, content):
    with contextlib.suppress(InputError):
        found = rows(content)
        assert all(row.cells.keys() == found[0].cells.keys() for row in found)


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from([*',,;\t\n\n""\r =#-+.%$٫۳10aЕ\0\ufeff', "sep=", "id", "000", "TRUE"]), max_size=40
    )
)
def test_any_text(rows, pieces):
    survives(rows, "".join(pieces))


def test_damaged_text(rows):
    for encoding in ("utf-8", "utf-16", "cp1251"):
        for data in damaged('Име;Cost\r\n"Елф\nx";2,5\r\nОрк;1.000\r\n'.encode(encoding), 100):
            survives(rows, data)


@pytest.mark.parametrize("write", [xlsx, ods])
def test_damaged_workbooks(rows, write):
    parts = unzipped(write(A=SHEET))
    parts = {name: data for name, data in parts.items() if "theme" not in name and "Props" not in name}
    for data in damaged(zipped(parts), 60):
        survives(rows, data)
    for name, part in parts.items():
        for data in damaged(part, 40):
            survives(rows, zipped(parts | {name: data}))


@settings(max_examples=200)
@given(st.floats(), st.text('0#?,.%;/"\\[]$ ymdhsE+-@_*', max_size=10))
def test_any_number_format_gives_the_number_or_text(value, code):
    result = formatted(value, code)
    assert isinstance(result, str) or result == pytest.approx(value, rel=1e-14)
