"""A booklet's text as a list of blocks, and the values that its template inserts into them."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from printkit.graphics.scene import Node
from printkit.graphics.text.markup import Span

# A text as a list of blocks. Each `line` counts from 0 in the Markdown that the template produced.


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


# Carries a template's values through Markdown untouched.
#
# Every ASCII character that Markdown could read as markup travels as a private-use stand-in, which unlike a
# backslash also works in code, tables and image addresses, and can be applied twice.


_BASE = 0x10FF00
# `_EDGE` flanks each value, so that an empty one still fills its place between `**` and `**`.
_EDGE, _OPEN, _CLOSE = (chr(_BASE + 128 + offset) for offset in range(3))
_HIDE = {code: _BASE + code for code in range(128) if not chr(code).isalpha()}
_REVEAL = {hidden: code for code, hidden in _HIDE.items()} | {ord(_EDGE): None}

STAND_INS = f"{chr(_BASE)}-{_EDGE}"
REFERENCE = f"{_OPEN}[{STAND_INS}]+{_CLOSE}"


class Markdown(str):
    """A value that is meant to be read as Markdown."""


def protect(text: str) -> str:
    return _EDGE + text.translate(_HIDE) + _EDGE


def restore(text: str) -> str:
    return text.translate(_REVEAL)


class Inserts:
    """The values that are not text, each standing in the Markdown as a reference."""

    def __init__(self) -> None:
        self._things: dict[str, Picture | Divider] = {}

    def add(self, thing: Picture | Divider) -> str:
        reference = _OPEN + str(len(self._things)).translate(_HIDE) + _CLOSE
        self._things[reference] = thing
        return reference

    def get(self, reference: str) -> Picture | Divider | None:
        return self._things.get(reference.strip(_EDGE))

    def split(self, text: str) -> list[str | Picture | Divider]:
        return [self.get(part) or part for part in re.split(f"({REFERENCE})", text) if part]
