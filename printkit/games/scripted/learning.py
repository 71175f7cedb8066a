"""How `trained` learns: it notes its choices in games against itself, and moves its weights to the better.

The method is a natural policy gradient with a linear critic (Kakade, 2001), whose advantages are estimated
from itertools import chain
from step to step (Schulman and others, 2016). The critic judges finished games and takes no part in play,
so it may know the standings and what each seat was told.
"""

import math
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from printkit.games.engine import leaders
from printkit.games.scripted.features import SPECIFIC, Numbers, Situation, Term, Terms
from printkit.games.scripted.pieces import EVERYONE
from printkit.games.scripted.referee import Observer
from printkit.games.scripted.table import points_of
from printkit.games.scripted.trained import TrainedBot, Weights

Floats = NDArray[np.float64]
Matrix = NDArray[np.float32]

# How far the first round moves the policy, as a Kullback-Leibler divergence. Later rounds move it less.
_STEP = 0.1
# A step is measured against the largest of recent rounds, which keeps this share in each round.
_DIVERGENCE_KEPT = 0.8
# How much of a later step's gain is credited to the step before.
_CREDIT = 0.85
# Winning's share of the reward. The margin of score has the rest, as it tells more in fewer games.
_WINNING = 0.3
_RIDGE = 0.005
_SPECIFIC_FREEDOM = 0.25
_FREE_SIBLINGS = 4
# In each round, a weight that is not free loses up to this share.
_FORGETTING = 0.05
_CRITIC_RIDGE = 0.0005
_CRITIC_ROUNDS = 4
_SOLVER_STEPS = 25
_NEGLIGIBLE = 0.002
# Bounds the memory of a round. The features that occur least are left out of it.
_MOST_CELLS = 20_000_000


class Rows:
    """A sparse table with named columns, which is filled a row at a time."""

    def __init__(self) -> None:
        self.columns: dict[Any, int] = {}
        self.ends = array("q")
        self.places = array("i")
        self.values = array("f")

    def add(self, row: Mapping[Any, float]) -> None:
        columns = self.columns
        self.places.extend([columns.setdefault(name, len(columns)) for name in row])
        self.values.extend(row.values())
        self.ends.append(len(self.values))


class Experience:
    """The choices of some games. Each has a row in `gradients` and in `states`, and belongs to a path."""

    def __init__(self) -> None:
        self.choices = 0
        self.options = 0
        # Did any choice come with figures in `about`?
        self.has_about = False
        self.gradients = Rows()
        self.states = Rows()
        # For each seat in each game: the rows of its choices, and its win share, its margin and its points.
        self.paths: list[list[int]] = []
        self.results: list[tuple[float, float, float]] = []
        # The largest amount of each role and number of each name, which put the features on one scale.
        self.role_sizes: Numbers = {}
        self.name_sizes: Numbers = {}


class GameNotes(Observer):
    """Adds one game's choices to an `Experience`."""

    seats = EVERYONE

    def __init__(self, experience: Experience, players: int) -> None:
        self._experience = experience
        self._paths: list[list[int]] = [[] for _ in range(players)]
        self._numbers: list[Numbers] = [{} for _ in range(players)]
        self._standing = [0.0] * players

    def sees_question(self, chooser: int, about: Any) -> None:
        if about is not None and not isinstance(about, str):
            self._experience.has_about = True

    def sees_standing(self, scores: Sequence[Any]) -> None:
        self._standing = [points_of(score) for score in scores]

    def note(
        self, seat: int, situation: Situation, options: list[Terms], odds: Sequence[float], index: int
    ) -> None:
        self._numbers[seat] = situation.numbers
        self._paths[seat].append(len(self._experience.states.ends))
        self._experience.states.add(self._state(seat))
        self._experience.gradients.add(self._gradient(situation, options, odds, index))

    def _state(self, seat: int) -> dict[Hashable, float]:
        state: dict[Hashable, float] = defaultdict(float)
        for other, numbers in enumerate(self._numbers):
            for name, number in numbers.items():
                state[other == seat, name] += number
        state["seat", seat] = 1.0
        state["own standing"] = self._standing[seat]
        state["all standings"] = math.fsum(self._standing)
        return state

    def _gradient(
        self, situation: Situation, options: list[Terms], odds: Sequence[float], index: int
    ) -> dict[tuple[str, str], float]:
        """The features of the chosen option, less those that were to be expected."""
        role_sizes = self._experience.role_sizes
        name_sizes = self._experience.name_sizes
        surpluses: dict[Term, float] = defaultdict(float)
        for place, terms in enumerate(options):
            share = (place == index) - odds[place]
            if abs(share) > _NEGLIGIBLE:
                for term, amount in terms:
                    surpluses[term] += share * amount
                    if abs(amount) > role_sizes.get(term.role, 0.0):
                        role_sizes[term.role] = abs(amount)
        gradient: dict[tuple[str, str], float] = defaultdict(float)
        for term, surplus in surpluses.items():
            if abs(surplus) > _NEGLIGIBLE:
                for name, number in term.reading(situation, term.subject).items():
                    if number:
                        gradient[term.role, name] += surplus * number
                        if abs(number) > name_sizes.get(name, 0.0):
                            name_sizes[name] = abs(number)
        return gradient

    def finish(self, scores: Sequence[Any]) -> None:
        winners = leaders(scores)
        points = [points_of(score) for score in scores]
        for seat, path in enumerate(self._paths):
            win = (seat in winners) / len(winners)
            margin = points[seat] - math.fsum(points) / len(points)
            self._experience.paths.append(path)
            self._experience.results.append((win, margin, points[seat]))


