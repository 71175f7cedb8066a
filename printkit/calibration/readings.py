"""`calibrate`: writing the test sheet, and turning its readings into a printer's profile."""

import io
import math
import re
from pathlib import Path
from typing import Any, Literal

from printkit import geometry
from printkit.calibration import profiles, sheet
from printkit.calibration.profiles import Profile
from printkit.calibration.sheet import ACROSS, DOWN, GAUGES, LAST_STEP
from printkit.errors import InputError, faults_at, shorten
from printkit.files.output_folder import write_output
from printkit.formats.pdf import write_pdf
from printkit.sheets.options import turning_over
from printkit.sheets.paper import parse_paper
from printkit.values import units

Flip = Literal["long", "short"]


def save_command(flip: Flip, printer: str | None) -> str:
    """What to type once the sheet has been read."""
    name = f'"{printer}"' if printer and " " in printer else printer
    command = f"printkit calibrate --save {name or 'NAME'}"
    command += (f" --printer {name}" if name else "") + (" --duplex short" if flip == "short" else "")
    return f"{command} --across MM --down MM --gauges {','.join(gauge.name for gauge in GAUGES)}"


def write_test_sheet(output: Path, paper: str | None, flip: Flip, printer: str | None) -> Path:
    """With a `printer`, the sheet carries its correction, and so shows what is left of the drift."""
    with faults_at("--paper"):
        size = parse_paper(paper or "a4")
    with faults_at("--printer"):
        correction = None if printer is None else profiles.load_profile(printer).correction(size, flip)
    # The sheet's fonts may lack a name's letters.
    command = save_command(flip, printer if printer is None or printer.isascii() else "NAME")
    with faults_at("--paper"):
        pages = sheet.calibration_pages(size, flip, command.replace(" --across", "\n--across"), correction)
    file = io.BytesIO()
    write_pdf(pages, file, title="Printer test sheet", duplex=flip)
    path = output / "calibration.pdf"
    write_output(path, file.getvalue())
    return path


def save_readings(
    name: str, flip: Flip, across: str | None, down: str | None, gauges: str | None, printer: str | None
) -> Path:
    """`printer` is the profile that the sheet was printed with. What was not read stays as it was."""
    if across is None and down is None and gauges is None:
        raise InputError("--save", "there is nothing to save. Add --across, --down and --gauges.")
    with faults_at("--printer"):
        applied = Profile() if printer is None else profiles.load_profile(printer)
    with faults_at("--save"):
        known = profiles.profile_path(name).is_file()
        kept = applied if printer else profiles.load_profile(name) if known else Profile()
    scale = list(kept.scale)
    for axis, (flag, reading, length) in enumerate((("--across", across, ACROSS), ("--down", down, DOWN))):
        if reading is not None:
            with faults_at(flag):
                scale[axis] = round(applied.scale[axis] * _scale(reading, length), 8)
    backs = dict(kept.backs)
    if gauges is not None:
        with faults_at("--gauges"):
            left_over = sheet.fit_back(_steps(gauges))
        sized = applied.to_true_size
        move = geometry.chain(
            geometry.inverse(sized), left_over, sized, applied.back(flip) or geometry.IDENTITY
        )
        a, b, c, d, e, f = (round(value, 8) + 0.0 for value in move)
        backs[flip] = a, b, c, d, e, f
    with faults_at("--save"):
        return profiles.save_profile(name, Profile(scale=(scale[0], scale[1]), backs=backs))


def describe(name: str) -> dict[str, Any]:
    """What a profile does. Each back's `offset` and clockwise `skew` are as seen on the back page."""
    profile = profiles.load_profile(name)
    backs = {}
    for flip, move in sorted(profile.backs.items()):
        over = turning_over(flip)
        a, b, c, d, right, down = geometry.chain(over, move, over)
        skew = math.degrees(math.atan2(b - c, a + d))
        backs[flip] = {"offset": [round(right, 2) + 0.0, round(down, 2) + 0.0], "skew": round(skew, 2) + 0.0}
    return {"name": name, "file": str(profiles.profile_path(name)), "scale": profile.scale, "backs": backs}


def _scale(reading: str, length: float) -> float:
    measured = units.length(reading)
    if abs(measured / length - 1) > profiles.MOST_SCALING + 1e-9:
        raise ValueError(
            f"{measured:g} mm is more than {profiles.MOST_SCALING:.0%} from the line's {length:g} mm. "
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
