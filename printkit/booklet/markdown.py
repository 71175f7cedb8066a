"""Parses a booklet's Markdown into blocks."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from msgspec.structs import replace

from printkit.booklet import blocks
from printkit.booklet.blocks import (
    STAND_INS,
    Block,
    Divider,
    Figures,
    Inserts,
    LineFault,
    Paragraph,
    Picture,
    protect,
    restore,
)
from printkit.booklet.pictures import Pictures
from printkit.core.errors import Place, suggest
from printkit.faces.drawing import RenderContext
from printkit.faces.layers.containers import rect_shape
from printkit.faces.layers.frames import Frame
from printkit.faces.layers.reader import LayerReader
from printkit.faces.layers.text_markup import word_style
from printkit.graphics.text.markup import Span, WordStyle
from printkit.language.catalogues import Language
from printkit.language.sentences import FRONT_MATTER

# What other kinds of Markdown add: some of it has a plain spelling, and the rest is named.


_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.S)
# The marks that open a line, as word processors and right-to-left editors leave them.
_OPENING = re.compile(r"^[\u200e\u200f]*((?:[ \t\xa0>]|(?:\d{1,9}[.)]|[-*+•]|#{1,6})[ \t\xa0])+)", re.M)
_TASK = re.compile(r"^([ \t>]*(?:\d{1,9}[.)]|[-*+]) +)\[([ xX])\] ", re.M)
_BOXES = {" ": "☐", "x": "☑", "X": "☑"}
# What prints as typed, and the remedy.
_UNSET = {
    r"~~(?=\S)[^~]+~~": "delete the struck words, or the tildes",
    r"==(?=\S)[^=]+(?<=\S)==": "write **bold**",
    r"<img\b[^<>]*>": "write ![Caption](art/file.png) in place of HTML",
    r"!\[\[[^\[\]]+\]\]": "write ![Caption](art/file.png)",
    r"(?<!!)\[\[[^\[\]]+\]\]|\[TOC\]": "write the words alone",
    r"\[\^[^\]\s]+\]": "give the note on a line that starts [^name]:",
    r"</?(?!img\b|br\b)[a-z][a-z0-9]*(?:\s+[\w-]+=[^<>]*)?\s*/?>": "write Markdown in place of HTML",
    r"\$\$[^$]+\$\$": "write the formula as plain text",
    r"%%[^%]+%%": "write a comment between <!-- and -->",
    r"^(?::::|!!!) ?\w+": "write a call-out as > [!NOTE]",
}


def plain_markdown(text: str) -> str:
    """Without front matter and comments, and with every line where it was."""
    text = FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found[1] else found[0], text)
    text = _OPENING.sub(lambda found: "".join(map(_as_markup, found[1])), text)
    return _TASK.sub(lambda found: f"{found[1]}{_BOXES[found[2]]}\xa0", text)


def _as_markup(mark: str) -> str:
    return str(int(mark)) if mark.isdecimal() else {"\xa0": " ", "•": "-"}.get(mark, mark)


def unset_markup(text: str) -> Iterator[tuple[str, str]]:
    """Each kind of markup in these words that a booklet does not set, and a message about it."""
    for pattern, remedy in _UNSET.items():
        if found := re.search(pattern, text):
            yield found[0], f"prints as typed, marks and all. To change that, {remedy}."


# The pieces' markup in a booklet: `[words]{NAME}` is set, and the marks of `[markup]` are named.


_STYLED = re.compile(r"\[([^\[\]]*)\]\{([\w-]+)\}")
# Any other entry of [markup] may be meant as an ordinary word.
_MARK = re.compile(r"[{\[@%]\w")


def typed_text(words: list[Token]) -> str:
    """With one character for each token that is not plain text."""
    return "".join(word.content if word.type == "text" else "\0" for word in words)


class StyledWords:
    def __init__(self, context: RenderContext, where: str) -> None:
        self._layer = LayerReader(context, Frame.of(rect_shape(1, 1)), {}, Place(where), ())
        self._marks = [key for key in context.design.written.markup if _MARK.match(key)]

    def marked(self, words: list[Token]) -> list[Token]:
        """With a `style` token in place of each bracket. The booklet's own type size holds."""
        if not (matches := list(_STYLED.finditer(typed_text(words)))):
            return words
        units: list[str | Token] = []
        for word in words:
            units += word.content if word.type == "text" else [word]
        for found in reversed(matches):
            if style := word_style(self._layer, found[2], 1):
                units[found.end(1) : found.end()] = [Token("style", "", 0, meta={"style": WordStyle()})]
                style = replace(style, scale=None, underline=None)
                units[found.start()] = Token("style", "", 0, meta={"style": style})
        for finding in self._layer.findings:
            self._layer.context.note(finding)
        tokens: list[Token] = []
        for is_text, run in groupby(units, lambda unit: isinstance(unit, str)):
            if is_text:
                tokens.append(Token("text", "", 0, content="".join(map(str, run))))
            else:
                tokens += (unit for unit in run if isinstance(unit, Token))
        return tokens

    def unset(self, text: str) -> Iterator[tuple[str, str]]:
        message = "prints as typed, since [markup] is for the pieces. Write what it stands for."
        return ((mark, message) for mark in self._marks if mark in text)


