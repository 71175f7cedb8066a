"""A simulated printer prints the test sheet, and a simulated person reads it from the PDF's geometry."""

import json
import math

import pdfplumber
import pytest
from shapely import LineString, Point, Polygon, affinity

from tests.reading import MM, page_sizes, page_texts, words
from tests.sheets.printed import build, deck, outlines, traced

PERFECT = "20,20,20,20,20,20,20,20"


class Printer:
    """Scales both sides about the page's middle. It shrinks, turns and shifts the back as well."""

    def __init__(self, flip, scale=(1, 1), shift=(0, 0), skew=0.0, shrink=1.0):
        self.flip, self.scale, self.shift, self.skew, self.shrink = flip, scale, shift, skew, shrink

    def front(self, shape, size):
        return affinity.scale(shape, *self.scale, origin=(size[0] / 2, size[1] / 2))

    def back(self, shape, size):
        """As seen through the front."""
        middle = (size[0] / 2, size[1] / 2)
        shape = affinity.scale(self.front(shape, size), self.shrink, self.shrink, origin=middle)
        shape = affinity.translate(affinity.rotate(shape, self.skew, origin=middle), *self.shift)
        return affinity.scale(shape, *((-1, 1) if self.flip == "long" else (1, -1)), origin=middle)


def shapes(pdf, page):
    with pdfplumber.open(pdf) as document:
        drawn = document.pages[page]
        lines = [LineString([(x * MM, y * MM) for x, y in line["pts"]]) for line in drawn.lines]
        curves = [curve["pts"] for curve in drawn.curves if len(curve["pts"]) > 2]
        return lines, [Polygon([(x * MM, y * MM) for x, y in points]) for points in curves]


def number_beside(dash, numbers):
    across = affinity.scale(affinity.rotate(dash, 90), 5, 5)
    return min(numbers, key=lambda pair: across.distance(pair[1]))[0]


def read_sheet(pdf, printer):
    """The options to type: rulers to a tenth of a millimetre, gauges to half a step."""
    size = page_sizes(pdf)[0]
    (front, _), (back, _) = shapes(pdf, 0), shapes(pdf, 1)
    across, down = (
        printer.front(line, size).length for line in sorted(front, key=lambda line: line.length)[-2:]
    )
    through = [printer.back(line, size) for line in back]
    labels = [
        (word.text, Point((word.left + word.right) / 2, (word.top + word.bottom) / 2)) for word in words(pdf)
    ]
    numbers = [(int(text), place) for text, place in labels if text.isdigit()]
    dashes = [line for line in front if line.length < 1.5]
    readings = []
    for letter in "ABCDEFGH":
        # The same letter heads a box to write in, nearer the middle of the page.
        places = (place for text, place in labels if text == letter)
        name = max(places, key=Point(size[0] / 2, size[1] / 2).distance)
        line = min(through, key=lambda line: line.centroid.distance(name))
        (miss, nearest), (other_miss, other) = sorted(
            ((line.distance(printer.front(dash.centroid, size)), dash) for dash in dashes),
            key=lambda pair: pair[0],
        )[:2]
        first, second = (number_beside(dash, numbers) for dash in (nearest, other))
        assert abs(first - second) == 1
        readings.append((first + second) / 2 if other_miss < 3 * miss else first)
    return ["--across", f"{across:.1f}", "--down", f"{down:.1f}", "--gauges", ",".join(map(str, readings))]


def calibrate(run, tmp_path, printer, *options):
    assert run("calibrate", "--duplex", printer.flip, *options).code == 0
    readings = read_sheet(tmp_path / "output/calibration.pdf", printer)
    saved = run("calibrate", "--save", "laser", "--duplex", printer.flip, *options, *readings)
    assert (saved.code, saved.err) == (0, "")
    return [float(step) for step in readings[-1].split(",")]


def faults(pdf, entry, printer):
    """On paper: how far a back is from its front, and a front from its true place."""
    size = page_sizes(pdf)[0]
    fronts = [printer.front(trim, size) for trim in traced(pdf, 0)]
    backs = [printer.back(trim, size) for trim in traced(pdf, 1)]
    assert len(fronts) > 5
    return tuple(
        max(front.hausdorff_distance(other) for front, other in zip(fronts, others, strict=True))
        for others in (backs, outlines(entry, 1))
    )


@pytest.mark.parametrize(
    ("printer", "measured_on", "paper", "shape"),
    [
        (Printer("long", (0.99, 1.008), (3.4, -2.1), 0.45, 0.997), "a4", "a4", "poker"),
        (Printer("short", (1.012, 0.985), (-2.6, 3.8), -0.5), "letter", "letter", "hex"),
        (Printer("long", (0.98, 0.98), (-4, -4), -0.3), "a4", "a3", "hex"),
        (Printer("short", (1, 0.994), (1.1, 0.7), 0.6), "a3", "letter", "poker"),
    ],
)
def test_what_the_sheet_reads_cancels_the_drift(
    run, tmp_path, write_design, printer, measured_on, paper, shape
):
    design = write_design(deck(shape, 18))
    options = {"paper": paper, "duplex": printer.flip, "box": False}
    calibrate(run, tmp_path, printer, "--paper", measured_on)
    pdf, entry = build(design, printer="Laser", **options)
    width, height = page_sizes(pdf)[0]
    assert width < height
    assert max(faults(pdf, entry, printer)) < 0.2
    assert min(faults(pdf, entry, Printer(printer.flip))) > 0.5


