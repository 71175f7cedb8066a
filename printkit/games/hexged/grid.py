"""Cells as single integers, which are far quicker to add and look up than pairs."""

from printkit.geometry import hexgrid

# Odd, so that neighbouring cells spread over a hash table.
_STRIDE = 100_003


def cell_at(q: int, r: int) -> int:
    return q * _STRIDE + r


def axial(cell: int) -> tuple[int, int]:
    q, r = divmod(cell + _STRIDE // 2, _STRIDE)
    return q, r - _STRIDE // 2


def turned(cell: int, turns: int) -> int:
    """Clockwise about cell 0, in sixths of a turn."""
    q, r = axial(cell)
    for _ in range(turns):
        q, r = -r, q + r
    return cell_at(q, r)


# The step across each edge, clockwise from the top.
STEPS = tuple(cell_at(q, r) for q, r in hexgrid.STEPS)
