"""One colour, however it is spelt: `Red`, `red`, and the hex code that prints the same."""

from collections.abc import Iterable, Mapping
from itertools import islice

from printkit import limits
from printkit.values.colors import Color, parse_color


def color_names(words: Iterable[str], palette: Mapping[str, Color]) -> dict[str, str]:
    """Each word's name, in lower case. A hex code takes that of another word, or else of the palette.

    Two names stay apart even if they print alike, since each may have a symbol of its own.
    """
    names = {word: word.lower() for word in words}
    if codes := [word for word in names if word.startswith("#")]:
        # Finding that a word is no colour is slow.
        named = islice((word for word in names if not word.startswith("#")), limits.EDGE_COLOURS)
        first: dict[Color | str, str] = {}
        for word in (*named, *palette, *codes):
            name = first.setdefault(printed(word, palette) or word, word.lower())
            if word.startswith("#"):
                names[word] = name
    return names


def printed(word: str, palette: Mapping[str, Color]) -> Color | None:
    try:
        return parse_color(word, palette)
    except ValueError:
        return None
