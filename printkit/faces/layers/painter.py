"""Draws a layer on piece after piece, and reuses its nodes when the values that it reads repeat."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakSet

from msgspec import Struct

from printkit.core import limits, units
from printkit.core.colors import Color
from printkit.core.errors import Finding, InputError, Place, shorten
from printkit.core.fields import Numeral, Truth, Word, plain, split_edges
from printkit.core.templating import filters
from printkit.core.templating.templates import Scope, evaluate, expression, holds
from printkit.design.components import Component
from printkit.faces.layers import places
from printkit.faces.layers.assets import Assets
from printkit.faces.layers.definitions import LETTERING, LayerBook, WrittenLayer, has_template
from printkit.faces.layers.effects import cast_shadow
from printkit.faces.layers.frames import Frame
from printkit.faces.layers.reader import REMEMBERED, LayerReader, fingerprint, token
from printkit.faces.layers.styles import given, style_names
from printkit.graphics.geometry import Point, rotation
from printkit.graphics.scene import Group, Node, Shape

T = TypeVar("T")


# `each`: what a layer is repeated for.


def repeat_values(layer: LayerReader, reads_value: bool, counts: Callable[[], bool]) -> Sequence[Any]:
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


# What the painters of one component share.


# In bytes of art: a result is heavy from the first, and the heavy ones together stay within the second.
_HEAVY, _HELD = 20_000, 40_000_000


class Kept(Struct, frozen=True):
    """What a painter made: how many layers that took, about how many bytes of art, and what it found."""

    result: Any
    layers: int
    weight: int
    remarks: tuple[Finding, ...]


Memory = dict[Any, Kept]


class Easel:
    def __init__(self, assets: Assets, component: Component) -> None:
        self.assets = assets
        self.component = component
        self.book = LayerBook.of(assets.design.written, assets.design.file)
        # In low ink, each text layer's nodes lie in a group that is noted here.
        self.lettering: WeakSet[Group] | None = None
        self._heavy: deque[tuple[Memory, Any]] = deque()
        self._weight = 0

    def keep(self, memory: Memory, key: Any, kept: Kept) -> None:
        if kept.weight > _HEAVY:
            while self._heavy and self._weight + kept.weight > _HELD:
                oldest, its_key = self._heavy.popleft()
                self._weight -= oldest.pop(its_key).weight
            self._heavy.append((memory, key))
            self._weight += kept.weight
        memory[key] = kept

    def expect(self, file: Any) -> None:
        """Lets the files that a template gives for the items be read ahead."""

        def files() -> Iterator[str]:
            for item in self.component.items:
                # It is only a hint, and drawing names any fault.
                with suppress(ValueError):
                    yield plain(
                        evaluate(file, self.assets.scope | self.component.item_scope(item, self.assets.lang))
                    )

        self.assets.library.expect(files())

    @cached_property
    def style_words(self) -> frozenset[str]:
        """The names that styled words may read."""
        read = {*LETTERING, "fill", "underline"}
        return self.names_in(
            {key: style[key] for key in read & style.keys()} for style in self.book.styles.tables.values()
        )

    @cached_property
    def any_words(self) -> frozenset[str]:
        """The names that any style or group may read."""
        return self.names_in([*self.book.styles.tables.values(), *self.book.groups.values()])

    def names_in(self, tables: Iterable[Mapping[str, Any]]) -> frozenset[str]:
        names: set[str] = set()
        frame = Frame.of(self.component.shape)
        for table in tables:
            for key, entry in given(table, Place("")).items():
                # A fault is reported where the table is used, and so at its own key.
                with suppress(InputError):
                    names.update(*LayerReader(self.assets, frame, {key: entry}, Place(""), ()).names.values())
            if isinstance(layers := table.get("layers"), list):
                names |= self.names_in(layer for layer in layers if isinstance(layer, dict))
        return frozenset(names)


# Draws one layer on piece after piece, reusing the nodes whenever the values that it reads repeat.


_LOOP_NAMES = frozenset(["index", "value"])
# Keys that act on a layer's nodes once they are drawn.
_FINISHES = frozenset(["shadow", "rotate", "opacity"])


class LayerPainter:
    def __init__(self, easel: Easel, written: WrittenLayer, varying: Collection[str]) -> None:
        """`varying` are the names whose values may differ between two calls."""
        self.where, self.is_text = written.place, written.kind.is_text
        self._easel, self._written, self._kind = easel, written, written.kind
        self._repeats = "each" in written.keys
        self._varying = inside = {*varying, *_LOOP_NAMES} if self._repeats else set(varying)
        frame = Frame.of(easel.component.shape)
        self._layer = layer = LayerReader(easel.assets, frame, written.keys, written.place, inside)
        self._tally = easel.assets.tally
        self._choices = written.choices
        self._chosen: dict[Any, LayerPainter] = {}
        if "markup" in layer.raw and "text" in layer.raw:
            layer.names["text"] |= easel.style_words
        read = frozenset().union(*(names for key, names in layer.names.items() if key != "each"))
        if self._choices:
            table = {key: entry.value for key, entry in (written.passed | written.keys).items()}
            read |= easel.any_words | easel.names_in([table | {"each": None}])
        else:
            self._note_idle_keys()
            within = {*inside, *self._kind.binds}
            layer.inner = inner = [LayerPainter(easel, each, within) for each in easel.book.inner(written)]
            read |= frozenset().union(*(each.names for each in inner)) - self._kind.binds
        self._reads_value = "value" in read
        self.names: frozenset[str] = (read - _LOOP_NAMES) | layer.names["each"] if self._repeats else read
        self._keys = sorted(self.names.intersection(varying))
        # A cell moves the layer, whether or not a template reads it.
        self._repeat_keys = sorted(read & inside | {"value"}) if self._repeats else self._keys
        self._shared_keys, self._reads_index = sorted({*self._repeat_keys} - _LOOP_NAMES), "index" in read
        self._known: Memory = {}
        self._has_finish = not _FINISHES.isdisjoint(layer.raw)
        if not layer.names.get("file", frozenset()).isdisjoint(varying):
            easel.expect(layer.raw["file"])

    def _note_idle_keys(self) -> None:
        layer = self._layer
        for key, cause in self._kind.idle_keys(layer.raw):
            if layer.gives(key):
                layer.assets.note(Finding("warning", self.where.at(key), cause, "no-effect"))

    def paint(self, scope: Scope, row: Place | None, frame: Frame) -> list[Node]:
        """The layer with all its repeats."""
        if not self._written.outer:
            self._tally.count, self._tally.where = 0, self.where
        if not self._repeats:
            return self._recall((fingerprint(scope, self._keys), frame), self._draw, scope, row, frame)
        return self._recall((fingerprint(scope, self._keys), frame, "all"), self._draw_all, scope, row, frame)

    def _draw_all(self, scope: Scope, row: Place | None, frame: Frame) -> list[Node]:
        shared, nodes = fingerprint(scope, self._shared_keys), []
        for index, value in enumerate(self._elements(scope, row, frame)):
            key = (shared, self._reads_index and index, token(value), frame)
            if known := self._known.get(key):
                nodes += self._replayed(known, row)
            else:
                nodes += self._recall(key, self._draw, {**scope, "index": index, "value": value}, row, frame)
        return nodes

    def repeats(self, scope: Scope, row: Place | None, frame: Frame) -> Iterator[Scope]:
        if not self._repeats:
            yield scope
            return
        for index, value in enumerate(self._elements(scope, row, frame)):
            yield {**scope, "index": index, "value": value}

    def _elements(self, scope: Scope, row: Place | None, frame: Frame) -> Sequence[Any]:
        self._layer.move_to(scope, row, frame)
        elements = repeat_values(self._layer, self._reads_value, lambda: self._holds_counts)
        if not elements:
            self._layer.assets.witness(self.where, [])
        return elements

    @cached_property
    def _holds_counts(self) -> bool:
        layer = self._layer
        return holds_counts(self._easel.component, layer.names["each"], layer.assets.lang)

    def paint_one(self, scope: Scope, row: Place | None, frame: Frame) -> list[Node]:
        return self._recall((fingerprint(scope, self._repeat_keys), frame), self._draw, scope, row, frame)

    def measure(self, scope: Scope, row: Place | None, frame: Frame) -> Point | None:
        """One repeat's size, in a frame whose width is all that it may take."""
        key = (fingerprint(scope, self._repeat_keys), frame, "size")
        return self._recall(key, self._measure, scope, row, frame)

    def turn(self, scope: Scope, row: Place | None, frame: Frame) -> float:
        """One repeat's `rotate`."""
        self._layer.move_to(scope, row, frame)
        if self._choices and self._wanted():
            return self._choose().turn(scope, row, frame)
        return (
            self._layer.get("rotate", units.number, 0.0)
            if "rotate" in self._layer.raw and self._wanted()
            else 0.0
        )

    def _recall(
        self,
        key: Any,
        make: Callable[[Scope, Place | None, Frame], T],
        scope: Scope,
        row: Place | None,
        frame: Frame,
    ) -> T:
        if known := self._known.get(key):
            result: T = self._replayed(known, row)
            return result
        assets, tally = self._easel.assets, self._tally
        count, noted, handed = tally.count, len(assets.remarks), assets.library.handed
        tally.add()
        with filters.collected() as found:
            result = make(scope, row, frame)
        for code, message in found:
            self._layer.warn(message, code)
        if len(self._known) < REMEMBERED:
            remarks = tuple(dict.fromkeys(assets.remarks[noted:]))
            kept = Kept(result, tally.count - count, assets.library.handed - handed, remarks)
            self._easel.keep(self._known, key, kept)
        return result

    def _replayed(self, known: Kept, row: Place | None) -> Any:
        self._tally.add(known.layers)
        if known.weight or known.remarks:
            self._easel.assets.library.handed += known.weight
            for remark in known.remarks:
                self._layer.remark(remark, row)
        return known.result

    def _draw(self, scope: Scope, row: Place | None, frame: Frame) -> list[Node]:
        layer = self._layer
        layer.move_to(scope, row, frame)
        is_wanted = "when" not in layer.raw or self._wanted()
        if is_wanted and self._choices:
            chosen = self._choose()
            return (chosen.paint_one if self._repeats else chosen.paint)(scope, row, frame)
        nodes = self._kind.draw(layer) if is_wanted else []
        if nodes and (self._has_finish or self._easel.lettering is not None):
            shadow = cast_shadow(layer, _placed(layer, self._casting(nodes))) if "shadow" in layer.raw else []
            if self._easel.lettering is not None and self._kind.is_read(layer):
                self._easel.lettering.add(marked := Group(tuple(nodes)))
                nodes = [marked]
            nodes = [*shadow, *_placed(layer, nodes)]
        layer.assets.witness(layer.where, nodes)
        return nodes

    def _casting(self, nodes: list[Node]) -> list[Node]:
        """A solid panel alone casts the shadow of what it holds."""
        if self._kind.holds and isinstance(self._layer.paint("fill", None), Color):
            return [node for node in nodes if isinstance(node, Shape)]
        return nodes

    def _measure(self, scope: Scope, row: Place | None, frame: Frame) -> Point | None:
        layer = self._layer
        layer.move_to(scope, row, frame)
        if not self._wanted():
            return None
        if self._choices:
            return self._choose().measure(scope, row, frame)
        box = places.given_box(layer)
        # Round content that takes the size which it needs, `inset` is a margin.
        inset = 0.0 if box or "at" in layer.raw else layer.length("inset", units.length, 0.0)
        size = self._kind.measure(layer, max(frame.shape.width - 2 * inset, 0.01))
        if size and box:
            x, y, width, height = layer.get("box", lambda value: places.parse_box(layer, value), box)
            return x + width, y + height
        return (size[0] + 2 * inset, size[1] + 2 * inset) if size and max(size) else size

    def _choose(self) -> "LayerPainter":
        layer, key = self._layer, self._choices[0]
        if key == "style":
            choice: Any = layer.get(key, style_names) or []
        else:
            choice = layer.get(key, plain, "")
        if has_template(choice):
            raise layer.fault(key, "this gives a template, and not a name. Correct the cell.")
        if (known := repr(choice)) not in self._chosen:
            try:
                written = self._easel.book.chosen(self._written, {key: choice})
            except InputError as error:
                raise InputError(layer.for_row(error.place), error.message) from None
            self._chosen[known] = LayerPainter(self._easel, written, self._varying)
        return self._chosen[known]

    def _wanted(self) -> bool:
        condition = self._layer.raw.get("when", True)
        try:
            return (
                condition if isinstance(condition, bool) else holds(expression(condition), self._layer.scope)
            )
        except ValueError as error:
            raise self._layer.fault("when", error) from None


def _placed(layer: LayerReader, nodes: list[Node]) -> list[Node]:
    if "rotate" not in layer.raw and "opacity" not in layer.raw:
        return nodes
    turn, opacity = layer.get("rotate", units.number), layer.get("opacity", units.opacity, 1.0)
    return [Group(tuple(nodes), rotation(turn, *places.anchor(layer)) if turn else None, opacity=opacity)]
