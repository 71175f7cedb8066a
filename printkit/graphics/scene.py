"""What a face or a page is made of. Every exporter draws exactly these nodes.

Nodes compare by identity, so exporters can write a node that is used many times only once.
"""

import io
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any, Literal, cast

from msgspec import Struct
from PIL import Image as Pillow

from printkit.core import workers
from printkit.core.cache import unpickled
from printkit.core.colors import Color
from printkit.core.errors import Place
from printkit.core.pixels import THUMBNAIL, Mode, planes_of, png_file, thumbnail_of
from printkit.graphics.geometry import IDENTITY, Box, Matrix, Path, Point
from printkit.graphics.text.lines import Run


class Gradient(Struct, frozen=True):
    """Linear from `start` to `end`; with a `radius`, radial from the focus `start` to a circle round `end`.

    `stops` are (offset, colour, opacity), in order from offset 0 to 1; the end colours carry on outside.
    `matrix` maps the gradient's coordinates to the shape's.
    """

    stops: tuple[tuple[float, Color, float], ...]
    start: Point
    end: Point
    radius: float | None = None
    matrix: Matrix = IDENTITY


Paint = Color | Gradient


def padded_stops(stops: Sequence[tuple[float, Color, float]]) -> tuple[tuple[float, Color, float], ...]:
    """A gradient's stops, with the first repeated at offset 0 and the last at 1 if none is there."""
    padded = list(stops)
    if padded and padded[0][0] > 0:
        padded.insert(0, (0.0, *padded[0][1:]))
    if padded and padded[-1][0] < 1:
        padded.append((1.0, *padded[-1][1:]))
    return tuple(padded)


class Stroke(Struct, frozen=True):
    """How a path's line is drawn. The fields mean what SVG's stroke properties do."""

    paint: Paint
    width: float
    cap: Literal["butt", "round", "square"] = "butt"
    join: Literal["miter", "round", "bevel"] = "miter"
    dash: tuple[float, ...] = ()
    dash_offset: float = 0.0
    miter_limit: float = 4.0
    opacity: float = 1.0


class Shape(Struct, frozen=True, eq=False):
    """A path that is filled, stroked or both."""

    path: Path
    fill: Paint | None = None
    stroke: Stroke | None = None
    even_odd: bool = False
    fill_opacity: float = 1.0


class Bitmap(Struct, frozen=True, eq=False, dict=True, weakref=True):
    """A whole JPEG file (grey or RGB), or a whole PNG file (8-bit L, LA, RGB or RGBA, not interlaced)."""

    kind: Literal["jpeg", "png"]
    data: bytes
    width: int
    height: int
    mode: Mode

    @classmethod
    def of(cls, pixels: Pillow.Image) -> "Bitmap":
        """Without loss, from an L, LA, RGB or RGBA image."""
        return cls("png", png_file(pixels), *pixels.size, cast(Mode, pixels.mode))

    def pixels(self, least: tuple[int, int] | None = None) -> Pillow.Image:
        """Decoded anew at each call. A JPEG is quicker if it need only be of the `least` size."""
        with Pillow.open(io.BytesIO(self.data), formats=(self.kind,)) as image:
            image.draft(None, least)
            image.load()
        return image

    @property
    def weight(self) -> int:
        """About how many bytes of memory it takes, with its planes and its thumbnail."""
        copies = 2 if self.mode.endswith("A") else 1
        return len(self.data) * copies + 4 * THUMBNAIL**2

    @cached_property
    def digest(self) -> str:
        return blake2b(self.data, digest_size=8).hexdigest()

    @cached_property
    def thumbnail(self) -> Pillow.Image:
        """RGBA, of at most `THUMBNAIL` pixels a side. It is shared, so do not draw on it."""
        small = workers.cached(
            ("thumbnail", self.digest), lambda: thumbnail_of(self.pixels((THUMBNAIL, THUMBNAIL)))
        )
        return Pillow.frombytes("RGBA", *small)

    @cached_property
    def planes(self) -> tuple[bytes, ...]:
        """Colour and alpha apart, as a PDF stores a bitmap that has both."""
        return planes_of(self.data, self.mode, (self.width, self.height))


class Image(Struct, frozen=True, eq=False, weakref=True):
    """A bitmap stretched over the square from (0, 0) to (1, 1), then moved by `matrix`."""

    bitmap: Bitmap
    matrix: Matrix


class Text(Struct, frozen=True, eq=False):
    """Shaped glyphs, as the typesetter placed them. `source` is the place of the layer that set them."""

    runs: tuple[Run, ...]
    source: Place | None = None


class Group(Struct, frozen=True, eq=False, weakref=True):
    """Children, bottom first. `clip` is in their coordinates, and `matrix` moves both.

    `opacity` applies to the group as a whole. The children of a `shared` group are stored once in a
    file however often that very group is drawn, so place it by wrapping it in another group.
    """

    children: "Sequence[Node]"
    matrix: Matrix | None = None
    clip: Path | None = None
    opacity: float = 1.0
    shared: bool = False
    clip_even_odd: bool = False


Node = Shape | Image | Text | Group
# The entries and compressed data of some PDF objects.
Streams = list[tuple[dict[str, str | int], bytes]]


class Packed(Sequence[Node]):
    """Shapes and groups that are unpacked only when looked at, as they take ten times the memory.

    `digest` tells them from any others, and `form` draws them in a PDF, cut to `clip`.
    """

    def __init__(self, pickled: bytes, digest: str, clip: Path, form: Streams) -> None:
        self.pickled, self.digest, self.clip, self.form = pickled, digest, clip, form

    def __len__(self) -> int:
        return len(_unpacked(self.pickled))

    def __getitem__(self, index: Any) -> Any:
        return _unpacked(self.pickled)[index]

    def __iter__(self) -> Iterator[Node]:
        return iter(_unpacked(self.pickled))


@lru_cache(maxsize=16)
def _unpacked(pickled: bytes) -> tuple[Node, ...]:
    return tuple(unpickled(pickled))


class Page(Struct, frozen=True, eq=False):
    """`trim` is where a print shop cuts the page, and `bleed` how far the art runs."""

    width: float
    height: float
    nodes: tuple[Node, ...]
    trim: Box | None = None
    bleed: Box | None = None
