"""What the painters of one component share."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any
from weakref import WeakSet

from msgspec import Struct

from printkit.design.components import Component
from printkit.errors import Finding, InputError
from printkit.layers.assets import Assets
from printkit.layers.frames import Frame
from printkit.layers.reader import LayerReader
from printkit.layers.styles import given
from printkit.layers.written import LETTERING, LayerBook
from printkit.scene import Group
from printkit.templating.templates import evaluate
from printkit.values.fields import plain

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
            for key, entry in given(table, "").items():
                # A fault is reported where the table is used, and so at its own key.
                with suppress(InputError):
                    names.update(*LayerReader(self.assets, frame, {key: entry}, "", ()).names.values())
            if isinstance(layers := table.get("layers"), list):
                names |= self.names_in(layer for layer in layers if isinstance(layer, dict))
        return frozenset(names)