# Markdown → blocks.


CALLOUTS = ("note", "tip", "example", "important", "warning", "caution")
_CALLOUT = re.compile(r"\[!(\w+)\]\s*")
_NAME = rf"[\w{STAND_INS}-]"
# As on pieces: a name with a letter in it, or a number that is no part of a time such as 10:30:00.
_ICON = re.compile(rf":((?={_NAME}{{0,99}}?[^\W\d_]){_NAME}{{1,100}}|(?<!{_NAME}:)\d+(?!:{_NAME})):")
# Digits that belong to a Latin word, as in A4, stay as they are.
_TYPED_NUMBER = re.compile(r"(?<![A-Za-z0-9])[0-9]+(?![A-Za-z0-9])")
_LINE_BREAK = re.compile(r"<br ?/?>", re.I)
_ARROWS = ("->", "→", "←")
_ALIGNS = {"text-align:center": "center", "text-align:right": "end"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_DEEPEST = 40


class _Parser(MarkdownIt):
    """An address is a file's name or a picture's reference, and is never followed."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


@cache
def _parser(quotes: str) -> MarkdownIt:
    """Escaped characters stay tokens of their own, so that an escaped colon starts no icon."""
    options = {"html": False, "typographer": True, "quotes": quotes, "maxNesting": _DEEPEST + 10}
    parser = _Parser("commonmark", options).use(footnote_plugin)
    return parser.enable(["table", "smartquotes"]).disable("text_join")


class Reader:
    """`phrase` gives the title of a call-out that has none of its own."""

    def __init__(
        self,
        language: Language,
        inserts: Inserts,
        pictures: Pictures,
        phrase: Callable[[str], str],
        styled: StyledWords,
    ) -> None:
        self._styled = styled
        self._language, self._inserts, self._pictures, self._phrase = language, inserts, pictures, phrase
        self._line = 0
        # For each message about markup that is not set, the first such markup and its line.
        self.unset: dict[str, tuple[str, int]] = {}

    def read(self, text: str) -> tuple[Block, ...]:
        text = plain_markdown(text)
        self._lines = text.split("\n")
        # Reversed, so that the next token is popped from the end.
        found: dict[str, Any] = {}
        tokens = _parser(self._language.quotes).parse(text, found)
        for label, number in found.get("footnotes", {}).get("refs", {}).items():
            if number < 0:
                mark = f"[^{label[1:]}]"
                line = text.count("\n", 0, text.find(f"{mark}:"))
                self.unset.setdefault("is left out, since no text refers to it.", (mark, line))
        self._tokens = [token for token in reversed(tokens) if token.type != "footnote_anchor"]
        self._notes: tuple[Block, ...] = ()
        try:
            read = self._blocks()
        except ValueError as error:
            raise LineFault(str(error), self._line) from None
        # Footnotes close the text, before any back cover.
        end = blocks.back_cover_at(read)
        return (*read[:end], *self._notes, *read[end:])

    def _next(self) -> Token | None:
        """The next token, or None where the open element closes."""
        token = self._tokens.pop() if self._tokens else None
        if token is None or token.nesting < 0:
            return None
        self._line = token.map[0] if token.map else self._line
        if token.level > _DEEPEST:
            raise ValueError(f"lists and quotes nest past the limit of {_DEEPEST // 2} levels. Nest less.")
        return token

    def _blocks(self) -> tuple[Block, ...]:
        return tuple(block for token in iter(self._next, None) for block in self._block(token))

    def _inline(self) -> list[Token]:
        (inline,) = iter(self._next, None)
        return inline.children or []

    def _block(self, token: Token) -> Iterator[Block]:
        line = self._line
        match token.type:
            case "paragraph_open":
                yield from self._paragraphs(self._inline())
            case "heading_open":
                yield blocks.Heading(line, int(token.tag[1]), self._paragraph(self._inline()))
            case "bullet_list_open" | "ordered_list_open":
                first = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
                yield blocks.Listing(line, first, tuple(self._blocks() for _ in iter(self._next, None)))
            case "blockquote_open":
                yield self._callout()
            case "table_open":
                yield self._table()
            case "footnote_block_open":
                notes = tuple(self._blocks() for _ in iter(self._next, None))
                self._notes = (Divider(line, "rule"), blocks.Listing(line, 1, notes))
            case "hr":
                yield Divider(line, "rule")
            case _:
                code = self._paragraph([Token("code_inline", "", 0, content=token.content.rstrip())])
                yield blocks.Callout(line, "note", None, (code,))

    def _callout(self) -> blocks.Callout:
        line, kind, title = self._line, "note", None
        words = self._tokens[-2].children if self._tokens[-1].type == "paragraph_open" else None
        if words and words[0].type == "text" and (found := _CALLOUT.match(words[0].content)):
            kind = found[1].lower()
            if kind not in CALLOUTS:
                raise ValueError(f'there is no call-out "{found[1]}". {suggest(kind, CALLOUTS)}')
            words[0].content = words[0].content[found.end() :]
            end = next((at for at, word in enumerate(words) if word.type.endswith("break")), len(words))
            title = self._paragraph(words[:end])
            title = title if title.spans else Paragraph(line, (Span(self._phrase(kind)),))
            del words[: end + 1]
        return blocks.Callout(line, kind, title, self._blocks())

    def _table(self) -> blocks.Table:
        line, rows, aligns = self._line, [], []
        for _section in iter(self._next, None):
            for _row in iter(self._next, None):
                cells = []
                for cell in iter(self._next, None):
                    aligns.append(_ALIGNS.get(str(cell.attrs.get("style")), "start"))
                    words = self._inline()
                    cells.append(self._figures(words) or self._paragraph(words))
                if len(re.split(r"(?<!\\)\|", self._lines[self._line].strip(" \t>|"))) > len(cells):
                    raise ValueError("this row has more cells than the table's first row. Remove a |.")
                rows.append(tuple(cells))
        titled = any(isinstance(cell, Figures) or cell.spans for cell in rows[0])
        return blocks.Table(line, rows[0] if titled else None, tuple(rows[1:]), tuple(aligns[: len(rows[0])]))

    def _paragraphs(self, words: list[Token]) -> Iterator[Block]:
        """A line that holds only a page break parts a paragraph."""
        for at, word in enumerate(words):
            if isinstance(divider := self._inserts.get(word.content), Divider):
                yield from self._paragraphs(words[:at])
                yield replace(divider, line=self._line)
                yield from self._paragraphs(words[at + 1 :])
                return
        block = self._figures(words) or self._paragraph(words)
        if isinstance(block, Figures) or block.text or block.pictures:
            yield block

    def _figures(self, words: list[Token]) -> Figures | None:
        """Pictures with no words beside them."""
        shown: list[tuple[Picture, Paragraph]] = []
        steps, first = False, self._line
        for word in words:
            self._line += word.type.endswith("break")
            if word.type == "image":
                shown.append((self._image(word), self._caption(word)))
                continue
            for part in self._inserts.split(word.content):
                if isinstance(part, Picture):
                    shown.append((part, Paragraph(first, ())))
                elif isinstance(part, str) and restore(part).strip() in ("", *_ARROWS):
                    steps = steps or bool(restore(part).strip())
                else:
                    self._line = first
                    return None
        captions = tuple(caption for _, caption in shown)
        return Figures(first, tuple(each for each, _ in shown), captions, steps) if shown else None

    def _caption(self, image: Token) -> Paragraph:
        """Parsed again, since the parser curls no quotes inside an image."""
        inline = _parser(self._language.quotes).parseInline(image.content)[0]
        return self._paragraph(inline.children or [])

    def _image(self, word: Token) -> Picture:
        address = str(word.attrs["src"])
        found = self._inserts.get(address)
        return found if isinstance(found, Picture) else self._pictures.picture(restore(address))

    def _paragraph(self, words: list[Token]) -> Paragraph:
        spans: list[Span] = []
        pictures: dict[str, Picture] = {}
        depth, first, lines = {"strong": 0, "em": 0}, self._line, list[int]()
        style = WordStyle()
        for part in self._parts(self._styled.marked(words), depth):
            if isinstance(part, Divider):
                raise ValueError("a page break must stand alone. Put it on a line of its own.")
            if isinstance(part, WordStyle):
                style = part
            elif isinstance(part, Picture):
                name = str(len(pictures))
                pictures[name] = part
                spans.append(Span("", icon=name, aspect=part.width / part.height))
            elif text := restore(part):
                spans.append(Span(text, bold=depth["strong"] > 0, italic=depth["em"] > 0, style=style))
            lines += [self._line] * (len(spans) - len(lines))
        return Paragraph(first, tuple(spans), pictures, tuple(lines))

    def _parts(
        self, words: list[Token], depth: dict[str, int]
    ) -> Iterator[str | Picture | Divider | WordStyle]:
        """`depth` follows the emphasis that is open at each part."""
        address = ""
        typed = typed_text(words)
        for markup, message in (*unset_markup(typed), *self._styled.unset(typed)):
            self.unset.setdefault(message, (restore(markup.replace("\0", "")), self._line))
        for word in words:
            if word.tag in depth:
                depth[word.tag] += word.nesting
            elif word.type.endswith("break"):
                self._line += 1
                yield " " if word.type == "softbreak" else "\n"
            elif word.type == "image":
                yield self._image(word)
            elif word.type == "style":
                yield word.meta["style"]
            elif word.type == "footnote_ref":
                number = self._language.show(word.meta["id"] + 1)
                yield number.translate(_RAISED) if number.isascii() else f"\xa0({number})"
            elif word.type == "link_open":
                address = "" if word.markup == "autolink" else str(word.attrs["href"])
            elif word.type == "link_close":
                # Paper cannot be clicked.
                yield f" ({address})" if address and not address.startswith("#") else ""
            else:
                text = protect(word.content) if word.type == "code_inline" else word.content
                for part in self._inserts.split(text):
                    yield from self._typed(part) if isinstance(part, str) else (part,)

    def _typed(self, text: str) -> Iterator[str | Picture]:
        for at, part in enumerate(_ICON.split(_LINE_BREAK.sub("\n", text))):
            if at % 2:
                yield self._pictures.icon(restore(part))
            else:
                yield _TYPED_NUMBER.sub(lambda found: self._language.localize(found[0]), part)
