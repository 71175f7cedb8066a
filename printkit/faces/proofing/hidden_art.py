"""Pictures that a later panel hides, and icons that the cut goes through."""

import math
from collections.abc import Callable, Sequence
from itertools import product

from printkit.core.errors import Finding, Place
from printkit.faces.proofing.areas import Area
from printkit.faces.proofing.coats import BitmapCoat, Coat, FillCoat, PictureCoat, is_covered
from printkit.faces.proofing.neighbours import Neighbours
from printkit.graphics.extents import common, union, widened
from printkit.graphics.geometry import Extent, Point

# Gives the type of the layer at a place.
TypeOf = Callable[[Place], str]

_PICTURES = (BitmapCoat, PictureCoat)
# A banner or a badge may lap over a picture by this share of it.
_MOST_HIDDEN = 1 / 3
# A picture that fills this share of its piece is a background, and is there to be drawn on.
_BACKGROUND = 0.75
_MOST_OF_A_BACKGROUND = 0.6
# A panel whose middle is within this share of the picture's is framed by it.
_CENTRED = 0.1
_SAMPLES = 10
_LARGEST_ICON = 20.0
# A pattern that is meant to run off the piece is larger than this share of it.
_LARGEST_PANEL = 0.8


def hidden_art(coats: Sequence[Coat], neighbours: Neighbours, cut: Area, type_of: TypeOf) -> list[Finding]:
    """A warning for each picture on a face of which too much is hidden."""
    findings = []
    for index, coat in enumerate(coats):
        if isinstance(coat, _PICTURES) and _drawn_by(coat, type_of) == "image":
            _, above = neighbours.below_and_above(index)
            findings += _hidden_picture(coat, above, cut, type_of)
    return findings


def _hidden_picture(picture: Coat, above: list[Coat], cut: Area, type_of: TypeOf) -> list[Finding]:
    box = common(picture.bounds, cut.bounds)
    is_background = _area(box) >= _BACKGROUND * _area(cut.bounds)
    allowed = _MOST_OF_A_BACKGROUND if is_background else _MOST_HIDDEN
    panels = []
    for coat in above:
        if type(coat) is not FillCoat or _drawn_by(coat, type_of) in ("image", ""):
            continue
        if is_background:
            # Only a stack's panel has a size that the designer did not choose.
            is_meant = _drawn_by(coat, type_of) != "stack"
        else:
            # A board's cells are laid on its picture on purpose, unless the picture is in a cell itself.
            is_cell_on_board = _is_in_cell(coat, type_of) and not _is_in_cell(picture, type_of)
            is_meant = is_cell_on_board or _is_framed(coat.bounds, box)
        if not is_meant:
            panels.append(coat)
    if sum(_area(common(panel.bounds, box)) for panel in panels) <= allowed * _area(box):
        return []

    # Pictures that overlap under the panel make one illustration, as a stem and its flower do.
    parts = [picture]
    for coat in above[: above.index(panels[0])]:
        if isinstance(coat, _PICTURES) and _drawn_by(coat, type_of) == "image":
            parts.append(coat)
    painted = []
    for point in _samples(common(union(part.bounds for part in parts), cut.bounds)):
        if cut.contains(*point) and (is_background or any(_paints(part, point) for part in parts)):
            painted.append(point)
    hidden = [point for point in painted if is_covered(panels, *point)]
    if len(hidden) <= allowed * len(painted):
        return []

    largest = max(panels, key=lambda panel: sum(_paints(panel, point) for point in hidden))
    message = (
        f"about {round(len(hidden) / len(painted), 1):.0%} of this picture is hidden by "
        f"{largest.placement.layers[-1].dotted_key}. Move one of them, or make the panel smaller."
    )
    return [Finding("warning", picture.placement.layers[-1], message, "art-hidden")]


def _drawn_by(coat: Coat, type_of: TypeOf) -> str:
    """The type of the innermost layer that drew it."""
    layers = coat.placement.layers
    return type_of(layers[-1]) if layers else ""


def _is_in_cell(coat: Coat, type_of: TypeOf) -> bool:
    return any(type_of(layer) in ("grid", "track") for layer in coat.placement.layers)


def _area(box: Extent) -> float:
    left, top, right, bottom = box
    return max(0.0, right - left) * max(0.0, bottom - top)


def _is_framed(panel: Extent, picture: Extent) -> bool:
    """Whether a panel lies in the middle of a picture, as a plate for a number does in a star."""
    left, top, right, bottom = picture
    is_within = left < panel[0] and top < panel[1] and panel[2] < right and panel[3] < bottom
    panel_middle = (panel[0] + panel[2]) / 2, (panel[1] + panel[3]) / 2
    apart = math.dist(panel_middle, ((left + right) / 2, (top + bottom) / 2))
    return is_within and apart <= _CENTRED * min(right - left, bottom - top)


def _samples(box: Extent) -> list[Point]:
    left, top, right, bottom = box
    shares = [(step + 0.5) / _SAMPLES for step in range(_SAMPLES)]
    return [(left + x * (right - left), top + y * (bottom - top)) for x, y in product(shares, shares)]


def _paints(coat: Coat, point: Point) -> bool:
    ink = coat.ink_at(*point)
    return ink is not None and ink[1] > 0.1


def sliced_icons(coats: Sequence[Coat], cut: Area) -> list[Finding]:
    """A warning for each layer that holds several icons, and lies so near the edge that one is cut."""
    by_holder: dict[Place, list[Coat]] = {}
    for coat in coats:
        layers = coat.placement.layers
        if isinstance(coat, _PICTURES) and layers and layers[0] != layers[-1]:
            by_holder.setdefault(layers[0], []).append(coat)
    findings = []
    for holder, pictures in by_holder.items():
        left, top, right, bottom = union(picture.bounds for picture in pictures)
        share_across = (right - left) / (cut.bounds[2] - cut.bounds[0])
        share_down = (bottom - top) / (cut.bounds[3] - cut.bounds[1])
        is_panel = len(pictures) > 1 and max(share_across, share_down) < _LARGEST_PANEL
        if is_panel and any(_is_sliced(picture, cut) for picture in pictures):
            message = (
                "the cut takes off part of an icon in this layer. Move the layer further in, or repeat less."
            )
            findings.append(Finding("warning", holder, message, "icon-at-cut"))
    return findings


def _is_sliced(picture: Coat, cut: Area) -> bool:
    left, top, right, bottom = picture.bounds
    short, long = sorted((right - left, bottom - top))
    if short <= 0 or long > _LARGEST_ICON:
        return False
    # An icon seldom fills the corners of its box.
    return cut.side_of(widened(picture.bounds, -short / 5)) != "inside"