class LearningBot(TrainedBot):
    """A `trained` bot that explores more, and notes its choices."""

    sharpness = 1.0
    notes: GameNotes

    def _picked(self, situation: Situation, terms: list[Terms], index: int) -> None:
        self.notes.note(self.view.seat, situation, terms, self.odds, index)


class Learner:
    """Holds the weights, and improves them after each round of games."""

    def __init__(self, weights: Weights, plays_for_points: bool) -> None:
        self.weights = {role: dict(by_name) for role, by_name in weights.items()}
        # A running mean of the weights of recent rounds, in which their luck cancels out.
        self.averaged: dict[str, dict[str, float]] = {}
        self._plays_for_points = plays_for_points
        self._usual_divergence = 0.0
        self._role_sizes: Numbers = {}
        self._name_sizes: Numbers = {}
        self._recent: deque[Sequence[Experience]] = deque(maxlen=_CRITIC_ROUNDS)

    def learn(self, batches: Sequence[Experience], pace: float) -> None:
        """`pace`, from 0 to 1, scales the step."""
        self._recent.append(batches)
        for batch in batches:
            _raise_to(self._role_sizes, batch.role_sizes)
            _raise_to(self._name_sizes, batch.name_sizes)
        names, gradients = _dense([batch.gradients for batch in batches])
        if not names:
            return
        sizes = np.array([self._role_sizes[role] * self._name_sizes[name] for role, name in names])
        freedoms = _freedoms(names)
        sizes /= freedoms
        gradients /= sizes.astype(np.float32)
        direction = _ridge_fit(gradients, self._advantages()[-len(gradients) :], _RIDGE)
        divergence = float(np.mean(_times(gradients, direction) ** 2)) / 2
        if divergence < 1e-12:
            return
        # Were each step of one length, a bet that seldom pays but pays well would be stepped away from.
        self._usual_divergence = max(divergence, _DIVERGENCE_KEPT * self._usual_divergence)
        step = direction / sizes * math.sqrt(_STEP * pace / self._usual_divergence)
        kept = 1 - _FORGETTING * pace * (1 - freedoms)
        for (role, name), change, share in zip(names, step.tolist(), kept.tolist(), strict=True):
            by_name = self.weights.setdefault(role, {})
            by_name[name] = by_name.get(name, 0.0) * share + change

    def average(self, share: float) -> None:
        """Let the present weights make up that share of the running mean."""
        for role, by_name in self.weights.items():
            means = self.averaged.setdefault(role, {})
            for name, weight in by_name.items():
                means[name] = means.get(name, 0.0) * (1 - share) + weight * share

    def _advantages(self) -> Floats:
        """For each choice of the recent rounds: how much better the game went than the critic expected."""
        batches = list(chain.from_iterable(self._recent))
        results = []
        paths = []
        first_row = 0
        for batch in batches:
            results += batch.results
            for path in batch.paths:
                paths.append([first_row + row for row in path])
            first_row += len(batch.states.ends)
        rewards = self._rewards(np.array(results))
        returns = np.zeros(first_row)
        for path, reward in zip(paths, rewards, strict=True):
            returns[path] = reward

        _, states = _dense([batch.states for batch in batches])
        states -= states.mean(axis=0)
        states /= np.maximum(np.abs(states).max(axis=0), 1e-6)
        fit = _ridge_fit(states, returns - returns.mean(), _CRITIC_RIDGE)
        expected = (_times(states, fit) + returns.mean()).tolist()

        advantages = np.zeros(first_row)
        for path, reward in zip(paths, rewards, strict=True):
            outlook = float(reward)
            for row in reversed(path):
                advantages[row] = outlook - expected[row]
                outlook = _CREDIT * outlook + (1 - _CREDIT) * expected[row]
        return advantages

    def _rewards(self, results: Floats) -> Floats:
        wins, margins, points = results.T
        # In a solitaire or a cooperative game, no seat is ever ahead of another.
        if self._plays_for_points or wins.std() < 1e-9:
            return _standardised(points)
        return _WINNING * _standardised(wins) + (1 - _WINNING) * _standardised(margins)


