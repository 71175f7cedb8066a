import json

import numpy as np
import pytest

from tests import reading
from tests.sheets.box.designs import component, game
from tests.sheets.box.folding import fold_box

ABOUT = 'tagline = "Pick the ripest"\ncredit = "By the Pear Club"\nage = 8\nminutes = 30\ncolor = "#205030"'
COVER = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><rect width="4" height="3" fill="#f0f"/></svg>'
)


@pytest.fixture
def build(run, write_design, tmp_path):
    def build(toml, *flags, files=None):
        return run("build", write_design(toml, files), *flags), tmp_path / "output" / "game"

    return build


def text_of(pdf):
    return " ".join(" ".join(reading.page_texts(pdf)).split())


def test_the_box_says_what_the_game_is_and_warns(build):
    outcome, folder = build(game(component(), ABOUT))
    text = text_of(folder / "box.pdf")
    for words in ("Orchard", "Pick the ripest", "By the Pear Club", "2–4 players", "Ages 8+", "30 minutes"):
        assert words in text
    assert "cards × 20" in text
    assert "swallowed or inhaled. Not suitable for children under 6." in text
    assert "box.pdf" in outcome.out and not outcome.err
    assert [file["path"] for file in json.loads((folder / "manifest.json").read_text())["files"]] == [
        "cards.pdf"
    ]


def test_the_first_language_asked_for_is_used_and_persian_is_mirrored(build):
    sides = {}
    for langs, players in (("bg,fa", "играчи"), ("fa,bg", "بازیکن")):
        _, folder = build(game(component(), languages=["en", "bg", "fa"]), "--lang", langs)
        assert players in text_of(folder / "box.pdf") and "players" not in text_of(folder / "box.pdf")
        top = fold_box(folder / "box.pdf")[0].floor.panel
        (initial,) = [letter for letter in top.letters if letter.text == "O"]
        (digit,) = [letter for letter in top.letters if letter.text in "4۴"]
        sides[langs] = initial.at[0] < digit.at[0]
    assert sides == {"bg,fa": True, "fa,bg": False}


def test_the_cover_is_on_the_lid_unless_ink_is_low(build):
    toml, ink = game(component(), ABOUT + '\ncover = "art/cover.svg"'), {}
    for mode in ("full", "low"):
        _, folder = build(toml, "--ink", mode, files={"art/cover.svg": COVER})
        lid, tray = (np.asarray(reading.render(folder / "box.pdf", page, 30), int) for page in (0, 1))
        assert (lid == (255, 0, 255)).all(axis=2).any() == (mode == "full")
        ink[mode] = (255 - lid).sum() + (255 - tray).sum()
    assert ink["low"] < ink["full"] / 4


def test_the_box_grows_with_players_and_thickness(build):
    toml = game(component(count='"{{ 60 * players }}"'))
    volumes = [
        fold_box(build(toml, *flags)[1] / "box.pdf")[1].size.prod()
        for flags in (("--players", 2), ("--players", 4), ("--players", 4, "--thickness", "0.6mm"))
    ]
    assert volumes[0] * 1.5 < volumes[1] < volumes[2] / 1.5


def test_skip_leaves_the_box_alone_and_svg_includes_it(build):
    plain = (build(game(component()))[1] / "box.pdf").read_bytes()
    outcome, folder = build(game(component()), "--skip", 5, "--format", "pdf,svg")
    assert outcome.code == 0 and (folder / "box.pdf").read_bytes() == plain
    assert (folder / "svg" / "box-02.svg").exists()


@pytest.mark.parametrize(("table", "flags"), [("", ["--no-box"]), ("[print]\nbox = false", [])])
def test_the_box_can_be_left_out(build, table, flags):
    outcome, folder = build(game(component(), table), *flags)
    assert (outcome.code, outcome.err) == (0, "")
    assert not (folder / "box.pdf").exists() and "box" not in text_of(folder / "guide-en.pdf")
    assert (build(game(component(), table), "--box")[1] / "box.pdf").exists()


@pytest.mark.parametrize(
    ("pieces", "flags", "told"),
    [
        (component(count=60), ["--thickness", "12mm"], "litres"),
        (component(size=[190, 270], count=2), [], "use --paper a3"),
    ],
)
def test_a_box_that_cannot_be_made_is_one_warning_and_a_note_in_the_guide(build, pieces, flags, told):
    outcome, folder = build(game(pieces), *flags)
    (line,) = outcome.err.splitlines()
    assert outcome.code == 0 and "box.pdf" in line and told in line
    assert not (folder / "box.pdf").exists()
    assert "There is no box to print" in text_of(folder / "guide-en.pdf")


def test_a_title_that_no_font_has_does_not_stop_the_pieces(build):
    outcome, folder = build(game(component()).replace("Orchard", "龍"))
    assert outcome.code == 0 and 'box.pdf: left out, since no font has "龍"' in outcome.err
    assert (folder / "cards.pdf").exists()


def test_a_missing_cover_is_bad_input(build):
    outcome, _ = build(game(component(), 'cover = "art/gone.svg"'))
    assert outcome.code == 2 and "game.cover" in outcome.err


@pytest.mark.parametrize(("count", "said"), [("{{ 5 * players }}", True), ("20", False)])
def test_a_set_for_fewer_than_the_most_players_says_so(run, write_design, tmp_path, count, said):
    design = write_design(f'[components.cards]\nshape = "rect"\nsize = "poker"\ncount = "{count}"')
    assert run("build", design, "--players", 3).code == 0
    words = " ".join(" ".join(reading.page_texts(tmp_path / "output/game/box.pdf")).split())
    assert ("Enough for 3 players" in words) == said
