"""printkit against Typst, as whole processes run in turn. Needs the `bench` extra, on Linux or macOS."""

import argparse
import compileall
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import printkit

PRINTKIT = [sys.executable, "-m", "printkit"]
TYPST = [
    sys.executable,
    "-c",
    "import sys, typst; source, output, fonts = sys.argv[1:]; "
    "typst.compile(source, output=output, font_paths=[fonts], ignore_system_fonts=True)",
]
ILLUSTRATED = {"painted": 60, "photos": 36, "drawn": 200, "persian": 1_000}
DECKS = [*ILLUSTRATED.items(), *((job, cards) for cards in (1_000, 10_000) for job in ("hex", "poker"))]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    processor: float


def measure(*command: str | Path) -> Cost:
    """The memory is the peak of the command's largest process, and the processor time that of them all."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    messages = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{command} failed: {messages.decode()}")
    mebibytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, mebibytes, usage.ru_utime + usage.ru_stime)


def median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def write_deck(folder: Path, job: str, cards: int) -> None:
    import pymupdf_fonts
    from illustrated import write_illustrated
    from jobs import write_job

    (write_illustrated if job in ILLUSTRATED else write_job)(folder, job, cards)
    (folder.parent / "fonts").mkdir()
    for name in "figo", "figbo":
        (folder.parent / f"fonts/{name}.ttf").write_bytes(pymupdf_fonts.myfont(name))


@contextlib.contextmanager
def deck(job: str, cards: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        # Elsewhere, as a command's peak memory starts from that of the process that runs it.
        with ProcessPoolExecutor(1) as other:
            other.submit(write_deck, folder := Path(scratch, job), job, cards).result()
        yield folder


def build(folder: Path, *flags: str, cached: bool = False) -> Cost:
    """Into an empty folder, and with an empty cache unless `cached`."""
    os.environ["PRINTKIT_CACHE"] = str(folder.parent / "cache")
    for name in ["out"] if cached else ["out", "cache"]:
        shutil.rmtree(folder.parent / name, ignore_errors=True)
    return measure(*PRINTKIT, "build", folder, "-o", folder.parent / "out", *flags)


def rebuild(folder: Path) -> Cost:
    """After an edit to the table's last cell."""
    table = folder / "cards.csv"
    before = table.read_bytes()
    table.write_bytes(before.rstrip() + b" 2\r\n")
    cost = build(folder, cached=True)
    table.write_bytes(before)
    return cost


def pdf_bytes(folder: Path) -> int:
    return (folder.parent / "out" / folder.name / "cards.pdf").stat().st_size


def compare(job: str, cards: int, runs: int) -> str:
    ours, again, theirs = [], [], []
    with deck(job, cards) as folder:
        their_pdf = folder.parent / "typst.pdf"
        for _ in range(runs):
            ours.append(build(folder))
            size = pdf_bytes(folder) / 1e6
            if job in ILLUSTRATED:
                again.append(rebuild(folder))
            theirs.append(measure(*TYPST, folder / "cards.typ", their_pdf, folder.parent / "fonts"))
        their_size = their_pdf.stat().st_size / 1e6
    (seconds, memory, work), (their_seconds, their_memory, their_work) = median(ours), median(theirs)
    rebuilt = f"{median(again).seconds:.2f} s = {median(again).seconds / seconds:.2f}" if again else ""
    return (
        f"| {cards:,} {job} | {seconds:.2f} / {their_seconds:.2f} s = {seconds / their_seconds:.2f} "
        f"| {work:.1f} / {their_work:.1f} s | {rebuilt} | {memory:.0f} / {their_memory:.0f} MiB | "
        f"{size:.1f} / {their_size:.1f} MB |"
    )


def tenfold(job: str, cards: int) -> str:
    with deck(job, cards) as folder:
        seconds, memory, _ = build(folder)
        return (
            f"| {cards:,} {job} | {seconds:.1f} s | {memory:.0f} MiB | {pdf_bytes(folder) / 2**20:,.0f} MiB |"
        )


def commands(runs: int) -> Iterator[str]:
    def row(name: str, costs: list[Cost]) -> str:
        return f"| {name} | {median(costs).seconds:.2f} s | {median(costs).mebibytes:.0f} MiB |"

    yield row("`printkit --help`", [measure(*PRINTKIT, "--help") for _ in range(runs)])
    with deck("hex", 1) as folder:
        yield row("One hex card", [build(folder) for _ in range(runs)])
    with deck("painted", 200) as folder:
        games = [*PRINTKIT, "build", "hexged", "heckmeck", "--no-cache", "-o", folder.parent / "games"]
        yield row("`printkit build hexged heckmeck`", [measure(*games) for _ in range(runs)])
        for flags in ["--format", "png"], ["--format", "tts"], ["--image-dpi", "150"]:
            yield row(f"200 painted, `{' '.join(flags)}`", [build(folder, *flags)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=int, nargs="?", default=5)
    parser.add_argument("--only", nargs="+", metavar="JOB", help="compare just these jobs")
    parser.add_argument(
        "--tenfold", action="store_true", help="also build decks of ten times the size (5 GB of disk)"
    )
    options = parser.parse_args()
    # As pip does when it installs a wheel.
    compileall.compile_dir(Path(printkit.__file__).parent, quiet=1)
    print(
        "| Cards | Time, printkit / Typst | Processor time | Rebuild | Peak memory | PDF size "
        "|\n|---|---|---|---|---|---|"
    )
    for job, cards in DECKS:
        if job in (options.only or [job]):
            print(compare(job, cards, options.runs), flush=True)
    if not options.only:
        print("\n| Command | Time | Peak memory |\n|---|---|---|", *commands(options.runs), sep="\n")
    if options.tenfold:
        print("\n| Cards | Time | Peak memory | PDF size |\n|---|---|---|---|")
        for job, cards in ILLUSTRATED.items():
            if job in (options.only or [job]):
                print(tenfold(job, 10 * cards), flush=True)


if __name__ == "__main__":
    main()
