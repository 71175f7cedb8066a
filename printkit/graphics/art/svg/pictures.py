"""Reads the pictures that an SVG embeds or links to."""

import base64
import os
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from printkit.core import limits
from printkit.core.errors import InputError, shorten
from printkit.core.files import find_file, read_bytes
from printkit.graphics import scene
from printkit.graphics.art.bitmaps import read_bitmap
from printkit.graphics.art.svg import values
from printkit.graphics.art.svg.outlines import measure
from printkit.graphics.art.svg.tree import Element, Tree, is_svg
from printkit.graphics.geometry import Point, chain, rect_path, scaling

# The design's folder, and the SVG's own inside it.
Folders = tuple[Path, Path]


def has_pictures(tree: Tree) -> bool:
    """Does the SVG place any other picture?"""
    return any(element.tag in ("image", "feImage") for element in tree.elements)


def names_svg(link: str) -> bool:
    """Is this a link to an SVG, by its ending or its stated type?"""
    return link.startswith("data:image/svg") or link[-5:].lower().endswith((".svg", ".svgz"))


class SvgPictures:
    """The pictures of one SVG. Links are followed from its own folder, and never leave the design's."""

    def __init__(self, folders: Folders | None, warn: Callable[[str], None]) -> None:
        self.weight = 0
        self._folders, self._warn = folders, warn
        self._bitmaps: dict[str, scene.Bitmap] = {}
        self._pixels = self._size = self._embedded = 0

    def place(self, element: Element, view: Point) -> list[scene.Node]:
        """The nodes for an `image` element that shows a bitmap."""
        link = element.get("href")
        try:
            bitmap = self._bitmap(link)
        except ValueError as error:
            raise ValueError(f"{_name(link)}: {error}") from None
        ratio = bitmap.width / bitmap.height
        width = measure(element, "width", view, measure(element, "height", view, bitmap.height) * ratio)
        height = measure(element, "height", view, width / ratio)
        if min(width, height) < 1e-9:
            return []
        box = measure(element, "x", view), measure(element, "y", view), width, height
        aspect = element.get("preserveAspectRatio")
        fit = values.fitted((0, 0, bitmap.width, bitmap.height), box, aspect)
        image = scene.Image(bitmap, chain(scaling(bitmap.width, bitmap.height), fit))
        if "slice" in aspect:
            return [scene.Group((image,), clip=rect_path(box))]
        return [image]

    def embedded(self, link: str, rewrite: Callable[[bytes], bytes]) -> str:
        """The link as a data address, or nothing and a warning. An SVG goes through `rewrite`."""
        try:
            data = self._bytes(link)
            if is_svg(data):
                kind, data = "svg+xml", rewrite(data)
            else:
                bitmap = self._bitmap(link)
                kind, data = bitmap.kind, bitmap.data
        except (ValueError, InputError) as error:
            self._warn(f"{_name(link)} is left out: {error}")
            kind, data = "", b""
        self._embedded += len(data or link)
        _check_size(self._embedded)
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}" if data else ""

    def _bitmap(self, link: str) -> scene.Bitmap:
        if link not in self._bitmaps:
            bitmap, warnings = read_bitmap(self._bytes(link), limits.IMAGE_PIXELS - self._pixels)
            self._pixels += bitmap.width * bitmap.height
            self._size += len(bitmap.data)
            self.weight += bitmap.weight
            _check_size(self._size)
            for warning in warnings:
                self._warn(f"{_name(link)}: {warning}")
            self._bitmaps[link] = bitmap
        return self._bitmaps[link]

    def _bytes(self, link: str) -> bytes:
        if link.startswith("data:"):
            return embedded_bytes(link)
        name = unquote(link)
        if not self._folders:
            raise ValueError("an SVG that is placed as an image cannot link to files. Embed the image in it.")
        if ":" in name or name.startswith(("/", "\\")):
            raise ValueError("only files inside the design's folder are read. Embed the image in the SVG.")
        folder, beside = self._folders
        path = find_file(folder, f"{os.path.relpath(beside, folder.resolve())}/{name}")
        return read_bytes(path, name, limits.IMAGE_BYTES)


def embedded_bytes(link: str) -> bytes:
    """What a `data:` address holds."""
    head, _, body = link.partition(",")
    data = unquote_to_bytes(body)
    try:
        return base64.b64decode(data + b"==") if head.endswith("base64") else data
    except ValueError:
        raise ValueError("its data is damaged. Embed it again.") from None


def _name(link: str) -> str:
    if link.startswith("data:"):
        return "an embedded image"
    return f'the linked image "{shorten(link)}"'


def _check_size(size: int) -> None:
    if size > limits.IMAGE_BYTES:
        raise ValueError(
            f"its images are past the limit of {limits.IMAGE_BYTES / 1e6:g} MB. Scale them down."
        )
