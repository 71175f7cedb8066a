"""What a type of layer is: a class whose fields are its keys, and whose methods draw it."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from printkit.geometry import Point
from printkit.layers.reader import LayerReader
from printkit.scene import Node
from printkit.values.keys import Flag, Keys, Length, Lengths, Number, about

Size = Annotated[Lengths | float | None, about("[width, height] or one length, centred on `at`.")]
Radius = Annotated[Length | None, about("Rounds the corners.")]


class Layer(Keys, tag_field="type", frozen=True, kw_only=True):
    """The keys that every type takes. Validation, the JSON Schema and key help follow from the fields."""

    each: Annotated[
        str | int | list[Any] | None,
        about(
            'Repeats the layer for a list, a count, a field or "cells", setting `value` and `index`.',
            suggestions=("edges", "cells"),
        ),
    ] = None
    when: Annotated[Flag | None, about("An expression. The layer is drawn only where it holds.")] = None
    box: Annotated[Lengths | None, about("[x, y, width, height], from the top left of the piece.")] = None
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
    fill: Annotated[str | None, about("The colour inside: a palette name, a CSS name, #rrggbb or none.")] = (
        None
    )
    stroke: Annotated[str | None, about("The colour of the line round it.")] = None
    stroke_width: Annotated[Length | None, about("The line's width. Default: 0.25mm.")] = None
    dash: Annotated[Lengths | None, about("Lengths of dashes and gaps, in turn.")] = None
    allow: Annotated[
        list[str] | None, about("Codes of warnings that are accepted on purpose for this layer.")
    ] = None

    # Low ink keeps text dark, and pales all else.
    is_text: ClassVar[bool] = False

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        """The nodes, in the coordinates of `layer.frame`."""
        raise NotImplementedError

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        """The size of the content in a stack that is `width` wide; None if it takes no room."""
        raise NotImplementedError

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        """Each key that has no effect beside the others, with the cause and a remedy."""
        return iter(())
