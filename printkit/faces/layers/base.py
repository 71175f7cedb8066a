"""What a type of layer is: a class whose fields are its keys, and whose methods draw it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, ClassVar

from msgspec.structs import fields

from printkit.core.colors import Color
from printkit.core.keys import Flag, Keys, Length, Lengths, Number, about
from printkit.design.schema import LayerTable
from printkit.faces.layers import positions
from printkit.faces.layers.gradients import GradientTable
from printkit.faces.layers.reader import LayerReader
from printkit.faces.layers.shadows import ShadowTable
from printkit.graphics.extents import box_around
from printkit.graphics.geometry import Point, path_bounds
from printkit.graphics.scene import Node, Shape

Size = Annotated[Lengths | float | None, about("[width, height] or one length, centred on `at`.")]
Radius = Annotated[Length | None, about("Rounds the corners.")]


@cache
def _required_keys(kind: "type[Layer]") -> list[str]:
    return [each.encode_name for each in fields(kind) if each.required]


class Layer(Keys, tag_field="type", frozen=True, kw_only=True):
    """The base of every type of layer, with the keys that all types take.

    The fields only declare the keys, for validation, the JSON Schema and help in editors. Drawing uses
    no instance: the class methods get each key's value for one piece from a `LayerReader`.
    """

    style: Annotated[
        str | list[str] | None, about("A name in [styles], or several. The layer's own keys win over theirs.")
    ] = None
    each: Annotated[
        str | int | list[Any] | None,
        about(
            'Repeats the layer for a list, a count, a field or "cells", setting `value` and `index`.',
            suggestions=("edges", "cells"),
        ),
    ] = None
    when: Annotated[Flag | None, about("An expression. The layer is drawn only where it holds.")] = None
    box: Annotated[Lengths | None, about("[x, y, width, height], from the top left of what encloses it.")] = (
        None
    )
    at: Annotated[
        Lengths | None,
        about(
            "The layer's centre: [x, y], center, edge N, corner N or cell N.",
            suggestions=("center", "edge 0", "corner 0", "cell 0"),
        ),
    ] = None
    inset: Annotated[
        Length | None, about("Shrinks a box or an outline, or moves `at` towards the centre.")
    ] = None
    offset: Annotated[Lengths | None, about("[right, down]: shifts the layer.")] = None
    rotate: Annotated[Number | None, about("Degrees clockwise about the layer's place.")] = None
    opacity: Annotated[Number | None, about("From 0 (clear) to 1 (solid).")] = None
    fill: Annotated[
        str | GradientTable | None,
        about("The paint inside: a palette name, a CSS name, #rrggbb, none, or { gradient = […] }."),
    ] = None
    stroke: Annotated[str | GradientTable | None, about("The paint of the line round it.")] = None
    shadow: Annotated[ShadowTable | None, about("A shadow under it: { offset, blur, color, opacity }.")] = (
        None
    )
    stroke_width: Annotated[Length | None, about("The line's width. Default: 0.25mm.")] = None
    dash: Annotated[Lengths | None, about("Lengths of dashes and gaps, in turn.")] = None
    name: Annotated[str | None, about("What a booklet's anatomy() calls this layer.")] = None
    allow: Annotated[
        list[str] | None, about("Codes of warnings that are accepted on purpose for this layer.")
    ] = None

    is_text: ClassVar[bool] = False
    # Does it hold other layers, and pass the keys of texts on to them?
    holds: ClassVar[bool] = False
    # The names that it adds to the scope of the layers inside it.
    binds: ClassVar[frozenset[str]] = frozenset()
    # Inner layers that are built in, and not written in the design.
    parts: ClassVar[Sequence[LayerTable]] = ()
    # Does it get a black line if it has no colour at all?
    is_figure: ClassVar[bool] = False
    # Does it draw lines whatever its colours?
    has_lines: ClassVar[bool] = False

    @classmethod
    def required_keys(cls) -> list[str]:
        """The keys that have no default, as a design spells them."""
        return _required_keys(cls)

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        """The nodes, in the coordinates of `layer.frame`."""
        raise NotImplementedError

    @classmethod
    def is_read(cls, layer: LayerReader) -> bool:
        """Whether players read it. `--ink low` keeps such a layer dark, and lightens all others."""
        return cls.is_text

    @classmethod
    def shadow_of(cls, layer: LayerReader, nodes: list[Node]) -> list[Node]:
        """The nodes that cast the layer's shadow: of a container with a solid fill, only its shapes."""
        if cls.holds and isinstance(layer.paint("fill", None), Color):
            return [node for node in nodes if isinstance(node, Shape)]
        return nodes

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        """The size that the layer takes in a `stack` that is `width` wide.

        It is None if the layer draws nothing, and (0, 0) if it draws but needs no room of its own.
        """
        nodes = cls.draw(layer)
        whole = box_around(nodes)
        if not whole:
            return None
        _, top, _, height = whole
        # The half of a line that lies outside its path may pass the stack's sides.
        left, _, across, _ = path_bounds(node.path for node in nodes if isinstance(node, Shape)) or whole
        # Coordinates count from the corner of its slot, whereas a word such as center takes no room.
        keys = layer.raw.keys() & {"at", "from", "to", "points", "d"}
        if keys and not any(positions.is_named(layer, key) for key in keys - {"d"}):
            return left + across, top + height
        return across, height

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        """Each key that has no effect beside the others, with the cause and a remedy."""
        has_line = keys.keys() & {"stroke", "stroke_width"} or (cls.is_figure and "fill" not in keys)
        if "dash" in keys and not has_line and not cls.has_lines:
            yield "dash", 'there is no line to dash. Add "stroke", or remove this.'
        for key in ("fill", "stroke"):
            paint = keys.get(key)
            if isinstance(paint, dict) and paint.get("radial") is True and "angle" in paint:
                yield key, 'a radial gradient has no "angle". Remove one of them.'
        if "radius" in keys and "mask" in keys:
            yield "radius", 'the mask gives the outline, so this does nothing. Remove it, or "mask".'
        if "inset" in keys and "box" not in keys and keys.get("at") in ("center", "centre"):
            yield (
                "inset",
                'with "at", this moves the layer towards the centre, where it is already. Remove it.',
            )
