"""Flattens a face into coats of paint, to ask which colour lies at a point or within a box.

A coat is one fill, line, bitmap, text or picture, with all that the groups round it do to it.
A box is asked first, and its answer is cached. Only where that settles nothing are points looked at.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, cast

from msgspec import Struct
from msgspec.structs import replace
from PIL import Image as Pillow

from printkit.core.colors import WHITE, Color
from printkit.core.errors import Place
from printkit.faces.proofing.areas import Area, Letter, letters_of
from printkit.graphics import geometry
from printkit.graphics.extents import (
    NOWHERE,
    around,
    box_around,
    common,
    corners,
    meet,
    moved_extent,
    widened,
)
from printkit.graphics.geometry import Extent, Matrix
from printkit.graphics.scene import Gradient, Group, Image, Node, Paint, Shape, Text
from printkit.graphics.text.lines import Run

# A colour, and how opaque it is.
Ink = tuple[Color, float]
# The places of the layers that drew a node, outermost first.
LayersByNode = Mapping[Node, tuple[Place, ...]]

_CACHED_BOXES = 2048
_NO_LAYER = Place("")
_UNIT_SQUARE: Extent = (0, 0, 1, 1)


class Tones(NamedTuple):
    """The darkest and lightest paint in a box, and how well the thinnest part of it covers."""

    darkest: float
    lightest: float
    cover: float


def tone(color: Color) -> float:
    """How light a colour is, from 0 to 1, on the scale on which translucent paints mix."""
    return float(color.luminance ** (1 / 2.2))


def magnification(matrix: Matrix) -> float:
    """How many times as long a matrix makes things."""
    return math.sqrt(abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))


class Placement(Struct, frozen=True):
    """What the groups round a node do to it. `layers` name those that drew it, outermost first."""

    matrix: Matrix = geometry.IDENTITY
    opacity: float = 1.0
    clips: tuple[Area, ...] = ()
    layers: tuple[Place, ...] = ()

    def inside(self, group: Group) -> "Placement":
        """That of a group's children."""
        matrix, clips = self.matrix, self.clips
        if group.matrix:
            matrix = geometry.chain(group.matrix, matrix)
        if group.clip is not None:
            clips += (Area.of(group.clip, matrix, even_odd=group.clip_even_odd),)
        return Placement(matrix, self.opacity * group.opacity, clips, self.layers)


class Coat:
    """Something painted on a face. Each kind gives `_ink_at` and `_tones_in`, and this class clips them."""

    def __init__(self, placement: Placement, bounds: Extent) -> None:
        self.placement = placement
        for clip in placement.clips:
            bounds = common(bounds, clip.bounds)
        self.bounds = bounds
        # For each check of a bleed: how this coat meets that cut.
        self.at_cut: dict[object, str] = {}
        self._tones: dict[Extent, Tones | None] = {}

    def ink_at(self, x: float, y: float) -> Ink | None:
        """What it paints at a point, if anything."""
        left, top, right, bottom = self.bounds
        if not (left <= x <= right and top <= y <= bottom and self.shows_at(x, y)):
            return None
        ink = self._ink_at(x, y)
        if ink is None:
            return None
        return ink[0], ink[1] * self.placement.opacity

    def shows_at(self, x: float, y: float) -> bool:
        """Whether a point is within all its clips."""
        clips = self.placement.clips
        return not clips or all(clip.contains(x, y) for clip in clips)

    def tones_in(self, box: Extent) -> Tones | None:
        """What it paints in a box. None only if it surely paints nothing there."""
        if box not in self._tones:
            if len(self._tones) > _CACHED_BOXES:
                self._tones.clear()
            self._tones[box] = self._clipped_tones_in(box)
        return self._tones[box]

    def _clipped_tones_in(self, box: Extent) -> Tones | None:
        if not meet(box, self.bounds):
            return None
        sides = {clip.side_of(box) for clip in self.placement.clips}
        tones = None if "outside" in sides else self._tones_in(box)
        if tones is None:
            return None
        cover = 0 if "across" in sides else tones.cover * self.placement.opacity
        return Tones(tones.darkest, tones.lightest, cover)

    def _ink_at(self, x: float, y: float) -> Ink | None:
        raise NotImplementedError

    def _tones_in(self, box: Extent) -> Tones | None:
        raise NotImplementedError

    @cached_property
    def _inward(self) -> Matrix:
        """From the face's coordinates to its own."""
        return geometry.inverse(self.placement.matrix)


