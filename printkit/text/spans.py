"""Text in several styles, and the small markup that cards use for it."""

import re
import unicodedata
from collections.abc import Callable

from msgspec import Struct

from printkit import limits
from printkit.values.colors import Color


class Span(Struct, frozen=True):
    """Text in one style or, with `icon`, an inline box whose width is `aspect` times its height."""

    text: str
    bold: bool = False
    italic: bool = False
    color: Color | None = None
    icon: str | None = None
    aspect: float = 1.0


_TOKEN = re.compile(r"\\(?P<escaped>[\\*:])|(?P<stars>\*+)|:(?P<icon>\w[\w/-]{0,99}):")


def check_length(length: int) -> None:
    if length > limits.TEXT_CHARACTERS:
        raise ValueError(f"the text is past the limit of {limits.TEXT_CHARACTERS:,} characters. Shorten it.")


def parse_markup(text: str, icon_aspect: Callable[[str], float | None]) -> list[Span]:
    """Read `**bold**`, `*italic*` and `:icon:`. A mark without a partner, or after a backslash, is text.

    `icon_aspect` gives an icon's width over its height, or None to keep its name as text.
    """
    check_length(len(text))
    parts: list[Span | _Stars] = []
    openers: list[_Stars] = []
    done = position = 0
    while found := _TOKEN.search(text, position):
        start, position = found.span()
        before, after = text[start - 1 : start] or " ", text[position : position + 1] or " "
        part: Span | _Stars
        if found["escaped"]:
            part = Span(found["escaped"])
        elif found["stars"]:
            part = _Stars(position - start)
            if not (before.isdigit() and after.isdigit() and part.left == 1):
                part.pair(before, after, openers)
        elif _is_icon(found["icon"], before, after) and (aspect := icon_aspect(found["icon"])):
            part = Span("", icon=found["icon"], aspect=aspect)
        else:
            position -= 1
            continue
        parts += [Span(text[done:start]), part]
        done = position
    return _styled([*parts, Span(text[done:])])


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


def _styled(parts: list[Span | _Stars]) -> list[Span]:
    spans: list[Span] = []
    depth = {1: 0, 2: 0}

    def add(span: Span) -> None:
        style, text = (depth[2] > 0, depth[1] > 0), span.text
        if text and spans and not spans[-1].icon and (spans[-1].bold, spans[-1].italic) == style:
            text = spans.pop().text + text
        if text or span.icon:
            spans.append(Span(text, *style, icon=span.icon, aspect=span.aspect))

    for part in parts:
        if isinstance(part, Span):
            add(part)
        else:
            depth = {stars: level - part.closes[stars] for stars, level in depth.items()}
            add(Span("*" * part.left))
            depth = {stars: level + part.opens[stars] for stars, level in depth.items()}
    return spans
