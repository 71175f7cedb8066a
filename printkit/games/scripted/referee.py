"""The host of a real game: it tells each player what their seat may see, and asks for their choices."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from printkit.errors import shorten
from printkit.games.scripted.draws import Draws, shuffled
from printkit.games.scripted.faults import Misuse
from printkit.games.scripted.script import Program
from printkit.games.scripted.supply import Supply

T = TypeVar("T")


class Onlooker:
    """Is told what `seats` may see. Those are a bit mask, as are `audience` and `chooser`."""

    seats: int

    def sees(self, thing: Any, audience: int) -> None:
        pass

    def sees_roll(self, value: Any) -> None:
        pass

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        pass

    def sees_standing(self, scores: Sequence[Any]) -> None:
        """Only one who may see everything is told."""


# Given the options and what the choice is about, names one by its index.
Picker = Callable[[list[Any], Any], int]


class Referee:
    """A seat with no picker chooses at random, by the same draws as a table with no host."""

    def __init__(self, draws: Draws, pickers: dict[int, Picker], onlookers: list[Onlooker]):
        self._draws = draws
        self._pickers = pickers
        self._onlookers = onlookers

    def shuffled(self, things: list[T]) -> list[T]:
        return shuffled(things, self._draws)

    def shown(self, thing: Any, audience: int) -> None:
        for onlooker in self._onlookers:
            if onlooker.seats & audience:
                onlooker.sees(thing, audience)

    def rolled(self, values: Sequence[Any]) -> int:
        index = next(self._draws) % len(values)
        for onlooker in self._onlookers:
            onlooker.sees_roll(values[index])
        return index

    def chosen(self, chooser: int, options: list[Any], secret: bool, about: Any) -> int:
        pick = self._pickers.get(chooser)
        index = pick(options, about) if pick else next(self._draws) % len(options)
        for onlooker in self._onlookers:
            # Even who chooses in secret may give a role away.
            if onlooker.seats & chooser or not secret:
                onlooker.sees_choice(chooser, options, index, secret)
        return index

    def stood(self, scores: Sequence[Any]) -> None:
        for onlooker in self._onlookers:
            if onlooker.seats < 0:
                onlooker.sees_standing(scores)


class SeatView(NamedTuple):
    """What a designer's bot is given. `seen` is all that its seat was shown, and every roll, in order."""

    seat: int
    players: int
    rules: Any
    about: Any
    seen: list[Any]
    random: Random


class OwnBot(Onlooker):
    """One of the file's `BOTS`, for one game."""

    def __init__(self, program: Program, name: str, supply: Supply, seat: int, rng: Random) -> None:
        self.seats = 1 << seat
        self._program = program
        self._name = name
        self._view = SeatView(seat, supply.players, supply.rules, None, [], rng)

    def sees(self, thing: Any, audience: int) -> None:
        self._view.seen.append(thing)

    def sees_roll(self, value: Any) -> None:
        self._view.seen.append(value)

    def pick(self, options: list[Any], about: Any) -> int:
        self._program.rewind()
        try:
            option = self._program.bots[self._name](self._view._replace(about=about), list(options))
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            raise Misuse(f'the bot "{self._name}" cannot be called. Write def bot(view, options):') from None
        if option not in options:
            raise Misuse(
                f'the bot "{self._name}" chose {shorten(repr(option))}. Return one of its options: '
                f"{shorten(repr(options))}."
            )
        # Options may be equal and yet differ, as 0 and False do.
        return next((at for at, other in enumerate(options) if other is option), options.index(option))
