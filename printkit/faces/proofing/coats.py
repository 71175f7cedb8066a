"""Flattens a face into coats of paint, to ask which colour lies at a point or within a box."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from printkit.core.colors import WHITE, Color
from printkit.core.errors import Place
from printkit.faces.proofing.areas import (
    NOWHERE,
    Area,
    Bounds,
    Letter,
    around,
    common,
    corners,
    letters_of,
    meet,
    moved_bounds,
    widened,
)
from printkit.graphics import geometry
from printkit.graphics.geometry import Matrix
from printkit.graphics.scene import Gradient, Group, Image, Node, Paint, Shape, Text
from printkit.graphics.text.lines import Run

# A face as coats of paint, each of which can say what it puts at a point, or anywhere within a box.
#
# A box is asked first, and its answer is remembered. Only where that leaves a doubt are points looked at.


# A colour and how much of it.
Ink = tuple[Color, float]

_REMEMBERED = 2048
_NO_LAYER = Place("")


class Tones(NamedTuple):
    """The darkest and lightest paint in a box, and how well the thinnest part of it covers."""

    darkest: float
    lightest: float
    cover: float


def tone(color: Color) -> float:
    """From 0 to 1, on the scale on which translucent paints mix."""
    return float(color.luminance ** (1 / 2.2))


class Placement(Struct, frozen=True):
    """What the groups round a node do to it. `layers` name those that drew it, outermost first."""

    matrix: Matrix = geometry.IDENTITY
    opacity: float = 1.0
    clips: tuple[Area, ...] = ()
    layers: tuple[Place, ...] = ()


class Coat:
    def __init__(self, placement: Placement, bounds: Bounds) -> None:
        self.placement = placement
        for clip in placement.clips:
            bounds = common(bounds, clip.bounds)
        self.bounds = bounds
        # By a piece's rim: how it meets that.
        self.at_rim: dict[object, str] = {}
        self._known: dict[Bounds, Tones | None] = {}

    def ink_at(self, x: float, y: float) -> Ink | None:
        left, top, right, bottom = self.bounds
        if left <= x <= right and top <= y <= bottom and self.shows_at(x, y) and (ink := self._ink_at(x, y)):
            return ink[0], ink[1] * self.placement.opacity
        return None

    def shows_at(self, x: float, y: float) -> bool:
        return all(clip.contains(x, y) for clip in self.placement.clips)

    def tones_in(self, box: Bounds) -> Tones | None:
        """None only if it surely paints nothing there."""
        if box not in self._known:
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            sides = {clip.side_of(box) for clip in self.placement.clips}
            found = self._tones_in(box) if meet(box, self.bounds) and "outside" not in sides else None
            share = 0 if "across" in sides else self.placement.opacity
            self._known[box] = found and found._replace(cover=found.cover * share)
        return self._known[box]

    def _ink_at(self, x: float, y: float) -> Ink | None:
        raise NotImplementedError

    def _tones_in(self, box: Bounds) -> Tones | None:
        raise NotImplementedError

    @cached_property
    def _inward(self) -> Matrix:
        return geometry.inverse(self.placement.matrix)


def laid_over(ground: Color, inks: Iterable[Ink | None]) -> Color:
    for ink in inks:
        if ink:
            ground = ink[0] if ink[1] >= 1 else ground.mixed(*ink)
    return ground


def color_at(coats: Sequence[Coat], x: float, y: float) -> Color:
    """On white paper."""
    inks = []
    for coat in reversed(coats):
        if ink := coat.ink_at(x, y):
            inks.append(ink)
            if ink[1] >= 1:
                break
    return laid_over(WHITE, reversed(inks))


def stacked(layers: Iterable[Tones | None]) -> Tones | None:
    """`layers` go from the top down, and are read only as far as any shows."""
    seen = []
    for layer in filter(None, layers):
        seen.append(layer)
        if layer.cover >= 1:
            break
    if not seen:
        return None
    darkest, lightest, cover = seen.pop()
    for dark, light, share in reversed(seen):
        darkest = min(dark, share * dark + (1 - share) * darkest)
        lightest = max(light, share * light + (1 - share) * lightest)
        cover += share * (1 - cover)
    return Tones(darkest, lightest, cover)


class FillCoat(Coat):
    def __init__(
        self, shape: Shape, paint: Paint, opacity: float, placement: Placement, reach: float = 0
    ) -> None:
        extent = geometry.rough_extent(shape.path) if shape.path else NOWHERE
        super().__init__(placement, widened(moved_bounds(extent, placement.matrix), reach))
        self.shape, self.paint, self._opacity = shape, paint, opacity

    @cached_property
    def _area(self) -> Area:
        return Area.of(self.shape.path, self.placement.matrix, even_odd=self.shape.even_odd)

    def _ink_at(self, x: float, y: float) -> Ink | None:
        return self._paint_at(x, y) if self._area.contains(x, y) else None

    def _tones_in(self, box: Bounds) -> Tones | None:
        side = self._area.side_of(box)
        return None if side == "outside" else self._paint_in(box, covers=side == "inside")

    def _paint_at(self, x: float, y: float) -> Ink:
        if not isinstance(self.paint, Gradient):
            return self.paint, self._opacity
        color, opacity = _stop_at(self.paint, self._offset(self.paint, x, y))
        return color, opacity * self._opacity

    def _paint_in(self, box: Bounds, *, covers: bool) -> Tones:
        inks = [self._paint_at(x, y) for x, y in corners(box)[: 4 if isinstance(self.paint, Gradient) else 1]]
        if isinstance(self.paint, Gradient):
            offsets = [self._offset(self.paint, x, y) for x, y in corners(box)]
            first = 0 if self.paint.radius else min(offsets)
            between = (stop for stop in self.paint.stops if first <= stop[0] <= max(offsets))
            inks += [(color, opacity * self._opacity) for _, color, opacity in between]
        tones = [tone(color) for color, _ in inks]
        return Tones(min(tones), max(tones), min(opacity for _, opacity in inks) * covers)

    def _offset(self, gradient: Gradient, x: float, y: float) -> float:
        if geometry.is_flat(gradient.matrix):
            return 1.0
        ((x, y),) = geometry.moved([(x, y)], geometry.chain(self._inward, geometry.inverse(gradient.matrix)))
        (x0, y0), (x1, y1) = gradient.start, gradient.end
        if gradient.radius is not None:
            return math.hypot(x - x1, y - y1) / (gradient.radius or 1)
        return ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 or 1)


def _stop_at(gradient: Gradient, offset: float) -> Ink:
    for (start, first, clear), (end, second, solid) in pairwise(gradient.stops):
        if offset <= end:
            share = max(0.0, (offset - start) / (end - start or 1))
            return first.mixed(second, share), clear + (solid - clear) * share
    return gradient.stops[-1][1:]


class StrokeCoat(FillCoat):
    def __init__(self, shape: Shape, placement: Placement) -> None:
        assert shape.stroke
        self._reach = shape.stroke.width / 2 * magnification(placement.matrix)
        super().__init__(shape, shape.stroke.paint, shape.stroke.opacity, placement, self._reach)

    @cached_property
    def _area(self) -> Area:
        return Area.of(self.shape.path, self.placement.matrix, closed=False)

    def _ink_at(self, x: float, y: float) -> Ink | None:
        return self._paint_at(x, y) if self._area.has_edge_near(x, y, self._reach) else None

    def _tones_in(self, box: Bounds) -> Tones | None:
        touched = self._area.side_of(widened(box, self._reach)) == "across"
        return self._paint_in(box, covers=False) if touched else None


class BitmapCoat(Coat):
    def __init__(self, image: Image, placement: Placement) -> None:
        matrix = geometry.chain(image.matrix, placement.matrix)
        super().__init__(replace(placement, matrix=matrix), moved_bounds((0, 0, 1, 1), matrix))
        self._bitmap = image.bitmap

    def _ink_at(self, x: float, y: float) -> Ink | None:
        ((across, down),) = geometry.moved([(x, y)], self._inward)
        if not (0 <= across < 1 and 0 <= down < 1):
            return None
        small = self._bitmap.thumbnail
        pixel = small.getpixel((int(across * small.width), int(down * small.height)))
        assert isinstance(pixel, tuple)
        return Color(*pixel[:3]), pixel[3] / 255

    def _tones_in(self, box: Bounds) -> Tones | None:
        own, small = moved_bounds(box, self._inward), self._bitmap.thumbnail
        left, top, right, bottom = within = common(own, (0, 0, 1, 1))
        if not (left < right and top < bottom):
            return None
        width, height = small.size
        part = small.crop(
            (int(left * width), int(top * height), math.ceil(right * width), math.ceil(bottom * height))
        )
        greys, alphas = (band.getextrema() for band in (part.convert("L"), part.getchannel("A")))
        darkest, lightest, thinnest, thickest = (level / 255 for level in (*greys, *alphas))
        return Tones(darkest, lightest, thinnest * (within == own)) if thickest > 0.02 else None


class TextCoat(Coat):
    """`halo` is the colour of the line round its letters. On a curve, `fellows` are all the letters."""

    fellows: Sequence[Text] = ()

    def __init__(self, text: Text, placement: Placement, halo: Color | None = None) -> None:
        self.text, self.halo = text, halo
        # The place of its layer. Text in art has none, and is not proofread.
        self.layer = text.source or _NO_LAYER
        super().__init__(placement, _roomy(text.runs, placement.matrix))

    def lines(self) -> list[tuple[Run, Bounds]]:
        return [(run, _roomy((run,), self.placement.matrix)) for run in self.text.runs]

    @cached_property
    def letters(self) -> list[Letter]:
        return [letter for run in self.text.runs for letter in letters_of(run, self.placement.matrix)]

    def _ink_at(self, x: float, y: float) -> Ink | None:
        return next(((each.color, 1.0) for each in self.letters if each.covers([(x, y)])[0]), None)

    def _tones_in(self, box: Bounds) -> Tones | None:
        tones = [tone(run.color) for run, bounds in self.lines() if meet(box, bounds)]
        return Tones(min(tones), max(tones), 0) if tones else None


def _roomy(runs: Sequence[Run], matrix: Matrix) -> Bounds:
    """A box that holds the ink of ordinary letters, on a coarse grid so that the same boxes recur."""
    left = top = math.inf
    right = bottom = -math.inf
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
        left, top, right, bottom = moved_bounds((left, top, right, bottom), matrix)
    return left // 0.5 * 0.5, top // 0.5 * 0.5, right // 0.5 * 0.5 + 0.5, bottom // 0.5 * 0.5 + 0.5


def magnification(matrix: Matrix) -> float:
    return math.sqrt(abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))


# Scene nodes → coats of paint, bottom first.


# The places of the layers that drew a node, outermost first.
LayersByNode = Mapping[Node, tuple[Place, ...]]


def flatten(nodes: Iterable[Node], placement: Placement, layers: LayersByNode) -> Iterator[Coat]:
    halo, nodes = None, tuple(nodes)
    for index, node in enumerate(nodes):
        own = replace(placement, layers=placement.layers + layers[node]) if node in layers else placement
        if isinstance(node, Text):
            if node.runs:
                yield TextCoat(node, own, halo)
            halo = None
        elif isinstance(node, Shape):
            if halo := halo_of(nodes, index):
                continue
            if node.fill:
                yield FillCoat(node, node.fill, node.fill_opacity, own)
            if node.stroke:
                yield StrokeCoat(node, own)
        elif isinstance(node, Image):
            if not geometry.is_flat(geometry.chain(node.matrix, own.matrix)):
                yield BitmapCoat(node, own)
        elif node.opacity > 0 and not geometry.is_flat(
            geometry.chain(node.matrix or geometry.IDENTITY, own.matrix)
        ):
            if node.shared:
                yield PictureCoat(node, own)
            else:
                yield from flatten(node.children, _entered(node, own), layers)


def halo_of(nodes: Sequence[Node], index: int) -> Color | None:
    """The colour of a node, if it is the line round the letters that follow it."""
    node = nodes[index]
    following = nodes[index + 1] if index + 1 < len(nodes) else None
    # Of what layers draw, only that line has round ends.
    if isinstance(following, Text) and isinstance(node, Shape) and node.stroke and node.stroke.cap == "round":
        paint = node.stroke.paint
        return paint if isinstance(paint, Color) else paint.stops[0][1]
    return None


def _entered(group: Group, placement: Placement) -> Placement:
    matrix = geometry.chain(group.matrix, placement.matrix) if group.matrix else placement.matrix
    clips = () if group.clip is None else (Area.of(group.clip, matrix, even_odd=group.clip_even_odd),)
    return Placement(matrix, placement.opacity * group.opacity, placement.clips + clips, placement.layers)


class _Drawing:
    """A shared group in its own coordinates. It is taken apart only if something depends on what it shows."""

    def __init__(self, group: Group) -> None:
        self._group = group

    @cached_property
    def coats(self) -> list[Coat]:
        return list(flatten(self._group.children, _entered(self._group, Placement()), {}))

    @cached_property
    def neighbours(self) -> "Neighbours":
        return Neighbours(self.coats, widened(self.bounds, 1))

    @cached_property
    def bounds(self) -> Bounds:
        group, placement = self._group, _entered(self._group, Placement())
        while (
            not placement.clips and len(group.children) == 1 and isinstance(inner := group.children[0], Group)
        ):
            group, placement = inner, _entered(inner, placement)
        if placement.clips:
            return placement.clips[0].bounds
        return around(corner for coat in self.coats for corner in corners(coat.bounds))


_drawing = lru_cache(maxsize=16)(_Drawing)


class PictureCoat(Coat):
    def __init__(self, group: Group, placement: Placement) -> None:
        self._drawing = _drawing(group)
        super().__init__(placement, moved_bounds(self._drawing.bounds, placement.matrix))

    def _ink_at(self, x: float, y: float) -> Ink | None:
        ((x, y),) = geometry.moved([(x, y)], self._inward)
        return _blended(coat.ink_at(x, y) for coat in reversed(self._drawing.neighbours.near(x, y)))

    def _tones_in(self, box: Bounds) -> Tones | None:
        box = moved_bounds(box, self._inward)
        return stacked(coat.tones_in(box) for coat in reversed(self._drawing.coats) if meet(box, coat.bounds))


def _blended(inks: Iterable[Ink | None]) -> Ink | None:
    """`inks` go from the top down."""
    seen, clear = [], 1.0
    for ink in filter(None, inks):
        seen.append(ink)
        if (clear := clear * (1 - ink[1])) <= 0:
            break
    return (laid_over(seen[-1][0], reversed(seen)), 1 - clear) if seen else None


# Finds the coats near a box without trying each, so that a board's time grows only with its cells.


# Among so few, as on a card, it is quicker to try each.
_FEW = 64


class Neighbours:
    """A face's coats, sorted into the squares of a grid that is laid over the `piece`."""

    def __init__(self, coats: Sequence[Coat], piece: Bounds) -> None:
        self._coats, self._piece = coats, piece
        self._across = math.isqrt(len(coats)) // 2
        self._squares: dict[tuple[int, int], list[int]] = defaultdict(list)
        if len(coats) > _FEW:
            for at, coat in enumerate(coats):
                for square in self._squares_of(coat.bounds):
                    self._squares[square].append(at)

    def near(self, x: float, y: float) -> Sequence[Coat]:
        """The coats that may paint a point, bottom first."""
        if len(self._coats) <= _FEW:
            return self._coats
        left, top, right, bottom = self._piece
        square = self._step(x, left, right), self._step(y, top, bottom)
        return [self._coats[at] for at in self._squares[square]]

    def below_and_above(self, place: int) -> tuple[list[Coat], list[Coat]]:
        """The coats whose boxes meet that of the coat at `place`, bottom first."""
        coats, box = self._coats, self._coats[place].bounds
        candidates: Sequence[int] = range(len(coats))
        if len(coats) > _FEW:
            candidates = sorted({at for square in self._squares_of(box) for at in self._squares[square]})
        near = [at for at in candidates if meet(box, coats[at].bounds)]
        return [coats[at] for at in near if at < place], [coats[at] for at in near if at > place]

    def _squares_of(self, box: Bounds) -> list[tuple[int, int]]:
        left, top, right, bottom = self._piece
        columns = range(self._step(box[0], left, right), self._step(box[2], left, right) + 1)
        rows = range(self._step(box[1], top, bottom), self._step(box[3], top, bottom) + 1)
        return list(product(columns, rows))

    def _step(self, position: float, start: float, end: float) -> int:
        """Whatever lies beyond the piece counts as in its outermost squares."""
        share = (position - start) / (end - start)
        return int(min(max(share, 0), 1) * self._across)
