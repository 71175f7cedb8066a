"""Cuts each card out of a page as a picture, and tells whether two pictures show the same card."""

import hashlib
import io
import math
from itertools import product

import numpy
from numpy.typing import NDArray
from PIL import Image

from printkit.core import limits
from printkit.graphics import geometry
from printkit.graphics.art.bitmap_metadata import jpeg_without_metadata
from printkit.graphics.formats.pdf_reading import Embedded, PdfPage
from printkit.graphics.geometry import Box, Point, overlap_of
from printkit.importing.grids import DENSITY, is_within

# Do two pictures show the same card? A wrong yes would lose one, so a doubt is a no.


# The neighbour, a cut line or a rounded corner may show this near the edge.
_RIM = round(0.8 * DENSITY)
_PATCH = 2 * DENSITY
# Of 255: over the whole card, in any patch, and at any point after a shift of half a pixel.
_TINT, _PATCH_GAP, _POINT_GAP = 1.5, 80, 30
# A browser puts each box on a whole pixel of its own, so parts of a card may be this far out.
_DRIFT = 3

Levels = NDArray[numpy.int16]


class Likeness:
    def __init__(self, picture: Image.Image, words: str = "") -> None:
        """`picture` has `DENSITY` pixels to a millimetre. `words` is any text that the PDF has there."""
        self._words = words
        picture = picture.crop((_RIM - 1, _RIM - 1, picture.width - _RIM + 1, picture.height - _RIM + 1))
        self._digest = hashlib.sha256(picture.tobytes()).digest()
        self._patches: Levels = numpy.asarray(picture.reduce(_PATCH), numpy.int16)[:-1, :-1]
        self._tint = self._patches.mean(axis=(0, 1))
        # A deck's worth of pixels would fill the memory, and few are ever compared.
        self._file = io.BytesIO()
        picture.save(self._file, "JPEG", quality=98, subsampling=0)

    def _levels(self) -> Levels:
        """Softened, so that it matters little where an edge falls within a pixel."""
        sharp = numpy.asarray(Image.open(self._file)).astype(numpy.int16)
        rows = sharp[:-2] + 2 * sharp[1:-1] + sharp[2:]
        return numpy.asarray((rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) >> 4)

    def matches(self, other: "Likeness") -> bool:
        if self._words != other._words:
            return False
        if self._digest == other._digest:
            return True
        if self._patches.shape != other._patches.shape or abs(self._tint - other._tint).max() > _TINT:
            return False
        if abs(self._patches - other._patches).max() > _PATCH_GAP:
            return False
        ours, theirs = self._levels(), other._levels()
        return ours.shape == theirs.shape and _is_alike(ours, theirs)


