"""Plays seeded games of a design's own rules, and checks that a seed settles a game."""

import random
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from random import Random
from typing import Any, NamedTuple

from printkit.core import limits
from printkit.core.errors import InputError, PrintkitError, shorten
from printkit.design.model import Design
from printkit.games.engine import Ask, Log, Rate, leaders
from printkit.games.scripted.pieces import GamePiece
from printkit.games.scripted.referee import Narrator, Observer, OwnBot, Picker, Referee, ask_person, describe
from printkit.games.scripted.script import FAULTS, Program, RulesFile, fault_in
from printkit.games.scripted.search import UNREPEATABLE, Search
from printkit.games.scripted.table import PlayTable, Supply, checked_scores, seeded_draws

BOTS = ("random", "search")
PLAYOUTS = 100
# Game N of a seed is the first game of another seed, so that one number repeats it.
_SEED_STRIDE = 10 * limits.GAMES
# `SearchRecord` counts chances in whole parts of this, so that they add up exactly.
CERTAIN = 1_000_000
_METRIC_TITLES = {
    "decisions": "Decisions in a game",
    "options": "Options at a decision",
    "tie": "Games with a shared win",
    "lead_changes": "Changes of the lead",
    "comeback": "Wins from behind at halfway",
}


class Played(NamedTuple):
    """An `Outcome`, with each chosen item's code and the seats that chose it, and what `search` did.

    `offered` are the codes of the items that were among a seat's options. `recorded` names the metrics
    that are the designer's own.
    """

    winners: tuple[int, ...]
    metrics: Mapping[str, Any]
    choosers: Mapping[int, int]
    searched: Mapping[tuple[str, str], int]
    offered: Collection[int]
    recorded: Collection[str]


def metric_titles(players: int) -> dict[str, str]:
    """What reports call the metrics that every `game.py` has."""
    scores = {f"score_{seat}": f"Score of seat {seat}" for seat in range(1, players + 1)}
    return _METRIC_TITLES | scores


def playouts_of(bot: str) -> int | None:
    """For `search` or `search:500`. None for any other bot."""
    name, colon, count = bot.lower().partition(":")
    if name != "search":
        return None
    if colon and not (count.isdecimal() and len(count) < 10 and 1 <= int(count) <= limits.PLAYOUTS):
        raise InputError(
            f"--bots {shorten(bot)}", f"give 1 to {limits.PLAYOUTS:,} playouts, as in search:500."
        )
    return int(count) if colon else PLAYOUTS


class SearchRecord(Observer):
    """By option: how often `search` was "offered" it, had "taken" it, and a random pick is "expected" to."""

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.counts: Counter[tuple[str, str]] = Counter()

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        if chooser & self.seats and len(options) > 1:
            for place, option in enumerate(options):
                if isinstance(option, str) or (isinstance(option, GamePiece) and option._seen & chooser):
                    self.counts["offered", name := describe(option)] += 1
                    self.counts["expected", name] += CERTAIN // len(options)
                    self.counts["taken", name] += place == index


