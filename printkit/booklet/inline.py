"""Reads the words within a block of Markdown: emphasis, styles, icons, pictures and links."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from msgspec.structs import replace

from printkit.booklet.blocks import Figures, Link, Paragraph, Picture
from printkit.booklet.dialects import unsupported_markup
from printkit.booklet.inserts import STAND_INS, Inserts, Part, protect, restore, typed_ends
from printkit.booklet.pictures import Pictures, text_layer_reader
from printkit.core import units
from printkit.faces.drawing import RenderContext
from printkit.faces.layers.text_markup import word_style
from printkit.graphics.text.markup import Span, WordStyle
from printkit.language.booklet_ids import ID_MARK, SOURCE_MARK

# The most levels of tokens. A list takes two for each of its own.
DEEPEST = 40

_STYLED = re.compile(r"\[([^\[\]]*)\]\{([\w-]+)\}")
# Any other entry of [markup] may be meant as an ordinary word.
_MARK = re.compile(r"[{\[@%]\w")
_NAME = rf"[\w{STAND_INS}-]"
# As on pieces: a name with a letter in it, or a number that is no part of a time such as 10:30:00.
_ICON = re.compile(rf":((?={_NAME}{{0,99}}?[^\W\d_]){_NAME}{{1,100}}|(?<!{_NAME}:)\d+(?!:{_NAME})):")
# Digits that belong to a Latin word, as in A4, stay as they are.
_TYPED_NUMBER = re.compile(r"(?<![A-Za-z0-9])[0-9]+(?![A-Za-z0-9])")
_LINE_BREAK = re.compile(r"<br ?/?>", re.I)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# What may stand between the pictures of one row. Pandoc ends a picture's line with a backslash.
_ARROWS = ("->", "→", "←")
_FILLERS = ("", "\\")
_ID = re.compile(rf"\s*\{{([{ID_MARK}{SOURCE_MARK}])([^{{}}]*)\}}")
_ATTRIBUTES = re.compile(rf"\{{\s*((?:[.{ID_MARK}]\w|[\w-]+=)[^{{}}]*)\}}")
_SCHEME = re.compile(r"\A(?:https?://|mailto:)", re.I)


class _Parser(MarkdownIt):
    """An address is a file's name or a picture's placeholder, and is never followed."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


@cache
def parser(quotes: str) -> MarkdownIt:
    """Escaped characters stay tokens of their own, so that an escaped colon starts no icon."""
    options = {"html": False, "typographer": True, "quotes": quotes, "maxNesting": DEEPEST + 10}
    made = _Parser("commonmark", options).use(footnote_plugin).use(deflist_plugin)
    return made.enable(["table", "smartquotes"]).disable("text_join")


