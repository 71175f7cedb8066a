"""The usual sizes of card, by which a measured size is judged and rounded."""

from collections.abc import Sequence

from printkit.design.shapes.basic import NAMED_SIZES
from printkit.graphics.geometry import Point

_IN_INCHES = [(63.5, 88.9), (57.15, 88.9), (69.85, 120.65), (44.45, 63.5)]
_UPRIGHT = [*NAMED_SIZES.values(), *_IN_INCHES]
USUAL: list[Point] = [*_UPRIGHT, *((height, width) for width, height in _UPRIGHT)]
_USUAL_BLEEDS = (3.175, 3.048, 3.0, 2.0)
_QUARTER_INCH = 6.35

# Millimetres. Nothing smaller is taken for a piece, and nothing whose shorter side is larger for a card.
SMALLEST_PIECE = 12.0
WIDEST_CARD = 130.0


def same_size(first: Sequence[float], second: Sequence[float], within: float = 0.6) -> bool:
    return all(abs(ours - theirs) < within for ours, theirs in zip(first, second, strict=True))


def same_either_way(first: Point, second: Point) -> bool:
    """Have they the same size, upright or sideways?"""
    return same_size(sorted(first), sorted(second))


def lying_as(size: Point, model: Point) -> Point:
    """`size`, upright or sideways as `model` is."""
    if (size[0] > size[1]) == (model[0] > model[1]):
        return size
    return size[1], size[0]


def has_proportions(size: Point, other: Point) -> bool:
    """Is `size` the `other` at some scale, upright or sideways?"""
    width, height = lying_as(other, size)
    return abs(size[0] * height / size[1] - width) < 0.4


def usual_size(size: Point, within: float = 0.3) -> Point | None:
    nearest = min(USUAL, key=lambda usual: abs(usual[0] - size[0]) + abs(usual[1] - size[1]))
    return nearest if same_size(nearest, size, within + 1e-9) else None


def rounded_size(size: Point, within: float) -> Point:
    """A size as a person would give it, if it was measured to `within` millimetres."""
    # A usual size is the likeliest, so it may be a little further off.
    usual = usual_size(size, within + 0.15)
    if usual:
        return usual
    for step in (_QUARTER_INCH, 1.0):
        width, height = (round(round(side / step) * step, 2) for side in size)
        if same_size((width, height), size, within):
            return width, height
    return round(size[0], 1), round(size[1], 1)


def card_within_bleed(size: Point, within: float = 0.15) -> Point | None:
    """The usual card that is this size with a usual bleed, unless this size is a usual one itself."""
    if usual_size(size):
        return None
    for bleed in _USUAL_BLEEDS:
        card = usual_size((size[0] - 2 * bleed, size[1] - 2 * bleed), within)
        if card:
            return card
    return None


def card_repeated_in(size: Point) -> Point | None:
    """The usual card of which several, side by side, have this size, unless it is a usual one itself."""
    if usual_size(size):
        return None
    for columns in (1, 2, 3, 4):
        for rows in (1, 2, 3, 4):
            card = usual_size((size[0] / columns, size[1] / rows))
            if card:
                return card
    return None
