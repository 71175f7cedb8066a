"""Trains the `trained` bots of a lineup, in rounds of games against themselves, and caches their weights."""

import hashlib
import threading
from functools import partial
from typing import TYPE_CHECKING

from printkit.core.cache import open_cache
from printkit.games.scripted.bots import RANDOM, read_bot
from printkit.games.scripted.match import ScriptedMatch
from printkit.games.scripted.trained import Weights
from printkit.games.simulation.lineup import Lineup, Policy
from printkit.games.simulation.runner import GameRunner

if TYPE_CHECKING:
    from printkit.games.scripted.learning import Experience

# Training has games of its own, so one policy serves every `--seed`.
_SEED = -7
# By default it stops after this many rounds, or this much work as `effort.py` counts it.
_ROUNDS = 60
_WORK = 95_000
_CHOICE_WORK = 0.2
_OPTION_WORK = 0.012
# A round has enough games for this many choices, within these bounds.
_CHOICES_A_ROUND = 2000
_FEWEST_GAMES = 8
_USUAL_GAMES = 32
_MOST_GAMES = 150
_FEWEST_ROUNDS = 12
# The policy is the mean of the rounds after this share of the training.
_AVERAGED_FROM = 0.7
_GAMES_A_BATCH = 4
_MOST_BATCHES = 16
# To adapt to a changed design, a policy trains for this share of its first training.
_ADAPTING = 0.2

# The last match that this thread practised with, which remembers the options that it has read.
_recent = threading.local()


def fingerprint(lineup: Lineup) -> bytes:
    """Changes with all that a game can depend on: the rules, the pieces and the number of players."""
    design = lineup.design
    parts: list[object] = [lineup.variant, lineup.rules, design.players, dict(design.rules)]
    for component in design.components.values():
        shape = component.shape
        parts.append((component.name, shape.faces, shape.cells))
        for item in component.items:
            parts.append((item.id, item.copies, component.item_scope(item, design.languages[0])))
    return hashlib.sha256(repr(parts).encode()).digest()


def with_training(runner: GameRunner, lineup: Lineup, start: Lineup | None = None) -> Lineup:
    """The lineup with a policy for each bot that needs one.

    With a `start`, which is the same game before a change, its policies train on for a short while.
    """
    if lineup.rules is None:
        return lineup
    policies = dict(lineup.policies)
    own_bots = lineup.own_bots()
    for bot in lineup.bots:
        name = read_bot(bot, own_bots)
        if not name.learns or name.base in policies:
            continue
        earlier = start.policies.get(name.base) if start else None
        origin = fingerprint(start) if start and earlier else None
        key = ("trained", fingerprint(lineup), name.training_games, origin)
        with open_cache(lasting=True) as cache:
            policies[name.base] = cache.get(
                key, partial(_train, runner, lineup, name.training_games, earlier)
            )
    return lineup._replace(policies=policies)


def _train(runner: GameRunner, lineup: Lineup, games: int | None, earlier: Policy | None) -> Policy:
    # Only training needs numpy.
    from printkit.games.scripted.learning import Learner

    if earlier:
        games = max(_FEWEST_GAMES, round(earlier["games"] * _ADAPTING))
    learner = Learner(earlier["weights"] if earlier else {}, lineup.plays_for_points())
    practise = partial(_practise, fingerprint(lineup))
    planned_after = max(0, runner.expected - runner.done)
    size = _FEWEST_GAMES
    done = 0
    rounds = 0
    averaged_rounds = 0
    work = 0.0
    progress = 0.0
    has_about = False
    while progress < 1:
        size = min(size, games - done) if games else size
        games_left = games - done if games else round(size * _ROUNDS * (1 - progress))
        runner.expected = runner.done + games_left + planned_after
        current = lineup._replace(policies={"": Policy(weights=learner.weights, games=done, has_about=False)})
        batches = list(runner.map(practise, [(current, numbers) for numbers in _batches(done, size)]))
        # The steps shrink, so that the last rounds' luck leaves little mark.
        pace = 1 - 0.7 * progress
        learner.learn(batches, pace / 2 if earlier else pace)

        choices = sum(batch.choices for batch in batches)
        round_work = choices * _CHOICE_WORK + sum(batch.options for batch in batches) * _OPTION_WORK
        has_about = has_about or any(batch.has_about for batch in batches)
        done += size
        rounds += 1
        work += round_work
        progress = done / games if games else max(rounds / _ROUNDS, work / _WORK)
        if progress > _AVERAGED_FROM:
            averaged_rounds += 1
            learner.average(1 / averaged_rounds)
        size = _round_size(choices / size, round_work / size, games)
    runner.expected = runner.done + planned_after
    return Policy(
        weights=learner.averaged, games=done + (earlier["games"] if earlier else 0), has_about=has_about
    )


def _round_size(choices_a_game: float, work_a_game: float, games: int | None) -> int:
    wanted = min(max(_CHOICES_A_ROUND / max(choices_a_game, 1), _USUAL_GAMES), _MOST_GAMES)
    affordable = games or _WORK / max(work_a_game, 1e-3)
    return max(_FEWEST_GAMES, int(min(wanted, affordable / _FEWEST_ROUNDS)))


def _batches(first: int, games: int) -> list[range]:
    """They do not depend on the number of workers, and so neither do the weights."""
    size = max(_GAMES_A_BATCH, -(-games // _MOST_BATCHES))
    end = first + games
    return [range(start, min(start + size, end)) for start in range(first, end, size)]


def _practise(game: bytes, lineup: Lineup, numbers: range) -> "Experience":
    assert lineup.rules
    if getattr(_recent, "game", None) != game:
        _recent.match = ScriptedMatch(lineup.design, lineup.rules, [RANDOM], _SEED, quiet=True)
        _recent.game = game
    match: ScriptedMatch = _recent.match
    weights: Weights = lineup.policies[""]["weights"]
    return match.practise(numbers, weights)
