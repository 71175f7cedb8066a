"""Half a box, laid flat: a floor, four walls, and a glue tab at one end of each wall.

A wall that the sheet has no room for is cut apart, and the floor gets a tab in its place.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from printkit.design.shapes.outline import Outline, joined_outline
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Matrix, Point, Polygon
from printkit.graphics.polygons import Edge

TAB = 11.0
# Sides are counted clockwise on the page, from the floor's lower edge.
FRONT, LEFT, BACK, RIGHT = SIDES = range(4)
# A tab's free end stops this short of the floor and the rim, so that it neither binds nor shows.
_TAPER = 2.0


class Half(NamedTuple):
    """A tray or a lid, measured between its folds. `apart` are the sides whose walls are cut apart."""

    name: str
    width: float
    depth: float
    height: float
    apart: tuple[int, ...] = ()

    def length(self, side: int) -> float:
        """Of the wall on that side."""
        return self.depth if side % 2 else self.width

    def extents(self) -> list[Point]:
        """The room that each part needs on a sheet, the floor's first."""
        front, left, back, right = (TAB if side in self.apart else self.height for side in SIDES)
        walls = [(self.length(side) + TAB, self.height) for side in self.apart]
        return [(left + self.width + right, back + self.depth + front), *walls]


class Panel(NamedTuple):
    """A flat part of a net: a `floor`, a `wall`, a wall's `corner` tab, or the floor's tab for a `join`.

    `matrix` takes `polygon` to the net. Before it, all but the floor hang below their side's edge of the
    floor, which runs right from 0, 0.
    """

    kind: str
    side: int
    polygon: Polygon
    matrix: Matrix

    @property
    def placed(self) -> list[Point]:
        """Its corners on the net."""
        return geometry.moved(self.polygon, self.matrix)


class Net(NamedTuple):
    """One part to cut out. `side` is None for the part that has the floor."""

    half: Half
    side: int | None
    panels: tuple[Panel, ...]
    outline: Outline


def nets(half: Half) -> list[Net]:
    """The parts to cut out for a tray or a lid: the one with the floor, then any walls that are apart."""
    width, depth = half.width, half.depth
    panels = [Panel("floor", FRONT, geometry.box_corners((0, 0, width, depth)), geometry.IDENTITY)]
    starts = ((0.0, depth), (0.0, 0.0), (width, 0.0), (width, depth))
    for side, start in zip(SIDES, starts, strict=True):
        matrix = geometry.chain(geometry.rotation(90 * side), geometry.translation(*start))
        length = half.length(side)
        if side in half.apart:
            panels.append(Panel("join", side, [(0, 0), (length, 0), (length - TAB, TAB), (TAB, TAB)], matrix))
        else:
            panels += _wall(half, side, matrix)
    found = [_net(half, None, panels)]
    outlines: dict[float, Outline] = {}
    for side in half.apart:
        net = _net(half, side, _wall(half, side, geometry.rotation(180 if half.name == "tray" else 0)))
        # Parts share a sheet only if they have the very same outline.
        found.append(net._replace(outline=outlines.setdefault(half.length(side), net.outline)))
    return found


def _wall(half: Half, side: int, matrix: Matrix) -> list[Panel]:
    length, height = half.length(side), half.height
    # Where there are joins, it slopes at 45° from the floor, to lie beside a join's tab and not over it.
    reach = min(TAB, height - 2 * _TAPER)
    start = reach if half.apart else _TAPER
    tab = [(length, 0.0), (length + reach, start), (length + reach, height - _TAPER), (length, height)]
    return [
        Panel("wall", side, geometry.box_corners((0, 0, length, height)), matrix),
        Panel("corner", side, tab, matrix),
    ]


def _net(half: Half, side: int | None, panels: Sequence[Panel]) -> Net:
    left, top, _, _ = geometry.bounds(chain.from_iterable(panel.placed for panel in panels))
    home = geometry.translation(-left, -top)
    moved = tuple(panel._replace(matrix=geometry.chain(panel.matrix, home)) for panel in panels)
    # The other panels hang from the floor, or from the wall if that is a part of its own.
    base = "floor" if side is None else "wall"
    folds = [hinge(panel) for panel in moved if panel.kind != base]
    return Net(half, side, moved, joined_outline([panel.placed for panel in moved], folds))


def hinge(panel: Panel) -> Edge:
    """The fold that holds a wall or a tab, on the net."""
    return list(polygons.edges(panel.placed))[-1 if panel.kind == "corner" else 0]
