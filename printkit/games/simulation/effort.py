"""How many games a run plays by default: fewer where each game is more work.

The work is counted and never timed, so a command plays the same games on every machine. Its unit is about a
millisecond of a common processor.
"""

from printkit.core.errors import PrintkitError
from printkit.games.registry import engine_of
from printkit.games.scripted.bots import RANDOM, read_bot
from printkit.games.scripted.match import ScriptedMatch
from printkit.games.simulation.lineup import Lineup

GAMES = 1000
# The work that a default run may take.
BUDGET = 120_000
_FEWEST = 2
_PILOT_GAMES = 4
# The work of one round of a loop in `game.py`, of a choice and of each of its options.
_LOOP = 0.0004
_CHOICE = 0.01
_OPTION = 0.002
_TRAINED_CHOICE = 0.04
_TRAINED_OPTION = 0.006
# A playout is this much more work than a plain game, as it is checked against what the seat saw.
_REPLAY = 1.5
# A search that starts from a bot seldom needs more than this share of its playouts.
_PLAYOUTS_USED = 0.3


def affordable_games(lineup: Lineup, budget: float = BUDGET) -> int:
    """The games that fit in that much work."""
    return max(_FEWEST, int(budget / game_work(lineup)))


def default_games(lineup: Lineup) -> int:
    """What `compare` and `tune` play, and `simulate` at first."""
    return min(GAMES, affordable_games(lineup))


def game_work(lineup: Lineup) -> float:
    """The work of one game with these bots."""
    if lineup.rules is None:
        game = engine_of(lineup.design).variants[lineup.variant](lineup.design)
        return sum(game.work(bot) for bot in lineup.bots)
    own_bots = lineup.own_bots()
    names = [read_bot(bot, own_bots) for bot in lineup.bots]
    bases = [name.base or RANDOM for name in names]
    pilot = ScriptedMatch(lineup.design, lineup.rules, bases, 0, lineup.weights(), quiet=True)
    choices = 0.0
    options = 0.0
    for number in range(_PILOT_GAMES):
        try:
            played = pilot.play(number)
        except PrintkitError:
            # The run itself reports it, if it meets such a game.
            continue
        choices += played.choices / _PILOT_GAMES
        options += played.options / _PILOT_GAMES

    plain = pilot.program.loops / _PILOT_GAMES * _LOOP + (choices + 1) * _CHOICE + options * _OPTION
    trained = choices * _TRAINED_CHOICE + options * _TRAINED_OPTION
    work = plain
    for name in names:
        if name.learns:
            work += trained / len(names)
        playouts = name.playouts * _PLAYOUTS_USED if name.base else name.playouts
        work += choices / len(names) * playouts * (plain * _REPLAY + trained * name.learns)
    return work
