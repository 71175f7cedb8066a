"""Checks that each text can be read: on its ground, under later layers, and after the cut."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from printkit.core.colors import Color
from printkit.core.errors import Finding, Place, shorten
from printkit.core.units import POINT
from printkit.faces.proofing.areas import Area, Letter
from printkit.faces.proofing.coats import (
    Coat,
    TextCoat,
    Tones,
    color_at,
    is_covered,
    laid_over,
    magnification,
    stacked,
    tone,
)
from printkit.faces.proofing.neighbours import Neighbours
from printkit.graphics import geometry
from printkit.graphics.extents import meet, widened
from printkit.graphics.geometry import Extent, Point
from printkit.graphics.scene import Text
from printkit.graphics.text.lines import Run

# The ratio of WCAG. White on gold comes to 1.4, and black on navy to 1.3.
LEAST_CONTRAST = 1.5
SAFE_MM = 1.5
LEAST_POINTS = 4
# A text is named once this many letters in a row are lost, so only one in this many need be tried.
_LOST_LETTERS = 3
# The same words, no further apart than this share of their size, are a shadow made by hand.
_SHADOW = 0.25
# A text that is less opaque than this is a watermark, and others may print through it.
_FAINT = 0.5
# The most glyphs of one letter, where a curved text sets each apart.
_CLUSTER = 3
# More letters than a message quotes.
_MOST_QUOTED = 60
_PAPER = Tones(1, 1, 1)


def text_findings(coats: Sequence[Coat], neighbours: Neighbours, cut: Area) -> list[Finding]:
    """What is wrong with the texts of one face."""
    texts: list[tuple[int, TextCoat]] = []
    by_layer: dict[Place, list[Text]] = {}
    for index, coat in enumerate(coats):
        if type(coat) is TextCoat and coat.text.source:
            texts.append((index, coat))
            by_layer.setdefault(coat.layer, []).append(coat.text)

    findings: list[Finding | None] = []
    showing: set[Coat] = set()
    for index, text in texts:
        is_turned = text.placement.matrix[1] != 0
        if is_turned and len(text.text.runs) == 1 and len(text.text.runs[0].glyphs) <= _CLUSTER:
            text.whole_text = by_layer[text.layer]
        below, above = neighbours.below_and_above(index)
        hidden = _hidden(text, above) if above or text.placement.clips else None
        if hidden:
            findings.append(hidden)
            continue
        findings += (_faint(text, below), _tiny(text), _at_the_cut(text, cut), _crowded(text))
        for lower in below:
            if lower in showing and isinstance(lower, TextCoat):
                findings.append(_colliding(lower, text))
        showing.add(text)
    return [finding for finding in findings if finding]


def _quoted(text: TextCoat) -> str:
    """The start of a text, for a message."""
    if text.whole_text:
        letters = []
        for part in text.whole_text[:_MOST_QUOTED]:
            for run in part.runs:
                letters += _characters(run)
        stretches = [letters]
    else:
        stretches = [_characters(run) for run in text.text.runs]
    words = []
    for stretch in stretches:
        # Glyphs lie from left to right, so right-to-left letters are turned round.
        if any("\u0590" <= letter < "\u0900" for letter in stretch):
            stretch.reverse()
        words.append("".join(stretch))
    return f'"{shorten(" ".join(words), 30)}"'


def _characters(run: Run) -> list[str]:
    return [glyph.text for glyph in run.font.decode(run.glyphs)]


def _letters_to_read(text: TextCoat, run: Run) -> list[Letter]:
    """A run's letters and digits, or its signs if it has nothing else."""
    letters = text.letters([run])
    return [letter for letter in letters if letter.is_read] or letters


# Text on its ground.


def contrast(first: Color, second: Color) -> float:
    """WCAG's ratio, from 1 to 21."""
    return _ratio(first.luminance, second.luminance)


def _ratio(*luminances: float) -> float:
    dark, light = sorted(luminances)
    return (light + 0.05) / (dark + 0.05)


def _faint(text: TextCoat, below: Sequence[Coat]) -> Finding | None:
    opacity = text.placement.opacity
    whole_ground = _ground(below, text.bounds)
    colors = {run.color for run in text.text.runs}
    for color in colors:
        if not _stands_out(color, opacity, whole_ground):
            return _faint_run(text, below)
    return None


