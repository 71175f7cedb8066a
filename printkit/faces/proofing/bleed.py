"""Checks that colour which reaches the cut carries on past it."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from printkit.core.colors import Color
from printkit.core.errors import Finding, Place
from printkit.faces.proofing.areas import Area
from printkit.faces.proofing.coats import Coat, FillCoat, TextCoat, color_at, tone
from printkit.graphics.extents import holds, widened
from printkit.graphics.geometry import Point

_SAMPLES = 96
_LEAST_BARE = 3
# How far inside the cut each point of a sample lies.
_DEPTHS = (0.25, 0.6, -0.4, -0.7)
# Levels of red, green and blue: paper is at least the first, and a colour has one below the second.
_WHITEST = 250
_PALEST = 232
# Two colours that are further apart than this make a rim that shows.
_UNLIKE = 60
# Paint of no more than this opacity only shades the ground under it.
_SHEEN = 0.5


class _Sample(NamedTuple):
    """Points across the cut. Two are inside, so that a hairline along it is not taken for art."""

    inner: Point
    deeper: Point
    # Outside, where a mirrored bleed repeats the deeper point.
    mirrored: Point
    outer: Point


class BleedCheck:
    """Samples evenly spaced round one cut."""

    def __init__(self, cut: Area) -> None:
        self._with_bleed = widened(cut.bounds, -_DEPTHS[-1])
        self._samples: list[_Sample] = []
        pitch = sum(math.dist(*edge) for edge in cut.edges) / _SAMPLES
        along = pitch / 2
        for (x0, y0), (x1, y1) in cut.edges:
            length = math.hypot(x1 - x0, y1 - y0)
            right, down = (x1 - x0) / length, (y1 - y0) / length
            while along < length:
                x, y = x0 + right * along, y0 + down * along
                inward = 1 if cut.contains(x - down * 0.01, y + right * 0.01) else -1
                points = [(x - down * depth * inward, y + right * depth * inward) for depth in _DEPTHS]
                sample = _Sample(*points)
                if not cut.contains(*sample.outer):
                    self._samples.append(sample)
                along += pitch
            along -= length

    def findings(
        self, coats: Sequence[Coat], *, for_shop: bool, known: dict[Place, Finding]
    ) -> list[Finding]:
        """A ground that fills the bleed will do only where it has the colour of what ends on it.

        `known` holds what earlier pieces gave, by layer. Only a layer's first finding is measured in full.
        """
        ending = []
        has_ground = False
        for coat in coats:
            if type(coat) is TextCoat:
                continue
            if self not in coat.at_cut:
                coat.at_cut[self] = self._how_it_meets(coat)
            if coat.at_cut[self] == "fills":
                has_ground = True
            elif coat.at_cut[self] == "ends":
                ending.append(coat)
        if not ending:
            return []
        lowest = ending[0].placement.layers
        if has_ground and not isinstance(ending[0], FillCoat) and lowest and lowest[-1] in known:
            # The picture's box is at fault, as on an earlier piece. Looking into every picture is slow.
            return [known[lowest[-1]]]

        points = (sample.inner for sample in self._samples if _is_bare(sample, coats, has_ground=has_ground))
        bare = list(islice(points, _LEAST_BARE))
        if len(bare) < _LEAST_BARE:
            return []
        faintest = _SHEEN if has_ground else 0.0
        layer = _layer_painting(ending[:1], bare, faintest)
        if layer in known:
            return [known[layer]]
        bare += points
        layer = _layer_painting(ending, bare, faintest)
        if layer is None:
            return []
        cut = "A print shop's cut drifts by a millimetre, and" if for_shop else "A cut that strays"
        rim = "rim of another colour" if has_ground else "white rim"
        message = (
            f"this ends at the cut and leaves the bleed bare, along {len(bare) / len(self._samples):.0%} of "
            f"the edge. {cut} will leave a {rim}. "
            'Give a picture bleed = "mirror" or a negative inset, or let a shape run 3 mm past the cut.'
        )
        return [known.setdefault(layer, Finding("warning", layer, message, "bare-bleed"))]

    def _how_it_meets(self, coat: Coat) -> str:
        """Whether it `fills` the whole bleed with colour, `ends` at the cut somewhere, or is `clear`."""
        if type(coat) is FillCoat:
            tones = coat.tones_in(self._with_bleed)
            nearly_white = tone(Color(254, 254, 254))
            if tones and tones.cover > 0.2 and tones.darkest < nearly_white:
                return "fills"
        for inner, _, _, outer in self._samples:
            if not holds(coat.bounds, inner):
                continue
            if isinstance(coat, FillCoat):
                if coat.ink_at(*inner) and not coat.ink_at(*outer):
                    return "ends"
            # Art is not looked into unless its own box ends there.
            elif not (holds(coat.bounds, outer) and coat.shows_at(*outer)):
                return "ends"
        return "clear"


def _is_bare(sample: _Sample, coats: Sequence[Coat], *, has_ground: bool) -> bool:
    """Whether the colours at both points inside the cut are missing at both points outside it."""
    for outside in (sample.outer, sample.mirrored):
        outer = color_at(coats, *outside)
        if not has_ground and min(outer) < _WHITEST:
            return False
        for inside in (sample.inner, sample.deeper):
            inner = color_at(coats, *inside)
            if has_ground and math.dist(inner, outer) <= _UNLIKE:
                return False
            if not has_ground and min(inner) >= _PALEST:
                return False
    return True


def _layer_painting(coats: Sequence[Coat], points: Sequence[Point], faintest: float) -> Place | None:
    """The layer of the lowest coat that paints any of the points."""
    for coat in coats:
        for point in points:
            ink = coat.ink_at(*point)
            if ink and ink[1] > faintest:
                return coat.placement.layers[-1] if coat.placement.layers else None
    return None
