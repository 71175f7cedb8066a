"""The table as one person sees it, which a `game.py` and an engine describe in the same way.

A view is made for one viewer, and holds nothing that the viewer may not know. The page gets it as it is.
"""

from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import Any, NamedTuple

from msgspec import Struct

from printkit.design.tableau import Placed, Point

# A seat, or None for someone who only watches.
Viewer = int | None
# Puts a question to a person, with the options in words. Gives the index of their choice.
Ask = Callable[[str, Sequence[str]], int]


class Piece(Struct, frozen=True, omit_defaults=True, tag="piece"):
    """With no `item` it lies face down. A die shows `value`. With a `count`, it is the top of a pile.

    Options name it by its `key`. On a board, its centre is at (x, y) in millimetres.
    """

    component: str
    item: str | None = None
    value: int | float | str | None = None
    turn: float = 0.0
    count: int = 0
    key: str = ""
    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0

    @classmethod
    def of(cls, placed: Placed) -> "Piece":
        """A face-up piece of a tableau."""
        return cls(placed.component, placed.item, turn=placed.turn, x=placed.x, y=placed.y)


class Phrase(Struct, frozen=True, omit_defaults=True, tag="phrase"):
    """One of the phrases in templates/languages/<code>/table.toml, with what goes in its braces."""

    key: str
    values: dict[str, Any] = {}


class Player(Struct, frozen=True, tag="player"):
    """Stands for the name of whoever has this seat."""

    seat: int


class Counter(Struct, frozen=True, tag="counter"):
    """A named value, such as the gold in the bank."""

    name: "Thing"
    value: "Thing"


# Whatever can be shown. A text is a word of the design's own.
Thing = Piece | Phrase | Player | Counter | str | int | float | list[Any]


def phrase(key: str, /, **values: Thing) -> Phrase:
    """A phrase with its values."""
    return Phrase(key, values)


class Row(Struct, frozen=True, omit_defaults=True):
    """Things side by side."""

    things: list[Thing]
    label: Thing | None = None


class Label(Struct, frozen=True):
    """A word or a number that lies on a board, `size` millimetres high."""

    thing: Thing
    x: float
    y: float
    size: float


class Board(Struct, frozen=True):
    """Pieces that lie at places of their own, bottom first. `cells` has the corners of each cell, by key."""

    pieces: list[Piece]
    cells: dict[str, Sequence[Point]] = {}
    labels: list[Label] = []


class Zone(Struct, frozen=True, omit_defaults=True):
    """A place on the table: beside a `seat`, or else in the middle."""

    name: Thing
    rows: list[Row] = []
    seat: int | None = None
    board: Board | None = None


class Option(Struct, frozen=True, omit_defaults=True):
    """A person takes it by clicking its `pieces` and `cells`, and then choosing its `turn` or its `words`.

    Its piece would lie `at` that point, if that is not the cell's middle. A `button` is offered at once too.
    """

    pieces: Sequence[str] = ()
    cells: Sequence[str] = ()
    turn: float | None = None
    words: Sequence[Thing] = ()
    at: Point | None = None
    button: bool = False


class Question(Struct, frozen=True):
    """`about` is what the choice turns on. `tray` has the options' pieces that lie in no zone."""

    prompt: Thing
    options: list[Option]
    about: list[Row] = []
    tray: list[Piece] = []


class View(Struct, frozen=True):
    """`scores` and `markers`, the players' own pieces, are by seat. `note` says how play stands."""

    zones: list[Zone] = []
    scores: Sequence[Thing] = ()
    markers: Sequence[Piece] = ()
    note: Thing | None = None
    question: Question | None = None


Describe = Callable[[Viewer], View]


class Choice(NamedTuple):
    """A seat must take one of `size` options, which its own view lists in order.

    `decide` asks its bot, or its person at a terminal. For a person at a page there is none.
    """

    seat: int
    size: int
    describe: Describe
    decide: Callable[[], int] | None
    secret: bool = False


class Host:
    """What a game reports to while people play or watch it. This one only lets the bots play."""

    # The seats that people have, and how to ask them if they sit at a terminal.
    people: Collection[int] = ()
    ask: Ask | None = None
    # The bots' own chance, so that a replay need not ask them again. With none, they share the game's.
    bot_random: Random | None = None
    # How long a search may think, in seconds.
    thinking_time: float | None = None

    def choose(self, choice: Choice) -> int:
        """The index of the option that is taken."""
        assert choice.decide is not None
        return choice.decide()

    def pause(self, describe: Describe, seat: int, beats: float = 1.0) -> None:
        """Let people see something that happens to a seat without a choice. A bot's move takes one beat."""

    def tell(
        self,
        news: Callable[[Viewer], Phrase | None],
        *,
        reveals: bool = False,
        known_to: int = 0,
        replaces: bool = False,
    ) -> None:
        """Add to each viewer's log, or replace its last entry.

        It `reveals` a roll or a hidden piece, except to the seats in the bit mask `known_to`.
        """

    def finish(self, describe: Describe) -> None:
        """The game has ended with this table."""
