"""What encloses a layer: the piece, a group's box, a cell, or a place in a stack."""

import math

from msgspec import Struct

from printkit.geometry import IDENTITY, Matrix, Point
from printkit.shapes.base import PieceShape
from printkit.values.colors import BLACK, Color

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
