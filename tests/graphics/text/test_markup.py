import pytest
from hypothesis import given
from hypothesis import strategies as st

from printkit.graphics.text.markup import Span, parse_markup

ICONS = {"coin": 1.0, "سکه": 2.0, "30": 1.0}


@pytest.mark.parametrize(
    "text",
    ["2 * 3 * 4", "2*3*4", "10:30:00", "a* b*", "*open", "**", "Note: x: y", ":other:", "C:\\games", "<b>&"],
)
def test_what_is_not_markup_stays_as_typed(text):
    assert parse_markup(text, ICONS.get) == [Span(text)]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("a **b** *c*", [Span("a "), Span("b", bold=True), Span(" "), Span("c", italic=True)]),
        ("***a***", [Span("a", True, True)]),
        ("**a *b***", [Span("a ", True), Span("b", True, True)]),
        ("*a**b**c*", [Span("a", italic=True), Span("b", True, True), Span("c", italic=True)]),
        ("**Cost:**2", [Span("Cost:", True), Span("2")]),
        ("**بازی**کنان", [Span("بازی", True), Span("کنان")]),
        (r"\*a\* \:coin: \\", [Span("*a* :coin: \\")]),
        ("2:coin::سکه:", [Span("2"), Span("", icon="coin"), Span("", icon="سکه", aspect=2.0)]),
        (":cost:coin:", [Span(":cost"), Span("", icon="coin")]),
        ("roll :30:", [Span("roll "), Span("", icon="30")]),
        ("", []),
    ],
)
def test_markup(text, spans):
    assert parse_markup(text, ICONS.get) == spans


def test_the_callback_can_refuse_an_icon():
    with pytest.raises(KeyError, match="coyn"):
        parse_markup("Pay :coyn:", ICONS.__getitem__)


@given(st.text("ab1 *:(\n"))
def test_nothing_but_stars_is_ever_dropped(text):
    kept = "".join(span.text for span in parse_markup(text, ICONS.get))
    assert kept.replace("*", "") == text.replace("*", "")
