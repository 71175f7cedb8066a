"""Parses a booklet's Markdown into blocks."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from markdown_it.token import Token

from printkit.booklet.blocks import (
    Block,
    Callout,
    Cell,
    Definition,
    Divider,
    Figures,
    Heading,
    LineFault,
    LineWarning,
    Listing,
    Table,
    back_cover_at,
    plain_paragraph,
)
from printkit.booklet.dialects import plain_markdown
from printkit.booklet.inline import DEEPEST, InlineReader, with_attributes
from printkit.booklet.inserts import Part
from printkit.core.errors import shorten, suggest

CALLOUTS = ("note", "tip", "example", "important", "warning", "caution")
_CALLOUT = re.compile(r"\[!(\w+)\]\s*")
_ALIGNS = {"text-align:center": "center", "text-align:right": "end"}
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class BlockReader:
    """Reads one text. `phrase` gives the title of a call-out that has none of its own."""

    def __init__(self, inline: InlineReader, phrase: Callable[[str], str]) -> None:
        self._inline = inline
        self._phrase = phrase
        self._lines: list[str] = []
        # In reverse, so that the next token is popped from the end.
        self._tokens: list[Token] = []
        self._footnotes: tuple[Block, ...] = ()

    def read(self, text: str) -> tuple[Block, ...]:
        """Raises `LineFault`."""
        text = plain_markdown(text)
        self._lines = text.split("\n")
        found: dict[str, Any] = {}
        tokens = self._inline.parser.parse(text, found)
        for label, number in found.get("footnotes", {}).get("refs", {}).items():
            if number < 0:
                mark = f"[^{label[1:]}]"
                line = text.count("\n", 0, text.find(f"{mark}:"))
                self._inline.unsupported.setdefault("is left out, since no text refers to it.", (mark, line))
        self._tokens = [token for token in reversed(tokens) if token.type != "footnote_anchor"]
        try:
            blocks = self._blocks()
        except ValueError as error:
            raise LineFault(str(error), self._inline.line) from None
        # Footnotes close the text, before any back cover.
        end = back_cover_at(blocks)
        return (*blocks[:end], *self._footnotes, *blocks[end:])

    def warnings(self) -> Iterator[LineWarning]:
        """About the markup that has been read and is not set."""
        for cause, (markup, line) in self._inline.unsupported.items():
            yield LineWarning(line, f'"{shorten(markup, 40)}" {cause}', "booklet-markup")

    def _children(self) -> Iterator[Token]:
        """The tokens up to the one that closes the open element. The caller reads what each one opens."""
        while self._tokens:
            token = self._tokens.pop()
            if token.nesting < 0:
                return
            if token.map:
                self._inline.line = token.map[0]
            if token.level > DEEPEST:
                raise ValueError(f"lists and quotes nest past the limit of {DEEPEST // 2} levels. Nest less.")
            yield token

    def _blocks(self) -> tuple[Block, ...]:
        blocks: list[Block] = []
        for token in self._children():
            blocks += self._block(token)
        return tuple(blocks)

    def _items(self) -> tuple[tuple[Block, ...], ...]:
        return tuple(self._blocks() for _ in self._children())

    def _words(self) -> list[Token]:
        (inline,) = self._children()
        return inline.children or []

    def _block(self, token: Token) -> Iterator[Block]:
        line = self._inline.line
        match token.type:
            case "paragraph_open":
                yield from self._paragraphs(self._words())
            case "heading_open":
                yield Heading(line, int(token.tag[1]), self._inline.paragraph(self._words()))
            case "bullet_list_open":
                yield Listing(line, None, self._items())
            case "ordered_list_open":
                yield Listing(line, int(token.attrs.get("start", 1)), self._items())
            case "dl_open":
                yield from self._definitions()
            case "blockquote_open":
                yield self._callout()
            case "table_open":
                yield self._table()
            case "footnote_block_open":
                self._footnotes = (Divider(line, "rule"), Listing(line, 1, self._items()))
            case "hr":
                yield Divider(line, "rule")
            case _:
                code = Token("code_inline", "", 0, content=token.content.rstrip())
                yield Callout(line, "note", None, (self._inline.paragraph([code]),))

    def _definitions(self) -> list[Definition]:
        definitions: list[Definition] = []
        for token in self._children():
            if token.type == "dt_open":
                term = self._inline.paragraph(self._words())
                definitions.append(Definition(term.line, term, ()))
            else:
                last = definitions.pop()
                definitions.append(Definition(last.line, last.term, last.blocks + self._blocks()))
        return definitions

    def _callout(self) -> Callout:
        line = self._inline.line
        words: list[Token] = []
        if self._tokens[-1].type == "paragraph_open":
            words = self._tokens[-2].children or []
        found = _CALLOUT.match(words[0].content) if words and words[0].type == "text" else None
        if not found:
            return Callout(line, "note", None, self._blocks())
        kind = found[1].lower()
        if kind not in CALLOUTS:
            raise ValueError(f'there is no call-out "{found[1]}". {suggest(kind, CALLOUTS)}')
        words[0].content = words[0].content[found.end() :]
        end = _end_of_line(words)
        title = self._inline.paragraph(words[:end])
        if not title.spans:
            title = plain_paragraph(self._phrase(kind), line)
        del words[: end + 1]
        return Callout(line, kind, title, self._blocks())

    def _table(self) -> Table:
        line = self._inline.line
        rows = []
        aligns: list[str] = []
        for _section in self._children():
            for _row in self._children():
                rows.append(self._row(aligns))
        has_header = any(isinstance(cell, Figures) or cell.spans for cell in rows[0])
        return Table(line, rows[0] if has_header else None, tuple(rows[1:]), tuple(aligns[: len(rows[0])]))

    def _row(self, aligns: list[str]) -> tuple[Cell, ...]:
        """Adds each cell's alignment to `aligns`."""
        cells = []
        for cell in self._children():
            aligns.append(_ALIGNS.get(str(cell.attrs.get("style")), "start"))
            words = self._words()
            cells.append(self._inline.figures(words) or self._inline.paragraph(words))
        typed = self._lines[self._inline.line].strip(" \t>|")
        if len(_CELL_BORDER.split(typed)) > len(cells):
            raise ValueError("this row has more cells than the table's first row. Remove a |.")
        return tuple(cells)

    def _paragraphs(self, words: list[Token]) -> Iterator[Block]:
        """A paragraph, a row of figures, or several blocks if some of its lines hold blocks of their own."""
        inline = self._inline
        for position, word in enumerate(words):
            inserted = inline.inserts.get(word.content)
            if isinstance(inserted, Part):
                yield from self._paragraphs(words[:position])
                yield from inserted.make(inline.line, inline.read)
                yield from self._paragraphs(words[position + 1 :])
                return
        figures = inline.figures(words)
        if figures:
            yield figures
            return
        for position, word in enumerate(with_attributes(words)):
            # A picture with a size or a side is a figure even among words.
            if word.meta.get("attributes"):
                yield from self._paragraphs(words[:position])
                yield from self._paragraphs([word])
                yield from self._paragraphs(words[position + 1 :])
                return
        paragraph = inline.paragraph(self._without_leading_space(words))
        if paragraph.text or paragraph.pictures or paragraph.links or paragraph.id:
            yield paragraph

    def _without_leading_space(self, words: list[Token]) -> list[Token]:
        """The words after a figure or a page break start a paragraph, and no space should indent it."""
        while words and (words[0].type.endswith("break") or _is_blank(words[0])):
            self._inline.line += words[0].type.endswith("break")
            words = words[1:]
        if words and words[0].type == "text":
            words[0].content = words[0].content.lstrip(" ")
        return words


def _end_of_line(words: list[Token]) -> int:
    for position, word in enumerate(words):
        if word.type.endswith("break"):
            return position
    return len(words)


def _is_blank(word: Token) -> bool:
    return word.type == "text" and not word.content.strip(" ")
