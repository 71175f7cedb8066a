"""PDFs that are not one even grid of upright cards in one file."""

import io
import json
import math

import pypdf
import pytest
from PIL import Image, ImageDraw
from pypdf.annotations import Rectangle
from pypdf.generic import FloatObject, NameObject
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader

import printkit
from printkit.importing.finding import find_places
from printkit.importing.places import Options
from printkit.importing.sources import open_sources
from tests import reading
from tests.importing.sheets import COLORS, PROSE, card_in, imported, picture, saved


def found_in(*paths, **options):
    found = find_places(open_sources(paths), Options(**options))
    return found.plan.places, [finding.code for finding in found.findings]


def sizes(places):
    return [place.size for place in places if place.side == "front"]


def in_millimetres(pdf):
    pdf.canvas.scale(mm, mm)
    pdf.canvas.setLineWidth(0.2)
    pdf.canvas.setFont("Helvetica", 4)
    return pdf.canvas


def draw_card(pen, card, middle, turn=0, size=(63, 88)):
    pen.saveState()
    pen.translate(*middle)
    pen.rotate(turn)
    pen.setFillColorRGB(*(level / 255 for level in COLORS[card]))
    pen.rect(-size[0] / 2, -size[1] / 2, *size, stroke=0, fill=1)
    pen.setFillGray(0)
    pen.rect(5 - size[0] / 2, size[1] / 2 - 17, 12, 12, stroke=0, fill=1)
    pen.drawString(-15, -25, f"Card {card}")
    pen.restoreState()


def test_cards_that_lie_every_way_are_one_upright_deck(sheets, run, tmp_path):
    pdf = sheets()
    pen = in_millimetres(pdf)
    for card, middle, turn in [
        (0, (55, 250), 90),
        (1, (150, 250), -90),
        (0, (40, 150), 0),
        (2, (103, 150), 180),
    ]:
        draw_card(pen, card, middle, turn)
    assert run("import", pdf.save(), "deck").err == ""
    assert imported(tmp_path / "deck") == ((63, 88), [(0, 2), (1, 1), (2, 1)])


def test_lines_round_a_whole_block_are_no_card(sheets):
    pdf = sheets()
    pen = in_millimetres(pdf)
    for row in range(3):
        draw_card(pen, row, (61, 80 + 63 * row), -90)
        draw_card(pen, 9, (149, 80 + 63 * row), 90)
    pen.lines([(17, 0, 17, 297), (193, 0, 193, 297), (0, 48.5, 210, 48.5), (0, 237.5, 210, 237.5)])
    places, codes = found_in(pdf.save())
    assert (sizes(places), codes) == ([(63, 88)] * 3, [])
    assert [place.turn for place in places] == [90, 270] * 3


