"""Draws one layer on piece after piece, reusing the nodes whenever the values that it reads repeat."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from printkit import limits
from printkit.design.components import Component
from printkit.design.schema import LayerTable
from printkit.geometry import rotation
from printkit.layers import figures, places
from printkit.layers.assets import Assets
from printkit.layers.image import image
from printkit.layers.reader import LayerReader
from printkit.layers.text import TextFrame
from printkit.scene import Group, Node
from printkit.templating.templates import Scope, evaluate, expression, holds
from printkit.values import units
from printkit.values.fields import split_edges

_DRAW: dict[str, Callable[[LayerReader], list[Node]]] = {
    "fill": figures.fill,
    "outline": figures.outline,
    "rect": figures.rect,
    "circle": figures.circle,
    "polygon": figures.polygon,
    "line": figures.line,
    "path": figures.path,
    "image": image,
}
_REMEMBERED = 2048
_LOOP_NAMES = frozenset(["index", "value"])


class LayerPainter:
    def __init__(
        self, assets: Assets, component: Component, layer: LayerTable, where: str, varying: Collection[str]
    ) -> None:
        """`varying` are the names whose values may differ between two faces."""
        self._layer = reader = LayerReader(assets, component, layer, where)
        self._draw = _DRAW.get(layer["type"])
        self.is_text = self._draw is None
        self.names = frozenset().union(*reader.names.values())
        self._repeats = "each" in reader.raw
        for key in reader.names.keys() & {"at", "from", "to", "points"}:
            # Even a fixed place, such as "edge 1", moves with the cell, or with a circle's number of edges.
            if self._repeats:
                reader.names[key] |= {"value"}
            if reader.shape.kind == "circle" and "edges" in varying:
                reader.names[key] |= {"edges"}
        self._keys = self._varying(reader.names.keys() - {"each"}, varying)
        self._fixed = not self._keys and not self._varying(reader.names.keys() & {"each"}, varying)
        self._frame_keys = self._varying(reader.names.keys() - {"each", "when", "text"}, varying)
        self._placed = "rotate" in reader.raw or "opacity" in reader.raw
        self._frames: dict[Any, TextFrame] = {}
        self._drawn: dict[Any, list[Node]] = {}
        self._always: list[Node] | None = None

    def _varying(self, keys: Collection[str], varying: Collection[str]) -> list[str]:
        names = frozenset().union(*(self._layer.names[key] for key in keys))
        return sorted(
            name for name in names if name in varying and not (self._repeats and name in _LOOP_NAMES)
        )

    def paint(self, scope: dict[str, Any], row: str) -> list[Node]:
        if self._always is not None:
            return self._always
        self._layer.scope, self._layer.row = scope, row
        key = _key(scope, self._keys)
        if not self._repeats:
            nodes = self._drawn.get(key)
            if nodes is None:
                nodes = self._paint_once(key, ())
        else:
            nodes = []
            for index, value in enumerate(self._elements()):
                element = (index, value if type(value) is str else _token(value))
                drawn = self._drawn.get((key, element))
                if drawn is None:
                    self._layer.scope = {**scope, "index": index, "value": value}
                    drawn = self._paint_once((key, element), element)
                nodes += drawn
        if self._fixed:
            self._always = nodes
        return nodes

    def _elements(self) -> Sequence[Any]:
        layer = self._layer
        source = layer.raw["each"]
        try:
            if source == "cells" and layer.shape.cells:
                return layer.shape.cells
            value = (
                expression(source).value(layer.scope)
                if isinstance(source, str)
                else evaluate(source, layer.scope)
            )
            if isinstance(value, str):
                value = split_edges(value)
            elements = (
                value if isinstance(value, tuple | list) else range(1, min(units.whole(value), 10**9) + 1)
            )
            if len(elements) > limits.LAYER_REPEATS:
                raise ValueError(
                    f"this repeats past the limit of {limits.LAYER_REPEATS:,} times. Repeat less."
                )
        except ValueError as error:
            raise layer.fault("each", error) from None
        return elements

    def _paint_once(self, key: Any, element: Any) -> list[Node]:
        layer = self._layer
        if "when" in layer.raw and not self._wanted():
            nodes = []
        else:
            nodes = self._draw(layer) if self._draw else self._frame(element).draw()
            if nodes and self._placed:
                turn, opacity = layer.get("rotate", units.number), layer.get("opacity", _opacity, 1.0)
                nodes = [
                    Group(
                        tuple(nodes), rotation(turn, *places.anchor(layer)) if turn else None, opacity=opacity
                    )
                ]
        layer.assets.witness(layer.where, nodes)
        if len(self._drawn) < _REMEMBERED:
            self._drawn[key] = nodes
        return nodes

    def _wanted(self) -> bool:
        condition = self._layer.raw["when"]
        try:
            return (
                condition if isinstance(condition, bool) else holds(expression(condition), self._layer.scope)
            )
        except ValueError as error:
            raise self._layer.fault("when", error) from None

    def _frame(self, element: Any) -> TextFrame:
        key = (_key(self._layer.scope, self._frame_keys), element)
        frame = self._frames.get(key)
        if frame is None:
            frame = TextFrame(self._layer)
            if len(self._frames) < _REMEMBERED:
                self._frames[key] = frame
        return frame


def _key(scope: Scope, names: list[str]) -> Any:
    return tuple([_token(scope.get(name)) for name in names]) if names else ()


def _token(value: Any) -> Any:
    """Values that are equal may still print differently: 0 and an empty cell, 2.5 and 2.50."""
    kind = type(value)
    return value if kind is str or kind is int else (kind, repr(value), str(value))


def _opacity(value: Any) -> float:
    if not 0 <= (opacity := units.number(value)) <= 1:
        raise ValueError(f"{opacity:g} is not an opacity. Give one from 0 (clear) to 1 (solid).")
    return opacity
