"""The shapes that a component's pieces can have. A new one is a `PieceShape` in a module, listed here."""

from typing import Any

from printkit.shapes.base import KeyReader, PieceShape, Tracer
from printkit.shapes.circle import CircleShape
from printkit.shapes.die import DieShape
from printkit.shapes.hex import HexShape
from printkit.shapes.path import PathShape
from printkit.shapes.polyhex import PolyhexShape
from printkit.shapes.rect import NAMED_SIZES, RectShape
from printkit.shapes.standee import StandeeShape
from printkit.values import units

__all__ = ["KINDS", "NAMED_SIZES", "KeyReader", "PieceShape", "read_shape"]

_SHAPES: dict[str, type[PieceShape]] = {
    shape.kind: shape
    for shape in (RectShape, HexShape, CircleShape, PolyhexShape, PathShape, StandeeShape, DieShape)
}
KINDS = tuple(_SHAPES)


def read_shape(read: KeyReader, trace: Tracer) -> PieceShape:
    shape = _SHAPES[read("shape", lambda value: units.choice(value, KINDS))]

    def refuse(_: Any) -> None:
        raise ValueError(f"a {shape.kind} does not take this key. Remove it, or change the shape.")

    for key in (key for other in _SHAPES.values() for key in other.keys if key not in shape.keys):
        read(key, refuse)
    return shape.read(read, trace)
