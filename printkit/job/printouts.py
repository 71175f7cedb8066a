"""The short list of what to print, on which paper, and how."""

from typing import NamedTuple

from printkit.job.stacks import Stack


class Printout(NamedTuple):
    """One PDF to put on paper. `kind` is a stack's, or `booklet`; `duplex` is one of the duplex modes."""

    path: str
    kind: str
    lang: str
    stock: str
    sheets: int
    pieces: int
    duplex: str


def stack_printout(stack: Stack) -> Printout:
    sheets, duplex = len(stack.sheets), stack.duplex
    glued_down = stack.stock in ("board", "sticker")
    if duplex in ("long", "short") and (glued_down or stack.options.marks == "cricut"):
        # Such a sheet's back is hidden or cannot be printed, so the backs need a sheet of their own.
        sheets, duplex = 2 * sheets, "none"
    return Printout(
        f"{stack.name}.pdf", stack.kind, stack.lang, stack.stock, sheets, len(stack.pieces), duplex
    )
