"""Sets up seeded games between bots, plays and tallies them, and estimates the error of a figure."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Real
from random import Random
from statistics import NormalDist
from typing import Any, NamedTuple, TypedDict

from printkit.core.errors import Finding, InputError, fail_on_errors, shorten, suggest
from printkit.core.units import Words, split_words
from printkit.design.model import Design
from printkit.games.analysis.differences import reading_warnings, unaccepted, without_paths
from printkit.games.analysis.playability import judged
from printkit.games.engine import Ask, Game, Log, Outcome, Rate
from printkit.games.registry import engine_of
from printkit.games.scripted.match import (
    BOTS,
    Played,
    ScriptedMatch,
    check_repeatable,
    metric_titles,
    playouts_of,
)
from printkit.games.scripted.script import Program, RulesFile, read_rules_file

# Seeded games between bots, and the tally of their outcomes.


class Estimate(TypedDict):
    """A mean over games and its standard error, which one game cannot give."""

    mean: float
    se: float | None


class Match:
    """Each game has a seed of its own, so it is the same game wherever and whenever it is played."""

    def __init__(self, game: Game, bots: Sequence[str], seed: int) -> None:
        self._game = game
        self._bots = [game.bots[name](game) for name in bots]
        self._seed = seed
        self._checked = False

    def play(self, number: int, log: Log | None = None, person: tuple[int, Ask] | None = None) -> Outcome:
        bots = self._bots
        if person:
            bots = [*bots[: person[0]], self._game.person_bot(person[1]), *bots[person[0] + 1 :]]
        # `Random` drops the sign of an integer, and takes a text whole.
        outcome = self._game.play(bots, Random(f"{self._seed}/{number}"), log)
        if not self._checked:
            self._check(outcome)
        # Outcomes are tallied some games later, by when an engine may have refilled what it gave.
        return Outcome(tuple(outcome.winners), dict(outcome.metrics), getattr(outcome, "table", None))

    def _check(self, outcome: Any) -> None:
        """An engine that is being written gets its first outcome wrong, if any."""
        seats = range(len(self._bots))
        try:
            self._checked = all(seat in seats for seat in outcome.winners) and all(
                isinstance(value, Real | Rate) or hasattr(value, "dtype")
                for value in outcome.metrics.values()
            )
        except (AttributeError, TypeError):
            self._checked = False
        if not self._checked:
            raise InputError(
                f"{self._game.design.file}, rules.engine",
                f"a game ended in {shorten(repr(outcome), 120)}. The engine must return an Outcome: "
                "the winners' seats from 0, and metrics that are numbers.",
            )


class GameTally:
    """How often each value came up. Counts add exactly, so figures do not depend on the order of games."""

    def __init__(self) -> None:
        self.games = 0
        self.winners: Counter[tuple[int, ...]] = Counter()
        self.metrics: dict[str, Counter[Any]] = defaultdict(Counter)
        # By winners: the games that had each of `Played.choosers`.
        self.choosers: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        self.searched: Counter[tuple[str, str]] = Counter()
        # By an item's mark: the games in which it was among a seat's options.
        self.offered: Counter[int] = Counter()
        # The names of the designer's own metrics.
        self.recorded: set[str] = set()

    def add(self, outcomes: Sequence[Outcome | Played]) -> None:
        """A `Counter` counts a whole column far sooner than it does each value in turn."""
        self.games += len(outcomes)
        self.winners.update([outcome.winners for outcome in outcomes])
        rows: dict[tuple[str, ...], list[Iterable[Any]]] = defaultdict(list)
        choices: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for outcome in outcomes:
            rows[tuple(outcome.metrics)].append(outcome.metrics.values())
            if isinstance(outcome, Played):
                choices[outcome.winners] += outcome.choosers.values()
                self.offered.update(outcome.offered)
                self.recorded.update(outcome.recorded)
                if outcome.searched:
                    self.searched.update(outcome.searched)
        for names, values in rows.items():
            _add_counts(self.metrics, zip(names, zip(*values, strict=True), strict=True))
        _add_counts(self.choosers, choices.items())

    def merge(self, other: "GameTally") -> None:
        self.games += other.games
        self.winners.update(other.winners)
        self.searched.update(other.searched)
        self.offered.update(other.offered)
        self.recorded.update(other.recorded)
        _add_counts(self.metrics, other.metrics.items())
        _add_counts(self.choosers, other.choosers.items())

    def win_share(self, seat: int) -> Estimate:
        shares: Counter[float] = Counter()
        for winners, games in self.winners.items():
            shares[1 / len(winners) if seat in winners else 0.0] += games
        return figure(shares)

    def win_shares(self, players: int) -> list[Estimate]:
        """Empty for a solitaire."""
        return [self.win_share(seat) for seat in range(players)] if any(self.winners) else []

    def figures(self) -> dict[str, Estimate]:
        return {name: figure(counts) for name, counts in self.metrics.items()}

    def truths(self) -> list[str]:
        """The metrics that are true or false, and whose means are therefore shares of the games."""
        return [name for name, counts in self.metrics.items() if all(type(value) is bool for value in counts)]


def _add_counts(own: dict[Any, Counter[Any]], more: Iterable[tuple[Any, Iterable[Any]]]) -> None:
    for name, values in more:
        own[name].update(values)


def figure(counts: Mapping[Any, int]) -> Estimate:
    """The ratio estimate. A plain number is a rate with one chance, for which this is the usual mean."""
    rates = [(*(value if isinstance(value, Rate) else (value, 1)), count) for value, count in counts.items()]
    games, all_chances = sum(counts.values()), sum(chances * count for _, chances, count in rates) or 1
    mean = math.fsum(events * count for events, _, count in rates) / all_chances
    squares = math.fsum((events - mean * chances) ** 2 * count for events, chances, count in rates)
    return {"mean": mean, "se": math.sqrt(squares * games / (games - 1)) / all_chances if games > 1 else None}


# Who plays what: a design, its variant, the bots and the seed, checked and ready to send to a worker.


_OWN_VARIANT = "standard"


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

    def match(self) -> "Match | ScriptedMatch | RotatingMatch":
        if self.rotated:
            return RotatingMatch(self)
        if self.rules:
            return ScriptedMatch(self.design, self.rules, self.bots, self.seed)
        return Match(engine_of(self.design).variants[self.variant](self.design), self.bots, self.seed)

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

    def skill_bots(self) -> tuple[str, str]:
        """A strong bot and a weak one. The strong one is any `search` that has a seat already."""
        if self.rules:
            return next(filter(playouts_of, self.bots), "search"), "random"
        if bots := engine_of(self.design).variants[self.variant].skill_bots:
            return bots
        raise InputError(
            "--skill", "this variant has no strong and weak bot to compare. Leave the option out."
        )


class RotatingMatch:
    """Winners are told by their bot's place in the lineup, and not by their seat."""

    def __init__(self, lineup: Lineup) -> None:
        bots = lineup.bots
        self._matches = [
            lineup._replace(bots=bots[-shift:] + bots[:-shift], rotated=False).match()
            for shift in range(len(bots))
        ]

    def play(
        self, number: int, log: Log | None = None, person: tuple[int, Ask] | None = None
    ) -> Outcome | Played:
        seats = len(self._matches)
        outcome = self._matches[number % seats].play(number, log, person)
        return outcome._replace(winners=tuple(sorted((seat - number) % seats for seat in outcome.winners)))


