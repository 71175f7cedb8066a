"""Follows the zip's guide for every tool and every kind of printer, with nothing but the zip."""

import io
import re
import zipfile
from collections import Counter
from typing import NamedTuple

import numpy
import pytest
from PIL import Image
from shapely import unary_union

import printkit
from tests.building.outputs.test_cutters import dxf_lines
from tests.reading import page_sizes, page_texts, render

TOOLS = ("knife", "guillotine", "scissors", "silhouette", "cricut")
PRINTERS = ("long", "short", "manual", "fold", "none")
PIXELS_PER_MM = 3
CARDS, TILES = range(1, 8), range(8, 10)
SIZES = {**dict.fromkeys(CARDS, (80, 110)), **dict.fromkeys(TILES, (40, 50))}
FACES = """
front = [{ type = "fill", fill = "#{{ '%02X' | format(20 * number) }}00FF" }]
back = [{ type = "fill", fill = "#{{ '%02X' | format(20 * number) }}FF00" }]
"""
DESIGN = f"""
[game]
name = "Orchard"
[box]
top = [{{ type = "fill", fill = "#FF0000" }}]
bottom = [{{ type = "fill", fill = "#00FFFF" }}]
[components.cards]
shape = "rect"
size = [80, 110]
range = [1, 7]
{FACES}
[components.tiles]
shape = "rect"
size = [40, 50]
stock = "board"
range = [8, 9]
{FACES}
"""
RULES = "\n\n{{ page_break() }}\n\n".join(f"Rule{number}" for number in range(1, 6))
FILE = r"[\w/-]+\.(?:pdf|png|dxf|svg|txt)"
STOCK = "(light card|card|paper, for board|plain paper)"
PDF_ROW = re.compile(
    rf"(\d\d-\S+\.pdf) (?:[\w ]+: pages? [\d–, ]+ )+{STOCK} (\d+) "
    r"(one side|both sides, flip on the \w+ edge|fronts: pages? [\d–]+ backs: pages? [\d–]+)"
)
IMAGE_ROW = re.compile(rf"(\d\d-\S+\.png) [\w: ]+? {STOCK} \(A4\) ([\d.]+) × ([\d.]+) cm")
CUT_ROW = re.compile(r"(cut/\S+\.dxf) (\S+\.pdf) (\d+) ([\d.]+) × ([\d.]+) ([\d.]+) and ([\d.]+)")


class Printed(NamedTuple):
    """A sheet of paper. `back` is as it would be seen through the front."""

    stock: str
    front: numpy.ndarray
    back: numpy.ndarray | None = None


def colors(image):
    """Each pixel as a number, such as 0xFF0000 for red."""
    return numpy.asarray(image.convert("RGB")) @ numpy.array([0x10000, 0x100, 1], dtype="int32")


def pixels(pdf, page):
    return colors(render(pdf, page - 1, 25.4 * PIXELS_PER_MM))


def run_through_printer(pdf, stock, sides):
    pages = range(1, len(page_sizes(pdf)) + 1)
    if sides == "one side":
        return [Printed(stock, pixels(pdf, page)) for page in pages]
    pairs = zip(pages[::2], pages[1::2], strict=True)
    if sides.startswith("fronts"):
        fronts, backs = (re.findall(r"\d+", half) for half in sides.split("backs"))
        fronts, backs = (range(int(ends[0]), int(ends[-1]) + 1) for ends in (fronts, backs))
        assert [*fronts, *backs] == list(pages)
        pairs = zip(fronts, backs, strict=True)
    sheets = []
    for front, back in pairs:
        above, below = pixels(pdf, front), pixels(pdf, back)
        # A sheet that goes in again with the same end first has turned on its long edge.
        turns_sideways = (above.shape[0] > above.shape[1]) == ("short" not in sides)
        sheets.append(Printed(stock, above, numpy.flip(below, int(turns_sideways))))
    return sheets


