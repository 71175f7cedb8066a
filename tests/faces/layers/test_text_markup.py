"""Styled words, replacements and gradients, read back from the PDF."""

import json

import pytest
from PIL import ImageChops

from tests import reading
from tests.docs.pages import examples
from tests.faces.layers.test_text_layer import found_in
from tests.graphics.text.setting import bar_font
from tests.sheets.printed import build

STYLES = '[styles]\nred = { color = "red" }\nbig = { size = 20, bold = true }\nthin = { bold = false }\n'
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0H1V1H0Z" fill="{}"/></svg>'


@pytest.fixture
def card(write_design):
    def card(text, keys="inset = 5", head=STYLES, files=None):
        layer = f'{{ type = "text", text = {json.dumps(text, ensure_ascii=False)}, markup = true, {keys} }}'
        component = f'[components.cards]\nshape = "rect"\nsize = "poker"\nfront = [{layer}]'
        return write_design(f"{head}\n{component}", files)

    return card


def rows(folder, **options):
    """Each line's characters, without the sheet's footer."""
    pdf, _ = build(folder, marks="none", box=False, **options)
    return [row for row in reading.glyph_rows(pdf) if row[0]["non_stroking_color"][0] in (0, 1)]


def spelt(characters, test=lambda char: True):
    return "".join(char["text"] for char in characters if test(char))


def is_red(char):
    return tuple(char["non_stroking_color"]) == (1, 0, 0)


def in_font(name):
    return lambda char: name in char["fontname"]


def test_words_take_their_styles_and_other_brackets_print_as_typed(card):
    (row,) = rows(card(r"a [b [c]{big} [d]]{red} [e]{other} [f] \[g]{red}"))
    assert spelt(row) == "a b c [d] [e]{other} [f] [g]{red}"
    assert (spelt(row, is_red), spelt(row, in_font("Bold"))) == ("b c [d]", "c")
    assert [round(char["size"]) for char in row[:5]] == [10, 10, 10, 10, 20]


def test_a_style_can_change_the_font_and_take_bold_away(card):
    head = STYLES + 'bars = { font = "Bars" }'
    folder = card("a [b]{thin} [H]{bars}", "bold = true", head, {"fonts/x.ttf": bar_font("Bars")})
    (row,) = rows(folder)
    assert (spelt(row, in_font("FiraGO-Regular")), spelt(row, in_font("Bars"))) == ("b", "H")


def test_a_large_word_makes_room_and_shrinks_with_the_rest(card):
    first, second, third = rows(card("a\n[B]{big}\nc", "box = [5, 5, 50, 12], min_size = 4"))
    size = first[0]["size"]
    assert size < 10 and second[0]["size"] == pytest.approx(2 * size, rel=1e-3)
    assert first[0]["matrix"][5] - third[0]["matrix"][5] == pytest.approx(3 * 1.2 * size, rel=1e-3)


def test_persian_stays_joined_across_a_style(card):
    head = '[game]\nlanguages = ["fa"]\n[styles]\nsame = { color = "#010101" }'
    images = [
        reading.render(build(card(text, "size = 30", head))[0]) for text in ("[بازی]{same}کنان", "بازیکنان")
    ]
    assert ImageChops.difference(*images).convert("L").getextrema()[1] < 80


def test_a_misspelt_style_is_named(card):
    (finding,) = found_in(card("[a]{big} [b]{bigg} [c]{other}", head="[styles.big]\nsize = 20"))
    assert finding.code == "unknown-style" and 'Did you mean "big"' in finding.message


def test_replacements_by_language_and_by_template(card):
    head = """
[game]
languages = ["en", "bg"]
[values]
most = 7
[markup]
A = { en = "english" }
B = "{{ values.most }}"
[markup.bg]
B = "седем"
"""
    assert [spelt(rows(card("A B", head=head), lang=lang)[0]) for lang in ("en", "bg")] == [
        "english 7",
        "A седем",
    ]


def test_an_entry_matches_whichever_keyboard_typed_it(card):
    head = f'[game]\nlanguages = ["fa"]\n{STYLES}[markup]\n"کیک" = "[کیک]{{red}}"'
    assert spelt(rows(card("یک كيك", head=head))[0], is_red) == "کیک"


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ('"" = "x"', "an empty text cannot be replaced"),
        ('Burn = { english = "x" }', 'markup.Burn: "english" is not a language'),
        ("\n".join(f'w{n} = "x"' for n in range(1001)), "past the limit of 1,000"),
    ],
    ids=["empty", "language", "limit"],
)
def test_a_bad_entry_is_named(card, run, entries, message):
    code, _, err = run("check", card("a", head=f"[markup]\n{entries}"))
    assert code == 2 and message in err


def test_the_manuals_recipes_read_other_tools_tables(card):
    (recipes,) = (example.text for example in examples("reference/text.md") if example.file == "recipes")
    text = r"<b>Pay: </b>@[Coin]%n<i>or <b>lose</b></i>\n[resource:blood] &amp; <u>go</u><br/>on<br>now"
    art = {"art/coin.svg": SQUARE.format("#0000FF"), "art/blood.svg": SQUARE.format("#00FF00")}
    folder = card(text, head=recipes, files=art)
    lines = rows(folder)
    assert [spelt(row).strip() for row in lines] == ["Pay:", "or lose", "& go", "on", "now"]
    assert (spelt(lines[1], in_font("Italic")), spelt(lines[1], in_font("Bold"))) == ("or lose", "lose")
    colors = {color for _, color in reading.render(build(folder)[0]).getcolors(10_000)}
    assert {(0, 0, 255), (0, 255, 0)} <= colors


def test_a_gradient_runs_over_the_letters_which_stay_text(card):
    keys = 'size = 60, font = "Bars", fill = { gradient = ["#FF0000", "#0000FF"], angle = 90 }'
    pdf, _ = build(card("H", keys, files={"fonts/x.ttf": bar_font("Bars")}), marks="none")
    image = reading.render(pdf)
    left, top, right, bottom = reading.ink_box(image.crop((0, 0, image.width, int(image.height * 0.9))))
    ends = [reading.pixel(image, (left + right) / 2, y) for y in (top + 0.4, bottom - 0.4)]
    assert ends == [pytest.approx((255, 0, 0), abs=12), pytest.approx((0, 0, 255), abs=12)]
    assert "H" in reading.seen_lines(pdf)
