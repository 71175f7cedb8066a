"""Cuts each piece out of its page as a picture file, as sharp as the source has it."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from printkit.core import limits
from printkit.core.pixels import quick_png_file
from printkit.graphics import geometry
from printkit.graphics.art.bitmap_metadata import jpeg_without_metadata
from printkit.graphics.art.bitmaps import read_bitmap
from printkit.graphics.art.svg.metadata import svg_without_metadata
from printkit.graphics.art.svg.tree import is_svg
from printkit.graphics.formats.pdf_reading import EmbeddedBitmap, PdfPage, Pixels, Segment, TextRun
from printkit.graphics.geometry import Box, Point
from printkit.importing.duplicates import DENSITY, Fingerprint
from printkit.importing.outlines import Outline, grown, is_within, middle_of
from printkit.importing.places import PiecePlace, SourcePage
from printkit.importing.sizes import same_size
from printkit.importing.sources import OpenPage, PageFile, PicturePage, open_page, picture_bytes

_VECTOR_DPI = 600
# How far a neighbour's edge, and how far an outline, may reach onto a piece.
_NEIGHBOUR_RIM = 0.12
_OUTLINE_RIM = 0.4
_FEWEST_LETTERS = 4
_CORNER_RADII = (1.0, 8.0)
# How a bitmap is turned or flipped on the page, by the signs in its matrix.
_TRANSPOSES = {
    (1, 0, 0, 1): None,
    (-1, 0, 0, 1): Image.Transpose.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): Image.Transpose.FLIP_TOP_BOTTOM,
    (-1, 0, 0, -1): Image.Transpose.ROTATE_180,
    (0, 1, -1, 0): Image.Transpose.ROTATE_270,
    (0, -1, 1, 0): Image.Transpose.ROTATE_90,
}


# What a place shows


def fingerprint_of(page: OpenPage, outline: Outline) -> tuple[Fingerprint, int | None]:
    """It is taken upright. With it comes the turn that made it so, if the piece has text to tell by."""
    runs = [run for run in page.texts if is_within(middle_of(run.box), outline.box)]
    # pdfium moves some edges to a whole pixel. One at a round number of millimetres could go either way.
    x, y, width, height = outline.box
    picture = page.picture((x + 0.037, y + 0.037, width, height), _pixels(outline.size, DENSITY))
    if outline.shape != "rect":
        polygon = outline.polygon(-0.8)
        runs = [run for run in runs if shapely.contains_xy(polygon, *middle_of(run.box))]
        corners = (shapely.get_coordinates(polygon) - outline.box[:2]) * DENSITY
        mask = Image.new("L", picture.size, 255)
        ImageDraw.Draw(mask).polygon(corners.ravel().tolist(), fill=0)
        picture.paste("white", mask=mask)
    turn = _turn_of_text(runs)
    words = "".join("".join(run.text for run in runs).split())
    return Fingerprint.of(picture.rotate(turn or 0, expand=True), words), turn


def fingerprints_on(file: PageFile, places: Sequence[PiecePlace]) -> list[tuple[Fingerprint, int | None]]:
    with open_page(file) as page:
        return [fingerprint_of(page, Outline(place.box, place.shape)) for place in places]


def _turn_of_text(runs: Sequence[TextRun]) -> int | None:
    letters: Counter[int] = Counter()
    for run in runs:
        letters[run.turn] += len(run.text.strip())
    for turn, count in letters.most_common(1):
        if count >= max(0.8 * letters.total(), _FEWEST_LETTERS):
            return turn
    return None


# Its picture file


class Cutout(NamedTuple):
    """A picture to make of a place, with `bleed` round its cut. It is saved at `path`, plus a suffix."""

    place: PiecePlace
    bleed: float
    path: Path


class PictureFile(NamedTuple):
    """`dpi` is its resolution in print, or None for a drawing. `notes` say what was lost in reading it."""

    path: Path
    digest: str
    dpi: float | None
    notes: Sequence[str] = ()


class _Picture(NamedTuple):
    """`file` is a suffix and the bytes of a file with just these pixels, if the source has one."""

    pixels: Pixels
    file: tuple[str, bytes] | None = None
    notes: Sequence[str] = ()


def cut_page(file: PageFile, cutouts: Sequence[Cutout], places: Sequence[PiecePlace]) -> list[PictureFile]:
    """`places` are all those on the page, whose marks and outlines are left out."""
    with open_page(file) as page:
        if isinstance(page, PdfPage):
            _hide_cut_lines(page, [Outline(place.box, place.shape) for place in places])
        return [_cut_out(file, page, cutout) for cutout in cutouts]


def is_whole_picture(box: Box, page: SourcePage) -> bool:
    """Is the box all of the page, or as much of its middle as a box of that shape can be?"""
    is_centred = math.dist(middle_of(box), (page.width / 2, page.height / 2)) < 0.001 * page.height
    return is_centred and abs(max(box[2] / page.width, box[3] / page.height) - 1) < 0.002


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _cut_out(file: PageFile, page: OpenPage, cutout: Cutout) -> PictureFile:
    place = cutout.place
    box = grown(place.box, cutout.bleed)
    if file.is_svg and is_whole_picture(box, file.page) and not place.turn:
        with picture_bytes(file.path) as data:
            return _saved(cutout.path, (".svg", svg_without_metadata(data)), None)
    if isinstance(page, PicturePage):
        picture = _from_picture(file, page, box, has_rim=not cutout.bleed)
    else:
        picture = _from_pdf(page, box, has_rim=not cutout.bleed)
    pixels, stored, notes = picture
    density = min(pixels.shape[1] / box[2], pixels.shape[0] / box[3]) / place.scale
    if place.shape == "rect" and not cutout.bleed and _fill_corners(pixels, density):
        stored = None
    if place.turn:
        pixels = numpy.asarray(Image.fromarray(pixels).rotate(place.turn, expand=True))
        stored = None
    stored = stored or (".png", quick_png_file(pixels, density * 25.4))
    return _saved(cutout.path, stored, density * 25.4)._replace(notes=notes)


def _saved(stem: Path, file: tuple[str, bytes], dpi: float | None) -> PictureFile:
    suffix, data = file
    path = stem.with_suffix(suffix)
    path.write_bytes(data)
    return PictureFile(path, digest_of(data), dpi)


def _from_picture(file: PageFile, page: PicturePage, box: Box, *, has_rim: bool) -> _Picture:
    if not is_whole_picture(box, file.page):
        pixels = numpy.array(page.crop(box))
        if has_rim and page.image.mode == "RGB":
            _paint_over_rim(pixels, pixels.shape[1] / box[2])
        return _Picture(pixels)
    with picture_bytes(file.path) as data:
        if is_svg(data):
            return _Picture(numpy.array(page.image))
        bitmap, notes = read_bitmap(data)
    suffix = ".jpg" if bitmap.kind == "jpeg" else ".png"
    return _Picture(numpy.array(page.image), (suffix, bitmap.data), notes)


def _from_pdf(page: PdfPage, box: Box, *, has_rim: bool) -> _Picture:
    bitmaps = [bitmap for bitmap in page.bitmaps if _share_covered(box, bitmap) > 0.01]
    covering = [bitmap for bitmap in bitmaps if _share_covered(box, bitmap) > 0.99]
    if covering:
        picture = _own_pixels(page, covering[-1], box, has_rim=has_rim)
        if picture:
            return picture
    finest = max([_VECTOR_DPI / 25.4, *(bitmap.density for bitmap in bitmaps)])
    density = min(finest, limits.DPI / 25.4, 0.99 * math.sqrt(limits.IMAGE_PIXELS / (box[2] * box[3])))
    pixels = page.render(box, _pixels(box[2:], density))
    if has_rim:
        _paint_over_rim(pixels, density)
    return _Picture(pixels)


def _own_pixels(page: PdfPage, bitmap: EmbeddedBitmap, box: Box, *, has_rim: bool) -> _Picture | None:
    """The bitmap's own pixels, if they are all that the page shows there."""
    a, b, c, d = (int(numpy.sign(round(part, 1))) for part in bitmap.matrix[:4])
    stored = bitmap.stored() if (a, b, c, d) in _TRANSPOSES else None
    if not stored:
        return None
    image, jpeg = stored
    is_part = not same_size(geometry.moved_box((0, 0, 1, 1), bitmap.matrix), box, within=0.3)
    if is_part:
        to_pixels = geometry.chain(geometry.inverse(bitmap.matrix), geometry.scaling(*image.size))
        x, y, width, height = map(round, geometry.moved_box(box, to_pixels))
        left = max(x, 0)
        top = max(y, 0)
        image = image.crop((left, top, min(left + width, image.width), min(top + height, image.height)))
        jpeg = None
    transpose = _TRANSPOSES[a, b, c, d]
    if transpose is not None:
        image = image.transpose(transpose)
        jpeg = None
    small = _pixels(box[2:], DENSITY)
    own = Fingerprint.of(image.resize(small, Image.Resampling.BILINEAR))
    if not own.matches(Fingerprint.of(page.picture(box, small))):
        return None
    pixels = numpy.array(image)
    if is_part and has_rim:
        _paint_over_rim(pixels, bitmap.density)
    if jpeg:
        return _Picture(pixels, (".jpg", jpeg_without_metadata(jpeg, keep_profile=True)))
    return _Picture(pixels)


