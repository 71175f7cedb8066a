"""Follows a design's layers, texts and booklet to the fields and values that they print."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from printkit.design import schema
from printkit.language.messages.flows import KeyPath, flow
from printkit.language.messages.usage import Usage, paths_in, texts_in
from printkit.templating.templates import expression, holds, is_template

# The keys of a layer that hold words.
WORDED_KEYS = ("text", "rows")


def read_usage(document: schema.DesignFile, booklet: str, file: str) -> dict[str, Usage]:
    """By component, and under "" for `values` and `rules`."""
    game, shared, usages = document.game, Usage(), dict[str, Usage]()
    names = [component.name for component in document.components.values()]
    shared.printed = paths_in([booklet, game.name, game.tagline, game.credit, document.markup, names])
    shared.data = paths_in([game.cover, document.palette])
    for name, component in document.components.items():
        usages[name] = usage = Usage()
        for layer, each in drawn_layers(component, document):
            _read_layer(layer, each, component, usage, f"{file}, components.{name}")
        shared.include(usage)
    for name, usage in usages.items():
        for path in [path for path in shared.printed if path[0] == "components" and "items" in path]:
            field = path[path.index("items") + 1 :]
            if field and (name in path or usages.keys().isdisjoint(path)):
                usage.printed.add(field)
        component = document.components[name]
        for fields in (component.fields, *(component.items or ())):
            usage.follow(fields)
        shared.include(usage)
    shared.follow(document.values, "values")
    shared.follow(document.rules, "rules")
    return {**usages, "": shared}


def drawn_layers(
    component: schema.ComponentTable, document: schema.DesignFile
) -> Iterator[tuple[schema.LayerTable, Any]]:
    """Every layer, style and group that it draws, with the `each` that gives it a `value`."""
    back = [] if isinstance(component.back, str) else component.back
    return _flattened([*component.front, *back], document, None, set())


def _flattened(
    layers: Any, document: schema.DesignFile, each: Any, seen: set[tuple[int, int]]
) -> Iterator[tuple[schema.LayerTable, Any]]:
    for layer in layers if isinstance(layers, list) else ():
        if isinstance(layer, dict) and (id(layer), id(each)) not in seen:
            seen.add((id(layer), id(each)))
            styles = _named(layer.get("style"), document.styles)
            own_each = next((table["each"] for table in (layer, *styles) if "each" in table), each)
            yield layer, own_each
            inner = [*styles, *_named(layer.get("use"), document.groups)]
            yield from _flattened(inner, document, own_each, seen)
            yield from _flattened(layer.get("layers"), document, own_each, seen)


def _named(names: Any, tables: dict[str, Any]) -> list[Any]:
    """A name that a template gives may be any."""
    asked = list(texts_in(names))
    return [table for name, table in tables.items() if name in asked or any(map(is_template, asked))]


def _read_layer(
    layer: schema.LayerTable, each: Any, component: schema.ComponentTable, usage: Usage, where: str
) -> None:
    if isinstance(each, str) and not is_template(each):
        each = "{{ " + each + " }}"
    printed = paths_in([layer.get(key) for key in WORDED_KEYS])
    data = paths_in(
        [raw for key, raw in layer.items() if key not in (*WORDED_KEYS, "layers", "when", "each")]
    )
    sources = paths_in(each)
    usage.printed |= printed | _through(printed - {("value",)}, sources)
    usage.data |= data | _through(data, sources)
    if ("value",) in printed:
        usage.listed |= sources
        for text in texts_in(each):
            usage.words |= dict.fromkeys(sorted(flow(text).literals) if is_template(text) else [text], where)
    if ("face",) in printed:
        usage.listed |= paths_in(component.faces)
        faces = (face for face in texts_in(component.faces) if not is_template(face))
        usage.words |= {face: f"{where}.faces" for face in faces if _may_show(layer.get("when"), face)}


def _through(paths: Iterable[KeyPath], sources: set[KeyPath]) -> set[KeyPath]:
    return {(*source, *path[1:]) for path in paths if path[0] == "value" for source in sources}


def _may_show(condition: Any, face: str) -> bool:
    with suppress(ValueError):
        return not isinstance(condition, str) or holds(expression(condition), {"face": face})
    return True
