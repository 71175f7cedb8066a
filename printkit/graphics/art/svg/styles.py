"""Works out the properties in force on an element, from attributes, style sheets and `style`."""

import re
from collections.abc import Callable
from functools import lru_cache

from printkit.core import limits
from printkit.core.errors import shorten
from printkit.graphics.art.svg import values
from printkit.graphics.art.svg.outlines import SHAPES
from printkit.graphics.art.svg.tree import Element, Tree
from printkit.graphics.geometry import Point
from printkit.graphics.path_data import NUMBER

Style = dict[str, str]

MARKERS = ("marker-start", "marker-mid", "marker-end")
_INHERITED = frozenset(
    "fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-linecap stroke-linejoin "
    "stroke-miterlimit stroke-dasharray stroke-dashoffset color visibility clip-rule paint-order "
    "marker-start marker-mid marker-end font-size font-family context-fill context-stroke".split()
)
_KNOWN = _INHERITED | frozenset(
    "display opacity clip-path mask filter stop-color stop-opacity flood-color lighting-color overflow "
    "transform transform-origin transform-box mix-blend-mode vector-effect background "
    "background-color flood-opacity".split()
)
GEOMETRY = frozenset("x y width height r rx ry cx cy".split())
_LENGTHS = GEOMETRY | frozenset(
    "x1 y1 x2 y2 fx fy fr dx dy refX refY markerWidth markerHeight startOffset textLength "
    "stroke-width stroke-dasharray stroke-dashoffset transform transform-origin".split()
)
_OPACITIES = frozenset("opacity fill-opacity stroke-opacity stop-opacity flood-opacity".split())
_OPACITY = re.compile(rf"(?:{NUMBER})%?|inherit|initial|unset|var\(.*")
_RELATIVE = re.compile(rf"(?<![0-9.])({NUMBER})(r?em|ex|ch|vw|vh|vmin|vmax|q)\b", re.I)
_is_relative = lru_cache(maxsize=256)(_RELATIVE.search)
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,((?:[^()]|(?<!var)\([^()]*+\))*+))?\)")
_FONT = re.compile(r"(?<![\w.])([0-9.]++(?:[a-z]++|%))(?:\s*+/\s*+\S++)?\s++(.+)")
_FONT_SIZE = 16.0
_NAMED_SIZES = {
    "xx-small": "9", "x-small": "10", "small": "13", "medium": "16", "large": "18", "x-large": "24",
    "xx-large": "32", "smaller": "83.33%", "larger": "120%",
}  # fmt: skip


