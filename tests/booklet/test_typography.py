import pytest

import printkit
from printkit.sheets.options import PAPERS
from tests.booklet.reading import booklet_files, texts
from tests.reading import ink_box, render

CARDS = 'game.players = [2, 6]\n[components.cards]\nshape = "rect"\nsize = "poker"\n'
CARDS += 'front = [{ type = "fill", fill = "navy" }]\n'


@pytest.mark.parametrize(
    ("count", "players", "told"),
    [("5", 2, "2–6 players"), ("players", 4, "2–4 players"), ("players", 2, "2 players")],
)
def test_the_cover_promises_only_the_players_that_the_set_serves(write_design, count, players, told):
    folder = write_design(CARDS + f'count = "{{{{ {count} }}}}"', {"rules/en.md": "Play."})
    files, _ = booklet_files(printkit.load(folder, players=players), "en", PAPERS["a4"], "full")
    assert " ".join(texts(files["rules-en.pdf"])[0].split()).endswith(f"play {told}")


def test_a_full_page_keeps_clear_of_the_footer_rule(booklet):
    page = render(booklet('{{ picture(piece("cards"), height=62) }}\n\n' * 6, design=CARDS), 1)
    rule = 196.5
    assert rule - 9 < ink_box(page.crop((0, 0, page.width, int((rule - 1) * 150 / 25.4))))[3] < rule - 5.5


def test_a_picture_does_not_open_a_page_without_its_words(booklet):
    picture = '![{}]({{{{ picture(piece("cards"), height=60) }}}})\n\n'
    text = f"{'word ' * 230}\n\n## Step\n\nDo this.\n\n"
    text += f"{picture.format('Before')}{picture.format('After')}{'more ' * 150}"
    (page,) = (page for page in texts(booklet(text, design=CARDS)) if "After" in page)
    assert "Step" in page and "Before" in page
