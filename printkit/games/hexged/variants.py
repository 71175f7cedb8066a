"""Whole games of each variant, from a design."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from random import Random
from typing import Any, ClassVar

from printkit.core import limits
from printkit.core.errors import Finding, counted
from printkit.design.model import Design
from printkit.games.engine import (
    Ask,
    Bots,
    Game,
    Held,
    Log,
    Outcome,
    Rate,
    check_limit,
    leaders,
    misspelt_rules,
    needed_component,
    rule_place,
)
from printkit.games.hexged import blitz, pictures, pyramid, story, territory
from printkit.games.hexged.pieces import Deck, Hands, PartShape, colors_of, read_cards
from printkit.games.hexged.players import (
    CardPlayer,
    CarefulPyramid,
    GreedyBlitz,
    GreedyTerritory,
    PlainPyramid,
    RandomTerritory,
)
from printkit.games.hexged.screen import Screen, ScreenSeat
from printkit.games.hexged.settings import (
    RuleValues,
    blitz_findings,
    card_findings,
    read_settings,
    stone_findings,
    territory_findings,
)
from printkit.games.view import Host


class _CardGame(Game):
    metric_titles: ClassVar = {
        "tie": "Games with a shared win",
        "turns": "Turns in a game",
        "rounds": "Rounds in a game",
        "discards": "Cards discarded",
        "pile_empty": "Games that empty the pile",
        "reached_target": "Games that reach the target",
        "top_score": "Highest score",
        "stones_per_move": "Stones a move",
        "rows": "Complete rows",
        "placed": "Cards placed",
    }

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.cards = read_cards(design)
        self.settings = read_settings(design, colors_of(self.cards))

    @cached_property
    def deck(self) -> Deck:
        component = self.design.components["cards"]
        check_limit(component.pieces, limits.PLAYED_CARDS, "cards", component.place)
        copies = []
        for card in self.cards:
            copies += [card] * card.item.copies
        return Deck(copies)

    def person_bot(self, ask: Ask) -> CardPlayer:
        return CardPlayer(self.deck, ask)

    def play(self, bots: Sequence[Any], rng: Random, log: Log | None = None) -> Outcome:
        return self._play(bots, rng, log, None)

    def play_hosted(self, host: Host, bots: Sequence[Any], rng: Random, log: Log | None = None) -> Outcome:
        screen = Screen(self.design, self.deck, self.settings, host)
        seats = [
            ScreenSeat(screen, seat, player) for seat, player in enumerate(self.hosted_players(host, bots))
        ]
        outcome = self._play(seats, rng, log, screen)
        host.finish(screen.view)
        return outcome

    @abstractmethod
    def _play(self, bots: Sequence[Any], rng: Random, log: Log | None, screen: Screen | None) -> Outcome:
        """One game, whose state the `screen` is given to show."""


class _Race(_CardGame):
    """A variant in which players race to place their stones."""

    def trial_findings(self, outcomes: Iterator[Outcome]) -> list[Finding]:
        scores = []
        for outcome in outcomes:
            if outcome.metrics["reached_target"]:
                return []
            scores.append(outcome.metrics["top_score"])
        message = (
            f"nobody reached the target of {self.settings.target} in {len(scores)} trial games; the best was "
            f"{max(scores)}. Lower the target, or give the players more room and more cards that match."
        )
        return [Finding("warning", rule_place(self.design, "target"), message, "target-never-reached")]

    def _outcome(
        self,
        state: territory.Territory | blitz.Blitz,
        winners: tuple[int, ...],
        metrics: dict[str, Any],
        table: Callable[[], Any],
    ) -> Outcome:
        top = max(state.scores)
        ending = {"reached_target": top >= self.settings.target, "tie": len(winners) > 1, "top_score": top}
        laid = {pose // 6 for pose in state.layout.cards.values()}
        held = []
        for seat, cards in enumerate(state.hands.drawn):
            for card in cards:
                held.append(Held("cards", self.deck.cards[card].item.id, seat, card in laid))
        return Outcome(winners, metrics | ending, table, held)


class TerritoryGame(_Race):
    """Hexged 21: a race to grow a territory on a board that the players build."""

    bots: ClassVar[Bots] = {"greedy": lambda _: GreedyTerritory(), "random": lambda _: RandomTerritory()}
    skill_bots = ("greedy", "random")

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self._parts = needed_component(design, "parts", "polyhex")

    @cached_property
    def shape(self) -> PartShape:
        cells = self._parts.shape.cells
        where = self._parts.place
        check_limit(len(cells), limits.PLAYED_PART_CELLS, "cells", where.at("cells"))
        return PartShape(cells)

    def findings(self) -> list[Finding]:
        design = self.design
        settings = self.settings
        players = self.design.players
        shape = self.shape if len(self._parts.shape.cells) <= limits.PLAYED_PART_CELLS else None
        deal = f"dealing {settings.hand:,} each to {counted(players, 'player')}"
        return [
            *misspelt_rules(design, RuleValues._fields),
            *card_findings(design, self.cards, settings.hand * players, deal),
            *territory_findings(design, settings, shape),
            *stone_findings(design, settings.target),
        ]

    def work(self, bot: str) -> float:
        return self.settings.target * (0.45 if bot == "greedy" else 0.02)

    def set_up(
        self, bots: Sequence[territory.TerritoryBot], rng: Random, log: Log | None = None
    ) -> territory.Territory:
        """The board is built and the cards are dealt."""
        check_limit(self.settings.parts(len(bots)), limits.PLAYED_PARTS, "parts", self._parts.place)
        board = territory.build_board(self.shape, self.settings, bots, rng, log)
        hands = Hands(self.deck, self.deck.shuffled(rng), len(bots), self.settings.hand)
        return territory.Territory(self.deck, board, hands, self.settings)

    def _play(
        self, bots: Sequence[territory.TerritoryBot], rng: Random, log: Log | None, screen: Screen | None
    ) -> Outcome:
        state = self.set_up(bots, rng, log)
        if screen:
            screen.state = state
        state.open(bots, rng, log)
        early = len(state.hands.discards)
        while not state.over():
            state.play_round(bots, rng, log)
        metrics: dict[str, Any] = {
            "rounds": state.rounds,
            "discards": len(state.hands.discards) - early,
            "pile_empty": not state.hands.pile,
        }
        if log:
            log(story.standings(state.scores))
        table = partial(pictures.territory_table, self.design, state)
        return self._outcome(state, state.winners(log), metrics, table)


class BlitzGame(_Race):
    """Blitz: a race to match colours, with no board."""

    bots: ClassVar[Bots] = {"greedy": lambda _: GreedyBlitz()}
    seats = (1, limits.PLAYERS)

    def findings(self) -> list[Finding]:
        design = self.design
        return [
            *card_findings(design, self.cards, design.players + 2, f"a start for {design.players}"),
            *blitz_findings(design, self.settings, self.cards),
            *stone_findings(design, self.settings.target),
        ]

    def _play(
        self, bots: Sequence[blitz.BlitzBot], rng: Random, log: Log | None, screen: Screen | None
    ) -> Outcome:
        state = blitz.Blitz(self.deck, self.deck.shuffled(rng), len(bots), self.settings)
        if screen:
            screen.state = state
        if log:
            log(f"The dealer {story.card_move(self.deck, 0, state.layout.cards[0])}")
        while not state.over():
            state.play_turn(bots, rng, log)
        metrics = {"turns": state.turns, "stones_per_move": Rate(len(state.stones), state.turns)}
        if log:
            log(story.standings(state.scores))
        table = partial(pictures.blitz_table, self.design, state)
        return self._outcome(state, leaders(state.scores), metrics, table)


class PyramidGame(_CardGame):
    """Pyramid: a solitaire of ever longer rows."""

    bots: ClassVar[Bots] = {"careful": lambda _: CarefulPyramid(), "plain": lambda _: PlainPyramid()}
    seats = (1, 1)
    skill_bots = ("careful", "plain")

    def findings(self) -> list[Finding]:
        return list(card_findings(self.design, self.cards, 3, "a pyramid of two rows"))

    def trial_findings(self, outcomes: Iterator[Outcome]) -> list[Finding]:
        if any(outcome.metrics["rows"] > 1 for outcome in outcomes):
            return []
        message = "no trial game completed a second row. Add cards, or use fewer colours."
        return [Finding("warning", self.design.components["cards"].place, message, "target-never-reached")]

    def _play(
        self, bots: Sequence[pyramid.PyramidBot], rng: Random, log: Log | None, screen: Screen | None
    ) -> Outcome:
        state = pyramid.Pyramid(self.deck, self.deck.shuffled(rng))
        if screen:
            screen.state = state
        while not state.over():
            card = state.pile[-1]
            fits = state.layout.holes[state.next_cell] & self.deck.poses_of[card]
            state.play_card(bots[0], rng, log)
            if screen and not fits:
                screen.show_discard(card)
        if log:
            end = "No card can fill the next cell" if state.pile else "The pile is empty"
            log(f"{end}. Complete rows: {state.rows}")
        metrics = {"rows": state.rows, "placed": len(state.layout.cards)}
        return Outcome((), metrics, partial(pictures.pyramid_table, self.design, state))