class Cascade:
    """The styles of one SVG's elements, with lengths in user units. `page` is the picture's size."""

    def __init__(
        self, tree: Tree, page: Point, leave_out: Callable[[str, str], None], warn: Callable[[str], None]
    ) -> None:
        self._page, self._warn = page, warn
        self._own: dict[Element, Style] = {}
        self._rules: dict[Element, list[str]] = {}
        if tree.has_linked_styles:
            leave_out("a linked style sheet", "Save the styles inside the file.")
        if any(element.tag == "style" for element in tree.elements):
            from printkit.graphics.art.svg.style_sheets import matched_rules

            self._rules = matched_rules(tree, leave_out)
        self._rem = _FONT_SIZE
        self._rem = font_size(self.computed(tree.root, {}))

    def computed(self, element: Element, parent: Style) -> Style:
        """An element's style: what it inherits from its `parent`'s, and what it declares."""
        style = {name: value for name, value in parent.items() if name in _INHERITED or name[0] == "-"}
        lengths = _lengths_of(element)
        for name, value in self.declared(element).items():
            if "var(" in value:
                value = _substituted(value, style)
            if value == "inherit" or (name == "color" and value.lower() == "currentcolor"):
                value = parent.get(name, "")
            if value == "initial":
                style.pop(name, None)
            elif name == "font-size":
                style[name] = repr(self._font_size(value, font_size(parent)))
            elif value and value != "unset":
                if name in lengths:
                    value = self._absolute(value, style)
                style[name] = value
        return style

    def in_place(self, element: Element, base: Style) -> Style:
        """The style where an element is written, which is what counts for gradients and clips."""
        if element.parent:
            base = self.in_place(element.parent, base)
        return self.computed(element, base)

    def resolved(self, element: Element, style: Style) -> Element:
        """With its lengths in user units, and a shape's as its style sets them."""
        if _LENGTHS.isdisjoint(element.attributes) and GEOMETRY.isdisjoint(style):
            return element
        changes = {}
        for name in _lengths_of(element).intersection(element.attributes):
            absolute = self._absolute(element.attributes[name], style)
            if absolute != element.attributes[name]:
                changes[name] = absolute
        if element.tag in SHAPES:
            for name in GEOMETRY.intersection(style):
                changes[name] = style[name]
        if changes:
            return element.having(changes)
        return element

    def declared(self, element: Element) -> Style:
        """What the element sets itself. Variables and the font's size come first, as others need them."""
        if element in self._own:
            return self._own[element]
        style = {name: value.strip() for name, value in element.attributes.items() if name in _KNOWN}
        style = self._readable(style)
        important: Style = {}
        for text in (*self._rules.get(element, ()), element.attributes.get("style", "")):
            plain, stressed = _declarations(text)
            style.update(self._readable(plain))
            if stressed:
                important.update(self._readable(stressed))
        style.update(important)
        # A variable's name starts with a dash, which sorts before any letter.
        if min(style, default="a") < "a" or "font-size" in style:
            order = sorted(style, key=lambda name: (name[0] != "-", name != "font-size"))
            style = {name: style[name] for name in order}
        self._own[element] = style
        return style

    def _readable(self, declarations: Style) -> Style:
        """A browser passes over an opacity that it cannot read, so an earlier one stays in force."""
        if _OPACITIES.isdisjoint(declarations):
            return declarations
        kept = {}
        for name, value in declarations.items():
            if name not in _OPACITIES or _OPACITY.fullmatch(value):
                kept[name] = value
            elif value:
                self._warn(
                    f'the {name} "{shorten(value, 40)}" cannot be read, and is ignored. '
                    "Write a number from 0 to 1, such as 0.5."
                )
        return kept

    def _font_size(self, text: str, inherited: float) -> float:
        text = self._absolute(_NAMED_SIZES.get(text, text), {"font-size": repr(inherited)})
        try:
            return values.length(text, inherited)
        except values.Unreadable:
            return inherited

    def _absolute(self, text: str, style: Style) -> str:
        if not _is_relative(text):
            return text
        if any(unit.lower().startswith("v") for _, unit in _RELATIVE.findall(text)):
            self._warn(
                "its lengths in vw, vh, vmin or vmax depend on a browser's window, so they may print at "
                "another size. Write them in % or px."
            )
        em, (width, height) = font_size(style), self._page
        units = {"em": em, "ex": em / 2, "ch": em / 2, "rem": self._rem, "q": 96 / 101.6}
        units |= {
            "vw": width / 100,
            "vh": height / 100,
            "vmin": min(self._page) / 100,
            "vmax": max(self._page) / 100,
        }
        return _RELATIVE.sub(lambda found: repr(float(found[1]) * units[found[2].lower()]), text)


def _lengths_of(element: Element) -> frozenset[str]:
    """The outermost element's size is the page's, which is known already."""
    return _LENGTHS if element.parent else _LENGTHS - {"width", "height"}


def font_size(style: Style) -> float:
    """The size of an em, in user units."""
    return float(style.get("font-size", _FONT_SIZE))


def _substituted(value: str, style: Style) -> str:
    """With each `var()` written out, the innermost first."""
    for _ in range(limits.SVG_DEPTH):
        if len(value) * max(map(len, style.values()), default=0) > 100 * limits.TEXT_CHARACTERS:
            raise values.Unreadable("value", value)
        value, found = _VARIABLE.subn(lambda found: style.get(found[1], found[2] or "").strip(), value)
        if not found:
            break
    return value


@lru_cache(maxsize=256)
def _declarations(text: str) -> tuple[Style, Style]:
    """The plain and the `!important` ones. tinycss2 takes twenty times as long, on every shape of a file."""
    styles: tuple[Style, Style] = {}, {}
    if "/*" in text:
        text = re.sub(r"/\*.*?(?:\*/|\Z)", "", text, flags=re.S)
    for declaration in text.split(";", 1000):
        is_important, properties = _declaration(declaration)
        styles[is_important].update(properties)
    return styles


@lru_cache(maxsize=1024)
def _declaration(text: str) -> tuple[bool, Style]:
    name, _, value = text.partition(":")
    value, mark, _ = value.partition("!")
    name, value = name.strip(), value.strip()
    if name.startswith("--"):
        return bool(mark), {name: value}
    name = name.lower()
    if not value or not name[:1].isalpha():
        return False, {}
    style = dict.fromkeys(MARKERS if name == "marker" else [name], value)
    if name == "font" and (found := _FONT.search(value[:1000])):
        style["font-size"], style["font-family"] = found.groups()
    elif value.isupper() and value.isalpha() and name != "font-family":
        style = dict.fromkeys(style, value.lower())
    return bool(mark), style
