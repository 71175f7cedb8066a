"""The basic shapes: rectangles, circles and hexagons."""

import math
from functools import cached_property
from typing import Any, Self

from msgspec.structs import replace

from printkit.core import units
from printkit.core.errors import shorten, suggest
from printkit.design.shapes.base import KeyReader, PieceShape, TabletopForm, Tracer, parse_size, read_radius
from printkit.design.shapes.outline import Lattice, Outline, honeycomb, rows, steps
from printkit.graphics import hexgrid
from printkit.graphics.geometry import Box, Path, Point, box_corners, circle_path, polygon_path, rect_path
from printkit.graphics.regions import FLATNESS

NAMED_SIZES = {
    "poker": (63.0, 88.0),
    "bridge": (57.0, 88.0),
    "tarot": (70.0, 120.0),
    "euro": (59.0, 92.0),
    "mini": (41.0, 63.0),
    "mini-euro": (44.0, 68.0),
    "square": (70.0, 70.0),
}
# A gutter grows by up to this much, for a tick, if the footer's room is still left.
_TICK_ROOM = (1.2, 3.0)
_FOOTER_ROOM = 10.0


class RectShape(PieceShape, frozen=True):
    """A rectangle, with square or rounded corners."""

    kind = "rect"
    keys = ("radius",)

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> Self:
        width, height = read("size", parse_rect_size)
        return cls(width, height, min(width, height), read_radius(read, min(width, height)))

    @cached_property
    def outline(self) -> Outline:
        return rect_outline(self.width, self.height, self.radius)

    @property
    def tabletop(self) -> TabletopForm:
        return "rounded" if self.radius else "box"


class _RectOutline(Outline, frozen=True, eq=False):
    radius: float = 0.0

    convex = True

    def _inset(self, by: float) -> Path:
        box = (by, by, self.width - 2 * by, self.height - 2 * by)
        return rect_path(box, max(self.radius - by, 0) if self.radius else 0)

    def fills_box(self, bleed: float) -> bool:
        return bool(bleed or not self.radius)

    def lattices(self, spare: Point, layout: str, gap: float) -> list[Lattice]:
        across, down = self.width + gap, self.height + gap
        if layout == "machine" or not gap:
            return [Lattice(rows(spare, across, down), True, not gap)]
        inner = (spare[0] - _FOOTER_ROOM, spare[1] - _FOOTER_ROOM)
        ticked = rows(inner, across + _TICK_ROOM[1], down + _TICK_ROOM[1]) if min(inner) >= 0 else []
        roomy = rows(spare, _with_tick(spare[0], across), _with_tick(spare[1], down))
        ways = [Lattice(corners, True, False) for corners in (ticked or roomy, roomy)]
        return [*ways, Lattice(rows(spare, self.width, self.height), True, True)]

    def sections(self, box: Box) -> list[tuple[Point, Outline]]:
        """Still cut along a ruler. One that holds a rounded corner keeps it in its line."""
        whole = rect_outline(*box[2:])
        if not self.radius:
            return [(box[:2], whole)]
        found = []
        for at, cut in super().sections(box):
            spans = math.dist((cut.width, cut.height), box[2:]) < FLATNESS
            found.append((at, replace(whole, path=cut.path, loops=cut.loops) if spans else cut))
        return found


def _with_tick(room: float, pitch: float) -> float:
    """The pitch, made wider if every gutter can then hold a tick."""
    gutters = steps(room, pitch)
    if not gutters:
        return pitch
    extra = (room - gutters * pitch - _FOOTER_ROOM) / gutters
    if extra < _TICK_ROOM[0]:
        return pitch
    return pitch + min(extra, _TICK_ROOM[1])


def rect_outline(width: float, height: float, radius: float = 0) -> Outline:
    """The outline of a rectangle."""
    box = (0.0, 0.0, width, height)
    loop = rounded_loop(width, height, radius) if radius else box_corners(box)
    return _RectOutline(width, height, rect_path(box, radius), (loop,), (box_corners(box),), radius=radius)


