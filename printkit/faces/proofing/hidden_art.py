"""Pictures that a later panel hides."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from printkit.core.errors import Finding, Place
from printkit.faces.proofing.areas import Area, Bounds, around, common, corners
from printkit.faces.proofing.coats import BitmapCoat, Coat, FillCoat, Neighbours, PictureCoat
from printkit.faces.proofing.legibility import is_veiled, layer_name
from printkit.graphics.geometry import Point

# A banner or a badge may lap over a picture by this share of it.
_MOST_HIDDEN = 1 / 3
# A picture that fills this share of its piece is a background, and is there to be drawn on.
_BACKGROUND = 0.75
_MOST_OF_A_BACKGROUND = 0.6
# A panel whose middle is within this share of the picture's is framed by it.
_CENTRED = 0.1
_SAMPLES = 10


def hidden_art(
    coats: Sequence[Coat], neighbours: Neighbours, cut: Area, type_of: Callable[[Place], str]
) -> Iterator[Finding]:
    """`type_of` gives the type of the layer at a place."""

    def drawn_by(coat: Coat) -> str:
        return type_of(coat.placement.layers[-1]) if coat.placement.layers else ""

    def is_cell(coat: Coat) -> bool:
        return any(type_of(layer) in ("grid", "track") for layer in coat.placement.layers)

    def is_picture(coat: Coat) -> bool:
        return isinstance(coat, (BitmapCoat, PictureCoat)) and drawn_by(coat) == "image"

    for place, picture in enumerate(coats):
        if not is_picture(picture):
            continue
        _, above = neighbours.below_and_above(place)
        panels: list[Coat] = [
            coat for coat in above if type(coat) is FillCoat and drawn_by(coat) not in ("image", "")
        ]
        box = common(picture.bounds, cut.bounds)
        is_background = _area(box) >= _BACKGROUND * _area(cut.bounds)
        if is_background:
            # Only a stack's panel has a size that the designer did not choose.
            panels = [panel for panel in panels if drawn_by(panel) == "stack"]
        else:
            # A board's cells are laid on its picture on purpose, unless the picture is in a cell itself.
            panels = [panel for panel in panels if is_cell(picture) or not is_cell(panel)]
            panels = [panel for panel in panels if not _is_framed(panel.bounds, box)]
        allowed = _MOST_OF_A_BACKGROUND if is_background else _MOST_HIDDEN
        if sum(_area(common(panel.bounds, box)) for panel in panels) <= allowed * _area(box):
            continue
        # Pictures that overlap under the panel make one illustration, as a stem and its flower do.
        parts = [picture, *filter(is_picture, above[: above.index(panels[0])])]
        box = common(around(corner for part in parts for corner in corners(part.bounds)), cut.bounds)
        painted = [point for point in _samples(box) if cut.contains(*point)]
        if not is_background:
            painted = [point for point in painted if any(_paints(part, point) for part in parts)]
        hidden = [point for point in painted if is_veiled(panels, *point)]
        if len(hidden) > allowed * len(painted):
            largest = max(panels, key=lambda panel: sum(_paints(panel, point) for point in hidden))
            message = (
                f"about {round(len(hidden) / len(painted), 1):.0%} of this picture is hidden by "
                f"{layer_name(largest.placement.layers[-1])}. Move one of them, or make the panel smaller."
            )
            yield Finding("warning", picture.placement.layers[-1], message, "art-hidden")


def _area(box: Bounds) -> float:
    left, top, right, bottom = box
    return max(0.0, right - left) * max(0.0, bottom - top)


def _is_framed(panel: Bounds, picture: Bounds) -> bool:
    """As a plate for a number is, in the middle of a star."""
    left, top, right, bottom = picture
    is_within = left < panel[0] and top < panel[1] and panel[2] < right and panel[3] < bottom
    panel_middle = (panel[0] + panel[2]) / 2, (panel[1] + panel[3]) / 2
    apart = math.dist(panel_middle, ((left + right) / 2, (top + bottom) / 2))
    return is_within and apart <= _CENTRED * min(right - left, bottom - top)


def _samples(box: Bounds) -> list[Point]:
    left, top, right, bottom = box
    shares = [(step + 0.5) / _SAMPLES for step in range(_SAMPLES)]
    return [(left + x * (right - left), top + y * (bottom - top)) for x, y in product(shares, shares)]


def _paints(coat: Coat, point: Point) -> bool:
    ink = coat.ink_at(*point)
    return ink is not None and ink[1] > 0.1
