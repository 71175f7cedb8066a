"""Sets one paragraph to a width: mixed text, an item of a list, or plain words by a quicker way."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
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
_ADVANCE = attrgetter("advance")
_BOTTOM = attrgetter("bottom")
_TOP = attrgetter("top")
_SCALE = attrgetter("pen.scale")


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
        # Stretches of one style and one level: where each ends, and the cache of its words.
        self._ends: list[int] = []
        self._word_caches: list[WordCache] = []
        levels = level_stretches(text, rtl)
        self._levels = {level for _, level in levels}
        next_style = next_level = 0
        while next_style < len(styles):
            style_end, style = styles[next_style]
            level_end, level = levels[next_level]
            self._ends.append(min(style_end, level_end))
            self._word_caches.append(word_caches[style, level])
            if style_end <= level_end:
                next_style += 1
            if level_end <= style_end:
                next_level += 1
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
        """The paragraph wrapped to lines of at most `room`."""
        if len(self._breaks) == 1:
            return [Line("", (), 0)]
        breaks = self._breaks
        if self._clinging:
            breaks = without_clinging(breaks, self._clinging, room)
        if justify or self._hyphenation:
            chosen = best_fit(breaks, room, justify)
        else:
            chosen = first_fit(breaks, room)
        lines = []
        for start, end in pairwise(chosen):
            hyphen = "-" if end.hyphen else ""
            fragments = self._between(start.next, end.end, hyphen)
            if justify:
                spare = room - sum(map(_ADVANCE, fragments))
                if spare < 0 or end is not chosen[-1]:
                    fragments = _spread(fragments, spare)
            text = self._text[start.next : end.end].replace(SOFT_HYPHEN, "") + hyphen
            merged = _merged(self._in_visual_order(fragments))
            scale = max(map(_SCALE, merged), default=1.0)
            lines.append(Line(text, merged, sum(map(_ADVANCE, fragments)), scale))
        return lines

    def _in_visual_order(self, fragments: list[Fragment]) -> list[Fragment]:
        if len(self._levels) > 1:
            order = visual_order([fragment.level for fragment in fragments])
            return [fragments[index] for index in order]
        if min(self._levels) % 2:
            return fragments[::-1]
        return fragments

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
        """The paragraph's start, the end of each word, and each place inside a word for a hyphen."""
        may_hyphenate = self._hyphenation or SOFT_HYPHEN in self._text
        starts, shaped = self._starts, self._shaped
        breaks = [Break(0, 0, 0, 0, 0, 0)]
        x = spaces = 0.0
        for index in range(0, len(parts), 2):
            word_end = x + shaped[index].advance
            gap = shaped[index + 1].advance
            # Spaces that open the paragraph are an indent: no place to break, and never stretched.
            if parts[index] or index:
                after = Break(
                    starts[index + 1], word_end, spaces, starts[index + 2], word_end + gap, spaces + gap
                )
                if may_hyphenate:
                    breaks += self._hyphens(starts[index], x, after)
                breaks.append(after)
                spaces += gap
            x = word_end + gap
        return breaks

    def _hyphens(self, start: int, x: float, after: Break) -> list[Break]:
        """The breaks inside the word that runs from `start`, at distance `x`, to the break `after` it."""
        word, spaces = self._text[start : after.end], after.end_space
        places: Sequence[int] = ()
        if SOFT_HYPHEN in word:
            places = [index + 1 for index in range(1, min(len(word) - 1, 100)) if word[index] == SOFT_HYPHEN]
        elif self._hyphenation and 5 < len(word) < 100:
            places = hyphenator(self._hyphenation)(word)
        breaks = []
        for offset in places:
            place = start + offset
            if self._word_caches[bisect_right(self._ends, place)].level % 2 == 0:
                head = sum(map(_ADVANCE, self._shape(start, place, "-")))
                tail = sum(map(_ADVANCE, self._shape(place, after.end)))
                breaks.append(Break(place, x + head, spaces, place, after.end_x - tail, spaces, True))
        return breaks

    def _shape(self, start: int, end: int, suffix: str = "") -> list[Fragment]:
        """A word, or part of one, in which the style or the level may change."""
        fragments: list[Fragment] = []
        first = start
        index = bisect_right(self._ends, start)
        while first < end:
            last = min(self._ends[index], end)
            stretch = self._text[first:last]
            if last == end:
                stretch += suffix
            before = self._text[max(first - CONTEXT, start) : first]
            after = self._text[last : min(last + CONTEXT, end)]
            fragments += self._word_caches[index].fragments(stretch, before, after)
            first = last
            index += 1
        return fragments

    def _between(self, start: int, end: int, hyphen: str) -> list[Fragment]:
        """The fragments of one line in reading order. A word that it splits is shaped again."""
        starts = self._starts
        first = bisect_left(starts, start)
        last = bisect_right(starts, end) - 1
        if first > last:
            return self._shape(start, end, hyphen)
        fragments = []
        if start < starts[first]:
            fragments += self._shape(start, starts[first])
        for word in self._shaped[first:last]:
            fragments += word.fragments
        if starts[last] < end:
            fragments += self._shape(starts[last], end, hyphen)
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
    """With the neighbours that have one pen joined. Each icon stays by itself."""
    merged: list[Fragment] = []
    pen = None
    glyphs = ""
    advance: float = 0
    for fragment in fragments:
        if fragment.pen != pen or fragment.pen.icon:
            if pen is not None:
                merged.append(Fragment(pen, glyphs, advance))
            pen, glyphs, advance = fragment.pen, "", 0
        glyphs += fragment.glyphs
        advance += fragment.advance
    if pen is not None:
        merged.append(Fragment(pen, glyphs, advance))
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
        bullet = word_cache[_BULLET]
        pen = structs.replace(word_cache.pen, underline=False)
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
        x = 0.0
        self._xs = [x]
        for word in self._words:
            glyphs, advance = style[word]
            self._glyphs.append(glyphs)
            x += advance
            self._xs.append(x)

    def lines(self, room: float, justify: bool) -> list[Line]:
        style, xs, words = self._style, self._xs, self._words
        lines = []
        start = 0
        while start < len(words):
            left = xs[start] + style.gap
            end = bisect_right(xs, left + room, start + 2) - 1
            fragment = Fragment(style.pen, style.space.join(self._glyphs[start:end]), xs[end] - left)
            lines.append(Line(" ".join(words[start:end]), (fragment,), fragment.advance))
            start = end
        return lines
