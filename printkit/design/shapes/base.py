"""The base class of every shape, with the nets and parts that a shape can give."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import count, product
from typing import Any, ClassVar, Literal, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from printkit.core import limits, units
from printkit.design.shapes.outline import Outline
from printkit.design.shapes.solids import Solid
from printkit.graphics import geometry, hexgrid, polygons, regions
from printkit.graphics.geometry import Box, Matrix, Path, Point, Polygon
from printkit.graphics.hexgrid import Cell
from printkit.graphics.polygons import Edge

# Pieces that are folded from card or stuck on a blank, as pure geometry.


# A side's art runs this far onto its tabs, so that a fold a little out shows no white.
WRAP = 1.0


class Sticker(NamedTuple):
    """A sticker for a blank piece. `matrix` takes a face onto it."""

    outline: Outline
    matrix: Matrix


class FoldingNet(NamedTuple):
    """`places` take each side onto the net. `folded` is the room that the piece takes in a box.

    Every side is drawn within each of `clips` in turn, so a bleed can go down before the sides that it
    would cover. `bare` are the areas to clear of that bleed, where a side may leave the paper unpainted.
    """

    outline: Outline
    places: tuple[Matrix, ...]
    clips: tuple[Path, ...]
    tabs: tuple[Polygon, ...]
    folded: tuple[float, float, float]
    bare: tuple[Polygon, ...] = ()


def glue_tab(start: Point, end: Point, height: float, taper: float) -> list[Point]:
    """A trapezium outside an edge that runs clockwise round its face. Sizes are shares of that edge."""
    run, rise = end[0] - start[0], end[1] - start[1]
    return [
        start,
        (start[0] + run * taper + rise * height, start[1] + rise * taper - run * height),
        (end[0] - run * taper + rise * height, end[1] - rise * taper - run * height),
        end,
    ]


# The parts of a piece that is too large for the paper.


# How many parts of this width and height a sheet holds.
Room = Callable[[float, float], int]
# Beyond a part's bleed, for the labels of its joins.
APRON = 3.5
# Along a join. Its middle is left to the sheet's footer and the ticks of other parts.
_LABEL_SHARE = 0.3
# Every part adds seams, so saving paper may take this many times the fewest parts, and no more.
_MOST_PARTS = 2


class Join(NamedTuple):
    """The label of a seam between two parts: `at` that place in the whole, or off the piece `outward`."""

    number: int
    at: Point
    outward: Point | None = None


class Part(NamedTuple):
    """One part of a piece that is larger than the paper. `box` is its place in the whole."""

    box: Box
    outline: Outline
    joins: list[Join]


def equal_parts(whole: Outline, room: Room) -> list[Part]:
    """In reading order, on the fewest sheets. Of such ways, the fewest parts, and then the squarest."""
    best: list[Part] = []
    fewest_sheets, most_parts = math.inf, limits.SPLIT_PARTS
    for total in range(2, limits.SPLIT_PARTS + 1):
        if total > most_parts:
            break
        grids = [(columns, total // columns) for columns in range(1, total + 1) if not total % columns]
        for columns, rows in sorted(grids, key=lambda grid: whole.width / grid[0] + whole.height / grid[1]):
            places = room(whole.width / columns, whole.height / rows)
            if places and math.ceil(total / places) < fewest_sheets:
                most_parts = min(most_parts, _MOST_PARTS * total)
                parts = _cut_up(whole, columns, rows)
                if (sheets := _sheets(parts, room)) < fewest_sheets:
                    best, fewest_sheets = parts, sheets
    return best


def _sheets(parts: list[Part], room: Room) -> int:
    alike = Counter(part.outline for part in parts)
    return sum(math.ceil(count / max(1, room(each.width, each.height))) for each, count in alike.items())


def _cut_up(whole: Outline, columns: int, rows: int) -> list[Part]:
    width, height = whole.width / columns, whole.height / rows
    parts: list[Part] = []
    alike: dict[object, Outline] = {}
    for row, column in product(range(rows), range(columns)):
        for (x, y), outline in whole.sections((column * width, row * height, width, height)):
            to_part, box = geometry.translation(-x, -y), (x, y, outline.width, outline.height)
            folds = [(start, end) for start, end in (geometry.moved(fold, to_part) for fold in whole.scores)]
            scores = tuple(regions.lines_within(outline.loops, folds)) if folds else ()
            # Parts share a sheet only if they have the very same outline.
            outline = alike.setdefault((outline.path, scores), replace(outline, scores=scores, apron=APRON))
            parts.append(Part(box, outline, []))
    seams: list[tuple[Edge, Point]] = []
    for column in range(1, columns):
        seams.append((((column * width, 0), (column * width, whole.height)), (1, 0)))
    for row in range(1, rows):
        seams.append((((0, row * height), (whole.width, row * height)), (0, 1)))
    _label_joins(parts, seams)
    return parts


def _label_joins(parts: list[Part], seams: list[tuple[Edge, Point]]) -> None:
    """Number the joins. Each seam comes with the way across it, from the earlier part to the later."""
    areas = []
    for part in parts:
        to_whole = geometry.translation(*part.box[:2])
        areas.append([geometry.moved(loop, to_whole) for loop in part.outline.loops])
    numbers = count()
    for seam, (right, down) in seams:
        axis = 0 if right else 1
        level = seam[0][axis]
        before, after = [], []
        for index, part in enumerate(parts):
            if abs(part.box[axis] + part.box[axis + 2] - level) < 1e-4:
                before.append(index)
            if abs(part.box[axis] - level) < 1e-4:
                after.append(index)
        for first, second in product(before, after):
            shared = regions.lines_within(areas[second], regions.lines_within(areas[first], [seam]))
            if not shared:
                continue
            longest = max(shared, key=lambda edge: sum(geometry.bounds(edge)[2:]))
            (x0, y0), (x1, y1) = sorted(longest)
            at = (x0 + (x1 - x0) * _LABEL_SHARE, y0 + (y1 - y0) * _LABEL_SHARE)
            number = next(numbers)
            parts[first].joins.append(Join(number, at, (right, down)))
            parts[second].joins.append(Join(number, at, (-right, -down)))


# What every shape answers. A shape's own class overrides only what differs for it.


_SMALLEST = 3.0

# Reads one key of the component with a parser, or gives None if the key is absent.
KeyReader = Callable[[str, Callable[[Any], Any]], Any]
# Gives the outline of an SVG file in the design's folder.
Tracer = Callable[[str], Path]
# What Tabletop Simulator has to offer. The first four are the outlines of its cards and tiles.
TabletopForm = Literal["box", "rounded", "hex", "circle", "token", "cube", "solid", "figurine"]


class PieceSide(NamedTuple):
    """One thing to draw: the `front` or `back` layers, and on a die the value that they show."""

    name: str
    layers: str
    outline: Outline
    die_value: int | float | str | None = None


class PieceShape(Struct, frozen=True, dict=True):
    """`width` and `height` bound the trim. `size` is across the flats, the diameter or the edge."""

    width: float
    height: float
    size: float
    radius: float = 0.0
    cells: tuple[Cell, ...] = ()
    faces: tuple[int | float | str, ...] = ()

    # Its name in a design, and the keys that it takes besides `size`.
    kind: ClassVar[str]
    keys: ClassVar[tuple[str, ...]] = ()
    stock: ClassVar[str] = "card"
    takes_back: ClassVar[bool] = True
    # Do its edges and corners depend on how many `edges` an item lists?
    counts_edges: ClassVar[bool] = False

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> "PieceShape":
        """Raises `ValueError` for a key that is missing."""
        raise NotImplementedError

    @cached_property
    def outline(self) -> Outline:
        raise NotImplementedError

    @property
    def shown_outline(self) -> Outline:
        """In a picture of the piece on a table."""
        return self.outline

    def scaled(self, by: float) -> Self:
        return replace(
            self, width=self.width * by, height=self.height * by, size=self.size * by, radius=self.radius * by
        )

    def turned_over(self) -> Self:
        """As seen from the back."""
        return self

    def sides(self, has_back: bool) -> list[PieceSide]:
        front = PieceSide("front", "front", self.outline)
        return [front, PieceSide("back", "back", self.turned_over().outline)] if has_back else [front]

    @property
    def centre(self) -> Point:
        return self.width / 2, self.height / 2

    @property
    def text_box(self) -> Box:
        """The room for a text that is given none."""
        return 0, 0, self.width, self.height

    @property
    def corners(self) -> Polygon:
        """Clockwise, so that edge N runs from corner N to the next."""
        return self.outline.parts[0]

    def place(self, name: str, number: int, edges: int = 6) -> Point:
        """Where `edge`, `corner` or `cell` N is. Raises `ValueError` if there is none."""
        if name != "cell":
            return place_on(self.corners, name, number)
        if not 0 <= number < len(self.cells):
            raise ValueError(f"this piece has no cell {number}. A polyhex counts its cells from 0.")
        return self.cell_centre(self.cells[number])

    def cell_centre(self, cell: tuple[int, int]) -> Point:
        """From the top left of the bounding box."""
        left, top, _, _ = hexgrid.extent(self.cells, self.size)
        x, y = hexgrid.centre(cell, self.size)
        return x - left, y - top

    @property
    def sticker(self) -> Sticker | None:
        """For a piece that can be made by sticking its sides on a blank."""
        return None

    @property
    def net(self) -> FoldingNet | None:
        """For a piece that is folded from card."""
        return None

    @property
    def solid(self) -> Solid | None:
        """For a piece that Tabletop Simulator needs a model of."""
        return None

    def split(self, room: Room) -> list[Part]:
        """The parts of the piece, or of its net, if that is too large for the paper. None if too many."""
        return equal_parts(self.net.outline if self.net else self.outline, room)

    @property
    def tabletop(self) -> TabletopForm:
        return "token"


def place_on(corners: Polygon, name: str, number: int) -> Point:
    """A polygon's `corner` N, or the middle of its `edge` N."""
    if not 0 <= number < len(corners):
        raise ValueError(f"this piece has no {name} {number}. Use 0 to {len(corners) - 1}.")
    edge = corners[number], corners[(number + 1) % len(corners)]
    return edge[0] if name == "corner" else polygons.midpoint(edge)


def parse_size(value: Any) -> float:
    """A piece's width or height, in millimetres."""
    size = units.length(value)
    if size < _SMALLEST:
        raise ValueError(f"{size:g} mm is too small to cut. Give {_SMALLEST:g} mm or more, or add a unit.")
    return size


def read_radius(read: KeyReader, across: float) -> float:
    """The `radius` of the corners of a piece that is this far across. 0 if it has none."""

    def radius(value: Any) -> float:
        result = units.distance(value)
        if result > across / 2:
            raise ValueError(f"the corners would overlap. Give at most {across / 2:g} mm.")
        return result

    return read("radius", radius) or 0.0
