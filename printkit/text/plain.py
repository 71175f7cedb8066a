"""The quick way to set most cards: left-to-right words in one font, broken only at spaces."""

import re

from printkit.text.direction import RIGHT_TO_LEFT
from printkit.text.lines import Fragment, Line
from printkit.text.looks import Vocabulary
from printkit.text.shaping import CACHED_WORDS, INVISIBLE, shape
from printkit.text.words import CLINGING, split_words

# Visible ASCII, but for the hyphen and the slash, at which a word may break.
_SIMPLE = re.compile("[!-,.0-~]+")


class NotPlain(Exception):
    """The text needs a full `ShapedParagraph`."""


class PlainWords(dict[str, tuple[str, float]]):
    """The glyphs and advance of each word in one style. Asking for any other word raises `NotPlain`."""

    def __init__(self, vocabulary: Vocabulary, lang: str) -> None:
        self._vocabulary, self._lang, self.pen = vocabulary, lang, vocabulary.pen
        self.space = shape(self.pen.font, " ", lang, False)

    def __missing__(self, word: str) -> tuple[str, float]:
        if len(self) > CACHED_WORDS:
            self.clear()
        if not word or word in CLINGING:
            raise NotPlain
        if _SIMPLE.fullmatch(word) and all(map(self.pen.font.covers, word)):
            self[word] = shape(self.pen.font, word, self._lang, False)
            return self[word]
        if split_words(word) != [word, ""] or word[-1] in "№§":
            raise NotPlain
        if RIGHT_TO_LEFT.search(word) or INVISIBLE.search(word):
            raise NotPlain
        pieces = self._vocabulary.pieces(word, "", "")
        if len(pieces) != 1 or pieces[0].pen is not self.pen:
            raise NotPlain
        self[word] = pieces[0].glyphs, pieces[0].advance
        return self[word]


class PlainParagraph:
    """Gives the same lines as `ShapedParagraph`, several times sooner."""

    __slots__ = ("_advances", "_glyphs", "_style", "_words")

    def __init__(self, text: str, style: PlainWords) -> None:
        self._style = style
        self._words = text.split(" ")
        self._glyphs, self._advances = zip(*map(style.__getitem__, self._words), strict=True)

    def lines(self, room: float, justify: bool) -> list[Line]:
        (space, gap), pen = self._style.space, self._style.pen
        ends = []
        x = -gap
        for index, advance in enumerate(self._advances):
            if x + gap + advance > room and index:
                ends.append((index, x))
                x = advance
            else:
                x += gap + advance
        ends.append((len(self._words), x))
        lines, start = [], 0
        for end, x in ends:
            piece = Fragment(pen, space.join(self._glyphs[start:end]), x)
            lines.append(Line(" ".join(self._words[start:end]), (piece,), x))
            start = end
        return lines
