"""What the layers that hold other layers share: their panel, and the frames that they draw the others in."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from printkit.core import units
from printkit.core.keys import about
from printkit.core.templating.templates import Scope
from printkit.design.schema import LayerTable
from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.basic import RectShape
from printkit.faces.layers import positions
from printkit.faces.layers.base import Layer, Radius
from printkit.faces.layers.frames import Frame, MarkedCells
from printkit.faces.layers.masks import Mask, mask_in, rounded
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Matrix, Path, Point
from printkit.graphics.scene import Group, Node, Shape

Layers = Annotated[list[LayerTable], about("The layers inside it, bottom first.")]


class Holder(Layer, frozen=True, kw_only=True):
    """The keys of every layer that holds layers."""

    radius: Radius = None
    mask: Mask = None

    holds: ClassVar[bool] = True


def rect_shape(width: float, height: float, radius: float = 0.0) -> PieceShape:
    """A box that stands for the piece."""
    width, height = max(width, 1e-6), max(height, 1e-6)
    return RectShape(width, height, min(width, height), min(radius, width / 2, height / 2))


def to_piece(layer: LayerReader) -> Matrix:
    """The matrix from the layer's own coordinates, before it is turned, to the piece's."""
    turn = layer.get("rotate", units.number)
    if not turn:
        return layer.frame.matrix
    return geometry.chain(geometry.rotation(turn, *positions.anchor(layer)), layer.frame.matrix)


def frame_in(layer: LayerReader, shape: PieceShape, matrix: Matrix) -> Frame:
    """A frame for the inner layers. `matrix` puts `shape` in its position among the layer's coordinates."""
    outer = layer.frame
    return Frame(
        piece=outer.piece,
        shape=shape,
        room=(shape.width, shape.height),
        matrix=geometry.chain(matrix, to_piece(layer)),
        edges=outer.edges,
        overflows=outer.overflows,
        paled=outer.paled,
    )


def drawn_in(layer: LayerReader, frame: Frame, matrix: Matrix, scope: Scope) -> list[Node]:
    """The inner layers, drawn in a frame that `matrix` moves into position."""
    nodes: list[Node] = []
    for inner in layer.inner:
        nodes += layer.include(inner.paint(scope, frame))
    # Layers that are only gathered keep their nodes, so `--changed` reprints nothing for it.
    if not nodes or matrix == geometry.IDENTITY:
        return nodes
    return [Group(tuple(nodes), matrix)]


def in_cells(layer: LayerReader, shape: PieceShape, cells: Iterable[tuple[Point, Scope]]) -> list[Node]:
    """The inner layers in each cell, which is given by its centre and the names that it knows."""
    nodes: list[Node] = []
    outlines = []
    for (x, y), names in cells:
        layer.context.counter.add()
        matrix = geometry.translation(x - shape.width / 2, y - shape.height / 2)
        nodes += drawn_in(layer, frame_in(layer, shape, matrix), matrix, {**layer.scope, **names})
        if layer.context.marks_cells:
            outlines.append((names, geometry.moved(shape.corners, matrix)))
    return [MarkedCells(tuple(nodes), cells=outlines)] if outlines else nodes


def on_panel(
    layer: LayerReader, box: Box, nodes: list[Node], outline: Path | None = None, *, stroked: bool = True
) -> list[Node]:
    """`fill` goes under the nodes, and `stroke` over them. `outline` is the panel's, if not its box."""
    mask = mask_in(layer, box)
    path = mask or outline or rounded(layer, box)
    panel: list[Node] = []
    fill = layer.paint("fill", box)
    if fill:
        panel.append(Shape(path, fill))
    if mask and nodes:
        panel.append(Group(tuple(nodes), clip=mask))
    else:
        panel += nodes
    stroke = layer.stroke(box=box) if stroked else None
    if stroke:
        panel.append(Shape(path, None, stroke))
    return panel