def _hide_cut_lines(page: PdfPage, outlines: Sequence[Outline]) -> None:
    edges = shapely.union_all([outline.polygon().exterior.buffer(0.4, quad_segs=2) for outline in outlines])
    # Marks and cut lines run on beyond the pieces, in line with their edges.
    sides: tuple[list[float], list[float]] = ([], [])
    for outline in outlines:
        if outline.shape == "rect":
            x, y, width, height = outline.box
            sides[0].extend((x, x + width))
            sides[1].extend((y, y + height))

    def is_on_cut(line: Segment) -> bool:
        for axis in (0, 1):
            if any(abs(line[0][axis] - at) < 0.4 and abs(line[1][axis] - at) < 0.4 for at in sides[axis]):
                return True
        return edges.covers(shapely.LineString(line))

    def is_outline(box: Box) -> bool:
        return any(same_size(box, outline.box) for outline in outlines)

    page.hide_cut_lines(is_on_cut, is_outline)


# Its edges, from which a bleed is mirrored


def _paint_over_rim(pixels: Pixels, density: float) -> None:
    """A cut line or a neighbour's edge would be mirrored into the bleed, so the piece's edge runs over it."""
    columns = pixels.swapaxes(0, 1)
    # Each view has one of the picture's sides for its first row, and shares its pixels.
    sides = (columns, columns[::-1], pixels, pixels[::-1])
    rim = round(_OUTLINE_RIM * density)
    has_outline = any(math.dist(side[0].mean(axis=0), side[rim].mean(axis=0)) > 25 for side in sides)
    if not has_outline:
        rim = round(_NEIGHBOUR_RIM * density)
    for side in sides:
        side[:rim] = side[rim].copy()


