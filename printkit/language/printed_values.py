"""Finds which values a template prints, since only those need a translation."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import jinja2
from jinja2 import nodes

from printkit.core.errors import Place
from printkit.core.templating.templates import is_template, template

# A value's name and the keys below it that are written out: `values.kinds[kind].label` has three.
KeyPath = tuple[str, ...]
# Ends the path of a table whose keys are printed.
KEYS = "(keys)"

_MEASURES = frozenset("abs contrast count float int length mix round sum wordcount".split())
# The arguments that come out again in what a filter, a method or a function gives.
_PASSED = {
    **dict.fromkeys(("d", "default", "join", "listed", "markdown"), slice(1)),
    **dict.fromkeys(("count", "get", "plural", "replace"), slice(1, None)),
    "format": slice(None),
}
_DEEPEST = 8
_PARSER = jinja2.Environment()


class Printed(NamedTuple):
    """The values and the quoted words that a template prints, as against those that it only tests."""

    paths: frozenset[KeyPath] = frozenset()
    literals: frozenset[str] = frozenset()


@lru_cache(maxsize=4096)
def flow(source: str) -> Printed:
    """What a template prints. Nothing for a faulty one, whose fault is named when it is run."""
    try:
        template(source)
        tracer = _Tracer(_PARSER.parse(source))
    except (ValueError, RecursionError):
        return Printed()
    return Printed(frozenset(tracer.paths), frozenset(tracer.literals))


def reaches(flowing: KeyPath, path: KeyPath) -> bool:
    """Whether printing `flowing` may print the value at `path`. A computed key matches any."""
    keys = iter(path[1:])
    return flowing[0] == path[0] and all(key in keys for key in flowing[1:])


class _Tracer:
    def __init__(self, tree: nodes.Template) -> None:
        self.paths: set[KeyPath] = set()
        self.literals: set[str] = set()
        self._seen: set[tuple[int, KeyPath]] = set()
        self._bound: dict[str, list[nodes.Node]] = {}
        self._macros = {macro.name for macro in tree.find_all(nodes.Macro)}
        for node in tree.find_all((nodes.Assign, nodes.For, nodes.With)):
            match node:
                case nodes.Assign(target=target, node=value) | nodes.For(target=target, iter=value):
                    self._bind([target], [value])
                case nodes.With():
                    self._bind(node.targets, node.values)
        for loop in tree.find_all(nodes.For):
            key = loop.target.items[0] if isinstance(loop.target, nodes.Tuple) else loop.target
            self._bind([key], [nodes.Getattr(loop.iter, KEYS, "load")])
        for output in tree.find_all(nodes.Output):
            self._follow(output.nodes, ())
        # The label of a mark in a picture.
        for call in tree.find_all(nodes.Call):
            if not (isinstance(call.node, nodes.Name) and call.node.name == "reference"):
                self._follow((each.value for each in call.kwargs if each.key == "text"), ())

    def _bind(self, targets: Iterable[nodes.Node], values: Iterable[nodes.Node]) -> None:
        for target, value in zip(targets, values, strict=False):
            for name in (target, *target.find_all(nodes.Name)):
                if isinstance(name, nodes.Name):
                    self._bound.setdefault(name.name, []).append(value)

    def _follow(self, parts: Iterable[nodes.Node | None], keys: KeyPath) -> None:
        for node in parts:
            if node is not None and (id(node), keys) not in self._seen and len(keys) < _DEEPEST:
                self._seen.add((id(node), keys))
                self._step(node, keys)

    def _step(self, node: nodes.Node, keys: KeyPath) -> None:
        match node:
            case nodes.Const(value=str(text)):
                self.literals.add(text)
            case nodes.Name(name=name):
                self.paths.add((name, *keys))
                self._follow(self._bound.get(name, ()), keys)
            case nodes.Getattr(attr=key) | nodes.Getitem(arg=nodes.Const(value=str(key))):
                self._follow([] if key == KEYS and keys else [node.node], (key, *keys))
            case nodes.Getitem():
                self._follow([node.node], keys)
            case nodes.CondExpr():
                self._follow([node.expr1, node.expr2], keys)
            case nodes.And():
                self._follow([node.right], keys)
            case nodes.Or() | nodes.Add() | nodes.Mod() | nodes.Concat() | nodes.List() | nodes.Tuple():
                self._follow(node.iter_child_nodes(), keys)
            case nodes.Dict():
                self._follow((pair.value for pair in node.items), ())
            case nodes.Filter(name=name) if name not in _MEASURES:
                picked = [
                    str(each.value.value)
                    for each in node.kwargs
                    if name in ("map", "join") and each.key == "attribute"
                    if isinstance(each.value, nodes.Const)
                ]
                self._follow([node.node], (*picked, *keys))
                self._follow(node.args[_PASSED.get(name, slice(0))], keys)
            case nodes.Call(node=nodes.Getattr(node=holder, attr=name)):
                if name != "values" or keys != (KEYS,):
                    self._follow([holder, *(node.args[1:] if name == "get" else ())], keys)
                self._follow([holder] if name == "keys" else (), (KEYS,))
            case nodes.Call(node=nodes.Name(name="legend" | "anatomy" as name)) if name not in self._macros:
                self._follow(_meanings(node), ())
            case nodes.Call(node=nodes.Name(name="reference"), args=[nodes.Const(value=str(component)), *_]):
                for field in ("name", "title", *_fields_named(node)):
                    self.paths.add(("components", component, "items", field))
            case nodes.Call(node=nodes.Name(name=name)):
                self._follow(
                    node.args if name in self._macros else node.args[_PASSED.get(name, slice(0))], keys
                )


def _meanings(call: nodes.Call) -> list[nodes.Node | None]:
    """The words among the arguments of a booklet's `legend` or `anatomy`. The others choose a piece."""
    is_legend = isinstance(call.node, nodes.Name) and call.node.name == "legend"
    meanings: list[nodes.Node | None] = [call.dyn_kwargs, *call.args] if is_legend else [call.dyn_kwargs]
    for keyword in call.kwargs:
        constant = keyword.value.value if isinstance(keyword.value, nodes.Const) else None
        chooses_item = keyword.key == "id" and len(call.args) < 2
        chooses_side = keyword.key == "side" and constant in ("front", "back")
        if is_legend or not (chooses_item or chooses_side or keyword.key == "face"):
            meanings.append(keyword.value)
    return meanings


