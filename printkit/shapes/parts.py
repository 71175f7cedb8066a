"""The parts of a piece that is too large for the paper."""

from collections.abc import Callable
from typing import NamedTuple

from printkit.geometry import Box, Point
from printkit.shapes.outline import Outline

# Does a part of this width and height fit the paper?
Fits = Callable[[float, float], bool]
# From a join to the middle of its label.
LABEL_INSET = 3.0


class Part(NamedTuple):
    """`box` is its place in the whole. `joins` give each join's number, and its label's place there."""

    box: Box
    outline: Outline
    joins: list[tuple[int, Point]]
