"""A booklet's text as a list of blocks. Each `line` counts from 0 in the Markdown that the template gave."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from printkit.graphics.scene import Node
from printkit.graphics.text.markup import Span


class LineFault(ValueError):
    """A fault in one block. `Manuscript.located` turns its line into one of the source file."""

    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


class LineWarning(NamedTuple):
    """A warning about one line, which the manuscript reports as a finding."""

    line: int
    message: str
    code: str


class Picture(Struct, frozen=True, eq=False):
    """A drawing with its top left at 0, 0."""

    node: Node
    width: float
    height: float
    # The size that the author chose, if any: a multiple of its own, or a share of the column's width.
    scale: float | None = None
    # The art file, if the drawing is one.
    file: str | None = None
    share: float | None = None
    # What a screen reader says for it.
    label: str = ""


class Link(Struct, frozen=True):
    """Where some words lead. `address` is as it was typed."""

    address: str
    line: int
    # For a link within the booklet: the anchor that it names, and that anchor's page once it is known.
    target: str = ""
    page: int | None = None


class Anchor(NamedTuple):
    """A named point in a paragraph, whose page can be asked for."""

    name: str
    letters_before: int = 0


class Paragraph(Struct, frozen=True):
    """Words in one or more styles. Headings, captions and cells hold their words as paragraphs too."""

    line: int
    spans: tuple[Span, ...]
    # What each icon among the spans shows.
    pictures: dict[str, Picture] = {}
    # The line of each span.
    lines: tuple[int, ...] = ()
    # A span's `link` counts these from 1.
    links: tuple[Link, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    # The name that `{#id}` gives it.
    id: str = ""
    # In a translation made from a PO file: the words of the heading or term in the first language.
    source_title: str = ""
    # If that title holds values: its typed words before the first of them, and after the last.
    source_ends: tuple[str, str] = ("", "")

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans if not span.icon).strip()


class Heading(Struct, frozen=True):
    """`level` is 1 for a chapter."""

    line: int
    level: int
    title: Paragraph


class Figures(Struct, frozen=True):
    """Pictures side by side, each over its caption."""

    line: int
    pictures: tuple[Picture, ...]
    captions: tuple[Paragraph, ...]
    # Are there arrows between them?
    steps: bool = False
    # "start" or "end" if they stand at that side, with the text that follows beside them.
    side: str = ""
    # Do they keep their size, rather than grow or shrink to fill the page?
    is_exact: bool = False
    # Do they take several rows, rather than shrink to fit in one?
    wraps: bool = False


class Listing(Struct, frozen=True):
    """A list. `first` is its first number, or None for bullets. `letters` stand in place of numbers."""

    line: int
    first: int | None
    items: "tuple[tuple[Block, ...], ...]"
    letters: tuple[str, ...] = ()


Cell = Paragraph | Figures


class Table(Struct, frozen=True):
    """`aligns` has "start", "center" or "end" for each column."""

    line: int
    header: tuple[Cell, ...] | None
    rows: tuple[tuple[Cell, ...], ...]
    aligns: tuple[str, ...]
    # Is each column but the last only as wide as it needs to be?
    is_key: bool = False


class Callout(Struct, frozen=True):
    """Blocks on a tinted panel. `kind` is such as "tip" or "warning"."""

    line: int
    kind: str
    title: Paragraph | None
    blocks: "tuple[Block, ...]"


class Definition(Struct, frozen=True):
    """An entry of a glossary."""

    line: int
    term: Paragraph
    blocks: "tuple[Block, ...]"


class Entry(Struct, frozen=True):
    """A line of the contents or of the index. `target` is the anchor of its heading or term."""

    title: Paragraph
    target: str
    depth: int = 0
    # For a term: the title and the anchor of each section that uses it.
    sections: tuple[tuple[str, str], ...] = ()
    # The page numbers as they are printed, once they are known.
    pages: Paragraph = Paragraph(0, ())


class Lookup(Struct, frozen=True):
    """The contents, which go `levels` deep, or the index. `references.py` fills in the entries."""

    line: int
    kind: Literal["contents", "index"]
    levels: int = 0
    entries: tuple[Entry, ...] = ()


class Divider(Struct, frozen=True):
    """A rule across the column, a page break, or the start of the back cover."""

    line: int
    kind: Literal["rule", "page", "back"]


Block = Paragraph | Heading | Figures | Listing | Table | Callout | Definition | Lookup | Divider


def plain_paragraph(text: str, line: int = 0) -> Paragraph:
    """Words without any markup."""
    return Paragraph(line, (Span(text),))


def count_letters(text: str) -> int:
    """Letters and digits. Unlike spaces and hyphens, they stay the same when a text is broken into lines."""
    # A tatweel only lengthens the join between two Arabic letters.
    return sum(map(str.isalnum, text)) - text.count("\u0640")


def back_cover_at(blocks: Sequence[Block]) -> int:
    """The position of the divider that starts the back cover, or the end if there is none."""
    for position, block in enumerate(blocks):
        if isinstance(block, Divider) and block.kind == "back":
            return position
    return len(blocks)


def inner_blocks(block: Block) -> Sequence[Block]:
    """What a block holds, in reading order."""
    match block:
        case Heading():
            return [block.title]
        case Figures():
            return block.captions
        case Listing():
            return list(chain(*block.items))
        case Table():
            return list(chain(block.header or (), *block.rows))
        case Callout():
            return [block.title, *block.blocks] if block.title else block.blocks
        case Definition():
            return [block.term, *block.blocks]
    return ()


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Each block and all that is inside it, in reading order."""
    for block in blocks:
        yield block
        yield from walk(inner_blocks(block))


def rebuilt(block: Block, change: Callable[[Block], Block]) -> Block:
    """A copy in which `change` has replaced each block, the innermost first, by one of the same type."""

    def each(blocks: Sequence[Block]) -> tuple[Block, ...]:
        return tuple(rebuilt(inner, change) for inner in blocks)

    match block:
        case Heading():
            block = replace(block, title=change(block.title))
        case Figures():
            block = replace(block, captions=each(block.captions))
        case Listing():
            block = replace(block, items=tuple(map(each, block.items)))
        case Table():
            header = block.header and each(block.header)
            block = replace(block, header=header, rows=tuple(map(each, block.rows)))
        case Callout():
            block = replace(block, title=block.title and change(block.title), blocks=each(block.blocks))
        case Definition():
            block = replace(block, term=change(block.term), blocks=each(block.blocks))
    return change(block)
