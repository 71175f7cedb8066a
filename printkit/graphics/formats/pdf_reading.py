"""Reads other programs' PDFs: what each page shows, and where its lines, shapes, text and bitmaps lie.

Positions are millimetres from the top left of the page, as a viewer shows it.
"""

import ctypes
import io
import logging
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import pypdfium2
from numpy.typing import NDArray
from PIL import Image
from pypdfium2 import raw

from printkit.core import limits
from printkit.core.units import POINT
from printkit.graphics import geometry
from printkit.graphics.formats.png import PDFIUM
from printkit.graphics.geometry import Box, Matrix, Point, overlap_of

# Art may have thousands of paths, so only those that could be a mark or a piece's outline are read:
# small ones of a few segments, and large ones of not too many.
_LARGE_PATH = 10.0
_SEGMENTS_IF_SMALL = 12
_SEGMENTS_IF_FILLED = 128
_SEGMENTS_IF_STROKED = 2000
_THINNEST = 0.02
# A wider stroke is no cut line, and one wider than `_BORDER` is part of the piece that it goes round.
_THIN = 0.6
_BORDER = 1.5
_SCREEN_PIXELS = 1_000_000
# Of a cubic curve's four points, at each quarter of the way along it.
_CURVE_WEIGHTS = [
    ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in (0.25, 0.5, 0.75, 1)
]


Segment = tuple[Point, Point]
# Rows of pixels, each as its red, green and blue.
Pixels = NDArray[numpy.uint8]


class LockedPdf(Exception):
    """The PDF needs a password."""


class DamagedPdf(Exception):
    """The file, or one of its pages, cannot be read."""


class DrawnShape(NamedTuple):
    """A path, or the window that a bitmap shows through. `pen` is the width of its stroke, or 0."""

    box: Box
    points: list[Point]
    pen: float
    is_filled: bool


class TextRun(NamedTuple):
    """Letters that were set together. `turn` brings them upright, in degrees against the clock."""

    text: str
    box: Box
    turn: int


class EmbeddedBitmap(NamedTuple):
    """A bitmap on a page. `matrix` takes the unit square there, with the picture's top left at (0, 0).

    `window` is as much of it as is not clipped away.
    """

    matrix: Matrix
    window: DrawnShape
    pixels: tuple[int, int]
    handle: Any

    @property
    def density(self) -> float:
        """Pixels to a millimetre, in the finer direction."""
        a, b, c, d, _, _ = self.matrix
        return max(self.pixels[0] / math.hypot(a, b), self.pixels[1] / math.hypot(c, d))

    def stored(self) -> tuple[Image.Image, bytes | None] | None:
        """Its pixels without any mask, and the file itself if that is a JPEG. None if it cannot be read."""
        if self.pixels[0] * self.pixels[1] > limits.IMAGE_PIXELS:
            return None
        try:
            if self.handle.get_filters(skip_simple=True) == ["DCTDecode"]:
                data = bytes(self.handle.get_data(decode_simple=True))
                image = Image.open(io.BytesIO(data))
                if image.mode in ("L", "RGB"):
                    return image.convert("RGB"), data
            return self.handle.get_bitmap().to_pil().convert("RGB"), None
        except (pypdfium2.PdfiumError, OSError):
            return None


class _PageObject(NamedTuple):
    """`container` is the form that holds it, if any. `outer` takes that form's coordinates to the page's."""

    handle: Any
    kind: int
    outer: Matrix
    container: "_PageObject | None"

    def matrix(self) -> Matrix:
        own = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(self.handle, own)
        return geometry.chain((own.a, own.b, own.c, own.d, own.e, own.f), self.outer)

    def bounds(self) -> Box:
        sides = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(self.handle, *sides)
        left, bottom, right, top = (side.value for side in sides)
        return geometry.moved_box((left, bottom, right - left, top - bottom), self.outer)

    def clips(self) -> list[list[Point]]:
        """The outlines that it is clipped to, by itself or through the forms that hold it."""
        outlines = self.container.clips() if self.container else []
        clip = raw.FPDFPageObj_GetClipPath(self.handle)
        for path in range(raw.FPDFClipPath_CountPaths(clip)):
            count = raw.FPDFClipPath_CountPathSegments(clip, path)
            segments = [raw.FPDFClipPath_GetPathSegment(clip, path, index) for index in range(count)]
            points = [point for part in _subpaths(segments, self.outer) for point in part.points]
            if points:
                outlines.append(points)
        return outlines


