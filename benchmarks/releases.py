"""Everyday builds beside an earlier release, as whole processes run in turn. On Linux or macOS."""

import argparse
import compileall
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from cards import Cost, measure, median
from jobs import write_job

import printkit

# Takes a Python, a folder of its own and the number of the run.
Job = Callable[[str, Path, int], Cost]


def build(python: str, folder: Path, *arguments: str | Path) -> Cost:
    os.environ["PRINTKIT_CACHE"] = str(folder / "cache")
    # -P: or the earlier release would import the checkout that we stand in.
    return measure(python, "-P", "-m", "printkit", "build", *arguments, "-o", folder / "out")


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def one_card(python: str, folder: Path, run: int) -> Cost:
    write_job(emptied(folder) / "card", "hex", 1)
    return build(python, folder, folder / "card", "--no-box")


def both_games(python: str, folder: Path, run: int) -> Cost:
    return build(python, emptied(folder), "hexged", "heckmeck")


def honey_hill_again(python: str, folder: Path, run: int) -> Cost:
    """The cell is a card's points, which all three languages, the player aid and the booklets show."""
    design = folder / "honey-hill"
    if not design.exists():
        measure(python, "-P", "-m", "printkit", "new", design, "--from", "honey-hill")
        build(python, folder, design)
    rows = [line.split(",") for line in (design / "cards.csv").read_text("utf-8").splitlines()]
    column = rows[0].index("Points")
    # Another card each time, so that no run meets a game that was built before.
    rows[1 + run][column] = "2" if rows[1 + run][column] == "1" else "1"
    (design / "cards.csv").write_text("".join(",".join(row) + "\n" for row in rows), "utf-8")
    return build(python, folder, design)


def honey_hill_unchanged(python: str, folder: Path, run: int) -> Cost:
    if not folder.exists():
        honey_hill_again(python, folder, run)
    return build(python, folder, folder / "honey-hill")


JOBS: dict[str, Job] = {
    "One card, with `--no-box`": one_card,
    "Honey Hill again, after one cell changes": honey_hill_again,
    "Honey Hill again, unchanged": honey_hill_unchanged,
    "Both games, with nothing cached": both_games,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", help="the Python of an environment that has the earlier release")
    parser.add_argument("runs", type=int, nargs="?", default=5)
    options = parser.parse_args()
    # As pip does when it installs a wheel.
    compileall.compile_dir(Path(printkit.__file__).parent, quiet=1)
    print("| Job | Time, now / earlier | Processor time |\n|---|---|---|")
    for name, job in JOBS.items():
        ours, theirs = [], []
        with tempfile.TemporaryDirectory() as scratch:
            for run in range(options.runs):
                ours.append(job(sys.executable, Path(scratch, "now"), run))
                theirs.append(job(options.earlier, Path(scratch, "earlier"), run))
        now, earlier = median(ours), median(theirs)
        times = f"{now.seconds:.2f} / {earlier.seconds:.2f} s = {now.seconds / earlier.seconds:.2f}"
        print(f"| {name} | {times} | {now.processor:.1f} / {earlier.processor:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
