"""Draws a layer on piece after piece, and reuses its nodes when the values that it reads repeat."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakSet

from printkit.core import units
from printkit.core.errors import Finding, InputError, Place
from printkit.core.fields import plain
from printkit.core.templating import filters
from printkit.core.templating.templates import Scope, evaluate, expression, holds
from printkit.design.components import Component
from printkit.faces.layers import positions
from printkit.faces.layers.context import LayerContext
from printkit.faces.layers.definitions import LETTERING, LayerBook, WrittenLayer, has_template
from printkit.faces.layers.frames import Frame, NamedLayer
from printkit.faces.layers.reader import ItemError, LayerReader, cache_key, value_key
from printkit.faces.layers.repeats import Repeats
from printkit.faces.layers.results import Drawing, LayerResult, RenderCache
from printkit.faces.layers.shadows import cast_shadow
from printkit.faces.layers.styles import given, style_names
from printkit.graphics.geometry import Point, rotation
from printkit.graphics.scene import Group, Node

T = TypeVar("T")
# What `each` adds to a layer's scope.
_LOOP_NAMES = frozenset(["index", "value"])


class ComponentContext:
    """What the painters of one component's layers share."""

    def __init__(self, context: LayerContext, component: Component) -> None:
        self.context = context
        self.component = component
        self.book = LayerBook.of(context.design.written, context.design.file)
        self.cache = RenderCache()
        # Only in low ink: the groups that hold what is read, and so must stay dark.
        self.readable_groups: WeakSet[Group] | None = None

    def files_named_by(self, template: Any) -> Iterator[str]:
        """The file that a template gives for each item, so that they can be read ahead."""
        for item in self.component.items:
            scope = self.context.scope | self.component.item_scope(item, self.context.lang)
            # It is only a hint, and drawing names any fault.
            with suppress(ValueError):
                yield plain(evaluate(template, scope))

    @cached_property
    def names_in_word_styles(self) -> frozenset[str]:
        """The names that `[words]{style}` may read, whichever style it is."""
        word_keys = {*LETTERING, "fill", "underline"}
        tables = []
        for style in self.book.styles.tables.values():
            tables.append({key: style[key] for key in word_keys & style.keys()})
        return self.names_in(tables)

    @cached_property
    def names_in_styles_and_groups(self) -> frozenset[str]:
        """The names that any style or group may read."""
        return self.names_in([*self.book.styles.tables.values(), *self.book.groups.values()])

    def names_in(self, tables: Iterable[Mapping[str, Any]]) -> frozenset[str]:
        """The names in the templates of some layers' tables, and of the layers inside those."""
        names: set[str] = set()
        frame = Frame.of(self.component.shape)
        nowhere = Place("")
        for table in tables:
            for key, entry in given(table, nowhere).items():
                # A fault is reported where the table is used, and so at its own key.
                with suppress(InputError):
                    reader = LayerReader(self.context, frame, {key: entry}, nowhere, ())
                    names.update(*reader.names.values())
            if isinstance(table.get("layers"), list):
                names |= self.names_in(layer for layer in table["layers"] if isinstance(layer, dict))
        return frozenset(names)