def _fields_named(call: nodes.Call) -> Iterator[str]:
    """The fields that a booklet's `reference` is told to print."""
    for keyword in call.kwargs:
        if keyword.key in ("name", "text"):
            yield from (str(constant.value) for constant in keyword.find_all(nodes.Const))


# What a design does with its fields and values: only those that it prints are words to translate.


class Usage:
    """What a design does with its values. `data` become files or colours; `listed` print word by word."""

    def __init__(self) -> None:
        self.printed: set[KeyPath] = set()
        self.data: set[KeyPath] = set()
        self.listed: set[KeyPath] = set()
        # Printed words that are written in a list of `each` or of `faces`, and their places.
        self.words: dict[str, Place] = {}

    def prints(self, path: KeyPath) -> bool:
        return any(reaches(each, path) for each in self.printed)

    def lists(self, path: KeyPath) -> bool:
        return any(reaches(each, path) for each in self.listed)

    def is_data(self, path: KeyPath) -> bool:
        return any(reaches(each, path) for each in self.data | self.listed)

    def follow(self, fields: Mapping[str, Any], *above: str) -> None:
        """What a field is made of is used as the field is. Each may read the earlier ones."""
        for name, raw in reversed([*fields.items()]):
            if made_of := paths_in(raw):
                for paths in (self.printed, self.data, self.listed):
                    if any(each[: len(above) + 1] in ((*above, name), above) for each in paths):
                        paths |= made_of

    def include(self, other: "Usage") -> None:
        self.printed |= other.printed
        self.data |= other.data
        self.listed |= other.listed


def texts_in(raw: Any) -> Iterator[str]:
    """Every text in a value of the design, however deep."""
    if isinstance(raw, str):
        yield raw
    elif isinstance(raw, dict):
        yield from texts_in(list(raw.values()))
    elif isinstance(raw, list | tuple):
        for element in raw:
            yield from texts_in(element)


def paths_in(raw: Any) -> set[KeyPath]:
    """The values that the templates in a value of the design print."""
    paths: set[KeyPath] = set()
    for text in texts_in(raw):
        if is_template(text):
            paths |= flow(text).paths
    return paths
