"""What the search bot remembers, and a replay of the game on one guess at what is hidden."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Literal, NamedTuple, NoReturn, TypeVar

from printkit.games.scripted.pieces import (
    PLAIN,
    GamePiece,
    appearance,
    identity,
    is_private,
    own_names,
    parts,
)
from printkit.games.scripted.referee import Observer, Referee
from printkit.games.scripted.table import Draws, Host, PlayTable, shuffled

T = TypeVar("T")


# ("shown", identity), ("rolled", identity), ("asked", the options' names, the name chosen), or
# ("chose", chooser, what the option looked like, its place among those that looked the same if that showed).
Event = tuple[Literal["shown", "rolled", "asked", "chose"], *tuple[Any, ...]]


class Memory(Observer):
    """All that the search knows: what its seat saw, in a form that holds no piece of the real game."""

    def __init__(self, seat: int) -> None:
        self.seats = 1 << seat
        self.events: list[Event] = []

    def sees(self, thing: Any, audience: int) -> None:
        self.events.append(("shown", identity(thing)))

    def sees_roll(self, value: Any) -> None:
        self.events.append(("rolled", identity(value)))

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        if chooser == self.seats:
            self.events[-1] = ("asked", self.events[-1][1], own_names(options)[index])
            return
        looks_like = appearance(options[index], self.seats, chooser)
        # A card's place among those that a rival may play would tell how many there are.
        alike = [appearance(option, self.seats, chooser) for option in options[:index]].count(looks_like)
        self.events.append(("chose", chooser, looks_like, None if is_private(looks_like) else alike))

    def is_asked(self, options: list[Any], about: Any) -> list[Hashable]:
        """Notes the question, and names its options."""
        if about is not None:
            self.sees(about, self.seats)
        names = own_names(options)
        self.events.append(("asked", frozenset(names), None))
        return names


# The rules played again on one guess at all that is hidden, for as long as that fits what was seen.


ANY_OPTION = "\0any"


class Guess(NamedTuple):
    """For a choice that was not seen: an option with this identity, if any. `draw` picks among several."""

    identity: Hashable
    draw: int


# For each shuffle and each unseen choice, in the order of the game: the order of the pile, or a guess.
Deal = list[list[int] | Guess]


class Unseen(NamedTuple):
    """One step of a deal as it came out: a shuffled pile, or the options and the one `taken`."""

    things: list[Any]
    taken: int | None = None


class Halt(BaseException):
    """Ends a replay. `except Exception` in the rules does not hide it."""


class Replay:
    """The host of a replay. What the deal lacks is drawn at random, and added to it.

    It `fits` once it reaches the choice at hand. It then stops, or hands that choice to `continue_with`.
    """

    def __init__(
        self,
        memory: Memory,
        deal: Deal,
        draws: Draws,
        continue_with: Callable[[int, list[Any], list[Hashable], bool], int] | None = None,
    ) -> None:
        self.deal = deal
        self.draws = draws
        self.fits = self.halted = False
        self.matched = 0
        self.unseen: list[Unseen] = []
        # By the id of each thing that was seen: the steps of the deal until then.
        self.seen_after: dict[int, int] = {}
        # Steps of the deal from here on came after all that was seen.
        self.tested = 0
        # What was shown in place of what the seat saw, and the identity that it should have had.
        self.wrong: tuple[Any, Hashable] | None = None
        self._events = memory.events
        self._seat = memory.seats
        self._continue_with = continue_with
        # Holds what was seen, so that no id is used twice.
        self._kept: list[Any] = []
        # What it answered to each shuffle, roll and choice, and the names of the options at hand.
        self.answers: list[Any] = []
        self.names: list[Hashable] = []

    def _halt(self) -> NoReturn:
        self.halted = True
        raise Halt

    def _expect(self, kind: str) -> Event:
        event = self._events[self.matched]
        if event[0] != kind or self.halted:
            self._halt()
        return event

    def _saw(self, thing: Any) -> None:
        self.matched += 1
        self.tested = steps = len(self.unseen)
        self._kept.append(thing)
        self.seen_after[id(thing)] = steps
        if type(thing) not in PLAIN and not isinstance(thing, GamePiece):
            for part in within(thing):
                self.seen_after[id(part)] = steps

    def shuffled(self, things: list[T]) -> list[T]:
        step = len(self.unseen)
        order = self.deal[step] if step < len(self.deal) else None
        if not isinstance(order, list) or len(order) != len(things):
            order = shuffled(list(range(len(things))), self.draws)
            self.deal[step : step + 1] = [order]
        self.answers.append(order)
        pile = [things[place] for place in order]
        self.unseen.append(Unseen(pile))
        return pile.copy()

    def shown(self, thing: Any, audience: int) -> None:
        if audience & self._seat:
            wanted = self._expect("shown")[1]
            if identity(thing) != wanted:
                self.wrong = thing, wanted
                self._halt()
            self._saw(thing)

    def rolled(self, values: Sequence[Any]) -> int:
        wanted = self._expect("rolled")[1]
        for index, value in enumerate(values):
            if (value if type(value) in PLAIN else identity(value)) == wanted:
                self._saw(value)
                self.answers.append(index)
                return index
        self.wrong = values[next(self.draws) % len(values)], wanted
        return self._halt()

    def chosen(self, chooser: int, options: list[Any], secret: bool, about: Any) -> int:
        index = self._choice(chooser, options, secret, about)
        self.answers.append(index)
        return index

    def _choice(self, chooser: int, options: list[Any], secret: bool, about: Any) -> int:
        if chooser == self._seat:
            return self._own_choice(options, secret, about)
        if secret:
            return self._guessed(options)
        _, seen_chooser, looks_like, place = self._expect("chose")
        alike = [
            at for at, option in enumerate(options) if appearance(option, self._seat, chooser) == looks_like
        ]
        if chooser != seen_chooser or len(alike) <= (place or 0):
            self._halt()
        self.matched += 1
        self.tested = len(self.unseen)
        if place is None:
            place = self._guessed([options[at] for at in alike])
        return alike[place]

    def _own_choice(self, options: list[Any], secret: bool, about: Any) -> int:
        if about is not None:
            self.shown(about, self._seat)
        _, offered, taken = self._expect("asked")
        names = own_names(options)
        if len(names) != len(offered) or not offered.issuperset(names):
            self._halt()
        self.matched += 1
        if self.matched < len(self._events):
            return names.index(taken)
        self.fits = True
        self.names = names
        if self._continue_with is None:
            self.matched -= 1
            self._halt()
        return self._continue_with(self._seat, options, names, secret)

    def _guessed(self, options: list[Any]) -> int:
        step = len(self.unseen)
        guess = self.deal[step] if step < len(self.deal) else None
        if not isinstance(guess, Guess):
            guess = Guess(ANY_OPTION, next(self.draws))
            self.deal[step : step + 1] = [guess]
        likely: Sequence[int] = ()
        if guess.identity is not ANY_OPTION:
            likely = [at for at, option in enumerate(options) if identity(option) == guess.identity]
        likely = likely or range(len(options))
        taken = likely[guess.draw % len(likely)]
        self.unseen.append(Unseen(options.copy(), taken))
        return taken

    def standing(self, scores: Sequence[Any]) -> None:
        pass


class Rerun(Referee):
    """Repeats a replay that fitted, which needs no checks, and then hands the table to another host.

    That host is asked the choice at hand, unless the index of the `first` option is given.
    """

    def __init__(
        self, replay: Replay, table: PlayTable, host: Host, observers: Sequence[Observer], first: int | None
    ) -> None:
        super().__init__(replay.draws, {}, list(observers))
        self._answers = replay.answers[::-1]
        self._table = table
        self._host = host
        self._first = first

    def shuffled(self, things: list[T]) -> list[T]:
        return [things[place] for place in self._answers.pop()]

    def rolled(self, values: Sequence[Any]) -> int:
        index: int = self._answers.pop()
        for observer in self._observers:
            observer.sees_roll(values[index])
        return index

    def chosen(self, chooser: int, options: list[Any], secret: bool, about: Any) -> int:
        if self._answers:
            index: int = self._answers.pop()
        else:
            self._table._host = self._host
            if self._first is None:
                return self._host.chosen(chooser, options, secret, about)
            index = self._first
        self._tell_choice(chooser, options, index, secret)
        return index


def within(thing: Any) -> list[Any]:
    """The thing, and all that it is made of."""
    found = [thing]
    for part in found:
        if type(part) is dict:
            found += part
            found += part.values()
        elif type(part) not in PLAIN and not isinstance(part, GamePiece):
            found += parts(part) or ()
    return found
