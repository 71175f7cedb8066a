"""Statistics of cards that carry a colour on each edge."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypedDict

from printkit.design.arrangements import least_rotation
from printkit.design.items import Item

Ring = tuple[str, ...]
Pairs = dict[str, dict[str, int]]


class Fit(TypedDict):
    """Of the holes with this many adjacent edges fixed: the pieces that fit each that can be filled."""

    least: int
    most: int
    mean: float
    fillable: float
    most_if_repeated: int


class EdgeStats(TypedDict):
    spots: dict[str, int]
    next: Pairs
    opposite: Pairs
    mirror_pairs: int
    self_mirrored: int
    duplicates: list[list[str]]
    fits: dict[str, Fit]


def edge_stats(items: Sequence[Item], names: Mapping[str, str]) -> EdgeStats:
    """`names` tells which spellings are one colour."""
    rings: Counter[Ring] = Counter()
    owners: dict[Ring, list[str]] = {}
    # A colour is shown as it is first written.
    spelling: dict[str, str] = {}
    for item in items:
        if edges := [spelling.setdefault(names[str(edge)], str(edge)) for edge in item.fields["edges"]]:
            ring = least_rotation(edges)
            rings[ring] += item.copies
            owners.setdefault(ring, []).append(item.id)
    colors = list(spelling.values())
    spots = dict.fromkeys(colors, 0)
    after, opposite = ({color: dict.fromkeys(colors, 0) for color in colors} for _ in range(2))
    for ring, copies in rings.items():
        half, odd = divmod(len(ring), 2)
        for edge, color in enumerate(ring):
            spots[color] += copies
            after[ring[edge - 1]][color] += copies
            # Each pair is met from both ends, which for a colour facing itself is the same entry.
            if not odd and (ring[edge - half] != color or edge < half):
                opposite[color][ring[edge - half]] += copies
    mirrors = {ring: least_rotation(ring[::-1]) for ring in rings}
    return {
        "spots": spots,
        "next": after,
        "opposite": opposite,
        "mirror_pairs": sum(ring < mirror and mirror in rings for ring, mirror in mirrors.items()),
        "self_mirrored": sum(ring == mirror for ring, mirror in mirrors.items()),
        "duplicates": [ids for ids in owners.values() if len(ids) > 1],
        "fits": {str(fixed): _fit(rings, fixed, len(colors)) for fixed in range(1, max(map(len, rings)) + 1)},
    }


def _fit(rings: Counter[Ring], fixed: int, colors: int) -> Fit:
    holes: dict[Ring, int] = {}
    for ring, copies in rings.items():
        twice = ring + ring
        for hole in {twice[turn : turn + fixed] for turn in range(len(ring)) if fixed <= len(ring)}:
            holes[hole] = holes.get(hole, 0) + copies
    return {
        "least": min(holes.values()),
        "most": max(holes.values()),
        "mean": math.fsum(holes.values()) / len(holes),
        "fillable": len(holes) / colors**fixed,
        "most_if_repeated": max(
            (cards for hole, cards in holes.items() if len(set(hole)) < fixed), default=0
        ),
    }
