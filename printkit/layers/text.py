"""The `text` layer. Text that would overflow its box, or be cut off the piece, fails the check."""

import math
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from printkit import geometry
from printkit.errors import shorten
from printkit.geometry import Box, polygons
from printkit.layers import places
from printkit.layers.lettering import halo
from printkit.layers.reader import LayerReader
from printkit.scene import Node, Shape, Text
from printkit.templating.templates import is_template, template
from printkit.text.fonts import MissingGlyph
from printkit.text.lines import Block
from printkit.text.spans import Span, check_length, parse_markup
from printkit.text.typesetter import TextStyle
from printkit.values import units
from printkit.values.colors import BLACK
from printkit.values.fields import plain

_ALIGNS = ("start", "center", "end", "justify", "left", "right", "centre")
_VALIGNS = {"top": 0.0, "start": 0.0, "center": 0.5, "centre": 0.5, "middle": 0.5, "bottom": 1.0, "end": 1.0}
_DEFAULT_SIZE = 10 * units.POINT
_SHRINK = 0.96
# Letters do not fill their line's box, so that much of it may pass the trim.
_SLACK = 0.15


class TextFrame:
    """All of a text layer but its words, which is what most often changes from piece to piece."""

    def __init__(self, layer: LayerReader) -> None:
        self._layer = layer
        self._anchor = places.anchor(layer)
        self._box = places.given_box(layer)
        centred = self._box is None
        if centred and "at" not in layer.raw:
            self._box = places.whole_box(layer)
        self._style = _read_style(layer, "center" if centred else "start")
        self._min_size = min(layer.get("min_size", _type_size, self._style.size), self._style.size)
        valign = layer.get(
            "valign", lambda value: units.choice(value, _VALIGNS), "center" if centred else "top"
        )
        self._down = _VALIGNS[valign]
        self._across = {"center": 0.5, "end": 1.0}.get(self._style.align, 0.0)
        if layer.assets.language.rtl:
            self._across = 1 - self._across
        self._markup = layer.get("markup", units.flag, False)
        self._underline = layer.get("underline", units.flag, False)
        self._halo = layer.stroke()
        self._turn = geometry.rotation(layer.get("rotate", units.number, 0.0), *self._anchor)
        self._room = polygons.clearance(layer.outline.loops, self._anchor)
        self._safe = layer.get("clip", units.flag, False) or (
            self._box is not None and self._on_piece(self._box)
        )

    def draw(self) -> list[Node]:
        layer = self._layer
        try:
            words = self._words()
            if not words or words.isspace():
                return []
            content = parse_markup(words, layer.assets.icon_aspect) if self._markup else words
            return self._nodes(block) if (block := self._fit(content, words)) else []
        except MissingGlyph as error:
            layer.fail_check(str(error), "missing-character")
            return []
        except ValueError as error:
            raise layer.fault("text", error) from None

    def _words(self) -> str:
        source, show = self._layer.raw["text"], self._layer.assets.language.show
        words = template(source).text(self._layer.scope, show) if is_template(source) else show(source)
        check_length(len(words))
        return words

    def _fit(self, content: str | Sequence[Span], words: str) -> Block | None:
        typesetter, style, box = self._layer.assets.typesetter, self._style, self._box
        while True:
            if box:
                block = typesetter.fit(content, style, box[2], box[3], self._min_size)
            else:
                block = typesetter.block(content, style, None)
            if block and (self._safe or self._stays_on_piece(block)):
                return block
            if not block or block.size <= self._min_size + 1e-9:
                break
            style = replace(style, size=max(block.size * _SHRINK, self._min_size))
        trouble = (
            f"does not fit its {box[2]:.4g} × {box[3]:.4g} mm box"
            if box and not block
            else "runs off the piece"
        )
        smaller = "lower min_size" if "min_size" in self._layer.raw else "set min_size to let it shrink"
        self._layer.fail_check(
            f'the text "{shorten(words, 40)}" {trouble} at {self._min_size / units.POINT:.3g} pt. '
            f"Shorten it, give it more room, or {smaller}.",
            "text-overflow",
        )
        return None

    def _extent(self, block: Block) -> Box:
        x, y, width, height = self._box or (*self._anchor, 0.0, 0.0)
        left, top = x + (width - block.width) * self._across, y + (height - block.height) * self._down
        return left, top, block.width, block.height

    def _stays_on_piece(self, block: Block) -> bool:
        left, top, width, height = self._extent(block)
        x, y = self._anchor
        if math.hypot(max(x - left, left + width - x), max(y - top, top + height - y)) <= self._room:
            return True
        count = len(block.lines)
        for index in range(count):
            line = block.slice(index, index + 1).width
            box = (left + (width - line) * self._across, top + height * index / count, line, height / count)
            if line and not self._on_piece(box, _SLACK * height / count):
                return False
        return True

    def _on_piece(self, box: Box, slack: float = 0.0) -> bool:
        corners = geometry.box_corners((box[0], box[1] + slack, box[2], box[3] - 2 * slack))
        loops = self._layer.outline.loops
        return all(
            polygons.clearance(loops, corner) > -0.05 for corner in geometry.moved(corners, self._turn)
        )

    def _nodes(self, block: Block) -> list[Node]:
        left, top, width, height = self._extent(block)
        x = self._box[0] if self._box else left
        text = Text(block.runs(x, top), self._layer.where)
        nodes: list[Node] = [text]
        if self._halo:
            nodes.insert(0, halo(text, self._halo))
        if self._markup:
            nodes += [
                self._layer.assets.icon(name, box, self._style.color) for name, box in block.icons(x, top)
            ]
        if self._underline:
            baseline = top + block.baseline + height * (1 - 1 / len(block.lines))
            bar = (left, baseline + 0.11 * block.size, width, 0.08 * block.size)
            nodes.append(Shape(geometry.rect_path(bar), self._style.color))
        return nodes


def _read_style(layer: LayerReader, default_align: str) -> TextStyle:
    align = layer.get("align", lambda value: units.choice(value, _ALIGNS), default_align)
    sides = ("right", "left") if layer.assets.language.rtl else ("left", "right")
    return TextStyle(
        size=layer.get("size", _type_size, _DEFAULT_SIZE),
        color=layer.color("color") or layer.color("fill") or BLACK,
        bold=layer.get("bold", units.flag, False),
        italic=layer.get("italic", units.flag, False),
        font=layer.get("font", lambda value: _known_font(layer, plain(value))),
        align={sides[0]: "start", sides[1]: "end", "centre": "center"}.get(align, align),
        line_height=layer.get("line_height", _line_height, 1.2),
        hyphenate=layer.get("hyphenate", units.flag, False),
    )


def _known_font(layer: LayerReader, name: str) -> str:
    """Setting nothing in it raises the fault here, where it can be laid at the right key."""
    layer.assets.typesetter.block("", TextStyle(size=_DEFAULT_SIZE, font=name), None)
    return name


def _type_size(value: Any) -> float:
    return units.positive_length(value, "pt")


def _line_height(value: Any) -> float:
    if not 0.5 <= (times := units.number(value)) <= 5:
        raise ValueError("this is a multiple of the type size. Give one from 0.5 to 5, such as 1.2.")
    return times
