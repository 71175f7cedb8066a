"""A whole game, and whether a design allows one."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import ClassVar

from printkit.core import limits
from printkit.core.errors import CheckFailed, Finding, counted
from printkit.design.model import Design
from printkit.games.engine import Ask, Bots, Game, Log, Outcome, Rate, check_limit, misspelt_rules
from printkit.games.heckmeck import display
from printkit.games.heckmeck.pieces import WORM, Dice, read_tiles
from printkit.games.heckmeck.players import DicePlayer, Optimal, Simple
from printkit.games.heckmeck.rules import Bust, HeckmeckBot, TilePosition, Watcher, play_turn
from printkit.games.heckmeck.screen import Screen
from printkit.games.view import Host

# The bundled game takes about two turns for each tile.
_SLOW_TURNS_A_TILE = 20
_SLOW_REMEDY = "Add dice, or lower the tiles' numbers."


class Heckmeck(Game):
    """The game, played with a design's dice and tiles."""

    bots: ClassVar[Bots] = {
        "simple": lambda game: Simple(),
        "optimal": lambda game: Optimal(game.dice),
    }
    skill_bots = ("optimal", "simple")
    metric_titles: ClassVar = {"turns": "Turns in a game", "bust_rate": "Turns that bust"}
    share_metrics = ("bust_rate",)

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.dice = Dice(design)
        self.tiles = read_tiles(design)

    def check_limits(self) -> None:
        self.dice.check_limits()
        check_limit(len(self.tiles), limits.PLAYED_TILES, "tiles", self.design.components["tiles"].place)

    def findings(self) -> list[Finding]:
        return misspelt_rules(self.design, ["worm_value"]) + list(self._reach())

    def _reach(self) -> Iterator[Finding]:
        dice = self.dice
        where = self.dice.place.at("count")
        beyond = [tile.number for tile in self.tiles if tile.number > dice.best_total or not dice.count]
        if not beyond:
            return
        remedy = self._remedy(beyond[0], beyond[-1])
        cause = f"{counted(dice.count, 'die makes', 'dice make')} at most {dice.best_total}"
        if len(beyond) == len(self.tiles):
            effect = f"the lowest tile, {beyond[0]}, is out of reach and the game never ends"
            yield Finding("error", where, f"{cause}, so {effect}. {remedy}", "endless-game")
        else:
            tiles = (
                f"tile {beyond[0]} is" if len(set(beyond)) == 1 else f"tiles {beyond[0]} to {beyond[-1]} are"
            )
            yield Finding(
                "warning", where, f"{cause}, so {tiles} out of reach. {remedy}", "tile-out-of-reach"
            )

    def _remedy(self, lowest: int, highest: int) -> str:
        worm = self.dice.points[WORM]
        step = max(self.dice.points)
        if not step:
            return "Give the faces points, or lower the tiles' numbers."
        fewest, enough = (max(1, 1 - (worm - number) // step) for number in (lowest, highest))
        if enough > limits.DICE:
            return "Lower the tiles' numbers, or give the faces more points."
        nearer = f"{counted(fewest, 'die makes', 'dice make')} at most {worm + (fewest - 1) * step}"
        first = f" to reach every tile ({nearer})" if fewest < enough else ""
        return f"Use at least {counted(enough, 'die', 'dice')}{first}, or lower the tiles' numbers."

    def trial_findings(self, outcomes: Iterator[Outcome]) -> list[Finding]:
        turns = [outcome.metrics["turns"] for outcome in outcomes]
        mean = sum(turns) / len(turns)
        if mean <= _SLOW_TURNS_A_TILE * len(self.tiles):
            return []
        message = f"tiles are so hard to win that a game takes about {mean:,.0f} turns. {_SLOW_REMEDY}"
        return [Finding("warning", self.dice.place.at("count"), message, "slow-game")]

    def work(self, bot: str) -> float:
        turns = 2 * len(self.tiles) / self.design.players
        return turns * (0.008 * self.dice.count**2 if bot == "optimal" else 0.012)

    def person_bot(self, ask: Ask) -> HeckmeckBot:
        return DicePlayer(self.dice, ask)

    def play(self, bots: Sequence[HeckmeckBot], rng: Random, log: Log | None = None) -> Outcome:
        return self._play(bots, rng, log, None)

    def play_hosted(
        self, host: Host, bots: Sequence[HeckmeckBot], rng: Random, log: Log | None = None
    ) -> Outcome:
        screen = Screen(self.design, self.dice, self.hosted_players(host, bots), host, log)
        outcome = self._play([screen] * len(bots), rng, log, screen)
        host.finish(screen.view)
        return outcome

    def _play(
        self, bots: Sequence[HeckmeckBot], rng: Random, log: Log | None, screen: Screen | None
    ) -> Outcome:
        self.check_limits()
        dice = self.dice
        players = len(bots)
        table = TilePosition(self.tiles, players)
        roll = dice.roller(rng.random)
        watch: Watcher | None = partial(display.tell_roll, log, dice) if log else None
        if screen:
            watch = screen.watch
        turns = busts = 0
        while table.grill:
            if turns == limits.GAME_TURNS:
                message = f"a game had not ended at the limit of {turns:,} turns. {_SLOW_REMEDY}"
                raise CheckFailed([Finding("error", dice.place.at("count"), message, "endless-game")])
            seat = turns % players
            turns += 1
            if log:
                display.tell_start(log, table, seat, turns)
            result = play_turn(dice, table, seat, bots[seat], roll, watch)
            if type(result) is Bust:
                busts += 1
            if log:
                display.tell_end(log, result)
            if screen:
                screen.end_turn(result)
        if log:
            display.tell_scores(log, table)
        metrics = {"turns": turns, "bust_rate": Rate(busts, turns)}
        return Outcome(table.winners(), metrics, partial(display.final_table, self.design, table))
