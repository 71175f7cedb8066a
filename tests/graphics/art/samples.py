"""SVG files in the manner of drawing programs, with points (in hundredths) and the colour due there."""

import base64
import io

from PIL import Image

from printkit.graphics import geometry, scene
from tests.reading import pdf_bytes, render

RED, GREEN, BLUE, BLACK, WHITE = (255, 0, 0), (0, 128, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255)
PINK, PURPLE = (255, 127, 127), (127, 0, 127)
SIDE = 200
NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
FULL = 'width="100" height="100"'
STOPS = '<stop stop-color="red"/><stop offset="100%" style="stop-color:#00f"/>'


def svg(body, size='viewBox="0 0 100 100"'):
    return f"<svg {NAMESPACES} {size}>{body}</svg>"


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def halves(mode="RGB", left=RED, right=BLUE):
    image = Image.new(mode, (64, 32), left)
    image.paste(right, (32, 0, 64, 32))
    return image


def printed(art):
    """The art stretched over a square page, written to PDF and rendered at SIDE pixels."""
    node = scene.Group((art.node,), geometry.scaling(25.4 / art.width, 25.4 / art.height))
    return render(pdf_bytes([scene.Page(25.4, 25.4, (node,))]), dpi=SIDE)


def color_at(image, x, y):
    return image.getpixel((int(x * SIDE / 100), int(y * SIDE / 100)))


EMBEDDED = "data:image/png;base64," + base64.encodebytes(saved(halves())).decode().replace("\n", "&#10;")
INKSCAPE = f"""<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<svg width="50mm" height="50mm" viewBox="0 0 50 50" {NAMESPACES}
 xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" xmlns:sodipodi="urn:sodipodi">
<sodipodi:namedview pagecolor="#ffffff"><inkscape:page/></sodipodi:namedview>
<defs><linearGradient id="s">{STOPS}</linearGradient><inkscape:path-effect effect="spiro"/>
<linearGradient xlink:href="#s" id="g" x1="0" y1="0" x2="25" y2="0" gradientUnits="userSpaceOnUse"
 gradientTransform="matrix(2,0,0,1,0,0)"/><filter id="unused"/></defs><metadata/>
<g inkscape:groupmode="layer" transform="translate(0,-247)">
<rect y="247" width="50" height="20" ry="0" style="fill:url(#g);fill-opacity:1;stroke:none;marker:none"/>
<path d="m 10,275 h 30 v 15 H 10 Z" style="fill:#008000;stroke:#000;stroke-width:6;
 paint-order:markers stroke fill;mix-blend-mode:normal;-inkscape-stroke:none"/>
<text><tspan/></text></g>
<g inkscape:groupmode="layer" style="display:none"><rect {FULL}/><text>notes</text></g></svg>"""
ILLUSTRATOR = f"""<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
 <!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/"> <!ENTITY st9 "fill:#008000;"> ]>
<svg xmlns:i="&ns_ai;" {NAMESPACES} x="0px" y="0px" viewBox="0 0 100 100"
 style="enable-background:new 0 0 100 100;" xml:space="preserve">
<style type="text/css"><![CDATA[ .st0{{clip-path:url(#SVGID_2_);}} .st1,.st2{{fill:#FF0000;}}
 .st2{{fill:#00F}} .st3{{display:none;}} ]]></style>
<switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"><i:pgfRef/></foreignObject>
<g i:extraneous="self"><defs><circle id="SVGID_1_" cx="50" cy="50" r="40"/></defs>
<clipPath id="SVGID_2_"><use xlink:href="#SVGID_1_" style="overflow:visible;"/></clipPath>
<g class="st0"><rect class="st1" width="50" height="100"/><path class="st2" d="M50,0h50v100H50z"/></g>
<rect style="&st9;" width="9" height="9"/><rect class="st3" {FULL}/></g><rect {FULL}/></switch>
<i:pgf id="adobe_illustrator_pgf">eJzs</i:pgf></svg>"""

