"""Checks a design's layers, styles and groups before anything is drawn."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

from msgspec.structs import replace

from printkit.core import limits
from printkit.core.errors import Finding, InputError, Place
from printkit.core.keys import Keys, about, convert, unknown_key
from printkit.core.templating.templates import is_template
from printkit.design.model import Design
from printkit.design.schema import DesignFile, LayerTable
from printkit.faces.layers.definitions import LayerBook, WrittenLayer, has_template, named_type
from printkit.faces.layers.registry import LAYER_TYPES
from printkit.faces.layers.styles import Given, style_names

# Finds the mistakes in a design's layers, styles and groups that show before anything is drawn.


_ANY_KEY = {key for kind in LAYER_TYPES.values() for key in kind.__struct_encode_fields__} | {"type"}


class GroupTable(Keys, frozen=True, kw_only=True):
    layers: Annotated[list[LayerTable], about("The group's layers, bottom first.")]


def check_layers(document: DesignFile, file: str) -> None:
    """Raises `InputError`."""
    book = LayerBook.of(document, file)
    for name, style in document.styles.items():
        _check_style(style, Place(file).at("styles", name))
    for name in document.styles:
        book.styles.keys(name, Place(file))
    for name, group in document.groups.items():
        convert(group, GroupTable, Place(file).at("groups", name))
    uses = [
        book.read(
            {"type": Given("group", Place(file)), "use": Given(name, Place(file))},
            Place(file).at("groups", name),
            None,
        )
        for name in document.groups
    ]
    nested = (layer for layer in book.walk([*outermost(document, book), *uses]) if layer.outer)
    for layer in islice(nested, limits.NESTED_LAYERS, None):
        while layer.outer:
            layer = layer.outer
        raise InputError(
            layer.place,
            f"counting every use of a group, the design is past the limit of {limits.NESTED_LAYERS:,} "
            "nested layers. Use groups less often within groups.",
        )


def outermost(document: DesignFile, book: LayerBook) -> Iterator[WrittenLayer]:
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


# Styles, groups and replacements that nothing uses.


def unused_names(design: Design) -> list[Finding]:
    document = design.written
    if not (document.styles or document.groups or document.markup):
        return []
    book = LayerBook.of(document, design.file)
    layers = list(book.walk(outermost(document, book)))
    chosen = {key for layer in layers for key in layer.choices}
    findings = list(_idle_markup(design, layers, bool(chosen)))
    # A template may choose any group, and so any style in one.
    if "use" not in chosen:
        groups = {name for layer in layers for name in layer.groups}
        findings += [
            _unused(design, "group", name, f'Draw it with {{ type = "group", use = "{name}" }}')
            for name in document.groups
            if name not in groups
        ]
    if "style" not in chosen:
        findings += [
            _unused(design, "style", name, f'Give a layer style = "{name}"')
            for name in _unused_styles(design)
        ]
    return findings


def _idle_markup(design: Design, layers: list[WrittenLayer], may_choose: bool) -> Iterator[Finding]:
    document, where = design.written, Place(design.file).at("markup")
    if document.markup and not may_choose and not any("markup" in layer.keys for layer in layers):
        message = "no text reads these replacements. Give a text layer markup = true, or remove them."
        yield Finding("warning", where, message, "unused")
    names = (name for _, text in _entries(document.markup) for name in re.findall(r"\]\{([\w-]+)\}", text))
    for name in dict.fromkeys(names):
        if name not in document.styles:
            message = f'there is no style "{name}", so the brackets print as typed. Add [styles.{name}].'
            yield Finding("warning", where, message, "unknown-style")


def _unused_styles(design: Design) -> list[str]:
    document = design.written
    sides = [[table.front, table.back] for table in document.components.values()]
    sides.append(list(document.box.layer_lists().values()))
    entries = list(_entries([sides, document.groups, document.styles, document.markup, document.values]))
    named = [name for key, text in entries if key == "style" for name in style_names(text)]
    waiting = [name for name in document.styles if name not in named]
    if not waiting or any(key == "style" and is_template(text) for key, text in entries):
        return []
    cells = (
        item.fields_in(lang)
        for component in design.components.values()
        for item in component.items
        for lang in design.languages
    )
    booklets = (path.read_text("utf-8", "replace") for path in design.folder.glob("rules/*.md"))
    texts = [*(text for _, text in entries), *(text for _, text in _entries(list(cells))), *booklets]
    marked = "\n".join(text for text in texts if "]{" in text)
    # In [words]{{ … }} a template names the style.
    return (
        []
        if "]{{" in marked or "]{ {" in marked
        else [name for name in waiting if f"]{{{name}}}" not in marked]
    )


def _entries(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Every text in a raw value, with its nearest key."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _entries(inner, name)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _entries(inner, key)


def _unused(design: Design, kind: str, name: str, remedy: str) -> Finding:
    where = Place(design.file).at(f"{kind}s", name)
    return Finding("warning", where, f"nothing uses this {kind}. {remedy}, or remove it.", "unused")
