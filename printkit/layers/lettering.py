"""Text that has been set → the nodes that draw it: halo, letters, gradient, icons and underlines."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

from msgspec.structs import replace

from printkit import geometry
from printkit.formats.color_glyphs import picture
from printkit.geometry import Matrix, Path
from printkit.geometry.extents import path_bounds
from printkit.layers.reader import LayerReader
from printkit.scene import Gradient, Group, Node, Shape, Stroke, Text
from printkit.text.lines import Block, Run
from printkit.values.colors import BLACK, Color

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
        assets, where = self._layer.assets, self._layer.where
        texts: list[tuple[Text, Matrix | None]] = []
        nodes: list[Node] = []
        for block, x, y, matrix in blocks:
            texts.append((text := Text(block.runs(x, y), where), matrix))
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
                    assets.icon(pen.icon, box, self._layer.frame.as_text(color))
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
