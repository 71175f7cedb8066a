import pytest

from printkit.core.fields import BLANK
from printkit.core.templating.templates import evaluate, expression, holds, names_in, template
from printkit.language.catalogues import load_language

SCOPE = {
    "name": "Elf",
    "cost": 3,
    "rate": 2.5,
    "gap": BLANK,
    "range": 4,
    "rules": {"items": 2, "target": 21},
    "cards": [{"kind": "food", "cost": 1}, {"kind": "craft", "cost": 5}, {"kind": "food", "cost": 3}],
    "palette": {"ink": "#102030"},
}


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("{{ cost }}", 3), ("{{ cost * 2 }}", 6), ("{{ cost }}mm", "3mm"), ("{{ cost / 1 }}mm", "3mm"),
        ("{{ [cost, [1]] }}", (3, (1,))), ("{{ rules.items }}", 2), ("{{ range + 1 }}", 5),
        ("{{ true }}", True),
        ("{{ rate|round }}", 3), ("{{ -2.5|round }}", -3), ("{{ 0.1 + 0.2 }} ", "0.3 "),
        ("{{ '%02d'|format(cost) }}", "03"), ("{{ name[1:]|upper }}", "LF"),
        ("{{ name.lower() ~ rate * 2 }}", "elf5"),
        ("{{ cards|selectattr('kind', 'eq', 'food')|map(attribute='cost')|sum }}", 4),
        ("{{ cards|map(attribute='kind')|unique|sort|join(', ') }}", "craft, food"),
        ("{{ cards|groupby('kind')|map('first')|list }}", ("craft", "food")),
        ("{{ cards|max(attribute='cost') }}", {"kind": "craft", "cost": 5}), ("{{ []|select|list }}", ()),
        ("{% for c in cards %}{{ loop.cycle('a', 'b') }}{% endfor %}", "aba"),
        ("{% macro m(x) %}<{{ x }}>{% endmacro %}{{ m(name) }}", "<Elf>"),
        ("{{ 'ink'|contrast }}", "#FFFFFF"), ("{{ 'black'|mix('white') }}", "#808080"),
        ("{{ [6, 8, 18, 10, 69]|select('turnable')|list }}", (6, 18)), ("{{ missing|default(7) }}", 7),
    ],
)  # fmt: skip
def test_values(source, value):
    assert evaluate(source, SCOPE) == value


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("gap", ""), ("gap + 1", "1"), ("2.5 - gap", "2.5"), ("gap - gap", "0"), ("gap * gap", "0"),
        ("gap > 0", "false"), ("gap == 0 and gap == ''", "true"), ("'★' * gap", ""), ("gap|round", "0"),
        ("gap + 'a'", "a"), ("'%d'|format(gap)", "0"), ("[gap, 2]|sum", "2"), ("gap or 'none'", "none"),
    ],
)  # fmt: skip
def test_an_empty_cell_is_nothing_or_zero(source, text):
    assert expression(source).text(SCOPE) == text


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("{{ nmae }}", 'Did you mean "name"?'),
        ("{{ nmae|upper }}", 'Did you mean "name"?'),
        ("{{ rules.targt }}", 'Did you mean "target"?'),
        ("{{ name|uper }}", 'Did you mean "upper"?'),
        ("{{ cost / gap }}", "divides by zero"),
        ("{{ cost + }}", "cannot be read"),
        ("{{ name + 1 }}", "of the kind it expects"),
    ],
)
def test_faults_have_a_remedy(source, words):
    with pytest.raises(ValueError) as caught:
        evaluate(source, SCOPE)
    assert words in str(caught.value)


def test_only_inserted_numbers_take_the_digits_of_the_language():
    for source in ("1 {{ rate }}", "1 {{ rate + 0 }}"):
        assert template(source).text(SCOPE, load_language("fa").show) == "1 ۲٫۵"


def test_conditions_and_names():
    assert holds(expression("cost > 2"), SCOPE)
    assert not holds(expression("{{ 'No' }}"), SCOPE)
    assert names_in(["{{ a }}", {"k": "{% if b %}{{ c.d + 1 }}{% endif %} e"}, 4]) == {"a", "b", "c"}


@pytest.mark.parametrize("name", ["self", "loop", "if", "in", "class", "result", "range", "نام_کارت"])
def test_any_column_s_name_reads_its_cell(name):
    assert evaluate(f"{{{{ {name} }}}}", {name: 3}) == 3
    assert evaluate(f"{{{{ {name} }}}} {{{{ {name} + 1 }}}}", {name: 3}) == "3 4"
