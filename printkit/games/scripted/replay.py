"""The rules played again on one guess at all that is hidden, for as long as that fits what was seen."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

from printkit.games.scripted.draws import Draws, shuffled
from printkit.games.scripted.pieces import GamePiece
from printkit.games.scripted.search.memory import Event, Memory
from printkit.games.scripted.sight import PLAIN, face, glimpse, own_names, parts

T = TypeVar("T")

ANY_FACE = "\0any"


class Guess(NamedTuple):
    """At a choice that was not seen: an option with this face if there is one. `luck` picks among them."""

    face: Hashable
    luck: int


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

    At the choice that is to be made it `fits`, and `go_on` is given that choice, if there is one to give it.
    """

    def __init__(
        self,
        memory: Memory,
        deal: Deal,
        draws: Draws,
        go_on: Callable[[int, list[Any], list[Hashable], bool], int] | None = None,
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
        # What was shown in place of what the seat saw, and the face that it should have had.
        self.wrong: tuple[Any, Hashable] | None = None
        self._events = memory.events
        self._seat = memory.seats
        self._go_on = go_on
        # Holds what was seen, so that no id is used twice.
        self._kept: list[Any] = []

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
            self.deal[step : step + 1] = [order := shuffled(list(range(len(things))), self.draws)]
        pile = [things[place] for place in order]
        self.unseen.append(Unseen(pile))
        return pile.copy()

    def shown(self, thing: Any, audience: int) -> None:
        if audience & self._seat:
            wanted = self._expect("shown")[1]
            if face(thing) != wanted:
                self.wrong = thing, wanted
                self._halt()
            self._saw(thing)

    def rolled(self, values: Sequence[Any]) -> int:
        wanted = self._expect("rolled")[1]
        for index, value in enumerate(values):
            if (value if type(value) in PLAIN else face(value)) == wanted:
                self._saw(value)
                return index
        self.wrong = values[next(self.draws) % len(values)], wanted
        return self._halt()

    def chosen(self, chooser: int, options: list[Any], secret: bool, about: Any) -> int:
        if chooser == self._seat:
            return self._own_choice(options, secret, about)
        if secret:
            return self._guessed(options)
        _, seen_chooser, look, place = self._expect("chose")
        alike = [at for at, option in enumerate(options) if glimpse(option, self._seat, chooser) == look]
        if chooser != seen_chooser or len(alike) <= (place or 0):
            self._halt()
        self.matched += 1
        self.tested = len(self.unseen)
        return alike[self._guessed([options[at] for at in alike]) if place is None else place]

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
        if self._go_on is None:
            self.matched -= 1
            self._halt()
        return self._go_on(self._seat, options, names, secret)

    def _guessed(self, options: list[Any]) -> int:
        step = len(self.unseen)
        guess = self.deal[step] if step < len(self.deal) else None
        if not isinstance(guess, Guess):
            self.deal[step : step + 1] = [guess := Guess(ANY_FACE, next(self.draws))]
        likely: Sequence[int] = ()
        if guess.face is not ANY_FACE:
            likely = [at for at, option in enumerate(options) if face(option) == guess.face]
        likely = likely or range(len(options))
        taken = likely[guess.luck % len(likely)]
        self.unseen.append(Unseen(options.copy(), taken))
        return taken

    def stood(self, scores: Sequence[Any]) -> None:
        pass


def within(thing: Any) -> Iterator[Any]:
    """The thing, and all that it is made of."""
    yield thing
    if type(thing) not in PLAIN and not isinstance(thing, GamePiece):
        for part in parts(thing) or ():
            yield from within(part)
