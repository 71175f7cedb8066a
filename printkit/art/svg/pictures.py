"""The bitmaps that an SVG embeds or links to."""

import base64
import os
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from printkit import limits, scene
from printkit.art.raster import read_bitmap
from printkit.art.svg import values
from printkit.art.svg.outlines import measure
from printkit.art.svg.tree import Element
from printkit.errors import shorten
from printkit.files.reading import find_file, read_bytes
from printkit.geometry import Point, chain, rect_path, scaling


class SvgBitmaps:
    """Links are followed from `beside`, the SVG's own folder, and never leave the design's `folder`."""

    def __init__(self, folder: Path, beside: Path, note: Callable[[str], None]) -> None:
        self._folder, self._note = folder, note
        self._beside = os.path.relpath(beside, folder.resolve())
        self._bitmaps: dict[str, scene.Bitmap] = {}
        self._pixels = self._size = 0

    def place(self, element: Element, view: Point) -> list[scene.Node]:
        link = element.get("href")
        if link.startswith("data:image/svg") or link.lower().endswith((".svg", ".svgz")):
            self._note("an SVG placed as an image is left out. Import it as editable objects instead.")
            return []
        if link not in self._bitmaps:
            self._bitmaps[link] = self._read(link)
        bitmap = self._bitmaps[link]
        ratio = bitmap.width / bitmap.height
        width = measure(element, "width", view, measure(element, "height", view, bitmap.height) * ratio)
        height = measure(element, "height", view, width / ratio)
        if min(width, height) < 1e-9:
            return []
        box = measure(element, "x", view), measure(element, "y", view), width, height
        aspect = element.get("preserveAspectRatio")
        fit = values.fitted((0, 0, bitmap.width, bitmap.height), box, aspect)
        image = scene.Image(bitmap, chain(scaling(bitmap.width, bitmap.height), fit))
        return [scene.Group((image,), clip=rect_path(box)) if "slice" in aspect else image]

    def _read(self, link: str) -> scene.Bitmap:
        name = "an embedded image" if link.startswith("data:") else f'the linked image "{shorten(link)}"'
        try:
            bitmap, notes = read_bitmap(self._bytes(link), limits.IMAGE_PIXELS - self._pixels)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        self._pixels += bitmap.width * bitmap.height
        self._size += len(bitmap.data)
        if self._size > limits.IMAGE_BYTES:
            raise ValueError(
                f"its images are past the limit of {limits.IMAGE_BYTES / 1e6:g} MB. Scale them down."
            )
        for note in notes:
            self._note(f"{name}: {note}")
        return bitmap

    def _bytes(self, link: str) -> bytes:
        if link.startswith("data:"):
            head, _, body = link.partition(",")
            data = unquote_to_bytes(body)
            try:
                return base64.b64decode(data + b"==") if head.endswith("base64") else data
            except ValueError:
                raise ValueError("its data is damaged. Embed it again.") from None
        name = unquote(link)
        if ":" in name or name.startswith(("/", "\\")):
            raise ValueError("only files inside the design's folder are read. Embed the image in the SVG.")
        return read_bytes(find_file(self._folder, f"{self._beside}/{name}"), name, limits.IMAGE_BYTES)
