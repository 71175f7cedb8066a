"""CSS's `blur()` and `drop-shadow()`, written out as a `<filter>` where resvg would draw them wrong.

It cuts them off at half the shape's size beyond its edges, and lightens a shadow's colour.
"""

import re
from typing import NamedTuple
from xml.etree import ElementTree

from printkit.graphics.art.svg import values
from printkit.graphics.art.svg.outlines import SHAPES
from printkit.graphics.art.svg.styles import Style, font_size
from printkit.graphics.geometry import Box

_SPREADING = re.compile(r"(blur|drop-shadow)\(((?:[^()]|\([^()]*+\))*+)\)")
_WORD = re.compile(r"(?:[^\s()]|\([^()]*+\))++")
# A blur fades away within so many of its standard deviations.
_BLUR_REACH = 3


class _Function(NamedTuple):
    """As filter primitives. `reach` is how far it paints beyond the shape."""

    primitives: list[ElementTree.Element]
    reach: float
    would_be_lightened: bool = False


def written_out(tag: str, style: Style, bounds: Box, written: list[ElementTree.Element]) -> str:
    """The element's `filter`, with links to any filters that this adds to `written`."""
    try:
        functions = []
        for name, arguments in _SPREADING.findall(style["filter"]):
            functions.append(_function(name, arguments, style))
        reach = sum(function.reach for function in functions)
        if style.get("stroke", "none") != "none":
            reach += values.length(style.get("stroke-width", "1")) / 2
    except values.Unreadable:
        return style["filter"]
    x, y, width, height = bounds
    # Sharp corners, markers and the strokes of a group's members reach further still.
    room = reach + min(width, height) / 2
    if tag in SHAPES:
        # These units also suit a line, whose box has no area.
        units, region = "userSpaceOnUse", (x - room, y - room, width + 2 * room, height + 2 * room)
    else:
        # It may hold text, whose box only resvg knows.
        width, height = width or font_size(style), height or font_size(style)
        across, down = room / width + 0.1, room / height + 0.1
        units, region = "objectBoundingBox", (-across, -down, 1 + 2 * across, 1 + 2 * down)
    if reach <= min(width, height) / 2 and not any(function.would_be_lightened for function in functions):
        return style["filter"]
    attributes = dict(zip(("x", "y", "width", "height"), map(repr, region), strict=True))
    attributes |= {"filterUnits": units, "color-interpolation-filters": "sRGB"}

    def link(_: re.Match[str]) -> str:
        name = f"printkit-filter-{len(written)}"
        written.append(ElementTree.Element("filter", attributes, id=name))
        written[-1].extend(functions.pop(0).primitives)
        return f"url(#{name})"

    return _SPREADING.sub(link, style["filter"])


def _function(name: str, arguments: str, style: Style) -> _Function:
    lengths, paint = [], style.get("color", "black")
    for word in _WORD.findall(arguments):
        if word[0] in "+-.0123456789":
            lengths.append(values.length(word))
        elif word.lower() != "currentcolor":
            paint = word
    lengths += [0, 0, 0]
    if name == "blur":
        blurred = ElementTree.Element("feGaussianBlur", stdDeviation=repr(lengths[0]))
        return _Function([blurred], _BLUR_REACH * lengths[0])
    dx, dy, blur = lengths[:3]
    color, opacity = values.color(paint)
    primitives = [
        ElementTree.Element("feGaussianBlur", {"in": "SourceAlpha"}, stdDeviation=repr(blur)),
        ElementTree.Element("feOffset", dx=repr(dx), dy=repr(dy), result="shadow"),
        ElementTree.Element("feFlood", {"flood-color": color.hex, "flood-opacity": repr(opacity)}),
        ElementTree.Element("feComposite", in2="shadow", operator="in", result="colored"),
        ElementTree.Element("feComposite", {"in": "SourceGraphic"}, in2="colored"),
    ]
    has_middle_tones = any(0 < channel < 255 for channel in color)
    return _Function(primitives, max(abs(dx), abs(dy)) + _BLUR_REACH * blur, has_middle_tones)
