"""How many equal pieces go into a rectangle, and where."""

import math
from typing import NamedTuple

from printkit.geometry import Point
from printkit.shapes.outline import Outline

_EXACT = 1e-6
# A gutter grows by up to this much, for a tick, if the footer's room is still left.
_TICK_ROOM = (1.2, 3.0)
_FOOTER_ROOM = 10.0


class Lattice(NamedTuple):
    """Top left corners in reading order. `straight` cuts run across the sheet past every piece."""

    corners: list[Point]
    straight: bool
    touching: bool


def lattices(outline: Outline, width: float, height: float, layout: str, bleed: float) -> list[Lattice]:
    """The ways to fill the rectangle, the preferred one first."""
    spare = (width - outline.width, height - outline.height)
    if min(spare) < -_EXACT:
        return []
    gap = 0.0 if layout == "tight" else 2 * bleed
    if outline.kind == "hex" and layout == "straight":
        return [Lattice(_rows(spare, outline.width, outline.height, staggered=True), True, False)]
    if outline.kind == "hex":
        return [Lattice(_columns(spare, outline.height + gap), False, not gap)]
    spaced = _rows(spare, outline.width + gap, outline.height + gap)
    if outline.kind == "circle":
        return [Lattice(corners, False, False) for corners in (spaced, _columns(spare, outline.height + gap))]
    if layout == "machine" or not gap:
        return [Lattice(spaced, outline.kind == "rect", not gap)]
    if outline.kind == "free":
        return [Lattice(spaced, False, False), Lattice(_squeezed(spare, outline, gap), False, False)]
    across, down = outline.width + gap, outline.height + gap
    inner = (spare[0] - _FOOTER_ROOM, spare[1] - _FOOTER_ROOM)
    ticked = _rows(inner, across + _TICK_ROOM[1], down + _TICK_ROOM[1]) if min(inner) >= 0 else []
    roomy = _rows(spare, _with_tick(spare[0], across), _with_tick(spare[1], down))
    ways = [Lattice(corners, True, False) for corners in (ticked or roomy, roomy)]
    return [*ways, Lattice(_rows(spare, outline.width, outline.height), True, True)]


def _steps(room: float, pitch: float) -> int:
    return math.floor((room + _EXACT) / pitch)


def _rows(spare: Point, across: float, down: float, *, staggered: bool = False) -> list[Point]:
    corners = []
    for row in range(_steps(spare[1], down) + 1):
        shift = across / 2 if staggered and row % 2 else 0
        corners += [
            (shift + step * across, row * down) for step in range(_steps(spare[0] - shift, across) + 1)
        ]
    return corners


def _columns(spare: Point, pitch: float) -> list[Point]:
    """A honeycomb of flat-topped cells."""
    turned = _rows((spare[1], spare[0]), pitch, pitch * math.sqrt(3) / 2, staggered=True)
    return sorted(((x, y) for y, x in turned), key=lambda corner: (_steps(corner[1], pitch), corner[0]))


def _with_tick(room: float, pitch: float) -> float:
    gutters = _steps(room, pitch)
    extra = (room - gutters * pitch - _FOOTER_ROOM) / gutters if gutters else 0
    return pitch + min(extra, _TICK_ROOM[1]) if extra >= _TICK_ROOM[0] else pitch


def _squeezed(spare: Point, outline: Outline, gap: float) -> list[Point]:
    """As many as fit, with whatever gap is left."""
    across, down = (
        min(size + gap, room / _steps(room, size)) if _steps(room, size) else size
        for room, size in zip(spare, (outline.width, outline.height), strict=True)
    )
    return _rows(spare, across, down)
