"""Lattices in which a piece of any form reaches into the hollows of its neighbours."""

from functools import lru_cache
from typing import NamedTuple

from printkit.geometry import Point, regions
from printkit.geometry.regions import Region
from printkit.shapes.lattices import steps

# A piece is seen as so many upright strips, and moves sideways by whole ones.
_STRIPS = 96
# At most this many rows overlap in height.
_ROWS = 4
_SHIFTS_KEPT = 4


class _Pattern(NamedTuple):
    """Each row lies `shift` to the right of the last, and `down` below it."""

    across: float
    shift: float
    down: float


def nested(region: Region, spare: Point, gap: float) -> list[Point]:
    """The most corners, in reading order, that keep `gap` between the pieces. None is turned."""
    transposed = tuple(tuple((y, x) for x, y in reversed(loop)) for loop in region)
    in_rows = _fullest(region, spare, gap)
    in_columns = [(x, y) for y, x in _fullest(transposed, (spare[1], spare[0]), gap)]
    fullest = max(in_rows, in_columns, key=len)
    return sorted(fullest, key=lambda corner: (round(corner[1], 3), corner[0]))


def _fullest(region: Region, spare: Point, gap: float) -> list[Point]:
    def rows(pattern: _Pattern) -> list[tuple[float, int]]:
        starts = (row * pattern.shift % pattern.across for row in range(steps(spare[1], pattern.down) + 1))
        return [(start, steps(spare[0] - start, pattern.across) + 1) for start in starts]

    best = max(_patterns(region, gap), key=lambda pattern: sum(count for _, count in rows(pattern)))
    return [
        (start + step * best.across, row * best.down)
        for row, (start, count) in enumerate(rows(best))
        for step in range(count)
    ]


@lru_cache(maxsize=16)
def _patterns(region: Region, gap: float) -> list[_Pattern]:
    strips = regions.strips(regions.offset(region[:1], gap / 2 + 2 * regions.FLATNESS), _STRIPS)
    tops, bottoms = [box[1] for box in strips], [box[1] + box[3] for box in strips]
    width, height = strips[0][2], max(bottoms) - min(tops)
    # How far down a second piece must go to lie wholly below the first, as it passes from left to right.
    drops = [
        max(map(float.__sub__, bottoms[max(shift, 0) :], tops[max(-shift, 0) :]))
        for shift in range(1 - _STRIPS, _STRIPS)
    ]
    level = _STRIPS - 1

    def down(across: int, shift: int) -> float:
        least = height / (_ROWS + 1)
        for row in range(1, _ROWS + 1):
            for drop in drops[(row * shift + level) % across :: across]:
                if drop / row > least:
                    least = drop / row
        return least

    def is_clear(across: int) -> bool:
        return all(min(drops[level + at], drops[level - at]) <= 0 for at in range(across, _STRIPS, across))

    closest = next(filter(is_clear, range(_STRIPS // 8, _STRIPS + 1)))
    patterns = []
    for across in filter(is_clear, sorted({closest, *range(_STRIPS * 2, closest, -4)})):
        ranked = sorted((round(down(across, shift), 6), shift) for shift in range(across))
        kept = {shift for _, shift in ranked[:_SHIFTS_KEPT]} | {0, across // 2}
        patterns += [_Pattern(across * width, shift * width, drop) for drop, shift in ranked if shift in kept]
    return patterns