class _Draft:
    """A paragraph that is being read, and what holds at its end."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.lines: list[int] = []
        self.pictures: dict[str, Picture] = {}
        self.links: list[Link] = []
        # What follows each of the two marks of an id.
        self.names = {ID_MARK: "", SOURCE_MARK: ""}
        self.emphasis = {"strong": 0, "em": 0}
        self.style = WordStyle()
        self.link = 0

    def add_text(self, text: str, line: int) -> None:
        if text:
            bold, italic = self.emphasis["strong"] > 0, self.emphasis["em"] > 0
            self.spans.append(Span(text, bold=bold, italic=italic, style=self.style, link=self.link))
            self.lines.append(line)

    def add_icon(self, picture: Picture, line: int) -> None:
        name = str(len(self.pictures))
        self.pictures[name] = picture
        self.spans.append(Span("", icon=name, aspect=picture.width / picture.height, link=self.link))
        self.lines.append(line)

    def is_address(self, text: str) -> bool:
        """Is this the address of the link that is open, whose digits must stay as they are?"""
        return bool(self.link and text) and shows_address(restore(text), self.links[-1].address)

    def finished(self, line: int) -> Paragraph:
        return Paragraph(
            line,
            tuple(self.spans),
            self.pictures,
            tuple(self.lines),
            tuple(self.links),
            id=restore(self.names[ID_MARK]).partition(" ")[0],
            source_title=restore(self.names[SOURCE_MARK]),
            source_ends=typed_ends(self.names[SOURCE_MARK]),
        )


class InlineReader:
    """Turns a block's tokens into a paragraph or a row of figures. Its faults are `ValueError`s."""

    def __init__(self, context: RenderContext, where: str, inserts: Inserts, pictures: Pictures) -> None:
        self.inserts = inserts
        self.parser = parser(context.language.quotes)
        # The line that is being read.
        self.line = 0
        # For each message about markup that is not set, the first such markup and its line.
        self.unsupported: dict[str, tuple[str, int]] = {}
        self._language = context.language
        self._pictures = pictures
        self._layer = text_layer_reader(context, where)
        self._piece_marks = [key for key in context.design.written.markup if _MARK.match(key)]

    def read(self, markdown: str) -> Paragraph:
        """One paragraph from its text, which stands on the current line."""
        line = self.line
        paragraph = self.paragraph(self.parser.parseInline(markdown)[0].children or [])
        self.line = line
        return paragraph

    def paragraph(self, words: list[Token]) -> Paragraph:
        first_line = self.line
        draft = _Draft()
        words = self._with_styles(with_attributes(words))
        self._note_unsupported(_typed_text(words))
        for position, word in enumerate(words):
            if word.tag in draft.emphasis:
                draft.emphasis[word.tag] += word.nesting
            elif word.type.endswith("break"):
                self.line += 1
                draft.add_text(" " if word.type == "softbreak" else "\n", self.line)
            elif word.type == "image":
                draft.add_icon(self._image(word), self.line)
            elif word.type == "style":
                draft.style = word.meta["style"]
            elif word.type == "footnote_ref":
                draft.add_text(self._footnote_mark(word.meta["id"] + 1), self.line)
            elif word.type == "link_open":
                draft.links.append(Link(restore(str(word.attrs["href"])), self.line))
                draft.link = len(draft.links)
            elif word.type == "link_close":
                if words[position - 1].type == "link_open":
                    # A link without words gets them later, and needs a span to hold them.
                    draft.spans.append(Span("", link=draft.link))
                    draft.lines.append(self.line)
                draft.link = 0
            elif word.type == "code_inline" or draft.is_address(word.content):
                self._add_words(draft, protect(word.content))
            else:
                self._add_words(draft, word.content)
        return draft.finished(first_line)

    def figures(self, words: list[Token]) -> Figures | None:
        """The pictures, if there are no words beside them."""
        first_line = self.line
        pictures: list[Picture] = []
        captions: list[Paragraph] = []
        attributes: dict[str, str] = {}
        steps = False
        for word in with_attributes(words):
            if word.type.endswith("break"):
                self.line += 1
            if word.type == "image":
                own = word.meta.get("attributes", {})
                attributes |= own
                pictures.append(self._sized(self._image(word), own))
                # Parsed again, since the parser curls no quotes inside an image.
                captions.append(replace(self.read(word.content), id=own.get("id", "")))
                self.line += word.content.count("\n")
                continue
            for part in self.inserts.split(word.content):
                if isinstance(part, Picture):
                    pictures.append(part)
                    captions.append(Paragraph(first_line, ()))
                elif isinstance(part, str) and restore(part).strip() in _ARROWS:
                    steps = True
                elif not isinstance(part, str) or restore(part).strip() not in _FILLERS:
                    self.line = first_line
                    return None
        if not pictures:
            return None
        side = next((name for name in ("start", "end") if f".{name}" in attributes), "")
        is_exact = "width" in attributes or "height" in attributes
        return Figures(first_line, tuple(pictures), tuple(captions), steps, side, is_exact)

    def _sized(self, picture: Picture, attributes: dict[str, str]) -> Picture:
        for name in attributes:
            if name not in ("width", "height", "id", ".start", ".end"):
                message = "does nothing after a picture. Use width, height, .start or .end."
                self.unsupported.setdefault(message, (name, self.line))
        width, height = attributes.get("width"), attributes.get("height")
        if width and width.endswith(("%", "٪")):
            share = units.fraction(width)
            if not share:
                raise ValueError("a picture's size must be above 0. Make it larger.")
            return replace(picture, share=share)
        return self._pictures.picture(picture, width=_length(width), height=_length(height))

    def _image(self, word: Token) -> Picture:
        address = str(word.attrs["src"])
        inserted = self.inserts.get(address)
        if isinstance(inserted, Picture):
            return inserted
        picture = self._pictures.picture(restore(address))
        return replace(picture, label=restore(word.content) or picture.label)

    def _footnote_mark(self, number: int) -> str:
        """The bundled font raises only Latin digits."""
        shown = self._language.show(number)
        return shown.translate(_RAISED) if shown.isascii() else f"\xa0({shown})"

    def _add_words(self, draft: _Draft, text: str) -> None:
        for mark, name in _ID.findall(text):
            draft.names[mark] = name
        # What is left of a mark stands in code, and is meant to print.
        text = _ID.sub("", text).replace(ID_MARK, "#")
        for part in self.inserts.split(text):
            if isinstance(part, Part):
                raise ValueError(f"{part.name} must stand alone. Put it on a line of its own.")
            if isinstance(part, Picture):
                draft.add_icon(part, self.line)
                continue
            for position, piece in enumerate(_ICON.split(_LINE_BREAK.sub("\n", part))):
                if position % 2:
                    draft.add_icon(self._pictures.icon(restore(piece), draft.style.color), self.line)
                else:
                    localized = _TYPED_NUMBER.sub(lambda found: self._language.localize(found[0]), piece)
                    draft.add_text(restore(localized), self.line)

    def _with_styles(self, words: list[Token]) -> list[Token]:
        """With a `style` token in place of each end of `[words]{NAME}`. The booklet's own type size holds."""
        matches = list(_STYLED.finditer(_typed_text(words)))
        if not matches:
            return words
        # One entry for each character of the typed text.
        entries: list[str | Token] = []
        for word in words:
            entries += word.content if word.type == "text" else [word]
        for found in reversed(matches):
            style = word_style(self._layer, found[2], 1)
            if style:
                entries[found.end(1) : found.end()] = [_style_token(WordStyle())]
                entries[found.start()] = _style_token(replace(style, scale=None, underline=None))
        for finding in self._layer.findings:
            self._layer.context.note(finding)
        tokens: list[Token] = []
        for is_text, run in groupby(entries, lambda entry: isinstance(entry, str)):
            if is_text:
                tokens.append(Token("text", "", 0, content="".join(map(str, run))))
            else:
                tokens += (entry for entry in run if isinstance(entry, Token))
        return tokens

    def _note_unsupported(self, typed: str) -> None:
        for markup, message in (*unsupported_markup(typed), *self._marks_of_pieces(typed)):
            self.unsupported.setdefault(message, (restore(markup.replace("\0", "")), self.line))

    def _marks_of_pieces(self, typed: str) -> Iterator[tuple[str, str]]:
        for mark in self._piece_marks:
            if mark in typed:
                yield mark, "prints as typed, since [markup] is for the pieces. Write what it stands for."


