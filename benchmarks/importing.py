"""Times `printkit import` on PDFs of vector cards, nine different ones to a page.

Usage: python benchmarks/importing.py [--pages 20 200] [--old PATH/TO/ANOTHER/printkit]
"""

import argparse
import contextlib
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

WORDS = "draw discard each other player takes one two coins from the river before your next turn".split()


def write_cards(path: Path, pages: int) -> None:
    chance = random.Random(1)
    canvas = Canvas(str(path))
    for number in range(9 * pages):
        canvas.saveState()
        canvas.translate((10.5 + 63 * (number % 3)) * mm, (16.5 + 88 * (number // 3 % 3)) * mm)
        canvas.setFillColorRGB(0.9, 0.85, 0.7)
        canvas.rect(0, 0, 63 * mm, 88 * mm, fill=1)
        for _ in range(12):
            canvas.setFillColorRGB(chance.random(), chance.random(), chance.random())
            canvas.circle(chance.uniform(12, 51) * mm, chance.uniform(45, 65) * mm, 7 * mm, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.setFont("Helvetica-Bold", 14)
        canvas.drawString(5 * mm, 78 * mm, f"Card {number + 1}")
        canvas.setFont("Helvetica", 9)
        for line in range(5):
            canvas.drawString(5 * mm, (28 - 4.5 * line) * mm, " ".join(chance.sample(WORDS, 5)))
        canvas.restoreState()
        if number % 9 == 8:
            canvas.showPage()
    canvas.save()


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(program: list[str], pdf: Path) -> str:
    """The time on the clock, the processor's time, and the most memory of all its processes together."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        used_before = processor_seconds()
        process = psutil.Popen([*program, "import", str(pdf), folder], stdout=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
        if process.returncode:
            sys.exit("The import failed.")
        clock = time.perf_counter() - started
        used = processor_seconds() - used_before
        return f"{clock:6.1f} s, {used:6.1f} s of processor, {peak / 2**20:4.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[20, 200])
    parser.add_argument("--old", help="another printkit, to time on the first number of pages")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for pages in arguments.pages:
            pdf = Path(folder, f"{pages}.pdf")
            write_cards(pdf, pages)
            if arguments.old and pages == arguments.pages[0]:
                print(f"{pages:4} pages, old: {measure([arguments.old], pdf)}", flush=True)
            print(f"{pages:4} pages, new: {measure([sys.executable, '-m', 'printkit'], pdf)}", flush=True)


if __name__ == "__main__":
    main()
