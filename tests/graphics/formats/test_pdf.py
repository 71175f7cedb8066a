import io
import re
import shutil
import subprocess
import weakref

import PIL.Image
import pytest

from printkit.core.colors import Color
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.geometry import circle_path, rect_path, scaling, translation
from printkit.graphics.scene import Group, Image, Page, Shape, Text
from tests.graphics.formats.scenes import ALL, BLUE, RED, SCENES, bitmap
from tests.graphics.text.setting import block, page_of
from tests.reading import ink_box, page_sizes, page_texts, pdf_bytes, pixel, reader, render

BLANK = Page(210, 297, ())


def assert_colors(image, colors):
    for point, color in colors.items():
        assert pixel(image, *point) == pytest.approx(tuple(color), abs=6), point


@pytest.mark.parametrize("name", SCENES)
def test_scene(name):
    page, colors = SCENES[name]
    assert_colors(render(pdf_bytes([page])), colors)


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="poppler's pdftoppm is not installed")
@pytest.mark.parametrize("name", SCENES)
def test_scene_in_poppler(name):
    page, colors = SCENES[name]
    done = subprocess.run(
        ["pdftoppm", "-r", "150", "-"], input=pdf_bytes([page]), capture_output=True, check=True
    )
    assert not done.stderr
    assert_colors(PIL.Image.open(io.BytesIO(done.stdout)), colors)


