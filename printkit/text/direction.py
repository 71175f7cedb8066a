"""Which way each character runs: the Unicode algorithm, with sums and sizes kept in one piece."""

import re
import unicodedata
from itertools import accumulate

from printkit.text.bidi import embedding_levels

# Anything from a right-to-left block, or a control that can start such a run.
RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u202b\u202e\u2067"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_NEVER_LEFT_TO_RIGHT = frozenset(("R", "AL", "NSM", "BN", "WS", "ON", "CS", "ES", "ET"))
# Arabic-script words, with only marks, spaces, stops and icons between them, resolve as one letter does.
_LETTERS, _ALEF = "\u0621-\u064a\u0671-\u06d3", "\u0627"
_PHRASE = re.compile(f"([{_LETTERS}][{_LETTERS}\u064b-\u065f\u200c\ufffc .،]*[{_LETTERS}])")
_NUMBER = r"\d++(?:[.,٫٬/:]\d++)*+"
_MORE = rf"(?:[-+−–]|[ \xa0]?[×x][ \xa0]?){_NUMBER}"
_UNIT = r"(?:[%٪]|[ \xa0]?(?:mm|cm|in|pt|px|kg|m|g)(?![A-Za-z]))?"
# Left to the algorithm, "-3" in Persian shows as "3-", and "63×88" as "88×63".
_FIGURE = rf"(?:(?<![\w\u200c])[-+−±]{_NUMBER}(?:{_MORE})*|(?<![\d.,٫٬/:]){_NUMBER}(?:{_MORE})+){_UNIT}"
_ISOLATE, _END_ISOLATE = "\u2066", "\u2069"


def has_right_to_left_letters(text: str) -> bool:
    return any(found[0].isalpha() for found in RIGHT_TO_LEFT.finditer(text))


def level_stretches(text: str, rtl: bool) -> list[tuple[int, int]]:
    """Where each stretch of one embedding level ends in a paragraph, and its level."""
    if not rtl and not RIGHT_TO_LEFT.search(text):
        return [(len(text), 0)]
    parts = _PHRASE.split(text)
    lengths = []
    for index, part in enumerate(parts):
        lengths += [len(part)] if index % 2 else [1] * len(part)
    stretches: list[tuple[int, int]] = []
    for end, level in zip(accumulate(lengths), _levels(_ALEF.join(parts[::2]), rtl), strict=True):
        if stretches and stretches[-1][1] == level:
            stretches.pop()
        stretches.append((end, level))
    return stretches or [(0, int(rtl))]


def _levels(text: str, rtl: bool) -> list[int]:
    if rtl and _NEVER_LEFT_TO_RIGHT.issuperset(map(unicodedata.bidirectional, text)):
        return [1] * len(text)
    figures = _figures(text, rtl)
    for start, end in reversed(figures):
        text = f"{text[:start]}{_ISOLATE}{text[start:end]}{_END_ISOLATE}{text[end:]}"
    levels = embedding_levels(text, int(rtl))
    for start, end in figures:
        del levels[start], levels[end]
    return levels


def _figures(text: str, rtl: bool) -> list[tuple[int, int]]:
    """Signed numbers, ranges and dimensions, but for those that carry on a left-to-right phrase."""
    figures, seen = [], 0
    for found in re.finditer(_FIGURE, text):
        kinds = map(unicodedata.bidirectional, reversed(text[seen : found.start()]))
        rtl = next((kind != "L" for kind in kinds if kind in ("L", "R", "AL")), rtl)
        seen = found.end()
        if rtl:
            figures.append(found.span())
    return figures
