"""The design's pieces as the rules hold them, and what a seat can see of them."""

import dataclasses
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, MappingView, Sequence
from enum import Enum
from functools import total_ordering
from itertools import count
from numbers import Number
from typing import Any, ClassVar

from printkit.design.components import Component
from printkit.design.items import item_details, item_name
from printkit.design.model import Design

# A set of seats is a bit mask.
EVERYONE = -1


def item_codes(design: Design) -> dict[tuple[str, str], int]:
    """A number for each component and id, whose lowest bits are left free for a set of seats."""
    keys = [(name, item.id) for name, component in design.components.items() for item in component.items]
    return {key: index << design.players for index, key in enumerate(keys)}


@total_ordering
class GamePiece:
    """One piece. Its item's fields are its attributes, so all else is named with an underscore.

    Each copy is a class, whose instances are that copy in one game each: making those costs next to nothing.
    """

    # Unlike any word that the rules would use. It is a text, since a text keeps its hash.
    _item: ClassVar[str]
    _code: ClassVar[int]
    _component: ClassVar[str]
    _fields: ClassVar[Mapping[str, Any]]
    _name: ClassVar[str]
    _details: ClassVar[str]
    # Its place among all the pieces of the design.
    _place: ClassVar[int]
    # The seats that know which piece this is.
    _seen = 0
    # The list in which it lay face up, when a secret choice was last made from that.
    _row: object = None

    def __getitem__(self, field: str) -> Any:
        return getattr(self, field)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other)

    def __lt__(self, other: "GamePiece") -> bool:
        return self._place < other._place if isinstance(other, GamePiece) else NotImplemented

    def __hash__(self) -> int:
        # Not by address, or a set of pieces would come in another order in each run.
        return self._place

    def __repr__(self) -> str:
        return self._name

    __iter__ = None


def piece_classes(design: Design, component: Component, first_place: int) -> list[type[GamePiece]]:
    languages, codes = design.languages, item_codes(design)
    classes: list[type[GamePiece]] = []
    for item in component.items:
        scope = component.item_scope(item, languages[0])
        fields = {name: value for name, value in scope.items() if not name.startswith("_")}
        names = {
            "_item": f"\0{component.name}\0{item.id}",
            "_code": codes[component.name, item.id],
            "_fields": fields,
            "_component": component.name,
            "_name": item_name(component.name, item),
            "_details": item_details(item, languages),
        }
        kind = type("piece", (GamePiece,), {**fields, **names})
        for _ in range(item.copies):
            classes.append(type("piece", (kind,), {"_place": first_place + len(classes)}))
    return classes


# What a seat can tell of a thing, as a value that is the same in every replay of the game.


PLAIN = frozenset({int, str, bool, float, type(None)})
# Stands for a piece that the chooser knows, and the observer does not.
_PRIVATE = "\0private"
# Stands for what is told from its like only by its place: a piece face down to both, or an object.
_BLIND = "\0blind"


def parts(thing: Any) -> Sequence[Any] | None:
    """What a list, a move or the like is made of."""
    if isinstance(thing, tuple | list):
        return thing
    if isinstance(thing, set | frozenset):
        return in_order(thing)
    if isinstance(thing, deque | MappingView):
        return list(thing)  # type: ignore[arg-type]
    if isinstance(thing, dict):
        return list(thing.items())
    # One that can change, such as a player, may hold secrets.
    if dataclasses.is_dataclass(thing) and thing.__dataclass_params__.frozen:  # type: ignore[union-attr]
        return [getattr(thing, field.name) for field in dataclasses.fields(thing)]
    return None


def in_order(things: Any) -> list[Any]:
    """As a list. A set of words comes in another order in each process, so a set is sorted."""
    if not isinstance(things, set | frozenset):
        return list(things)
    try:
        return sorted(things)
    except TypeError:
        return sorted(things, key=lambda thing: repr(identity(thing)))


def pieces_in(thing: Any) -> Iterator[GamePiece]:
    if isinstance(thing, GamePiece):
        yield thing
    elif type(thing) not in PLAIN:
        for part in parts(thing) or ():
            yield from pieces_in(part)


def add_codes(things: Sequence[Any], codes: set[int]) -> None:
    """Add the code of each piece among these. It runs for every choice, where `pieces_in` is too slow."""
    for thing in things:
        if type(thing) in PLAIN:
            continue
        if isinstance(thing, GamePiece):
            codes.add(thing._code)
        elif type(thing) is tuple:
            add_codes(thing, codes)
        else:
            add_codes(parts(thing) or (), codes)


def turn_up(thing: Any, audience: int = EVERYONE) -> None:
    for piece in (thing,) if isinstance(thing, GamePiece) else pieces_in(thing):
        piece._seen |= audience


def turn_down(things: Sequence[Any]) -> None:
    for thing in things:
        for piece in (thing,) if isinstance(thing, GamePiece) else pieces_in(thing):
            piece._seen, piece._row = 0, None


def identity(thing: Any) -> Hashable:
    """All that shows when it is shown. Copies of an item look alike."""
    if type(thing) in PLAIN:
        return thing  # type: ignore[no-any-return]
    if isinstance(thing, GamePiece):
        return thing._item
    if (inner := parts(thing)) is not None:
        return tuple(map(identity, inner))
    if (value := _value(thing)) is not _BLIND:
        return value
    return tuple(value for value in getattr(thing, "__dict__", {}).values() if type(value) in PLAIN)


def appearance(option: Any, viewer: int, chooser: int) -> Hashable:
    """What the viewer can tell of one of the chooser's options."""
    if type(option) in PLAIN:
        return option  # type: ignore[no-any-return]
    if isinstance(option, GamePiece):
        return option._item if option._seen & viewer else _PRIVATE if option._seen & chooser else _BLIND
    if (inner := parts(option)) is not None:
        return tuple([appearance(part, viewer, chooser) for part in inner])
    return _value(option)


def _value(thing: Any) -> Hashable:
    # The search runs a copy of the file, whose enums and functions are other objects.
    if isinstance(thing, Enum):
        return f"{type(thing).__name__}.{thing.name}"
    if isinstance(thing, str | bytes | Number | range):
        return thing
    return getattr(thing, "__qualname__", _BLIND)


def is_private(seen: Hashable) -> bool:
    return seen == _PRIVATE or (type(seen) is tuple and any(map(is_private, seen)))


def own_names(options: Sequence[Any], imagined_by: int = 0) -> list[Hashable]:
    """A name for each of a seat's own options, which tells nothing that the seat was not shown.

    Pieces go by their place, as what is known of them follows from a replay. Values go by value and not by
    place, as their order may follow from what is hidden. In an imagined game, known pieces go by identity.
    """
    names = [appearance(option, imagined_by, imagined_by) for option in options]
    if len(set(names)) == len(names):
        return names
    counters: dict[Hashable, Iterator[int]] = defaultdict(count)
    return [(name, next(counters[name])) for name in names]
