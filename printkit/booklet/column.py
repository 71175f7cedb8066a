"""A column of type, measured from the side where reading starts."""

from itertools import pairwise
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from printkit.booklet.blocks import LineFault, Paragraph, Picture, count_letters
from printkit.booklet.pagination import WITHIN, Slice, placed
from printkit.booklet.theme import Theme
from printkit.core.errors import shorten
from printkit.faces.drawing import RenderContext
from printkit.graphics.geometry import Box, line_path
from printkit.graphics.scene import Group, Node, Shape, Stroke, Text
from printkit.graphics.text.lines import Block
from printkit.graphics.text.typesetter import TextStyle

# In millimetres: the narrowest column that takes any text, a width to spare for rounding, and no limit.
_NARROWEST = 4.0
_HAIR = 0.05
_UNBOUNDED = 10_000.0
# Between the columns of a page.
GUTTER = 7.0


class TooWide(LineFault):
    """A word does not fit its column. A table or a figure may then make room for it."""


class LinkArea(Group, frozen=True, eq=False):
    """Draws nothing. On screen, a click within `box` leads to the page with that number."""

    box: Box = (0, 0, 0, 0)
    page: int = 0


class Column(Struct, frozen=True):
    """`left` is on the page; everything that takes a `start` is mirrored for a right-to-left language."""

    context: RenderContext
    theme: Theme
    left: float
    width: float
    page_height: float
    # May a table that is too wide be made smaller or split?
    fits_tables: bool = True
    # The blocks that have been set, with their slices. A column shares this with those made from it.
    already_set: dict[object, tuple[object, list[Slice]]] = {}

    @property
    def rtl(self) -> bool:
        return self.context.language.rtl

    def x(self, start: float, width: float = 0.0) -> float:
        """The left edge of something `width` wide that begins `start` into the column."""
        if self.rtl:
            return self.left + (self.width - start - width)
        return self.left + start

    def part(self, start: float, width: float) -> "Column":
        return replace(self, left=self.x(start, width), width=width)

    def inset(self, start: float, end: float = 0.0) -> "Column":
        return self.part(start, self.width - start - end)

    def first_of(self, count: int) -> "Column":
        """The first of that many equal columns that share this one's width."""
        return self.part(0, (self.width - GUTTER * (count - 1)) / count)

    def zoomed(self, zoom: float) -> "Column":
        return replace(self, theme=self.theme.zoomed(zoom))

    def style(self, scale: float = 1.0, **changes: Any) -> TextStyle:
        """Body type. Any other type is neither justified nor hyphenated, unless `changes` say so."""
        body_type = self.theme.type
        settings: dict[str, Any] = {
            "size": self.theme.em * scale,
            "color": self.theme.colors["text"],
            "font": body_type.font,
            "line_height": body_type.line_height,
        }
        if scale == 1 and not changes:
            settings.update(align=body_type.align, hyphenate=body_type.hyphenate)
        return TextStyle(**settings | changes)

    def measure(self, paragraph: Paragraph, style: TextStyle, width: float | None = None) -> Block:
        """The paragraph broken into lines, whether or not its words fit."""
        try:
            return self.context.typesetter.block(list(paragraph.spans), style, width or self.width)
        except ValueError as error:
            # A span that fails alone tells the very line.
            for span, line in zip(paragraph.spans, paragraph.lines, strict=False):
                self.measure(Paragraph(line, (span,)), style)
            raise LineFault(str(error), paragraph.line) from None

    def longest_word(self, paragraph: Paragraph, style: TextStyle) -> float:
        """The narrowest column that the paragraph can be set in."""
        return self.measure(paragraph, style, _HAIR).width + _HAIR

    def natural_width(self, paragraph: Paragraph, style: TextStyle) -> float:
        """The narrowest column in which the paragraph does not wrap."""
        return self.measure(paragraph, style, _UNBOUNDED).width + _HAIR

    def set(self, paragraph: Paragraph, style: TextStyle) -> Block:
        """The paragraph broken into lines. Raises `TooWide`."""
        block = self.measure(paragraph, style, max(self.width, _NARROWEST))
        if block.overflows or self.width < _NARROWEST:
            longest = shorten(max(paragraph.text.split() or [""], key=len), 30)
            raise TooWide(
                f'"{longest}" is wider than its column. Shorten it, or use fewer columns or levels.',
                paragraph.line,
            )
        return block

    def place(self, picture: Picture, x: float, y: float, scale: float) -> Node:
        """A file is drawn afresh, so that its resolution is judged at the size that is printed."""
        if picture.file:
            return self.context.picture(picture.file, (x, y, picture.width * scale, picture.height * scale))
        return placed([picture.node], x, y, scale)

    def rule(self, y: float, stroke: Stroke) -> Shape:
        """A line across the column, drawn in the direction of reading."""
        return Shape(line_path([(self.x(0), y), (self.x(self.width), y)]), stroke=stroke)

    def draw(self, paragraph: Paragraph, block: Block, y: float = 0.0) -> tuple[Node, ...]:
        """The letters, icons and links of some of the paragraph's lines."""
        nodes: list[Node] = [Text(tuple(block.runs(self.left, y)))]
        for name, (left, top, _, height) in block.icons(self.left, y):
            picture = paragraph.pictures[name]
            nodes.append(self.place(picture, left, top, height / picture.height))
        for number, box in block.links(self.left, y):
            page = paragraph.links[number - 1].page
            if page is not None:
                nodes.append(LinkArea((), box=box, page=page))
        return tuple(nodes)

    def whole(self, paragraph: Paragraph, style: TextStyle) -> Slice:
        """The paragraph as one slice, which no page can split."""
        block = self.set(paragraph, style)
        anchors = tuple(anchor.name for anchor in paragraph.anchors)
        return Slice(paragraph.line, block.height, self.draw(paragraph, block), anchors=anchors)

    def lines(self, paragraph: Paragraph, style: TextStyle) -> list[Slice]:
        """A slice for each line. A page never parts the first two lines, nor the last two."""
        block = self.set(paragraph, style)
        count = len(block.lines)
        waiting = sorted(paragraph.anchors, key=lambda anchor: anchor.letters_before)
        letters = 0
        slices = []
        for start, end in pairwise([0, *range(2, count - 1), count]):
            lines = block.slice(start, end)
            anchors = []
            if waiting:
                letters += count_letters(lines.text)
            while waiting and (waiting[0].letters_before < letters or end == count):
                anchors.append(waiting.pop(0).name)
            slices.append(
                Slice(
                    paragraph.line,
                    lines.height,
                    self.draw(paragraph, lines),
                    cost=WITHIN,
                    middle=block.pitch / 2,
                    anchors=tuple(anchors),
                )
            )
        return slices
