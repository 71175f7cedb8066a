"""Scene nodes → coats of paint, bottom first."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from msgspec.structs import replace

from printkit import geometry
from printkit.proofing.areas import Area, Bounds, around, corners, meet, moved_bounds
from printkit.proofing.coats import (
    BitmapCoat,
    Coat,
    FillCoat,
    Ink,
    Setting,
    StrokeCoat,
    TextCoat,
    Tones,
    laid_over,
    stacked,
)
from printkit.scene import Group, Image, Node, Shape, Text
from printkit.values.colors import Color

# The places of the layers that drew a node, outermost first.
Painters = Mapping[Node, tuple[str, ...]]


def flatten(nodes: Iterable[Node], setting: Setting, painters: Painters) -> Iterator[Coat]:
    halo, nodes = None, tuple(nodes)
    for node, following in zip(nodes, (*nodes[1:], None), strict=False):
        own = replace(setting, layers=setting.layers + painters[node]) if node in painters else setting
        if isinstance(node, Text):
            if node.runs:
                yield TextCoat(node, own, halo)
            halo = None
        elif isinstance(node, Shape):
            if halo := halo_of(node, following):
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
            if node.shared and not _holds_layers(node, painters):
                yield PictureCoat(node, own)
            else:
                yield from flatten(node.children, _entered(node, own), painters)


def halo_of(node: Node, following: Node | None) -> Color | None:
    """The colour of a line round letters. Of what layers draw, only that has round ends."""
    if isinstance(following, Text) and isinstance(node, Shape) and node.stroke and node.stroke.cap == "round":
        paint = node.stroke.paint
        return paint if isinstance(paint, Color) else paint.stops[0][1]
    return None


def _entered(group: Group, setting: Setting) -> Setting:
    matrix = geometry.chain(group.matrix, setting.matrix) if group.matrix else setting.matrix
    clips = () if group.clip is None else (Area.of(group.clip, matrix, even_odd=group.clip_even_odd),)
    return Setting(matrix, setting.opacity * group.opacity, setting.clips + clips, setting.layers)


def _holds_layers(group: Group, painters: Painters) -> bool:
    """Art, which may be packed away, holds none."""
    return isinstance(group.children, tuple) and any(
        child in painters
        or (isinstance(child, Text) and bool(child.source))
        or (isinstance(child, Group) and _holds_layers(child, painters))
        for child in group.children
    )


class _Drawing:
    """A shared group in its own coordinates. It is taken apart only if something depends on what it shows."""

    def __init__(self, group: Group) -> None:
        self._group = group

    @cached_property
    def coats(self) -> list[Coat]:
        return list(flatten(self._group.children, _entered(self._group, Setting()), {}))

    @cached_property
    def bounds(self) -> Bounds:
        group, setting = self._group, _entered(self._group, Setting())
        while (
            not setting.clips and len(group.children) == 1 and isinstance(inner := group.children[0], Group)
        ):
            group, setting = inner, _entered(inner, setting)
        if setting.clips:
            return setting.clips[0].bounds
        return around(corner for coat in self.coats for corner in corners(coat.bounds))


_drawing = lru_cache(maxsize=16)(_Drawing)


class PictureCoat(Coat):
    def __init__(self, group: Group, setting: Setting) -> None:
        self._drawing = _drawing(group)
        super().__init__(setting, moved_bounds(self._drawing.bounds, setting.matrix))

    def _ink_at(self, x: float, y: float) -> Ink | None:
        ((x, y),) = geometry.moved([(x, y)], self._inward)
        return _blended(coat.ink_at(x, y) for coat in reversed(self._drawing.coats))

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
