"""Other programs' PDFs: what their pages show, and where things lie. Millimetres from the top left."""

import ctypes
import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from printkit import geometry, limits
from printkit.errors import InputError
from printkit.geometry import Box, Matrix, Point
from printkit.values.units import POINT

# A card's outline has no more segments than this.
_SIMPLE_PATH = 16
_DEVICE = 1_000_000


class Embedded(NamedTuple):
    """A bitmap on a page. `matrix` takes the unit square there, with the picture's top left at (0, 0)."""

    matrix: Matrix
    pixels: tuple[int, int]
    handle: Any

    @property
    def box(self) -> Box:
        return geometry.moved_box((0, 0, 1, 1), self.matrix)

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
        upright: Matrix = (1, 0, 0, -1, 0, 1)
        return [
            Embedded(geometry.chain(upright, matrix), thing.get_px_size(), thing)
            for thing, matrix in self._things(raw.FPDF_PAGEOBJ_IMAGE)
        ]

    @cached_property
    def panels(self) -> list[Box]:
        """The box of each simple path, such as a card's ground or its outline."""
        x, y, boxes = ctypes.c_float(), ctypes.c_float(), []
        for thing, matrix in self._things(raw.FPDF_PAGEOBJ_PATH):
            if 4 <= (count := raw.FPDFPath_CountSegments(thing)) <= 2 * _SIMPLE_PATH:
                points = []
                for index in range(count):
                    raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(thing, index), x, y)
                    points.append((x.value, y.value))
                boxes.append(geometry.bounds(geometry.moved(points, matrix)))
        return boxes

    @cached_property
    def letters(self) -> list[tuple[str, Point]]:
        with closing(self._page.get_textpage()) as text:
            indexes = range(text.count_chars())
            places = geometry.moved((text.get_charbox(index)[:2] for index in indexes), self._to_page)
            return [(chr(raw.FPDFText_GetUnicode(text, index)), at) for index, at in enumerate(places)]

    def _things(self, kind: int) -> Iterator[tuple[Any, Matrix]]:
        for thing in self._page.get_objects([kind]):
            steps, holder = [], thing
            while holder is not None:
                steps.append(holder.get_matrix().get())
                holder = holder.container
            if not geometry.is_flat(matrix := geometry.chain(*steps, self._to_page)):
                yield thing, matrix

    @cached_property
    def _to_page(self) -> Matrix:
        """pdfium knows the page's crop and rotation, and says where it puts a point on a huge screen."""
        x, y, places = ctypes.c_int(), ctypes.c_int(), []
        for point in ((0, 0), (100, 0), (0, 100)):
            raw.FPDF_PageToDevice(self._page, 0, 0, _DEVICE, _DEVICE, 0, *point, x, y)
            places.append((x.value * self.width / _DEVICE, y.value * self.height / _DEVICE))
        (e, f), (x1, y1), (x2, y2) = places
        return (x1 - e) / 100, (y1 - f) / 100, (x2 - e) / 100, (y2 - f) / 100, e, f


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
        else:
            message = "this PDF is damaged or cut short. Download it again, or print it to a new PDF."
        raise InputError(str(path), message) from None
