"""Finds the coats near a coat without trying each, so that a board's time grows only with its cells."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from printkit.faces.proofing.coats import Coat
from printkit.graphics.geometry import Extent

# Among so few, as on a card, it is quicker to try each.
_FEW = 64


class Neighbours:
    """A face's coats, sorted into the squares of a grid that is laid over the `piece`."""

    def __init__(self, coats: Sequence[Coat], piece: Extent) -> None:
        self._coats = coats
        self._piece = piece
        self._squares: dict[tuple[int, int], list[int]] = defaultdict(list)
        if len(coats) > _FEW:
            for index, coat in enumerate(coats):
                for square in self._squares_of(coat.bounds):
                    self._squares[square].append(index)

    def below_and_above(self, index: int) -> tuple[list[Coat], list[Coat]]:
        """The coats whose boxes meet that of the coat at `index`, bottom first."""
        left, top, right, bottom = self._coats[index].bounds
        below, above = [], []
        for other in self._candidates(index):
            coat = self._coats[other]
            box = coat.bounds
            if left <= box[2] and box[0] <= right and top <= box[3] and box[1] <= bottom:
                if other < index:
                    below.append(coat)
                elif other > index:
                    above.append(coat)
        return below, above

    def _candidates(self, index: int) -> Iterable[int]:
        if len(self._coats) <= _FEW:
            return range(len(self._coats))
        near: set[int] = set()
        for square in self._squares_of(self._coats[index].bounds):
            near.update(self._squares[square])
        return sorted(near)

    def _squares_of(self, box: Extent) -> list[tuple[int, int]]:
        left, top, right, bottom = self._piece
        columns = range(self._step(box[0], left, right), self._step(box[2], left, right) + 1)
        rows = range(self._step(box[1], top, bottom), self._step(box[3], top, bottom) + 1)
        return list(product(columns, rows))

    def _step(self, position: float, start: float, end: float) -> int:
        """Whatever lies beyond the piece counts as in its outermost squares."""
        share = (position - start) / (end - start)
        across = math.isqrt(len(self._coats)) // 2
        return int(min(max(share, 0), 1) * across)
