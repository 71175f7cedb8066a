"""The design's pieces as the rules hold them, and what a seat can see of them."""

import dataclasses
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, MappingView, Sequence
from enum import Enum
from functools import total_ordering
from itertools import chain, count
from numbers import Number
from typing import Any, ClassVar

from printkit.design.components import Component
from printkit.design.items import item_details, item_name
from printkit.design.model import Design
from printkit.games.played import CardKey, item_key

# A set of seats is a bit mask.
EVERYONE = -1


@total_ordering
class GamePiece:
    """One piece. Its item's fields are its attributes, so all else is named with an underscore.

    Each copy is a class, whose instances are that copy in one game each: making those costs next to nothing.
    """

    # The key of its item.
    _item: ClassVar[str]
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
    """A class for each copy of each item of a component."""
    languages = design.languages
    classes: list[type[GamePiece]] = []
    for item in component.items:
        scope = component.item_scope(item, languages[0])
        fields = {name: value for name, value in scope.items() if not name.startswith("_")}
        names = {
            "_item": item_key(component.name, item.id),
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
    if type(thing) is tuple or type(thing) is list:
        return thing
    if isinstance(thing, dict):
        return list(thing.items())
    if isinstance(thing, tuple | list):
        return thing
    if isinstance(thing, set | frozenset):
        return in_order(thing)
    if isinstance(thing, deque | MappingView):
        return list(thing)  # type: ignore[arg-type]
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


def pieces_in(thing: Any) -> list[GamePiece]:
    """The pieces that a thing is or holds."""
    if isinstance(thing, GamePiece):
        return [thing]
    found: list[GamePiece] = []
    _gather((thing,), found)
    return found


def _gather(things: Iterable[Any], found: list[GamePiece]) -> None:
    for thing in things:
        if type(thing) in PLAIN:
            continue
        if isinstance(thing, GamePiece):
            found.append(thing)
        elif type(thing) is dict:
            _gather(thing, found)
            _gather(thing.values(), found)
        else:
            _gather(parts(thing) or (), found)


def card_keys(options: Sequence[Any]) -> dict[CardKey, None]:
    """The items among some options, each once: alone, and with the first word of any option that has one."""
    keys: dict[CardKey, None] = {}
    for option in options:
        if type(option) in PLAIN:
            continue
        if isinstance(option, GamePiece):
            keys[option._item] = None
            continue
        inner = parts(option) or ()
        pieces: list[GamePiece] = []
        _gather(inner, pieces)
        for piece in pieces:
            keys[piece._item] = None
            if isinstance(inner[0], str):
                keys[piece._item, str(inner[0])] = None
            elif isinstance(inner[0], Enum):
                keys[piece._item, inner[0].name] = None
    return keys


def turn_up(thing: Any, audience: int = EVERYONE) -> None:
    """Let those seats know the pieces in a thing."""
    if isinstance(thing, GamePiece):
        thing._seen |= audience
    elif type(thing) not in PLAIN:
        for piece in pieces_in(thing):
            piece._seen |= audience


def turn_down(things: Sequence[Any]) -> None:
    """Let nobody know these pieces."""
    for piece in pieces_in(things):
        piece._seen = 0
        piece._row = None


def identity(thing: Any) -> Hashable:
    """All that shows when it is shown. Copies of an item look alike."""
    if type(thing) in PLAIN:
        return thing  # type: ignore[no-any-return]
    if isinstance(thing, GamePiece):
        return thing._item
    if type(thing) is dict and PLAIN.issuperset(map(type, chain(thing, thing.values()))):
        # Counters are the bulk of most games' `about`, so they take a short cut.
        return tuple(thing.items())
    inner = parts(thing)
    if inner is not None:
        return tuple(map(identity, inner))
    value = _value(thing)
    if value is not _BLIND:
        return value
    attributes = getattr(thing, "__dict__", {})
    return tuple(value for value in attributes.values() if type(value) in PLAIN)


def appearance(option: Any, viewer: int, chooser: int) -> Hashable:
    """What the viewer can tell of one of the chooser's options."""
    if type(option) in PLAIN:
        return option  # type: ignore[no-any-return]
    if isinstance(option, GamePiece):
        if option._seen & viewer:
            return option._item
        return _PRIVATE if option._seen & chooser else _BLIND
    if type(option) is tuple and PLAIN.issuperset(map(type, option)):
        return option
    inner = parts(option)
    if inner is not None:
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
    """Does this appearance hold a piece that only the chooser knows?"""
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
