"""Corners of SVG, each with a point (in hundredths) and the colour due there."""

import base64

from tests.graphics.art.samples import (
    BLACK,
    BLUE,
    EMBEDDED,
    FULL,
    GREEN,
    PINK,
    PURPLE,
    RED,
    STOPS,
    WHITE,
    svg,
)

HALF = 'width="50" height="50"'
EDGE = '<stop offset="{0}" stop-color="red"/><stop offset="{0}" stop-color="blue"/>'
SHADED = f'<rect {FULL} fill="url(#g)"/>'
DOT = (
    '<marker id="m" markerWidth="4" markerHeight="4" refX="2" refY="2"><circle cx="2" cy="2" '
    'r="2" {}/></marker>'
)
BLUR = '<filter id="f"><feGaussianBlur stdDeviation="3"/></filter>'
QUARTER = svg('<circle r="100"/>')
# Anything with this in it goes to resvg.
TRIGGER = '<mask id="nothing"/><path d="M0 0H1V1z" mask="url(#nothing)"/>'


def address(source):
    return "data:image/svg+xml;base64," + base64.b64encode(source.encode()).decode()


VECTORS = {
    "systemLanguage": (
        f'<switch><rect {FULL} systemLanguage="ru"/><rect {FULL} systemLanguage="de, en-GB" fill="green"/>'
        f'<rect {FULL}/></switch><rect {FULL} systemLanguage=""/>',
        (50, 50, GREEN),
    ),
    "transform-origin": (
        f'<rect {HALF} fill="red" transform="rotate(90)" transform-origin="center"/>'
        '<rect y="80" width="20" height="20" style="transform:scale(2);transform-origin:bottom left"/>',
        (75, 25, RED),
    ),
    "transform-box": (
        '<g style="transform-box:fill-box;transform-origin:50% 50%;transform:rotate(.25turn)">'
        '<rect x="10" y="30" width="50" height="10" fill="red"/></g>',
        (35, 15, RED),
    ),
    "transform-origin on a clip": (
        f'<clipPath id="c" transform="scale(.5)" transform-origin="100 100"><rect {FULL}/></clipPath>'
        f'<rect {FULL} fill="red" clip-path="url(#c)"/>',
        (75, 75, RED),
    ),
    "transform-origin on a gradient": (
        '<linearGradient id="g" gradientUnits="userSpaceOnUse" gradientTransform="rotate(180)" '
        f'transform-origin="50 50">{STOPS}</linearGradient>{SHADED}',
        (1, 50, BLUE),
    ),
    "transform-origin on a gradient in a box": (
        '<linearGradient id="g" gradientTransform="scale(.5)" transform-origin=".5 .5">'
        f"{STOPS}</linearGradient>{SHADED}",
        (20, 50, RED),
    ),
    "em": (
        '<g font-size="20"><g style="font-size:150%" stroke-width=".4em"><rect x="1em" y="1em" width="2em" '
        'height="2em" font-size=".5em" fill="red" stroke="blue"/></g></g>',
        (30, 30, RED),
    ),
    "em in a clone": (
        '<defs><rect id="r" width="2em" height="2em" fill="red"/></defs><use href="#r" font-size="40"/>',
        (70, 70, RED),
    ),
    "ex": ('<rect font-size="4" width="40" height="90" y="3ex" fill="red"/>', (20, 10, RED)),
    "rem and Q": ('<rect font-size="5" width="4rem" height="60Q" fill="red"/>', (60, 50, RED)),
    "hidden children in a box": (
        '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width=".5" height=".5"/></clipPath>'
        '<g clip-path="url(#c)"><rect width="60" height="60" fill="red"/><rect x="90" width="10" height="9" '
        'visibility="hidden"/><rect y="90" width="9" height="10" fill="none"/>'
        '<rect width="900" height="900" display="none"/></g>',
        (45, 45, RED),
    ),
    "href to the other kind": (
        f'<radialGradient id="r" y2="1" x2="0">{STOPS}</radialGradient><linearGradient id="g" '
        f'href="#r"/>{SHADED}',
        (99, 1, BLUE),
    ),
    "two stops at 0": (
        f'<linearGradient id="g" x1=".5">{EDGE.format(0)}</linearGradient>{SHADED}',
        (25, 50, RED),
    ),
    "two stops at 1": (
        f'<radialGradient id="g" r=".3">{EDGE.format(1)}</radialGradient>{SHADED}',
        (5, 5, BLUE),
    ),
    "a gradient repeated 100 times": (
        '<linearGradient id="g" x2="1%" spreadMethod="repeat">' + STOPS + "</linearGradient>"
        '<rect x="-900" width="2000" height="100" fill="url(#g)"/>',
        (10, 50, PURPLE),
    ),
    "rings, seen through": (
        f'<radialGradient id="g" r="1%" spreadMethod="reflect">{STOPS}</radialGradient>'
        '<rect x="-950" y="-950" width="2000" height="2000" fill="url(#g)" fill-opacity=".5"/>',
        (50, 50, PINK),
    ),
    "context paint": (
        f'<defs><rect id="r" x="20" y="20" {HALF} fill="context-stroke" stroke="context-fill" '
        'stroke-width="20"/>'
        '</defs><use href="#r" fill="red" stroke="blue"/><rect width="9" height="99" fill="context-fill"/>',
        (45, 45, BLUE),
    ),
    "the clip of a moved clone": (
        f'<clipPath id="c"><rect width="30" height="30"/></clipPath><defs><rect id="r" {HALF} '
        'fill="red"/></defs>'
        '<use href="#r" x="40" y="40" clip-path="url(#c)"/>',
        (60, 60, RED),
    ),
    "selectors": (
        "<style>@media print, screen{rect:first-of-type{fill:red}} rect+rect{fill:blue} [y='50']{fill:green}"
        "rect:not([x]) ~ [x][y]{fill:#000} rect::before{fill:gold}</style>"
        f'<rect {HALF}/><rect x="50" {HALF}/><rect y="50" {HALF}/><rect x="50" y="50" {HALF}/>',
        (25, 75, GREEN),
    ),
    "variables and sizes in CSS": (
        "<style>:root{--ink:red;--Two:var(--ink)} rect{fill:var(--Two);width:80px;height:50px} "
        'circle{fill:var(--none, rgb(0 0 255))}</style><rect/><circle cx="50" cy="80" r="15"/>',
        (70, 25, RED),
    ),
    "newer colours": (
        f'<rect {HALF} fill="hwb(0 0% 0%)"/><rect x="50" {HALF} fill="oklch(60% .1 200 / .5)"/>',
        (25, 25, RED),
    ),
    "pathLength": (
        '<circle cx="50" cy="50" r="30" fill="none" stroke="red" stroke-width="20" pathLength="4" '
        'stroke-dasharray="1 3" stroke-dashoffset="2"/>',
        (29, 29, RED),
    ),
    "a dotted line": (
        '<path d="M10 50H90" stroke="red" stroke-width="10" stroke-dasharray="0 20" stroke-linecap="round"/>',
        (20, 50, WHITE),
    ),
    "a negative radius": (f'<rect {FULL} rx="-5" ry="40"/>', (4, 4, WHITE)),
    "transforms one by one": (
        f'<rect {HALF} style="FILL:RED;scale:.5;translate:60px 0" transform="translate(0 99)"/>',
        (70, 60, RED),
    ),
    "links to nothing": (
        '<path d="M0 0H99V99z" fill="red" filter="url(#f)" mask="url(#m)" marker-end="url(#k)"/>',
        (75, 25, RED),
    ),
}
EFFECTS = {
    "blur": (f'{BLUR}<rect x="25" y="25" {HALF} fill="red" filter="url(#f)"/>', (25, 50, PINK)),
    "a filter function": (
        f'<rect {HALF} fill="red" style="filter:drop-shadow(22px 22px 0 blue)"/>',
        (65, 65, BLUE),
    ),
    "mask": (
        f'<mask id="m"><rect {HALF} fill="white"/></mask><rect {FULL} fill="red" mask="url(#m)"/>',
        (75, 75, WHITE),
    ),
    "pattern": (
        f'<pattern id="g" patternUnits="userSpaceOnUse" {HALF}><rect width="25" height="50" '
        'fill="red"/></pattern>' + SHADED,
        (60, 50, RED),
    ),
    "a picture in a pattern": (
        f'<pattern id="g" width="1" height=".5"><image width="100" height="50" href="{EMBEDDED}"/></pattern>'
        + SHADED,
        (80, 75, BLUE),
    ),
    "markers": (
        DOT.format('fill="context-stroke"')
        + '<path d="M20 50H80" stroke="red" stroke-width="8" style="marker:url(#m)"/>',
        (80, 62, RED),
    ),
    "blend": (
        f'<rect {FULL} fill="#ff0"/><rect {HALF} fill="#f0f" style="mix-blend-mode:multiply"/>',
        (25, 25, RED),
    ),
    "a clip on a shape in a clip": (
        '<clipPath id="a"><rect width="50" height="100"/></clipPath><clipPath id="b"><circle cx="50" cy="50" '
        f'r="40" clip-path="url(#a)"/></clipPath><rect {FULL} clip-path="url(#b)"/>',
        (70, 50, WHITE),
    ),
    "a square dot": (
        '<path d="M50 50z" stroke="red" stroke-width="30" stroke-linecap="square"/>',
        (38, 38, RED),
    ),
    "even-odd clips over thin paint": (
        f'<clipPath id="c" clip-rule="evenodd"><rect {HALF}/><rect x="20" y="20" {HALF}/></clipPath>'
        f'<rect {FULL} fill="red" fill-opacity=".5" clip-path="url(#c)"/>',
        (35, 35, PINK),
    ),
    "a focal radius": (f'<radialGradient id="g" fr=".3">{STOPS}</radialGradient>{SHADED}', (70, 50, RED)),
    "a focus outside its circle": (
        f'<radialGradient id="g" r=".3" fx=".05">{STOPS}</radialGradient>{SHADED}',
        (10, 5, WHITE),
    ),
    "a stroke that repeats often": (
        f'<linearGradient id="g" gradientUnits="userSpaceOnUse" x2="20" spreadMethod="repeat">{STOPS}'
        '</linearGradient><svg><path d="M-900 50H900" stroke-width="50" stroke="url(#g)"/></svg>',
        (10, 50, PURPLE),
    ),
    "a gradient as context paint": (
        f'<linearGradient id="g">{STOPS}</linearGradient><defs><g id="two" fill="context-fill"><rect {HALF}/>'
        f'<rect x="50" y="50" {HALF}/></g></defs><use href="#two" fill="url(#g)"/>',
        (49, 25, PURPLE),
    ),
    "an SVG as an image": (
        f'<image x="50" {HALF} href="{address(QUARTER)}"/>',
        (60, 10, BLACK),
    ),
}
