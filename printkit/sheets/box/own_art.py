"""Draws the layers of a design's `[box]` table, which take the place of the box's usual art."""

from collections.abc import Mapping
from typing import Any

from printkit.core.errors import Place
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.schema import ComponentPrint
from printkit.design.shapes.basic import RectShape
from printkit.faces.drawing import Face, Faces, RenderContext


def draw_panel(
    context: RenderContext, key: str, width: float, height: float, fields: Mapping[str, Any]
) -> Face:
    """The layers of `top`, `bottom` or `side`, as on a rectangular piece of this size with these fields."""
    place = Place(context.design.file).at("box")
    item = Item(
        id=key, position=1, copies=1, fields={**fields, "width": width, "height": height}, place=place
    )
    panel = Component(
        name="box",
        place=place,
        shape=RectShape(width, height, min(width, height)),
        items=(item,),
        count=1,
        pieces=1,
        front=tuple(getattr(context.design.written.box, key)),
        back=(),
        expect=(),
        print=ComponentPrint(),
        stock="card",
        title=None,
        front_key=key,
    )
    return Faces(context, panel).draw(item)
