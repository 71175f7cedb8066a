"""The outline of a piece on a page: a rectangle, a circle or a hexagon that fills a box."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy
import shapely
from numpy.typing import NDArray

from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Point
from printkit.importing.places import Shape
from printkit.importing.sizes import same_either_way

# A hexagon's width across its corners, for each millimetre across its flats.
HEX_RATIO = 2 / math.sqrt(3)


class Outline(NamedTuple):
    """A hexagon has a flat top if its box is wider than it is high, and else a corner there."""

    box: Box
    shape: Shape = "rect"

    @property
    def size(self) -> Point:
        return self.box[2], self.box[3]

    @property
    def middle(self) -> Point:
        return middle_of(self.box)

    def resized(self, size: Point) -> "Outline":
        """About the same middle."""
        x, y = self.middle
        return Outline((x - size[0] / 2, y - size[1] / 2, *size), self.shape)

    def is_like(self, other: "Outline") -> bool:
        """Has it the same shape and size, upright or sideways?"""
        return self.shape == other.shape and same_either_way(self.size, other.size)

    def polygon(self, margin: float = 0.0) -> shapely.Polygon:
        """Grown by `margin` all round."""
        if self.shape == "rect":
            return shapely.Polygon(geometry.box_corners(grown(self.box, margin)))
        x, y = self.middle
        radius = min(self.size) / 2 + margin
        angles = numpy.linspace(0, 2 * math.pi, 48, endpoint=False)
        if self.shape == "hex":
            radius *= HEX_RATIO
            angles = angles[::8] if self.box[2] > self.box[3] else angles[4::8]
        return shapely.Polygon(
            numpy.column_stack([x + radius * numpy.cos(angles), y + radius * numpy.sin(angles)])
        )

    def points(self, margin: float = 0.0, step: float = 1.0) -> NDArray[numpy.float64]:
        """Points all round it, `margin` outside it and at most `step` apart."""
        return shapely.get_coordinates(shapely.segmentize(self.polygon(margin).exterior, step))

    def holds(self, other: "Outline", margin: float = 0.5) -> bool:
        """Does the other lie within this one, grown by `margin`?"""
        return box_holds(grown(self.box, margin), other.box) and self.polygon(margin).covers(other.polygon())

    def overlaps(self, other: "Outline") -> bool:
        """By more than pieces that touch would."""
        if min(geometry.overlap_of(self.box, other.box)[2:]) < 1:
            return False
        return self.polygon(-0.5).intersects(other.polygon(-0.5))


def grown(box: Box, margin: float) -> Box:
    x, y, width, height = box
    return x - margin, y - margin, width + 2 * margin, height + 2 * margin


def middle_of(box: Box) -> Point:
    x, y, width, height = box
    return x + width / 2, y + height / 2


def is_within(point: Point, box: Box) -> bool:
    return 0 <= point[0] - box[0] <= box[2] and 0 <= point[1] - box[1] <= box[3]


def box_holds(outer: Box, inner: Box) -> bool:
    x, y, width, height = inner
    return is_within((x, y), outer) and is_within((x + width, y + height), outer)


def extent_of(outlines: Iterable[Outline]) -> Box:
    corners = []
    for outline in outlines:
        corners += geometry.box_corners(outline.box)
    return geometry.bounds(corners)


def in_reading_order(outlines: Iterable[Outline]) -> list[Outline]:
    """Row by row, from the top left."""
    rows: list[list[Outline]] = []
    for outline in sorted(outlines, key=lambda outline: outline.box[1]):
        if rows and outline.box[1] - rows[-1][0].box[1] < 4:
            rows[-1].append(outline)
        else:
            rows.append([outline])
    return [outline for row in rows for outline in sorted(row)]


def grouped(outlines: Iterable[Outline]) -> list[list[Outline]]:
    """Those that are alike together, in the order of each group's first."""
    groups: list[list[Outline]] = []
    for outline in outlines:
        for group in groups:
            if outline.is_like(group[0]):
                group.append(outline)
                break
        else:
            groups.append([outline])
    return groups


def shape_for(size: Point) -> Shape:
    """The shape with no square corners that would fill a box of this size, or else "rect"."""
    ratio = max(size) / min(size)
    if ratio < 1.025:
        return "circle"
    if abs(ratio / HEX_RATIO - 1) < 0.025:
        return "hex"
    return "rect"


def shape_of_path(points: Sequence[Point]) -> Shape | None:
    """The shape that a closed path has, if it has one of ours. A rectangle's corners may be rounded."""
    box = geometry.bounds(points)
    if min(box[2:]) < 1:
        return None
    shape = shape_for(box[2:])
    if shape == "circle" and len(points) > 12:
        middle = middle_of(box)
        if all(abs(2 * math.dist(point, middle) / box[2] - 1) < 0.03 for point in points):
            return "circle"
    path = shapely.convex_hull(shapely.multipoints(points))
    if shape == "hex":
        model = Outline(box, shape).polygon()
        if shapely.symmetric_difference(path, model).area < 0.04 * model.area:
            return "hex"
    return "rect" if path.area > 0.9 * box[2] * box[3] else None


def fitted(outline: Outline, shape: Shape) -> Outline:
    """The largest outline of that shape in the same box."""
    width, height = outline.size
    if shape == "circle":
        width = height = min(width, height)
    elif shape == "hex":
        flats = min(min(width, height), max(width, height) / HEX_RATIO)
        width, height = (flats * HEX_RATIO, flats) if width >= height else (flats, flats * HEX_RATIO)
    return Outline(outline.box, shape).resized((width, height))
