"""`--gap`, a margin for each side, `--duplex manual` and `--tool`, measured in the finished PDFs."""

from itertools import combinations, product

import pytest
from shapely import affinity, box, unary_union

import printkit
from printkit.sheets.options import PAPERS, parse_gap, parse_margins
from tests.reading import ink_box, page_sizes, page_texts, pixel, reader, render
from tests.sheets.printed import build, color_of, deck, outlines, traced

# A common A4 sheet of 21 labels: 63.5 × 38.1 mm, in three columns 2.5 mm apart.
LABELS = {"margin": "15.15,7.25", "gap": "2.5x0mm"}
LABEL_PLACES = [
    box(7.25 + 66 * column, 15.15 + 38.1 * row, 70.75 + 66 * column, 53.25 + 38.1 * row)
    for row, column in product(range(7), range(3))
]


@pytest.fixture
def sheets(write_design):
    def sheets(shape, count, head="", back=True, **options):
        return build(write_design(head + deck(shape, count, back)), box=False, **options)

    return sheets


def places(shapes):
    return sorted(tuple(round(side, 2) for side in shape.bounds) for shape in shapes)


@pytest.mark.parametrize(
    ("value", "margins"),
    [
        (6, (6, 6, 6, 6)),
        ("10,5", (10, 5, 10, 5)),
        ("6,7,15,8", (6, 7, 15, 8)),
        ("6mm, 7mm, 1.5cm, 8mm", (6, 7, 15, 8)),
        ("10mm 5 mm", (10, 5, 10, 5)),
        ("0.5,0.25in", (12.7, 6.35, 12.7, 6.35)),
        ([10, "0.5cm"], (10, 5, 10, 5)),
    ],
)
def test_margins_are_read_in_the_order_of_css(value, margins):
    assert parse_margins(value, PAPERS["a4"]) == pytest.approx(margins)


@pytest.mark.parametrize(
    ("value", "gap"),
    [(3, (3, 3)), ("3mm", (3, 3)), ("3x0mm", (3, 0)), ("0.1 × 0.2cm", (1, 2)), ([2, 1], (2, 1))],
)
def test_a_gap_is_across_and_down(value, gap):
    assert parse_gap(value) == pytest.approx(gap)


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        ("--margin 1,2,3", '--margin: "1,2,3" has 3 lengths'),
        ("--margin 150,5", "leaves no room on A4"),
        ("--gap -1", "negative"),
        ("--gap 1x2x3", "is not a gap"),
        ("--gap wide", "is not a length"),
        ("--tool scisors", 'Did you mean "scissors"'),
        ("--tool cricut --marks cut", "do not suit the tool"),
        ("--tool cricut --gap 1", "Give 2mm or more"),
    ],
)
def test_a_wrong_value_is_refused(run, write_design, flags, told):
    outcome = run("build", write_design(deck("poker", 1)), *flags.split())
    assert outcome.code == 2 and told in outcome.err


@pytest.mark.parametrize("shape", ["poker", "hex", "coin", "hook"])
def test_pieces_lie_a_gap_apart(sheets, shape):
    pdf, _ = sheets(shape, 6, gap="3mm")
    nearest = min(one.distance(other) for one, other in combinations(traced(pdf, 0), 2))
    # A few pieces of another form stand in rows, with the gap between their bounding boxes.
    assert 2.99 < nearest < (8 if shape == "hook" else 3.01)


def test_a_gap_may_differ_across_and_down_and_no_bleed_crosses_it(sheets):
    pdf, entry = sheets('shape = "rect"\nsize = [60, 88]', 9, gap="3x0mm")
    cards, page = outlines(entry, 1), render(pdf)
    assert places(cards) == places(traced(pdf, 0))
    assert cards[1].bounds[0] - cards[0].bounds[2] == pytest.approx(3)
    assert cards[3].bounds[1] == pytest.approx(cards[0].bounds[3])
    for number, card in enumerate(cards, 1):
        for x, y in card.buffer(-0.4).exterior.coords:
            assert pixel(page, x, y) == color_of(number, "front")


@pytest.mark.parametrize("size", [[63.5, 38.1], [38.1, 63.5]])
def test_margins_and_a_gap_meet_a_label_sheet(sheets, size):
    pdf, _ = sheets(f'shape = "rect"\nsize = {size}', 22, back=False, **LABELS)
    assert page_sizes(pdf) == [pytest.approx((210, 297), abs=0.01)] * 2
    assert places(traced(pdf, 0)) == places(LABEL_PLACES)
    assert places(traced(pdf, 1))[0] in places(LABEL_PLACES)


def test_labels_start_at_the_top_left_margin_and_are_never_shared(write_design, tmp_path):
    toml = deck('shape = "rect"\nsize = [63.5, 38.1]', 2, back=False)
    toml += '[components.other]\nshape = "rect"\nsize = 20\n'
    options = {**LABELS, "margin": "15.15,0,0,7.25"}
    built = printkit.build(write_design(toml), tmp_path / "out", box=False, pack=True, **options)
    assert places(traced(built.folder / "pack/card-a4-one-side.pdf", 0)) == places(LABEL_PLACES[:2])


