"""A booklet's type, spacing and colours, and the column in which its text is set."""

from functools import cache
from itertools import pairwise
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from printkit.booklet.blocks import LineFault, Paragraph, Picture
from printkit.booklet.pagination import WITHIN, Slice, placed
from printkit.core import resources
from printkit.core.colors import BLACK, WHITE, Color, parse_color
from printkit.core.errors import InputError, Place, faults_at, shorten
from printkit.core.files import read_toml
from printkit.core.units import POINT
from printkit.faces.drawing import RenderContext
from printkit.graphics.scene import Node, Text
from printkit.graphics.text.lines import Block
from printkit.graphics.text.typesetter import TextStyle

# Type, spacing and colours: the shared style, the language's type and the design's colour.


_STYLE = "booklet/style.toml"
# White type needs a contrast of 4.5 to 1 against the accent.
_LIGHTEST_ACCENT = 0.18


class Type(Struct, frozen=True, forbid_unknown_fields=True):
    size: Annotated[float, Meta(ge=6, le=16)]
    line_height: Annotated[float, Meta(ge=1, le=2.5)]
    align: Literal["start", "justify"]
    hyphenate: bool
    font: str | None = None


class Margins(Struct, frozen=True, forbid_unknown_fields=True):
    top: float
    bottom: float
    side: float
    cover: float


class _Style(Struct, frozen=True, forbid_unknown_fields=True):
    type: Type
    margins: Margins
    colors: dict[str, str]


class Theme(Struct, frozen=True):
    """`zoom` scales type, spacing and pictures together. With `low_ink` no large area is filled."""

    type: Type
    margins: Margins
    colors: dict[str, Color]
    low_ink: bool
    zoom: float = 1.0

    @property
    def accent(self) -> Color:
        return self.colors["accent"]

    @property
    def em(self) -> float:
        """The body type's size in millimetres."""
        return self.type.size * self.zoom * POINT

    def zoomed(self, zoom: float) -> "Theme":
        return msgspec.structs.replace(self, zoom=zoom)

    def tint(self, color: Color, strength: float = 0.08) -> Color | None:
        return None if self.low_ink else WHITE.mixed(color, strength)


@cache
def _shared_style() -> _Style:
    return msgspec.convert(read_toml(resources.TEMPLATES / _STYLE, _STYLE), _Style)


def load_theme(context: RenderContext) -> Theme:
    style, design = _shared_style(), context.design
    colors = {name: parse_color(code, {}) for name, code in style.colors.items()}
    try:
        own = context.language.phrases.get("booklet", {}).get("type", {})
        type_ = msgspec.convert({**msgspec.structs.asdict(style.type), **own}, Type)
    except (msgspec.ValidationError, TypeError) as error:
        where = f"languages/{context.language.code}.toml, booklet.type"
        raise InputError(where, f"{error}. Correct that value.") from None
    with faults_at(Place(design.file).at("game", "color")):
        accent = (
            context.color(design.game.color) if design.game.color else _darkest_hue(context, colors["accent"])
        )
    while accent.luminance > _LIGHTEST_ACCENT:
        accent = accent.mixed(BLACK, 0.05)
    return Theme(type_, style.margins, colors | {"accent": accent}, context.ink == "low")


def _darkest_hue(context: RenderContext, otherwise: Color) -> Color:
    hues = [color for color in context.design.palette.values() if max(color) - min(color) > 30]
    return min(hues, key=lambda color: color.luminance, default=otherwise)


# A column of type, measured from the side where reading starts.


_NARROWEST = 4.0
_HAIR = 0.05


class Column(Struct, frozen=True):
    """`left` is on the page; everything that takes a `start` is mirrored for a right-to-left language."""

    context: RenderContext
    theme: Theme
    left: float
    width: float
    page_height: float

    @property
    def rtl(self) -> bool:
        return self.context.language.rtl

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
            return self.context.typesetter.block(list(paragraph.spans), style, width or self.width)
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
            return self.context.picture(picture.file, (x, y, picture.width * scale, picture.height * scale))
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
