"""Estimates what each card does to its seat's result, from the times that chance sent it there.

For each cause, the estimate is the covariance of the seat's result with the card's surplus over what was
expected, divided by the surplus's variance. Chance knows nothing of who leads, so a card that merely goes
to the leader shows no effect.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from printkit.games.played import CardKey, Cause
from printkit.games.simulation.estimates import Estimate, critical_value
from printkit.games.simulation.tally import GameTally

# Of naming any item in a deck of equal ones.
_RISK = 0.01
# A smaller effect is not worth changing a card for: as a part of the even share, or of the scores' spread.
_WORTH_NAMING = 0.05
# An effect needs this much variance, which is about as many fair deals or four times as many even choices.
_LEAST_VARIANCE = 8
# A card that came this many standard errors more or less often than expected did not come by chance.
_NOT_BY_CHANCE = 4


class Effect(Estimate):
    """The change in a seat's share of the wins, or in its score, when the card comes to it by that `cause`.

    `middle` is the median of its component by the same cause and `action`.
    """

    cause: Cause
    action: str | None
    middle: float
    stands_out: bool


class Series(NamedTuple):
    """One way in which cards come to a seat."""

    cause: Cause
    action: str | None


class EffectMeter:
    """Measures effects in one tally: on the wins, or else on the points."""

    def __init__(self, tally: GameTally, players: int, plays_for_points: bool) -> None:
        has_points = all(points for _, points in tally.endings.values())
        self.on_points = has_points and (plays_for_points or not tally.has_losers(players))
        self._tally = tally
        self._numbers = np.array(list(tally.endings))
        results = np.zeros((len(tally.endings), players))
        for row, (winners, points) in enumerate(tally.endings.values()):
            if self.on_points:
                results[row] = points
            elif winners:
                results[row, list(winners)] = 1 / len(winners)
        self._results = results - results.mean(axis=0) if len(results) else results
        # The size of an effect that would be the whole of a seat's usual result.
        self.unit = float(self._results.std()) if self.on_points and len(results) else 1 / players
        self._keys: dict[str, dict[Series, CardKey]] = defaultdict(dict)
        for cause, key in sorted(tally.trials, key=repr):
            item, action = (key, None) if isinstance(key, str) else key
            # A card that no seat can choose may have been turned up for any of them.
            if cause != "turned up" or tally.offered[item] or not tally.has_losers(players):
                self._keys[item][Series(cause, action)] = key

    def is_in_play(self, item: str) -> bool:
        """Did chance ever have a say in where it went?"""
        return item in self._keys

    def judge(self, components: Sequence[Mapping[str, Sequence[str]]]) -> list[dict[str, list[Effect]]]:
        """For each component, the effects of each named group of items, with the most telling first."""
        measured = [self._measure_component(groups) for groups in components]
        claims = 0
        for by_name in measured:
            claims += sum(map(len, by_name.values()))
        for by_name in measured:
            for effects in by_name.values():
                for effect in effects:
                    effect["stands_out"] = self._stands_out(effect, claims)
                effects.sort(key=_telling_first)
        return measured

    def _measure_component(self, groups: Mapping[str, Sequence[str]]) -> dict[str, list[Effect]]:
        by_series: dict[Series, dict[str, Estimate]] = defaultdict(dict)
        variances: dict[Series, float] = defaultdict(float)
        for name, items in groups.items():
            for series, keys in self._series_of(items).items():
                found = self._measure(series.cause, keys)
                if found:
                    by_series[series][name] = found[0]
                    variances[series] += found[1]
        effects: dict[str, list[Effect]] = {name: [] for name in groups}
        for series in sorted(by_series, key=lambda series: -variances[series]):
            means = [estimate["mean"] for estimate in by_series[series].values()]
            middle = statistics.median(means) if len(means) > 1 else 0.0
            for name, estimate in by_series[series].items():
                effects[name].append(
                    {
                        "mean": estimate["mean"],
                        "se": estimate["se"],
                        "cause": series.cause,
                        "action": series.action,
                        "middle": middle,
                        "stands_out": False,
                    }
                )
        return effects

    def _series_of(self, items: Sequence[str]) -> dict[Series, list[CardKey]]:
        keys: dict[Series, list[CardKey]] = defaultdict(list)
        for item in items:
            for series, key in self._keys.get(item, {}).items():
                keys[series].append(key)
        if any(series.action for series in keys):
            # To buy a card and to discard it are not one choice.
            keys.pop(Series("chosen", None), None)
        return keys

    def _measure(self, cause: Cause, keys: Sequence[CardKey]) -> tuple[Estimate, float] | None:
        """The effect, and the variance that it rests on. None if chance had too little say."""
        rows = np.concatenate([np.array(self._tally.trials[cause, key], np.float64) for key in keys])
        numbers, seats, surpluses, variances = rows.reshape(-1, 4).T
        variance = float(variances.sum())
        if variance < _LEAST_VARIANCE:
            return None
        # Rules may pick a card out of a shuffled pile, as a prize for the leader.
        if cause != "held" and abs(surpluses.sum()) > _NOT_BY_CHANCE * math.sqrt(variance):
            return None
        games = np.searchsorted(self._numbers, numbers)
        results = self._results[games, seats.astype(np.intp)]
        effect = float(np.sum(surpluses * results)) / variance
        # Seats in one game are not independent, so each game counts once.
        by_game = np.bincount(games, surpluses * results - effect * variances)
        # The second holds even where an unlikely choice has not yet been made.
        spread = max(float(np.sum(by_game**2)), float(np.sum(variances * results**2)))
        return {"mean": effect, "se": math.sqrt(spread) / variance}, variance

    def _stands_out(self, effect: Effect, claims: int) -> bool:
        """It must differ from nothing, and from the middling item.

        Or all would look strong where any card beats a pass, and all weak beside one that is far too strong.
        """
        margin = max(_WORTH_NAMING * self.unit, critical_value(claims, _RISK) * (effect["se"] or 0))
        lead = math.copysign(1, effect["mean"]) * (effect["mean"] - effect["middle"])
        return min(abs(effect["mean"]), lead) > margin + 1e-9


def _telling_first(effect: Effect) -> tuple[bool, bool, bool]:
    """Of those that stand out, a deal says most of the card itself. To discard a strong card is a loss."""
    if not effect["stands_out"]:
        return True, True, True
    return False, effect["cause"] == "chosen", effect["mean"] < 0
