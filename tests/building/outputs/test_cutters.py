import io
import json
import os
import re
import subprocess
import sys
from itertools import pairwise

import numpy
import pytest
import svgelements
from ezdxf import recover
from PIL import Image
from shapely import LineString, Polygon, affinity, box, unary_union

import printkit
from tests.reading import ink_box, page_sizes, render, words
from tests.sheets.printed import build, color_of, deck, outlines, ticks, traced

RED, BLUE = "#ff0000", "#0000ff"
RING = 'shape = "polyhex"\nsize = 20\ncells = [[0,-1],[1,-1],[1,0],[0,1],[-1,1],[-1,0]]'
ROUNDED = 'shape = "rect"\nsize = "poker"\nradius = 3'
DIE = '[components.dice]\nshape = "die"\nsize = 20\nfaces = [1, 2, 3, 4, 5, 6]\ncount = 2\n'


def svg_lines(path, color=RED):
    """In millimetres, by the file's own units. A closed line ends where it starts."""
    drawn = (
        each
        for each in svgelements.SVG.parse(io.BytesIO(path.read_bytes()), ppi=25.4).elements()
        if isinstance(each, svgelements.Path)
    )
    return [LineString([tuple(part.end) for part in each]) for each in drawn if each.stroke.hexrgb == color]


def dxf_lines(path, height, layer="CUT"):
    """Read from the group codes themselves, and turned to run down from the top of the page."""
    rows = [row.strip() for row in path.read_text().splitlines()]
    tags = list(zip(rows[::2], rows[1::2], strict=True))
    assert tags[tags.index(("9", "$INSUNITS")) + 1] == ("70", "4")
    assert tags[tags.index(("9", "$ACADVER")) + 1] == ("1", "AC1024")
    starts = [index for index, (code, _) in enumerate(tags) if code == "0"]
    lines = []
    for entity in (tags[start:end] for start, end in pairwise(starts)):
        if entity[0] == ("0", "LWPOLYLINE") and ("8", layer) in entity:
            xs, ys = ([float(value) for code, value in entity if code == axis] for axis in ("10", "20"))
            points = [(x, height - y) for x, y in zip(xs, ys, strict=True)]
            lines.append(LineString(points + points[:1] * (("70", "1") in entity)))
    return lines


def both_files(pdf, name, color=RED):
    cut, height = pdf.parent / "cut", page_sizes(pdf)[0][1]
    layer = "CUT" if color == RED else "SCORE"
    return svg_lines(cut / f"{name}.svg", color), dxf_lines(cut / f"{name}.dxf", height, layer)


def assert_same_lines(lines, trims):
    """Each is within 0.01 mm of the other."""
    found, wanted = unary_union(lines), unary_union([trim.exterior for trim in trims])
    assert wanted.buffer(0.01).covers(found)
    assert found.buffer(0.01).covers(wanted)


def cut_deck(write_design, shape, count, **options):
    return build(write_design(deck(shape, count)), **{"format": "pdf,dxf", "box": False, **options})


@pytest.mark.parametrize(
    ("shape", "count", "options"),
    [
        ("hex", 20, {}),
        ("hex", 23, {"layout": "machine", "paper": "letter", "duplex": "short"}),
        ("poker", 8, {"marks": "silhouette", "skip": 1, "back_offset": "2,1"}),
        ("hex", 8, {"duplex": "fold"}),
        ("hook", 18, {"marks": "silhouette"}),
    ],
)
def test_closed_cuts_follow_the_pdf_on_every_sheet(write_design, shape, count, options):
    pdf, entry = cut_deck(write_design, shape, count, **options)
    pages = sorted({piece["page"] for piece in entry["pieces"] if piece["side"] == "front"})
    assert len(list(pdf.parent.glob("cut/*.dxf"))) == len(pages)
    for sheet, page in enumerate(pages, 1):
        trims = traced(pdf, page - 1)
        for lines in both_files(pdf, f"cards-{sheet:02}"):
            assert [line.is_closed for line in lines] == [True] * len(trims)
            assert_same_lines(lines, trims)
    width, height = (f"{side:.4g}" for side in page_sizes(pdf)[0])
    text = (pdf.parent / "cut/cards-01.svg").read_text()
    for attribute in (f'width="{width}mm"', f'height="{height}mm"', f'viewBox="0 0 {width} {height}"'):
        assert attribute in text


