"""Draws the glyphs of colour fonts as scene nodes, since a PDF's or an SVG's own text has one colour."""

import io
import math
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

import uharfbuzz as hb
from PIL import Image as Pillow

from printkit.core import interrupts, limits
from printkit.core.colors import Color
from printkit.core.errors import InputError
from printkit.graphics.geometry import IDENTITY, Matrix, Path, Point, chain, moved_path, rect_path
from printkit.graphics.scene import Bitmap, Gradient, Group, Image, Node, Paint, Shape, padded_stops
from printkit.graphics.text.font import EM, Font, Ink
from printkit.graphics.text.lines import Run

# Across the font size: 600 dpi for an emoji an inch high.
_PIXELS = 600
# Kept no longer than their font, which may be tens of megabytes.
_PICTURES: WeakKeyDictionary[Font, dict[tuple[int, Color], Group]] = WeakKeyDictionary()


def color_glyphs(runs: Iterable[Run]) -> list[Node]:
    """What shows for those runs whose font is in colour. Their own text is then left invisible."""
    nodes: list[Node] = []
    for run in runs:
        if not run.font.has_color:
            continue
        for glyph, matrix in run.placed():
            if run.font.ink(glyph) != Ink():
                nodes.append(Group((picture(run.font, glyph, run.color),), matrix))
    return nodes


def picture(font: Font, glyph: int, color: Color) -> Group:
    """One glyph of a colour font, in the font's measures. `color` is for parts that take the text's."""
    known = _PICTURES.setdefault(font, {})
    if (glyph, color) not in known:
        known[glyph, color] = Group(tuple(_nodes(font, glyph, color)), shared=True)
    return known[glyph, color]


def _nodes(font: Font, glyph: int, color: Color) -> list[Node]:
    if font.typeface.glyph_has_color_paint(glyph) or font.typeface.get_glyph_color_layers(glyph):
        return _Vectors(font).of(glyph, color) or [_rendered(font, glyph, color)]
    if font.in_color(glyph):
        return [_stored(font, glyph)]
    return [Shape(font.path(glyph), color)]


def _stored(font: Font, glyph: int) -> Image:
    """From a CBDT or sbix table."""
    try:
        with Pillow.open(io.BytesIO(font.shaper.get_glyph_color_png(glyph).data), formats=("png",)) as png:
            if max(png.size) <= limits.FONT_PICTURE_PIXELS:
                return _stretched(png.convert("RGBA"), font.ink(glyph))
    except Pillow.DecompressionBombError:
        pass
    except (OSError, SyntaxError, ValueError):
        message = "a picture in this font is damaged. Get a fresh copy, or use another font."
        raise InputError(font.file, message) from None
    message = f"a picture in this font is past the limit of {limits.FONT_PICTURE_PIXELS:,} pixels a side."
    raise InputError(font.file, f"{message} Use another font.")


def _rendered(font: Font, glyph: int, color: Color) -> Image:
    ink = font.ink(glyph)
    width, height = max(ink.right - ink.left, 1), max(ink.top - ink.bottom, 1)
    scale = min(_PIXELS / EM, limits.FONT_PICTURE_PIXELS / max(width, height))
    size = math.ceil(width * scale), math.ceil(height * scale)
    across, up = size[0] / width, size[1] / height
    canvas = hb.RasterPaint()
    canvas.transform = (across, 0, 0, up, -ink.left * across, -ink.bottom * up)
    canvas.extents = hb.RasterExtents(0, 0, *size, 0)
    canvas.foreground = hb.Color(*color, 255)
    canvas.paint_glyph(font.shaper, glyph)
    done = canvas.render()
    # HarfBuzz's rows run upwards, and its colours are multiplied by their alpha.
    return _stretched(
        Pillow.frombytes("RGBA", size, done.buffer, "raw", "BGRa", done.extents.stride, -1), ink
    )


def _stretched(pixels: Pillow.Image, ink: Ink) -> Image:
    return Image(Bitmap.of(pixels), (ink.right - ink.left, 0, 0, ink.bottom - ink.top, ink.left, ink.top))


