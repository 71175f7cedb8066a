"""Finds which values a template prints, since only those need a translation."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import jinja2
from jinja2 import nodes

from printkit.core.templating.templates import is_template, template

# Which values and quoted words a template prints, as against those that it only tests or counts.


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


class Printed(NamedTuple):
    paths: frozenset[KeyPath] = frozenset()
    literals: frozenset[str] = frozenset()


@lru_cache(maxsize=4096)
def flow(source: str) -> Printed:
    """Empty for a faulty template, whose fault is named when it is run."""
    try:
        template(source)
        tracer = _Tracer(jinja2.Environment().parse(source))
    except (ValueError, RecursionError):
        return Printed()
    return Printed(frozenset(tracer.paths), frozenset(tracer.literals))


def reaches(flowing: KeyPath, path: KeyPath) -> bool:
    """May the value at `path` be among what flows? Keys that are picked as it runs match any."""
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
        self._follow((each.value for each in tree.find_all(nodes.Keyword) if each.key == "text"), ())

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
            case nodes.Call(node=nodes.Name(name=name)):
                self._follow(
                    node.args if name in self._macros else node.args[_PASSED.get(name, slice(0))], keys
                )


# What a design does with its fields and values: only those that it prints are words to translate.


class Usage:
    """`data` become files, colours or lengths. `listed` are printed word by word, through `each`."""

    def __init__(self) -> None:
        self.printed: set[KeyPath] = set()
        self.data: set[KeyPath] = set()
        self.listed: set[KeyPath] = set()
        # Printed words that are written in a list of `each` or of `faces`, and their places.
        self.words: dict[str, str] = {}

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
    if isinstance(raw, str):
        yield raw
    elif isinstance(raw, list | tuple | dict):
        for element in raw.values() if isinstance(raw, dict) else raw:
            yield from texts_in(element)


def paths_in(raw: Any) -> set[KeyPath]:
    return {path for text in texts_in(raw) if is_template(text) for path in flow(text).paths}
