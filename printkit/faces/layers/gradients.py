"""Gradients, as a `fill` or a `stroke` gives them."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

from printkit.core import limits, units
from printkit.core.colors import Color
from printkit.core.errors import shorten
from printkit.core.keys import Flag, Keys, Number, about
from printkit.graphics.geometry import Box
from printkit.graphics.scene import Gradient

# A colour, or None for one that is clear.
ColorParser = Callable[[object], Color | None]


class StopTable(Keys, frozen=True, kw_only=True):
    """One colour of a gradient."""

    color: Annotated[str, about("The colour here, or none to fade out.")]
    at: Annotated[
        Number | None, about("Where it lies, from 0 to 1 or as a share. Default: evenly spaced.")
    ] = None
    opacity: Annotated[Number | None, about("From 0 (clear) to 1 (solid).")] = None


class GradientTable(Keys, frozen=True, kw_only=True):
    """The keys of a gradient."""

    gradient: Annotated[
        list[str | StopTable] | str,
        about('Two or more stops, each a colour, "gold 40%" or { color = …, at = …, opacity = … }.'),
    ]
    angle: Annotated[Number | None, about("Degrees clockwise from left to right, so 90 runs down.")] = None
    radial: Annotated[Flag | None, about("Runs from the centre outwards.")] = None


class UnplacedGradient(NamedTuple):
    """A gradient that is yet to be given its box."""

    stops: tuple[tuple[float, Color, float], ...]
    angle: float
    radial: bool

    def over(self, box: Box) -> Gradient:
        left, top, width, height = box
        x, y = left + width / 2, top + height / 2
        if self.radial:
            return Gradient(self.stops, (x, y), (x, y), max(width, height) / 2)
        cos, sin = math.cos(math.radians(self.angle % 360)), math.sin(math.radians(self.angle % 360))
        # At any angle, the first and the last corner have the end colours.
        half = (width * abs(cos) + height * abs(sin)) / 2
        return Gradient(self.stops, (x - half * cos, y - half * sin), (x + half * cos, y + half * sin))


def parse_gradient(table: dict[str, Any], parse_color: ColorParser) -> UnplacedGradient | None:
    """None if it paints nothing. Raises `ValueError`."""
    written = table.get("gradient")
    if not isinstance(written, tuple) or len(written) < 2:
        raise ValueError('a gradient needs two colours or more, such as gradient = ["navy", "gold"].')
    if len(written) > limits.GRADIENT_STOPS:
        raise ValueError(f"the gradient is past the limit of {limits.GRADIENT_STOPS} stops. Use fewer.")
    # An empty cell gives no stop.
    stops = [_stop(entry) for entry in written if entry != ""]
    stops = [stop for stop in stops if stop["color"] != ""]
    colors = [parse_color(stop["color"]) for stop in stops]
    if not any(colors):
        return None
    found: list[tuple[float, Color, float]] = []
    for index, (stop, color, at) in enumerate(zip(stops, colors, _positions(stops), strict=True)):
        if color:
            found.append((at, color, units.opacity(_given(stop, "opacity", 1))))
        else:
            # A clear stop takes the colour on each side of it, so that nothing fades through grey.
            for side in (colors[index::-1], colors[index:]):
                nearest = next(filter(None, side), None)
                if nearest:
                    found.append((at, nearest, 0.0))
    whole = dict.fromkeys([(0.0, *found[0][1:]), *found, (1.0, *found[-1][1:])])
    return UnplacedGradient(
        tuple(whole), units.number(_given(table, "angle", 0)), units.flag(table.get("radial"))
    )


def _given(table: dict[str, Any], key: str, default: Any) -> Any:
    return default if table.get(key) is None or str(table[key]) == "" else table[key]


def _stop(entry: Any) -> dict[str, Any]:
    if isinstance(entry, dict):
        return {"color": "", **entry}
    color, _, at = str(entry).strip().rpartition(" ")
    return {"color": color.strip(), "at": at} if color and at.endswith("%") else {"color": entry}


def _positions(stops: list[dict[str, Any]]) -> list[float]:
    """Stops with no position lie evenly between those that have one."""
    known = {0: 0.0, len(stops) - 1: 1.0}
    for index, stop in enumerate(stops):
        at = _given(stop, "at", None)
        if at is not None:
            known[index] = units.fraction(at)
    positions = []
    for (first, start), (last, end) in pairwise(sorted(known.items())):
        if end < start:
            raise ValueError(
                f'the stop "{shorten(stops[last]["color"])}" lies before an earlier one. List them in order.'
            )
        positions += [start + (end - start) * step / (last - first) for step in range(last - first)]
    return [*positions, known[len(stops) - 1]]
