"""The names of the bots that can play a `game.py`, such as `search:200+greedy`."""

from collections.abc import Collection
from typing import NamedTuple

from printkit.core import limits
from printkit.core.errors import InputError, shorten, suggest

RANDOM = "random"
SEARCH = "search"
TRAINED = "trained"
PLAYOUTS = 100


class BotName(NamedTuple):
    """`base` plays by itself if there are no `playouts`, and is otherwise what the search starts from."""

    # Empty for random play.
    base: str
    playouts: int = 0
    # Is the base `trained`? And with a count, for that many games.
    learns: bool = False
    training_games: int | None = None


def read_bot(name: str, own_bots: Collection[str]) -> BotName:
    """The designer's own bots come first, so that one of them may have any name."""
    own = {bot.lower(): bot for bot in own_bots}
    if name.lower() in own:
        return BotName(name if name in own_bots else own[name.lower()])
    first, plus, rest = name.partition("+")
    kind, colon, count = first.lower().partition(":")
    if kind == SEARCH:
        playouts = _count(name, count, limits.PLAYOUTS, "playouts, as in search:500") if colon else PLAYOUTS
        base = read_bot(rest, own_bots) if plus else BotName("")
        if base.playouts:
            raise InputError(
                f"--bots {shorten(name)}", "a search cannot start from a search. Name another bot."
            )
        return base._replace(playouts=playouts)
    if kind == TRAINED and not plus:
        games = _count(name, count, limits.TRAINING_GAMES, "games, as in trained:5000") if colon else None
        return BotName(name.lower(), learns=True, training_games=games)
    if name.lower() == RANDOM:
        return BotName("")
    known = [RANDOM, SEARCH, TRAINED, "best", *own_bots]
    raise InputError("--bots", f'this variant has no bot "{shorten(name)}". {suggest(name, known)}')


def _count(name: str, digits: str, most: int, wanted: str) -> int:
    if not (digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= most):
        raise InputError(f"--bots {shorten(name)}", f"give 1 to {most:,} {wanted}.")
    return int(digits)
