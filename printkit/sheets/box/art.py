"""Draws a box's top, underside and walls."""

import colorsys
import math
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from printkit.core.colors import BLACK, WHITE, Color
from printkit.core.errors import shorten
from printkit.design.components import Component
from printkit.design.tableau import Placed, Tableau
from printkit.faces.drawing import Face, RenderContext
from printkit.faces.tableau import draw_tableau, sample_tableau
from printkit.graphics import geometry
from printkit.graphics.geometry import Box
from printkit.graphics.scene import Group, Node, Shape, Stroke, Text
from printkit.graphics.text.lines import Block
from printkit.graphics.text.typesetter import TextStyle
from printkit.sheets.box.own_art import draw_panel

# A picture for a box without cover art: the game's own pieces, fanned out.


_FANNED = 5
_FAN_STEP = 13.0
_RAYS = 18
_LARGEST = 1.6


def showcase(context: RenderContext, box: Box) -> Node:
    """The component with the most kinds of piece, over a row of the smaller ones."""
    components = [each for each in context.design.components.values() if each.pieces]
    main = max(components, key=lambda each: len(each.items))
    width, height = main.shape.width, main.shape.height
    fan = sample_tableau(context.design, main.name, _FANNED).pieces
    # Cards overlap as in a hand; other shapes would hide each other's middle.
    pitch = width * (0.5 if main.shape.outline.fills_box(1) and width > 40 else 0.86)
    radius = pitch / math.sin(math.radians(_FAN_STEP))
    placed = []
    middle = (len(fan) - 1) / 2
    direction = -1 if context.language.rtl else 1
    # From the outside in, so that the middle piece lies on top.
    for step, piece in sorted(enumerate(fan), key=lambda entry: -abs(entry[0] - middle)):
        turn = (step - middle) * _FAN_STEP * direction
        x, y = geometry.moved([(0, 0)], geometry.rotation(turn, 0, radius))[0]
        placed.append(Placed(main.name, piece.item, x, y, turn, face=piece.face))
    small = [each for each in components if each is not main and each.shape.width <= max(width, height)]
    figure = draw_tableau(context, Tableau((*placed, *_row(context, small[:2], 0.56 * height))))
    x, y, across, down = box
    scale = min(across / figure.width, down / figure.height, _LARGEST)
    left, top = x + (across - figure.width * scale) / 2, y + (down - figure.height * scale) / 2
    return Group((figure.node,), (scale, 0, 0, scale, left, top))


def _row(context: RenderContext, components: list[Component], top: float) -> list[Placed]:
    """Three pieces of each component, side by side and slightly askew."""
    pieces = []
    for component in components:
        sample = sample_tableau(context.design, component.name).pieces * 3
        pieces += [(piece, component.shape) for piece in sample[: min(3, component.pieces)]]
    x = -sum(1.2 * shape.width for _, shape in pieces) / 2
    row = []
    for step, (piece, shape) in enumerate(pieces):
        centre = (x + 0.6 * shape.width, top + shape.height / 2)
        row.append(Placed(piece.component, piece.item, *centre, 8 if step % 2 else -8, face=piece.face))
        x += 1.2 * shape.width
    return row


def sunburst(box: Box, color: Color) -> Node:
    """Rays in two pale tones of a colour, from the middle of the box's lower edge."""
    ground, ray = _lightened(color, 0.76), _lightened(color, 0.83)
    x, y, width, height = box
    hub, reach = (x + width / 2, y + height), width + height
    turns = [math.pi * (step + 0.5) / _RAYS for step in range(-1, _RAYS + 1)]
    tips = [(hub[0] + reach * math.cos(turn), hub[1] - reach * math.sin(turn)) for turn in turns]
    rays = geometry.polygon_path(*([hub, *pair] for pair in zip(tips[::2], tips[1::2], strict=True)))
    frame = geometry.rect_path(box)
    return Group((Shape(frame, ground), Shape(rays, ray)), clip=frame)


def _lightened(color: Color, lightness: float) -> Color:
    hue, _, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in color))
    channels = colorsys.hls_to_rgb(hue, lightness, min(1.4 * saturation, 0.8))
    return Color(*(round(255 * channel) for channel in channels))


# What is printed on a box's top, underside and walls, each upright from its own top left.


_SMALLEST_TYPE = 1.8
_NARROWING = 0.93
_CROPPED_ABOVE = 0.12
_WARNING_INK = Color(179, 38, 30)


class BoxWords(NamedTuple):
    """The words on a box, in its language. `facts` are the players, the age and the time."""

    title: str
    tagline: str
    facts: tuple[str, ...]
    contents: str
    credit: str
    warning: str
    tray: str
    lid: str
    glue: str
    font: str | None = None
    emoji_credit: str = ""


