"""Opens the PDFs, pictures and folders that are to be imported, as one run of pages."""

import hashlib
import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy
from PIL import Image

from printkit.core import limits, workers
from printkit.core.errors import InputError
from printkit.core.files import read_bytes
from printkit.core.pixels import png_file
from printkit.design.picture_names import PICTURE_SUFFIXES, natural_key
from printkit.graphics import geometry, scene
from printkit.graphics.art.bitmaps import read_bitmap
from printkit.graphics.art.model import Art
from printkit.graphics.art.svg.reading import load_svg
from printkit.graphics.art.svg.tree import is_svg
from printkit.graphics.formats import pdf_reading, png
from printkit.graphics.formats.pdf_reading import (
    DrawnShape,
    EmbeddedBitmap,
    PdfPage,
    Pixels,
    Segment,
    TextRun,
)
from printkit.graphics.geometry import Box
from printkit.importing.duplicates import PictureIndex
from printkit.importing.messages import ImportRefused
from printkit.importing.places import Progress, SourcePage

T = TypeVar("T")

# Fewer pages than this are done sooner than worker processes start.
_PAGES_FOR_WORKERS = 5
# Programs write 72 or 96 dpi when they know no better.
_LEAST_TRUE_DPI = 140
_ASSUMED_DPI = 300
# The page of a picture that is too small or too large at that resolution is scaled to lie between these.
_PAGE_SIDES = (40.0, 600.0)
_SVG_PIXELS = 2400
_BACKS_NAME = re.compile(r"(?i)(?:.*[\s_.-])?(?:backs|card[\s_.-]?back)|back|backs[\s_.-].*")


class PageFile(NamedTuple):
    """Where a page is read from. `unit` is the millimetres in a PDF's unit, or in a picture's pixel.

    `flip` is the edge that a PDF asks a printer to flip on. `stated_dpi` is a picture's own, if credible.
    """

    path: Path
    page: SourcePage
    unit: float
    is_picture: bool = False
    holds_backs: bool = False
    flip: str | None = None
    stated_dpi: float | None = None
    is_svg: bool = False


class Sources:
    """The pages of all the files, in order. `left_out` names the other files of a folder.

    `pictures` remembers which places have been found to show the same picture.
    """

    def __init__(self, title: str, files: list[PageFile], left_out: list[str]) -> None:
        self.title = title
        self.files = files
        self.left_out = left_out
        self.pages = [file.page for file in files]
        self.pictures = PictureIndex()

    def file_of(self, page: int) -> PageFile:
        if not 1 <= page <= len(self.files):
            raise ImportRefused("--pages", "no-such-page", {"page": page, "count": len(self.files)})
        return self.files[page - 1]

    def page_png(self, page: int, pixels: int = 1200) -> bytes:
        """A picture of a whole page, whose longer side has that many pixels."""
        with open_page(self.file_of(page)) as opened:
            density = pixels / max(opened.width, opened.height)
            size = max(round(opened.width * density), 1), max(round(opened.height * density), 1)
            return png_file(opened.picture((0, 0, opened.width, opened.height), size))


def open_sources(
    paths: Sequence[Path], backs: Path | None = None, progress: Progress | None = None
) -> Sources:
    """`paths` are PDFs, pictures or folders, and `backs` is one more of them. Raises `ImportRefused`."""
    named: dict[Path, str] = {}
    left_out: list[str] = []
    for path in paths:
        # The files of two folders may have the same names.
        prefix = f"{path.resolve().name}/" if len(paths) > 1 else ""
        named |= _files_at(path, prefix, left_out)
    with_backs = _files_at(backs, f"{backs.resolve().name}/", left_out) if backs else {}
    named |= with_backs
    pictures = sum(map(_is_picture, named))
    if pictures > limits.IMPORT_PICTURES:
        values = {"count": pictures, "limit": limits.IMPORT_PICTURES}
        raise ImportRefused(str(paths[0]), "too-many-pictures", {**values})

    files: list[PageFile] = []
    for done, (path, name) in enumerate(named.items(), 1):
        if _is_picture(path):
            pages = [_picture_page(path, name)]
            holds_backs = path in with_backs
        else:
            pages = _pdf_pages(path, name)
            is_named_so = not backs and len(named) > 1 and _BACKS_NAME.fullmatch(path.stem)
            holds_backs = path in with_backs or bool(is_named_so)
        files += [page._replace(holds_backs=holds_backs) for page in pages]
        if progress:
            progress(done, len(named))
    first = paths[0].resolve()
    return Sources(_storable(first.name if first.is_dir() else paths[0].stem), files, left_out)


def _files_at(path: Path, prefix: str, left_out: list[str]) -> dict[Path, str]:
    """Each file with its name. A folder gives its pictures or its PDFs, whichever it has more of."""
    if not path.is_dir():
        return {path: _storable(path.name.strip())}
    names = {}
    for file in path.rglob("*"):
        parts = file.relative_to(path).parts
        if file.is_file() and not any(part.startswith((".", "__MACOSX")) for part in parts):
            names[file] = _storable(prefix + "/".join(part.strip() for part in parts))
    pictures = [file for file in names if _is_picture(file)]
    pdfs = [file for file in names if file.suffix.lower() == ".pdf"]
    taken = pdfs if len(pdfs) > len(pictures) else pictures
    if not taken:
        raise ImportRefused(str(path), "empty-folder", {"file": path.name})
    left_out += sorted(names[file] for file in names.keys() - set(taken))
    return {file: names[file] for file in sorted(taken, key=lambda file: natural_key(names[file]))}