class _Subpath(NamedTuple):
    """`points` follow its curves closely. `straights` are its straight segments."""

    points: list[Point]
    straights: list[Segment]


class _Path(NamedTuple):
    handle: Any
    lines: list[Segment]
    shapes: list[DrawnShape]


class PdfPage:
    """One page. `unit` is the number of millimetres in one of its own units."""

    def __init__(self, page: Any, unit: float) -> None:
        self.width = page.get_width() * unit
        self.height = page.get_height() * unit
        self._page = page
        self._unit = unit
        self._bitmap: Any = None

    def picture(self, box: Box, pixels: tuple[int, int]) -> Image.Image:
        """Part of the page, on white."""
        return Image.fromarray(self.render(box, pixels))

    def render(self, box: Box, pixels: tuple[int, int]) -> Pixels:
        """The same as an array, which the next picture of that size overwrites."""
        x, y, width, height = (side / self._unit for side in box)
        across = pixels[0] / width
        down = pixels[1] / height
        # A page's cards have one size, and fresh memory for each would cost as much as drawing it.
        if self._bitmap is None or (self._bitmap.width, self._bitmap.height) != pixels:
            self._bitmap = pypdfium2.PdfBitmap.new_native(*pixels, raw.FPDFBitmap_BGR)
        bitmap = self._bitmap
        rendered: Pixels = bitmap.to_numpy()
        rendered.fill(255)
        matrix = raw.FS_MATRIX(across, 0, 0, down, -x * across, -y * down)
        whole = raw.FS_RECTF(0, 0, *pixels)
        flags = raw.FPDF_PRINTING | raw.FPDF_REVERSE_BYTE_ORDER
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self._page, matrix, whole, flags)
        return rendered

    @property
    def trim(self) -> Box | None:
        """Where the file says that the page is cut."""
        box = self._page.get_trimbox(fallback_ok=False)
        if not box:
            return None
        return geometry.bounds(geometry.moved([box[:2], box[2:]], self._to_page))

    @cached_property
    def bitmaps(self) -> list[EmbeddedBitmap]:
        bitmaps = []
        for each in self._objects_of(raw.FPDF_PAGEOBJ_IMAGE):
            matrix = geometry.chain((1, 0, 0, -1, 0, 1), each.matrix())
            if geometry.is_flat(matrix):
                continue
            corners = list(geometry.moved(geometry.box_corners((0, 0, 1, 1)), matrix))
            window = _clipped(DrawnShape(geometry.bounds(corners), corners, 0, True), each.clips())
            image = pypdfium2.PdfObject(each.handle, page=self._page)
            bitmaps.append(EmbeddedBitmap(matrix, window, image.get_px_size(), image))
        return bitmaps

    @cached_property
    def shapes(self) -> list[DrawnShape]:
        """Large and simple paths, such as a card's ground, its outline or its border."""
        return [shape for path in self._paths for shape in path.shapes]

    @cached_property
    def lines(self) -> list[Segment]:
        """The thin straight lines, each whole even if it is dashed."""
        return [line for path in self._paths for line in path.lines]

    @cached_property
    def texts(self) -> list[TextRun]:
        runs = []
        with closing(self._page.get_textpage()) as letters:
            for each in self._objects_of(raw.FPDF_PAGEOBJ_TEXT):
                text = _text_of(each.handle, letters)
                if text.strip():
                    right, down, *_ = each.matrix()
                    quarters = round(math.atan2(down, right) / (math.pi / 2))
                    runs.append(TextRun(text, each.bounds(), 90 * quarters % 360))
        return runs

    def hide_cut_lines(self, is_on_cut: Callable[[Segment], bool], is_outline: Callable[[Box], bool]) -> None:
        """Leave out of later pictures the paths that are only lines on the cuts, or outlines of pieces."""
        for path in self._paths:
            if any(shape.is_filled for shape in path.shapes):
                continue
            is_marks = path.lines and all(map(is_on_cut, path.lines))
            is_outlines = path.shapes and all(
                each.pen < _THIN and is_outline(each.box) for each in path.shapes
            )
            if is_marks or is_outlines:
                raw.FPDFPageObj_SetIsActive(path.handle, False)

    @cached_property
    def _paths(self) -> list[_Path]:
        paths = (_read_path(each) for each in self._objects_of(raw.FPDF_PAGEOBJ_PATH))
        return [path for path in paths if path]

    def _objects_of(self, kind: int) -> list[_PageObject]:
        return [each for each in self._objects if each.kind == kind]

    @cached_property
    def _objects(self) -> list[_PageObject]:
        count = raw.FPDFPage_CountObjects(self._page)
        handles = (raw.FPDFPage_GetObject(self._page, index) for index in range(count))
        return list(_walk(handles, self._to_page, None))

    @cached_property
    def _to_page(self) -> Matrix:
        """pdfium knows the page's crop and rotation, and says where it puts a point on a huge screen."""
        x = ctypes.c_int()
        y = ctypes.c_int()
        positions = []
        for point in ((0, 0), (100, 0), (0, 100)):
            raw.FPDF_PageToDevice(self._page, 0, 0, _SCREEN_PIXELS, _SCREEN_PIXELS, 0, *point, x, y)
            positions.append((x.value * self.width / _SCREEN_PIXELS, y.value * self.height / _SCREEN_PIXELS))
        (e, f), (x1, y1), (x2, y2) = positions
        return (x1 - e) / 100, (y1 - f) / 100, (x2 - e) / 100, (y2 - f) / 100, e, f


