"""A figure that stands up: front and back joined at the top, over two flaps that are glued into a base."""

from functools import cached_property
from typing import Self

from msgspec.structs import replace

from printkit import geometry, limits
from printkit.shapes.base import KeyReader, PieceShape, TabletopForm, Tracer
from printkit.shapes.nets import WRAP, FoldingNet
from printkit.shapes.outline import Outline
from printkit.shapes.rect import parse_rect_size, rect_outline

# The base is this share of the height deep, and no less than can be glued.
_BASE_SHARE = 0.4
_LEAST_BASE = 10.0


class StandeeShape(PieceShape, frozen=True):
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
