"""Legends, lists of items and labelled pieces follow the design."""

import pytest

from tests.booklet.reading import centre_of, image, texts, words
from tests.booklet.test_page_layout import read

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
<path d="M0 0H9V9H0z" fill="currentColor"/></svg>"""
ART = {f"art/{name}.svg": ICON for name in ("coin", "big-gem", "seal")}
DESIGN = """
[styles]
green = { color = "#00FF00" }

[components.cards]
name = "Animals"
shape = "rect"
size = [50, 70]
items = [
  { name = "Otter", effect = "Gain **two** :coin: now", count = 2 },
  { name = "Heron", effect = "Lose a :big-gem: now" },
  { name = "Otter", effect = "Gain **two** :coin: now" },
]
front = [
  { type = "rect", box = [3, 3, 8, 8], fill = "#FF0000", name = "cost" },
  { type = "stack", box = [30, 50, 15, 15], layers = [
    { type = "rect", size = 8, fill = "#0000FF", name = "big-prize" },
  ] },
  { type = "text", text = "{{ effect }}", markup = true, box = [4, 25, 42, 20] },
  { type = "text", text = "Made at home", at = [25, 20] },
]
back = [{ type = "image", file = "art/seal.svg", size = 6, name = "seal" }]
"""


def test_a_legend_shows_icons_and_names_those_that_it_lacks(attempt):
    text = '# Icons\n\n{{ legend(coin="One **gold**") }}\n\n{{ legend(big_gem="A gem") }}'
    files, (finding,) = attempt(text, design=DESIGN, files=ART)
    assert (finding.code, finding.where) == ("booklet-legend", "rules/en.md, line 3")
    assert ":seal:" in finding.message
    assert "One gold A gem" in texts(files["rules-en.pdf"])[2]
    assert attempt(text.replace('gem")', 'gem", seal=none)'), design=DESIGN, files=ART)[1] == []


def test_a_legend_of_an_icon_without_art_is_an_error(attempt):
    files, (finding,) = attempt('A\n\n{{ legend(con="x") }}', design=DESIGN, files=ART)
    assert not files and finding.where == "rules/en.md, line 3" and 'Did you mean "coin"' in finding.message


def test_an_icon_takes_the_colour_of_its_words(booklet):
    page = image(booklet("Take [:coin:]{green}.", design=DESIGN, files=ART), 1)
    assert centre_of(page, GREEN)


def test_a_reference_lists_each_different_item_once(booklet):
    page = texts(booklet('{{ reference("cards") }}', design=DESIGN, files=ART))[1]
    assert "Otter × 3 Gain two now" in page and "Heron × 1 Lose a now" in page
    # What every card says is only in the pictures.
    assert (page.count("Otter"), page.count("Made at home")) == (1, 2)


def test_a_reference_takes_ids_and_fields(booklet, attempt):
    page = texts(booklet('{{ reference("cards", [2], name="effect", text=[]) }}', design=DESIGN, files=ART))[
        1
    ]
    assert "Lose a :big-gem: now" in page and "×" not in page and "Gain" not in page
    (finding,) = attempt('{{ reference("cards", text="efect") }}', design=DESIGN, files=ART)[1]
    assert 'Did you mean "effect"' in finding.message


@pytest.mark.parametrize("box", ["3, 3", "39, 28", "20, 2"])
def test_the_letters_of_an_anatomy_follow_the_layers(booklet, box):
    design = DESIGN.replace("[3, 3, 8, 8]", f"[{box}, 8, 8]")
    text = '{{ anatomy("cards", 2, cost="Pay", big_prize="Win") }}'
    pdf = booklet(text, design=design, files=ART)
    found, page = words(pdf, 1), image(pdf, 1)
    for letter, color in (("A", RED), ("B", BLUE)):
        x, y = centre_of(page, color)
        # The same letter stands in the key, further along.
        label = min(
            (word for word in read(pdf, 1, "words") if word["text"] == letter), key=lambda word: word["x0"]
        )
        across = abs((label["x0"] + label["x1"]) / 2 - x)
        down = abs((label["top"] + label["bottom"]) / 2 - y)
        assert min(across, down) < 2 and max(across, down) < 55
    assert found["Pay"]["top"] < found["Win"]["top"] and found["Pay"]["x0"] > centre_of(page, BLUE)[0]


def test_an_anatomy_names_a_layer_that_is_not_there(attempt):
    text = '{{ anatomy("cards", side="back", seal="Ours", cost="Pay") }}'
    files, (finding,) = attempt(text, design=DESIGN, files=ART)
    assert finding.code == "booklet-reference" and '"cost"' in finding.message
    assert "Ours" in texts(files["rules-en.pdf"])[2] and "Pay" not in texts(files["rules-en.pdf"])[2]


def test_a_part_among_words_is_refused(attempt):
    (finding,) = attempt("See {{ contents() }} here.")[1]
    assert finding.level == "error" and "contents() must stand alone" in finding.message
