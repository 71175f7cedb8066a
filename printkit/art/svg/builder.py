"""SVG elements → scene nodes."""

from pathlib import Path as FilePath

from printkit import geometry, scene
from printkit.art.svg import outlines, values
from printkit.art.svg.outlines import SHAPES, measure
from printkit.art.svg.paints import ShapePainter
from printkit.art.svg.pictures import SvgBitmaps
from printkit.art.svg.styles import Style, Styles
from printkit.art.svg.tree import Element, Tree, check_depth, check_size
from printkit.errors import shorten
from printkit.geometry import IDENTITY, Box, Matrix, Path, Point, chain, is_flat, translation
from printkit.values.colors import Color

_AS_PNG = "Remove it, or export the art as PNG."
_TO_PATHS = "Convert it to paths (Inkscape: Path > Object to Path; Illustrator: Type > Create Outlines)."
_MARKERS = "a marker, such as an arrowhead,", "Convert the stroke to a path."
_UNSUPPORTED_STYLES = {
    "filter": ("a filter, such as a blur or shadow,", _AS_PNG),
    "mask": ("a mask", "Use a clip instead, or export the art as PNG."),
    "mix-blend-mode": ("a blend mode", _AS_PNG),
    "vector-effect": ("a vector effect, such as a non-scaling stroke,", "Convert the stroke to a path."),
    "transform-origin": ("transform-origin", "Write the centre into the transform."),
    "transform-box": ("transform-box", "Write the centre into the transform."),
    **dict.fromkeys(("marker", "marker-start", "marker-mid", "marker-end"), _MARKERS),
}
# These draw nothing where they stand.
_DEFINITIONS = frozenset(
    "defs symbol style title desc metadata clipPath mask filter marker pattern linearGradient radialGradient "
    "animate animateTransform animateMotion set "
    "meshgradient hatch font font-face color-profile view cursor stop".split()
)


