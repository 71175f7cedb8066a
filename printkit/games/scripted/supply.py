"""What the design gives the table: seats, rule values, pieces and dice. One serves many games."""

from collections.abc import Callable, Iterable, Sequence
from types import MappingProxyType
from typing import Any, NoReturn, TypeVar

from printkit.design.components import Component
from printkit.design.model import Design
from printkit.errors import shorten, suggest
from printkit.games.scripted.faults import Misuse
from printkit.games.scripted.pieces import EVERYONE, GamePiece, piece_classes

K = TypeVar("K")
V = TypeVar("V")


class _Lookup(dict[K, V]):
    """A dictionary that works out what it lacks, or says why it cannot."""

    def __init__(self, missing: Callable[[K], V], known: Any = ()) -> None:
        super().__init__(known)
        self._missing = missing

    def __missing__(self, key: K) -> V:
        found = self[key] = self._missing(key)
        return found


class Supply:
    def __init__(self, design: Design) -> None:
        self._design = design
        self.players = design.players
        self.rules = MappingProxyType(_Lookup(self._no_rule, design.rules))
        self.seats: dict[Any, int] = {seat: 1 << seat for seat in range(self.players)}
        self.audiences: dict[Any, int] = {**self.seats, None: EVERYONE}
        self.pieces: dict[str, list[type[GamePiece]]] = _Lookup(self._pieces)
        self.faces: dict[str, Sequence[Any]] = _Lookup(self._faces)

    def _no_rule(self, key: str) -> NoReturn:
        known = self._design.rules.keys() - {"engine"}
        raise Misuse(f"the design has no rules.{shorten(key)}. {suggest(key, known) if known else 'Add it.'}")

    def no_seat(self, seat: object) -> Misuse:
        return Misuse(f"there is no seat {shorten(repr(seat))}. Seats are numbered 0 to {self.players - 1}.")

    def several(self, seats: Any) -> int:
        listed = list(seats) if isinstance(seats, Iterable) and not isinstance(seats, str) else [seats]
        for seat in listed:
            if seat not in range(self.players):
                raise self.no_seat(seat)
        return sum({self.seats[seat] for seat in listed})

    def _component(self, name: str) -> Component:
        if name not in self._design.components:
            raise Misuse(f'there is no component "{shorten(name)}". {suggest(name, self._design.components)}')
        return self._design.components[name]

    def _pieces(self, name: str) -> list[type[GamePiece]]:
        component, components = self._component(name), list(self._design.components.values())
        before = sum(other.pieces for other in components[: components.index(component)])
        return piece_classes(self._design, component, before)

    def _faces(self, name: str) -> Sequence[Any]:
        if faces := self._component(name).shape.faces:
            return faces
        raise Misuse(f'"{name}" has no faces to roll. Name a die, or give a list of values.')
