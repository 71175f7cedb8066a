import json
from itertools import combinations

import numpy
import pypdf
import pytest
import typst
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat

import printkit
from printkit.core import resources
from printkit.importing.duplicates import Fingerprint
from tests import reading
from tests.importing.sheets import COLORS, imported, picture, saved

POKER = pytest.approx((63, 88), abs=0.3)
DECK = [0, 0, 1, 2, 2, 2, 3]
COUNTED = [(0, 2), (1, 1), (2, 3), (3, 1)]


@pytest.fixture
def take(run, tmp_path):
    def take(source, *flags):
        take.said = run("import", source, "deck", *flags)
        assert take.said.code == 0, take.said.err
        return imported(tmp_path / "deck")

    return take


def scanned(pdf):
    reading.render(pdf, dpi=200).save(pdf, resolution=200, quality=92)
    return pdf


@pytest.mark.parametrize(
    "layout",
    [
        {"marks": True},
        {"marks": "dotted", "style": "white"},
        {"marks": True, "style": "outlined", "gap": 3},
        {"style": "picture"},
        {"style": "clipped"},
        {"style": "round outline", "gap": 3},
        {"gap": 3, "paper": "midnightblue"},
        {"style": "jpeg", "gap": 2, "shift": 2},
        {"style": "plain"},
        {"style": "rounded", "gap": 4},
        {"style": "outlined"},
    ],
    ids=str,
)
def test_the_grid_is_found_and_repeats_are_counted(sheets, take, layout):
    assert take(sheets().add(DECK, **layout).save()) == (POKER, COUNTED)
    assert "7 cards, 4 different" in take.said.out and take.said.err == ""


@pytest.mark.parametrize("layout", [{"marks": True}, {"gap": 4, "paper": "gainsboro"}], ids=str)
def test_a_page_that_is_one_picture(sheets, take, layout):
    assert take(scanned(sheets().add(DECK, **layout).save())) == (POKER, COUNTED)


def test_cut_marks_are_found_in_a_soft_and_noisy_scan(sheets, run):
    pdf = sheets().add(range(9), marks=True).save()
    soft = numpy.asarray(reading.render(pdf, dpi=200).convert("L").filter(ImageFilter.GaussianBlur(0.6)))
    noisy = 0.93 * soft + numpy.random.default_rng(1).normal(0, 3, soft.shape)
    Image.fromarray(noisy.clip(0, 255).astype("uint8")).save(pdf, resolution=200, quality=88)
    (cards,) = json.loads(run("import", pdf, "deck", "--json").out)["components"]
    assert (cards["size"], cards["pieces"]) == (POKER, 9)


def test_an_unclear_grid_is_asked_for(sheets, run, take, tmp_path):
    pdf = scanned(sheets().add(range(6), (3, 2)).save())
    refused = run("import", pdf, "deck")
    assert refused.code == 2 and "--grid" in refused.err and not (tmp_path / "deck").exists()
    assert take(pdf, "--grid", "3x2") == (POKER, [(card, 1) for card in range(6)])
    assert run("import", pdf, "sized", "--size", "poker").code == 0
    assert imported(tmp_path / "sized") == ((63, 88), [(card, 1) for card in range(6)])


def test_pages_of_rules_are_left_out_and_named(sheets, take):
    pdf = sheets().rules().add(range(9), marks=True).add([9]).rules(illustrated=True).rules().save()
    assert take(pdf) == (POKER, [(card, 1) for card in range(10)])
    assert "pages 1, 4-5" in take.said.err


def test_pages_and_backs_overrule(sheets, take):
    pdf = sheets().add([7] * 9).add([0, 1, 2]).add([3, 4, 5]).save()
    assert take(pdf, "--pages", "2-", "--backs", "mirrored") == (POKER, [(0, 5, 1), (1, 4, 1), (2, 3, 1)])


def test_no_resolution_is_lost_and_a_bleed_is_made(sheets, take, tmp_path):
    take(sheets().add([0, 1], style="jpeg").save())
    assert (tmp_path / "deck/art/cards/front-001.jpg").read_bytes() == saved(picture(0), "JPEG")
    built = printkit.build(tmp_path / "deck", tmp_path, format="png", dpi=100, box=False)
    assert built.findings == ()
    face = Image.open(built.folder / "png/cards-1-front.png")
    assert face.getpixel((1, 1))[:3] == pytest.approx(COLORS[0], abs=4)


def test_a_bleed_that_is_there_is_kept(sheets, take, tmp_path):
    assert take(sheets().add([0, 1, 1], (2, 2), gap=6, bleed=3, marks="crosses", style="picture").save()) == (
        POKER,
        [(0, 1), (1, 2)],
    )
    kept = Image.open(tmp_path / "deck/art/cards/front-001.png")
    assert kept.tobytes() == picture(0, bleed=35).tobytes()


def test_a_size_scales_cards_that_were_shrunk(sheets, take):
    assert take(sheets(size=(59.2, 82.7)).add([0, 1], marks=True).save(), "--size", "poker") == (
        (63, 88),
        [(0, 1), (1, 1)],
    )
    assert "scaled to 106%" in take.said.out


