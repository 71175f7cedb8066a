"""The `image` layer."""

from printkit.geometry import rect_path
from printkit.layers import places
from printkit.layers.reader import LayerReader
from printkit.scene import Node, Shape
from printkit.values import units
from printkit.values.fields import plain

_FITS = ("contain", "cover", "stretch")


def image(layer: LayerReader) -> list[Node]:
    file = layer.get("file", plain)
    # "art/{{ picture }}" with an empty cell: this piece has no picture.
    if not file or (layer.names["file"] and file.endswith("/")):
        return []
    box, fit = places.sized_box(layer), layer.get("fit", lambda value: units.choice(value, _FITS), "contain")
    try:
        nodes = [layer.assets.picture(file, box, fit, layer.color("color"))]
    except ValueError as error:
        raise layer.fault("file", error) from None
    if fill := layer.color("fill"):
        nodes.insert(0, Shape(rect_path(box), fill))
    if stroke := layer.stroke():
        nodes.append(Shape(rect_path(box), None, stroke))
    return nodes