def test_a_corrected_sheet_reads_true_and_refines_a_profile(run, tmp_path, write_design):
    printer = Printer("long", (0.99, 1.01), (2.2, -3.1), 0.4)
    calibrate(run, tmp_path, Printer("long", (0.98, 1.0), (-1, -1), 0.1))
    assert max(abs(step - 20) for step in calibrate(run, tmp_path, printer, "--printer", "laser")) > 5
    assert max(faults(*build(write_design(deck("poker", 9)), printer="laser", box=False), printer)) < 0.2
    assert calibrate(run, tmp_path, printer, "--printer", "laser") == pytest.approx([20] * 8, abs=0.5)


@pytest.mark.parametrize(("flip", "other"), [("long", "short"), ("short", "long")])
def test_the_dot_shows_in_the_ring_only_with_the_right_flip(run, tmp_path, flip, other):
    run("calibrate", "--duplex", flip, "--paper", "letter")
    pdf = tmp_path / "output/calibration.pdf"
    size, ring, (dot,) = (
        page_sizes(pdf)[0],
        max(shapes(pdf, 0)[1], key=lambda shape: shape.bounds[3] - shape.bounds[1]),
        shapes(pdf, 1)[1],
    )
    assert ring.contains(Printer(flip, shift=(3, 1)).back(dot, size))
    assert not ring.intersects(Printer(other).back(dot, size))
    assert ("--duplex short" in page_texts(pdf)[0]) == (flip == "short")
    for word in words(pdf):
        assert min(word.left, word.top, size[0] - word.right, size[1] - word.bottom) > 6


def test_profiles_are_listed_with_what_they_do(run, tmp_path, config):
    assert run("calibrate", "--list").out == "No printer has a profile yet.\n"
    calibrate(run, tmp_path, Printer("long", shift=(3, -1.5)))
    calibrate(run, tmp_path, Printer("short", skew=0.5))
    run("calibrate", "--save", "Принтер 2", "--across", "۱۴۸٫۵")
    (config / "printer-old.json").write_text("{")
    listed = run("calibrate", "--list", "--json")
    laser, second = json.loads(listed.out)["printers"]
    assert laser["backs"]["long"] == {"offset": [-3, 1.5], "skew": 0}
    assert laser["backs"]["short"]["skew"] == pytest.approx(-0.5, abs=0.05)
    assert math.hypot(*laser["backs"]["short"]["offset"]) < 0.1
    assert (second["name"], second["scale"], second["backs"]) == ("принтер 2", [0.99, 1], {})
    assert "printer-old.json: this profile is damaged" in listed.err
    assert "3 mm left and 1.5 mm down" in run("calibrate", "--list").out


def test_a_flip_that_was_not_measured_is_refused_where_it_matters(run, write_design):
    run("calibrate", "--save", "laser", "--gauges", PERFECT)
    refused = run("build", write_design(deck("poker", 1)), "--printer", "laser", "--duplex", "short")
    assert refused.code == 2
    assert "printkit calibrate --duplex short" in refused.err
    build(write_design(deck("poker", 1, back=False)), printer="laser", duplex="short", box=False)
    assert 'Did you mean "laser"?' in run("build", "game", "--printer", "lazer").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(
            (["--save", name, "--down", "200"], "cannot name a printer")
            for name in ("../x", "a\\b", "c:x", "..", "")
        ),
        (["--save", "a"], "nothing to save"),
        (["--gauges", PERFECT], "Add --save NAME"),
        (["--save", "a", "--gauges", "20,5,20,20,20,20,20,20,20"], "is not 8 numbers"),
        (["--save", "a", "--gauges", "20,20,20,20,20,20,20,41"], "gauge H cannot read 41"),
        (["--save", "a", "--gauges", "20,20,20,20,20,20,20,nan"], "is not a number"),
        (["--save", "a", "--gauges", "12,21,20,20,12,12,20,20"], "A, B, E, F contradict each other"),
        (["--save", "a", "--across", "200", "--down", "150"], "which line it is"),
        (["--save", "a", "--across", "141"], "never fit to page"),
        (["--paper", "a5"], "does not fit A5"),
        (["--printer", "nobody"], "Make one with `printkit calibrate`"),
    ],
)
def test_bad_readings_write_nothing(run, tmp_path, options, message):
    result = run("calibrate", *options)
    assert result.code == 2
    assert message in result.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 2, "lens": 1}', "a newer printkit wrote this"),
        ('{"format": 1, "scale": [0, 1]}', "damaged"),
        ('{"format": 1, "scale": [NaN, 1]}', "damaged"),
        ('{"format": 1, "backs": {"long": [1, 0, 0, 1, NaN, 0]}}', "damaged"),
        ('{"format": 1, "scales": [1, 1]}', "damaged"),
        ("[" * 100_000, "damaged"),
    ],
    ids=range(6),
)
def test_a_damaged_profile_is_named(run, config, text, message):
    config.mkdir()
    (config / "printer-a.json").write_text(text)
    result = run("calibrate", "--printer", "a")
    assert result.code == 2
    assert "printer-a.json" in result.err
    assert message in result.err


def test_a_profile_that_was_edited_in_notepad_still_reads(run, config):
    config.mkdir()
    (config / "printer-a.json").write_text('{"format": 1.0,\r\n"scale": ["0.99", 1]}', "utf-16")
    assert json.loads(run("calibrate", "--list", "--json").out)["printers"][0]["scale"] == [0.99, 1]
