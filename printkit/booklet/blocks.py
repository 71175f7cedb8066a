"""A text as a list of blocks. Each `line` counts from 0 in the Markdown that the template produced."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from printkit.scene import Node
from printkit.text.spans import Span


class LineFault(ValueError):
    """A fault in one block. `Manuscript.located` turns its line into one of the source file."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class Picture(Struct, frozen=True, eq=False):
    """A drawing with its top left at 0, 0. `scale` is None unless the author chose a size.

    `file` names the art, if the drawing is a file's.
    """

    node: Node
    width: float
    height: float
    scale: float | None = None
    file: str | None = None


class Paragraph(Struct, frozen=True):
    """`pictures` holds what each icon among the spans shows; `lines`, the line of each span."""

    line: int
    spans: tuple[Span, ...]
    pictures: dict[str, Picture] = {}
    lines: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans if not span.icon).strip()


class Heading(Struct, frozen=True):
    line: int
    level: int
    title: Paragraph


class Figures(Struct, frozen=True):
    """Pictures side by side, each over its caption. `steps` puts arrows between them."""

    line: int
    pictures: tuple[Picture, ...]
    captions: tuple[Paragraph, ...]
    steps: bool = False


class Listing(Struct, frozen=True):
    """A list. `first` is its first number, or None for bullets."""

    line: int
    first: int | None
    items: "tuple[tuple[Block, ...], ...]"


class Table(Struct, frozen=True):
    line: int
    header: tuple[Paragraph | Figures, ...] | None
    rows: tuple[tuple[Paragraph | Figures, ...], ...]
    aligns: tuple[str, ...]


class Callout(Struct, frozen=True):
    line: int
    kind: str
    title: Paragraph | None
    blocks: "tuple[Block, ...]"


class Divider(Struct, frozen=True):
    line: int
    kind: Literal["rule", "page", "back"]


Block = Paragraph | Heading | Figures | Listing | Table | Callout | Divider


def back_cover_at(blocks: Sequence[Block]) -> int:
    """Past the end, if there is none."""
    marks = (at for at, block in enumerate(blocks) if isinstance(block, Divider) and block.kind == "back")
    return next(marks, len(blocks))
