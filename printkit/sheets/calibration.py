"""`calibrate`: draws a printer's test sheet, and turns its readings into a printer profile."""

import io
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from printkit.core import units
from printkit.core.colors import BLACK, Color
from printkit.core.errors import InputError, faults_at, shorten
from printkit.core.output_folder import write_output
from printkit.graphics import geometry
from printkit.graphics.formats.pdf.writer import write_pdf
from printkit.graphics.geometry import Matrix, Point, Polygon
from printkit.graphics.scene import Group, Node, Page, Shape, Stroke, Text
from printkit.graphics.text.fonts import FontLibrary
from printkit.graphics.text.typesetter import TextStyle, Typesetter
from printkit.language.catalogues import Language, load_language
from printkit.language.phrases import Phrases
from printkit.sheets import printers
from printkit.sheets.marks import lines_path
from printkit.sheets.options import Correction, Flip, Paper, parse_paper, turning_over
from printkit.sheets.printers import Profile

# The printer test sheet, and what its readings say. Positions are from the middle of the upright page.
#
# The back has four straight lines. Over each, the front has two gauges: stairs of numbered dashes, of which
# one lies on the line. Unlike a sliding vernier's, that reading cannot be out by a whole division.


# The lengths of the two rulers.
ACROSS = 150.0
DOWN = 200.0
LAST_STEP = 40
TRUE_STEP = LAST_STEP // 2
_RISE = 0.3
_TREAD = 2.0
_LINE = 0.3
_SMALLEST_PAPER = (205, 270)
# Over four gauges that measure one direction, the drift of a flat sheet sums to nothing.
_MOST_DISAGREEMENT = 0.35
_RING = (48.0, -86.0)
_RULER_CORNER = (-66.0, 102.0)
_TEXT_LEFT, _TEXT_WIDTH = -52.0, 116.0
_GREY = Color(130, 130, 130)


class Gauge(NamedTuple):
    """It measures along `axis`, 0 for x and 1 for y, how far the back's line is from `middle`."""

    name: str
    axis: int
    middle: Point

    def at(self, step: float, aside: float = 0) -> Point:
        """The middle of the dash that has this number, or a point `aside` from it."""
        rise = (step - TRUE_STEP) * _RISE + aside
        run = (step - TRUE_STEP) * _TREAD
        right, down = (run, rise) if self.axis else (rise, run)
        return self.middle[0] + right, self.middle[1] + down

    def line(self, step: float, length: float) -> Polygon:
        """A line through the dash that has this number."""
        x, y = self.at(step)
        right, down = (length / 2, 0.0) if self.axis else (0.0, length / 2)
        return (x - right, y - down), (x + right, y + down)


GAUGES = (
    Gauge("A", 1, (-50, -120)),
    Gauge("B", 1, (50, -120)),
    Gauge("C", 0, (86, -56)),
    Gauge("D", 0, (86, 56)),
    Gauge("E", 1, (50, 120)),
    Gauge("F", 1, (-50, 120)),
    Gauge("G", 0, (-86, 56)),
    Gauge("H", 0, (-86, -56)),
)


def fit_back(steps: Sequence[float]) -> Matrix:
    """The move that puts the back behind the front, as seen through the front. `steps` are the readings."""
    import numpy

    rows = []
    for axis in (0, 1):
        read = [(gauge, step) for gauge, step in zip(GAUGES, steps, strict=True) if gauge.axis == axis]
        dashes = numpy.array([(*gauge.at(step), 1) for gauge, step in read])
        lines = numpy.array([gauge.middle[axis] for gauge, _ in read])
        row = numpy.linalg.lstsq(dashes, lines, rcond=None)[0]
        if abs(dashes @ row - lines).max() > _MOST_DISAGREEMENT:
            names = ", ".join(gauge.name for gauge, _ in read)
            raise ValueError(f"the readings of {names} contradict each other. Read those gauges again.")
        rows.append([float(value) for value in row])
    (a, c, e), (b, d, f) = rows
    return a, b, c, d, e, f


