"""Fits a text layer's words into their room. Text that overflows it, or the piece, fails the check."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from printkit.core import units
from printkit.core.errors import shorten
from printkit.core.templating.templates import text_of
from printkit.faces.layers import positions, text_warnings
from printkit.faces.layers.reader import LayerReader
from printkit.faces.layers.text_drawing import PlacedBlock, TextPaints
from printkit.faces.layers.text_markup import read_font, read_markup, type_size, with_line_breaks
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Box, Matrix, Point
from printkit.graphics.scene import Node, Shape
from printkit.graphics.text.curved import bend
from printkit.graphics.text.font import EM
from printkit.graphics.text.fonts import MissingGlyph
from printkit.graphics.text.line_breaking import UNSPACED
from printkit.graphics.text.lines import Block, bar
from printkit.graphics.text.markup import Span, check_length
from printkit.graphics.text.paragraph import ICON
from printkit.graphics.text.typesetter import TextStyle

ALIGNS = ("start", "center", "end", "justify", "left", "right", "centre")
VALIGNS = {"top": 0.0, "center": 0.5, "bottom": 1.0, "start": 0.0, "centre": 0.5, "middle": 0.5, "end": 1.0}
_DEFAULT_SIZE = 10 * units.POINT
# In a stack or a table, text shrinks this far unless it has a `min_size`.
_LEAST_FLOWING_SIZE = 6 * units.POINT
_SHRINK = 0.96
# Letters do not fill their line's box, so that much of it may pass the trim.
_SLACK = 0.15
_MISSING_SIGN = "□"

_Content = str | Sequence[Span]


class TextFrame:
    """All of a text layer but its words, which is what most often changes from piece to piece."""

    def __init__(self, layer: LayerReader) -> None:
        self._layer = layer
        flows = layer.frame.flows
        self._anchor = positions.anchor(layer)
        self._arc = layer.length("arc")
        # The box that the words wrap in. At a point or on an arc, they have none.
        self._box = None if self._arc else positions.given_box(layer)
        wraps = not self._arc and "at" not in layer.raw
        is_centred = self._box is None and not (flows and wraps)
        if wraps and self._box is None:
            self._box = positions.text_box(layer)

        self._size = layer.length("size", type_size, _DEFAULT_SIZE)
        usual_least = _LEAST_FLOWING_SIZE if flows else self._size
        self._min_size = min(layer.length("min_size", type_size, usual_least), self._size)
        self._paints = TextPaints(layer)
        self._style = self._read_style(max(self._size * layer.frame.shrink, self._min_size), is_centred)

        # The shares of the spare room that go above the words, and on their left.
        self._valign = layer.get("valign", lambda value: VALIGNS[units.choice(value, VALIGNS)])
        self._down = 0.5 if is_centred else 0.0
        if self._valign is not None:
            self._down = self._valign
        self._across = {"center": 0.5, "end": 1.0}.get(self._style.align, 0.0)
        if layer.context.language.rtl:
            self._across = 1 - self._across

        self._lone_sign = text_warnings.lone_sign(layer)
        self._markup = layer.get("markup", units.flag, False)
        self._underline = layer.get("underline", units.flag, False)
        self._turn = geometry.rotation(layer.get("rotate", units.number, 0.0), *self._anchor)
        self._cut = layer.cut
        # How far the anchor is from the cut.
        self._clearance = polygons.clearance(self._cut, self._anchor)
        self._cannot_run_off = layer.get("clip", units.flag, False) or (
            self._box is not None and self._on_piece(self._box, self._turn)
        )

    def _read_style(self, size: float, centred: bool) -> TextStyle:
        layer = self._layer
        lists = layer.get("lists", units.flag, False)
        # Bullets hang only where lines start alike.
        default = "center" if centred and not (lists and self._box) else "start"
        align = layer.get("align", lambda value: units.choice(value, ALIGNS), default)
        sides = ("right", "left") if layer.context.language.rtl else ("left", "right")
        return TextStyle(
            size=size,
            color=self._paints.color,
            bold=layer.get("bold", units.flag, False),
            italic=layer.get("italic", units.flag, False),
            font=read_font(layer),
            align={sides[0]: "start", sides[1]: "end", "centre": "center"}.get(align, align),
            line_height=layer.get("line_height", _line_height, 1.2),
            hyphenate=layer.get("hyphenate", units.flag, False),
            lists=lists,
            letter_spacing=layer.get("letter_spacing", lambda value: _letter_spacing(value, self._size), 0),
        )

    def draw(self) -> list[Node]:
        layer = self._layer
        try:
            block = self._set(self._fit)
            if not block:
                return []
            text_warnings.check_fonts(layer, block)
            text_warnings.check_direction(layer, block.text)
            nodes = self._paints.draw(self._placed(block))
        except ValueError as error:
            raise layer.fault("text", error) from None
        if self._underline and not self._arc:
            left, top, width, height = self._extent(block)
            baseline = top + block.baseline * block.lines[-1].scale
            baseline += height * (1 - block.lines[-1].scale / sum(line.scale for line in block.lines))
            nodes.append(Shape(geometry.rect_path(bar(left, baseline, width, block.size)), block.color))
        return nodes

    def measure(self, width: float) -> Point | None:
        """The size of the words when they are wrapped to `width`; None if there are none."""
        typesetter = self._layer.context.typesetter
        room = width if self._box else None
        try:
            block = self._set(lambda content: typesetter.block(content, self._style, room))
        except ValueError as error:
            raise self._layer.fault("text", error) from None
        if block and self._arc:
            across = 2 * (abs(self._arc) + block.height)
            return across, across
        return (block.width, block.height) if block else None

    def _set(self, typeset: Callable[[_Content], Block]) -> Block | None:
        """This piece's words, as `typeset` sets them; None if there are none."""
        layer = self._layer
        words = text_of(layer.raw["text"], layer.scope, layer.context.language.show)
        check_length(len(words))
        if not words or words.isspace():
            return None
        if words == self._lone_sign:
            text_warnings.warn_of_lone_sign(layer, words)
        content: _Content = words
        if self._markup:
            content = read_markup(layer, words, self._size)
        elif "markup" not in layer.raw:
            content = with_line_breaks(layer, words)
        if "]{" in words and "markup" not in layer.raw:
            text_warnings.check_unread_styles(layer, words)
        if self._underline and self._arc:
            content = [replace(span, style=replace(span.style, underline=True)) for span in _spans(content)]
        try:
            block = typeset(content)
        except MissingGlyph as error:
            layer.fail_check(str(error), "missing-character", subjects=error.characters)
            try:
                block = typeset(self._with_boxes_for(error.characters, content))
            except MissingGlyph:
                return None
        return block if block.lines else None

    def _with_boxes_for(self, missing: Iterable[str], content: _Content) -> list[Span]:
        """The text with a box in place of each missing character, so that the preview can show it."""
        boxes = dict.fromkeys(map(ord, missing), _MISSING_SIGN)
        clean = self._layer.context.typesetter.clean
        return [replace(span, text=clean(span.text).translate(boxes)) for span in _spans(content)]

    def _fit(self, content: _Content) -> Block:
        """At the largest size that fits. What never fits is set at its least size, for the preview."""
        typesetter, style = self._layer.context.typesetter, self._style
        while True:
            if self._box:
                _, _, width, height = self._box
                block = typesetter.fit(content, style, width, height, self._min_size)
                if not block:
                    block = typesetter.block(content, replace(style, size=self._min_size), width)
                    self._report_overflow(block, f"does not fit its {width:.4g} × {height:.4g} mm box")
                    return block
            else:
                block = typesetter.block(content, style, None)
            trouble = self._trouble(block)
            if not trouble:
                return block
            if block.size <= self._min_size + 1e-9:
                self._report_overflow(block, trouble)
                return block
            style = replace(style, size=max(block.size * _SHRINK, self._min_size))

    def _report_overflow(self, block: Block, trouble: str) -> None:
        smaller = "lower min_size" if "min_size" in self._layer.raw else "set min_size to let it shrink"
        words = block.text.replace(ICON, _MISSING_SIGN)
        self._layer.overflow(
            f'the text "{shorten(words, 40)}" {trouble} at {self._min_size / units.POINT:.3g} pt. '
            f"{_unbreakable(block)}Shorten it, give it more room, or {smaller}."
        )

    def _trouble(self, block: Block) -> str:
        """What is wrong with a block that is not too large for a box, if anything."""
        if self._arc and not bend(block, self._arc, self._across, self._valign).fits:
            return f"does not fit round its circle of radius {abs(self._arc):.4g} mm"
        if self._cannot_run_off or self._stays_on_piece(block):
            return ""
        return "runs off the piece"

    def _extent(self, block: Block) -> Box:
        x, y, width, height = self._box or (*self._anchor, 0.0, 0.0)
        left = x + (width - block.width) * self._across
        top = y + (height - block.height) * self._down
        return left, top, block.width, block.height

    def _placed(self, block: Block) -> list[PlacedBlock]:
        if self._arc:
            centre = geometry.translation(*self._anchor)
            letters = bend(block, self._arc, self._across, self._valign).letters
            return [(letter, 0, 0, geometry.chain(onto, centre)) for letter, onto in letters]
        left, top, _, _ = self._extent(block)
        return [(block, self._box[0] if self._box else left, top, None)]

    def _stays_on_piece(self, block: Block) -> bool:
        if self._arc:
            return abs(self._arc) + block.height <= self._clearance or self._letters_stay_on_piece(block)
        left, top, width, height = self._extent(block)
        x, y = self._anchor
        furthest_corner = math.hypot(max(x - left, left + width - x), max(y - top, top + height - y))
        if furthest_corner <= self._clearance:
            return True
        return all(self._on_piece(box, self._turn) for box in _line_boxes(block, left, top, self._across))

    def _letters_stay_on_piece(self, block: Block) -> bool:
        for letter, _, _, matrix in self._placed(block):
            onto_layer = geometry.chain(matrix or geometry.IDENTITY, self._turn)
            if not all(self._on_piece(box, onto_layer) for box in _line_boxes(letter, 0, 0, 0)):
                return False
        return True

    def _on_piece(self, box: Box, matrix: Matrix) -> bool:
        corners = geometry.moved(geometry.box_corners(box), matrix)
        return all(polygons.clearance(self._cut, corner) > -0.05 for corner in corners)


