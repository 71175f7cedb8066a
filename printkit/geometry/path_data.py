"""SVG path data, such as `M 0 0 h 10 a 5 5 0 0 1 0 10 z` → a path of lines and cubic curves."""

import math
import re
from collections.abc import Iterator

from printkit import limits
from printkit.errors import shorten
from printkit.geometry import Path, Point, Segment

NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_ONE = f"({NUMBER})"
_NUMBERS = re.compile(_ONE)
# An arc's two flags may be written with nothing after them: `a5 5 0 0110 0`.
_ARCS = re.compile(
    "(?!(?<=[0-9])[0-9])" + r"[\s,]*+".join([_ONE, _ONE, _ONE, "([01])", "([01])", _ONE, _ONE])
)
_COUNTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7, "Z": 0}
_VERBS = re.compile("([MLHVCSQTAZmlhvcsqtaz])")


def parse_path(d: str) -> Path:
    """Raises `ValueError` with a remedy. fontTools' parser takes over twice as long, and names no fault."""
    if len(d) > limits.PATH_CHARACTERS:
        raise ValueError(f"the path is past the limit of {limits.PATH_CHARACTERS:,} characters. Simplify it.")
    path: list[Segment] = []
    x = y = start_x = start_y = handle_x = handle_y = 0.0
    last = ""
    for letter, sets in _commands(d):
        verb = letter.upper()
        is_relative = letter != verb
        if not path and verb != "M":
            raise ValueError(f'the path starts with "{letter}". Start it with M and a point.')
        if verb == "Z":
            if last != "Z":
                path.append(("Z",))
            x, y, last = start_x, start_y, verb
        elif last == "Z" and verb != "M":
            path.append(("M", x, y))
        for numbers in sets:
            dx, dy = (x, y) if is_relative else (0.0, 0.0)
            if verb == "H":
                end_x, end_y = numbers[0] + dx, y
            elif verb == "V":
                end_x, end_y = x, numbers[0] + dy
            else:
                end_x, end_y = numbers[-2] + dx, numbers[-1] + dy
            if verb in "CSQT":
                if verb in "CQ":
                    first_x, first_y = numbers[0] + dx, numbers[1] + dy
                elif last in ("CS" if verb == "S" else "QT"):
                    first_x, first_y = 2 * x - handle_x, 2 * y - handle_y
                else:
                    first_x, first_y = x, y
                if verb in "CS":
                    handle_x, handle_y = numbers[-4] + dx, numbers[-3] + dy
                    path.append(("C", first_x, first_y, handle_x, handle_y, end_x, end_y))
                else:
                    handle_x, handle_y = first_x, first_y
                    near = (x + 2 * handle_x) / 3, (y + 2 * handle_y) / 3
                    far = (end_x + 2 * handle_x) / 3, (end_y + 2 * handle_y) / 3
                    path.append(("C", *near, *far, end_x, end_y))
            elif verb == "M":
                path.append(("M", end_x, end_y))
                # Further points draw lines.
                start_x, start_y, verb = end_x, end_y, "L"
            elif verb == "A":
                path += _arc((x, y), (end_x, end_y), *numbers[:5])
            else:
                path.append(("L", end_x, end_y))
            x, y, last = end_x, end_y, verb
    return tuple(path)


def _commands(d: str) -> Iterator[tuple[str, Iterator[tuple[float, ...]]]]:
    """Each letter, with the sets of numbers that follow it."""
    before, *parts = _VERBS.split(d)
    if before.replace(",", "").strip():
        raise _unreadable(before)
    for letter, text in zip(parts[::2], parts[1::2], strict=True):
        count = _COUNTS[letter.upper()]
        pattern = _ARCS if letter in "Aa" else _NUMBERS
        words = pattern.split(text)
        stray = "".join(words[:: pattern.groups + 1]).replace(",", "").strip()
        del words[:: pattern.groups + 1]
        numbers = list(map(float, words))
        if count and (not numbers or len(numbers) % count):
            raise ValueError(
                f'"{letter}" in the path needs {count} numbers, '
                f'at "{shorten(letter + text[:200], 30)}". Correct the path there.'
            )
        if stray or (numbers and not count):
            raise _unreadable(stray or text)
        if numbers and math.hypot(*numbers) > limits.COORDINATE < max(map(abs, numbers)):
            raise ValueError(f"a number in the path is past the limit of {limits.COORDINATE:,}. Lower it.")
        yield letter, zip(*[iter(numbers)] * count, strict=True)


def _unreadable(text: str) -> ValueError:
    return ValueError(f'the path cannot be read at "{shorten(text[:200], 30)}". Correct it there.')


def _arc(
    start: Point, end: Point, across: float, down: float, turn: float, large: float, sweep: float
) -> list[Segment]:
    if math.dist(start, end) < 1e-9:
        return []
    if min(abs(across), abs(down)) < 1e-9:
        return [("L", *end)]
    # Stored manifests hold digests of these curves, so they must stay the same to the last bit.
    from svgelements import Arc

    try:
        arc = Arc(start, abs(across), abs(down), turn, bool(large), bool(sweep), end)
        # Eighths of a turn stay within a hundred-thousandth of the radius.
        curves = list(arc.as_cubic_curves(max(1, math.ceil(abs(arc.sweep) / (math.pi / 4) - 1e-6))))
    except (ArithmeticError, ValueError):
        return [("L", *end)]
    ends = [*(tuple(curve.end) for curve in curves[:-1]), end]
    return [("C", *curve.control1, *curve.control2, *to) for curve, to in zip(curves, ends, strict=True)]
