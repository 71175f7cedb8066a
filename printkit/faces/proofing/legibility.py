"""Checks that each text and icon can be read: on its ground, under later layers, and after the cut."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from printkit.core.colors import WHITE, Color
from printkit.core.errors import Finding, Place, shorten
from printkit.core.units import POINT
from printkit.faces.proofing.areas import Area, Bounds, Letter, around, corners, letters_of, meet, widened
from printkit.faces.proofing.coats import (
    BitmapCoat,
    Coat,
    Neighbours,
    PictureCoat,
    TextCoat,
    Tones,
    color_at,
    laid_over,
    magnification,
    stacked,
    tone,
)
from printkit.graphics import geometry
from printkit.graphics.scene import Text

# Can each text on a face be read: on its ground, under what follows it, and after the cut?


# The ratio of WCAG. White on gold comes to 1.4, and black on navy to 1.3.
LEAST_CONTRAST = 1.5
SAFE_MM = 1.5
LEAST_POINTS = 4
# A text is named once this many letters in a row are lost, so only one in this many need be tried.
_LOST_LETTERS = 3
# The same words, no further apart than this share of their size, are a shadow made by hand.
_SHADOW = 0.25
_FAINT = 0.5
# The most glyphs of one letter, where a curved text sets each apart.
_CLUSTER = 3
# More letters than a message quotes.
_QUOTED_FELLOWS = 60
_PAPER = Tones(1, 1, 1)


def contrast(first: Color, second: Color) -> float:
    return _ratio(first.luminance, second.luminance)


def _ratio(*luminances: float) -> float:
    dark, light = sorted(luminances)
    return (light + 0.05) / (dark + 0.05)


def text_findings(coats: Sequence[Coat], neighbours: Neighbours, cut: Area) -> list[Finding]:
    findings: list[Finding | None] = []
    texts = {at: coat for at, coat in enumerate(coats) if type(coat) is TextCoat and coat.text.source}
    by_layer: dict[Place, list[Text]] = {}
    for text in texts.values():
        by_layer.setdefault(text.layer, []).append(text.text)
    showing: set[Coat] = set()
    for place, text in texts.items():
        if (
            text.placement.matrix[1]
            and len(text.text.runs) == 1
            and len(text.text.runs[0].glyphs) <= _CLUSTER
        ):
            text.fellows = by_layer[text.layer]
        under, over = neighbours.below_and_above(place)
        if (over or text.placement.clips) and (finding := _hidden(text, over)):
            findings.append(finding)
            continue
        findings += (_faint(text, under), _tiny(text), _at_the_cut(text, cut), _crowded(text))
        for lower in under:
            if lower in showing and isinstance(lower, TextCoat):
                findings.append(_colliding(lower, text))
        showing.add(text)
    return list(filter(None, findings))


def _quoted(text: TextCoat) -> str:
    """Glyphs lie from left to right, so right-to-left letters are turned round."""
    runs = [[glyph.text for glyph in run.font.decode(run.glyphs)] for run in text.text.runs]
    if text.fellows:
        runs = [
            [
                glyph.text
                for each in text.fellows[:_QUOTED_FELLOWS]
                for run in each.runs
                for glyph in run.font.decode(run.glyphs)
            ]
        ]
    backwards = [any("\u0590" <= glyph < "\u0900" for glyph in run) for run in runs]
    words = ("".join(run[::-1] if back else run) for run, back in zip(runs, backwards, strict=True))
    return f'"{shorten(" ".join(words), 30)}"'


def layer_name(place: Place) -> str:
    return place.dotted_key


def _faint(text: TextCoat, under: Sequence[Coat]) -> Finding | None:
    opacity, whole = text.placement.opacity, _ground(under, text.bounds)
    for run in text.text.runs:
        if not _stands_out(run.color, opacity, whole):
            break
    else:
        return None
    for run, bounds in text.lines():
        if _stands_out(run.color, opacity, _ground(under, bounds)):
            continue
        letters = list(letters_of(run, text.placement.matrix))
        letters = [letter for letter in letters if letter.is_read] or letters
        tried = (at for at in range(0, len(letters), _LOST_LETTERS) if _sunk(letters[at], text, under))
        for at in tried:
            near = letters[max(0, at - _LOST_LETTERS + 1) : at + _LOST_LETTERS]
            lost = groupby(_sunk(letter, text, under) is not None for letter in near)
            if any(is_lost and len(list(row)) >= min(_LOST_LETTERS, len(letters)) for is_lost, row in lost):
                ink, ground = _sunk(letters[at], text, under) or (WHITE, WHITE)
                message = (
                    f"the text {_quoted(text)} cannot be read: it is {ink.hex} on {ground.hex}, a "
                    f"contrast of "
                    f"{contrast(ink, ground):.2f} where {LEAST_CONTRAST} is the least. Change either "
                    f"colour, or "
                    'give the text a "stroke".'
                )
                return Finding("warning", text.layer, message, "text-unreadable")
    return None


def _ground(under: Sequence[Coat], box: Bounds) -> Tones:
    for coat in reversed(under):
        if found := coat.tones_in(box):
            if found.cover >= 1:
                return found
            return stacked([*(coat.tones_in(box) for coat in reversed(under)), _PAPER]) or _PAPER
    return _PAPER


@lru_cache(maxsize=4096)
def _stands_out(color: Color, opacity: float, ground: Tones) -> bool:
    own = tone(color)
    nearest = min(max(own, ground.darkest), ground.lightest)
    return _ratio(nearest**2.2, (nearest + (own - nearest) * opacity) ** 2.2) >= LEAST_CONTRAST


def _sunk(letter: Letter, text: TextCoat, under: Sequence[Coat]) -> tuple[Color, Color] | None:
    """The ink and the ground, if most of the letter is lost in it."""
    spots, lost, kept = letter.spots(), [], 0
    for spot in spots:
        ground = color_at(under, *spot)
        ink, halo = (
            laid_over(ground, [(each, text.placement.opacity)])
            for each in (letter.color, text.halo or ground)
        )
        if max(contrast(ink, ground), contrast(halo, ground), contrast(ink, halo)) < LEAST_CONTRAST:
            lost.append((ink, ground))
        elif (kept := kept + 1) * 2 > len(spots):
            return None
    return lost[0]


def _hidden(text: TextCoat, over: Sequence[Coat]) -> Finding | None:
    """Letters over letters are a collision, which has a message of its own."""
    clips = text.placement.clips
    others = (coat for coat in over if text.layer not in coat.placement.layers[-1:])
    over = [coat for coat in others if not isinstance(coat, TextCoat) and coat.tones_in(text.bounds)]
    for run, bounds in text.lines():
        covering = [coat for coat in over if coat.tones_in(bounds)]
        if not covering and all(clip.side_of(bounds) == "inside" for clip in clips):
            continue
        letters = list(letters_of(run, text.placement.matrix))
        for letter in [letter for letter in letters if letter.is_read] or letters:
            spots = letter.spots()
            if 2 * sum(not text.shows_at(*spot) for spot in spots) >= len(spots):
                cause = "is cut off by the mask or the cell round it. Move it, or make it smaller."
            elif 2 * sum(is_veiled(covering, *spot) for spot in spots) >= len(spots):
                cover = next(coat for coat in reversed(covering) if any(coat.ink_at(*spot) for spot in spots))
                culprit = (
                    layer_name(cover.placement.layers[-1]) if cover.placement.layers else "a later layer"
                )
                cause = f"is hidden by {culprit}. Layers go bottom first: put the text after it, or move one."
            else:
                continue
            return Finding("warning", text.layer, f"the text {_quoted(text)} {cause}", "text-hidden")
    return None


def is_veiled(covering: Sequence[Coat], x: float, y: float) -> bool:
    clear = 1.0
    for coat in covering:
        if ink := coat.ink_at(x, y):
            clear *= 1 - ink[1]
    return clear < 0.25


def _tiny(text: TextCoat) -> Finding | None:
    matrix = text.placement.matrix
    points = text.text.runs[0].size / POINT * (1 if matrix is geometry.IDENTITY else magnification(matrix))
    if points > LEAST_POINTS - 0.01:
        return None
    message = (
        f"the text {_quoted(text)} prints at {points:.2g} pt, and below {LEAST_POINTS} pt nobody can "
        f"read it. "
        "Raise size or min_size: a bare number is points."
    )
    return Finding("warning", text.layer, message, "text-tiny")


@lru_cache(maxsize=4096)
def _is_safe(cut: Area, bounds: Bounds) -> bool:
    return cut.side_of(widened(bounds, SAFE_MM)) == "inside"


def _at_the_cut(text: TextCoat, cut: Area) -> Finding | None:
    if _is_safe(cut, text.bounds):
        return None
    near = (
        letter
        for run, bounds in text.lines()
        if not _is_safe(cut, bounds)
        for letter in letters_of(run, text.placement.matrix)
        if not _is_safe(cut, letter.bounds)
    )
    for letter in near:
        rim = geometry.moved(letter.ink.rim, letter.matrix)
        # Rounding must not fail a text that is set at just the safe distance.
        if (gap := min(cut.distance(x, y) * cut.contains(x, y) for x, y in rim)) < SAFE_MM - 0.05:
            message = (
                f"the text {_quoted(text)} comes {f'within {gap:.1f} mm of' if gap > 0.05 else 'up to'} the "
                f'cut, where a knife may take it. Keep it {SAFE_MM} mm away, with "inset" or "box".'
            )
            return Finding("warning", text.layer, message, "text-at-cut")
    return None


def _touch(lower: Sequence[Letter], upper: Sequence[Letter]) -> bool:
    """A letter that lies wholly on a larger one's stroke is printed on it, and not through it."""
    placed = [(letter, letter.bounds) for letter in lower if letter.is_read]
    for letter in (letter for letter in upper if letter.is_read):
        own = letter.bounds
        for other in (other for other, bounds in placed if meet(own, bounds)):
            inside = other.covers(geometry.moved(letter.ink.rim, letter.matrix))
            if any(inside) and not all(inside):
                return True
    return False


