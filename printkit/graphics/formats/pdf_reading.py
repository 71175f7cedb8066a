"""Other programs' PDFs: what their pages show, and where things lie. Millimetres from the top left."""

import ctypes
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from printkit.core import limits
from printkit.core.errors import InputError
from printkit.core.units import POINT
from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Matrix, Point, overlap_of

# A card's outline or border has no more segments than the first, and a page's marks than the second.
_PANEL_SEGMENTS, _MARK_SEGMENTS = 128, 2000
_STRAIGHT, _THIN, _BORDER = 0.02, 0.6, 1.5
_DEVICE = 1_000_000


class Embedded(NamedTuple):
    """A bitmap on a page. `matrix` takes the unit square there, with the picture's top left at (0, 0).

    `box` is as much of it as is not clipped away.
    """

    matrix: Matrix
    box: Box
    pixels: tuple[int, int]
    handle: Any

    @property
    def density(self) -> float:
        """Pixels to a millimetre, in the finer direction."""
        a, b, c, d, _, _ = self.matrix
        return max(self.pixels[0] / abs(complex(a, b)), self.pixels[1] / abs(complex(c, d)))

    def stored(self) -> tuple[Image.Image, bytes | None] | None:
        """Its pixels without any mask, and the file itself if that is a JPEG."""
        if self.pixels[0] * self.pixels[1] > limits.IMAGE_PIXELS:
            return None
        try:
            if self.handle.get_filters(skip_simple=True) == ["DCTDecode"]:
                data = bytes(self.handle.get_data(decode_simple=True))
                if (image := Image.open(io.BytesIO(data))).mode in ("L", "RGB"):
                    return image.convert("RGB"), data
            return self.handle.get_bitmap().to_pil().convert("RGB"), None
        except (pypdfium2.PdfiumError, OSError):
            return None


class _DrawnPath(NamedTuple):
    """`pen` is the width of its stroke, if it has one."""

    handle: Any
    segments: list[Any]
    points: list[Point]
    pen: float
    is_filled: bool

    def lines(self) -> list[Box]:
        if 0 < self.pen < _THIN:
            return [
                box
                for ends, segment in zip(pairwise(self.points), self.segments[1:], strict=True)
                if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO
                and min((box := geometry.bounds(ends))[2:]) < _STRAIGHT
            ]
        x, y, width, height = geometry.bounds(self.points)
        if min(width, height) + self.pen >= _THIN:
            return []
        return [(x, y + height / 2, width, 0) if width > height else (x + width / 2, y, 0, height)]


