"""Choosing where a paragraph's lines end."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from msgspec import Struct

# The share of its width that a space in a justified line may give up.
SQUEEZE = 0.2
_HYPHEN_COST = 1.0
_RUNT_COST = 2.0
# Lines with more breaks than this are even enough when filled one by one, and slow to weigh.
_LONG_LINE = 60


class Break(Struct, frozen=True, gc=False):
    """A place where a line may end, measured along the paragraph set as one line.

    The line ends at character `end` and distance `end_x`; the next starts at `next` and `next_x`.
    `end_space` and `next_space` are the total width of the spaces before those two places.
    """

    end: int
    end_x: float
    end_space: float
    next: int
    next_x: float
    next_space: float
    hyphen: bool = False


def without_clinging(breaks: Sequence[Break], clinging: Collection[int], room: float) -> list[Break]:
    """No line may start at one of the `clinging` characters, unless the line before has no room for it."""
    kept = [breaks[0]]
    for here, after in pairwise(breaks[1:]):
        if here.next not in clinging or after.end_x - kept[-1].next_x > room:
            kept.append(here)
    return [*kept, breaks[-1]]


def first_fit(breaks: Sequence[Break], room: float) -> list[Break]:
    """Fill each line in turn. `breaks`, and the result, run from the paragraph's start to its end."""
    chosen = [breaks[0]]
    for here, after in pairwise(breaks[1:]):
        if after.end_x - chosen[-1].next_x > room:
            chosen.append(here)
    return [*chosen, breaks[-1]]


def best_fit(breaks: Sequence[Break], room: float, justify: bool) -> list[Break]:
    """Of the ways to set the paragraph in the fewest lines, the most even, with the fewest hyphens."""
    if breaks[-1].end_x <= room or room * len(breaks) > _LONG_LINE * breaks[-1].end_x:
        return first_fit(breaks, room)
    # For each break: overfull lines, lines, ugliness, and the break before it.
    best = [(0, 0, 0.0, 0)]
    for index in range(1, len(breaks)):
        here, options = breaks[index], list[tuple[int, int, float, int]]()
        for earlier in range(index - 1, max(index - 4 * _LONG_LINE, -1), -1):
            start = breaks[earlier]
            spare = room - (here.end_x - start.next_x)
            spaces = here.end_space - start.next_space if justify else 0
            overfull = spare + spaces * SQUEEZE < 0
            if overfull and options:
                break
            if spare < 0:
                cost = (spare / (spaces * SQUEEZE)) ** 2 if not overfull else 0
            elif index == len(breaks) - 1:
                cost = _RUNT_COST * (2 * start.hyphen + (spare > 0.85 * room))
            else:
                cost = (spare / (spaces or room / (20 if justify else 6) or 1)) ** 2
            cost += _HYPHEN_COST * here.hyphen * (1 + 2 * start.hyphen)
            faults, lines, ugliness, _ = best[earlier]
            options.append((faults + overfull, lines + 1, ugliness + cost, earlier))
        best.append(min(options))
    path = [len(breaks) - 1]
    while path[-1]:
        path.append(best[path[-1]][3])
    return [breaks[index] for index in reversed(path)]
