"""A message, its entry in a PO file, and what a translation of it must keep."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec import Struct

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# The placeholder of the number that chooses a plural form.
NUMBER = "n"
# gettext's flag for a text with placeholders like ours.
BRACE_FORMAT = "python-brace-format"
_ICON = r":(?=[\w/-]{0,99}[^\W\d_])[\w/-]{1,100}:"
_MARKS = (
    r"(?<=\])(?P<style>\{[\w-]+\})|(?P<placeholder>\{\w+\}|(?<![\d%])%[-+]?[\d.]{0,5}[dfs](?!\w))"
    rf"|(?P<icon>{_ICON})|(?P<command>`[^`]+`)|(?P<footnote>\[\^[^\]\s]+\])"
)
_EMPHASIS = re.compile(r"(?<![\\*])(\*{1,3}|~~)(?=[^\s*]).*?(?<=[^\s\\*])\1(?!\*)", re.S)


class Message(NamedTuple):
    """`context` tells apart equal words that may need different translations."""

    text: str
    plural: str = ""
    context: str = ""


class Entry(Struct):
    """`forms` has one translation, or one for each plural form. A `fuzzy` one was made for `previous`."""

    message: Message
    forms: tuple[str, ...]
    fuzzy: bool = False
    previous: str = ""
    # Where the message is printed, and what its placeholders hold.
    notes: tuple[str, ...] = ()
    # The translator's own.
    comments: tuple[str, ...] = ()
    line: int | None = None
    # All but "fuzzy", such as Weblate's "max-length:40".
    flags: tuple[str, ...] = ()

    @property
    def is_begun(self) -> bool:
        return any(form.strip() for form in self.forms)

    @property
    def own_flags(self) -> tuple[str, ...]:
        """Those that a person set, and that do not follow from the text."""
        return tuple(flag for flag in self.flags if flag != BRACE_FORMAT)

    @property
    def holds_work(self) -> bool:
        return self.is_begun or bool(self.comments or self.own_flags)


class Pair(NamedTuple):
    """A translation that is kept outside the PO file, such as in a column, and its source."""

    place: str
    source: str
    translation: str
    # A section of a booklet is known by its title and a digest of its words.
    is_digest: bool = False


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
        return re.sub(self._pattern, " ", text)

    def has_words(self, text: str) -> bool:
        return any(map(str.isalpha, self.words(text)))

    def faults(self, message: Message, translation: str, *, needs_number: bool = True) -> list[Fault]:
        """A plural form that serves a single number need not print it."""
        one, other = self._count(message.text), self._count(message.plural or message.text)
        given, required = self._count(translation), one & other
        number = ("placeholder", f"{{{NUMBER}}}")
        if message.plural and number in other:
            required[number] = int(needs_number)
        faults = [
            Fault(f"loses the {kind} {mark}", kind != "style") for kind, mark in _beyond(required, given)
        ]
        faults += [Fault(f"adds the {kind} {mark}") for kind, mark in _beyond(given, one | other)]
        lost = set(_EMPHASIS.findall(message.text)) - set(_EMPHASIS.findall(translation))
        return faults + [Fault(f"loses the style {mark}…{mark}", False) for mark in sorted(lost)]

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
