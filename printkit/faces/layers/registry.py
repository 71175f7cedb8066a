"""Every type of layer, by the name that a design gives as `type`."""

from printkit.layers.base import Layer
from printkit.layers.types.circle import CircleLayer
from printkit.layers.types.fill import FillLayer
from printkit.layers.types.grid import GridLayer
from printkit.layers.types.group import GroupLayer
from printkit.layers.types.image import ImageLayer
from printkit.layers.types.line import LineLayer
from printkit.layers.types.outline import OutlineLayer
from printkit.layers.types.path import PathLayer
from printkit.layers.types.polygon import PolygonLayer
from printkit.layers.types.rect import RectLayer
from printkit.layers.types.stack import StackLayer
from printkit.layers.types.table import TableLayer
from printkit.layers.types.text import TextLayer
from printkit.layers.types.track import TrackLayer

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
        GroupLayer,
        StackLayer,
        GridLayer,
        TrackLayer,
        TableLayer,
    )
}
