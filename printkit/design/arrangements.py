"""Lists every order of some colours around a piece that no rotation repeats."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T", int, str)


def count_arrangements(colors: Sequence[str]) -> int:
    """How many there are, by Burnside's lemma, so that a huge deck is refused before it is made."""
    size, counts = len(colors), Counter(colors).values()
    fixed = 0
    for turn in range(size):
        cycles = math.gcd(turn, size)
        period = size // cycles
        if all(count % period == 0 for count in counts):
            fixed += math.factorial(cycles) // math.prod(math.factorial(count // period) for count in counts)
    return fixed // size


def arrangements(colors: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each arrangement, in dictionary order of the list, so that all start from the first colour."""
    names = list(dict.fromkeys(colors))
    left = [colors.count(name) for name in names]
    left[0] -= 1
    order = [0]

    def extend(period: int) -> Iterator[tuple[str, ...]]:
        # The Fredricksen–Kessler–Maiorana rule: grow only prefixes of least rotations.
        if len(order) == len(colors):
            if len(order) % period == 0:
                yield tuple(names[index] for index in order)
            return
        least = order[-period]
        for index in range(least, len(names)):
            if left[index]:
                left[index] -= 1
                order.append(index)
                yield from extend(period if index == least else len(order))
                order.pop()
                left[index] += 1

    return extend(1)


def least_rotation(edges: Sequence[T]) -> tuple[T, ...]:
    """The rotation that sorts first, which is the same for two cards that differ only by a turn."""
    ring = tuple(edges)
    return min((ring[turn:] + ring[:turn] for turn in range(len(ring))), default=ring)