class _Vectors:
    """Follows HarfBuzz as it paints a glyph of a COLR table. Each paint fills the innermost clip."""

    def __init__(self, font: Font) -> None:
        self._font = font
        self._matrices = [IDENTITY]
        self._clips: list[tuple[Path, list[Node]]] = [((), [])]
        # Sweeps, repeating gradients and blends have no scene node. A callback cannot raise an error.
        self._needs_pixels = False

    def of(self, glyph: int, color: Color) -> list[Node]:
        """Nothing, if vectors cannot draw it."""
        calls = hb.PaintFuncs()
        calls.set_push_transform_func(lambda *values: self._move(values[:6]))
        calls.set_pop_transform_func(lambda _: self._matrices.pop())
        calls.set_push_clip_glyph_func(lambda part, _: self._clip(self._font.path(part)))
        calls.set_push_clip_rectangle_func(
            lambda left, bottom, right, top, _: self._clip(
                rect_path((left, bottom, right - left, top - bottom))
            )
        )
        calls.set_pop_clip_func(lambda _: self._unclip())
        calls.set_color_func(lambda paint, *_: self._fill(Color(*paint[:3]), paint.alpha / 255))
        calls.set_linear_gradient_func(lambda line, *values: self._fill(self._linear(line, *values[:6])))
        calls.set_radial_gradient_func(lambda line, *values: self._fill(self._radial(line, *values[:6])))
        calls.set_sweep_gradient_func(lambda *_: self._fill(None))
        calls.set_pop_group_func(lambda mode, _: self._blend(mode))
        with interrupts.postponed():
            self._font.shaper.paint_glyph(glyph, calls, None, 0, hb.Color(*color, 255))
        return [] if self._needs_pixels else self._clips[0][1]

    def _move(self, matrix: Matrix) -> None:
        self._matrices.append(chain(matrix, self._matrices[-1]))

    def _clip(self, path: Path) -> None:
        self._clips.append((moved_path(path, self._matrices[-1]), []))

    def _unclip(self) -> None:
        path, nodes = self._clips.pop()
        only_filled = all(isinstance(node, Shape) and node.path is path for node in nodes)
        self._clips[-1][1].extend(nodes if only_filled else [Group(tuple(nodes), clip=path)])

    def _fill(self, paint: Paint | None, opacity: float = 1.0) -> None:
        path, nodes = self._clips[-1]
        nodes.append(Shape(path, paint, fill_opacity=opacity))
        self._needs_pixels |= paint is None

    def _blend(self, mode: Any) -> None:
        self._needs_pixels |= mode != hb.PaintCompositeMode.SRC_OVER

    def _linear(
        self, line: Any, x0: float, y0: float, x1: float, y1: float, x2: float, y2: float
    ) -> Gradient | None:
        # Each colour's band is parallel to the line from the first point to the third.
        right, up = y2 - y0, x0 - x2
        offsets = [stop.offset for stop in line.color_stops]
        if not offsets or not (right or up):
            return None
        share = ((x1 - x0) * right + (y1 - y0) * up) / (right**2 + up**2)
        step = right * share, up * share
        return self._gradient(line, (x0, y0), step, min(0, *offsets), max(1, *offsets), None)

    def _radial(
        self, line: Any, x0: float, y0: float, r0: float, x1: float, y1: float, r1: float
    ) -> Gradient | None:
        # A scene's gradient grows from a point inside its circle: here, where the radius would be zero.
        offsets, growth = [stop.offset for stop in line.color_stops], r1 - r0
        if not offsets or growth <= math.hypot(x1 - x0, y1 - y0) or min(offsets) < -r0 / growth:
            return None
        last = max(1, *offsets)
        return self._gradient(line, (x0, y0), (x1 - x0, y1 - y0), -r0 / growth, last, r0 + last * growth)

    def _gradient(
        self, line: Any, origin: Point, step: Point, first: float, last: float, radius: float | None
    ) -> Gradient | None:
        """The stretch of a colour line between two offsets, where offset 1 is a `step` from the `origin`."""
        if line.extend != hb.PaintExtend.PAD or last <= first:
            return None
        stops = []
        for offset, _, paint in sorted(line.color_stops, key=lambda stop: stop.offset):
            stops.append(((offset - first) / (last - first), Color(*paint[:3]), paint.alpha / 255))
        start = origin[0] + step[0] * first, origin[1] + step[1] * first
        end = origin[0] + step[0] * last, origin[1] + step[1] * last
        return Gradient(padded_stops(stops), start, end, radius, self._matrices[-1])
