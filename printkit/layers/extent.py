"""How far a layer's nodes reach."""

from collections.abc import Iterable

from printkit import geometry
from printkit.geometry import Box
from printkit.geometry.extents import path_bounds
from printkit.scene import Group, Image, Node, Shape

# In type sizes, with room for accents, tails and the lean of italics.
_ABOVE, _BELOW, _BESIDE = 1.2, 0.6, 0.3


def extent(nodes: Iterable[Node]) -> Box | None:
    """A box round all that they paint. It may be larger than it need be."""
    return _around(_box(node) for node in nodes)


def grown(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + 2 * by, box[3] + 2 * by


def _around(boxes: Iterable[Box | None]) -> Box | None:
    corners = [corner for box in boxes if box for corner in geometry.box_corners(box)]
    return geometry.bounds(corners) if corners else None


def _box(node: Node) -> Box | None:
    if isinstance(node, Shape):
        box = path_bounds([node.path])
        return grown(box, node.stroke.width / 2) if box and node.stroke else box
    if isinstance(node, Image):
        return geometry.moved_box((0, 0, 1, 1), node.matrix)
    if isinstance(node, Group):
        box = path_bounds([node.clip]) if node.clip else extent(node.children)
        return geometry.moved_box(box, node.matrix) if box and node.matrix else box
    return _around(
        (
            run.x - _BESIDE * run.size,
            run.y - _ABOVE * run.size,
            run.width + 2 * _BESIDE * run.size,
            (_ABOVE + _BELOW) * run.size,
        )
        for run in node.runs
    )
