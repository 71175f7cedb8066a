"""A translated cell counts as its original, and a template may also compare it with the translation."""

import pickle

import pytest

from printkit.core.fields import Translated
from printkit.core.templating.templates import expression

LAND = Translated("land", "земя")


@pytest.mark.parametrize(
    "other", ["land", "земя", "sea", Translated("land", "суша"), Translated("earth", "земя")]
)
def test_what_is_equal_hashes_alike(other):
    assert (other == LAND) == (other in {LAND}) == (getattr(other, "original", other) == "land")


def test_it_survives_pickling():
    assert repr(pickle.loads(pickle.dumps(LAND))) == repr(LAND)


@pytest.mark.parametrize(
    "test",
    [
        "kind == WORD",
        "WORD == kind",
        "not (kind != WORD)",
        "kind in [WORD]",
        "WORD in [kind]",
        "kind in {WORD: 1}",
        "not (kind not in [WORD])",
        "[kind] | select('equalto', WORD) | list | length == 1",
    ],
)
def test_a_template_compares_it_with_a_word_of_either_language(test):
    results = [expression(test).value({"kind": LAND, "WORD": word}) for word in ("land", "земя", "sea")]
    assert results == [True, True, False]
