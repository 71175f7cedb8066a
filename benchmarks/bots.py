"""Measures how well `trained` and `search` play, on one core and with nothing cached.

Usage: python benchmarks/bots.py [NAME ...] [--design FOLDER --rival BOT]

The names are those of the folders in bot_games/. With --design, your own game is measured against one of its
bots. Seats are alternated, and each figure comes with its 95% interval.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import printkit
from printkit.games.simulation.estimates import interval
from printkit.games.simulation.lineup import Lineup, line_up
from printkit.games.simulation.runner import GameRunner
from printkit.games.simulation.training import with_training

FOLDERS = Path(__file__).parent / "bot_games"
NAMES = ["pig", "noughts", "drafting", "trumps", "tiles"]
RUNNER = GameRunner(jobs=1, executor=None, scheduler=None, progress=None)


def lineup_of(folder: Path, players: int | None = None) -> Lineup:
    return line_up(printkit.load(folder), None, players, None, seed=1, trust=True)


def trained(lineup: Lineup, label: str) -> Lineup:
    started = time.process_time()
    lineup = with_training(RUNNER, lineup._replace(bots=("trained",)))
    games = lineup.policies["trained"]["games"]
    print(f"{label}: trained for {games:,} games in {time.process_time() - started:.0f} s", flush=True)
    return lineup


def duel(lineup: Lineup, bot: str, rival: str, games: int) -> None:
    players = lineup.design.players
    lineup = lineup._replace(bots=(bot, *[rival] * (players - 1)), rotated=True)
    started = time.process_time()
    (tally,) = RUNNER.play([(lineup, range(games))])
    seconds = (time.process_time() - started) / games
    share = tally.win_share(0)["mean"]
    low, high = interval(share, games)
    print(
        f"  {bot} against {rival}: {share:.1%} ({low:.1%} to {high:.1%}) of {games:,} games, "
        f"where {1 / players:.0%} is even; {seconds:.3g} s a game",
        flush=True,
    )


def measure_pig() -> None:
    lineup = trained(lineup_of(FOLDERS / "pig"), "pig")
    duel(lineup, "trained", "twenty", 4000)
    duel(lineup, "search+twenty", "twenty", 100)


def measure_noughts(games: int = 150) -> None:
    started = time.process_time()
    result = printkit.simulate(FOLDERS / "noughts", bots="perfect,search:1000", games=games, trust=True)
    seconds = (time.process_time() - started) / games
    lost = result["metrics"]["score_1"]["mean"]
    most = interval(lost, games)[1]
    print(
        f"noughts: search:1000, going second, loses {lost:.1%} (at most {most:.1%}); {seconds:.2g} s a game"
    )


def measure_hints(name: str) -> None:
    lineup = lineup_of(FOLDERS / name)
    assert lineup.rules
    unhinted = lineup.rules._replace(source=lineup.rules.source + "\ndel hints\n")
    plain = trained(lineup._replace(rules=unhinted), f"{name}, no hints")
    duel(plain, "trained", "random", 600)
    duel(plain, "trained", "simple", 600)
    duel(trained(lineup, f"{name}, with hints"), "trained", "simple", 600)


def measure_design(folder: Path, rival: str, search_games: int) -> None:
    lineup = trained(lineup_of(folder, players=2), folder.name)
    duel(lineup, "trained", rival, 600)
    duel(lineup, "trained", "trained", 100)
    duel(lineup, f"search+{rival}", rival, search_games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    parser.add_argument("--design", type=Path, metavar="FOLDER", help="a game for two, whose game.py is run")
    parser.add_argument("--rival", default="random", metavar="BOT")
    parser.add_argument("--search-games", type=int, default=40, metavar="N")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PRINTKIT_CONFIG_DIR"] = os.environ["PRINTKIT_CACHE"] = folder
        if options.design:
            measure_design(options.design, options.rival, options.search_games)
        for name in options.names or ([] if options.design else NAMES):
            if name == "pig":
                measure_pig()
            elif name == "noughts":
                measure_noughts()
            else:
                measure_hints(name)


if __name__ == "__main__":
    main()
