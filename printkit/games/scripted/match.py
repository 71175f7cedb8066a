"""Plays seeded games of a design's own rules, and checks that a seed settles a game."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from random import Random
from typing import TYPE_CHECKING, Any

from printkit.core import limits
from printkit.core.errors import InputError, PrintkitError
from printkit.design.model import Design
from printkit.games.engine import Ask, Log, Rate, leaders
from printkit.games.played import CardKey, Played, follows_cards
from printkit.games.scripted.bots import BotName, read_bot
from printkit.games.scripted.cards import CardFollower, Odds
from printkit.games.scripted.features import OptionReader
from printkit.games.scripted.pieces import EVERYONE, GamePiece
from printkit.games.scripted.referee import (
    Narrator,
    Observer,
    OwnBot,
    Picker,
    Referee,
    ViewingBot,
    ask_person,
    describe,
)
from printkit.games.scripted.rollouts import RolloutSearch
from printkit.games.scripted.script import FAULTS, Program, RulesFile, fault_in
from printkit.games.scripted.search import UNREPEATABLE, Search, TreeSearch
from printkit.games.scripted.table import Draws, PlayTable, Supply, checked_scores, points_of, seeded_draws
from printkit.games.scripted.trained import TrainedBot, Weights

if TYPE_CHECKING:
    from printkit.games.scripted.learning import Experience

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


def metric_titles(players: int) -> dict[str, str]:
    """What reports call the metrics that every `game.py` has."""
    scores = {f"score_{seat}": f"Score of seat {seat}" for seat in range(1, players + 1)}
    return _METRIC_TITLES | scores


class SearchRecord(Observer):
    """By option: how often `search` was "offered" it, had "taken" it, and a random pick is "expected" to."""

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.counts: Counter[tuple[str, str]] = Counter()

    def sees_choice(self, chooser: int, options: list[Any], index: int, secret: bool) -> None:
        if not chooser & self.seats or len(options) == 1:
            return
        for place, option in enumerate(options):
            if isinstance(option, str) or (isinstance(option, GamePiece) and option._seen & chooser):
                name = describe(option)
                self.counts["offered", name] += 1
                self.counts["expected", name] += CERTAIN // len(options)
                self.counts["taken", name] += place == index


class Seats:
    """Who plays in one game. `pickers` and `odds` are by seat, as a bit mask."""

    def __init__(self) -> None:
        self.pickers: dict[int, Picker] = {}
        self.odds: dict[int, Odds] = {}
        self.observers: list[Observer] = []
        self.searches: list[Search] = []

    def add(self, seat: int, pick: Picker, odds: Odds = lambda: None) -> None:
        self.pickers[1 << seat] = pick
        self.odds[1 << seat] = odds


class ScriptedMatch:
    """Each game has a seed of its own, so it is the same game wherever and whenever it is played.

    `policies` holds the weights of each `trained` bot, by its name.
    """

    def __init__(
        self,
        design: Design,
        rules: RulesFile,
        bots: Sequence[str],
        seed: int,
        policies: Mapping[str, Weights] | None = None,
        quiet: bool = False,
    ) -> None:
        self.program = Program(rules, quiet)
        self._design = design
        self._supply = Supply(design)
        self._names = bots
        self._seed = seed
        self._policies = policies or {}
        self._deliberate_bots: dict[int, BotName] = {}
        for seat, name in enumerate(bots):
            bot = read_bot(name, self.program.bots)
            if bot.base or bot.playouts:
                self._deliberate_bots[seat] = bot
        # A game of dice alone need not pay for following its cards.
        self._has_pieces = bool(re.search(r"\b(deck|pieces)\b", rules.source))
        self._score_names = [(seat, f"score_{seat + 1}") for seat in range(design.players)]

    @cached_property
    def _replay_program(self) -> Program:
        """Replays run in the midst of a real game, and must not share its globals."""
        return Program(self.program.rules, quiet=True)

    @cached_property
    def _reader(self) -> OptionReader:
        return OptionReader(self._design)

    def play(self, number: int, log: Log | None = None, person: tuple[int, Ask] | None = None) -> Played:
        """With a `person` in a seat, the log tells only what that seat sees."""
        seed = self._seed + number * _SEED_STRIDE
        draws = seeded_draws(seed)
        follows = self._has_pieces and follows_cards(number)
        if not (self._deliberate_bots or log or person or follows):
            return self._run(PlayTable(self._supply, draws), seed, log)[0]

        seats = self._seat_everyone(seed, person)
        if log:
            seats.observers.append(Narrator(log, 1 << person[0] if person else EVERYONE))
        follower = CardFollower(seats.odds)
        if follows:
            seats.observers.append(follower)
        record = SearchRecord(sum(search.memory.seats for search in seats.searches))
        if seats.searches:
            seats.observers.append(record)
        referee = Referee(draws, seats.pickers, seats.observers)
        played, scores = self._run(self._table(draws, referee), seed, log)

        for search in seats.searches:
            record.counts.update({("choices", ""): search.choices, ("lost", ""): search.lost})
        points = [points_of(score, tie_breaks=False) for score in scores]
        return played._replace(searched=record.counts, number=number, trials=follower.finish(), points=points)

    def practise(self, numbers: Iterable[int], weights: Weights) -> "Experience":
        """Games of a `trained` bot against itself, with what it needs to learn from them."""
        # Only training needs numpy.
        from printkit.games.scripted.learning import Experience, GameNotes, LearningBot

        experience = Experience()
        for number in numbers:
            seed = self._seed + number * _SEED_STRIDE
            notes = GameNotes(experience, self._supply.players)
            seats = Seats()
            for seat in range(self._supply.players):
                rng = Random(f"{seed}/{seat}")
                bot = LearningBot(self.program, self._supply, self._reader, weights, seat, rng)
                bot.notes = notes
                seats.add(seat, bot.pick)
                seats.observers.append(bot)
            draws = seeded_draws(seed)
            referee = Referee(draws, seats.pickers, [*seats.observers, notes])
            table = PlayTable(self._supply, draws, referee)
            notes.finish(self._scores(table, lambda: "This happened while `trained` was learning the game."))
            experience.choices += table._decisions
            experience.options += table._options
        return experience

    def _table(self, draws: Draws, referee: Referee) -> PlayTable:
        return PlayTable(self._supply, draws, referee)

    def _seat_everyone(self, seed: int, person: tuple[int, Ask] | None) -> Seats:
        seats = Seats()
        if person:
            seat, ask = person
            seats.add(seat, partial(ask_person, ask, seat))
        for seat, name in self._deliberate_bots.items():
            if 1 << seat not in seats.pickers:
                self._seat_bot(seats, seat, name, Random(f"{seed}/{seat}"))
        return seats

    def _seat_bot(self, seats: Seats, seat: int, name: BotName, rng: Random) -> None:
        search: Search
        if not name.base:
            search = TreeSearch(self._replay_program, self._supply, seat, name.playouts, rng)
        else:
            bot = self._bot(self.program, name, seat, rng)
            seats.observers.append(bot)
            if not name.playouts:
                seats.add(seat, bot.pick, lambda: bot.odds)
                return
            make_bot = partial(self._bot, self._replay_program, name)
            search = RolloutSearch(self._replay_program, self._supply, name.playouts, bot, make_bot)
        seats.searches.append(search)
        seats.observers.append(search.memory)
        seats.add(seat, search.pick)

    def _bot(self, program: Program, name: BotName, seat: int, rng: Random) -> ViewingBot:
        if name.learns:
            return TrainedBot(program, self._supply, self._reader, self._policies[name.base], seat, rng)
        return OwnBot(program, name.base, self._supply, seat, rng)

    def _scores(self, table: PlayTable, again: Callable[[], str]) -> Sequence[Any]:
        """Plays a game. `again` says how to repeat it, after a fault."""
        self.program.rewind()
        try:
            scores = checked_scores(self.program.play(table), table.players, "play() must return")
            # Tie-breaks that cannot be compared are a fault of the rules too.
            if type(scores[0]) is tuple:
                leaders(scores)
        except (PrintkitError, BrokenPipeError):
            raise
        except FAULTS as error:
            code = getattr(self.program.play, "__code__", None)
            raise fault_in(*self.program.rules, error, again(), code.co_firstlineno if code else 0) from error
        return scores

    def _run(self, table: PlayTable, seed: int, log: Log | None) -> tuple[Played, Sequence[Any]]:
        offered: list[CardKey] = []
        table._offered = offered
        scores = self._scores(table, partial(self._how_to_repeat, seed))
        winners = leaders(scores) if len(scores) > 1 else ()
        if log:
            log(f"Scores: {describe(scores)}")
        metrics: dict[str, Any] = {
            "decisions": table._decisions,
            "options": Rate(table._options, table._decisions),
        }
        if winners:
            metrics["tie"] = len(winners) > 1
        if winners and table._leads:
            halfway_leaders = table._leads[(len(table._leads) - 1) // 2]
            metrics["lead_changes"] = table._lead_changes
            metrics["comeback"] = set(winners).isdisjoint(halfway_leaders)
        if type(scores[0]) is not tuple:
            for seat, name in self._score_names:
                metrics[name] = scores[seat]
        elif not winners or self.program.plays_for_points:
            # There are no wins to judge these games by.
            for seat, name in self._score_names:
                metrics[name] = scores[seat][0]
        metrics |= table._records
        played = Played(
            winners,
            metrics,
            offered,
            table._taken,
            table._choosers,
            recorded=tuple(table._records),
            choices=table._decisions,
            options=table._options,
        )
        return played, scores

    def _how_to_repeat(self, seed: int) -> str:
        bots = self._names if len(set(self._names)) > 1 else self._names[:1]
        keep = "keep the changed values and " if self._design.overrides else ""
        options = f"--seed {seed} --players {len(self._names)} --bots {','.join(bots)} --trace"
        return f"To repeat it, {keep}simulate with {options}"


# Does a seed settle a game? Seeds, workers and `search` all rest on that.


_GAMES = 12
_IMPORTS_RANDOM = re.compile(r"\bfrom +random +import\b|\bimport +[\w., ]*\brandom\b")
_OWN_CHANCE = (
    "this draws on Python's `random`, so no game can be replayed. Take all chance from table.roll and "
    "table.shuffle, or in a bot from view.random, and keep no state outside play()."
)


def check_repeatable(design: Design, rules: RulesFile, bots: Sequence[str], seed: int) -> None:
    """Plays the first games in order, and then backwards in a fresh run of the file."""

    def stories(numbers: Iterable[int], past_faults: bool) -> dict[int, list[Any]]:
        match = ScriptedMatch(design, rules, bots, seed, quiet=True)
        found: dict[int, list[Any]] = {}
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
