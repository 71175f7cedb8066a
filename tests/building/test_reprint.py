import json

import pytest

from tests import reading
from tests.sheets.printed import build, deck, outlines

DESIGN = """
    [components.cards]
    shape = "rect"
    size = "poker"
    table = "cards.csv"
    front = [{ type = "text", text = "{{ name }}" }, { type = "image", file = "art/a.svg", box = [1, 1, 9, 9], when = "name == 'Elf'" }]
    back = [{ type = "fill", fill = "navy" }]
    [components.coins]
    shape = "circle"
    size = 20
    count = 2
"""  # noqa: E501
ART = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0h1v1z" fill="{}"/></svg>'


@pytest.fixture
def game(write_design, run):
    folder = write_design(
        DESIGN, {"cards.csv": "name,count,note\nElf,1,\nOrc,2,\nImp,1,\n", "art/a.svg": ART.format("red")}
    )
    assert run("build", folder, "--no-box").code == 0
    return folder


def reprinted(run, *args):
    """The (component, id, copy) of each reprinted front, and of each piece to throw away."""
    code, out, err = run("build", *args, "--json")
    assert code == 0, err
    (result,) = json.loads(out)["designs"]
    with open(f"{result['folder']}/manifest.json") as file:  # noqa: PTH123
        files = json.load(file)["files"]
    fronts = [
        (file["component"], each["id"], each["copy"])
        for file in files
        for each in file["pieces"]
        if each["side"] == "front"
    ]
    return fronts, [(each["component"], each["id"], each["copy"]) for each in result["discard"]]


def test_only_packs_the_named_pieces_with_their_backs_and_leaves_the_full_set(run, tmp_path):
    assert run("build", "hexged", "--lang", "en", "--no-box").code == 0
    home = tmp_path / "output/hexged"
    before = {path: path.read_bytes() for path in home.iterdir()}
    fronts, _ = reprinted(run, "hexged", "--only", "cards:17,40-42")
    assert [name for _, name, _ in fronts] == ["17", "40", "41", "42"]
    assert len(reading.page_sizes(home / "reprint/cards.pdf")) == 2
    assert {"17", "40", "41", "42"} <= set(reading.page_texts(home / "reprint/cards.pdf")[0].split())
    assert before == {path: path.read_bytes() for path in home.iterdir() if path.is_file()}


def test_only_takes_several_components_and_each_reprint_replaces_the_last(game, run, tmp_path):
    fronts, _ = reprinted(run, game, "--only", "cards:2,coins")
    assert fronts == [("cards", "2", 1), ("cards", "2", 2), ("coins", "1", 1), ("coins", "1", 2)]
    reprinted(run, game, "--only", "coins")
    assert not (tmp_path / "output/game/reprint/cards.pdf").exists()


def test_only_takes_names_as_well_as_ids(game, run):
    fronts, _ = reprinted(run, game, "--only", "cards:imp,Elf")
    assert fronts == [("cards", "1", 1), ("cards", "3", 1)]
    assert 'Did you mean "Orc"?' in run("build", game, "--only", "cards:Orcc").err


def test_the_summary_tells_ids_from_counts_and_an_old_reprint_from_the_full_set(game, run):
    assert run("build", game, "--only", "coins").code == 0
    (game / "cards.csv").write_text("name,count,note\nElf,1,\nOgre,2,\nImp,1,\n")
    out = run("build", game, "--changed", "--set", "components.coins.count=1").out
    assert 'Throw away the old cards: "Orc" (id 2, 2 copies)' in out
    assert "Throw away the old coins: id 1 (all but 1)" in out
    assert "Removed from the earlier reprint: coins.pdf" in out


@pytest.mark.parametrize(
    ("table", "new", "old"),
    [
        ("Elf,1,unprinted\nOrc,2,\nImp,1,", [], []),
        ("Elf,1,\nOgre,2,\nImp,1,", [("2", 1), ("2", 2)], [("2", 1), ("2", 2)]),
        ("Bat,1,\nElf,1,\nOrc,2,\nImp,1,", [("1", 1)], []),
        ("Elf,1,\nOrc,3,", [("2", 3)], [("3", 1)]),
        ("Elf,1,\nOrc,1,\nImp,1,", [], [("2", 2)]),
    ],
)
def test_changed_packs_new_looks_and_lists_the_old_ones(game, run, table, new, old):
    (game / "cards.csv").write_text(f"name,count,note\n{table}\n")
    expected = [("cards", *piece) for piece in new], [("cards", *piece) for piece in old]
    assert reprinted(run, game, "--changed") == expected
    # The comparison is still with the full build, whatever the paper.
    assert reprinted(run, game, "--changed", "--paper", "letter") == expected


