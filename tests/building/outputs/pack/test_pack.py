"""The pack, read back as a printer would put it on paper."""

import zipfile
from contextlib import nullcontext

import numpy
import pytest

import printkit
from printkit.building.outputs.pack import plan_packs
from printkit.building.plan import BuildPlan
from printkit.building.sequence import piece_stacks
from printkit.building.settings import Settings
from tests.reading import page_sizes, page_texts, reader, render
from tests.sheets.printed import without_guides

DPI = 50.8
RULES = {"rules/en.md": "# Aim\n\nPick apples.", "rules/fa.md": "# هدف\n\nسیب بچینید."}
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
CYAN, MAGENTA, NAVY, MAROON = (0, 255, 255), (255, 0, 255), (0, 0, 128), (128, 0, 0)


def component(name, size, count, front, back=None, more="", shape="rect"):
    def fill(color):
        return '[{{ type = "fill", fill = "#{:02X}{:02X}{:02X}" }}]'.format(*color)

    keys = f'shape = "{shape}"\nsize = {size}\ncount = {count}\nfront = {fill(front)}\n{more}\n'
    return f"[components.{name}]\n{keys}" + (f"back = {fill(back)}\n" if back else "")


SMALL = (
    component("cards", [60, 80], 2, RED, BLUE)
    + component("coins", 20, 5, GREEN, YELLOW, shape="circle")
    + component("tiles", 25, 3, CYAN, shape="hex")
)


@pytest.fixture
def pack(write_design, tmp_path):
    def pack(toml, files=None, guides=False, **options):
        with nullcontext() if guides else without_guides():
            built = printkit.build(
                write_design(toml, files), tmp_path / "out", pack=True, box=False, **options
            )
        return {path.name: path for path in (built.folder / "pack").glob("*.*")}

    return pack


def ink(pdf, page, color):
    """Where the page has this colour, at two pixels to the millimetre."""
    return (numpy.asarray(render(pdf, page, DPI)) == color).all(axis=2)


def centre(mask):
    return numpy.argwhere(mask).mean(axis=0)[::-1] / 2


def flip_of(pdf):
    return reader(pdf).trailer["/Root"]["/ViewerPreferences"].get("/Duplex")


def assert_backs_behind(pdf, pairs):
    """Turns each back over as the file's own preference tells a printer to."""
    sizes, seen = page_sizes(pdf), set()
    assert len(sizes) % 2 == 0 and len(set(sizes)) == 1
    sideways = (sizes[0][0] < sizes[0][1]) == (flip_of(pdf) == "/DuplexFlipLongEdge")
    for page in range(0, len(sizes), 2):
        for front, back in pairs:
            above, below = ink(pdf, page, front), numpy.flip(ink(pdf, page + 1, back), int(sideways))
            assert above.any() == below.any()
            if above.any():
                seen.add(front)
                assert centre(above) == pytest.approx(centre(below), abs=0.6)
                assert (above & below).sum() > 0.9 * above.sum()
    assert seen == {front for front, _ in pairs}


def test_each_kind_of_paper_and_setting_has_one_file(pack):
    toml = (
        component("cards", [63, 88], 18, RED, BLUE)
        + component("more", [63, 88], 9, GREEN, BLUE)
        + component("aids", [190, 270], 1, RED)
        + component("board", [190, 270], 1, RED, more='stock = "board"')
        + component("folded", [80, 130], 2, RED, BLUE, more='print.duplex = "fold"')
    )
    files = pack(toml, {"rules/en.md": RULES["rules/en.md"]})
    assert {
        name: (len(page_sizes(path)), flip_of(path)) for name, path in files.items() if ".pdf" in name
    } == {
        "card-a4-long-edge.pdf": (6, "/DuplexFlipLongEdge"),
        "card-a4-one-side.pdf": (1, None),
        "board-a4-one-side.pdf": (1, None),
        "light-card-a4-one-side.pdf": (1, None),
        "paper-a4-short-edge.pdf": (2, "/DuplexFlipShortEdge"),
    }
    preferences = reader(files["card-a4-one-side.pdf"]).trailer["/Root"]["/ViewerPreferences"]
    assert preferences["/PrintScaling"] == "/None"


@pytest.mark.parametrize("duplex", ["long", "short"])
def test_backs_stay_behind_their_fronts_when_pages_lie_both_ways(pack, duplex):
    toml = component("tall", [63, 88], 16, RED, BLUE) + component("wide", [130, 90], 3, GREEN, YELLOW)
    files = pack(toml, duplex=duplex)
    own = [page_sizes(files["game.zip"].parents[1] / name)[0] for name in ("tall.pdf", "wide.pdf")]
    assert own[0] == pytest.approx(own[1][::-1])
    assert_backs_behind(files[f"card-a4-{duplex}-edge.pdf"], [(RED, BLUE), (GREEN, YELLOW)])


