"""What one finished game adds to a report, whether an engine or a `game.py` played it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from printkit.games.engine import Tableau

# An item's key, alone or with an action: the first word of an option such as ("buy", card).
CardKey = str | tuple[str, str]
# How chance brought a card to a seat: the seat was dealt it, it was turned up just before the seat's choice,
# the seat chose it with known odds, or an engine says that the seat held it.
Cause = Literal["dealt", "turned up", "chosen", "held"]
# By cause, card and seat: how much more often than expected the card came, and the variance of that.
Trials = Mapping[tuple[Cause, CardKey, int], Sequence[float]]

# Following each card slows a quick game several times over, so a long run does it for a sample.
_ALL_FOLLOWED = 3000
_THEN_ONE_IN = 10
_NONE_AFTER = 100_000


def item_key(component: str, item_id: str) -> str:
    """Stands for an item, and is unlike any word that rules would use. A text, since that keeps its hash."""
    return f"\0{component}\0{item_id}"


def follows_cards(number: int) -> bool:
    """Does the game of this number count towards the cards' effects?"""
    return number < _ALL_FOLLOWED or (number % _THEN_ONE_IN == 0 and number < _NONE_AFTER)


class Played(NamedTuple):
    """An `Outcome`, with what happened to the cards."""

    winners: tuple[int, ...]
    metrics: Mapping[str, Any]
    # A card's key for each time that it was among a seat's options, and for each time that it was chosen.
    offered: Sequence[CardKey]
    taken: Sequence[CardKey]
    # The seats that chose each card, as a bit mask.
    choosers: Mapping[CardKey, int]
    # The names of the metrics that are the designer's own.
    recorded: Collection[str] = ()
    # The calls of `table.choose`, and their options in all.
    choices: int = 0
    options: int = 0
    # Only for a game that `follows_cards`. An engine gives no points by seat.
    number: int = 0
    trials: Trials | None = None
    points: Sequence[float] = ()
    # What `search` did with its options.
    searched: Mapping[tuple[str, str], int] | None = None
    table: Callable[[], Tableau] | None = None
