"""Rewrites an SVG for resvg: its styles written into each element, and no link to any other file."""

import contextlib
import re
from collections.abc import Callable
from xml.etree import ElementTree

from printkit.graphics.art.model import Effects
from printkit.graphics.art.svg import values
from printkit.graphics.art.svg.builder import paper_of
from printkit.graphics.art.svg.css_filters import written_out
from printkit.graphics.art.svg.document import Document
from printkit.graphics.art.svg.morphology import AREA
from printkit.graphics.art.svg.outlines import SHAPES
from printkit.graphics.art.svg.styles import GEOMETRY, Style
from printkit.graphics.art.svg.tree import SVG, XML_SPACE, Element

_LEFT_OUT = frozenset("style script metadata title desc foreignObject flowRoot".split())
_WORKED_IN = frozenset("style class href systemLanguage requiredFeatures".split())
_EMS = re.compile(r"[-0-9.]+e[mx]")
_COLORS = ("fill", "stroke", "color", "stop-color", "flood-color", "lighting-color")


def standalone(document: Document, embed: Callable[[str], str]) -> Effects:
    """The SVG for resvg, once the builder has been through it. `embed` turns a link into its data."""
    tree, styles, size = document.tree, document.styles, document.size
    letters: set[str] = set()
    families: dict[tuple[str, ...], None] = {}
    filters: list[ElementTree.Element] = []

    def copy(element: Element, parent: Style, shown: bool) -> ElementTree.Element:
        style = styles.computed(element, parent)
        shown = shown and style.get("display") != "none"
        own = _properties(document, element, style)
        if shown and element.tag in SHAPES:
            own |= document.dashes(styles.resolved(element, style), style, size)
        attributes = _attributes(document, element, style)
        if "filter" in own and (box := document.filtered_boxes.get(element)):
            own["filter"] = written_out(element.tag, style, box, filters)
            attributes[AREA] = repr(box[2] * box[3])
        attributes["style"] = ";".join(f"{name}:{value}" for name, value in own.items())
        if element in document.transforms:
            name = "gradientTransform" if element.tag.endswith("Gradient") else "transform"
            attributes[name] = f"matrix({' '.join(map(repr, document.transforms[element]))})"
        if XML_SPACE in element.attributes:
            attributes["xml:space"] = element.attributes[XML_SPACE]
        link = element.get("href")
        if element.tag != "image" and (target := tree.linked(link)):
            attributes["href"] = "#" + target.attributes["id"]
        elif element.tag in ("image", "feImage") and shown and link and (data := embed(link)):
            attributes["href"] = data
        node = ElementTree.Element(element.tag, attributes)
        node.text = element.text
        for child in element.children:
            if " " not in child.tag and child.tag not in _LEFT_OUT and document.applies(child):
                node.append(copy(child, style, shown))
                node[-1].tail = child.tail
        if shown and element.tag in ("text", "tspan", "textPath") and (words := element.words.split()):
            letters.update(*words)
            names = style.get("font-family", "serif").split(",")
            families[tuple(name.strip(" '\"") for name in names)] = None
        return node

    root = copy(tree.root, document.base, True)
    whole = {"width": repr(size[0]), "height": repr(size[1])}
    root.attrib |= {"x": "0", "y": "0"} | whole
    page = ElementTree.Element("svg", whole | document.base | {"xmlns": SVG, "font-size": "16"})
    if (paper := paper_of(styles.computed(tree.root, {}))) != "none":
        ElementTree.SubElement(page, "rect", whole | {"fill": _plain_color(paper)})
    page.extend([root, *filters])
    return Effects(ElementTree.tostring(page, "unicode"), "".join(sorted(letters)), tuple(families))


def _attributes(document: Document, element: Element, style: Style) -> dict[str, str]:
    """The element's own attributes, without those that its style or the builder has taken over."""
    declared = document.styles.declared(element)
    attributes = {}
    for name, value in document.styles.resolved(element, style).attributes.items():
        if " " in name or name in _WORKED_IN or (name in declared and name not in GEOMETRY):
            continue
        # resvg knows these units, and a clone's font may have another size.
        if _EMS.fullmatch(element.get(name)) and name not in style:
            value = element.get(name)
        attributes[name] = value
    return attributes


def _properties(document: Document, element: Element, style: Style) -> Style:
    """What the element declares, in the forms that resvg reads as a browser does."""
    declared = document.styles.declared(element)
    own = {}
    for name, value in declared.items():
        if name in style and not name.startswith("-") and name not in GEOMETRY:
            own[name] = value if value == "inherit" else style[name]
    for name in _COLORS:
        if name in own:
            own[name] = _plain_color(own[name])
    for name in "filter", "mask":
        if name in own and not document.is_effect(name, own[name]):
            del own[name]
    if element in document.transforms:
        own = {name: value for name, value in own.items() if not name.startswith("transform")}
    if element.tag == "symbol" and document.shows_symbols_whole:
        own.setdefault("overflow", "visible")
    return own


def _plain_color(text: str) -> str:
    with contextlib.suppress(values.Unreadable):
        color, opacity = values.color(text)
        return f"{color.hex}{round(opacity * 255):02X}"
    return text