SAMPLES = {
    "inkscape": (INKSCAPE, {(50, 20): PURPLE, (22, 70): GREEN, (17, 70): BLACK, (50, 95): WHITE}),
    "illustrator": (ILLUSTRATOR, {(30, 50): RED, (70, 50): BLUE, (4, 4): GREEN, (95, 95): WHITE}),
    "transforms": (
        svg(
            '<g transform="translate(50 50)rotate(90)"><rect width="40" height="10" fill="red"/></g>'
            '<rect width="10" height="10" transform="scale(2,3) skewX(45)" fill="blue"/>'
            '<rect width="9" height="9" transform="rotate(180 50 50)"/>'
            f'<rect {FULL} transform="scale(0)"/>'
        ),
        {(45, 80): RED, (80, 55): WHITE, (30, 25): BLUE, (5, 25): WHITE, (95, 95): BLACK},
    ),
    "units and letterbox": (
        svg(
            '<rect x="-5" width="15" height="50%" fill="red"/>',
            'width="1in" height="72pt" viewBox="0 0 10 20"',
        ),
        {(10, 25): RED, (70, 25): RED, (80, 25): WHITE, (50, 60): WHITE},
    ),
    "cascade": (
        svg(
            "<style>/* a */ #a{fill:red} .b{fill:blue} rect{fill:green} g>.c{fill:red} svg g .d{fill:blue}"
            ".e{fill:red!important}</style>"
            '<rect id="a" class="b" width="20" height="99"/><rect x="20" width="20" height="99" fill="red"/>'
            '<g><a><rect class="c d" x="40" width="20" height="99"/></a></g>'
            '<rect class="e" style="fill:blue" x="60" width="20" height="99"/>'
            '<g color="blue" visibility="hidden"><circle r="200"/>'
            '<path d="M80 0H99V99H80" visibility="visible" fill="currentColor"/></g>'
        ),
        {(10, 50): RED, (30, 50): GREEN, (50, 50): BLUE, (70, 50): RED, (90, 50): BLUE},
    ),
    "clones": (
        svg(
            '<symbol id="s" viewBox="-1 -1 2 2"><circle r="1.3"/></symbol><defs><path id="p" '
            'd="M0 0h20v20H0z"/>'
            '</defs><use href="#s" x="10" y="10" width="40" height="40" fill="red"/>'
            '<use xlink:href="#p" x="30" transform="scale(2)" fill="blue"/>'
            '<svg y="60" width="30" height="30"><circle r="60" fill="green"/></svg>'
        ),
        {(30, 30): RED, (8, 30): WHITE, (80, 20): BLUE, (20, 80): GREEN, (40, 70): WHITE},
    ),
    "overlapping clips": (
        svg(
            '<clipPath id="c"><rect width="60" height="30"/><path d="M40 0V30C60 60 90 30 99 30V0z"/>'
            '<path clip-rule="evenodd" d="M0 60h60v40H0zM20 70h20v20H20z"/></clipPath>'
            f'<rect {FULL} fill="red" clip-path="url(\'#c\')"/>'
        ),
        {(50, 15): RED, (90, 15): RED, (20, 45): WHITE, (30, 80): WHITE, (10, 80): RED},
    ),
    "clip of a clip": (
        svg(
            '<clipPath id="a"><rect width="100" height="50"/></clipPath><clipPath id="b" clip-path="url(#a)" '
            'clipPathUnits="objectBoundingBox"><circle cx=".5" cy=".5" r=".5"/></clipPath>'
            '<g clip-path="url(#b)"><rect x="20" y="20" width="60" height="60" fill="blue"/></g>'
        ),
        {(50, 30): BLUE, (23, 23): WHITE, (50, 60): WHITE},
    ),
    "gradients": (
        svg(
            f'<linearGradient id="l" x2="0" y2="1">{STOPS}</linearGradient><radialGradient id="r" href="#l"/>'
            '<radialGradient id="f" href="#r" fx=".3"/><linearGradient id="t"><stop stop-color="red"/>'
            '<stop offset="1" stop-color="red" stop-opacity="0"/></linearGradient>'
            '<path d="M0 0C0 80 40 80 40 0z" fill="url(#l)"/><rect x="50" width="50" height="30" '
            'fill="url(#r)"/>'
            '<circle cx="75" cy="52" r="14" fill="url(#f)" stroke="url(#l)" stroke-width="6"/>'
            '<rect y="75" width="100" height="25" fill="url(#t)"/>'
        ),
        {(20, 30): PURPLE, (75, 15): RED, (52, 2): BLUE, (69.4, 52): RED, (50, 90): PINK},
    ),
    "strokes": (
        svg(
            '<g stroke="blue" stroke-width="8" fill="none"><line y1="10" x2="100" y2="10" '
            'stroke-dasharray="10" '
            'stroke-dashoffset="-5"/><polyline points="10,50 25,25 40,50" stroke-linecap="round" '
            'stroke-linejoin="bevel"/><circle cx="70" cy="45" r="16" stroke-dasharray="25 200"/>'
            '<rect x="10" y="70" width="80" height="22" rx="20" ry="8"/></g>'
        ),
        {(10, 10): BLUE, (20, 10): WHITE, (81, 56): BLUE, (59, 34): WHITE, (8, 68): WHITE, (50, 70): BLUE},
    ),
    "opacity": (
        svg(
            '<g opacity=".5" fill="red"><rect width="60" height="30"/><rect x="40" width="60" '
            'height="30"/></g>'
            '<g fill-opacity="50%"><rect y="35" width="99" height="30" fill="hsl(0,100%,50%)"/></g>'
            '<rect y="70" width="50" height="30" fill="rgba(100%,0%,0%,.5)"/>'
            '<rect x="50" y="70" width="50" height="30" fill="#ff000080"/>'
        ),
        {(50, 15): PINK, (10, 15): PINK, (50, 50): PINK, (20, 85): PINK, (80, 85): PINK},
    ),
    "curves": (
        svg(
            '<path d="M10 25a20 10 30 1130 0z" fill="red"/><path d="M55 20q10-30 20 0t20 0z" fill="blue"/>'
            '<path d="M5 60c0-20 20-20 20 0s20 20 20 0zm0 20l9 9H5z" fill="green"/>'
            '<path fill-rule="evenodd" d="M50 75A1 1 0 0 0 98 75 1 1 0 0 0 50 75M65 65h18v18H65z"/>'
        ),
        {(20, 18): RED, (65, 12): BLUE, (85, 28): BLUE, (35, 68): GREEN, (74, 75): WHITE, (74, 94): BLACK},
    ),
    "bitmaps": (
        svg(
            f'<image width="100" height="60" xlink:href="{EMBEDDED}"/>'
            f'<image x="35" y="70" width="30" height="30" preserveAspectRatio="xMaxYMid slice" '
            f'href="{EMBEDDED}"/>'
        ),
        {(20, 30): RED, (80, 30): BLUE, (50, 2): WHITE, (40, 85): BLUE, (25, 85): WHITE},
    ),
}
SAMPLES["repeating gradients"] = (
    svg(
        '<linearGradient id="a" gradientUnits="userSpaceOnUse" x1="30" x2="10" spreadMethod="repeat" '
        f'gradientTransform="scale(2 1)">{STOPS}</linearGradient>'
        f'<radialGradient id="b" r=".25" fx=".48" spreadMethod="reflect">{STOPS}</radialGradient>'
        '<path d="M0 20H100" stroke-width="40" stroke-linejoin="round" stroke="url(#a)"/>'
        '<rect y="40" width="100" height="60" fill="url(#b)"/>'
    ),
    {(10, 20): (191, 0, 64), (70, 20): (64, 0, 191), (90, 20): (191, 0, 64), (88, 70): PURPLE},
)