def run_through_design_space(png, stock, width_cm, height_cm):
    width, height = 10 * float(width_cm), 10 * float(height_cm)
    assert width <= 7.2 * 25.4 and height <= 10.62 * 25.4
    image = Image.open(io.BytesIO(png))
    assert image.mode == "RGBA"
    size = (round(width * PIXELS_PER_MM), round(height * PIXELS_PER_MM))
    return Printed(stock, colors(image.resize(size, Image.Resampling.NEAREST)))


def where(side, color):
    """The top, left, bottom and right of a colour in millimetres, or None."""
    if side is None:
        return None
    found = side == color
    # Blended edges may have any colour.
    if found.sum() < 1500 * PIXELS_PER_MM**2:
        return None
    rows, columns = numpy.flatnonzero(found.any(axis=1)), numpy.flatnonzero(found.any(axis=0))
    return [edge / PIXELS_PER_MM for edge in (rows[0], columns[0], rows[-1] + 1, columns[-1] + 1)]


def only_sheet_with(sheets, color, side="front"):
    found = [(sheet, where(getattr(sheet, side), color)) for sheet in sheets]
    ((sheet, box),) = [(sheet, box) for sheet, box in found if box]
    return sheet, box


@pytest.mark.parametrize("printer", PRINTERS)
@pytest.mark.parametrize("tool", TOOLS)
def test_the_guide_leads_to_one_whole_copy(write_design, tmp_path, tool, printer):
    options = {"tool": tool, "duplex": printer, "pack": True, "dpi": 76 if tool == "cricut" else None}
    built = printkit.build(write_design(DESIGN, {"rules/en.md": RULES}), tmp_path / "out", **options)
    assert built.findings == ()
    with zipfile.ZipFile(built.folder / "pack/game.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    guide = " ".join(" ".join(page_texts(files.pop("guide-en.pdf"))).replace("\u2060", "").split())
    guide = re.sub(r" Page \d of \d", "", guide)

    assert set(re.findall(FILE, guide)) == set(files)
    assert not re.search("--|printkit (build|calibrate)", guide)
    pdf_rows, image_rows = PDF_ROW.findall(guide), IMAGE_ROW.findall(guide)
    to_print = [row[0] for row in (*image_rows, *pdf_rows)]
    assert to_print == sorted(name for name in files if name[0].isdigit())

    sheets = [run_through_design_space(files[name], *rest) for name, *rest in image_rows]
    for name, stock, count, sides in pdf_rows:
        printed = run_through_printer(files[name], stock, sides)
        assert len(printed) == int(count)
        assert tool != "cricut" or stock == "plain paper"
        if "both sides" in sides:
            assert printer in ("long", "short") or re.search(
                f"{name}[^:]*: if your printer prints only", guide
            )
            assert printer != "manual"
        sheets += printed
    assert ("Try turning one sheet" in guide) == (printer == "manual")

    assert_bought(guide, sheets, tool)
    # The cover of the rules shows the pieces too.
    assert_pieces(guide, [sheet for sheet in sheets if sheet.stock != "plain paper"], printer)
    for color in (0xFF0000, 0x00FFFF):
        assert only_sheet_with(sheets, color)[0].stock == "card"
    rules = " ".join(" ".join(page_texts(files[row[0]])) for row in pdf_rows)
    # In the booklet, and in its small copy for the box.
    assert Counter(re.findall(r"Rule\d", rules)) == {f"Rule{number}": 2 for number in range(1, 6)}
    assert bool(CUT_ROW.search(guide)) == (tool == "silhouette")
    if tool == "silhouette":
        assert_cut_files(guide, files, tmp_path, sum(sheet.stock != "plain paper" for sheet in sheets))


def assert_bought(guide, sheets, tool):
    shopping = guide[: guide.index("Easier ways")]
    bought = Counter()
    for count, stock in re.findall(r"(\d+) sheets? of (?:white )?(light card|card|plain paper)", shopping):
        bought[stock] += int(count)
    assert bought == Counter(sheet.stock.replace("paper, for board", "plain paper") for sheet in sheets)
    has_knife = tool in ("knife", "guillotine")
    assert [word in guide for word in ("knife", "cutting mat", "grey board")] == [has_knife] * 3
    assert ("a guillotine" in shopping) == (tool == "guillotine")
    assert ("cutting machine" in shopping) == (tool in ("silhouette", "cricut"))
    for verb, need in (
        ("scissors", "scissors"),
        ("staple", "stapler"),
        ("Glue", "glue"),
        ("Score", "ballpoint"),
    ):
        assert verb not in guide.removeprefix(shopping) or need in shopping


def assert_pieces(guide, sheets, printer):
    """Each is there once and at its size, and either has its back behind it or is told how to get it."""
    for number, size in SIZES.items():
        front_color, back_color = 0x140000 * number + 0x00FF, 0x140000 * number + 0xFF00
        sheet, front = only_sheet_with(sheets, front_color)
        top, left, bottom, right = front
        # With up to 2 mm of bleed on each side.
        assert sorted((right - left, bottom - top)) == pytest.approx([size[0] + 1.5, size[1] + 1.5], abs=3.2)
        name = "cards" if number in CARDS else "tiles"
        if printer == "none":
            assert not any(where(side, back_color) for each in sheets for side in each[1:])
        elif sheet.back is not None:
            assert only_sheet_with(sheets, back_color, "back")[0] is sheet
            assert where(sheet.back, back_color) == pytest.approx(front, abs=1)
        else:
            other, _ = only_sheet_with(sheets, back_color)
            by_hand = (
                "(score the dashed line, )?fold the sheet" if other is sheet else "the pages marked “back”"
            )
            assert re.search(rf"{name}[\w, ]*: ({by_hand}|the machine cuts the fronts and the backs)", guide)


def assert_cut_files(guide, files, tmp_path, sheet_count):
    """Each lies where the table says, over ink, on a page with the machine's marks."""
    rows = CUT_ROW.findall(guide)
    assert len({(pdf, page) for _, pdf, page, *_ in rows}) == sheet_count
    for name, pdf, page, *stated in rows:
        (tmp_path / "lines.dxf").write_bytes(files[name])
        lines = dxf_lines(tmp_path / "lines.dxf", 297)
        left, top, right, bottom = unary_union(lines + dxf_lines(tmp_path / "lines.dxf", 297, "SCORE")).bounds
        assert [right - left, bottom - top, left, top] == pytest.approx(list(map(float, stated)), abs=0.06)
        printed = pixels(files[pdf], int(page))
        assert printed[12 * PIXELS_PER_MM, 12 * PIXELS_PER_MM] == 0
        for line in lines:
            for x, y in line.coords:
                assert printed[int(y * PIXELS_PER_MM), int(x * PIXELS_PER_MM)] != 0xFFFFFF


@pytest.mark.parametrize("lang", ["bg", "fa"])
def test_no_guide_in_a_zip_names_a_flag(write_design, tmp_path, lang):
    """This design calls for every piece of advice that has one."""
    design = DESIGN.replace("[box]", f'languages = ["{lang}"]\n[box]') + (
        f'[components.coins]\nshape = "rect"\nsize = 20\nrange = [1, 2]\n{FACES}'
    )
    built = printkit.build(write_design(design), tmp_path / "out", pack=True)
    flags = re.findall(
        r"\bink|duplex|thickness|tool|calibrate", " ".join(page_texts(built.folder / f"guide-{lang}.pdf"))
    )
    assert set(flags) == {"ink", "duplex", "thickness", "tool", "calibrate"}
    with zipfile.ZipFile(built.folder / "pack/game.zip") as archive:
        assert not re.search("--|calibrate", " ".join(page_texts(archive.read(f"guide-{lang}.pdf"))))
