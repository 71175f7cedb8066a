"""The `text` layer."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from printkit.core.keys import Flag, Length, Number, Text, about
from printkit.faces.layers.base import Layer
from printkit.faces.layers.reader import LayerReader
from printkit.faces.layers.text_fitting import ALIGNS, VALIGNS, TextFrame
from printkit.graphics.geometry import Point
from printkit.graphics.scene import Node


class Lettering(Layer, frozen=True, kw_only=True):
    """The keys that a table passes on to its cells."""

    size: Annotated[Length | None, about("Type size; a bare number is points. Default: 10.")] = None
    min_size: Annotated[Length | None, about("Lets the text shrink this far to fit.")] = None
    color: Annotated[str | None, about("The letters' colour. Default: `fill`, or black.")] = None
    bold: Annotated[Flag | None, about("Sets the text in bold.")] = None
    italic: Annotated[Flag | None, about("Sets the text in italics.")] = None
    font: Annotated[Text | None, about("A family or a file in fonts/. Default: FiraGO.")] = None
    align: Annotated[
        str | None,
        about("start and end follow the language's direction. Default: start in a box, else center.", ALIGNS),
    ] = None
    markup: Annotated[
        Flag | None, about("Reads **bold**, *italic*, [words]{style}, :coin: for art/coin.svg, and [markup].")
    ] = None
    lists: Annotated[Flag | None, about('Lines that start with "- " hang from a bullet.')] = None
    line_height: Annotated[
        Number | None, about("From line to line, as a multiple of the size. Default: 1.2.")
    ] = None
    letter_spacing: Annotated[
        Length | None, about('Extra room between letters: points, or a share of the size such as "0.1em".')
    ] = None
    hyphenate: Annotated[Flag | None, about("Breaks long words at line ends.")] = None


class TextLayer(Lettering, tag="text", frozen=True, kw_only=True):
    """Words."""

    text: Annotated[Text, about("The words, as a template or by language.")]
    valign: Annotated[str | None, about("Default: top in a box, else center.", tuple(VALIGNS))] = None
    arc: Annotated[
        Length | None, about("Sets the text along a circle of this radius: under it if negative.")
    ] = None
    underline: Annotated[Flag | None, about("Draws a bar under the last line, to tell 6 from 9.")] = None
    clip: Annotated[Flag | None, about("Lets the text run off the piece without failing the check.")] = None

    is_text: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        return layer.prepared(TextFrame, but="text").draw()

    @classmethod
    def measure(cls, layer: LayerReader, width: float) -> Point | None:
        return layer.prepared(TextFrame, but="text").measure(width)

    @classmethod
    def idle_keys(cls, keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        yield from super().idle_keys(keys)
        if "fill" in keys and "color" in keys and "{" not in str(keys["color"]):
            yield (
                "fill",
                "`color` already colours the letters. For a panel behind them, put the text in a stack.",
            )
        if "dash" in keys and keys.keys() & {"stroke", "stroke_width"}:
            yield "dash", "the halo round letters is never dashed. Remove it."
        if keys.get("hyphenate") is True and ("at" in keys or "arc" in keys):
            yield "hyphenate", "text at a point or on an arc breaks only where typed. Give it a `box`."