def _is_alike(ours: Levels, theirs: Levels) -> bool:
    """Patch by patch, each where it fits best."""
    rows, columns, _ = numpy.unravel_index(numpy.flatnonzero(abs(ours - theirs) > _POINT_GAP), ours.shape)
    ours, theirs = (
        numpy.pad(each, ((_DRIFT + 1, _PATCH + _DRIFT),) * 2 + ((0, 0),), "edge") for each in (ours, theirs)
    )
    shifts = sorted(
        product(range(2 * _DRIFT + 1), repeat=2), key=lambda shift: math.dist(shift, (_DRIFT, _DRIFT))
    )
    for top, left in set(
        zip((rows // _PATCH * _PATCH).tolist(), (columns // _PATCH * _PATCH).tolist(), strict=True)
    ):
        own = ours[top + _DRIFT :, left + _DRIFT :][: _PATCH + 2, : _PATCH + 2]
        others = (theirs[top + down :, left + right :][: _PATCH + 2, : _PATCH + 2] for down, right in shifts)
        if not any(_is_near(own, other) and _is_near(other, own) for other in others):
            return False
    return True


def _is_near(ours: Levels, theirs: Levels) -> bool:
    rows, columns, bands = numpy.nonzero(abs(ours - theirs)[1:-1, 1:-1] > _POINT_GAP)
    around = numpy.array(
        [theirs[rows + down, columns + right, bands] for down in range(3) for right in range(3)]
    )
    own, other = (each[rows + 1, columns + 1, bands] for each in (ours, theirs))
    darkest, lightest = (around.min(axis=0) + other) // 2, (around.max(axis=0) + other) // 2
    return bool(((own >= darkest - _POINT_GAP) & (own <= lightest + _POINT_GAP)).all())


# One card of a page → a picture file, as sharp as the PDF has it.


_VECTOR_DPI = 600
_TURNS = {
    (1, 0, 0, 1): None,
    (-1, 0, 0, 1): Image.Transpose.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): Image.Transpose.FLIP_TOP_BOTTOM,
    (-1, 0, 0, -1): Image.Transpose.ROTATE_180,
    (0, 1, -1, 0): Image.Transpose.ROTATE_270,
    (0, -1, 1, 0): Image.Transpose.ROTATE_90,
}


def likeness_of(page: PdfPage, cell: Box, size: Point) -> Likeness:
    words = "".join(letter for letter, at in page.letters if is_within(at, cell))
    return Likeness(page.picture(cell, _pixels(size, DENSITY)), "".join(words.split()))


def cut_out(page: PdfPage, box: Box, rim: float, angle: int) -> tuple[str, bytes, float]:
    """Its suffix, its bytes and its dpi. What lies within `rim` of its edge is not the card's own.

    It is turned by `angle`, against the clock.
    """
    bitmaps = [bitmap for bitmap in page.bitmaps if _shared(bitmap.box, box) > 0.01]
    covering = [bitmap for bitmap in bitmaps if _shared(bitmap.box, box) > 0.99]
    image, jpeg = (_embedded(page, covering[-1], box, rim) if covering else None) or (None, None)
    if image is None:
        density = max(_VECTOR_DPI / 25.4, *(bitmap.density for bitmap in bitmaps), 0)
        density = min(density, limits.DPI / 25.4, 0.99 * math.sqrt(limits.IMAGE_PIXELS / (box[2] * box[3])))
        image = _without_rim(page.picture(box, _pixels(box[2:], density)), round(rim * density))
    dpi = image.width / box[2] * 25.4
    if jpeg and not angle:
        return ".jpg", jpeg_without_metadata(jpeg, keep_profile=True), dpi
    file = io.BytesIO()
    image.rotate(angle, expand=True).save(file, "PNG", compress_level=1, dpi=(dpi, dpi))
    return ".png", file.getvalue(), dpi


def _embedded(
    page: PdfPage, bitmap: Embedded, box: Box, rim: float
) -> tuple[Image.Image, bytes | None] | None:
    """The bitmap's own pixels, if they are all that the page shows there."""
    a, b, c, d = (round(math.copysign(1, each)) * (abs(each) > 0.05) for each in bitmap.matrix[:4])
    if (a, b, c, d) not in _TURNS or not (stored := bitmap.stored()):
        return None
    whole, jpeg = stored
    x, y, width, height = geometry.moved_box(
        box, geometry.chain(geometry.inverse(bitmap.matrix), geometry.scaling(*whole.size))
    )
    left, top = max(round(x), 0), max(round(y), 0)
    image = whole.crop(
        (left, top, min(left + round(width), whole.width), min(top + round(height), whole.height))
    )
    if image.size != whole.size:
        image, jpeg = _without_rim(image, round(rim * bitmap.density)), None
    if (turn := _TURNS[a, b, c, d]) is not None:
        image, jpeg = image.transpose(turn), None
    small = image.resize(_pixels(box[2:], DENSITY), Image.Resampling.BILINEAR)
    return (image, jpeg) if Likeness(small).matches(likeness_of(page, box, box[2:])) else None


def _without_rim(image: Image.Image, rim: int) -> Image.Image:
    """A cut line or a neighbour's edge would be mirrored into the bleed, so the card's edge runs over it."""
    width, height = image.size
    for strip, place in (
        ((rim, 0, rim + 1, height), (0, 0, rim, height)),
        ((width - rim - 1, 0, width - rim, height), (width - rim, 0, width, height)),
        ((0, rim, width, rim + 1), (0, 0, width, rim)),
        ((0, height - rim - 1, width, height - rim), (0, height - rim, width, height)),
    )[: 4 * bool(rim)]:
        image.paste(image.crop(strip).resize((place[2] - place[0], place[3] - place[1])), place)
    return image


def _pixels(size: Point, density: float) -> tuple[int, int]:
    return max(math.ceil(size[0] * density - 0.01), 1), max(math.ceil(size[1] * density - 0.01), 1)


def _shared(picture: Box, box: Box) -> float:
    """The share of the box that the picture covers."""
    return math.prod(overlap_of(picture, box)[2:]) / (box[2] * box[3])
