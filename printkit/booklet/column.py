"""A column of type, measured from the side where reading starts."""

from itertools import pairwise
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from printkit.booklet.blocks import LineFault, Paragraph, Picture
from printkit.booklet.slices import WITHIN, Slice, placed
from printkit.booklet.theme import Theme
from printkit.drawing.edition import Edition
from printkit.errors import shorten
from printkit.scene import Node, Text
from printkit.text.lines import Block
from printkit.text.typesetter import TextStyle

_NARROWEST = 4.0
_HAIR = 0.05


class Column(Struct, frozen=True):
    """`left` is on the page; everything that takes a `start` is mirrored for a right-to-left language."""

    edition: Edition
    theme: Theme
    left: float
    width: float
    page_height: float

    @property
    def rtl(self) -> bool:
        return self.edition.language.rtl

    def x(self, start: float, width: float = 0.0) -> float:
        """The left edge of something `width` wide that begins `start` into the column."""
        return self.left + (self.width - start - width if self.rtl else start)

    def part(self, start: float, width: float) -> "Column":
        return replace(self, left=self.x(start, width), width=width)

    def inset(self, start: float, end: float = 0.0) -> "Column":
        return self.part(start, self.width - start - end)

    def style(self, scale: float = 1.0, **changes: Any) -> TextStyle:
        """Body type; anything else is set ragged and whole, unless `changes` say otherwise."""
        type_, body = self.theme.type, scale == 1 and not changes
        settings: dict[str, Any] = {
            "size": self.theme.em * scale,
            "color": self.theme.colors["text"],
            "font": type_.font,
            "line_height": type_.line_height,
            "align": type_.align if body else "start",
            "hyphenate": type_.hyphenate and body,
        }
        return TextStyle(**settings | changes)

    def measure(self, paragraph: Paragraph, style: TextStyle, width: float | None = None) -> Block:
        try:
            return self.edition.typesetter.block(list(paragraph.spans), style, width or self.width)
        except ValueError as error:
            # A span that fails alone tells the very line.
            for span, line in zip(paragraph.spans, paragraph.lines, strict=False):
                self.measure(Paragraph(line, (span,)), style)
            raise LineFault(str(error), paragraph.line) from None

    def longest_word(self, paragraph: Paragraph, style: TextStyle) -> float:
        """The narrowest column that the paragraph can be set in."""
        return self.measure(paragraph, style, _HAIR).width + _HAIR

    def set(self, paragraph: Paragraph, style: TextStyle) -> Block:
        block = self.measure(paragraph, style, max(self.width, _NARROWEST))
        if block.overflows or self.width < _NARROWEST:
            longest = shorten(max(paragraph.text.split() or [""], key=len), 30)
            raise LineFault(
                f'"{longest}" is wider than its column. Shorten it, or use fewer columns or levels.',
                paragraph.line,
            )
        return block

    def place(self, picture: Picture, x: float, y: float, scale: float) -> Node:
        """A file is drawn afresh, so that its resolution is judged at the size that is printed."""
        if picture.file:
            return self.edition.picture(picture.file, (x, y, picture.width * scale, picture.height * scale))
        return placed([picture.node], x, y, scale)

    def draw(self, paragraph: Paragraph, block: Block, y: float = 0.0) -> tuple[Node, ...]:
        icons = [
            self.place(picture, box[0], box[1], box[3] / picture.height)
            for name, box in block.icons(self.left, y)
            for picture in [paragraph.pictures[name]]
        ]
        return (Text(tuple(block.runs(self.left, y))), *icons)

    def whole(self, paragraph: Paragraph, style: TextStyle) -> Slice:
        block = self.set(paragraph, style)
        return Slice(paragraph.line, block.height, self.draw(paragraph, block))

    def lines(self, paragraph: Paragraph, style: TextStyle) -> list[Slice]:
        """A page never parts the first two lines, nor the last two."""
        block = self.set(paragraph, style)
        count = len(block.lines)
        cuts = [0, *range(2, count - 1), count]
        parts = [block.slice(start, end) for start, end in pairwise(cuts)]
        middle = block.pitch / 2
        return [
            Slice(paragraph.line, part.height, self.draw(paragraph, part), cost=WITHIN, middle=middle)
            for part in parts
        ]
