"""Hosts a real game: shows each player what they may see, asks for choices, and tells the story."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from numbers import Number
from random import Random
from typing import Any, NamedTuple, TypeVar

from printkit.core.errors import shorten
from printkit.core.fields import plain
from printkit.games.engine import Ask, Log
from printkit.games.scripted.pieces import EVERYONE, GamePiece, parts
from printkit.games.scripted.script import Misuse, Program, is_wrong_call
from printkit.games.scripted.table import Draws, Supply, shuffled

T = TypeVar("T")


class Observer:
    """Is told what `seats` may see. Those are a bit mask, as are `audience` and `chooser`."""

    seats: int

    def sees(self, thing: Any, audience: int) -> None:
        pass

    def sees_roll(self, value: Any) -> None:
        pass

    def sees_shuffle(self, things: list[Any]) -> None:
        """Only one who may see everything is told."""

    def sees_question(self, chooser: int, about: Any) -> None:
        """Only one who may see everything is told."""

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        pass

    def sees_standing(self, scores: Sequence[Any]) -> None:
        """Only one who may see everything is told."""


# Given the options and what the choice is about, names one by its index.
Picker = Callable[[list[Any], Any], int]


class Referee:
    """A seat with no picker chooses at random, by the same draws as a table with no host."""

    def __init__(self, draws: Draws, pickers: Mapping[int, Picker], observers: list[Observer]):
        self._draws = draws
        self._pickers = pickers
        self._observers = observers
        self._all_seeing = [observer for observer in observers if observer.seats == EVERYONE]

    def shuffled(self, things: list[T]) -> list[T]:
        for observer in self._all_seeing:
            observer.sees_shuffle(things)
        return shuffled(things, self._draws)

    def shown(self, thing: Any, audience: int) -> None:
        for observer in self._observers:
            if observer.seats & audience:
                observer.sees(thing, audience)

    def rolled(self, values: Sequence[Any]) -> int:
        index = next(self._draws) % len(values)
        for observer in self._observers:
            observer.sees_roll(values[index])
        return index

    def chosen(self, chooser: int, options: list[Any], secret: bool, about: Any) -> int:
        for observer in self._all_seeing:
            observer.sees_question(chooser, about)
        pick = self._pickers.get(chooser)
        index = pick(options, about) if pick else next(self._draws) % len(options)
        self._tell_choice(chooser, options, index, secret)
        return index

    def _tell_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        for observer in self._observers:
            # Even who chooses in secret may give a role away.
            if observer.seats & chooser or not secret:
                observer.sees_choice(chooser, options, index, secret)

    def standing(self, scores: Sequence[Any]) -> None:
        for observer in self._all_seeing:
            observer.sees_standing(scores)


class SeatView(NamedTuple):
    """What a designer's bot is given. `seen` is all that its seat was shown, and every roll, in order."""

    seat: int
    players: int
    rules: Any
    about: Any
    seen: list[Any]
    random: Random


class ViewingBot(Observer, ABC):
    """A bot that plays one game from its seat's view. `odds` are its options' chances, if it knows them."""

    odds: Sequence[float] | None = None

    def __init__(self, supply: Supply, seat: int, rng: Random) -> None:
        self.seats = 1 << seat
        self.view = SeatView(seat, supply.players, supply.rules, None, [], rng)

    def sees(self, thing: Any, audience: int) -> None:
        self.view.seen.append(thing)

    def sees_roll(self, value: Any) -> None:
        self.view.seen.append(value)

    @abstractmethod
    def pick(self, options: list[Any], about: Any) -> int:
        """The index of its choice."""

    @abstractmethod
    def ranked(self, options: list[Any], about: Any, count: int) -> list[int]:
        """The indices of its choice and its next best options, up to `count` in all."""


