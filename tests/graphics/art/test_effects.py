import re

import pymupdf_fonts
import pytest
from PIL import ImageChops

from printkit.core import limits, workers
from printkit.core.colors import Color
from printkit.graphics import geometry, scene
from printkit.graphics.art.svg import morphology
from printkit.graphics.art.svg.outlines import leaves
from tests.graphics.art.browser_samples import BLUR, EFFECTS, SHADED, TRIGGER, VECTORS, address
from tests.graphics.art.samples import BLUE, FULL, GREEN, RED, WHITE, color_at, halves, printed, saved, svg


@pytest.mark.parametrize("name", VECTORS | EFFECTS)
def test_only_what_needs_it_becomes_pixels(placed, name):
    body, (x, y, color) = (VECTORS | EFFECTS)[name]
    found = placed(svg(body))
    kinds = {type(leaf) for leaf, _ in leaves(found.node, geometry.IDENTITY)}
    assert (kinds, found.warnings) == ({scene.Image if name in EFFECTS else scene.Shape}, ())
    assert color_at(printed(found), x, y) == pytest.approx(color, abs=14)


def test_a_hidden_root_draws_nothing(placed):
    found = placed(svg(f"<rect {FULL}/>", 'viewBox="0 0 9 9" display="none"'))
    assert color_at(printed(found), 50, 50) == WHITE
    assert "hidden" in found.warnings[0]


@pytest.mark.parametrize("more", ["", TRIGGER])
def test_the_designs_language_and_colour_reach_the_art(placed, more):
    body = (
        f'<switch><rect {FULL} systemLanguage="fa-IR" fill="currentColor"/><rect {FULL} fill="red"/></switch>'
    )
    for lang, due in ("fa", BLUE), ("bg", RED):
        assert color_at(printed(placed(svg(body + more), color=Color(*BLUE), lang=lang)), 50, 50) == due


def test_whether_a_colour_is_used(art):
    assert art(svg('<style>*{stroke:currentcolor}</style><circle r="9"/>')).uses_color
    assert not art(svg('<circle r="9"/>')).uses_color
    assert not art(svg('<circle r="9" fill="currentColor"/>', 'viewBox="0 0 9 9" color="red"')).uses_color


@pytest.mark.parametrize(("width", "pixels"), [(5.08, (120, 12)), (50.8, (1200, 120)), (762, (9000, 900))])
def test_the_resolution_follows_the_printed_size(placed, width, pixels):
    bitmap = placed(svg(TRIGGER, 'width="10cm" height="1cm"'), width=width).node.bitmap
    assert (bitmap.width, bitmap.height) == pytest.approx(pixels, abs=1)


def test_clear_pixels_beside_paint_have_its_colour(placed):
    pixels = placed(svg(f'<rect width="50" height="100" fill="red"/>{TRIGGER}')).node.bitmap.pixels()
    assert pixels.getpixel((303, 300)) == (*RED, 0)


def test_the_background_of_the_root(placed):
    found = placed(svg(TRIGGER, 'viewBox="0 0 9 9" style="background:green"'))
    assert color_at(printed(found), 50, 50) == GREEN


def ink(found):
    """The box that is not white."""
    return ImageChops.invert(printed(found)).getbbox()


def words(text, family="sans-serif"):
    return svg(f'<text y="50" font-size="20" font-family="{family}">{text}</text>')


def test_text_is_set_in_the_designs_fonts(placed):
    fonts = {"fonts/mono.ttf": pymupdf_fonts.myfont("spacemo")}
    own, built_in = (placed(words("iiiiiiii", family), fonts) for family in ("'Space Mono'", "serif"))
    # Eight advances of 0.612 em, at two pixels to a unit.
    assert ink(own)[2] == pytest.approx(8 * 0.612 * 40, abs=6)
    assert ink(built_in)[2] < 100
    assert own.warnings == built_in.warnings == ()


