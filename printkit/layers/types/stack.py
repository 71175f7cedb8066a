"""The `stack` layer."""

from typing import Annotated

from printkit.errors import InputError
from printkit.geometry import Point
from printkit.layers import flow
from printkit.layers.base import Size
from printkit.layers.flow import Content, Flow, FlowLayout, FlowSlot, Padding, Valign
from printkit.layers.holder import Holder, Layers, on_panel
from printkit.layers.reader import LayerReader
from printkit.layers.text import ALIGNS
from printkit.scene import Node
from printkit.values import units
from printkit.values.keys import Length, about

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
        setter, found, (x, y, width, height) = flow.fitted(layer, _arrange, "stack")
        for inner in set(layer.inner) - {slot.content.layer for slot in found.slots}:
            layer.assets.witness(inner.where, [])
        x += (width - found.width) * _across_share(layer, "start")
        y += (height - found.height) * flow.down_share(layer)
        nodes = setter.draw(found.slots, (x, y))
        return on_panel(layer, (x, y, found.width, found.height), nodes) if found.height else []

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return flow.measured(layer, _arrange, width)


def _arrange(layer: LayerReader, size: Point, shrink: float) -> tuple[Flow, FlowLayout]:
    across, down = flow.padding(layer, (0.0, 0.0))
    setter = Flow(layer, (max(size[0] - 2 * across, 0.01), max(size[1] - 2 * down, 0.01)), shrink)
    is_row = layer.get("direction", lambda value: units.choice(value, _DIRECTIONS)) == "row"
    gap = layer.length("gap", units.length, 0.0)
    slots, needs, height = (_row if is_row else _column)(setter, _contents(setter), gap)
    slots = [FlowSlot(content, (box[0] + across, box[1] + down, *box[2:])) for content, box in slots]
    needs += 2 * across
    return setter, FlowLayout(slots, needs if is_row else size[0], height + 2 * down if slots else 0, needs)


def _contents(setter: Flow) -> list[tuple[Content, Point]]:
    """What takes room, with its size if it has the whole width."""
    layer, found = setter.layer, []
    for inner in layer.inner:
        for scope in inner.repeats(layer.scope, layer.row, setter.frame):
            size = setter.size(content := Content(inner, scope), setter.room[0])
            if size == (0, 0):
                raise InputError(
                    inner.where,
                    'in a stack, this layer needs a size. Give it "size" or "box"; or, for a ground, '
                    'give the stack a "fill".',
                )
            if size:
                found.append((content, size))
    return found


def _column(
    setter: Flow, contents: list[tuple[Content, Point]], gap: float
) -> tuple[list[FlowSlot], float, float]:
    slots, y, room = [], 0.0, setter.room[0]
    for content, (width, height) in contents:
        if "align" in setter.layer.raw and (not content.layer.is_text or setter.turn(content)):
            box = ((room - width) * _across_share(setter.layer, "center"), y, width, height)
        else:
            box = (min(room - width, 0) / 2, y, max(width, room), height)
        slots.append(FlowSlot(content, box))
        y += height + gap
    return slots, max((size[0] for _, size in contents), default=0), y - gap


def _row(
    setter: Flow, contents: list[tuple[Content, Point]], gap: float
) -> tuple[list[FlowSlot], float, float]:
    gaps = gap * (len(contents) - 1)
    widths = setter.share_out([[content] for content, _ in contents], setter.room[0] - gaps)
    sized = [
        (content, width, (setter.size(content, width) or size)[1])
        for (content, size), width in zip(contents, widths, strict=True)
    ]
    tallest, whole = max((height for _, _, height in sized), default=0), sum(widths) + gaps
    slots, x, down = [], 0.0, flow.down_share(setter.layer, 0.5)
    for content, width, height in sized:
        left = whole - x - width if setter.layer.assets.language.rtl else x
        slots.append(FlowSlot(content, (left, (tallest - height) * down, width, height)))
        x += width + gap
    return slots, whole, tallest


def _across_share(layer: LayerReader, default: str) -> float:
    """The share of the spare width that lies on the left."""
    start = float(layer.assets.language.rtl)
    shares = {"left": 0.0, "right": 1.0, "start": start, "justify": start, "end": 1 - start}
    return shares.get(layer.get("align", lambda value: units.choice(value, ALIGNS), default), 0.5)
