"""Applies an SVG's clip paths to the nodes that they clip."""

from collections.abc import Callable

from printkit.graphics import geometry
from printkit.graphics.art.svg import outlines
from printkit.graphics.art.svg.document import Document, offset
from printkit.graphics.art.svg.styles import Style
from printkit.graphics.art.svg.tree import Element, check_depth
from printkit.graphics.geometry import IDENTITY, Box, Matrix, Path, Point, chain, path_bounds
from printkit.graphics.scene import Group, Node, Shape


def clipped(
    document: Document, nodes: list[Node], style: Style, view: Point, depth: int, bounds: Callable[[], Box]
) -> list[Node]:
    """An element's nodes, cut to the clip path that its style names. `bounds` gives the element's box."""
    reference = style.get("clip-path", "none")
    if not nodes or reference == "none":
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
    # A scene's clip is one path with one rule, so even-odd areas each clip a copy of their own.
    regions = []
    joined: list[geometry.Segment] = []
    for child in clip.children:
        for path, even_odd in _area(document, child, own, matrix, view, depth + 1):
            if even_odd:
                regions.append((path, True))
            else:
                joined += outlines.clockwise(path)
    if joined:
        regions.append((tuple(joined), False))
    if len(regions) > 1:
        leaves = [leaf for leaf, _ in outlines.leaves(Group(nodes), IDENTITY)]
        document.spend(len(regions) * len(leaves))
        # Where the copies overlap, paint that can be seen through would be laid on twice.
        document.has_effects |= any(isinstance(leaf, Shape) and leaf.fill_opacity < 1 for leaf in leaves)
    copies: list[Node] = []
    for path, even_odd in regions:
        copies.append(Group(tuple(nodes), clip=path, clip_even_odd=even_odd))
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
    path = document.outline(shape, view) if shape.tag in outlines.SHAPES else ()
    matrix = chain(document.transform(element, style, view, lambda: path_bounds([path])), matrix)
    if shape.tag == "use" and (target := document.tree.linked(shape.get("href"))):
        return _area(document, target, style, chain(offset(shape, view), matrix), view, depth + 1)
    if shape.tag == "g":
        # Inkscape clips by groups, although browsers do not.
        areas = []
        for child in shape.children:
            areas += _area(document, child, style, matrix, view, depth + 1)
        return areas
    if len(path) < 2:
        return []
    return [(geometry.moved_path(path, matrix), style.get("clip-rule") == "evenodd")]
