"""Each way of saving a table gives the same cells as the clean file."""

import pytest

import printkit
from printkit.core.errors import InputError
from tests.design.tables.workbooks import ods, xlsx

CLEAN = 'card_name,cost,weight,text\nElf,3,2.5,"Draw, then\ndiscard."\n007,12,0.75,1-2\n'
CELLS = [
    {"card_name": "Elf", "cost": 3, "weight": 2.5, "text": "Draw, then\ndiscard."},
    {"card_name": "007", "cost": 12, "weight": 0.75, "text": "1-2"},
]
SEMICOLONS = 'card_name;cost;weight;text\nElf;3;2,5;"Draw, then\ndiscard."\n007;12;0,75;1-2\n'
TABS = SEMICOLONS.replace(";", "\t")
SHEET = [
    ["Card Name", "Cost", "Weight", "Text"],
    ["Elf", 3.0, 2.5, "Draw, then\ndiscard."],
    ["007", 12.0, 0.75, "1-2"],
]
INDENTED = [["My deck"], [], *([None, *row] for row in SHEET), []]
FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": TABS,
    "bars": SEMICOLONS.replace(";", "|"),
    "sep line": "sep=;\r\n" + SEMICOLONS,
    "quoted sep line after a mark": '\ufeff"sep=;"\n' + SEMICOLONS,
    "byte order mark": "\ufeff" + CLEAN,
    "Excel's Unicode text": TABS.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "UTF-32": CLEAN.encode("utf-32"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "untidy headers": CLEAN.replace("card_name,cost,weight", " CARD  Name ,Cost ($),\xa0Weight:"),
    "spaces round cells": CLEAN.replace(",3,2.5,", " , 3 , 2.5 , ").replace('."\n', '." \n'),
    "title": "My deck\n" + CLEAN,
    "padded title and note": "My deck,,,\nDraft two,,,\n,,,\n" + CLEAN,
    "title of two cells": "My deck,v2\n" + CLEAN,
    "title with a comma over semicolons": "Elves, orcs\n" + SEMICOLONS,
    "settings above": "Version,2\nPlayers,4\n\n" + CLEAN,
    "empty rows": "\n,,,\n" + CLEAN.replace("\n007", "\n\n, ,,\n007") + ",,,\n" * 50,
    "empty columns": ',card_name,,cost,weight,text,,\n,Elf,,3,2.5,"Draw, then\ndiscard.",,\n'
    ",007,,12,0.75,1-2,,\n",
    "note without a header": CLEAN.replace("text\n", "text,\n") + ",,,,check this\n",
    "quoted decimal commas": CLEAN.replace("2.5", '"2,5"').replace("0.75", '"0,75"'),
    "Persian digits": CLEAN.replace("3,2.5", "۳,۲٫۵").replace("12", "\u200f۱۲"),
    "Arabic digits": CLEAN.replace("3,2.5", "٣,٢٫٥").replace("12", "١٢"),
    "full-width digits": CLEAN.replace("3,2.5", "３,２．５"),
    "whole numbers as floats": CLEAN.replace(",3,", ",3.0,").replace("12", "12.0"),
    "Excel's guard for zeros": CLEAN.replace("007", '="007"'),
    "totals": CLEAN + "Total:,15,3.25,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "XLSX": xlsx(Sheet=SHEET),
    "XLSX with a title and margins": xlsx(Sheet=INDENTED),
    "ODS": ods(Sheet=SHEET),
    "ODS with a title and margins": ods(Sheet=INDENTED),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_cells(rows, form):
    assert repr([row.cells for row in rows(FORMS[form])]) == repr(CELLS)


@pytest.mark.parametrize("header", ["BM", "MZ", "ID3"])
def test_a_header_that_starts_like_a_binary_file(printed, header):
    assert printed(f"{header},b\nЕлф,1\n") == [{header.lower(): "Елф", "b": "1"}]


def test_another_encoding_can_be_named(printed):
    assert printed("name\nСЛОН\n".encode("cp1251"), encoding="windows-1251") == [{"name": "СЛОН"}]
    assert printed("name\n森の精\n".encode("shift_jis"), encoding="Shift_JIS") == [{"name": "森の精"}]


def test_rows_keep_the_numbers_that_a_spreadsheet_shows(rows):
    assert [row.number for row in rows('sep=,\nDeck\n\na,b\n"x\ny",1\n\nz,2\n')] == [4, 6]
    assert [row.number for row in rows(xlsx(Sheet=INDENTED))] == [4, 5]
    assert [row.number for row in rows(ods(Sheet=INDENTED))] == [4, 5]


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("cost\n2,5\n3\n", [{"cost": "2.5"}, {"cost": "3"}]),
        ("a,b,c\nx\n", [{"a": "x", "b": "", "c": ""}]),
        ('a,b\n"Run!" she said,6" nail\n', [{"a": '"Run!" she said', "b": '6" nail'}]),
        ('a\tb\n"open\tx\n', [{"a": '"open', "b": "x"}]),
        ('a,b\n"say ""hi""",x\n', [{"a": 'say "hi"', "b": "x"}]),
        (",name\n0,Elf\n1,Orc\n", [{"name": "Elf"}, {"name": "Orc"}]),
        ("#,2nd side,№\n1,x,y\n", [{"column_a": "1", "_2nd_side": "x", "no": "y"}]),
        ("Deck,\nname,text\nElf,Hide\n", [{"name": "Elf", "text": "Hide"}]),
        (
            "name,qty\nA,1\nB,2\nTotal,4\n",
            [{"name": n, "qty": q} for n, q in (("A", "1"), ("B", "2"), ("Total", "4"))],
        ),
    ],
)
def test_odd_shapes(printed, text, cells):
    assert printed(text) == cells


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("a;b,c\n1;2,3\n", {}, "components.deck.delimiter"),
        ("a,b\nElf,Draw, then stop\n", {}, "row 2: this row has more cells"),
        ('a,b\n"Elf,2\nOrc,3\n', {}, 'row 2: the quote that opens "Elf'),
        ("Name,cost,name \nx,1,y\n", {}, 'row 1: columns A and C are both "name"'),
        ("1,2\n3,4\n", {}, "components.deck.header_row"),
        ("Deck\n\nname\nElf\nOrc\n", {}, "row 1 or row 3. Set components.deck.header_row"),
        ("a,b,\nx,y,z\n1,2,3\n", {}, "row 1 or row 2"),
        ("a,b\n1,#REF!\n", {}, 'row 2, "b": the formula gives #REF!'),
        ("name,qty\nA,1\nB,2\n,3\n", {}, "row 4: this row adds up"),
        ("a,b\n", {}, "no rows below"),
        (" \n,,\n", {}, "is empty"),
        ("<!DOCTYPE html><p>Sign in", {}, "web page"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "Save it as XLSX"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "cards.csv"),
        ("a\nЕлф и орк\n".encode() + b"caf\xe9\n", {"encoding": "utf-8"}, "line 3 is not UTF-8"),
        ("a\nb\n", {"encoding": "klingon"}, 'deck.encoding: "klingon" is not an encoding'),
        ("a\nb\n", {"encoding": "zlib"}, "not an encoding"),
        ("a\nb\n", {"encoding": "unicode_escape"}, "not an encoding"),
        ("a\nb\n", {"delimiter": "::"}, "deck.delimiter"),
        ("a\nb\n", {"decimal": "dot"}, "deck.decimal"),
        ("a\nb\n", {"header_row": 9}, "row 9 is empty"),
    ],
)
def test_refusals_name_the_cause(refusal, content, options, words):
    assert words in refusal(content, **options)