def test_a_grid_holds_for_a_page_that_is_not_full(sheets, take):
    pdf = sheets().add([0, 1, 2, 3], style="outlined").save()
    assert take(pdf, "--grid", "3x3") == (POKER, [(card, 1) for card in range(4)])


def test_cards_with_no_edges_are_taken_from_the_middle_with_a_warning(sheets, take):
    assert take(sheets().add(DECK, style="white").save(), "--size", "poker", "--grid", "3x3") == (
        POKER,
        COUNTED,
    )
    assert "nothing on page 1 confirms" in take.said.err


def test_a_size_that_may_lack_a_white_border_is_doubted(sheets, take):
    assert take(sheets(size=(57, 82)).add([0, 1, 2, 3], gap=6).save())[0] == (57, 82)
    assert "--size 63x88mm" in take.said.err


@pytest.mark.parametrize(
    ("pages", "flags", "rows", "told"),
    [
        ([[9, 9, 9], [0, 1, 2], [3]], [], [(card, 9, 1) for card in range(4)], "--backs none"),
        (
            [[0, 1, 2], [9, 9, 9], [3]],
            ["--backs", "long"],
            [(0, 9, 1), (1, 9, 1), (2, 9, 1), (3, 1)],
            "blank back",
        ),
        ([[0, 1, 2], [3, 4, 5], [9, 9]], [], [*((card, 1) for card in range(6)), (9, 2)], "--backs last"),
    ],
)
def test_backs_that_are_in_doubt_are_named(sheets, take, pages, flags, rows, told):
    pdf = sheets()
    for cards in pages:
        pdf.add(cards, (3, 1), marks=True)
    assert take(pdf.save(), *flags) == (POKER, rows)
    assert told in take.said.out + take.said.err
    assert printkit.check("deck")["findings"] == []


def test_a_gutterfold_of_cards_that_lie_sideways(take, tmp_path):
    cards = "".join(
        f"card(rgb{COLORS[card]}, {turn}deg),"
        for row in range(2)
        for card, turn in ((row, 90), (row + 9, -90))
    )
    source = f"""#set page(paper: "a4", margin: 11mm, background: line(angle: 90deg, length: 297mm))
    #let card(ink, turn) = rotate(turn, reflow: true, rect(width: 63mm, height: 88mm, fill: ink, inset: 6mm)[
      #square(size: 12mm, fill: black) Draw two more cards.])
    #grid(columns: 2, column-gutter: 12mm, {cards})"""
    (tmp_path / "fold.pdf").write_bytes(typst.compile(source.encode()))
    assert take("fold.pdf") == (POKER, [(0, 9, 1), (1, 10, 1)])


def test_a_size_that_may_hold_a_bleed_is_doubted(sheets, take):
    assert take(sheets().add([0, 1], (2, 2), gap=6, bleed=3).save())[0] == (69, 94)
    assert "--size 63x88mm" in take.said.err


@pytest.mark.parametrize(
    ("pages", "rows"),
    [
        ([[0, 1, 2, 3], [8, 8, 9, None, None, 9]], [(0, 9, 1), (1, 8, 1), (2, 8, 1), (3, 9, 1)]),
        ([[0, 1], [None, 5, 4]], [(0, 4, 1), (1, 5, 1)]),
        ([[0, 1, 2], [3, 4], [9] * 9], [(card, 9, 1) for card in range(5)]),
        ([[0, 1, 2], [3, 4, 5]], [(card, 1) for card in range(6)]),
    ],
)
def test_backs_are_paired_with_their_own_fronts(sheets, take, pages, rows):
    pdf = sheets()
    for cards in pages:
        pdf.add(cards, marks=cards is pages[0])
    assert take(pdf.save()) == (POKER, rows)
    assert "Backs: " in take.said.out


def test_backs_for_a_short_edge_flip_are_turned_upright(sheets, take):
    pdf = sheets().add([0, 1, 2]).add([None] * 6 + [8, 8, 9], turned=(8, 9)).save()
    assert take(pdf) == (POKER, [(0, 8, 1), (1, 8, 1), (2, 9, 1)])


def test_backs_across_a_fold(sheets, take):
    pdf = sheets(page=(297, 210)).add([0, 1, 2, 3, 9, 9, 9, 8], (4, 2), gap=5, turned=(8, 9)).save()
    assert take(pdf) == (POKER, [(0, 9, 1), (1, 9, 1), (2, 9, 1), (3, 8, 1)])


def test_one_card_a_page(sheets, take):
    assert take(sheets(page=(63, 88)).add([0], (1, 1)).add([1], (1, 1)).add([2], (1, 1)).save()) == (
        POKER,
        [(0, 1), (1, 1), (2, 1)],
    )


