import pytest

from printkit.language.catalogues import Language
from printkit.language.phrases import MissingPhrase, Phrases


def test_a_phrase_is_written_in_either_syntax_and_its_values_stay_text():
    table = {"short": "{n}: {name}", "long": "{{ count(n, 'Zug', 'Züge') }}: {{ name }}"}
    say = Phrases(Language("de", phrases={"guide": table}), "guide")
    assert say("short", n=2, name="{{ n }} {n}") == "2: {{ n }} {n}"
    assert say("long", n=2, name="`x`") == "2\xa0Züge: `x`"


def test_a_stored_table_borrows_the_phrases_that_it_lacks():
    german = Language("de", phrases={"box": {"lid": "Deckel"}})
    assert [Phrases(german, "box")(key) for key in ("lid", "glue")] == ["Deckel", "glue"]
    with pytest.raises(MissingPhrase):
        Phrases(german, "guide")("print_heading")


@pytest.mark.parametrize(("written", "printed"), [('"0.10"', "v0.10"), ("2.0", "v2.0")])
def test_templates_read_the_version(load, written, printed):
    assert load(head=f"[game]\nversion = {written}").text("v{{ game.version }}", "en", "") == printed
