from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from shapely import LineString, Polygon, affinity, box, unary_union

from printkit.design.shapes.basic import CircleShape, HexShape, RectShape
from printkit.design.shapes.irregular import PolyhexShape
from printkit.graphics.hexgrid import Cell
from printkit.sheets.options import Margins, Paper, SheetOptions
from printkit.sheets.pieces import Piece
from printkit.sheets.sheet import plan_sheets
from tests import reading
from tests.sheets.printed import build, color_of, deck, outlines, traced


@pytest.mark.parametrize(
    ("shape", "layout", "on_a4", "on_letter"),
    [
        ("hex", "straight", 18, 18),
        ("hex", "tight", 22, 24),
        ("hex", "machine", 21, 18),
        ("poker", "straight", 9, 9),
        ("flower", "straight", 2, 2),
    ],
)
def test_a_sheet_holds_the_known_counts(write_design, shape, layout, on_a4, on_letter):
    folder = write_design(deck(shape, 30, back=False))
    for paper, least in (("a4", on_a4), ("letter", on_letter)):
        pdf, _ = build(folder, paper=paper, layout=layout)
        assert len(traced(pdf, 0)) >= least


@pytest.mark.parametrize(("count", "sheets"), [(9, 1), (18, 2), (19, 3)])
def test_no_sheet_is_lost_and_no_blank_back_added(write_design, count, sheets):
    pdf, entry = build(write_design(deck("poker", count, back=False)))
    assert len(reading.page_sizes(pdf)) == entry["pages"] == sheets
    assert sum(len(traced(pdf, page)) for page in range(sheets)) == count
    assert [piece["id"] for piece in entry["pieces"]] == [str(number) for number in range(1, count + 1)]


@pytest.mark.parametrize(
    ("shape", "width", "height"),
    [("poker", 63, 88), ("hex", 51.962, 45), ("coin", 30, 30), ("flower", 132.791, 138)],
)
def test_printed_sizes_are_true_and_match_the_manifest(write_design, shape, width, height):
    pdf, entry = build(write_design(deck(shape, 2)))
    for drawn, listed in zip(traced(pdf, 0), outlines(entry, page=1), strict=True):
        left, top, right, bottom = drawn.bounds
        assert (right - left, bottom - top) == pytest.approx((width, height), abs=0.01)
        assert drawn.bounds == pytest.approx(listed.bounds, abs=0.01)


@pytest.mark.parametrize(("paper", "expected"), [("a4", 20), ("letter", 19)])
def test_straight_cuts_free_a_sheet_of_hexagons_and_cross_none(write_design, paper, expected):
    pdf, _ = build(write_design(deck("hex", 18)), paper=paper)
    cards, cuts = traced(pdf, 0), []
    for card in cards:
        corners = list(card.exterior.coords)
        for edge in map(LineString, pairwise(corners)):
            if edge.length > 1 and not any(cut.buffer(0.05).contains(edge) for cut in cuts):
                cuts.append(affinity.scale(edge, 30, 30))
    assert len(cuts) == expected
    assert not any(cut.intersects(card.buffer(-0.05)) for cut in cuts for card in cards)


@pytest.mark.parametrize(
    ("size", "flags"),
    [
        ([250, 300], ["--paper", "50x50mm", "--margin", "13"]),
        ([3000, 3000], []),
        ([3000, 1000], ["--duplex", "fold"]),
        ([2500, 2700], ["--marks", "silhouette"]),
    ],
)
def test_a_piece_of_too_many_parts_names_the_paper_that_it_needs(write_design, run, size, flags):
    command = ["build", write_design(deck(f'shape = "rect"\nsize = {size}', 1)), "--no-box", *flags]
    code, _, err = run(*command)
    assert code == 2
    assert "components.cards" in err
    assert run(*command, "--paper", err.split("--paper ")[1].split(".")[0]).code == 0