def _colliding(lower: TextCoat, upper: TextCoat) -> Finding | None:
    if min(lower.placement.opacity, upper.placement.opacity) < _FAINT or _is_shadow(lower, upper):
        return None
    # The letters of a curved text are set one by one, each turned its own way, and may join.
    if lower.layer == upper.layer and lower.placement.matrix[:4] != upper.placement.matrix[:4]:
        return None
    below, above = (
        [
            letter
            for run, bounds in text.lines()
            if meet(bounds, other.bounds)
            for letter in letters_of(run, text.placement.matrix)
        ]
        for text, other in ((lower, upper), (upper, lower))
    )
    if not _touch(below, above):
        return None
    other = "its own repeat" if lower.layer == upper.layer else layer_name(upper.layer)
    message = (
        f'the text {_quoted(lower)} prints through {_quoted(upper)} ({other}). Give each a "box" of its own, '
        "and min_size to let it shrink."
    )
    return Finding("warning", lower.layer, message, "text-collides")


def _is_shadow(lower: TextCoat, upper: TextCoat) -> bool:
    ours, theirs = ([(run.font, run.glyphs, run.size) for run in text.text.runs] for text in (lower, upper))
    apart = max(abs(own - other) for own, other in zip(lower.bounds, upper.bounds, strict=True))
    return ours == theirs and apart <= 0.5 + _SHADOW * ours[0][2]


