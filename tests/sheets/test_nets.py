import json
import math
from collections import Counter

import numpy as np
import pytest
from shapely import Point, Polygon

import printkit
from tests import reading
from tests.sheets.nets import fold
from tests.sheets.printed import outlines

# From the geometry books: the angle between faces, and the numbers of corners and edges.
SOLIDS = {
    4: (70.529, 4, 6),
    6: (90, 8, 12),
    8: (109.471, 6, 12),
    12: (116.565, 20, 30),
    20: (138.190, 12, 30),
}
DIE = """
[components.die]
shape = "die"
size = 22
faces = {faces}
front = [
  {{ type = "fill", fill = "gold", when = "face == 1" }},
  {{ type = "text", text = "{{{{ face }}}}", size = 12 }},
]
"""


@pytest.fixture
def built(write_design, tmp_path):
    def built(toml, **options):
        return printkit.build(
            write_design(toml), tmp_path / "out", **{"format": "pdf,svg", "box": False, **options}
        )

    return built


def kite_turn(first, second):
    """Of a d10 whose poles are as far out as its waist. A short edge turns more than a long one."""
    rise = math.tan(math.pi / 10) ** 2
    slope = math.atan2(1 - rise, math.cos(math.pi / 5))
    level, upward = math.sin(slope) ** 2, math.cos(slope) ** 2
    is_long = first.exterior.intersection(second.buffer(0.02)).length > 20
    cosine = level * math.cos(2 * math.pi / 5) + upward if is_long else level * math.cos(math.pi / 5) - upward
    return math.degrees(math.acos(cosine))


@pytest.mark.parametrize("count", [4, 6, 8, 10, 12, 20])
def test_a_net_closes_into_its_die_with_a_tab_on_every_seam(built, count):
    folder = built(DIE.format(faces=list(range(1, count + 1)))).folder
    angle, corner_count, edge_count = SOLIDS.get(count, (0, 12, 20))
    panels = fold(folder / "die-nets.pdf", kite_turn if count == 10 else lambda *_: 180 - angle)
    faces = {int(panel.text): panel for panel in panels if panel.text}
    assert sorted(faces) == list(range(1, count + 1))
    corners = np.vstack([face.corners for face in faces.values()])

    def named(point):
        return int(np.argmax(np.linalg.norm(corners - point, axis=1) < 0.15))

    def edges(panel):
        names = [named(point) for point in panel.corners]
        return [frozenset(pair) for pair in zip(names, names[1:] + names[:1], strict=True)]

    shared = Counter(edge for face in faces.values() for edge in edges(face))
    assert (len(set(map(named, corners))), len(shared), set(shared.values())) == (
        corner_count,
        edge_count,
        {2},
    )
    assert max(math.dist(*corners[list(edge)]) for edge in shared) == pytest.approx(22, abs=0.1)
    tabs = [panel for panel in panels if not panel.text]
    assert len(tabs) == edge_count - (count - 1)
    assert all(sum(face.covers(tab) for face in faces.values()) == 1 and tab.flat.area > 12 for tab in tabs)
    seams = {edge for tab in tabs for edge in edges(tab) if edge in shared}
    assert len(seams) >= len(tabs)
    middle = corners.mean(axis=0)
    for number, face in faces.items():
        assert face.facing @ (face.corners[0] - middle) > 0, "printed on the inside"
        if count > 4:
            assert face.facing @ faces[count + 1 - number].facing == pytest.approx(-1, abs=1e-3)


def test_a_face_is_centred_on_its_sticker_and_lends_no_color_to_its_neighbours(built):
    folder = built(DIE.format(faces=list(range(1, 9)))).folder
    stickers, _ = json.loads((folder / "manifest.json").read_text())["files"]
    words = [word for word in reading.words(folder / "die.pdf") if word.text.isdigit() and word.top < 100]
    assert len(stickers["pieces"]) == 16
    for piece in stickers["pieces"]:
        triangle = Polygon(piece["outline"])
        assert triangle.length / 3 == pytest.approx(22 * 25 / 32, abs=0.01)
        centres = (
            Point((w.left + w.right) / 2, (w.top + w.bottom) / 2)
            for w in words
            if w.text == str(piece["face"])
        )
        assert min(map(triangle.centroid.distance, centres)) < 0.6
    image = reading.render(folder / "die-nets.pdf")
    for panel in fold(folder / "die-nets.pdf", lambda *_: 0):
        if panel.text:
            rim = panel.flat.buffer(-0.5).exterior.segmentize(2).coords
            colors = {reading.pixel(image, x, 297 - y) for x, y in rim}
            assert colors == {(255, 215, 0) if panel.text == "1" else (255, 255, 255)}


