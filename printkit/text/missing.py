"""Naming the characters that a font lacks, in a form that several messages can be merged by."""

import re
from collections.abc import Iterable, Sequence

_ONE = r'"." \(U\+([0-9A-F]{4,6})\)'
_LIST = re.compile(f"{_ONE}(?:, {_ONE})*")


def listed(characters: Iterable[str]) -> str:
    shown = {character: character if character.isprintable() else "\ufffd" for character in characters}
    return ", ".join(f'"{look}" (U+{ord(character):04X})' for character, look in shown.items())


def merged(messages: Sequence[str]) -> str:
    """The first message, listing the characters of them all."""
    characters = [chr(int(code, 16)) for message in messages for code in re.findall(_ONE, message)]
    return _LIST.sub(lambda _: listed(characters), messages[0], count=1)