class ScriptedMatch:
    """Each game has a seed of its own, so it is the same game wherever and whenever it is played."""

    def __init__(
        self, design: Design, rules: RulesFile, bots: Sequence[str], seed: int, quiet: bool = False
    ) -> None:
        self._program = Program(rules, quiet)
        self._supply = Supply(design)
        self._bots = bots
        self._seed = seed
        self._changed = bool(design.overrides)
        self._deliberate_bots = {
            seat: bot for seat, bot in enumerate(bots) if bot != "random" or bot in self._program.bots
        }
        self._score_names = [(seat, f"score_{seat + 1}") for seat in range(design.players)]

    @cached_property
    def _replay_program(self) -> Program:
        """Replays run in the midst of a real game, and must not share its globals."""
        return Program(self._program.rules, quiet=True)

    def play(self, number: int, log: Log | None = None, person: tuple[int, Ask] | None = None) -> Played:
        """With a `person` in a seat, the log tells only what that seat sees."""
        seed = self._seed + number * _SEED_STRIDE
        draws = seeded_draws(seed)
        if not (self._deliberate_bots or log or person):
            return self._run(PlayTable(self._supply, draws), seed, log)
        observers: list[Observer] = [Narrator(log, 1 << person[0] if person else -1)] if log else []
        pickers: dict[int, Picker] = (
            {1 << person[0]: partial(ask_person, person[1], person[0])} if person else {}
        )
        searches: list[Search] = []
        for seat, name in self._deliberate_bots.items():
            if 1 << seat in pickers:
                continue
            own = Random(f"{seed}/{seat}")
            if name in self._program.bots:
                observers.append(bot := OwnBot(self._program, name, self._supply, seat, own))
                pickers[1 << seat] = bot.pick
            else:
                searches.append(Search(self._replay_program, self._supply, seat, playouts_of(name) or 1, own))
                observers.append(searches[-1].memory)
                pickers[1 << seat] = searches[-1].pick
        record = SearchRecord(sum(search.memory.seats for search in searches))
        referee = Referee(draws, pickers, [*observers, record] if searches else observers)
        played = self._run(PlayTable(self._supply, draws, referee), seed, log)
        for search in searches:
            record.counts.update({("choices", ""): search.choices, ("lost", ""): search.lost})
        return played._replace(searched=record.counts)

    def _run(self, table: PlayTable, seed: int, log: Log | None) -> Played:
        self._program.rewind()
        table._offered = offered = set[int]()
        try:
            scores = checked_scores(self._program.play(table), table.players, "play() must return")
            winners = leaders(scores) if len(scores) > 1 else ()
        except (PrintkitError, BrokenPipeError):
            raise
        except FAULTS as error:
            raise self._fault(error, seed) from error
        if log:
            log(f"Scores: {describe(scores)}")
        metrics: dict[str, Any] = {
            "decisions": table._decisions,
            "options": Rate(table._options, table._decisions),
        }
        if winners:
            metrics["tie"] = len(winners) > 1
            if leads := table._leads:
                metrics["lead_changes"] = table._lead_changes
                metrics["comeback"] = {*winners}.isdisjoint(leads[(len(leads) - 1) // 2])
        if type(scores[0]) is not tuple:
            for seat, name in self._score_names:
                metrics[name] = scores[seat]
        elif not winners:
            # A solitaire has no wins to be judged by.
            metrics["score_1"] = scores[0][0]
        if table._records:
            metrics |= table._records
        return Played(winners, metrics, table._choosers, {}, offered, tuple(table._records))

    def _fault(self, error: BaseException, seed: int) -> PrintkitError:
        bots = self._bots if len(set(self._bots)) > 1 else self._bots[:1]
        again = (
            f"To repeat it, {'keep the changed values and ' * self._changed}simulate with "
            f"--seed {seed} --players {len(self._bots)} --bots {','.join(bots)}"
        )
        start = getattr(getattr(self._program.play, "__code__", None), "co_firstlineno", 0)
        return fault_in(*self._program.rules, error, f"{again} --trace", start)


# Does a seed settle a game? Seeds, workers and `search` all rest on that.


_GAMES = 12
_IMPORTS_RANDOM = re.compile(r"\bfrom +random +import\b|\bimport +[\w., ]*\brandom\b")
_OWN_CHANCE = (
    "this draws on Python's `random`, so no game can be replayed. Take all chance from table.roll and "
    "table.shuffle, or in a bot from view.random, and keep no state outside play()."
)


def check_repeatable(design: Design, rules: RulesFile, bots: Sequence[str], seed: int) -> None:
    """Plays the first games in order, and then backwards in a fresh run of the file."""
    quick = ["random" if playouts_of(bot) else bot for bot in bots]

    def stories(numbers: Iterable[int], past_faults: bool) -> dict[int, list[Any]]:
        match, found = ScriptedMatch(design, rules, quick, seed, quiet=True), dict[int, list[Any]]()
        for number in numbers:
            story = found[number] = []
            try:
                story.append(match.play(number, story.append))
            except PrintkitError as error:
                # The run itself reports it, if it plays this game.
                story.append(str(error))
                if not past_faults:
                    break
        return found

    before = random.getstate()
    first = stories(range(_GAMES), past_faults=False)
    # Another thread may have drawn on it meanwhile, so a change alone proves nothing.
    if random.getstate() != before and _IMPORTS_RANDOM.search(rules.source):
        raise InputError(rules.file, _OWN_CHANCE)
    if first != stories(reversed(first), past_faults=True):
        raise InputError(rules.file, UNREPEATABLE)
