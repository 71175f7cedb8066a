import base64
import io
import shutil

import pytest
from PIL import Image, ImageChops, ImageFilter
from playwright.sync_api import Error, sync_playwright

from printkit.graphics.art.svg import morphology
from tests.graphics.art.browser_samples import EFFECTS, TRIGGER, VECTORS
from tests.graphics.art.samples import FULL, SAMPLES, SIDE, printed, svg

SOURCES = {name: source for name, (source, _) in SAMPLES.items()}
SOURCES |= {name: svg(body) for name, (body, _) in (VECTORS | EFFECTS).items()}
GREYS = '<stop stop-color="white"/><stop offset="1" stop-color="black"/>'
FILLED = f'<rect {FULL} fill="url(#g)"/>'
SOURCES |= {
    "white to black, repeated": svg(
        f'<linearGradient id="g" x2=".1" spreadMethod="repeat">{GREYS}</linearGradient>{FILLED}'
    ),
    "white to black, repeated aslant": svg(
        f'<linearGradient id="g" x1=".3" x2=".6" y2=".2" spreadMethod="repeat">{GREYS}</linearGradient>'
        + FILLED
    ),
    "opacities that cannot be read": svg(
        '<rect width="30" height="90" opacity="0.5px"/><rect x="35" width="30" height="90" opacity="half"/>'
        '<rect x="70" width="30" height="90" opacity=".5" style="opacity:0,2;opacity:"/>'
    ),
    "shadows that fall far from their shapes": svg(
        '<rect width="20" height="20" fill="red" style="filter:drop-shadow(40px 15px 0 rgb(0, 0, 255))"/>'
        '<g style="filter:drop-shadow(green 30px 0) drop-shadow(30px 0)" color="orange">'
        '<rect y="40" width="10" height="10"/></g>'
        '<path d="M10 65H90" stroke="red" stroke-width="6" style="filter:drop-shadow(0 20px 2px)"/>'
    ),
    "a grey shadow": svg('<rect width="60" height="60" style="filter:drop-shadow(9px 9px #666)"/>'),
    "a wide blur": svg('<rect x="45" y="10" width="10" height="80" style="filter:blur(8px)"/>'),
    "thickened by a wide radius": svg(
        '<filter id="f" x="-1" y="-1" width="3" height="3"><feFlood/>'
        '<feMorphology in="SourceGraphic" operator="dilate" radius="20 10" result="thick"/>'
        '<feFlood flood-color="red"/><feComposite in2="thick" operator="in"/></filter>'
        '<circle cx="100" cy="100" r="70" filter="url(#f)"/>',
        'viewBox="0 0 200 200"',
    ),
}


@pytest.fixture(scope="module")
def seen():
    """Each sample as Chromium draws it."""
    links = (base64.b64encode(source.encode()).decode() for source in SOURCES.values())
    images = "".join(
        f'<img width={SIDE} height={SIDE} src="data:image/svg+xml;base64,{link}">' for link in links
    )
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            pytest.skip("Chromium is not installed")
        page = browser.new_page(viewport={"width": SIDE * len(SOURCES), "height": SIDE})
        page.set_content(f'<body style="margin:0;display:flex">{images}')
        strip = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        browser.close()
    return {name: strip.crop((n * SIDE, 0, (n + 1) * SIDE, SIDE)) for n, name in enumerate(SOURCES)}


def most_difference(ours, theirs):
    # The two smooth edges differently, so differences under three pixels wide do not count.
    difference = ImageChops.difference(ours, theirs).filter(ImageFilter.MinFilter(3))
    return max(most for _, most in difference.getextrema())


@pytest.mark.parametrize("name", SOURCES)
def test_the_pdf_shows_what_a_browser_shows(placed, seen, name, monkeypatch):
    width = 12
    if name == "thickened by a wide radius":
        # Splitting it in two costs a pixel of accuracy, and is otherwise kept for much larger art.
        width = 17
        monkeypatch.setattr(morphology, "_FEW_READS", 0)
    assert most_difference(printed(placed(SOURCES[name], width=width)), seen[name]) < 24


@pytest.mark.parametrize("name", [*SAMPLES, *VECTORS])
def test_and_still_does_when_one_effect_sends_the_file_to_resvg(placed, seen, name):
    start, _, _ = SOURCES[name].rpartition("</svg>")
    found = placed(f"{start}{TRIGGER}</svg>", width=12)
    assert found.effects
    assert most_difference(printed(found), seen[name]) < 32