@pytest.mark.parametrize(("shape", "duplex"), [("hex", "long"), ("coin", "short"), ("poker", "fold")])
def test_both_sides_keep_within_each_margin(sheets, shape, duplex):
    pdf, _ = sheets(shape, 40, margin="6,8,25,14", duplex=duplex)
    assert page_sizes(pdf)[0] == pytest.approx((210, 297), abs=0.01)
    assert box(14, 6, 202, 272).buffer(0.01).contains(unary_union(traced(pdf, 0) + traced(pdf, 1)))
    assert "sheet 1 of" in page_texts(pdf)[0]


@pytest.mark.parametrize("shape", ["poker", 'shape = "rect"\nsize = [130, 90]'])
def test_by_hand_all_fronts_come_before_all_backs(sheets, shape):
    pdf, entry = sheets(shape, 12, duplex="manual", format="pdf,svg")
    total = entry["sheets"]
    assert total > 1 and entry["duplex"] == "manual"
    assert reader(pdf).trailer["/Root"]["/ViewerPreferences"]["/Duplex"] == "/Simplex"
    for page, text in enumerate(page_texts(pdf)):
        side = "front" if page < total else "back"
        assert f"sheet {page % total + 1} of {total} · {side}" in text
        assert places(traced(pdf, page)) == places(outlines(entry, page + 1, side))
    width, height = page_sizes(pdf)[0]
    turn = (-1, 1) if width < height else (1, -1)
    behind = [affinity.scale(back, *turn, origin=(width / 2, height / 2)) for back in traced(pdf, total)]
    assert places(behind) == places(traced(pdf, 0))
    red, green, blue = color_of(1, "back")
    assert (
        f"#{red:02x}{green:02x}{blue:02x}" in (pdf.parent / f"svg/cards-0{total + 1}.svg").read_text().lower()
    )


def test_a_booklet_turned_by_hand_flips_on_the_long_edge(write_design, tmp_path):
    rules = "\n\n{{ page_break() }}\n\n".join(f"Rule {number}" for number in range(5))
    design = write_design(deck("poker", 1), {"rules/en.md": rules})
    usual, by_hand = (
        printkit.rules(design, tmp_path / duplex, duplex=duplex).folder / "rules-en-booklet.pdf"
        for duplex in ("short", "manual")
    )
    assert len(page_sizes(by_hand)) == 4
    for page, (same, turn) in enumerate([(0, 0), (2, 0), (1, 180), (3, 180)]):
        found, wanted = render(by_hand, page, 50.8).rotate(turn), render(usual, same, 50.8)
        assert ink_box(found, 50.8) == pytest.approx(ink_box(wanted, 50.8), abs=1)


@pytest.mark.parametrize(
    ("head", "options", "same_as"),
    [
        ("", {"tool": "knife"}, {}),
        ("", {"tool": "guillotine"}, {"marks": "guillotine"}),
        ("", {"tool": "scissors"}, {"layout": "tight"}),
        ('print.tool = "silhouette"\n', {}, {"marks": "silhouette"}),
        ('print = { layout = "tight", marks = "none" }\n', {"tool": "knife"}, {}),
        ('print.tool = "cricut"\n', {"marks": "cut"}, {}),
        ("", {"tool": "silhouette", "layout": "tight"}, {"marks": "silhouette", "layout": "tight"}),
    ],
)
def test_a_tool_stands_for_a_layout_and_marks(sheets, head, options, same_as):
    wanted = sheets("hex", 3, **same_as)[0].read_bytes()
    assert sheets("hex", 3, head, **options)[0].read_bytes() == wanted


def test_scissors_get_a_line_round_rectangles(sheets):
    def darkest_on_shared_edge(**options):
        pdf, entry = sheets("poker", 2, back=False, **options)
        _, top, right, bottom = outlines(entry, 1)[0].bounds
        page = render(pdf, dpi=300)
        return min(pixel(page, right + step / 20, (top + bottom) / 2, 300)[2] for step in range(-2, 3))

    assert darkest_on_shared_edge(tool="scissors") < 130 < darkest_on_shared_edge(layout="tight")


def test_a_reprint_keeps_the_options_of_its_build(write_design, tmp_path):
    options = {"tool": "scissors", "duplex": "manual", "gap": "3x1mm", "margin": "10,6,20,8"}
    full = printkit.build(write_design(deck("poker", 8)), tmp_path / "out", box=False, **options)
    again = printkit.build(write_design(deck("poker", 9)), tmp_path / "out", changed=True)
    assert [(each.pieces, each.duplex) for each in again.printouts] == [(1, "manual")]
    asked = printkit.build(tmp_path / "game", tmp_path / "asked", only="cards:9", **options)
    assert (again.folder / "cards.pdf").read_bytes() == (asked.folder / "cards.pdf").read_bytes()
    assert places(traced(again.folder / "cards.pdf", 0))[0] in places(traced(full.folder / "cards.pdf", 0))