@pytest.mark.parametrize(("duplex", "paper"), [("long", "a4"), ("short", "letter")])
def test_small_components_share_a_sheet_with_their_backs_behind(pack, duplex, paper):
    files = pack(SMALL, duplex=duplex, paper=paper)
    shared = files.pop(f"card-{paper}-{duplex}-edge.pdf")
    assert (list(files), len(page_sizes(shared))) == (["game.zip"], 2)
    assert_backs_behind(shared, [(RED, BLUE), (GREEN, YELLOW)])
    for name, color in (("cards", RED), ("coins", GREEN), ("tiles", CYAN)):
        alone = ink(shared.parents[1] / f"{name}.pdf", 0, color).sum()
        assert ink(shared, 0, color).sum() == pytest.approx(alone, rel=0.03)
        assert name in page_texts(shared)[0]


def test_one_straight_cut_parts_any_two_components_of_a_shared_sheet(pack):
    colors = RED, GREEN, BLUE, YELLOW, CYAN, MAGENTA, NAVY, MAROON
    sizes = [60, 80], [30, 30], [20, 50], [70, 25], [15, 15], [40, 40], [33, 21], [12, 60]
    toml = "".join(component(f"c{at}", size, 1 + at % 2, colors[at]) for at, size in enumerate(sizes))
    shared = pack(toml)["card-a4-one-side.pdf"]
    assert len(page_sizes(shared)) == 1
    spots = [numpy.argwhere(ink(shared, 0, color)) / 2 for color in colors]
    for at, one in enumerate(spots):
        # Margin, less bleed.
        assert one.min() >= 3.5 and ((297, 210) - one.max(axis=0)).min() >= 3.5
        for other in spots[:at]:
            assert max(*(one.min(axis=0) - other.max(axis=0)), *(other.min(axis=0) - one.max(axis=0))) >= 7.5


def test_a_back_offset_moves_shared_and_turned_backs_alike(pack):
    toml = component("wide", [130, 90], 4, MAGENTA, NAVY) + SMALL

    def backs(**options):
        pdf = pack(toml, **options)["card-a4-long-edge.pdf"]
        return numpy.array(
            [centre(ink(pdf, page, color)) for page, color in ((1, NAVY), (3, BLUE), (3, YELLOW))]
        )

    plain = backs()
    assert (backs(back_offset="3mm,-1mm") - plain).tolist() == [pytest.approx([3, -1], abs=0.3)] * 3


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ('stock = "board"', 'stock = "board"\nprint.thickness = "3mm"', {}),
        ('stock = "paper"', "", {}),
        ("", "", {"marks": "silhouette"}),
        ("", "", {"skip": 1}),
    ],
)
def test_sheets_are_not_shared_where_that_would_spoil_them(pack, first, second, options):
    files = pack(
        component("a", 20, 2, RED, None, first, "hex") + component("b", 20, 2, BLUE, None, second, "hex"),
        **options,
    )
    assert sum(len(page_sizes(path)) for name, path in files.items() if ".pdf" in name) == 2


def test_the_zip_holds_the_pack_the_guides_and_the_rules_and_never_changes(pack):
    toml = 'game.languages = ["en", "fa"]\n' + SMALL
    path = pack(toml, RULES, guides=True)["game.zip"]
    first = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        sources = {
            "01-card-a4-long-edge.pdf": "pack/card-a4-long-edge.pdf",
            "02-paper-a4-short-edge.pdf": "pack/paper-a4-short-edge.pdf",
            "02-paper-a4-short-edge-fa.pdf": "pack/fa/paper-a4-short-edge.pdf",
            "rules-en.pdf": "rules-en.pdf",
            "rules-fa.pdf": "rules-fa.pdf",
        }
        assert sorted(archive.namelist()) == sorted(["guide-en.pdf", "guide-fa.pdf", *sources])
        for name, source in sources.items():
            assert archive.read(name) == (path.parents[1] / source).read_bytes()
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
    assert pack(toml, RULES, guides=True)["game.zip"].read_bytes() == first


def test_a_reprint_has_no_guide_so_its_zip_holds_the_machines_notes(pack):
    with zipfile.ZipFile(pack(SMALL, marks="silhouette", only="coins")["game.zip"]) as archive:
        assert archive.namelist() == ["cut/README.txt", "01-card-a4-long-edge.pdf", "cut/coins-01.dxf"]


def test_a_reprint_has_a_pack_of_its_own_pieces(pack):
    (pdf,) = (path for name, path in pack(SMALL, only="coins").items() if ".pdf" in name)
    assert (pdf.parents[1].name, ink(pdf, 0, GREEN).any(), ink(pdf, 0, RED).any()) == ("reprint", True, False)


def test_the_plan_says_what_the_files_hold(write_design):
    design = printkit.load(write_design(component("deck", [63, 88], 9, RED, BLUE) + SMALL))
    build = BuildPlan(design, Settings(design, {}))
    build.stacks = piece_stacks(build, "en")
    (file,), saved, panels = plan_packs(build)["en"]
    assert (file.path, file.paper_needed, saved.total()) == ("pack/card-a4-long-edge.pdf", 2, 2)
    assert {name for name, _ in panels} == {"cards", "coins", "tiles"}
    assert all(sheet.form.width * sheet.form.height < 210 * 297 for sheet in panels.values())
    assert file.holds == {"deck.pdf": [1, 2], "cards.pdf": [3, 4], "coins.pdf": [3, 4], "tiles.pdf": [3, 4]}