class OwnBot(ViewingBot):
    """One of the file's `BOTS`."""

    def __init__(self, program: Program, name: str, supply: Supply, seat: int, rng: Random) -> None:
        super().__init__(supply, seat, rng)
        self._program = program
        self._name = name

    def pick(self, options: list[Any], about: Any) -> int:
        self._program.rewind()
        try:
            option = self._program.bots[self._name](self.view._replace(about=about), list(options))
        except TypeError as error:
            if not is_wrong_call(error):
                raise
            raise Misuse(f'the bot "{self._name}" cannot be called. Write def bot(view, options):') from None
        # Options may be equal and yet differ, as 0 and False do.
        for index, other in enumerate(options):
            if other is option:
                return index
        if option not in options:
            raise Misuse(
                f'the bot "{self._name}" chose {shorten(repr(option))}. Return one of its options: '
                f"{shorten(repr(options))}."
            )
        return options.index(option)

    def ranked(self, options: list[Any], about: Any, count: int) -> list[int]:
        """It is asked again and again, each time without the options that it has named."""
        left = list(range(len(options)))
        best_first = [left.pop(self.pick(options, about))]
        while left and len(best_first) < count:
            try:
                place = self.pick([options[index] for index in left], about)
            except Exception:
                # The rules never offer such a list, so the bot need not cope with it.
                place = self.view.random.randrange(len(left))
            best_first.append(left.pop(place))
        return best_first


# A game told in words: all of it for `--trace`, or what one seat sees for `play`.


def describe(thing: Any, viewer: int = EVERYONE, in_full: bool = False) -> str:
    """In words, with no piece named that the viewer does not know."""
    if isinstance(thing, GamePiece):
        if viewer != EVERYONE and not thing._seen & viewer:
            return f"one of the {thing._component}, face down"
        return f"{thing._name} ({thing._details})" if in_full and thing._details else thing._name
    if isinstance(thing, dict):
        pairs = thing.items()
        return ", ".join(
            f"{describe(key, viewer)}: {_bracketed(value, viewer, in_full)}" for key, value in pairs
        )
    inner = parts(thing)
    if inner is not None:
        return ", ".join(_bracketed(part, viewer, in_full) for part in inner) or "nothing"
    if isinstance(thing, Enum):
        return thing.name
    if thing is None or isinstance(thing, bool):
        return {None: "nothing", True: "yes", False: "no"}[thing]
    if isinstance(thing, str | Number):
        return plain(thing) or "nothing"
    # Its own words may name a hidden piece, so a rival's choice is not told by them.
    if (in_full or viewer == EVERYONE) and _has_words(thing):
        return str(thing)
    return str(getattr(thing, "name", None) or getattr(thing, "__name__", type(thing).__name__))


def _has_words(thing: Any) -> bool:
    return any("__str__" in vars(kind) for kind in type(thing).__mro__[:-1])


def _bracketed(thing: Any, viewer: int, in_full: bool) -> str:
    words = describe(thing, viewer, in_full)
    return f"({words})" if parts(thing) else words


def _seats(mask: int) -> str:
    return " and ".join(f"seat {seat + 1}" for seat in range(mask.bit_length()) if mask >> seat & 1)


class Narrator(Observer):
    """Tells a game in words, as those seats see it."""

    def __init__(self, log: Log, seats: int = EVERYONE) -> None:
        self.seats = seats
        self._log = log

    def sees(self, thing: Any, audience: int) -> None:
        if audience == EVERYONE:
            who = "everyone"
        elif self.seats == EVERYONE:
            who = _seats(audience)
        else:
            who = "you"
        self._log(f"  shown to {who}: {describe(thing)}")

    def sees_roll(self, value: Any) -> None:
        self._log(f"  rolled: {describe(value)}")

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        who = "You choose" if chooser == self.seats else f"{_seats(chooser).capitalize()} chooses"
        # How many options a rival has is not for a player to know.
        among = f" (of {len(options):,})" if self.seats == EVERYONE else ""
        self._log(f"{who}{' in secret' * secret}: {describe(options[index], self.seats)}{among}")

    def sees_standing(self, scores: Sequence[Any]) -> None:
        self._log(f"Standing: {describe(scores)}")


def ask_person(ask: Ask, seat: int, options: list[Any], about: Any) -> int:
    """A person's choice."""
    question = "Your choice" if about is None else describe(about)
    return ask(question, [describe(option, 1 << seat, in_full=True) for option in options])
