"""Art stays inside its folder and its limits, and no damage gets a traceback out."""

import gzip
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from printkit.core import limits
from printkit.graphics import scene
from printkit.graphics.path_data import parse_path
from tests.damage import damaged
from tests.graphics.art.samples import SAMPLES, halves, saved, svg
from tests.graphics.art.test_bitmaps import FILES
from tests.reading import pdf_bytes


def clones(levels, leaf):
    uses = (f'<g id="a{n + 1}">' + f'<use href="#a{n}"/>' * 10 + "</g>" for n in range(levels))
    return svg(f'<g id="a0">{leaf}</g>{"".join(uses)}')


def clips(levels):
    area = '<path clip-rule="evenodd" d="M0 0H9V9z"/>' * 9
    chain = (f'<clipPath id="c{n}" clip-path="url(#c{n + 1})">{area}</clipPath>' for n in range(levels))
    return svg("".join(chain) + '<circle r="9" clip-path="url(#c0)"/>')


EXCESSES = {
    "nesting": (lambda: svg("<g>" * 9999 + "</g>" * 9999), "limit of 64"),
    "a clone of itself": (lambda: svg('<g id="a"><use href="#a"/></g>'), "refer to themselves"),
    "a clip of itself": (
        lambda: svg(
            '<clipPath id="a" clip-path="url(#a)"><circle r="1"/></clipPath><circle r="9" '
            'clip-path="url(#a)"/>'
        ),
        "refer to themselves",
    ),
    "a gradient of itself": (
        lambda: svg('<linearGradient id="a" href="#a"/><circle r="9" fill="url(#a)"/>'),
        "refer to themselves",
    ),
    "clones of clones": (lambda: clones(12, "<circle/>"), "limit of 50,000 elements"),
    "clones of a long path": (lambda: clones(3, f'<path d="M0 0{"h1" * 9999}"/>'), "characters of paths"),
    "clones of long values": (
        lambda: clones(3, f'<g transform="{"scale(1)" * 2000}"><circle r="1"/></g>'),
        "limit of",
    ),
    "clips of clips": (lambda: clips(12), "limit of 50,000 elements"),
    "elements": (lambda: svg("<g/>" * limits.SVG_ELEMENTS), "limit of 50,000 elements"),
    "selectors": (
        lambda: svg(f"<style>{'.a g{fill:red}' * 2000}</style>" + "<g/>" * 2000),
        "style sheets are past",
    ),
    "entities of entities": (
        lambda: '<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + svg("&b;"),
        "limit",
    ),
    "a long entity": (
        lambda: f'<!DOCTYPE svg [<!ENTITY a "{"x" * 9999}">]>' + svg("&a;" * 9999),
        "entities are past",
    ),
    "compression": (lambda: gzip.compress(b" " * (limits.SVG_BYTES + 9), 1), "limit of 30 MB"),
    "scaling": (
        lambda: svg('<g transform="scale(1e8)">' * 60 + '<circle r="1"/>' + "</g>" * 60),
        "transforms scale",
    ),
}


@pytest.mark.parametrize("name", EXCESSES)
def test_limits_are_named(art, name):
    make, words = EXCESSES[name]
    with pytest.raises(ValueError, match=words):
        art(make())


def test_nothing_outside_the_folder_is_read(art, tmp_path):
    (outside := tmp_path / "private.png").write_bytes(saved(halves()))
    for link in ("../../private.png", "..%2F..%2Fprivate.png", outside, outside.as_uri()):
        with pytest.raises(ValueError, match="the design's folder"):
            art(svg(f'<image href="{link}"/>'))
    with pytest.raises(ValueError, match="another file"):
        art(f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{outside.as_uri()}">]>' + svg("&a;"))


def survives(art, data):
    try:
        found = art(data)
    except ValueError as error:
        assert re.fullmatch(r'"art/a.svg": .*[.?]', str(error), re.S)
    else:
        assert pdf_bytes([scene.Page(100, 100, (found.node,))]).startswith(b"%PDF")


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_svg(art, name):
    for data in damaged(SAMPLES[name][0].encode(), 40):
        survives(art, data)


def test_damaged_bitmaps(art):
    for sound, _, _ in FILES.values():
        for data in damaged(sound, 15):
            survives(art, data)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*"mlHvcsQtAaZ,-.e", "0 ", "1 ", "1e9 ", "1e-8 ", "1 1 0 1 1 "]), max_size=14)
)
def test_any_path_data(words):
    try:
        path = parse_path("M1 1" + "".join(words))
    except ValueError as error:
        assert "path" in str(error)
    else:
        assert all(abs(number) < 1e30 for _, *numbers in path for number in numbers)
