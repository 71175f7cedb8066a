import gzip
from itertools import pairwise

import pytest

from printkit.core import limits
from printkit.core.colors import Color
from printkit.faces.fingerprints import FirstFingerprints
from printkit.graphics import geometry, scene
from printkit.graphics.art.svg.outlines import leaves
from printkit.graphics.path_data import parse_path
from tests.graphics.art.samples import (
    BLUE,
    EMBEDDED,
    FULL,
    RED,
    SAMPLES,
    STOPS,
    WHITE,
    color_at,
    halves,
    printed,
    saved,
    svg,
)
from tests.reading import pdf_bytes, reader


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_print_their_colours(art, name):
    source, colours = SAMPLES[name]
    found = art(source)
    image = printed(found)
    assert found.warnings == ()
    for point, colour in colours.items():
        assert color_at(image, *point) == pytest.approx(colour, abs=14), point


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ('viewBox="5,5,30,20"', (30, 20)),
        ('width="100%" height="100%" viewBox="0 0 30 20"', (30, 20)),
        ('width="60" viewBox="0 0 30 20"', (60, 40)),
        ('width="25.4mm" height="2in"', (96, 192)),
        ("", (7, 9)),
    ],
)
def test_size(art, size, expected):
    found = art(svg('<rect x="5" y="5" width="7" height="9"/>', size))
    assert (found.width, found.height, found.pixels) == pytest.approx((*expected, None))


def test_ways_of_saving(art):
    source = svg(f'<title>Елф</title><rect {FULL} fill="red"/>')
    bare = f'<svg viewBox="0 0 9 9"><rect {FULL} fill="red"/></svg>'
    declared = f'\r\n<?xml version="1.0" encoding="windows-1251"?>{source}'.encode("cp1251")
    for content in (
        source.encode("utf-8-sig"),
        source.encode("utf-16"),
        gzip.compress(source.encode()),
        bare,
        declared,
    ):
        assert color_at(printed(art(content, "A.PNG")), 50, 50) == RED


def test_a_symbol_is_whole_in_inkscapes_files_and_clipped_in_others(art):
    body = '<symbol id="s"><circle r="30" fill="red"/></symbol><use href="#s" x="50" y="50"/>'
    view = '<namedview xmlns="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"/>'
    assert color_at(printed(art(svg(view + body))), 40, 40) == RED
    assert color_at(printed(art(svg(body))), 40, 40) == WHITE


def test_repeats_are_written_out_only_so_far(art):
    gradient = f'<linearGradient id="g" spreadMethod="repeat" x2="1%">{STOPS}</linearGradient>'
    found = art(svg(gradient + f'<rect {FULL} fill="url(#g)"/>' * 200))
    stops = sum(len(leaf.fill.stops) for leaf, _ in leaves(found.node, geometry.IDENTITY))
    assert stops == pytest.approx(limits.SVG_REPEATED_STOPS, abs=500)
    assert found.effects


def test_current_colour(art):
    found = art(svg(f'<rect {FULL} fill="currentColor"/>'), color=Color(*BLUE))
    assert color_at(printed(found), 50, 50) == BLUE


def test_art_stays_vectors_and_is_stored_once(art):
    found = art(SAMPLES["illustrator"][0])
    assert {type(leaf) for leaf, _ in leaves(found.node, geometry.IDENTITY)} == {scene.Shape}
    nodes = tuple(scene.Group((found.node,), geometry.translation(n, 0)) for n in range(20))
    (page,) = reader(pdf_bytes([scene.Page(200, 200, nodes)])).pages
    assert (len(page["/Resources"]["/XObject"]), len(page.images)) == (1, 0)


def test_a_linked_bitmap_counts_towards_the_resolution(art):
    source = svg('<image href="../my%20scans/b.png" width="50" height="25"/>')
    found = art(source, files={"my scans/b.png": saved(halves())})
    assert found.pixels == (128, 128)
    assert color_at(printed(found), 10, 10) == RED


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("<flowRoot><flowPara>Hi</flowPara></flowRoot>", "text"),
        ('<meshgradient id="p"/><circle cx="9" cy="9" r="9" stroke="url(#p)"/>', "a meshgradient stroke"),
        ('<circle cx="9" cy="9" r="9" vector-effect="non-scaling-stroke"/>', "a vector effect"),
        ('<circle cx="9" cy="9" r="9" fill="url(#gone)"/>', "a fill that is not in this file"),
        ('<circle cx="9" cy="9" r="9" clip-path="circle(5px)"/>', "no clip path"),
        ('<use href="other.svg#a"/>', 'a clone of "other.svg#a"'),
        ('<image href="other.svg"/>', '"other.svg" is left out'),
        ("<foreignObject/>", "<foreignObject>"),
        ("<script>1</script>", "<script>"),
        ('<circle cx="9" cy="9" r="9"><animate attributeName="r"/></circle>', "animation"),
        ("<style>@import 'a.css';</style>", "@import"),
        ("<style>@import 'a.css'</style>", "@import"),
        ("<style>circle:sparkling{fill:red}</style>", "circle:sparkling"),
    ],
)
def test_what_is_not_drawn_is_named_once(art, body, name):
    (warning,) = art(svg(body + body)).warnings
    assert warning.startswith('"art/a.svg": ')
    assert name in warning


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (svg("<g>"), "mismatched tag: line 1"),
        ("<html/>", "not an SVG"),
        ('<?xml version="1.0" encoding="klingon"?><svg/>', "encoding"),
        (svg("", ""), "viewBox"),
        (svg('\n<path d="M0 0L9"/>'), 'line 2, <path>: "L" in the path needs 2 numbers'),
        (svg('<circle r="9" fill="rde"/>'), 'the colour "rde"'),
        (svg('<circle r="1e99"/>'), 'the number "1e99"'),
        (svg('<circle r="9" transform="spin(3)"/>'), 'the transform "spin(3)"'),
        (svg('<image href="gone.png"/>'), "there is no file"),
        (svg(f'<image href="{EMBEDDED[:60]}"/>'), "an embedded image"),
    ],
    ids=lambda value: value[-30:],
)
def test_faults(art, content, words):
    with pytest.raises(ValueError) as caught:
        art(content)
    assert words in str(caught.value)