def _storable(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode()


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        cause = f"this file cannot be read ({error.strerror}). Check its name and its permissions."
        raise ImportRefused(str(path), "unreadable", {"file": path.name, "cause": cause}) from None


def _pdf_pages(path: Path, name: str) -> list[PageFile]:
    digest = _digest(path)
    with _pdf(path) as pdf:
        sizes = pdf.page_sizes()
        flip = pdf.flip
    units = pdf_reading.page_units(path, len(sizes))
    pages = []
    for number, ((width, height), unit) in enumerate(zip(sizes, units, strict=True), 1):
        page = SourcePage(name, number, round(width * unit, 3), round(height * unit, 3), digest)
        pages.append(PageFile(path, page, unit, flip=flip))
    return pages


@contextmanager
def _pdf(path: Path) -> Iterator[pdf_reading.PdfFile]:
    try:
        with pdf_reading.open_pdf(path) as pdf:
            yield pdf
    except pdf_reading.LockedPdf:
        raise ImportRefused(str(path), "locked", {"file": path.name}) from None
    except pdf_reading.DamagedPdf:
        code = "damaged" if path.suffix.lower() == ".pdf" else "unknown-kind"
        raise ImportRefused(str(path), code, {"file": path.name}) from None


def _picture_page(path: Path, name: str) -> PageFile:
    digest = _digest(path)
    stated_dpi = None
    with picture_bytes(path) as data:
        if is_svg(data):
            art = _svg_art(path, data)
            pixels = art.width, art.height
        else:
            bitmap, _ = read_bitmap(data)
            pixels = bitmap.width, bitmap.height
            stated_dpi = _stated_dpi(data)
    longest = max(pixels) * 25.4 / (stated_dpi or _ASSUMED_DPI)
    unit = min(max(longest, _PAGE_SIDES[0]), _PAGE_SIDES[1]) / max(pixels)
    page = SourcePage(name, 1, round(pixels[0] * unit, 3), round(pixels[1] * unit, 3), digest)
    return PageFile(path, page, unit, is_picture=True, stated_dpi=stated_dpi, is_svg=is_svg(data))


def _stated_dpi(data: bytes) -> float | None:
    with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as image:
        dpi = float(image.info.get("dpi", [0])[0])
    return dpi if dpi >= _LEAST_TRUE_DPI else None


@contextmanager
def picture_bytes(path: Path) -> Iterator[bytes]:
    """A picture's file. A fault in it, met within the block, becomes a refusal that names it."""
    try:
        yield read_bytes(path, path.name, limits.IMAGE_BYTES)
    except (InputError, ValueError) as error:
        cause = error.message if isinstance(error, InputError) else str(error)
        raise ImportRefused(str(path.parent), "bad-picture", {"file": path.name, "cause": cause}) from None


def _svg_art(path: Path, data: bytes) -> Art:
    return load_svg(data, None, "en", (path.parent, path.parent), ahead=False)


class PicturePage:
    """A picture, which answers as a page of a PDF does. It has nothing but its pixels."""

    trim: Box | None = None
    bitmaps: Sequence[EmbeddedBitmap] = ()
    shapes: Sequence[DrawnShape] = ()
    lines: Sequence[Segment] = ()
    texts: Sequence[TextRun] = ()

    def __init__(self, file: PageFile) -> None:
        self.width = file.page.width
        self.height = file.page.height
        self._path = file.path

    @cached_property
    def image(self) -> Image.Image:
        """Upright, as RGB or RGBA."""
        with picture_bytes(self._path) as data:
            if is_svg(data):
                art = _svg_art(self._path, data)
                drawing = scene.Group((art.node,), geometry.scaling(self.width / art.width))
                dpi = 25.4 * _SVG_PIXELS / max(self.width, self.height)
                (image,) = png.render(
                    [scene.Page(self.width, self.height, (drawing,))], dpi, transparent=True
                )
            else:
                image = read_bitmap(data)[0].pixels()
        return image.convert("RGBA" if "A" in image.mode else "RGB")

    def crop(self, box: Box) -> Image.Image:
        """The very pixels that lie in a box."""
        density = self.image.width / self.width
        left, top, width, height = (round(side * density) for side in box)
        return self.image.crop((left, top, left + max(width, 1), top + max(height, 1)))

    def picture(self, box: Box, pixels: tuple[int, int]) -> Image.Image:
        """Part of the picture, on white."""
        part = self.crop(box).resize(pixels, Image.Resampling.BILINEAR)
        if part.mode == "RGB":
            return part
        return Image.alpha_composite(Image.new("RGBA", pixels, "white"), part).convert("RGB")

    def render(self, box: Box, pixels: tuple[int, int]) -> Pixels:
        return numpy.asarray(self.picture(box, pixels))


OpenPage = PdfPage | PicturePage


@contextmanager
def open_page(file: PageFile) -> Iterator[OpenPage]:
    if file.is_picture:
        yield PicturePage(file)
    else:
        with _pdf(file.path) as pdf, pdf.page(file.page.number, file.unit) as page:
            yield page


def for_each_page(
    work: Callable[..., T], jobs: Sequence[tuple[Any, ...]], progress: Progress | None = None
) -> Iterator[T]:
    """The result of each job in order. Within a pool of workers, they run on every core."""
    if len(jobs) < _PAGES_FOR_WORKERS:
        results: Iterator[T] = (work(*job) for job in jobs)
    else:
        results = workers.map_in_subprocesses(work, jobs)
    if progress and jobs:
        progress(0, len(jobs))
    for done, result in enumerate(results, 1):
        if progress:
            progress(done, len(jobs))
        yield result
