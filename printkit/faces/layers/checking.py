"""Checks a design's layers, styles and groups before anything is drawn."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.errors import InputError, Place
from printkit.core.keys import Keys, about, convert, unknown_key
from printkit.design.schema import DesignFile, LayerTable
from printkit.faces.layers.definitions import LayerBook, WrittenLayer, has_template, named_type
from printkit.faces.layers.registry import LAYER_TYPES
from printkit.faces.layers.styles import given

_ANY_KEY = {"type"}.union(*(kind.__struct_encode_fields__ for kind in LAYER_TYPES.values()))


class GroupTable(Keys, frozen=True, kw_only=True):
    """The keys of `[groups.NAME]`."""

    layers: Annotated[list[LayerTable], about("The group's layers, bottom first.")]


def check_layers(document: DesignFile, file: str) -> None:
    """Raises `InputError` for the first mistake."""
    book = LayerBook.of(document, file)
    for name, style in document.styles.items():
        _check_style(style, Place(file).at("styles", name))
    for name in document.styles:
        book.styles.keys(name, Place(file))
    for name, group in document.groups.items():
        convert(group, GroupTable, Place(file).at("groups", name))

    # A group that nothing uses is checked as if a layer did.
    layers = list(outermost(document, book))
    for name in document.groups:
        table = given({"type": "group", "use": name}, Place(file))
        layers.append(book.read(table, Place(file).at("groups", name), None))
    nested = 0
    for outer in layers:
        for _ in book.walk(book.inner(outer)):
            nested += 1
            if nested > limits.NESTED_LAYERS:
                raise InputError(
                    outer.place,
                    f"counting every use of a group, the design is past the limit of "
                    f"{limits.NESTED_LAYERS:,} nested layers. Use groups less often within groups.",
                )


def outermost(document: DesignFile, book: LayerBook) -> Iterator[WrittenLayer]:
    """Every layer that no other holds: those of the components, and of the box."""
    for name, component in document.components.items():
        for side, layers in (("front", component.front), ("back", component.back)):
            if isinstance(layers, list):
                yield from book.read_all(layers, Place(book.file).at("components", name, side))
    for key, layers in document.box.layer_lists().items():
        yield from book.read_all(layers, Place(book.file).at("box", key))


def _check_style(style: LayerTable, where: Place) -> None:
    for key, value in style.items():
        if key not in _ANY_KEY:
            raise InputError(replace(where, unknown_key=key), unknown_key(key, _ANY_KEY))
        if key == "type":
            named_type(value, where)
        elif key == "style" and has_template(value):
            raise InputError(where.at("style"), "only a layer may choose a style by a template. Name one.")
        else:
            _check_value(key, value, where)


def _check_value(key: str, value: Any, where: Place) -> None:
    """It must suit some type of layer."""
    *others, last = [kind for kind in LAYER_TYPES.values() if key in kind.__struct_encode_fields__]
    for kind in others:
        with suppress(InputError):
            convert(dict.fromkeys(kind.required_keys(), "") | {key: value}, kind, where)
            return
    convert(dict.fromkeys(last.required_keys(), "") | {key: value}, last, where)
