import json

import pytest

import printkit
from printkit.core import resources
from printkit.faces.drawing import RenderContext
from printkit.faces.fingerprints import Fingerprints
from printkit.sheets.pieces import draw_pieces, flat_pieces
from tests import reading
from tests.sheets.printed import build, color_of, deck, traced


@pytest.mark.parametrize("options", [{}, {"duplex": "fold", "skip": 2, "back_offset": "3,3"}])
def test_single_gives_each_face_a_page_with_its_boxes(write_design, options):
    design = write_design(deck('shape = "rect"\nsize = [88, 63]', 2))
    pdf, entry = build(design, layout="single", bleed=3, box=True, guide=True, **options)
    pages = reading.reader(pdf).pages
    assert [(each["id"], each["side"], each["page"]) for each in entry["pieces"]] == [
        ("1", "front", 1), ("1", "back", 2), ("2", "front", 3), ("2", "back", 4),
    ]  # fmt: skip
    for index, (page, piece) in enumerate(zip(pages, entry["pieces"], strict=True)):
        assert [edge * reading.MM for edge in page.trimbox] == pytest.approx([3, 3, 91, 66], abs=0.01)
        assert [edge * reading.MM for edge in page.bleedbox] == pytest.approx([0, 0, 94, 69], abs=0.01)
        assert traced(pdf, index)[0].bounds == pytest.approx((3, 3, 91, 66), abs=0.01)
        image = reading.render(pdf, index)
        corners = {reading.pixel(image, x, y) for x in (0.3, 93.6) for y in (0.3, 68.6)}
        assert corners == {color_of(int(piece["id"]), piece["side"])}
    assert not any(reading.page_texts(pdf))
    assert sorted(reading.page_sizes(pdf.with_name("box.pdf"))[0]) == pytest.approx([210, 297], abs=0.01)
    assert "print shop" in reading.page_texts(pdf.with_name("guide-en.pdf"))[0]


def test_a_component_keeps_its_own_paper(write_design, tmp_path):
    toml = deck("poker", 1) + 'print = { paper = "a6" }\n'
    toml += '[components.map]\nshape = "rect"\nsize = [400, 500]\nprint = { paper = "A2" }\n'
    toml += '[components.coins]\nshape = "circle"\nsize = 20\n'
    result = printkit.build(write_design(toml), tmp_path / "out", paper="letter", box=False)
    sizes = [reading.page_sizes(result.folder / each.path)[0] for each in result.printouts]
    assert sizes == [pytest.approx(size, abs=0.01) for size in ((105, 148), (420, 594), (215.9, 279.4))]
    files = json.loads((result.folder / "manifest.json").read_text())["files"]
    assert (
        [each.paper for each in result.printouts]
        == [file["paper"] for file in files]
        == ["A6", "A2", "Letter"]
    )
    assert result.printouts[1] == ("map.pdf", "pieces", "en", "card", 1, 1, "none", "A2")
    guide = reading.page_texts(result.folder / "guide-en.pdf")[0]
    assert "1 sheet (A2) of white card" in guide and "map.pdf: print on A2 paper" in guide


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("en", {"sheet", "front", "mm"}),
        ("bg", {"лист", "лице", "мм"}),
        ("fa", {"برگ", "رو", "۵۰"}),
        ("de", {"sheet"}),
    ],
)
def test_the_footer_speaks_the_language_and_shows_the_version(write_design, tmp_path, lang, words):
    toml = f'[game]\nlanguages = ["{lang}"]\nversion = "1.10"\n' + deck("poker", 1)
    pdf, _ = build(write_design(toml), box=False)
    assert words | {"v1.10"} <= {word.text.strip("\u2068\u2069") for word in reading.words(pdf)}
    newer = write_design(toml.replace("1.10", "2"))
    assert printkit.build(newer, tmp_path / "out", changed=True).printouts == ()


def test_the_lid_counts_the_players_that_the_set_is_for(write_design, tmp_path):
    design = write_design("[game]\nplayers = [2, 6]\n" + deck("poker", 3) + 'count = "{{ players }}"')
    folder = printkit.build(printkit.load(design, players=3), tmp_path / "out").folder
    text = " ".join(reading.page_texts(folder / "box.pdf"))
    assert "2–3 players" in text and "2–6" not in text


def test_an_id_with_a_comma_can_be_reprinted(write_design, tmp_path):
    toml = '[components.cards]\nshape = "hex"\nsize = 45\nitems = [{ id = "Bob, the Baker" }, { id = "Bob" }]'
    _, entry = build(write_design(toml), only=["cards:Bob, the Baker"])
    assert [piece["id"] for piece in entry["pieces"]] == ["Bob, the Baker"]


@pytest.mark.parametrize("ink", ["full", "low"])
def test_pieces_drawn_together_look_as_they_do_alone(ink):
    design, looks = printkit.load(resources.EXAMPLES / "honey-hill"), Fingerprints()
    together, alone = (flat_pieces(RenderContext(design, "fa", ink).faces("cards")) for _ in range(2))
    seen = [looks.of(faces) for faces in draw_pieces(together)]
    assert seen == [looks.of(piece.draw()) for piece in alone]
    assert len(set(seen)) > 9
