"""Any outline, from path data or an SVG file: concave, and with holes."""

import math
import re
from functools import cached_property, partial
from typing import Any, Self

from msgspec.structs import replace

from printkit import geometry, limits
from printkit.errors import shorten
from printkit.geometry import Polygon, polygons, regions
from printkit.geometry.path_data import parse_path
from printkit.geometry.regions import Region
from printkit.shapes.base import KeyReader, PieceShape, Tracer
from printkit.shapes.outline import Outline, traced_outline
from printkit.shapes.rect import parse_rect_size

_FILE_NAME = re.compile(r".*\.[a-z]{3,4}", re.I | re.S)
_PATH_DATA = re.compile(r"[Mm][\s,]*[-+.\d]")
_NARROWEST = 1.0
# A bend of less than this many radians is part of a curve, and not a corner.
_CORNER = math.radians(20)


class PathShape(PieceShape, frozen=True):
    loops: Region = ()

    kind = "path"
    keys = ("outline",)

    @classmethod
    def read(cls, read: KeyReader, trace: Tracer) -> Self:
        outline = read("outline", partial(_outline, read("size", parse_rect_size), trace))
        if outline is None:
            raise ValueError('a path needs "outline". Add path data or a file, as outline = "art/pawn.svg".')
        return cls(outline.width, outline.height, min(outline.width, outline.height), loops=outline.loops)

    @cached_property
    def outline(self) -> Outline:
        return traced_outline(self.loops)

    @cached_property
    def corners(self) -> Polygon:
        loop = self.loops[0]
        normals = [polygons.outward(edge) for edge in polygons.edges(loop)]
        sharp = [at for at, normal in enumerate(normals) if math.dist(normal, normals[at - 1]) > _CORNER]
        return [loop[at] for at in sharp] if len(sharp) > 2 else self.outline.parts[0]

    def scaled(self, by: float) -> Self:
        loops = tuple(tuple(geometry.moved(loop, geometry.scaling(by))) for loop in self.loops)
        return replace(super().scaled(by), loops=loops)

    def turned_over(self) -> Self:
        return self._mirrored

    @cached_property
    def _mirrored(self) -> Self:
        mirrored = [[(self.width - x, y) for x, y in reversed(loop)] for loop in self.loops]
        return replace(self, loops=traced_outline(regions.union([mirrored])).loops)


def _outline(size: tuple[float, float], trace: Tracer, value: Any) -> Outline:
    """As large as fits `size` with its proportions kept."""
    text = str(value).strip()
    if _FILE_NAME.fullmatch(text):
        lines = regions.flattened(trace(text))
    elif _PATH_DATA.match(text):
        lines = regions.finely_flattened(_within_limit(parse_path(text)))
    else:
        raise ValueError(
            f'"{shorten(text)}" is neither an SVG file nor path data. Write "art/pawn.svg" or "M0 0 H9 V9 Z".'
        )
    region = regions.enclosed(lines)
    if not region:
        raise ValueError("this outline encloses nothing. Give a closed line, such as M0 0 H9 V9 Z.")
    if (count := len(regions.islands(region))) > 1:
        raise ValueError(f"this outline falls into {count} pieces. Make them overlap, or remove the strays.")
    _, _, width, height = geometry.bounds(region[0])
    scale = min(size[0] / width, size[1] / height)
    if (across := min(width, height) * scale) < _NARROWEST:
        raise ValueError(
            f'at this size the outline is {across:.2g} mm across, too thin to cut. Raise "size".'
        )
    fitted = regions.simplified([geometry.moved(loop, geometry.scaling(scale)) for loop in region])
    _within_limit(geometry.polygon_path(*fitted))
    # Simplifying may shave the top off a curve, so the result is fitted once more.
    _, _, shaved_width, shaved_height = geometry.bounds(fitted[0])
    again = geometry.scaling(width * scale / shaved_width, height * scale / shaved_height)
    return traced_outline([geometry.moved(loop, again) for loop in fitted])


def _within_limit(path: geometry.Path) -> geometry.Path:
    if len(path) > limits.OUTLINE_POINTS:
        raise ValueError(f"this outline is past the limit of {limits.OUTLINE_POINTS:,} points. Simplify it.")
    return path
