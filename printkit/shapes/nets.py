"""Pieces that are folded from card or stuck on a blank, as pure geometry."""

from typing import NamedTuple

from printkit.geometry import Matrix, Point, Polygon
from printkit.shapes.outline import Outline


class Sticker(NamedTuple):
    """`matrix` takes a side onto the sticker."""

    outline: Outline
    matrix: Matrix


class FoldingNet(NamedTuple):
    """`places` take each side onto the net. `folded` is the room that it takes in a box, longest first."""

    outline: Outline
    places: tuple[Matrix, ...]
    tabs: tuple[Polygon, ...]
    folded: tuple[float, float, float]


def glue_tab(start: Point, end: Point, share: float) -> list[Point]:
    """A trapezium outside an edge that runs clockwise round its face, a `share` of that edge high."""
    run, rise = (end[0] - start[0]) * share, (end[1] - start[1]) * share
    return [
        start,
        (start[0] + run + rise, start[1] + rise - run),
        (end[0] - run + rise, end[1] - rise - run),
        end,
    ]
