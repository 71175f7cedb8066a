"""`feMorphology`, which thickens or thins a shape, in a form that resvg draws in good time.

For each pixel resvg reads a whole rectangle of neighbours. A pass across and then a pass down give the
same picture to within a pixel, and read only a row and a column.
"""

import math
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from printkit.core import limits
from printkit.graphics.art.svg import values
from printkit.graphics.art.svg.tree import SVG

# The attribute that gives the area of a filtered element's shapes, in its own units. Text counts as none.
AREA = "data-filtered-area"
# So few are quick in one pass.
_FEW_READS = 500_000_000
# resvg takes a radius of zero for 1.
_NO_RADIUS = "0.00001"
_FILTER = re.compile(r"""filter:\s*url\(\s*["']?#([^"')]+)""")


def with_quick_morphology(source: str, page_pixels: int) -> str:
    """The SVG with its slow steps each split in two. Raises `ValueError` if it would still take minutes."""
    if "<feMorphology" not in source:
        return source
    root = ElementTree.fromstring(source)
    for element in root.iter():
        element.tag = element.tag.removeprefix(f"{{{SVG}}}")
    root.set("xmlns", SVG)
    filters = {effect.get("id"): effect for effect in root.iter("filter")}
    # Each slow step, and its filter.
    slow_steps = {}
    reads = 0.0
    for name, scale, area in _filters_used(root, 1):
        pixels = min(area * scale**2, page_pixels)
        if name not in filters:
            continue
        for step in filters[name].findall("feMorphology"):
            across, down = _radii(step)
            columns, rows = 2 * across * scale, 2 * down * scale
            if min(columns, rows) > 0 and columns * rows * (pixels or page_pixels) > _FEW_READS:
                slow_steps[step] = filters[name]
                # Each of the two passes is two pixels thick.
                reads += 2 * (columns + rows) * pixels
    if reads > limits.SVG_MORPHOLOGY_READS:
        raise ValueError(
            "its feMorphology filter would take minutes to draw at this size. Thicken the shape with a "
            "stroke instead, or export the art as PNG."
        )
    for step, effect in slow_steps.items():
        _split(step, effect)
    return ElementTree.tostring(root, "unicode")


def _radii(step: ElementTree.Element) -> tuple[float, float]:
    """Across and down."""
    radii = values.lengths(step.get("radius", "")) or [0]
    return radii[0], radii[-1]


def _split(step: ElementTree.Element, effect: ElementTree.Element) -> None:
    across, down = _radii(step)
    second = ElementTree.Element(step.tag, step.attrib, radius=f"{_NO_RADIUS} {down}")
    # With no input named, a step takes the result of the one before.
    second.attrib.pop("in", None)
    step.attrib.pop("result", None)
    step.set("radius", f"{across} {_NO_RADIUS}")
    effect.insert(list(effect).index(step) + 1, second)


def _filters_used(element: ElementTree.Element, scale: float) -> Iterator[tuple[str, float, float]]:
    """Each filter's id, the pixels to a unit where it is applied, and the area that it works on."""
    if (transform := element.get("transform", "")).startswith("matrix"):
        a, b, c, d, _, _ = values.transform(transform)
        scale *= math.sqrt(abs(a * d - b * c))
    if AREA in element.attrib:
        for name in _FILTER.findall(element.get("style", "")):
            yield name, scale, float(element.attrib[AREA])
    if element.tag == "svg" and (box := values.view_box(element.get("viewBox", ""))):
        width = element.get("width", "auto")
        if width != "auto":
            scale *= values.length(width, box[2]) / box[2]
    for child in element:
        yield from _filters_used(child, scale)
