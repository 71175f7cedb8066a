"""The `path` layer."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from printkit import geometry
from printkit.geometry.path_data import parse_path
from printkit.layers import places
from printkit.layers.base import Layer
from printkit.layers.reader import LayerReader
from printkit.scene import Node
from printkit.values import units
from printkit.values.keys import Number, about


class PathLayer(Layer, tag="path", frozen=True, kw_only=True):
    """Any shape, as SVG path data."""

    d: Annotated[str, about("SVG path data, in millimetres.")]
    scale: Annotated[Number | None, about("Multiplies the path's coordinates.")] = None

    is_figure: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        data = layer.get("d", lambda value: parse_path(str(value)))
        scale = layer.get("scale", lambda value: units.length(units.number(value)), 1.0)
        matrix = geometry.chain(geometry.scaling(scale), geometry.translation(*places.origin(layer)))
        return layer.painted(geometry.moved_path(data, matrix)) if data else []

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if "inset" in keys and not keys.keys() & {"at", "box"}:
            yield "inset", places.IDLE_INSET