def with_attributes(words: list[Token]) -> list[Token]:
    """Moves each `{width=40% .end}` that follows a picture out of the text, and into the picture's token."""
    for position, image in enumerate(words):
        if image.type != "image" or "attributes" in image.meta:
            continue
        # Pandoc may break the line between two attributes.
        following = words[position + 1 : position + 4]
        if [word.type for word in following] != ["text", "softbreak", "text"] or "}" in following[0].content:
            following = [word for word in following[:1] if word.type == "text"]
        found = _ATTRIBUTES.match(" ".join(word.content for word in following))
        if found:
            image.meta["attributes"] = _read_attributes(restore(found[1]))
            for word in following:
                word.content = ""
            following[-1].content = found.string[found.end() :]
    return words


def shows_address(words: str, address: str) -> bool:
    """Are a link's words just its address?"""
    return _SCHEME.sub("", words.strip()).rstrip("/") == _SCHEME.sub("", address).rstrip("/")


def _read_attributes(text: str) -> dict[str, str]:
    attributes = {}
    for word in text.replace(ID_MARK, "id=").split():
        name, _, value = word.partition("=")
        attributes[name] = value.strip("\"'“”„«»‘’‚‹›")
    return attributes


def _length(text: str | None) -> str | None:
    """Editors that write pixels count 96 to the inch."""
    if text and text.endswith("px"):
        return f"{units.number(text.removesuffix('px')) / 96}in"
    return text


def _typed_text(words: list[Token]) -> str:
    """With one character for each token that is not plain text."""
    return "".join(word.content if word.type == "text" else "\0" for word in words)


def _style_token(style: WordStyle) -> Token:
    return Token("style", "", 0, meta={"style": style})
