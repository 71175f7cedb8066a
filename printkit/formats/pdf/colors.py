"""Colours and gradients."""

from functools import lru_cache
from itertools import pairwise

from printkit.formats.numbers import number, numbers
from printkit.formats.pdf.extent import Extent
from printkit.formats.pdf.resources import Resources
from printkit.scene import Gradient
from printkit.values.colors import Color


@lru_cache(maxsize=4096)
def rgb(color: Color) -> str:
    # Rounded up, so that viewers which round down and those which round to the nearest agree.
    return numbers(-(-channel * 1000 // 255) / 1000 for channel in color)


def shading(gradient: Gradient) -> str:
    return _shading(gradient, "/DeviceRGB", [rgb(color) for _, color, _ in gradient.stops])


def fade(gradient: Gradient, extent: Extent, resources: Resources) -> str:
    """The command that masks what follows by the stops' opacity, if any of them needs it."""
    if all(opacity >= 1 for _, _, opacity in gradient.stops):
        return ""
    greys = _shading(gradient, "/DeviceGray", [number(opacity) for _, _, opacity in gradient.stops])
    content = f"{numbers(gradient.matrix)} cm {resources.name('Shading', greys)} sh"
    return resources.state(f"/SMask<</S/Luminosity/G {resources.form(content, extent, '/DeviceGray')}>>")


def _shading(gradient: Gradient, space: str, values: list[str]) -> str:
    stops = [
        (0.0, values[0]),
        *zip((stop[0] for stop in gradient.stops), values, strict=True),
        (1.0, values[-1]),
    ]
    # Two stops at one offset make a hard edge, and need no blend between them.
    blends = [(start, end) for start, end in pairwise(stops) if number(end[0]) != number(start[0])]
    functions = [f"<</FunctionType 2/Domain[0 1]/N 1/C0[{a[1]}]/C1[{b[1]}]>>" for a, b in blends]
    function = functions[0]
    if len(functions) > 1:
        function = (
            f"<</FunctionType 3/Domain[0 1]/Functions[{''.join(functions)}]"
            f"/Bounds[{numbers(end[0] for _, end in blends[:-1])}]/Encode[{'0 1 ' * len(blends)}]>>"
        )
    if gradient.radius is None:
        kind, coords = 2, numbers((*gradient.start, *gradient.end))
    else:
        kind, coords = 3, numbers((*gradient.start, 0, *gradient.end, gradient.radius))
    return f"<</ShadingType {kind}/ColorSpace{space}/Coords[{coords}]/Extend[true true]/Function{function}>>"