def sheet_pdf(
    paper: Paper,
    flip: Flip,
    language: Language,
    command: str | None = None,
    correction: Correction | None = None,
) -> bytes:
    """The test sheet. Raises `ValueError` if the paper is too small.

    `command` saves the readings. Without one, the sheet says to type them into the preview's page.
    """
    if paper.width < _SMALLEST_PAPER[0] or paper.height < _SMALLEST_PAPER[1]:
        raise ValueError(
            f"the test sheet does not fit {paper.name} paper. Use a4 or letter: a profile serves any paper."
        )
    pen = _Pen(language)
    front: list[Node] = []
    for gauge in GAUGES:
        front += _gauge(pen, gauge)
    front += _rulers(pen)
    front += _instructions(pen, flip, command, corrected=correction is not None)
    seen_through = (
        _lines([gauge.line(TRUE_STEP, LAST_STEP * _TREAD + 14) for gauge in GAUGES], _LINE),
        Shape(geometry.circle_path(*_RING, 2.5), BLACK),
    )
    ((x, y),) = geometry.moved([(8, 86)], turning_over(flip))
    back = [
        Group(seen_through, turning_over(flip)),
        pen.label(pen.say("back"), (x, y), 3, color=_GREY),
    ]
    centre = geometry.translation(paper.width / 2, paper.height / 2)
    correction = correction or Correction(geometry.IDENTITY, geometry.IDENTITY)
    pages = []
    for nodes, move in ((front, correction.front), (back, correction.back)):
        placed = Group(tuple(nodes), geometry.chain(centre, move))
        pages.append(Page(paper.width, paper.height, (placed,)))
    file = io.BytesIO()
    write_pdf(pages, file, title=pen.say("title"), duplex=flip)
    return file.getvalue()


class _Pen:
    """Sets the words of the test sheet."""

    def __init__(self, language: Language) -> None:
        self.say = Phrases(language, "calibration")
        self._typesetter = Typesetter(FontLibrary(None), language)

    def label(self, text: str, middle: Point, size: float, bold: bool = False, color: Color = BLACK) -> Node:
        block = self._typesetter.block(text, TextStyle(size, color, bold), None)
        return Text(block.runs(middle[0] - block.width / 2, middle[1] - block.height / 2))

    def paragraph(self, text: str, top: float, style: TextStyle, width: float) -> tuple[Node, float]:
        """The text, and the height at which it ends."""
        block = self._typesetter.block(text, style, width)
        return Text(block.runs(_TEXT_LEFT, top)), top + block.height


def _lines(lines: Sequence[Polygon], width: float, color: Color = BLACK) -> Node:
    return Shape(lines_path(lines), None, Stroke(color, width))


def _gauge(pen: _Pen, gauge: Gauge) -> list[Node]:
    steps = range(LAST_STEP + 1)
    inwards = -1 if gauge.middle[gauge.axis] > 0 else 1
    nodes = [_lines([gauge.line(step, _TREAD * 0.6) for step in steps], _LINE)]
    for step in steps:
        aside = -2.8 if step % 2 else 2.8
        nodes.append(pen.label(str(step), gauge.at(step, aside), 2.3, bold=step == TRUE_STEP))
    nodes.append(pen.label(gauge.name, gauge.at(TRUE_STEP, 10 * inwards), 5, bold=True))
    return nodes


def _rulers(pen: _Pen) -> list[Node]:
    x, y = _RULER_CORNER
    lines = [[(x, y), (x + ACROSS, y)], [(x, y), (x, y - DOWN)]]
    lines += [[(x + along, y - 2.5), (x + along, y + 2.5)] for along in (0, ACROSS)]
    lines += [[(x - 2.5, y - along), (x + 2.5, y - along)] for along in (0, DOWN)]
    down = pen.label(pen.say("down_line", n=round(DOWN)), (x + 3, y - DOWN / 2), 3)
    return [
        _lines(lines, 0.15),
        pen.label(pen.say("across_line", n=round(ACROSS)), (x + ACROSS / 2, y - 3), 3),
        Group((down,), geometry.rotation(-90, x + 3, y - DOWN / 2)),
    ]


