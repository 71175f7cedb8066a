"""The `text` layer."""

from typing import Annotated, ClassVar

from printkit.layers.base import Layer
from printkit.layers.reader import LayerReader
from printkit.layers.text import TextFrame
from printkit.scene import Node
from printkit.values.keys import Flag, Length, Number, Text, about

_ALIGNS = ("start", "center", "end", "justify", "left", "right", "centre")
_VALIGNS = ("top", "center", "bottom", "start", "centre", "middle", "end")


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
        about(
            "start and end follow the language's direction. Default: start in a box, else center.", _ALIGNS
        ),
    ] = None
    markup: Annotated[Flag | None, about("Reads **bold**, *italic* and :coin: for art/coin.svg.")] = None
    line_height: Annotated[
        Number | None, about("From line to line, as a multiple of the size. Default: 1.2.")
    ] = None
    hyphenate: Annotated[Flag | None, about("Breaks long words at line ends.")] = None


class TextLayer(Lettering, tag="text", frozen=True, kw_only=True):
    """Words."""

    text: Annotated[Text, about("The words, as a template or by language.")]
    valign: Annotated[str | None, about("Default: top in a box, else center.", _VALIGNS)] = None
    underline: Annotated[Flag | None, about("Draws a bar under the last line, to tell 6 from 9.")] = None
    clip: Annotated[Flag | None, about("Lets the text run off the piece without failing the check.")] = None

    is_text: ClassVar[bool] = True

    @classmethod
    def draw(cls, layer: LayerReader) -> list[Node]:
        return layer.settled(TextFrame, but="text").draw()
