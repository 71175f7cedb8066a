"""The outline of a picture or a panel: its box, or a `mask` fitted into it."""

import re
from typing import Annotated, Any

from printkit.core import units
from printkit.core.errors import did_you_mean, shorten
from printkit.core.fields import plain
from printkit.core.files import MissingFile
from printkit.core.keys import about
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry, hexgrid
from printkit.graphics.geometry import Box, Path, path_bounds
from printkit.graphics.path_data import parse_path

_NAMED = {"circle": geometry.circle_path(0, 0, 1), "hex": geometry.polygon_path(hexgrid.corners(0, 0, 1))}
_PATH_DATA = re.compile(r"\s*[Mm][\s\d.+-]")

Mask = Annotated[
    str | None,
    about("Clips it to circle, hex, path data or an SVG file, fitted into its box.", suggestions=_NAMED),
]


def rounded(layer: LayerReader, box: Box) -> Path:
    """A box with the corners of the layer's `radius`."""
    return geometry.rect_path(box, layer.length("radius", units.distance, 0.0))


def mask_in(layer: LayerReader, box: Box) -> Path | None:
    """The layer's `mask`, as large as fits in a box, in proportion, and centred."""
    found = layer.get("mask", lambda value: _parse_mask(layer, value))
    if not found:
        return None
    path, (left, top, width, height) = found
    scale = min(box[2] / width, box[3] / height)
    x = box[0] + box[2] / 2 - (left + width / 2) * scale
    y = box[1] + box[3] / 2 - (top + height / 2) * scale
    return geometry.moved_path(path, (scale, 0, 0, scale, x, y))


def _parse_mask(layer: LayerReader, value: Any) -> tuple[Path, Box] | None:
    text = plain(value).strip()
    if text.lower() == "none":
        return None
    if text.lower().endswith((".svg", ".svgz")):
        try:
            art = layer.context.art(text)
        except MissingFile as error:
            layer.fail_check(str(error), "missing-file", "mask", [f'"{shorten(text)}"'])
            return None
        return layer.context.silhouette(text), (0, 0, art.width, art.height)
    if text.lower() not in _NAMED and not _PATH_DATA.match(text):
        remedy = "Write circle, hex, path data or an SVG file's name."
        remedy = did_you_mean(text, _NAMED, otherwise=remedy)
        raise ValueError(f'"{shorten(text)}" is not a mask. {remedy}')
    path = _NAMED.get(text.lower()) or parse_path(text)
    box = path_bounds([path])
    if not box or min(box[2:]) < 1e-6:
        raise ValueError("this path encloses nothing. Give one with a width and a height.")
    return path, box
