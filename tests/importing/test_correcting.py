"""The list of places: corrected by a person, saved with the design, and imported again."""

import json
import pickle

import pytest
from msgspec.structs import replace

import printkit
from printkit.core import resources
from printkit.importing.finding import even_grid, find_places, with_backs
from printkit.importing.messages import ImportRefused
from printkit.importing.places import Options, plan_from_json, plan_to_json
from printkit.importing.sources import open_sources
from printkit.importing.writing import suits_low_ink, write_import
from tests.importing.sheets import imported, picture, saved


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_person_moves_a_cut_marks_backs_and_skips_a_page(sheets, tmp_path):
    sources = open_sources([sheets().add([0, 1, 2]).add([5, 4, 3]).add([6, 7]).save()])
    plan = plan_from_json(plan_to_json(find_places(sources).plan))
    places = [replace(place, side="back") if place.page == 2 else place for place in plan.places]
    places[0] = replace(places[0], box=places[1].box)
    steps = []
    plan = replace(plan, places=places, skipped=[3])
    result = write_import(sources, plan, tmp_path / "deck", lambda *step: steps.append(step))
    assert imported(tmp_path / "deck") == ((63, 88), [(1, 4, 2), (2, 5, 1)])
    assert [(finding.code, finding.pages) for finding in result.findings] == [("backs-unused", [2])]
    assert steps[-1] == (2, 2)
    assert not suits_low_ink(printkit.load(tmp_path / "deck"))
    assert suits_low_ink(printkit.load(resources.TEMPLATES / "starter"))


def test_typed_numbers_and_a_choice_of_backs(sheets, tmp_path):
    sources = open_sources([sheets().add([0, 1], style="white").add([None, 4, 3], style="white").save()])
    grid = {"size": (63, 88), "grid": (3, 3), "origin": (10.5, 16.5)}
    places = even_grid(sources, 1, **grid) + even_grid(sources, 2, **grid, first_id=10)
    plan = replace(find_places(sources, Options(pages=[(1, 1)])).plan, places=places, skipped=[])
    write_import(sources, with_backs(sources, plan, "mirrored"), tmp_path / "deck")
    assert imported(tmp_path / "deck") == ((63, 88), [(0, 3, 1), (1, 4, 1)])
    with pytest.raises(ImportRefused, match="runs off page 1"):
        even_grid(sources, 1, size=(63, 88), grid=(1, 1), origin=(-20, 16.5))


def test_a_refusal_has_a_code_and_values_and_leaves_nothing(sheets, tmp_path):
    with pytest.raises(ImportRefused) as refusal:
        open_sources([sheets(encrypt="secret").add([0], style="plain").save()])
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (copy.code, copy.values, str(copy)) == ("locked", {"file": "Old Town.pdf"}, str(refusal.value))
    with pytest.raises(ImportRefused) as refusal:
        find_places(open_sources([sheets(page=(2000, 1000)).add([0], style="plain").save()]))
    assert (refusal.value.code, refusal.value.values["width"]) == ("page-too-large", 2000)
    sources = open_sources([sheets().rules().save()])
    plan, findings, _ = find_places(sources)
    assert [finding.code for finding in findings] == ["nothing-found"]
    with pytest.raises(ImportRefused) as refusal:
        write_import(sources, plan, tmp_path / "deck")
    assert (refusal.value.code, (tmp_path / "deck").exists()) == ("nothing-found", False)


def test_the_saved_list_is_edited_and_imported_again(sheets, run, tmp_path):
    pdf = sheets().add([0, 1, 2]).save()
    run("import", pdf, "deck")
    first = files_in(tmp_path / "deck")
    assert not any(str(tmp_path).encode() in data for data in first.values())
    assert run("import", pdf, "deck").err == ""
    assert files_in(tmp_path / "deck") == first
    plan = json.loads((tmp_path / "deck/import.json").read_text())
    assert plan["format"] == 1
    del plan["places"][0]
    plan["places"][0]["copies"] = 4
    (tmp_path / "deck/import.json").write_text(json.dumps(plan))
    assert run("import", pdf.rename(tmp_path / "moved.pdf"), "deck").err == ""
    assert imported(tmp_path / "deck")[1] == [(1, 4), (2, 1)]
    assert sorted(path.name for path in (tmp_path / "deck/art/cards").iterdir()) == [
        "front-002.jpg",
        "front-003.jpg",
    ]