def _freedoms(names: Sequence[tuple[str, str]]) -> Floats:
    """How freely each weight moves, up to 1. One among many of its kind is more likely to be noise."""
    siblings = Counter(role for role, _ in names)
    freedoms = []
    for role, name in names:
        if role.startswith(SPECIFIC):
            freedoms.append(_SPECIFIC_FREEDOM)
        elif name:
            freedoms.append(min(1.0, math.sqrt(_FREE_SIBLINGS / siblings[role])))
        else:
            freedoms.append(1.0)
    return np.array(freedoms)


def _raise_to(sizes: Numbers, more: Numbers) -> None:
    for name, size in more.items():
        sizes[name] = max(size, sizes.get(name, 0.0))


def _standardised(values: Floats) -> Floats:
    spread = float(values.std())
    return (values - values.mean()) / spread if spread > 1e-9 else np.zeros(len(values))


def _dense(tables: Iterable[Rows]) -> tuple[list[Any], Matrix]:
    """The tables one below another, with the names of the columns."""
    columns: dict[Any, int] = {}
    lengths = []
    places = []
    values = []
    for table in tables:
        renumbered = np.array([columns.setdefault(name, len(columns)) for name in table.columns], np.intp)
        lengths.append(np.diff(np.array(table.ends), prepend=0))
        places.append(renumbered[np.array(table.places)])
        values.append(np.array(table.values))
    all_lengths = np.concatenate(lengths)
    all_places = np.concatenate(places)
    rows = np.repeat(np.arange(len(all_lengths)), all_lengths)

    commonest = np.argsort(-np.bincount(all_places, minlength=len(columns)), kind="stable")
    kept = commonest[: _MOST_CELLS // max(len(all_lengths), 1)]
    new_places = np.full(len(columns), -1)
    new_places[kept] = np.arange(len(kept))
    all_places = new_places[all_places]
    is_kept = all_places >= 0
    matrix = np.zeros((len(all_lengths), len(kept)), np.float32)
    matrix[rows[is_kept], all_places[is_kept]] = np.concatenate(values)[is_kept]
    names = list(columns)
    return [names[column] for column in kept], matrix


def _times(matrix: Matrix, vector: Floats) -> Floats:
    # Not a matrix product, which would start threads and round differently with their number.
    product: Floats = np.einsum("rc,c->r", matrix, vector.astype(np.float32)).astype(np.float64)
    return product


def _ridge_fit(matrix: Matrix, targets: Floats, ridge: float) -> Floats:
    """The coefficients of a ridge regression, by conjugate gradients."""

    def correlate(column: Floats) -> Floats:
        sums: Floats = np.einsum("rc,r->c", matrix, column.astype(np.float32)).astype(np.float64)
        return sums / len(matrix)

    fit = np.zeros(matrix.shape[1])
    residual = correlate(targets)
    direction = residual.copy()
    size = float(np.sum(residual**2))
    for _ in range(_SOLVER_STEPS):
        if size < 1e-14:
            break
        curved = correlate(_times(matrix, direction)) + ridge * direction
        length = size / float(np.sum(direction * curved))
        fit += length * direction
        residual -= length * curved
        new_size = float(np.sum(residual**2))
        direction = residual + new_size / size * direction
        size = new_size
    return fit
