"""Numbers compute as numbers, and print as they were typed."""

import copy
import pickle

import pytest

from printkit.core.templating.templates import evaluate


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("+1", 1), ("-4", -4), ("−4", -4), ("2.50", 2.5), ("50%", 0.5), ("12.5 %", 0.125), (".5", 0.5),
        ("1,000.50", 1000.5), ("1,000,000", 1e6), ("10 000", 10000), ("$2.50", 2.5), ("5 €", 5),
        ("2.5E+03", 2500),
        ("1.250", 1.25), ("123456789012345", 123456789012345), ("3.1415926535898", 3.1415926535898),
    ],
)  # fmt: skip
def test_numbers_compute_and_print_as_typed(rows, printed, typed, value):
    table = f'a,b\n"{typed}",x\n'
    cells = rows(table)[0].cells
    assert evaluate("{{ a * 2 }}", cells) == value * 2
    assert evaluate("{{ a ~ b }}", cells) == typed + "x"
    assert printed(table)[0]["a"] == typed
    assert repr(pickle.loads(pickle.dumps(cells))) == repr(copy.deepcopy(cells)) == repr(cells)


@pytest.mark.parametrize(
    "typed",
    "007 00 1-2 1/2 2024-03-01 01.02.2024 12:30 1e5 1_000 0x10 nan inf 5. - + % 1.2.3 1,2,3 3+ 2d6 #1 ² "
    "12345678901234567890 -007 $".split(),
)
def test_what_is_not_a_number_stays_text(rows, typed):
    (row,) = rows(f'a,b\n"{typed}",x\n')
    assert type(row.cells["a"]) is str
    assert row.cells["a"] == typed


def test_text_that_looks_like_a_number_is_not_repeated_by_multiplying():
    with pytest.raises(ValueError, match='"007" is text, not a number'):
        evaluate("{{ a * 2 }}", {"a": "007"})
    assert evaluate("{{ '★' * 2 }}", {}) == "★★"


@pytest.mark.parametrize(
    ("lang", "shown"),
    [("en", "+1 2.50 50% 1,000.5"), ("bg", "+1 2,50 50% 1\xa0000,5"), ("fa", "+۱ ۲٫۵۰ ۵۰٪ ۱٬۰۰۰٫۵")],
)
def test_typed_numbers_take_the_digits_and_marks_of_the_language(printed, lang, shown):
    assert " ".join(printed("a;b;c;d\n+1;2,50;50%;1.000,5\n", lang)[0].values()) == shown


@pytest.mark.parametrize(
    ("table", "options", "value"),
    [
        ('a,b\n"1,000",2.5\n', {}, 1000),
        ("a;b\n1,250;2,5\n", {}, 1.25),
        ("a;b\n1.250;2,5\n", {}, 1250),
        ("a;b\n1,250;2.5\n0,5;1\n", {}, 1.25),
        ('a,b\n"1,250",x\n', {"decimal": "."}, 1250),
        ('a,b\n"1,250",x\n', {"decimal": ","}, 1.25),
        ('a,b\n"1,2",x\n', {"decimal": "."}, "1,2"),
        ('a,b\n"1,2",x\n', {"decimal": ","}, 1.2),
        ('a,b\n"1,5",x\n"1,2,3",y\n', {}, "1,5"),
        ("a;b\n1,2;x\n", {}, 1.2),
    ],
)
def test_the_decimal_mark_comes_from_the_key_the_column_or_the_file(rows, table, options, value):
    assert rows(table, **options)[0].cells["a"] == value


@pytest.mark.parametrize("table", ['a,b\n"1,250",x\n', "a;b\n1.250;x\n", "a;b\n1,250;x\n", 'a,b\n"1,2",x\n'])
def test_an_ambiguous_number_names_its_cell_and_the_key(refusal, table):
    assert 'cards.csv, row 2, "a"' in refusal(table)
    assert "components.deck.decimal" in refusal(table)


def test_a_point_and_zero_is_kept_beside_fractions(printed):
    assert [row["a"] for row in printed("a,b\n1.0,x\n1.5,y\n")] == ["1.0", "1.5"]


def test_true_and_false_test_as_they_say(rows):
    cells = rows("a,b,c\nTRUE,False,50%\n")[0].cells
    assert (
        evaluate("{{ a }} {{ 1 if a else 0 }}{{ 1 if b else 0 }} {{ b == false }} {{ c == '50%' }}", cells)
        == "TRUE 10 true true"
    )


@pytest.mark.parametrize("words", [("ВЯРНО", "НЕВЯРНО"), ("درست", "نادرست")])
def test_truths_as_bulgarian_and_persian_spreadsheets_save_them(rows, words):
    cells = rows("a,b\n" + ",".join(words))[0].cells.values()
    assert [(str(cell), bool(cell)) for cell in cells] == [(words[0], True), (words[1], False)]


def test_a_negative_price(rows):
    cell = rows("a,b\nx,-$2.50")[0].cells["b"]
    assert (cell + 0, str(cell)) == (-2.5, "-$2.50")
