"""The `table` that the rules are given, with its pieces, its dice and its chance."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from hashlib import shake_128
from itertools import chain, count, repeat
from numbers import Real
from operator import call
from struct import Struct
from types import MappingProxyType
from typing import Any, NoReturn, Protocol, TypeVar

from printkit.core import limits
from printkit.core.errors import shorten, suggest
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.games.engine import Rate, leaders
from printkit.games.played import CardKey
from printkit.games.scripted.pieces import (
    EVERYONE,
    PLAIN,
    GamePiece,
    card_keys,
    in_order,
    piece_classes,
    pieces_in,
    turn_down,
    turn_up,
)
from printkit.games.scripted.script import EndlessGame, Misuse

T = TypeVar("T")
K = TypeVar("K")
V = TypeVar("V")


# Random whole numbers of 32 bits, without end. `next(draws) % n` picks one of n.
Draws = Iterator[int]

# All that SHAKE gives in one round.
_BLOCK = Struct("<42I")


def seeded_draws(seed: int) -> Draws:
    """Each game has its own, and to seed a `Random` takes half as long as a short game does to play."""
    return chain.from_iterable(map(_block, repeat(seed), count()))


def _block(seed: int, number: int) -> tuple[int, ...]:
    return _BLOCK.unpack(shake_128(b"%d/%d" % (seed, number)).digest(_BLOCK.size))


def shuffled(things: list[T], draws: Draws) -> list[T]:
    """In place, by a random key for each thing."""
    things.sort(key=partial(next, draws))
    return things


class _Lookup(dict[K, V]):
    """A dictionary that works out what it lacks, or says why it cannot."""

    def __init__(self, missing: Callable[[K], V], known: Any = ()) -> None:
        super().__init__(known)
        self._missing = missing

    def __missing__(self, key: K) -> V:
        found = self[key] = self._missing(key)
        return found


class Supply:
    """What the design gives the table: seats, rule values, pieces and dice. One serves many games."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self.players = design.players
        self.rules = MappingProxyType(_Lookup(self._no_rule, design.rules))
        self.seats: dict[Any, int] = {seat: 1 << seat for seat in range(self.players)}
        self.audiences: dict[Any, int] = {**self.seats, None: EVERYONE}
        self.pieces: dict[str, list[type[GamePiece]]] = _Lookup(self._pieces)
        self.die_values: dict[str, Sequence[Any]] = _Lookup(self._die_values)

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
        component = self._component(name)
        components = list(self._design.components.values())
        before = sum(other.pieces for other in components[: components.index(component)])
        return piece_classes(self._design, component, before)

    def _die_values(self, name: str) -> Sequence[Any]:
        values = self._component(name).shape.faces
        if values:
            return values
        raise Misuse(f'"{name}" has no faces to roll. Name a die, or give a list of values.')


# The `table` that the rules are given.


_EXACT = frozenset({int, bool})
_TIE_BREAK_WEIGHT = 0.01


class Host(Protocol):
    """Decides chance and choices, and hears what is shown. Seats are given as bit masks."""

    def shuffled(self, things: list[T]) -> list[T]: ...

    def shown(self, thing: Any, audience: int) -> None: ...

    def rolled(self, values: Sequence[Any]) -> int: ...

    def chosen(self, chooser: int, options: list[Any], secret: bool, about: Any) -> int: ...

    def standing(self, scores: Sequence[Any]) -> None: ...


