"""`new --from TABLE` lays out cards from the table's own columns."""

import shutil

import openpyxl
import pytest

import printkit
from printkit.building.from_table import new_from_table
from printkit.core import resources
from tests.reading import page_texts

PICTURE = resources.TEMPLATES / "starter/art/forest.svg"


@pytest.fixture
def first_design(tmp_path):
    """Make a design from a CSV file's text. It must have no finding."""

    def first_design(text, encoding="utf-8"):
        (tmp_path / "cards.csv").write_bytes(text.encode(encoding))
        assert new_from_table(tmp_path / "game", tmp_path / "cards.csv").findings == 0
        return printkit.load(tmp_path / "game")

    return first_design


def printed(design, tmp_path, component="cards"):
    """The text of each front."""
    printkit.build(design, output=tmp_path / "out", box=False, layout="single", duplex="none")
    return [" ".join(page.split()) for page in page_texts(tmp_path / "out/game" / f"{component}.pdf")]


def test_every_column_for_players_prints_and_the_designers_notes_do_not(first_design, tmp_path):
    design = first_design(
        "ID,Card Name,Type,Cost,Attack,Flying,Rarity {{ 7*7 }},Rules,Notes,Amount\n"
        'a,Otter,beast,2,17,yes,rare,"Take **two** fish, then rest.",too strong,2\n'
        "b,Reed,plant,X,,no,,Hide a card from sight.,,1\n"
    )
    otter, copy, reed = printed(design, tmp_path)
    assert otter == copy
    for words in ("Otter", "beast", "17", "Attack", "Flying", "Rarity {{ 7*7 }}: rare", "Take two fish"):
        assert words in otter
    assert "strong" not in otter
    assert "X" in reed and not any(word in reed for word in ("Attack", "Flying", "Rarity"))
    assert len((design.folder / "design.toml").read_text("utf-8").splitlines()) < 60


@pytest.mark.parametrize(
    ("text", "encoding", "languages", "pieces"),
    [
        ("نام کارت,نوع,حمله,تعداد\nسیمرغ,پرنده,۵,۳\nدیو سپید,دیو,۴,۲\n", "utf-8-sig", ("fa",), 5),
        ("Име;Цвят;Сила;Брой\nЗмей;червен;2,5;4\nСамодива;син;1;2\n", "utf-16", ("bg",), 6),
        ("name_en,name_fa\nFox,روباه\nHen,مرغ\n", "utf-8", ("en", "fa"), 2),
        ("Suit,Rank\nred,1\nred,10\ngreen,6\n", "utf-8", ("en",), 3),
        ("Word\nElephant\nPhotosynthesis\n", "utf-8", ("en",), 2),
        ('id,name,game,values,not,Gold\n1,Ash,a,b,c,"1,250"\n1,Elm,a,b,c,"2,500"\n', "utf-8", ("en",), 2),
        ("name," + ",".join("abcdefghijkl") + "\nAsh" + ",12" * 12 + "\n", "utf-8", ("en",), 1),
    ],
)
def test_very_different_tables_pass_the_check(first_design, text, encoding, languages, pieces):
    design = first_design(text, encoding)
    assert (design.languages, design.components["cards"].pieces) == (languages, pieces)


@pytest.mark.parametrize(
    "kinds", ["ant bee cat dog eel fox gnu hen", "red blue green yellow orange purple black white"]
)
def test_each_kind_has_a_colour_that_colour_blind_players_tell_apart(first_design, kinds):
    design = first_design("name,kind\n" + "".join(f"A {kind},{kind}\n" for kind in kinds.split()))
    assert len({item.fields["frame_color"] for item in design.components["cards"].items}) == 8


def test_a_red_card_is_red(first_design):
    design = first_design("Име,Цвят\nВода,син\nОгън,червен\nЛед,#CCDDFF\n")
    colors = [bytes.fromhex(item.fields["frame_color"][1:]) for item in design.components["cards"].items]
    assert [color.index(max(color)) for color in colors] == [2, 0, 2]


def test_long_texts_get_larger_cards(first_design):
    design = first_design(f"name,text,power\nSaga,{'Draw a card and rest. ' * 55},1\n")
    assert design.components["cards"].shape.height == 120


@pytest.mark.parametrize(
    ("cell", "copied_to"),
    [("oak.svg", "art/oak.svg"), ("pics/oak.svg", "pics/oak.svg"), (r"C:\Me\oak.svg", "art/oak.svg")],
)
def test_pictures_beside_the_table_come_along(first_design, tmp_path, cell, copied_to):
    (tmp_path / "pics").mkdir()
    shutil.copy(PICTURE, tmp_path / "pics/oak.svg")
    design = first_design(f"name,image\nOak,{cell}\nElm,\n")
    assert (design.folder / copied_to).read_bytes() == PICTURE.read_bytes()


def test_a_missing_picture_is_a_warning(run, tmp_path):
    (tmp_path / "cards.csv").write_text("name,image\nOak,oak.png\n")
    assert "Read 1 finding:" in run("new", "game", "--from", "cards.csv").out
    assert [finding["code"] for finding in printkit.check("game")["findings"]] == ["placeholder"]


def test_each_sheet_of_a_workbook_is_a_deck(run, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A sheet of notes"])
    for name, header in (("Age 1", "Points"), ("Age 2", "Points"), ("Box", "Size")):
        sheet = book.create_sheet(name)
        for row in (["Name", header], [f"Hut of {name}", 1], ["Mill", 2]):
            sheet.append(row)
    book.save(tmp_path / "My cards.xlsx")
    assert "finding" not in run("new", "game", "--from", "My cards.xlsx").out
    design = printkit.load("game")
    assert list(design.components) == ["age_1", "age_2", "cards-3"]
    assert "Hut of Age 2" in printed(design, tmp_path, "age_2")[0]


@pytest.mark.parametrize("content", [None, b"", b"name,cost\n", b"PK\x03\x04 broken"])
def test_a_table_that_cannot_be_read_leaves_nothing(run, tmp_path, content):
    if content is not None:
        (tmp_path / "cards.xlsx").write_bytes(content)
    code, _, err = run("new", "game", "--from", "cards.xlsx")
    assert code == 2 and err.startswith("error: cards.xlsx") and not (tmp_path / "game").exists()