@pytest.mark.parametrize("back", ['back = [{ type = "text", text = "B" }]', ""])
def test_a_standee_stands_with_both_sides_upright_and_outside(built, back):
    toml = '[components.hero]\nshape = "standee"\nsize = [25, 40]\nfront = [{ type = "text", text = "F" }]\n'
    result = built(toml + back)
    assert [(each.pieces, each.duplex) for each in result.printouts] == [(1, "none")]
    lean = math.degrees(math.asin(8 / 40))
    panels = fold(
        result.folder / "hero.pdf",
        lambda *two: 180 - 2 * lean if min(p.area for p in two) > 999 else 90 + lean,
    )
    first, second, flap, other_flap = panels
    assert sorted(first.text + second.text) == (["B", "F"] if back else ["F", "F"])
    assert flap.covers(other_flap) and flap.flat.area == pytest.approx(25 * 16, abs=0.5)
    assert all(side.upright @ -flap.facing > 0.95 for side in (first, second))
    assert first.facing @ (first.corners.mean(axis=0) - second.corners.mean(axis=0)) > 0


def tucked(size, count, more=""):
    return (
        f'[game]\nname = "Q"\n[components.cards]\nshape = "rect"\nsize = {size}\ncount = {count}\n'
        f"print = {{ tuckbox = true{more} }}\n"
    )


@pytest.mark.parametrize(("size", "count"), [([63, 88], 54), ([63, 88], 110), ([41, 63], 6), ([88, 63], 20)])
def test_a_tuck_box_closes_round_its_deck(built, size, count):
    result = built(tucked(size, count))
    assert result.findings == ()
    panels = fold(result.folder / "cards-tuckbox.pdf", lambda *_: 90)
    corners = np.vstack([panel.corners for panel in panels])
    low, high = corners.min(axis=0), corners.max(axis=0)
    width, height, depth = high - low
    assert (width, height) == pytest.approx([side + 2 for side in sorted(size)], abs=0.05)
    assert count * 0.35 + 1 <= depth <= max(count * 0.35 * 1.05 + 1.5, 6.05)
    sides = [panel for panel in panels if panel.text not in ("", "glue")]
    assert len({tuple(np.round(side.facing)) for side in sides}) == len(sides) == 6
    for side in sides:
        axis = np.argmax(abs(side.facing))
        assert side.corners[:, axis] == pytest.approx(
            (high if side.facing[axis] > 0 else low)[axis], abs=0.05
        )
        assert side.flat.envelope.area == pytest.approx(np.delete(high - low, axis).prod(), rel=0.01)
    whole = [side._replace(flat=side.flat.envelope) for side in sides]
    flaps = [panel for panel in panels if panel.text in ("", "glue")]
    assert len(flaps) == 7 and all(any(side.covers(flap) for side in whole) for flap in flaps)


def test_a_tuck_box_too_large_names_its_paper_and_the_box_holds_it(built):
    (warning,) = built(tucked([63, 88], 200)).findings
    assert warning.code == "box-left-out" and 'paper = "a3"' in warning.message
    result = built(tucked([63, 88], 200, ', paper = "a3"'), box=True)
    papers = {printout.path: printout.paper for printout in result.printouts}
    assert papers == {"cards.pdf": "A3", "cards-tuckbox.pdf": "A3", "box.pdf": "A4"}
    assert "× 82 mm" in " ".join(reading.page_texts(result.folder / "guide-en.pdf"))


def test_a_net_larger_than_the_paper_comes_in_parts_that_keep_their_scores(built):
    folder = built('[components.giant]\nshape = "standee"\nsize = [120, 200]').folder
    (entry,) = json.loads((folder / "manifest.json").read_text())["files"]
    assert [part.area for part in outlines(entry)] == pytest.approx([120 * 280] * 2)
    for sheet in (1, 2):
        assert (folder / f"cut/giant-0{sheet}.svg").read_text().count("<path") == 3


@pytest.mark.parametrize("lang", ["en", "bg", "fa"])
def test_the_guide_says_how_to_finish_each_net(built, lang):
    toml = tucked([63, 88], 20).replace("[game]", f'[game]\nlanguages = ["{lang}"]')
    toml += DIE.format(faces=[1, 2, 3, 4]) + '[components.hero]\nshape = "standee"\nsize = 30\n'
    result = built(toml, box=True, format="pdf")
    assert result.findings == ()
    pdf = result.folder / f"guide-{lang}.pdf"
    pages = range(len(reading.page_sizes(pdf)))
    text = " ".join(line for page in pages for line in reading.seen_lines(pdf, page))
    # Once in each table and once to finish it; some also to cut, or to pack.
    times = {"cards-tuckbox.pdf": 3, "hero.pdf": 6, "die-nets.pdf": 4, "die.pdf": 6}
    assert {name: text.count(name) for name in times} == times
    assert ("tuck box" in text) == (lang == "en")
