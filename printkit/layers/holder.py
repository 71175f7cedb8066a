"""What the layers that hold layers share: their panel, and the frames in which they draw the others."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from printkit import geometry
from printkit.design.schema import LayerTable
from printkit.geometry import Box, Matrix, Path, Point
from printkit.layers import places
from printkit.layers.base import Layer, Radius
from printkit.layers.frames import Frame
from printkit.layers.paint.masks import Mask, mask_in, rounded
from printkit.layers.reader import LayerReader
from printkit.scene import Group, Node, Shape
from printkit.shapes.base import PieceShape
from printkit.shapes.rect import RectShape
from printkit.templating.templates import Scope
from printkit.values import units
from printkit.values.keys import about

Layers = Annotated[list[LayerTable], about("The layers inside it, bottom first.")]


class Holder(Layer, frozen=True, kw_only=True):
    radius: Radius = None
    mask: Mask = None

    holds: ClassVar[bool] = True


def rect_shape(width: float, height: float, radius: float = 0.0) -> PieceShape:
    width, height = max(width, 1e-6), max(height, 1e-6)
    return RectShape(width, height, min(width, height), min(radius, width / 2, height / 2))


def to_piece(layer: LayerReader) -> Matrix:
    """From the layer's own coordinates, before it is turned."""
    turn = layer.get("rotate", units.number)
    if not turn:
        return layer.frame.matrix
    return geometry.chain(geometry.rotation(turn, *places.anchor(layer)), layer.frame.matrix)


def frame_in(layer: LayerReader, shape: PieceShape, matrix: Matrix) -> Frame:
    """`matrix` puts `shape` in its place among the layer's coordinates."""
    room = (shape.width, shape.height)
    outer = layer.frame
    return Frame(
        outer.piece,
        shape,
        room,
        geometry.chain(matrix, to_piece(layer)),
        outer.edges,
        overflows=outer.overflows,
        paled=outer.paled,
    )


def drawn_in(layer: LayerReader, frame: Frame, matrix: Matrix, scope: Scope) -> list[Node]:
    nodes = [node for inner in layer.inner for node in inner.paint(scope, layer.row, frame)]
    # Layers that are only gathered keep their nodes, so `--changed` reprints nothing for it.
    return [Group(tuple(nodes), matrix)] if nodes and matrix != geometry.IDENTITY else nodes


def in_cells(layer: LayerReader, shape: PieceShape, cells: Iterable[tuple[Point, Scope]]) -> list[Node]:
    """The inner layers in each cell, which is given by its centre and the names that it knows."""
    nodes: list[Node] = []
    for (x, y), names in cells:
        layer.assets.tally.add()
        matrix = geometry.translation(x - shape.width / 2, y - shape.height / 2)
        nodes += drawn_in(layer, frame_in(layer, shape, matrix), matrix, {**layer.scope, **names})
    return nodes


def on_panel(
    layer: LayerReader, box: Box, nodes: list[Node], outline: Path | None = None, *, stroked: bool = True
) -> list[Node]:
    """`fill` goes under the nodes, and `stroke` over them. `outline` is the panel's, if not its box."""
    mask = mask_in(layer, box)
    path = mask or outline or rounded(layer, box)
    fill, stroke = layer.paint("fill", box), layer.stroke(box=box) if stroked else None
    return [
        *([Shape(path, fill)] if fill else []),
        *([Group(tuple(nodes), clip=mask)] if mask and nodes else nodes),
        *([Shape(path, None, stroke)] if stroke else []),
    ]
