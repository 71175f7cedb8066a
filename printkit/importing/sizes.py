"""The usual sizes of card, by which a picture's or a cell's size can be judged."""

from printkit.geometry import Point
from printkit.shapes.rect import NAMED_SIZES

_INCHES = [(63.5, 88.9), (57.15, 88.9), (69.85, 120.65), (44.45, 63.5)]
_BLEEDS = (3.175, 3.048, 3.0, 2.0)
USUAL: list[Point] = [each for size in (*NAMED_SIZES.values(), *_INCHES) for each in (size, size[::-1])]


def scaled_to(size: Point, asked: Point) -> Point | None:
    """The size that was asked for, turned as `size` is, if that has its shape."""
    width, height = asked if (asked[0] > asked[1]) == (size[0] > size[1]) else asked[::-1]
    return (width, height) if abs(size[0] * height / size[1] - width) < 0.4 else None


def usual_size(size: Point, within: float = 0.3) -> Point | None:
    nearest = min(USUAL, key=lambda each: abs(each[0] - size[0]) + abs(each[1] - size[1]))
    return nearest if max(abs(nearest[0] - size[0]), abs(nearest[1] - size[1])) <= within else None


def with_bleed_of(size: Point, within: float = 0.15) -> Point | None:
    """The usual card that is this size with a usual bleed, unless this size is a usual one itself."""
    cards = (usual_size((size[0] - 2 * bleed, size[1] - 2 * bleed), within) for bleed in _BLEEDS)
    return None if usual_size(size) else next(filter(None, cards), None)
