"""The pieces of a finished build, cut out of their pages where the manifest says they are."""

import json
import math
from functools import cache

import pdfplumber
from PIL import Image, ImageChops, ImageStat
from shapely import Point, Polygon

import printkit
from tests.reading import MM, page_sizes, render

PIXELS_PER_MM = 6
DPI = PIXELS_PER_MM * 25.4
WHITE = (255, 255, 255)
PERSIAN_DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")


@cache
def _image(pdf, page):
    # pdfium stretches a page to whole pixels, which would shift far pieces by up to one.
    image, (width, height) = render(pdf, page - 1, DPI), page_sizes(pdf)[page - 1]
    across, down = image.width / (width * PIXELS_PER_MM), image.height / (height * PIXELS_PER_MM)
    return image.transform(
        image.size, Image.Transform.AFFINE, (across, 0, 0, 0, down, 0), Image.Resampling.BILINEAR
    )


@cache
def _characters(pdf, page):
    with pdfplumber.open(pdf, pages=[page]) as document:
        return [
            (char["text"], Point((char["x0"] + char["x1"]) * MM / 2, (char["top"] + char["bottom"]) * MM / 2))
            for char in document.pages[0].chars
        ]


def forget_pages():
    _image.cache_clear()
    _characters.cache_clear()


class Piece:
    """Places are millimetres right and down from the piece's centre."""

    def __init__(self, pdf, entry):
        self.id, self.face = entry["id"], entry.get("face")
        self.outline = Polygon(entry["outline"])
        self._page = pdf, entry["page"]
        self._x, self._y = self.outline.centroid.coords[0]

    def color(self, place):
        x, y = self._x + place[0], self._y + place[1]
        return _image(*self._page).getpixel((int(x * PIXELS_PER_MM), int(y * PIXELS_PER_MM)))

    def patch(self, width, height=None, at=(0, 0), turn=0):
        """What is printed around a place, seen from `turn` degrees clockwise."""
        size = round(width * PIXELS_PER_MM), round((height or width) * PIXELS_PER_MM)
        cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        left = (self._x + at[0]) * PIXELS_PER_MM - (cos * size[0] - sin * size[1]) / 2
        top = (self._y + at[1]) * PIXELS_PER_MM - (sin * size[0] + cos * size[1]) / 2
        return _image(*self._page).transform(
            size, Image.Transform.AFFINE, (cos, -sin, left, sin, cos, top), Image.Resampling.BILINEAR
        )

    def text(self, at=(0, 0), within=math.inf):
        near = Point(self._x + at[0], self._y + at[1])
        return "".join(
            letter
            for letter, point in _characters(*self._page)
            if self.outline.contains(point) and near.distance(point) < within
        )


class Printed:
    def __init__(self, design, output, *, players=None, overrides=(), **options):
        loaded = printkit.load(design, players=players, overrides=overrides)
        self.build = printkit.build(loaded, output, **{"lang": "en", **options})
        self._files = json.loads((self.build.folder / "manifest.json").read_text("utf-8"))["files"]

    def pieces(self, name, side="front"):
        file = next(file for file in self._files if file["path"] == f"{name}.pdf")
        pdf = self.build.folder / file["path"]
        return [Piece(pdf, entry) for entry in file["pieces"] if entry["side"] == side]

    def ink(self, paths):
        """Cyan, magenta and yellow together, in fully covered pages."""
        means = []
        for path in paths:
            pdf = self.build.folder / path
            means += [ImageStat.Stat(render(pdf, page, 30)).mean for page in range(len(page_sizes(pdf)))]
        return sum(1 - sum(mean) / (3 * 255) for mean in means)


def difference(one, other):
    """From 0 for the same picture to 255."""
    return max(ImageStat.Stat(ImageChops.difference(one, other)).mean)


def unlikeness(piece, usual, area, scale):
    """How the middle of a piece differs from that of the usual one, enlarged by `scale`."""
    width, height = area
    patches = piece.patch(width * scale, height * scale), usual.patch(width, height)
    return difference(*(patch.resize(area, Image.Resampling.BOX) for patch in patches))


def marks(patch, is_mark):
    """The area, in square millimetres, of each connected mark."""
    pixels = patch.load()
    left = {(x, y) for x in range(patch.width) for y in range(patch.height) if is_mark(*pixels[x, y])}
    areas = []
    while left:
        mark = [left.pop()]
        for x, y in mark:
            beside = left & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
            left -= beside
            mark += beside
        areas.append(len(mark) / PIXELS_PER_MM**2)
    return areas


def silhouette(patch):
    """What stands out in greyscale from the colour at the patch's corner."""
    grey = patch.convert("L")
    ground = grey.getpixel((0, 0))
    return grey.point(lambda value: 255 * (abs(value - ground) > 60))
