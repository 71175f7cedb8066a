import pytest
from hypothesis import given
from hypothesis import strategies as st

from printkit.graphics.text.bidi import embedding_levels, level_stretches
from printkit.graphics.text.typesetter import TextStyle
from tests.graphics.text.setting import MARGIN, block, printed, setter
from tests.reading import seen_lines, words


def texts(*args, **options):
    return [line.text for line in block(*args, **options).lines]


@pytest.mark.parametrize("dash", "—–-!")
@pytest.mark.parametrize("align", ["start", "justify"])
def test_a_spaced_dash_stays_with_the_word_before_it(dash, align):
    text = f"Голямо съкровище {dash} вземи две карти."
    for width in range(26, 60, 2):
        lines = setter("bg").block(text, TextStyle(4, align=align), width).lines
        assert any(f"съкровище {dash}" in line.text for line in lines)


def test_a_dash_starts_a_line_sooner_than_overflow():
    assert seen_lines(printed("treasure — a", width=block("treasure").width + 0.1)) == ["treasure", "— a"]


@pytest.mark.parametrize(
    ("lang", "marked", "hyphenate"),
    [
        ("bg", "наи\u0301-добъ\u0301р", False),
        ("fa", "بَلَه/نَه", False),
        ("bg", "после\u0301дова\u0301телно", True),
    ],
)
def test_combining_marks_do_not_change_where_a_word_breaks(lang, marked, hyphenate):
    bare = str.maketrans("", "", "\u0301\u064e")
    plain = texts(marked.translate(bare), lang, width=1, hyphenate=hyphenate)
    assert len(plain) > 1
    assert [line.translate(bare) for line in texts(marked, lang, width=1, hyphenate=hyphenate)] == plain


@given(
    st.lists(st.sampled_from([*"ابی\u064e\u200c\ufffc .،a1(«)\u2067\u2069\u202d", "کارت"])).map("".join),
    st.booleans(),
)
def test_a_phrase_taken_as_one_letter_gets_the_algorithms_levels(text, rtl):
    levels = []
    for end, level in level_stretches(text, rtl):
        levels += [level] * (end - len(levels))
    expected = embedding_levels(text, int(rtl))
    assert [level % 2 for level in levels] == [level % 2 for level in expected]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Choose:\n- **draw** two cards from the deck\n  - pass\n-3 coins"),
        ("fa", "یکی:\n- **دو** کارت از روی دسته بکشید و\n  - رد\nپایان نوبت"),
    ],
)
def test_a_lists_items_hang_from_their_bullets(lang, text):
    rows = {}
    for word in words(printed(text, lang, width=35, lists=True)):
        start = MARGIN + 35 - word.right if lang == "fa" else word.left - MARGIN
        rows.setdefault(round(word.top), []).append((round(start, 1), word.text))
    head, item, wrapped, nested, after = map(sorted, rows.values())
    assert (head[0][0], item[0], after[0][0]) == (0, (0, "•"), 0)
    assert item[1][0] == wrapped[0][0] == nested[0][0] > 2
    assert nested[0][1] == "•" != after[0][1]


def test_without_lists_a_dash_is_a_dash():
    assert seen_lines(printed("- one\n- two")) == ["- one", "- two"]
