"""Fits a text layer's words into their room, draws them, and warns of what may be wrong."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import Any

from msgspec.structs import replace

from printkit.core import units
from printkit.core.colors import BLACK, Color
from printkit.core.errors import shorten
from printkit.core.templating.templates import text_of
from printkit.faces.layers import positions
from printkit.faces.layers.reader import LayerReader
from printkit.faces.layers.text_markup import read_font, read_markup, type_size, with_line_breaks
from printkit.graphics import geometry, polygons
from printkit.graphics.formats.color_glyphs import color_glyphs, picture
from printkit.graphics.geometry import Box, Matrix, Path, Point, path_bounds
from printkit.graphics.scene import Gradient, Group, Node, Shape, Stroke, Text
from printkit.graphics.text.bidi import RIGHT_TO_LEFT
from printkit.graphics.text.curved import bend
from printkit.graphics.text.font import EM, Font
from printkit.graphics.text.fonts import MissingGlyph, listed
from printkit.graphics.text.line_breaking import UNSPACED
from printkit.graphics.text.lines import Block, Run, bar
from printkit.graphics.text.markup import Span, check_length
from printkit.graphics.text.paragraph import ICON
from printkit.graphics.text.typesetter import TextStyle

# Text that has been set → the nodes that draw it: halo, letters, gradient, icons and underlines.


# A file leaves out what is wholly clear.
_FAINTEST = 0.002

# A block with its top left corner at (x, y), and then moved by a matrix.
PlacedBlock = tuple[Block, float, float, Matrix | None]


class LetterPaints:
    """A text layer's `color` or `fill`, and its `stroke`."""

    def __init__(self, layer: LayerReader) -> None:
        self._layer = layer
        self._halo = layer.stroke()
        paint = layer.color("color") or layer.paint("fill", None) or BLACK
        self._gradient = paint if isinstance(paint, Gradient) and not layer.frame.paled else None
        self._fades = self._gradient and any(opacity < 1 for _, _, opacity in self._gradient.stops)
        # A gradient is painted over the letters in its mean colour, which keep the text searchable.
        self.color = _mean(paint) if isinstance(paint, Gradient) else paint

    def draw(self, blocks: Sequence[PlacedBlock]) -> list[Node]:
        layer = self._layer
        texts: list[tuple[Text, Matrix | None]] = []
        nodes: list[Node] = []
        for block, x, y, matrix in blocks:
            texts.append((text := Text(block.runs(x, y), layer.place), matrix))
            if text.runs or not matrix:
                nodes.append(_moved(self._see_through(text) if self._fades else text, matrix))
        if self._halo:
            # Under the letters, so that it does not thin them.
            line = Stroke(self._halo.paint, 2 * self._halo.width, "round", "round")
            nodes.insert(0, Shape(_outlines(texts), None, line))
        if self._gradient:
            own = [(replace(text, runs=tuple(filter(self._takes_fill, text.runs))), by) for text, by in texts]
            if path := _outlines(own):
                nodes.append(Shape(path, self._layer.paint("fill", path_bounds([path]))))
        for block, x, y, matrix in blocks:
            for pen, box in block.ornaments(x, y):
                color = pen.color or self.color
                node = (
                    layer.picture(layer.context.icon_file(pen.icon), box, color=layer.frame.as_text(color))
                    if pen.icon
                    else Shape(geometry.rect_path(box), color)
                )
                nodes.append(_moved(node, matrix))
        return nodes

    def _takes_fill(self, run: Run) -> bool:
        return run.color == self.color and not run.font.has_color

    def _see_through(self, text: Text) -> Node:
        """Under a gradient that fades, the letters are there only to be searched for."""
        faint = Group((Text(tuple(filter(self._takes_fill, text.runs))),), opacity=_FAINTEST)
        return Group((faint, replace(text, runs=tuple(filterfalse(self._takes_fill, text.runs)))))


def _mean(gradient: Gradient) -> Color:
    channels = zip(*(color for _, color, _ in gradient.stops), strict=True)
    return Color(*(round(sum(channel) / len(channel)) for channel in channels))


def _moved(node: Node, matrix: Matrix | None) -> Node:
    return Group((node,), matrix) if matrix else node


def _outlines(texts: Iterable[tuple[Text, Matrix | None]]) -> Path:
    segments: list[geometry.Segment] = []
    for text, matrix in texts:
        for run in text.runs:
            for glyph, place in run.placed():
                for path in _paths(picture(run.font, glyph, run.color)):
                    segments += geometry.moved_path(path, geometry.chain(place, matrix) if matrix else place)
    return tuple(segments)


def _paths(node: Node) -> Iterator[Path]:
    if isinstance(node, Shape):
        yield node.path
    elif isinstance(node, Group):
        for child in node.children:
            yield from _paths(child)


# What may be wrong with a text although it can be printed.


_INSERTION = re.compile(r"\{\{.*?\}\}")
_SIGNS = re.compile(r" ?[-+−×x/()#%$€] ?[)/]?")


