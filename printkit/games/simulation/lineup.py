"""Who plays what: a design, its variant, the bots and the seed, checked and ready to send to a worker."""

import re
from collections.abc import Collection, Mapping, Sequence
from numbers import Real
from random import Random
from typing import Any, NamedTuple, TypedDict

from printkit.core.errors import Finding, InputError, Place, counted, fail_on_errors, shorten, suggest
from printkit.core.units import Words, split_words
from printkit.design.components import Component
from printkit.design.model import Design
from printkit.games.analysis.differences import reading_warnings, unaccepted, without_paths
from printkit.games.analysis.playability import judged
from printkit.games.engine import Game, Log, Outcome, Rate
from printkit.games.played import CardKey, Cause, Played, follows_cards, item_key
from printkit.games.registry import engine_of
from printkit.games.scripted.bots import RANDOM, SEARCH, read_bot
from printkit.games.scripted.match import ScriptedMatch, check_repeatable, metric_titles
from printkit.games.scripted.script import Program, RulesFile, read_rules_file
from printkit.games.scripted.trained import Weights
from printkit.games.simulation.tally import GameTally
from printkit.games.view import Host

BEST = "best"
_OWN_VARIANT = "standard"


class Match:
    """Each game has a seed of its own, so it is the same game wherever and whenever it is played."""

    def __init__(self, game: Game, bots: Sequence[str], seed: int, host: Host | None = None) -> None:
        self._host = host
        self._game = game
        self._bots = [game.bots[name](game) for name in bots]
        self._seed = seed
        self._checked = False

    def play(self, number: int, log: Log | None = None) -> Played:
        """The game of that number, for a tally."""
        outcome = self.outcome(number, log)
        offered: list[CardKey] = []
        taken: list[CardKey] = []
        choosers: dict[CardKey, int] = {}
        trials: dict[tuple[Cause, CardKey, int], tuple[int, int]] = {}
        is_followed = follows_cards(number)
        for component, item_id, seat, is_played in outcome.held:
            key = item_key(component, item_id)
            offered.append(key)
            if is_played:
                taken.append(key)
                choosers[key] = choosers.get(key, 0) | 1 << seat
            if is_followed:
                copies = trials.get(("held", key, seat), (0, 0))[0] + 1
                trials["held", key, seat] = copies, copies
        winners, metrics, table, _ = outcome
        return Played(winners, metrics, offered, taken, choosers, number=number, trials=trials, table=table)

    def outcome(self, number: int, log: Log | None = None) -> Outcome:
        """The game of that number, as the engine ends it."""
        bots = list(self._bots)
        # `Random` drops the sign of an integer, and takes a text whole.
        rng = Random(f"{self._seed}/{number}")
        if self._host:
            outcome = self._game.play_hosted(self._host, bots, rng, log)
        else:
            outcome = self._game.play(bots, rng, log)
        if not self._checked:
            self._check(outcome)
        # Outcomes are tallied some games later, by when an engine may have refilled what it gave.
        return Outcome(tuple(outcome.winners), dict(outcome.metrics), outcome.table, outcome.held)

    def _check(self, outcome: Any) -> None:
        """An engine that is being written gets its first outcome wrong, if any."""
        seats = range(len(self._bots))
        try:
            has_seats = all(seat in seats for seat in outcome.winners)
            has_numbers = all(map(_is_metric, outcome.metrics.values()))
            self._checked = isinstance(outcome, Outcome) and has_seats and has_numbers
        except (AttributeError, TypeError):
            self._checked = False
        if not self._checked:
            raise InputError(
                Place(self._game.design.file).at("rules", "engine"),
                f"a game ended in {shorten(repr(outcome), 120)}. The engine must return an Outcome: "
                "the winners' seats from 0, and metrics that are numbers.",
            )


def _is_metric(value: Any) -> bool:
    return isinstance(value, Real | Rate) or hasattr(value, "dtype")


class Policy(TypedDict):
    """What a `trained` bot learnt in so many games, and whether its choices came with figures in `about`."""

    weights: Weights
    games: int
    has_about: bool


class MetricLabels(TypedDict):
    """`truths` are true or false, and `shares` are shown as percentages. `titles` are the engine's own."""

    truths: list[str]
    shares: list[str]
    titles: dict[str, str]


