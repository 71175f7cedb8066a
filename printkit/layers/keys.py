"""The keys of each type of layer."""

from typing import Any

from msgspec import field

from printkit.values.keys import Flag, Keys, Length, Lengths, Number, Text


class Layer(Keys, tag_field="type", frozen=True, kw_only=True):
    each: str | int | list[Any] | None = None
    when: Flag | None = None
    box: Lengths | None = None
    at: Lengths | None = None
    inset: Length | None = None
    offset: Lengths | None = None
    rotate: Number | None = None
    opacity: Number | None = None
    fill: str | None = None
    stroke: str | None = None
    stroke_width: Length | None = None
    dash: Lengths | None = None
    allow: list[str] | None = None


class FillLayer(Layer, tag="fill", frozen=True, kw_only=True):
    """Paints the whole piece and its bleed."""


class OutlineLayer(Layer, tag="outline", frozen=True, kw_only=True):
    """The piece's own outline."""


class RectLayer(Layer, tag="rect", frozen=True, kw_only=True):
    size: Lengths | float | None = None
    radius: Length | None = None


class CircleLayer(Layer, tag="circle", frozen=True, kw_only=True):
    radius: Length | None = None


class PolygonLayer(Layer, tag="polygon", frozen=True, kw_only=True):
    points: list[Lengths] | str | None = None
    sides: int | str | None = None
    radius: Length | None = None
    inner_radius: Length | None = None


class LineLayer(Layer, tag="line", frozen=True, kw_only=True):
    points: list[Lengths] | str | None = None
    start: Lengths | None = field(default=None, name="from")
    to: Lengths | None = None


class PathLayer(Layer, tag="path", frozen=True, kw_only=True):
    d: str
    scale: Number | None = None


class TextLayer(Layer, tag="text", frozen=True, kw_only=True):
    text: Text
    size: Length | None = None
    min_size: Length | None = None
    color: str | None = None
    bold: Flag | None = None
    italic: Flag | None = None
    font: Text | None = None
    align: str | None = None
    valign: str | None = None
    markup: Flag | None = None
    line_height: Number | None = None
    hyphenate: Flag | None = None
    underline: Flag | None = None
    clip: Flag | None = None


class ImageLayer(Layer, tag="image", frozen=True, kw_only=True):
    file: Text
    size: Lengths | float | None = None
    fit: str | None = None
    color: str | None = None


AnyLayer = (
    FillLayer
    | OutlineLayer
    | RectLayer
    | CircleLayer
    | PolygonLayer
    | LineLayer
    | PathLayer
    | TextLayer
    | ImageLayer
)
