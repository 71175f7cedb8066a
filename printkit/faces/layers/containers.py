"""What the layers that hold other layers share: a panel, frames, and a layout set by content."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

from msgspec.structs import replace

from printkit.core import units
from printkit.core.keys import Lengths, about
from printkit.core.templating.templates import Scope
from printkit.design.schema import LayerTable
from printkit.design.shapes.base import PieceShape
from printkit.design.shapes.basic import RectShape
from printkit.faces.layers import positions
from printkit.faces.layers.base import Layer, Radius
from printkit.faces.layers.effects import Mask, mask_in, rounded
from printkit.faces.layers.frames import Frame
from printkit.faces.layers.reader import InnerLayer, LayerReader
from printkit.faces.layers.text_fitting import VALIGNS
from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Matrix, Path, Point
from printkit.graphics.scene import Group, Node, Shape

# What the layers that hold layers share: their panel, and the frames in which they draw the others.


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
    return geometry.chain(geometry.rotation(turn, *positions.anchor(layer)), layer.frame.matrix)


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
    nodes: list[Node] = []
    for inner in layer.inner:
        nodes += layer.include(inner.paint(scope, frame))
    # Layers that are only gathered keep their nodes, so `--changed` reprints nothing for it.
    return [Group(tuple(nodes), matrix)] if nodes and matrix != geometry.IDENTITY else nodes


def in_cells(layer: LayerReader, shape: PieceShape, cells: Iterable[tuple[Point, Scope]]) -> list[Node]:
    """The inner layers in each cell, which is given by its centre and the names that it knows."""
    nodes: list[Node] = []
    for (x, y), names in cells:
        layer.context.counter.add()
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


# What a stack and a table share: content sets their layout, and their texts shrink together.


_SHRINK_STEPS = 100
_SLACK = 1e-6
# A width at which every word has a line of its own.
_NARROWEST = 0.01

Valign = Annotated[str | None, about("Where the panel lies in the box. Default: top.", VALIGNS)]
Padding = Lengths | float | None


class Content(NamedTuple):
    """One repeat of an inner layer."""

    layer: InnerLayer
    scope: Scope


class FlowSlot(NamedTuple):
    content: Content
    box: Box


class FlowLayout(NamedTuple):
    """Slots from the corner of a panel that is `width` × `height`. `needs` is the width of its content."""

    slots: list[FlowSlot]
    width: float
    height: float
    needs: float
    # The heights at which a table's rows meet.
    rules: Sequence[float] = ()
    # What to do if it is too wide.
    advice: str = ""


class Flow:
    """Measures and draws content at one `shrink`. Shares refer to `room`."""

    def __init__(self, layer: LayerReader, room: Point, shrink: float) -> None:
        self.layer = layer
        self.room = room
        self.frame = replace(layer.frame, room=room, bleeds=False, flows=True, shrink=shrink)

    def size(self, content: Content, width: float) -> Point | None:
        """The room that it takes once it is turned."""
        turn = self.turn(content)
        if not (size := self._upright(content, width, turn)) or not turn:
            return size
        _, _, across, down = geometry.moved_box((0, 0, *size), geometry.rotation(turn, 0, 0))
        # A tilted paragraph fills any width, so its corners may stand out.
        return across if _is_sideways(turn) else max(size[0], min(across, width)), down

    def turn(self, content: Content) -> float:
        return content.layer.turn(content.scope, self.frame)

    def _upright(self, content: Content, width: float, turn: float) -> Point | None:
        room = (self.room[1], self.room[0]) if _is_sideways(turn) else (max(width, _NARROWEST), self.room[1])
        frame = replace(self.frame, shape=rect_shape(*room))
        return self.layer.include(content.layer.measure(content.scope, frame))

    def share_out(self, columns: Sequence[Sequence[Content]], width: float) -> list[float]:
        """The width that each column needs; or, if that is too much in all, its part of `width`."""
        most = [self._widest(column, width) for column in columns]
        if sum(most) <= width:
            return most
        least = [self._widest(column, _NARROWEST) for column in columns]
        share = max(width - sum(least), 0) / max(sum(most) - sum(least), _SLACK)
        return [low + max(high - low, 0) * min(share, 1) for low, high in zip(least, most, strict=True)]

    def _widest(self, column: Sequence[Content], width: float) -> float:
        return max((size[0] for content in column if (size := self.size(content, width))), default=0.0)

    def draw(self, slots: Sequence[FlowSlot], corner: Point) -> list[Node]:
        nodes: list[Node] = []
        outer = to_piece(self.layer)
        for content, (x, y, width, height) in slots:
            if (turn := self.turn(content)) and (size := self._upright(content, width, turn)):
                x, y, (width, height) = x + (width - size[0]) / 2, y + (height - size[1]) / 2, size
            matrix = geometry.translation(corner[0] + x, corner[1] + y)
            frame = replace(self.frame, shape=rect_shape(width, height), matrix=geometry.chain(matrix, outer))
            if drawn := self.layer.include(content.layer.paint_one(content.scope, frame)):
                nodes.append(Group(tuple(drawn), matrix))
        return nodes


def _is_sideways(turn: float) -> bool:
    return 45 < turn % 180 < 135


# Lays a layer out in a box of that size, at that shrink.
Arranger = Callable[[LayerReader, Point, float], tuple[Flow, FlowLayout]]


def fitted(layer: LayerReader, arrange: Arranger, what: str) -> tuple[Flow, FlowLayout, Box]:
    """The layout with the largest type that fits, and the layer's box."""
    box = positions.inscribed_box(layer)
    if layer.frame.flows and not positions.own_size(layer):
        # The outer stack has chosen the type's size.
        return *arrange(layer, (box[2], layer.frame.room[1]), layer.frame.shrink), box

    def at(step: int) -> tuple[Flow, FlowLayout]:
        return arrange(layer, box[2:], 1 - step / _SHRINK_STEPS)

    def fits(found: FlowLayout) -> bool:
        return found.needs <= box[2] + _SLACK and found.height <= box[3] + _SLACK

    counter, before = layer.context.counter, layer.context.counter.count
    flow, found = at(0)
    if not fits(found):

        def fits_at(step: int) -> bool:
            # A search is no repeat, so each of its trials has the same allowance.
            counter.count = before
            return fits(at(step)[1])

        flow, found = at(bisect_left(range(_SHRINK_STEPS), True, lo=1, key=fits_at))
    if not fits(found):
        is_wide = found.needs > box[2] + _SLACK
        remedy = (
            is_wide and found.advice
        ) or "Shorten its texts, give it more room, or lower their min_size."
        layer.overflow(
            f"this {what} does not fit its {box[2]:.4g} × {box[3]:.4g} mm box, even with its smallest type: "
            + (
                f"it is {found.needs - box[2]:.1f} mm too wide. "
                if is_wide
                else f"it is {found.height - box[3]:.1f} mm too tall. "
            )
            + remedy,
        )
        flow.frame = replace(flow.frame, overflows=True)
    return flow, found, box


def measured(layer: LayerReader, arrange: Arranger, width: float) -> Point | None:
    """The size of a stack or a table inside another."""
    found = arrange(layer, (width, layer.frame.room[1]), layer.frame.shrink)[1]
    return (positions.own_size(layer) or (found.needs, found.height)) if found.height else None


def down_share(layer: LayerReader, default: float = 0.0) -> float:
    return layer.get("valign", lambda value: VALIGNS[units.choice(value, VALIGNS)], default)


def padding(layer: LayerReader, default: Point) -> Point:
    def parse(value: Any) -> Point:
        across, down = map(units.distance, positions.pair(layer, value, "across, down"))
        return across, down

    return layer.get("padding", parse, default)
