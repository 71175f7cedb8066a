import io

import pytest
import resvg_py
from PIL import Image

from printkit.core.colors import Color
from printkit.core.errors import InputError
from printkit.graphics.formats.svg import svg_page
from printkit.graphics.text.fonts import MissingGlyph
from tests.graphics.text import color_fonts
from tests.graphics.text.color_fonts import BLUE, GREEN, RED
from tests.graphics.text.setting import MARGIN, bar_font, block, page_of, printed
from tests.reading import page_texts, pdf_bytes, pixel, reader, render

SIZE = 20


def as_pdf(page):
    return render(pdf_bytes([page]))


def as_svg(page):
    png = resvg_py.svg_to_bytes(svg_string=svg_page(page), dpi=150, background="white")
    return Image.open(io.BytesIO(bytes(png))).convert("RGB")


def halves(text, folder, draw=as_pdf, **style):
    """The colours near the top and near the bottom of the first picture."""
    lines = block(text, folder=folder, size=SIZE, **style)
    image, baseline = draw(page_of(lines)), MARGIN + lines.baseline
    return [pytest.approx(pixel(image, MARGIN + SIZE / 2, baseline - SIZE * up), abs=3) for up in (0.7, 0.1)]


def fonts_of(text, lang="en", **options):
    return [run.font.name for run in block(text, lang, **options).runs(0, 0)]


def colors_in(pdf):
    """How many clearly different colours, other than greys, cover more than a fringe."""
    coarse = render(pdf).point(lambda value: value // 64 * 64)
    return {color for count, color in coarse.getcolors() if count > 200 and len(set(color)) > 1}


@pytest.mark.parametrize("draw", [as_pdf, as_svg])
@pytest.mark.parametrize("kind", ["layered", "linear", "radial", "sweep", "bitmaps", "strikes"])
def test_each_kind_of_color_font_prints_in_color(write_design, kind, draw):
    data = getattr(color_fonts, kind)() if hasattr(color_fonts, kind) else color_fonts.painted(kind)
    assert halves("🔥", write_design("", {"fonts/x.ttf": data}), draw, bold=True) == [RED, BLUE]


@pytest.mark.parametrize(("kind", "pictures"), [("linear", 0), ("radial", 0), ("sweep", 1)])
def test_a_glyph_stays_vectors_if_it_can_and_is_stored_once(write_design, kind, pictures):
    pdf = printed("🔥🔥 🔥", folder=write_design("", {"fonts/x.ttf": color_fonts.painted(kind)}))
    things = reader(pdf).pages[0]["/Resources"]["/XObject"].values()
    assert sorted(thing["/Subtype"] for thing in things) == ["/Form"] + ["/Image"] * pictures
    assert page_texts(pdf) == ["🔥🔥 🔥"]


def test_a_designs_font_joins_sequences_and_takes_the_texts_color(write_design):
    folder = write_design("", {"fonts/x.ttf": color_fonts.layered()})
    assert halves("🔥\u200d🎲", folder, color=Color(255, 0, 255)) == [GREEN, (255, 0, 255)]
    assert halves("🎲", folder) == [RED, BLUE]
    assert fonts_of("🐉", folder=folder) == ["OpenMojiColor"]


@pytest.mark.parametrize("lang", ["en", "fa"])
@pytest.mark.parametrize(
    "emoji",
    [
        "🔥",
        "❤\ufe0f",
        "👍🏽",
        "🇮🇷",
        "👨\u200d👩\u200d👧",
        "🧙\u200d♂",
        "1\ufe0f\u20e3",
        "*\ufe0f\u20e3",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    ],
    ids=ascii,
)
def test_an_emoji_is_one_colored_picture_with_no_set_up(emoji, lang):
    assert block(emoji, lang).width == block("🐉").width
    assert colors_in(printed(emoji, lang, size=SIZE))


def test_a_skin_tone_changes_the_color():
    assert colors_in(printed("👍🏿", size=SIZE)).isdisjoint(colors_in(printed("👍🏻", size=SIZE)))


def test_signs_that_the_type_has_stay_type(write_design):
    assert fonts_of("♥★💰©\ufe0f") == ["NotoSansSymbols2-Regular", "FiraGO-Regular"]
    folder = write_design("", {"fonts/x.ttf": bar_font("Bars", "🔥👍🏽")})
    assert set(fonts_of("🔥👍🏽", folder=folder)) == {"Bars-400"}


def test_an_icon_fonts_characters_are_not_taken_for_openmojis_own():
    with pytest.raises(MissingGlyph, match=r"U\+E040"):
        block("\ue040")


def test_too_large_a_picture_is_named_with_its_limit(write_design):
    with pytest.raises(InputError, match=r"fonts/x\.ttf: .* past the limit of 2,048 pixels"):
        printed("🔥", folder=write_design("", {"fonts/x.ttf": color_fonts.strikes(2_049)}))


def test_a_damaged_picture_is_named(write_design):
    with pytest.raises(InputError, match=r"fonts/x\.ttf: a picture in this font is damaged"):
        printed("🔥", folder=write_design("", {"fonts/x.ttf": color_fonts.bitmaps(damaged=True)}))