def test_a_repeated_import_keeps_every_change_of_the_user(sheets, run, tmp_path):
    pdf = (
        sheets()
        .add([0, 1, 2, 3], (2, 2), gap=6, bleed=3, style="plain")
        .add([4], (2, 2), gap=6, bleed=3)
        .save()
    )
    deck = tmp_path / "deck"
    run("import", pdf, deck, "--pages", "1")
    edit(deck / "design.toml", "players = [2, 4]", "# Mine\nplayers = [1, 6]")
    edit(deck / "design.toml", 'shape = "rect"', 'shape = "rect"\nradius = 3')
    rows = ["file;count;note", *(f"art/cards/front-00{n}.png;{n};mine {n}" for n in (3, 1, 2))]
    (deck / "cards.csv").write_text("\r\n".join(rows), "utf-8-sig")
    (deck / "art/cards/front-002.png").write_bytes(saved(picture(8)))
    (deck / "notes.txt").write_text("mine")

    again = run("import", pdf, deck, "--size", "poker")
    assert "your change to art/cards/front-002.png is kept" in again.err
    design = printkit.load(deck)
    cards = design.components["cards"]
    assert (cards.shape.width, cards.shape.height, cards.shape.radius) == (63, 88, 3)
    assert design.player_range == (1, 6) and "# Mine" in (deck / "design.toml").read_text()
    listed = [(item.fields["file"][-7:-4], item.copies, str(item.fields["note"])) for item in cards.items]
    assert listed == [("003", 3, "mine 3"), ("001", 1, "mine 1"), ("002", 2, "mine 2"), ("005", 1, "")]
    assert (deck / "art/cards/front-002.png").read_bytes() == saved(picture(8))
    assert (deck / "notes.txt").read_text() == "mine"
    assert json.loads((deck / "import-before.json").read_text())["skipped"] == [2]


def test_a_picture_that_the_user_deleted_stays_out(run, tmp_path):
    (tmp_path / "in").mkdir()
    for card, name in enumerate(["a.png", "b.png"]):
        (tmp_path / "in" / name).write_bytes(saved(picture(card)))
    run("import", "in", "deck", "--size", "bridge")
    (tmp_path / "deck/art/cards/a.png").unlink()
    (tmp_path / "in/c.png").write_bytes(saved(picture(2)))
    assert run("import", "in", "deck").code == 0
    cards = printkit.load("deck").components["cards"]
    assert ([item.fields["name"] for item in cards.items], cards.shape.width) == (["b", "c"], 57)

    # A count that no name gives needs a table, which takes in the user's own picture.
    (tmp_path / "deck/art/cards/mine x2.png").write_bytes(saved(picture(3)))
    plan = json.loads((tmp_path / "deck/import.json").read_text())
    plan["places"][1]["copies"] = 5
    (tmp_path / "deck/import.json").write_text(json.dumps(plan))
    run("import", "in", "deck")
    assert imported(tmp_path / "deck")[1] == [(1, 5), (2, 1), (3, 2)]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"format": 1', '"format": 2', "newer printkit"),
        ('"turn": 0', '"turn": 45', "places[0].turn"),
        ('"page": 1', '"page": 7', "place 1"),
        ('"art/cards/front-001.jpg": [', '"../../Old Town.pdf": [', "no file of ours"),
    ],
)
def test_a_list_that_cannot_be_used_changes_nothing(sheets, run, tmp_path, old, new, told):
    pdf = sheets().add([0, 1]).save()
    run("import", pdf, "deck")
    edit(tmp_path / "deck/import.json", old, new)
    before = files_in(tmp_path)
    outcome = run("import", pdf, "deck")
    assert (outcome.code, files_in(tmp_path)) == (2, before)
    assert told in outcome.err


def test_another_game_never_replaces_an_import(sheets, run, tmp_path):
    run("import", sheets().add([0, 1]).save(), "deck")
    outcome = run("import", sheets("other.pdf").add([2, 3]).save(), "deck")
    assert outcome.code == 2 and "Old Town.pdf" in outcome.err
    assert imported(tmp_path / "deck")[1] == [(0, 1), (1, 1)]
