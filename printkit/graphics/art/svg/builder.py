"""Turns an SVG's elements into scene nodes."""

from collections.abc import Callable
from functools import partial

from printkit.core.errors import shorten
from printkit.graphics import geometry, scene
from printkit.graphics.art.svg import outlines, values
from printkit.graphics.art.svg.clips import clipped
from printkit.graphics.art.svg.document import Document, offset
from printkit.graphics.art.svg.outlines import SHAPES, measure
from printkit.graphics.art.svg.paints import ShapePainter
from printkit.graphics.art.svg.pictures import SvgPictures, names_svg
from printkit.graphics.art.svg.styles import MARKERS, Style
from printkit.graphics.art.svg.tree import Element, check_depth
from printkit.graphics.geometry import IDENTITY, Box, Matrix, Point, is_flat

_AS_PNG = "Remove it, or export the art as PNG."
_GROUP_PROPERTIES = frozenset(
    "clip-path opacity transform translate rotate scale filter mask mix-blend-mode".split()
)
# These draw nothing where they stand.
_DEFINITIONS = frozenset(
    "defs symbol style title desc metadata clipPath mask filter marker pattern linearGradient radialGradient "
    "animate animateTransform animateMotion set "
    "meshgradient hatch font font-face color-profile view cursor stop".split()
)


