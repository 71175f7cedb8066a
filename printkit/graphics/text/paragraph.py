"""Sets one paragraph to a width: mixed text, an item of a list, or plain words by a quicker way."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from operator import attrgetter

from msgspec import structs

from printkit.graphics.text.bidi import (
    RIGHT_TO_LEFT,
    has_right_to_left_letters,
    level_stretches,
    visual_order,
)
from printkit.graphics.text.line_breaking import (
    CLINGING,
    SOFT_HYPHEN,
    SQUEEZE,
    Break,
    best_fit,
    first_fit,
    hyphenator,
    split_words,
    without_clinging,
)
from printkit.graphics.text.lines import Fragment, Line
from printkit.graphics.text.shaping import (
    CACHED_WORDS,
    CONTEXT,
    INVISIBLE,
    CharacterStyle,
    ShapedWord,
    WordCache,
    WordCaches,
    shape,
)

# A paragraph in any mix of scripts, styles and icons, shaped once and wrapped to any width.
#
# Widths are thousandths of the font size, so trying another size only wraps it again.


ICON = "\ufffc"
_ADVANCE, _BOTTOM, _TOP, _PEN = map(attrgetter, ("advance", "bottom", "top", "pen"))


class ShapedParagraph:
    """Text without newlines. `styles` gives where each stretch of it ends, and that stretch's style."""

    def __init__(
        self,
        text: str,
        styles: Sequence[tuple[int, CharacterStyle]],
        word_caches: WordCaches,
        rtl: bool,
        hyphenation: str,
    ) -> None:
        self._text, self._hyphenation = text, hyphenation
        # Stretches of one style and one level: where each ends, and its word_cache.
        self._ends: list[int] = []
        self._word_caches: list[WordCache] = []
        levels = level_stretches(text, rtl)
        self._levels = {level for _, level in levels}
        style = level = 0
        while style < len(styles):
            end = min(styles[style][0], levels[level][0])
            self._ends.append(end)
            self._word_caches.append(word_caches[styles[style][1], levels[level][1]])
            style, level = style + (styles[style][0] == end), level + (levels[level][0] == end)
        # Words and the gaps after them, in turn.
        parts = split_words(text) if text else []
        self._starts = list(accumulate(map(len, parts), initial=0))
        self._shaped = self._shape_all(parts)
        self._breaks = self._find_breaks(parts)
        self._clinging: set[int] = set()
        if not CLINGING.isdisjoint(parts):
            self._clinging = {self._starts[at] for at in range(2, len(parts), 2) if parts[at] in CLINGING}

    def reach(self, middle: float) -> float:
        """How far right-to-left letters and their marks stray from `middle`; 0 if there are none."""
        if not has_right_to_left_letters(self._text):
            return 0
        bottom: int = min(map(_BOTTOM, self._shaped))
        top: int = max(map(_TOP, self._shaped))
        return max(middle - bottom, top - middle)

    def lines(self, room: float, justify: bool) -> list[Line]:
        if len(self._breaks) == 1:
            return [Line("", (), 0)]
        breaks = without_clinging(self._breaks, self._clinging, room) if self._clinging else self._breaks
        chosen = best_fit(breaks, room, justify) if justify or self._hyphenation else first_fit(breaks, room)
        lines = []
        for start, end in pairwise(chosen):
            fragments = self._between(start.next, end.end, end.hyphen)
            if justify:
                spare = room - sum(map(_ADVANCE, fragments))
                if spare < 0 or end is not chosen[-1]:
                    fragments = _spread(fragments, spare)
            text = self._text[start.next : end.end].replace(SOFT_HYPHEN, "") + "-" * end.hyphen
            merged = _merged(self._in_visual_order(fragments))
            scale = max([fragment.pen.scale for fragment in merged], default=1.0)
            lines.append(Line(text, merged, sum(map(_ADVANCE, fragments)), scale))
        return lines

    def _in_visual_order(self, fragments: list[Fragment]) -> list[Fragment]:
        if len(self._levels) == 1:
            return fragments[::-1] if min(self._levels) % 2 else fragments
        return [fragments[index] for index in visual_order([fragment.level for fragment in fragments])]

    def _shape_all(self, parts: list[str]) -> list[ShapedWord]:
        shaped: list[ShapedWord] = []
        starts = self._starts
        for end, word_cache in zip(self._ends, self._word_caches, strict=True):
            last = bisect_right(starts, end) - 1
            shaped += map(word_cache.__getitem__, parts[len(shaped) : last])
            if len(shaped) == last and starts[last] < end:
                shaped.append(ShapedWord.of(self._shape(starts[last], starts[last + 1])))
        return shaped

    def _find_breaks(self, parts: list[str]) -> list[Break]:
        starts, advances = self._starts, list(map(_ADVANCE, self._shaped))
        xs, gaps = list(accumulate(advances, initial=0)), advances[1::2]
        # Spaces that open the paragraph are an indent: no place to break, and never stretched.
        indent = int(bool(parts) and not parts[0])
        spaces, first = list(accumulate(gaps[indent:], initial=0)), 2 * indent + 1
        breaks = list(
            map(
                Break,
                starts[first::2],
                xs[first::2],
                spaces,
                starts[first + 1 :: 2],
                xs[first + 1 :: 2],
                spaces[1:],
            )
        )
        if self._hyphenation or SOFT_HYPHEN in self._text:
            words = zip(starts[first - 1 :: 2], xs[first - 1 :: 2], breaks, strict=False)
            breaks = [each for start, x, last in words for each in (*self._hyphens(start, x, last), last)]
        return [Break(0, 0, 0, 0, 0, 0), *breaks]

    def _hyphens(self, start: int, x: float, after: Break) -> list[Break]:
        """The breaks inside the word that runs from `start`, at distance `x`, to the break `after` it."""
        word, spaces = self._text[start : after.end], after.end_space
        places: Sequence[int] = ()
        if SOFT_HYPHEN in word:
            places = [index + 1 for index in range(1, min(len(word) - 1, 100)) if word[index] == SOFT_HYPHEN]
        elif self._hyphenation and 5 < len(word) < 100:
            places = hyphenator(self._hyphenation)(word)
        breaks = []
        for place in (start + place for place in places):
            if self._word_caches[bisect_right(self._ends, place)].level % 2 == 0:
                head = sum(map(_ADVANCE, self._shape(start, place, "-")))
                tail = sum(map(_ADVANCE, self._shape(place, after.end)))
                breaks.append(Break(place, x + head, spaces, place, after.end_x - tail, spaces, True))
        return breaks

    def _shape(self, start: int, end: int, suffix: str = "") -> list[Fragment]:
        """A word, or part of one, in which the style or the level may change."""
        fragments: list[Fragment] = []
        text, first, index = self._text, start, bisect_right(self._ends, start)
        while first < end:
            last = min(self._ends[index], end)
            before, after = text[max(first - CONTEXT, start) : first], text[last : min(last + CONTEXT, end)]
            fragments += self._word_caches[index].fragments(
                text[first:last] + suffix * (last == end), before, after
            )
            first, index = last, index + 1
        return fragments

    def _between(self, start: int, end: int, hyphen: bool) -> list[Fragment]:
        """The fragments of one line in reading order. A word that it splits is shaped again."""
        starts = self._starts
        first, last = bisect_left(starts, start), bisect_right(starts, end) - 1
        if first > last:
            return self._shape(start, end, "-" * hyphen)
        fragments = [fragment for word in self._shaped[first:last] for fragment in word.fragments]
        if start < starts[first]:
            fragments[:0] = self._shape(start, starts[first])
        if starts[last] < end:
            fragments += self._shape(starts[last], end, "-" * hyphen)
        return fragments


