"""The `image` layer."""

from typing import Annotated

from printkit import geometry
from printkit.layers import places
from printkit.layers.base import Layer, Size
from printkit.layers.reader import LayerReader
from printkit.scene import Node, Shape
from printkit.values import units
from printkit.values.fields import plain
from printkit.values.keys import Text, about

_FITS = ("contain", "cover", "stretch")


class ImageLayer(Layer, tag="image", frozen=True, kw_only=True):
    """A picture from a file."""

    file: Annotated[Text, about("An SVG, PNG or JPEG file in the design's folder.")]
    size: Size = None
    fit: Annotated[
        str | None,
        about("contain shows it whole (default), cover fills the box, stretch distorts it.", _FITS),
    ] = None
    color: Annotated[str | None, about("The colour of whatever an SVG paints with currentColor.")] = None

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        file = layer.get("file", plain)
        # "art/{{ picture }}" with an empty cell: this piece has no picture.
        if not file or (layer.names["file"] and file.endswith("/")):
            return []
        box, fit = (
            places.sized_box(layer),
            layer.get("fit", lambda value: units.choice(value, _FITS), "contain"),
        )
        try:
            nodes = [layer.assets.picture(file, box, fit, layer.color("color"))]
        except ValueError as error:
            raise layer.fault("file", error) from None
        if fill := layer.color("fill"):
            nodes.insert(0, Shape(geometry.rect_path(box), fill))
        if stroke := layer.stroke():
            nodes.append(Shape(geometry.rect_path(box), None, stroke))
        return nodes
