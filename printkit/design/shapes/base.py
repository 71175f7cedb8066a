"""What every shape answers. A shape's own class overrides only what differs for it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from printkit.geometry import Box, Path, Point, Polygon, hexgrid, polygons
from printkit.geometry.hexgrid import Cell
from printkit.shapes.nets import FoldingNet, Sticker
from printkit.shapes.outline import Outline
from printkit.shapes.parts import Part, Room, equal_parts
from printkit.shapes.solids import Solid
from printkit.values import units

_SMALLEST = 3.0

# Reads one key of the component with a parser, or gives None if the key is absent.
KeyReader = Callable[[str, Callable[[Any], Any]], Any]
# Gives the outline of an SVG file in the design's folder.
Tracer = Callable[[str], Path]
# What Tabletop Simulator has to offer. The first four are the outlines of its cards and tiles.
TabletopForm = Literal["box", "rounded", "hex", "circle", "token", "cube", "solid", "figurine"]


class PieceSide(NamedTuple):
    """One thing to draw: the `front` or `back` layers, showing `face` if it is a die's."""

    name: str
    layers: str
    outline: Outline
    face: int | float | str | None = None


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
    size = units.length(value)
    if size < _SMALLEST:
        raise ValueError(f"{size:g} mm is too small to cut. Give {_SMALLEST:g} mm or more, or add a unit.")
    return size


def read_radius(read: KeyReader, across: float) -> float:
    def radius(value: Any) -> float:
        result = units.distance(value)
        if result > across / 2:
            raise ValueError(f"the corners would overlap. Give at most {across / 2:g} mm.")
        return result

    return read("radius", radius) or 0.0
