"""Parses SVG path data, such as `M 0 0 h 10 a 5 5 0 0 1 0 10 z`, as a path of lines and cubic curves.

fontTools' parser is no quicker, passes over stray characters, and adds a line to close each loop, which
would make stored manifests ask for a reprint.
"""

import math
import re
import string

from printkit.core import limits
from printkit.core.errors import shorten
from printkit.graphics.geometry import Path, Point, Segment, quadratic_curve

NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_LETTERS = "MLHVCSQTAZmlhvcsqtaz"
# A letter, and all that follows it up to the next one.
_COMMAND = re.compile(f"([{_LETTERS}])([^{_LETTERS}]*+)")
_STRAY = re.compile(rf"[^-+.0-9eE\s,{_LETTERS}]")
# A number, or a lone character that `float` will refuse, such as a sign with no digits.
_TOKEN = re.compile(rf"{NUMBER}|[^\s,]")
_NEXT = rf"[\s,]*+({NUMBER})"
# An arc's two flags may be written with nothing after them: `a5 5 0 0110 0`.
_FLAG = r"[\s,]*+([01])"
_ARC = re.compile(_NEXT * 3 + _FLAG * 2 + _NEXT * 2)
# How many numbers one segment takes.
_COUNTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7}


def parse_path(d: str) -> Path:
    """The path that a `d` attribute describes. Raises `ValueError` with a remedy."""
    if len(d) > limits.PATH_CHARACTERS:
        raise ValueError(f"the path is past the limit of {limits.PATH_CHARACTERS:,} characters. Simplify it.")
    if stray := _STRAY.search(d):
        raise _unreadable(d[stray.start() :])
    d = d.lstrip(string.whitespace + ",\xa0")
    if d and d[0] not in _LETTERS:
        raise _unreadable(d)
    if d and d[0] not in "Mm":
        raise ValueError(f'the path starts with "{d[0]}". Start it with M and a point.')
    pen = _Pen()
    for letter, arguments in _COMMAND.findall(d):
        if letter not in "Zz":
            pen.draw(letter, _numbers(letter, arguments))
        elif _TOKEN.search(arguments):
            raise _unreadable(arguments)
        else:
            pen.close()
    return tuple(pen.segments)


def _unreadable(rest: str) -> ValueError:
    return ValueError(f'the path cannot be read at "{shorten(rest[:40], 30)}". Correct it there.')


def _numbers(letter: str, arguments: str) -> list[float]:
    """The numbers after a command's letter, which make one or more whole segments."""
    count = _COUNTS[letter.upper()]
    tokens = _arc_tokens(arguments) if letter in "Aa" else _TOKEN.findall(arguments)
    try:
        numbers = list(map(float, tokens))
    except ValueError:
        raise _unreadable(letter + arguments) from None
    if not numbers or len(numbers) % count:
        raise ValueError(
            f'"{letter}" in the path needs {count} numbers, '
            f'at "{shorten(letter + arguments[:40], 30)}". Correct the path there.'
        )
    if max(map(abs, numbers)) > limits.COORDINATE:
        raise ValueError(f"a number in the path is past the limit of {limits.COORDINATE:,}. Lower it.")
    return numbers


def _arc_tokens(arguments: str) -> list[str]:
    """Seven for each arc, or none if anything else follows the last whole one."""
    tokens: list[str] = []
    position = 0
    while found := _ARC.match(arguments, position):
        tokens += found.groups()
        position = found.end()
    if _TOKEN.search(arguments, position):
        return []
    return tokens


class _Pen:
    """Follows a path's commands, and collects them as absolute moves, lines and cubic curves."""

    def __init__(self) -> None:
        self.segments: list[Segment] = []
        self._here = self._start = (0.0, 0.0)
        # The last command and its last handle, which a smooth curve mirrors.
        self._verb = ""
        self._handle = (0.0, 0.0)

    def close(self) -> None:
        if self._verb != "Z":
            self.segments.append(("Z",))
        self._here = self._start
        self._verb = "Z"

    def draw(self, letter: str, numbers: list[float]) -> None:
        """Add a segment for each set of numbers. After a small letter they are relative."""
        verb = letter.upper()
        count = _COUNTS[verb]
        if self._verb == "Z" and verb != "M":
            self.segments.append(("M", *self._here))
        for start in range(0, len(numbers), count):
            origin = (0.0, 0.0) if letter.isupper() else self._here
            self._add(verb, numbers[start : start + count], origin)
            self._verb = verb
            if verb == "M":
                # More points after a move are joined by lines.
                verb = "L"

    def _add(self, verb: str, numbers: list[float], origin: Point) -> None:
        dx, dy = origin
        if verb == "H":
            x, y = numbers[0] + dx, self._here[1]
        elif verb == "V":
            x, y = self._here[0], numbers[0] + dy
        else:
            x, y = numbers[-2] + dx, numbers[-1] + dy

        if verb == "C":
            x2, y2 = self._handle = numbers[2] + dx, numbers[3] + dy
            self.segments.append(("C", numbers[0] + dx, numbers[1] + dy, x2, y2, x, y))
        elif verb in "LHV":
            self.segments.append(("L", x, y))
        elif verb == "M":
            self._start = x, y
            self.segments.append(("M", x, y))
        elif verb == "S":
            first = self._mirrored_handle(after=("C", "S"))
            self._handle = numbers[0] + dx, numbers[1] + dy
            self.segments.append(("C", *first, *self._handle, x, y))
        elif verb == "Q":
            self._handle = numbers[0] + dx, numbers[1] + dy
            self.segments.append(quadratic_curve(self._here, self._handle, (x, y)))
        elif verb == "T":
            self._handle = self._mirrored_handle(after=("Q", "T"))
            self.segments.append(quadratic_curve(self._here, self._handle, (x, y)))
        else:
            self.segments += _arc(self._here, (x, y), *numbers[:5])
        self._here = x, y

    def _mirrored_handle(self, after: tuple[str, str]) -> Point:
        """A smooth curve's first handle. It mirrors the last one only after a curve of its own kind."""
        if self._verb not in after:
            return self._here
        return 2 * self._here[0] - self._handle[0], 2 * self._here[1] - self._handle[1]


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
    segments: list[Segment] = [("C", *curve.control1, *curve.control2, *curve.end) for curve in curves]
    # The last curve ends exactly where the path says, whatever was rounded on the way.
    segments[-1] = (*segments[-1][:5], *end)
    return segments