class Builder:
    """Draws one SVG.

    With `measures` it gives every shape, painted or not, and unclipped: that is what bounding boxes count.
    """

    def __init__(self, document: Document, pictures: SvgPictures, *, measures: bool = False) -> None:
        self._document, self._pictures, self._measures = document, pictures, measures
        self._painter = ShapePainter(document)

    def picture(self) -> list[scene.Node]:
        """The nodes of the whole SVG, bottom first."""
        document = self._document
        root, size = document.tree.root, document.size
        if any(element.tag.startswith(("animate", "set")) for element in document.tree.elements):
            document.leave_out("animation", "Save the frame that you want printed.")
        style = document.styles.computed(root, document.base)
        if style.get("display") == "none" or not document.applies(root):
            document.warnings["its <svg> element is hidden, so nothing is drawn. Make it visible."] = None
            return []

        def content(builder: Builder) -> list[scene.Node]:
            return builder._viewport(root, style | {"overflow": "visible"}, (0, 0, *size), 0)

        paper = self._painter.shapes(geometry.rect_path((0, 0, *size)), {"fill": paper_of(style)}, size)
        return self._grouped(root, paper + content(self), style, size, 0, content)

    def _draw(
        self, element: Element, parent: Style, view: Point, depth: int, user: Element | None = None
    ) -> list[scene.Node]:
        """`user` is the `use` element that asks for this one."""
        if " " in element.tag or (element.tag in _DEFINITIONS and not (user and element.tag == "symbol")):
            return []
        document = self._document
        check_depth(depth)
        try:
            style = document.styles.computed(element, parent)
            # Long values are read again for each clone.
            document.spend(1 + max(map(len, style.values()), default=0) // 100)
            if style.get("display") == "none" or not document.applies(element):
                return []
            shape = document.styles.resolved(element, style)
            nodes = self._content(shape, style, view, depth, user)
            if shape.tag != "use" and _GROUP_PROPERTIES.isdisjoint(style):
                return nodes
            content = partial(Builder._content, element=shape, style=style, view=view, depth=depth, user=user)
            # A clone's place is a last transform, which moves its clip too.
            place = offset(shape, view) if shape.tag == "use" else IDENTITY
            return self._grouped(element, nodes, style, view, depth, content, place)
        except values.Unreadable as error:
            raise ValueError(f"line {element.line}, <{element.tag}>: {error}") from None

    def _content(
        self, element: Element, style: Style, view: Point, depth: int, user: Element | None
    ) -> list[scene.Node]:
        document, tag = self._document, element.tag
        is_hidden = style.get("visibility") in ("hidden", "collapse") and not self._measures
        if tag in SHAPES:
            return [] if is_hidden else self._shape(element, style, view)
        if tag in ("g", "a"):
            return self._children(element.children, style, view, depth)
        if tag == "switch":
            return self._children(self._chosen(element), style, view, depth)
        if tag in ("svg", "symbol"):
            return self._inner_picture(element, style, view, depth, user)
        if tag == "use":
            return self._clone(element, style, view, depth)
        if tag in ("text", "flowRoot"):
            if _has_words(element) and tag == "flowRoot":
                document.leave_out("flowed text", "Convert it to text (Inkscape: Text > Convert to Text).")
            document.has_effects |= tag == "text" and _has_words(element)
            return []
        if is_hidden:
            return []
        if tag != "image":
            document.leave_out(f"<{shorten(tag, 30)}>", _AS_PNG)
        elif names_svg(element.get("href")):
            document.has_effects = True
        else:
            return self._pictures.place(element, view)
        return []

    def _chosen(self, switch: Element) -> list[Element]:
        """The one child of a `switch` that is drawn, if any is."""
        drawn = []
        for child in switch.children:
            if " " not in child.tag and child.tag not in _DEFINITIONS and self._document.applies(child):
                drawn.append(child)
        # Diagram editors follow each label in HTML with the same as SVG text.
        drawn.sort(key=lambda child: child.tag == "foreignObject")
        return drawn[:1]

    def _inner_picture(
        self, element: Element, style: Style, view: Point, depth: int, user: Element | None
    ) -> list[scene.Node]:
        """A nested `svg` or a `symbol`. The `use` element that asks for it may set its size."""
        width = measure(element, "width", view, view[0])
        height = measure(element, "height", view, view[1])
        if user:
            width = measure(user, "width", view, width)
            height = measure(user, "height", view, height)
        if element.tag == "symbol" and self._document.shows_symbols_whole:
            style = {"overflow": "visible"} | style
        port = measure(element, "x", view), measure(element, "y", view), width, height
        return self._viewport(element, style, port, depth)

    def _clone(self, use: Element, style: Style, view: Point, depth: int) -> list[scene.Node]:
        target = self._document.tree.linked(use.get("href"))
        if not target:
            what = f'a clone of "{shorten(use.get("href"), 40)}", which is not in this file,'
            self._document.leave_out(what, "Unlink the clone.")
            return []
        context = {"context-fill": style.get("fill", "black"), "context-stroke": style.get("stroke", "none")}
        for name, paint in context.items():
            # A clone within a clone may pass on the paint of the outer one.
            if paint in context:
                context[name] = style.get(paint, "none")
        return self._draw(target, style | context, view, depth + 1, use)

    def _shape(self, element: Element, style: Style, view: Point) -> list[scene.Node]:
        document = self._document
        path = document.outline(element, view)
        if self._measures:
            return [scene.Shape(path)] if len(path) > 1 else []
        if element.tag in ("path", "line", "polyline", "polygon") and not style.keys().isdisjoint(MARKERS):
            for name in MARKERS:
                if document.tree.linked(style.get(name, "")):
                    document.has_effects = True
        if style.get("vector-effect", "none") != "none":
            document.leave_out(
                "a vector effect, such as a non-scaling stroke,", "Convert the stroke to a path."
            )
        # PDF gives a square cap no direction there, and draws nothing.
        document.has_effects |= style.get("stroke-linecap") == "square" and outlines.has_dot(path)
        if "pathLength" in element.attributes:
            style = style | document.dashes(element, style, view)
        return self._painter.shapes(path, style, view) if len(path) > 1 else []

    def _children(self, children: list[Element], style: Style, view: Point, depth: int) -> list[scene.Node]:
        nodes = []
        for child in children:
            nodes += self._draw(child, style, view, depth + 1)
        return nodes

    def _viewport(self, element: Element, style: Style, port: Box, depth: int) -> list[scene.Node]:
        if min(port[2:]) < 1e-9:
            return []
        box = values.view_box(element.get("viewBox")) or (0, 0, *port[2:])
        nodes = self._children(element.children, style, box[2:], depth)
        nodes = _moved(nodes, values.fitted(box, port, element.get("preserveAspectRatio")))
        if not nodes or style.get("overflow") in ("visible", "auto"):
            return nodes
        return [scene.Group(tuple(nodes), clip=geometry.rect_path(port))]

    def _grouped(
        self,
        element: Element,
        nodes: list[scene.Node],
        style: Style,
        view: Point,
        depth: int,
        content: "Callable[[Builder], list[scene.Node]]",
        place: Matrix = IDENTITY,
    ) -> list[scene.Node]:
        """With the element's clip, opacity and transform. `content` makes its nodes again."""
        document = self._document
        if style.get("mix-blend-mode", "normal") != "normal":
            document.has_effects = True
        for name in "filter", "mask":
            if name in style and document.is_effect(name, style[name]):
                document.has_effects = True

        def bounds() -> Box:
            shapes = content(Builder(document, self._pictures, measures=True))
            return outlines.node_bounds(scene.Group(tuple(shapes))) or (0, 0, 0, 0)

        if not self._measures:
            nodes = clipped(document, nodes, style, view, depth, bounds)
            if "filter" in style and document.needs_box(style["filter"]):
                document.filtered_boxes[element] = bounds()
        nodes = _moved(nodes, place)
        opacity = values.share(style.get("opacity", "1"))
        if opacity < 1 and not self._measures:
            if opacity and nodes:
                nodes = [scene.Group(tuple(nodes), opacity=opacity)]
            else:
                nodes = []
        return _moved(nodes, document.transform(element, style, view, bounds))


def paper_of(root: Style) -> str:
    """The background colour that the outermost element's style asks for."""
    return root.get("background-color") or root.get("background", "none")


def _has_words(element: Element) -> bool:
    return element.tag == "tref" or bool(element.words.strip()) or any(map(_has_words, element.children))


def _moved(nodes: list[scene.Node], matrix: Matrix) -> list[scene.Node]:
    if matrix == IDENTITY:
        return nodes
    if not nodes or is_flat(matrix):
        return []
    return [scene.Group(tuple(nodes), matrix)]
