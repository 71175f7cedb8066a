"""The `group` layer."""

from typing import Annotated, Any

from msgspec.structs import replace

from printkit.core import units
from printkit.core.keys import Number, about
from printkit.design.schema import LayerTable
from printkit.design.shapes.basic import HexShape
from printkit.faces.layers import positions
from printkit.faces.layers.base import Size
from printkit.faces.layers.containers import (
    Holder,
    drawn_in,
    frame_in,
    on_panel,
    rect_shape,
)
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry
from printkit.graphics.geometry import Point
from printkit.graphics.scene import Node

_SCALES = (0.01, 100)


class GroupLayer(Holder, tag="group", frozen=True, kw_only=True):
    """Several layers as one."""

    layers: Annotated[list[LayerTable] | None, about("The layers inside it, bottom first.")] = None
    use: Annotated[str | None, about("The name of a group in [groups], whose layers it draws.")] = None
    size: Size = None
    scale: Annotated[Number | None, about("Multiplies every length inside it, type sizes too.")] = None

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        if len(layer.given.keys() & {"layers", "use"}) != 1:
            raise layer.fault("", 'a group needs "layers" or "use", and not both. Give one.')
        box = positions.sized_box(layer)
        scale = layer.get("scale", _scale, 1.0)
        is_whole = not layer.raw.keys() & {"box", "size", "inset", "radius"}
        if not is_whole:
            shape = rect_shape(*box[2:], layer.length("radius", units.distance, 0.0))
        elif layer.cell:
            shape = HexShape(*box[2:], layer.shape.size)
        else:
            shape = layer.shape
        corner = geometry.translation(*box[:2])
        matrix = geometry.chain(geometry.scaling(scale), corner)
        # In the units of what is scaled, the shape still covers the group's box.
        frame = frame_in(layer, shape if scale == 1 else shape.scaled(1 / scale), matrix)
        if is_whole and not layer.cell:
            frame = replace(frame, bleeds=layer.frame.bleeds)
        if layer.frame.flows and not positions.own_size(layer):
            room = (box[2] / scale, layer.frame.room[1] / scale)
            frame = replace(frame, room=room, flows=True, shrink=layer.frame.shrink)
        outline = geometry.moved_path(shape.outline.path, corner)
        return on_panel(layer, box, drawn_in(layer, frame, matrix, layer.scope), outline)

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        size = positions.own_size(layer)
        if size:
            return size
        scale = layer.get("scale", _scale, 1.0)
        room = (width / scale, layer.frame.room[1] / scale)
        frame = replace(layer.frame, shape=rect_shape(*room), room=room)
        across = down = 0.0
        for inner in layer.inner:
            for scope in layer.include(inner.repeats(layer.scope, frame)):
                size = layer.include(inner.measure(scope, frame))
                if size:
                    across = max(across, size[0])
                    down = max(down, size[1])
        return (scale * across, scale * down) if down else None


def _scale(value: Any) -> float:
    scale = units.ratio(value)
    if not _SCALES[0] <= scale <= _SCALES[1]:
        raise ValueError(
            f"{scale:g} is not a scale. Give one from {_SCALES[0]} to {_SCALES[1]}, such as 0.65."
        )
    return scale
