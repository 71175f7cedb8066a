"""Finds where a paragraph may be broken, and chooses where its lines end."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from msgspec import Struct

from printkit.graphics.text.shaping import CACHED_WORDS

# Where text may be broken: between words, and inside them.


SOFT_HYPHEN = "\xad"
# Alone between spaces, these belong with the word before them.
CLINGING = frozenset([*"-‐‒–—―:;!?»؛؟", "--"])
# Thai, Lao, Myanmar and Khmer, whose words only a dictionary could tell apart.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_IDEOGRAPHS = "\u3041-\u30fb\u3400-\u9fff\U00020000-\U0003ffff"
_SPACE = " \u1680\u2000-\u2006\u2008-\u200a\u205f\u3000"
_LETTER = r"[^\W\d_]"
# "№ 5" is one word.
_GAP = re.compile(f"([{_SPACE}](?!(?<=[№§] )(?<![^{_SPACE}]..)\\d)[{_SPACE}]*)")
_MAY_PART = re.compile("[-‐–/—\u200b]|[^\0-\u3000]")
_PARTING = (
    "(?<=\u200b)(?=.)"
    # Never inside "2–4" or "e-mail".
    f"|(?<={_LETTER}{_LETTER}[-‐–/])(?={_LETTER}{_LETTER})"
    f"|(?<=\\w—)(?={_LETTER})"
)
# Apart, since such wide ranges take long to compile.
_IDEOGRAPH_PARTING = f"|(?<=[{_IDEOGRAPHS}、。，！？」』）])(?=[{_IDEOGRAPHS}「『（])"
_LONG_WORD = re.compile(f"(?<!\\w){_LETTER}{{6,40}}(?!\\w)")


def split_words(text: str) -> list[str]:
    """A word, the spaces after it, and so on in turn. Either may be empty, but only the first word is."""
    parts = _GAP.split(text)
    if len(parts) > 1 and not parts[-1]:
        parts.pop()
    else:
        parts.append("")
    if not _MAY_PART.search(text):
        return parts
    finer = []
    for word, gap in zip(parts[::2], parts[1::2], strict=True):
        finer += _parted(word)
        finer.append(gap)
    return finer


@lru_cache(maxsize=CACHED_WORDS)
def _parted(word: str) -> list[str]:
    """The stretches between which a word may break, with an empty gap between each two."""
    parting = _PARTING
    if max(word, default="") > "\u3000":
        parting += _IDEOGRAPH_PARTING

    def partings(letters: str) -> list[int]:
        return [found.start() for found in re.finditer(parting, letters)]

    parts = []
    for start, end in pairwise((0, *_places(word, partings), len(word))):
        parts += ["", word[start:end]]
    return parts[1:]


def _places(word: str, find: Callable[[str], Iterable[int]]) -> tuple[int, ...]:
    """Where `find` would break a word if it had no combining marks."""
    kept = [index for index, character in enumerate(word) if unicodedata.category(character)[0] != "M"]
    letters = "".join([word[index] for index in kept])
    return tuple(kept[place] for place in find(letters))


@cache
def hyphenator(dictionary: str) -> Callable[[str], tuple[int, ...]]:
    """What finds the places to hyphenate a word. Raises `ValueError` for an unknown dictionary."""
    import pyphen

    known = pyphen.language_fallback(dictionary)
    if not known:
        raise ValueError(
            f'there is no hyphenation dictionary "{dictionary}". '
            'Give the language a name such as "en_GB" for hyphenation, or "" for none.'
        )
    patterns = pyphen.Pyphen(lang=known, left=2, right=3)

    def syllables(letters: str) -> Iterable[int]:
        for found in _LONG_WORD.finditer(letters):
            if found[0].isupper():
                continue
            for place in patterns.positions(found[0]):
                # Some languages change a word's spelling at such a break.
                if not place.data:
                    yield found.start() + place

    return lru_cache(maxsize=CACHED_WORDS)(lambda word: _places(word, syllables))


# Choosing where a paragraph's lines end.


# The share of its width that a space in a justified line may give up.
SQUEEZE = 0.2
_HYPHEN_COST = 1.0
_RUNT_COST = 2.0
# Lines with more breaks than this are even enough when filled one by one, and slow to weigh.
_LONG_LINE = 60


class Break(Struct, frozen=True, gc=False):
    """A place where a line may end, measured along the paragraph set as one line.

    The line ends at character `end` and distance `end_x`; the next starts at `next` and `next_x`.
    `end_space` and `next_space` are the total width of the spaces before those two places.
    """

    end: int
    end_x: float
    end_space: float
    next: int
    next_x: float
    next_space: float
    hyphen: bool = False


def without_clinging(breaks: Sequence[Break], clinging: Collection[int], room: float) -> list[Break]:
    """No line may start at one of the `clinging` characters, unless the line before has no room for it."""
    kept = [breaks[0]]
    for here, after in pairwise(breaks[1:]):
        if here.next not in clinging or after.end_x - kept[-1].next_x > room:
            kept.append(here)
    return [*kept, breaks[-1]]


def first_fit(breaks: Sequence[Break], room: float) -> list[Break]:
    """Fill each line in turn. `breaks`, and the result, run from the paragraph's start to its end."""
    chosen = [breaks[0]]
    for here, after in pairwise(breaks[1:]):
        if after.end_x - chosen[-1].next_x > room:
            chosen.append(here)
    return [*chosen, breaks[-1]]


def best_fit(breaks: Sequence[Break], room: float, justify: bool) -> list[Break]:
    """Of the ways to set the paragraph in the fewest lines, the most even, with the fewest hyphens."""
    if breaks[-1].end_x <= room or room * len(breaks) > _LONG_LINE * breaks[-1].end_x:
        return first_fit(breaks, room)
    # What a line's spare width is weighed against, if it has no spaces to stretch.
    tolerable_gap = room / 20 if justify else room / 6
    # For each break: overfull lines, lines, ugliness, and the break before it.
    best = [(0, 0, 0.0, 0)]
    for index in range(1, len(breaks)):
        here = breaks[index]
        options: list[tuple[int, int, float, int]] = []
        for earlier in range(index - 1, max(index - 4 * _LONG_LINE, -1), -1):
            start = breaks[earlier]
            spare = room - (here.end_x - start.next_x)
            spaces = here.end_space - start.next_space if justify else 0
            overfull = spare + spaces * SQUEEZE < 0
            if overfull and options:
                break
            if overfull:
                cost = 0.0
            elif spare < 0:
                cost = (spare / (spaces * SQUEEZE)) ** 2
            elif index == len(breaks) - 1:
                cost = _RUNT_COST * (2 * start.hyphen + (spare > 0.85 * room))
            else:
                cost = (spare / (spaces or tolerable_gap or 1)) ** 2
            cost += _HYPHEN_COST * here.hyphen * (1 + 2 * start.hyphen)
            faults, lines, ugliness, _ = best[earlier]
            options.append((faults + overfull, lines + 1, ugliness + cost, earlier))
        best.append(min(options))
    path = [len(breaks) - 1]
    while path[-1]:
        path.append(best[path[-1]][3])
    return [breaks[index] for index in reversed(path)]
