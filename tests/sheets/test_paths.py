import json
from itertools import combinations

import numpy as np
import pytest
from shapely import Polygon, affinity, contains_xy

import printkit
from printkit.core.errors import InputError
from tests import reading
from tests.sheets.printed import build, color_of, deck

HOOK = "M0 0H12V30H40V42H0Z M3 33H9V39H3Z"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{}</svg>'


def path(outline, size=42):
    return f'shape = "path"\noutline = "{outline}"\nsize = {size}'


def trims(entry, page):
    return [Polygon(each["outline"], each.get("holes")) for each in entry["pieces"] if each["page"] == page]


def inked(pdf, page, color, dpi=127):
    """The places, in millimetres, of the pixels of just that colour."""
    rows, columns = np.nonzero((np.asarray(reading.render(pdf, page, dpi)) == color).all(axis=2))
    return (columns + 0.5) * 25.4 / dpi, (rows + 0.5) * 25.4 / dpi


def test_bleed_backs_and_cuts_follow_a_concave_outline_with_a_hole(write_design):
    pdf, entry = build(write_design(deck(path(HOOK), 1)), box=False, format="pdf,svg", marks="none")
    (front,), (back,) = trims(entry, 1), trims(entry, 2)
    assert front.area == pytest.approx(12 * 42 + 28 * 12 - 36, abs=0.1)
    width, height = reading.page_sizes(pdf)[0]
    flip = (-1, 1) if width < height else (1, -1)
    assert affinity.scale(front, *flip, origin=(width / 2, height / 2)).hausdorff_distance(back) < 0.01
    for page, (trim, side) in enumerate(((front, "front"), (back, "back"))):
        xs, ys = inked(pdf, page, color_of(1, side))
        assert contains_xy(trim.buffer(2.2), xs, ys).all()
        assert len(xs) * 0.04 > trim.buffer(1.6).area - 0.25 * trim.length
    assert (pdf.parent / "cut/cards-01.svg").read_text().count("<path") == 2


@pytest.mark.parametrize(
    ("outline", "layout"),
    [
        (HOOK, "straight"),
        ("M20 0L40 20L20 40L0 20Z", "machine"),
        ("M20 0H40L20 30H0Z", "tight"),
        ("M0 0Q40 20 0 40Q20 20 0 0Z", "straight"),
    ],
)
def test_pieces_nest_without_touching_or_painting_each_other(write_design, outline, layout):
    pdf, entry = build(write_design(deck(path(outline), 48, back=False)), box=False, layout=layout)
    placed, gap = trims(entry, 1), 4 * (layout != "tight")
    left, top, right, bottom = placed[0].bounds
    across, down = right - left + gap, bottom - top + gap
    in_rows = max((w + gap) // across * ((h + gap) // down) for w, h in ((198, 285), (285, 198)))
    assert len(placed) > min(in_rows, 47)
    assert min(one.distance(other) for one, other in combinations(placed, 2)) >= gap - 0.01
    assert not any(one.buffer(-0.01).intersects(other) for one, other in combinations(placed, 2))
    image, (width, height) = reading.render(pdf, 0, 200), reading.page_sizes(pdf)[0]
    for number, trim in enumerate(placed, 1):
        assert Polygon.from_bounds(5.99, 5.99, width - 5.99, height - 5.99).contains(trim)
        rim = trim.buffer(-0.4).boundary
        points = (rim.interpolate(step / 30, normalized=True) for step in range(30))
        assert {reading.pixel(image, at.x, at.y, 200) for at in points} == {color_of(number, "front")}


@pytest.mark.parametrize(
    ("drawing", "area", "size"),
    [
        ('<rect x="10" y="10" width="20" height="40"/>', 800, (20, 40)),
        ('<rect width="100" height="100"/><circle cx="50" cy="50" r="9" fill="#fff"/>', 1256.6, (40, 40)),
        (
            '<g transform="rotate(90 50 50)"><path d="M0 0H40V10H0Z"/><path d="M0 0H10V20H0Z"/></g>',
            500,
            (20, 40),
        ),
        ('<path fill-rule="evenodd" d="M0 0H40V40H0Z M10 10H20V20H10Z"/>', 1500, (40, 40)),
        (
            '<g fill="none" stroke="red"><path d="M0 0H40V40H0Z"/><path d="M9 9h10v10h-10Z"/></g>',
            1500,
            (40, 40),
        ),
    ],
)
def test_an_svg_file_gives_the_outline_of_what_it_draws(write_design, drawing, area, size):
    design = write_design(deck(path("art/Pawn.SVG", 40), 1), {"art/Pawn.SVG": SVG.format(drawing)})
    (trim,) = trims(build(design, box=False)[1], 1)
    left, top, right, bottom = trim.bounds
    assert (trim.area, right - left, bottom - top) == pytest.approx((area, *size), rel=1e-3)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('shape = "path"\nsize = 20', 'needs "outline"'),
        ('shape = "hex"\nsize = 20\noutline = "M0 0H9V9Z"', "does not take this key"),
        (path("meeple"), "neither an SVG file nor path data"),
        (path("art/gone.svg"), "there is no file"),
        (path("blank.svg"), "no shape to follow"),
        (path("M0 0H9"), "encloses nothing"),
        (path("M0 0"), "encloses nothing"),
        (path("M0 0H9V9Z M20 0H29V9Z"), "falls into 2 pieces"),
        (path("M0 0H900V1H0Z"), "too thin to cut"),
        (path("M0 0" + "".join(f"L{n * 37 % 101} {n * n % 103}" for n in range(900))), "crosses itself"),
        (path("M0 0" + "l1 1l1-1" * 3000), "past the limit"),
        ('shape = "die"\nsize = 20\nfaces = [1, 2, 3, 4, 5]', "4, 6, 8, 10, 12 or 20"),
        ('shape = "die"\nsize = 20\nfaces = [1, 2, 3, 4]\nradius = 1', "only a die of six"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_shape_that_cannot_be_cut_is_refused(write_design, keys, message):
    with pytest.raises(InputError, match=f"components.cards.*{message}"):
        printkit.load(write_design(deck(keys, 1, back=False), {"blank.svg": SVG.format("")}))


def test_a_changed_outline_is_reprinted(write_design, tmp_path):
    printkit.build(write_design(deck(path(HOOK), 2)), tmp_path, box=False)
    assert printkit.build(write_design(deck(path(HOOK), 2)), tmp_path, changed=True).printouts == ()
    result = printkit.build(write_design(deck(path(HOOK.replace("H9", "H8")), 2)), tmp_path, changed=True)
    assert len(json.loads((result.folder / "manifest.json").read_text())["discard"]) == 2
