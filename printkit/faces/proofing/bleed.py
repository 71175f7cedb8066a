"""Does colour that reaches the cut carry on past it?"""

import math
from collections.abc import Sequence
from itertools import islice

from printkit.core.colors import Color
from printkit.core.errors import Finding, Place
from printkit.faces.proofing.areas import Area, Bounds, widened
from printkit.faces.proofing.coats import Coat, FillCoat, TextCoat, color_at, tone
from printkit.graphics.geometry import Point

_STATIONS = 96
_LEAST_BARE = 3
# Two depths inside the cut, so that a hairline along it is not taken for art, and two outside.
# The first of those is where a mirrored bleed repeats the deeper one inside.
_DEPTHS = (0.25, 0.6, -0.4, -0.7)
_WHITEST = 250
_PALEST = 232
_UNLIKE = 60
# Paint of no more than this opacity only shades the ground under it.
_SHEEN = 0.5


class BleedCheck:
    """Stations round a piece's cut, each with points just inside and just outside."""

    def __init__(self, cut: Area) -> None:
        self._whole = widened(cut.bounds, -_DEPTHS[-1])
        self._stations: list[list[Point]] = []
        pitch = sum(math.dist(edge[:2], edge[2:]) for edge in cut.edges) / _STATIONS
        along = pitch / 2
        for x0, y0, x1, y1 in cut.edges:
            length = math.hypot(x1 - x0, y1 - y0)
            right, down = (x1 - x0) / length, (y1 - y0) / length
            while along < length:
                x, y = x0 + right * along, y0 + down * along
                way = 1 if cut.contains(x - down * 0.01, y + right * 0.01) else -1
                points = [(x - down * depth * way, y + right * depth * way) for depth in _DEPTHS]
                if not cut.contains(*points[-1]):
                    self._stations.append(points)
                along += pitch
            along -= length

    def findings(
        self, coats: Sequence[Coat], *, for_shop: bool, known: dict[Place, Finding]
    ) -> list[Finding]:
        """A ground that fills the bleed will do only where it has the colour of what ends on it.

        `known` holds what earlier pieces gave, by layer. Only a layer's first finding is measured in full.
        """
        ending, has_ground = [], False
        for coat in coats:
            verdict = coat.at_rim.get(self) or coat.at_rim.setdefault(self, self._judge(coat))
            if verdict == "keeps":
                continue
            if verdict == "fills":
                has_ground = True
            else:
                ending.append(coat)
        if not ending:
            return []
        stations = (points[0] for points in self._stations if _is_bare(coats, points, has_ground=has_ground))
        bare = list(islice(stations, _LEAST_BARE))
        if len(bare) < _LEAST_BARE:
            return []
        faintest = _SHEEN if has_ground else 0.0
        layer = _layer_painting(ending[:1], bare, faintest)
        if layer in known:
            return [known[layer]]
        bare += stations
        layer = _layer_painting(ending, bare, faintest)
        if layer is None:
            return []
        cut = "A print shop's cut drifts by a millimetre, and" if for_shop else "A cut that strays"
        message = (
            f"this ends at the cut and leaves the bleed bare, along {len(bare) / len(self._stations):.0%} of "
            f"the edge. {cut} will leave a {'rim of another colour' if has_ground else 'white rim'}. "
            'Give a picture bleed = "mirror" or a negative inset, or let a shape run 3 mm past the cut.'
        )
        return [known.setdefault(layer, Finding("warning", layer, message, "bare-bleed"))]

    def _judge(self, coat: Coat) -> str:
        """Whether it `fills` the whole bleed with colour, `ends` at the cut somewhere, or `keeps` clear."""
        if type(coat) is TextCoat:
            return "keeps"
        if type(coat) is FillCoat:
            found = coat.tones_in(self._whole)
            if found and found.cover > 0.2 and found.darkest < tone(Color(*[_WHITEST + 4] * 3)):
                return "fills"
        at_rim = (points for points in self._stations if _within(points[0], coat.bounds))
        if isinstance(coat, FillCoat):
            ends = any(coat.ink_at(*inner) and not coat.ink_at(*outer) for inner, *_, outer in at_rim)
        else:
            # Art is not looked into unless its own box ends there.
            ends = any(not (_within(outer, coat.bounds) and coat.shows_at(*outer)) for *_, outer in at_rim)
        return "ends" if ends else "keeps"


def _layer_painting(coats: Sequence[Coat], points: Sequence[Point], faintest: float) -> Place | None:
    """The layer of the lowest coat that paints any of the points."""
    for coat in coats:
        inks = (coat.ink_at(*point) for point in points)
        if any(ink and ink[1] > faintest for ink in inks):
            return coat.placement.layers[-1] if coat.placement.layers else None
    return None


def _is_bare(coats: Sequence[Coat], station: Sequence[Point], *, has_ground: bool) -> bool:
    """Is the colour at both depths inside the cut missing outside it?"""
    for outside in reversed(station[2:]):
        outer = color_at(coats, *outside)
        for inside in station[:2]:
            inner = color_at(coats, *inside)
            if has_ground:
                is_missing = math.dist(inner, outer) > _UNLIKE
            else:
                is_missing = min(outer) >= _WHITEST and min(inner) < _PALEST
            if not is_missing:
                return False
    return True


def _within(point: Point, bounds: Bounds) -> bool:
    return bounds[0] <= point[0] <= bounds[2] and bounds[1] <= point[1] <= bounds[3]