def line_up(
    design: Design, variant: str | int | None, players: int | None, bots: Words | None, seed: int, trust: bool
) -> Lineup:
    """Raises `CheckFailed` for a design that cannot be played."""
    noticed = warning_lines(design, reading_warnings(design))
    if rules := read_rules_file(design, trust):
        name = _variant(design, [_OWN_VARIANT], variant)
        names = _bot_names([*BOTS, *Program(rules, quiet=True).bots], bots, searching=True)
        design, seated = _seated(design, name, None, players, names)
        check_repeatable(design, rules, seated, seed)
        return Lineup(design, name, rules, seated, seed, noticed)
    variants = engine_of(design).variants
    game = variants[name := _variant(design, variants, variant)]
    design, seated = _seated(design, name, game, players, _bot_names(game.bots, bots))
    fail_on_errors(findings := judged(game, design, lambda game: game.findings()))
    noticed += warning_lines(design, unaccepted(design, findings))
    return Lineup(design, name, None, seated, seed, noticed)


def warning_lines(design: Design, findings: list[Finding]) -> tuple[str, ...]:
    return tuple(without_paths(design, str(finding)) for finding in findings)


def _variant(design: Design, variants: Collection[str], asked: str | int | None) -> str:
    for name in variants:
        if asked is None or name.lower() == str(asked).strip().lower():
            return name
    raise InputError(
        "--variant", f'{design.name} has no variant "{shorten(asked)}". {suggest(asked, variants)}'
    )