def _spread(fragments: list[Fragment], spare: float) -> list[Fragment]:
    """Share out a line's spare width, or its excess, among its spaces."""
    gaps = [index for index, fragment in enumerate(fragments) if fragment.is_space and index]
    left = max(spare, -SQUEEZE * sum(fragments[index].advance for index in gaps)) // 1
    for done, index in enumerate(gaps):
        fragment = fragments[index]
        font, scale = fragment.pen.font, fragment.pen.scale
        extra = int(left // (len(gaps) - done) // scale)
        space = font.glyphs[ord(fragment.glyphs[-1])]
        wider = font.code(space._replace(advance=space.advance + extra))
        fragments[index] = structs.replace(
            fragment, glyphs=fragment.glyphs[:-1] + wider, advance=fragment.advance + extra * scale
        )
        left -= extra * scale
    return fragments


def _merged(fragments: list[Fragment]) -> tuple[Fragment, ...]:
    merged: list[Fragment] = []
    for pen, group in groupby(fragments, _PEN):
        if pen.icon:
            merged += group
        else:
            run = list(group)
            merged.append(
                Fragment(pen, "".join([fragment.glyphs for fragment in run]), sum(map(_ADVANCE, run)))
            )
    return tuple(merged)


# An item of a list: a paragraph that hangs from a bullet.


# Each two spaces before the dash nest the item a step deeper.
MARKER = re.compile("( *)-[ \xa0]+")
_BULLET = "•"
# Between a bullet and its words, in thousandths of the font size.
_GAP = 450


class BulletedParagraph:
    """Set as `ShapedParagraph` is. `word_cache` has the style of the typed dash."""

    def __init__(self, body: ShapedParagraph, word_cache: WordCache, depth: int, rtl: bool) -> None:
        self._body, self._rtl = body, rtl
        self.reach = body.reach
        bullet, pen = word_cache[_BULLET], structs.replace(word_cache.pen, underline=False)
        gap = _GAP * pen.scale
        step = bullet.advance + gap
        self._hang = step * (depth + 1)
        self._first = (Fragment(pen, "", step * depth), *bullet.fragments, Fragment(pen, "", gap))
        self._later = (Fragment(pen, "", self._hang),)

    def lines(self, room: float, justify: bool) -> list[Line]:
        lines = []
        for index, line in enumerate(self._body.lines(max(room - self._hang, 0), justify)):
            lead = self._later if index else self._first
            fragments = (*line.fragments, *lead[::-1]) if self._rtl else (*lead, *line.fragments)
            lines.append(structs.replace(line, fragments=fragments, advance=line.advance + self._hang))
        return lines


# The quick way to set most cards: left-to-right words in one font, broken only at spaces.


# Visible ASCII, but for the hyphen and the slash, at which a word may break.
_SIMPLE = {chr(code) for code in range(0x21, 0x7F)} - {"-", "/"}


class NotPlain(Exception):
    """The text needs a full `ShapedParagraph`."""


class PlainWords(dict[str, tuple[str, float]]):
    """Each word's glyphs, and its advance with a space. Asking for any other word raises `NotPlain`."""

    def __init__(self, word_cache: WordCache, lang: str) -> None:
        self._word_cache, self._lang, self.pen = word_cache, lang, word_cache.pen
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
        fragments = self._word_cache.fragments(word, "", "")
        if len(fragments) != 1 or fragments[0].pen is not self.pen:
            raise NotPlain
        return self.setdefault(word, (fragments[0].glyphs, fragments[0].advance + self.gap))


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
            fragment = Fragment(style.pen, style.space.join(self._glyphs[start:end]), xs[end] - left)
            lines.append(Line(" ".join(words[start:end]), (fragment,), fragment.advance))
            start = end
        return lines
