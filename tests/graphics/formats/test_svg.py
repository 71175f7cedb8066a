import io
import shutil
from xml.etree import ElementTree

import PIL.Image
import pytest
import svgelements
from PIL import ImageChops, ImageFilter

from printkit.graphics.formats.svg import svg_page
from printkit.graphics.geometry import rect_path, scaling
from printkit.graphics.scene import Image, Page, Shape
from tests.graphics.formats.scenes import BLUE, RED, SCENES, bitmap
from tests.graphics.text.setting import block, page_of
from tests.reading import ink_box, pdf_bytes, pixel, render

SVG = "{http://www.w3.org/2000/svg}"
DPI = 192
MIXED = "مهرهٔ **بازی**کنان (Office) ★ اوّل"


def tags(svg, name):
    return list(ElementTree.fromstring(svg).iter(SVG + name))


@pytest.fixture(scope="module")
def photograph():
    """Draws an SVG in Chromium."""
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        tab = browser.new_page(device_scale_factor=DPI / 96, viewport={"width": 400, "height": 160})

        def photograph(svg):
            tab.set_content(f'<body style="margin:0">{svg}')
            return PIL.Image.open(io.BytesIO(tab.screenshot())).convert("RGB")

        yield photograph
        browser.close()


@pytest.mark.parametrize("name", SCENES)
def test_scene(photograph, name):
    page, colors = SCENES[name]
    image = photograph(svg_page(page))
    for point, color in colors.items():
        assert pixel(image, *point, DPI) == pytest.approx(tuple(color), abs=6), point


def test_text_looks_as_it_does_in_the_pdf(photograph):
    page = page_of(block(MIXED, "fa", size=7, width=85))
    printed = render(pdf_bytes([page]), dpi=DPI)
    drawn = photograph(svg_page(page)).crop((0, 0, *printed.size))
    first, second = (image.convert("L").filter(ImageFilter.BoxBlur(2)) for image in (printed, drawn))
    assert first.getextrema()[0] < 60
    assert ImageChops.difference(first, second).getextrema()[1] < 80


def test_size_is_in_millimetres():
    svg = svg_page(Page(210, 297, (Shape(rect_path((9.75, 15.15, 63.5, 88.9)), RED),)))
    root = ElementTree.fromstring(svg)
    assert [root.get(key) for key in ("width", "height", "viewBox")] == ["210mm", "297mm", "0 0 210 297"]
    box = svgelements.SVG.parse(io.StringIO(svg), ppi=25.4).bbox()
    assert box == pytest.approx((9.75, 15.15, 73.25, 104.05), abs=0.001)


def test_outlines_lie_where_the_pdf_has_ink():
    page = page_of(block(MIXED, "fa"))
    box = svgelements.SVG.parse(io.StringIO(svg_page(page)), ppi=25.4).bbox()
    assert box == pytest.approx(ink_box(render(pdf_bytes([page]), dpi=600), 600), abs=0.1)


def test_glyphs_and_bitmaps_are_stored_once():
    svg = svg_page(page_of(block("mama mama")))
    assert (len(tags(svg, "path")), len(tags(svg, "use")), tags(svg, "text")) == (2, 8, [])
    picture = bitmap("png", "RGB", RED, BLUE)
    assert (
        len(tags(svg_page(Page(9, 9, (Image(picture, scaling(1)), Image(picture, scaling(2))))), "image"))
        == 1
    )


def test_a_title_stays_text():
    (title,) = tags(svg_page(Page(9, 9, ()), title="<b>{{ 7*7 }} & بازی\x00"), "title")
    assert title.text == "<b>{{ 7*7 }} & بازی"


def test_equal_pages_give_equal_files():
    assert svg_page(page_of(block(MIXED, "fa"))) == svg_page(page_of(block(MIXED, "fa")))
