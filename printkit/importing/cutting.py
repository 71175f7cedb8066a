"""One card of a page → a picture file, as sharp as the PDF has it."""

import io
import math

from PIL import Image

from printkit import geometry, limits
from printkit.art.metadata import jpeg_without_metadata
from printkit.formats.pdf_reading import Embedded, PdfPage
from printkit.geometry import Box, Point, overlap_of
from printkit.importing.grids import is_within
from printkit.importing.likeness import Likeness
from printkit.importing.marks import DENSITY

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