@pytest.mark.skipif(not shutil.which("qpdf"), reason="qpdf is not installed")
def test_qpdf_finds_no_fault(tmp_path):
    pages = [*(page for page, _ in SCENES.values()), page_of(block("مهرهٔ **Card** (1) ★", "fa"))]
    (tmp_path / "all.pdf").write_bytes(pdf_bytes(pages, bookmarks=[("One", 0, 1)]))
    done = subprocess.run(["qpdf", "--check", tmp_path / "all.pdf"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_sizes_are_true():
    pdf = pdf_bytes([Page(100, 60, (Shape(rect_path((9.75, 5.5, 63.5, 44.4)), RED),)), BLANK])
    assert page_sizes(pdf) == [pytest.approx((100, 60), abs=0.001), pytest.approx((210, 297), abs=0.001)]
    assert ink_box(render(pdf, dpi=762), 762) == pytest.approx((9.75, 5.5, 73.25, 49.9), abs=0.05)


def test_colours_are_exact():
    squares = [Shape(rect_path((value, 0, 1, 2)), Color(value, 255 - value, 7)) for value in range(256)]
    image = render(pdf_bytes([Page(256, 2, tuple(squares))]))
    assert [pixel(image, value + 0.5, 1) for value in range(256)] == [square.fill for square in squares]


def test_document_settings():
    title = "هکس‌گد (1) \\ 🎲"
    pdf = reader(pdf_bytes([BLANK], title=title, lang="fa", rtl=True, duplex="short"))
    assert dict(pdf.metadata) == {"/Title": title, "/Producer": "printkit"}
    assert pdf.root_object["/Lang"] == "fa"
    viewer = pdf.viewer_preferences
    assert (viewer.print_scaling, viewer.direction, viewer.duplex) == (
        "/None",
        "/R2L",
        "/DuplexFlipShortEdge",
    )


def test_bookmarks_nest():
    pdf = reader(pdf_bytes([BLANK] * 3, bookmarks=[("Цел", 0, 1), ("a)", 1, 3), ("b", 1, 2), ("End", 2, 1)]))
    first, children, last = pdf.outline
    found = [(mark.title, pdf.get_destination_page_number(mark)) for mark in (first, *children, last)]
    assert found == [("Цел", 0), ("a)", 1), ("b", 1), ("End", 2)]


def test_every_font_is_an_embedded_subset():
    data = pdf_bytes([page_of(block("a **b** ★"))])
    fonts = reader(data).pages[0]["/Resources"]["/Font"].values()
    assert len(fonts) == 3
    assert all(font["/DescendantFonts"][0]["/FontDescriptor"]["/FontFile2"].get_data() for font in fonts)
    assert len(data) < 10_000


def test_glyph_numbers_that_look_like_syntax_survive():
    text = "".join(map(chr, [*range(0x410, 0x450), *range(0x41, 0x5B), *range(0xC0, 0xF7)]))
    assert page_texts(pdf_bytes([page_of(block(text))])) == [text]


def test_bytes_do_not_depend_on_what_was_set_before():
    first = pdf_bytes([page_of(block("zebra ѝ"))])
    pdf_bytes([page_of(block("ѝ other brazen words"))])
    assert pdf_bytes([page_of(block("zebra ѝ"))]) == first


def test_a_jpeg_is_stored_once_and_untouched():
    pages = [Page(40, 40, (Image(bitmap("jpeg", "RGB", RED, BLUE), scaling(size)),)) for size in (10, 20)]
    assert pdf_bytes(pages).count(pages[0].nodes[0].bitmap.data) == 1


def test_a_shared_group_is_stored_once_and_its_text_is_found():
    art = Group((Shape(circle_path(5, 5, 4), RED), Text(block("coin").runs(0, 0))), shared=True)
    pdf = pdf_bytes(Page(40, 40, (Group((art,), translation(page, 9)),)) for page in range(3))
    assert pdf.count(b"/Form") == 1
    assert page_texts(pdf) == ["coin"] * 3


def test_pages_are_let_go_as_they_are_written():
    class Nodes(list):
        pass

    alive = []

    def pages():
        for _ in range(5):
            assert sum(nodes() is not None for nodes in alive) <= 1
            nodes = Nodes([Shape(ALL, RED)])
            alive.append(weakref.ref(nodes))
            yield Page(40, 40, nodes)

    assert write_pdf(pages(), io.BytesIO(), title="") == 5


def test_paths_made_and_dropped_in_their_thousands_are_not_confused():
    def page(left):
        return Page(40, 40, tuple(Shape(rect_path((left, 0, 5, 40)), RED) for _ in range(1500)))

    image = render(pdf_bytes(map(page, range(0, 40, 10))), 3)
    assert ink_box(image) == pytest.approx((30, 0, 35, 40), abs=0.3)


def test_no_pages_is_refused():
    with pytest.raises(ValueError, match="at least one page"):
        pdf_bytes([])


def test_a_line_end_follows_the_data_of_every_stream():
    pdf = pdf_bytes([page_of(block("Card")), SCENES["JPEG"][0]])
    ends = [found.end() + int(found[1]) for found in re.finditer(rb"(?s)/Length (\d+)\b.*?\nstream\n", pdf)]
    assert [pdf[end : end + 10] for end in ends] == [b"\nendstream"] * 6


def test_files_that_differ_have_different_ids():
    files = [
        pdf_bytes([BLANK]),
        pdf_bytes([Page(200, 297, ())]),
        pdf_bytes([BLANK], title="Other"),
        pdf_bytes([BLANK], duplex="short"),
        *(pdf_bytes([Page(40, 40, (Shape(ALL, RED, fill_opacity=share),))]) for share in (0.2, 0.4)),
    ]
    assert len({re.search(rb"/ID\s*\[<(\w{32})>", file)[1] for file in files}) == len(files)


def test_bytes_do_not_depend_on_a_build_date(monkeypatch):
    first = pdf_bytes([BLANK])
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    assert pdf_bytes([BLANK]) == first


def test_trim_and_bleed_boxes():
    pages = [Page(50.8, 76.2, (), trim=(12.7, 12.7, 25.4, 25.4), bleed=(0, 0, 50.8, 50.8)), Page(9, 9, ())]
    boxed, plain = reader(pdf_bytes(pages)).pages
    assert (list(boxed.trimbox), list(boxed.bleedbox)) == ([36, 108, 108, 180], [0, 72, 144, 216])
    assert "/TrimBox" not in plain
