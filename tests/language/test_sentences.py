"""A template that has been taken apart into messages and put together again prints as it did."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from printkit.core.errors import Place
from printkit.core.templating.templates import template
from printkit.language.catalogues import NumberWords, load_language
from printkit.language.lookup import TranslationLookup
from printkit.language.marks import Marks
from printkit.language.plural_forms import PluralForms
from printkit.language.po_file import Entry, PoFile
from printkit.language.sentences import translate_text

ENGLISH = load_language("en")
ATOMS = [
    *("word", " two words ", "\n", ". ", "{gold} ", " 5% ", ":coin: ", "{ ", "'"),
    *(
        "{{ n }}",
        "{{- m -}}",
        "{{ n * 2 }}",
        "{{ rules.n }}",
        "{{ (n, m) | join }}",
        "{{ {'a': {'b': n}}.a.b }}",
    ),
    *("{{ 'yes' if n > m else 'no' }}", "{{ 's' if n != 1 }}", "{{ ('up' if m else 'down') | upper }}"),
    *(
        "{{ 'a' if n == 0 else 'b' if n == 1 else m }}",
        "{{ 'x' ~ n ~ 'y' }}",
        "{{ ['north', 'south'][m % 2] }}",
    ),
    *("{{ count(n, 'die', 'dice') }}", "{{ plural(m, one='is', other='are') }}", "{{ missing | d('none') }}"),
    *("{{ count(m + 1, 'cat', 'cats') | upper }}", "{{ ('k') }}", "{{ 'ab'[0] }}", "{{ (n + 1) * (m + 1) }}"),
    *("{% set word = 'set' %}{{ word }}", "{# note #}", "{% raw %}{{ raw }}{% endraw %}"),
]
WRAPS = [
    "{% if n > m %}@{% endif %}",
    "{% if m %}\n@\n{% elif n is even %}\nelse\n{% endif %}\n",
    " {%- if n == 2 -%} two {% else %}@{% endif %}",
    "{% for i in range(m) %}@{{ i }}{% else %}none{% endfor %}",
]


def wrapped(inner):
    one = st.builds(lambda wrap, text: wrap.replace("@", text), st.sampled_from(WRAPS), inner)
    return st.lists(inner | one, min_size=1, max_size=4).map("".join)


def shown(source, lookup, n, m):
    scope = {"n": n, "m": m, "rules": {"n": 9}, **NumberWords(ENGLISH).functions, **lookup.functions}
    return template(source).text(scope, ENGLISH.show).replace("\xa0", " ")


@settings(max_examples=60)
@given(st.recursive(st.sampled_from(ATOMS), wrapped, max_leaves=6), st.integers(0, 3), st.integers(0, 2))
@example("{{ n }} {% if n > 1 %}left{% endif %}", 0, 0)
@example("{{ n }} and {{ count(m, 'cat', 'cats') }}", 3, 1)
def test_with_no_translation_and_with_a_copy_of_the_source(text, n, m):
    source, empty = "{{ '' }}" + text, TranslationLookup(PoFile(PluralForms()), Marks())
    expected = shown(source, empty, n, m)
    assert shown(translate_text(source, empty, Place("here")), empty, n, m) == expected
    copies = [Entry(each, (each.text, each.plural) if each.plural else (each.text,)) for each in empty.places]
    full = TranslationLookup(PoFile(PluralForms(), copies), Marks())
    assert not any(full.faults(entry) for entry in copies)
    assert shown(translate_text(source, full, Place("here")), full, n, m).split() == expected.split()
