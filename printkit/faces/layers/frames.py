"""The frame that encloses a layer, and how far the layer's nodes reach."""

import math
from collections.abc import Iterable

from msgspec import Struct

from printkit.core.colors import BLACK, Color
from printkit.design.shapes.base import PieceShape
from printkit.graphics import geometry
from printkit.graphics.geometry import IDENTITY, Box, Matrix, Point, path_bounds
from printkit.graphics.scene import Group, Image, Node, Shape

# What encloses a layer: the piece, a group's box, a cell, or a place in a stack.


_LEAST_GIVE = 0.5
_LIGHTEST_TEXT = 0.3


class Frame(Struct, frozen=True, cache_hash=True):
    """`shape` stands for the piece, and positions count from its corner. `matrix` moves them to `piece`.

    `room` is the width and the height that shares such as "40%" refer to. `edges` is how many a circle has.
    It `bleeds` if it is the whole piece. In a stack or a table a layer `flows`, and its type is `shrink`
    times its size. If that stack `overflows`, it has said so for all that it holds. It is `paled` if low
    ink will pale its art and darken its text.
    """

    piece: PieceShape
    shape: PieceShape
    room: Point
    matrix: Matrix = IDENTITY
    edges: int = 6
    bleeds: bool = False
    flows: bool = False
    shrink: float = 1.0
    overflows: bool = False
    paled: bool = False

    @classmethod
    def of(cls, piece: PieceShape) -> "Frame":
        return cls(piece, piece, (piece.width, piece.height), bleeds=True)

    @property
    def scale(self) -> float:
        """How many printed millimetres one of its own is."""
        return math.hypot(*self.matrix[:2])

    @property
    def give(self) -> float:
        """In a stack, a picture or a grid with no size is this share of its most."""
        return max(self.shrink, _LEAST_GIVE)

    def as_text(self, color: Color) -> Color:
        """The colour for what goes with a text of that colour, such as an icon or a table's rule."""
        return darkened(color) if self.paled else color


def darkened(color: Color) -> Color:
    """A text's colour on paled art."""
    return BLACK if color.luminance > _LIGHTEST_TEXT else color


class NamedLayer(Group, frozen=True, eq=False):
    """The nodes of a layer that has a `name`. They are marked so only for a booklet that points at them."""

    name: str = ""


# How far a layer's nodes reach.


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
