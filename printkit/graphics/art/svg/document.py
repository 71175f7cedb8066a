"""The state of one SVG while it is being read."""

from collections.abc import Callable

from printkit.core.colors import Color
from printkit.graphics.art.svg import outlines, values
from printkit.graphics.art.svg.outlines import measure
from printkit.graphics.art.svg.styles import Cascade, Style
from printkit.graphics.art.svg.tree import Element, Tree, check_size
from printkit.graphics.geometry import IDENTITY, Box, Matrix, Path, Point, chain, translation

# CSS properties that come before `transform`.
_STEPS = ("translate", "rotate", "scale")


class Document:
    """One SVG's tree and styles, the work spent on it, and what vectors cannot show of it."""

    def __init__(self, tree: Tree, size: Point, color: Color | None, lang: str) -> None:
        self.tree, self.size = tree, size
        self.base = {"color": color.hex} if color else {}
        self.warnings: dict[str, None] = {}
        self.has_effects = False
        self.styles = Cascade(tree, size, self.leave_out, self.warnings.setdefault)
        # Each one with its origin worked in.
        self.transforms: dict[Element, Matrix] = {}
        # The box of each element whose filter blurs, shades, thickens or thins it.
        self.filtered_boxes: dict[Element, Box] = {}
        # Inkscape shows a symbol whole, where browsers clip it to its viewport.
        self.shows_symbols_whole = any(child.tag.endswith(" namedview") for child in tree.root.children)
        self._lang = _main_tag(lang)
        self._elements = self._characters = 0

    def leave_out(self, what: str, remedy: str) -> None:
        """Warn that something is not drawn."""
        self.warnings[f"{what} is not supported, and is left out. {remedy}"] = None

    def spend(self, elements: int, characters: int = 0) -> None:
        """Count elements and characters of path data towards the limits."""
        self._elements += elements
        self._characters += characters
        check_size(self._elements, self._characters)

    def applies(self, element: Element) -> bool:
        """Illustrator puts its private copy of the art first in a `switch`, behind an extension."""
        languages = element.attributes.get("systemLanguage")
        if languages is not None and self._lang not in map(_main_tag, languages.split(",")):
            return False
        return "requiredExtensions" not in element.attributes

    def is_effect(self, name: str, value: str) -> bool:
        """Does a `filter` or `mask` do anything? Browsers pass over a link to nothing."""
        target = self.tree.linked(value)
        if target:
            return target.tag == name
        return name == "filter" and "(" in value.removeprefix("url(")

    def needs_box(self, effect: str) -> bool:
        """Must this `filter` be fitted to its element's size before resvg can draw it?"""
        if target := self.tree.linked(effect):
            return any(step.tag == "feMorphology" for step in target.children)
        return "blur(" in effect or "drop-shadow(" in effect

    def outline(self, element: Element, view: Point) -> Path:
        """A shape's path. An error in it names the element's line."""
        self.spend(0, len(element.get("d")) + len(element.get("points")))
        try:
            return outlines.outline(element, view)
        except ValueError as error:
            raise ValueError(f"line {element.line}, <{element.tag}>: {error}") from None

    def dashes(self, shape: Element, style: Style, view: Point) -> Style:
        """The true lengths, for a shape that gives its dashes as parts of its `pathLength`."""
        if "stroke-dasharray" not in style:
            return {}
        stated = values.length(shape.get("pathLength") or "0")
        if stated <= 0:
            return {}
        stretch = outlines.length_of(self.outline(shape, view)) / stated
        whole = outlines.span("r", view)
        dash = values.dashes(style["stroke-dasharray"], whole)
        return {
            "stroke-dasharray": " ".join(repr(part * stretch) for part in dash) or "none",
            "stroke-dashoffset": repr(values.length(style.get("stroke-dashoffset", "0"), whole) * stretch),
        }

    def transform(
        self, element: Element, style: Style, view: Point, bounds: Callable[[], Box | None] = lambda: None
    ) -> Matrix:
        """An element's whole transform. `bounds` gives its box, which few origins need."""
        steps = [f"{name}({style[name]})" for name in _STEPS if style.get(name, "none") != "none"]
        if not steps and "transform" not in style:
            return IDENTITY
        matrix = values.transform(style.get("transform", ""))
        if steps:
            matrix = chain(matrix, values.transform("".join(steps)))
        box = None
        if style.get("transform-box", "view-box") != "view-box":
            box = bounds()
        if box or "transform-origin" in style:
            x, y = values.origin(style.get("transform-origin", "0 0"), box or (0, 0, *view))
            if x or y:
                matrix = chain(translation(-x, -y), matrix, translation(x, y))
        self.transforms[element] = matrix
        return matrix


def offset(use: Element, view: Point) -> Matrix:
    """Where a `use` element puts its clone."""
    return translation(measure(use, "x", view), measure(use, "y", view))


def _main_tag(lang: str) -> str:
    return lang.strip().lower().replace("_", "-").partition("-")[0]
