"""Times the engines and game.py, on one core. Usage: python benchmarks/games.py [--baselines DIR]

DIR may hold heckmeck_simple.py and hexged_random.py: yardsticks that each hard-code one game for four
players, and take the number of games as their argument.
"""

import argparse
import os
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import printkit
from printkit.games.simulation.lineup import line_up

RULEBOOKS = runpy.run_path(str(Path(__file__).parents[1] / "tests/games/scripted/rulebooks.py"))
SIMULATIONS = [
    ("heckmeck --players 4 --bots simple", 8_000, "heckmeck_simple.py"),
    ("hexged --players 4 --bots random", 2_000, "hexged_random.py"),
    ("heckmeck --players 2 --bots optimal", 150, None),
    ("hexged --players 4 --bots greedy", 40, None),
]


def plain_pig(rng: Random) -> int:
    scores, seat = [0, 0], 0
    while True:
        turn = 0
        while (face := rng.choice([1, 2, 3, 4, 5, 6])) > 1:
            turn += face
            if scores[seat] + turn >= 100:
                return seat
            if rng.choice(["roll", "hold"]) == "hold":
                scores[seat] += turn
                break
        seat = 1 - seat


def plain_high_card(rng: Random) -> int:
    deck = list(range(1, 19))
    rng.shuffle(deck)
    hands, scores = [[deck.pop() for _ in range(3)] for _ in range(4)], [0] * 4
    for _ in range(2):
        for seat, hand in enumerate(hands):
            card = rng.choice(hand)
            hand.remove(card)
            scores[seat] += card
    return scores.index(max(scores))


def plain_tricks(rng: Random) -> int:
    deck = list(range(1, 53))
    rng.shuffle(deck)
    hands, tricks, leader = [sorted(deck[seat::4]) for seat in range(4)], [0] * 4, 0
    while hands[leader]:
        trick: list[tuple[int, int]] = []
        for seat in [*range(leader, 4), *range(leader)]:
            following = [card for card in hands[seat] if trick and card % 4 == trick[0][0] % 4]
            card = rng.choice(following or hands[seat])
            hands[seat].remove(card)
            trick.append((card, seat))
        _, leader = max(play for play in trick if play[0] % 4 == trick[0][0] % 4)
        tricks[leader] += 1
    return tricks.index(max(tricks))


# The rules, the highest card and its copies, the players, and the games to time.
RANDOM = [
    ("PIG", (1, 1), 2, 4_000, plain_pig),
    ("HIGH_CARD", (18, 1), 4, 20_000, plain_high_card),
    ("TRICKS", (52, 1), 4, 2_000, plain_tricks),
]
SEARCH = [("DUEL", (8, 2), 2, 60), ("HIGH_CARD", (18, 1), 4, 60), ("TRICKS", (52, 1), 4, 2)]


def seconds(*arguments: object) -> float:
    """Processor time, which other work on the machine disturbs least. Windows gives only the clock's."""
    before, started = sum(os.times()[2:4]), time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - before or time.perf_counter() - started


def time_engines(runs: int, baselines: Path | None) -> None:
    for job, games, yardstick in SIMULATIONS:
        ours, theirs = [], []
        # In turn, so that a busy spell slows both.
        for _ in range(runs):
            ours.append(seconds("-m", "printkit", "simulate", *job.split(), "--games", games, "--jobs", 1))
            if yardstick and baselines:
                theirs.append(seconds(baselines / yardstick, games))
        beside = f", {min(ours) / min(theirs):.1f} x a plain loop's time" if theirs else ""
        print(f"simulate {job}: {games / min(ours):,.0f} games a second{beside}", flush=True)


def time_own_rules(runs: int, folder: str) -> None:
    def design(name: str, cards: tuple[int, int], players: int) -> printkit.Design:
        return printkit.load(
            RULEBOOKS["write_game"](folder, RULEBOOKS[name], RULEBOOKS["numbered"](*cards), players)
        )

    for name, cards, players, games, plain in RANDOM:
        loaded, ours, theirs, rng = design(name, cards, players), [], [], Random(1)
        # These runs are short, and a ratio needs a quiet spell for both.
        for _ in range(2 * runs):
            started = time.process_time()
            printkit.simulate(loaded, games=games, trust=True)
            ours.append((between := time.process_time()) - started)
            wins = [0] * players
            for _ in range(games):
                wins[plain(rng)] += 1
            theirs.append(time.process_time() - between)
        cost = min(ours) / min(theirs)
        print(f"{name}, random: {games / min(ours):,.0f} games a second, {cost:.1f} x a plain loop's time")
    for name, cards, players, games in SEARCH:
        bots = ["search:100", *["random"] * (players - 1)]
        match, rates = line_up(design(name, cards, players), None, None, bots, 1, True).match(), []
        for _ in range(runs):
            started = time.process_time()
            choices = sum(match.play(number).searched["choices", ""] for number in range(games))
            rates.append(100 * choices / (time.process_time() - started))
        print(f"{name}, search: {max(rates):,.0f} playouts a second", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baselines", type=Path, metavar="DIR")
    parser.add_argument("--runs", type=int, default=2, help="the best of this many counts")
    parser.add_argument("--only", choices=("engines", "own"), help="the bundled engines, or game.py")
    options = parser.parse_args()
    if options.only != "own":
        time_engines(options.runs, options.baselines)
    if options.only != "engines":
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PRINTKIT_CONFIG_DIR"] = folder
            time_own_rules(options.runs, folder)


if __name__ == "__main__":
    main()
