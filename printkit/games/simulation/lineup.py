"""Who plays what: a design, its variant, the bots and the seed, checked and ready to send to a worker."""

from collections.abc import Collection, Sequence
from numbers import Real
from random import Random
from typing import Any, NamedTuple, TypedDict

from printkit.core.errors import Finding, InputError, Place, fail_on_errors, shorten, suggest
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
from printkit.games.simulation.tally import GameTally

_OWN_VARIANT = "standard"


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
                Place(self._game.design.file).at("rules", "engine"),
                f"a game ended in {shorten(repr(outcome), 120)}. The engine must return an Outcome: "
                "the winners' seats from 0, and metrics that are numbers.",
            )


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
    warnings = warning_lines(design, reading_warnings(design))
    if rules := read_rules_file(design, trust):
        name = _variant(design, [_OWN_VARIANT], variant)
        names = _bot_names([*BOTS, *Program(rules, quiet=True).bots], bots, searching=True)
        design, seated = _seated(design, name, None, players, names)
        check_repeatable(design, rules, seated, seed)
        return Lineup(design, name, rules, seated, seed, warnings)
    variants = engine_of(design).variants
    game = variants[name := _variant(design, variants, variant)]
    design, seated = _seated(design, name, game, players, _bot_names(game.bots, bots))
    fail_on_errors(findings := judged(game, design, lambda game: game.findings()))
    warnings += warning_lines(design, unaccepted(design, findings))
    return Lineup(design, name, None, seated, seed, warnings)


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
