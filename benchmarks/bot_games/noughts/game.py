"""Three in a row wins."""

from functools import cache

LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]
CELLS = frozenset(range(9))


def has_line(cells):
    return any(line <= cells for line in LINES)


def play(table):
    held = [frozenset(), frozenset()]
    for turn in range(9):
        seat = turn % 2
        cell = table.choose(seat, CELLS - held[0] - held[1], about=(held[seat], held[1 - seat]))
        held[seat] |= {cell}
        if has_line(held[seat]):
            return [seat == 0, seat == 1]
    return [False, False]


@cache
def value(own, rival):
    """For the player to move: 1 for a win, 0 for a draw and -1 for a loss."""
    if has_line(rival):
        return -1
    return max((-value(rival, own | {cell}) for cell in CELLS - own - rival), default=0)


def perfect(view, options):
    own, rival = view.about
    return min(options, key=lambda cell: (value(rival, own | {cell}), view.random.random()))


BOTS = {"perfect": perfect}
