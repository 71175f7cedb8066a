"""Every type of layer, by the name that a design gives as `type`."""

from printkit.faces.layers.base import Layer
from printkit.faces.layers.types.grid import GridLayer
from printkit.faces.layers.types.group import GroupLayer
from printkit.faces.layers.types.image import ImageLayer
from printkit.faces.layers.types.piece import PieceLayer
from printkit.faces.layers.types.shapes import (
    CircleLayer,
    FillLayer,
    LineLayer,
    OutlineLayer,
    PathLayer,
    PolygonLayer,
    RectLayer,
)
from printkit.faces.layers.types.stack import StackLayer
from printkit.faces.layers.types.table import TableLayer
from printkit.faces.layers.types.text import TextLayer
from printkit.faces.layers.types.track import TrackLayer

LAYER_TYPES: dict[str, type[Layer]] = {
    str(kind.__struct_config__.tag): kind
    for kind in (
        FillLayer,
        OutlineLayer,
        RectLayer,
        CircleLayer,
        PolygonLayer,
        LineLayer,
        PathLayer,
        TextLayer,
        ImageLayer,
        PieceLayer,
        GroupLayer,
        StackLayer,
        GridLayer,
        TrackLayer,
        TableLayer,
    )
}
