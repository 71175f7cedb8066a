"""Finds the mistakes in a design's layers, styles and groups that show before anything is drawn."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

from printkit import limits
from printkit.design.schema import DesignFile, LayerTable
from printkit.errors import InputError
from printkit.layers.registry import LAYER_TYPES
from printkit.layers.styles import Given
from printkit.layers.written import LayerBook, WrittenLayer, has_template, named_type
from printkit.values.conversion import convert, unknown_key
from printkit.values.keys import Keys, about

_ANY_KEY = {key for kind in LAYER_TYPES.values() for key in kind.__struct_encode_fields__} | {"type"}


class GroupTable(Keys, frozen=True, kw_only=True):
    layers: Annotated[list[LayerTable], about("The group's layers, bottom first.")]


def check_layers(document: DesignFile, file: str) -> None:
    """Raises `InputError`."""
    book = LayerBook.of(document, file)
    for name, style in document.styles.items():
        _check_style(style, f"{file}, styles.{name}")
    for name in document.styles:
        book.styles.keys(name, file)
    for name, group in document.groups.items():
        convert(group, GroupTable, f"{file}, groups.{name}")
    uses = [
        book.read({"type": Given("group", file), "use": Given(name, file)}, f"{file}, groups.{name}", None)
        for name in document.groups
    ]
    nested = (layer for layer in book.walk([*outermost(document, book), *uses]) if layer.outer)
    for layer in islice(nested, limits.NESTED_LAYERS, None):
        while layer.outer:
            layer = layer.outer
        raise InputError(
            layer.where,
            f"counting every use of a group, the design is past the limit of {limits.NESTED_LAYERS:,} "
            "nested layers. Use groups less often within groups.",
        )


def outermost(document: DesignFile, book: LayerBook) -> Iterator[WrittenLayer]:
    for name, component in document.components.items():
        for side, layers in (("front", component.front), ("back", component.back)):
            if isinstance(layers, list):
                yield from book.read_all(layers, f"{book.file}, components.{name}.{side}")


def _check_style(style: LayerTable, where: str) -> None:
    for key, value in style.items():
        if key not in _ANY_KEY:
            raise InputError(where, unknown_key(key, _ANY_KEY))
        if key == "type":
            named_type(value, where)
        elif key == "style" and has_template(value):
            raise InputError(f"{where}.style", "only a layer may choose a style by a template. Name one.")
        else:
            _check_value(key, value, where)


def _check_value(key: str, value: Any, where: str) -> None:
    """It must suit some type of layer."""
    *others, last = [kind for kind in LAYER_TYPES.values() if key in kind.__struct_encode_fields__]
    for kind in others:
        with suppress(InputError):
            convert(dict.fromkeys(kind.required_keys(), "") | {key: value}, kind, where)
            return
    convert(dict.fromkeys(last.required_keys(), "") | {key: value}, last, where)
