"""Pages of one size → one PNG file that holds them in a grid."""

from collections.abc import Iterable, Sequence

from PIL import Image

from printkit.formats import png
from printkit.scene import Page

Size = tuple[int, int]


def mosaic(pages: Iterable[Page], dpi: float, cells: Sequence[Size], grid: Size) -> bytes:
    """`cells` give each page's column and row. Each is drawn alone, so that none tints its neighbour."""
    sheet = None
    for (column, row), image in zip(cells, png.render(pages, dpi), strict=True):
        sheet = sheet or Image.new("RGB", (image.width * grid[0], image.height * grid[1]), "white")
        sheet.paste(image, (column * image.width, row * image.height))
    assert sheet is not None
    return png.encode(sheet, 72)