class Lineup(NamedTuple):
    """`rules` are the design's own, if it has any. If `rotated`, the bots move on a seat with each game."""

    design: Design
    variant: str
    rules: RulesFile | None
    bots: tuple[str, ...]
    seed: int
    warnings: tuple[str, ...] = ()
    rotated: bool = False
    # By the name of each `trained` bot. `ladder.prepared` fills it.
    policies: Mapping[str, Policy] = {}

    def match(self) -> "Match | ScriptedMatch | RotatingMatch":
        """Something to play its games with."""
        if self.rotated:
            return RotatingMatch(self)
        if self.rules:
            return ScriptedMatch(self.design, self.rules, self.bots, self.seed, self.weights())
        return Match(engine_of(self.design).variants[self.variant](self.design), self.bots, self.seed)

    def play_hosted(self, host: Host, log: Log | None = None) -> Played:
        """Its first game, with every choice passing through the host."""
        if not self.rules:
            game = engine_of(self.design).variants[self.variant](self.design)
            return Match(game, self.bots, self.seed, host).play(0, log)
        # Its zones need all that draws a piece, which a simulation's workers do not.
        from printkit.games.scripted.hosted import HostedMatch

        match = HostedMatch(self.design, self.rules, self.bots, self.seed, self.weights(), host)
        return match.play(0, log, (min(host.people), host.ask) if host.ask else None)

    def metric_labels(self, tally: GameTally) -> MetricLabels:
        """A metric that the designer records keeps their name for it, whatever an engine means by that."""
        shares = tally.truths()
        if self.rules:
            titles = metric_titles(self.design.players)
        else:
            game = engine_of(self.design).variants[self.variant]
            titles = dict(game.metric_titles)
            shares += [name for name in game.share_metrics if name in tally.metrics]
        titled = [name for name in tally.metrics if name in titles and name not in tally.recorded]
        return {"truths": tally.truths(), "shares": shares, "titles": {name: titles[name] for name in titled}}

    def weights(self) -> dict[str, Weights]:
        """By the name of each `trained` bot."""
        return {name: policy["weights"] for name, policy in self.policies.items()}

    def own_bots(self) -> list[str]:
        """The bots that the designer or the engine defines."""
        if self.rules:
            return list(Program(self.rules, quiet=True).bots)
        return list(engine_of(self.design).variants[self.variant].bots)

    def plays_for_points(self) -> bool:
        """Is the game about scores rather than wins?"""
        return self.rules is not None and Program(self.rules, quiet=True).plays_for_points

    def fields_read(self, component: Component) -> list[str]:
        """Those that can bear on a game. A table may also hold a total, or what is only printed."""
        fields = list(component.items[0].fields) if component.items else []
        if self.rules is None:
            return fields
        computed = self.design.written.components[component.name].fields
        words = set(re.findall(r"\w+", f"{self.rules.source} {computed} {dict(self.design.rules)}"))
        return [field for field in fields if field in words]

    def weak_bot(self) -> str:
        """The one that the others are measured against."""
        if self.rules:
            return RANDOM
        game = engine_of(self.design).variants[self.variant]
        return game.skill_bots[1] if game.skill_bots else next(iter(game.bots))

    def strong_bot(self) -> str:
        """The one that `--skill` leads with: for a `game.py`, any `search` that has a seat already."""
        if self.rules:
            searches = [bot for bot in self.bots if bot.startswith(SEARCH)]
            return searches[0] if searches else SEARCH
        bots = engine_of(self.design).variants[self.variant].skill_bots
        if bots is None:
            raise InputError(
                "--skill", "this variant has no strong and weak bot to compare. Leave the option out."
            )
        return bots[0]


class RotatingMatch:
    """Winners and the first score are told by their bot's place in the lineup, and not by their seat."""

    def __init__(self, lineup: Lineup) -> None:
        self._matches = []
        for shift in range(len(lineup.bots)):
            bots = lineup.bots[-shift:] + lineup.bots[:-shift]
            self._matches.append(lineup._replace(bots=bots, rotated=False).match())

    def play(self, number: int, log: Log | None = None) -> Played:
        """The game of that number, without the cards."""
        seats = len(self._matches)
        shift = number % seats
        played = self._matches[shift].play(number, log)
        winners = sorted((seat - shift) % seats for seat in played.winners)
        metrics = dict(played.metrics)
        if f"score_{shift + 1}" in metrics:
            metrics["score_1"] = metrics[f"score_{shift + 1}"]
        return Played(tuple(winners), metrics, (), (), {}, searched=played.searched)


