"""Bleed made from the edge of a picture that ends at the cut."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from PIL import Image as Pillow
from PIL import ImageChops, ImageFilter

from printkit.core import limits
from printkit.faces.layers.effects import image_in, pixels_of
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Box, Polygon, grown_box
from printkit.graphics.scene import Bitmap, Group, Node

BLEED_MODES = ("mirror", "extend")
# A side this near the cut ends at it.
_NEAR = 1.0
# The bleed starts this far under the picture, so that no hairline shows between them.
_OVERLAP = 0.1
_DPI = 200
# A rounded corner takes at most this share of the shorter side.
_CORNER = 0.3

# Whether the picture reaches the cut: before it, within it (always) and after it, along one axis.
_Reach = tuple[bool, bool, bool]


def with_bleed(
    picture: Node, box: Box, cut: Sequence[Polygon], mode: str, *, is_bitmap: bool, is_solid: bool
) -> list[Node] | None:
    """`picture` covers `box`, without a gap if it `is_solid`. None if no side of it is at the cut."""
    trim = geometry.bounds(cut[0])
    across = _reach(box[0], box[2], trim[0], trim[2])
    down = _reach(box[1], box[3], trim[1], trim[3])
    if sum(across) + sum(down) == 2 or min(box[2:]) < 4 * _OVERLAP:
        return None
    is_square = polygons.area(cut[0]) > trim[2] * trim[3] - 1e-3
    if mode == "mirror" and is_solid and is_square:
        return _mirrored((picture,), box, across, down)
    pixels = pixels_of([picture], box, _DPI)
    tile: tuple[Node, ...] = (picture,)
    is_clear = pixels.getchannel("A").point(lambda alpha: 255 * (alpha < 250))
    gaps = _clear_corners(is_clear)
    # A bitmap of a rounded piece has white or black corners, if it cannot have clear ones.
    outside = _outside(cut[0], box, pixels.size)
    if not is_square and (is_bitmap or ImageChops.multiply(is_clear, outside).getbbox()):
        gaps = ImageChops.lighter(gaps, outside)
        tile = (Group(tile, clip=geometry.polygon_path(cut[0])),)
    if gaps.getbbox():
        pixels, patch = _filled(pixels, gaps)
        tile = (image_in(Bitmap.of(patch), box), *tile)
    if mode == "mirror":
        return _mirrored(tile, box, across, down)
    return [*_extended(pixels, box, across, down), *tile]


def _reach(start: float, size: float, trim_start: float, trim_size: float) -> _Reach:
    return start < trim_start + _NEAR, True, start + size > trim_start + trim_size - _NEAR


def _around(across: _Reach, down: _Reach) -> list[tuple[int, int]]:
    """The sides and corners to fill, as the columns and rows of a three by three grid round the picture."""
    corners = [(0, 0), (0, 2), (2, 0), (2, 2)]
    sides = [(0, 1), (1, 0), (1, 2), (2, 1)]
    return [(column, row) for column, row in corners + sides if across[column] and down[row]]


def _band(box: Box, column: int, row: int) -> Box:
    """One part of that grid."""
    x, width = _thirds(box[0], box[2])[column]
    y, height = _thirds(box[1], box[3])[row]
    return x, y, width, height


def _thirds(start: float, size: float) -> list[tuple[float, float]]:
    """The start and the size of the bleed before a picture, of the picture, and of the bleed after it."""
    reach = limits.BLEED_MM + _NEAR
    return [(start - reach, reach + _OVERLAP), (start, size), (start + size - _OVERLAP, reach + _OVERLAP)]


def _mirrored(tile: tuple[Node, ...], box: Box, across: _Reach, down: _Reach) -> list[Node]:
    shared = Group(tile, shared=True)
    x, y, width, height = grown_box(box, -_OVERLAP)
    # For each column and row: the scale and the shift that mirror the picture into it.
    flips_across = [(-1, 2 * x), (1, 0), (-1, 2 * (x + width))]
    flips_down = [(-1, 2 * y), (1, 0), (-1, 2 * (y + height))]
    copies: list[Node] = []
    for column, row in _around(across, down):
        x_scale, x_shift = flips_across[column]
        y_scale, y_shift = flips_down[row]
        copy = Group((shared,), (x_scale, 0, 0, y_scale, x_shift, y_shift))
        band = grown_box(_band(box, column, row), _OVERLAP)
        copies.append(Group((copy,), clip=geometry.rect_path(band)))
    return [*copies, shared]


def _extended(pixels: Pillow.Image, box: Box, across: _Reach, down: _Reach) -> list[Node]:
    """The outermost pixels, stretched over the bleed."""
    width, height = pixels.size
    strips: list[Node] = []
    for column, row in _around(across, down):
        left, right = [(0, 1), (0, width), (width - 1, width)][column]
        top, bottom = [(0, 1), (0, height), (height - 1, height)][row]
        edge = Bitmap.of(pixels.crop((left, top, right, bottom)))
        strips.append(image_in(edge, _band(box, column, row)))
    return strips


def _outside(loop: Polygon, box: Box, size: tuple[int, int]) -> Pillow.Image:
    mask = Pillow.new("L", size, 255)
    corners = [((x - box[0]) * size[0] / box[2], (y - box[1]) * size[1] / box[3]) for x, y in loop]
    from PIL import ImageDraw  # It loads FreeType, which takes long.

    pen = ImageDraw.Draw(mask)
    pen.polygon(corners, fill=0)
    # Where a curve leaves a straight side, less than a pixel is outside it.
    pen.line([*corners, corners[0]], fill=255, width=3)
    return mask


def _clear_corners(is_clear: Pillow.Image) -> Pillow.Image:
    """What is clear in rounded corners. Other clear parts are meant to be."""
    import numpy as np

    clear = np.asarray(is_clear) > 0
    gaps, most = np.zeros_like(clear), int(_CORNER * min(clear.shape))
    for down, across in product((1, -1), repeat=2):
        corner = clear[::down, ::across][:most, :most]
        # The outermost pixels may be clear all along an edge.
        lines = corner[2:3, :], corner[:, 2:3]
        if corner.size and corner[0, 0] and not any(line.all() for line in lines):
            width, height = (2 * int(line.argmin()) + 4 for line in lines)
            part = corner[:height, :width]
            # Only what is clear all the way to the edge.
            gaps[::down, ::across][: part.shape[0], : part.shape[1]] = np.logical_and.accumulate(part, axis=1)
    return Pillow.fromarray(gaps.astype("uint8") * 255)


def _filled(pixels: Pillow.Image, gaps: Pillow.Image) -> tuple[Pillow.Image, Pillow.Image]:
    """The picture with each gap in the nearest colour of its row or column, and those parts alone."""
    import numpy as np

    # The pixels beside a gap are mixed with it.
    wide = np.asarray(gaps.filter(ImageFilter.MaxFilter(5))) > 0
    colors, unknown = np.array(pixels), wide
    for _ in range(2):
        column, along = _nearest(unknown)
        row, down = (transposed.T for transposed in _nearest(unknown.T))
        ys, xs = np.nonzero(unknown)
        is_across = along[ys, xs] <= down[ys, xs]
        colors[ys, xs] = colors[np.where(is_across, ys, row[ys, xs]), np.where(is_across, column[ys, xs], xs)]
        unknown = np.minimum(along, down) >= max(wide.shape)
        if not unknown.any():
            break
    patch = colors.copy()
    patch[~wide] = 0
    return Pillow.fromarray(colors), Pillow.fromarray(patch)


def _nearest(unknown: Any) -> tuple[Any, Any]:
    """For each pixel, the column of the nearest known one in its row, and how far off that is."""
    import numpy as np

    far = 2 * max(unknown.shape)
    columns = np.arange(unknown.shape[1], dtype="int32")
    before = np.maximum.accumulate(np.where(unknown, -far, columns), axis=1)
    after = np.minimum.accumulate(np.where(unknown, far, columns)[:, ::-1], axis=1)[:, ::-1]
    nearest = np.where(columns - before <= after - columns, before, after)
    return np.clip(nearest, 0, len(columns) - 1), abs(nearest - columns)
