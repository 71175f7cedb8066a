"""Whole builds of a deck with art: the cores, the cache and the cap on resolution."""

import gc
import os
import random
import signal
import subprocess
import sys

import psutil
import pypdf
import pytest
from PIL import Image

import printkit
from printkit.building.outputs import sheet_files
from printkit.core import limits, workers
from printkit.faces.layers import results
from printkit.graphics import scene
from printkit.graphics.art import bitmaps, library
from tests.graphics.art.browser_samples import BLUR
from tests.graphics.art.samples import saved, svg

DESIGN = """
[game]
name = "Gallery"
players = 2
[print]
box = false
[components.cards]
shape = "rect"
size = [25.4, 25.4]
table = "cards.csv"
front = [{ type = "image", file = "art/{{ file }}", box = [0, 0, 25.4, 25.4] }]
"""


def noise(seed, mode):
    return Image.frombytes(mode, (200, 200), random.Random(seed).randbytes(200 * 200 * len(mode)))


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PRINTKIT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def deck(write_design, cache):
    files = {}
    for n in range(3):
        lines = "".join(f'<path d="M{k % 99} {n}l9 {k / 9}h3z" opacity=".5"/>' for k in range(400))
        files |= {
            f"{n}.png": saved(noise(n, "RGBA")),
            f"{n}.jpg": saved(noise(n, "RGB"), "JPEG"),
            f"{n}.svg": svg(lines),
            f"{n}.webp": saved(noise(n, "RGB"), "WEBP"),
        }
    files["blur.svg"] = svg(f'{BLUR}<circle r="50" filter="url(#f)"/>')
    table = "\n".join(["file", *files])
    return write_design(DESIGN, {f"art/{name}": data for name, data in files.items()} | {"cards.csv": table})


@pytest.fixture
def built(deck, tmp_path):
    def built(**options):
        result = printkit.build(deck, tmp_path / "out", **options)
        return {name: (result.folder / name).read_bytes() for name in result.files}

    return built


def keep_only(deck, *files):
    """For a test that needs few cards, since each kind of picture may start a process."""
    (deck / "cards.csv").write_text("\n".join(["file", *files]))


def test_the_same_bytes_on_any_number_of_cores(built, monkeypatch):
    results = []
    for cores in 1, 3:
        monkeypatch.setattr(workers, "cores", lambda most, cores=cores: cores)
        results.append(built(format="pdf,png", dpi=72, image_dpi=150, cache=False))
    assert results[0] == results[1]
    assert sum(name.endswith(".png") for name in results[0]) == 13


def test_the_cache_changes_no_byte_and_spares_the_work(built, cache, monkeypatch):
    expected = built(cache=False)
    assert not cache.exists()
    assert built() == expected
    with monkeypatch.context() as patched:
        patched.setattr(bitmaps, "_prepared", None)
        patched.setattr(workers, "in_subprocess", None)
        # Nothing stays in memory either.
        patched.setattr(library, "_HELD_BYTES", 0)
        assert built() == expected
    entries = sorted(cache.iterdir())
    sound = [path.read_bytes() for path in entries]
    for index, (path, data) in enumerate(zip(entries, sound, strict=True)):
        flipped = data[:-99] + bytes([data[-99] ^ 1]) + data[-98:]
        path.write_bytes([flipped, data[:99], b"", sound[index - 1]][index % 4])
    assert built() == expected


def test_a_cache_that_cannot_be_written_is_no_fault(built, deck, cache):
    keep_only(deck, "0.png", "0.svg")
    cache.write_text("a file")
    assert "cards.pdf" in built()


