"""Pieces that are folded from card or stuck on a blank, as pure geometry."""

from typing import NamedTuple

from printkit.geometry import Matrix, Path, Point, Polygon
from printkit.shapes.outline import Outline

# A side's art runs this far onto its tabs, so that a fold a little out shows no white.
WRAP = 1.0


class Sticker(NamedTuple):
    """`matrix` takes a side onto the sticker."""

    outline: Outline
    matrix: Matrix


class FoldingNet(NamedTuple):
    """`places` take each side onto the net. `folded` is the room that the piece takes in a box.

    Every side is drawn within each of `clips` in turn, so a bleed can go down before the sides that it
    would cover. `bare` are the areas to clear of that bleed, where a side may leave the paper unpainted.
    """

    outline: Outline
    places: tuple[Matrix, ...]
    clips: tuple[Path, ...]
    tabs: tuple[Polygon, ...]
    folded: tuple[float, float, float]
    bare: tuple[Polygon, ...] = ()


def glue_tab(start: Point, end: Point, height: float, taper: float) -> list[Point]:
    """A trapezium outside an edge that runs clockwise round its face. Sizes are shares of that edge."""
    run, rise = end[0] - start[0], end[1] - start[1]
    return [
        start,
        (start[0] + run * taper + rise * height, start[1] + rise * taper - run * height),
        (end[0] - run * taper + rise * height, end[1] - rise * taper - run * height),
        end,
    ]