def test_no_font_of_the_system_is_used(placed):
    found = placed(words("Wolf", "DejaVu Sans"))
    assert printed(found) == printed(placed(words("Wolf", "FiraGO")))
    assert 'font "DejaVu Sans" is not in fonts/' in found.warnings[0]
    assert '"龍"' in placed(words("a龍")).warnings[0]


def test_words_keep_their_order_round_spans_and_references(placed):
    plain = printed(placed(words("1 &lt; 7 ll")))
    assert printed(placed(words("1 <tspan>&lt;</tspan> 7 ll"))) == plain
    referring = (
        '<defs><text id="t">1 &lt; 7 ll</text></defs><text y="50" font-size="20"><tref '
        'xlink:href="#t"/></text>'
    )
    assert printed(placed(svg(referring))) == plain


def test_a_linked_svg_and_bitmap_inside_the_folder(placed):
    files = {
        "art/b.svg": svg(f'<rect {FULL} fill="green"/>'),
        "c.webp": saved(halves(), "WEBP", lossless=True),
    }
    image = printed(placed(svg(f'<image {FULL} href="b.svg"/><image href="../c.webp"/>'), files))
    assert (color_at(image, 90, 90), color_at(image, 10, 10)) == (GREEN, RED)


@pytest.mark.parametrize(
    "body",
    [
        f'<pattern id="g" width="1" height="1"><image {FULL} href="LINK"/></pattern>{SHADED}',
        f'<filter id="f"><feImage xlink:href="LINK"/></filter><rect {FULL} filter="url(#f)"/>',
    ],
)
def test_resvg_reads_nothing_outside_the_folder(placed, tmp_path, body):
    (outside := tmp_path / "private.png").write_bytes(saved(halves()))
    for link in str(outside), outside.as_uri(), "../../private.png":
        source = svg(body.replace("LINK", link))
        for found in placed(source), placed(svg(f'<image {FULL} href="{address(source)}"/>')):
            assert ink(found) is None
            assert "private.png" in found.warnings[0] or "…" in found.warnings[0]


def test_effects_that_never_end_are_refused(placed, monkeypatch):
    monkeypatch.setattr(limits, "SVG_RENDER_SECONDS", 0.001)
    with pytest.raises(ValueError, match=r'"art/a.svg": its effects .* Export it as PNG'):
        placed(svg(f'{BLUR}<rect {FULL} filter="url(#f)"/>'), width=400)


THICKENED = '<filter id="f"><feMorphology operator="dilate" radius="10"/></filter>'


def test_a_wide_morphology_is_drawn_as_a_row_and_a_column(placed, monkeypatch):
    """One pass would read 25 times as many pixels."""
    monkeypatch.setattr(morphology, "_FEW_READS", 1_000_000)
    radii = []
    in_subprocess = workers.in_subprocess

    def spy(work, source, *rest, **options):
        radii.extend(re.findall('radius="([^"]*)"', source))
        return in_subprocess(work, source, *rest, **options)

    monkeypatch.setattr(workers, "in_subprocess", spy)
    shape = '<rect x="50" y="50" width="100" height="100" fill="red" filter="url(#f)"/>'
    image = printed(placed(svg(THICKENED + shape, 'viewBox="0 0 200 200"'), width=17))
    assert [[round(float(part)) for part in radius.split()] for radius in radii] == [[10, 0], [0, 10]]
    assert [color_at(image, at, at) for at in (19, 21, 79, 81)] == [WHITE, RED, RED, WHITE]


def test_a_morphology_that_would_take_minutes_is_refused_before_it_starts(placed, monkeypatch):
    monkeypatch.setattr(workers, "in_subprocess", lambda *_, **__: pytest.fail("resvg was started"))
    source = svg(THICKENED + '<circle cx="100" cy="100" r="90" filter="url(#f)"/>', 'viewBox="0 0 200 200"')
    with pytest.raises(ValueError, match=r"art/a\.svg.*feMorphology.*export the art as PNG"):
        placed(source, width=500)
