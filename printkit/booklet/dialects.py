"""What other kinds of Markdown add: some of it has a plain spelling, and the rest gets a warning."""

import re
from collections.abc import Iterator

from printkit.language.markdown_blocks import FRONT_MATTER

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.S)
# The marks that open a line, as word processors and right-to-left editors leave them.
_OPENING = re.compile(r"^[\u200e\u200f]*((?:[ \t\xa0>]|(?:\d{1,9}[.)]|[-*+•:]|#{1,6})[ \t\xa0])+)", re.M)
_PLAIN_MARKS = {"\xa0": " ", "•": "-"}
_TASK = re.compile(r"^([ \t>]*(?:\d{1,9}[.)]|[-*+]) +)\[([ xX])\] ", re.M)
_BOXES = {" ": "☐", "x": "☑", "X": "☑"}
# What prints as typed, and the remedy.
_UNSUPPORTED = {
    r"~~(?=\S)[^~]+~~": "delete the struck words, or the tildes",
    r"==(?=\S)[^=]+(?<=\S)==": "write **bold**",
    r"<img\b[^<>]*>": "write ![Caption](art/file.png) in place of HTML",
    r"!\[\[[^\[\]]+\]\]": "write ![Caption](art/file.png)",
    r"(?<!!)\[\[[^\[\]]+\]\]": "write [words](#heading)",
    r"\[TOC\]": "write {{ contents() }}",
    r"\[\^[^\]\s]+\]": "give the note on a line that starts [^name]:",
    r"</?(?!img\b|br\b)[a-z][a-z0-9]*(?:\s+[\w-]+=[^<>]*)?\s*/?>": "write Markdown in place of HTML",
    r"\$\$[^$]+\$\$": "write the formula as plain text",
    r"%%[^%]+%%": "write a comment between <!-- and -->",
    r"^(?::::|!!!) ?\w+": "write a call-out as > [!NOTE]",
}


def plain_markdown(text: str) -> str:
    """Without front matter and comments, and with every line where it was."""
    text = FRONT_MATTER.sub(_blank_lines, text)
    text = _COMMENT.sub(_without_comment, text)
    text = _OPENING.sub(_plain_opening, text)
    return _TASK.sub(lambda found: f"{found[1]}{_BOXES[found[2]]}\xa0", text)


def unsupported_markup(text: str) -> Iterator[tuple[str, str]]:
    """Each kind of markup in these words that a booklet does not set, and a message about it."""
    for pattern, remedy in _UNSUPPORTED.items():
        found = re.search(pattern, text)
        if found:
            yield found[0], f"prints as typed, marks and all. To change that, {remedy}."


def _blank_lines(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _without_comment(found: re.Match[str]) -> str:
    is_closed = bool(found[1])
    return _blank_lines(found) if is_closed else found[0]


def _plain_opening(found: re.Match[str]) -> str:
    opening = ""
    for mark in found[1]:
        opening += str(int(mark)) if mark.isdecimal() else _PLAIN_MARKS.get(mark, mark)
    return opening