class FillCoat(Coat):
    """The inside of a shape."""

    def __init__(
        self, shape: Shape, paint: Paint, opacity: float, placement: Placement, reach: float = 0
    ) -> None:
        """It paints as far as `reach` outside the shape's path."""
        own = around(geometry.as_points(geometry.coordinates(shape.path)))
        super().__init__(placement, widened(moved_extent(own, placement.matrix), reach))
        self.shape = shape
        self.paint = paint
        self._opacity = opacity

    @cached_property
    def _area(self) -> Area:
        return Area.of(self.shape.path, self.placement.matrix, even_odd=self.shape.even_odd)

    def _ink_at(self, x: float, y: float) -> Ink | None:
        return self._paint_at(x, y) if self._area.contains(x, y) else None

    def _tones_in(self, box: Extent) -> Tones | None:
        side = self._area.side_of(box)
        return None if side == "outside" else self._paint_in(box, covers=side == "inside")

    def _paint_at(self, x: float, y: float) -> Ink:
        if not isinstance(self.paint, Gradient):
            return self.paint, self._opacity
        color, opacity = _ink_at_offset(self.paint, self._offset(self.paint, x, y))
        return color, opacity * self._opacity

    def _paint_in(self, box: Extent, *, covers: bool) -> Tones:
        if isinstance(self.paint, Gradient):
            inks = self._gradient_in(self.paint, box)
        else:
            inks = [(self.paint, 1.0)]
        tones = [tone(color) for color, _ in inks]
        thinnest = min(opacity for _, opacity in inks) * self._opacity
        return Tones(min(tones), max(tones), thinnest if covers else 0)

    def _gradient_in(self, gradient: Gradient, box: Extent) -> list[Ink]:
        """The inks at a box's corners, and those of the stops that may lie between them."""
        offsets = [self._offset(gradient, x, y) for x, y in corners(box)]
        inks = [_ink_at_offset(gradient, offset) for offset in offsets]
        first = 0 if gradient.radius else min(offsets)
        for offset, color, opacity in gradient.stops:
            if first <= offset <= max(offsets):
                inks.append((color, opacity))
        return inks

    def _offset(self, gradient: Gradient, x: float, y: float) -> float:
        """How far along the gradient a point is."""
        if geometry.is_flat(gradient.matrix):
            return 1.0
        ((x, y),) = geometry.moved([(x, y)], geometry.chain(self._inward, geometry.inverse(gradient.matrix)))
        (x0, y0), (x1, y1) = gradient.start, gradient.end
        if gradient.radius is not None:
            return math.hypot(x - x1, y - y1) / (gradient.radius or 1)
        squared_length = (x1 - x0) ** 2 + (y1 - y0) ** 2
        return ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / (squared_length or 1)


def _ink_at_offset(gradient: Gradient, offset: float) -> Ink:
    for (start, start_color, start_opacity), (end, end_color, end_opacity) in pairwise(gradient.stops):
        if offset <= end:
            share = max(0.0, (offset - start) / (end - start or 1))
            return start_color.mixed(end_color, share), start_opacity + (end_opacity - start_opacity) * share
    return gradient.stops[-1][1:]


class StrokeCoat(FillCoat):
    """The line round a shape."""

    def __init__(self, shape: Shape, placement: Placement) -> None:
        assert shape.stroke
        self._reach = shape.stroke.width / 2 * magnification(placement.matrix)
        super().__init__(shape, shape.stroke.paint, shape.stroke.opacity, placement, self._reach)

    @cached_property
    def _area(self) -> Area:
        return Area.of(self.shape.path, self.placement.matrix, closed=False)

    def _ink_at(self, x: float, y: float) -> Ink | None:
        return self._paint_at(x, y) if self._area.has_edge_near(x, y, self._reach) else None

    def _tones_in(self, box: Extent) -> Tones | None:
        is_touched = self._area.side_of(widened(box, self._reach)) == "across"
        return self._paint_in(box, covers=False) if is_touched else None


