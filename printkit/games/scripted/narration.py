"""A game told in words: all of it for `--trace`, or what one seat sees for `play`."""

from collections.abc import Sequence
from enum import Enum
from numbers import Number
from typing import Any

from printkit.games.engine import Ask, Log
from printkit.games.scripted.pieces import EVERYONE, GamePiece
from printkit.games.scripted.referee import Onlooker
from printkit.games.scripted.sight import parts
from printkit.values.fields import plain


def told(thing: Any, viewer: int = EVERYONE, in_full: bool = False) -> str:
    """In words, with no piece named that the viewer does not know."""
    if isinstance(thing, GamePiece):
        if viewer != EVERYONE and not thing._seen & viewer:
            return f"one of the {thing._component}, face down"
        return f"{thing._name} ({thing._details})" if in_full and thing._details else thing._name
    if isinstance(thing, dict):
        pairs = thing.items()
        return ", ".join(f"{told(key, viewer)}: {_bracketed(value, viewer, in_full)}" for key, value in pairs)
    if (inner := parts(thing)) is not None:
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
    words = told(thing, viewer, in_full)
    return f"({words})" if parts(thing) else words


def _seats(mask: int) -> str:
    return " and ".join(f"seat {seat + 1}" for seat in range(mask.bit_length()) if mask >> seat & 1)


class Narrator(Onlooker):
    def __init__(self, log: Log, seats: int = EVERYONE) -> None:
        self.seats = seats
        self._log = log

    def sees(self, thing: Any, audience: int) -> None:
        who = "everyone" if audience == EVERYONE else _seats(audience) if self.seats == EVERYONE else "you"
        self._log(f"  shown to {who}: {told(thing)}")

    def sees_roll(self, value: Any) -> None:
        self._log(f"  rolled: {told(value)}")

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        who = "You choose" if chooser == self.seats else f"{_seats(chooser).capitalize()} chooses"
        # How many options a rival has is not for a player to know.
        among = f" (of {len(options):,})" if self.seats == EVERYONE else ""
        self._log(f"{who}{' in secret' * secret}: {told(options[index], self.seats)}{among}")

    def sees_standing(self, scores: Sequence[Any]) -> None:
        self._log(f"Standing: {told(scores)}")


def asked(ask: Ask, seat: int, options: list[Any], about: Any) -> int:
    """A person's choice."""
    question = "Your choice" if about is None else told(about)
    return ask(question, [told(option, 1 << seat, in_full=True) for option in options])
