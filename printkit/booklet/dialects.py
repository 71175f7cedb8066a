"""What other kinds of Markdown add: some of it has a plain spelling, and the rest is named."""

import re
from collections.abc import Iterator

from printkit.language.messages.markdown_blocks import FRONT_MATTER

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.S)
# The marks that open a line, as word processors and right-to-left editors leave them.
_OPENING = re.compile(r"^[\u200e\u200f]*((?:[ \t\xa0>]|(?:\d{1,9}[.)]|[-*+•]|#{1,6})[ \t\xa0])+)", re.M)
_TASK = re.compile(r"^([ \t>]*(?:\d{1,9}[.)]|[-*+]) +)\[([ xX])\] ", re.M)
_BOXES = {" ": "☐", "x": "☑", "X": "☑"}
# What prints as typed, and the remedy.
_UNSET = {
    r"~~(?=\S)[^~]+~~": "delete the struck words, or the tildes",
    r"==(?=\S)[^=]+(?<=\S)==": "write **bold**",
    r"<img\b[^<>]*>": "write ![Caption](art/file.png) in place of HTML",
    r"!\[\[[^\[\]]+\]\]": "write ![Caption](art/file.png)",
    r"(?<!!)\[\[[^\[\]]+\]\]|\[TOC\]": "write the words alone",
    r"\[\^[^\]\s]+\]": "give the note on a line that starts [^name]:",
    r"</?(?!img\b|br\b)[a-z][a-z0-9]*(?:\s+[\w-]+=[^<>]*)?\s*/?>": "write Markdown in place of HTML",
    r"\$\$[^$]+\$\$": "write the formula as plain text",
    r"%%[^%]+%%": "write a comment between <!-- and -->",
    r"^(?::::|!!!) ?\w+": "write a call-out as > [!NOTE]",
}


def plain_markdown(text: str) -> str:
    """Without front matter and comments, and with every line where it was."""
    text = FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n") if found[1] else found[0], text)
    text = _OPENING.sub(lambda found: "".join(map(_as_markup, found[1])), text)
    return _TASK.sub(lambda found: f"{found[1]}{_BOXES[found[2]]}\xa0", text)


def _as_markup(mark: str) -> str:
    return str(int(mark)) if mark.isdecimal() else {"\xa0": " ", "•": "-"}.get(mark, mark)


def unset_markup(text: str) -> Iterator[tuple[str, str]]:
    """Each kind of markup in these words that a booklet does not set, and a message about it."""
    for pattern, remedy in _UNSET.items():
        if found := re.search(pattern, text):
            yield found[0], f"prints as typed, marks and all. To change that, {remedy}."
