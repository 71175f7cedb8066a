"""What a stack and a table share: their content sets their layout, and their texts shrink together."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

from msgspec.structs import replace

from printkit.core import units
from printkit.core.keys import Lengths, about
from printkit.core.templating.templates import Scope
from printkit.faces.layers import positions
from printkit.faces.layers.containers import rect_shape, to_piece
from printkit.faces.layers.reader import InnerLayer, LayerReader
from printkit.faces.layers.text_fitting import VALIGNS
from printkit.graphics import geometry
from printkit.graphics.columns import shared_by_need
from printkit.graphics.geometry import Box, Point
from printkit.graphics.scene import Group, Node

Valign = Annotated[str | None, about("Where the panel lies in the box. Default: top.", VALIGNS)]
Padding = Lengths | float | None

_SHRINK_STEPS = 100
_SLACK = 1e-6
# A width at which every word has a line of its own.
_NARROWEST = 0.01


class Content(NamedTuple):
    """One repeat of an inner layer."""

    layer: InnerLayer
    scope: Scope


class Slot(NamedTuple):
    """Where some content goes, from the corner of its panel."""

    content: Content
    box: Box


class Flow:
    """Measures and draws content with its type at one share of its size. Shares refer to `room`."""

    def __init__(self, layer: LayerReader, room: Point, shrink: float) -> None:
        self.layer = layer
        self.room = room
        self.frame = replace(layer.frame, room=room, bleeds=False, flows=True, shrink=shrink)

    def size(self, content: Content, width: float) -> Point | None:
        """The room that it takes once it is turned."""
        turn = self.turn(content)
        size = self._upright_size(content, width, turn)
        if not size or not turn:
            return size
        _, _, across, down = geometry.moved_box((0, 0, *size), geometry.rotation(turn, 0, 0))
        if _is_sideways(turn):
            return across, down
        # A tilted paragraph fills any width, so its corners may stand out.
        return max(size[0], min(across, width)), down

    def turn(self, content: Content) -> float:
        return content.layer.turn(content.scope, self.frame)

    def _upright_size(self, content: Content, width: float, turn: float) -> Point | None:
        if _is_sideways(turn):
            shape = rect_shape(self.room[1], self.room[0])
        else:
            shape = rect_shape(max(width, _NARROWEST), self.room[1])
        return self.layer.include(content.layer.measure(content.scope, replace(self.frame, shape=shape)))

    def column_widths(self, columns: Sequence[Sequence[Content]], width: float) -> list[float]:
        """The width that each column needs; or, if that is too much in all, its part of `width`."""
        wanted = [self._widest(column, width) for column in columns]
        if sum(wanted) <= width:
            return wanted
        leasts = [self._widest(column, _NARROWEST) for column in columns]
        if sum(leasts) >= width:
            return leasts
        return shared_by_need(width, leasts, list(map(max, leasts, wanted)))

    def _widest(self, column: Sequence[Content], width: float) -> float:
        widest = 0.0
        for content in column:
            size = self.size(content, width)
            if size:
                widest = max(widest, size[0])
        return widest

    def draw(self, slots: Sequence[Slot], corner: Point) -> list[Node]:
        nodes: list[Node] = []
        outer = to_piece(self.layer)
        for content, (x, y, width, height) in slots:
            turn = self.turn(content)
            upright = self._upright_size(content, width, turn) if turn else None
            if upright:
                # It is drawn upright in the middle of its slot, and turns about that.
                x += (width - upright[0]) / 2
                y += (height - upright[1]) / 2
                width, height = upright
            matrix = geometry.translation(corner[0] + x, corner[1] + y)
            frame = replace(self.frame, shape=rect_shape(width, height), matrix=geometry.chain(matrix, outer))
            drawn = self.layer.include(content.layer.paint_one(content.scope, frame))
            if drawn:
                nodes.append(Group(tuple(drawn), matrix))
        return nodes


def _is_sideways(turn: float) -> bool:
    return 45 < turn % 180 < 135


class Layout(NamedTuple):
    """Content in its slots, on a panel that is `width` × `height`."""

    flow: Flow
    slots: list[Slot]
    width: float
    height: float
    content_width: float
    # The heights at which a table's rows meet.
    rules: Sequence[float] = ()
    # What to do if it is too wide.
    advice: str = ""


# Lays a layer out in a box of some size, with its type at some share of its size.
Arranger = Callable[[LayerReader, Point, float], Layout]


def fitted(layer: LayerReader, arrange: Arranger, what: str) -> tuple[Layout, Box]:
    """The layout with the largest type that fits, and the layer's box."""
    box = positions.inscribed_box(layer)
    _, _, width, height = box
    if layer.frame.flows and not positions.own_size(layer):
        # The outer stack has chosen the type's size.
        return arrange(layer, (width, layer.frame.room[1]), layer.frame.shrink), box

    counter = layer.context.counter
    count_before = counter.count

    def layout_at(step: int) -> Layout:
        # A search is no repeat, so each of its trials has the same allowance.
        counter.count = count_before
        return arrange(layer, (width, height), 1 - step / _SHRINK_STEPS)

    def fits(layout: Layout) -> bool:
        return layout.content_width <= width + _SLACK and layout.height <= height + _SLACK

    layout = layout_at(0)
    if not fits(layout):
        first_to_fit = bisect_left(range(_SHRINK_STEPS), True, lo=1, key=lambda step: fits(layout_at(step)))
        layout = layout_at(first_to_fit)
    if not fits(layout):
        _report_overflow(layer, layout, (width, height), what)
        layout.flow.frame = replace(layout.flow.frame, overflows=True)
    return layout, box


def _report_overflow(layer: LayerReader, layout: Layout, size: Point, what: str) -> None:
    width, height = size
    remedy = "Shorten its texts, give it more room, or lower their min_size."
    if layout.content_width > width + _SLACK:
        excess = f"{layout.content_width - width:.1f} mm too wide"
        remedy = layout.advice or remedy
    else:
        excess = f"{layout.height - height:.1f} mm too tall"
    layer.overflow(
        f"this {what} does not fit its {width:.4g} × {height:.4g} mm box, even with its smallest type: "
        f"it is {excess}. {remedy}"
    )


def measured(layer: LayerReader, arrange: Arranger, width: float) -> Point | None:
    """The size of a stack or a table inside another."""
    layout = arrange(layer, (width, layer.frame.room[1]), layer.frame.shrink)
    if not layout.height:
        return None
    return positions.own_size(layer) or (layout.content_width, layout.height)


def down_share(layer: LayerReader, default: float = 0.0) -> float:
    """The share of the spare height that `valign` puts above."""
    return layer.get("valign", lambda value: VALIGNS[units.choice(value, VALIGNS)], default)


def padding(layer: LayerReader, default: Point) -> Point:
    """Across and down."""

    def parse(value: Any) -> Point:
        across, down = map(units.distance, positions.pair(layer, value, "across, down"))
        return across, down

    return layer.get("padding", parse, default)
