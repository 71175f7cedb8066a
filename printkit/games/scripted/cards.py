"""Follows where chance sends each card in a game, so that a report can tell causes from coincidences.

A card that comes out of a shuffled pile might as well have been any other of that pile, and a bot that chose
by chance might as well have chosen otherwise. Each such event is a small randomised trial.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from printkit.games.played import CardKey, Cause, Trials
from printkit.games.scripted.pieces import EVERYONE, PLAIN, GamePiece, card_keys, pieces_in
from printkit.games.scripted.referee import Observer

# Gives the chance that each option had at a seat's last choice, or None if that is not known.
Odds = Callable[[], Sequence[float] | None]
# A choice that was less likely than this, or as near to certain, tells nothing.
_NEGLIGIBLE = 1e-3


class _Pile:
    """The pieces of one shuffle."""

    def __init__(self, size: int) -> None:
        self.left = size
        # By cause and seat: the chance so far that any one piece would have gone there, and its variance.
        self.chances: dict[tuple[Cause, int], list[float]] = defaultdict(lambda: [0.0, 0.0])

    def draw(self, count: int, cause: Cause, seat: int) -> None:
        chance = count / self.left
        self.left -= count
        sums = self.chances[cause, seat]
        sums[0] += chance
        sums[1] += chance * (1 - chance)


class CardFollower(Observer):
    """`odds` is by seat, as a bit mask. A seat that has none chooses at random."""

    seats = EVERYONE

    def __init__(self, odds: Mapping[int, Odds]) -> None:
        self._odds = odds
        self._face_down: dict[int, tuple[GamePiece, _Pile]] = {}
        # These count for the next seat to choose, which has the first chance of them.
        self._turned_up: list[GamePiece] = []
        self._trials: dict[tuple[Cause, CardKey, int], list[float]] = defaultdict(lambda: [0.0, 0.0])

    def sees_shuffle(self, things: list[Any]) -> None:
        pieces = pieces_in(things)
        shuffled = set(map(id, pieces))
        self._turned_up = [piece for piece in self._turned_up if id(piece) not in shuffled]
        pile = _Pile(len(pieces))
        for piece in pieces:
            if id(piece) in self._face_down:
                self._settle(*self._face_down[id(piece)])
            self._face_down[id(piece)] = piece, pile

    def sees(self, thing: Any, audience: int) -> None:
        if not self._face_down or type(thing) in PLAIN:
            return
        if audience > 0 and audience.bit_count() == 1:
            self._draw(pieces_in(thing), "dealt", audience.bit_length() - 1)
        else:
            self._turned_up += pieces_in(thing)

    def sees_question(self, chooser: int, about: Any) -> None:
        if self._turned_up:
            self._draw(self._turned_up, "turned up", chooser.bit_length() - 1)
            self._turned_up.clear()
        self.sees(about, chooser)

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        self.sees(options, chooser)
        if len(options) == 1:
            return
        odds = self._odds[chooser]() if chooser in self._odds else [1 / len(options)] * len(options)
        if odds is None:
            return
        chances: dict[CardKey, float] = defaultdict(float)
        for place, option in enumerate(options):
            if isinstance(option, GamePiece):
                chances[option._item] += odds[place]
            elif type(option) not in PLAIN:
                for key in card_keys([option]):
                    chances[key] += odds[place]
        taken = card_keys([options[index]]) if chances else ()
        seat = chooser.bit_length() - 1
        for key, chance in chances.items():
            if _NEGLIGIBLE < chance < 1 - _NEGLIGIBLE:
                trial = self._trials["chosen", key, seat]
                trial[0] += (key in taken) - chance
                trial[1] += chance * (1 - chance)

    def _draw(self, pieces: list[GamePiece], cause: Cause, seat: int) -> None:
        drawn = []
        for piece in pieces:
            if id(piece) in self._face_down:
                drawn.append(self._face_down.pop(id(piece)))
        if not drawn:
            return
        counts: dict[_Pile, int] = defaultdict(int)
        for _, pile in drawn:
            counts[pile] += 1
        for pile, count in counts.items():
            pile.draw(count, cause, seat)
        for piece, pile in drawn:
            self._trials[cause, piece._item, seat][0] += 1
            self._settle(piece, pile)

    def _settle(self, piece: GamePiece, pile: _Pile) -> None:
        for (cause, seat), (chance, variance) in pile.chances.items():
            trial = self._trials[cause, piece._item, seat]
            trial[0] -= chance
            trial[1] += variance

    def finish(self) -> Trials:
        """The trials of the whole game."""
        for piece, pile in self._face_down.values():
            self._settle(piece, pile)
        return self._trials
