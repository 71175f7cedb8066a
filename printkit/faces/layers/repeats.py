"""`each`: the values that a layer is repeated for."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from printkit.core import limits, units
from printkit.core.errors import shorten
from printkit.core.fields import Numeral, Truth, Word, split_edges
from printkit.core.templating.templates import evaluate, expression
from printkit.design.components import Component
from printkit.faces.layers.reader import LayerReader


class Repeats:
    """Reads one layer's `each`. `reads_value` says whether any of the layer's templates uses `value`."""

    def __init__(self, layer: LayerReader, component: Component, *, reads_value: bool) -> None:
        self._layer = layer
        self._component = component
        self._reads_value = reads_value

    def values(self) -> Sequence[Any]:
        """For the piece that the layer's reader is at."""
        layer = self._layer
        source = layer.raw["each"]
        if source == "cells" and layer.shape.cells:
            return layer.shape.cells
        try:
            if isinstance(source, str):
                values = self._listed(expression(source).value(layer.scope))
            else:
                values = self._listed(evaluate(source, layer.scope))
        except ValueError as error:
            raise layer.fault("each", error) from None
        if len(values) > limits.LAYER_REPEATS:
            message = f"this repeats past the limit of {limits.LAYER_REPEATS:,} times. Repeat less."
            raise layer.fault("each", message)
        return values

    def _listed(self, value: Any) -> Sequence[Any]:
        """A list stands for itself, a text for its words, and a number for 1 to that number."""
        if isinstance(value, tuple | list):
            return value
        if isinstance(value, Truth):
            value = int(bool(value))
        elif isinstance(value, str):
            if not (isinstance(value, Numeral) or value.strip().isdecimal()):
                return self._words(value)
            value = int(value)
        return range(1, min(units.whole(value), 10**9) + 1)

    def _words(self, text: str) -> Sequence[str]:
        """The words of a cell, with a warning if it looks like a number that was spelt out."""
        words = split_edges(text)
        if not words:
            return words
        if isinstance(text, Word):
            column = text.column
        elif not self._reads_value and self._reads_counts:
            column = ", ".join(sorted(self._layer.names["each"]))
        else:
            return words
        message = (
            f'"{column}" is "{shorten(text, 30)}", which is not a number of repeats. Write it in digits.'
        )
        self._layer.warn(message, "each-of-text", "each")
        return words if self._reads_value else ()

    @cached_property
    def _reads_counts(self) -> bool:
        """Whether `each` reads just one column, in which no cell lists several words."""
        names = self._layer.names["each"]
        if len(names) != 1:
            return False
        (column,) = names
        cells = []
        for item in self._component.items:
            fields = item.fields_in(self._layer.context.lang)
            if column in fields:
                cells.append(fields[column])
        return bool(cells) and all(len(split_edges(cell)) < 2 for cell in cells)
