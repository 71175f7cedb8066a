"""An item of a list: a paragraph that hangs from a bullet."""

import re

from msgspec import structs

from printkit.text.lines import Fragment, Line
from printkit.text.looks import Vocabulary
from printkit.text.paragraph import ShapedParagraph

# Each two spaces before the dash nest the item a step deeper.
MARKER = re.compile("( *)-[ \xa0]+")
_BULLET = "•"
# Between a bullet and its words, in thousandths of the font size.
_GAP = 450


class BulletedParagraph:
    """Set as `ShapedParagraph` is. `vocabulary` has the look of the typed dash."""

    def __init__(self, body: ShapedParagraph, vocabulary: Vocabulary, depth: int, rtl: bool) -> None:
        self._body, self._rtl = body, rtl
        self.reach = body.reach
        bullet, pen = vocabulary[_BULLET], structs.replace(vocabulary.pen, underline=False)
        gap = _GAP * pen.scale
        step = bullet.advance + gap
        self._hang = step * (depth + 1)
        self._first = (Fragment(pen, "", step * depth), *bullet.pieces, Fragment(pen, "", gap))
        self._later = (Fragment(pen, "", self._hang),)

    def lines(self, room: float, justify: bool) -> list[Line]:
        lines = []
        for index, line in enumerate(self._body.lines(max(room - self._hang, 0), justify)):
            lead = self._later if index else self._first
            pieces = (*line.pieces, *lead[::-1]) if self._rtl else (*lead, *line.pieces)
            lines.append(structs.replace(line, pieces=pieces, advance=line.advance + self._hang))
        return lines
