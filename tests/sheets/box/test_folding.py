import json
import re
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import printkit
from printkit.building.outputs import box
from printkit.sheets.box.plan import NoBox, PieceSet, plan_box
from printkit.sheets.options import PAPERS, SheetOptions, parse_paper
from printkit.sheets.packing import pack
from tests.sheets.box.designs import DICE, FLOWER, TERRITORY, component, game
from tests.sheets.box.folding import assert_closed, fold_box

CARD = 0.35
# The design, its options, each component's thickness, and whether the tray must be split.
CASES = {
    "small deck": (component(), {}, {"cards": CARD}, False),
    "dice": (component("tiles", size=[24, 48], count=16) + DICE, {"ink": "low"}, {"tiles": CARD}, False),
    "A4": (TERRITORY, {}, {"cards": CARD, "parts": 1.5, "stones": 1.5}, True),
    "Letter": (
        TERRITORY,
        {"paper": "letter", "lang": "bg"},
        {"cards": CARD, "parts": 1.5, "stones": 1.5},
        False,
    ),
    "thick deck": (component(count=160), {"thickness": "2mm", "lang": "fa"}, {"cards": 2}, True),
    "board in parts": (component("map", "polyhex", 80, 1, FLOWER), {}, {"map": 1.5}, True),
}


def assert_holds(contents, room, pieces):
    """The blocks lie apart within `room`, and their piles have a place for every piece.

    `pieces` counts them by name, length, breadth and thickness.
    """
    assert max(contents.width, contents.depth) <= room[0] and min(contents.width, contents.depth) <= room[1]
    places, solids = Counter(), []
    for key in pieces:
        name, length, breadth, thickness = key
        for sets, (x, y, across, down), level, piles, each in contents.blocks:
            if sets.name == name and np.allclose((sets.width, sets.depth), (length, breadth), atol=0.06):
                turns = ((length, breadth), (breadth, length))
                assert piles <= max((across + 0.06) // a * ((down + 0.06) // b) for a, b in turns)
                low, high = (
                    np.array([x, y, level]),
                    np.array([x + across, y + down, level + each * thickness]),
                )
                assert all(low >= 0) and all(
                    high <= np.array([contents.width, contents.depth, room[2]]) + 1e-4
                )
                places[key] += piles * each
                solids.append((low, high))
    assert places >= pieces
    for (low, high), (other_low, other_high) in combinations(solids, 2):
        assert min(np.minimum(high, other_high) - np.maximum(low, other_low)) < 1e-4


def printed_pieces(folder, thickness):
    pieces = Counter()
    for file in json.loads((folder / "manifest.json").read_text())["files"]:
        name = file["component"]
        for piece in file["pieces"]:
            if file["kind"] == "nets":
                pieces[name, 20, 20, 20] += 1
            elif file["kind"] == "pieces":
                sides = sorted(np.ptp(piece["outline"], axis=0).round(1), reverse=True)
                pieces[name, *sides, thickness[name]] += 1
    return pieces


@pytest.mark.parametrize("case", CASES)
def test_the_printed_nets_fold_into_a_closed_box_that_holds_the_pieces(
    case, write_design, tmp_path, monkeypatch
):
    components, options, thickness, split = CASES[case]
    plans = []
    monkeypatch.setattr(box, "plan_box", lambda *given: plans.append(plan_box(*given)) or plans[-1])
    design = write_design(game(components, languages=["en", "bg", "fa"]))
    built = printkit.build(design, tmp_path / "out", **{"lang": "en", **options})
    assert not built.findings
    lid, tray = fold_box(built.folder / "box.pdf")
    assert bool(tray.joins) == split
    # The lid is used as folded, and the tray turned over.
    for half, up in ((lid, 1), (tray, -1)):
        assert_closed(half)
        for wall in half.walls:
            assert "Orchard" in "".join(letter.text for letter in wall.panel.letters)
            assert all(
                np.allclose(wall.turn @ (*letter.up, 0), (0, 0, up), atol=1e-3)
                for letter in wall.panel.letters
            )
    assert np.allclose(lid.size[:2] - tray.size[:2], 2, atol=0.2)
    assert 15 < lid.size[2] < tray.size[2] - 3
    # A wall and its tab take their thickness from each side, and a millimetre stays free.
    room = tray.size - (2 * (2 * CARD + 1), 2 * (2 * CARD + 1), 1)
    assert_holds(plans[0].contents, room, printed_pieces(built.folder, thickness))


@given(
    st.lists(
        st.tuples(
            st.integers(5, 230), st.integers(5, 150), st.sampled_from([0.1, CARD, 1.5]), st.integers(1, 150)
        ),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(sorted(PAPERS)),
)
def test_any_pieces_get_a_box_that_holds_them_or_the_paper_that_it_needs(kinds, paper):
    sets = [PieceSet(str(at), max(a, b), min(a, b), *rest) for at, (a, b, *rest) in enumerate(kinds)]
    options = SheetOptions(paper=PAPERS[paper])
    try:
        plan = plan_box(sets, options)
    except NoBox as refusal:
        if refusal.reason == "bulk":
            assert sum(each.width * each.depth * each.thickness * each.pieces for each in sets) > 1.5e6
            return
        options = SheetOptions(paper=parse_paper(re.search(r"--paper (\S+)", str(refusal))[1]))
        plan = plan_box(sets, options)
    room = (plan.tray.width - 4, plan.tray.depth - 4, plan.tray.height - 2)
    assert_holds(plan.contents, room, Counter({each[:4]: each.pieces for each in sets}))
    assert all(pack(net.outline, options, False, 1) for net in plan.nets)
