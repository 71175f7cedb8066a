import io

import pdfplumber

from tests.booklet.reading import DESIGN, texts

STYLED = DESIGN + '[styles.hot]\ncolor = "#FF0000"\nsize = 40\n[markup]\n"{gold}" = "G"\nBurn = "Fry"\n'


def test_words_take_a_style_of_the_design(booklet):
    pdf = booklet("Burn [a **wet** log]{hot} now, [b]{cold} \\[c]{hot} `[d]{hot}`", design=STYLED)
    with pdfplumber.open(io.BytesIO(pdf)) as document:
        letters = document.pages[1].chars
    red = [letter for letter in letters if tuple(letter["non_stroking_color"]) == (1, 0, 0)]
    assert "".join(letter["text"] for letter in red) == "a wet log"
    assert max(letter["size"] for letter in red) < 15
    assert "Burn a wet log now, [b]{cold} [c]{hot} [d]{hot}" in texts(pdf)[1]


def test_a_mark_that_only_pieces_replace_is_named(attempt):
    (finding,) = attempt("# A\n\nBurn one {gold}.", design=STYLED)[1]
    assert finding.where == "rules/en.md, line 3" and '"{gold}" prints as typed' in finding.message
