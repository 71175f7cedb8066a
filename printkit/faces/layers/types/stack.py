"""The `stack` layer."""

from typing import Annotated, NamedTuple

from printkit.core import units
from printkit.core.errors import InputError
from printkit.core.keys import Length, about
from printkit.faces.layers.base import Size
from printkit.faces.layers.containers import Holder, Layers, on_panel
from printkit.faces.layers.flow import (
    Content,
    Flow,
    Layout,
    Padding,
    Slot,
    Valign,
    down_share,
    fitted,
    measured,
    padding,
)
from printkit.faces.layers.reader import LayerReader
from printkit.faces.layers.text_fitting import ALIGNS
from printkit.graphics.geometry import Point
from printkit.graphics.scene import Node

_DIRECTIONS = ("column", "row")


class StackLayer(Holder, tag="stack", frozen=True, kw_only=True):
    """Layers one after the other, each as large as its content."""

    layers: Layers
    size: Size = None
    direction: Annotated[
        str | None, about("Downwards (default), or in a row in the language's direction.", _DIRECTIONS)
    ] = None
    gap: Annotated[Length | None, about("Between one layer and the next. Default: 0.")] = None
    padding: Annotated[Padding, about("Inside the panel's edge: one length, or [across, down].")] = None
    valign: Valign = None
    align: Annotated[
        str | None, about("Where a row lies in its box, or each layer across a column.", ALIGNS)
    ] = None

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        layout, (x, y, width, height) = fitted(layer, _arrange, "stack")
        placed = {slot.content.layer for slot in layout.slots}
        for inner in layer.inner:
            if inner not in placed:
                layer.leave_out(inner)
        x += (width - layout.width) * _across_share(layer, "start")
        y += (height - layout.height) * down_share(layer)
        nodes = layout.flow.draw(layout.slots, (x, y))
        if not layout.height:
            return []
        return on_panel(layer, (x, y, layout.width, layout.height), nodes)

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return measured(layer, _arrange, width)


class _Line(NamedTuple):
    """A row or a column, without its padding."""

    slots: list[Slot]
    width: float
    height: float


def _arrange(layer: LayerReader, size: Point, shrink: float) -> Layout:
    across, down = padding(layer, (0.0, 0.0))
    room = (max(size[0] - 2 * across, 0.01), max(size[1] - 2 * down, 0.01))
    flow = Flow(layer, room, shrink)
    is_row = layer.get("direction", lambda value: units.choice(value, _DIRECTIONS)) == "row"
    gap = layer.length("gap", units.length, 0.0)
    contents = _contents(flow)
    line = _row(flow, contents, gap) if is_row else _column(flow, contents, gap)

    slots = []
    for content, (x, y, width, height) in line.slots:
        slots.append(Slot(content, (x + across, y + down, width, height)))
    content_width = line.width + 2 * across
    panel_width = content_width if is_row else size[0]
    panel_height = line.height + 2 * down if slots else 0
    return Layout(flow, slots, panel_width, panel_height, content_width)


def _contents(flow: Flow) -> list[tuple[Content, Point]]:
    """What takes room, with its size if it has the whole width."""
    layer = flow.layer
    contents = []
    for inner in layer.inner:
        for scope in layer.include(inner.repeats(layer.scope, flow.frame)):
            content = Content(inner, scope)
            size = flow.size(content, flow.room[0])
            if size == (0, 0):
                raise InputError(
                    inner.place,
                    'in a stack, this layer needs a size. Give it "size" or "box"; or, for a ground, '
                    'give the stack a "fill".',
                )
            if size:
                contents.append((content, size))
    return contents


def _column(flow: Flow, contents: list[tuple[Content, Point]], gap: float) -> _Line:
    room = flow.room[0]
    slots = []
    y = widest = 0.0
    for content, (width, height) in contents:
        # An upright text aligns its own lines.
        if "align" in flow.layer.raw and (not content.layer.is_text or flow.turn(content)):
            box = ((room - width) * _across_share(flow.layer, "center"), y, width, height)
        else:
            box = (min(room - width, 0) / 2, y, max(width, room), height)
        slots.append(Slot(content, box))
        widest = max(widest, width)
        y += height + gap
    return _Line(slots, widest, y - gap)


def _row(flow: Flow, contents: list[tuple[Content, Point]], gap: float) -> _Line:
    gaps = gap * (len(contents) - 1)
    widths = flow.column_widths([[content] for content, _ in contents], flow.room[0] - gaps)
    heights = []
    for (content, size), width in zip(contents, widths, strict=True):
        _, height = flow.size(content, width) or size
        heights.append(height)
    tallest = max(heights, default=0)
    whole = sum(widths) + gaps
    above = down_share(flow.layer, 0.5)

    slots = []
    x = 0.0
    for (content, _), width, height in zip(contents, widths, heights, strict=True):
        left = whole - x - width if flow.layer.context.language.rtl else x
        slots.append(Slot(content, (left, (tallest - height) * above, width, height)))
        x += width + gap
    return _Line(slots, whole, tallest)


def _across_share(layer: LayerReader, default: str) -> float:
    """The share of the spare width that `align` puts on the left."""
    start = float(layer.context.language.rtl)
    shares = {"left": 0.0, "right": 1.0, "start": start, "justify": start, "end": 1 - start}
    align = layer.get("align", lambda value: units.choice(value, ALIGNS), default)
    return shares.get(align, 0.5)