def _instructions(pen: _Pen, flip: str, command: str | None, *, corrected: bool) -> list[Node]:
    nodes: list[Node] = [Shape(geometry.circle_path(*_RING, 10), None, Stroke(BLACK, 0.4))]
    say = pen.say
    edge = say(f"edge_{flip}")
    top = -96.0

    def write(text: str, size: float = 3.4, bold: bool = False, width: float = _TEXT_WIDTH) -> None:
        nonlocal top
        node, end = pen.paragraph(text, top, TextStyle(size, bold=bold, line_height=1.3), width)
        nodes.append(node)
        top = end + (0.8 if bold else 3.6)

    write(say("check_title" if corrected else "title"), 7, bold=True, width=86)
    write(say("check_subtitle" if corrected else "subtitle", edge=edge), width=86)
    top += 3
    write(say("print_heading"), 4, bold=True)
    write(say("print", edge=edge))
    write(say("measure_heading"), 4, bold=True)
    write(say("measure"))
    top = _boxes(pen, nodes, [say("across"), say("down")], top - 1, 28)
    write(say("read_heading"), 4, bold=True)
    write(say("read", n=TRUE_STEP))
    top = _example(pen, nodes, top)
    top = _boxes(pen, nodes, [gauge.name for gauge in GAUGES], top, _TEXT_WIDTH / len(GAUGES))
    write(say("save_heading"), 4, bold=True)
    if command is None:
        write(say("save_on_page"))
    else:
        write(f"Type this as one line:\n{command}")
        write("Then add --printer NAME to printkit build.")
    return nodes


def _boxes(pen: _Pen, nodes: list[Node], names: list[str], top: float, pitch: float) -> float:
    for index, name in enumerate(names):
        left = _TEXT_LEFT + index * pitch
        nodes.append(pen.label(name, (left + pitch / 2 - 1, top + 1.5), 3, bold=True))
        nodes.append(Shape(geometry.rect_path((left, top + 4, pitch - 2, 8), 1), None, Stroke(_GREY, 0.2)))
    return top + 17


def _example(pen: _Pen, nodes: list[Node], top: float) -> float:
    """Part of a gauge at twice its size, with a grey line where the back's would show."""
    gauge, shown, read = Gauge("", 1, (0, 0)), range(16, 31), 23
    sketch = (
        _lines([gauge.line(read, 32)], _LINE * 1.4, Color(175, 175, 175)),
        _lines([gauge.line(step, _TREAD * 0.6) for step in shown], _LINE),
        *(pen.label(str(step), gauge.at(step, -1.9 if step % 2 else 1.9), 1.4) for step in shown),
    )
    x, y = gauge.at(read)
    place = geometry.chain(geometry.translation(-x, -y), (2, 0, 0, 2, _TEXT_LEFT + 32, top + 7))
    nodes += [Group(sketch, place), pen.label(pen.say("example", n=read), (_TEXT_LEFT + 88, top + 7), 3.4)]
    return top + 19


# What the `calibrate` command calls.


def save_command(flip: Flip, printer: str | None) -> str:
    """What to type once the sheet has been read."""
    name = printer or "NAME"
    if " " in name:
        name = f'"{name}"'
    command = f"printkit calibrate --save {name}"
    if printer:
        command += f" --printer {name}"
    if flip == "short":
        command += " --duplex short"
    return f"{command} --across MM --down MM --gauges {','.join(gauge.name for gauge in GAUGES)}"