@pytest.mark.parametrize(
    ("shape", "count", "length"),
    [
        ("poker", 9, 4 * 3 * 63 + 4 * 3 * 88),
        ("poker", 4, 7 * 63 + 6 * 88),
        (ROUNDED, 9, 12 * 57 + 12 * 82 + 9 * 6 * numpy.pi),
        ("hex", 22, None),
    ],
)
def test_a_shared_edge_is_cut_once(write_design, shape, count, length):
    pdf, entry = cut_deck(write_design, shape, count, layout="tight")
    for lines in both_files(pdf, "cards-01"):
        assert_same_lines(lines, outlines(entry, 1))
        total = sum(line.length for line in lines)
        assert total == pytest.approx(length or unary_union(lines).buffer(0.05).area / 0.1, rel=0.002)
        assert total < 0.85 * sum(trim.length for trim in outlines(entry, 1))


def test_a_circle_is_round_and_a_hole_is_cut_first(write_design):
    pdf, entry = cut_deck(write_design, "coin", 1)
    for (line,) in both_files(pdf, "cards-01"):
        assert_same_lines([line], [outlines(entry, 1)[0].centroid.buffer(15, quad_segs=90)])
    pdf, _ = cut_deck(write_design, RING, 1)
    for hole, outer in both_files(pdf, "cards-01"):
        assert Polygon(outer).contains(hole)
        assert hole.length == pytest.approx(6 * 20 / 3**0.5, abs=0.01)
    _, auditor = recover.readfile(pdf.parent / "cut/cards-01.dxf")
    assert not auditor.errors + auditor.fixes


def test_folds_are_scores(write_design, tmp_path):
    folder = printkit.build(write_design(DIE), tmp_path, format="pdf,dxf").folder
    for lines in both_files(folder / "dice-nets.pdf", "dice-nets-01", BLUE):
        assert [line.length for line in lines] == pytest.approx([20] * 2 * (5 + 7), abs=0.01)
    for cuts, scores in zip(
        *(both_files(folder / "box.pdf", "box-01", color) for color in (RED, BLUE)), strict=True
    ):
        parts = unary_union([Polygon(line) for line in cuts])
        assert len(scores) >= 4
        assert all(parts.buffer(-0.5).contains(score.centroid) for score in scores)
    pdf, _ = cut_deck(write_design, "poker", 4, duplex="fold")
    width, height = page_sizes(pdf)[0]
    for (fold,) in both_files(pdf, "cards-01", BLUE):
        assert fold.centroid.coords[0] == pytest.approx((width / 2, height / 2), abs=0.01)


@pytest.mark.parametrize(
    ("shape", "count", "options"),
    [
        ("hex", 19, {}),
        ("flower", 2, {}),
        ("coin", 40, {"paper": "letter", "margin": 0, "bleed": 3}),
        ("poker", 2, {"duplex": "fold"}),
    ],
)
def test_silhouette_marks_stand_alone(write_design, shape, count, options):
    pdf, entry = cut_deck(write_design, shape, count, marks="silhouette", format="pdf", **options)
    (width, height), image = page_sizes(pdf)[0], render(pdf, dpi=254)
    right, bottom = round(width * 10), round(height * 10)
    corners = [(0, 0, 305, 305), (right - 305, 0, right, 305), (0, bottom - 305, 305, bottom)]
    expected = [(10, 10, 15, 15), (0.5, 9.75, 20.75, 30), (9.75, 0.5, 30, 20.75)]
    for corner, ink, area in zip(corners, expected, (25, 20, 20), strict=True):
        assert ink_box(image.crop(corner), 254) == pytest.approx(ink, abs=0.2)
        darkness = 1 - numpy.asarray(image.crop(corner).convert("L")) / 255
        assert darkness.sum() / 100 == pytest.approx(area, rel=0.1)
    assert all(box(9.99, 9.99, width - 9.99, height - 9.99).contains(trim) for trim in outlines(entry, 1))
    assert all(word.left > 35 for word in words(pdf) if word.top > height - 12 and word.text == "sheet")
    assert (pdf.parent / "cut/cards-01.dxf").exists()


