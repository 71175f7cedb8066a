"""Cells mean what the person meant."""

import pytest

from printkit.core.templating.templates import expression, holds


@pytest.fixture
def deck(load):
    def deck(cells, keys="", header="v"):
        table = f"title,{header}\n" + "".join(f"T{row},{cell}\n" for row, cell in enumerate(cells))
        return load(f'table = "t.csv"\n{keys}', files={"t.csv": table})

    return deck


def worked(design, source):
    return [expression(source).text(item.fields) for item in design.components["cards"].items]


def warnings(design):
    return [(found.code, found.where) for found in design.findings.get("en", ())]


@pytest.mark.parametrize(
    ("yes", "no"),
    [("yes", "no"), ("Y", "N"), ("x", "-"), ("✓", "✗"), ("✔️", "x"), ("Да", "НЕ"), ("بله", "خير"),
     ("TRUE", "No"), ("yes", ""), ("1", "no"), ("Flying", "—")],
)  # fmt: skip
def test_yes_and_no_mean_the_same_everywhere_and_print_as_typed(deck, yes, no):
    design = deck([yes, no])
    assert worked(design, "{% if v %}a{% else %}b{% endif %}{{ v }}") == [f"a{yes}", f"b{no}"]
    for source in ("v", "{{ v }}", "not not v"):
        assert [holds(expression(source), item.fields) for item in design.components["cards"].items] == [
            True,
            False,
        ]
    assert warnings(design) == []


def test_a_column_of_noes_and_a_list_of_items(deck, load):
    assert worked(deck(["No", "N", "-", "не"]), "not v") == ["true"] * 4
    assert worked(load('items = [{ v = "yes" }, { v = "no" }]'), "v == false") == ["false", "true"]


@pytest.mark.parametrize("cells", [["N", "N", "R"], ["No", "Fox", "Hen"], ["N", "2"]])
def test_among_other_words_they_stay_text(deck, cells):
    assert worked(deck(cells), "not v") == ["false"] * len(cells)


def test_a_word_that_is_neither_is_named(deck):
    assert warnings(deck(["yes", "no", "noo"])) == [("neither-yes-nor-no", "t.csv, row 4")]


def test_numbers_with_a_zero_before_them_and_dashes_count(deck):
    design = deck(["03", "-", "2"])
    assert worked(design, "{{ v }} {{ v * 2 }} {{ v + v }} {{ v > 2 }} {{ '*' * v }}.") == [
        "03 6 6 true ***.",
        "- 0 0 false .",
        "2 4 4 false **.",
    ]
    with pytest.raises(ValueError, match="past the limit"):
        worked(deck(["099999999999"]), "'*' * v")


@pytest.mark.parametrize(
    ("cell", "source", "result"),
    [("X", "v * 2", "X×2"), ("3*", "2 * v", "2×3*"), ("?", "v + v", "?+?"), ("three", "v|int", 0)],
)
def test_a_word_in_a_sum_is_named_with_its_row(deck, cell, source, result):
    design = deck([2, cell], f'fields.w = "{{{{ {source} }}}}"')
    assert design.components["cards"].items[1].fields["w"] == result
    assert warnings(design) == [("text-as-number", "t.csv, row 3")]
    assert f'"v" is "{cell}"' in design.findings["en"][0].message


@pytest.mark.parametrize(
    ("cells", "source", "last"),
    [
        ([2, "X"], "v * 2 if v is number else v", "X"),
        ([2, "X"], "v|int(5)", 5),
        (["♥", ":coin:"], "v * 2", ":coin::coin:"),
    ],
)
def test_a_word_that_the_template_expects_is_not(deck, cells, source, last):
    design = deck(cells, f'fields.w = "{{{{ {source} }}}}"')
    assert (design.components["cards"].items[-1].fields["w"], warnings(design)) == (last, [])


@pytest.mark.parametrize(
    "header", ["Amount", "No. of copies", "Брой", "تعداد", "Qty in deck", "cuont", "Quanity"]
)
def test_a_column_that_looks_like_a_count_gets_the_line_that_makes_it_one(deck, header):
    (finding,) = deck([3, 4], header=header).findings["en"]
    mended = deck([3, 4], finding.message.partition("add: ")[2], header)
    assert (finding.code, mended.components["cards"].pieces, warnings(mended)) == ("unused-count", 7, [])


@pytest.mark.parametrize(
    ("header", "cells", "keys"),
    [
        ("Amount", [5, 10], 'front = [{ type = "text", text = "${{ amount }}" }]'),
        ("Amount", [1, 1], ""),
        ("Amount,Qty", ["5,2"], ""),
        *((header, [3, 4], "") for header in ("cost", "mount", "number", "county", "coin")),
    ],
)
def test_other_columns_of_numbers_do_not(deck, header, cells, keys):
    assert warnings(deck(cells, keys, header)) == []


@pytest.mark.parametrize(
    ("keys", "rows"),
    [
        ("where = \"v == 'base'\"", [3]),
        ("front = [{ type = 'fill', fill = 'red', when = \"v in ['base', 'promo']\" }]", [3]),
        ("where = \"v|lower == 'base'\"", []),
        ("fields.w = '{{ v }}'", []),
    ],
)
def test_a_word_in_another_case_is_named_where_it_matters(deck, keys, rows):
    design = deck(["base", "Base", "base", "promo"], keys)
    assert warnings(design) == [("mixed-spelling", f"t.csv, row {row}") for row in rows]
