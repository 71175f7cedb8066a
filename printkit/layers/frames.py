"""What encloses a layer: the piece, a group's box, a cell, or a place in a stack."""

import math

from msgspec import Struct

from printkit.geometry import IDENTITY, Matrix, Point
from printkit.shapes.base import PieceShape


class Frame(Struct, frozen=True, cache_hash=True):
    """`shape` stands for the piece, and positions count from its corner. `matrix` moves them to `piece`.

    `room` is the width and the height that shares such as "40%" refer to. `edges` is how many a circle has.
    It `bleeds` if it is the whole piece. In a stack or a table a layer `flows`, and its type is `shrink`
    times its size. If that stack `overflows`, it has said so for all that it holds.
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

    @classmethod
    def of(cls, piece: PieceShape, edges: int = 6) -> "Frame":
        return cls(piece, piece, (piece.width, piece.height), edges=edges, bleeds=True)

    @property
    def scale(self) -> float:
        """How many printed millimetres one of its own is."""
        return math.hypot(*self.matrix[:2])
