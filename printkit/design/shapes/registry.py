"""Every shape, by the name that a design gives as `shape`."""

from itertools import chain
from typing import Any

from printkit.core import units
from printkit.design.shapes.base import KeyReader, PieceShape, Tracer
from printkit.design.shapes.basic import CircleShape, HexShape, RectShape
from printkit.design.shapes.folded import DieShape, StandeeShape
from printkit.design.shapes.irregular import PathShape, PolyhexShape

_SHAPES: dict[str, type[PieceShape]] = {
    shape.kind: shape
    for shape in (RectShape, HexShape, CircleShape, PolyhexShape, PathShape, StandeeShape, DieShape)
}
KINDS = tuple(_SHAPES)


def read_shape(read: KeyReader, trace: Tracer) -> PieceShape:
    """The shape that a component's keys describe."""
    shape = _SHAPES[read("shape", lambda value: units.choice(value, KINDS))]

    def refuse(_: Any) -> None:
        raise ValueError(f"a {shape.kind} does not take this key. Remove it, or change the shape.")

    every_key = chain.from_iterable(other.keys for other in _SHAPES.values())
    for key in [key for key in every_key if key not in shape.keys]:
        read(key, refuse)
    return shape.read(read, trace)
