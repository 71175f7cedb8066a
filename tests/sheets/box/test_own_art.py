"""`[box]` layers and `counted` names, read back from box.pdf."""

import numpy
import pytest

import printkit
from tests.building.translating.translator import fill, own_texts
from tests.reading import page_sizes, page_texts, render, seen_lines
from tests.sheets.box.designs import component, game

RED, GREEN, BLUE, CARD = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0xBE, 0x46, 0x28)
OWN = """
[styles.note]
size = 9
[box]
top = [
  { type = "fill", fill = "#FF0000" },
  { type = "piece", component = "cards", size = [20, 28] },
]
bottom = [
  { type = "fill", fill = "#00FF00" },
  { type = "text", style = "note", text = "Made with pears\\n{{ contents }}\\n{{ warning }}", inset = 8 },
]
side = [
  { type = "fill", fill = "#0000FF" },
  { type = "text", text = "{{ half }} {{ width }}x{{ height }}", color = "white" },
]
"""


@pytest.fixture
def build(write_design, tmp_path):
    def build(toml, **options):
        built = printkit.build(write_design(toml), tmp_path / "out", **options)
        assert built.findings == ()
        return built.folder

    return build


def text_of(pdf):
    return " ".join(" ".join(page_texts(pdf)).split())


def sizes_of(pdf, color):
    """On each page that has the colour, the sides of the box round it."""
    found = []
    for page in range(len(page_sizes(pdf))):
        spots = numpy.argwhere((numpy.asarray(render(pdf, page, 127)) == color).all(axis=2))
        if len(spots):
            found.append(sorted((spots.max(axis=0) - spots.min(axis=0) + 1) / 5))
    return found


def test_layers_fill_their_panels_and_stop_at_the_folds(build):
    folder = build(game(component(), "tagline = 'Ripe'") + OWN)
    pdf, text = folder / "box.pdf", text_of(folder / "box.pdf")
    assert "The tray measures 94 × 82 × 20 mm" in text_of(folder / "guide-en.pdf")
    assert sizes_of(pdf, RED) == [pytest.approx([84, 96], abs=0.5)]
    assert sizes_of(pdf, GREEN) == [pytest.approx([82, 94], abs=0.5)]
    assert sizes_of(pdf, CARD) == [pytest.approx([20, 28], abs=0.8)]
    # Each wall, with 2 mm of bleed past its rim.
    walls = [[84 + 2 * 18, 96 + 2 * 18], [82 + 2 * 22, 94 + 2 * 22]]
    assert sizes_of(pdf, BLUE) == [pytest.approx(size, abs=0.8) for size in walls]
    assert [text.count(wall) for wall in ("lid 96x16", "lid 84x16", "tray 94x20", "tray 82x20")] == [2] * 4
    assert "Made with pears In the box: cards × 20 Warning!" in text
    assert "Ripe" not in text and "glue" in text


def test_a_part_without_layers_keeps_its_usual_art(build):
    folder = build(game(component(), "tagline = 'Ripe'") + '[box]\ntop = [{ type = "text", text = "Mine" }]')
    text = text_of(folder / "box.pdf")
    assert (text.count("Mine"), text.count("Ripe"), text.count("Orchard")) == (1, 1, 9)


@pytest.mark.parametrize(
    ("box", "told"),
    [
        ('side = [{ type = "fill", colour = "red" }]', "box.side[0]"),
        ('top = [{ type = "text", text = "{{ titel }}" }]', "box.top[0].text"),
        ('bottom = ["red"]', "box.bottom[0]: a layer is a table"),
        ('top = { type = "fill" }', "Write [[box.top]]"),
        ("sides = []", 'Did you mean "side"'),
    ],
)
def test_a_fault_is_named_by_its_key(run, write_design, box, told):
    outcome = run("build", write_design(game(component()) + f"[box]\n{box}"))
    assert outcome.code == 2 and told in outcome.err


def test_a_changed_layer_reprints_the_box(build, write_design, tmp_path):
    build(game(component()) + OWN)
    design = write_design(game(component()) + OWN.replace("pears", "plums"))
    assert printkit.build(design, tmp_path / "out", changed=True).replaced == ("box.pdf",)


def test_contents_are_counted_in_each_language(build):
    counted = 'counted = { en = ["card", "cards"], bg = ["карта", "карти"], fa = "کارت" }'
    pieces = component(count=120, more=counted) + component("mat", count=1, more='counted = ["mat", "mats"]')
    pieces += 'name = { en = "Mat", bg = "Подложка", fa = "زیرانداز" }'
    folder = build(game(pieces, languages=["en", "bg", "fa"]))
    assert "In the box: 120 cards, 1 mat" in text_of(folder / "box.pdf")
    assert "120 карти • Подложка × 1" in text_of(folder / "box-bg.pdf")
    assert any("تراک۱۲۰" in "".join(line.split()) for line in seen_lines(folder / "box-fa.pdf", 1))


def test_a_component_with_a_name_of_its_own_does_not_inherit_a_count(build):
    pieces = (
        component(more='counted = ["card", "cards"]') + '[components.aids]\nextends = "cards"\nname = "Aids"'
    )
    assert "20 cards, Aids × 20" in text_of(build(game(pieces)) / "box.pdf")


def test_both_go_through_a_po_file(run, write_design, tmp_path):
    design = write_design(game(component(count=22, more='counted = ["card", "cards"]')) + OWN)
    assert run("translate", design, "--lang", "pl").code == 0
    texts = own_texts(design, "pl")
    (count,) = (text for text in texts if isinstance(text, tuple | list))
    assert [form.split()[-1] for form in count] == ["card", "cards"]
    (pears,) = (text for text in texts if "pears" in text)
    number = count[0].removesuffix("card")
    forms = [number + word for word in ("karta", "karty", "kart")]
    fill(design, "pl", {count: forms, pears: pears.replace("Made with pears", "Z gruszek")})
    text = text_of(printkit.build(design, tmp_path / "out", lang="pl").folder / "box.pdf")
    assert "Z gruszek" in text and "22 karty" in text
