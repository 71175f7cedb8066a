"""The `piece` layer."""

from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from printkit.core import units
from printkit.core.colors import WHITE, Color
from printkit.core.errors import shorten, suggest
from printkit.core.fields import plain
from printkit.core.keys import about
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.shapes.outline import Outline
from printkit.faces.layers import positions
from printkit.faces.layers.base import Layer, Size
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry
from printkit.graphics.geometry import Matrix, Point
from printkit.graphics.scene import Group, Node, Shape, Stroke

_SIDES = ("front", "back")
# Without a line round it, a white card on a white ground would have no edge.
_EDGE = Stroke(Color(60, 60, 64), 0.2, join="round")


class PieceLayer(Layer, tag="piece", frozen=True, kw_only=True):
    """A face of one of the design's pieces, cut to its outline."""

    component: Annotated[str, about("The component that the piece belongs to.")]
    id: Annotated[int | str | None, about("The item's id. Default: the first item.")] = None
    side: Annotated[str | None, about("Default: front.", _SIDES)] = None
    face: Annotated[int | str | None, about("What a die shows. Default: its first face.")] = None
    size: Size = None

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        shown = _read_piece(layer)
        if not shown:
            return []
        try:
            face = layer.context.shown_face(shown.component.name, shown.item, shown.side, shown.die_value)
        except ValueError as error:
            raise layer.fault("id" if "id" in layer.raw else "component", error) from None
        matrix = _matrix(layer, shown.outline)
        path = geometry.moved_path(shown.outline.path, matrix)
        box = geometry.path_bounds([path])

        paper = layer.paint("fill", box) if "fill" in layer.raw else WHITE
        edge = layer.stroke(box=box) if layer.raw.keys() & {"stroke", "stroke_width"} else _EDGE
        nodes: list[Node] = []
        if paper:
            nodes.append(Shape(path, paper))
        nodes.append(Group((layer.include(face),), matrix))
        if edge:
            nodes.append(Shape(path, None, edge))
        if layer.frame.paled:
            # Low ink leaves a shared group as it is.
            return [Group(tuple(nodes), shared=True)]
        return nodes

    @classmethod
    def is_read(cls, layer: LayerReader) -> bool:
        """Low ink has paled the piece already, and must not pale it again."""
        return True

    @classmethod
    def shadow_of(cls, layer: LayerReader, nodes: list[Node]) -> list[Node]:
        shown = _read_piece(layer)
        if not shown:
            return []
        return [Shape(geometry.moved_path(shown.outline.path, _matrix(layer, shown.outline)), WHITE)]

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        shown = _read_piece(layer)
        if not shown:
            return None
        size = positions.own_size(layer)
        if size:
            return size
        outline = shown.outline
        scale = (
            min(1, width / outline.width, layer.frame.room[1] / outline.height) * layer.frame.picture_shrink
        )
        return outline.width * scale, outline.height * scale


class _ShownPiece(NamedTuple):
    component: Component
    item: Item
    side: str
    die_value: Any
    outline: Outline


def _read_piece(layer: LayerReader) -> _ShownPiece | None:
    """None if an empty cell names no piece."""
    component = layer.get("component", lambda value: _find_component(layer, plain(value)))
    if not component:
        return None
    # The face depends on that component, even if it has no item to show just now.
    layer.context.components_drawn.add((component.name, layer.context.lang))
    if "id" in layer.raw:
        item = _read_item(layer, component)
    else:
        item = component.items[0] if component.items else None
    if not item:
        return None

    side = layer.get("side", lambda value: units.choice(value, _SIDES), "front")
    shape = component.shape
    if side == "back":
        if not component.back:
            raise layer.fault("side", f'"{component.name}" has no back. Give it one, or show its front.')
        shape = shape.turned_over()
    return _ShownPiece(component, item, side, _read_die_value(layer, component), shape.shown_outline)


def _find_component(layer: LayerReader, name: str) -> Component:
    components = layer.context.design.components
    if name not in components:
        raise ValueError(f'there is no component "{shorten(name)}". {suggest(name, components)}')
    return components[name]


def _read_item(layer: LayerReader, component: Component) -> Item | None:
    item_id = layer.get("id", plain)
    if item_id is None:
        return None
    items = _items_by_id(component)
    if item_id not in items:
        message = (
            f'"{component.name}" has no item with the id "{shorten(item_id)}". {suggest(item_id, items)}'
        )
        raise layer.fault("id", message)
    return items[item_id]


@lru_cache(maxsize=4)
def _items_by_id(component: Component) -> dict[str, Item]:
    return {item.id: item for item in component.items}


def _read_die_value(layer: LayerReader, component: Component) -> Any:
    values = {plain(value): value for value in component.shape.faces}
    asked = layer.get("face", plain)
    if asked is None:
        return component.shape.sides(False)[0].die_value
    if not values:
        raise layer.fault("face", f'"{component.name}" is not a die. Remove this, or use "side".')
    if asked not in values:
        raise layer.fault(
            "face", f'"{component.name}" has no face "{shorten(asked)}". {suggest(asked, values)}'
        )
    return values[asked]


def _matrix(layer: LayerReader, outline: Outline) -> Matrix:
    """Fits the piece into its `box` or `size`. With neither, it has its real size if there is room."""
    if layer.raw.keys() & {"box", "size"}:
        x, y, width, height = positions.sized_box(layer)
        scale = min(width / outline.width, height / outline.height)
    elif "at" in layer.raw:
        x, y = positions.anchor(layer)
        width = height = 0
        scale = 1
    else:
        x, y, width, height = positions.whole_box(layer)
        scale = min(1, width / outline.width, height / outline.height)
    left = x + (width - outline.width * scale) / 2
    top = y + (height - outline.height * scale) / 2
    return scale, 0, 0, scale, left, top
