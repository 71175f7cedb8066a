"""Do two pictures show the same card? A wrong yes would lose one, so a doubt is a no."""

import hashlib
import io
import math
from itertools import product

import numpy
from numpy.typing import NDArray
from PIL import Image

from printkit.importing.marks import DENSITY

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
