"""The ids by which a booklet's links name its places. Jinja must not read them, nor a translator see them."""

import re

# Private-use characters. The first stands for the `#` of an id. After the second, in a translation that is
# made from a PO file, comes a heading's title in the first language, so that links still find it.
ID_MARK = "\U0010ff92"
SOURCE_MARK = "\U0010ff93"

_ID_START = re.compile(r"(?<!\{)\{#(?=[\w:.-]+(?: [^{}#\n]*)?\})")
# An id once it has been marked, with the space before it.
MARKED_ID = re.compile(rf"[ \t]*\{{{ID_MARK}[^{{}}\n]*\}}")
# What follows the words of a link within the booklet.
_TARGET = re.compile(r"(?<=\])\(#[^()\s]*\)")


def with_ids_marked(source: str) -> str:
    """The booklet's text as a template. Jinja would take `{#id}` for the start of a comment."""
    return _ID_START.sub("{" + ID_MARK, source)


def link_marks(text: str) -> dict[str, str]:
    """By each target such as `(#scoring)`, the mark that a translator sees instead: {link}, {link2}…"""
    marks: dict[str, str] = {}
    number = 0
    for target in _TARGET.findall(text):
        while target not in marks:
            number += 1
            mark = "{link}" if number == 1 else f"{{link{number}}}"
            if mark not in text:
                marks[target] = mark
    return marks


def with_targets_hidden(text: str, marks: dict[str, str]) -> str:
    """A translation may have translated the targets too, and those take the marks that are left, in order."""
    unused = [mark for target, mark in marks.items() if target not in text]

    def hidden(found: re.Match[str]) -> str:
        if found[0] in marks:
            return marks[found[0]]
        return unused.pop(0) if unused else found[0]

    return _TARGET.sub(hidden, text)


def with_targets_shown(text: str, marks: dict[str, str]) -> str:
    """Undoes `with_targets_hidden`."""
    for target, mark in marks.items():
        text = text.replace(f"]{mark}", f"]{target}")
    return text