def _fill_corners(pixels: Pixels, density: float) -> bool:
    """Paper shows in the rounded corners of a card. Fills them from the card, and says whether it did."""
    reach = round((_CORNER_RADII[1] + 1) * density)
    height, width, channels = pixels.shape
    if channels != 3 or min(height, width) < 2 * reach:
        return False
    # Each view has one of the card's corners at its top left, and shares its pixels.
    corners = [pixels[::down, ::across][:reach, :reach] for down, across in product((1, -1), repeat=2)]
    radii = [_corner_radius(corner) / density for corner in corners]
    if min(radii) < _CORNER_RADII[0]:
        return False
    if max(radii) > min(_CORNER_RADII[1], min(radii) + 1):
        return False
    radius = min(round((max(radii) + 0.3) * density), reach - 1)
    # Each pixel outside the curve takes the colour of the nearest one just within it.
    within = radius - 0.2 * density - 1
    rows, columns = numpy.indices((radius, radius)) - radius
    distances = numpy.hypot(rows, columns)
    shrink = numpy.minimum(within / distances, 1)
    from_rows = numpy.rint(radius + rows * shrink).astype(int)
    from_columns = numpy.rint(radius + columns * shrink).astype(int)
    for corner in corners:
        corner[:radius, :radius] = corner[from_rows, from_columns]
    return True


def _corner_radius(pixels: Pixels) -> float:
    """In pixels, of the round corner at the top left. 0 unless what shows there stops along both edges."""
    paper = pixels[0, 0].astype(int)

    def is_card(colors: Pixels) -> NDArray[numpy.bool_]:
        return numpy.asarray(abs(colors - paper).max(axis=-1) > 40)

    if not (is_card(pixels[:2, -1]).any() and is_card(pixels[-1, :2]).any()):
        return 0.0
    radius = int(is_card(pixels.diagonal().T).argmax()) / (1 - math.sqrt(0.5))
    # A square in the corner is part of the art. A curve runs on along the edge.
    along_edge = int(is_card(pixels[:2]).any(axis=0).argmax())
    return radius if 0.38 * radius < along_edge < 1.3 * radius + 3 else 0.0


def _pixels(size: Point, density: float) -> tuple[int, int]:
    return max(math.ceil(size[0] * density - 0.01), 1), max(math.ceil(size[1] * density - 0.01), 1)


def _share_covered(box: Box, bitmap: EmbeddedBitmap) -> float:
    return math.prod(geometry.overlap_of(bitmap.window.box, box)[2:]) / (box[2] * box[3])