def _spans(content: _Content) -> Sequence[Span]:
    return [Span(content)] if isinstance(content, str) else content


def _line_boxes(block: Block, left: float, top: float, across: float) -> Iterator[Box]:
    for line in block.lines:
        width, height = line.advance * block.size / EM, block.pitch * line.scale
        if width:
            yield (
                left + (block.width - width) * across,
                top + _SLACK * height,
                width,
                height * (1 - 2 * _SLACK),
            )
        top += height


def _unbreakable(block: Block) -> str:
    """Why a line that is too wide was not wrapped."""
    if not block.overflows:
        return ""
    widest = max(block.lines, key=lambda line: line.advance).text
    if UNSPACED.search(widest):
        return (
            "Thai, Lao, Khmer and Burmese wrap only at spaces, since it takes a dictionary to tell their "
            "words apart: type a space or a zero-width space (U+200B) where a line may end. "
        )
    return f'"{shorten(widest.replace(ICON, _MISSING_SIGN), 30)}" is too wide, and has no place to break. '


def _letter_spacing(value: Any, size: float) -> int:
    """In thousandths of the type size, so that it shrinks with the text."""
    text = str(value).strip().lower()
    if text == "normal":
        return 0
    if text.endswith("em"):
        share = units.number(text.removesuffix("em"))
    else:
        share = units.length(units.share_of(value, size), "pt") / size
    if not -0.2 <= share <= 5:
        raise ValueError('give from -0.2 to 5 times the type size, such as "0.1em" or "1pt".')
    return round(share * EM)


def _line_height(value: Any) -> float:
    times = units.number(value)
    if not 0.5 <= times <= 5:
        raise ValueError("this is a multiple of the type size. Give one from 0.5 to 5, such as 1.2.")
    return times