@pytest.mark.parametrize("duplex", ["long", "fold"])
def test_a_large_polyhex_is_split_along_cells_with_labelled_joins(write_design, duplex):
    cells = [[q, r] for q in range(-2, 3) for r in range(-2, 3) if abs(q + r) <= 2]
    pdf, entry = build(write_design(deck(f'shape = "polyhex"\nsize = 60\ncells = {cells}', 1)), duplex=duplex)
    parts = outlines(entry, side="front")
    cell_area = 60 * 60 * 3**0.5 / 2
    assert len(parts) > 1
    assert sum(part.area for part in parts) == pytest.approx(19 * cell_area, rel=1e-4)
    assert all(
        part.area / cell_area == pytest.approx(round(part.area / cell_area), abs=1e-3) for part in parts
    )
    words = [word.text for page in range(entry["pages"]) for word in reading.words(pdf, page)]
    letters = Counter(word for word in words if len(word) == 1 and word.isupper())
    assert len(letters) >= len(parts) - 1
    assert set(letters.values()) == {2}
    for piece in entry["pieces"]:
        inside = Polygon(piece["outline"]).buffer(-12).representative_point()
        image = reading.render(pdf, piece["page"] - 1, 30)
        assert reading.pixel(image, inside.x, inside.y, 30) == color_of(1, piece["side"])


sizes = st.floats(8, 90)
shapes = st.one_of(
    st.builds(lambda width, height: RectShape(width, height, min(width, height)), sizes, sizes),
    sizes.map(lambda size: HexShape(size * 2 / 3**0.5, size, size)),
    sizes.map(lambda size: CircleShape(size, size, size)),
    st.floats(8, 30).map(
        lambda size: PolyhexShape(
            size * 3.5 / 3**0.5, size * 2.5, size, cells=(Cell(0, 0), Cell(0, 1), Cell(1, 1))
        )
    ),
)
options = st.builds(
    SheetOptions,
    paper=st.tuples(st.floats(120, 300), st.floats(120, 430)).map(lambda size: Paper("Any", *sorted(size))),
    margin=st.floats(0, 20).map(Margins.all_round),
    bleed=st.sampled_from([0, 0.5, 2, 3]),
    layout=st.sampled_from(["straight", "tight", "machine"]),
    duplex=st.sampled_from(["long", "short", "fold"]),
    skip=st.sampled_from([0, 0, 1]),
)


@settings(max_examples=120)
@given(shapes, options, st.integers(1, 24))
def test_any_sheet_keeps_pieces_apart_inside_the_margin_with_backs_in_register(shape, options, count):
    pieces = [Piece(str(number), 1, shape.outline, True, list) for number in range(count)]
    try:
        sheets = plan_sheets(pieces, options)
    except ValueError:
        assume(False)
    assert [piece for sheet in sheets for piece in sheet.pieces] == pieces
    for form in {sheet.form for sheet in sheets}:
        width, height, margin = form.width, form.height, options.margin.top
        fronts, backs = ([Polygon(slot.outline) for slot in side] for side in (form.fronts, form.backs))
        together = fronts + backs if options.duplex == "fold" else fronts
        assert (
            box(margin, margin, width - margin, height - margin)
            .buffer(0.002)
            .contains(unary_union(fronts + backs))
        )
        shrunk = [each.buffer(-0.002) for each in together]
        assert not any(one.intersects(other) for one, other in combinations(shrunk, 2))
        insides = [front.buffer(-0.06) for front in fronts]
        sideways = (width <= height) == (options.duplex == "long")
        if options.duplex == "fold":
            sideways = fronts[0].centroid.y == pytest.approx(backs[0].centroid.y, abs=0.01)
        for front, back, slot, clip in zip(fronts, backs, form.fronts, form.clips[0], strict=True):
            behind = affinity.scale(
                front, *((-1, 1) if sideways else (1, -1)), origin=(width / 2, height / 2)
            )
            assert behind.hausdorff_distance(back) < 0.005
            painted = affinity.translate(_area_of(clip, shape), *slot.matrix[4:])
            assert painted.buffer(0.01).contains(front)
            assert not any(painted.intersects(inside) for inside in insides if not front.contains(inside))


def _area_of(path, shape):
    if any(segment[0] == "C" for segment in path):
        return Polygon(shape.outline.loops[0])
    loops = []
    for verb, *point in path:
        if verb == "M":
            loops.append([])
        if point:
            loops[-1].append(point)
    return unary_union([Polygon(loop) for loop in loops])
