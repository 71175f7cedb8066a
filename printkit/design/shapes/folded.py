"""The shapes that are folded or stuck together: dice and standees."""

import math
from functools import cached_property
from typing import Any, Self

from msgspec.structs import replace

from printkit.core import limits
from printkit.design.shapes.base import (
    WRAP,
    FoldingNet,
    KeyReader,
    PieceShape,
    PieceSide,
    Sticker,
    TabletopForm,
    Tracer,
    glue_tab,
    parse_size,
    read_radius,
)
from printkit.design.shapes.basic import parse_rect_size, rect_outline
from printkit.design.shapes.outline import Outline, joined_outline, traced_outline
from printkit.design.shapes.solids import FACE_COUNTS, Solid, solid_of, unfolded
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Box, Point, Polygon

# Dice, as stickers for blanks and as nets to fold. The outline is that of one face.


# 12.5 mm on a 16 mm die: the flat between its rounded edges.
_STICKER_SHARE = 25 / 32
# The least that a face can measure and still be folded.
_SMALLEST_NET = 20.0
_TAB_SHARE = 0.25
# Column and row of each face in the cross. The first and last are opposite, and so on inwards,
# and the first three run anticlockwise round their corner, as on a shop's dice.
_CROSS = ((0, 1), (1, 1), (1, 0), (1, 2), (3, 1), (2, 1))
# A tab's sides slope less where the net has narrower notches.
_TAB_DEGREES = {10: 40, 12: 30}
# A square that holds a numeral, as a multiple of the radius of the circle within a face.
_TEXT_SHARE = 1.7


class DieShape(PieceShape, frozen=True):
    """A die. Its outline is that of one face."""

    kind = "die"
    keys = ("radius", "faces")
    stock = "sticker"
    takes_back = False

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> "DieShape":
        size, faces = read("size", parse_size), read("faces", _faces) or (1, 2, 3, 4, 5, 6)
        if len(faces) == len(_CROSS):
            return _Cube(size, size, size, read_radius(read, size), faces=faces)
        if read_radius(read, size):
            raise ValueError('only a die of six faces has rounded corners. Remove "radius".')
        _, _, width, height = geometry.bounds(solid_of(len(faces)).flat)
        return _Polyhedron(round(width * size, 6), round(height * size, 6), size, faces=faces)

    def sides(self, has_back: bool) -> list[PieceSide]:
        return [
            PieceSide(f"face-{number}", "front", self.outline, face)
            for number, face in enumerate(self.faces, 1)
        ]


class _Cube(DieShape, frozen=True):
    @cached_property
    def outline(self) -> Outline:
        return rect_outline(self.size, self.size, self.radius)

    @property
    def shown_outline(self) -> Outline:
        return rect_outline(self.size, self.size, self.radius or self.size / 7)

    @cached_property
    def sticker(self) -> Sticker:
        side = self.size * _STICKER_SHARE
        return Sticker(rect_outline(side, side), geometry.scaling(_STICKER_SHARE))

    @cached_property
    def net(self) -> FoldingNet:
        size, edge = self.size, max(self.size, _SMALLEST_NET)
        corners = {(x, y): geometry.box_corners((x * edge, y * edge, edge, edge)) for x, y in _CROSS}
        # Seven tabs, one for each pair of edges that meet: on the band's top, bottom and far end.
        hinges = []
        for column in (0, 2, 3):
            top_left, top_right, bottom_right, bottom_left = corners[column, 1]
            hinges += [(top_left, top_right), (bottom_right, bottom_left)]
        hinges.append((corners[3, 1][1], corners[3, 1][2]))
        tabs = tuple(glue_tab(*hinge, _TAB_SHARE, _TAB_SHARE) for hinge in hinges)
        middle, scale = corners[1, 1], edge / size
        folds = [*polygons.edges(middle), (corners[2, 1][1], corners[2, 1][2])]
        outline = joined_outline([*corners.values(), *tabs], [*folds, *hinges])
        places = tuple((scale, 0, 0, scale, x * edge, y * edge) for x, y in _CROSS)
        clips = (
            geometry.rect_path((-out, -out, size + 2 * out, size + 2 * out)) for out in (WRAP / scale, 0)
        )
        return FoldingNet(outline, places, tuple(clips), tabs, (edge, edge, edge))

    @property
    def tabletop(self) -> TabletopForm:
        return "cube"


