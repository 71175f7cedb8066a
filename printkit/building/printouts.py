"""The short list of what to print, on which paper, and how."""

from typing import Any, NamedTuple, Self

from printkit.building.stacks import Stack


class _Listed(NamedTuple):
    path: str
    kind: str
    lang: str
    stock: str
    sheets: int
    pieces: int
    duplex: str


class Printout(_Listed):
    """One PDF to put on paper. `kind` is a stack's, or `booklet`; `duplex` is one of the duplex modes.

    It unpacks and compares without `paper`, which names the paper's size.
    """

    paper: str = ""

    def __new__(cls, *values: Any, paper: str = "", **named: Any) -> Self:
        printout = super().__new__(cls, *values, **named)
        printout.paper = paper
        return printout

    def _asdict(self) -> dict[str, Any]:
        return {**super()._asdict(), "paper": self.paper}

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**{**self._asdict(), **changes})


def stack_printout(stack: Stack) -> Printout:
    sheets, duplex = len(stack.sheets), stack.duplex
    glued_down = stack.stock in ("board", "sticker")
    if (
        duplex in ("long", "short")
        and not stack.is_single
        and (glued_down or stack.options.marks == "cricut")
    ):
        # Such a sheet's back is hidden or cannot be printed, so the backs need a sheet of their own.
        sheets, duplex = 2 * sheets, "none"
    return Printout(
        f"{stack.name}.pdf",
        stack.kind,
        stack.lang,
        stack.stock,
        sheets,
        stack.piece_count,
        duplex,
        paper=stack.paper,
    )
