"""Tells whether two places show the same picture. A wrong yes would lose a card, so in doubt it says no."""

import hashlib
import io
import math
import tempfile
import threading
import weakref
from collections import defaultdict
from itertools import product
from typing import IO, NamedTuple

import numpy
from numpy.typing import NDArray
from PIL import Image

from printkit.graphics.geometry import Box
from printkit.importing.places import PiecePlace

# Pixels to a millimetre, at which pages are looked at and pieces compared.
DENSITY = 8
# A neighbour, a cut line or a rounded corner may show this near the edge.
_RIM = round(0.8 * DENSITY) - 1
_PATCH = 2 * DENSITY
# The most that two copies differ by, of 255: over the whole card, in any patch, and at any point.
_MEAN_DIFFERENCE = 1.5
_PATCH_DIFFERENCE = 80
_POINT_DIFFERENCE = 30
# A browser puts each box on a whole pixel of its own, so parts of a card may be this far out.
_DRIFT = 3
# Only the most similar pictures are compared point by point, so that the time grows with the deck's size.
_MOST_COMPARED = 4

Levels = NDArray[numpy.int16]


class Fingerprint(NamedTuple):
    """What a piece is compared by: its text, its exact pixels, a coarse picture and a fine one."""

    words: str
    digest: bytes
    patches: NDArray[numpy.uint8]
    jpeg: bytes

    @classmethod
    def of(cls, picture: Image.Image, words: str = "") -> "Fingerprint":
        """`picture` has `DENSITY` pixels to a millimetre. `words` is any text that the PDF has there."""
        inner = picture.crop((_RIM, _RIM, picture.width - _RIM, picture.height - _RIM))
        file = io.BytesIO()
        inner.save(file, "JPEG", quality=98, subsampling=0)
        jpeg = file.getvalue()
        whole_patches = (
            0,
            0,
            max(inner.width // _PATCH * _PATCH, 1),
            max(inner.height // _PATCH * _PATCH, 1),
        )
        patches = numpy.asarray(inner.reduce(_PATCH, whole_patches))
        return cls(words, hashlib.sha256(jpeg).digest(), patches, jpeg)

    def matches(self, other: "Fingerprint") -> bool:
        if self.words != other.words or self.patches.shape != other.patches.shape:
            return False
        if self.digest == other.digest:
            return True
        differences = self.patches.astype(numpy.int16) - other.patches
        if abs(differences.mean(axis=(0, 1))).max() > _MEAN_DIFFERENCE:
            return False
        if abs(differences).max() > _PATCH_DIFFERENCE:
            return False
        ours = _softened(self.jpeg)
        theirs = _softened(other.jpeg)
        return ours.shape == theirs.shape and _is_alike(ours, theirs)


class Shown(NamedTuple):
    """What a place shows: the number of a picture, and the turn that brings its text upright."""

    picture: int
    turn: int


class _Stored(NamedTuple):
    """A fingerprint whose fine picture is on the disk, since a deck's worth would fill the memory."""

    number: int
    fingerprint: Fingerprint
    mean: float
    offset: int
    length: int


class PictureIndex:
    """Gives the same number to all the places that show the same picture."""

    def __init__(self) -> None:
        self._shown: dict[tuple[int, Box, str], Shown] = {}
        self._numbers: dict[tuple[str, bytes], int] = {}
        self._by_words: dict[tuple[str, tuple[int, ...]], list[_Stored]] = defaultdict(list)
        self._lock = threading.Lock()
        self._file: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __contains__(self, place: PiecePlace) -> bool:
        return (place.page, place.box, place.shape) in self._shown

    def __getitem__(self, place: PiecePlace) -> Shown:
        return self._shown[place.page, place.box, place.shape]

    def add(self, place: PiecePlace, fingerprint: Fingerprint | None, turn: int = 0) -> None:
        """`fingerprint` was taken after that `turn`. With none, the place is like no other."""
        with self._lock:
            if place not in self:
                number = self._number_of(fingerprint) if fingerprint else len(self._shown)
                self._shown[place.page, place.box, place.shape] = Shown(number, turn)

    def _number_of(self, fingerprint: Fingerprint) -> int:
        exact = fingerprint.words, fingerprint.digest
        if exact not in self._numbers:
            self._numbers[exact] = self._match_or_store(fingerprint)
        return self._numbers[exact]

    def _match_or_store(self, fingerprint: Fingerprint) -> int:
        others = self._by_words[fingerprint.words, fingerprint.patches.shape]
        mean = float(fingerprint.patches.mean())
        patches = fingerprint.patches.astype(numpy.int16)
        similar = [other for other in others if abs(other.mean - mean) <= _MEAN_DIFFERENCE]
        similar.sort(key=lambda other: int(abs(patches - other.fingerprint.patches).sum()))
        for other in similar[:_MOST_COMPARED]:
            self._file.seek(other.offset)
            if fingerprint.matches(other.fingerprint._replace(jpeg=self._file.read(other.length))):
                return other.number
        number = len(self._shown)
        offset = self._file.seek(0, io.SEEK_END)
        length = self._file.write(fingerprint.jpeg)
        others.append(_Stored(number, fingerprint._replace(jpeg=b""), mean, offset, length))
        return number


def _softened(jpeg: bytes) -> Levels:
    """So that it matters little where an edge falls within a pixel."""
    sharp = numpy.asarray(Image.open(io.BytesIO(jpeg))).astype(numpy.int16)
    rows = sharp[:-2] + 2 * sharp[1:-1] + sharp[2:]
    return numpy.asarray((rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) >> 4)


def _is_alike(ours: Levels, theirs: Levels) -> bool:
    """Compares each patch that differs, shifted to where it fits best."""
    different = numpy.flatnonzero(abs(ours - theirs) > _POINT_DIFFERENCE)
    if not different.size:
        return True
    rows, columns, _ = numpy.unravel_index(different, ours.shape)
    tops = (rows // _PATCH * _PATCH).tolist()
    lefts = (columns // _PATCH * _PATCH).tolist()
    margin = (_DRIFT + 1, _PATCH + _DRIFT)
    ours = numpy.pad(ours, (margin, margin, (0, 0)), "edge")
    theirs = numpy.pad(theirs, (margin, margin, (0, 0)), "edge")
    shifts = sorted(product(range(2 * _DRIFT + 1), repeat=2), key=lambda to: math.dist(to, (_DRIFT, _DRIFT)))
    for top, left in set(zip(tops, lefts, strict=True)):
        own = _patch(ours, top + _DRIFT, left + _DRIFT)
        others = (_patch(theirs, top + down, left + right) for down, right in shifts)
        if not any(_is_near(own, other) and _is_near(other, own) for other in others):
            return False
    return True


def _patch(levels: Levels, top: int, left: int) -> Levels:
    """With a border of one pixel."""
    return levels[top : top + _PATCH + 2, left : left + _PATCH + 2]


def _is_near(ours: Levels, theirs: Levels) -> bool:
    """Is each of our points within what theirs would be after a shift of half a pixel?"""
    rows, columns, bands = numpy.nonzero(abs(ours - theirs)[1:-1, 1:-1] > _POINT_DIFFERENCE)
    around = numpy.array([theirs[rows + down, columns + right, bands] for down, right in numpy.ndindex(3, 3)])
    own = ours[rows + 1, columns + 1, bands]
    other = theirs[rows + 1, columns + 1, bands]
    darkest = (around.min(axis=0) + other) // 2
    lightest = (around.max(axis=0) + other) // 2
    return bool(((own >= darkest - _POINT_DIFFERENCE) & (own <= lightest + _POINT_DIFFERENCE)).all())
