"""Draws one layer on piece after piece, reusing the nodes whenever the values that it reads repeat."""

from collections.abc import Collection, Sequence
from typing import Any

from printkit import limits
from printkit.design.schema import LayerTable
from printkit.geometry import rotation
from printkit.layers import places
from printkit.layers.assets import Assets
from printkit.layers.frames import Frame
from printkit.layers.reader import REMEMBERED, LayerReader, fingerprint, token
from printkit.layers.registry import LAYER_TYPES
from printkit.scene import Group, Node
from printkit.templating.templates import Scope, evaluate, expression, holds
from printkit.values import units
from printkit.values.fields import split_edges


class LayerPainter:
    def __init__(
        self, assets: Assets, frame: Frame, layer: LayerTable, where: str, varying: Collection[str]
    ) -> None:
        """`varying` are the names whose values may differ between two faces."""
        self._kind = LAYER_TYPES[layer["type"]]
        self._repeats = "each" in layer
        inside = {*varying, "index", "value"} if self._repeats else varying
        self._layer = reader = LayerReader(assets, frame, layer, where, inside)
        self.is_text = self._kind.is_text
        self.names = frozenset().union(*reader.names.values())
        read = frozenset().union(*(names for key, names in reader.names.items() if key != "each"))
        self._keys = sorted(read.intersection(varying))
        self._placed = "rotate" in reader.raw or "opacity" in reader.raw
        self._drawn: dict[Any, list[Node]] = {}

    def paint(self, scope: Scope, row: str, frame: Frame) -> list[Node]:
        layer, key = self._layer, (fingerprint(scope, self._keys), frame)
        if not self._repeats:
            nodes = self._drawn.get(key)
            if nodes is None:
                layer.move_to(scope, row, frame)
                nodes = self._paint_once(key)
            return nodes
        layer.move_to(scope, row, frame)
        nodes = []
        for index, value in enumerate(self._elements()):
            drawn = self._drawn.get(element := (key, index, token(value)))
            if drawn is None:
                layer.move_to({**scope, "index": index, "value": value}, row, frame)
                drawn = self._paint_once(element)
            nodes += drawn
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

    def _paint_once(self, key: Any) -> list[Node]:
        layer = self._layer
        if "when" in layer.raw and not self._wanted():
            nodes = []
        else:
            nodes = self._kind.draw(layer)
            if nodes and self._placed:
                turn, opacity = layer.get("rotate", units.number), layer.get("opacity", _opacity, 1.0)
                nodes = [
                    Group(
                        tuple(nodes), rotation(turn, *places.anchor(layer)) if turn else None, opacity=opacity
                    )
                ]
        layer.assets.witness(layer.where, nodes)
        if len(self._drawn) < REMEMBERED:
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


def _opacity(value: Any) -> float:
    if not 0 <= (opacity := units.number(value)) <= 1:
        raise ValueError(f"{opacity:g} is not an opacity. Give one from 0 (clear) to 1 (solid).")
    return opacity
