"""The short list of what to print, on which paper, and how."""

from typing import NamedTuple

from printkit.building.stacks import Stack
from printkit.sheets.options import FLIPS


class Printout(NamedTuple):
    """One PDF to put on paper. `kind` is a stack's, or `booklet`; `duplex` is one of the duplex modes."""

    path: str
    kind: str
    lang: str
    stock: str
    sheets: int
    pieces: int
    duplex: str
    paper: str


def stack_printout(stack: Stack) -> Printout:
    """How to print a stack's PDF."""
    sheets, duplex = len(stack.sheets), stack.duplex
    is_two_sided = duplex in FLIPS and not stack.is_single
    if is_two_sided and (stack.stock in ("board", "sticker") or stack.options.marks == "cricut"):
        # Such a sheet's back is glued down or cannot be printed, so the backs need a sheet of their own.
        sheets, duplex = 2 * sheets, "none"
    return Printout(
        path=f"{stack.name}.pdf",
        kind=stack.kind,
        lang=stack.lang,
        stock=stack.stock,
        sheets=sheets,
        pieces=stack.piece_count,
        duplex=duplex,
        paper=stack.paper,
    )