class Builder:
    def __init__(self, tree: Tree, folder: FilePath, beside: FilePath, color: Color | None) -> None:
        self.warnings: dict[str, None] = {}
        self._tree, self._folders = tree, (folder, beside)
        self._base = {"color": color.hex} if color else {}
        self._styles = Styles(tree, self._unsupported)
        self._painter = ShapePainter(tree, self._styles, self._base, self._unsupported)
        if any(element.tag.startswith(("animate", "set")) for element in tree.elements):
            self._unsupported("animation", "Save the frame that you want printed.")
        self._is_inkscapes = any(child.tag.endswith(" namedview") for child in tree.root.children)
        self._pictures: SvgBitmaps | None = None
        self._elements = self._characters = 0

    def picture(self, size: Point) -> list[scene.Node]:
        root = self._tree.root
        style = self._styles.computed(root, self._base)
        nodes = self._viewport(root, style | {"overflow": "visible"}, (0, 0, *size), 0)
        if (paper := style.get("background-color") or style.get("background", "none")) != "none":
            nodes[:0] = self._painter.shapes(geometry.rect_path((0, 0, *size)), {"fill": paper}, size)
        return self._finished(nodes, style, size, 0)

    def _unsupported(self, what: str, remedy: str) -> None:
        self.warnings[f"{what} is not supported, and is left out. {remedy}"] = None

    def _spend(self, elements: int, characters: int) -> None:
        self._elements += elements
        self._characters += characters
        check_size(self._elements, self._characters)

    def _draw(
        self, element: Element, parent: Style, view: Point, depth: int, user: Element | None = None
    ) -> list[scene.Node]:
        """`user` is the `use` element that asks for this one."""
        if " " in element.tag or (element.tag in _DEFINITIONS and not (user and element.tag == "symbol")):
            return []
        check_depth(depth)
        self._spend(1, 0)
        style = self._styles.computed(element, parent)
        # Long values are read again for each clone.
        self._spend(max(map(len, style.values()), default=0) // 100, 0)
        if style.get("display") == "none" or not _applies(element):
            return []
        try:
            return self._finished(self._content(element, style, view, depth, user), style, view, depth)
        except values.Unreadable as error:
            raise ValueError(f"line {element.line}, <{element.tag}>: {error}") from None

    def _content(
        self, element: Element, style: Style, view: Point, depth: int, user: Element | None
    ) -> list[scene.Node]:
        tag = element.tag
        if tag in ("g", "a"):
            return self._children(element.children, style, view, depth)
        if tag == "switch":
            choices = [child for child in element.children if " " not in child.tag and _applies(child)]
            drawn = [child for child in choices if child.tag not in _DEFINITIONS]
            return self._children(drawn[:1], style, view, depth)
        if tag in ("svg", "symbol"):
            width, height = (
                measure(user or element, name, view, measure(element, name, view, whole))
                for name, whole in zip(("width", "height"), view, strict=True)
            )
            if tag == "symbol" and self._is_inkscapes:
                # Inkscape shows a symbol whole, where browsers clip it to its viewport.
                style = {"overflow": "visible"} | style
            port = measure(element, "x", view), measure(element, "y", view), width, height
            return self._viewport(element, style, port, depth)
        if tag == "use":
            if not (target := self._tree.linked(element.get("href"))):
                what = f'a clone of "{shorten(element.get("href"), 40)}", which is not in this file,'
                self._unsupported(what, "Unlink the clone.")
                return []
            return _moved(self._draw(target, style, view, depth + 1, element), _offset(element, view))
        if style.get("visibility") in ("hidden", "collapse"):
            return []
        if tag in SHAPES:
            path = self._outline(element, view)
            if element.get("pathLength") and style.get("stroke-dasharray", "none") != "none":
                self._unsupported("pathLength", "Give the dashes their true lengths.")
            return self._painter.shapes(path, style, view) if len(path) > 1 else []
        if tag == "image":
            self._pictures = self._pictures or SvgBitmaps(*self._folders, self.warnings.setdefault)
            return self._pictures.place(element, view)
        if tag not in ("text", "flowRoot"):
            self._unsupported(f"<{shorten(tag, 30)}>", _AS_PNG)
        elif _has_words(element):
            self._unsupported("text", _TO_PATHS)
        return []

    def _children(self, children: list[Element], style: Style, view: Point, depth: int) -> list[scene.Node]:
        return [node for child in children for node in self._draw(child, style, view, depth + 1)]

    def _outline(self, element: Element, view: Point) -> Path:
        self._spend(0, len(element.get("d")) + len(element.get("points")))
        try:
            return outlines.outline(element, view)
        except ValueError as error:
            raise ValueError(f"line {element.line}, <{element.tag}>: {error}") from None

    def _viewport(self, element: Element, style: Style, port: Box, depth: int) -> list[scene.Node]:
        if min(port[2:]) < 1e-9:
            return []
        box = values.view_box(element.get("viewBox")) or (0, 0, *port[2:])
        nodes = self._children(element.children, style, box[2:], depth)
        nodes = _moved(nodes, values.fitted(box, port, element.get("preserveAspectRatio")))
        if not nodes or style.get("overflow") in ("visible", "auto"):
            return nodes
        return [scene.Group(tuple(nodes), clip=geometry.rect_path(port))]

    def _finished(self, nodes: list[scene.Node], style: Style, view: Point, depth: int) -> list[scene.Node]:
        """With the element's clip, opacity and transform."""
        for name in sorted(style.keys() & _UNSUPPORTED_STYLES.keys()):
            if style[name] not in ("none", "normal"):
                self._unsupported(*_UNSUPPORTED_STYLES[name])
        if not nodes:
            return []
        nodes = self._clipped(nodes, style, view, depth)
        if (opacity := values.share(style.get("opacity", "1"))) < 1:
            nodes = [scene.Group(tuple(nodes), opacity=opacity)] if opacity and nodes else []
        return _moved(nodes, values.transform(style.get("transform", "")))

    def _clipped(self, nodes: list[scene.Node], style: Style, view: Point, depth: int) -> list[scene.Node]:
        if not nodes or (reference := style.get("clip-path", "none")) == "none":
            return nodes
        check_depth(depth)
        clip = self._tree.linked(reference)
        if not clip or clip.tag != "clipPath":
            self._unsupported("a clip that is no clip path of this file", "Set the clip again.")
            return nodes
        own = self._styles.in_place(clip, self._base)
        matrix = values.transform(own.get("transform", ""))
        if clip.get("clipPathUnits") == "objectBoundingBox":
            self._spend(sum(1 for node in nodes for _ in outlines.leaves(node, IDENTITY)), 0)
            x, y, width, height = outlines.node_bounds(scene.Group(tuple(nodes))) or (0, 0, 0, 0)
            matrix = chain((width, 0, 0, height, x, y), matrix)
        areas = [area for child in clip.children for area in self._area(child, own, matrix, view, depth + 1)]
        # A scene's clip is one path with one rule, so even-odd areas each clip a copy of their own.
        regions = [(path, True) for path, even_odd in areas if even_odd]
        if plain := [path for path, even_odd in areas if not even_odd]:
            regions.append((tuple(part for path in plain for part in outlines.clockwise(path)), False))
        if len(regions) > 1:
            self._spend(len(regions) * sum(1 for node in nodes for _ in outlines.leaves(node, IDENTITY)), 0)
        copies: list[scene.Node] = [
            scene.Group(tuple(nodes), clip=path, clip_even_odd=even_odd) for path, even_odd in regions
        ]
        return self._clipped(copies, own, view, depth + 1)

    def _area(
        self, element: Element, parent: Style, matrix: Matrix, view: Point, depth: int
    ) -> list[tuple[Path, bool]]:
        """What one child of a clip path lets through, and whether by the even-odd rule."""
        check_depth(depth)
        self._spend(1, 0)
        style = self._styles.computed(element, parent)
        if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse"):
            return []
        if style.get("clip-path", "none") != "none":
            self._unsupported("a clip on a shape within a clip", "Intersect the two shapes.")
        matrix = chain(values.transform(style.get("transform", "")), matrix)
        if element.tag == "use" and (target := self._tree.linked(element.get("href"))):
            return self._area(target, style, chain(_offset(element, view), matrix), view, depth + 1)
        if element.tag == "g":
            # Inkscape clips by groups, although browsers do not.
            return [
                a for child in element.children for a in self._area(child, style, matrix, view, depth + 1)
            ]
        if element.tag in SHAPES:
            path = geometry.moved_path(self._outline(element, view), matrix)
            return [(path, style.get("clip-rule") == "evenodd")] if len(path) > 1 else []
        if " " not in element.tag and element.tag not in _DEFINITIONS:
            self._unsupported(f"<{shorten(element.tag, 30)}> in a clip", _TO_PATHS)
        return []


def _applies(element: Element) -> bool:
    """Illustrator puts its private copy of the art first in a `switch`, behind an extension."""
    return "requiredExtensions" not in element.attributes


def _has_words(element: Element) -> bool:
    return bool("".join(element.text).strip()) or any(map(_has_words, element.children))


def _offset(use: Element, view: Point) -> Matrix:
    return translation(measure(use, "x", view), measure(use, "y", view))


def _moved(nodes: list[scene.Node], matrix: Matrix) -> list[scene.Node]:
    if not nodes or is_flat(matrix):
        return []
    return nodes if matrix == IDENTITY else [scene.Group(tuple(nodes), matrix)]
