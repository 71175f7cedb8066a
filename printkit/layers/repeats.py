"""`each`: what a layer is repeated for."""

from collections.abc import Callable, Sequence
from typing import Any

from printkit import limits
from printkit.design.components import Component
from printkit.errors import shorten
from printkit.layers.reader import LayerReader
from printkit.templating.templates import evaluate, expression
from printkit.values import units
from printkit.values.fields import Numeral, Truth, Word, split_edges


def elements(layer: LayerReader, reads_value: bool, counts: Callable[[], bool]) -> Sequence[Any]:
    """`counts` tells whether the cells that it reads are meant as numbers, and not as lists of words."""
    source = layer.raw["each"]
    try:
        if source == "cells" and layer.shape.cells:
            return layer.shape.cells
        value = (
            expression(source).value(layer.scope)
            if isinstance(source, str)
            else evaluate(source, layer.scope)
        )
        if isinstance(value, Truth):
            value = int(bool(value))
        elif isinstance(value, str):
            value = (
                int(value)
                if isinstance(value, Numeral) or value.strip().isdecimal()
                else _words(value, layer, reads_value, counts)
            )
        found = value if isinstance(value, tuple | list) else range(1, min(units.whole(value), 10**9) + 1)
        if len(found) > limits.LAYER_REPEATS:
            raise ValueError(f"this repeats past the limit of {limits.LAYER_REPEATS:,} times. Repeat less.")
    except ValueError as error:
        raise layer.fault("each", error) from None
    return found


def _words(text: str, layer: LayerReader, reads_value: bool, counts: Callable[[], bool]) -> Sequence[str]:
    words = split_edges(text)
    if not words or not (isinstance(text, Word) or (not reads_value and counts())):
        return words
    column = text.column if isinstance(text, Word) else ", ".join(sorted(layer.names["each"]))
    message = f'"{column}" is "{shorten(text, 30)}", which is not a number of repeats. Write it in digits.'
    layer.warn(message, "each-of-text", "each")
    return words if reads_value else ()


def holds_counts(component: Component, names: frozenset[str], lang: str) -> bool:
    """Does `each` read one column, in which no cell lists several words?"""
    rows = (item.fields_in(lang) for item in component.items)
    cells = [fields[name] for fields in rows for name in names & fields.keys()]
    return len(names) == 1 and bool(cells) and all(len(split_edges(cell)) < 2 for cell in cells)
