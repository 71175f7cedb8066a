"""Parses the markup of a card's text, and a design's own `[markup]`, into styled spans."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping

from msgspec import Struct, structs

from printkit.core import limits
from printkit.core.colors import Color
from printkit.graphics.text.line_breaking import UNSPACED

# Text in several styles, and the small markup that cards use for it.


class WordStyle(Struct, frozen=True, cache_hash=True):
    """What some words change in their text's style; None changes nothing. `scale` multiplies the size."""

    color: Color | None = None
    font: str | None = None
    scale: float | None = None
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | None = None

    def within(self, outer: "WordStyle") -> "WordStyle":
        """This style, with what it leaves unchanged taken from the one round it."""
        changes = {name: value for name, value in structs.asdict(self).items() if value is not None}
        return structs.replace(outer, **changes)


_UNSTYLED = WordStyle()


class Span(Struct, frozen=True):
    """Text in one style or, with `icon`, an inline box whose width is `aspect` times its height."""

    text: str
    bold: bool = False
    italic: bool = False
    color: Color | None = None
    icon: str | None = None
    aspect: float = 1.0
    style: WordStyle = _UNSTYLED
    # A number above 0 marks words whose place `Block.links` is to tell.
    link: int = 0


ICON_NAME = r"\w[\w/-]{0,99}"
_TOKEN = re.compile(
    r"(?=[\\*:\[\]])(?:"
    # An asterisk can also be the start of a keycap emoji.
    r"\\(?P<escaped>[\\*:])|(?P<stars>\*+)(?![\ufe0f\u20e3])"
    rf"|:(?P<icon>{ICON_NAME}):"
    r"|(?P<opening>\\?\[)|(?P<closing>\])(?:\{(?P<style>[^{}\[\]\n]{1,100})\})?)"
)


def check_length(length: int) -> None:
    """Raises `ValueError` for a text of too many characters."""
    if length > limits.TEXT_CHARACTERS:
        raise ValueError(f"the text is past the limit of {limits.TEXT_CHARACTERS:,} characters. Shorten it.")


class _Bracket(Struct, eq=False):
    """A square bracket. It prints as `text` unless it opens a `style`, or `closes` one."""

    text: str
    style: WordStyle | None = None
    closes: bool = False


def parse_markup(
    text: str,
    icon_aspect: Callable[[str], float | None],
    word_style: Callable[[str], WordStyle | None] = lambda name: None,
) -> list[Span]:
    """Read `**bold**`, `*italic*`, `:icon:` and `[words]{style}`.

    A mark without a partner, or after a backslash, is text. `icon_aspect` gives an icon's width over its
    height, and `word_style` a style. Either gives None to keep the name as text.
    """
    check_length(len(text))
    parts: list[str | Span | _Stars | _Bracket] = []
    openers: list[_Stars] = []
    brackets: list[_Bracket] = []
    done = position = 0
    while found := _TOKEN.search(text, position):
        start, position = found.span()
        before = text[start - 1 : start] or " "
        after = text[position : position + 1] or " "
        part: str | Span | _Stars | _Bracket
        if found["stars"]:
            part = _Stars(position - start)
            if not (before.isdigit() and after.isdigit() and part.left == 1):
                part.pair(before, after, openers)
        elif found["escaped"]:
            part = found["escaped"]
        elif found["opening"]:
            part = _Bracket(found["opening"])
            brackets.append(part)
        elif found["closing"]:
            opening = brackets.pop() if brackets else None
            if not (opening and found["style"] and (style := word_style(found["style"]))):
                position = start + 1
                continue
            if opening.text == "[":
                opening.style = style
                part = _Bracket("", closes=True)
            else:
                # After a backslash, the whole of it is text.
                opening.text = "["
                part = found[0]
        elif _is_icon(found["icon"], before, after) and (aspect := icon_aspect(found["icon"])):
            part = Span("", icon=found["icon"], aspect=aspect)
        else:
            position -= 1
            continue
        parts += text[done:start], part
        done = position
    return _styled([*parts, text[done:]])


def _is_icon(name: str, before: str, after: str) -> bool:
    """Times and ratios such as 10:30:00 are not icons."""
    return any(map(str.isalpha, name)) or not (before.isalnum() or after.isalnum())


class _Stars:
    """A row of asterisks: how many are `left` as text, and the styles that it closes and opens."""

    def __init__(self, count: int) -> None:
        self.left = count
        # Keyed by the number of stars: 1 for italic, 2 for bold.
        self.closes = {1: 0, 2: 0}
        self.opens = {1: 0, 2: 0}

    def pair(self, before: str, after: str, openers: "list[_Stars]") -> None:
        starts_word = unicodedata.category(before) in ("Ps", "Pi") and after.isalnum()
        while self.left and openers and not before.isspace() and not starts_word:
            opener = openers[-1]
            if {opener.left, self.left} == {1, 2} and before.isalnum() and after.isalnum():
                break
            used = min(2, self.left, opener.left)
            self.left -= used
            opener.left -= used
            self.closes[used] += 1
            opener.opens[used] += 1
            if not opener.left:
                openers.pop()
        if self.left and not after.isspace():
            openers.append(self)


def _styled(parts: list[str | Span | _Stars | _Bracket]) -> list[Span]:
    spans: list[Span] = []
    styles = [_UNSTYLED]
    # How many pairs of asterisks of each kind are open.
    bold = italic = 0

    def add(text: str) -> None:
        if spans:
            last = spans[-1]
            if not last.icon and (last.bold, last.italic, last.style) == (bold > 0, italic > 0, styles[-1]):
                text = spans.pop().text + text
        spans.append(Span(text, bold > 0, italic > 0, style=styles[-1]))

    for part in filter(None, parts):
        if isinstance(part, str):
            add(part)
        elif isinstance(part, Span):
            spans.append(structs.replace(part, bold=bold > 0, italic=italic > 0, style=styles[-1]))
        elif isinstance(part, _Stars):
            bold, italic = bold - part.closes[2], italic - part.closes[1]
            if part.left:
                add("*" * part.left)
            bold, italic = bold + part.opens[2], italic + part.opens[1]
        elif part.style:
            styles.append(part.style.within(styles[-1]))
        elif part.closes:
            styles.pop()
        else:
            add(part.text)
    return spans


# A design's `[markup]` table turns what people type in their cells into printkit's own markup.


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
            key = found["key"]
            while key and not self._stands(key, text, start, follows_letter):
                key = key[:-1]
            if not key:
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
