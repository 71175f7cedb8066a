"""What a rules engine gives printkit, and how it reads its rule values and pieces from a design."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache, partial
from random import Random
from typing import Any, ClassVar, NamedTuple

from printkit.core import units
from printkit.core.errors import Finding, InputError, Place, Where, faults_at
from printkit.design.components import Component
from printkit.design.items import Item
from printkit.design.model import Design

# Engines take these three from here. They are defined in `design` so that `faces` can draw them.
from printkit.design.tableau import Mark as Mark
from printkit.design.tableau import Placed as Placed
from printkit.design.tableau import Tableau as Tableau
from printkit.games.view import Ask as Ask
from printkit.games.view import Choice, Host, Option, Question, View, Viewer, phrase

# Takes one line of a game's story.
Log = Callable[[str], None]
# By name: each makes a bot from the game.
Bots = Mapping[str, Callable[[Any], Any]]

# The checks and a booklet's examples ask for the same numbers of players, and each reads the design anew.
for_players = lru_cache(maxsize=8)(Design.for_players)


class IllegalMove(Exception):
    """A bot broke a rule. That is a fault in the bot, not in the design."""


class Rate(NamedTuple):
    """A metric such as busts per turn. Over many games it is all the events over all the chances."""

    events: int
    chances: int


class Held(NamedTuple):
    """A card that chance brought to a seat's hand, and whether that seat played it."""

    component: str
    id: str
    seat: int
    is_played: bool


class Outcome(NamedTuple):
    """`winners` are seats from 0: several in a tie, none in a solitaire. `table` draws the final position.

    Each metric is a number, a truth value or a `Rate`. Reports make their figures of cards from `held`.
    """

    winners: tuple[int, ...]
    metrics: Mapping[str, Any]
    table: Callable[[], Tableau] | None = None
    held: Sequence[Held] = ()


class Game(ABC):
    """One variant's rules, for one design and `design.players` seats. It keeps nothing between games.

    Every build makes one, so the constructor is quick. It raises `InputError` for what it cannot read.
    """

    # The first is the default, and plays the trial games of `check`.
    bots: ClassVar[Bots]
    # The least and most players, if they are not the design's.
    seats: ClassVar[tuple[int, int] | None] = None
    # For `--skill`: a strong bot, and the weak one that fills the other seats.
    skill_bots: ClassVar[tuple[str, str] | None] = None
    # What reports call its metrics. One with no title goes by its name.
    metric_titles: ClassVar[Mapping[str, str]] = {}
    # The metrics that reports give as percentages, besides those that are true or false.
    share_metrics: ClassVar[tuple[str, ...]] = ()

    def __init__(self, design: Design) -> None:
        self.design = design

    @classmethod
    def seated(cls, design: Design) -> Design:
        """The design for the nearest number of players that this variant takes."""
        least, most = cls.seats or (design.players, design.players)
        return design.for_players(min(max(design.players, least), most))

    def findings(self) -> list[Finding]:
        """What reasoning shows, in a few milliseconds. A game with an error is never played."""
        return []

    def trial_findings(self, outcomes: Iterator[Outcome]) -> list[Finding]:
        """What a few seeded games show. Each is played when it is asked for."""
        next(outcomes)
        return []

    def work(self, bot: str) -> float:
        """About the milliseconds that a seat of this bot adds to a game. It bounds a default run."""
        return 1.0

    def person_bot(self, ask: Ask) -> Any:
        """For `play`: a bot whose choices a person makes. They read the game's log, too."""
        raise InputError(
            Place(self.design.file).at("rules", "engine"), "this engine has no seat for a person."
        )

    @abstractmethod
    def play(self, bots: Sequence[Any], rng: Random, log: Log | None = None) -> Outcome:
        """One whole game, by `rng` alone. Raises `CheckFailed` rather than go on for ever."""

    def play_hosted(self, host: Host, bots: Sequence[Any], rng: Random, log: Log | None = None) -> Outcome:
        """One game with the host's people in it. By default they get `person_bot`'s words as buttons.

        The bots' choices are not recorded here, so a replay asks them again.
        """

        def tell(line: str) -> None:
            host.tell(lambda _: phrase("line", text=line), reveals=True)

        seated = list(bots)
        for seat in host.people:
            seated[seat] = self.person_bot(partial(_ask_through, host, seat))
        outcome = self.play(seated, rng, log or tell)
        host.finish(lambda _: View())
        return outcome

    def hosted_players(self, host: Host, bots: Sequence[Any]) -> list[Any]:
        """By seat: its bot, a `person_bot` at a terminal, or None for a person at a page."""
        players = list(bots)
        for seat in host.people:
            players[seat] = self.person_bot(host.ask) if host.ask else None
        return players