def _crowded(text: TextCoat) -> Finding | None:
    runs = text.text.runs
    if runs[0].y == runs[-1].y:
        return None
    second = next(run for run in runs if run.y != runs[0].y)
    if abs(second.y - runs[0].y) >= 0.99 * second.size:
        return None
    lines = (
        [letter for run in line for letter in letters_of(run, text.placement.matrix)]
        for _, line in groupby(runs, key=lambda run: run.y)
    )
    if not any(_touch(*pair) for pair in pairwise(lines)):
        return None
    message = f"the lines of {_quoted(text)} print through each other. Raise line_height."
    return Finding("warning", text.layer, message, "text-collides")


# Icons that the cut goes through, because the panel that holds them was put too near the edge.


_LARGEST_ICON = 20.0
# A pattern that is meant to run off the piece is larger than this share of it.
_LARGEST_PANEL = 0.8


def sliced_icons(coats: Sequence[Coat], cut: Area) -> Iterator[Finding]:
    panels: dict[Place, list[Coat]] = {}
    for coat in coats:
        layers = coat.placement.layers
        if len(layers) > 1 and layers[0] != layers[-1] and isinstance(coat, (BitmapCoat, PictureCoat)):
            panels.setdefault(layers[0], []).append(coat)
    for layer, pictures in panels.items():
        left, top, right, bottom = around(corner for each in pictures for corner in corners(each.bounds))
        shares = (
            (right - left) / (cut.bounds[2] - cut.bounds[0]),
            (bottom - top) / (cut.bounds[3] - cut.bounds[1]),
        )
        if (
            len(pictures) > 1
            and max(shares) < _LARGEST_PANEL
            and any(_is_sliced(each, cut) for each in pictures)
        ):
            message = (
                "the cut takes off part of an icon in this layer. Move the layer further in, or repeat less."
            )
            yield Finding("warning", layer, message, "icon-at-cut")


def _is_sliced(picture: Coat, cut: Area) -> bool:
    left, top, right, bottom = picture.bounds
    small, large = sorted((right - left, bottom - top))
    # An icon seldom fills the corners of its box.
    return (
        0 < small <= large <= _LARGEST_ICON and cut.side_of(widened(picture.bounds, -small / 5)) != "inside"
    )
