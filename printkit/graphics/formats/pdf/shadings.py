"""Writes colours and gradients as PDF commands and shadings."""

import math
from itertools import pairwise

from printkit.core.colors import Color
from printkit.graphics.formats.numbers import number, numbers
from printkit.graphics.formats.pdf.resources import Resources
from printkit.graphics.geometry import Extent
from printkit.graphics.scene import Gradient

# pdfium gives a whole shading 256 steps, so more blends than this turn into stripes.
BLENDS_AT_ONCE = 16
_PAST_THE_END = 0.02
# Rounded up, so that viewers which round down and those which round to the nearest agree.
_CHANNELS = [number(math.ceil(level * 1000 / 255) / 1000) for level in range(256)]
# Two stops, each an offset and a colour.
_Blend = tuple[tuple[float, str], tuple[float, str]]


def rgb(color: Color) -> str:
    """A colour as the three numbers that PDF commands take."""
    red, green, blue = color
    return f"{_CHANNELS[red]} {_CHANNELS[green]} {_CHANNELS[blue]}"


def shading(gradient: Gradient) -> str:
    """A gradient's colours as one shading dictionary."""
    return _shading(gradient, "/DeviceRGB", _blends(gradient, _colors(gradient)), before=True, after=True)


def shaded(gradient: Gradient, extent: Extent, resources: Resources) -> str:
    """The commands that paint the gradient's colours all over."""
    return _painted(gradient, "/DeviceRGB", _colors(gradient), extent, resources)


def fade(gradient: Gradient, extent: Extent, resources: Resources) -> str:
    """The command that masks what follows by the stops' opacity, if any of them needs it."""
    if all(opacity >= 1 for _, _, opacity in gradient.stops):
        return ""
    greys = [number(opacity) for _, _, opacity in gradient.stops]
    content = _painted(gradient, "/DeviceGray", greys, extent, resources)
    return resources.state(f"/SMask<</S/Luminosity/G {resources.form(content, extent, '/DeviceGray')}>>")


def _colors(gradient: Gradient) -> list[str]:
    return [rgb(color) for _, color, _ in gradient.stops]


def _painted(gradient: Gradient, space: str, values: list[str], extent: Extent, resources: Resources) -> str:
    blends = _blends(gradient, values)
    are_few = len(blends) <= BLENDS_AT_ONCE
    stretches = _stretches(blends, BLENDS_AT_ONCE if are_few else BLENDS_AT_ONCE // 4)
    # Each runs on under the next, so that no seam shows, unless there are too many to paint quickly.
    commands = []
    for stretch in stretches:
        is_first = stretch is stretches[0]
        runs_on = are_few or stretch is stretches[-1]
        part = _shading(gradient, space, stretch, before=is_first, after=runs_on)
        commands.append(f"{resources.name('Shading', part)} sh")
    source = f"{numbers(gradient.matrix)} cm {' '.join(commands)}"
    if len(commands) == 1:
        return source
    # Viewers let the parts overlap a little, which would show through any transparency.
    return f"{resources.name('XObject', resources.form(source, extent, space))} Do"


def _stretches(blends: list[_Blend], most: int) -> list[list[_Blend]]:
    """The blends of each shading. Inside one, pdfium would move a hard edge to the next of its steps."""
    stretches = [[blends[0]]]
    for (_, end), blend in pairwise(blends):
        is_hard_edge = end[1] != blend[0][1]
        if is_hard_edge or len(stretches[-1]) == most:
            stretches.append([])
        stretches[-1].append(blend)
    return stretches


def _blends(gradient: Gradient, values: list[str]) -> list[_Blend]:
    stops = [
        (0.0, values[0]),
        *zip((stop[0] for stop in gradient.stops), values, strict=True),
        (1.0, values[-1]),
    ]
    # Two stops at one offset make a hard edge, and need no blend between them.
    blends = [(start, end) for start, end in pairwise(stops) if number(end[0]) != number(start[0])]
    # A shading carries on with its last blend's colour, so a hard edge at either end needs one more.
    if blends[0][0][1] != values[0] and gradient.radius is None:
        blends.insert(0, ((-_PAST_THE_END, values[0]), (0.0, values[0])))
    if blends[-1][1][1] != values[-1]:
        blends.append(((1.0, values[-1]), (1 + _PAST_THE_END, values[-1])))
    return blends


def _shading(gradient: Gradient, space: str, blends: list[_Blend], before: bool, after: bool) -> str:
    """Of the stretch that `blends` cover. Its colours may carry on `before` and `after` it."""
    low, high = blends[0][0][0], blends[-1][1][0]
    functions = [f"<</FunctionType 2/Domain[0 1]/N 1/C0[{a[1]}]/C1[{b[1]}]>>" for a, b in blends]
    function = functions[0]
    if len(functions) > 1:
        bounds = numbers((end[0] - low) / (high - low) for _, end in blends[:-1])
        function = (
            f"<</FunctionType 3/Domain[0 1]/Functions[{''.join(functions)}]"
            f"/Bounds[{bounds}]/Encode[{'0 1 ' * len(blends)}]>>"
        )
    coords: list[float] = []
    for offset in low, high:
        coords += [a * (1 - offset) + b * offset for a, b in zip(gradient.start, gradient.end, strict=True)]
        if gradient.radius is not None:
            coords.append(gradient.radius * offset)
    kind = 2 if gradient.radius is None else 3
    extend = f"{before} {after}".lower()
    place = f"/Coords[{numbers(coords)}]/Extend[{extend}]"
    return f"<</ShadingType {kind}/ColorSpace{space}{place}/Function{function}>>"