def rounded_loop(width: float, height: float, radius: float) -> list[Point]:
    """A rectangle with rounded corners, as a polygon."""
    count = math.ceil(math.pi / 4 / math.acos(max(1 - FLATNESS / radius, 0)))
    loop: dict[Point, None] = {}
    inner = box_corners((radius, radius, width - 2 * radius, height - 2 * radius))
    for quarter, (x, y) in enumerate(inner):
        for step in range(count + 1):
            turn = math.pi * (1 + (quarter + step / count) / 2)
            loop[round(x + radius * math.cos(turn), 6), round(y + radius * math.sin(turn), 6)] = None
    return list(loop)


def parse_rect_size(value: Any) -> tuple[float, float]:
    """Width and height from a name such as poker, from two lengths, or from one for a square."""
    if isinstance(value, str):
        name = value.strip().lower()
        if name[:1].isalpha() and name not in NAMED_SIZES:
            raise ValueError(f'"{shorten(value)}" is not a size. {suggest(name, NAMED_SIZES)}')
        value = NAMED_SIZES.get(name) or units.dimensions(name) or value
    if not isinstance(value, list | tuple) and "," not in str(value):
        value = [value, value]
    width, height = units.lengths(value, "width, height")
    return parse_size(width), parse_size(height)


class CircleShape(PieceShape, frozen=True):
    """A circle, sized by its diameter."""

    kind = "circle"
    counts_edges = True

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> Self:
        size = read("size", parse_size)
        return cls(size, size, size)

    @cached_property
    def outline(self) -> Outline:
        radius = self.size / 2
        loop = rounded_loop(self.size, self.size, radius)
        reach, turns = radius / math.cos(math.pi / 24), [math.pi * (step + 0.5) / 12 for step in range(24)]
        around = [(radius + reach * math.cos(turn), radius + reach * math.sin(turn)) for turn in turns]
        return _CircleOutline(self.size, self.size, circle_path(radius, radius, radius), (loop,), (around,))

    def place(self, name: str, number: int, edges: int = 6) -> Point:
        if name == "cell":
            return super().place(name, number)
        turn, radius = 2 * math.pi * (number - (0.5 if name == "corner" else 0)) / edges, self.size / 2
        return radius + radius * math.sin(turn), radius - radius * math.cos(turn)

    @property
    def tabletop(self) -> TabletopForm:
        return "circle"


class _CircleOutline(Outline, frozen=True, eq=False):
    convex = True

    def _inset(self, by: float) -> Path:
        return circle_path(self.width / 2, self.height / 2, max(self.width / 2 - by, 0))

    def lattices(self, spare: Point, layout: str, gap: float) -> list[Lattice]:
        pitch = self.width + gap
        ways = (rows(spare, pitch, pitch), honeycomb(spare, pitch))
        return [Lattice(corners, False, False) for corners in ways]


class HexShape(PieceShape, frozen=True):
    """A flat-topped hexagon, sized across the flats."""

    kind = "hex"

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> Self:
        size = read("size", parse_size)
        return cls(size * 2 / math.sqrt(3), size, size)

    @cached_property
    def outline(self) -> Outline:
        loop = hexgrid.corners(*self.centre, self.size)
        return _HexOutline(self.width, self.height, polygon_path(loop), (loop,), (loop,))

    @property
    def tabletop(self) -> TabletopForm:
        return "hex"


class _HexOutline(Outline, frozen=True, eq=False):
    convex = True
    mitre = 1.16

    def lattices(self, spare: Point, layout: str, gap: float) -> list[Lattice]:
        if layout == "straight":
            return [Lattice(rows(spare, self.width, self.height, staggered=True), True, False)]
        return [Lattice(honeycomb(spare, self.height + gap), False, not gap)]
