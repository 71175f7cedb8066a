"""The chance in a game of the design's own rules."""

from collections.abc import Iterator
from functools import partial
from hashlib import shake_128
from itertools import chain, count, repeat
from struct import Struct
from typing import TypeVar

T = TypeVar("T")

# Random whole numbers of 32 bits, without end. `next(draws) % n` picks one of n.
Draws = Iterator[int]

# All that SHAKE gives in one round.
_BLOCK = Struct("<42I")


def seeded_draws(seed: int) -> Draws:
    """Each game has its own, and to seed a `Random` takes half as long as a short game does to play."""
    return chain.from_iterable(map(_block, repeat(seed), count()))


def _block(seed: int, number: int) -> tuple[int, ...]:
    return _BLOCK.unpack(shake_128(b"%d/%d" % (seed, number)).digest(_BLOCK.size))


def shuffled(things: list[T], draws: Draws) -> list[T]:
    """In place, by a random key for each thing."""
    things.sort(key=partial(next, draws))
    return things