def test_a_correction_moves_marks_with_pieces_and_leaves_cut_files_alone(run, write_design):
    pdf, plain = cut_deck(write_design, "poker", 6, marks="silhouette")
    before = {path.name: path.read_bytes() for path in pdf.parent.glob("cut/*")}
    run("calibrate", "--save", "small", "--across", "147", "--down", "202", "--gauges", "25 " * 8)
    pdf, entry = cut_deck(write_design, "poker", 6, marks="silhouette", printer="small")
    assert entry == plain
    assert {path.name: path.read_bytes() for path in pdf.parent.glob("cut/*")} == before

    def on_paper(shape):
        return affinity.scale(shape, 0.98, 1.01, origin=(105, 148.5))

    assert_same_lines(svg_lines(pdf.parent / "cut/cards-01.svg"), [on_paper(trim) for trim in traced(pdf, 0)])
    corners = [on_paper(mark).coords[1] for mark in ticks(pdf, 0)]
    assert numpy.array(corners) == pytest.approx(numpy.array([(200, 10), (10, 287)]), abs=0.01)


@pytest.mark.parametrize(
    ("paper", "shape", "area"), [("a4", "hex", (7.2, 10.62)), ("letter", "hook", (7.44, 9.94))]
)
def test_cricut_sheets_are_opaque_just_where_the_pieces_are(run, write_design, tmp_path, paper, shape, area):
    design = write_design(deck(shape, 20) + 'print = { layout = "tight", bleed = 0 }')
    result = run("build", design, "--marks", "cricut", "--paper", paper, "--dpi", "127", "--no-box")
    folder = tmp_path / "output/game"
    assert result.err == "" and "cut/cards-*.png" in result.out
    entry = json.loads((folder / "manifest.json").read_text())["files"][0]
    for name, page, side in (("cards-01.png", 1, "front"), ("cards-01-back.png", 2, "back")):
        pixels, trims = numpy.asarray(Image.open(folder / "cut" / name)), outlines(entry, page)
        left, top, right, bottom = unary_union(trims).bounds
        stated = re.search(rf"{name}: .* \((\S+) x (\S+) in\)", (folder / "cut/README.txt").read_text())
        inches = [float(each) for each in stated.groups()]
        assert inches == pytest.approx([(right - left) / 25.4, (bottom - top) / 25.4], abs=0.001)
        assert inches[0] <= area[0] - 0.68 and inches[1] <= area[1] - 0.68
        assert Image.fromarray(pixels[..., 3]).getbbox() == (0, 0, *pixels.shape[1::-1])
        assert pixels.shape[1::-1] == pytest.approx([each * 127 for each in inches], abs=0.6)
        assert pixels[..., 3].sum() / 255 / 25 == pytest.approx(sum(trim.area for trim in trims), rel=0.005)
        for number, trim in enumerate(trims, 1):
            x, y = trim.buffer(-3).representative_point().coords[0]
            assert tuple(pixels[int((y - top) * 5), int((x - left) * 5)]) == (*color_of(number, side), 255)
            assert min(trim.distance(other) for other in trims if other is not trim) > 1.99


def test_cricut_keeps_unprinted_paper_and_refuses_touching_pieces(run, write_design, tmp_path):
    design = write_design(
        '[components.cards]\nshape = "rect"\nsize = 40\nfront = [{ type = "text", text = "A" }]'
    )
    assert run("build", design, "--marks", "cricut", "--format", "dxf", "--dpi", "50", "--no-box").code == 0
    assert Image.open(tmp_path / "output/game/cut/cards-01.png").getpixel((3, 3)) == (255, 255, 255, 255)
    refused = run("build", design, "--marks", "cricut", "--layout", "tight")
    assert (refused.code, "Leave --layout out" in refused.err) == (2, True)


def test_a_reprint_gets_its_own_cut_files(write_design):
    pdf, _ = cut_deck(write_design, "hex", 9, only="cards:2,7")
    assert pdf.parent.name == "reprint"
    assert len(traced(pdf, 0)) == 2
    assert_same_lines(svg_lines(pdf.parent / "cut/cards-01.svg"), traced(pdf, 0))


def test_exports_are_the_same_bytes_in_every_process(write_design, tmp_path):
    design, seen = write_design(deck("hex", 2) + DIE), []
    for seed in ("1", "4"):
        command = [sys.executable, "-m", "printkit", "build", design, "--format", "dxf,png,tts", "--no-box"]
        command += ["--dpi", "50"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        seen.append({path: path.read_bytes() for path in tmp_path.glob("output/game/*/**/*.*")})
    assert {path.parent.name for path in seen[0]} == {"cut", "png", "tts", "Images"}
    assert seen[0] == seen[1]