def _ask_through(host: Host, seat: int, question: str, options: Sequence[str]) -> int:
    def describe(viewer: Viewer) -> View:
        if viewer != seat:
            return View()
        return View(question=Question(question, [Option(words=[option]) for option in options]))

    decide = partial(host.ask, question, options) if host.ask else None
    return host.choose(Choice(seat, len(options), describe, decide))


class OddsOption(NamedTuple):
    """One part of a position: `--name` on the command line, and a keyword in Python."""

    name: str
    metavar: str
    help: str


_Examples = Callable[[Design], dict[str, Any]]
_PositionOdds = Callable[[Design, Mapping[str, Sequence[str]]], dict[str, Any]]


@dataclass(frozen=True)
class Engine:
    """The first of `variants` is the main game. `odds` takes a position, as lists of words by name."""

    variants: Mapping[str, type[Game]]
    examples: _Examples | None = None
    odds: _PositionOdds | None = None
    odds_options: Sequence[OddsOption] = ()


def leaders(scores: Sequence[Any]) -> tuple[int, ...]:
    """The seats that share the best score."""
    best = max(scores)
    if type(scores) is list and scores.count(best) == 1:
        return (scores.index(best),)
    return tuple([seat for seat, score in enumerate(scores) if score == best])


# Reading an engine's rule values and pieces from a design.


def check_limit(count: int, limit: int, things: str, where: Where) -> None:
    """More than this can be printed, but not played or solved."""
    if count > limit:
        raise InputError(
            where, f"{count:,} {things} are past the limit of {limit:,} that are played. Use fewer."
        )


def rule_place(design: Design, key: str) -> Place:
    """Where a key of `[rules]` is, for a message."""
    return Place(design.file).at("rules", key)


def whole_rule(design: Design, key: str, default: int, least: int = 1) -> int:
    """A value of `[rules]` that must be a whole number."""
    with faults_at(rule_place(design, key)):
        return units.whole(design.rules.get(key, default), least)


def flag_rule(design: Design, key: str) -> bool:
    """A value of `[rules]` that is true or false, and false if it is missing."""
    with faults_at(rule_place(design, key)):
        return units.flag(design.rules.get(key, False))


def misspelt_rules(design: Design, known: Collection[str]) -> list[Finding]:
    """`[rules]` takes any key, so a slip would leave the engine with its default in silence."""
    unset = [key for key in known if key not in design.rules]
    findings = []
    for key in design.rules:
        near = get_close_matches(key, unset, n=1, cutoff=0.8)
        if near and key not in known:
            message = f'the engine ignores this key. Did you mean "{near[0]}"?'
            findings.append(Finding("warning", rule_place(design, key), message, "idle-rule"))
    return findings


def needed_component(design: Design, name: str, shape: str | None = None) -> Component:
    """A component that the engine cannot play without."""
    if name not in design.components:
        raise InputError(
            rule_place(design, "engine"),
            f'this engine plays with "{name}", and there is no such component. Add [components.{name}].',
        )
    component = design.components[name]
    if shape and component.shape.kind != shape:
        raise InputError(
            component.place.at("shape"), f'the engine cannot play with these. Make it "{shape}".'
        )
    return component


def needed_field(item: Item, name: str) -> object:
    """A field that the engine cannot play without."""
    if name not in item.fields:
        raise InputError(item.place, f'the engine needs a field "{name}". Add it, or rename a column.')
    return item.fields[name]


def whole_field(item: Item, name: str) -> int:
    """A needed field that must be a whole number."""
    with faults_at(item.place.in_column(name)):
        return units.whole(needed_field(item, name))
