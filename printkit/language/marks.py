"""What a translation must keep: placeholders, icons, styles and numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from printkit.language.po_file import NUMBER, Message

_ICON = r":(?=[\w/-]{0,99}[^\W\d_])[\w/-]{1,100}:"
_MARKS = (
    r"(?<=\])(?P<style>\{[\w-]+\})|(?P<placeholder>\{\w+\}|(?<![\d%])%[-+]?[\d.]{0,5}[dfs](?!\w))"
    rf"|(?P<icon>{_ICON})|(?P<command>`[^`]+`)|(?P<footnote>\[\^[^\]\s]+\])"
)
_EMPHASIS = re.compile(r"(?<![\\*])(\*{1,3}|~~)(?=[^\s*]).*?(?<=[^\s\\*])\1(?!\*)", re.S)


class Fault(NamedTuple):
    """A translation with a `grave` fault would print a wrong rule, so the source is printed instead."""

    cause: str
    grave: bool = True


class Marks:
    """The parts of a text that are not words. `signs` are the design's own, from `[markup]`."""

    def __init__(self, signs: Collection[str] = (), spaces: Collection[str] = ()) -> None:
        """`spaces` are signs for a space or a line's end, which a translator may move or drop."""
        own = "|".join(map(re.escape, sorted({*signs, *spaces}, key=len, reverse=True)))
        self._pattern = f"(?P<sign>{own})|{_MARKS}" if own else _MARKS
        self._spaces = spaces

    def words(self, text: str) -> str:
        """The text without its marks."""
        return re.sub(self._pattern, " ", text)

    def has_words(self, text: str) -> bool:
        """Whether there is anything in it to translate."""
        return any(map(str.isalpha, self.words(text)))

    def faults(self, message: Message, translation: str, *, needs_number: bool = True) -> list[Fault]:
        """What a translation loses or adds. A plural form that serves a single number need not print it."""
        one = self._count(message.text)
        other = self._count(message.plural or message.text)
        given = self._count(translation)
        required = one & other
        number = ("placeholder", f"{{{NUMBER}}}")
        if message.plural and number in other:
            required[number] = int(needs_number)
        faults = []
        for kind, mark in _beyond(required, given):
            faults.append(Fault(f"loses the {kind} {mark}", grave=kind != "style"))
        for kind, mark in _beyond(given, one | other):
            faults.append(Fault(f"adds the {kind} {mark}"))
        lost_emphasis = set(_EMPHASIS.findall(message.text)) - set(_EMPHASIS.findall(translation))
        for mark in sorted(lost_emphasis):
            faults.append(Fault(f"loses the style {mark}…{mark}", grave=False))
        return faults

    def _count(self, text: str) -> Counter[tuple[str, str]]:
        found = re.finditer(self._pattern, text)
        return Counter((str(mark.lastgroup), mark[0]) for mark in found if mark[0] not in self._spaces)


def figures_in(text: str) -> set[str]:
    """The numbers that are typed in it, whatever their digits and the marks between them."""
    numbers = re.findall(r"\d+", re.sub(r"(?<=\d)[.,٫٬'\xa0\u202f](?=\d)| (?=000)", "", text))
    return {"".join(str(unicodedata.decimal(digit)) for digit in number) for number in numbers}


def _beyond(more: Counter[tuple[str, str]], fewer: Counter[tuple[str, str]]) -> Iterable[tuple[str, str]]:
    """Two coins are not one, but a placeholder or a style may be used more or less often."""
    return (mark for mark in more - fewer if mark[0] in ("icon", "sign") or not fewer[mark])