class BitmapCoat(Coat):
    """A bitmap, which is judged by its thumbnail."""

    def __init__(self, image: Image, placement: Placement) -> None:
        matrix = geometry.chain(image.matrix, placement.matrix)
        super().__init__(replace(placement, matrix=matrix), moved_extent(_UNIT_SQUARE, matrix))
        self._bitmap = image.bitmap

    def _ink_at(self, x: float, y: float) -> Ink | None:
        ((across, down),) = geometry.moved([(x, y)], self._inward)
        if not (0 <= across < 1 and 0 <= down < 1):
            return None
        thumbnail = self._bitmap.thumbnail
        pixel = thumbnail.getpixel((int(across * thumbnail.width), int(down * thumbnail.height)))
        assert isinstance(pixel, tuple)
        return Color(*pixel[:3]), pixel[3] / 255

    def _tones_in(self, box: Extent) -> Tones | None:
        own = moved_extent(box, self._inward)
        within = common(own, _UNIT_SQUARE)
        left, top, right, bottom = within
        if not (left < right and top < bottom):
            return None
        width, height = self._bitmap.thumbnail.size
        pixels = (int(left * width), int(top * height), math.ceil(right * width), math.ceil(bottom * height))
        part = self._bitmap.thumbnail.crop(pixels)
        darkest, lightest = _extremes(part.convert("L"))
        thinnest, thickest = _extremes(part.getchannel("A"))
        if thickest <= 0.02:
            return None
        return Tones(darkest, lightest, thinnest if within == own else 0)


def _extremes(band: Pillow.Image) -> tuple[float, float]:
    """The least and the greatest level of one band of a bitmap, from 0 to 1."""
    least, greatest = cast(tuple[int, int], band.getextrema())
    return least / 255, greatest / 255


class TextCoat(Coat):
    """Letters. `halo` is the colour of the line round them."""

    # On a curve each letter is a coat of its own, and these are all the letters of its layer.
    whole_text: Sequence[Text] = ()

    def __init__(self, text: Text, placement: Placement, halo: Color | None = None) -> None:
        self.text = text
        self.halo = halo
        # Text in art has no layer, and is not proofread.
        self.layer = text.source or _NO_LAYER
        super().__init__(placement, _rough_bounds(text.runs, placement.matrix))

    def runs(self) -> list[tuple[Run, Extent]]:
        """Each run of glyphs, with its bounds."""
        return [(run, _rough_bounds((run,), self.placement.matrix)) for run in self.text.runs]

    def letters(self, runs: Iterable[Run]) -> list[Letter]:
        """The letters of some of its runs."""
        letters: list[Letter] = []
        for run in runs:
            letters += letters_of(run, self.placement.matrix)
        return letters

    @cached_property
    def _all_letters(self) -> list[Letter]:
        return self.letters(self.text.runs)

    def _ink_at(self, x: float, y: float) -> Ink | None:
        for letter in self._all_letters:
            if any(letter.covers([(x, y)])):
                return letter.color, 1.0
        return None

    def _tones_in(self, box: Extent) -> Tones | None:
        tones = [tone(run.color) for run, bounds in self.runs() if meet(box, bounds)]
        return Tones(min(tones), max(tones), 0) if tones else None


def _rough_bounds(runs: Sequence[Run], matrix: Matrix) -> Extent:
    """A box that holds the ink of ordinary letters, on a coarse grid so that the same boxes recur."""
    left, top, right, bottom = NOWHERE
    # This runs for every text, and `min` and `max` take several times as long.
    for run in runs:
        x, y, size = run.x, run.y, run.size
        if x < left:
            left = x
        if x + run.width > right:
            right = x + run.width
        if y - 0.95 * size < top:
            top = y - 0.95 * size
        if y + 0.3 * size > bottom:
            bottom = y + 0.3 * size
    if matrix is not geometry.IDENTITY:
        left, top, right, bottom = moved_extent((left, top, right, bottom), matrix)
    return left // 0.5 * 0.5, top // 0.5 * 0.5, right // 0.5 * 0.5 + 0.5, bottom // 0.5 * 0.5 + 0.5


class _Picture:
    """A shared group in its own coordinates. It is taken apart only if something depends on what it shows."""

    def __init__(self, group: Group) -> None:
        self._group = group
        box = box_around([group])
        self.bounds = around(geometry.box_corners(box)) if box else NOWHERE

    @cached_property
    def coats(self) -> list[Coat]:
        return list(flatten(self._group.children, Placement().inside(self._group), {}))


_picture = lru_cache(maxsize=16)(_Picture)


