"""Bends lines of text round a circle. Each letter keeps its shape, and has both its ends on the circle."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from printkit.graphics.geometry import Matrix, chain, rotation, translation
from printkit.graphics.text.bidi import has_right_to_left_letters
from printkit.graphics.text.font import EM
from printkit.graphics.text.lines import Block, Fragment, Line

# The height above the baseline, as a share of the size, at which letters keep their spacing.
_LETTERS_MEET = 0.25
# Joined letters must meet at the edge of their stroke that is furthest from the centre.
_STROKE_TOP = 0.1


class CurvedText(NamedTuple):
    """`letters` are blocks drawn at the origin, each with the matrix that puts it on a circle round it.

    If `fits` is false, some line ends where it would run into its own start.
    """

    letters: list[tuple[Block, Matrix]]
    fits: bool


def bend(block: Block, radius: float, across: float, down: float | None) -> CurvedText:
    """Over the top, or under if `radius` is negative.

    The circle passes `down` of the way through the block, or else along its innermost baseline.
    Its top or bottom lies `across` of the way along each line.
    """
    side = math.copysign(1, radius)
    scale = block.size / EM
    if down is not None:
        top = -block.height * down
    elif side > 0:
        top = (block.pitch - block.baseline) * block.lines[-1].scale - block.height
    else:
        top = -block.baseline * block.lines[0].scale
    letters = []
    fits = True
    for line in block.lines:
        is_joined = has_right_to_left_letters(line.text)
        if not is_joined:
            lift = block.size * _LETTERS_MEET
        elif side > 0:
            lift = block.size * _STROKE_TOP
        else:
            lift = 0
        level = block.baseline * line.scale - lift
        reach = abs(radius) - side * (top + level)
        # Each letter, the angle at which it starts, and half the angle that it takes.
        spread = []
        angle = 0.0
        for fragment in itertools.chain.from_iterable(map(_letters, line.fragments)):
            width = fragment.advance * scale
            half = math.asin(width / 2 / reach) if width < 2 * reach else math.inf
            if angle + 2 * half > math.tau:
                fits = False
                break
            spread.append((fragment, angle, half))
            angle += 2 * half
        for fragment, start, half in spread:
            letter = block.holding((Line("", (fragment,), fragment.advance, line.scale),))
            # A letter's width includes the spacing after it, but it should stand upright in the middle.
            spacing = 0 if is_joined else fragment.pen.spacing * scale
            onto = translation((spacing - letter.width) / 2, -level - side * reach * math.cos(half))
            turn = rotation(side * math.degrees(start + half - angle * across))
            letters.append((structs.replace(letter, measure=letter.width), chain(onto, turn)))
        top += block.pitch * line.scale
    return CurvedText(letters, fits)


def _letters(fragment: Fragment) -> Iterator[Fragment]:
    """Each letter with its marks. These come after it, or before it in right-to-left text."""
    if not fragment.glyphs:
        yield fragment
        return
    font, start, advance = fragment.pen.font, 0, 0
    for index, glyph in enumerate(font.decode(fragment.glyphs)):
        ink = font.ink(glyph.id)
        if advance and (glyph.advance or glyph.dx + (ink.left + ink.right) / 2 > 0):
            yield Fragment(fragment.pen, fragment.glyphs[start:index], advance * fragment.pen.scale)
            start, advance = index, 0
        advance += glyph.advance
    yield Fragment(fragment.pen, fragment.glyphs[start:], advance * fragment.pen.scale)