def test_a_changed_picture_is_not_taken_from_the_cache(built, deck):
    keep_only(deck, "1.svg")
    before, status = built(), (deck / "art/1.svg").stat()
    (deck / "art/1.svg").write_text((deck / "art/1.svg").read_text().replace("h3z", "h4z"))
    os.utime(deck / "art/1.svg", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert built()["cards.pdf"] != before["cards.pdf"]


def test_the_cache_drops_its_oldest_entries_and_nothing_else(cache, monkeypatch):
    monkeypatch.setattr(limits, "CACHE_BYTES", 3_500)
    cache.mkdir()
    (cache / "notes.txt").write_bytes(bytes(9_999))
    with workers.pool():
        for number in range(9):
            workers.cached((number,), lambda: bytes(1000))
            for path in cache.iterdir():
                os.utime(path, (0, path.stat().st_mtime - 10))
        assert len(list(cache.iterdir())) == 4
        assert workers.cached((8,), bytes) == bytes(1000)
        assert workers.cached((0,), bytes) == b""
    assert (cache / "notes.txt").exists()


def test_an_entry_makes_nothing_but_records(cache):
    with workers.pool():
        workers.cached(("key",), lambda: os.getcwd)
        assert workers.cached(("key",), lambda: "made again") == "made again"


@pytest.mark.parametrize("name", ["2.png", "2.jpg", "2.svg"])
def test_a_damaged_picture_is_refused_by_name(built, deck, name):
    keep_only(deck, "0.png", name)
    data = (deck / "art" / name).read_bytes()
    (deck / "art" / name).write_bytes(data[:5000] + data[5900:] if name == "2.png" else data[:-900])
    with pytest.raises(printkit.PrintkitError, match=f'"art/{name}": .*damaged'):
        built()


def test_image_dpi_caps_each_bitmap_and_enlarges_none(deck, tmp_path):
    def widths(**options):
        folder = printkit.build(deck, tmp_path / "out", **options).folder
        things = pypdf.PdfReader(folder / "cards.pdf").pages[0]["/Resources"]["/XObject"]
        return sorted(things[name]["/Width"] for name in things if "/Width" in things[name])

    assert widths() == [200] * 9 + [600]
    assert widths(image_dpi=300) == [200] * 9 + [300]
    assert widths(image_dpi=100) == [100] * 10


def test_a_very_large_pdf_gets_a_hint(deck, tmp_path, monkeypatch):
    keep_only(deck, "0.png", "1.png")
    monkeypatch.setattr(sheet_files, "_LARGE_BYTES", 100_000)
    for options, hints in ({}, 1), ({"image_dpi": 300}, 0):
        findings = printkit.build(deck, tmp_path / "out", **options).findings
        assert sum("--image-dpi" in each.message for each in findings if each.where == "cards.pdf") == hints


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_the_workers_of_a_script_with_no_main_guard(built, deck, tmp_path):
    before = built()
    (script := tmp_path / "make.py").write_text(
        "import sys, time, printkit\n"
        "def pause(done, total):\n"
        "    if done:\n"
        "        print('drawn', flush=True)\n"
        "        for _ in range(12_000):\n"
        "            time.sleep(0.05)\n"
        "printkit.build(*sys.argv[1:], cache=False, image_dpi=72, progress=pause)\n"
    )
    command = [sys.executable, script, deck, tmp_path / "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout.readline() == b"drawn\n"
        children = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert process.stdout.read() == b""
    assert children
    assert not any(child.is_running() for child in children)
    assert {name: (tmp_path / "out" / deck.name / name).read_bytes() for name in before} == before


def test_pictures_that_are_drawn_again_for_another_format_are_let_go(
    write_design, cache, tmp_path, monkeypatch
):
    monkeypatch.setattr(library, "_HELD_BYTES", 1)
    monkeypatch.setattr(results, "_MOST_WEIGHT", 1)
    files = {f"art/{n}.png": saved(noise(n, "RGB")) for n in range(30)}
    table = "\n".join(["file", *(f"{n}.png" for n in range(30))])
    alive = []

    def count(done, total):
        if done in (0, total):
            gc.collect()
            alive.append(sum(type(each) is scene.Image for each in gc.get_objects()))

    design = write_design(DESIGN, files | {"cards.csv": table})
    # So that each count passes over what other tests have left in memory.
    gc.freeze()
    try:
        printkit.build(design, tmp_path / "out", format="pdf,svg", progress=count)
    finally:
        gc.unfreeze()
    assert alive[-1] - alive[0] < 10