def test_keys_settle_what_was_ambiguous(printed):
    assert printed("a;b,c\n1;2,5\n", delimiter=";") == [{"a": "1", "b_c": "2.5"}]
    assert printed("Deck\n\nname\nElf\n", header_row=3) == [{"name": "Elf"}]


def deck(write_design, table, extra=""):
    toml = f'[components.cards]\nshape = "rect"\nsize = "poker"\ntable = "t.csv"\n{extra}'
    return printkit.load(write_design(toml, {"t.csv": table})).components["cards"].items


def test_counts(write_design):
    items = deck(write_design, "\ufeffname,qty\r\nЕлф,2\r\nOrc,0\r\nImp,\r\nRat,۳\r\nBat,2.0\r\n")
    assert [(item.fields["name"], item.copies) for item in items] == [
        ("Елф", 2),
        ("Imp", 1),
        ("Rat", 3),
        ("Bat", 2),
    ]


@pytest.mark.parametrize("count", ["-1", "1.5", "two", "50%", "TRUE", "nan", "1_0", "1e1"])
def test_a_count_that_cannot_be_counted_names_its_row(write_design, count):
    with pytest.raises(InputError, match=f't.csv, row 3, "count": "{count}" cannot be counted'):
        deck(write_design, f"name,count\nElf,1\nOrc,{count}\n")


def test_headers_in_any_script_work_in_templates(write_design):
    fields = 'fields = { a = "{{ نام_کارت }} {{ име_на_карта|upper }} {{ قیمت * 2 }} {{ نیم_بها }}" }'
    (item,) = deck(write_design, "نام کارت,Име на Карта,قیمت,نیم‌بها\nگرگ,вълк,۴,x\n", fields)
    assert item.fields["a"] == "گرگ ВЪЛК 8 x"


def test_ids_and_edges_are_never_taken_for_decimals(write_design):
    items = deck(write_design, 'id;edges\n1.10;1,2\n1.1;1 234\n007;"red, blue"\n;red،blue\n۹;5\n')
    assert [item.id for item in items] == ["1.10", "1.1", "007", "4", "9"]
    assert [item.fields["edges"] for item in items] == [
        ("1", "2"),
        ("1", "234"),
        ("red", "blue"),
        ("red", "blue"),
        ("5",),
    ]


def test_cells_are_data_not_templates(write_design):
    (item,) = deck(write_design, "a,edges\n{{ 7*7 }} <b>&,{{ 7*7 }}\n", 'fields = { b = "{{ a }}" }')
    assert item.fields["a"] == item.fields["b"] == "{{ 7*7 }} <b>&"
    assert item.fields["edges"] == ("{{", "7*7", "}}")