class PictureCoat(Coat):
    """Vector art, or a piece that is shown within another, taken as a whole."""

    def __init__(self, group: Group, placement: Placement) -> None:
        self._picture = _picture(group)
        super().__init__(placement, moved_extent(self._picture.bounds, placement.matrix))

    def _ink_at(self, x: float, y: float) -> Ink | None:
        ((x, y),) = geometry.moved([(x, y)], self._inward)
        inks = _inks_at(self._picture.coats, x, y)
        if not inks:
            return None
        clear = math.prod(1 - opacity for _, opacity in inks)
        return laid_over(inks[0][0], inks), 1 - clear

    def _tones_in(self, box: Extent) -> Tones | None:
        box = moved_extent(box, self._inward)
        return stacked(coat.tones_in(box) for coat in reversed(self._picture.coats) if meet(box, coat.bounds))


# Coats over one another.


def color_at(coats: Sequence[Coat], x: float, y: float) -> Color:
    """The colour of a point, on white paper."""
    return laid_over(WHITE, _inks_at(coats, x, y))


def _inks_at(coats: Sequence[Coat], x: float, y: float) -> list[Ink]:
    """The inks that show at a point, bottom first."""
    inks = []
    for coat in reversed(coats):
        # Most coats are elsewhere, and this tells it without a call.
        left, top, right, bottom = coat.bounds
        if left <= x <= right and top <= y <= bottom:
            ink = coat.ink_at(x, y)
            if ink:
                inks.append(ink)
                if ink[1] >= 1:
                    break
    inks.reverse()
    return inks


def laid_over(ground: Color, inks: Iterable[Ink]) -> Color:
    """The colour once the inks are painted on a ground, in turn."""
    for color, opacity in inks:
        ground = color if opacity >= 1 else ground.mixed(color, opacity)
    return ground


def stacked(from_top: Iterable[Tones | None]) -> Tones | None:
    """The tones of several coats together. They are read only as far down as any shows."""
    showing = []
    for tones in from_top:
        if tones:
            showing.append(tones)
            if tones.cover >= 1:
                break
    if not showing:
        return None
    darkest, lightest, cover = showing.pop()
    for upper in reversed(showing):
        darkest = min(upper.darkest, upper.cover * upper.darkest + (1 - upper.cover) * darkest)
        lightest = max(upper.lightest, upper.cover * upper.lightest + (1 - upper.cover) * lightest)
        cover += upper.cover * (1 - cover)
    return Tones(darkest, lightest, cover)


def is_covered(covering: Sequence[Coat], x: float, y: float) -> bool:
    """Whether the coats let too little show through at a point."""
    clear = 1.0
    for coat in covering:
        ink = coat.ink_at(x, y)
        if ink:
            clear *= 1 - ink[1]
    return clear < 0.25


# From nodes to coats.


def flatten(nodes: Iterable[Node], outer: Placement, layers: LayersByNode) -> Iterator[Coat]:
    """The coats of some nodes, bottom first."""
    nodes = tuple(nodes)
    halo = None
    for index, node in enumerate(nodes):
        placement = outer
        if node in layers:
            placement = replace(outer, layers=outer.layers + layers[node])
        if isinstance(node, Text):
            if node.runs:
                yield TextCoat(node, placement, halo)
            halo = None
        elif isinstance(node, Shape):
            halo = halo_of(nodes, index)
            if node.fill and not halo:
                yield FillCoat(node, node.fill, node.fill_opacity, placement)
            if node.stroke and not halo:
                yield StrokeCoat(node, placement)
        elif geometry.is_flat(geometry.chain(node.matrix or geometry.IDENTITY, placement.matrix)):
            continue
        elif isinstance(node, Image):
            yield BitmapCoat(node, placement)
        elif node.opacity > 0 and node.shared:
            yield PictureCoat(node, placement)
        elif node.opacity > 0:
            yield from flatten(node.children, placement.inside(node), layers)


def halo_of(nodes: Sequence[Node], index: int) -> Color | None:
    """The colour of a node, if it is the line round the letters that follow it."""
    node = nodes[index]
    # Of what layers draw, only that line has round ends.
    if not (isinstance(node, Shape) and node.stroke and node.stroke.cap == "round"):
        return None
    if index + 1 == len(nodes) or not isinstance(nodes[index + 1], Text):
        return None
    paint = node.stroke.paint
    return paint if isinstance(paint, Color) else paint.stops[0][1]