class _Polyhedron(DieShape, frozen=True):
    @property
    def solid(self) -> Solid:
        return solid_of(len(self.faces))

    @cached_property
    def outline(self) -> Outline:
        return traced_outline([geometry.moved(self.solid.flat, geometry.scaling(self.size))])

    @property
    def corners(self) -> Polygon:
        return self.outline.loops[0]

    @property
    def centre(self) -> Point:
        x, y = self.solid.centre
        return round(x * self.size, 6), round(y * self.size, 6)

    @property
    def text_box(self) -> Box:
        (x, y), side = self.centre, round(_TEXT_SHARE * self.solid.radius * self.size, 6)
        return x - side / 2, y - side / 2, side, side

    @cached_property
    def sticker(self) -> Sticker:
        smaller = geometry.scaling(_STICKER_SHARE)
        return Sticker(traced_outline([geometry.moved(self.corners, smaller)]), smaller)

    @cached_property
    def net(self) -> FoldingNet:
        scale = max(1, _SMALLEST_NET / max(self.width, self.height))
        edge, (places, folds, seams) = scale * self.size, unfolded(len(self.faces))
        faces = [geometry.moved(self.solid.flat, geometry.chain(to, geometry.scaling(edge))) for to in places]
        hinges = [list(polygons.edges(faces[face]))[side] for face, side in (*seams, *folds)]
        slope = math.tan(math.radians(_TAB_DEGREES.get(len(faces), 45)))
        tapers = [min(_TAB_SHARE * edge / slope / math.dist(*hinge), 0.42) for hinge in hinges[: len(seams)]]
        tabs = [glue_tab(*hinge, taper * slope, taper) for hinge, taper in zip(hinges, tapers, strict=False)]
        left, top, _, _ = geometry.bounds(point for polygon in (*faces, *tabs) for point in polygon)

        def home(polygon: Polygon) -> list[Point]:
            return [(round(x - left, 6), round(y - top, 6)) for x, y in polygon]

        scores = [(start, end) for start, end in map(home, hinges)]
        outline = traced_outline(polygons.merged(map(home, (*faces, *tabs))), scores)
        matrices = []
        for place in places:
            a, b, c, d = (round(value * scale, 9) for value in place[:4])
            x, y = home([(place[4] * edge, place[5] * edge)])[0]
            matrices.append((a, b, c, d, x, y))
        across = 2 * edge * max(math.hypot(*corner) for corner in self.solid.corners)
        return FoldingNet(
            outline=outline,
            places=tuple(matrices),
            clips=(self.outline.grown(WRAP / scale), self.outline.path),
            tabs=tuple(map(home, tabs)),
            folded=(across, across, across),
            bare=tuple(map(home, faces)),
        )

    @property
    def tabletop(self) -> TabletopForm:
        return "solid"


def _faces(value: Any) -> tuple[int | float | str, ...]:
    if not isinstance(value, list | tuple) or not value:
        raise ValueError('list what each side shows, such as [1, 2, 3, 4, 5, "worm"].')
    if len(value) not in (*FACE_COUNTS, len(_CROSS)):
        raise ValueError(f"this lists {len(value)} faces. List 4, 6, 8, 10, 12 or 20; they may repeat.")
    return tuple(value)


# A figure that stands up: front and back joined at the top, over two flaps that are glued into a base.


# The base is this share of the height deep, and no less than can be glued.
_BASE_SHARE = 0.4
_LEAST_BASE = 10.0


class StandeeShape(PieceShape, frozen=True):
    """A figure that stands up, folded from one strip."""

    kind = "standee"

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> Self:
        width, height = read("size", parse_rect_size)
        return cls(width, height, min(width, height))

    @cached_property
    def outline(self) -> Outline:
        return rect_outline(self.width, self.height)

    @cached_property
    def net(self) -> FoldingNet:
        """From the top: a flap, the back upside down, the front, and a flap."""
        width, height, reach = self.width, self.height, limits.BLEED_MM
        base = max(_BASE_SHARE * height, min(_LEAST_BASE, height))
        ridge = base + height
        scores = tuple(((0.0, y), (width, y)) for y in (base, ridge, ridge + height))
        outline = replace(rect_outline(width, 2 * ridge), scores=scores)
        places = (geometry.translation(0, ridge), (-1, 0, 0, -1, width, ridge))
        flaps = tuple(geometry.box_corners((0, y, width, base)) for y in (0, ridge + height))
        clip = geometry.rect_path((-reach, 0, width + 2 * reach, height + WRAP))
        return FoldingNet(outline, places, (clip,), flaps, (width, height, base))

    @property
    def tabletop(self) -> TabletopForm:
        return "figurine"