def _faint_run(text: TextCoat, below: Sequence[Coat]) -> Finding | None:
    for run, bounds in text.runs():
        if _stands_out(run.color, text.placement.opacity, _ground(below, bounds)):
            continue
        lost = _lost_stretch(_letters_to_read(text, run), text, below)
        if lost:
            ink, ground = lost
            message = (
                f"the text {_quoted(text)} cannot be read: it is {ink.hex} on {ground.hex}, "
                f"a contrast of {contrast(ink, ground):.2f} where {LEAST_CONTRAST} is the least. "
                'Change either colour, or give the text a "stroke".'
            )
            return Finding("warning", text.layer, message, "text-unreadable")
    return None


def _ground(below: Sequence[Coat], box: Extent) -> Tones:
    """The tones that lie in a box, on white paper."""
    for coat in reversed(below):
        tones = coat.tones_in(box)
        if tones and tones.cover >= 1:
            return tones
        if tones:
            from_top = [each.tones_in(box) for each in reversed(below)]
            return stacked([*from_top, _PAPER]) or _PAPER
    return _PAPER


@lru_cache(maxsize=4096)
def _stands_out(color: Color, opacity: float, ground: Tones) -> bool:
    """Whether a colour has enough contrast with every tone of a ground."""
    own = tone(color)
    nearest = min(max(own, ground.darkest), ground.lightest)
    printed = nearest + (own - nearest) * opacity
    return _ratio(nearest**2.2, printed**2.2) >= LEAST_CONTRAST


def _lost_stretch(
    letters: Sequence[Letter], text: TextCoat, below: Sequence[Coat]
) -> tuple[Color, Color] | None:
    """The ink and the ground, if several letters in a row are lost in it."""
    needed = min(_LOST_LETTERS, len(letters))
    for index in range(0, len(letters), _LOST_LETTERS):
        colors = _lost_letter(letters[index], text, below)
        if not colors:
            continue
        in_a_row = 0
        for letter in letters[max(0, index - _LOST_LETTERS + 1) : index + _LOST_LETTERS]:
            in_a_row = in_a_row + 1 if _lost_letter(letter, text, below) else 0
            if in_a_row == needed:
                return colors
    return None


def _lost_letter(letter: Letter, text: TextCoat, below: Sequence[Coat]) -> tuple[Color, Color] | None:
    """The ink and the ground, if most of the letter is lost in it."""
    spots = letter.spots()
    opacity = text.placement.opacity
    lost = []
    readable = 0
    for spot in spots:
        ground = color_at(below, *spot)
        ink = laid_over(ground, [(letter.color, opacity)])
        halo = laid_over(ground, [(text.halo or ground, opacity)])
        if max(contrast(ink, ground), contrast(halo, ground), contrast(ink, halo)) < LEAST_CONTRAST:
            lost.append((ink, ground))
        else:
            readable += 1
        if readable * 2 > len(spots):
            return None
    return lost[0]


# Text under later layers, or cut off by a mask.


def _hidden(text: TextCoat, above: Sequence[Coat]) -> Finding | None:
    over_text = []
    for coat in above:
        # Letters over letters are a collision, which has a message of its own.
        is_other_paint = not isinstance(coat, TextCoat) and text.layer not in coat.placement.layers[-1:]
        if is_other_paint and coat.tones_in(text.bounds):
            over_text.append(coat)
    if not over_text and not text.placement.clips:
        return None
    for run, bounds in text.runs():
        covering = [coat for coat in over_text if coat.tones_in(bounds)]
        if not covering and all(clip.side_of(bounds) == "inside" for clip in text.placement.clips):
            continue
        for letter in _letters_to_read(text, run):
            cause = _why_hidden(letter.spots(), text, covering)
            if cause:
                return Finding("warning", text.layer, f"the text {_quoted(text)} {cause}", "text-hidden")
    return None


def _why_hidden(spots: Sequence[Point], text: TextCoat, covering: Sequence[Coat]) -> str:
    """The cause and a remedy, if half of a letter's spots do not show."""
    cut_off = sum(not text.shows_at(*spot) for spot in spots)
    if 2 * cut_off >= len(spots):
        return "is cut off by the mask or the cell round it. Move it, or make it smaller."
    covered = sum(is_covered(covering, *spot) for spot in spots)
    if 2 * covered < len(spots):
        return ""
    culprit = "a later layer"
    for coat in reversed(covering):
        if any(coat.ink_at(*spot) for spot in spots):
            if coat.placement.layers:
                culprit = coat.placement.layers[-1].dotted_key
            break
    return f"is hidden by {culprit}. Layers go bottom first: put the text after it, or move one."