class PlayTable:
    """One game. With no host, all is chosen at random, and nobody keeps track of who saw what."""

    def __init__(self, supply: Supply, draws: Draws, host: Host | None = None) -> None:
        self.players = supply.players
        self.rules = supply.rules
        self._supply = supply
        self._draws = draws
        self._host = host
        self._steps = limits.GAME_STEPS
        self._decisions = self._options = self._lead_changes = 0
        # As in `Played`. `_offered` is None in a game that is only imagined, where no card is counted.
        self._offered: list[CardKey] | None = None
        self._taken: list[CardKey] = []
        self._choosers: dict[CardKey, int] = {}
        # The seats that led at each standing.
        self._leads: list[tuple[int, ...]] = []
        self._sole_lead: tuple[int, ...] = ()
        self._records: dict[str, Any] = {}
        # Has a row of face-up pieces been chosen from in secret?
        self._rows = False

    def deck(self, name: str) -> list[GamePiece]:
        """That component's pieces, shuffled and face down."""
        return self._mix(list(map(call, self._supply.pieces[name])))

    def pieces(self, name: str) -> list[GamePiece]:
        """That component's pieces, in order and face up."""
        pieces = list(map(call, self._supply.pieces[name]))
        if self._host:
            for piece in pieces:
                piece._seen = EVERYONE
        return pieces

    def shuffle(self, things: Iterable[T]) -> list[T]:
        """A new list, face down again."""
        pile = in_order(things)
        if self._host:
            turn_down(pile)
        return self._mix(pile)

    def _mix(self, pile: list[T]) -> list[T]:
        self._step()
        return self._host.shuffled(pile) if self._host else shuffled(pile, self._draws)

    def show(self, piece: T, to: int | Iterable[int] | None = None) -> T:
        """One seat sees it, or several, or all."""
        try:
            audience = self._supply.audiences[to]
        except (KeyError, TypeError):
            audience = self._supply.several(to)
        if self._host:
            self._step()
            turn_up(piece, audience)
            self._host.shown(piece, audience)
        return piece

    def say(self, fact: T) -> T:
        """Everyone learns something that follows from hidden pieces."""
        return self.show(fact)

    def roll(self, die: str | Iterable[Any]) -> Any:
        """One die of that component, or one of those values, seen by all."""
        self._steps -= 1
        if self._steps < 0:
            _stop()
        if isinstance(die, str):
            values = self._supply.die_values[die]
        else:
            values = die if type(die) is list else _listed(die, "roll", "a die's name or values")
            if not values:
                raise Misuse("there is nothing to roll. Give at least one value.")
        if not self._host:
            return values[next(self._draws) % len(values)]
        value = values[self._host.rolled(values)]
        turn_up(value)
        return value

    def choose(self, seat: int, options: Iterable[T], secret: bool = False, about: Any = None) -> T:
        """That seat picks one, and is first shown `about`. With `secret`, the others do not learn which."""
        self._steps -= 1
        if self._steps < 0:
            _stop()
        try:
            chooser = self._supply.seats[seat]
        except (KeyError, TypeError):
            raise self._supply.no_seat(seat) from None
        listed = options if type(options) is list else _listed(options, "choose", "the options")
        if not listed:
            raise Misuse(f'seat {seat} has no options. Offer one, such as "pass", or skip the choice.')
        self._decisions += 1
        self._options += len(listed)
        if self._host:
            option: T = listed[self._ask(self._host, chooser, listed, secret, about)]
        else:
            option = listed[next(self._draws) % len(listed)]
        if self._offered is not None:
            self._offered += card_keys(listed)
            if type(option) not in PLAIN:
                for key in card_keys((option,)):
                    self._taken.append(key)
                    self._choosers[key] = self._choosers.get(key, 0) | chooser
        return option

    def _ask(self, host: Host, chooser: int, options: list[Any], secret: bool, about: Any) -> int:
        # A secret choice hides where each piece went, but a row that lay face up is offered face up again.
        if self._rows:
            turn_up([piece for piece in pieces_in(options) if piece._row is options])
        if about is not None:
            turn_up(about, chooser)
        index = host.chosen(chooser, options, secret, about)
        if secret:
            for piece in pieces_in(options):
                piece._row = options if piece._seen == EVERYONE else None
                piece._seen &= chooser
                self._rows = self._rows or piece._row is options
        return index

    def zone(
        self,
        name: str,
        things: Any,
        *,
        seat: int | str | None = None,
        to: int | Iterable[int] | None = None,
        on: str | None = None,
        grid: str | None = None,
        pile: bool = False,
        score: bool = False,
    ) -> None:
        """Where things lie, for the screen and for pictures. Only a `HostedTable` keeps it."""

    def standing(self, scores: Sequence[Any]) -> None:
        """Who leads now. It is for the report, and no seat sees it."""
        self._step()
        checked = checked_scores(scores, self.players, "a standing is")
        lead = leaders(checked)
        self._leads.append(lead)
        if len(lead) == 1 and lead != self._sole_lead:
            self._lead_changes += len(self._sole_lead)
            self._sole_lead = lead
        if self._host:
            self._host.standing(checked)

    def record(self, name: str, value: float | bool | Rate) -> None:
        """A metric of the designer's own. The last value in a game counts."""
        if not isinstance(name, str):
            raise Misuse('a metric\'s name comes first, as in table.record("turns", turns).')
        number = value if isinstance(value, Rate) else as_number(value)
        if number is None:
            raise Misuse(f'"{shorten(name)}" cannot be averaged. Record a number, or True or False.')
        self._records[name] = number

    def _step(self) -> None:
        # `roll` and `choose` spell this out, since a quick game is little else.
        self._steps -= 1
        if self._steps < 0:
            _stop()


def _stop() -> NoReturn:
    raise EndlessGame(f"{limits.GAME_STEPS:,} calls of the table")


def _listed(things: Any, call: str, wanted: str) -> list[Any]:
    if not isinstance(things, Iterable):
        raise Misuse(f"table.{call} takes {wanted} as a list, not {shorten(repr(things))}.")
    return in_order(things)


def as_number(value: Any) -> float | bool | None:
    """As a plain number, or None if it is none. An empty cell is 0."""
    if type(value) in _EXACT:
        return value  # type: ignore[no-any-return]
    if hasattr(value, "__index__"):
        return int(value)
    return float(value) if isinstance(value, Real | Decimal) and math.isfinite(value) else None


def _tie_break(value: Any) -> Any:
    """Whatever has an order will do: a word, a piece, or a list such as the rest of a hand."""
    if isinstance(value, tuple | list):
        return tuple(map(_tie_break, value))
    number = as_number(value)
    return value if number is None else number


def checked_scores(scores: Any, players: int, what: str) -> Sequence[Any]:
    """The scores: all numbers, or all tuples of a number and its tie-breaks."""
    if type(scores) is list and len(scores) == players:
        for score in scores:
            if type(score) not in _EXACT:
                break
        else:
            return scores
    given: list[Any] = [scores]
    if isinstance(scores, dict):
        given = [scores.get(seat) for seat in range(len(scores))]
    elif isinstance(scores, Iterable):
        given = list(scores)
    if len(given) == players:
        if all(isinstance(score, tuple | list) and score for score in given):
            ranked = [(as_number(first), *map(_tie_break, rest)) for first, *rest in given]
            if all(score[0] is not None for score in ranked):
                return ranked
        else:
            numbers = list(map(as_number, given))
            if None not in numbers:
                return numbers
    seats = f"each of the {players} seats" if players > 1 else "the one seat"
    raise Misuse(
        f"{what} a score for {seats}, not {shorten(repr(scores))}. "
        "Give a list of finite numbers, of truth values, or of tuples that start with one."
    )


def points_of(score: Any, tie_breaks: bool = True) -> float:
    """A checked score as one number. Each tie-break counts for far less than the one before it."""
    if type(score) is not tuple:
        return float(score)
    points = 0.0
    for place, part in enumerate(score if tie_breaks else score[:1]):
        if isinstance(part, int | float):
            points += part * _TIE_BREAK_WEIGHT**place
    return points
