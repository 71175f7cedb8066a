"""Where text may be broken: between words, and inside them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import pairwise

from printkit.text.shaping import CACHED_WORDS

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
    return [part for word, gap in zip(parts[::2], parts[1::2], strict=True) for part in (*_parted(word), gap)]


@lru_cache(maxsize=CACHED_WORDS)
def _parted(word: str) -> list[str]:
    """The stretches between which a word may break, with an empty gap between each two."""
    parting = _PARTING + _IDEOGRAPH_PARTING * (max(word, default="") > "\u3000")
    places = _places(word, lambda letters: (found.start() for found in re.finditer(parting, letters)))
    return [part for start, end in pairwise((0, *places, len(word))) for part in ("", word[start:end])][1:]


def _places(word: str, find: Callable[[str], Iterable[int]]) -> tuple[int, ...]:
    """Where `find` would break a word if it had no combining marks."""
    kept = [index for index, character in enumerate(word) if unicodedata.category(character)[0] != "M"]
    return tuple(kept[place] for place in find("".join([word[index] for index in kept])))


@cache
def hyphenator(dictionary: str) -> Callable[[str], tuple[int, ...]]:
    """What finds the places to hyphenate a word. Raises `ValueError` for an unknown dictionary."""
    import pyphen

    if not (known := pyphen.language_fallback(dictionary)):
        raise ValueError(
            f'there is no hyphenation dictionary "{dictionary}". '
            'Give the language a name such as "en_GB" for hyphenation, or "" for none.'
        )
    patterns = pyphen.Pyphen(lang=known, left=2, right=3)

    def syllables(letters: str) -> Iterable[int]:
        return (
            found.start() + place
            for found in _LONG_WORD.finditer(letters)
            if not found[0].isupper()
            for place in patterns.positions(found[0])
            # Some languages change a word's spelling at such a break.
            if not place.data
        )

    return lru_cache(maxsize=CACHED_WORDS)(lambda word: _places(word, syllables))