def _bot_names(bots: Collection[str], asked: Words | None, searching: bool = False) -> list[str]:
    known = {name.lower(): name for name in bots}
    words = split_words(asked or ())
    for word in words:
        if word.lower() not in known and not (searching and playouts_of(word)):
            raise InputError("--bots", f'this variant has no bot "{shorten(word)}". {suggest(word, bots)}')
    return [known.get(word.lower(), word.lower()) for word in words] or [next(iter(bots))]


def _seated(
    design: Design, variant: str, game: type[Game] | None, players: int | None, bots: list[str]
) -> tuple[Design, tuple[str, ...]]:
    """The design for its number of players, and a bot for each."""
    if players is None and len(bots) == 1:
        design = game.seated(design) if game else design
        return design, tuple(bots * design.players)
    count, where = (len(bots), "--bots") if players is None else (players, "--players")
    seats = game.seats if game else None
    least, most = seats or design.player_range
    if not least <= count <= most:
        wanted = f"{least} to {most} players" if least < most else f"{most} player{'s' * (most > 1)}"
        name, remedy = (variant, "") if seats else ("this game", ", or game.players")
        raise InputError(where, f"{name} is for {wanted}, not {count}. Change that{remedy}.")
    if len(bots) not in (1, count):
        raise InputError(
            "--bots", f"{len(bots)} bots cannot fill {count} seats. Name one for all, or one for each seat."
        )
    return design.for_players(count), tuple(bots * (count // len(bots)))


def verdict(winners: tuple[int, ...]) -> list[str]:
    """The last line of a game's story. A solitaire has none."""
    seats = " and ".join(str(seat + 1) for seat in winners)
    return (
        [f"Seat {seats} wins." if len(winners) == 1 else f"Seats {seats} share the win."] if winners else []
    )


# How far a figure may be out by chance alone.


# Fewer games than this support no claim that two figures differ.
FEWEST_GAMES = 10


class Share(Estimate):
    """A share of the wins, with its 95% interval."""

    low: float
    high: float


def reach(claims: int = 1, risk: float = 0.05, games: float = math.inf) -> float:
    """The standard errors that chance passes with only this `risk`, in any of so many `claims`.

    It is Bonferroni's bound, with Fisher's first term towards Student's t where the games are few.
    """
    normal = NormalDist().inv_cdf(1 - risk / 2 / max(claims, 1))
    return normal * (1 + (normal**2 + 1) / (4 * max(games - 1, 1)))


def interval(share: float, games: int, claims: int = 1) -> tuple[float, float]:
    """Wilson's, which does not shrink to nothing at 0 of 5. Split ties only make it too wide."""
    spread = reach(claims) ** 2 / games
    middle = (share + spread / 2) / (1 + spread)
    half = math.sqrt(max(0.0, spread * share * (1 - share)) + spread**2 / 4) / (1 + spread)
    return max(0.0, min(share, middle - half)), min(1.0, max(share, middle + half))


def with_interval(share: Estimate, games: int, looks: int = 1) -> Share:
    """`looks` is how often a run that stops on what it sees may have been judged."""
    low, high = interval(share["mean"], games, looks)
    return {"mean": share["mean"], "se": share["se"], "low": low, "high": high}


def share_error(share: Estimate, games: int) -> float:
    """A share's standard error. One that is 0% or 100% so far has not varied, and yet is not certain."""
    if 0 < share["mean"] < 1:
        return share["se"] or 0
    low, high = interval(share["mean"], games)
    return (high - low) / reach()


def differ(one: Estimate, other: Estimate, games: int, claims: int = 1) -> bool:
    """Is the gap more than chance?"""
    if games < FEWEST_GAMES or one["se"] is None or other["se"] is None:
        return False
    gap = abs(one["mean"] - other["mean"])
    return gap > gap_margin(one, other, games, claims) + 1e-9


def gap_margin(one: Estimate, other: Estimate, games: int, claims: int = 1) -> float:
    """How far the gap between two figures may be out by chance."""
    return reach(claims, games=games) * math.hypot(one["se"] or 0, other["se"] or 0)