def test_cards_of_several_boxes_are_whole_and_a_credit_is_no_doubt(sheets):
    pdf = sheets()
    pen = in_millimetres(pdf)
    for number in range(4):
        x, y = 12 + 90 * (number % 2), 60 + 70 * (number // 2)
        pen.setFillGray(0.8)
        pen.rect(x, y + 45, 84, 15, fill=1)
        pen.rect(x, y, 84, 45)
        pen.setFillGray(0)
        pen.circle(x + 20, y + 20, 8, fill=1)
        pen.drawString(x + 2, y + 50, f"Title {number}")
    pen.drawString(10, 10, PROSE)
    places, codes = found_in(pdf.save())
    assert (sizes(places), codes) == ([(84, 60)] * 4, [])


def test_a_row_that_runs_off_a_scanned_page_is_left_out(sheets):
    scan = Image.new("RGB", (1260, 1782), "white")
    for number in range(12):
        x, y = 60 + 372 * (number % 3), 40 + 492 * (number // 3)
        ImageDraw.Draw(scan).rectangle((x, y, x + 359, y + 479), outline="black", width=8)
        ImageDraw.Draw(scan).rectangle((x, y + 170, x + 359, y + 190), COLORS[number])
    pdf = sheets()
    pdf.canvas.drawImage(ImageReader(scan), 0, 0, 210 * mm, 297 * mm)
    places, codes = found_in(pdf.save())
    assert (sizes(places), codes) == ([(60, 80)] * 9, [])


def test_one_card_under_a_title_has_both_its_sides(sheets):
    pdf = sheets()
    pen = in_millimetres(pdf)
    pen.drawImage(ImageReader(picture(5, (300, 300))), 30, 230, 40, 40)
    pen.setFont("Helvetica", 16)
    pen.drawString(80, 245, "Old Town")
    pen.setFont("Helvetica", 4)
    draw_card(pen, 0, (105, 140))
    pen.showPage()
    draw_card(in_millimetres(pdf), 1, (105, 140))
    (front, back), codes = found_in(pdf.save())
    assert (front.size, front.back, back.page, codes) == ((63, 88), back.id, 2, [])


def test_tokens_beside_cards_are_a_component_of_their_own(sheets, run):
    pdf = sheets()
    pen = in_millimetres(pdf)
    for card in range(3):
        draw_card(pen, card, (40 + 65 * card, 230))
    pen.setFillColor("gold")
    for column in range(2):
        pen.circle(40 + 30 * column, 100, 12.5, fill=1)
        pen.circle(40 + 30 * column, 100, 4, fill=0)
    said = json.loads(run("import", pdf.save(), "deck", "--json").out)
    decks = [(each["shape"], each["size"], each["pieces"], each["distinct"]) for each in said["components"]]
    assert (decks, said["findings"]) == ([("rect", [63, 88], 3, 3), ("circle", [25, 25], 2, 1)], [])
    assert printkit.check("deck")["findings"] == []


def test_a_hairline_circle_on_a_square_of_bleed_is_the_cut(sheets):
    pdf = sheets()
    pen = in_millimetres(pdf)
    pen.setFillColor("gold")
    for column in range(4):
        pen.rect(12 + 36 * column, 200, 36, 36, stroke=0, fill=1)
        pen.circle(30 + 36 * column, 218, 15)
    places, codes = found_in(pdf.save())
    assert ([(each.shape, each.size, each.bleed) for each in places], codes) == (
        [("circle", (30, 30), 3)] * 4,
        [],
    )


def test_the_advice_for_cards_with_no_border_works(sheets):
    pdf = sheets()
    pen = in_millimetres(pdf)
    for number in range(9):
        x, y = 10.5 + 63 * (number % 3), 16.5 + 88 * (number // 3)
        pen.rect(x + 8, y + 45, 47, 35, fill=1)
        pen.drawString(x + 8, y + 30, f"Gain {number} coins")
    assert "may-lack-border" in found_in(pdf.save())[1]
    places, _ = found_in(pdf.path, size=(63, 88))
    assert (len(places), places[0].box) == (9, pytest.approx((10.5, 16.5, 63, 88), abs=0.01))


def test_art_that_no_piece_holds_is_doubted(sheets):
    pdf = sheets()
    pen = in_millimetres(pdf)
    for card in range(3):
        draw_card(pen, card, (40 + 65 * card, 230))
    pen.wedge(20, 60, 80, 120, 0, 120, fill=1)
    places, codes = found_in(pdf.save())
    assert (len(places), codes) == (3, ["ink-left-over"])


@pytest.mark.parametrize("layout", ["straight", "tight", "machine"])
def test_our_own_hexagons_import_with_their_backs(layout, write_design, tmp_path):
    design = write_design("""
        [components.tiles]
        shape = "hex"
        size = 45
        range = [1, 7]
        front = [{ type = "fill", fill = "teal" }, { type = "text", text = "{{ number }}", size = 20 }]
        back = [{ type = "fill", fill = "gold" }]
    """)
    pdf = printkit.build(design, tmp_path / "out", layout=layout, box=False).folder / "tiles.pdf"
    places, codes = found_in(pdf)
    fronts = [place for place in places if place.back]
    assert ([(place.shape, min(place.size)) for place in fronts], codes) == ([("hex", 45)] * 7, [])


def honeycomb(pdf, flats, gap):
    """Six hexagons with a corner at the top, from (20, 30), as one picture."""
    scan = Image.new("RGB", (1260, 1782), "white")
    for number in range(6):
        row, column = divmod(number, 3)
        x = 20 + flats / 2 + (column + row / 2) * (flats + gap)
        y = 30 + flats / math.sqrt(3) + row * (flats + gap) * math.sqrt(3) / 2
        ImageDraw.Draw(scan).regular_polygon((6 * x, 6 * y, 6 * flats / math.sqrt(3)), 6, 30, COLORS[number])
    pdf.canvas.drawImage(ImageReader(scan), 0, 0, 210 * mm, 297 * mm)
    return pdf.save()


def test_scanned_hexagons_are_found_if_they_lie_apart(sheets):
    places, codes = found_in(honeycomb(sheets(), 40, gap=3))
    assert [(place.shape, place.size[1]) for place in places] == [("hex", pytest.approx(40, abs=0.3))] * 6
    assert codes == []


def test_scanned_hexagons_that_touch_are_cut_by_numbers(sheets, run, tmp_path):
    flags = ["--shape", "hex", "--size", "40x46.2", "--grid", "3x2", "--origin", "20,30"]
    assert run("import", honeycomb(sheets(), 40, gap=0), "deck", *flags).err == ""
    (tiles,) = printkit.load("deck").components.values()
    assert (tiles.shape.kind, tiles.shape.size, tiles.pieces) == ("hex", 40, 6)
    for number, item in enumerate(tiles.items):
        with Image.open(tmp_path / "deck" / item.fields["file"]) as tile:
            assert tile.width > tile.height
            assert (
                tile.getpixel((8, tile.height // 2)) == tile.getpixel((tile.width // 2, 8)) == COLORS[number]
            )


@pytest.mark.parametrize(("origin", "reasons"), [("9,16mm", []), ("20,16mm", ["cut-through-ink"])])
def test_numbers_fix_cards_that_show_no_edge(sheets, run, origin, reasons):
    pdf = sheets()
    pen = in_millimetres(pdf)
    for number in range(4):
        for line in range(12):
            pen.drawString(
                12 + 74 * (number % 2), 275 - 54.5 * (number // 2) - 3.6 * line, PROSE[number:][:32]
            )
    flags = ["--size", "70x50mm", "--grid", "2x2", "--gap", "4x4.5mm", "--origin", origin, "--json"]
    said = json.loads(run("import", pdf.save(), "deck", *flags).out)
    assert [finding["reason"] for finding in said["findings"]] == reasons
    assert [(each["size"], each["pieces"]) for each in said["components"]] == [([70, 50], 4)]


def test_several_files_and_a_file_of_backs(sheets, run, tmp_path):
    base = sheets("base.pdf").add([0, 1, 2, 3]).save()
    extra = sheets("extra.pdf").add([4], gap=3).save()
    (tmp_path / "rear.png").write_bytes(saved(picture(9, (500, 698))))
    assert run("import", base, extra, "deck", "--backs", "rear.png").err == ""
    size, rows = imported(tmp_path / "deck")
    assert (size, rows) == ((63, 88), [(card, 9, 1) for card in range(5)])


def test_a_file_of_backs_that_differ_is_mirrored(sheets, run, tmp_path):
    (tmp_path / "game").mkdir()
    sheets("game/fronts.pdf").add([0, 1, 2]).add([3]).save()
    sheets("game/backs.pdf").add([12, 11, 10]).add([None, None, 13]).save()
    assert run("import", "game", "deck").err == ""
    assert imported(tmp_path / "deck")[1] == [(card, 10 + card, 1) for card in range(4)]


def test_one_page_of_copies_may_be_coins(sheets):
    places, codes = found_in(sheets().add(range(9)).add([9] * 9).save())
    assert (len(sizes(places)), codes) == (9, ["backs-guessed"])


@pytest.mark.parametrize("has_pictures", [True, False])
def test_filled_form_fields_print(sheets, run, tmp_path, has_pictures):
    pdf = sheets()
    for number, title in enumerate(["Mill", "Inn", "Mill"]):
        x = (10.5 + 63 * number) * mm
        pdf.canvas.rect(x, 150 * mm, 63 * mm, 88 * mm)
        pdf.canvas.acroForm.textfield(
            title, x=x + 20, y=200 * mm, name=f"t{number}", borderWidth=0, fillColor=None
        )
    pdf.canvas.showPage()
    writer = pypdf.PdfWriter(clone_from=pdf.save())
    if not has_pictures:
        writer.set_need_appearances_writer()
        for field in writer.pages[0].annotations:
            del field.get_object()["/AP"]
    writer.write(pdf.path)
    run("import", pdf.path, "deck")
    assert [item.copies for item in printkit.load("deck").components["cards"].items] == [2, 1]


@pytest.mark.parametrize(("flags", "copies"), [(4, [1, 1]), (0, [2])])
def test_an_annotation_shows_if_a_viewer_would_print_it(sheets, run, flags, copies):
    writer = pypdf.PdfWriter(clone_from=sheets().add([0, 0], style="plain").save())
    # The page inherits its size.
    writer.root_object["/Pages"][NameObject("/MediaBox")] = writer.pages[0].pop("/MediaBox")
    patch = Rectangle((30 * mm, 210 * mm, 50 * mm, 220 * mm), interior_color="ff0000")
    patch.flags = flags
    writer.add_annotation(0, patch)
    writer.write("noted.pdf")
    run("import", "noted.pdf", "deck")
    cards = printkit.load("deck").components["cards"]
    assert (cards.shape.height, [item.copies for item in cards.items]) == (88, copies)


def test_a_jpeg_is_as_the_pdf_shows_it_whatever_its_exif_says(sheets, run, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    pdf = sheets()
    jpeg = ImageReader(io.BytesIO(saved(picture(0), "JPEG", exif=exif)))
    pdf.canvas.drawImage(jpeg, 50, 50, 63 * mm, 88 * mm)
    run("import", pdf.save(), "deck")
    built = printkit.build("deck", tmp_path, format="png", dpi=50, bleed=0, box=False)
    assert card_in(built.folder / "png/cards-1-front.png") == 0


def test_a_larger_unit_gives_the_true_size(sheets, run, tmp_path):
    writer = pypdf.PdfWriter(clone_from=sheets().add([0, 1], marks=True).save())
    writer.pages[0].scale_by(0.5)
    writer.pages[0][NameObject("/UserUnit")] = FloatObject(2)
    writer.write(tmp_path / "half.pdf")
    run("import", "half.pdf", "deck")
    assert imported(tmp_path / "deck") == ((63, 88), [(0, 1), (1, 1)])


def test_a_scan_that_is_a_picture_file_is_a_sheet(sheets, run, tmp_path):
    reading.render(sheets().add([0, 1, 1], marks=True).save(), dpi=150).save(
        tmp_path / "scan.png", dpi=(150, 150)
    )
    assert run("import", "scan.png", "deck").err == ""
    assert imported(tmp_path / "deck") == ((63, 88), [(0, 1), (1, 2)])
