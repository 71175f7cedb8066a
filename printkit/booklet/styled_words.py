"""The pieces' markup in a booklet: `[words]{NAME}` is set, and the marks of `[markup]` are named."""

import re
from collections.abc import Iterator
from itertools import groupby

from markdown_it.token import Token
from msgspec.structs import replace

from printkit.layers.assets import Assets
from printkit.layers.frames import Frame
from printkit.layers.holder import rect_shape
from printkit.layers.reader import LayerReader
from printkit.layers.text_markup import word_style
from printkit.text.spans import WordStyle

_STYLED = re.compile(r"\[([^\[\]]*)\]\{([\w-]+)\}")
# Any other entry of [markup] may be meant as an ordinary word.
_MARK = re.compile(r"[{\[@%]\w")


def typed_text(words: list[Token]) -> str:
    """With one character for each token that is not plain text."""
    return "".join(word.content if word.type == "text" else "\0" for word in words)


class StyledWords:
    def __init__(self, assets: Assets, where: str) -> None:
        self._layer = LayerReader(assets, Frame.of(rect_shape(1, 1)), {}, where, ())
        self._marks = [key for key in assets.design.written.markup if _MARK.match(key)]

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
