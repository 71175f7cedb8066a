"""Finds the coats near a box without trying each, so that a board's time grows only with its cells."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from printkit.proofing.areas import Bounds, meet
from printkit.proofing.coats import Coat

# Among so few, as on a card, it is quicker to try each.
_FEW = 64


class Neighbours:
    """A face's coats, sorted into the squares of a grid that is laid over the `piece`."""

    def __init__(self, coats: Sequence[Coat], piece: Bounds) -> None:
        self._coats, self._piece = coats, piece
        self._across = math.isqrt(len(coats)) // 2
        self._squares: dict[tuple[int, int], list[int]] = defaultdict(list)
        if len(coats) > _FEW:
            for at, coat in enumerate(coats):
                for square in self._squares_of(coat.bounds):
                    self._squares[square].append(at)

    def below_and_above(self, place: int) -> tuple[list[Coat], list[Coat]]:
        """The coats whose boxes meet that of the coat at `place`, bottom first."""
        coats, box = self._coats, self._coats[place].bounds
        candidates: Sequence[int] = range(len(coats))
        if len(coats) > _FEW:
            candidates = sorted({at for square in self._squares_of(box) for at in self._squares[square]})
        near = [at for at in candidates if meet(box, coats[at].bounds)]
        return [coats[at] for at in near if at < place], [coats[at] for at in near if at > place]

    def _squares_of(self, box: Bounds) -> list[tuple[int, int]]:
        left, top, right, bottom = self._piece
        columns = range(self._step(box[0], left, right), self._step(box[2], left, right) + 1)
        rows = range(self._step(box[1], top, bottom), self._step(box[3], top, bottom) + 1)
        return list(product(columns, rows))

    def _step(self, position: float, start: float, end: float) -> int:
        """Whatever lies beyond the piece counts as in its outermost squares."""
        share = (position - start) / (end - start)
        return int(min(max(share, 0), 1) * self._across)
