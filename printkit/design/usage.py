"""Follows a design's layers, texts and booklet to the fields and values that they print."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from printkit.core.errors import Place
from printkit.core.templating.templates import expression, holds, is_template
from printkit.design import schema
from printkit.language.printed_values import KeyPath, Usage, flow, paths_in, texts_in

# The keys of a layer that hold words.
WORDED_KEYS = ("text", "rows")


def read_usage(document: schema.DesignFile, booklet: str, file: str) -> dict[str, Usage]:
    """What the design does with the fields of each component, and under "" with `values` and `rules`."""
    game = document.game
    shared = Usage()
    usages: dict[str, Usage] = {}
    names = [component.name for component in document.components.values()]
    shared.printed = paths_in([booklet, game.name, game.tagline, game.credit, document.markup, names])
    shared.data = paths_in([game.cover, document.palette])
    box_layers = [*document.box.top, *document.box.bottom, *document.box.side]
    box = schema.ComponentTable(shape="rect", size=0, front=box_layers)
    for layer, each in drawn_layers(box, document):
        _read_layer(layer, each, box, shared, Place(file).at("box"))
    for name, component in document.components.items():
        usages[name] = usage = Usage()
        for layer, each in drawn_layers(component, document):
            _read_layer(layer, each, component, usage, Place(file).at("components", name))
        shared.include(usage)
    for name, usage in usages.items():
        # A booklet or a layer may print the fields of any component's items.
        for path in shared.printed:
            if path[0] != "components" or "items" not in path:
                continue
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
    if not isinstance(layers, list):
        return
    for layer in layers:
        if not isinstance(layer, dict) or (id(layer), id(each)) in seen:
            continue
        seen.add((id(layer), id(each)))
        styles = _named(layer.get("style"), document.styles)
        own_each = next((table["each"] for table in (layer, *styles) if "each" in table), each)
        yield layer, own_each
        groups = _named(layer.get("use"), document.groups)
        yield from _flattened([*styles, *groups], document, own_each, seen)
        yield from _flattened(layer.get("layers"), document, own_each, seen)


def _named(names: Any, tables: dict[str, Any]) -> list[Any]:
    """A name that a template gives may be any."""
    asked = list(texts_in(names))
    return [table for name, table in tables.items() if name in asked or any(map(is_template, asked))]


def _read_layer(
    layer: schema.LayerTable, each: Any, component: schema.ComponentTable, usage: Usage, where: Place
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
            if is_template(text):
                usage.words |= dict.fromkeys(sorted(flow(text).literals), where)
            else:
                usage.words[text] = where
    if ("face",) in printed:
        usage.listed |= paths_in(component.faces)
        for shown in texts_in(component.faces):
            if not is_template(shown) and _may_show(layer.get("when"), shown):
                usage.words[shown] = where.at("faces")


def _through(paths: Iterable[KeyPath], sources: set[KeyPath]) -> set[KeyPath]:
    """The paths that start at `value`, as paths into the lists that `each` takes it from."""
    found = set()
    for path in paths:
        if path[0] == "value":
            found |= {(*source, *path[1:]) for source in sources}
    return found


def _may_show(condition: Any, face: str) -> bool:
    with suppress(ValueError):
        return not isinstance(condition, str) or holds(expression(condition), {"face": face})
    return True
