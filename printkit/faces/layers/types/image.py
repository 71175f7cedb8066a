"""The `image` layer."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Annotated, Any

from printkit.core import units
from printkit.core.colors import Color
from printkit.core.fields import plain
from printkit.core.files import MissingFile
from printkit.core.keys import Flag, Number, Text, about
from printkit.core.units import POINT
from printkit.faces.layers import positions
from printkit.faces.layers.base import Layer, Radius, Size
from printkit.faces.layers.context import art_matrix
from printkit.faces.layers.effects import tinted
from printkit.faces.layers.masks import Mask, mask_in, rounded
from printkit.faces.layers.picture_bleed import BLEED_MODES, with_bleed
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry
from printkit.graphics.art.model import Art
from printkit.graphics.geometry import Box, Path, Point
from printkit.graphics.scene import Group, Image, Node, Shape, Stroke
from printkit.graphics.scene import Text as Letters
from printkit.graphics.text.typesetter import TextStyle, Typesetter

_FITS = ("contain", "cover", "stretch")
_LARGEST_SIGN = 10.0
# The colours of the box that stands for a missing picture.
_PAPER = Color(238, 238, 238)
_LINE = Color(150, 150, 150)
_INK = Color(70, 70, 70)


class ImageLayer(Layer, tag="image", frozen=True, kw_only=True):
    """A picture from a file."""

    file: Annotated[Text, about("An SVG, PNG, JPEG, WebP, GIF or TIFF file in the design's folder.")]
    size: Size = None
    fit: Annotated[
        str | None,
        about("contain shows it whole (default), cover fills the box, stretch distorts it.", _FITS),
    ] = None
    focus: Annotated[
        list[Number] | str | None, about('The point that fit = "cover" keeps, as [across, down] from 0 to 1.')
    ] = None
    color: Annotated[str | None, about("The colour of whatever an SVG paints with currentColor.")] = None
    tint: Annotated[str | None, about("Prints it all in this colour, keeping its transparency.")] = None
    radius: Radius = None
    mask: Mask = None
    bleed: Annotated[
        str | None, about("Fills the bleed from the edge of a picture that ends at the cut.", BLEED_MODES)
    ] = None
    placeholder: Annotated[
        Flag | None, about("Prints a labelled box, with a warning, if the file is missing.")
    ] = None

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        file = _file(layer)
        if not file:
            return []
        box = positions.sized_box(layer)
        clip = _clip(layer, box)
        try:
            nodes = _picture(layer, file, box, is_clipped=bool(clip))
        except MissingFile as error:
            cause = _why_missing(layer, file, error)
            if layer.get("placeholder", units.flag, False):
                layer.warn(f"a placeholder is printed, because {cause}", "placeholder", "file")
            else:
                layer.fail_check(cause, "missing-file", "file", [f'"{file}"'])
            nodes = _placeholder(layer.context.typesetter, file, box)
        except ValueError as error:
            raise layer.fault("file", error) from None
        if clip:
            nodes = [Group(tuple(nodes), clip=clip)]
        outline = clip or geometry.rect_path(box)
        if fill := layer.paint("fill", box):
            nodes.insert(0, Shape(outline, fill))
        if stroke := layer.stroke(box=box):
            nodes.append(Shape(outline, None, stroke))
        return nodes

    @classmethod
    def is_read(cls, layer: LayerReader) -> bool:
        """A small picture in one colour is a sign, like an icon in a text."""
        is_bare = not layer.raw.keys() & {"fill", "stroke", "stroke_width"}
        is_small = max(positions.sized_box(layer)[2:]) * layer.frame.scale <= _LARGEST_SIGN
        return is_bare and is_small and bool(layer.color("tint"))

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        file = _file(layer)
        if not file:
            return None
        if size := positions.own_size(layer):
            return size
        try:
            art = layer.context.art(file, layer.color("color"))
            aspect = art.width / art.height
        except ValueError:
            # Drawing it names the fault.
            aspect = 1.5
        height = min(width / aspect, layer.frame.room[1]) * layer.frame.picture_shrink
        return height * aspect, height

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        fit = keys.get("fit", "cover" if "mask" in keys else "contain")
        if "focus" in keys and fit in ("contain", "stretch"):
            yield "focus", 'nothing is cropped, so this does nothing. Add fit = "cover", or remove it.'
        if "bleed" in keys and keys.keys() & {"mask", "radius"}:
            yield "bleed", 'a clipped picture has no bleed. Remove this, or "mask" and "radius".'


def _file(layer: LayerReader) -> str | None:
    file = layer.get("file", plain)
    # "art/{{ picture }}" with an empty cell: this piece has no picture.
    return None if file and layer.names["file"] and file.endswith("/") else file


def _why_missing(layer: LayerReader, file: str, error: MissingFile) -> str:
    empty = [
        name for name in sorted(layer.names["file"]) if name in layer.scope and not plain(layer.scope[name])
    ]
    if not empty:
        return str(error)
    remedy = f'Fill it, or add when = "{empty[0]}" to leave the picture out.'
    return f'there is no file "{file}": the cell "{empty[0]}" is empty. {remedy}'


def _clip(layer: LayerReader, box: Box) -> Path | None:
    mask = mask_in(layer, box)
    if mask:
        return mask
    if "radius" in layer.raw:
        return rounded(layer, box)
    # A cell stands for the piece, so a picture that covers it ends at its edge.
    if layer.frame.bleeds or layer.cell or layer.raw.keys() & {"box", "at", "size", "offset", "bleed"}:
        return None
    if layer.outline.fills_box(0) or _fit(layer) == "contain":
        return None
    return layer.outline.inset(layer.length("inset", units.length, 0.0))


def _fit(layer: LayerReader) -> str:
    default = "cover" if "mask" in layer.raw else "contain"
    return layer.get("fit", lambda value: units.choice(value, _FITS), default)


def _picture(layer: LayerReader, file: str, box: Box, is_clipped: bool) -> list[Node]:
    fit = _fit(layer)
    color = layer.color("color")
    tint = layer.color("tint")
    picture = layer.picture(
        file, box, fit=fit, color=color, focus=layer.get("focus", _focus), scale=layer.frame.scale
    )
    art = layer.context.art(file, color)
    if color and (tint or not art.uses_color) and layer.gives("color"):
        cause = f'"{file}" paints nothing with currentColor. Use "tint"'
        if tint:
            cause = '"tint" covers this colour. Remove one'
        layer.warn(f"this does nothing, since {cause}.", "no-effect", "color")
    if not art.effects and _is_blank(art.node):
        message = f'"{file}" paints nothing. Are all its layers hidden? Show them, and save it again.'
        layer.warn(message, "art-left-out", "file")
    is_solid = isinstance(art.node, Image) and "A" not in art.node.bitmap.mode
    if tint:
        picture = tinted(picture, layer.frame.as_text(tint) if ImageLayer.is_read(layer) else tint)
        if is_solid:
            message = (
                f'"{file}" has no transparent part, so it prints as a plain block. Remove its background.'
            )
            layer.warn(message, "solid-tint", "tint")
    mode = layer.get("bleed", lambda value: units.choice(value, BLEED_MODES))
    if not mode or is_clipped:
        return [picture]
    if fit == "contain":
        box = geometry.moved_box((0, 0, art.width, art.height), art_matrix(art, box, fit))
    return _bled(layer, picture, art, box, mode, is_solid)


def _is_blank(node: Node) -> bool:
    # Only what has something to draw is packed.
    return isinstance(node, Group) and isinstance(node.children, tuple) and all(map(_is_blank, node.children))


def _bled(layer: LayerReader, picture: Node, art: Art, box: Box, mode: str, is_solid: bool) -> list[Node]:
    back = geometry.rotation(-layer.get("rotate", units.number, 0.0), *positions.anchor(layer))
    cut = [geometry.moved(loop, back) for loop in layer.cut]
    is_bitmap = bool(art.pixels or art.effects)
    nodes = with_bleed(picture, box, cut, mode, is_bitmap=is_bitmap, is_solid=is_solid)
    if nodes:
        return nodes
    message = "the picture does not reach the cut, so this does nothing. Make it larger, or remove this."
    layer.warn(message, "no-effect", "bleed")
    return [picture]


def _focus(value: Any) -> Point:
    parts = value if isinstance(value, tuple) else str(value).strip("[]() ").split(",")
    if len(parts) != 2:
        raise ValueError("give [across, down], each from 0 to 1, such as [0.5, 0.2].")
    return units.fraction(parts[0]), units.fraction(parts[1])


def _placeholder(typesetter: Typesetter, file: str, box: Box) -> list[Node]:
    """A box with the name of the missing file."""
    x, y, width, height = box
    nodes: list[Node] = [Shape(geometry.rect_path(box), _PAPER, Stroke(_LINE, 0.4, dash=(1.5, 1)))]
    style = TextStyle(size=8 * POINT, color=_INK, align="center")
    # The name may have letters that no font has.
    with suppress(ValueError):
        for label in (file, file.rpartition("/")[2]):
            block = typesetter.fit(label, style, 0.9 * width, height, 4 * POINT)
            if block:
                return [*nodes, Letters(block.runs(x + 0.05 * width, y + (height - block.height) / 2))]
    return nodes