def test_a_turned_page_and_a_second_size(sheets, run, tmp_path):
    pdf = sheets().add(DECK, marks=True)
    pdf.size = (41, 63)
    writer = pypdf.PdfWriter(clone_from=pdf.add([4, 5], marks=True).save())
    writer.pages[1].rotate(90)
    writer.write(pdf.path)
    said = json.loads(run("import", pdf.path, "deck", "--json").out)
    assert [(each["size"], each["pieces"]) for each in said["components"]] == [([63, 88], 7), ([63, 41], 2)]


def test_cards_that_differ_in_one_small_digit_stay_apart(run, tmp_path):
    cards = "".join(f'card("{digit}"),' for digit in "3383.,")
    source = f"""#set page(paper: "a4", margin: 8mm)
    #let card(n) = rect(width: 63mm, height: 88mm, fill: aqua, stroke: none, inset: 9mm, text(6pt)[Gain #n])
    #grid(columns: 3, gutter: 1.37mm, {cards})"""
    (tmp_path / "typst.pdf").write_bytes(typst.compile(source.encode()))
    assert run("import", "typst.pdf", "deck").code == 0
    cards = printkit.load("deck").components["cards"]
    assert ((cards.shape.width, cards.shape.height), [item.copies for item in cards.items]) == (
        POKER,
        [3, 1, 1, 1],
    )
    assert Image.open(tmp_path / "deck/art/cards/front-001.png").copy().width >= 63 / 25.4 * 600


@pytest.mark.parametrize(
    "edge", ["border-radius: 3mm", "border: 1px dashed gray; padding: 4mm; background-clip: content-box"]
)
def test_a_page_that_a_browser_printed(browser, take, tmp_path, edge):
    cards = "".join(f'<p style="background-color: rgb{COLORS[card]}"><b></b></p>' for card in DECK)
    page = browser.new_page()
    page.set_content(
        "<style>body { display: grid; grid-template-columns: repeat(3, 63mm); gap: 2mm; margin: 6mm }"
        f"p {{ height: 88mm; margin: 0; display: flow-root; box-sizing: border-box; {edge} }}"
        f"b {{ display: block; margin: 5mm; width: 12mm; height: 12mm; background: black }}</style>{cards}"
    )
    page.pdf(path=tmp_path / "page.pdf", format="A4", print_background=True)
    page.close()
    assert take(tmp_path / "page.pdf") == (POKER, COUNTED)


@pytest.mark.parametrize(
    "options", [{}, {"duplex": "fold"}, {"layout": "machine", "duplex": "short"}], ids=str
)
def test_our_own_sheets_import_to_the_same_cards(run, tmp_path, options):
    starter = resources.TEMPLATES / "starter"
    printed = printkit.build(starter, tmp_path, only="cards:1-6", **options).folder / "cards.pdf"
    assert run("import", printed, "deck").code == 0
    ours, theirs = (printkit.load(each).components["cards"] for each in (starter, "deck"))
    assert [item.copies for item in theirs.items] == [item.copies for item in ours.items[:6]]
    assert (theirs.shape.width, theirs.shape.height) == (63, 88)
    first, second = (
        printkit.build(each, tmp_path / "png", only="cards:1,5", format="png", dpi=100, bleed=0).folder
        / "png"
        for each in (starter, "deck")
    )
    for name in ("cards-1-front.png", "cards-5-front.png", "cards-back.png"):
        gap = ImageChops.difference(*(Image.open(folder / name).convert("L") for folder in (first, second)))
        assert ImageStat.Stat(gap).mean[0] < 4


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--pages", "4"], "the last is page 1"),
        (["--pages", "3-1"], "not a page"),
        (["--gap", "2"], "--size"),
        (["--backs", "lost.pdf"], "no file"),
        (["--grid", "nine"], "3x3"),
        (["--size", "pokr"], '"poker"'),
        (["--backs", "mirrored"], "pairs"),
        (["--backs", "mirored"], '"mirrored"'),
    ],
)
def test_a_flag_that_cannot_be_met(sheets, run, flags, told):
    outcome = run("import", sheets().add([0, 1]).save(), "deck", *flags)
    assert outcome.code == 2 and flags[0] in outcome.err and told in outcome.err


def test_a_password_or_damage_is_named(sheets, run, tmp_path):
    pdf = sheets(encrypt="secret").add([0], style="plain").save()
    assert "needs a password" in run("import", pdf, "deck").err
    pdf.write_bytes(pdf.read_bytes()[:300])
    outcome = run("import", pdf, "deck")
    assert outcome.code == 2 and "damaged" in outcome.err and not (tmp_path / "deck").exists()
    assert "Unpack a zip" in run("import", pdf.rename("cards.zip"), "deck").err


def test_pictures_that_differ_in_one_small_digit_stay_apart():
    def card(text, left=0):
        image = Image.new("RGB", (1512, 2112), "white")
        ImageDraw.Draw(image).text((700 + left, 900), text, "black", font_size=60)
        return Fingerprint.of(image.reduce(3))

    assert card("Gain 3").matches(card("Gain 3", left=7))
    cards = [card(f"Gain {digit}") for digit in range(10)]
    assert not any(first.matches(second) for first, second in combinations(cards, 2))
