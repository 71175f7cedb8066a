"""OpenMoji is credited in print by a game that shows its emoji, and by no other."""

import pytest

import printkit
from tests.reading import page_texts

DESIGN = """
[game]
name = { en = "%s", bg = "Ферма", fa = "مزرعه" }
languages = ["en", "bg", "fa"]

[components.cards]
shape = "rect"
size = "poker"
count = 20
table = "cards.csv"
front = [{ type = "stack", inset = 5, layers = [{ type = "text", text = "{{ sign }}", size = 30 }] }]
"""


@pytest.fixture
def printed(write_design, tmp_path):
    """The text of each PDF of a build, by its name."""

    def printed(sign="A", note="", rules="Play.", name="Farm", lang="en", **options):
        files = {"cards.csv": f"sign,note\nB,\n{sign},{note}\n"}
        if rules:
            files |= {f"rules/{code}.md": rules for code in ("en", "bg", "fa")}
        printkit.build(write_design(DESIGN % name, files), tmp_path / "out", lang=lang, **options)
        pdfs = (tmp_path / "out/game").glob("*.pdf")
        return {pdf.stem: " ".join(" ".join(page_texts(pdf)).split()) for pdf in pdfs}

    return printed


def credited(texts):
    """The reader turns the order of Latin words round in a Persian line."""
    words = ("OpenMoji", "CC", "BY", "SA", "4.0")
    return {name for name, text in texts.items() if all(word in text for word in words)}


@pytest.mark.parametrize(
    ("lang", "sign", "word"), [("en", "🦊", "Emoji by"), ("bg", "❤️", "Емоджита от"), ("fa", "🇮🇷", "مجوز")]
)
def test_the_booklet_and_the_box_carry_the_credit_in_their_language(printed, lang, sign, word):
    texts = printed(sign, lang=lang)
    assert credited(texts) >= {f"rules-{lang}", f"rules-{lang}-booklet", f"rules-{lang}-box", "box", "cards"}
    for name in (f"rules-{lang}", "box"):
        assert word in texts[name] or word[::-1] in texts[name]


def test_with_no_booklet_and_no_box_the_sheets_carry_it(printed):
    assert credited(printed("🦊", rules="", box=False)) == {"cards"}


def test_emoji_in_the_rules_or_the_title_alone_are_credited(printed):
    assert "rules-en" in credited(printed(rules="Feed the 🦊.", box=False))
    assert {"rules-en", "box"} <= credited(printed(name="Farm 🦊"))


def test_signs_and_emoji_that_do_not_print_get_no_credit(printed):
    assert credited(printed("♥★", note="🦊")) == set()


def test_the_credit_never_costs_the_smallest_game_its_box(write_design, tmp_path):
    tokens = '[components.coin]\nshape = "circle"\nsize = 15\nfront = [{ type = "text", text = "🦊" }]'
    assert printkit.build(write_design(tokens), tmp_path / "out").findings == ()
    texts = {name: " ".join(page_texts(tmp_path / f"out/game/{name}.pdf")) for name in ("box", "coin")}
    assert "coin" in credited(texts)
