"""Shares a width among columns, as a browser does for a table."""

from collections.abc import Sequence


def shared_by_need(room: float, leasts: Sequence[float], wanted: Sequence[float]) -> list[float]:
    """Widths that fill the room: each gets its least, and the same share of what more it wants."""
    if sum(wanted) == sum(leasts):
        return [least * room / sum(leasts) for least in leasts]
    share = (room - sum(leasts)) / (sum(wanted) - sum(leasts))
    return [least + (width - least) * share for least, width in zip(leasts, wanted, strict=True)]
