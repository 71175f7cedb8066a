"""Makes the nodes for text that has been set: its halo, letters, gradient, icons and underlines."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from printkit.core.colors import BLACK, Color
from printkit.faces.layers.reader import LayerReader
from printkit.graphics import geometry
from printkit.graphics.formats.color_glyphs import picture
from printkit.graphics.geometry import Matrix, Path, path_bounds
from printkit.graphics.scene import Gradient, Group, Node, Shape, Stroke, Text
from printkit.graphics.text.lines import Block, Run

# A block with its top left corner at (x, y), and then moved by a matrix.
PlacedBlock = tuple[Block, float, float, Matrix | None]

# A file leaves out what is wholly clear.
_FAINTEST = 0.002


class TextPaints:
    """A text layer's `color` or `fill`, and its `stroke`."""

    def __init__(self, layer: LayerReader) -> None:
        self._layer = layer
        self._halo = layer.stroke()
        self._has_gradient = False
        self._fades = False
        paint = layer.color("color") or layer.paint("fill", None) or BLACK
        if isinstance(paint, Gradient):
            self._has_gradient = not layer.frame.paled
            self._fades = self._has_gradient and any(opacity < 1 for _, _, opacity in paint.stops)
            # A gradient is painted over the letters in its mean colour, which keep the text searchable.
            paint = _mean(paint)
        self.color = paint

    def draw(self, blocks: Sequence[PlacedBlock]) -> list[Node]:
        texts: list[tuple[Text, Matrix | None]] = []
        nodes: list[Node] = []
        for block, x, y, matrix in blocks:
            text = Text(block.runs(x, y), self._layer.place)
            texts.append((text, matrix))
            if text.runs or not matrix:
                letters = self._see_through(text) if self._fades else text
                nodes.append(_moved(letters, matrix))
        if self._halo:
            # Under the letters, so that it does not thin them.
            line = Stroke(self._halo.paint, 2 * self._halo.width, "round", "round")
            nodes.insert(0, Shape(_outlines(texts), None, line))
        if self._has_gradient:
            path = _outlines((Text(self._filled_runs(text)), matrix) for text, matrix in texts)
            if path:
                nodes.append(Shape(path, self._layer.paint("fill", path_bounds([path]))))
        for block, x, y, matrix in blocks:
            for pen, box in block.ornaments(x, y):
                color = pen.color or self.color
                if pen.icon:
                    file = self._layer.context.icon_file(pen.icon)
                    node = self._layer.picture(file, box, color=self._layer.frame.as_text(color))
                else:
                    node = Shape(geometry.rect_path(box), color)
                nodes.append(_moved(node, matrix))
        return nodes

    def _filled_runs(self, text: Text) -> tuple[Run, ...]:
        """The runs that the gradient paints: not emoji, nor words with a colour of their own."""
        return tuple(run for run in text.runs if run.color == self.color and not run.font.has_color)

    def _see_through(self, text: Text) -> Node:
        """Under a gradient that fades, the letters are there only to be searched for."""
        filled = self._filled_runs(text)
        others = tuple(run for run in text.runs if run not in filled)
        return Group((Group((Text(filled),), opacity=_FAINTEST), replace(text, runs=others)))


def _mean(gradient: Gradient) -> Color:
    colors = [color for _, color, _ in gradient.stops]
    means = [round(sum(channel) / len(colors)) for channel in zip(*colors, strict=True)]
    return Color(*means)


def _moved(node: Node, matrix: Matrix | None) -> Node:
    return Group((node,), matrix) if matrix else node


def _outlines(texts: Iterable[tuple[Text, Matrix | None]]) -> Path:
    """All the letters as one path."""
    segments: list[geometry.Segment] = []
    for text, matrix in texts:
        for run in text.runs:
            for glyph, position in run.placed():
                onto_layer = geometry.chain(position, matrix) if matrix else position
                for path in _paths(picture(run.font, glyph, run.color)):
                    segments += geometry.moved_path(path, onto_layer)
    return tuple(segments)


def _paths(node: Node) -> Iterator[Path]:
    if isinstance(node, Shape):
        yield node.path
    elif isinstance(node, Group):
        for child in node.children:
            yield from _paths(child)