def check_fonts(layer: LayerReader, block: Block) -> None:
    for pen in block.pens:
        font = pen.font
        if not font.may_embed:
            layer.warn(
                f'the licence of "{font.file}" forbids embedding it, and every PDF does. '
                "Ask its maker before you share the files, or use another font.",
                "font-forbids-embedding",
            )
        if font.file and font.has_color:
            # A damaged picture would otherwise show only when a file is written.
            color_glyphs(block.runs(0, 0))
        if pen.lacking and (letters := _borrowed(block, pen.lacking)):
            layer.warn(
                f'"{pen.lacking.file}" lacks {listed(sorted(letters))}, so another font stands in. '
                "Choose a font that has them; `font` may be given by language.",
                "borrowed-letters",
                subjects=sorted(letters),
            )


def _borrowed(block: Block, lacking: Font) -> list[str]:
    return [
        letter
        for line in block.lines
        for piece in line.fragments
        if piece.pen.lacking is lacking and not piece.pen.font.has_color
        for glyph in piece.pen.font.decode(piece.glyphs)
        for letter in glyph.text
        if letter.isalpha() or letter.isdecimal()
    ]


def check_unread_styles(layer: LayerReader, words: str) -> None:
    for name in layer.context.design.written.styles:
        if f"]{{{name}}}" in words:
            layer.warn(f"[…]{{{name}}} prints as typed here. Add markup = true.", "markup-off")


def lone_sign(layer: LayerReader) -> str | None:
    """What is left of a text such as `+{{ points }}` if its cells are empty."""
    rest = _INSERTION.sub("", source := str(layer.raw["text"]))
    return rest if rest != source and _SIGNS.fullmatch(rest) else None


def warn_of_lone_sign(layer: LayerReader, sign: str) -> None:
    names = ", ".join(f'"{name}"' for name in sorted(layer.names["text"]))
    layer.warn(
        f'{names} is empty, so only "{sign.strip()}" prints. Fill it in, or add a "when".', "lone-sign"
    )


def check_direction(layer: LayerReader, block: Block) -> None:
    """A lone word, or a quotation in a sentence, reads the same in either direction."""
    design, text = layer.context.design, block.text
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return
    # With a right-to-left language in the design, such a text is a missing translation.
    if any(design.language(code).rtl for code in design.languages):
        return
    kinds = [unicodedata.bidirectional(character) for character in text if character.isalpha()]
    is_lone_word = len(text.split()) == 1 and unicodedata.category(text.strip()[-1])[0] != "P"
    if 2 * kinds.count("L") < len(kinds) and not is_lone_word:
        code = "he" if kinds.count("R") > kinds.count("AL") else "fa"
        layer.warn(
            f'this text runs right to left, but the language is "{layer.context.lang}", so it starts at the '
            "left and its punctuation and numbers may be misplaced. "
            f'Set the language under [game], such as languages = ["{code}"].',
            "wrong-language",
        )


# Fitting a text layer's words. Text that overflows its room, or runs off the piece, fails the check.


ALIGNS = ("start", "center", "end", "justify", "left", "right", "centre")
VALIGNS = {"top": 0.0, "center": 0.5, "bottom": 1.0, "start": 0.0, "centre": 0.5, "middle": 0.5, "end": 1.0}
_DEFAULT_SIZE = 10 * units.POINT
# In a stack or a table, text shrinks this far unless it has a `min_size`.
_FLOOR = 6 * units.POINT
_SHRINK = 0.96
# Letters do not fill their line's box, so that much of it may pass the trim.
_SLACK = 0.15
_MISSING_SIGN = "□"

_Content = str | Sequence[Span]


