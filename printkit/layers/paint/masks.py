"""The outline of a picture or a panel: its box, or a `mask` fitted into it."""

import re
from typing import Annotated, Any

from printkit import geometry
from printkit.errors import shorten, suggest
from printkit.files.reading import MissingFile
from printkit.geometry import Box, Path, hexgrid
from printkit.geometry.extents import path_bounds
from printkit.geometry.path_data import parse_path
from printkit.layers.reader import LayerReader
from printkit.values import units
from printkit.values.fields import plain
from printkit.values.keys import about

_NAMED = {"circle": geometry.circle_path(0, 0, 1), "hex": geometry.polygon_path(hexgrid.corners(0, 0, 1))}
_PATH_DATA = re.compile(r"\s*[Mm][\s\d.+-]")

Mask = Annotated[
    str | None,
    about("Clips it to circle, hex, path data or an SVG file, fitted into its box.", suggestions=_NAMED),
]


def rounded(layer: LayerReader, box: Box) -> Path:
    return geometry.rect_path(box, layer.length("radius", units.distance, 0.0))


def mask_in(layer: LayerReader, box: Box) -> Path | None:
    """As large as fits, in proportion, and centred."""
    found = layer.get("mask", lambda value: _parse(layer, value))
    if not found:
        return None
    path, (left, top, width, height) = found
    scale = min(box[2] / width, box[3] / height)
    x, y = box[0] + box[2] / 2 - (left + width / 2) * scale, box[1] + box[3] / 2 - (top + height / 2) * scale
    return geometry.moved_path(path, (scale, 0, 0, scale, x, y))


def _parse(layer: LayerReader, value: Any) -> tuple[Path, Box] | None:
    text = plain(value).strip()
    if text.lower() == "none":
        return None
    if text.lower().endswith((".svg", ".svgz")):
        try:
            art = layer.assets.art(text)
        except MissingFile as error:
            layer.fail_check(str(error), "missing-file", "mask")
            return None
        return layer.assets.silhouette(text), (0, 0, art.width, art.height)
    if text.lower() not in _NAMED and not _PATH_DATA.match(text):
        hint = suggest(text, _NAMED, listed=0)
        remedy = hint if hint.startswith("Did") else "Write circle, hex, path data or an SVG file's name."
        raise ValueError(f'"{shorten(text)}" is not a mask. {remedy}')
    path = _NAMED.get(text.lower()) or parse_path(text)
    box = path_bounds([path])
    if not box or min(box[2:]) < 1e-6:
        raise ValueError("this path encloses nothing. Give one with a width and a height.")
    return path, box
