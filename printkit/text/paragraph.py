"""A paragraph in any mix of scripts, styles and icons, shaped once and wrapped to any width.

Widths are thousandths of the font size, so trying another size only wraps it again.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from msgspec import structs

from printkit.text.bidi import visual_order
from printkit.text.breaking import SQUEEZE, Break, best_fit, first_fit
from printkit.text.direction import RIGHT_TO_LEFT, text_levels
from printkit.text.face import EM
from printkit.text.fonts import FontLibrary
from printkit.text.lines import ICON_MARGIN, Fragment, Line
from printkit.text.shaping import CACHED_WORDS, INVISIBLE, shape, split_by_font
from printkit.text.spans import Span
from printkit.text.words import SOFT_HYPHEN, WORD, hyphenator

ICON = "\ufffc"
# As many neighbouring characters as HarfBuzz looks at.
_CONTEXT = 5


class WordShaper:
    """Shapes words in one font family and language, and remembers them."""

    def __init__(self, fonts: FontLibrary, name: str | None, lang: str) -> None:
        self.fonts, self.name, self.lang = fonts, name, lang
        self.pieces = lru_cache(maxsize=CACHED_WORDS)(self._pieces)

    def _pieces(self, text: str, look: Span, level: int, before: str, after: str) -> tuple[Fragment, ...]:
        if look.icon:
            advance = look.aspect * EM + 2 * ICON_MARGIN
            font = self.fonts.font(self.name, look.bold, look.italic)
            return (Fragment(font, "", advance, None, level, look.icon),) * len(text)
        text = INVISIBLE.sub("", text)
        pieces, done = [], 0
        for font, part in split_by_font(text, self.fonts, self.name, look.bold, look.italic):
            context = (before + text[:done])[-_CONTEXT:], (text[done + len(part) :] + after)[:_CONTEXT]
            glyphs, advance = shape(font, part, self.lang, level % 2 == 1, *context)
            pieces.append(Fragment(font, glyphs, advance, look.color, level, None, part.isspace()))
            done += len(part)
        return tuple(pieces)


class ShapedParagraph:
    """Text without newlines. `looks` gives each character's style, as a span with no text."""

    def __init__(self, text: str, looks: Sequence[Span], shaper: WordShaper, rtl: bool, hyphenation: str):
        self._text, self._looks, self._shaper = text, looks, shaper
        self._levels = text_levels(text, rtl)
        self._hyphenation = hyphenation
        # Words and the spaces between them: where each starts, and its pieces.
        self._starts: list[int] = []
        self._tokens: list[tuple[Fragment, ...]] = []
        self._breaks = [Break(0, 0, 0, 0, 0, 0)]
        x = spaces = 0.0
        for found in WORD.finditer(text):
            (start, end), after = found.span(1), found.end()
            width, gap = self._add(start, end), self._add(end, after)
            if hyphenation or SOFT_HYPHEN in found[1]:
                self._add_hyphens(start, end, x, width, spaces)
            # Spaces that open the paragraph are an indent: no place to break, and never stretched.
            if end:
                self._breaks.append(Break(end, x + width, spaces, after, x + width + gap, spaces + gap))
                spaces += gap
            x += width + gap
        self._starts.append(len(text))

    def reach(self, middle: float) -> float:
        """How far right-to-left letters and their marks stray from `middle`; 0 if there are none."""
        if not any(found[0].isalpha() for found in RIGHT_TO_LEFT.finditer(self._text)):
            return 0
        bottoms, tops = zip(*map(_ink, set(self._tokens)), strict=True)
        return max(middle - float(min(bottoms)), float(max(tops)) - middle)

    def lines(self, room: float, justify: bool) -> list[Line]:
        if len(self._breaks) == 1:
            return [Line("", (), 0)]
        if justify or self._hyphenation:
            chosen = best_fit(self._breaks, room, justify)
        else:
            chosen = first_fit(self._breaks, room)
        lines = []
        for start, end in pairwise(chosen):
            pieces = self._between(start.next, end.end, end.hyphen)
            if justify:
                spare = room - sum(piece.advance for piece in pieces)
                if spare < 0 or end is not chosen[-1]:
                    pieces = _spread(pieces, spare)
            ordered = [pieces[index] for index in visual_order([piece.level for piece in pieces])]
            text = self._text[start.next : end.end].replace(SOFT_HYPHEN, "") + "-" * end.hyphen
            lines.append(Line(text, _merged(ordered), sum(piece.advance for piece in pieces)))
        return lines

    def _add(self, start: int, end: int) -> float:
        if start == end:
            return 0
        self._starts.append(start)
        self._tokens.append(self._shape(start, end))
        return _advance(self._tokens[-1])

    def _add_hyphens(self, start: int, end: int, x: float, width: float, spaces: float) -> None:
        word = self._text[start:end]
        places: Sequence[int]
        if SOFT_HYPHEN in word:
            places = [index + 1 for index in range(1, min(len(word) - 1, 100)) if word[index] == SOFT_HYPHEN]
        else:
            places = hyphenator(self._hyphenation)(word) if 5 < len(word) < 100 else ()
        for place in (start + place for place in places):
            if self._levels[place] % 2 == 0:
                head, tail = _advance(self._shape(start, place, "-")), _advance(self._shape(place, end))
                self._breaks.append(Break(place, x + head, spaces, place, x + width - tail, spaces, True))

    def _shape(self, start: int, end: int, suffix: str = "") -> tuple[Fragment, ...]:
        text, looks, levels = self._text[start:end], self._looks[start:end], self._levels[start:end]
        shaped: Callable[..., tuple[Fragment, ...]] = self._shaper.pieces
        if looks.count(looks[0]) == levels.count(levels[0]) == len(text):
            return shaped(text + suffix, looks[0], levels[0], "", "")
        pieces: list[Fragment] = []
        first = 0
        for (look, level), group in groupby(zip(looks, levels, strict=True)):
            last = first + len(list(group))
            part = text[first:last] + (suffix if last == len(text) else "")
            pieces += shaped(
                part, look, level, text[max(first - _CONTEXT, 0) : first], text[last:][:_CONTEXT]
            )
            first = last
        return tuple(pieces)

    def _between(self, start: int, end: int, hyphen: bool) -> list[Fragment]:
        """The pieces of one line in reading order. A word that it splits is shaped again."""
        pieces: list[Fragment] = []
        index = bisect_right(self._starts, start) - 1
        while (first := self._starts[index]) < end:
            last = self._starts[index + 1]
            if first < start or last > end:
                pieces += self._shape(max(first, start), min(last, end), "-" * (hyphen and last > end))
            else:
                pieces += self._tokens[index]
            index += 1
        return pieces


