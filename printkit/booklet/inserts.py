"""Carries a template's values through Markdown untouched.

Every ASCII character that Markdown could read as markup travels as a private-use stand-in, which unlike a
backslash also works in code, tables and image addresses, and can be applied twice. A value that is not text,
such as a picture, travels as a numbered placeholder.
"""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from printkit.booklet.blocks import Block, Paragraph, Picture

_BASE = 0x10FF00
# Flanks each value, so that an empty one still fills its place between `**` and `**`.
_EDGE = chr(_BASE + 128)
_OPEN = chr(_BASE + 129)
_CLOSE = chr(_BASE + 130)
_HIDE = {code: _BASE + code for code in range(128) if not chr(code).isalpha()}
_REVEAL = {hidden: code for code, hidden in _HIDE.items()} | {ord(_EDGE): None}

# All the stand-ins, as a range for a regular expression.
STAND_INS = f"{chr(_BASE)}-{_EDGE}"
_PLACEHOLDER = re.compile(f"({_OPEN}[{STAND_INS}]+{_CLOSE})")

# Parses one line of Markdown.
ReadWords = Callable[[str], Paragraph]


class Markdown(str):
    """A value that is meant to be read as Markdown."""


class Part(Struct, frozen=True):
    """Whole blocks that a function inserts, such as a legend. `make` takes the line on which they stand."""

    name: str
    make: Callable[[int, ReadWords], Sequence[Block]]


def protect(text: str) -> str:
    """The text in a form that Markdown leaves alone."""
    return _EDGE + text.translate(_HIDE) + _EDGE


def restore(text: str) -> str:
    """Undoes `protect`."""
    return text.translate(_REVEAL)


def typed_ends(text: str) -> tuple[str, str]:
    """What stands before the text's first value and after its last. Both are empty if it has no value."""
    before, *others = text.split(_EDGE)
    return (before, others[-1]) if others else ("", "")


class Inserts:
    """The values that are not text, by their placeholders."""

    def __init__(self) -> None:
        self._values: dict[str, Picture | Part] = {}

    def add(self, value: Picture | Part) -> str:
        placeholder = _OPEN + str(len(self._values)).translate(_HIDE) + _CLOSE
        self._values[placeholder] = value
        return placeholder

    def get(self, placeholder: str) -> Picture | Part | None:
        return self._values.get(placeholder.strip(_EDGE))

    def split(self, text: str) -> list[str | Picture | Part]:
        """The text's words and values, in order."""
        return [self.get(piece) or piece for piece in _PLACEHOLDER.split(text) if piece]