def _walk(handles: Iterable[Any], outer: Matrix, container: _PageObject | None) -> Iterator[_PageObject]:
    for handle in handles:
        each = _PageObject(handle, raw.FPDFPageObj_GetType(handle), outer, container)
        if each.kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(handle)
            children = [raw.FPDFFormObj_GetObject(handle, index) for index in range(count)]
            yield from _walk(children, each.matrix(), each)
        else:
            yield each


def _text_of(handle: Any, letters: Any) -> str:
    length = raw.FPDFTextObj_GetText(handle, letters, None, 0)
    buffer = (raw.FPDF_WCHAR * (length // 2))()
    raw.FPDFTextObj_GetText(handle, letters, buffer, length)
    return bytes(buffer).decode("utf-16-le", errors="replace").rstrip("\0")


def _read_path(path: _PageObject) -> _Path | None:
    """None for a path that can only be art."""
    count = raw.FPDFPath_CountSegments(path.handle)
    if count > _SEGMENTS_IF_SMALL and max(path.bounds()[2:]) < _LARGE_PATH:
        return None
    fill_mode = ctypes.c_int()
    is_stroked = ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path.handle, fill_mode, is_stroked)
    if not is_stroked.value and min(path.bounds()[2:]) < _THIN:
        # The dashes of a line may be the parts of one path.
        return _Path(path.handle, [_centre_line(path.bounds())], [])
    if count > (_SEGMENTS_IF_STROKED if is_stroked.value else _SEGMENTS_IF_FILLED):
        return None
    matrix = path.matrix()
    pen = 0.0
    if is_stroked.value:
        width = ctypes.c_float()
        raw.FPDFPageObj_GetStrokeWidth(path.handle, width)
        # A width of 0 asks for the thinnest line.
        pen = max(width.value * math.hypot(*matrix[:2]), _THINNEST)

    segments = [raw.FPDFPath_GetPathSegment(path.handle, index) for index in range(count)]
    lines = []
    shapes = []
    for points, straights in _subpaths(segments, matrix):
        box = geometry.bounds(points)
        if 0 < pen < _THIN:
            lines += straights
        elif min(box[2:]) + pen < _THIN:
            lines.append(_centre_line(box))
        if len(points) >= 4 and min(box[2:]) >= _LARGE_PATH:
            if pen > _BORDER:
                box = (box[0] - pen / 2, box[1] - pen / 2, box[2] + pen, box[3] + pen)
            shapes.append(_clipped(DrawnShape(box, points, pen, bool(fill_mode.value)), path.clips()))
    return _Path(path.handle, lines, shapes)


def _centre_line(bar: Box) -> Segment:
    """Some programs draw a line as a thin filled rectangle."""
    x, y, width, height = bar
    if width > height:
        return (x, y + height / 2), (x + width, y + height / 2)
    return (x + width / 2, y), (x + width / 2, y + height)


def _subpaths(segments: Iterable[Any], matrix: Matrix) -> list[_Subpath]:
    a, b, c, d, e, f = matrix
    x = ctypes.c_float()
    y = ctypes.c_float()
    parts: list[_Subpath] = []
    controls: list[Point] = []
    for segment in segments:
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        point = (a * x.value + c * y.value + e, b * x.value + d * y.value + f)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not parts:
            parts.append(_Subpath([point], []))
            continue
        points, straights = parts[-1]
        if kind == raw.FPDF_SEGMENT_LINETO:
            straights.append((points[-1], point))
            points.append(point)
            continue
        # A curve comes as three segments: its two control points, and its end.
        controls.append(point)
        if len(controls) == 3:
            points += _along_curve([points[-1], *controls])
            controls = []
    return [part for part in parts if len(part.points) > 1]


def _along_curve(controls: list[Point]) -> list[Point]:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = controls
    return [
        (a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
        for a, b, c, d in _CURVE_WEIGHTS
    ]


def _clipped(shape: DrawnShape, clips: Iterable[list[Point]]) -> DrawnShape:
    """A clip that the shape fills gives it its outline, as when a square picture is clipped to a circle."""
    for clip in clips:
        window = geometry.bounds(clip)
        box = overlap_of(shape.box, window)
        is_filled_out = math.dist(box[2:], window[2:]) < 0.4
        if is_filled_out and (len(clip) > 5 or math.dist(box[2:], shape.box[2:]) > 0.4):
            shape = shape._replace(points=clip)
        shape = shape._replace(box=box)
    return shape


class PdfFile:
    """An open PDF. Pages count from 1."""

    def __init__(self, document: Any) -> None:
        self._document = document

    @property
    def flip(self) -> str | None:
        """The edge that it asks a two-sided printer to flip on: "long" or "short"."""
        edges = {raw.DuplexFlipLongEdge: "long", raw.DuplexFlipShortEdge: "short"}
        return edges.get(raw.FPDF_VIEWERREF_GetDuplex(self._document))

    def page_sizes(self) -> list[Point]:
        """In each page's own units."""
        return [self._document.get_page_size(index) for index in range(len(self._document))]

    @contextmanager
    def page(self, number: int, unit: float) -> Iterator[PdfPage]:
        """With the form fields and annotations that a viewer would print."""
        with ExitStack() as stack:
            page = stack.enter_context(closing(self._document[number - 1]))
            if raw.FPDFPage_GetAnnotCount(page):
                _flatten(page)
                page.close()
                page = stack.enter_context(closing(self._document[number - 1]))
            yield PdfPage(page, unit)


def _flatten(page: Any) -> None:
    """Makes the annotations part of the page, in memory, from the next time that it is loaded."""
    # pdfium makes a picture of an annotation that lacks one when it first draws it.
    page.render(scale=0.01).close()
    # Flattening overlooks the boxes that a page inherits.
    box = page.get_bbox()
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    raw.FPDFPage_Flatten(page, raw.FLAT_PRINT)


@contextmanager
def open_pdf(path: Path) -> Iterator[PdfFile]:
    """Raises `LockedPdf` or `DamagedPdf`."""
    try:
        with PDFIUM, closing(pypdfium2.PdfDocument(path)) as document:
            # This draws the fields that hold a value but no picture of it.
            document.init_forms()
            yield PdfFile(document)
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise LockedPdf from None
        raise DamagedPdf from None


def page_units(path: Path, count: int) -> list[float]:
    """Millimetres in each page's unit: a point, unless the page has a UserUnit, which pdfium ignores."""
    import pypdf  # Slow to load, and no worker process needs it.

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        with path.open("rb") as file:
            scales = [float(page.user_unit) for page in pypdf.PdfReader(file).pages]
    except Exception:
        # pdfium mends more kinds of damage than pypdf does, and such a file is still worth importing.
        scales = []
    if len(scales) != count or not all(0 < scale < math.inf for scale in scales):
        return [POINT] * count
    return [POINT * scale for scale in scales]