class PdfPage:
    def __init__(self, page: Any, number: int) -> None:
        self.number = number
        self.width, self.height = (side * POINT for side in page.get_size())
        self._page = page

    def picture(self, box: Box, pixels: tuple[int, int]) -> Image.Image:
        """Part of the page, on white."""
        x, y, width, height = (side / POINT for side in box)
        across, down = pixels[0] / width, pixels[1] / height
        bitmap = pypdfium2.PdfBitmap.new_native(*pixels, raw.FPDFBitmap_BGRx)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *pixels)
        matrix = raw.FS_MATRIX(across, 0, 0, down, -x * across, -y * down)
        raw.FPDF_RenderPageBitmapWithMatrix(
            bitmap, self._page, matrix, raw.FS_RECTF(0, 0, *pixels), raw.FPDF_PRINTING
        )
        return Image.frombytes("RGB", pixels, bitmap.buffer, "raw", "BGRX", bitmap.stride)

    @property
    def trim(self) -> Box | None:
        """Where the file says that the page is cut."""
        box = self._page.get_trimbox(fallback_ok=False)
        return box and geometry.bounds(geometry.moved([box[:2], box[2:]], self._to_page))

    @cached_property
    def bitmaps(self) -> list[Embedded]:
        found = []
        for thing, placing in self._things(raw.FPDF_PAGEOBJ_IMAGE):
            matrix = geometry.chain((1, 0, 0, -1, 0, 1), placing)
            box = self._clipped(thing, geometry.moved_box((0, 0, 1, 1), matrix))
            found.append(Embedded(matrix, box, thing.get_px_size(), thing))
        return found

    @cached_property
    def panels(self) -> list[Box]:
        """The box of each simple path, such as a card's ground, its outline or its border."""
        return [
            self._clipped(path.handle, (x - out, y - out, width + 2 * out, height + 2 * out))
            for path in self._paths
            if 4 <= len(path.points) <= _PANEL_SEGMENTS
            for x, y, width, height in [geometry.bounds(path.points)]
            for out in [path.pen / 2 * (path.pen > _BORDER)]
        ]

    @cached_property
    def lines(self) -> list[Box]:
        """Thin level and upright lines, whole even if dashed, as boxes with no height or no width."""
        return [line for path in self._paths for line in path.lines()]

    def hide_lines(self, is_unwanted: Callable[[Box], bool]) -> None:
        """Later pictures lack each path that is just such lines."""
        for path in self._paths:
            if not (path.pen and path.is_filled) and (lines := path.lines()) and all(map(is_unwanted, lines)):
                raw.FPDFPageObj_SetIsActive(path.handle, False)

    @cached_property
    def letters(self) -> list[tuple[str, Point]]:
        with closing(self._page.get_textpage()) as text:
            indexes = range(text.count_chars())
            places = geometry.moved((text.get_charbox(index)[:2] for index in indexes), self._to_page)
            return [(chr(raw.FPDFText_GetUnicode(text, index)), at) for index, at in enumerate(places)]

    @cached_property
    def _paths(self) -> list[_DrawnPath]:
        fill, stroked, pen, paths = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), []
        for thing, matrix in self._things(raw.FPDF_PAGEOBJ_PATH):
            if 2 <= (count := raw.FPDFPath_CountSegments(thing)) <= _MARK_SEGMENTS:
                segments = [raw.FPDFPath_GetPathSegment(thing, index) for index in range(count)]
                raw.FPDFPath_GetDrawMode(thing, fill, stroked)
                raw.FPDFPageObj_GetStrokeWidth(thing, pen)
                # A width of 0 asks for the thinnest line.
                width = max(pen.value * abs(complex(*matrix[:2])), _STRAIGHT) * bool(stroked.value)
                paths.append(_DrawnPath(thing, segments, _points(segments, matrix), width, bool(fill.value)))
        return paths

    def _things(self, kind: int) -> Iterator[tuple[Any, Matrix]]:
        for thing in self._page.get_objects([kind]):
            if not geometry.is_flat(matrix := self._placing(thing)):
                yield thing, matrix

    def _placing(self, thing: Any) -> Matrix:
        if thing is None:
            return self._to_page
        return geometry.chain(thing.get_matrix().get(), self._placing(thing.container))

    def _clipped(self, thing: Any, box: Box) -> Box:
        if thing is None:
            return box
        clip = raw.FPDFPageObj_GetClipPath(thing)
        for path in range(raw.FPDFClipPath_CountPaths(clip)):
            indexes = range(raw.FPDFClipPath_CountPathSegments(clip, path))
            segments = (raw.FPDFClipPath_GetPathSegment(clip, path, index) for index in indexes)
            if points := _points(segments, self._placing(thing.container)):
                box = overlap_of(box, geometry.bounds(points))
        return self._clipped(thing.container, box)

    @cached_property
    def _to_page(self) -> Matrix:
        """pdfium knows the page's crop and rotation, and says where it puts a point on a huge screen."""
        x, y, places = ctypes.c_int(), ctypes.c_int(), []
        for point in ((0, 0), (100, 0), (0, 100)):
            raw.FPDF_PageToDevice(self._page, 0, 0, _DEVICE, _DEVICE, 0, *point, x, y)
            places.append((x.value * self.width / _DEVICE, y.value * self.height / _DEVICE))
        (e, f), (x1, y1), (x2, y2) = places
        return (x1 - e) / 100, (y1 - f) / 100, (x2 - e) / 100, (y2 - f) / 100, e, f


def _points(segments: Iterable[Any], matrix: Matrix) -> list[Point]:
    x, y = ctypes.c_float(), ctypes.c_float()
    points = [(x.value, y.value) for segment in segments if raw.FPDFPathSegment_GetPoint(segment, x, y)]
    return list(geometry.moved(points, matrix))


class PdfFile:
    def __init__(self, document: Any) -> None:
        self.count = len(document)
        flips = {raw.DuplexFlipLongEdge: "long", raw.DuplexFlipShortEdge: "short"}
        # The edge that it asks a printer to flip on.
        self.flip: str | None = flips.get(raw.FPDF_VIEWERREF_GetDuplex(document))
        self._document = document

    @contextmanager
    def page(self, number: int) -> Iterator[PdfPage]:
        with closing(self._document[number - 1]) as page:
            yield PdfPage(page, number)


@contextmanager
def open_pdf(path: Path) -> Iterator[PdfFile]:
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            yield PdfFile(document)
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            message = "this PDF needs a password. Open it with that, and save a copy without one."
        elif path.suffix.lower() != ".pdf":
            message = "this is no PDF. Give a PDF, or a folder of pictures. Unpack a zip file first."
        else:
            message = "this PDF is damaged, cut short or no PDF. Download it again, or print it to a new one."
        raise InputError(str(path), message) from None
