"""Our UAX #9 against the Rust implementation in python-bidi."""

import random

import pytest
from bidi import get_display

from printkit.graphics.text.bidi import embedding_levels, visual_order

EVERYDAY = "abcابپאב12۱۲٣٤ ,.:-+%$!()[]{}"
ISOLATES = "\u2066\u2067\u2068\u2069\u2069"
EMBEDDINGS = "\u202a\u202b\u202c\u202c\u202d\u202e"


@pytest.mark.parametrize("base", [0, 1])
@pytest.mark.parametrize(
    "alphabet",
    [EVERYDAY, EVERYDAY + ISOLATES, "aب1٣ -\u064e\u200c\t" + ISOLATES, "abبپ1٣ ,!" + EMBEDDINGS],
    ids=["everyday", "isolates", "marks", "embeddings"],
)
def test_order_agrees_with_an_independent_implementation(alphabet, base):
    rng = random.Random(9)
    unseen = dict.fromkeys(map(ord, ISOLATES + EMBEDDINGS + "\u200c"))
    for _ in range(1000):
        text = "".join(rng.choices(alphabet, k=rng.randint(1, 24)))
        if EMBEDDINGS in alphabet:
            # The oracle skips rule L1 for some spaces that only an embedding control follows.
            text += "!"
        ours = "".join(text[index] for index in visual_order(embedding_levels(text, base)))
        theirs = get_display(text, base_dir="LR"[base])
        assert ours.translate(unseen) == theirs.translate(unseen), ascii(text)


def test_nesting_stops_at_the_depth_limit():
    assert max(embedding_levels("\u2067\u2066" * 200 + "a", 0)) == 126


@pytest.mark.parametrize("pair", ["()", "⦇⦈", "⦍⦐", "⦏⦎", "⸨⸩", "﹙﹚", "｟｠"])
def test_a_closing_bracket_runs_the_way_of_its_partner(pair):
    assert embedding_levels(f"a{pair[0]}b{pair[1]}", 1) == [2, 2, 2, 2]


def test_a_paragraph_separator_ends_an_open_override():
    assert embedding_levels("ب!\u202e\x1c", 0)[:2] == [1, 0]