class BoxArt:
    """Draws a box's panels. `accent` is dark enough for white type.

    Its methods raise `ValueError` for text that cannot be set.
    """

    def __init__(self, context: RenderContext, words: BoxWords, accent: Color, cover: str | None) -> None:
        self.context = context
        self.words = words
        self.accent = accent
        self.low_ink = context.ink == "low"
        if self.low_ink:
            self._cover = None
            self.ground, self._ink, self._soft = WHITE, accent, accent
        else:
            self._cover = cover
            self.ground, self._ink, self._soft = accent, WHITE, WHITE.mixed(accent, 0.12)

    def has_own(self, key: str) -> bool:
        """Does the design's `[box]` table give layers for the `top`, the `bottom` or each `side`?"""
        return bool(getattr(self.context.design.written.box, key))

    def own(self, key: str, width: float, height: float, half: str) -> Face:
        """The design's layers for one panel of the `lid` or the `tray`. They may print the box's words."""
        words = self.words
        fields = {
            "half": half,
            "title": words.title,
            "tagline": words.tagline,
            "facts": list(words.facts),
            "contents": words.contents,
            "credit": "\n".join(filter(None, (words.credit, words.emoji_credit))),
            "warning": words.warning,
        }
        return draw_panel(self.context, key, width, height, fields)

    def top(self, width: float, depth: float) -> list[Node]:
        """The picture, over a band with the title."""
        words, unit = self.words, _unit(width, depth)
        band = min(depth * (0.27 if words.tagline else 0.24), 30 * unit)
        picture, pad = (0.0, 0.0, width, depth - band), 5 * unit
        nodes = self._picture(picture, pad)
        rule = geometry.line_path([(0, depth - band), (width, depth - band)])
        nodes.append(Shape(rule, None, Stroke(self._ink, 0.3 if self.low_ink else 0.7 * unit)))
        y, height = depth - 0.92 * band, 0.8 * band
        chips = 0.25 * width
        box = self._from_start(
            width, (pad, y, width - chips - 3 * pad, height * (0.68 if words.tagline else 1))
        )
        nodes += self.text(words.title, box, 0.6 * height, bold=True, align="start")
        below = (box[0], y + box[3], box[2], height - box[3])
        nodes += self.text(words.tagline, below, 4.2 * unit, color=self._soft, align="start")
        pitch = height / max(len(words.facts), 2.6)
        y += (height - pitch * len(words.facts)) / 2 + 0.02 * band
        for at, fact in enumerate(words.facts):
            chip = (width - pad - chips, y + (at + 0.08) * pitch, chips, 0.84 * pitch)
            nodes += self._chip(fact, self._from_start(width, chip))
        return nodes

    def underside(self, width: float, depth: float) -> list[Node]:
        """The title and the small print, spread evenly down the middle."""
        words, unit = self.words, _unit(width, depth)
        pad = 5 * unit
        room = width - 2 * pad
        rows = [
            (words.title, 9 * unit, 0.2, True),
            (words.tagline, 4 * unit, 0.13, False),
            # Not a dot between them, which would read as a Persian zero.
            ("   |   ".join(words.facts), 3.6 * unit, 0.1, True),
            (words.contents, 3.4 * unit, 0.22, False),
            (words.credit, 2.9 * unit, 0.14, False),
        ]
        height = depth - 2 * pad
        blocks = []
        for text, size, share, bold in rows:
            if text:
                color = self._ink if bold else self._soft
                blocks.append(self._fitted(text, room, share * height, self._style(size, color, bold)))
        warning_height = min(0.2 * height, 15 * unit)
        warning = (pad, depth - pad - warning_height, room, warning_height)
        if words.emoji_credit:
            spare = warning[1] - pad - sum(block.height for block in blocks)
            # The smallest boxes have no room for it, and leave it to the booklet and the sheets.
            with suppress(ValueError):
                style = self._style(2.4 * unit, self._soft)
                blocks.append(self._fitted(words.emoji_credit, room, spare, style))
        gap = (warning[1] - pad - sum(block.height for block in blocks)) / (len(blocks) + 1)
        nodes, y = self._warning(warning, unit), pad + gap / 2
        for block in blocks:
            nodes.append(Text(block.runs((width - block.measure) / 2, y)))
            y += block.height + gap
        return nodes

    def wall(self, length: float, top: float, height: float, *, with_facts: bool) -> list[Node]:
        """The title, and perhaps the facts, within the band that starts `top` down the wall."""
        pad, size = 0.07 * length, min(0.5 * height, 13.0, 0.13 * length)
        if not with_facts:
            return self.text(self.words.title, (pad, top, length - 2 * pad, height), size, bold=True)
        title = self._from_start(length, (pad, top, 0.54 * length, height))
        facts = self._from_start(
            length, (0.64 * length, top + 0.1 * height, 0.36 * length - pad, 0.8 * height)
        )
        return [
            *self.text(self.words.title, title, size, bold=True, align="start"),
            *self.text("\n".join(self.words.facts), facts, 0.33 * size + 0.6, color=self._soft, align="end"),
        ]

    def _picture(self, box: Box, pad: float) -> list[Node]:
        if self._cover:
            art = self.context.art(self._cover)
            # Faces and skies are near the top, so most of what is cropped comes off the foot.
            spare = max(0.0, box[2] * art.height / art.width - box[3])
            whole = (0.0, -_CROPPED_ABOVE * spare, box[2], box[3] + spare)
            return [
                Group((self.context.picture(self._cover, whole, fit="cover"),), clip=geometry.rect_path(box))
            ]
        pieces = showcase(self.context, (pad, 0.8 * pad, box[2] - 2 * pad, box[3] - 1.6 * pad))
        if self.low_ink:
            return [pieces]
        return [sunburst(box, self.accent), pieces]

    def _chip(self, text: str, box: Box) -> list[Node]:
        x, y, width, height = box
        edge = Shape(geometry.rect_path(box, height), None, Stroke(self._soft, 0.25))
        inner = (x + 0.25 * height, y, width - 0.5 * height, height)
        return [edge, *self.text(text, inner, 0.52 * height, bold=True)]

    def _warning(self, box: Box, unit: float) -> list[Node]:
        x, y, width, height = box
        sign = 0.62 * height
        left = self._from_start(width, (0.25 * height, 0, sign, sign))[0]
        triangle = geometry.polygon_path([(0.5, 0.08), (0.98, 0.9), (0.02, 0.9)])
        mark = geometry.line_path([(0.5, 0.36), (0.5, 0.6)]) + geometry.line_path([(0.5, 0.76), (0.5, 0.77)])
        symbol = (
            Shape(triangle, _WARNING_INK, Stroke(_WARNING_INK, 0.08, join="round")),
            Shape(mark, None, Stroke(WHITE, 0.1, "round")),
        )
        words = self._from_start(width, (1.1 * height, 0, width - 1.3 * height, height))
        return [
            Shape(geometry.rect_path(box, 1.5), WHITE, Stroke(_WARNING_INK, 0.3) if self.low_ink else None),
            Group(symbol, (sign, 0, 0, sign, x + left, y + (height - sign) / 2)),
            *self.text(
                self.words.warning,
                (x + words[0], y + 0.5, words[2], height - 1),
                3.4 * unit,
                color=BLACK,
                align="start",
            ),
        ]

    def _from_start(self, width: float, box: Box) -> Box:
        """A box measured from the side where reading starts."""
        return (width - box[0] - box[2], *box[1:]) if self.context.language.rtl else box

    def text(
        self,
        text: str,
        box: Box,
        size: float,
        *,
        bold: bool = False,
        color: Color | None = None,
        align: str = "center",
    ) -> list[Node]:
        """The text in the middle of the box's height, at `size` or as much smaller as it must be."""
        if not text:
            return []
        x, y, width, height = box
        block = self._fitted(text, width, height, self._style(size, color or self._ink, bold, align))
        return [Text(block.runs(x + (width - block.measure) * block.lean, y + (height - block.height) / 2))]

    def _style(self, size: float, color: Color, bold: bool = False, align: str = "center") -> TextStyle:
        return TextStyle(max(size, _SMALLEST_TYPE), color, bold, font=self.words.font, align=align)

    def _fitted(self, text: str, width: float, height: float, style: TextStyle) -> Block:
        block = self.context.typesetter.fit(text, style, width, height, _SMALLEST_TYPE)
        if block is None:
            raise ValueError(f'"{shorten(text, 30)}" is too long for it. Shorten that text.')
        # Narrowed for as long as that adds no line, so that no word is stranded.
        while len(block.lines) > text.count("\n") + 1:
            narrower = self.context.typesetter.block(
                text, replace(style, size=block.size), block.measure * _NARROWING
            )
            if narrower.overflows or len(narrower.lines) > len(block.lines):
                break
            block = narrower
        return block


def _unit(width: float, depth: float) -> float:
    """Type and margins grow with the box, from 1 on one the size of a postcard."""
    return math.sqrt(width * depth) / 105
