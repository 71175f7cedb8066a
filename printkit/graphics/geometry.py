"""SVG path data, such as `M 0 0 h 10 a 5 5 0 0 1 0 10 z` → a path of lines and cubic curves.

fontTools' parser is no quicker, passes over stray characters, and adds a line to close each loop,
which would make stored manifests ask for a reprint.
"""

import math
import re
from collections.abc import Iterator
from functools import cache

from printkit import limits
from printkit.errors import shorten
from printkit.geometry import Path, Point, Segment

NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_NEXT = rf"[\s,]*+({NUMBER})"
# An arc's two flags may be written with nothing after them: `a5 5 0 0110 0`.
_FLAG = r"[\s,]*+([01])"
_COUNTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7}
_AFTER = {"M": "L", "m": "l"}
_VERB = re.compile(r"[\s,]*+([MLHVCSQTAZmlhvcsqtaz]?)")


def parse_path(d: str) -> Path:
    """Raises `ValueError` with a remedy."""
    if len(d) > limits.PATH_CHARACTERS:
        raise ValueError(f"the path is past the limit of {limits.PATH_CHARACTERS:,} characters. Simplify it.")
    path: list[Segment] = []
    x = y = start_x = start_y = handle_x = handle_y = 0.0
    last = ""
    for letter, numbers in _commands(d):
        verb = letter.upper()
        if not path and verb != "M":
            raise ValueError(f'the path starts with "{letter}". Start it with M and a point.')
        if verb == "Z":
            if last != "Z":
                path.append(("Z",))
            x, y, last = start_x, start_y, verb
            continue
        if last == "Z" and verb != "M":
            path.append(("M", x, y))
        dx, dy = (0.0, 0.0) if letter == verb else (x, y)
        if verb == "H":
            end = numbers[0] + dx, y
        elif verb == "V":
            end = x, numbers[0] + dy
        else:
            end = numbers[-2] + dx, numbers[-1] + dy
        if verb == "M":
            start_x, start_y = end
            path.append(("M", *end))
        elif verb in "LHV":
            path.append(("L", *end))
        elif verb == "A":
            path += _arc((x, y), end, *numbers[:5])
        else:
            if verb in "CQ":
                first = numbers[0] + dx, numbers[1] + dy
            elif last in ("CS" if verb == "S" else "QT"):
                first = 2 * x - handle_x, 2 * y - handle_y
            else:
                first = x, y
            if verb in "CS":
                handle_x, handle_y = numbers[-4] + dx, numbers[-3] + dy
                path.append(("C", *first, handle_x, handle_y, *end))
            else:
                handle_x, handle_y = first
                near = (x + 2 * handle_x) / 3, (y + 2 * handle_y) / 3
                path.append(("C", *near, (end[0] + 2 * handle_x) / 3, (end[1] + 2 * handle_y) / 3, *end))
        (x, y), last = end, verb
    return tuple(path)


@cache
def _arguments(verb: str) -> re.Pattern[str]:
    return re.compile(_NEXT * 3 + _FLAG * 2 + _NEXT * 2 if verb == "A" else _NEXT * _COUNTS[verb])


def _commands(d: str) -> Iterator[tuple[str, list[float]]]:
    at = 0
    while (found := _VERB.match(d, at)) and (letter := found[1]):
        at = found.end()
        if letter in "Zz":
            yield letter, []
            continue
        arguments = _arguments(letter.upper())
        if not (given := arguments.match(d, at)):
            raise ValueError(
                f'"{letter}" in the path needs {_COUNTS[letter.upper()]} numbers, '
                f'at "{shorten(d[at - 1 : at + 40], 30)}". Correct the path there.'
            )
        while given:
            numbers = list(map(float, given.groups()))
            if math.hypot(*numbers) > limits.COORDINATE:
                raise ValueError(
                    f"a number in the path is past the limit of {limits.COORDINATE:,}. Lower it."
                )
            yield letter, numbers
            letter = _AFTER.get(letter, letter)
            at = given.end()
            given = arguments.match(d, at)
    if found and found.end() < len(d):
        raise ValueError(f'the path cannot be read at "{shorten(d[at : at + 40], 30)}". Correct it there.')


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
