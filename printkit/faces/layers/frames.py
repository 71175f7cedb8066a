"""The frame that encloses a layer: the piece, a group's box, a cell, or a slot in a stack."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from printkit.core.colors import BLACK, Color
from printkit.design.shapes.base import PieceShape
from printkit.graphics.geometry import IDENTITY, Matrix, Point
from printkit.graphics.scene import Group

_LEAST_PICTURE_SHRINK = 0.5
_LIGHTEST_TEXT = 0.3


class Frame(Struct, frozen=True, cache_hash=True):
    """What a layer is drawn in."""

    piece: PieceShape
    # What stands for the piece here. Positions count from its corner.
    shape: PieceShape
    # The width and the height that shares such as "40%" refer to.
    room: Point
    # From these coordinates to the piece's.
    matrix: Matrix = IDENTITY
    # How many edges a circle has.
    edges: int = 6
    # Whether it is the whole piece, so that a fill runs into the bleed.
    bleeds: bool = False
    # Whether it is in a stack or a table, where a layer takes the size that it needs.
    flows: bool = False
    # There, type is set at this share of its size.
    shrink: float = 1.0
    # Whether that stack has reported an overflow, for all that it holds.
    overflows: bool = False
    # Whether `--ink low` is going to lighten the art and darken the text.
    paled: bool = False

    @classmethod
    def of(cls, piece: PieceShape) -> "Frame":
        return cls(piece, piece, (piece.width, piece.height), bleeds=True)

    @property
    def scale(self) -> float:
        """How many printed millimetres one of its own is."""
        return math.hypot(*self.matrix[:2])

    @property
    def picture_shrink(self) -> float:
        """As `shrink`, for a picture or a grid that is given no size."""
        return max(self.shrink, _LEAST_PICTURE_SHRINK)

    def as_text(self, color: Color) -> Color:
        """The colour for what goes with a text of that colour, such as an icon or a table's rule."""
        return darkened(color) if self.paled else color


def darkened(color: Color) -> Color:
    """A text's colour on paled art."""
    return BLACK if color.luminance > _LIGHTEST_TEXT else color


class NamedLayer(Group, frozen=True, eq=False):
    """The nodes of a layer that has a `name`. They are marked so only for a booklet that points at them."""

    name: str = ""


class MarkedCells(Group, frozen=True, eq=False):
    """The nodes of a grid or a track, with each cell's names and corners. Only the table asks for these."""

    cells: Sequence[tuple[Mapping[str, Any], Sequence[Point]]] = ()
