"""Text as outlines."""

from printkit.geometry import Path, Segment, moved_path
from printkit.scene import Shape, Stroke, Text
from printkit.text.face import EM


def halo(text: Text, stroke: Stroke) -> Shape:
    """A line round the letters, to be drawn under them so that it does not thin them."""
    path: list[Segment] = []
    for run in text.runs:
        scale, x = run.size / EM, 0.0
        for glyph in run.font.decode(run.glyphs):
            place = (scale, 0, 0, -scale, run.x + (x + glyph.dx) * scale, run.y - glyph.dy * scale)
            path += moved_path(_cubic(run.font.outline(glyph.id)), place)
            x += glyph.advance
    return Shape(tuple(path), None, Stroke(stroke.paint, 2 * stroke.width, "round", "round"))


def _cubic(outline: list[Segment]) -> Path:
    """TrueType letters have quadratic curves, which a scene's paths do not."""
    path: list[Segment] = []
    for segment in outline:
        if segment[0] == "Q":
            (x0, y0), (x1, y1, x, y) = path[-1][-2:], segment[1:]
            segment = ("C", (x0 + 2 * x1) / 3, (y0 + 2 * y1) / 3, (x + 2 * x1) / 3, (y + 2 * y1) / 3, x, y)
        path.append(segment)
    return tuple(path)
