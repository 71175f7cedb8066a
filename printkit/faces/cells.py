"""Finds where the cells of a component's `grid` and `track` layers are printed."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from printkit.design.model import Design
from printkit.faces.drawing import RenderContext
from printkit.faces.layers.frames import MarkedCells, NamedLayer
from printkit.graphics import geometry
from printkit.graphics.geometry import IDENTITY, Matrix, Point
from printkit.graphics.scene import Group, Node


class PrintedGrid(NamedTuple):
    """`cells` has each cell's corners on the piece: by its index and, in a grid, by (row, column) too."""

    name: str
    is_track: bool
    cells: dict[object, Sequence[Point]]


class _Surveyor(RenderContext):
    marks_named_layers = True
    marks_cells = True


@lru_cache(maxsize=16)
def printed_grids(design: Design, component: str) -> list[PrintedGrid]:
    """Those on the front of its first item, bottom first."""
    items = design.components[component].items
    if not items:
        return []
    face = _Surveyor(design, design.languages[0]).faces(component).draw(items[0])
    return list(_grids_in(face, IDENTITY, ""))


def _grids_in(nodes: Iterable[Node], matrix: Matrix, name: str) -> Iterator[PrintedGrid]:
    for node in nodes:
        if isinstance(node, MarkedCells):
            cells: dict[object, Sequence[Point]] = {}
            for names, corners in node.cells:
                cells[names["index"]] = geometry.moved(corners, matrix)
                if "row" in names:
                    cells[names["row"], names["column"]] = cells[names["index"]]
            yield PrintedGrid(name, is_track=len(cells) == len(node.cells), cells=cells)
        elif isinstance(node, Group):
            inner_name = node.name if isinstance(node, NamedLayer) else name
            yield from _grids_in(node.children, geometry.chain(node.matrix or IDENTITY, matrix), inner_name)