def line_up(
    design: Design, variant: str | int | None, players: int | None, bots: Words | None, seed: int, trust: bool
) -> Lineup:
    """Raises `CheckFailed` for a design that cannot be played. `ladder.prepared` then readies its bots."""
    warnings = warning_lines(design, reading_warnings(design))
    rules = read_rules_file(design, trust)
    if rules:
        name = _variant(design, [_OWN_VARIANT], variant)
        own_bots = Program(rules, quiet=True).bots
        design, seated = _seated(design, name, None, players, _script_bots(own_bots, bots))
        quick_bots = [bot if bot in own_bots else RANDOM for bot in seated]
        check_repeatable(design, rules, quick_bots, seed)
        return Lineup(design, name, rules, seated, seed, warnings)
    variants = engine_of(design).variants
    name = _variant(design, variants, variant)
    game = variants[name]
    design, seated = _seated(design, name, game, players, _engine_bots(game.bots, bots))
    findings = judged(game, design, lambda game: game.findings())
    fail_on_errors(findings)
    warnings += warning_lines(design, unaccepted(design, findings))
    return Lineup(design, name, None, seated, seed, warnings)


def warning_lines(design: Design, findings: list[Finding]) -> tuple[str, ...]:
    """Findings as a report may hold them."""
    return tuple(without_paths(design, str(finding)) for finding in findings)


def _variant(design: Design, variants: Collection[str], asked: str | int | None) -> str:
    for name in variants:
        if asked is None or name.lower() == str(asked).strip().lower():
            return name
    raise InputError(
        "--variant", f'{design.name} has no variant "{shorten(asked)}". {suggest(asked, variants)}'
    )


def _script_bots(own_bots: Collection[str], asked: Words | None) -> list[str]:
    spellings = {name.lower(): name for name in own_bots}
    names = []
    for word in split_words(asked or ()):
        if word.lower() != BEST:
            read_bot(word, own_bots)
        names.append(spellings.get(word.lower(), word.lower()))
    return names or [RANDOM]


def _engine_bots(bots: Collection[str], asked: Words | None) -> list[str]:
    spellings = {BEST: BEST} | {name.lower(): name for name in bots}
    names = []
    for word in split_words(asked or ()):
        if word.lower() not in spellings:
            remedy = suggest(word, [*bots, BEST])
            raise InputError("--bots", f'this variant has no bot "{shorten(word)}". {remedy}')
        names.append(spellings[word.lower()])
    return names or [next(iter(bots))]


def _seated(
    design: Design, variant: str, game: type[Game] | None, players: int | None, bots: list[str]
) -> tuple[Design, tuple[str, ...]]:
    """The design for its number of players, and a bot for each."""
    if players is None and len(bots) == 1:
        design = game.seated(design) if game else design
        return design, tuple(bots * design.players)
    count = len(bots) if players is None else players
    seats = game.seats if game else None
    least, most = seats or design.player_range
    if not least <= count <= most:
        where = "--bots" if players is None else "--players"
        wanted = f"{least} to {most} players" if least < most else counted(most, "player")
        if seats:
            raise InputError(where, f"{variant} is for {wanted}, not {count}. Change that.")
        raise InputError(where, f"this game is for {wanted}, not {count}. Change that, or game.players.")
    if len(bots) not in (1, count):
        raise InputError(
            "--bots", f"{len(bots)} bots cannot fill {count} seats. Name one for all, or one for each seat."
        )
    return design.for_players(count), tuple(bots * (count // len(bots)))


def verdict(winners: tuple[int, ...]) -> list[str]:
    """The last line of a game's story. A solitaire has none."""
    seats = " and ".join(str(seat + 1) for seat in winners)
    if len(winners) > 1:
        return [f"Seats {seats} share the win."]
    return [f"Seat {seats} wins."] if winners else []