class LayerPainter:
    """Draws one layer. It handles the keys that every type shares, and leaves the rest to the type.

    A result is cached under the frame and the values of the names that the layer's templates read.
    """

    def __init__(self, shared: ComponentContext, written: WrittenLayer, varying: Collection[str]) -> None:
        """`varying` are the names whose values may differ between two calls."""
        self.place = written.place
        self.is_text = written.kind.is_text
        self._shared = shared
        self._written = written
        self._kind = written.kind
        self._counter = shared.context.counter
        self._entries: dict[Any, LayerResult[Any]] = {}
        self._own_layer = (self.place,)
        # If a template chooses the layer's style or group, each choice gets a painter of its own.
        self._choices = written.choices
        self._chosen: dict[str, LayerPainter] = {}

        is_repeated = "each" in written.keys
        self._varying = set(varying)
        if is_repeated:
            self._varying |= _LOOP_NAMES
        frame = Frame.of(shared.component.shape)
        self._layer = LayerReader(shared.context, frame, written.keys, self.place, self._varying)
        if not self._choices:
            self._note_idle_keys()
            inside = self._varying | self._kind.binds
            self._layer.inner = [LayerPainter(shared, inner, inside) for inner in shared.book.inner(written)]

        read = self._names_read()
        # The names that it reads from the scope that it is given.
        self.names = read
        self._repeats: Repeats | None = None
        if is_repeated:
            self.names = (read - _LOOP_NAMES) | self._layer.names["each"]
            self._repeats = Repeats(self._layer, shared.component, reads_value="value" in read)
        # What the whole layer depends on, and what one repeat does besides its index and value.
        self._whole_names = sorted(self.names.intersection(varying))
        self._repeat_names = sorted((read & self._varying) - _LOOP_NAMES)
        self._reads_index = "index" in read

        if not self._layer.names.get("file", frozenset()).isdisjoint(varying):
            shared.context.library.expect(shared.files_named_by(self._layer.raw["file"]))

    def _names_read(self) -> frozenset[str]:
        """The names that one repeat reads, with the layers inside it."""
        layer = self._layer
        if "markup" in layer.raw and "text" in layer.raw:
            layer.names["text"] |= self._shared.names_in_word_styles
        names: set[str] = set()
        for key, in_key in layer.names.items():
            if key != "each":
                names |= in_key
        for inner in layer.inner:
            names |= inner.names - self._kind.binds
        if self._choices:
            keys = self._written.passed | self._written.keys
            table = {key: entry.value for key, entry in keys.items() if key != "each"}
            names |= self._shared.names_in_styles_and_groups | self._shared.names_in([table])
        return frozenset(names)

    def _note_idle_keys(self) -> None:
        for key, cause in self._kind.idle_keys(self._layer.raw):
            if self._layer.gives(key):
                self._shared.context.note(Finding("warning", self.place.at(key), cause, "no-effect"))

    def paint(self, scope: Scope, frame: Frame) -> Drawing:
        """The layer with all its repeats."""
        key = (cache_key(scope, self._whole_names), frame)
        drawing = self._cached(key)
        if drawing is None:
            if self._repeats:
                drawing = self._draw_repeats(scope, frame)
            else:
                drawing = self._run(self._draw, scope, frame, self.place)
            self._shared.cache.keep(self._entries, key, drawing)
        return drawing

    def repeats(self, scope: Scope, frame: Frame) -> LayerResult[list[Scope]]:
        """The scope of each repeat, for a layer that arranges them one by one."""
        if not self._repeats:
            return LayerResult([scope])
        values = self._run(self._repeats.values, scope, frame)
        scopes: list[Scope] = []
        for index, value in enumerate(values.value):
            scopes.append({**scope, "index": index, "value": value})
        return LayerResult(scopes, values.findings)

    def paint_one(self, scope: Scope, frame: Frame) -> Drawing:
        """One repeat, whose scope came from `repeats`."""
        if not self._repeats:
            return self.paint(scope, frame)
        key = self._repeat_key(scope, frame)
        drawing = self._cached(key)
        if drawing is None:
            drawing = self._run(self._draw, scope, frame, self.place)
            self._shared.cache.keep(self._entries, key, drawing)
        return drawing

    def measure(self, scope: Scope, frame: Frame) -> LayerResult[Point | None]:
        """One repeat's size, in a frame whose width is all that it may take."""
        if self._repeats:
            key = (*self._repeat_key(scope, frame), "size")
        else:
            key = (cache_key(scope, self._whole_names), frame, "size")
        size = self._cached(key)
        if size is None:
            size = self._run(self._measure, scope, frame)
            self._shared.cache.keep(self._entries, key, size)
        return size

    def turn(self, scope: Scope, frame: Frame) -> float:
        """One repeat's `rotate`."""
        if not self._choices and "rotate" not in self._layer.raw:
            return 0.0
        self._layer.move_to(scope, frame)
        if not self._is_wanted():
            return 0.0
        if self._choices:
            return self._choose().turn(scope, frame)
        return self._layer.get("rotate", units.number, 0.0)

    def _repeat_key(self, scope: Scope, frame: Frame) -> tuple[Any, ...]:
        # The value counts even if no template reads it, since a cell moves the layer.
        index = self._reads_index and scope["index"]
        return cache_key(scope, self._repeat_names), index, value_key(scope["value"]), frame

    def _cached(self, key: Any) -> LayerResult[Any] | None:
        entry = self._entries.get(key)
        if entry is not None:
            self._counter.add(entry.count)
        return entry

    def _run(
        self, work: Callable[[], T], scope: Scope, frame: Frame, place: Place | None = None
    ) -> LayerResult[T]:
        """Does some work on one piece, and gathers what it found. `place` is given if it draws."""
        layer, counter = self._layer, self._counter
        count_before = counter.count
        counter.add()
        layer.start(scope, frame)
        with filters.collected() as template_warnings:
            value = work()
        for code, message in template_warnings:
            layer.warn(message, code)

        layers: tuple[Place, ...] = ()
        if place:
            layers = _layers_of(layer.parts) + self._own_layer if layer.parts else self._own_layer
        findings = tuple(dict.fromkeys(layer.findings)) if layer.findings else ()
        count = counter.count - count_before
        return LayerResult(value, findings, place, tuple(layer.parts), layers, count, layer.weight)

    def _draw_repeats(self, scope: Scope, frame: Frame) -> Drawing:
        assert self._repeats
        count_before = self._counter.count
        values = self._run(self._repeats.values, scope, frame)
        shared_key = cache_key(scope, self._repeat_names)
        nodes: list[Node] = []
        findings = list(values.findings)
        parts = []
        weight = 0
        for index, value in enumerate(values.value):
            # As `_repeat_key`, but without making a scope for a repeat that is cached.
            part = self._cached((shared_key, self._reads_index and index, value_key(value), frame))
            if part is None:
                part = self.paint_one({**scope, "index": index, "value": value}, frame)
            parts.append(part)
            nodes += part.value
            findings += part.findings
            weight += part.weight
        layers: tuple[Place, ...] = self._own_layer
        if parts and (self._layer.inner or self._choices):
            layers = _layers_of(parts)
        count = self._counter.count - count_before
        return LayerResult(nodes, findings, None, parts, layers, count, weight)

    def _draw(self) -> list[Node]:
        layer = self._layer
        if not self._is_wanted():
            return []
        if self._choices:
            return layer.take_over(self._choose().paint_one(layer.scope, layer.frame))
        nodes = self._kind.draw(layer)
        if not nodes:
            return nodes
        shadow: list[Node] = []
        if "shadow" in layer.raw:
            shadow = cast_shadow(layer, self._turned_and_faded(self._kind.shadow_of(layer, nodes)))
        readable_groups = self._shared.readable_groups
        if readable_groups is not None and self._kind.is_read(layer):
            group = Group(tuple(nodes))
            readable_groups.add(group)
            nodes = [group]
        nodes = self._turned_and_faded(nodes)
        if layer.context.marks_named_layers and "name" in layer.given:
            nodes = [NamedLayer(tuple(nodes), name=layer.given["name"].value)]
        return shadow + nodes

    def _turned_and_faded(self, nodes: list[Node]) -> list[Node]:
        layer = self._layer
        if "rotate" not in layer.raw and "opacity" not in layer.raw:
            return nodes
        turn = layer.get("rotate", units.number)
        opacity = layer.get("opacity", units.opacity, 1.0)
        matrix = rotation(turn, *positions.anchor(layer)) if turn else None
        return [Group(tuple(nodes), matrix, opacity=opacity)]

    def _measure(self) -> Point | None:
        layer = self._layer
        if not self._is_wanted():
            return None
        if self._choices:
            return layer.include(self._choose().measure(layer.scope, layer.frame))
        box = positions.given_box(layer)
        # Round content that takes the size which it needs, `inset` is a margin.
        margin = 0.0
        if not box and "at" not in layer.raw:
            margin = layer.length("inset", units.length, 0.0)
        size = self._kind.measure(layer, max(layer.shape.width - 2 * margin, 0.01))
        if size and box:
            x, y, width, height = layer.get("box", lambda value: positions.parse_box(layer, value), box)
            return x + width, y + height
        if size and max(size):
            return size[0] + 2 * margin, size[1] + 2 * margin
        return size

    def _choose(self) -> "LayerPainter":
        """The painter for the style or the group that this piece's template names."""
        layer, key = self._layer, self._choices[0]
        choice: Any
        if key == "style":
            choice = layer.get(key, style_names) or []
        else:
            choice = layer.get(key, plain, "")
        if has_template(choice):
            raise layer.fault(key, "this gives a template, and not a name. Correct the cell.")
        name = repr(choice)
        if name not in self._chosen:
            try:
                written = self._shared.book.chosen(self._written, {key: choice})
            except InputError as error:
                raise ItemError(error.place, error.message) from None
            self._chosen[name] = LayerPainter(self._shared, written, self._varying)
        return self._chosen[name]

    def _is_wanted(self) -> bool:
        condition = self._layer.raw.get("when", True)
        if isinstance(condition, bool):
            return condition
        try:
            return holds(expression(condition), self._layer.scope)
        except ValueError as error:
            raise self._layer.fault("when", error) from None


def _layers_of(parts: Sequence[LayerResult[Any]]) -> tuple[Place, ...]:
    """The layers that any of the results reached, each once."""
    layers: list[Place] = []
    for part in parts:
        layers += part.layers
    return tuple(dict.fromkeys(layers))
