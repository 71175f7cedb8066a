"""A design's `[markup]` table: what people type in their cells → printkit's own markup."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

from printkit.text.spans import ICON_NAME, check_length
from printkit.text.words import UNSPACED

_NOTHING = "(?!)"


class Replacements:
    """Replaces in one pass, longest first. A word matches whole words only.

    The names of icons and of `styles` in the text's own markup are left alone.
    """

    def __init__(self, table: Mapping[str, str], styles: Collection[str]) -> None:
        self._table = table
        names = rf":(?=[\w/-]*?[^\W\d]){ICON_NAME}:|\]\{{(?:{_any_of(styles)})\}}"
        self._pattern = re.compile(f"(?P<key>{_any_of(sorted(table, key=len, reverse=True))})|{names}")
        self._words = {key for key in table if _in_word(key[0]) and _in_word(key[-1])}

    def apply(self, text: str) -> str:
        parts: list[str] = []
        done = position = length = 0
        while found := self._pattern.search(text, position):
            start, position = found.span()
            if not found["key"]:
                continue
            # What was just replaced ends a word, as the "%n" of "%nBurn" does.
            follows_letter = start > done and _in_word(text[start - 1])
            starts = (found["key"][:size] for size in range(len(found["key"]), 0, -1))
            key = next((key for key in starts if self._stands(key, text, start, follows_letter)), None)
            if key is None:
                position = start + 1
                continue
            parts += text[done:start], self._table[key]
            length += len(parts[-2]) + len(parts[-1])
            check_length(length)
            done = position = start + len(key)
        return "".join([*parts, text[done:]])

    def _stands(self, key: str, text: str, start: int, follows_letter: bool) -> bool:
        if key not in self._table:
            return False
        after = text[start + len(key) : start + len(key) + 1]
        return key not in self._words or not (follows_letter or (after and _in_word(after)))


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, texts)) or _NOTHING


def _in_word(character: str) -> bool:
    """Letters, digits, their marks, and the half-space that joins the parts of a Persian word.

    Scripts that are written without spaces, as the wide ones are, have no whole words to match.
    """
    if unicodedata.east_asian_width(character) == "W" or UNSPACED.match(character) or character == "\ufe0f":
        return False
    return unicodedata.category(character)[0] in "LNM" or character == "\u200c"
