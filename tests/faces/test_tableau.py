from printkit.design.tableau import Mark, Tableau
from printkit.faces.tableau import tableau_page
from tests import reading


def test_every_kind_of_mark_prints_its_text_within_the_picture(load):
    marks = (
        Mark("badge", ((0, 0),), text="A"),
        Mark("label", ((30, 0),), text="B"),
        Mark("ring", ((60, -20),), text="C"),
        Mark("line", ((0, 20), (20, 20)), text="D"),
        Mark("arrow", ((-30, 40), (20, 40)), text="Eeeeeeeeeeeeeeee"),
        Mark("frame", ((40, 20), (60, 20), (60, 40)), text="F"),
    )
    page = tableau_page(load(""), Tableau((), marks), "en")
    words = reading.words(reading.pdf_bytes([page]))
    assert sorted(word.text for word in words) == [mark.text for mark in marks]
    assert all(word.left > 10 and word.top > 10 for word in words)