def write_test_sheet(output: Path, paper: str | None, flip: Flip, printer: str | None) -> Path:
    """With a `printer`, the sheet carries its correction, and so shows what is left of the drift."""
    with faults_at("--paper"):
        size = parse_paper(paper or "a4")
    with faults_at("--printer"):
        correction = None if printer is None else printers.load_profile(printer).correction(size, flip)
    # The sheet's fonts may lack a name's letters.
    command = save_command(flip, printer if printer is None or printer.isascii() else "NAME")
    with faults_at("--paper"):
        pdf = sheet_pdf(
            size, flip, load_language("en"), command.replace(" --across", "\n--across"), correction
        )
    path = output / "calibration.pdf"
    write_output(path, pdf)
    return path


def save_readings(
    name: str, flip: Flip, across: str | None, down: str | None, gauges: str | None, printer: str | None
) -> Path:
    """`printer` is the profile that the sheet was printed with. What was not read stays as it was."""
    if across is None and down is None and gauges is None:
        raise InputError("--save", "there is nothing to save. Add --across, --down and --gauges.")
    with faults_at("--printer"):
        applied = Profile() if printer is None else printers.load_profile(printer)
    with faults_at("--save"):
        if printer is None and printers.profile_path(name).is_file():
            kept = printers.load_profile(name)
        else:
            kept = applied
    scale = list(kept.scale)
    for axis, (flag, reading, length) in enumerate((("--across", across, ACROSS), ("--down", down, DOWN))):
        if reading is not None:
            with faults_at(flag):
                scale[axis] = round(applied.scale[axis] * _scale(reading, length), 8)
    backs = dict(kept.backs)
    if gauges is not None:
        with faults_at("--gauges"):
            left_over = fit_back(_steps(gauges))
        sized = applied.to_true_size
        move = geometry.chain(
            geometry.inverse(sized), left_over, sized, applied.backs.get(flip, geometry.IDENTITY)
        )
        a, b, c, d, e, f = (round(value, 8) + 0.0 for value in move)
        backs[flip] = a, b, c, d, e, f
    with faults_at("--save"):
        return printers.save_profile(name, Profile(scale=(scale[0], scale[1]), backs=backs))


def describe(name: str) -> dict[str, Any]:
    """What a profile does. Each back's `offset` and clockwise `skew` are as seen on the back page."""
    profile = printers.load_profile(name)
    backs = {}
    for flip, move in sorted(profile.backs.items()):
        over = turning_over(flip)
        a, b, c, d, right, down = geometry.chain(over, move, over)
        skew = math.degrees(math.atan2(b - c, a + d))
        backs[flip] = {"offset": [round(right, 2) + 0.0, round(down, 2) + 0.0], "skew": round(skew, 2) + 0.0}
    return {"name": name, "file": str(printers.profile_path(name)), "scale": profile.scale, "backs": backs}


def _scale(reading: str, length: float) -> float:
    measured = units.length(reading)
    if abs(measured / length - 1) > printers.MOST_SCALING + 1e-9:
        raise ValueError(
            f"{measured:g} mm is more than {printers.MOST_SCALING:.0%} from the line's {length:g} mm. "
            "Check the unit and which line it is; or print again at actual size, never fit to page."
        )
    return measured / length


def _steps(readings: str) -> list[float]:
    words = re.findall(r"[^\s,;،]+", readings.replace("٫", "."))
    if len(words) != len(GAUGES):
        raise ValueError(
            f'"{shorten(readings)}" is not {len(GAUGES)} numbers. Give one for each gauge from '
            f"{GAUGES[0].name} to {GAUGES[-1].name}, with commas between, and write a half as 20.5."
        )
    steps = [units.number(word) for word in words]
    for gauge, step in zip(GAUGES, steps, strict=True):
        if not 0 <= step <= LAST_STEP:
            raise ValueError(f"gauge {gauge.name} cannot read {step:g}. Give a number from 0 to {LAST_STEP}.")
    return steps
