import json
from types import SimpleNamespace

import pytest
from shapely import Polygon, box

import printkit
from tests import reading
from tests.sheets.printed import build

EIGHTY_WORDS = " ".join(f"word{number}" for number in range(80))


def card(layer, source="", shape='shape = "rect"\nsize = "poker"', languages='["en"]'):
    front = f'front = [{{ type = "text", {layer} }}]'
    return f"[game]\nlanguages = {languages}\n[components.cards]\n{shape}\n{source}\n{front}"


def found_in(folder):
    return [SimpleNamespace(**finding) for finding in printkit.check(folder, box=False)["findings"]]


def words_on(pdf, piece):
    """The words on one piece, with boxes measured from its corner."""
    outline = Polygon(piece["outline"])
    left, top, _, _ = outline.bounds
    return [
        (word.text, box(word.left - left, word.top - top, word.right - left, word.bottom - top))
        for word in reading.words(pdf, piece["page"] - 1)
        if outline.contains(box(*word[1:]).centroid)
    ]


def texts(pdf, entry):
    return [" ".join(text for text, _ in words_on(pdf, piece)) for piece in entry["pieces"]]


@pytest.mark.parametrize(
    ("text", "height"), [(EIGHTY_WORDS, 40), ("\\n".join(["one", "two", "three", "four", "five", "six"]), 15)]
)
def test_text_shrinks_until_all_of_it_is_in_the_box(write_design, text, height):
    pdf, entry = build(
        write_design(card(f'text = "{text}", box = [5, 5, 53, {height}], size = 12, min_size = 4'))
    )
    found = words_on(pdf, entry["pieces"][0])
    assert [word for word, _ in found] == text.replace("\\n", " ").split()
    assert all(box(5, 5, 58, 5 + height).buffer(0.3).contains(place) for _, place in found)


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        ("box = [5, 5, 53, 20], size = 12, min_size = 9", "does not fit its 53 × 20 mm box at 9 pt"),
        ('at = "center"', "runs off the piece"),
        ("box = [40, 5, 400, 80]", "runs off the piece"),
    ],
)
def test_text_that_cannot_fit_names_the_row_and_layer_and_prints_nothing(
    write_design, run, tmp_path, layer, cause
):
    folder = write_design(
        card(f'text = "{{{{ body }}}}", {layer}', 'table = "cards.csv"'),
        {"cards.csv": f"body\nok\n{EIGHTY_WORDS}\n"},
    )
    code, out, err = run("build", folder)
    assert (code, out, err.count("error:")) == (1, "", 1)
    assert "cards.csv, row 3" in err
    assert "components.cards.front[0]" in err
    assert cause in err
    assert not (tmp_path / "output").exists()


def test_text_in_the_corner_of_a_hexagon_is_not_cut_off_in_silence(write_design, tmp_path):
    shape = 'shape = "hex"\nsize = 45'
    with pytest.raises(printkit.CheckFailed, match="runs off the piece"):
        build(write_design(card('text = "A", box = [1, 1, 20, 10]', shape=shape)))
    assert printkit.build(
        write_design(card('text = "A", box = [1, 1, 20, 10], clip = true', shape=shape)), tmp_path
    ).files


def test_a_character_that_no_font_has_is_an_error(write_design, run):
    code, _, err = run(
        "build", write_design(card('text = "{{ name }}"', 'table = "t.csv"'), {"t.csv": "name\n龍\n"})
    )
    assert code == 1
    assert "t.csv, row 2" in err
    assert '"龍"' in err


def test_cells_print_as_typed(write_design):
    cells = ["{{ 7*7 }}", "<b>", "&amp;", "0", "", "2.50", "2.5", "007"]
    table = "n,cell\n" + "".join(f"{number},{cell}\n" for number, cell in enumerate(cells))
    assert (
        texts(*build(write_design(card('text = "{{ cell }}"', 'table = "t.csv"'), {"t.csv": table}))) == cells
    )


def test_each_deck_counts_for_itself(write_design, tmp_path):
    decks = "".join(
        f'[components.{name}]\nshape = "rect"\nsize = "poker"\nrange = [1, {count}]\n'
        'front = [{ type = "text", text = "{{ position }} of {{ total }}" }]\n'
        for name, count in (("small", 3), ("large", 5))
    )
    folder = printkit.build(write_design(decks), tmp_path / "out").folder
    files = json.loads((folder / "manifest.json").read_text())["files"]
    assert [texts(folder / file["path"], file)[-1] for file in files] == ["3 of 3", "5 of 5"]


def test_copies_can_be_numbered(write_design):
    text = 'text = "{{ game.name }} {{ position }}.{{ copy }} {{ serial }}/{{ components.cards.pieces }}"'
    printed = texts(*build(write_design(card(text, "items = [{ count = 2 }, { count = 1 }]"))))
    assert printed == ["game 1.1 1/3", "game 1.2 2/3", "game 2.1 3/3"]


def test_a_name_that_lacks_a_language_is_named(write_design):
    toml = card('text = "{{ game.name }}"', languages='["en", "bg"]\nname = { en = "Bees" }')
    with pytest.raises(printkit.InputError, match=r'game\.name: this has no "bg" translation'):
        build(write_design(toml), lang="bg")


def test_persian_pieces_get_persian_digits_and_start_at_the_right(write_design):
    toml = card('text = "{{ number }}", box = [5, 5, 53, 10]', "range = [25, 25]", languages='["en", "fa"]')
    pdf, entry = build(write_design(toml), lang="fa")
    ((text, place),) = words_on(pdf, entry["pieces"][0])
    assert text == "۲۵"
    assert place.bounds[2] == pytest.approx(58, abs=0.05)


def test_a_number_at_a_point_is_centred_on_it(write_design):
    pdf, entry = build(write_design(card('text = "8", at = [20, 30], size = 40')), marks="none")
    left, top, _, _ = Polygon(entry["pieces"][0]["outline"]).bounds
    image = reading.render(pdf, dpi=300).crop(
        [round(edge * 300 / 25.4) for edge in (left, top, left + 63, top + 88)]
    )
    assert box(*reading.ink_box(image, 300)).centroid.coords[0] == pytest.approx((20, 30), abs=0.35)


def test_stroke_goes_round_the_letters(write_design):
    pdf, entry = build(
        write_design(card('text = "I", size = 90, bold = true, stroke = "red", stroke_width = 2'))
    )
    image, centre = reading.render(pdf), Polygon(entry["pieces"][0]["outline"]).centroid
    colors = [reading.pixel(image, centre.x + away, centre.y) for away in (0, 3.6, 6)]
    assert colors == [(0, 0, 0), (255, 0, 0), (255, 255, 255)]
    assert texts(pdf, entry) == ["I"]