class TextFrame:
    """All of a text layer but its words, which is what most often changes from piece to piece."""

    def __init__(self, layer: LayerReader) -> None:
        self._layer, flows = layer, layer.frame.flows
        self._anchor = positions.anchor(layer)
        self._arc = layer.length("arc")
        self._box = None if self._arc else positions.given_box(layer)
        wraps = not self._arc and "at" not in layer.raw
        centred = self._box is None and not (flows and wraps)
        if wraps and self._box is None:
            self._box = positions.text_box(layer)
        self._size = size = layer.length("size", type_size, _DEFAULT_SIZE)
        self._min_size = min(layer.length("min_size", type_size, _FLOOR if flows else size), size)
        self._paints = LetterPaints(layer)
        self._style = self._read_style(max(size * layer.frame.shrink, self._min_size), centred)
        self._valign = layer.get("valign", lambda value: VALIGNS[units.choice(value, VALIGNS)])
        self._down = 0.5 * centred if self._valign is None else self._valign
        self._across = {"center": 0.5, "end": 1.0}.get(self._style.align, 0.0)
        if layer.context.language.rtl:
            self._across = 1 - self._across
        self._lone_sign = lone_sign(layer)
        self._markup = layer.get("markup", units.flag, False)
        self._underline = layer.get("underline", units.flag, False)
        self._turn = geometry.rotation(layer.get("rotate", units.number, 0.0), *self._anchor)
        self._cut = layer.cut
        self._room = polygons.clearance(self._cut, self._anchor)
        self._safe = layer.get("clip", units.flag, False) or (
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
            if not (block := self._set(self._fit)):
                return []
            check_fonts(layer, block)
            check_direction(layer, block)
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
        typesetter, room = self._layer.context.typesetter, width if self._box else None
        try:
            block = self._set(lambda content: typesetter.block(content, self._style, room))
        except ValueError as error:
            raise self._layer.fault("text", error) from None
        if block and self._arc:
            across = 2 * (abs(self._arc) + block.height)
            return across, across
        return (block.width, block.height) if block else None

    def _set(self, setter: Callable[[_Content], Block]) -> Block | None:
        layer = self._layer
        words = text_of(layer.raw["text"], layer.scope, layer.context.language.show)
        check_length(len(words))
        if not words or words.isspace():
            return None
        if words == self._lone_sign:
            warn_of_lone_sign(layer, words)
        content: _Content = words
        if self._markup:
            content = read_markup(layer, words, self._size)
        elif "markup" not in layer.raw:
            content = with_line_breaks(layer, words)
        if "]{" in words and "markup" not in layer.raw:
            check_unread_styles(layer, words)
        if self._underline and self._arc:
            content = [replace(span, style=replace(span.style, underline=True)) for span in _spans(content)]
        try:
            block = setter(content)
        except MissingGlyph as error:
            layer.fail_check(str(error), "missing-character", subjects=error.characters)
            signs = dict.fromkeys(map(ord, error.characters), _MISSING_SIGN)
            clean = layer.context.typesetter.clean
            try:
                block = setter(
                    [replace(span, text=clean(span.text).translate(signs)) for span in _spans(content)]
                )
            except MissingGlyph:
                return None
        return block if block.lines else None

    def _fit(self, content: _Content) -> Block:
        """At the largest size that fits. What never fits is set at its least size, for the preview."""
        typesetter, style, box = self._layer.context.typesetter, self._style, self._box
        while True:
            if not box:
                block = typesetter.block(content, style, None)
            elif fitted := typesetter.fit(content, style, box[2], box[3], self._min_size):
                block = fitted
            else:
                block = typesetter.block(content, replace(style, size=self._min_size), box[2])
                trouble = f"does not fit its {box[2]:.4g} × {box[3]:.4g} mm box"
                break
            if not (trouble := self._trouble(block)):
                return block
            if block.size <= self._min_size + 1e-9:
                break
            style = replace(style, size=max(block.size * _SHRINK, self._min_size))
        smaller = "lower min_size" if "min_size" in self._layer.raw else "set min_size to let it shrink"
        words = block.text.replace(ICON, _MISSING_SIGN)
        self._layer.overflow(
            f'the text "{shorten(words, 40)}" {trouble} at {self._min_size / units.POINT:.3g} pt. '
            f"{_unbreakable(block)}Shorten it, give it more room, or {smaller}.",
        )
        return block

    def _trouble(self, block: Block) -> str:
        if self._arc and not bend(block, self._arc, self._across, self._valign).fits:
            return f"does not fit round its circle of radius {abs(self._arc):.4g} mm"
        return "" if self._safe or self._stays_on_piece(block) else "runs off the piece"

    def _extent(self, block: Block) -> Box:
        x, y, width, height = self._box or (*self._anchor, 0.0, 0.0)
        tall = block.height
        return x + (width - block.width) * self._across, y + (height - tall) * self._down, block.width, tall

    def _placed(self, block: Block) -> list[PlacedBlock]:
        if self._arc:
            centre = geometry.translation(*self._anchor)
            letters = bend(block, self._arc, self._across, self._valign).letters
            return [(letter, 0, 0, geometry.chain(onto, centre)) for letter, onto in letters]
        left, top, _, _ = self._extent(block)
        return [(block, self._box[0] if self._box else left, top, None)]

    def _stays_on_piece(self, block: Block) -> bool:
        left, top, width, height = self._extent(block)
        x, y = self._anchor
        if self._arc:
            return abs(self._arc) + height <= self._room or all(
                self._on_piece(box, geometry.chain(matrix or geometry.IDENTITY, self._turn))
                for letter, _, _, matrix in self._placed(block)
                for box in _line_boxes(letter, 0, 0, 0)
            )
        if math.hypot(max(x - left, left + width - x), max(y - top, top + height - y)) <= self._room:
            return True
        return all(self._on_piece(box, self._turn) for box in _line_boxes(block, left, top, self._across))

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
    if not 0.5 <= (times := units.number(value)) <= 5:
        raise ValueError("this is a multiple of the type size. Give one from 0.5 to 5, such as 1.2.")
    return times