def test_path_data():
    assert parse_path("m1 2 3-4.5.5.5h1V0zl1e1,0") == (
        ("M", 1, 2), ("L", 4, -2.5), ("L", 4.5, -2), ("L", 5.5, -2), ("L", 5.5, 0), ("Z",),
        ("M", 1, 2), ("L", 11, 2),
    )  # fmt: skip
    assert parse_path("M0 0Q3 3 6 0T12 0")[1:] == (("C", 2, 2, 4, 2, 6, 0), ("C", 8, -2, 10, -2, 12, 0))
    assert parse_path("M0 0A0 5 0 0 0 4 4a5 5 0 0 0 0 0") == (("M", 0, 0), ("L", 4, 4))
    for wrong in ("L1 1", "M1", "M0 0x", "M0 0z1", "M0 0L1e999 0"):
        with pytest.raises(ValueError, match="path"):
            parse_path(wrong)


def test_an_arc_stays_on_its_circle():
    path = parse_path("M100 0A100 100 0 1 1 0 -100")
    for before, (_, x1, y1, x2, y2, x, y) in pairwise(path):
        middle = complex(*before[-2:]) + 3 * complex(x1, y1) + 3 * complex(x2, y2) + complex(x, y)
        assert abs(middle / 8) == pytest.approx(100, abs=0.01)


def test_art_has_the_digest_that_stored_manifests_hold(art):
    """Arcs, quadratic curves and closed loops, which other parsers round or spell otherwise."""
    assert FirstFingerprints().of([[art(SAMPLES["curves"][0]).node]]) == "c4a931269e60535b"


ICON = '<path d="M10 10H90L50 90Z"/>'


@pytest.mark.parametrize(
    "source",
    [
        svg(f'<g transform="translate(300 0)">{ICON}</g>'),
        svg(f'<g transform="translate(0 75)">{ICON}</g>'),
        svg(f'<rect {FULL} fill="red"/><g transform="translate(-95 0)">{ICON}</g>'),
        svg('<circle cx="256" cy="256" r="256"/>', 'width="24" height="24"'),
        svg(ICON, 'viewBox="200 200 100 100"'),
        svg('<path d="M0 200H100" stroke="red"/>'),
    ],
)
def test_a_drawing_off_its_page_is_named(art, source):
    (warning,) = art(source).warnings
    assert "lies off its page" in warning


@pytest.mark.parametrize(
    "body",
    [
        f'<g transform="translate(20 0)">{ICON}</g>',
        f'<rect x="-900" y="-900" width="2000" height="2000" fill="red"/>{ICON}',
        f'<circle cx="50" cy="50" r="150" fill="red"/>{ICON}',
        f'<circle cx="-50" r="9"/>{ICON}',
        '<svg width="50" height="50"><circle r="900"/></svg>',
        "",
    ],
)
def test_backgrounds_scraps_and_clipped_art_may_pass_the_page(art, body):
    assert art(svg(body)).warnings == ()


@pytest.mark.parametrize(
    ("attributes", "named"),
    [
        ('width="50vw"', "lengths in vw"),
        ('width="50" style="stroke-width:2vmin"', "lengths in vw"),
        ('width="50" opacity="0,5"', 'the opacity "0,5" cannot be read'),
        ('width="50" style="fill-opacity:.5px"', 'the fill-opacity ".5px" cannot be read'),
    ],
)
def test_doubtful_values_are_named(art, attributes, named):
    (warning,) = art(svg(f'<rect height="50" {attributes}/>')).warnings
    assert named in warning


def test_a_page_as_large_as_the_window_is_no_doubtful_value(art):
    assert art(svg(ICON, 'viewBox="0 0 100 100" width="100vw" style="height:100vh"')).warnings == ()