@lru_cache(maxsize=CACHED_WORDS)
def _ink(pieces: tuple[Fragment, ...]) -> tuple[int, int]:
    """The bottom and top of a word's ink."""
    edges = [
        edge + glyph.dy
        for piece in pieces
        for glyph in piece.font.decode(piece.glyphs)
        for edge in piece.font.reach(glyph.id)
    ]
    return min(edges, default=0), max(edges, default=0)


def _advance(pieces: tuple[Fragment, ...]) -> float:
    return pieces[0].advance if len(pieces) == 1 else sum(piece.advance for piece in pieces)


def _spread(pieces: list[Fragment], spare: float) -> list[Fragment]:
    """Share out a line's spare width, or its excess, among its spaces."""
    gaps = [index for index, piece in enumerate(pieces) if piece.is_space and index]
    left = int(max(spare, -SQUEEZE * sum(pieces[index].advance for index in gaps)) // 1)
    for done, index in enumerate(gaps):
        piece, extra = pieces[index], left // (len(gaps) - done)
        space = piece.font.glyphs[ord(piece.glyphs[-1])]
        wider = piece.font.code(space._replace(advance=space.advance + extra))
        pieces[index] = structs.replace(
            piece, glyphs=piece.glyphs[:-1] + wider, advance=piece.advance + extra
        )
        left -= extra
    return pieces


def _merged(pieces: list[Fragment]) -> tuple[Fragment, ...]:
    merged: list[Fragment] = []
    for (font, color, icon), group in groupby(
        pieces, key=lambda piece: (piece.font, piece.color, piece.icon)
    ):
        run = tuple(group)
        if icon:
            merged += run
        else:
            merged.append(Fragment(font, "".join([piece.glyphs for piece in run]), _advance(run), color))
    return tuple(merged)
