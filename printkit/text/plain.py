"""The quick way to set most cards: left-to-right words in one font, broken only at spaces."""

from bisect import bisect_right

from printkit.text.direction import RIGHT_TO_LEFT
from printkit.text.lines import Fragment, Line
from printkit.text.looks import Vocabulary
from printkit.text.shaping import CACHED_WORDS, INVISIBLE, shape
from printkit.text.words import CLINGING, split_words

# Visible ASCII, but for the hyphen and the slash, at which a word may break.
_SIMPLE = {chr(code) for code in range(0x21, 0x7F)} - {"-", "/"}


class NotPlain(Exception):
    """The text needs a full `ShapedParagraph`."""


class PlainWords(dict[str, tuple[str, float]]):
    """Each word's glyphs, and its advance with a space. Asking for any other word raises `NotPlain`."""

    def __init__(self, vocabulary: Vocabulary, lang: str) -> None:
        self._vocabulary, self._lang, self.pen = vocabulary, lang, vocabulary.pen
        self.space, self.gap = shape(self.pen.font, " ", lang, False)

    def __missing__(self, word: str) -> tuple[str, float]:
        if len(self) > CACHED_WORDS:
            self.clear()
        if not word or word in CLINGING:
            raise NotPlain
        if _SIMPLE.issuperset(word) and all(map(self.pen.font.covers, word)):
            glyphs, advance = shape(self.pen.font, word, self._lang, False)
            return self.setdefault(word, (glyphs, advance + self.gap))
        if split_words(word) != [word, ""] or word[-1] in "№§":
            raise NotPlain
        if RIGHT_TO_LEFT.search(word) or INVISIBLE.search(word):
            raise NotPlain
        pieces = self._vocabulary.pieces(word, "", "")
        if len(pieces) != 1 or pieces[0].pen is not self.pen:
            raise NotPlain
        return self.setdefault(word, (pieces[0].glyphs, pieces[0].advance + self.gap))


class PlainParagraph:
    """Gives the same lines as `ShapedParagraph`, several times sooner."""

    __slots__ = ("_glyphs", "_style", "_words", "_xs")

    def __init__(self, text: str, style: PlainWords) -> None:
        self._style, self._words = style, text.split(" ")
        self._glyphs: list[str] = []
        # Where each word starts, if they are set as one line.
        self._xs = [x := 0.0]
        for word in self._words:
            glyphs, advance = style[word]
            self._glyphs.append(glyphs)
            self._xs.append(x := x + advance)

    def lines(self, room: float, justify: bool) -> list[Line]:
        style, xs, words = self._style, self._xs, self._words
        lines, start = [], 0
        while start < len(words):
            left = xs[start] + style.gap
            end = bisect_right(xs, left + room, start + 2) - 1
            piece = Fragment(style.pen, style.space.join(self._glyphs[start:end]), xs[end] - left)
            lines.append(Line(" ".join(words[start:end]), (piece,), piece.advance))
            start = end
        return lines
