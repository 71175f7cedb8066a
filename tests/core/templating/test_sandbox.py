"""A stranger's template can neither get out nor run away."""

import itertools
import math

import pytest

from printkit.core import limits
from printkit.core.templating.templates import evaluate, template

SCOPE = {"name": "Elf", "cost": 3, "rules": {"items": 2, "list": [1, 2]}}
BIG = "{% set s = 'a' * 900000 %}"
ESCAPES = [
    "{{ name.__class__ }}",
    "{{ name['__class__'] }}",
    "{{ name|attr('__class__') }}",
    "{{ [name]|map(attribute='__class__')|list|first }}",
    "{{ '{0.__class__}'.format(name) }}",
    "{{ name['format'](1) }}",
    "{{ sin.__globals__ }}",
    "{{ len.__self__ }}",
    "{{ self._TemplateReference__context }}",
    "{{ ([1]|select).gi_frame }}",
    "{{ cycler.__init__ }}",
    "{{ lipsum(5) }}",
    "{{ rules.list.append(1) }}",
    "{{ rules.clear() }}",
    "{% set rules.x = 1 %}",
    "{{ name.center(9) }}",
    "{{ name.upper }}",
    "{% include 'design.toml' %}",
    "{% import 'x' as y %}",
    "{% extends 'x' %}",
    "{% autoescape true %}x{% endautoescape %}",
]
RUNAWAYS = {
    "steps": [
        "{% for a in range(10**9) %}{% endfor %}",
        "{% for a in range(999) %}{% for b in range(999) %}{% endfor %}{% endfor %}",
    ],
    "digits": [
        "{{ 9 ** (9 ** 9) }}",
        "{% set n = namespace(x=9) %}{% for a in range(99) %}{% set n.x = n.x * n.x %}{% endfor %}",
        "{{ ('f' * 900000)|int(base=16) // 7 }}",
    ],
    "characters": [
        "{{ 'a' * 10**10 }}",
        "{{ [[0] * 9999] * 9999 }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '%*d'|format(10**10, 1) }}",
        "{{ ('%999d' * 150000) % ((1,) * 150000) }}",
        BIG + "{{ ('%(a)s' * 9999) % {'a': s} }}",
        BIG + "{{ s|replace('a', s) }}",
        BIG + "{{ range(9999)|join(s) }}",
        BIG + "{{ [{s: 1}] * 9999 }}",
        BIG + "{{ [{1: s}.values()] * 9999 }}",
        BIG + "{{ range(9999)|map(attribute='x', default=s)|list|upper }}",
        BIG + "{{ range(9999)|groupby('x', default=s)|length }}",
        BIG + "{{ ([namespace(s=s)] * 9999)|sort(attribute='s')|length }}",
        BIG + "{{ s.strip('b' * 900000 ~ 'a') }}",
        BIG + "{% for a in range(9999) %}{% set t = s[1:] %}{% endfor %}",
        "{{ range(99999)|select('in', range(99999)|list)|list }}",
        "{% set n = namespace(x='ab') %}{% for a in range(99) %}{% set n.x = n.x ~ n.x %}{% endfor %}",
        "{% set n = namespace(x=[1]) %}{% for a in range(99) %}{% set n.x = [n.x, n.x] %}{% endfor %}",
        "{% macro m(n) %}{{ m(n - 1, varargs, varargs) if n else varargs|upper }}{% endmacro %}{{ m(40) }}",
        "{% for a in range(99999) %}" + "x" * 1000 + "{% endfor %}",
    ],
    "words": ["{{ [" + "1," * 20000 + "] }}"],
    "operations": [
        BIG + "{% for a in range(99999) %}{% if 'ab' in s %}{% endif %}{% endfor %}",
        BIG + "{% if 'aab' is in s %}{% endif %}" * 1000,
        "{% macro m() %}" + "{% set b = cost + 2 %}" * 500 + "{% endmacro %}" + "{{ m() }}" * 500,
        BIG + "{% for a in range(49999) %}{% set n = s.count('ab') %}{% endfor %}",
        "{{ range(0, (2**61 - 1) * 99999, 2**61 - 1)|unique|list|length }}",
        "{% for a in range(99999) %}" + "{% set b = a // 2 %}" * 500 + "{% endfor %}",
    ],
}


@pytest.mark.parametrize("source", ESCAPES)
def test_escapes_are_refused(source):
    with pytest.raises(
        ValueError, match=r"may not|unknown filter|not defined|another file|function|Remove|failed"
    ):
        evaluate(source, SCOPE)
    assert SCOPE["rules"] == {"items": 2, "list": [1, 2]}


@pytest.mark.parametrize(
    ("unit", "source"),
    [pytest.param(unit, source, id=source[-50:]) for unit, sources in RUNAWAYS.items() for source in sources],
)
def test_runaways_are_refused_by_the_name_of_the_limit(unit, source, monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_SECONDS", math.inf)
    monkeypatch.setattr(limits, "TEMPLATE_WORK", 2_000_000)
    with pytest.raises(ValueError, match=rf"past the limit of [\d,]+ {unit}"):
        evaluate(source, SCOPE)


def test_the_clock_is_only_a_backstop(monkeypatch):
    source = "{% for a in range(99) %}{% if a in [1, 2] %}{{ a }}{% endif %}{% endfor %}"
    monkeypatch.setattr("time.thread_time", itertools.count(step=0.02).__next__)
    assert evaluate(source, SCOPE) == "12"
    monkeypatch.setattr("time.thread_time", itertools.count().__next__)
    with pytest.raises(ValueError, match=rf"works past the limit of {limits.TEMPLATE_SECONDS} s"):
        evaluate(source, SCOPE)


def test_a_branch_that_is_not_taken_costs_nothing():
    rare = "{% if a == 7 %}" + "{{ a + 1 }}" * 500 + "{% endif %}"
    assert evaluate("{% for a in range(20000) %}" + rare + "{% endfor %}", SCOPE) == "8" * 500


@pytest.mark.parametrize(
    "source",
    ["{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "{{ " + "(" * 999 + "1" + ")" * 999 + " }}"],
    ids=len,
)
def test_endless_nesting(source):
    with pytest.raises(ValueError, match="too deeply"):
        template(source).text(SCOPE)


def test_a_namespace_does_not_print_what_it_holds():
    source = "{% set n = namespace(x=1) %}{% for a in range(99) %}"
    source += "{% set n.x = namespace(a=n.x, b=n.x) %}{% endfor %}"
    assert evaluate(source + "{{ n }}", {}) == "namespace"


@pytest.mark.parametrize(
    "doubled", ['"{{{{ f{0} }}}}{{{{ f{0} }}}}"', '["{{{{ f{0} }}}}", "{{{{ f{0} }}}}"]']
)
def test_fields_cannot_double_for_ever(refusal, monkeypatch, doubled):
    monkeypatch.setattr(limits, "TEMPLATE_CHARACTERS", 10_000)
    fields = "\n".join(f"fields.f{n + 1} = {doubled.format(n)}" for n in range(60))
    assert "past the limit of 10,000 characters" in refusal('fields.f0 = "abcdefgh"\n' + fields)


@pytest.mark.parametrize(
    ("field", "limit"),
    [("{{ 'a' * 900000 }}", "characters"), ("{% for a in range(9999) %}{% endfor %}", "20,000 steps")],
)
def test_limits_hold_over_all_items_together(refusal, monkeypatch, field, limit):
    monkeypatch.setattr(limits, "DESIGN_STEPS", 20_000)
    message = refusal(f'range = [1, 99999]\nfields.a = "{field}"')
    assert "together, the design's fields" in message
    assert limit in message