def test_changed_sees_edited_art_a_new_back_and_a_removed_component(game, run):
    (game / "art/a.svg").write_text(ART.format("blue"))
    assert reprinted(run, game, "--changed")[0] == [("cards", "1", 1)]
    assert 'Throw away the old cards: "Elf" (id 1)' in run("build", game, "--changed").out
    (game / "design.toml").write_text(DESIGN.replace("navy", "teal").partition("[components.coins]")[0])
    new, old = reprinted(run, game, "--changed")
    assert (len(new), [component for component, _, _ in old]) == (4, ["cards"] * 4 + ["coins"] * 2)


def test_renaming_a_component_reprints_only_what_looks_different(game, run):
    (game / "design.toml").write_text(DESIGN.replace("components.cards", "components.heroes"))
    assert reprinted(run, game, "--changed") == ([], [])
    (game / "cards.csv").write_text("name,count,note\nElf,1,\nOrc,2,\nBat,1,\n")
    for _ in range(2):
        assert reprinted(run, game, "--changed") == ([("heroes", "3", 1)], [("heroes", "3", 1)])
    (game / "design.toml").write_text(DESIGN)
    assert reprinted(run, game, "--since", "2") == ([], [])


def test_a_full_build_removes_the_reprint_but_not_a_file_of_the_user(game, run, tmp_path):
    reprints = tmp_path / "output/game/reprint"
    reprinted(run, game, "--only", "coins")
    assert run("build", game).code == 0
    assert not reprints.exists()
    reprinted(run, game, "--only", "coins")
    (reprints / "mine.txt").write_text("mine")
    assert run("build", game).code == 0
    assert [path.name for path in reprints.iterdir()] == ["mine.txt"]


def test_a_link_in_place_of_the_reprint_folder_is_not_followed(game, run, tmp_path):
    (tmp_path / "away").mkdir()
    (tmp_path / "output/game/reprint").symlink_to(tmp_path / "away")
    assert run("build", game, "--only", "coins").code == 2
    assert not list((tmp_path / "away").iterdir())


def test_an_altered_manifest_is_refused_and_not_misread(game, run, tmp_path):
    (tmp_path / "output/game/.printkit-history.json").unlink()
    path = tmp_path / "output/game/manifest.json"
    path.write_text(path.read_text().replace('"front"', '"Front"'))
    assert "cannot be read" in run("build", game, "--changed").err


@pytest.mark.parametrize("history", [None, "{", '{"format": 1}', '{"format": 99, "records": []}'])
def test_changed_needs_a_sound_earlier_build(game, run, tmp_path, history):
    (tmp_path / "output/game/manifest.json").unlink()
    path = tmp_path / "output/game/.printkit-history.json"
    path.unlink() if history is None else path.write_text(history)
    code, _, err = run("build", game, "--changed")
    assert code == 2
    assert "un a full build" in err or "Upgrade printkit" in err


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_skip_uses_the_places_that_the_full_build_left_empty(write_design, paper):
    folder = write_design(deck("poker", 12))
    _, full = build(folder, paper=paper)
    _, part = build(folder, paper=paper, only="cards:1-3", skip=7)
    for page, side in ((1, "front"), (2, "back")):
        assert outlines(part, page, side) == outlines(full, page, side)[7:]
    assert outlines(part, 3) == outlines(full, 1)[:1]


@pytest.mark.parametrize("request_", ["cards:1,3,", "cards: 1, 3", "cards:۱،۳"])
def test_only_reads_a_list_as_people_type_it(game, run, request_):
    assert reprinted(run, game, "--only", request_, "--format", "pdf, svg,")[0] == [
        ("cards", "1", 1),
        ("cards", "3", 1),
    ]


@pytest.mark.parametrize(("request_", "message"), [("cards:1 3", "Write 1,3."), (",", "no component")])
def test_only_names_what_is_wrong_with_a_list(game, run, request_, message):
    code, _, err = run("build", game, "--only", request_)
    assert (code, message in err) == (2, True)
