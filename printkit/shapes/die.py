"""Dice, as stickers for blanks and as nets to fold."""

from functools import cached_property
from typing import Any, Self

from printkit import geometry
from printkit.shapes.base import KeyReader, PieceShape, PieceSide, TabletopForm, parse_size, read_radius
from printkit.shapes.nets import FoldingNet, Sticker, glue_tab
from printkit.shapes.outline import Outline, joined_outline
from printkit.shapes.rect import rect_outline

# 12.5 mm on a 16 mm die: the flat between its rounded edges.
_STICKER_SHARE = 25 / 32
_SMALLEST_NET = 20.0
_TAB_SHARE = 0.25
# Column and row of each face in the cross. The first and last are opposite, and so on inwards,
# and the first three run anticlockwise round their corner, as on a shop's dice.
_CROSS = ((0, 1), (1, 1), (1, 0), (1, 2), (3, 1), (2, 1))


class DieShape(PieceShape, frozen=True):
    kind = "die"
    keys = ("radius", "faces")
    stock = "sticker"
    takes_back = False

    @classmethod
    def read(cls, read: KeyReader) -> Self:
        size, faces = read("size", parse_size), read("faces", _faces) or (1, 2, 3, 4, 5, 6)
        return cls(size, size, size, read_radius(read, size), faces=faces)

    @cached_property
    def outline(self) -> Outline:
        return rect_outline(self.size, self.size, self.radius)

    @property
    def shown_outline(self) -> Outline:
        return rect_outline(self.size, self.size, self.radius or self.size / 7)

    def sides(self, has_back: bool) -> list[PieceSide]:
        return [
            PieceSide(f"face-{number}", "front", self.outline, face)
            for number, face in enumerate(self.faces, 1)
        ]

    @cached_property
    def sticker(self) -> Sticker:
        side = self.size * _STICKER_SHARE
        return Sticker(rect_outline(side, side), geometry.scaling(_STICKER_SHARE))

    @cached_property
    def net(self) -> FoldingNet:
        edge = max(self.size, _SMALLEST_NET)
        corners = {(x, y): geometry.box_corners((x * edge, y * edge, edge, edge)) for x, y in _CROSS}
        # Seven tabs, one for each pair of edges that meet: on the band's top, bottom and far end.
        hinges = [(corners[x, 1][side], corners[x, 1][side + 1]) for x in (0, 2, 3) for side in (0, 2)]
        hinges.append((corners[3, 1][1], corners[3, 1][2]))
        tabs = tuple(glue_tab(*hinge, _TAB_SHARE) for hinge in hinges)
        middle, scale = corners[1, 1], edge / self.size
        folds = [*zip(middle, [*middle[1:], middle[0]], strict=True), (corners[2, 1][1], corners[2, 1][2])]
        outline = joined_outline([*corners.values(), *tabs], [*folds, *hinges])
        places = tuple((scale, 0, 0, scale, x * edge, y * edge) for x, y in _CROSS)
        return FoldingNet(outline, places, tabs, (edge, edge, edge))

    @property
    def tabletop(self) -> TabletopForm:
        return "cube"


def _faces(value: Any) -> tuple[int | float | str, ...]:
    if not isinstance(value, list | tuple) or not value:
        raise ValueError('list what each side shows, such as [1, 2, 3, 4, 5, "worm"].')
    if len(value) != 6:
        raise ValueError(f"a die is a cube, and this lists {len(value)} faces. List six; they may repeat.")
    return tuple(value)
