"""The state of one SVG while it is being read, and its clip paths."""

from collections.abc import Callable

from printkit.core.colors import Color
from printkit.graphics import geometry
from printkit.graphics.art.svg import values
from printkit.graphics.art.svg.styles import Cascade, Style
from printkit.graphics.art.svg.tree import Element, Tree, check_depth, check_size
from printkit.graphics.art.svg.values import measure
from printkit.graphics.geometry import IDENTITY, Box, Matrix, Path, Point, chain, path_bounds, translation
from printkit.graphics.scene import Group, Node, Shape

# One SVG while it is being read: its tree and styles, the work spent, and what vectors cannot show.


# CSS properties that come before `transform`.
_STEPS = ("translate", "rotate", "scale")


class Document:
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
        self.warnings[f"{what} is not supported, and is left out. {remedy}"] = None

    def spend(self, elements: int, characters: int = 0) -> None:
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
        return target.tag == name if target else name == "filter" and "(" in value.removeprefix("url(")

    def needs_box(self, effect: str) -> bool:
        """Must this `filter` be fitted to its element's size before resvg can draw it?"""
        if target := self.tree.linked(effect):
            return any(step.tag == "feMorphology" for step in target.children)
        return "blur(" in effect or "drop-shadow(" in effect

    def outline(self, element: Element, view: Point) -> Path:
        self.spend(0, len(element.get("d")) + len(element.get("points")))
        try:
            return values.outline(element, view)
        except ValueError as error:
            raise ValueError(f"line {element.line}, <{element.tag}>: {error}") from None

    def dashes(self, shape: Element, style: Style, view: Point) -> Style:
        """The true lengths, for a shape that gives its dashes as parts of its `pathLength`."""
        if "stroke-dasharray" not in style or (stated := values.length(shape.get("pathLength") or "0")) <= 0:
            return {}
        stretch, whole = values.length_of(self.outline(shape, view)) / stated, values.span("r", view)
        dash = values.dashes(style["stroke-dasharray"], whole)
        return {
            "stroke-dasharray": " ".join(repr(part * stretch) for part in dash) or "none",
            "stroke-dashoffset": repr(values.length(style.get("stroke-dashoffset", "0"), whole) * stretch),
        }

    def transform(
        self, element: Element, style: Style, view: Point, bounds: Callable[[], Box | None] = lambda: None
    ) -> Matrix:
        steps = [f"{name}({style[name]})" for name in _STEPS if style.get(name, "none") != "none"]
        if not steps and "transform" not in style:
            return IDENTITY
        matrix = values.transform(style.get("transform", ""))
        matrix = chain(matrix, values.transform("".join(steps))) if steps else matrix
        box = bounds() if style.get("transform-box", "view-box") != "view-box" else None
        if box or "transform-origin" in style:
            x, y = values.origin(style.get("transform-origin", "0 0"), box or (0, 0, *view))
            matrix = chain(translation(-x, -y), matrix, translation(x, y)) if x or y else matrix
        self.transforms[element] = matrix
        return matrix


def offset(use: Element, view: Point) -> Matrix:
    return translation(measure(use, "x", view), measure(use, "y", view))


def _main_tag(lang: str) -> str:
    return lang.strip().lower().replace("_", "-").partition("-")[0]


# Clip paths → the regions that they let through.


def clipped(
    document: Document, nodes: list[Node], style: Style, view: Point, depth: int, bounds: Callable[[], Box]
) -> list[Node]:
    """`bounds` gives the box of the element that `nodes` draw."""
    if not nodes or (reference := style.get("clip-path", "none")) == "none":
        return nodes
    check_depth(depth)
    clip = document.tree.linked(reference)
    if not clip or clip.tag != "clipPath":
        document.leave_out("a clip that is no clip path of this file", "Set the clip again.")
        return nodes
    own = document.styles.in_place(clip, document.base)
    matrix = document.transform(clip, own, view)
    if clip.get("clipPathUnits") == "objectBoundingBox":
        x, y, width, height = bounds()
        matrix = chain((width, 0, 0, height, x, y), matrix)
    areas = [area for child in clip.children for area in _area(document, child, own, matrix, view, depth + 1)]
    # A scene's clip is one path with one rule, so even-odd areas each clip a copy of their own.
    regions = [(path, True) for path, even_odd in areas if even_odd]
    if plain := [path for path, even_odd in areas if not even_odd]:
        regions.append((tuple(part for path in plain for part in values.clockwise(path)), False))
    if len(regions) > 1:
        leaves = [leaf for node in nodes for leaf, _ in values.leaves(node, IDENTITY)]
        document.spend(len(regions) * len(leaves))
        # Where the copies overlap, paint that can be seen through would be laid on twice.
        document.has_effects |= any(isinstance(leaf, Shape) and leaf.fill_opacity < 1 for leaf in leaves)
    copies: list[Node] = [
        Group(tuple(nodes), clip=path, clip_even_odd=even_odd) for path, even_odd in regions
    ]
    return clipped(document, copies, own, view, depth + 1, bounds)


def _area(
    document: Document, element: Element, parent: Style, matrix: Matrix, view: Point, depth: int
) -> list[tuple[Path, bool]]:
    """What one child of a clip path lets through, and whether by the even-odd rule."""
    check_depth(depth)
    document.spend(1)
    style = document.styles.computed(element, parent)
    if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse"):
        return []
    if not document.applies(element):
        return []
    document.has_effects |= element.tag == "text" or style.get("clip-path", "none") != "none"
    shape = document.styles.resolved(element, style)
    path = document.outline(shape, view) if shape.tag in values.SHAPES else ()
    matrix = chain(document.transform(element, style, view, lambda: path_bounds([path])), matrix)
    if shape.tag == "use" and (target := document.tree.linked(shape.get("href"))):
        return _area(document, target, style, chain(offset(shape, view), matrix), view, depth + 1)
    if shape.tag == "g":
        # Inkscape clips by groups, although browsers do not.
        return [a for child in shape.children for a in _area(document, child, style, matrix, view, depth + 1)]
    return [(geometry.moved_path(path, matrix), style.get("clip-rule") == "evenodd")] if len(path) > 1 else []
