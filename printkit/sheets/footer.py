"""The line in a sheet's margin that names it, with a ruler that shows whether it was scaled."""

from contextlib import suppress
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from printkit import geometry
from printkit.drawing.emoji_credit import emoji_credit
from printkit.errors import shorten
from printkit.geometry import Box, Matrix
from printkit.language.catalogues import Language, load_language
from printkit.language.phrases import Phrases
from printkit.scene import Group, Node, Shape, Stroke, Text
from printkit.sheets.marks import HAIRLINE
from printkit.sheets.options import Imprint
from printkit.text.fonts import FontLibrary, MissingGlyph
from printkit.text.typesetter import TextStyle, Typesetter
from printkit.values.colors import Color

_INK = Color(60, 60, 60)
_STYLE = TextStyle(size=2.2, color=_INK)
_HEIGHT = 2.6
_SIDE = 12.0
_RULER_LABEL = 11.0
_GAP = 4.0


class Footer(NamedTuple):
    """`matrix` takes the footer's strip, `length` long, onto the page, where it covers `box`."""

    matrix: Matrix
    length: float
    box: Box


class SheetPlace(NamedTuple):
    """`side` is `front`, `back` or `fold`. The page may `show_emoji` that need a credit."""

    side: str
    number: int
    total: int
    show_emoji: bool = False


def place_footer(width: float, height: float, used: Box, folded_in: str | None) -> Footer | None:
    """In the widest band of the page round `used`; None if no band has room."""
    below, beside = height - used[1] - used[3], width - used[0] - used[2]
    at_foot = below >= min(beside, 10.0)
    band, length = (below, width) if at_foot else (beside, height)
    if band < _HEIGHT + 0.5:
        return None
    from_edge = min(max(band - 3.5, min(band - 0.3, 7.0)), 9.5)
    # On a folded sheet the footer stays in one half, clear of the fold line.
    length = length / 2 - _SIDE - 2 if folded_in == ("x" if at_foot else "y") else length - 2 * _SIDE
    if at_foot:
        return Footer(
            geometry.translation(_SIDE, height - from_edge),
            length,
            (_SIDE, height - from_edge, length, _HEIGHT),
        )
    top = height - _SIDE - length
    return Footer(
        (0, -1, 1, 0, width - from_edge, top + length), length, (width - from_edge, top, _HEIGHT, length)
    )


def flipped(footer: Footer, flip: Matrix) -> Footer:
    """The footer that lies behind this one, still reading the right way."""
    box = geometry.moved_box(footer.box, flip)
    shift = geometry.translation(box[0] - footer.box[0], box[1] - footer.box[1])
    return Footer(geometry.chain(footer.matrix, shift), footer.length, box)


def draw_footer(footer: Footer, name: str, place: SheetPlace, imprint: Imprint) -> Node:
    """In English if the bundled fonts lack the letters of the imprint's language."""
    try:
        return _footer(footer, name, place, imprint.language or _english(), imprint.version)
    except MissingGlyph:
        return _footer(footer, name, place, _english(), imprint.version)


def _footer(footer: Footer, name: str, place: SheetPlace, language: Language, version: str) -> Node:
    """`name` and `version` are the user's, and are shortened or left out if they cannot be set."""
    (say, between), typesetter = _phrases(language), _typesetter(language)
    ruler, taken = _ruler(50 if footer.length > 120 else 20, footer.length, language)
    room = footer.length - taken - _GAP
    detail = say(place.side, number=place.number, total=place.total)
    if place.show_emoji:
        credited = between.join([detail, emoji_credit(language)])
        if typesetter.block(credited, _STYLE, None).width <= footer.length:
            detail = credited
    version = shorten(f"v{version}" if version[:1].isdigit() else version, 24)
    names = (name, name[:24] + "…", name[:10] + "…")
    wordings = (*((kept, version) for kept in names), (version,), *((kept,) for kept in names))
    # On a narrow strip the ruler gives way to the name.
    for most, words in product((room, footer.length), filter(any, wordings)):
        # Isolated, so that a Persian name does not pull the sheet number into it.
        isolated = [
            word if word.replace("·", "").isascii() and not language.rtl else f"\u2068{word}\u2069"
            for word in filter(None, words)
        ]
        with suppress(MissingGlyph):
            longer = typesetter.block(between.join([*isolated, detail]), _STYLE, None)
            if longer.width <= most and len(longer.lines) == 1:
                label = longer
                break
    else:
        label = typesetter.block(detail, _STYLE, None)
    nodes: list[Node] = (
        [Text(label.runs(0, (_HEIGHT - label.height) / 2))] if label.width <= footer.length else []
    )
    if label.width <= room:
        nodes.append(ruler)
    return Group(tuple(nodes), footer.matrix)


@cache
def _english() -> Language:
    return load_language("en")


@lru_cache(maxsize=4)
def _phrases(language: Language) -> tuple[Phrases, str]:
    """With what stands between two parts of the line."""
    say = Phrases(language, "sheets")
    return say, say("between")


@lru_cache(maxsize=4)
def _typesetter(language: Language) -> Typesetter:
    return Typesetter(_fonts(), language)


@cache
def _fonts() -> FontLibrary:
    return FontLibrary(None)


@lru_cache(maxsize=8)
def _ruler(length: int, end: float, language: Language) -> tuple[Node, float]:
    """With the room that it takes."""
    start, base = end - length, _HEIGHT - HAIRLINE
    path = geometry.line_path([(start, base), (end, base)])
    for step in range(length + 1):
        rise = 2.3 if step % 10 == 0 else 1.5 if step % 5 == 0 else 0.8
        path += geometry.line_path([(start + step, base), (start + step, base - rise)])
    label = _typesetter(language).block(Phrases(language, "sheets")("ruler", n=length), _STYLE, None)
    text = Text(label.runs(start - label.width - 1.5, (_HEIGHT - label.height) / 2))
    ruler = Group((text, Shape(path, None, Stroke(_INK, HAIRLINE))), shared=True)
    return ruler, length + max(_RULER_LABEL, label.width + 1.5)
