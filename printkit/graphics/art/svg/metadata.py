"""An SVG file without its author, its comments, its editor's paths or its pictures' metadata."""

import base64
from xml.etree import ElementTree

from printkit.graphics.art.bitmaps import read_bitmap
from printkit.graphics.art.svg.pictures import embedded_bytes
from printkit.graphics.art.svg.tree import SVG, XML_SPACE, Element, Tree, is_svg

_NOTES = frozenset(("metadata", "title", "desc", "script"))
_XLINK = "http://www.w3.org/1999/xlink"


def svg_without_metadata(data: bytes) -> bytes:
    """A copy of an SVG file that draws the same. Raises `ValueError`."""
    root = _copy(Tree(data).root)
    root.attrib |= {"xmlns": SVG, "xmlns:xlink": _XLINK}
    return ElementTree.tostring(root, "unicode").encode()


def _copy(element: Element) -> ElementTree.Element:
    # Notes and editors' elements stay, empty: CSS counts them, and Inkscape is known by one of them.
    namespace, _, tag = element.tag.rpartition(" ")
    if namespace:
        return ElementTree.Element(f"{{{namespace}}}{tag}")
    if tag in _NOTES:
        return ElementTree.Element(tag)
    copy = ElementTree.Element(tag)
    for name, value in element.attributes.items():
        if name == "href":
            copy.set("xlink:href", _link(value.strip()) if tag in ("image", "feImage") else value)
        elif name == XML_SPACE:
            copy.set("xml:space", value)
        elif " " not in name:
            copy.set(name, value)
    copy.text = element.text
    for child in element.children:
        copy.append(_copy(child))
        copy[-1].tail = child.tail
    return copy


def _link(link: str) -> str:
    """Nothing for a picture that is never drawn: one that is damaged, or elsewhere on the computer."""
    if not link.startswith("data:"):
        return "" if ":" in link or link.startswith(("/", "\\")) else link
    try:
        data = embedded_bytes(link)
        if is_svg(data):
            kind, data = "svg+xml", svg_without_metadata(data)
        else:
            bitmap, _ = read_bitmap(data)
            kind, data = bitmap.kind, bitmap.data
    except ValueError:
        return ""
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
