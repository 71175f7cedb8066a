"""The `trained` bot. It scores each option by weighted features, and mostly takes the best."""

import math
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from printkit.core.errors import shorten
from printkit.games.scripted.features import OptionReader, Situation, Term, Terms
from printkit.games.scripted.pieces import PLAIN, appearance, pieces_in
from printkit.games.scripted.referee import SeatView, ViewingBot
from printkit.games.scripted.script import Misuse, Program, is_wrong_call
from printkit.games.scripted.table import Supply, as_number

# By a term's role, and then by the name of a number of the situation.
Weights = Mapping[str, Mapping[str, float]]

HINT = "\0hint "
# It learns with more chance in its choices than it then plays with.
_SHARPNESS = 2.0
# So that bots which would all pass for ever still finish a game.
_AT_RANDOM = 0.002


class TrainedBot(ViewingBot):
    """For one seat in one game. `odds` holds the chance that each option had at its last choice."""

    sharpness = _SHARPNESS

    def __init__(
        self, program: Program, supply: Supply, reader: OptionReader, weights: Weights, seat: int, rng: Random
    ) -> None:
        super().__init__(supply, seat, rng)
        self.odds: Sequence[float] = ()
        self._program = program
        self._reader = reader
        self._weights = weights
        self._choices = 0
        # Item keys: of the known pieces that it has chosen, and of those last shown to it alone.
        self._chosen: list[str] = []
        self._private: list[str] = []

    def sees(self, thing: Any, audience: int) -> None:
        super().sees(thing, audience)
        if audience == self.seats and type(thing) not in PLAIN:
            self._private = [piece._item for piece in pieces_in(thing)]

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        if chooser == self.seats:
            self._choices += 1
            self._chosen += [piece._item for piece in pieces_in(options[index]) if piece._seen & chooser]

    def pick(self, options: list[Any], about: Any) -> int:
        if len(options) == 1:
            self.odds = [1.0]
            return 0
        situation = self._situation(about)
        terms = self._terms(options, about)
        self.odds = _softmax(self._scores(situation, terms), self.sharpness)
        index = self.view.random.choices(range(len(options)), self.odds)[0]
        self._picked(situation, terms, index)
        return index

    def ranked(self, options: list[Any], about: Any, count: int) -> list[int]:
        scores = self._scores(self._situation(about), self._terms(options, about))
        best_first = sorted(range(len(options)), key=scores.__getitem__, reverse=True)
        first = self.pick(options, about)
        best_first.remove(first)
        return [first, *best_first][:count]

    def _picked(self, situation: Situation, terms: list[Terms], index: int) -> None:
        """A bot that is learning notes each choice."""

    def _situation(self, about: Any) -> Situation:
        situation = Situation(self._reader.traits, self.view.seat)
        situation.add("about", about)
        situation.add("choices made", self._choices)
        if not isinstance(about, dict | tuple | list):
            # With no figures in `about`, it has only its memory.
            situation.add_items("chosen", self._chosen)
            situation.add_items("shown", self._private)
        situation.add_wants()
        return situation

    def _terms(self, options: list[Any], about: Any) -> list[Terms]:
        read = self._reader.read
        terms = [read(appearance(option, self.seats, self.seats)) for option in options]
        if self._program.hints is None:
            return terms
        self._program.rewind()
        view = self.view._replace(about=about)
        for place, option in enumerate(options):
            terms[place] = terms[place] + self._hint_terms(self._hints(view, option))
        return terms

    def _hints(self, view: SeatView, option: Any) -> Any:
        try:
            return self._program.hints(view, option)  # type: ignore[misc]
        except TypeError as error:
            if not is_wrong_call(error):
                raise
            raise Misuse("hints() cannot be called. Write def hints(view, option):") from None

    def _hint_terms(self, hints: Any) -> Terms:
        if hints is None:
            return []
        if not isinstance(hints, Mapping):
            raise Misuse(f'hints() gave {shorten(repr(hints))}. Return named numbers, such as {{"gain": 3}}.')
        terms = []
        for name, value in hints.items():
            number = as_number(value)
            if number is None:
                raise Misuse(
                    f'hints() gave {shorten(repr(value))} for "{shorten(name)}". '
                    "Give a finite number, or True or False."
                )
            terms.append((self._reader.term(f"{HINT}{name}", Situation.constant), float(number)))
        return terms

    def _scores(self, situation: Situation, options: list[Terms]) -> list[float]:
        worths: dict[Term, float] = {}
        scores = []
        for terms in options:
            score = 0.0
            for term, amount in terms:
                worth = worths.get(term)
                if worth is None:
                    worth = 0.0
                    weights = self._weights.get(term.role)
                    if weights:
                        for name, number in term.reading(situation, term.subject).items():
                            worth += weights.get(name, 0.0) * number
                    worths[term] = worth
                score += amount * worth
            scores.append(score)
        return scores


def _softmax(scores: list[float], sharpness: float) -> list[float]:
    best = max(scores)
    shares = [math.exp(sharpness * (score - best)) for score in scores]
    scale = (1 - _AT_RANDOM) / math.fsum(shares)
    least = _AT_RANDOM / len(scores)
    return [least + share * scale for share in shares]


def hint_weights(weights: Weights) -> dict[str, float]:
    """What one unit of each of the designer's hints adds to an option's score."""
    found = {}
    for role, by_name in weights.items():
        if role.startswith(HINT):
            found[role.removeprefix(HINT)] = by_name[""]
    return found