# Text that is too small, or too near the cut.


def _tiny(text: TextCoat) -> Finding | None:
    points = text.text.runs[0].size / POINT
    if text.placement.matrix is not geometry.IDENTITY:
        points *= magnification(text.placement.matrix)
    if points > LEAST_POINTS - 0.01:
        return None
    message = (
        f"the text {_quoted(text)} prints at {points:.2g} pt, and below {LEAST_POINTS} pt nobody can "
        "read it. Raise size or min_size: a bare number is points."
    )
    return Finding("warning", text.layer, message, "text-tiny")


@lru_cache(maxsize=4096)
def _is_safe(cut: Area, bounds: Extent) -> bool:
    return cut.side_of(widened(bounds, SAFE_MM)) == "inside"


def _at_the_cut(text: TextCoat, cut: Area) -> Finding | None:
    if _is_safe(cut, text.bounds):
        return None
    near_runs = [run for run, bounds in text.runs() if not _is_safe(cut, bounds)]
    for letter in text.letters(near_runs):
        if _is_safe(cut, letter.bounds):
            continue
        gap = min(cut.depth(x, y) for x, y in letter.outline())
        # Rounding must not fail a text that is set at just the safe distance.
        if gap < SAFE_MM - 0.05:
            how_near = f"within {gap:.1f} mm of" if gap > 0.05 else "up to"
            message = (
                f"the text {_quoted(text)} comes {how_near} the cut, where a knife may take it. "
                f'Keep it {SAFE_MM} mm away, with "inset" or "box".'
            )
            return Finding("warning", text.layer, message, "text-at-cut")
    return None


# Text through text.


def _colliding(lower: TextCoat, upper: TextCoat) -> Finding | None:
    if min(lower.placement.opacity, upper.placement.opacity) < _FAINT or _is_shadow(lower, upper):
        return None
    # The letters of a curved text are set one by one, each turned its own way, and may join.
    if lower.layer == upper.layer and lower.placement.matrix[:4] != upper.placement.matrix[:4]:
        return None
    if not _touch(_letters_in(lower, upper.bounds), _letters_in(upper, lower.bounds)):
        return None
    other = "its own repeat" if lower.layer == upper.layer else upper.layer.dotted_key
    message = (
        f"the text {_quoted(lower)} prints through {_quoted(upper)} ({other}). "
        'Give each a "box" of its own, and min_size to let it shrink.'
    )
    return Finding("warning", lower.layer, message, "text-collides")


def _letters_in(text: TextCoat, box: Extent) -> list[Letter]:
    """The letters of the runs that meet a box."""
    return text.letters(run for run, bounds in text.runs() if meet(bounds, box))


def _is_shadow(lower: TextCoat, upper: TextCoat) -> bool:
    lower_runs = [(run.font, run.glyphs, run.size) for run in lower.text.runs]
    upper_runs = [(run.font, run.glyphs, run.size) for run in upper.text.runs]
    apart = max(abs(own - other) for own, other in zip(lower.bounds, upper.bounds, strict=True))
    return lower_runs == upper_runs and apart <= 0.5 + _SHADOW * lower.text.runs[0].size


def _crowded(text: TextCoat) -> Finding | None:
    """Lines so close that they print through each other."""
    runs = text.text.runs
    if runs[0].y == runs[-1].y:
        return None
    for run in runs:
        if run.y != runs[0].y:
            if abs(run.y - runs[0].y) >= 0.99 * run.size:
                return None
            break
    lines = (text.letters(line) for _, line in groupby(runs, key=lambda run: run.y))
    if not any(_touch(first, second) for first, second in pairwise(lines)):
        return None
    message = f"the lines of {_quoted(text)} print through each other. Raise line_height."
    return Finding("warning", text.layer, message, "text-collides")


def _touch(lower: Sequence[Letter], upper: Sequence[Letter]) -> bool:
    """A letter that lies wholly on a larger one's stroke is printed on it, and not through it."""
    lower_bounds = [(letter, letter.bounds) for letter in lower if letter.is_read]
    for letter in upper:
        if not letter.is_read:
            continue
        own_bounds = letter.bounds
        for other, bounds in lower_bounds:
            if meet(own_bounds, bounds):
                inside = other.covers(letter.outline())
                if any(inside) and not all(inside):
                    return True
    return False
